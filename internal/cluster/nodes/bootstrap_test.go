package nodes_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestAClusterWithTolerationsForms(t *testing.T) {
	const notReady, unreachable = "{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}",
		"{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}"
	for given, added := range map[string]string{
		"{key: dedicated, value: search}":                         notReady + ", " + unreachable,
		"{operator: Exists, effect: NoSchedule}":                  notReady + ", " + unreachable,
		"{key: node.kubernetes.io/unreachable, operator: Exists}": notReady,
		"{operator: Exists}":                                      "",
	} {
		p := shop.Running(t, "{placement: {tolerations: ["+given+"]}}")
		object.Equal(t, []any{shop.At(p, "cluster", "spec.bootstrap.tolerations"), shop.At(p, "cluster", "spec.nodePools.0.tolerations")}, "[["+given+", "+added+"], ["+given+"]]")
	}
}

func TestABootstrapPodThatIsCreatedAgainAndAgainIsNamed(t *testing.T) {
	const pod = "Pod shop/search-bootstrap-0"
	p := shop.Starting(t, "{}")
	object.Patch(p.Get("PersistentVolumeClaim shop/search-bootstrap-data"), "metadata: {creationTimestamp: '2026-01-01T00:00:00Z'}")
	object.Patch(p.Get(pod), "{metadata: {creationTimestamp: '2026-01-01T00:00:01Z', deletionTimestamp: '2026-01-01T00:00:31Z'}, status: {conditions: null}}")
	p.Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonNodesStarting)
	object.Patch(p.Get(pod), "metadata: {creationTimestamp: '2026-01-01T00:00:09Z'}")
	p.Settle().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonBootstrapLooping, pod)
	p.Delete(pod).Settle().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonBootstrapLooping)
	p.Run().ExpectReady()
}

func TestTheBootstrapPodFormsAClusterOnlyWhereThereIsNone(t *testing.T) {
	const path = "spec.bootstrap.env"
	p := shop.Running(t, "{}")
	object.Equal(t, shop.At(p, "cluster", path), "null")
	object.Equal(t, shop.At(p.DeleteXR().Create(shop.XR("{}")).Run().ExpectReady(), "cluster", path), "[{name: cluster.initial_master_nodes, value: none.invalid}]")

	p.DeleteXR().Delete("PersistentVolumeClaim shop/data-search-nodes-0", "PersistentVolumeClaim shop/data-search-nodes-1", "PersistentVolumeClaim shop/data-search-nodes-2")
	object.Equal(t, shop.At(p.Create(shop.XR("{}")).Settle().Step(), "cluster", path), "null")
	// These volumes are bound, but no cluster has formed on them.
	object.Equal(t, shop.At(p.DeleteXR().Create(shop.XR("{}")).Run().ExpectReady(), "cluster", path), "null")
}

func TestTheBootstrapPodGetsNoneOfTheExportersSettings(t *testing.T) {
	p := shop.Running(t, "{monitoring: true, env: [{name: prometheus.indices, value: 'false'}, {name: A, value: b}], settings: {prometheus.nodes.filter: _local}}")
	object.Equal(t, []any{shop.At(p, "cluster", "spec.bootstrap.env"), shop.At(p, "cluster", "spec.nodePools.0.env.1.name"), shop.At(p, "cluster", "spec.nodePools.0.additionalConfig")},
		"[[{name: A, value: b}], prometheus.indices, {prometheus.nodes.filter: _local, prometheus.indices: 'false', prometheus.cluster.settings: 'false'}]")
}
