package cluster

import (
	"crypto/sha256"
	"encoding/hex"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	dashboardsCAPath = "/usr/share/opensearch-dashboards/opensearch-ca"
	// The operator never renews this certificate, so it lasts as long as its CA.
	dashboardsCertificateLife = "87600h0m0s"
	certificateAnnotation     = v1alpha1.Group + "/certificate"
)

func (m *model) dashboards() upstream.Dashboards {
	credentials := upstream.Named{Name: string(m.spec.DashboardCredentialsSecret.Name)}
	if !m.hasDashboards() {
		return upstream.Dashboards{CredentialsSecret: credentials}
	}
	dashboards := upstream.Dashboards{
		Enable:             true,
		Scheduling:         scheduling(m.spec.Placement),
		Replicas:           m.spec.Dashboards.Replicas,
		Version:            string(m.spec.Version),
		ImagePullSecrets:   m.pullSecrets(),
		Resources:          requirements(m.spec.Dashboards.Resources),
		CredentialsSecret:  credentials,
		TLS:                upstream.DashboardsTLS{Enable: true, Secret: upstream.Named{Name: m.dashboardsSecret()}},
		PodSecurityContext: m.podSecurityContext(),
		SecurityContext:    m.containerSecurityContext(),
		// The operator's default is to verify nothing.
		AdditionalConfig: map[string]string{
			"opensearch.ssl.verificationMode":       "certificate",
			"opensearch.ssl.certificateAuthorities": `["` + dashboardsCAPath + "/" + caKey + `"]`,
		},
		AdditionalVolumes: []upstream.Volume{{Name: "opensearch-ca", Path: dashboardsCAPath, Secret: onlyKey(m.httpSecret(), caKey)}},
	}
	if m.spec.TLS.Source == v1alpha1.TLSGenerated {
		dashboards.TLS = upstream.DashboardsTLS{Enable: true, Generate: true, Duration: dashboardsCertificateLife}
	}
	return dashboards
}

// dashboardsLinger reports whether Dashboards must be stopped by scaling to zero.
// If it were just turned off, the operator would leave its pods running.
func (c *composer) dashboardsLinger() bool {
	return !c.hasDashboards() && !c.past.adopting && c.past.running.Spec.Dashboards.Enable && c.Get(c.ref(upstream.DeploymentKind, "dashboards")) != nil
}

func onlyKey(secret, key string) corev1.SecretVolumeSource {
	return corev1.SecretVolumeSource{SecretName: secret, Items: []corev1.KeyToPath{{Key: key, Path: key}}}
}

// dashboardsSecret holds the certificate that Dashboards serves.
func (m *model) dashboardsSecret() string {
	switch m.spec.TLS.Source {
	case v1alpha1.TLSCertManager:
		return m.child(suffixDashboardsTLS)
	case v1alpha1.TLSSecret:
		return m.httpSecret()
	default:
		return m.child("dashboards-cert")
	}
}

// dashboardsRestartAnnotation changes with the certificates, which Dashboards
// reads only at start.
func (c *composer) dashboardsRestartAnnotation() map[string]string {
	if c.spec.TLS.Source == v1alpha1.TLSGenerated {
		return nil
	}
	served, trusted := c.secretData(c.dashboardsSecret())[certificateKey], c.secretData(c.httpSecret())[caKey]
	if len(served) == 0 {
		return nil
	}
	return map[string]string{certificateAnnotation: digest(string(served) + string(trusted))}
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
