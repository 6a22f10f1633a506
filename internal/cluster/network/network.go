// Package network composes the NetworkPolicies.
package network

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

type (
	peer        = networkingv1.NetworkPolicyPeer
	ingressRule = networkingv1.NetworkPolicyIngressRule
	egressRule  = networkingv1.NetworkPolicyEgressRule
)

var bothWays = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress}

// Default turns the policy on in production.
func Default(want *model.Cluster) {
	want.Spec.NetworkPolicy.Enabled = cmp.Or(want.Spec.NetworkPolicy.Enabled, new(want.Production()))
}

// Validate refuses selectors and ranges that would not mean what they say.
func Validate(want *model.Cluster) (r compose.Report) {
	policy := want.Spec.NetworkPolicy
	compose.CheckKeys(&r.Problems, "spec.networkPolicy.ingressNamespaceLabels", policy.IngressNamespaceLabels)
	for i, labels := range policy.EgressNamespaceLabels {
		path := model.Indexed("spec.networkPolicy.egressNamespaceLabels", i)
		if len(labels) == 0 {
			r.Refuse(path, "is empty, which would match every namespace; add a label or remove the item")
		}
		compose.CheckKeys(&r.Problems, path, labels)
	}
	model.ValidateCIDRs(&r, "spec.networkPolicy.egressCidrs", policy.EgressCIDRs)
	if own := want.Own.NetworkPolicy; !model.IsTrue(policy.Enabled) && own.Enabled == nil && model.IsSet(own) {
		r.Warn("spec.networkPolicy has no effect: the policy is off outside production. Set networkPolicy.enabled to true.")
	}
	return r
}

// Build returns the policies. dashboards says whether that has pods.
func Build(want *model.Cluster, base *model.Baseline, outside Outside, dashboards bool) []compose.Item {
	if !model.IsTrue(want.Spec.NetworkPolicy.Enabled) {
		return nil
	}
	apiDoor, dashboardsDoor := want.BothDoors()
	items := []compose.Item{{Key: "network-policy", Ref: want.Ref(upstream.NetworkPolicyKind, "default"), Spec: nodePolicy(want, base, apiDoor, outside)}}
	if dashboards {
		items = append(items, compose.Item{Key: "dashboards-network-policy", Ref: want.Ref(upstream.NetworkPolicyKind, "dashboards"), Spec: dashboardsPolicy(want, dashboardsDoor, outside.Provider)})
	}
	return items
}

// TrialPolicy lets nothing reach a trial node, and lets that reach what a real one can, but for the other nodes.
func TrialPolicy(want *model.Cluster, outside Outside) compose.Item {
	spec := networkingv1.NetworkPolicySpec{PodSelector: metav1.LabelSelector{MatchLabels: step.Labels(want, step.Trial)}, PolicyTypes: bothWays[:1]}
	if model.IsTrue(want.Spec.NetworkPolicy.Enabled) {
		spec.PolicyTypes, spec.Egress = bothWays, slices.Concat(dnsRules(want), outsideRules(want, outside))
	}
	return compose.Item{Key: step.Trial + "-network-policy", Ref: want.Ref(upstream.NetworkPolicyKind, step.Trial), Spec: spec}
}

func nodePolicy(want *model.Cluster, base *model.Baseline, d model.Door, outside Outside) networkingv1.NetworkPolicySpec {
	nodes := []peer{pods(want.NodeLabels())}
	from := callers(want, d)
	for _, namespace := range operatorNamespaces(want, base) {
		from = append(from, namespaceNamed(namespace))
	}
	if want.Monitored() {
		from = append(from, namespaceNamed(string(want.Env.MonitoringNamespace)))
	}
	return networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: want.NodeLabels()},
		PolicyTypes: bothWays,
		Ingress:     []ingressRule{{From: nodes, Ports: tcp(upstream.TransportPort)}, {From: from, Ports: tcp(upstream.HTTPPort)}},
		Egress:      slices.Concat([]egressRule{{To: nodes, Ports: tcp(upstream.HTTPPort, upstream.TransportPort)}}, dnsRules(want), outsideRules(want, outside)),
	}
}

func dashboardsPolicy(want *model.Cluster, d model.Door, provider string) networkingv1.NetworkPolicySpec {
	egress := append([]egressRule{{To: []peer{pods(want.NodeLabels())}, Ports: tcp(upstream.HTTPPort)}}, dnsRules(want)...)
	if provider != "" {
		egress = append(egress, outsideRules(want, Outside{Provider: provider})...)
	}
	return networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: want.DashboardsLabels()},
		PolicyTypes: bothWays,
		Ingress:     []ingressRule{{From: callers(want, d), Ports: tcp(upstream.DashboardsPort)}},
		Egress:      egress,
	}
}

// callers are the cluster's own namespace, the listed ones, and a door's users.
func callers(want *model.Cluster, d model.Door) []peer {
	callers := []peer{pods(nil)}
	if labels := want.Spec.NetworkPolicy.IngressNamespaceLabels; len(labels) > 0 {
		callers = append(callers, namespaces(compose.Convert(labels)))
	}
	switch {
	case d.Type == v1alpha1.Ingress:
		callers = append(callers, namespaceNamed(string(want.Env.IngressNamespace)))
	case d.Type == v1alpha1.Gateway:
		// Some controllers run a Gateway's pods in a namespace of their own.
		for _, name := range model.Unordered([]v1alpha1.DNSLabel{d.Gateway.Namespace, want.Input.Environment.IngressNamespace}) {
			if name != "" {
				callers = append(callers, namespaceNamed(string(name)))
			}
		}
	case d.Type == v1alpha1.LoadBalancer && len(d.SourceCIDRs) == 0:
		callers = append(callers, ranges([]v1alpha1.CIDR{"0.0.0.0/0", "::/0"})...)
	case d.Type == v1alpha1.LoadBalancer:
		callers = append(callers, ranges(d.SourceCIDRs)...)
	}
	return callers
}

// operatorNamespaces has the installation's even when the spec names another,
// because an operator that is shut out reports nothing.
func operatorNamespaces(want *model.Cluster, base *model.Baseline) []string {
	var names []string
	if name := want.Spec.NetworkPolicy.OperatorNamespace; name != "" {
		names = append(names, string(name))
	}
	if base.Installation != nil {
		names = append(names, base.Installation.Runs.Namespace)
	}
	if len(names) == 0 {
		names = append(names, upstream.DefaultOperatorNamespace)
	}
	return slices.Compact(names)
}

// dnsRules name no server for port 53. A node-local cache runs on the host,
// which no selector matches, under an address that differs by distribution.
func dnsRules(want *model.Cluster) []egressRule {
	both := func(number int32) []networkingv1.NetworkPolicyPort {
		return append(ports(corev1.ProtocolUDP, []int32{number}), tcp(number)...)
	}
	rules := []egressRule{{Ports: both(53)}}
	// A policy sees the pod's port, and OpenShift's DNS pods listen on 5353.
	if want.Env.DNSNamespace == "openshift-dns" {
		rules = append(rules, egressRule{To: []peer{namespaceNamed(string(want.Env.DNSNamespace))}, Ports: both(5353)})
	}
	return rules
}

func pods(labels map[string]string) peer {
	return peer{PodSelector: &metav1.LabelSelector{MatchLabels: labels}}
}

func namespaces(labels map[string]string) peer {
	return peer{NamespaceSelector: &metav1.LabelSelector{MatchLabels: labels}}
}

func namespaceNamed(name string) peer {
	return namespaces(map[string]string{corev1.LabelMetadataName: name})
}

func ranges(cidrs []v1alpha1.CIDR) []peer {
	peers := make([]peer, len(cidrs))
	for i, cidr := range cidrs {
		peers[i].IPBlock = &networkingv1.IPBlock{CIDR: string(cidr)}
	}
	return peers
}

func tcp(numbers ...int32) []networkingv1.NetworkPolicyPort {
	return ports(corev1.ProtocolTCP, numbers)
}

func ports(protocol corev1.Protocol, numbers []int32) []networkingv1.NetworkPolicyPort {
	list := make([]networkingv1.NetworkPolicyPort, len(numbers))
	for i, number := range numbers {
		list[i] = networkingv1.NetworkPolicyPort{Protocol: &protocol, Port: new(intstr.FromInt32(number))}
	}
	return list
}
