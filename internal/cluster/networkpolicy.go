package cluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

type (
	peer        = networkingv1.NetworkPolicyPeer
	ingressRule = networkingv1.NetworkPolicyIngressRule
	egressRule  = networkingv1.NetworkPolicyEgressRule
)

var bothWays = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress}

func (c *composer) networkPolicies() []compose.Item {
	if !isTrue(c.spec.NetworkPolicy.Enabled) {
		return nil
	}
	c.warnings = append(c.warnings, c.egressRisks()...)
	items := []compose.Item{{Key: keyNetworkPolicy, Ref: c.ref(upstream.NetworkPolicyKind, "default"), Spec: c.nodePolicy()}}
	if c.hasDashboards() || c.dashboardsLinger() {
		items = append(items, compose.Item{Key: keyDashboardsPolicy, Ref: c.ref(upstream.NetworkPolicyKind, "dashboards"), Spec: c.dashboardsPolicy()})
	}
	return items
}

func (c *composer) nodePolicy() networkingv1.NetworkPolicySpec {
	nodes := []peer{pods(c.nodeLabels())}
	callers := c.callers(apiDoor(c.spec))
	for _, namespace := range c.operatorNamespaces() {
		callers = append(callers, namespaceNamed(namespace))
	}
	if c.monitored() {
		callers = append(callers, namespaceNamed(string(c.env.MonitoringNamespace)))
	}
	return networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: c.nodeLabels()},
		PolicyTypes: bothWays,
		Ingress:     []ingressRule{{From: nodes, Ports: tcp(upstream.TransportPort)}, {From: callers, Ports: tcp(upstream.HTTPPort)}},
		Egress:      slices.Concat([]egressRule{{To: nodes, Ports: tcp(upstream.HTTPPort, upstream.TransportPort)}}, c.dnsRules(), c.outsideRules()),
	}
}

func (m *model) dashboardsPolicy() networkingv1.NetworkPolicySpec {
	return networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: m.dashboardsLabels()},
		PolicyTypes: bothWays,
		Ingress:     []ingressRule{{From: m.callers(dashboardsDoor(m.spec)), Ports: tcp(upstream.DashboardsPort)}},
		Egress:      append([]egressRule{{To: []peer{pods(m.nodeLabels())}, Ports: tcp(upstream.HTTPPort)}}, m.dnsRules()...),
	}
}

// callers are the cluster's own namespace, the listed ones, and a door's users.
func (m *model) callers(d door) []peer {
	callers := []peer{pods(nil)}
	if labels := m.spec.NetworkPolicy.IngressNamespaceLabels; len(labels) > 0 {
		callers = append(callers, namespaces(compose.Convert(labels)))
	}
	switch {
	case d.Type == v1alpha1.Ingress:
		callers = append(callers, namespaceNamed(string(m.env.IngressNamespace)))
	case d.Type == v1alpha1.LoadBalancer && len(d.SourceCIDRs) == 0:
		callers = append(callers, ranges([]v1alpha1.CIDR{"0.0.0.0/0", "::/0"})...)
	case d.Type == v1alpha1.LoadBalancer:
		callers = append(callers, ranges(d.SourceCIDRs)...)
	}
	return callers
}

// operatorNamespaces has the installation's even when the spec names another,
// because an operator that is shut out reports nothing.
func (c *composer) operatorNamespaces() []string {
	var names []string
	if name := c.spec.NetworkPolicy.OperatorNamespace; name != "" {
		names = append(names, string(name))
	}
	if c.installation != nil {
		names = append(names, c.installation.Spec.Namespace)
	}
	if len(names) == 0 {
		names = append(names, upstream.DefaultOperatorNamespace)
	}
	return slices.Compact(names)
}

// dnsRules name no server for port 53. A node-local cache runs on the host,
// which no selector matches, under an address that differs by distribution.
func (m *model) dnsRules() []egressRule {
	both := func(number int32) []networkingv1.NetworkPolicyPort {
		return append(ports(corev1.ProtocolUDP, []int32{number}), tcp(number)...)
	}
	rules := []egressRule{{Ports: both(53)}}
	// A policy sees the pod's port, and OpenShift's DNS pods listen on 5353.
	if m.env.DNSNamespace == "openshift-dns" {
		rules = append(rules, egressRule{To: []peer{namespaceNamed(string(m.env.DNSNamespace))}, Ports: both(5353)})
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
