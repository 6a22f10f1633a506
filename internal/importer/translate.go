package importer

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/adopt"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/schema"
	"github.com/functionopensearch/function-opensearch/internal/tree"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// more is what import reads of the operator's spec, beyond what the function writes.
type more struct {
	Spec struct {
		Security struct {
			TLS struct {
				Transport struct {
					AdminDN []string `json:"adminDn"`
				} `json:"transport"`
			} `json:"tls"`
		} `json:"security"`
		NodePools []struct {
			Resources v1alpha1.Resources `json:"resources"`
			PDB       struct {
				v1alpha1.DisruptionBudget `json:",inline"`

				Enable bool `json:"enable"`
			} `json:"pdb"`
		} `json:"nodePools"`
		Dashboards struct {
			Resources v1alpha1.Resources `json:"resources"`
		} `json:"dashboards"`
	} `json:"spec"`
}

// translate says all that it can of an existing cluster. The function then judges which of it is allowed, and needed.
func translate(existing *compose.Object) v1alpha1.ClusterSpec {
	from, extra := compose.As[upstream.Cluster](existing).Spec, compose.As[more](existing)
	general := from.General
	spec := v1alpha1.ClusterSpec{
		Adopt: new(true), Settings: settingsOf(general.AdditionalConfig), Plugins: texts[v1alpha1.Plugin](general.PluginsList),
		Image: v1alpha1.Image{Name: repositoryOf(general.Image)}, ServiceAccountName: v1alpha1.ObjectName(general.ServiceAccount), Monitoring: new(general.Monitoring.Enable),
		AdminCredentialsSecret: secretRef(from.Security.Config.AdminCredentialsSecret), DashboardCredentialsSecret: secretRef(from.Dashboards.CredentialsSecret),
		Snapshots: snapshotsOf(general), TLS: v1alpha1.TLS{Source: v1alpha1.TLSGenerated}, Dashboards: v1alpha1.Dashboards{Enabled: new(from.Dashboards.Enable)},
	}
	for _, secret := range general.ImagePullSecrets {
		spec.Image.PullSecrets = append(spec.Image.PullSecrets, v1alpha1.ObjectName(secret.Name))
	}
	if http := from.Security.TLS.HTTP; http != nil && !http.Generate && http.Secret.Name != "" {
		spec.TLS = v1alpha1.TLS{
			Source: v1alpha1.TLSSecret, SecretName: v1alpha1.ObjectName(http.Secret.Name), AdminSecretName: v1alpha1.ObjectName(from.Security.Config.AdminSecret.Name),
			AdminDN: texts[v1alpha1.DistinguishedName](model.Unordered(slices.Concat(http.AdminDN, extra.Spec.Security.TLS.Transport.AdminDN))),
		}
	}
	if d := from.Dashboards; d.Enable {
		spec.Dashboards.Replicas, spec.Dashboards.Resources, spec.Dashboards.Settings = d.Replicas, extra.Spec.Dashboards.Resources, settingsOf(d.AdditionalConfig)
	}
	translatePools(&spec, from, extra)
	return spec
}

func translatePools(spec *v1alpha1.ClusterSpec, from upstream.ClusterSpec, extra more) {
	pools := make([]v1alpha1.Pool, len(from.NodePools))
	for i, p := range from.NodePools {
		pools[i] = poolOf(p, extra.Spec.NodePools[i].Resources)
	}
	first := slices.IndexFunc(pools, func(p v1alpha1.Pool) bool { return slices.Contains(p.Roles, v1alpha1.RoleManager) })
	if first < 0 {
		return
	}
	// Further pools inherit from the first, so it may have only the entries that each of them has too, or overrides.
	own, all := pools[first], from.NodePools
	maps.DeleteFunc(own.Placement.NodeSelector, func(key string, _ v1alpha1.LabelValue) bool {
		return slices.ContainsFunc(all, func(p upstream.NodePool) bool { return p.NodeSelector[key] == "" })
	})
	shared := maps.Clone(spec.Settings)
	for key, value := range own.Settings {
		if shared[key] != "" || !slices.ContainsFunc(pools, func(p v1alpha1.Pool) bool { return p.Settings[key] == "" }) {
			spec.Settings[key] = value
		}
	}
	if slices.ContainsFunc(all, func(p upstream.NodePool) bool { return p.PriorityClassName == "" }) {
		own.Placement.PriorityClassName = ""
	}
	spec.PoolName, spec.Nodes, spec.Roles, spec.Resources, spec.Heap, spec.Placement = own.Name, &own.Nodes, own.Roles, own.Resources, own.Heap, own.Placement
	for _, p := range slices.Delete(pools, first, first+1) {
		p.Settings = model.Overlaid(shared, p.Settings)
		spec.Pools = append(spec.Pools, p)
	}

	spec.Env = slices.DeleteFunc(slices.Clone(all[first].Env), func(v v1alpha1.EnvVar) bool {
		return v.Value != "" && tree.Sensitive(".env["+v.Name+"].value", string(v.Value)) || slices.ContainsFunc(all, func(p upstream.NodePool) bool {
			return !slices.ContainsFunc(p.Env, func(other v1alpha1.EnvVar) bool { return model.JSON(other) == model.JSON(v) })
		})
	})
	spec.PodMetadata.Labels = common[v1alpha1.LabelValue](all, func(p upstream.NodePool) map[string]string { return p.Labels })
	spec.PodMetadata.Annotations = common[v1alpha1.Text](all, func(p upstream.NodePool) map[string]string { return p.Annotations })
	for i, p := range extra.Spec.NodePools {
		if p.PDB.Enable && (i == first || !model.IsSet(spec.PodDisruptionBudget)) {
			spec.PodDisruptionBudget = p.PDB.DisruptionBudget
		}
	}
}

// otherRole matches those that the operator passes on, and that no claim can have.
var otherRole = regexp.MustCompile(`^(data_.*|transform)$`)

func poolOf(from upstream.NodePool, resources v1alpha1.Resources) v1alpha1.Pool {
	shape := model.ShapeOf(from)
	// The operator passes over a role that OpenSearch lacks, such as "coordinating".
	shape.Roles = slices.DeleteFunc(shape.Roles, func(role v1alpha1.Role) bool {
		return !slices.Contains(schema.Cluster.Properties["roles"].Items.Enum, string(role)) && !otherRole.MatchString(string(role))
	})
	p := v1alpha1.Pool{
		Name: shape.Name, Nodes: shape.Replicas, Roles: shape.Roles, Storage: shape.Storage, Resources: resources, Heap: "50%", Settings: settingsOf(from.AdditionalConfig),
		Placement: v1alpha1.Placement{
			NodeSelector: v1alpha1.Labels{}, Tolerations: append([]v1alpha1.Toleration{}, from.Tolerations...), PriorityClassName: v1alpha1.ObjectName(from.PriorityClassName),
			SpreadAcrossZones: new(slices.ContainsFunc(from.TopologySpread, func(c corev1.TopologySpreadConstraint) bool { return c.TopologyKey == corev1.LabelTopologyZone })),
			OnePerHost: new(from.Affinity != nil && from.Affinity.PodAntiAffinity != nil && slices.ContainsFunc(from.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution,
				func(term corev1.PodAffinityTerm) bool { return term.TopologyKey == corev1.LabelHostname })),
		},
	}
	for key, value := range from.NodeSelector {
		p.Placement.NodeSelector[key] = v1alpha1.LabelValue(value)
	}
	heap, _ := adopt.HeapOf(from.JVM)
	// The operator's half has no ceiling, and ours has.
	if half := model.HalfInMiB(resources.Requests.Memory); heap == 0 && half > model.MaxHeapMiB {
		heap = half
	}
	if heap > 0 {
		p.Heap = v1alpha1.Heap(model.CanonicalSize(v1alpha1.Size(fmt.Sprint(heap, "Mi"))))
	}
	return p
}

func snapshotsOf(general upstream.General) (s v1alpha1.Snapshots) {
	i := slices.IndexFunc(general.SnapshotRepositories, func(r upstream.Repository) bool { return r.Type == "s3" })
	if i < 0 {
		return s
	}
	own, client := general.SnapshotRepositories[i].Settings, adopt.Meant(general.AdditionalConfig)
	s.Repository, s.Bucket = general.SnapshotRepositories[i].Name, v1alpha1.Bucket{
		Bucket: own["bucket"], BasePath: own["base_path"], Endpoint: v1alpha1.URL(cmp.Or(own["endpoint"], adopt.ClientEndpoint(general))), Region: cmp.Or(own["region"], client["s3.client.default.region"]),
	}
	if pathStyle, err := strconv.ParseBool(cmp.Or(own["path_style_access"], client["s3.client.default.path_style_access"])); err == nil {
		s.PathStyle = &pathStyle
	}
	for _, entry := range general.Keystore {
		keys := map[string]v1alpha1.SecretKey{}
		for key, setting := range entry.KeyMappings {
			keys[strings.TrimPrefix(setting, "s3.client.default.")] = v1alpha1.SecretKey(key)
		}
		// With no mapping, the Secret's keys are the settings' own names.
		if len(keys) == 0 && s.CredentialsSecret.Name == "" {
			keys = map[string]v1alpha1.SecretKey{"access_key": "s3.client.default.access_key", "secret_key": "s3.client.default.secret_key"}
		}
		if keys["access_key"] != "" && keys["secret_key"] != "" {
			s.CredentialsSecret, s.CredentialKeys = secretRef(entry.Secret), v1alpha1.CredentialKeys{AccessKey: keys["access_key"], SecretKey: keys["secret_key"]}
		}
	}
	return s
}

// settingsOf leaves out what looks like a secret, since a claim goes into Git.
func settingsOf(config map[string]string) v1alpha1.Settings {
	settings := v1alpha1.Settings{}
	for key, value := range adopt.Meant(config) {
		if !tree.Sensitive(key, value) {
			settings[key] = v1alpha1.Text(value)
		}
	}
	return settings
}

// common returns the entries that all pools have.
func common[V ~string](pools []upstream.NodePool, of func(upstream.NodePool) map[string]string) map[string]V {
	entries := map[string]V{}
	for key, value := range of(pools[0]) {
		if !tree.Sensitive(key, value) && !slices.ContainsFunc(pools, func(p upstream.NodePool) bool { return of(p)[key] != value }) {
			entries[key] = V(value)
		}
	}
	return entries
}

func repositoryOf(image string) v1alpha1.ImageName {
	image, _, _ = strings.Cut(image, "@")
	if colon := strings.LastIndex(image, ":"); colon > strings.LastIndex(image, "/") {
		image = image[:colon]
	}
	return v1alpha1.ImageName(image)
}

func secretRef(secret upstream.Named) v1alpha1.SecretRef {
	return v1alpha1.SecretRef{Name: v1alpha1.ObjectName(secret.Name)}
}

func texts[T ~string](items []string) (typed []T) {
	for _, item := range items {
		typed = append(typed, T(item))
	}
	return typed
}
