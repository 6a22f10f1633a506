package importer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/adopt"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

func snapshotsOf(general upstream.General) (s v1alpha1.Snapshots) {
	i := slices.IndexFunc(general.SnapshotRepositories, func(r upstream.Repository) bool { return r.Type == "s3" })
	if i < 0 {
		return s
	}
	own, client := general.SnapshotRepositories[i].Settings, adopt.Meant(general.AdditionalConfig)
	s.Repository, s.Bucket = general.SnapshotRepositories[i].Name, v1alpha1.Bucket{
		Bucket: own["bucket"], BasePath: own["base_path"], Endpoint: v1alpha1.URL(cmp.Or(own["endpoint"], adopt.ClientEndpoint(general))), Region: cmp.Or(own["region"], client[adopt.ClientPrefix+"region"]),
	}
	if pathStyle, err := strconv.ParseBool(cmp.Or(own["path_style_access"], client[adopt.ClientPrefix+"path_style_access"])); err == nil {
		s.PathStyle = &pathStyle
	}
	for _, entry := range general.Keystore {
		keys := map[string]v1alpha1.SecretKey{}
		for key, setting := range entry.KeyMappings {
			keys[strings.TrimPrefix(setting, adopt.ClientPrefix)] = v1alpha1.SecretKey(key)
		}
		// With no mapping, the Secret's keys are the settings' own names.
		if len(keys) == 0 && s.CredentialsSecret.Name == "" {
			keys = map[string]v1alpha1.SecretKey{"access_key": adopt.ClientPrefix + "access_key", "secret_key": adopt.ClientPrefix + "secret_key"}
		}
		if keys["access_key"] != "" && keys["secret_key"] != "" {
			s.CredentialsSecret, s.CredentialKeys = secretRef(entry.Secret), v1alpha1.CredentialKeys{AccessKey: keys["access_key"], SecretKey: keys["secret_key"]}
		}
	}
	return s
}
