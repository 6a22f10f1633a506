package backup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	k8slabels "k8s.io/apimachinery/pkg/labels"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	keySnapshotSchedule = "snapshot-schedule"
	// patience covers the operator's delay in registering a repository.
	patience = "--patience=10m"
)

// snapshotDeadline frees the schedule from a Job that hangs. OpenSearch goes on
// with a snapshot that is merely slow.
const snapshotDeadline = int64(24 * 60 * 60)

// cronEpoch starts every calculation on a schedule, which keeps the clock out.
var cronEpoch = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

// parseSchedule uses the parser that Kubernetes does.
func parseSchedule(text string) (cron.Schedule, error) {
	if strings.Contains(text, "TZ") {
		return nil, errors.New("a CronJob takes no time zone here")
	}
	schedule, err := cron.ParseStandard(text)
	if err != nil {
		return nil, err
	}
	if schedule.Next(cronEpoch).IsZero() {
		return nil, errors.New("that date never comes")
	}
	return schedule, nil
}

// snapshotArgs have the schedule, by which a Job tells whether another cluster still writes to the repository.
func snapshotArgs(want *model.Cluster) []string {
	args := []string{"--repository=" + want.Spec.Snapshots.Repository}
	if hasSchedule(want) {
		args = append(args, "--schedule="+want.Spec.Snapshots.Schedule)
	}
	return args
}

// Schedule returns the CronJob, if there is one. It verifies the name host.
func Schedule(want *model.Cluster, host string, suspended bool) []compose.Item {
	if !hasSchedule(want) {
		return nil
	}
	snapshots := want.Spec.Snapshots
	secret, args := want.ConnectionSecret(snapshotUser), append(snapshotArgs(want), "--keep="+strconv.Itoa(int(*snapshots.Keep)), patience)
	job := step.As(step.Calling(want, secret, host, step.Snapshot, args...), want.Child(snapshotUser), secret, model.PasswordKey)
	job.ActiveDeadlineSeconds = new(snapshotDeadline)
	return []compose.Item{{
		Key: keySnapshotSchedule, Ref: want.Ref(upstream.CronJobKind, "snapshot"), Field: "spec.snapshots.schedule", After: model.KeyCluster,
		Spec: batchv1.CronJobSpec{
			Schedule: snapshots.Schedule, TimeZone: new("Etc/UTC"), ConcurrencyPolicy: batchv1.ForbidConcurrent, Suspend: &suspended,
			JobTemplate: batchv1.JobTemplateSpec{Spec: job},
		},
	}}
}

// runs is the status of a CronJob. Its times are in UTC, so they sort as text.
type runs struct {
	Active             []upstream.Named `json:"active"`
	LastScheduleTime   string           `json:"lastScheduleTime"`
	LastSuccessfulTime string           `json:"lastSuccessfulTime"`
}

func (r runs) failing() bool { return len(r.Active) == 0 && r.LastScheduleTime > r.LastSuccessfulTime }

func checkSchedule(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	labels := step.PodLabels(want, step.Snapshot)
	logs := "Read its log: kubectl -n " + want.Namespace + " logs -l " + k8slabels.Set(labels).String()
	runs := scheduleRuns(base)
	if due := missed(want, base, runs); due != "" {
		r.Warn("No scheduled snapshot has succeeded since one was due at %s, and another is running. %s", due, logs)
	} else if runs.failing() {
		r.Warn("The snapshot that was due at %s failed: %s. %s", runs.LastScheduleTime, lastFailure(look.List(upstream.PodKind.Matching(want.Namespace, labels))), logs)
	}
	return r
}

func lastFailure(pods []*compose.Object) string {
	var why string
	for _, pod := range slices.SortedFunc(slices.Values(pods), func(a, b *compose.Object) int { return a.Created().Compare(b.Created()) }) {
		if result := step.LastWords(upstream.ReadPod(pod)); result.Outcome == report.Failed {
			why = result.Message
		}
	}
	return compose.Quote(why)
}

// missed returns when a run was due that never succeeded, although a later one has
// started. While Jobs hang one is always active, and none is seen to fail.
func missed(want *model.Cluster, base *model.Baseline, runs runs) string {
	cronJob := base.Composed[keySnapshotSchedule]
	if cronJob == nil || len(runs.Active) == 0 {
		return ""
	}
	schedule, _ := parseSchedule(want.Spec.Snapshots.Schedule)
	since, err := time.Parse(time.RFC3339, cmp.Or(runs.LastSuccessfulTime, cronJob.Metadata.CreationTimestamp))
	if due := schedule.Next(since).UTC().Format(time.RFC3339); err == nil && due < runs.LastScheduleTime {
		return due
	}
	return ""
}

func scheduleRuns(base *model.Baseline) runs {
	return compose.As[struct {
		Status runs `json:"status"`
	}](base.Composed[keySnapshotSchedule]).Status
}

// Alerts let one run fail. Their metrics are those of kube-state-metrics.
func Alerts(want *model.Cluster) []upstream.Rule {
	if !hasSchedule(want) || !want.Monitored() {
		return nil
	}
	const day = 24 * time.Hour
	schedule, _ := parseSchedule(want.Spec.Snapshots.Schedule)
	gap := longestGap(schedule, day)
	if gap <= day {
		gap = longestGap(schedule, time.Hour)
	}
	selector := `{namespace="` + want.Namespace + `",cronjob="` + want.Child("snapshot") + `"}`
	expr := fmt.Sprintf("time() - (max(kube_cronjob_status_last_successful_time%s) or max(kube_cronjob_created%[1]s)) > %.0f", selector, (2*gap + time.Hour).Seconds())
	return []upstream.Rule{upstream.Alert("OpenSearchBackupStale", "warning", "15m", expr, "No scheduled snapshot has succeeded for {{ $value | humanizeDuration }}.")}
}

// longestGap looks at the first run of each day or hour, which bounds the work
// for a schedule that runs every minute.
func longestGap(schedule cron.Schedule, unit time.Duration) time.Duration {
	const samples = 32
	var longest time.Duration
	run := schedule.Next(cronEpoch.Add(-time.Second))
	for range samples {
		next := schedule.Next(run.Truncate(unit).Add(unit - time.Second))
		if next.IsZero() {
			break
		}
		longest, run = max(longest, next.Sub(run)), next
	}
	return longest
}
