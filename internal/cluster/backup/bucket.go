package backup

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// bucket is a place in S3, with the field that describes it.
type bucket struct {
	v1alpha1.Bucket

	path string
}

func buckets(want *model.Cluster) []bucket {
	var buckets []bucket
	if hasSnapshots(want) {
		buckets = append(buckets, bucket{want.Spec.Snapshots.Bucket, "spec.snapshots"})
	}
	if want.Spec.Restore != nil {
		buckets = append(buckets, bucket{want.Spec.Restore.Bucket, "spec.restore"})
	}
	return buckets
}

// Validate refuses a bucket that the nodes could not use, and a schedule that never runs.
func Validate(want *model.Cluster) (r compose.Report) {
	snapshots := want.Spec.Snapshots
	switch own := want.Own.Snapshots; {
	case hasSnapshots(want) || !model.IsSet(own) || turnedOff(own):
	case turnedOff(snapshots):
		r.Refuse("spec.snapshots.enabled", "is false by the platform's default, so the other snapshots fields would do nothing; set it to true or false")
	default:
		r.Refuse("spec.snapshots.bucket", "is required; set it to the name of an S3 bucket, or remove snapshots")
	}
	for _, b := range buckets(want) {
		validateBucket(want, &r, b)
	}
	if snapshots.Schedule != "" {
		if _, err := parseSchedule(snapshots.Schedule); err != nil {
			r.Refuse("spec.snapshots.schedule", "is not a usable schedule (%v); write five cron fields in UTC, such as \"0 2 * * *\"", err)
		}
	} else if want.Own.Snapshots.Keep != nil {
		r.Refuse("spec.snapshots.schedule", "is needed for keep to take effect; set it, or remove keep")
	}
	if hasSnapshots(want) && snapshots.BasePath == want.Platform.Snapshots.BasePath && !scoped(want, snapshots.BasePath) {
		r.Warn("Every cluster that the platform gave the basePath %s writes to one repository, which corrupts it. Set snapshots.basePath to %[1]s/%s/%s.", snapshots.BasePath, want.Namespace, want.Name)
	}
	if want.Production() && !hasSchedule(want) && !turnedOff(want.Own.Snapshots) {
		r.Warn("No snapshots are scheduled. Set snapshots.schedule, unless something else takes them.")
	}
	return r
}

// maxKeystoreSecretName leaves room for "keystore-" in a volume's name.
const maxKeystoreSecretName = 54

func validateBucket(want *model.Cluster, r *compose.Report, b bucket) {
	secret := string(b.CredentialsSecret.Name)
	if b.Bucket.Bucket == "" {
		r.Refuse(b.path+".bucket", "is required; set it to the name of an S3 bucket")
	}
	switch {
	case secret == "" && want.Spec.ServiceAccountName == "":
		r.Refuse(b.path+".credentialsSecret.name", "is required; name a Secret with the access keys, or set serviceAccountName for workload identity")
	case len(secret) > maxKeystoreSecretName || strings.Contains(secret, "."):
		r.Refuse(b.path+".credentialsSecret.name", "becomes a volume's name, so it may have no dots and at most %d characters; rename the Secret", maxKeystoreSecretName)
	case b.CredentialKeys.AccessKey == b.CredentialKeys.SecretKey:
		r.Refuse(b.path+".credentialKeys", "names one key for both values; name two")
	case b.path == "spec.restore" && restoreHasOwnClient(want) && secret != "" && b.CredentialsSecret == want.Spec.Snapshots.CredentialsSecret:
		r.Refuse(b.path+".credentialKeys", "differ from those of snapshots, but the operator can load a Secret only once; put these keys in a Secret of their own")
	}
	if model.ParseURL(string(b.Endpoint)).Scheme == "http" {
		r.Warn("%s.endpoint uses http, so snapshots cross the network unencrypted.", b.path)
	}
}

// Scope makes a platform's basePath a prefix, since two clusters that write to one
// repository corrupt it.
func Scope(want *model.Cluster) {
	scope := func(spec v1alpha1.ClusterSpec) v1alpha1.ClusterSpec {
		if basePath := spec.Snapshots.BasePath; basePath != "" && !scoped(want, basePath) {
			spec.Snapshots.BasePath = path.Join(basePath, want.Namespace, want.Name)
		}
		return spec
	}
	input := &want.Input
	input.Defaults, input.Fixed, input.Plans = scope(input.Defaults), scope(input.Fixed), maps.Clone(input.Plans)
	for name, plan := range input.Plans {
		input.Plans[name] = scope(plan)
	}
}

func scoped(want *model.Cluster, basePath string) bool {
	return strings.HasSuffix("/"+basePath, "/"+want.Namespace+"/"+want.Name)
}

// Breaches lists the paths that could be another team's, and a way round the snapshots that the platform fixes.
func Breaches(want *model.Cluster) (found model.Breaches) {
	given := cmp.Or(want.Input.Fixed.Snapshots.BasePath, want.Input.Plans[string(want.Spec.Plan)].Snapshots.BasePath, want.Input.Defaults.Snapshots.BasePath)
	shared := strings.TrimSuffix(given, want.Namespace+"/"+want.Name)
	own := func(field, basePath string) {
		if !strings.HasPrefix(strings.TrimPrefix(basePath+"/", shared), want.Namespace+"/") {
			found.Borrow(v1beta1.AllowForeignBasePath, field, basePath, basePath+" is not under "+shared+want.Namespace+"/, so it could be another namespace's backups")
		}
	}
	own("spec.snapshots.basePath", want.Spec.Snapshots.BasePath)
	if want.Spec.Restore != nil {
		own("spec.restore.basePath", want.Spec.Restore.BasePath)
	}
	if fixed := want.Input.Fixed.Snapshots; turnedOff(want.Spec.Snapshots) && fixed.Enabled == nil && fixed.Bucket.Bucket+fixed.Schedule != "" {
		found.Add("spec.snapshots.enabled", "no snapshots", "the platform fixes that there are snapshots; remove the field")
	}
	return found
}

// Secrets lists those that hold access keys.
func Secrets(want *model.Cluster) (needs []model.Secret) {
	for _, b := range buckets(want) {
		keys := []string{string(b.CredentialKeys.AccessKey), string(b.CredentialKeys.SecretKey)}
		needs = append(needs, model.Secret{Name: string(b.CredentialsSecret.Name), Path: b.path + ".credentialsSecret.name", Keys: keys})
	}
	return needs
}

// Plugins lists those that the buckets need.
func Plugins(want *model.Cluster) []v1alpha1.Plugin {
	if len(buckets(want)) == 0 {
		return nil
	}
	return []v1alpha1.Plugin{upstream.S3Plugin}
}

// Stores lists the URLs that the nodes call. An empty one is the cloud's own
// service, at which workload identity trades its token for keys.
func Stores(want *model.Cluster) (urls []string) {
	for _, b := range buckets(want) {
		if urls = append(urls, string(b.Endpoint)); b.CredentialsSecret.Name == "" {
			urls = append(urls, "")
		}
	}
	return urls
}
