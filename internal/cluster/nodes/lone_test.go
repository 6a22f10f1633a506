package nodes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestALoneNodeIsOnlyForDevelopment(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{nodes: 1, podDisruptionBudget: {maxUnavailable: 1}}": "spec.podDisruptionBudget.maxUnavailable: must keep at least one",
		"{nodes: 0}":                               "spec.nodes: at least 1",
		"{nodes: 1, profile: production}":          "spec.nodes: only for the development profile",
		"{nodes: 1, pools: [{name: a, nodes: 1}]}": "spec.pools: cannot be added to a lone node",
	})
	shop.Running(t, "{}").Edit("{nodes: 1}").ExpectRefused("spec.nodes: cannot go down from 3 to 1")
}

func TestALoneNodeTakesEditsAndUpgradesAndGrows(t *testing.T) {
	const pod = "Pod shop/search-nodes-0"
	p := shop.Running(t, "{nodes: 1, version: 3.4.0}")
	object.Equal(t, shop.At(p, "cluster", "spec.bootstrap.env"), "[{name: cluster.initial_master_nodes, value: search-nodes-0}, {name: node.roles, value: ingest}]")
	object.Equal(t, []any{p.Status().Message, p.Status().Warnings, object.At(p.Job("watch"), "spec.template.spec.volumes.1.secret.secretName")}, `["OpenSearch 3.4.0 is green, with 1 node.", null, search-admin-cert]`)
	for _, edit := range []string{"{settings: {a.b: c}}", "{version: 3.5.0}"} {
		if before := p.Get(pod).GetUID(); p.Edit(edit).Run().ExpectReady().Get(pod).GetUID() == before {
			t.Errorf("%s did not restart the node", edit)
		}
	}

	// A node that kept the setting would form a cluster of its own on an empty volume.
	if spec := fmt.Sprint(shop.At(p.Edit("{nodes: 3}").Run().ExpectReady(), "cluster", "spec.nodePools")); strings.Contains(spec, "initial_master_nodes") || p.Status().AvailableNodes != 3 {
		t.Errorf("it grew to %s", spec)
	}
	object.Equal(t, len(object.As[[]any](object.At(p.Job("watch"), "spec.template.spec.volumes"))), "1")
	p.Edit("{nodes: 1}").ExpectRefused("spec.nodes: cannot go down")
}

func TestALoneNodeFormsItsClusterBeforeItGrows(t *testing.T) {
	p := shop.Live(t).Create(shop.XR("{nodes: 1}")).Settle().Edit("{nodes: 3}").Settle()
	object.Equal(t, shop.At(p, "cluster", "spec.nodePools.0.replicas"), "1")
	object.Equal(t, p.Run().ExpectReady().Status().AvailableNodes, "3")
}

func TestGrowthThatFailsCanBeUndone(t *testing.T) {
	p := shop.Running(t, "{nodes: 1}").Edit("{nodes: 3, skipTrial: true, settings: {"+standin.UnknownSetting+": '1'}}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonPodCrashLooping)
	object.Equal(t, p.Edit("{nodes: 1, skipTrial: null, settings: null}").Run().ExpectReady().Status().AvailableNodes, "1")
}

func TestHeap(t *testing.T) {
	for spec, want := range map[string]string{
		"{heap: 50%}": "[null, null]",
		"{heap: 1Gi}": "[null, -Xms1024M -Xmx1024M]",
		"{heap: 75%}": "[-Xms1536M -Xmx1536M, -Xms31744M -Xmx31744M]",
		"{pools: [{name: a, nodes: 1, heap: 40Gi, resources: {limits: {memory: 60Gi}}}]}": "[null, -Xms40960M -Xmx40960M]",
	} {
		p := shop.Offline(t).Create(shop.XR("{pools: [{name: a, nodes: 1, resources: {limits: {memory: 60Gi}}}]}")).Edit(spec).Reconcile()
		object.Equal(t, []any{shop.At(p, "cluster", "spec.nodePools.0.jvm"), shop.At(p, "cluster", "spec.nodePools.1.jvm")}, want)
	}
	shop.ExpectRefusals(t, map[string]string{
		"{heap: 2g}":  "spec.heap: a size with a Kubernetes unit, or a percentage",
		"{heap: 5%}":  "spec.heap: too little to start",
		"{heap: 2Gi}": "spec.heap: use at most 1664Mi",
		"{heap: 1Gi, pools: [{name: a, nodes: 1, resources: {limits: {memory: 1Gi}}}]}": "spec.pools[0].heap: leaves the node too little",
	})
	shop.Live(t).WithInput("{fixed: {heap: 40%}}").Create(shop.XR("{pools: [{name: a, nodes: 1, heap: 60%}]}")).ExpectRefused("spec.pools[0].heap: the platform fixes")

	p := shop.Running(t, "{}").Edit("{heap: 1500Mi}").Settle()
	if trial := fmt.Sprint(object.At(p.Job("trial"), "spec.template.spec.containers.0")); !strings.Contains(trial, "-Xmx1500M") || !strings.Contains(trial, "2Gi") {
		t.Errorf("the heap is not tried: %s", trial)
	}
}
