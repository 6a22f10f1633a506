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

// restoreRepository is named after its location. The operator never unregisters
// one, so under a fixed name a Job could read the location before.
func restoreRepository(want *model.Cluster) string {
	r := want.Spec.Restore
	return "restore-" + model.Digest(model.JSON([]any{r.Endpoint, r.Bucket.Bucket, r.BasePath}))
}

func addRepositories(want *model.Cluster, general *upstream.General) {
	if hasSnapshots(want) {
		general.SnapshotRepositories = append(general.SnapshotRepositories, repository(want.Spec.Snapshots.Repository, want.Spec.Snapshots.Bucket))
		addClient(general, defaultClient, want.Spec.Snapshots.Bucket)
	}
	if want.Spec.Restore == nil {
		return
	}
	source := repository(restoreRepository(want), want.Spec.Restore.Bucket)
	// Two clusters that write to one repository corrupt it.
	source.Settings["readonly"] = "true"
	switch {
	case restoreHasOwnClient(want):
		source.Settings["client"] = restoreClient
		addClient(general, restoreClient, want.Spec.Restore.Bucket)
	case !hasSnapshots(want):
		addClient(general, defaultClient, want.Spec.Restore.Bucket)
	}
	general.SnapshotRepositories = append(general.SnapshotRepositories, source)
}

// repository holds the endpoint itself. As a client setting, a change to it
// would restart every node.
func repository(name string, b v1alpha1.Bucket) upstream.Repository {
	return upstream.Repository{Name: name, Type: "s3", Settings: map[string]string{
		"bucket": b.Bucket, "base_path": b.BasePath, "endpoint": string(b.Endpoint), "region": b.Region, "path_style_access": strconv.FormatBool(model.IsTrue(b.PathStyle)),
	}}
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
