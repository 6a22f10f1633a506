//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func (p *plane) testPools(t *testing.T) {
	claim, cluster := p.running(t, v1alpha1.KindClaim, "pools", "{}"), clusterIn("pools")
	p.Edit(t, claim, "{pools: [{name: hot, nodes: 2}], storage: {size: 20Gi}, settings: {search.max_buckets: '5'}}")
	p.ExpectReady(t, claim, "with 5 nodes")
	p.Edit(t, claim, "{pools: []}")
	p.ExpectRefused(t, claim, "pool hot holds data")

	p.pause("pools")
	p.Edit(t, claim, "{pools: [{name: hot, nodes: 0}]}")
	p.AwaitField(t, cluster, "spec.nodePools.1.replicas", "1")
	p.Expect(t, claim, installing, v1alpha1.ReasonScaling)
	p.resume("pools")
	p.ExpectReady(t, claim, "with 3 nodes")

	p.Edit(t, claim, "{pools: [], settings: null}")
	p.AwaitField(t, cluster, "spec.general.additionalConfig", `{node.store.allow_mmap: "false", plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"}`)
	p.ExpectReady(t, claim)
	p.AwaitField(t, cluster, "spec.nodePools.1.replicas", "0")
}

func (p *plane) testExpose(t *testing.T) {
	xr := object.Patch(object.Read("example/dashboards/xr.yaml")[0], "{metadata: {name: exposed}, spec: {name: search, namespace: exposed}}")
	service, ingress := kube.Ref(upstream.ServiceKind, "exposed/search-external"), kube.Ref(upstream.IngressKind, "exposed/search-dashboards-external")
	p.Apply(t, xr)
	p.Expect(t, xr, installing, v1alpha1.ReasonWaitingForResource, kube.Describe(service))
	p.PatchStatus(t, service, "status: {loadBalancer: {ingress: [{ip: 192.0.2.7}]}}")
	status := p.ExpectReady(t, xr)
	object.Equal(t, []string{status.ExternalEndpoint, status.DashboardsExternalEndpoint}, "['https://api.search.example.com:9200', 'https://dashboards.search.example.com']")

	check := p.unchanged(t, service, ingress)
	p.Edit(t, xr, "{expose: {api: {className: example.test/other}}}")
	p.ExpectRefused(t, xr, "className: cannot change")
	check()

	p.Edit(t, xr, "{expose: null, dashboards: null}")
	p.AwaitGone(t, service, ingress, kube.Ref(upstream.NetworkPolicyKind, "exposed/search-dashboards"))
	p.ExpectReady(t, xr)
}

func (p *plane) testAdopt(t *testing.T) {
	existing := object.Patch(standin.Recorded("cluster-ready"), `{status: null, spec: {general: {additionalConfig: {search.max_buckets: "5"}}},
		metadata: {namespace: adopt, uid: null, resourceVersion: null, managedFields: null, finalizers: null, labels: {kustomize.toolkit.fluxcd.io/name: apps}}}`)
	twin := kube.Ref(upstream.LegacyClusterKind, "adopt/search")
	p.Apply(t, object.Namespace("adopt"), storageClass("local-path", ""), existing, twin)
	p.AwaitField(t, existing, "status.health", "green")
	uid := p.Get(existing).GetUID()

	claim := p.create(t, v1alpha1.KindClaim, "adopt", "{storage: null}")
	p.ExpectRefused(t, claim, "set adopt to true")
	p.Edit(t, claim, "{adopt: true}")
	p.ExpectRefused(t, claim, "legacy group", "Flux manages")
	p.Delete(t, twin)
	p.Patch(t, existing, "metadata: {labels: null}")
	p.ExpectRefused(t, claim, "search.max_buckets", "would be dropped")
	p.Edit(t, claim, "{settings: {search.max_buckets: '5'}}")
	p.ExpectReady(t, claim)
	p.AwaitField(t, existing, "spec.confMgmt.smartScaler", "true")

	p.HandBack(t, claim, p.xrOf(t, claim), existing)
	object.Equal(t, p.Get(existing).GetUID(), string(uid))
	p.mayDelete(existing)
	p.Delete(t, existing)
}

func (p *plane) testApplication(t *testing.T) {
	claim := object.Patch(object.Read("example/application/xr.yaml")[0], "spec: {writeConnectionSecretToRef: {name: admin-login}, adminCredentialsSecret: {name: login}}")
	p.Apply(t, object.Namespace("shop"), object.Secret("shop/login", "username", "admin", "password", "first"), claim)
	p.AwaitField(t, claim, "status.users", "[{name: indexer, secret: catalog-indexer-connection, ready: true}, {name: storefront, secret: catalog-storefront-connection, ready: true}]")

	reader := object.Read("example/application/reader.yaml")[0]
	p.Apply(t, reader)
	mounted := object.Secret("shop/" + object.Text(reader, "spec.template.spec.volumes.0.secret.secretName"))
	expectBinding := func(secret *object.Object, username, password string) {
		t.Helper()
		want := map[string]string{
			"type": "opensearch", "host": "catalog.shop.svc.cluster.local", "port": "9200", "uri": "https://catalog.shop.svc.cluster.local:9200",
			"username": username, "password": password, "ca.crt": standin.CA.PEM(),
		}
		process.Eventually(t, func() error {
			if diff := cmp.Diff(want, object.Data(p.Get(secret))); diff != "" {
				return fmt.Errorf("%s: -want +got:\n%s", kube.Describe(secret), diff)
			}
			return nil
		})
	}
	generated := object.Data(p.Get(mounted))["password"]
	expectBinding(object.Secret("shop/admin-login"), "admin", "first")
	p.Apply(t, object.Secret("shop/login", "username", "admin", "password", "second"))
	expectBinding(object.Secret("shop/catalog-connection"), "admin", "second")
	expectBinding(mounted, "catalog-storefront", generated)

	p.ExpectReady(t, claim)
	expectBinding(object.Secret("shop/admin-login"), "admin", "second")
}

func (p *plane) testBackup(t *testing.T) {
	p.Apply(t, object.Namespace("backup"), object.Secret("backup/s3", "accessKey", "a", "secretKey", "b"))
	o := p.create(t, v1alpha1.KindInstance, "backup", "{snapshots: {bucket: backups, credentialsSecret: {name: s3}, schedule: '0 2 * * *'}, restore: {snapshot: wrong}}")
	schedule := kube.Ref(upstream.CronJobKind, "backup/search-snapshot")
	p.Expect(t, o, failed, v1alpha1.ReasonRestoreFailed, "has no snapshot wrong")
	p.AwaitField(t, schedule, "spec.suspend", "true")
	p.Edit(t, o, "{restore: {snapshot: latest}}")
	p.ExpectReady(t, o)
	p.AwaitField(t, schedule, "spec.suspend", "false")

	p.PatchStatus(t, schedule, "status: {lastScheduleTime: '2026-01-03T02:00:00Z', lastSuccessfulTime: '2026-01-02T02:05:00Z'}")
	p.AwaitField(t, o, "status.lastSnapshotTime", "'2026-01-02T02:05:00Z'")
	if warnings := p.ExpectReady(t, o).Warnings; len(warnings) != 1 {
		t.Errorf("got warnings %q, want the failed snapshot", warnings)
	}
}
