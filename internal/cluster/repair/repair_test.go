package repair_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const badVersion = "version: " + standin.MissingVersion

func TestUndoingAnEditThatReachedAPodHealsIt(t *testing.T) {
	for _, input := range []string{"{}", "diagnostics: {pods: false}"} {
		for edit, reason := range map[string]v1alpha1.Reason{
			badVersion: v1alpha1.ReasonImagePullFailed, "settings: {" + standin.UnknownSetting + ": '4'}": v1alpha1.ReasonPodCrashLooping,
		} {
			p := shop.Running(t, "{}").WithInput(input)
			spec, last := p.XR.DeepCopy().Object["spec"], p.Get("Pod shop/search-nodes-2").GetUID()
			p.Edit("{skipTrial: true, "+edit+"}").Run().Expect(v1alpha1.PhaseFailed, reason, "search-nodes-0")
			p.XR.Object["spec"] = spec
			if p.Run().Expect(v1alpha1.PhaseReady, v1alpha1.ReasonAvailable, "3.5.0").ExpectKeys("cluster", "connection", "operator-usage", "record"); p.Get("Pod shop/search-nodes-2").GetUID() != last {
				t.Errorf("undoing %s restarted a sound node", edit)
			}
		}
	}
}

func TestAMistakeAtCreationCanBeCorrected(t *testing.T) {
	for mistake, correction := range map[string]string{badVersion: "version: 3.5.0", "resources: {requests: {memory: 64Gi}}": "resources: null"} {
		p := shop.Live(t).Create(shop.XR("{" + mistake + "}")).Run()
		object.Equal(t, p.Status().Phase, "Failed")
		p.Edit("{"+correction+"}").Run().Expect(v1alpha1.PhaseReady, v1alpha1.ReasonAvailable, "3.5.0")
	}
}

func TestAVersionThatANodeHasStartedCannotBeUndone(t *testing.T) {
	p := shop.Running(t, "{version: 3.3.0}").Edit("{version: 3.5.0}").Work()
	for object.Text(p.Get("Pod shop/search-nodes-0"), "spec.containers.0.image") != "opensearch:3.5.0" {
		p.Step()
	}
	p.Edit("{version: 3.3.0}").ExpectRefused("spec.version: cannot go down from 3.5.0")
	p.Delete("Pod shop/search-nodes-0").Settle().ExpectRefused("spec.version: cannot go down from 3.5.0")
}

func TestANodeThatStartsAVersionAsItIsUndoneTakesTheUndoBack(t *testing.T) {
	p := shop.Running(t, "{version: 3.3.0}").Edit("{version: 3.5.0}").Work().Step().Edit("{version: 3.3.0}").Settle()
	object.Equal(t, shop.At(p, "cluster", "spec.general.version"), "3.3.0")
	object.Patch(p.Get("Pod shop/search-nodes-0"), "spec: {containers: [{name: opensearch, image: 'opensearch:3.5.0'}]}")
	object.Patch(p.Get("StatefulSet shop/search-nodes"), "status: {updatedReplicas: 2}")
	p.Settle().ExpectRefused("spec.version: set it to 3.5.0 or later")
}

func TestReplaceMayDeleteOnlyTheOnePod(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{skipTrial: true, " + badVersion + "}").Run()
	p.Steps.Reports = map[string]report.Report{"replace": {}}
	p.Edit("{version: null}").Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonNodesStarting, "search-nodes-0 is down on an outdated spec")
	object.Equal(t, shop.At(p, "replace-role", "rules"), `[{apiGroups: [""], resources: [pods], resourceNames: [search-nodes-0], verbs: [delete]}]`)
	object.Equal(t, object.At(p.Job("replace"), "spec.template.spec.containers.0.args"), "[--resource=pods, --name=search-nodes-0, --uid="+string(p.Get("Pod shop/search-nodes-0").GetUID())+", --namespace=shop]")
}

func TestWhatTheOperatorIsStuckOnIsTakenOutOfItsStatus(t *testing.T) {
	const restart = "{component: RollingRestart, status: InProgress}"
	for before, after := range map[string]string{
		"[{component: RollingRestart, status: Finished}, {component: Upgrader, status: Upgrading, description: nodes}]": "[" + restart + "]",
		"[{component: Scaler, status: Waiting, description: nodes}, " + restart + "]":                                   "[" + restart + "]",
		"[{component: Scaler, status: Running, description: nodes}]":                                                    "[{component: Scaler, status: Running, description: nodes}]",
	} {
		p := shop.Running(t, "{}").Edit("{nodes: 4}")
		object.Patch(p.Composed("cluster"), "status: {componentsStatus: "+before+"}")
		object.Equal(t, shop.At(p.Work(), "cluster", "status.componentsStatus"), after)
		object.Equal(t, p.Job("correct"), "null")
	}
}
