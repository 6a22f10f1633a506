package cluster

import (
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// workload is what Kubernetes says of a cluster's nodes. The operator's own
// count includes pods that were never scheduled.
type workload struct {
	// sets are by pool.
	sets map[string]upstream.StatefulSet
	// pods are read only while a node is down or outdated.
	pods []upstream.Pod

	ready int32
	// whole means that each pool has the nodes that the operator was told of, all ready.
	whole bool
	// current means that no node is due for a restart.
	current bool
}

const (
	// podBytes is about what a pod takes in a request, but for what the spec adds.
	podBytes = 16 << 10
	// podBudget lets a request of 4 MiB hold the pods twice, as one that polls them may.
	podBudget = 5 << 18
)

func (c *composer) readWorkload() workload {
	running := c.past.running
	w := workload{sets: map[string]upstream.StatefulSet{}, whole: true, current: true}
	for _, o := range c.List(upstream.StatefulSetKind.Matching(c.namespace, c.nodeLabels())) {
		set := upstream.ReadStatefulSet(o)
		w.sets[o.Metadata.Labels[upstream.PoolLabel]] = set
		w.ready += set.Status.Ready
	}
	if len(w.sets) == 0 && !c.Live() {
		// A render that was given no StatefulSet has only the operator's word.
		w.ready = running.Status.AvailableNodes
		w.whole = w.ready == c.past.runningReplicas()
		return w
	}
	for _, pool := range running.Spec.NodePools {
		set := w.sets[pool.Component]
		w.whole = w.whole && set.Spec.Replicas == pool.Replicas && set.Status.Replicas == pool.Replicas && set.Status.Ready == pool.Replicas
		w.current = w.current && isCurrent(set, pool)
	}
	w.whole = w.whole && w.ready == c.past.runningReplicas()
	if (!w.whole || !w.current) && c.readsPods() {
		c.readPods(&w)
	}
	return w
}

// isCurrent finds the digest on each pod by way of its revision, so that a
// cluster at rest reads no pod. A pod of another revision is restarted by the
// operator, whatever its digest.
func isCurrent(set upstream.StatefulSet, pool upstream.NodePool) bool {
	if set.Status.Replicas == 0 {
		return true
	}
	return set.Spec.Template.Metadata.Annotations[digestAnnotation] == pool.Annotations[digestAnnotation] &&
		set.Status.ObservedGeneration >= set.Metadata.Generation && set.Status.Updated == set.Status.Replicas
}

func (c *composer) readsPods() bool {
	return c.Input.Diagnostics.Pods == nil || *c.Input.Diagnostics.Pods
}

func (c *composer) readPods(w *workload) {
	each := podBytes + 2*len(c.past.cluster.Metadata.Annotations[appliedAnnotation])
	if int(c.past.runningReplicas())*each > podBudget {
		w.pods = c.likelyPods(w, podBudget/each)
		return
	}
	var ready int32
	for _, o := range c.List(upstream.PodKind.Matching(c.namespace, c.nodeLabels())) {
		pod := upstream.ReadPod(o)
		if w.pods = append(w.pods, pod); poolOf(pod) != "" && pod.Serves() {
			ready++
		}
	}
	// Pods outlast their StatefulSet, which the operator re-creates to recover
	// a pool, and it counts one that is being deleted as ready.
	if slices.ContainsFunc(w.pods, func(pod upstream.Pod) bool { return poolOf(pod) != "" }) {
		w.ready, w.whole = ready, w.whole && ready == w.ready
	}
}

// likelyPods are for a cluster whose pods would not fit in a request. Pods are
// created and restarted in order, so the last of each is the one to suspect.
func (c *composer) likelyPods(w *workload, most int) []upstream.Pod {
	var suffixes []string
	if !c.past.running.Status.Initialized {
		suffixes = append(suffixes, suffixBootstrapPod)
	}
	for _, pool := range c.past.running.Spec.NodePools {
		if status := w.sets[pool.Component].Status; status.Ready < status.Replicas {
			suffixes = append(suffixes, fmt.Sprint(pool.Component, "-", status.Replicas-1), fmt.Sprint(pool.Component, "-", max(status.Updated-1, 0)))
		}
	}
	var pods []upstream.Pod
	for _, suffix := range slices.Compact(suffixes[:min(len(suffixes), most)]) {
		if o := c.Get(c.ref(upstream.PodKind, suffix)); o != nil {
			pods = append(pods, upstream.ReadPod(o))
		}
	}
	return pods
}

// poolOf is empty for the bootstrap pod.
func poolOf(pod upstream.Pod) string { return pod.Metadata.Labels[upstream.PoolLabel] }
