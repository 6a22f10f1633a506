package cluster

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	dashboardsCAPath = "/usr/share/opensearch-dashboards/opensearch-ca"
	// The operator never renews this certificate, so it lasts as long as its CA.
	dashboardsCertificateLife = "87600h0m0s"
	certificateAnnotation     = v1alpha1.Group + "/certificate"
	loginsAnnotation          = v1alpha1.Group + "/logins"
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

// pacedDashboards starts Dashboards once the cluster serves, and one pod before
// the others. Its first start migrates its index, and never recovers if that is
// cut short.
func (c *composer) pacedDashboards() upstream.Dashboards {
	dashboards, running := c.dashboards(), c.past.running.Spec.Dashboards
	stopped := upstream.Dashboards{CredentialsSecret: dashboards.CredentialsSecret}
	if running.Enable {
		stopped.Enable, stopped.Replicas, stopped.Version = true, new(int32(0)), string(c.spec.Version)
	}
	switch {
	case c.dashboardsLinger():
		return stopped
	case !c.hasDashboards():
		return dashboards
	}
	var replicas int32
	if running.Enable {
		replicas = *cmp.Or(running.Replicas, new(int32(1)))
	}
	switch {
	case replicas == 0 && !c.past.takesLogins() && c.Live():
		return stopped
	case replicas <= 1 && *dashboards.Replicas > 1 && c.availableDashboards() == 0 && c.Live():
		dashboards.Replicas = new(int32(1))
	}
	dashboards.Annotations, dashboards.Env = c.dashboardsRestartAnnotations(), c.dashboardsAddress()
	return dashboards
}

func (c *composer) availableDashboards() int32 {
	return compose.As[struct {
		Status struct {
			Available int32 `json:"availableReplicas"`
		} `json:"status"`
	}](c.Get(c.ref(upstream.DeploymentKind, "dashboards"))).Status.Available
}

// dashboardsAddress overrides the operator's 0.0.0.0 where Services use IPv6.
// Elsewhere the kernel may have no IPv6 to listen on.
func (c *composer) dashboardsAddress() []v1alpha1.EnvVar {
	families := compose.As[struct {
		Spec struct {
			Families []corev1.IPFamily `json:"ipFamilies"`
		} `json:"spec"`
	}](c.Get(upstream.ServiceKind.Named(c.namespace, c.name))).Spec.Families
	if !slices.Contains(families, corev1.IPv6Protocol) {
		return nil
	}
	return []v1alpha1.EnvVar{{Name: "SERVER_HOST", Value: "::"}}
}

func (c *composer) assessDashboards() {
	if ref := c.ref(upstream.DeploymentKind, "dashboards"); c.hasDashboards() && c.past.serving() && c.Get(ref) != nil && c.availableDashboards() == 0 {
		c.warn("%s has no available pod. If this lasts, describe its pods.", ref)
	}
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

// dashboardsRestartAnnotations change with the password and the certificates,
// which Dashboards reads only at start.
func (c *composer) dashboardsRestartAnnotations() map[string]string {
	annotations := map[string]string{}
	// The Job's checksum is of salted hashes, so it tells nothing of a password.
	logins := c.past.running.Spec.Dashboards.Annotations[loginsAnnotation]
	if c.past.upload != "" {
		logins = c.past.securityJob.Metadata.Annotations["securityconfig/checksum"]
	}
	if logins != "" {
		annotations[loginsAnnotation] = logins
	}
	if c.spec.TLS.Source == v1alpha1.TLSGenerated {
		return annotations
	}
	if served, trusted := c.secretData(c.dashboardsSecret())[certificateKey], c.secretData(c.httpSecret())[caKey]; len(served) > 0 {
		annotations[certificateAnnotation] = digest(string(served) + string(trusted))
	}
	return annotations
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
