package cluster_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func TestDefaultsMergeMapsAndListsReplace(t *testing.T) {
	p := offline(t).WithInput("defaults: {plugins: [analysis-icu], settings: {a.b: one, a.c: two}, storage: {storageClassName: fixed}}").
		Create(xr("{plugins: [ingest-attachment], settings: {a.c: three}, podSecurity: privileged}")).Reconcile()
	object.Equal(t, at(p, "cluster", "spec.general.pluginsList"), "[ingest-attachment]")
	object.Equal(t, at(p, "cluster", "spec.general.additionalConfig"), `{a.b: one, a.c: three, plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"}`)
	object.Equal(t, at(p, "cluster", "spec.nodePools.0.persistence.pvc"), "{storageClass: fixed, accessModes: [ReadWriteOnce]}")
}

func TestFixedValuesAndLimitsRefuse(t *testing.T) {
	for _, c := range []struct{ input, spec, cause string }{
		{"fixed: {nodes: 5}", "{nodes: 3}", "spec.nodes: fixes this at 5"},
		{"fixed: {monitoring: true}", "{monitoring: false}", "spec.monitoring: fixes this at true"},
		{"limits: {maxNodes: 4}", "{pools: [{name: hot, nodes: 2}]}", "spec.nodes: limit of 4"},
		{"limits: {maxStorage: 5Gi}", "{}", "spec.storage.size: limit of 5Gi"},
		{"limits: {maxMemory: 4Gi}", "{pools: [{name: hot, nodes: 2, resources: {requests: {memory: 8Gi}}}]}", "spec.pools[0].resources.limits.memory: limit of 4Gi"},
		{"limits: {versions: [3.1.x, 2.19.1]}", "{version: 3.10.0}", "spec.version: one of 3.1.x, 2.19.1"},
		{"limits: {storageClasses: [fixed]}", "{}", "spec.storage.storageClassName: fixed"},
		{"limits: {issuers: [other]}", "{" + certManager + "}", "spec.tls.issuerName: other"},
		{"limits: {domains: [a.test]}", "{expose: {api: {type: Ingress, host: notreallya.test}}}", "spec.expose.api.host: outside"},
		{"defaults: {name: a}", "{}", "input.defaults: must not set name"},
		{"defaults: {storage: {size: 20}}", "{}", `input.defaults.storage.size: "20Gi"`},
	} {
		t.Run(c.input, func(t *testing.T) { offline(t).WithInput(c.input).Create(xr(c.spec)).ExpectRefused(c.cause) })
	}
	offline(t).WithInput("fixed: {storage: {size: 10240Mi}, roles: [data, cluster_manager]}").Create(xr("{roles: [cluster_manager, data]}")).Reconcile().ExpectKeys("cluster", "record")
}

func TestAPlatformsEditMovesNoRunningCluster(t *testing.T) {
	p := live(t).WithInput("defaults: {nodes: 4, storage: {size: 20Gi}, plugins: [analysis-icu]}").Create(claim("{storage: null}")).Run()
	before := p.Snapshot()

	p.WithInput(`{defaults: {profile: production, version: 3.6.0, storage: {size: 5Gi, storageClassName: fixed}, pools: [{name: hot, nodes: 1}], resources: {limits: {memory: 8Gi}}},
		fixed: {nodes: 7}, limits: {maxStorage: 10Gi, versions: [3.6.x]}}`).Run().ExpectReady()

	if diff := cmp.Diff(before, p.Snapshot()); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}
	p.ExpectWarning("spec.nodes: the platform fixes this at 7").ExpectWarning("limit of 10Gi").ExpectWarning("spec.version")
	p.Edit("{storage: {size: 30Gi}}").ExpectRefused("spec.storage.size: limit of 10Gi")
	p.Edit("{storage: null, nodes: 7}").Run().ExpectReady()
}

func TestATeamBorrowsNoRightsUnlessAllowed(t *testing.T) {
	for _, c := range []struct{ spec, path, permission string }{
		{"{serviceAccountName: admin}", "spec.serviceAccountName", "serviceAccountName"},
		{"{image: {name: registry.test/mine}}", "spec.image.name", "image.name"},
		{"{plugins: ['https://a.test/a.zip']}", "spec.plugins[0]", "plugins.url"},
		{"{env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: b}}}]}", "spec.env[0].valueFrom", "env.valueFrom"},
		{"{placement: {priorityClassName: high}}", "spec.placement.priorityClassName", "priorityClassName"},
		{"{pools: [{name: hot, nodes: 1, placement: {priorityClassName: high}}]}", "spec.pools[0].placement.priorityClassName", "priorityClassName"},
		{"{expose: {api: {type: LoadBalancer}}}", "spec.expose.api", "expose"},
		{"{" + certManager + "}", "spec.tls.issueAdminCertificate", "tls.issueAdminCertificate"},
		{"{tls: {source: cert-manager, issuerName: ca, issuerKind: Issuer, issueAdminCertificate: true, dnsNames: [db.bank.svc]}}", "spec.tls.dnsNames[0]", "tls.dnsNames"},
		{"{snapshots: {bucket: backups, credentialsSecret: {name: s3}, basePath: shopping/search}}", "spec.snapshots.basePath", "basePath"},
		{"{" + snapshots + ", restore: {basePath: bank/search}}", "spec.restore.basePath", "basePath"},
	} {
		t.Run(c.path, func(t *testing.T) {
			for _, kind := range []string{v1alpha1.KindClaim, v1alpha1.KindInstance} {
				offline(t).Create(composite(kind, c.spec)).ExpectRefused(c.path + `: add "` + c.permission + `" to claims.allow`)
				object.Equal(t, offline(t).WithInput("claims: {allow: ["+c.permission+"]}").Create(composite(kind, c.spec)).Reconcile().Problems(), "null")
			}
			object.Equal(t, offline(t).Create(xr(c.spec)).Reconcile().Problems(), "null")
		})
	}
}

func TestATeamStaysInItsNamespace(t *testing.T) {
	const anywhere = "claims: {allowOtherNamespaces: true}"
	offline(t).Create(claim("{namespace: bank}")).ExpectRefused("spec.namespace: only its own namespace")
	offline(t).Create(claim("{lifecycle: owned-delete}")).ExpectRefused("spec.lifecycle: which this resource lives in")
	offline(t).WithInput(anywhere).Create(composite(v1alpha1.KindInstance, "{namespace: bank}")).ExpectRefused("spec.namespace: the instance's own")
	offline(t).WithInput(anywhere).Create(claim("{namespace: bank, lifecycle: owned-delete}")).Reconcile().ExpectKeys("cluster", "namespace", "record")
}
