package trial_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	psa "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// tried runs an edit to its end, and returns the pod of each trial.
func tried(p *sim.Plane, edit string) (pods []corev1.PodTemplateSpec) {
	var names []string
	p.Watch = func() {
		if job := p.Job("trial"); job != nil && !slices.Contains(names, job.GetName()) {
			names, pods = append(names, job.GetName()), append(pods, object.As[corev1.PodTemplateSpec](object.At(job, "spec.template")))
		}
	}
	p.Edit(edit).Run()
	return pods
}

func TestAMistakeReachesNoNodeAndCanBeUndone(t *testing.T) {
	for edit, want := range map[string]struct {
		reason  v1alpha1.Reason
		culprit string
	}{
		"{settings: {" + standin.UnknownSetting + ": '4'}}": {v1alpha1.ReasonTrialFailed, standin.UnknownSetting},
		"{version: " + standin.MissingVersion + "}":         {v1alpha1.ReasonTrialFailed, "opensearch:" + standin.MissingVersion},
		"{resources: {requests: {memory: 64Gi}}}":           {v1alpha1.ReasonPodUnschedulable, "skipTrial"},
	} {
		p := shop.Running(t, "{users: [{name: a, indices: [x]}]}")
		spec, xr, keys := shop.At(p, "cluster", "spec"), p.XR.DeepCopy().Object["spec"], p.Keys()
		p.Edit(edit).Edit("{users: [], nodes: 4}").Run().Expect(v1alpha1.PhaseFailed, want.reason, want.culprit, "No node has been restarted")
		if diff := cmp.Diff(spec, shop.At(p, "cluster", "spec")); diff != "" || p.Composed("connection-a") == nil {
			t.Errorf("%s changed something:\n%s", edit, diff)
		}
		p.XR.Object["spec"] = xr
		p.Run().ExpectReady().ExpectKeys(keys...)
	}
}

func TestOnlyAnEditThatRestartsNodesIsTried(t *testing.T) {
	for edit, trials := range map[string]int{
		"{nodes: 4}": 0, "{storage: {size: 20Gi}}": 0, "{users: [{name: a, indices: [x]}]}": 0, "{skipTrial: true, env: [{name: A}]}": 0,
		"{pools: [{name: a, nodes: 1}, {name: b, nodes: 1}, {name: c, nodes: 1}]}": 0,
		"{pools: [{name: a, nodes: 1, settings: {a.b: c}}, {name: b, nodes: 1}]}":  1,
		"{env: [{name: A}]}": 2,
	} {
		p := shop.Running(t, "{pools: [{name: a, nodes: 1}, {name: b, nodes: 1}]}")
		if got := len(tried(p, edit)); got != trials {
			t.Errorf("%s had %d trials, want %d", edit, got, trials)
		}
		p.ExpectReady()
	}
}

func TestGoingBackToWhatRanIsNotTried(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{env: [{name: A}]}").Work().Step().Step()
	object.Equal(t, len(tried(p, "{env: null}")), "0")
	object.Equal(t, len(tried(p.ExpectReady(), "{env: [{name: A}]}")), "1")
}

func TestASuccessDoesNotCoverAnEditThatCameMeanwhile(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{settings: {a.b: c}}").Settle()
	p.Steps.Run(p.Store(), p.Job("trial"))
	p.Edit("{settings: {"+standin.UnknownSetting+": '4'}}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonTrialFailed)
	object.Equal(t, object.As[map[string]string](shop.At(p, "cluster", "spec.general.additionalConfig"))["a.b"], "''")
}

func TestATrialHasANodesValuesAndNoneOfItsReach(t *testing.T) {
	p := shop.Running(t, "{profile: production, "+shop.Snapshots+"}")
	pod := tried(p, "{monitoring: true, settings: {a.b: '$(HOME)'}, env: [{name: TZ, value: UTC}]}")[0]
	node := pod.Spec.Containers[0]
	object.Equal(t, node.Args, `['--setting=a: {"b":"$$(HOME)"}', '--setting=node.store.allow_mmap: false', '--setting=plugins.security.ssl.http.enforce_cert_reload_dn_verification: false',
		'--setting=prometheus.cluster.settings: false', '--setting=prometheus.indices: false', --plugin=repository-s3, '--plugin=https://github.com/opensearch-project/opensearch-prometheus-exporter/releases/download/3.5.0.0/prometheus-exporter-3.5.0.0.zip']`)
	object.Equal(t, []any{node.Env[4], node.Resources.Requests, pod.Spec.Volumes, pod.Labels[upstream.ClusterLabel]}, "[{name: TZ, value: UTC}, {cpu: 100m, memory: 1Gi}, [{name: program, emptyDir: {}}], '']")
	restricted := psa.LevelVersion{Level: psa.LevelRestricted, Version: psa.LatestVersion()}
	if verdict := policy.AggregateCheckResults(object.Must(policy.NewEvaluator(policy.DefaultChecks(), nil)).EvaluatePod(restricted, &pod.ObjectMeta, &pod.Spec)); !verdict.Allowed {
		t.Error(verdict.ForbiddenDetail())
	}

	pod = tried(p, "{placement: {nodeSelector: {a: b}}}")[0]
	object.Equal(t, []any{pod.Spec.Containers[0].Resources.Requests, pod.Spec.NodeSelector}, "[{cpu: '1', memory: 4Gi}, {a: b}]")

	p.Steps.Reports = map[string]report.Report{"trial": {}}
	p.Edit("{env: null}").Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonTrying)
	object.Equal(t, []any{shop.At(p, "trial-network-policy", "spec.policyTypes"), shop.At(p, "trial-network-policy", "spec.ingress")}, "[[Ingress, Egress], null]")
}
