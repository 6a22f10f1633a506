package cluster

import (
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/internal/backup"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// snapshotDeadline frees the schedule from a Job that hangs. OpenSearch goes on
// with a snapshot that is merely slow.
const snapshotDeadline = int64(24 * 60 * 60)

func (c *composer) backups() []compose.Item { return slices.Concat(c.schedule(), c.restore()) }

func (n names) scheduleRef() compose.Ref { return n.ref(upstream.CronJobKind, "snapshot") }

func (c *composer) schedule() []compose.Item {
	if !c.hasSchedule() {
		return nil
	}
	snapshots := c.spec.Snapshots
	job := c.job(snapshotUser, backup.SnapshotScript,
		corev1.EnvVar{Name: "REPOSITORY", Value: snapshots.Repository},
		corev1.EnvVar{Name: "KEEP", Value: strconv.Itoa(int(*snapshots.Keep))},
	)
	job.ActiveDeadlineSeconds = new(snapshotDeadline)
	// A snapshot of a cluster that is still empty would become "latest".
	suspend := c.restoring() || !c.past.formed() && c.Live()
	if runs := c.scheduleRuns(); !suspend && runs.failing() {
		c.warn("The snapshot that was due at %s failed. Read its log: kubectl -n %s logs -l app.kubernetes.io/name=opensearch-snapshot,app.kubernetes.io/instance=%s",
			runs.LastScheduleTime, c.namespace, c.name)
	}
	return []compose.Item{c.afterCluster(compose.Item{
		Key: keySnapshotSchedule, Ref: c.scheduleRef(), Field: "spec.snapshots.schedule", Deferred: c.hold,
		Spec: batchv1.CronJobSpec{
			Schedule: snapshots.Schedule, TimeZone: new("Etc/UTC"), ConcurrencyPolicy: batchv1.ForbidConcurrent, Suspend: &suspend,
			JobTemplate: batchv1.JobTemplateSpec{Spec: job},
		},
	})}
}

// runs is the status of a CronJob. Its times are in UTC, so they sort as text.
type runs struct {
	Active             []upstream.Named `json:"active"`
	LastScheduleTime   string           `json:"lastScheduleTime"`
	LastSuccessfulTime string           `json:"lastSuccessfulTime"`
}

func (r runs) failing() bool { return len(r.Active) == 0 && r.LastScheduleTime > r.LastSuccessfulTime }

func (c *composer) scheduleRuns() runs {
	return compose.As[struct {
		Status runs `json:"status"`
	}](c.Observed[keySnapshotSchedule]).Status
}
