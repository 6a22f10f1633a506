package importer

import (
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/adopt"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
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
		Adopt: new(true), Settings: settingsOf(general.AdditionalConfig), Plugins: pluginsOf(general.PluginsList),
		Image: v1alpha1.Image{Name: repositoryOf(general.Image)}, ServiceAccountName: v1alpha1.ObjectName(general.ServiceAccount), Monitoring: new(general.Monitoring.Enable),
		AdminCredentialsSecret: secretRef(from.Security.Config.AdminCredentialsSecret), DashboardCredentialsSecret: secretRef(from.Dashboards.CredentialsSecret),
		Snapshots: snapshotsOf(general), TLS: v1alpha1.TLS{Source: v1alpha1.TLSGenerated}, Dashboards: v1alpha1.Dashboards{Enabled: new(from.Dashboards.Enable)},
	}
	// A platform's profile must not bring a policy that cuts the clients off, or a privileged container.
	if spec.NetworkPolicy.Enabled = new(false); !adopt.RaisesMapCount(existing) {
		spec.PodSecurity = v1alpha1.Baseline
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

// pluginsOf leaves out a URL with a login or a signature.
func pluginsOf(list []string) []v1alpha1.Plugin {
	return texts[v1alpha1.Plugin](slices.DeleteFunc(slices.Clone(list), func(plugin string) bool { return tree.Sensitive("", plugin) }))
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
