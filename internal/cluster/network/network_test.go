package network_test

import (
	"net/netip"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{networkPolicy: {egressCidrs: [10.0.0.1/8]}}":   `spec.networkPolicy.egressCidrs[0]: "10.0.0.0/8"`,
		"{networkPolicy: {egressNamespaceLabels: [{}]}}": "spec.networkPolicy.egressNamespaceLabels[0]: every namespace",
	})
}

// party is a pod, or an address outside Kubernetes.
type party struct {
	namespace string
	labels    labels.Set
	address   string
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	return selector == nil || object.Must(metav1.LabelSelectorAsSelector(selector)).Matches(set)
}

func (p party) isIn(peer networkingv1.NetworkPolicyPeer) bool {
	within := func(cidr string) bool { return netip.MustParsePrefix(cidr).Contains(netip.MustParseAddr(p.address)) }
	if peer.IPBlock != nil || p.address != "" {
		return peer.IPBlock != nil && p.address != "" && within(peer.IPBlock.CIDR) && !slices.ContainsFunc(peer.IPBlock.Except, within)
	}
	inNamespace := p.namespace == "shop"
	if peer.NamespaceSelector != nil {
		inNamespace = selects(peer.NamespaceSelector, labels.Set{corev1.LabelMetadataName: p.namespace})
	}
	return inNamespace && selects(peer.PodSelector, p.labels)
}

type flow struct {
	from, to party
	port     int
	udp      bool
}

func (f flow) matches(other party, peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort) bool {
	return (len(peers) == 0 || slices.ContainsFunc(peers, other.isIn)) && (len(ports) == 0 || slices.ContainsFunc(ports, func(port networkingv1.NetworkPolicyPort) bool {
		return port.Port.IntValue() == f.port && (*port.Protocol == corev1.ProtocolUDP) == f.udp
	}))
}

// passes evaluates the composed policies. No two of them select one pod.
func (f flow) passes(p *sim.Plane) bool {
	for _, key := range []string{"network-policy", "dashboards-network-policy"} {
		if p.Composed(key) == nil {
			continue
		}
		spec := object.As[networkingv1.NetworkPolicySpec](shop.At(p, key, "spec"))
		governed := networkingv1.NetworkPolicyPeer{PodSelector: &spec.PodSelector}
		in := slices.ContainsFunc(spec.Ingress, func(rule networkingv1.NetworkPolicyIngressRule) bool { return f.matches(f.from, rule.From, rule.Ports) })
		out := slices.ContainsFunc(spec.Egress, func(rule networkingv1.NetworkPolicyEgressRule) bool { return f.matches(f.to, rule.To, rule.Ports) })
		if f.to.isIn(governed) && !in || f.from.isIn(governed) && !out {
			return false
		}
	}
	return true
}

func TestThePolicyPassesTheNeededFlowsAndNoOthers(t *testing.T) {
	var (
		node       = party{namespace: "shop", labels: labels.Set{"opensearch.org/opensearch-cluster": "search"}}
		lookalike  = party{namespace: "bank", labels: node.labels}
		job        = party{namespace: "shop", labels: labels.Set{"opensearch.org/opensearch-job": "search-securityconfig-update"}}
		dashboards = party{namespace: "shop", labels: labels.Set{"opensearch.cluster.dashboards": "search"}}
		in         = func(namespace string) party { return party{namespace: namespace} }
		host       = func(address string) party { return party{address: address} }
		tcp        = func(from, to party, port int) flow { return flow{from: from, to: to, port: port} }
		public     = host("198.51.100.1")
	)
	always := []flow{
		tcp(node, node, 9300), tcp(job, node, 9200), tcp(in("opensearch-operator-system"), node, 9200), tcp(in("shop"), node, 9200),
		tcp(node, in("kube-system"), 53),
		{node, in("kube-system"), 53, true},
		{node, host("169.254.20.10"), 53, true},
	}
	never := []flow{
		tcp(job, node, 9300), tcp(lookalike, node, 9300), tcp(lookalike, node, 9200), tcp(in("opensearch-operator-system"), node, 9300), tcp(in("shop"), node, 9600),
		tcp(node, host("169.254.169.254"), 80), tcp(node, host("169.254.169.254"), 443), tcp(node, host("fd00::1"), 443), tcp(node, public, 22), tcp(node, in("kube-system"), 443), tcp(node, job, 80),
	}
	for _, c := range []struct {
		spec         string
		open, closed []flow
	}{
		{"{}", nil, []flow{tcp(node, public, 443), tcp(in("monitoring"), node, 9200), tcp(public, node, 9200), tcp(in("ingress-nginx"), node, 9200)}},
		{"{monitoring: true}", []flow{tcp(in("monitoring"), node, 9200), tcp(node, public, 443), tcp(node, host("2001:db8::1"), 443)}, []flow{tcp(node, host("10.0.0.1"), 443), tcp(node, public, 80)}},
		{"{snapshots: {bucket: backups, credentialsSecret: {name: s3}, endpoint: 'https://s3.test:9000'}}", []flow{tcp(node, public, 9000), tcp(node, public, 443)}, []flow{tcp(node, host("192.168.0.1"), 9000)}},
		{"{" + shop.Snapshots + ", networkPolicy: {egressCidrs: [10.0.0.0/8]}}", []flow{tcp(node, host("10.0.0.1"), 9000)}, []flow{tcp(node, public, 443)}},
		{"{" + shop.Snapshots + ", networkPolicy: {egressCidrs: [10.0.0.0/8], allowPluginDownloads: true}}", []flow{tcp(node, public, 443)}, []flow{tcp(node, host("172.16.0.1"), 443)}},
		{"{plugins: [analysis-icu], networkPolicy: {allowPluginDownloads: false}}", nil, []flow{tcp(node, public, 443)}},
		{
			"{networkPolicy: {operatorNamespace: ops, ingressNamespaceLabels: {kubernetes.io/metadata.name: web}, egressNamespaceLabels: [{kubernetes.io/metadata.name: minio}]}}",
			[]flow{tcp(in("ops"), node, 9200), tcp(in("web"), node, 9200), tcp(node, in("minio"), 9000)},
			[]flow{tcp(in("web"), node, 9300), tcp(in("minio"), node, 9200)},
		},
		{
			"{dashboards: {enabled: true}}",
			[]flow{tcp(dashboards, node, 9200), {dashboards, in("kube-system"), 53, true}, tcp(in("shop"), dashboards, 5601)},
			[]flow{tcp(dashboards, public, 443), tcp(dashboards, node, 9300), tcp(in("ingress-nginx"), dashboards, 5601)},
		},
		{
			"{dashboards: {enabled: true}, expose: {api: {type: LoadBalancer, sourceCidrs: [203.0.113.0/24]}, dashboards: {type: Ingress, host: a.test}}}",
			[]flow{tcp(host("203.0.113.9"), node, 9200), tcp(in("ingress-nginx"), dashboards, 5601)},
			[]flow{tcp(public, node, 9200), tcp(host("203.0.113.9"), node, 9300), tcp(host("203.0.113.9"), dashboards, 5601), tcp(in("ingress-nginx"), node, 9200)},
		},
	} {
		t.Run(c.spec, func(t *testing.T) {
			p := shop.Live(t).Create(shop.XR(c.spec)).Edit("{profile: production}").Run().ExpectReady()
			for _, f := range slices.Concat(always, c.open) {
				if !f.passes(p) {
					t.Errorf("blocked %+v", f)
				}
			}
			for _, f := range slices.Concat(never, c.closed) {
				if f.passes(p) {
					t.Errorf("passed %+v", f)
				}
			}
		})
	}
}

func TestAPolicyThatMayBlockDownloadsSaysSoUntilTheClusterStarts(t *testing.T) {
	p := shop.Live(t).Create(shop.XR("{profile: production, monitoring: true, networkPolicy: {egressCidrs: [10.0.0.0/8]}}")).Settle()
	object.Patch(p.Composed("cluster"), "status: {phase: RUNNING, health: unknown}")
	p.Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonNodesStarting, "allowPluginDownloads")
	p.Run().ExpectReady().ExpectWarning("may block the plugin downloads")
}
