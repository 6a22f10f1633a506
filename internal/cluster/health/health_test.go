package health_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestEveryRecordingHasAUsefulStatus(t *testing.T) {
	const rest = ", endpoint: 'https://search.search-system.svc.cluster.local:9200', credentialsSecret: search-admin-password, snapshotRepository: ''}"
	for _, c := range []struct{ recording, message, want string }{
		{"cluster-ready", "3.2.0 is green", "{ready: true, failed: false, phase: Ready, reason: Available, health: green, availableNodes: 3, version: 3.2.0"},
		{"cluster-starting", "1 of 3 nodes", "{ready: false, failed: false, phase: Installing, reason: NodesStarting, health: unknown, availableNodes: 1, version: 3.2.0"},
		{"cluster-red", "allocation/explain", "{ready: false, failed: true, phase: Failed, reason: HealthRed, health: red, availableNodes: 3, version: 3.2.0"},
		{"cluster-upgrading", "is upgrading from 3.2.0", "{ready: false, failed: false, phase: Installing, reason: Upgrading, health: green, availableNodes: 2, version: 3.2.0"},
		{"cluster-missing-secret", "check that the operator runs, and read its log", "{ready: false, failed: false, phase: Installing, reason: NodesStarting, health: unknown, availableNodes: 0, version: ''"},
		{"cluster-downgrade-refused", "cannot go down from 3.2.0", "{ready: false, failed: true, phase: Failed, reason: SpecRefused, health: green, availableNodes: 3, version: 3.2.0"},
	} {
		t.Run(c.recording, func(t *testing.T) {
			recorded := object.Patch(standin.Recorded(c.recording), "metadata: {name: search, namespace: search-system}")
			p := shop.Live(t).Add(object.Namespace("search-system"), object.New("storage.k8s.io/v1", "StorageClass", "local-path", ""))
			p.Create(shop.XR("{namespace: search-system, storage: null, version: "+object.Text(recorded, "spec.general.version")+"}")).Observe("cluster", recorded).Settle()
			p.Add(standin.StatefulSet(p.Composed("cluster")), object.New("batch/v1", "Job", "search-system/search-securityconfig-update", standin.JobComplete))
			p.Add(object.Secret("search-system/search-admin-password", "password", "generated")).Work()
			status := object.Patch(&object.Object{Object: p.XR.DeepCopy().Object}, "status: {message: null, seal: null, binding: null}")
			object.Equal(t, status.Object["status"], c.want+rest)
			if got := p.Status().Message; !strings.Contains(got, c.message) {
				t.Errorf("got message %q, want one with %q", got, c.message)
			}
		})
	}
}

func TestReadyNeedsEverySignal(t *testing.T) {
	const cluster, set, job = "OpenSearchCluster shop/search", "StatefulSet shop/search-nodes", "Job shop/search-securityconfig-update"
	for _, c := range []struct {
		id, patch string
		want      v1alpha1.Reason
	}{
		{cluster, "status: {health: yellow}", v1alpha1.ReasonAvailable},
		{cluster, "status: {health: unknown}", v1alpha1.ReasonNodesStarting},
		{cluster, "status: {health: red}", v1alpha1.ReasonHealthRed},
		{cluster, "status: {initialized: null}", v1alpha1.ReasonNodesStarting},
		{cluster, "status: {availableNodes: 2}", v1alpha1.ReasonAvailable},
		{cluster, "status: {version: 3.1.0}", v1alpha1.ReasonUpgrading},
		{cluster, "status: null", v1alpha1.ReasonNodesStarting},
		{cluster, "status: {componentsStatus: [{component: RollingRestart, status: InProgress}]}", v1alpha1.ReasonAvailable},
		{cluster, "status: {componentsStatus: [{component: Securityconfig, status: Failed}]}", v1alpha1.ReasonSecurityJobFailed},
		{cluster, "status: {componentsStatus: [{component: Newer, status: Error}]}", v1alpha1.ReasonComponentFailed},
		{cluster, "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}", v1alpha1.ReasonTerminating},
		{set, "status: {readyReplicas: 2}", v1alpha1.ReasonNodesStarting},
		{set, "status: {updatedReplicas: 2}", v1alpha1.ReasonNodesStarting},
		{set, "status: {replicas: 4, updatedReplicas: 4}", v1alpha1.ReasonScaling},
		{set, "metadata: {generation: 2}", v1alpha1.ReasonNodesStarting},
		{set, "spec: {template: {metadata: {annotations: {opensearch.fn.crossplane.io/pods: earlier}}}}", v1alpha1.ReasonNodesStarting},
		{job, "status: {conditions: null}", v1alpha1.ReasonConfiguring},
		{job, standin.JobFailed, v1alpha1.ReasonSecurityJobFailed},
	} {
		p := shop.Running(t, "{}")
		object.Patch(p.Get(c.id), c.patch)
		if got := p.Call().Status(); got.Reason != c.want {
			t.Errorf("with %s on %s, got %s (%s), want %s", c.patch, c.id, got.Reason, got.Message, c.want)
		}
	}
}

func TestOnlyAFailureOfTheUpgraderIsQuoted(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{version: 3.6.0}").Work()
	for note, quoted := range map[string]bool{"Deleted pod search-nodes-0": false, "Could not delete pod": true} {
		object.Patch(p.Composed("cluster"), "status: {componentsStatus: [{component: Upgrader, description: nodes, conditions: ["+note+"]}]}")
		if message := p.Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonUpgrading).Status().Message; strings.Contains(message, note) != quoted {
			t.Errorf("with %q, got %q", note, message)
		}
	}
}

func TestAReadyClusterAsksForLittle(t *testing.T) {
	p := sim.Production(t, sim.Of(cluster.Compose))
	object.Equal(t, p.Asked(), `[Job search-system/evidence-securityconfig-update, Namespace kube-system, Namespace search-system, PersistentVolumeClaim search-system, ResourceQuota search-system,
		Secret search-system/evidence-admin-credentials, Secret search-system/evidence-admin-tls, Secret search-system/evidence-ca, Secret search-system/evidence-dashboards-credentials,
		Secret search-system/evidence-http-tls, Secret search-system/snapshot-credentials, StatefulSet search-system, "StorageClass ", "XOpenSearchOperator "]`)
	object.Equal(t, shop.Running(t, "{}").Asked(), `[Job shop/search-securityconfig-update, Namespace kube-system, Namespace shop, PersistentVolumeClaim shop, ResourceQuota shop,
		Secret shop/search-admin-password, Secret shop/search-ca, Secret shop/search-http-cert, StatefulSet shop, "XOpenSearchOperator "]`)
}

// phases steps until the operator rests, and lists each phase and reason once.
func phases(p *sim.Plane) []string {
	var seen []string
	for range 30 {
		status := p.Status()
		seen = append(seen, string(status.Phase)+" "+string(status.Reason))
		p.Step()
	}
	return slices.Compact(seen)
}

func TestReadyComesOnceAndNoPodIsRestartedForIt(t *testing.T) {
	for _, input := range []string{"{}", "diagnostics: {pods: false}"} {
		p := shop.Live(t).WithInput(input).Create(shop.Claim("{users: [{name: a, indices: [x]}]}")).Settle().Step()
		first := p.Get("Pod shop/search-nodes-0").GetUID()
		if seen := phases(p); slices.Index(seen, "Ready Available") != len(seen)-1 || p.Get("Pod shop/search-nodes-0").GetUID() != first {
			t.Errorf("with %s, it went through %q, and its first pod was %s", input, seen, first)
		}
	}
}

func TestOnlyAnEditOfThePodsRestartsThemAndEndsReady(t *testing.T) {
	for edit, restarts := range map[string]bool{
		"{settings: {a.b: c}}": true, "{resources: {limits: {cpu: 1}}}": true, "{env: [{name: A}]}": true, "{monitoring: true}": true, "{" + shop.CertManager + "}": true,
		"{storage: {size: 20Gi}}": false, "{podDisruptionBudget: {maxUnavailable: 1}}": false, "{snapshots: {bucket: other}}": false, "{restore: {}}": false,
		"{dashboards: {enabled: true}}": false, "{expose: {api: {type: Ingress, host: a.test}}}": false, "{nodes: 4}": false,
	} {
		p := shop.Running(t, "{"+shop.Snapshots+"}")
		first := p.Get("Pod shop/search-nodes-0").GetUID()
		if p.Edit(edit).Settle(); restarts && p.Status().Ready {
			t.Errorf("%s is Ready before any pod has it", edit)
		}
		if got := p.Run().Get("Pod shop/search-nodes-0").GetUID() != first; got != restarts {
			t.Errorf("%s restarted a pod: %t", edit, got)
		}
	}
}

func TestAPendingPodIsNeverCountedAsReady(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{skipTrial: true, resources: {requests: {memory: 64Gi}}}").Settle()
	for object.Text(p.Get("Pod shop/search-nodes-0"), "status.phase") != "Pending" {
		p.Step()
	}
	p.Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonPodUnschedulable, "Pod shop/search-nodes-0", "Insufficient memory")
	object.Equal(t, []any{shop.At(p, "cluster", "status.availableNodes"), p.Status().AvailableNodes}, "[3, 2]")
}

func TestRedInTheMiddleOfARestartIsNoFailure(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{settings: {a.b: c}}").Work().Step()
	for !p.Status().Ready {
		if before := shop.At(p, "cluster", "status.health"); before != "green" || shop.At(p, "cluster", "status.componentsStatus.0") != nil {
			object.Patch(p.Composed("cluster"), "status: {health: red}")
			p.Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonNodesStarting)
		}
		p.Step()
	}
	object.Patch(p.Composed("cluster"), "status: {health: red, availableNodes: 2}")
	p.Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonNodesStarting, "red until their shards are")
	object.Patch(p.Composed("cluster"), "status: {availableNodes: 3, componentsStatus: []}")
	p.Settle().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonHealthRed)
	object.Patch(p.Composed("cluster"), "status: {componentsStatus: [{component: RollingRestart, status: InProgress}]}")
	p.Settle().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonHealthRed)
}

func TestALargeClusterReadsOnlyThePodsToSuspect(t *testing.T) {
	p := shop.Running(t, "{nodes: 150}")
	object.Patch(p.Get("StatefulSet shop/search-nodes"), "status: {readyReplicas: 149}")
	object.Patch(p.Get("Pod shop/search-nodes-149"), "{"+standin.PodUnschedulable+"}")
	asked := p.Work().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonPodUnschedulable).Asked()
	object.Equal(t, slices.DeleteFunc(asked, func(id string) bool { return !strings.HasPrefix(id, "Pod ") }), "[Pod shop/search-nodes-149]")
}

func TestTheTTLFollowsTheState(t *testing.T) {
	p := shop.Live(t).Create(shop.XR("{}"))
	ttl := func() string { return p.Call().Response.GetMeta().GetTtl().AsDuration().String() }
	object.Equal(t, ttl(), "5s")
	p.Run()
	object.Equal(t, ttl(), "1m0s")
	p.Watching = true
	object.Equal(t, []any{ttl(), p.Response.GetContext()}, "[1h0m0s, null]")
	p.Edit("{nodes: 1}").Settle()
	object.Equal(t, ttl(), "5m0s")
	object.Patch(p.XR, `status: {conditions: [{type: Responsive, status: "False"}]}`)
	object.Equal(t, ttl(), "8s")
	p.WithInput("misspelt: true")
	object.Equal(t, ttl(), "30s")
}

func TestAnOpenCircuitBreakerGetsAnEventInEachReconcile(t *testing.T) {
	p := shop.Running(t, "{}")
	pulse := func(responsive string) []any {
		object.Patch(p.XR, `status: {conditions: [{type: Responsive, status: "`+responsive+`"}]}`)
		return []any{p.Reconcile().Response.GetMeta().GetTtl().GetSeconds(), p.Composed("record").GetAnnotations()[v1alpha1.Group+"/pulse"]}
	}
	object.Equal(t, []any{pulse("False"), pulse("False"), pulse("True")}, "[[8, '1'], [8, '2'], [60, '']]")
}

func TestPodsArePolledWhileTheyStartAndWatchedOnceTheyFail(t *testing.T) {
	p := shop.Live(t)
	p.Watching = true
	p.Create(shop.Claim("{profile: production, users: [{name: a, indices: [x]}]}")).Settle().Step().ExpectKeys("cluster", "network-policy", "operator-usage", "record")
	watched := func() bool { return slices.Contains(p.Asked(), "Pod shop") }
	if watched() || len(p.Response.GetContext().GetFields()) > 0 {
		t.Errorf("it requires %q, and leaves the context %v", p.Asked(), p.Response.GetContext())
	}
	pod := p.Get("Pod shop/search-nodes-0").DeepCopy()
	object.Patch(p.Get("Pod shop/search-nodes-0"), "{"+standin.PodUnschedulable+"}")
	if p.Reconcile().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonPodUnschedulable); !watched() {
		t.Errorf("it requires only %q", p.Asked())
	}
	p.Add(pod).Run().ExpectReady()
}
