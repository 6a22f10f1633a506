package cluster_test

import (
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestEveryRecordingHasAUsefulStatus(t *testing.T) {
	const rest = ", endpoint: 'https://search.search-system.svc.cluster.local:9200', credentialsSecret: search-admin-password, snapshotRepository: ''}"
	for _, c := range []struct{ recording, message, want string }{
		{"cluster-ready", "3.2.0 is green", "{ready: true, failed: false, phase: Ready, reason: Available, health: green, availableNodes: 3, version: 3.2.0"},
		{"cluster-starting", "1 of 3 nodes", "{ready: false, failed: false, phase: Installing, reason: NodesStarting, health: unknown, availableNodes: 1, version: 3.2.0"},
		{"cluster-red", "allocation/explain", "{ready: false, failed: true, phase: Failed, reason: HealthRed, health: red, availableNodes: 3, version: 3.2.0"},
		{"cluster-upgrading", "Waiting for all pods to be ready", "{ready: false, failed: false, phase: Installing, reason: Upgrading, health: green, availableNodes: 2, version: 3.2.0"},
		{"cluster-missing-secret", "a Secret that it cannot read", "{ready: false, failed: false, phase: Installing, reason: NodesStarting, health: unknown, availableNodes: 0, version: ''"},
		{"cluster-downgrade-refused", "cannot go down from 3.2.0", "{ready: false, failed: true, phase: Failed, reason: SpecRefused, health: green, availableNodes: 3, version: 3.2.0"},
	} {
		t.Run(c.recording, func(t *testing.T) {
			recorded := object.Patch(standin.Recorded(c.recording), "metadata: {name: search, namespace: search-system}")
			p := live(t).Add(object.Namespace("search-system"), object.New("storage.k8s.io/v1", "StorageClass", "local-path", ""))
			p.Create(xr("{namespace: search-system, storage: null, version: "+object.Text(recorded, "spec.general.version")+"}")).Observe("cluster", recorded).Settle()
			status := object.Patch(&object.Object{Object: p.XR.DeepCopy().Object}, "status: {message: null}")
			object.Equal(t, status.Object["status"], c.want+rest)
			if got := p.Status().Message; !strings.Contains(got, c.message) {
				t.Errorf("got message %q, want one with %q", got, c.message)
			}
		})
	}
}

func TestReadyNeedsEverySignal(t *testing.T) {
	for patch, want := range map[string]v1alpha1.Reason{
		"status: {health: yellow}":    v1alpha1.ReasonAvailable,
		"status: {health: unknown}":   v1alpha1.ReasonNodesStarting,
		"status: {initialized: null}": v1alpha1.ReasonNodesStarting,
		"status: {availableNodes: 2}": v1alpha1.ReasonScaling,
		"status: {availableNodes: 4}": v1alpha1.ReasonScaling,
		"status: {version: 3.1.0}":    v1alpha1.ReasonUpgrading,
		"status: null":                v1alpha1.ReasonWaitingForOperator,
		"status: {componentsStatus: [{component: RollingRestart, status: InProgress}]}":                    v1alpha1.ReasonAvailable,
		"status: {availableNodes: 2, componentsStatus: [{component: RollingRestart, status: InProgress}]}": v1alpha1.ReasonNodesStarting,
		"status: {componentsStatus: [{component: Securityconfig, status: Failed}]}":                        v1alpha1.ReasonSecurityJobFailed,
		"status: {componentsStatus: [{component: Newer, status: Error}]}":                                  v1alpha1.ReasonComponentFailed,
		"metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}":                                            v1alpha1.ReasonTerminating,
	} {
		p := running(t, "{}")
		object.Patch(p.Composed("cluster"), patch)
		if got := p.Call().Status(); got.Reason != want {
			t.Errorf("with %s, got %s (%s), want %s", patch, got.Reason, got.Message, want)
		}
	}
}

func TestAReadyClusterAsksForLittle(t *testing.T) {
	p := sim.Production(t, sim.Of(cluster.Compose))
	object.Equal(t, p.Asked(), `[Secret search-system/evidence-admin-credentials, Secret search-system/evidence-admin-tls, Secret search-system/evidence-dashboards-credentials,
		Secret search-system/evidence-http-tls, Secret search-system/snapshot-credentials, "XOpenSearchOperator "]`)
	object.Equal(t, running(t, "{}").Asked(), `[Secret shop/search-admin-password, Secret shop/search-http-cert, "XOpenSearchOperator "]`)
}

func TestAStuckClusterNamesTheObject(t *testing.T) {
	const labels = "metadata: {labels: {opensearch.org/opensearch-cluster: search}}"
	pod := func(status string) *object.Object {
		return object.New("v1", "Pod", "shop/search-nodes-0", "{"+labels+", status: "+status+"}")
	}
	for _, c := range []struct {
		found   *object.Object
		phase   v1alpha1.Phase
		reason  v1alpha1.Reason
		message string
	}{
		{
			object.New("batch/v1", "Job", "shop/search-securityconfig-update", `status: {conditions: [{type: Failed, status: "True"}]}`),
			failed, v1alpha1.ReasonSecurityJobFailed, "kubectl -n shop logs job/search-securityconfig-update",
		},
		{object.New("v1", "PersistentVolumeClaim", "shop/data-search-nodes-0", "{"+labels+", status: {phase: Pending}}"), installing, v1alpha1.ReasonVolumePending, "data-search-nodes-0"},
		{object.New("v1", "PersistentVolumeClaim", "shop/data-search-nodes-7", "{"+labels+", status: {phase: Pending}}"), installing, v1alpha1.ReasonNodesStarting, "does not answer"},
		{pod(`{conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: Insufficient memory}]}`), failed, v1alpha1.ReasonPodUnschedulable, "Insufficient memory"},
		{pod("{initContainerStatuses: [{image: busybox, state: {waiting: {reason: ImagePullBackOff}}}]}"), failed, v1alpha1.ReasonImagePullFailed, "cannot pull busybox"},
		{
			pod("{containerStatuses: [{name: opensearch, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: OOMKilled, exitCode: 137}}}]}"),
			failed, v1alpha1.ReasonPodCrashLooping, "OOMKilled, exit code 137",
		},
	} {
		t.Run(string(c.reason), func(t *testing.T) {
			p := live(t).WithInput("diagnostics: {pods: true}").Create(xr("{}")).Settle()
			p.Composed("cluster").Object["status"] = standin.Recorded("cluster-starting").Object["status"]
			p.Add(c.found).Settle().Expect(c.phase, c.reason, c.message)
			if asked := p.WithInput("{}").Call().Asked(); strings.Contains(strings.Join(asked, ","), "Pod") {
				t.Errorf("asked for pods without diagnostics.pods: %q", asked)
			}
		})
	}
}

func TestAnEditThatWaitsForGreenIsAWarning(t *testing.T) {
	p := running(t, "{}")
	object.Patch(p.Composed("cluster"), "status: {health: yellow, componentsStatus: [{component: RollingRestart, status: InProgress}]}")
	p.Settle().ExpectReady().ExpectWarning("only while health is green")
}
