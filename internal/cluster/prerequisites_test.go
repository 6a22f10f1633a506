package cluster_test

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const operator = "XOpenSearchOperator opensearch-operator"

func expectNoCluster(t *testing.T, p *sim.Plane) {
	t.Helper()
	if p.Composed("cluster") != nil {
		t.Error("the cluster was created although it cannot start")
	}
}

func TestAClusterWaitsForItsOperator(t *testing.T) {
	const crd = "CustomResourceDefinition opensearchclusters.opensearch.org"
	p := live(t)
	definition := p.Get(crd)
	p.Delete(operator, crd, "CustomResourceDefinition opensearchusers.opensearch.org").Create(xr("{users: [{name: app, indices: [a]}]}"))
	expectNoCluster(t, p.Settle().Expect(installing, v1alpha1.ReasonWaitingForOperator, "Create an XOpenSearchOperator"))

	p.Edit("{users: []}").Add(definition, object.Composite(v1alpha1.KindOperator, "opensearch-operator", "{}"))
	expectNoCluster(t, p.Settle().Expect(installing, v1alpha1.ReasonWaitingForOperator, operator))

	p.Add(sim.Installation("opensearch-operator", "{}")).Run().ExpectReady()
	object.Patch(p.Get(operator), "status: {ready: false, failed: true, reason: ReleaseFailed, message: It broke.}")
	p.Run().ExpectReady().ExpectWarning(operator + " is not ready")
}

func TestAnOperatorFromElsewhereIsAWarning(t *testing.T) {
	p := live(t).Delete(operator, "CompositeResourceDefinition xopensearchoperators.opensearch.fn.crossplane.io", "CustomResourceDefinition xopensearchoperators.opensearch.fn.crossplane.io")
	p.Create(xr("{}")).Run().ExpectReady().ExpectWarning("No XOpenSearchOperator watches namespace shop").ExpectKeys("cluster", "connection", "record")
	if asked := strings.Join(p.Asked(), ","); strings.Contains(asked, "CustomResourceDefinition") {
		t.Errorf("a Ready cluster asked for %s", asked)
	}
}

func TestAClusterUsesTheInstallationThatWatchesIt(t *testing.T) {
	p := live(t).Delete(operator).Add(sim.Installation("a", "{watchNamespaces: [bank]}"), sim.Installation("b", "{watchNamespaces: [shop], namespace: ops}"))
	p.Create(xr("{profile: production}")).Run().ExpectReady()
	object.Equal(t, at(p, "operator-usage", "spec"), `{of: {apiVersion: opensearch.fn.crossplane.io/v1alpha1, kind: XOpenSearchOperator, resourceRef: {name: b, namespace: ""}},
		by: {apiVersion: opensearch.org/v1, kind: OpenSearchCluster, resourceRef: {name: search}}}`)
	object.Equal(t, at(p, "network-policy", "spec.ingress.1.from"), "[{podSelector: {}}, {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ops}}}]")
}

func TestAMissingPrerequisiteHoldsTheClusterBack(t *testing.T) {
	const credentials = "{adminCredentialsSecret: {name: mine}}"
	login := func(pairs ...string) *object.Object { return object.Secret("shop/mine", pairs...) }
	for _, c := range []struct {
		spec, without string
		with          *object.Object
		reason        v1alpha1.Reason
		message       string
	}{
		{spec: "{monitoring: true}", without: "CustomResourceDefinition servicemonitors.monitoring.coreos.com", reason: v1alpha1.ReasonCRDMissing, message: "Prometheus Operator"},
		{spec: "{" + certManager + "}", without: "CustomResourceDefinition certificates.cert-manager.io", reason: v1alpha1.ReasonCRDMissing, message: "Install cert-manager"},
		{spec: "{" + certManager + "}", without: "ClusterIssuer ca", reason: v1alpha1.ReasonCertificateFailed, message: "ClusterIssuer ca does not exist"},
		{spec: credentials, reason: v1alpha1.ReasonSecretMissing, message: "Secret shop/mine does not exist. Create it with username, password"},
		{spec: "{dashboardCredentialsSecret: {name: mine}}", with: login("username", "admin", "password", "a"), reason: v1alpha1.ReasonSecretInvalid, message: "kibanaserver"},
		{spec: credentials, with: login("username", "admin"), reason: v1alpha1.ReasonSecretInvalid, message: "has no password"},
		{spec: credentials, with: login("username", "root", "password", "a"), reason: v1alpha1.ReasonSecretInvalid, message: `the username "admin"`},
		{spec: credentials, with: login("username", "admin", "password", "a\n"), reason: v1alpha1.ReasonSecretInvalid, message: "line break"},
		{spec: credentials, with: login("username", "admin", "password", strings.Repeat("a", 73)), reason: v1alpha1.ReasonSecretInvalid, message: "72 bytes"},
		{spec: "{" + snapshots + "}", with: object.Secret("shop/s3", "AWS_ACCESS_KEY_ID", "a"), reason: v1alpha1.ReasonSecretInvalid, message: "no accessKey and no secretKey"},
		{spec: "{image: {pullSecrets: [mine]}}", reason: v1alpha1.ReasonSecretMissing, message: "spec.image.pullSecrets[0]"},
		{spec: "{storage: {storageClassName: absent}}", reason: v1alpha1.ReasonStorageClassMissing, message: "StorageClass absent"},
		{spec: "{serviceAccountName: absent}", reason: v1alpha1.ReasonServiceAccountMissing, message: "ServiceAccount shop/absent"},
		{
			spec: "{profile: production}", with: object.Patch(object.Namespace("shop"), "metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}"),
			reason: v1alpha1.ReasonPodSecurityForbids, message: "Set spec.podSecurity to baseline",
		},
	} {
		t.Run(c.message, func(t *testing.T) {
			p := live(t).Create(xr(c.spec))
			if c.without != "" {
				p.Delete(c.without)
			}
			if c.with != nil {
				p.Add(c.with)
			}
			expectNoCluster(t, p.Settle().Expect(failed, c.reason, c.message))
		})
	}
}

func TestAMistypedStorageClassCanBeCorrected(t *testing.T) {
	live(t).Create(xr("{storage: {storageClassName: fxed}}")).Settle().Edit("{storage: {storageClassName: fixed}}").Run().ExpectReady()
}

func TestTheBootstrapNodeNeedsADefaultClass(t *testing.T) {
	live(t).Delete("StorageClass standard").Create(xr("{storage: {storageClassName: fixed}}")).Settle().Expect(failed, v1alpha1.ReasonStorageClassMissing, "search-bootstrap-data")
	expectNoCluster(t, live(t).Delete("StorageClass standard").Create(xr("{}")).Settle().Expect(failed, v1alpha1.ReasonStorageClassMissing))
}

func TestASecretThatGoesTakesReadinessButNothingElse(t *testing.T) {
	p := running(t, "{"+snapshots+"}")
	keys, spec := p.Keys(), at(p, "cluster", "spec")
	p.Delete("Secret shop/s3").Edit("{nodes: 4}").Run().Expect(failed, v1alpha1.ReasonSecretMissing).ExpectKeys(keys...)
	object.Equal(t, at(p, "cluster", "spec"), string(object.Must(json.Marshal(spec))))
}

func TestAnUnissuedCertificateSaysWhy(t *testing.T) {
	p := live(t).Create(xr("{"+certManager+"}")).Settle().Expect(installing, v1alpha1.ReasonWaitingForCertificate, "Certificate shop/search-http")
	object.Patch(p.Composed("http-certificate"), `status: {conditions: [{type: Issuing, status: "False", message: The request was denied}]}`)
	expectNoCluster(t, p.Settle().Expect(failed, v1alpha1.ReasonCertificateFailed, "The request was denied"))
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
			p := live(t).Add(server.Secret("shop/server"), admin.Secret("shop/admin"), c.secret).Create(xr("{" + ownTLS + "}"))
			expectNoCluster(t, p.Settle().Expect(failed, c.reason, c.message))
		})
	}

	intermediate := ca.Issue(x509.Certificate{Subject: pkix.Name{CommonName: "intermediate"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign})
	chained := intermediate.Issue(x509.Certificate{Subject: pkix.Name{CommonName: "Admin", Organization: []string{"Shop"}}})
	live(t).Add(ca.Named("search", "search.example.com").Secret("shop/server"), chained.Secret("shop/admin", "tls.crt", chained.PEM()+intermediate.PEM(), "ca.crt", ca.PEM())).
		Create(xr("{" + ownTLS + "}")).Edit("tls: {adminDn: ['cn=admin, O = shop']}").Run().ExpectReady().ExpectWarning("does not name search.shop.svc.cluster.local")
}
