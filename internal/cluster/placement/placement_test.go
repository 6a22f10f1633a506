package placement_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func env(p *sim.Plane) (entries []string) {
	for _, v := range object.As[[]v1alpha1.EnvVar](shop.At(p, "cluster", "spec.nodePools.0.env")) {
		if v.Value != "" {
			entries = append(entries, v.Name+"="+string(v.Value))
		}
	}
	return entries
}

const (
	zone  = "node.attr.topology_zone=zone-$(POD_TOPOLOGY_ZONE)"
	aware = "cluster.routing.allocation.awareness.attributes=topology_zone"
)

func TestShardsAreSpreadWhereDataNodesAre(t *testing.T) {
	for spec, want := range map[string]string{
		"{}":                    "[" + zone + "]",
		"{profile: production}": "[" + zone + ", " + aware + "]",
		"{pools: [{name: a, nodes: 2, placement: {spreadAcrossZones: true}}]}":                                                        "[" + zone + ", " + aware + "]",
		"{profile: production, placement: {nodeSelector: {topology.kubernetes.io/zone: b}}}":                                          "[node.attr.topology_zone=zone-b, " + aware + "]",
		"{profile: production, settings: {node.attr.rack: a, cluster.routing.allocation.awareness.attributes: 'rack,topology_zone'}}": "[" + zone + "]",
	} {
		object.Equal(t, env(shop.Running(t, spec)), want)
	}
	shop.ExpectRefusals(t, map[string]string{"{settings: {node.attr.topology_zone: a}}": "spec.settings[node.attr.topology_zone]: is the zone of the node's host"})
}

func TestOnePerHostNeedsAHostForItsTrial(t *testing.T) {
	p := shop.Running(t, "{}")
	for _, pod := range []string{"0", "2"} {
		object.Patch(p.Get("Pod shop/search-nodes-"+pod), "spec: {nodeName: shared}")
	}
	p.Edit("{placement: {onePerHost: true}}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonPodUnschedulable, "No node has been restarted")
	object.Equal(t, shop.At(p, "cluster", "spec.nodePools.0.affinity"), "null")

	for _, host := range []string{"0", "1", "2"} {
		object.Patch(p.Get("Pod shop/search-nodes-"+host), "spec: {nodeName: host-"+host+"}")
	}
	p.Work()
	// The bootstrap node has no pool, and so takes no host from the others.
	object.Equal(t, shop.At(p, "cluster", "spec.nodePools.0.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution"), `[{topologyKey: kubernetes.io/hostname,
		labelSelector: {matchLabels: {opensearch.org/opensearch-cluster: search}, matchExpressions: [{key: opensearch.org/opensearch-nodepool, operator: Exists}]}}]`)
}

func TestShardsAreSpreadOnlyOnceEveryNodeKnowsItsZone(t *testing.T) {
	p := shop.Running(t, "{profile: production}")
	cluster := p.Composed("cluster")
	object.Patch(cluster, fmt.Sprintf("metadata: {annotations: {%s: %q}}", model.AppliedAnnotation, strings.Replace(cluster.GetAnnotations()[model.AppliedAnnotation], `"zoned":true`, `"zoned":false`, 1)))
	pool, _ := object.At(cluster, "spec.nodePools.0").(map[string]any)
	pool["env"], pool["annotations"] = []any{}, map[string]any{model.DigestAnnotation: "earlier"}
	for standin.Step(p.Store(), cluster) {
	}

	object.Equal(t, env(p.Work()), "["+zone+"]")
	object.Equal(t, env(p.Step().Step().Work()), "["+zone+"]")
	object.Equal(t, env(p.Run().ExpectReady()), "["+zone+", "+aware+"]")
}
