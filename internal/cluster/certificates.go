package cluster

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Keys of a TLS Secret.
const (
	certificateKey = "tls.crt"
	privateKeyKey  = "tls.key"
	caKey          = "ca.crt"
)

// certificate is a Certificate that we compose.
type certificate struct {
	key string
	ref compose.Ref
	// path is the field that names its Secret.
	path string
	spec upstream.CertificateSpec
}

// httpSecret holds the certificate of the REST API, and its CA.
func (m *model) httpSecret() string {
	if m.spec.TLS.Source == v1alpha1.TLSGenerated {
		return m.child(suffixHTTPCert)
	}
	return string(m.spec.TLS.SecretName)
}

// adminDN includes the namespace where it is derived, so that the admin of one
// cluster is not the admin of another that trusts the same issuer.
func (m *model) adminDN() []string {
	if m.issuesAdminCertificate() {
		return []string{"CN=" + adminUsername + ",OU=" + m.name + ",O=" + m.namespace}
	}
	return compose.Strings(m.spec.TLS.AdminDN)
}

func (m *model) certificateList() []certificate {
	tls := m.spec.TLS
	if tls.Source != v1alpha1.TLSCertManager {
		return nil
	}
	list := []certificate{{
		keyHTTPCertificate, m.ref(upstream.CertificateKind, "http"), "spec.tls.secretName",
		m.serverCertificate(m.httpSecret(), m.name, m.spec.Expose.API, compose.Strings(tls.DNSNames)),
	}}
	if m.issuesAdminCertificate() {
		spec := m.certificateSpec(string(tls.AdminSecretName), adminUsername, "client auth")
		spec.Subject = upstream.Subject{Organizations: []string{m.namespace}, OrganizationalUnits: []string{m.name}}
		list = append(list, certificate{keyAdminCertificate, m.ref(upstream.CertificateKind, "admin"), "spec.tls.adminSecretName", spec})
	}
	if m.hasDashboards() {
		list = append(list, certificate{
			keyDashboardsCertificate, m.ref(upstream.CertificateKind, "dashboards"), "spec.dashboards.enabled",
			m.serverCertificate(m.dashboardsSecret(), m.child("dashboards"), m.spec.Expose.Dashboards, nil),
		})
	}
	return list
}

func (m *model) serverCertificate(secret, service string, exposure v1alpha1.Exposure, more []string) upstream.CertificateSpec {
	spec := m.certificateSpec(secret, service, "server auth")
	names := slices.Concat(m.serviceNames(service), more)
	if exposure.Type != "" && exposure.Host != "" {
		names = append(names, string(exposure.Host))
	}
	slices.Sort(names)
	spec.DNSNames = slices.Compact(names)
	return spec
}

func (m *model) certificateSpec(secret, commonName, usage string) upstream.CertificateSpec {
	tls := m.spec.TLS
	return upstream.CertificateSpec{
		SecretName: secret, CommonName: commonName,
		IssuerRef: upstream.IssuerRef{Name: string(tls.IssuerName), Kind: tls.IssuerKind, Group: string(tls.IssuerGroup)},
		Usages:    []string{"digital signature", "key encipherment", usage},
		// cert-manager's default is PKCS#1, which OpenSearch does not document.
		PrivateKey: upstream.PrivateKey{Encoding: "PKCS8", RotationPolicy: "Always"},
	}
}

// certificateIn returns the Certificate that fills a Secret.
func (m *model) certificateIn(secret string) (certificate, bool) {
	if tls := m.spec.TLS; secret == string(tls.SecretName) || secret == string(tls.AdminSecretName) {
		for _, certificate := range m.certificateList() {
			if certificate.spec.SecretName == secret {
				return certificate, true
			}
		}
	}
	return certificate{}, false
}

func (c *composer) certificates() []compose.Item {
	var items []compose.Item
	for _, certificate := range c.certificateList() {
		items = append(items, compose.Item{
			Key: certificate.key, Ref: certificate.ref, Spec: certificate.spec,
			Unready: !c.Observed[certificate.key].Condition("Ready").True(),
		})
	}
	return items
}

func (c *composer) checkCertificatesIssued() {
	for _, certificate := range c.certificateList() {
		observed := c.Observed[certificate.key]
		ready := observed.Condition("Ready")
		if ready.True() || observed == nil {
			continue
		}
		if issuer, known := c.issuerRef(); known && c.Serves(issuer.Kind) && c.Missing(issuer) {
			c.findings.Fail(v1alpha1.ReasonCertificateFailed, "%s is not issued, because %s does not exist. Create it, or correct spec.tls.issuerName and issuerKind.", certificate.ref, issuer)
		} else if issuing := observed.Condition("Issuing"); issuing.Status == "False" {
			c.findings.Fail(v1alpha1.ReasonCertificateFailed, "%s is not issued: %s. Check issuer %s.", certificate.ref, compose.Quote(issuing.Message), c.spec.TLS.IssuerName)
		} else {
			c.findings.Wait(v1alpha1.ReasonWaitingForCertificate, "%s is not issued yet: %s. If this lasts, check issuer %s and the CertificateRequest.",
				certificate.ref, compose.Quote(ready.Message), c.spec.TLS.IssuerName)
		}
	}
}

// issuerRef knows only cert-manager's own kinds: Crossplane may not be allowed
// to read others.
func (m *model) issuerRef() (ref compose.Ref, known bool) {
	tls := m.spec.TLS
	ref = upstream.ClusterIssuerKind.Named("", string(tls.IssuerName))
	if tls.IssuerKind == upstream.IssuerKind.Name {
		ref = upstream.IssuerKind.Named(m.namespace, string(tls.IssuerName))
	}
	return ref, tls.IssuerGroup == "cert-manager.io" && tls.IssuerKind == ref.Kind.Name
}
