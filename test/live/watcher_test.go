//go:build live

package live

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

// maxLag is how far a status may be behind the pods.
const maxLag = 10 * time.Second

// nodes is what a cluster's pods say.
type nodes struct {
	pods      map[string]types.UID
	addresses []string
	ready     int32
	// fault is empty if every node is ready and has its pool's template.
	fault string
}

// watcher holds a composite's status to the pods.
type watcher struct {
	*cluster

	cache cache.Cache

	mutex    sync.Mutex
	followed *object.Object
	status   v1alpha1.ClusterStatus
	// since has the start of each disagreement that lasts.
	since map[string]time.Time
	// counted has the last time that each number of nodes was ready.
	counted map[int32]time.Time
	// changing is set from an edit until the pods or a new Ready show it.
	changing bool
	// lapsed counts the times that Ready has ended, and seen names every node's pod.
	lapsed int
	seen   map[types.UID]string
	// soaking holds the pods to a quorum, and no longer the status to the pods: edits then overlap.
	soaking bool
	// The rest is since the last audit.
	history, faults []string
	worst           time.Duration
	throttled       bool
}

func (c *cluster) watch() *watcher {
	w := &watcher{cluster: c, since: map[string]time.Time{}, counted: map[int32]time.Time{}, seen: map[types.UID]string{}}
	w.cache = object.Must(cache.New(c.config, cache.Options{DefaultNamespaces: map[string]cache.Config{c.namespace: {}}}))
	go func() { object.Check(w.cache.Start(c.ctx)) }()
	w.cache.WaitForCacheSync(c.ctx)
	go func() {
		for ; c.ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
			w.look()
		}
	}()
	return w
}

func (w *watcher) nodes() nodes {
	var pods corev1.PodList
	var sets appsv1.StatefulSetList
	n, ours := nodes{pods: map[string]types.UID{}}, client.MatchingLabels{upstream.ClusterLabel: name}
	if w.cache.List(w.ctx, &pods, ours) != nil || w.cache.List(w.ctx, &sets, ours) != nil || len(sets.Items) == 0 {
		n.fault = "there is no StatefulSet"
	}
	revisions, wanted := map[string]string{}, int32(0)
	for _, set := range sets.Items {
		revisions[set.Labels[upstream.PoolLabel]], wanted = set.Status.UpdateRevision, wanted+*set.Spec.Replicas
	}
	for _, pod := range pods.Items {
		pool := pod.Labels[upstream.PoolLabel]
		if pool == "" {
			n.fault = pod.Name + " is still there"
			continue
		}
		if n.pods[pod.Name] = pod.UID; pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		}) {
			n.ready, n.addresses = n.ready+1, append(n.addresses, net.JoinHostPort(pod.Status.PodIP, "9200"))
		}
		if pod.Labels[appsv1.StatefulSetRevisionLabel] != revisions[pool] {
			n.fault = pod.Name + " is outdated"
		}
	}
	if n.ready != wanted {
		n.fault = fmt.Sprintf("%d of %d nodes are ready", n.ready, wanted)
	}
	return n
}

// follow takes nil for a time when the cluster has no composite of this release.
func (w *watcher) follow(composite *object.Object) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.followed, w.status, w.changing = composite, v1alpha1.ClusterStatus{}, true
	clear(w.since)
}

func (w *watcher) read(o *object.Object) *object.Object {
	current := o.DeepCopy()
	if w.cache.Get(w.ctx, client.ObjectKeyFromObject(o), current) != nil {
		return nil
	}
	return current
}

func (w *watcher) look() {
	n := w.nodes()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for pod, uid := range n.pods {
		w.seen[uid] = pod
	}
	if w.followed == nil {
		return
	}
	composite := w.read(w.followed)
	xr := composite
	if bound := object.Text(composite, "spec.resourceRef.name"); bound != "" {
		xr = w.read(object.New(v1alpha1.APIVersion, v1alpha1.KindCluster, bound, ""))
	}
	if responsive := kube.Condition(xr, "Responsive"); responsive.Status == "False" && !w.throttled {
		w.throttled = true
		w.note(responsive.Message)
	}
	before, status := w.status, object.As[v1alpha1.ClusterStatus](object.At(composite, "status"))
	if w.status = status; status.Message != before.Message {
		w.note(fmt.Sprintf("%s, %s: %s", status.Phase, status.Reason, status.Message))
	}
	if before.Ready && !status.Ready {
		w.lapsed++
	}
	if w.soaking {
		if lost := "fewer than two managers are ready"; n.ready < 2 && !slices.Contains(w.faults, lost) {
			w.faults = append(w.faults, lost)
			w.note(lost)
		}
		return
	}
	// The second allows for the two watches to differ.
	if unwell := w.track("a node is unwell", n.fault != ""); !before.Ready && status.Ready && unwell > time.Second {
		w.faults = append(w.faults, "the status became Ready although "+n.fault)
	}
	w.changing = w.changing && n.fault == "" && (before.Ready || !status.Ready)

	// An upgrade goes on after its last restart, until the operator has seen green.
	waitsForNodes := status.Reason == v1alpha1.ReasonNodesStarting || status.Reason == v1alpha1.ReasonScaling && !strings.Contains(status.Message, "drain") ||
		status.Reason == v1alpha1.ReasonUpgrading && object.Text(w.read(w.operated()), "status.phase") != "UPGRADING"
	w.limit("the status says Ready although a node is down or outdated", status.Ready && n.fault != "")
	w.limit("the status waits for nodes that are all up", waitsForNodes && n.fault == "" && !w.changing)
	w.limitCount(status, n.ready)
}

// limitCount holds availableNodes to when it was last true. In a restart the count
// rises and falls again, and two short delays are not one long one.
func (w *watcher) limitCount(status v1alpha1.ClusterStatus, ready int32) {
	const wrong = "availableNodes is wrong"
	w.counted[ready] = time.Now()
	if last := w.counted[status.AvailableNodes]; !w.since[wrong].IsZero() && last.After(w.since[wrong]) {
		w.since[wrong] = last
	}
	w.limit(wrong, status.Phase != "" && status.AvailableNodes != ready)
}

func (w *watcher) note(event string) {
	w.history = append(w.history, time.Now().Format(time.TimeOnly)+" "+event)
}

func (w *watcher) remark(event string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.note(event)
}

func (w *watcher) demandQuorum() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.soaking, w.faults = true, nil
}

// track returns how long something has held.
func (w *watcher) track(what string, holds bool) time.Duration {
	if !holds {
		delete(w.since, what)
		return 0
	}
	if w.since[what].IsZero() {
		w.since[what] = time.Now()
	}
	return time.Since(w.since[what])
}

func (w *watcher) limit(what string, holds bool) {
	lag := w.track(what, holds)
	if w.worst = max(w.worst, lag); lag > maxLag && !slices.Contains(w.faults, what) {
		w.faults = append(w.faults, what)
		w.note("For " + maxLag.String() + ", " + what + ".")
	}
}

// expectChange returns the lapses so far.
func (w *watcher) expectChange() int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.changing = true
	return w.lapsed
}

// countPods returns a count, by node, of the pods that are created from now on.
func (w *watcher) countPods() func() map[string]int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	earlier := maps.Clone(w.seen)
	return func() map[string]int {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		counts := map[string]int{}
		for uid, pod := range w.seen {
			if earlier[uid] == "" {
				counts[pod]++
			}
		}
		return counts
	}
}

func (w *watcher) lapses() int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.lapsed
}

func (w *watcher) audit(t *testing.T) {
	t.Helper()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	t.Logf("The status was at most %.1f s behind. Circuit breaker open: %t.", w.worst.Seconds(), w.throttled)
	for _, fault := range w.faults {
		t.Error(fault)
	}
	if t.Failed() || *verbose {
		t.Log("\n" + strings.Join(w.history, "\n"))
	}
	w.history, w.faults, w.worst, w.throttled = nil, nil, 0, false
}

func (w *watcher) saysReady() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.status.Ready
}
