package model

import (
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// DigestAnnotation tells which spec a pod runs. The operator has no observedGeneration.
const DigestAnnotation = v1alpha1.Group + "/pods"

// MaxMarkBytes bounds the operator's annotation that a pool's template keeps, so that those of 33 pools fit in etcd.
const MaxMarkBytes = 8 << 10

// Workload is what Kubernetes says of a cluster's nodes. The operator's own
// count includes pods that were never scheduled.
type Workload struct {
	// Sets are by pool.
	Sets map[string]upstream.StatefulSet
	// Pods are read only while a node is down or outdated.
	Pods        []upstream.Pod
	AllPodsRead bool

	Ready int32
	// Whole means that each pool has the nodes that the operator was told of, all ready.
	Whole bool
	// Current means that no node is due for a restart.
	Current bool
}

const (
	// podBytes is about what a pod takes in a request, but for what the spec adds.
	podBytes = 16 << 10
	// podBudget lets a request of 4 MiB hold the pods twice, as one that polls them may.
	podBudget = 5 << 18
)

func (b *Baseline) readWorkload(look *compose.Request, want *Cluster) {
	running, w := b.Running, &b.Nodes
	*w = Workload{Sets: map[string]upstream.StatefulSet{}, Whole: true, Current: true}
	for _, o := range look.List(upstream.StatefulSetKind.Matching(want.Namespace, want.NodeLabels())) {
		set := upstream.ReadStatefulSet(o)
		w.Sets[o.Metadata.Labels[upstream.PoolLabel]] = set
		w.Ready += set.Status.Ready
	}
	if len(w.Sets) == 0 && !look.Live() {
		// A render that was given no StatefulSet has only the operator's word.
		w.Ready = running.Status.AvailableNodes
		w.Whole = w.Ready == b.Running.Spec.Replicas()
		return
	}
	for _, pool := range running.Spec.NodePools {
		set := w.Sets[pool.Component]
		w.Whole = w.Whole && set.Spec.Replicas == pool.Replicas && set.Status.Replicas == pool.Replicas && set.Status.Ready == pool.Replicas
		w.Current = w.Current && IsCurrent(set, pool)
	}
	w.Whole = w.Whole && w.Ready == b.Running.Spec.Replicas()
	if !w.Current || !w.Whole && (want.ReadsPods() || b.Stopped || b.Journal.Starting || b.Applied != nil && b.Shrinking(want.With(b.Applied.Spec))) {
		b.readPods(look, want)
	}
}

// IsCurrent finds the digest on each pod by way of its revision, so that a
// cluster at rest reads no pod. A pod of another revision is restarted by the
// operator, whatever its digest.
func IsCurrent(set upstream.StatefulSet, pool upstream.NodePool) bool {
	if set.Status.Replicas == 0 {
		return true
	}
	return set.Spec.Template.Metadata.Annotations[DigestAnnotation] == pool.Annotations[DigestAnnotation] &&
		set.Status.ObservedGeneration >= set.Metadata.Generation && set.Status.Updated == set.Status.Replicas
}

// Outdated reports whether a node's pod is not of the spec that the operator was told of.
func (b *Baseline) Outdated(pod upstream.Pod) bool {
	wanted := b.Running.Spec.Pool(pod.Pool()).Annotations[DigestAnnotation]
	return wanted != "" && pod.Metadata.Annotations[DigestAnnotation] != wanted
}

func (b *Baseline) podsThatFit() int {
	return podBudget / (podBytes + 2*len(b.Cluster.Metadata.Annotations[AppliedAnnotation]))
}

// SharesHost reports whether two nodes are known to be on one.
func (b *Baseline) SharesHost(look *compose.Request, want *Cluster) bool {
	if int(b.Running.Spec.Replicas()) > b.podsThatFit() {
		return false
	}
	taken := map[string]bool{}
	for _, o := range look.List(upstream.PodKind.Matching(want.Namespace, want.NodeLabels())) {
		host := upstream.ReadPod(o).Spec.Host
		if taken[host] {
			return true
		}
		taken[host] = host != ""
	}
	return false
}

func (b *Baseline) readPods(look *compose.Request, want *Cluster) {
	w := &b.Nodes
	if most := b.podsThatFit(); int(b.Running.Spec.Replicas()) > most || b.Stopped && int(w.Ready) > most {
		w.Pods = b.likelyPods(look, want, most)
		return
	}
	var ready int32
	w.AllPodsRead = look.Live()
	for _, o := range look.List(upstream.PodKind.Matching(want.Namespace, want.NodeLabels())) {
		pod := upstream.ReadPod(o)
		if w.Pods = append(w.Pods, pod); pod.Pool() != "" && pod.Serves() {
			ready++
		}
	}
	// Pods outlast their StatefulSet, which the operator re-creates to recover
	// a pool, and it counts one that is being deleted as ready.
	if slices.ContainsFunc(w.Pods, func(pod upstream.Pod) bool { return pod.Pool() != "" }) {
		w.Ready, w.Whole = ready, w.Whole && ready == w.Ready
	}
}

// likelyPods are for a cluster whose pods would not fit in a request. Pods are
// created and restarted in order, so the last of each is the one to suspect.
func (b *Baseline) likelyPods(look *compose.Request, want *Cluster, most int) []upstream.Pod {
	var suffixes []string
	if !b.Running.Status.Initialized {
		suffixes = append(suffixes, upstream.BootstrapPod)
	}
	for _, pool := range b.Running.Spec.NodePools {
		if status := b.Nodes.Sets[pool.Component].Status; status.Ready < status.Replicas {
			suffixes = append(suffixes, fmt.Sprint(pool.Component, "-", status.Replicas-1), fmt.Sprint(pool.Component, "-", max(status.Updated-1, 0)))
		}
	}
	var pods []upstream.Pod
	for _, suffix := range slices.Compact(suffixes[:min(len(suffixes), most)]) {
		if o := look.Get(want.Ref(upstream.PodKind, suffix)); o != nil {
			pods = append(pods, upstream.ReadPod(o))
		}
	}
	return pods
}
