// Package backup registers snapshot repositories, schedules snapshots and restores them.
package backup

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	snapshotUser   = "snapshot"
	defaultKeep    = 14
	latestSnapshot = "latest"
)

func turnedOff(snapshots v1alpha1.Snapshots) bool {
	return snapshots.Enabled != nil && !*snapshots.Enabled
}

func hasSnapshots(want *model.Cluster) bool {
	return want.Spec.Snapshots.Bucket.Bucket != "" && !turnedOff(want.Spec.Snapshots)
}

func hasSchedule(want *model.Cluster) bool {
	return hasSnapshots(want) && want.Spec.Snapshots.Schedule != ""
}

// KeepsFewer reports whether an edit has the next scheduled snapshot delete some that would have stayed.
func KeepsFewer(runs, want *model.Cluster) bool {
	before, after := runs.Spec.Snapshots.Keep, want.Spec.Snapshots.Keep
	return hasSchedule(want) && before != nil && *after < *before
}

// Default completes each bucket, and the restore's from that of the snapshots.
func Default(want *model.Cluster) {
	snapshots := &want.Spec.Snapshots
	if want.Spec.Restore != nil {
		restore := *want.Spec.Restore
		restore.Bucket = completedBucket(want, model.Overlaid(snapshots.Bucket, restore.Bucket))
		restore.Snapshot = cmp.Or(restore.Snapshot, latestSnapshot)
		want.Spec.Restore = &restore
	}
	if hasSnapshots(want) {
		snapshots.Bucket = completedBucket(want, snapshots.Bucket)
		snapshots.Repository = cmp.Or(snapshots.Repository, "snapshots")
	}
	if hasSchedule(want) {
		snapshots.Keep = cmp.Or(snapshots.Keep, new(int32(defaultKeep)))
	}
}

var awsRegion = regexp.MustCompile(`\b[a-z]{2}(-[a-z]+){1,2}-[0-9]\b`)

// completedBucket always sets a region and an endpoint: since 2.9 the S3 plugin
// is reported to fail with only one of them.
func completedBucket(want *model.Cluster, bucket v1alpha1.Bucket) v1alpha1.Bucket {
	host := model.ParseURL(string(bucket.Endpoint)).Hostname()
	onAWS := host == "" || strings.HasSuffix(strings.TrimSuffix(host, ".cn"), ".amazonaws.com")
	if onAWS {
		bucket.Region = cmp.Or(bucket.Region, awsRegion.FindString(strings.Replace(host, "s3-", "s3.", 1)))
	}
	bucket.Region = cmp.Or(bucket.Region, "us-east-1")
	endpoint := "https://s3." + bucket.Region + ".amazonaws.com"
	if strings.HasPrefix(bucket.Region, "cn-") {
		endpoint += ".cn"
	}
	return model.Overlaid(v1alpha1.Bucket{
		BasePath:       want.Namespace + "/" + want.Name,
		CredentialKeys: v1alpha1.CredentialKeys{AccessKey: "accessKey", SecretKey: "secretKey"},
		Endpoint:       v1alpha1.URL(endpoint),
		PathStyle:      new(!onAWS),
	}, bucket)
}

// Accounts has the schedule's.
func Accounts(want *model.Cluster) []model.Account {
	return []model.Account{{Name: snapshotUser, Path: "spec.snapshots.schedule", Internal: true, Unused: !hasSchedule(want), Role: setup.Role{
		Cluster: []string{"cluster:monitor/main", "cluster:admin/repository/get", "cluster:admin/snapshot/create", "cluster:admin/snapshot/delete", "cluster:admin/snapshot/get"},
	}}}
}

// Facts are what the repositories and the schedule are built from.
type Facts struct {
	compose.Report
	Identity

	// Restores are for the record.
	Restores model.Restores
	// Restoring means that a restore has yet to succeed.
	Restoring bool

	suspended bool
}

// Check tells how the schedule is doing, and what there is to restore. unborn means that there has been no node and no data.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline, unborn bool) (f Facts) {
	f.Restores, f.Identity = restoreHistory(want, base, unborn), identityOf(look, want, base)
	f.Restoring = Due(want, f.Restores)
	if f.Restoring && base.Applied != nil && !Due(want.With(base.Applied.Spec), base.Memory.Restores) && look.Live() {
		// The step follows the spec that was applied, so it tells of itself only from the next call.
		f.Wait(v1alpha1.ReasonRestoring, restoring, want.ClusterRef())
	}
	if want.Spec.Restore != nil && f.Restores.RestoreDone && !slices.Contains(f.Restores.Restored, restoreID(want)) {
		f.Warn("spec.restore is not run: a restore runs only once, and this cluster has had another, or was recovered. To run it, remove it, wait for the edit to be accepted, and add it again.")
	}
	if f.Restores.Repeated {
		f.Warn("spec.restore is not run, because the same one has run on these volumes before. To restore again, remove it, wait for the edit to be accepted, and add it with a snapshot's name.")
	}
	// A snapshot that is taken sooner would have only a part of the data.
	if f.suspended = f.Restoring || !base.Formed() && look.Live(); hasSchedule(want) && !f.suspended {
		f.Join(checkSchedule(look, want, base))
	}
	return f
}

// Build adds the repositories, and returns the schedule, which verifies the name host.
func Build(want *model.Cluster, spec *upstream.ClusterSpec, f Facts, host string) []compose.Item {
	addRepositories(want, &spec.General, f.Restores.Recovering)
	spec.General.AdditionalVolumes = append(spec.General.AdditionalVolumes, f.volumes...)
	return Schedule(want, host, f.suspended)
}

// Status names the repository, and the last snapshot.
func Status(want *model.Cluster, base *model.Baseline, status *v1alpha1.ClusterStatus) {
	if base.Applied != nil {
		status.RecoveredFrom = base.Applied.RecoveredFrom
	}
	if status.LastSnapshotTime = scheduleRuns(base).LastSuccessfulTime; hasSnapshots(want) {
		status.SnapshotRepository = want.Spec.Snapshots.Repository
	}
}
