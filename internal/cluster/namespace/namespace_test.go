package namespace_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

func TestNothingGoesIntoAMissingOrTerminatingNamespace(t *testing.T) {
	p := shop.Live(t).Create(shop.XR("{namespace: absent}")).Settle().ExpectKeys().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonNamespaceMissing, "Namespace absent")
	p.Add(object.Patch(object.Namespace("absent"), "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}"))
	p.Settle().ExpectKeys().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonNamespaceTerminating)
	p.Add(object.Namespace("absent")).Run().ExpectReady()
}

// podsOf builds pods as the operator does: a root container that chowns the
// volume, unless it runs restricted, and a privileged one for the sysctl.
func podsOf(p *sim.Plane, skipInit bool) map[string]corev1.PodSpec {
	spec := object.As[upstream.ClusterSpec](shop.At(p, "cluster", "spec"))
	node := corev1.PodSpec{SecurityContext: spec.General.PodSecurityContext, Containers: []corev1.Container{{Name: "opensearch", SecurityContext: spec.General.SecurityContext}}}
	if !skipInit {
		node.InitContainers = append(node.InitContainers, corev1.Container{Name: "init", SecurityContext: &corev1.SecurityContext{RunAsUser: new(int64(0))}})
	}
	if spec.General.SetVMMaxMapCount {
		node.InitContainers = append(node.InitContainers, corev1.Container{Name: "init-sysctl", SecurityContext: &corev1.SecurityContext{Privileged: new(true)}})
	}
	return map[string]corev1.PodSpec{
		"node":       node,
		"dashboards": {SecurityContext: spec.Dashboards.PodSecurityContext, Containers: []corev1.Container{{Name: "dashboards", SecurityContext: spec.Dashboards.SecurityContext}}},
		"snapshot":   object.As[corev1.PodSpec](shop.At(p, "snapshot-schedule", "spec.jobTemplate.spec.template.spec")),
		"watch":      object.As[corev1.PodSpec](object.At(p.Job("watch"), "spec.template.spec")),
	}
}

func TestPodsPassTheirLevel(t *testing.T) {
	evaluator := object.Must(policy.NewEvaluator(policy.DefaultChecks(), nil))
	for level, want := range map[string]api.Level{"privileged": api.LevelPrivileged, "baseline": api.LevelBaseline, "restricted": api.LevelRestricted} {
		p := shop.Live(t).Add(sim.Installation("opensearch-operator", "{podSecurity: "+level+"}"))
		pods := podsOf(p.Create(shop.XR("{podSecurity: "+level+", dashboards: {enabled: true}, "+shop.Scheduled+"}")).Run(), want == api.LevelRestricted)
		check := func(level api.Level, pod corev1.PodSpec) policy.AggregateCheckResult {
			return policy.AggregateCheckResults(evaluator.EvaluatePod(api.LevelVersion{Level: level, Version: api.LatestVersion()}, &metav1.ObjectMeta{}, &pod))
		}
		for name, pod := range pods {
			if result := check(want, pod); !result.Allowed || len(pod.Containers) == 0 {
				t.Errorf("the %s pod fails %s: %s", name, level, result.ForbiddenDetail())
			}
		}
		mmap := object.As[upstream.General](shop.At(p, "cluster", "spec.general")).AdditionalConfig["node.store.allow_mmap"] != "false"
		if privileged := want == api.LevelPrivileged; check(api.LevelBaseline, pods["node"]).Allowed == privileged || mmap != privileged {
			t.Errorf("at %s, the sysctl container and mmap must be on only when privileged", level)
		}
	}
}

func TestTheClusterAndTheOperatorMustAgreeOnRestricted(t *testing.T) {
	shop.Live(t).Create(shop.XR("{podSecurity: restricted}")).ExpectRefused("spec.podSecurity: needs podSecurity restricted on " + shop.Operator)
	shop.Live(t).Add(sim.Installation("opensearch-operator", "{podSecurity: restricted}")).Create(shop.XR("{podSecurity: baseline}")).ExpectRefused("spec.podSecurity: must be restricted")
}

func TestOpenShiftAssignsTheIDs(t *testing.T) {
	p := shop.Live(t).Add(sim.Installation("opensearch-operator", "{podSecurity: restricted}"),
		object.Patch(object.Namespace("shop"), "metadata: {annotations: {openshift.io/sa.scc.uid-range: 1000680000/10000}}"))
	shop.ExpectNoCluster(t, p.Create(shop.XR("{}")).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonPodSecurityForbids, "official image", "image.name"))
	object.Equal(t, shop.At(p.Edit("{image: {name: a.test/opensearch}}").Run().ExpectReady(), "cluster", "spec.general.podSecurityContext"),
		"{runAsNonRoot: true, fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: RuntimeDefault}}")
}

func TestOpenShiftIsSaidToRefusePodsThatAreNotRestricted(t *testing.T) {
	p := shop.Live(t).Add(object.Patch(object.Namespace("shop"), "metadata: {annotations: {openshift.io/sa.scc.uid-range: 1000680000/10000}}"))
	p.Create(shop.Claim("{}")).Settle().ExpectWarning("OpenShift admits no baseline pod")
	object.Equal(t, p.Run().ExpectReady().Status().Warnings, "null")
}

func TestATeamStaysInItsNamespace(t *testing.T) {
	const anywhere = "claims: {allowOtherNamespaces: true}"
	shop.Offline(t).Create(shop.Claim("{namespace: bank}")).ExpectRefused("spec.namespace: only its own namespace")
	shop.Offline(t).Create(shop.Claim("{lifecycle: owned-delete}")).ExpectRefused("spec.lifecycle: which this resource lives in")
	shop.Offline(t).WithInput(anywhere).Create(shop.Composite(v1alpha1.KindInstance, "{namespace: bank}")).ExpectRefused("spec.namespace: the instance's own")
	shop.Offline(t).WithInput(anywhere).Create(shop.Claim("{namespace: bank, lifecycle: owned-delete}")).Reconcile().ExpectKeys("cluster", "namespace", "record")
}
