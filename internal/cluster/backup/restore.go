package backup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

const (
	// maxRestoresRecorded bounds the record.
	maxRestoresRecorded = 64

	restoring = "%s is being restored from a snapshot."
)

// restoreID identifies what is restored, whatever the keys used to read it.
func restoreID(want *model.Cluster) string {
	r := want.Spec.Restore
	return model.Digest(model.JSON([]any{r.Endpoint, r.Bucket.Bucket, r.BasePath, r.Snapshot, slices.Sorted(slices.Values(r.Indices))}) + r.Prefix)
}

// recoveryID is not of a digest's length, which tells it from a restoreID.
func recoveryID(want *model.Cluster) string { return source(want, want.Spec.Snapshots.Bucket).Name }

func recovers(want *model.Cluster) bool {
	return hasSnapshots(want) && model.IsTrue(want.Spec.Snapshots.Recover)
}

// restoreHistory adds a run that has just succeeded.
func restoreHistory(want *model.Cluster, base *model.Baseline, unborn bool) (next model.Restores) {
	// These go into an annotation, and may come from a record that a team has edited.
	ids := slices.DeleteFunc(slices.Clone(base.Memory.Restored), func(id string) bool { return len(id) != model.DigestLength })
	next.Restored, next.Recovering = ids[:min(len(ids), maxRestoresRecorded)], recovers(want) && (unborn || base.Memory.Recovering)
	done := base.Memory.RestoreDone
	if from := base.Memory.RecoveredFrom; from != "" {
		next.RecoveredFrom = compose.Quote(from)
	}
	switch run := base.Journal.Runs[step.Restore]; {
	case !run.Done(run.Subject):
	case len(run.Subject) != model.DigestLength && run.Message != "":
		// What a spec.restore brought to the lost cluster has come back with the rest.
		next.Recovering, next.RecoveredFrom, done = false, compose.Quote(run.Message), true
	case len(run.Subject) != model.DigestLength:
		// An empty path says nothing of the one that an edit has put in its place.
		if next.Recovering && run.Subject == recoveryID(want) {
			next.Recovering, next.RecoveredFrom = false, "nothing"
		}
	case !slices.Contains(next.Restored, run.Subject):
		next.Restored, done = append(next.Restored[max(0, len(next.Restored)+1-maxRestoresRecorded):], run.Subject), true
	}
	next.RestoreDone = want.Spec.Restore != nil && (done || slices.Contains(next.Restored, restoreID(want)))
	next.Repeated = next.RestoreDone && (!done || base.Memory.Repeated) && base.Journal.Runs[step.Restore].Subject == ""
	return next
}

// Due reports whether a recovery or spec.restore has yet to succeed.
func Due(want *model.Cluster, history model.Restores) bool {
	return history.Recovering && recovers(want) || want.Spec.Restore != nil && !history.RestoreDone
}

// Restore recovers a new cluster, or else runs spec.restore.
func Restore(steps *step.Steps, runs *model.Cluster, base *model.Baseline) (r compose.Report) {
	if !Due(runs, base.Memory.Restores) {
		return r
	}
	var (
		task   = step.Task{Name: step.Restore}
		args   []string
		remedy string
	)
	if restore := runs.Spec.Restore; base.Memory.Recovering {
		task.Subject, args = recoveryID(runs), []string{"--repository=" + source(runs, runs.Spec.Snapshots.Bucket).Name, "--recover"}
		remedy = "Correct that, spec.snapshots or its keys. To start empty, set snapshots.recover to false."
	} else {
		task.Subject, args = restoreID(runs), []string{
			"--repository=" + source(runs, restore.Bucket).Name, "--snapshot=" + restore.Snapshot, "--indices=" + cmp.Or(strings.Join(compose.Strings(restore.Indices), ","), "*"), "--prefix=" + restore.Prefix,
		}
		remedy = "Correct that or spec.restore. With restore.prefix it restores beside the indices that exist."
	}
	// The operator registers a repository only when every node is up, and has its keys. Templates come first.
	if base.Journal.Indexed && base.Answering() && base.Nodes.Whole && base.Nodes.Current || step.Started(base, step.Restore) {
		task.Job = steps.AsItself(runs, step.Restore, args...)
	}
	state := steps.Run(task)
	// While no try can start, the last failure must not hide what the next one waits for.
	if r.Findings = state.Trouble; state.Failed() && task.Job != nil {
		r.Fail(v1alpha1.ReasonRestoreFailed, "%s cannot be restored: %s. %s It is tried again.", runs.ClusterRef(), state.Why(), remedy)
	} else {
		r.Wait(v1alpha1.ReasonRestoring, restoring+" Follow it with %s.", runs.ClusterRef(), state.Logs)
	}
	return r
}
