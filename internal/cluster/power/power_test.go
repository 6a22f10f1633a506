package power_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const full = "{profile: production, monitoring: true, dashboards: {enabled: true, replicas: 2}, pools: [{name: a, nodes: 2}], " + shop.Scheduled + "}"

func stop(p *sim.Plane) *sim.Plane {
	return p.Edit("{stopped: true}").Run().Expect(v1alpha1.PhaseStopped, v1alpha1.ReasonStopped)
}

func counts(p *sim.Plane) []any {
	at := func(path string) any { return shop.At(p, "cluster", "spec."+path) }
	return []any{at("nodePools.0.replicas"), at("nodePools.1.replicas"), at("dashboards.replicas"), at("confMgmt.smartScaler"), shop.At(p, "snapshot-schedule", "spec.suspend"), p.Composed("alerts") != nil}
}

func TestAStopKeepsAllButThePods(t *testing.T) {
	p := shop.Running(t, full)
	status, spec, secret, record := p.Status(), model.JSON(shop.At(p, "cluster", "spec.general")), object.Data(p.Composed("connection")), object.Data(p.Composed("record"))
	p.Edit("{stopped: true}").Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonStopping)
	object.Equal(t, counts(p), "[3, 0, 0, false, true, false]")
	object.Equal(t, counts(stop(p)), "[0, 0, 0, false, true, false]")
	for _, id := range p.IDs() {
		if strings.HasPrefix(id, "Pod ") || strings.HasPrefix(id, "PodDisruptionBudget ") {
			t.Errorf("%s is left", id)
		}
	}
	object.Equal(t, []any{p.Status().Endpoint, p.Status().Ready, p.Status().Failed, shop.At(p, "cluster", "spec.general"), object.Data(p.Composed("connection")), object.Data(p.Composed("record"))},
		model.JSON([]any{status.Endpoint, false, false, object.Value(spec), secret, record}))

	p.Watch = func() {
		if slices.Contains(p.Jobs(), "trial") || slices.Contains(p.Jobs(), "drain") {
			t.Fatalf("a start ran %s", p.Jobs())
		}
	}
	object.Equal(t, p.Edit("{stopped: false}").Run().ExpectReady().Status().AvailableNodes, "5")
	object.Equal(t, counts(p), "[3, 2, 2, true, false, true]")
}

func TestEditsWaitUntilTheStoppedNodesAreBack(t *testing.T) {
	p := stop(shop.Running(t, full).Edit("{settings: {a.b: c}, pools: [{name: a, nodes: 1}]}")).ExpectWarning("other edits")
	p.Edit("{pools: []}").ExpectRefused("spec.pools: pool a holds data")
	p.Edit("{stopped: null, stoped: true}").ExpectRefused("spec.stoped", "spec.pools: pool a holds data")
	p.Edit("{stoped: null, stopped: false, pools: [{name: a, nodes: 1}]}").Work().ExpectWarning("wait until the nodes that were stopped are back")
	object.Equal(t, []any{counts(p), p.Job("trial") == nil}, "[[3, 2, 2, true, false, true], true]")
	object.Equal(t, p.Run().ExpectReady().Status().AvailableNodes, "4")
}

func TestAnEditThatTheNodesNeedDoesNotWaitForThem(t *testing.T) {
	p := stop(shop.Running(t, "{}")).Edit("{stopped: false, resources: {limits: {memory: 1Gi}}}").Settle().Step()
	object.Patch(p.Get("Pod shop/search-nodes-0"), "{"+standin.PodUnschedulable+"}")
	object.Equal(t, shop.At(p.Work(), "cluster", "spec.nodePools.0.resources.limits.memory"), "1Gi")
}

func TestAStopWaits(t *testing.T) {
	p := shop.Live(t).Create(shop.XR("{stopped: true, version: 3.4.0, nodes: 4}")).Settle().ExpectWarning("waits until it has formed")
	object.Equal(t, shop.At(p, "cluster", "spec.nodePools.0.replicas"), "4")
	stop(p).Edit("{stopped: false}").Run().ExpectReady()

	p.Edit("{version: 3.5.0}").Work().Edit("{stopped: true}").Work().ExpectWarning("its upgrade has ended")
	object.Equal(t, stop(p).Status().Version, "3.5.0")

	p.Steps.Blocker = "no room"
	p.Edit("{stopped: false, nodes: 3}").Run().Edit("{stopped: true}").Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonScaling, "no room").ExpectWarning("have been drained")
	stop(p.Edit("{nodes: 4}"))
}

func TestAStopRemovesPodsThatBlockEachOther(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{stopped: true}").Settle()
	object.Patch(p.Get("StatefulSet shop/search-nodes"), "{spec: {replicas: 0}, status: {readyReplicas: 1}}")
	for _, pod := range []string{"1", "2"} {
		object.Patch(p.Get("Pod shop/search-nodes-"+pod), "{"+standin.PodStarting+"}")
	}
	if p.Work(); p.Get("Pod shop/search-nodes-0") == nil || p.Get("Pod shop/search-nodes-1") != nil || p.Get("Pod shop/search-nodes-2") != nil {
		t.Errorf("left %q", p.IDs())
	}
}

func TestAStoppedClusterComesBackWhole(t *testing.T) {
	p := stop(shop.Running(t, "{nodes: 4, pools: [{name: a, nodes: 2}]}"))
	stop(p.Delete("OpenSearchCluster shop/search"))
	p.DeleteXR().Create(shop.XR("{}")).Run().ExpectReady()
	object.Equal(t, p.Status().AvailableNodes, "6")
}

func TestARefusedEditKeepsNoClusterDown(t *testing.T) {
	p := stop(shop.Running(t, "{}")).WithInput("{revision: b, defaults: {heap: 8Gi}}").Edit("{stopped: false}").Run()
	object.Equal(t, p.Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSpecRefused).Status().AvailableNodes, "3")
}

// orphan leaves what was composed, as a rebuilt control plane finds it.
func orphan(p *sim.Plane) *sim.Plane {
	for _, key := range p.Keys() {
		p.Composed(key).SetOwnerReferences(nil)
	}
	return p.DeleteXR()
}

func TestAStoppedClusterCanChangeHands(t *testing.T) {
	p := orphan(stop(shop.Running(t, "{nodes: 5}"))).Create(shop.XR("{}")).Run().ExpectReady()
	object.Equal(t, p.Status().AvailableNodes, "5")
	orphan(stop(p)).Delete("Secret shop/search-connection", "Secret shop/search-steps").Create(shop.Claim("{adopt: true, nodes: 3}")).Run().
		Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSpecRefused, "data-search-nodes-4 would be left behind")
}

func TestAStartBringsBackEveryAlert(t *testing.T) {
	p := shop.Running(t, "{monitoring: true, "+shop.CertManager+"}")
	alerts := model.JSON(shop.At(p, "alerts", "spec"))
	object.Equal(t, shop.At(stop(p).Edit("{stopped: false, misspelt: true}").Run(), "alerts", "spec"), alerts)
}
