// Package power stops a cluster, and starts it again. Both change only the counts
// in the operator's spec, so the nodes that come back are those that were stopped.
package power

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Busy is what other features are in the middle of.
type Busy struct{ Draining, Restoring bool }

// Obstacle says what a stop has to wait for, if anything.
func Obstacle(look *compose.Request, runs *model.Cluster, base *model.Baseline, busy Busy) string {
	// The operator starts a pool's nodes together, as they must be, only if each has its volume.
	growing := slices.ContainsFunc(runs.Pools, func(p model.Pool) bool {
		return base.Running.Spec.Pool(string(p.Name)).Replicas != p.Nodes || look.Live() && !base.Journal.Starting && base.Nodes.Sets[string(p.Name)].Status.Replicas < p.Nodes
	})
	switch {
	case base.Applied == nil || base.Gone() || !base.Memory.Formed && look.Live() || !base.Running.Status.Initialized || base.Journal.Equipped == "" && look.Live():
		return "it has formed"
	case base.Upgrading():
		return "its upgrade has ended"
	case busy.Draining:
		return "its nodes have been drained"
	case growing:
		return "each of its nodes has a pod"
	case busy.Restoring:
		return "its restore has ended"
	case base.Uploading():
		return "its logins have been uploaded"
	}
	return ""
}

// Waiting tells of a stop that is put off.
func Waiting(obstacle string) (r compose.Report) {
	if obstacle != "" {
		r.Warn("spec.stopped waits until %s.", obstacle)
		r.Wait(v1alpha1.ReasonStopping, "The cluster stops once %s.", obstacle)
	}
	return r
}

// Stop takes the first pool down last. Without their managers the others would turn unready, and so block their own removal.
func Stop(want *model.Cluster, base *model.Baseline) (spec upstream.ClusterSpec, r compose.Report) {
	spec = asRunning(base)
	var pods, others int32
	for i, pool := range spec.NodePools {
		set := base.Nodes.Sets[pool.Component]
		if pods += max(set.Spec.Replicas, set.Status.Replicas); i > 0 {
			spec.NodePools[i].Replicas, others = 0, others+max(set.Spec.Replicas, set.Status.Replicas)
		}
	}
	if others == 0 {
		spec.NodePools[0].Replicas = 0
	}
	if spec.ConfMgmt.SmartScaler = false; spec.Dashboards.Enable {
		spec.Dashboards.Replicas = new(int32(0))
	}
	if !base.Unedited(want) {
		r.Warn("The spec has other edits, which wait until the cluster is started.")
	}
	if pods > 0 {
		r.Wait(v1alpha1.ReasonStopping, "%s is being stopped. If this lasts, check that the operator runs, and run `kubectl -n %s get pods -l %s=%s`.", want.ClusterRef(), want.Namespace, upstream.ClusterLabel, want.Name)
	} else {
		r.Findings = compose.Findings{{Phase: v1alpha1.PhaseStopped, Reason: v1alpha1.ReasonStopped, Message: "The cluster is stopped, and keeps its volumes. Set stopped to false to start it."}}
	}
	return spec, r
}

// Start brings the stopped nodes back.
func Start(runs *model.Cluster, base *model.Baseline) (spec upstream.ClusterSpec, r compose.Report) {
	spec = asRunning(base)
	for i, before := range base.Shape.Pools[:len(spec.NodePools)] {
		spec.NodePools[i].Replicas = before.Replicas
	}
	if spec.ConfMgmt.SmartScaler = true; runs.HasDashboards() && spec.Dashboards.TLS.Enable {
		spec.Dashboards.Replicas = runs.Spec.Dashboards.Replicas
	}
	r.Wait(v1alpha1.ReasonNodesStarting, "%s is being started.", runs.ClusterRef())
	return spec, r
}

func asRunning(base *model.Baseline) upstream.ClusterSpec {
	spec := base.Running.Spec
	spec.NodePools = slices.Clone(spec.NodePools)
	// With the brake on, the operator would not get as far as the counts.
	spec.NodePools[0].PDB = upstream.PDB{}
	return spec
}

// Starting holds an edit until the nodes are back, unless it may be what they need.
func Starting(want *model.Cluster, base *model.Baseline) (r compose.Report) {
	if !base.Journal.Starting || base.Nodes.Whole && base.Answering() || base.Unedited(want) {
		return r
	}
	stuck := slices.ContainsFunc(base.Nodes.Pods, upstream.Pod.Stuck) || slices.ContainsFunc(base.Running.Spec.NodePools, func(pool upstream.NodePool) bool {
		set := base.Nodes.Sets[pool.Component]
		refused := set.Object != nil && set.Spec.Replicas == pool.Replicas && set.Status.ObservedGeneration >= set.Metadata.Generation && set.Status.Replicas < pool.Replicas
		return refused && set.Status.Ready == set.Status.Replicas
	})
	if r.Held = !stuck; r.Held {
		r.Warn("The spec has edits, which wait until the nodes that were stopped are back.")
	}
	return r
}
