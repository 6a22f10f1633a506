package main

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/api/resource"
	semver "k8s.io/apimachinery/pkg/util/version"
	"pgregory.net/rapid"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// disk is what a node has left on its volume.
type disk struct {
	pool, class string
	ordinal     int32
	version     *semver.Version
	bytes       int64
	roles       []string
	// drained means that its node was let go after a drain.
	drained bool
}

// disks model the volumes from what the operator is told, and share no code with the guards.
type disks struct {
	byPod  map[string]*disk
	formed bool
}

func operated(p *sim.Plane) upstream.Cluster {
	return object.As[upstream.Cluster](cmp.Or(p.Composed("cluster"), &object.Object{}).Object)
}

func bytesIn(pool upstream.NodePool) int64 {
	return new(resource.MustParse(pool.DiskSize.String())).Value()
}

// follow fails for a spec that the volumes could not take, and then lets its nodes write to them.
func (d *disks) follow(t *rapid.T, p *sim.Plane) {
	if p.Composed("cluster") == nil {
		return
	}
	cluster := operated(p)
	wanted := semver.MustParseSemantic(cluster.Spec.General.Version)
	for _, pod := range slices.Sorted(maps.Keys(d.byPod)) {
		v := d.byPod[pod]
		pool := cluster.Spec.Pool(v.pool)
		precious := slices.DeleteFunc(slices.Clone(v.roles), func(role string) bool { return role != "data" && role != "cluster_manager" })
		switch {
		// A stop keeps the volumes, and the start must bring back each of their nodes.
		case pool.Component != "" && pool.Replicas == 0 && !cluster.Spec.ConfMgmt.SmartScaler:
		case v.ordinal >= pool.Replicas && len(precious) > 0 && !v.drained:
			d.leave(t, p, pod, pool.Component != "" && drained(p, pod))
		case v.ordinal >= pool.Replicas:
		case wanted.LessThan(v.version) || wanted.Major() > v.version.Major()+1 && !v.drained:
			t.Fatalf("%s cannot start %s on the data of %s", pod, wanted, v.version)
		case !v.drained && slices.ContainsFunc(precious, func(role string) bool { return !slices.Contains(pool.Roles, role) }):
			t.Fatalf("%s has the data of %s, and is to be %s", pod, v.roles, pool.Roles)
		case bytesIn(pool) < v.bytes || pool.Persistence.PVC.StorageClass != v.class:
			t.Fatalf("%s has %d bytes of class %q, and is to have %s of %+v", pod, v.bytes, v.class, pool.DiskSize.String(), pool.Persistence.PVC)
		}
	}
	if d.formed = d.formed || p.Status().Ready; !d.formed {
		return
	}
	for _, pool := range cluster.Spec.NodePools {
		for i := range pool.Replicas {
			if pod := fmt.Sprint("Pod ", object.ID(p.Composed("cluster")), "-", pool.Component, "-", i); p.Get(pod) != nil {
				d.byPod[pod] = &disk{pool: pool.Component, class: pool.Persistence.PVC.StorageClass, ordinal: i, version: wanted, bytes: bytesIn(pool), roles: pool.Roles}
			}
		}
	}
}

// drained reads the journal for itself.
func drained(p *sim.Plane, pod string) bool {
	journal := &object.Object{Object: object.As[map[string]any](object.Value(cmp.Or(p.Composed("cluster").GetAnnotations()[v1alpha1.Group+"/steps"], "{}")))}
	return strings.HasSuffix(pod, "/"+object.Text(journal, "runs.drain.subject")) && object.Text(journal, "runs.drain.outcome") == "done"
}

func (d *disks) leave(t *rapid.T, p *sim.Plane, pod string, drains bool) {
	if !drains {
		t.Fatalf("%s is dropped with its data", pod)
	}
	for other, v := range d.byPod {
		if v.drained && p.Get(other) != nil {
			t.Fatalf("%s and %s leave at once", pod, other)
		}
	}
	d.byPod[pod].drained = true
}

// reconcileAndCheck leaves schemas to the plane, which checks all that it applies.
func reconcileAndCheck(t *rapid.T, p *sim.Plane) {
	durable := map[string]any{}
	for _, key := range []string{"namespace", "cluster", "record"} {
		if o := p.Composed(key); o != nil {
			durable[key] = o.GetUID()
		}
	}
	status := p.Reconcile().Status()
	for key, uid := range durable {
		if o := p.Composed(key); o == nil || o.GetUID() != uid {
			t.Fatalf("%s was dropped", key)
		}
	}
	if status.Ready != (status.Phase == v1alpha1.PhaseReady) || status.Failed != (status.Phase == v1alpha1.PhaseFailed) || status.Reason == "" || status.Message == "" {
		t.Fatalf("inconsistent status: %+v", status)
	}
	expectNoLeak(t, p)
	if first, second := seeded()(p.Request), seeded()(p.Request); !proto.Equal(first, second) {
		t.Fatalf("one request gave two answers:\n%v\n%v", first, second)
	}
}

// volumeEdits are those that the volumes could suffer from.
var volumeEdits = []string{
	"{version: 2.19.1}", "{version: 3.3.0}", "{version: 5.0.0}", "{nodes: 3}", "{nodes: 5}", "{poolName: main}", "{roles: [cluster_manager]}",
	"{storage: {size: 5Gi}}", "{storage: {size: 1.2Ti}}", "{storage: {storageClassName: fixed}}",
	"{pools: []}", "{pools: [{name: hot, nodes: 2}]}", "{pools: [{name: hot, nodes: 0}]}", "{pools: [{name: hot, nodes: 2, roles: [ingest]}]}",
}

// unsettle gives the cluster one of the recorded states, and as many ready nodes as that has.
func unsettle(t *rapid.T, p *sim.Plane) {
	cluster := p.Composed("cluster")
	if cluster == nil {
		return
	}
	recorded := standin.Recorded(rapid.SampledFrom(states).Draw(t, "state"))
	object.Merge(recorded.Object, map[string]any{"status": map[string]any{"version": object.At(cluster, "status.version")}})
	cluster.Object["status"] = recorded.Object["status"]
	if set := p.Get("StatefulSet " + object.ID(cluster) + "-nodes"); set != nil && operated(p).Status.AvailableNodes < 3 {
		object.Patch(set, fmt.Sprintf("status: {readyReplicas: %d}", operated(p).Status.AvailableNodes))
	}
}

func TestNoHistoryLosesDataOrLeaks(t *testing.T) {
	t.Parallel()
	object.Property(t, func(t *rapid.T) {
		p, volumes := anyCluster(t), &disks{byPod: map[string]*disk{}}
		p.Watch = func() { volumes.follow(t, p) }
		p.Watch()
		for range rapid.IntRange(2, 6).Draw(t, "steps") {
			accepted := p.XR.DeepCopy().Object["spec"]
			p.Edit(rapid.OneOf(rapid.SampledFrom(edits), rapid.SampledFrom(volumeEdits)).Draw(t, "edit")).WithInput(rapid.SampledFrom(inputs).Draw(t, "input"))
			switch rapid.IntRange(0, 5).Draw(t, "event") {
			case 1, 2:
				unsettle(t, p)
			case 3:
				if cluster := p.Composed("cluster"); cluster != nil {
					p.Delete("OpenSearchCluster " + object.ID(cluster))
				}
			}
			if reconcileAndCheck(t, p); p.Problems() != nil {
				p.XR.Object["spec"] = accepted
			}
			if rapid.Bool().Draw(t, "controllers run") {
				p.Run()
			}
		}
	})
}

func TestAnAcceptedSpecStaysAcceptedUnderEveryStatus(t *testing.T) {
	t.Parallel()
	object.Property(t, func(t *rapid.T) {
		p := anyCluster(t).WithInput(rapid.SampledFrom(inputs).Draw(t, "input"))
		if p.Composed("cluster") == nil || p.Call().Problems() != nil {
			return
		}
		history := rapid.OneOf(rapid.SliceOfN(rapid.SampledFrom(volumeEdits), 1, 3), rapid.Just([]string{"{pools: [{name: hot, nodes: 0}]}", "{pools: []}"})).Draw(t, "edits")
		for _, edit := range history {
			p.Run().TryEdit(edit)
		}
		for range 4 {
			if unsettle(t, p); p.Reconcile().Problems() != nil {
				t.Fatalf("refused: %q", p.Problems())
			}
		}
	})
}

func TestAnEditThatIsHeldOrRefusedChangesNothingInUse(t *testing.T) {
	t.Parallel()
	blockers := []string{"{nodes: 0}", "{misspelt: true}", "{adminCredentialsSecret: {name: typo}}", "{image: {pullSecrets: [typo]}}", "{users: [{name: b, indices: [a], passwordSecret: {name: typo}}]}"}
	object.Property(t, func(t *rapid.T) {
		p := anyCluster(t)
		if p.Composed("cluster") == nil || p.Status().Phase == v1alpha1.PhaseStopped || object.At(p.XR, "spec.storage.deleteWithCluster") != nil {
			return
		}
		before := map[string]*object.Object{}
		for _, key := range p.Keys() {
			before[key] = p.Composed(key).DeepCopy()
		}
		for _, edit := range rapid.SliceOfN(rapid.SampledFrom(edits), 2, 6).Draw(t, "edits") {
			// A stop goes ahead of the edits that wait.
			if !strings.Contains(edit, "stopped") {
				p.TryEdit(edit)
			}
		}
		if !p.Edit(rapid.SampledFrom(blockers).Draw(t, "blocker")).Run().Status().Failed {
			t.Fatalf("got %+v", p.Status())
		}
		for _, key := range append(p.Keys(), slices.Collect(maps.Keys(before))...) {
			exempt := strings.HasSuffix(key, "protection") || strings.HasSuffix(key, "certificate") && before[key] == nil
			if !exempt && !reflect.DeepEqual(before[key], p.Composed(key)) {
				t.Fatalf("%s went from\n%v\nto\n%v", key, before[key], p.Composed(key))
			}
		}
	})
}
