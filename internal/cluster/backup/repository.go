package backup

import (
	"strconv"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	defaultClient = "default"
	restoreClient = "restore"
)

func restoreHasOwnClient(want *model.Cluster) bool {
	restore, snapshots := want.Spec.Restore, want.Spec.Snapshots
	return restore != nil && hasSnapshots(want) && restore.CredentialsSecret.Name != "" &&
		(restore.CredentialsSecret != snapshots.CredentialsSecret || restore.CredentialKeys != snapshots.CredentialKeys)
}

// source is a repository that is only read, since two clusters that write to one corrupt it. It is named
// after its location: the operator never unregisters one, so under a fixed name a Job could read the location before.
func source(want *model.Cluster, b v1alpha1.Bucket) upstream.Repository {
	source := repository(want, "restore-"+model.Digest(model.JSON([]any{b.Endpoint, b.Bucket, b.BasePath})), b)
	source.Settings["readonly"] = "true"
	return source
}

// Repository is the cluster's own. It has no name if there is none.
func Repository(want *model.Cluster) upstream.Repository {
	if !hasSnapshots(want) {
		return upstream.Repository{}
	}
	return repository(want, want.Spec.Snapshots.Repository, want.Spec.Snapshots.Bucket)
}

func addRepositories(want *model.Cluster, general *upstream.General, recovering bool) {
	if hasSnapshots(want) {
		general.SnapshotRepositories = append(general.SnapshotRepositories, Repository(want))
	}
	if all := buckets(want); len(all) > 0 {
		addClient(general, defaultClient, all[0].Bucket)
	}
	if restoreHasOwnClient(want) {
		addClient(general, restoreClient, want.Spec.Restore.Bucket)
	}
	if recovering {
		general.SnapshotRepositories = append(general.SnapshotRepositories, source(want, want.Spec.Snapshots.Bucket))
	} else if want.Spec.Restore != nil {
		from := source(want, want.Spec.Restore.Bucket)
		if restoreHasOwnClient(want) {
			from.Settings["client"] = restoreClient
		}
		general.SnapshotRepositories = append(general.SnapshotRepositories, from)
	}
}

var encryptionTypeSince = model.ParseVersion("3.1.0")

// repository holds the endpoint itself. As a client setting, a change to it
// would restart every node.
func repository(want *model.Cluster, name string, b v1alpha1.Bucket) upstream.Repository {
	settings := map[string]string{
		"bucket": b.Bucket, "base_path": b.BasePath, "endpoint": string(b.Endpoint), "region": b.Region, "path_style_access": strconv.FormatBool(model.IsTrue(b.PathStyle)),
		// From 3.1 the default puts a hash before the path, outside what a policy for that path allows.
		"shard_path_type": "FIXED",
	}
	// 3.8 would ask for AES256, which some stores refuse.
	if model.ParseVersion(want.Spec.Version).AtLeast(encryptionTypeSince) {
		settings["server_side_encryption_type"] = "bucket_default"
	}
	return upstream.Repository{Name: name, Type: "s3", Settings: settings}
}

func addClient(general *upstream.General, client string, b v1alpha1.Bucket) {
	secret, keys := string(b.CredentialsSecret.Name), b.CredentialKeys
	if secret == "" {
		return
	}
	general.Keystore = append(general.Keystore, upstream.KeystoreEntry{Secret: upstream.Named{Name: secret}, KeyMappings: map[string]string{
		string(keys.AccessKey): "s3.client." + client + ".access_key",
		string(keys.SecretKey): "s3.client." + client + ".secret_key",
	}})
	// Nodes read the keystore only at start. The operator restarts them when a
	// Secret that is mounted like this changes, so rotated keys take effect.
	name := "s3-" + client
	general.AdditionalVolumes = append(general.AdditionalVolumes, upstream.Volume{
		Name: name, Path: "/mnt/" + name, Secret: model.OnlyKey(secret, string(keys.AccessKey)), RestartPods: true,
	})
}
