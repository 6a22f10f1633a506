package health_test

import (
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestAStuckClusterNamesTheObject(t *testing.T) {
	const pod, volume = "Pod shop/search-nodes-0", "PersistentVolumeClaim shop/data-search-nodes-0"
	unschedulable := func(why string) string {
		return `status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: "0/1 nodes are available: ` + why + `"}]}`
	}
	for _, c := range []struct {
		patches map[string]string
		phase   v1alpha1.Phase
		reason  v1alpha1.Reason
		message string
	}{
		{map[string]string{"Job shop/search-securityconfig-update": standin.JobFailed}, v1alpha1.PhaseFailed, v1alpha1.ReasonSecurityJobFailed, "kubectl -n shop logs job/search-securityconfig-update"},
		{map[string]string{volume: "status: {phase: Pending}", pod: unschedulable("pod has unbound immediate PersistentVolumeClaims.")}, v1alpha1.PhaseInstalling, v1alpha1.ReasonVolumePending, "data-search-nodes-0"},
		{map[string]string{volume: "status: {phase: Pending}", pod: unschedulable("1 node(s) didn't find available persistent volumes to bind.")}, v1alpha1.PhaseInstalling, v1alpha1.ReasonVolumePending, "data-search-nodes-0"},
		{map[string]string{volume: "status: {phase: Pending}", pod: unschedulable("1 Insufficient memory.")}, v1alpha1.PhaseFailed, v1alpha1.ReasonPodUnschedulable, "Insufficient memory"},
		{map[string]string{volume: "{metadata: {name: data-search-nodes-7}, status: {phase: Pending}}"}, v1alpha1.PhaseInstalling, v1alpha1.ReasonNodesStarting, "has no ready node"},
		{map[string]string{pod: "status: {initContainerStatuses: [{image: busybox, state: {waiting: {reason: ImagePullBackOff}}}]}"}, v1alpha1.PhaseFailed, v1alpha1.ReasonImagePullFailed, "cannot pull busybox"},
		{
			map[string]string{pod: "status: {containerStatuses: [{name: opensearch, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: OOMKilled, exitCode: 137}}}]}"},
			v1alpha1.PhaseFailed, v1alpha1.ReasonPodCrashLooping, "OOMKilled, exit code 137",
		},
	} {
		t.Run(string(c.reason), func(t *testing.T) {
			p := shop.Starting(t, "{}")
			for id, patch := range c.patches {
				object.Patch(p.Get(id), patch)
			}
			p.Settle().Expect(c.phase, c.reason, c.message)
			if asked := p.WithInput("diagnostics: {pods: false}").Call().Asked(); strings.Contains(strings.Join(asked, ","), "Pod") {
				t.Errorf("asked for pods against diagnostics.pods: %q", asked)
			}
		})
	}
}

func TestAQuotaThatDemandsACPULimitIsNamedBeforeAnythingIsCreated(t *testing.T) {
	quota := func(more string) *object.Object {
		return object.Patch(object.New("v1", "ResourceQuota", "shop/team", "spec: {hard: {limits.cpu: '20'}}"), more)
	}
	p := shop.Live(t).Add(quota("{}")).Create(shop.XR("{dashboards: {enabled: true}}")).Run()
	p.Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonQuotaExceeded, "ResourceQuota shop/team", "spec.resources.limits.cpu")
	object.Equal(t, p.Composed("cluster"), "null")
	p.Edit("{resources: {limits: {cpu: 1}}}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonQuotaExceeded, "spec.dashboards.resources.limits.cpu")
	p.Edit("{dashboards: {resources: {limits: {cpu: 1}}}}").Run().ExpectReady()

	p.Edit("{resources: null}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonQuotaExceeded)
	object.Equal(t, shop.At(p, "cluster", "spec.nodePools.0.resources.limits.cpu"), "'1'")
	p.Add(object.New("v1", "LimitRange", "shop/defaults", "spec: {limits: [{type: Container, default: {cpu: '1'}}]}")).Run().ExpectReady()

	shop.Running(t, "{resources: {limits: {cpu: 1}}}").Add(quota("{}")).Edit("{dashboards: {enabled: true}}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonQuotaExceeded, "spec.dashboards")
	shop.Live(t).Add(quota("spec: {scopes: [Terminating]}")).Create(shop.XR("{}")).Run().ExpectReady()
}

func TestAQuotaWithNoRoomIsNamed(t *testing.T) {
	for hard, want := range map[string]v1alpha1.Reason{
		"requests.memory: 7Gi": v1alpha1.ReasonQuotaExceeded, "pods: '3'": v1alpha1.ReasonQuotaExceeded, "requests.storage: 35Gi": v1alpha1.ReasonQuotaExceeded,
		"requests.memory: 8Gi": v1alpha1.ReasonScaling,
	} {
		p := shop.Running(t, "{}").Add(object.New("v1", "ResourceQuota", "shop/team", "{spec: {hard: {%s}}, status: {used: {requests.memory: 6Gi, pods: '3', requests.storage: 30Gi}}}", hard))
		object.Patch(p.Edit("{nodes: 4}").Settle().Get("StatefulSet shop/search-nodes"), "spec: {replicas: 4}")
		p.Settle().Expect(v1alpha1.PhaseInstalling, want)
	}
}
