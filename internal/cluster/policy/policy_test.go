package policy_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestDefaultsMergeMapsAndListsReplace(t *testing.T) {
	p := shop.Offline(t).WithInput("defaults: {plugins: [analysis-icu], settings: {a.b: one, a.c: two}, storage: {storageClassName: fixed}}").
		Create(shop.XR("{plugins: [ingest-attachment], settings: {a.c: three}, podSecurity: privileged}")).Reconcile()
	object.Equal(t, shop.At(p, "cluster", "spec.general.pluginsList"), "[ingest-attachment]")
	object.Equal(t, shop.At(p, "cluster", "spec.general.additionalConfig"), `{a.b: one, a.c: three, plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"}`)
	object.Equal(t, shop.At(p, "cluster", "spec.nodePools.0.persistence.pvc"), "{storageClass: fixed, accessModes: [ReadWriteOnce]}")
}

func TestFixedValuesAndLimitsRefuse(t *testing.T) {
	for _, c := range []struct{ input, spec, cause string }{
		{"fixed: {nodes: 5}", "{nodes: 3}", "spec.nodes: fixes this at 5"},
		{"fixed: {podDisruptionBudget: {maxUnavailable: 1}}", "{podDisruptionBudget: {minAvailable: 3}}", "spec.podDisruptionBudget.maxUnavailable: fixes this at 1"},
		{"fixed: {monitoring: true}", "{monitoring: false}", "spec.monitoring: fixes this at true"},
		{"limits: {maxNodes: 4}", "{pools: [{name: hot, nodes: 2}]}", "spec.nodes: limit of 4"},
		{"limits: {maxStorage: 5Gi}", "{}", "spec.storage.size: limit of 5Gi"},
		{"limits: {maxMemory: 4Gi}", "{pools: [{name: hot, nodes: 2, resources: {requests: {memory: 8Gi}}}]}", "spec.pools[0].resources.limits.memory: limit of 4Gi"},
		{"limits: {versions: [3.1.x, 2.19.1]}", "{version: 3.10.0}", "spec.version: one of 3.1.x, 2.19.1"},
		{"limits: {storageClasses: [fixed]}", "{}", "spec.storage.storageClassName: fixed"},
		{"limits: {issuers: [other]}", "{" + shop.CertManager + "}", "spec.tls.issuerName: other"},
		{"limits: {domains: [a.test]}", "{expose: {api: {type: Ingress, host: notreallya.test}}}", "spec.expose.api.host: outside"},
		{"defaults: {name: a}", "{}", "input.defaults: must not set name"},
		{"defaults: {storage: {size: 20}}", "{}", `input.defaults.storage.size: "20Gi"`},
	} {
		t.Run(c.input, func(t *testing.T) { shop.Offline(t).WithInput(c.input).Create(shop.XR(c.spec)).ExpectRefused(c.cause) })
	}
	shop.Offline(t).WithInput("fixed: {storage: {size: 10240Mi}, roles: [data, cluster_manager]}").Create(shop.XR("{roles: [cluster_manager, data]}")).Reconcile().ExpectKeys("cluster", "record")
}

func TestAPlatformsEditMovesNoRunningCluster(t *testing.T) {
	p := shop.Live(t).WithInput("defaults: {nodes: 4, storage: {size: 20Gi}, plugins: [analysis-icu]}").Create(shop.Claim("{storage: null}")).Run()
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
		{"{env: [{name: TZ, valueFrom: {secretKeyRef: {name: a, key: b}}}]}", "spec.env[0].valueFrom", "env.valueFrom"},
		{"{env: [{name: SHELLOPTS, value: xtrace}]}", "spec.env[0].name", "env.any"},
		{"{env: [{name: TZ, value: UTC}, {name: node.attr.a, value: b}, {name: LD_AUDIT, value: a}]}", "spec.env[2].name", "env.any"},
		{"{env: [{name: OPENSEARCH_JAVA_HOME, value: /tmp}]}", "spec.env[0].name", "env.any"},
		{"{placement: {tolerations: [{operator: Exists}]}}", "spec.placement.tolerations[0]", "tolerations.any"},
		{"{placement: {tolerations: [{key: dedicated}, {operator: Exists, effect: NoSchedule}]}}", "spec.placement.tolerations[1]", "tolerations.any"},
		{"{pools: [{name: hot, nodes: 1, placement: {tolerations: [{key: node-role.kubernetes.io/control-plane}]}}]}", "spec.pools[0].placement.tolerations[0]", "tolerations.any"},
		{"{placement: {priorityClassName: high}}", "spec.placement.priorityClassName", "priorityClassName"},
		{"{pools: [{name: hot, nodes: 1, placement: {priorityClassName: high}}]}", "spec.pools[0].placement.priorityClassName", "priorityClassName"},
		{"{expose: {api: {type: LoadBalancer}}}", "spec.expose.api", "expose"},
		{"{" + shop.CertManager + "}", "spec.tls.issueAdminCertificate", "tls.issueAdminCertificate"},
		{"{tls: {source: cert-manager, issuerName: ca, issuerKind: Issuer, issueAdminCertificate: true, dnsNames: [db.bank.svc]}}", "spec.tls.dnsNames[0]", "tls.dnsNames"},
		{"{snapshots: {bucket: backups, credentialsSecret: {name: s3}, basePath: shopping/search}}", "spec.snapshots.basePath", "basePath"},
		{"{" + shop.Snapshots + ", restore: {basePath: bank/search}}", "spec.restore.basePath", "basePath"},
	} {
		t.Run(c.path, func(t *testing.T) {
			for _, kind := range []string{v1alpha1.KindClaim, v1alpha1.KindInstance} {
				shop.Offline(t).Create(shop.Composite(kind, c.spec)).ExpectRefused(c.path + `: add "` + c.permission + `" to claims.allow`)
				object.Equal(t, shop.Offline(t).WithInput("claims: {allow: ["+c.permission+"]}").Create(shop.Composite(kind, c.spec)).Reconcile().Problems(), "null")
			}
			object.Equal(t, shop.Offline(t).Create(shop.XR(c.spec)).Reconcile().Problems(), "null")
		})
	}
}

func TestAFixedValueBindsEveryFieldWithItsEffect(t *testing.T) {
	pool := func(fields string) string { return "{pools: [{name: hot, nodes: 1, " + fields + "}]}" }
	for _, c := range []struct{ fixed, spec, path string }{
		{"placement: {nodeSelector: {a: b}}", pool("placement: {nodeSelector: {a: c}}"), "spec.pools[0].placement.nodeSelector.a"},
		{"placement: {tolerations: []}", pool("placement: {tolerations: [{key: a}]}"), "spec.pools[0].placement.tolerations"},
		{"storage: {storageClassName: fixed}", pool("storage: {storageClassName: standard}"), "spec.pools[0].storage.storageClassName"},
		{"resources: {limits: {memory: 2Gi}}", pool("resources: {requests: {memory: 8Gi}}"), "spec.pools[0].resources.limits.memory"},
		{"settings: {a.b: c}", pool("settings: {a.b: d}"), "spec.pools[0].settings.a.b"},
		{"settings: {a.b: c}", "{env: [{name: a.b, value: d}]}", "spec.env[0]"},
	} {
		shop.Offline(t).WithInput("fixed: {" + c.fixed + "}").Create(shop.XR(c.spec)).ExpectRefused(c.path + ": fixes")
		object.Equal(t, shop.Offline(t).WithInput("fixed: {"+c.fixed+"}").Create(shop.XR(pool("roles: [data]"))).Call().Problems(), "null")
	}
	// The platform's own pools may differ, and order is no difference.
	p := shop.Offline(t).WithInput("{fixed: {storage: {size: 10Gi}, plugins: [a, b]}, defaults: " + pool("storage: {size: 1Ti}") + "}").Create(shop.XR("{plugins: [b, a]}"))
	object.Equal(t, p.Call().Problems(), "null")
}

func TestFixingADefaultMovesNoRunningCluster(t *testing.T) {
	const limit = ": {resources: {limits: {memory: 4Gi}}}"
	for _, request := range []string{"3Gi", "8Gi"} {
		p := shop.Live(t).WithInput("defaults" + limit).Create(shop.Claim("{resources: {requests: {memory: " + request + "}}}")).Run()
		object.Equal(t, shop.At(p.WithInput("fixed"+limit).Run().ExpectReady().ExpectWarning("fixes this"), "cluster", "spec.nodePools.0.resources.limits.memory"), request)
	}
}
