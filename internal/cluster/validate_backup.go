package cluster

import (
	"errors"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

// bucket is a place in S3, with the field that describes it.
type bucket struct {
	v1alpha1.Bucket

	path string
}

func (m *model) buckets() []bucket {
	var buckets []bucket
	if m.hasSnapshots() {
		buckets = append(buckets, bucket{m.spec.Snapshots.Bucket, "spec.snapshots"})
	}
	if m.spec.Restore != nil {
		buckets = append(buckets, bucket{m.spec.Restore.Bucket, "spec.restore"})
	}
	return buckets
}

func (c *composer) validateBackups() {
	snapshots := c.spec.Snapshots
	if !c.hasSnapshots() && isSet(c.own.Snapshots) {
		c.problems.Add("spec.snapshots.bucket", "is required; set it to the name of an S3 bucket, or remove snapshots")
	}
	for _, b := range c.buckets() {
		c.validateBucket(b)
	}
	if snapshots.Schedule != "" {
		if _, err := parseSchedule(snapshots.Schedule); err != nil {
			c.problems.Add("spec.snapshots.schedule", "is not a usable schedule (%v); write five cron fields in UTC, such as \"0 2 * * *\"", err)
		}
	} else if c.own.Snapshots.Keep != nil {
		c.problems.Add("spec.snapshots.schedule", "is needed for keep to take effect; set it, or remove keep")
	}
	if c.production() && !c.hasSchedule() {
		c.warn("No snapshots are scheduled. Set snapshots.schedule, unless something else takes them.")
	}
}

func (c *composer) validateBucket(b bucket) {
	secret := string(b.CredentialsSecret.Name)
	if b.Bucket.Bucket == "" {
		c.problems.Add(b.path+".bucket", "is required; set it to the name of an S3 bucket")
	}
	switch {
	case secret == "" && c.spec.ServiceAccountName == "":
		c.problems.Add(b.path+".credentialsSecret.name", "is required; name a Secret with the access keys, or set serviceAccountName for workload identity")
	case len(secret) > maxKeystoreSecretName || strings.Contains(secret, "."):
		c.problems.Add(b.path+".credentialsSecret.name", "becomes a volume's name, so it may have no dots and at most %d characters; rename the Secret", maxKeystoreSecretName)
	case b.CredentialKeys.AccessKey == b.CredentialKeys.SecretKey:
		c.problems.Add(b.path+".credentialKeys", "names one key for both values; name two")
	case b.path == "spec.restore" && c.restoreHasOwnClient() && secret != "" && b.CredentialsSecret == c.spec.Snapshots.CredentialsSecret:
		c.problems.Add(b.path+".credentialKeys", "differ from those of snapshots, but the operator can load a Secret only once; put these keys in a Secret of their own")
	}
	if parseURL(string(b.Endpoint)).Scheme == "http" {
		c.warn("%s.endpoint uses http, so snapshots cross the network unencrypted.", b.path)
	}
}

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
