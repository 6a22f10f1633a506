package tls_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{tls: {secretName: a}}":                                                          "spec.tls.source: is generated",
		"{tls: {source: cert-manager, issueAdminCertificate: true}}":                      "spec.tls.issuerName: is required",
		"{tls: {source: secret, secretName: a, adminSecretName: a, adminDn: [CN=admin]}}": "spec.tls.adminSecretName: must not double",
		"{tls: {source: secret, secretName: a, adminSecretName: b}}":                      "spec.tls.adminDn: is required",
		"{tls: {source: secret, secretName: a, adminSecretName: b, adminDn: CN=admin}}":   `spec.tls.adminDn: ["CN=admin"]`,
		`{tls: {source: secret, secretName: a, adminSecretName: b, adminDn: ['CN=a"]']}}`: "spec.tls.adminDn[0]: no quotes",
	})
}

func TestAClientThatTrustsOnlyTheCAVerifiesTheEndpoint(t *testing.T) {
	p := shop.Live(t).WithInput("environment: {clusterDomain: corp.test}").Create(shop.XR("{" + shop.CertManager + "}")).Run().ExpectReady()
	issued := object.Data(p.Get("Secret shop/search-http-tls"))
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.TLS = &tls.Config{Certificates: []tls.Certificate{object.Must(tls.X509KeyPair([]byte(issued["tls.crt"]), []byte(issued["tls.key"])))}, MinVersion: tls.VersionTLS12}
	server.StartTLS()
	defer server.Close()

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(object.Data(p.Composed("connection"))["ca.crt"]))
	dial := func(host string) error {
		dialer := tls.Dialer{NetDialer: &net.Dialer{}, Config: &tls.Config{RootCAs: roots, ServerName: host, MinVersion: tls.VersionTLS12}}
		connection, err := dialer.DialContext(context.Background(), "tcp", server.Listener.Addr().String())
		if err != nil {
			return err
		}
		return connection.Close()
	}
	if err := dial(object.Must(url.Parse(p.Status().Endpoint)).Hostname()); err != nil {
		t.Error(err)
	}
	if dial("search.bank.svc.corp.test") == nil {
		t.Error("the certificate also passes for another namespace")
	}
}

func TestAnUnissuedCertificateSaysWhy(t *testing.T) {
	p := shop.Live(t).Create(shop.XR("{"+shop.CertManager+"}")).Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonWaitingForCertificate, "Certificate shop/search-http")
	object.Patch(p.Composed("http-certificate"), `status: {conditions: [{type: Issuing, status: "False", message: The request was denied}]}`)
	shop.ExpectNoCluster(t, p.Settle().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonCertificateFailed, "The request was denied"))
	p.Run().ExpectReady()
}

func TestSuppliedCertificatesAreChecked(t *testing.T) {
	ca, other := standin.CA, pki.NewCA("other")
	server, admin := ca.Named("search", "search.shop.svc.cluster.local"), ca.Named("admin")
	serverOnly := ca.Issue(x509.Certificate{Subject: pkix.Name{CommonName: "admin"}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}})
	const invalid = v1alpha1.ReasonAdminCertificateInvalid
	for _, c := range []struct {
		secret  *object.Object
		reason  v1alpha1.Reason
		message string
	}{
		{ca.Named("root").Secret("shop/admin"), invalid, `"CN=root", which is not in spec.tls.adminDn`},
		{admin.Secret("shop/admin", "tls.key", admin.TraditionalKey()), invalid, "PKCS#8"},
		{other.Named("admin").Secret("shop/admin"), invalid, "not signed by the HTTP CA"},
		{admin.Secret("shop/admin", "ca.crt", other.PEM()), invalid, "did not sign the HTTP certificate"},
		{serverOnly.Secret("shop/admin"), invalid, "client auth"},
		{admin.Secret("shop/admin", "tls.crt", "text"), invalid, "not a PEM certificate"},
		{server.Secret("shop/server", "ca.crt", ""), v1alpha1.ReasonSecretInvalid, "ACME"},
		{admin.Secret("shop/server"), v1alpha1.ReasonSecretInvalid, "would make every node an admin"},
	} {
		t.Run(c.message, func(t *testing.T) {
			p := shop.Live(t).Add(server.Secret("shop/server"), admin.Secret("shop/admin"), c.secret).Create(shop.XR("{" + shop.OwnTLS + "}"))
			shop.ExpectNoCluster(t, p.Settle().Expect(v1alpha1.PhaseFailed, c.reason, c.message))
		})
	}

	intermediate := ca.Issue(x509.Certificate{Subject: pkix.Name{CommonName: "intermediate"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign})
	chained := intermediate.Issue(x509.Certificate{Subject: pkix.Name{CommonName: "Admin", Organization: []string{"Shop"}}})
	shop.Live(t).Add(ca.Named("search", "search.example.com").Secret("shop/server"), chained.Secret("shop/admin", "tls.crt", chained.PEM()+intermediate.PEM(), "ca.crt", ca.PEM())).
		Create(shop.XR("{" + shop.OwnTLS + "}")).Edit("tls: {adminDn: ['cn=admin, O = shop']}").Run().ExpectReady().ExpectWarning("does not name search.shop.svc.cluster.local")
}

func TestACertificateInUseChangesOnlyIfTheEditWaitsForIt(t *testing.T) {
	p := shop.Running(t, "{"+shop.CertManager+"}").Edit("{tls: {issuerName: other}, serviceAccountName: typo}").Run()
	object.Equal(t, shop.At(p, "http-certificate", "spec.issuerRef.name"), "ca")
	spec := p.XR.DeepCopy().Object["spec"]
	p.Edit("{tls: {secretName: search-http-tls, issueAdminCertificate: false, adminSecretName: search-admin-tls, adminDn: [CN=typo]}}").Run()
	object.Equal(t, shop.At(p.Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonAdminCertificateInvalid), "http-certificate", "spec.issuerRef.name"), "ca")
	p.XR.Object["spec"] = spec
	// An issuer that gives no CA must be replaceable.
	object.Patch(p.Get("Secret shop/search-http-tls"), "data: {ca.crt: null}")
	object.Equal(t, []any{shop.At(p.Run(), "http-certificate", "spec.issuerRef.name"), shop.At(p, "admin-certificate", "spec.issuerRef.name")}, "[other, ca]")
}
