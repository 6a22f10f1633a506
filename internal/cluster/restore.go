package cluster

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/backup"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	restoreAnnotation = v1alpha1.Group + "/restore"
	// maxRestoresRecorded bounds the record.
	maxRestoresRecorded = 64
)

// restoreID identifies what is restored, whatever the keys used to read it.
func (m *model) restoreID() string {
	r := m.spec.Restore
	return digest(toJSON([]any{r.Endpoint, r.Bucket.Bucket, r.BasePath, r.Snapshot, slices.Sorted(slices.Values(r.Indices))}))
}

// restoreHistory returns the restores that have succeeded on these volumes, and
// whether spec.restore has had its run.
func (c *composer) restoreHistory() (ids []string, done bool) {
	ids, done = c.past.record.Restored, c.past.record.RestoreDone
	// Once the volumes are gone, so is what was restored to them.
	if (len(ids) > 0 || done) && c.past.cluster == nil && c.None(c.volumes()) {
		return nil, false
	}
	if job := c.Observed[keyRestore]; job.Condition("Complete").True() {
		if id := job.Metadata.Annotations[restoreAnnotation]; !slices.Contains(ids, id) {
			ids, done = append(slices.Clone(ids[max(0, len(ids)+1-maxRestoresRecorded):]), id), true
		}
	}
	return ids, c.spec.Restore != nil && (done || slices.Contains(ids, c.restoreID()))
}

func (c *composer) restoring() bool {
	if c.spec.Restore == nil {
		return false
	}
	_, done := c.restoreHistory()
	return !done
}

func (n names) restoreRef() compose.Ref { return n.ref(upstream.JobKind, "restore") }

func (c *composer) restore() []compose.Item {
	if c.spec.Restore == nil {
		return nil
	}
	id, job := c.restoreID(), c.Observed[keyRestore]
	ids, done := c.restoreHistory()
	if done && !slices.Contains(ids, id) {
		c.warn("spec.restore has changed since it ran, and it runs only once. To restore something else, remove it, wait for the edit to be accepted, and add it again.")
	}
	// A Job's template cannot change, so one that exists is always held.
	item := compose.Item{Key: keyRestore, Ref: c.restoreRef(), Deferred: true, After: keyCluster, Field: "spec.restore"}
	switch {
	case done && c.past.record.RestoreDone:
		// If a finished Job were kept, deleting it could race with an apply, which would run it again.
		return nil
	case done:
	case job != nil && job.Metadata.Annotations[restoreAnnotation] != id && (job.Condition("Failed").True() || job.Condition("Complete").True()):
		// Dropping the Job of an earlier request makes room for this one.
		return nil
	case job == nil:
		waiting, _ := c.accountState(restoreUser)
		item.Deferred = c.hold || (!c.past.serving() || waiting != "") && c.Live()
		item.Annotations = map[string]string{restoreAnnotation: id}
		item.Spec = c.job(restoreUser, backup.RestoreScript,
			corev1.EnvVar{Name: "REPOSITORY", Value: c.restoreRepository()},
			corev1.EnvVar{Name: "SNAPSHOT", Value: c.spec.Restore.Snapshot},
			corev1.EnvVar{Name: "INDICES", Value: cmp.Or(strings.Join(compose.Strings(c.spec.Restore.Indices), ","), "*")},
		)
	}
	return []compose.Item{item}
}

func (c *composer) assessRestore() {
	if !c.restoring() {
		return
	}
	job, ref := c.Observed[keyRestore], c.restoreRef()
	waiting, _ := c.accountState(restoreUser)
	switch {
	case job.Condition("Failed").True():
		c.findings.Fail(v1alpha1.ReasonRestoreFailed, "%s failed. Read why with `kubectl -n %s logs job/%s`. Then correct spec.restore, or delete the Job to try again.", ref, c.namespace, ref.Name)
	case job == nil && waiting != "":
		c.findings.Wait(v1alpha1.ReasonRestoring, "The restore needs user %s: %s.", c.child(restoreUser), waiting)
	default:
		c.findings.Wait(v1alpha1.ReasonRestoring, "%s is restoring snapshot %s. Follow it with `kubectl -n %s logs -f job/%s`.", ref, c.spec.Restore.Snapshot, c.namespace, ref.Name)
	}
}
