package backup

import (
	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

const skip = "set skipSnapshot to true to upgrade without one"

// CheckUpgrade holds a higher version that needs a snapshot, and fails one that cannot have it.
func CheckUpgrade(want, runs *model.Cluster, base *model.Baseline) (r compose.Report) {
	from := base.Running.Spec.General.Version
	r.Held = hasSnapshots(want) && !model.IsTrue(want.Spec.SkipSnapshot) && base.Formed() && !base.Memory.Recovering && model.ParseVersion(from).LessThan(model.ParseVersion(want.Spec.Version))
	if r.Held && !hasSnapshots(runs) {
		r.Fail(v1alpha1.ReasonSnapshotFailed, "No snapshot can be taken before the upgrade, since this edit is the one that adds spec.snapshots. Set version back to %s until the cluster is Ready, or %s.", from, skip)
	}
	return r
}

// BeforeUpgrade holds a higher version until there is a snapshot to go back to. It
// uses the repository that the nodes have now.
func BeforeUpgrade(steps *step.Steps, want, runs *model.Cluster, base *model.Baseline) compose.Report {
	r, to := CheckUpgrade(want, runs, base), string(want.Spec.Version)
	if !r.Held || r.Failed() {
		return r
	}
	state := steps.Run(step.Task{Name: step.Snapshot, Subject: to, Job: steps.AsItself(runs, step.Snapshot, append(snapshotArgs(runs), "--series=before-"+to)...)})
	switch r.Findings = state.Trouble; {
	case state.Done():
		r.Held = false
	case state.Failed():
		r.Fail(v1alpha1.ReasonSnapshotFailed, "The upgrade to %s waits, because its snapshot failed: %s. It is tried again every ten minutes. Mend that, or %s.", to, state.Why(), skip)
	default:
		r.Wait(v1alpha1.ReasonSnapshotting, "A snapshot is being taken before the upgrade to %s. Follow it with %s. If the cluster cannot take one, %s.", to, state.Logs, skip)
	}
	return r
}
