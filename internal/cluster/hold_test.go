package cluster_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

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
		{spec: "{" + shop.CertManager + "}", without: "CustomResourceDefinition certificates.cert-manager.io", reason: v1alpha1.ReasonCRDMissing, message: "Install cert-manager"},
		{spec: "{" + shop.CertManager + "}", without: "ClusterIssuer ca", reason: v1alpha1.ReasonCertificateFailed, message: "ClusterIssuer ca does not exist"},
		{spec: credentials, reason: v1alpha1.ReasonSecretMissing, message: "Secret shop/mine does not exist. Create it with username, password"},
		{spec: "{dashboardCredentialsSecret: {name: mine}}", with: login("username", "admin", "password", "a"), reason: v1alpha1.ReasonSecretInvalid, message: "kibanaserver"},
		{spec: credentials, with: login("username", "admin"), reason: v1alpha1.ReasonSecretInvalid, message: "has no password"},
		{spec: credentials, with: login("username", "root", "password", "a"), reason: v1alpha1.ReasonSecretInvalid, message: `the username "admin"`},
		{spec: credentials, with: login("username", "admin", "password", "a\n"), reason: v1alpha1.ReasonSecretInvalid, message: "line break"},
		{spec: credentials, with: login("username", "admin", "password", strings.Repeat("a", 73)), reason: v1alpha1.ReasonSecretInvalid, message: "72 bytes"},
		{spec: "{" + shop.Snapshots + "}", with: object.Secret("shop/s3", "AWS_ACCESS_KEY_ID", "a"), reason: v1alpha1.ReasonSecretInvalid, message: "no accessKey and no secretKey"},
		{spec: "{image: {pullSecrets: [mine]}}", reason: v1alpha1.ReasonSecretMissing, message: "spec.image.pullSecrets[0]"},
		{spec: "{storage: {storageClassName: absent}}", reason: v1alpha1.ReasonStorageClassMissing, message: "StorageClass absent"},
		{spec: "{serviceAccountName: absent}", reason: v1alpha1.ReasonServiceAccountMissing, message: "ServiceAccount shop/absent"},
		{
			spec: "{profile: production}", with: object.Patch(object.Namespace("shop"), "metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}"),
			reason: v1alpha1.ReasonPodSecurityForbids, message: "Set spec.podSecurity to baseline",
		},
	} {
		t.Run(c.message, func(t *testing.T) {
			p := shop.Live(t).Create(shop.XR(c.spec))
			if c.without != "" {
				p.Delete(c.without)
			}
			if c.with != nil {
				p.Add(c.with)
			}
			shop.ExpectNoCluster(t, p.Settle().Expect(v1alpha1.PhaseFailed, c.reason, c.message))
		})
	}
}

func TestAnEditThatWaitsChangesNothing(t *testing.T) {
	const edit = "{monitoring: false, users: [], nodes: 4, snapshots: {schedule: null}, tls: {issuerName: other, dnsNames: [a.test]}, expose: {api: {type: LoadBalancer}}}"
	for blocker, reason := range map[string]v1alpha1.Reason{
		"{adminCredentialsSecret: {name: typo}}":                              v1alpha1.ReasonSecretMissing,
		"{users: [{name: b, indices: [x], passwordSecret: {name: typo}}]}":    v1alpha1.ReasonSecretMissing,
		"{serviceAccountName: typo}":                                          v1alpha1.ReasonServiceAccountMissing,
		"{pools: [{name: hot, nodes: 1, storage: {storageClassName: typo}}]}": v1alpha1.ReasonStorageClassMissing,
	} {
		p := shop.Running(t, "{profile: production, monitoring: true, users: [{name: a, indices: [x]}], "+shop.Scheduled+", "+shop.CertManager+"}")
		before := p.Snapshot()
		if diff := cmp.Diff(before, p.Edit(edit).Edit(blocker).Run().Expect(v1alpha1.PhaseFailed, reason).Snapshot()); diff != "" {
			t.Errorf("with %s, -before +after:\n%s", blocker, diff)
		}
	}
}

func TestAMissingCRDHoldsTheWholeEdit(t *testing.T) {
	p := shop.Running(t, "{}").Delete("CustomResourceDefinition prometheusrules.monitoring.coreos.com")
	before := p.Snapshot()
	if diff := cmp.Diff(before, p.Edit("{monitoring: true, nodes: 4}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonCRDMissing).Snapshot()); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}
}

func TestANewClusterThatWaitsGetsItsNamespace(t *testing.T) {
	p := shop.Live(t).Create(shop.XR("{namespace: own, lifecycle: owned-delete, profile: production, adminCredentialsSecret: {name: mine}}")).Run().ExpectKeys("namespace", "record")
	p.Add(object.Secret("own/mine", "username", "admin", "password", "a")).Run().ExpectReady()
}
