package dashboards

import (
	"maps"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	dashboardsCAPath = "/usr/share/opensearch-dashboards/opensearch-ca"
	// The operator never renews this certificate, so it lasts as long as its CA.
	dashboardsCertificateLife = "87600h0m0s"
	certificateAnnotation     = v1alpha1.Group + "/certificate"
	loginsAnnotation          = v1alpha1.Group + "/logins"
)

// Build configures Dashboards to trust the Secret http, and to serve the Secret
// served or else a generated one. It restarts when their digest changes.
func Build(want *model.Cluster, base *model.Baseline, spec *upstream.ClusterSpec, f Facts, http, served, sum string) {
	credentials, running := upstream.Named{Name: string(want.Spec.DashboardCredentialsSecret.Name)}, base.Running.Spec.Dashboards
	if f.replicas == 0 {
		if spec.Dashboards.CredentialsSecret = credentials; f.Present && running.Enable {
			spec.Dashboards.Enable, spec.Dashboards.Replicas, spec.Dashboards.Version = true, &f.replicas, string(want.Spec.Version)
		}
		return
	}
	d := upstream.Dashboards{
		Enable: true, Replicas: &f.replicas, Version: string(want.Spec.Version), CredentialsSecret: credentials,
		Scheduling: model.Scheduling(want.Spec.Placement), ImagePullSecrets: want.PullSecrets(), Resources: model.Requirements(want.Spec.Dashboards.Resources),
		PodSecurityContext: want.PodSecurityContext(), SecurityContext: want.ContainerSecurityContext(),
		TLS: upstream.DashboardsTLS{Enable: true, Secret: upstream.Named{Name: served}},
		// The operator's default is to verify nothing.
		AdditionalConfig: map[string]string{
			"opensearch.ssl.verificationMode":       "certificate",
			"opensearch.ssl.certificateAuthorities": `["` + dashboardsCAPath + "/" + model.CAKey + `"]`,
		},
		AdditionalVolumes: []upstream.Volume{{Name: "opensearch-ca", Path: dashboardsCAPath, Secret: model.OnlyKey(http, model.CAKey)}},
		// It reads its password and its certificates only at start.
		Annotations: map[string]string{loginsAnnotation: running.Annotations[loginsAnnotation], certificateAnnotation: sum},
	}
	for key, text := range want.Spec.Dashboards.Settings {
		d.AdditionalConfig[key] = spelt(string(text))
	}
	if served == "" {
		d.TLS = upstream.DashboardsTLS{Enable: true, Generate: true, Duration: dashboardsCertificateLife}
	}
	// The Job's checksum is of salted hashes, so it tells nothing of a password.
	if base.Upload != "" {
		d.Annotations[loginsAnnotation] = base.SecurityJob.Metadata.Annotations["securityconfig/checksum"]
	}
	maps.DeleteFunc(d.Annotations, func(_, value string) bool { return value == "" })
	// The operator's address is 0.0.0.0. Elsewhere the kernel may have no IPv6 to listen on.
	if f.ipv6 {
		d.Env = []v1alpha1.EnvVar{{Name: "SERVER_HOST", Value: "::"}}
	}
	spec.Dashboards = d
}
