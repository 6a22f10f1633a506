package model

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Gone reports whether the next apply may create the cluster. One that is being
// deleted can vanish in the middle of a reconcile, so it is built as its successor.
func (b *Baseline) Gone() bool { return b.Cluster == nil || b.Cluster.Terminating() }

// Answering reports whether the operator reaches a cluster that has formed.
// Only health proves it: the operator counts unscheduled pods as ready.
func (b *Baseline) Answering() bool {
	status := b.Running.Status
	return status.Initialized && slices.Contains([]string{upstream.Green, upstream.Yellow, upstream.Red}, status.Health)
}

// Formed reports whether a cluster has been seen to run on the volumes.
func (b *Baseline) Formed() bool { return b.Memory.Formed || b.Answering() }

// MayHoldData errs towards yes: a cluster may have formed and then gone quiet
// before the record could say so.
func (b *Baseline) MayHoldData() bool { return b.Formed() || b.Running.Status.Initialized }

// Serving reports whether the cluster is well as it now is, whatever is wanted.
func (b *Baseline) Serving() bool {
	return b.Answering() && b.Running.Status.Health != upstream.Red && b.Nodes.Whole
}

// Settled reports whether the last change has run to its end.
func (b *Baseline) Settled() bool {
	return b.Serving() && b.Nodes.Current && !b.Upgrading() && !b.Scaling()
}

// Scaling reports whether the operator is adding or removing a node.
func (b *Baseline) Scaling() bool {
	return slices.ContainsFunc(b.Running.Status.Components, func(entry upstream.Component) bool { return entry.Component == upstream.Scaler })
}

// Restarting reports whether the operator says that it is restarting nodes.
func (b *Baseline) Restarting() bool {
	return slices.ContainsFunc(b.Running.Status.Components, func(entry upstream.Component) bool {
		return entry.Component == upstream.RollingRestart && entry.Status == upstream.InProgress
	})
}

// Shrinking reports whether a pool has more nodes than are wanted.
func (b *Baseline) Shrinking(want *Cluster) bool {
	return b.Nodes.Ready > want.Nodes() || slices.ContainsFunc(want.Pools, func(p Pool) bool { return b.Occupied(p.Name) > p.Nodes })
}

// Occupied counts the nodes of a pool, with those that are still leaving.
func (b *Baseline) Occupied(pool v1alpha1.DNSLabel) int32 {
	before, _ := b.Shape.Pool(pool)
	set := b.Nodes.Sets[string(pool)]
	return max(before.Replicas, set.Spec.Replicas, set.Status.Replicas)
}

// Upgrading reports whether nodes may run different versions.
func (b *Baseline) Upgrading() bool {
	status := b.Running.Status
	return status.Version != "" && status.Version != b.Running.Spec.General.Version
}

// VersionChanges reports whether some node does not run the wanted version.
func (b *Baseline) VersionChanges(want *Cluster) bool {
	return b.Running.Status.Version != string(want.Spec.Version)
}

// RanRestricted reports whether the pods were built for that Pod Security level.
func (b *Baseline) RanRestricted() bool {
	return b.Applied != nil && b.Applied.Spec.PodSecurity == v1alpha1.Restricted
}

// Uploading reports whether the security Job is still at work.
func (b *Baseline) Uploading() bool {
	return b.SecurityJob != nil && b.Upload == "" && !b.SecurityJob.Condition("Failed").True()
}

// LastDrop identifies the security Job that last dropped the users, as one that failed may have done too.
func (b *Baseline) LastDrop() string {
	if b.SecurityJob == nil || b.Uploading() {
		return ""
	}
	return b.SecurityJob.Metadata.UID
}

// TakesLogins reports whether a login that is written now reaches every node and
// stays. A node that is starting can miss one, but none restarts while health is yellow.
func (b *Baseline) TakesLogins() bool {
	return b.Serving() && (b.Nodes.Current || b.Running.Status.Health == upstream.Yellow) && !b.Upgrading() && !b.Uploading()
}

// readUpload also asks the Job's own container. Beside a mesh's proxy, the Job never completes.
func (b *Baseline) readUpload(look *compose.Request, want *Cluster) {
	job := b.SecurityJob
	if job == nil || job.Condition("Failed").True() {
		return
	}
	if job.Condition("Complete").True() || b.Running.Status.Initialized && want.ReadsPods() &&
		slices.ContainsFunc(look.List(upstream.PodKind.Matching(want.Namespace, map[string]string{batchv1.ControllerUidLabel: job.Metadata.UID})), updaterSucceeded) {
		b.Upload = job.Metadata.UID
	}
}

func updaterSucceeded(pod *compose.Object) bool {
	return slices.ContainsFunc(upstream.ReadPod(pod).Status.Containers, func(container upstream.ContainerStatus) bool {
		return container.Name == "updater" && container.State.Terminated.Reason == "Completed"
	})
}
