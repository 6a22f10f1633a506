package nodes_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func replicas(p *sim.Plane) any { return shop.At(p, "cluster", "spec.nodePools.0.replicas") }

// drains notes the node of each drain's Job, or "lift".
func drains(p *sim.Plane) *[]string {
	var seen []string
	var last any
	p.Watch = func() {
		if job := p.Job("drain"); job != nil && job.GetName() != last {
			node := object.Text(job, "spec.template.spec.containers.0.args.0")
			if last = job.GetName(); node == "" {
				node = "lift"
			}
			seen = slices.Compact(append(seen, node))
		}
	}
	return &seen
}

func TestNodesLeaveOneAtATimeEachAfterItsDrain(t *testing.T) {
	p := shop.Running(t, "{nodes: 5, pools: [{name: hot, nodes: 2}]}")
	seen := drains(p)
	p.Edit("{nodes: 3, pools: [{name: hot, nodes: 1}]}").Work().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonScaling)
	object.Equal(t, replicas(p), "4")
	p.Run().Expect(v1alpha1.PhaseReady, v1alpha1.ReasonAvailable, "4 nodes")
	object.Equal(t, *seen, "[--node=search-nodes-4, --node=search-nodes-3, --node=search-hot-1, lift]")
}

func TestTheSameNodeIsDrainedEachTimeThatItLeaves(t *testing.T) {
	p := shop.Running(t, "{nodes: 4}")
	seen := drains(p)
	p.Edit("{nodes: 3}").Run().Edit("{nodes: 4}").Run().Edit("{nodes: 3}").Run().ExpectReady()
	object.Equal(t, *seen, "[--node=search-nodes-3, lift, --node=search-nodes-3, lift]")
}

func blocked(t *testing.T) (*sim.Plane, *[]string) {
	t.Helper()
	p := shop.Running(t, "{nodes: 4}")
	seen := drains(p)
	p.Steps.Blocker = "shard 0 of index orders cannot move"
	p.Edit("{nodes: 3}").Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonScaling, "search-nodes-3", "index orders")
	object.Equal(t, replicas(p), "4")
	return p, seen
}

func TestADrainThatCannotFinishCanBeUndone(t *testing.T) {
	p, seen := blocked(t)
	p.Edit("{nodes: 4}").Run().ExpectReady()
	object.Equal(t, *seen, "[--node=search-nodes-3, lift]")
}

func TestADrainMakesWayForARestartButNotForAMistake(t *testing.T) {
	p, seen := blocked(t)
	p.Edit("{settings: {"+standin.UnknownSetting+": '4'}}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonTrialFailed)
	object.Equal(t, *seen, "[--node=search-nodes-3]")

	note := p.Watch
	p.Watch = func() {
		if note(); shop.At(p, "cluster", "status.health") != "green" && p.Job("drain") != nil {
			t.Fatalf("%s runs during a restart", p.Job("drain").GetName())
		}
	}
	first := p.Get("Pod shop/search-nodes-0").GetUID()
	p.Edit("{settings: {"+standin.UnknownSetting+": null, a.b: c}}").Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonScaling, "index orders")
	object.Equal(t, []any{*seen, p.Get("Pod shop/search-nodes-0").GetUID() != first}, "[[--node=search-nodes-3, lift, --node=search-nodes-3], true]")
}

func TestALiftThatFailsHoldsNoEdit(t *testing.T) {
	p, _ := blocked(t)
	p.Steps.Reports = map[string]report.Report{"drain": {Outcome: report.Failed, Message: "no answer"}}
	object.Equal(t, shop.Env(p.Edit("{env: [{name: A}]}").Run()), "[{name: A}]")
}

func TestTheCountIsNotRaisedWhileTheOperatorRemovesANode(t *testing.T) {
	p := shop.Running(t, "{nodes: 4}").Edit("{nodes: 3}").Work()
	object.Equal(t, replicas(p.Edit("{nodes: 5}").Work()), "3")
	object.Equal(t, replicas(p.Run().ExpectReady()), "5")
}

func TestNoNodeLeavesWhileOneThatStaysIsDown(t *testing.T) {
	p := shop.Running(t, "{nodes: 4}")
	object.Patch(p.Get("StatefulSet shop/search-nodes"), "status: {readyReplicas: 3}")
	object.Patch(p.Get("Pod shop/search-nodes-0"), "{"+standin.PodStarting+"}")
	object.Equal(t, replicas(p.Edit("{nodes: 3}").Work()), "4")
}

func TestANodeThatCanNeverStartCanLeave(t *testing.T) {
	p := shop.Running(t, "{pools: [{name: hot, nodes: 0}]}").Edit("{pools: [{name: hot, nodes: 2, resources: {requests: {memory: 64Gi}}}]}")
	p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonPodUnschedulable)
	p.Edit("{pools: [{name: hot, nodes: 0, resources: {requests: {memory: 64Gi}}}]}").Run().ExpectReady()
}

func TestRetainedVolumesLoseTheExclusionsOfADrain(t *testing.T) {
	p, seen := blocked(t)
	p.DeleteXR().Create(shop.XR("{nodes: 4}")).Run().ExpectReady()
	object.Equal(t, *seen, "[--node=search-nodes-3, lift]")
}

func TestOneBudgetCoversAllPoolsAndIsClosedUntilShardsHaveRecovered(t *testing.T) {
	p := shop.Running(t, "{profile: production, pools: [{name: hot, nodes: 2}], "+shop.Scheduled+"}")
	stay := func() any { return shop.At(p, "disruption-budget", "spec.minAvailable") }
	object.Equal(t, []any{stay(), shop.At(p, "cluster", "spec.nodePools.0.pdb"), p.Status().Warnings}, "[4, null, null]")

	p.Steps.Sight.Recovering = true
	p.Watch = func() { object.Equal(t, stay(), "5") }
	object.Patch(p.Get("StatefulSet shop/search-hot"), "status: {readyReplicas: 1}")
	p.Delete("Pod shop/search-hot-1").Settle().Run().ExpectReady().ExpectWarning("search-budget is closed")
	p.Watch, p.Steps.Sight.Recovering = nil, false
	object.Equal(t, []any{p.Run().Status().Warnings, stay()}, "[null, 4]")

	for budget, least := range map[string]int{"minAvailable: 2": 4, "minAvailable: 100%": 5, "maxUnavailable: 50%": 3} {
		p.Edit("{podDisruptionBudget: null}").Edit("{podDisruptionBudget: {" + budget + "}}").Run()
		object.Equal(t, stay(), fmt.Sprint(least))
	}
}

func TestABudgetOpensOnGreenWhereWatchCannotRun(t *testing.T) {
	p := shop.Running(t, "{profile: production}")
	p.Steps.Reports = map[string]report.Report{"watch": {Outcome: report.Failed, Message: "no answer"}}
	p.Edit("{settings: {a.b: c}}").Run().ExpectReady().ExpectWarning("no answer")
	object.Equal(t, shop.At(p, "disruption-budget", "spec.minAvailable"), "2")
}

func TestNoNodeLeavesPastOneThatIsDown(t *testing.T) {
	for _, input := range []string{"{}", "diagnostics: {pods: false}"} {
		p := shop.Running(t, "{nodes: 5}").WithInput(input)
		object.Patch(p.Get("StatefulSet shop/search-nodes"), "status: {readyReplicas: 4}")
		object.Patch(p.Get("Pod shop/search-nodes-3"), "{"+standin.PodUnschedulable+"}")
		object.Equal(t, replicas(p.Edit("{nodes: 3}").Work()), "5")
		p.Edit("{env: [{name: A}]}").Run().Expect(v1alpha1.PhaseReady, v1alpha1.ReasonAvailable, "3 nodes")
	}
}

func TestARemovalThatIsStuckHoldsNoRepair(t *testing.T) {
	p := shop.Running(t, "{nodes: 4}").Edit("{nodes: 3}").Work()
	object.Patch(p.Get("Pod shop/search-nodes-1"), "{"+standin.PodUnschedulable+"}")
	p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonPodUnschedulable)
	p.Edit("{env: [{name: A}]}").Run().Expect(v1alpha1.PhaseReady, v1alpha1.ReasonAvailable, "3 nodes")
}

func TestANodeThatWasNeverAdmittedCanLeaveDuringARestart(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{nodes: 4, env: [{name: A}]}").Work()
	object.Patch(p.Get("StatefulSet shop/search-nodes"), "spec: {replicas: 4}")
	object.Equal(t, replicas(p.Edit("{nodes: 3}").Work()), "3")
}

func TestADrainThatWasNotActedOnRunsAgain(t *testing.T) {
	p := shop.Running(t, "{nodes: 4}").Edit("{nodes: 3}").Settle()
	p.Steps.Run(p.Store(), p.Job("drain"))
	p.Reconcile().Edit("{misspelt: true}").Run()
	p.Steps.Blocker = "a shard has come back"
	object.Equal(t, replicas(p.Edit("{misspelt: null}").Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonScaling, "come back")), "4")
}

func TestExclusionsAreLiftedIfTheJournalIsLost(t *testing.T) {
	p, seen := blocked(t)
	object.Patch(p.Edit("{nodes: 4}").Reconcile().Composed("cluster"), "metadata: {annotations: {opensearch.fn.crossplane.io/steps: null}}")
	p.Run().ExpectReady()
	object.Equal(t, *seen, "[--node=search-nodes-3, lift]")
}

func TestAnAlphaOperatorIsStoppedAtAPodWithNoHost(t *testing.T) {
	p := shop.Running(t, "{}").Add(object.Patch(sim.Installation("opensearch-operator", "{}"), "status: {version: 3.0.2}"))
	p.Edit("{skipTrial: true, resources: {requests: {memory: 64Gi}}}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonPodUnschedulable)
	object.Equal(t, p.Status().AvailableNodes, "2")
	object.Equal(t, shop.At(p.Edit("{resources: null}").Run().ExpectReady(), "cluster", "spec.nodePools.0.pdb"), "null")
}
