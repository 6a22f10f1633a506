package tls

import (
	"fmt"
	"slices"
	"time"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	keyHTTPCertificate       = "http-certificate"
	keyAdminCertificate      = "admin-certificate"
	keyDashboardsCertificate = "dashboards-certificate"
	suffixDashboardsTLS      = "dashboards-tls"

	// The operator never renews a certificate unless it is given this.
	renewalDays = 30
)

// Build configures both layers of TLS, and returns the Certificates.
func Build(want *model.Cluster, base *model.Baseline, spec *upstream.ClusterSpec) (items []compose.Item) {
	http := &upstream.HTTPTLS{Generate: true, RotateDays: renewalDays, EnableHotReload: true}
	if want.Spec.TLS.Source != v1alpha1.TLSGenerated {
		http = &upstream.HTTPTLS{EnableHotReload: true, Secret: upstream.Named{Name: httpSecret(want)}, AdminDN: model.Unordered(adminDN(want))}
		spec.Security.Config.AdminSecret.Name = string(want.Spec.TLS.AdminSecretName)
	} else if api := want.Spec.Expose.API; api.Type != "" {
		http.CustomFQDN = string(api.Host)
	}
	spec.Security.TLS = upstream.TLS{Transport: upstream.TransportTLS{Generate: true, PerNode: true, RotateDays: renewalDays}, HTTP: http}
	for _, issued := range certificateList(want) {
		items = append(items, issued.item(base))
	}
	return items
}

// certificate is a Certificate that we compose.
type certificate struct {
	key string
	ref compose.Ref
	// path is the field that names its Secret.
	path string
	spec upstream.CertificateSpec
}

func (issued certificate) item(base *model.Baseline) compose.Item {
	return compose.Item{Key: issued.key, Ref: issued.ref, Spec: issued.spec, Unready: !base.Composed[issued.key].Condition("Ready").True()}
}

// httpSecret holds the certificate of the REST API, and its CA.
func httpSecret(want *model.Cluster) string {
	if want.Spec.TLS.Source == v1alpha1.TLSGenerated {
		return want.Child(upstream.HTTPSecret)
	}
	return string(want.Spec.TLS.SecretName)
}

func adminSecret(want *model.Cluster) string {
	if want.Spec.TLS.Source == v1alpha1.TLSGenerated {
		return want.Child(upstream.AdminSecret)
	}
	return string(want.Spec.TLS.AdminSecretName)
}

// dashboardsSecret is empty where the operator generates that certificate.
func dashboardsSecret(want *model.Cluster) string {
	return map[v1alpha1.TLSSource]string{v1alpha1.TLSCertManager: want.Child(suffixDashboardsTLS), v1alpha1.TLSSecret: httpSecret(want)}[want.Spec.TLS.Source]
}

// adminDN includes the namespace where it is derived, so that the admin of one
// cluster is not the admin of another that trusts the same issuer.
func adminDN(want *model.Cluster) []string {
	if issuesAdminCertificate(want) {
		return []string{"CN=" + upstream.AdminUsername + ",OU=" + want.Name + ",O=" + want.Namespace}
	}
	return compose.Strings(want.Spec.TLS.AdminDN)
}

func certificateList(want *model.Cluster) []certificate {
	tls := want.Spec.TLS
	if tls.Source != v1alpha1.TLSCertManager {
		return nil
	}
	list := []certificate{{
		keyHTTPCertificate, want.Ref(upstream.CertificateKind, "http"), "spec.tls.secretName",
		serverCertificate(want, httpSecret(want), want.Name, want.Spec.Expose.API, compose.Strings(tls.DNSNames)),
	}}
	if issuesAdminCertificate(want) {
		spec := certificateSpec(want, string(tls.AdminSecretName), upstream.AdminUsername, "client auth")
		spec.Subject = upstream.Subject{Organizations: []string{want.Namespace}, OrganizationalUnits: []string{want.Name}}
		list = append(list, certificate{keyAdminCertificate, want.Ref(upstream.CertificateKind, "admin"), "spec.tls.adminSecretName", spec})
	}
	if want.HasDashboards() {
		list = append(list, certificate{
			keyDashboardsCertificate, want.Ref(upstream.CertificateKind, "dashboards"), "spec.dashboards.enabled",
			serverCertificate(want, dashboardsSecret(want), want.Child("dashboards"), want.Spec.Expose.Dashboards, nil),
		})
	}
	return list
}

func serverCertificate(want *model.Cluster, secret, service string, exposure v1alpha1.Exposure, more []string) upstream.CertificateSpec {
	spec := certificateSpec(want, secret, service, "server auth")
	names := append([]string{service, service + "." + want.Namespace, service + "." + want.Namespace + ".svc", want.ServiceHost(service)}, more...)
	if exposure.Type != "" && exposure.Host != "" {
		names = append(names, string(exposure.Host))
	}
	slices.Sort(names)
	spec.DNSNames = slices.Compact(names)
	return spec
}

func certificateSpec(want *model.Cluster, secret, commonName, usage string) upstream.CertificateSpec {
	tls := want.Spec.TLS
	return upstream.CertificateSpec{
		SecretName: secret, CommonName: commonName,
		IssuerRef: upstream.IssuerRef{Name: string(tls.IssuerName), Kind: tls.IssuerKind, Group: string(tls.IssuerGroup)},
		Usages:    []string{"digital signature", "key encipherment", usage},
		// cert-manager's default is PKCS#1, which OpenSearch does not document.
		PrivateKey: upstream.PrivateKey{Encoding: "PKCS8", RotationPolicy: "Always"},
	}
}

// Alerts hold the date itself, since no exporter reports it for every source. Each renewal moves it.
func Alerts(f Facts) (rules []upstream.Rule) {
	const expiryWarning = 14 * 24 * time.Hour
	for _, secret := range []material{f.server, f.admin} {
		if len(secret.chain) == 0 {
			continue
		}
		leaf := secret.chain[0]
		// cert-manager renews when a third of the life is left.
		notice := min(expiryWarning, leaf.NotAfter.Sub(leaf.NotBefore)/4)
		rule := upstream.Alert("OpenSearchCertificateExpiring", "warning", "15m", fmt.Sprintf("vector(%d - time()) < %.0f", leaf.NotAfter.Unix(), notice.Seconds()),
			"The certificate in Secret "+secret.name+" expires at "+leaf.NotAfter.UTC().Format(time.RFC3339)+".")
		rule.Labels["secret"] = secret.name
		rules = append(rules, rule)
	}
	return rules
}
