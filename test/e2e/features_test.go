//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func (p *plane) testPools(t *testing.T) {
	claim, cluster := p.running(t, v1alpha1.KindClaim, "pools", "{}"), clusterIn("pools")
	p.edit(t, claim, "{pools: [{name: hot, nodes: 2}], storage: {size: 20Gi}, settings: {search.max_buckets: '5'}}")
	p.expectReady(t, claim, "with 5 nodes")
	p.edit(t, claim, "{pools: []}")
	p.expectRefused(t, claim, "pool hot holds data")

	p.pause("pools")
	p.patchStatus(t, cluster, "status: {health: yellow}")
	p.awaitField(t, claim, "status.health", "yellow")
	p.edit(t, claim, "{pools: [{name: hot, nodes: 0}]}")
	p.expect(t, claim, installing, v1alpha1.ReasonScaling, "it is yellow")
	p.awaitField(t, cluster, "spec.nodePools.1.replicas", "2")
	p.patchStatus(t, cluster, "status: {health: green}")
	p.awaitField(t, cluster, "spec.nodePools.1.replicas", "1")
	p.resume("pools")
	p.expectReady(t, claim, "with 3 nodes")

	p.edit(t, claim, "{pools: [], settings: null}")
	p.awaitField(t, cluster, "spec.nodePools.1", "null")
	p.awaitField(t, cluster, "spec.general.additionalConfig", `{node.store.allow_mmap: "false", plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"}`)
	p.expectReady(t, claim)
}

func (p *plane) testExpose(t *testing.T) {
	xr := object.Patch(object.Read("example/dashboards/xr.yaml")[0], "{metadata: {name: exposed}, spec: {name: search, namespace: exposed}}")
	service, ingress := ref(upstream.ServiceKind, "exposed/search-external"), ref(upstream.IngressKind, "exposed/search-dashboards-external")
	p.apply(t, xr)
	p.expect(t, xr, installing, v1alpha1.ReasonWaitingForResource, describe(service))
	p.patchStatus(t, service, "status: {loadBalancer: {ingress: [{ip: 192.0.2.7}]}}")
	status := p.expectReady(t, xr)
	object.Equal(t, []string{status.ExternalEndpoint, status.DashboardsExternalEndpoint}, "['https://api.search.example.com:9200', 'https://dashboards.search.example.com']")

	check := p.unchanged(t, service, ingress)
	p.edit(t, xr, "{expose: {api: {className: example.test/other}}}")
	p.expectRefused(t, xr, "className: cannot change")
	check()

	p.edit(t, xr, "{expose: null, dashboards: null}")
	p.awaitGone(t, service, ingress, ref(upstream.NetworkPolicyKind, "exposed/search-dashboards"))
	p.expectReady(t, xr)
}

func (p *plane) testAdopt(t *testing.T) {
	existing := object.Patch(standin.Recorded("cluster-ready"), `{status: null, spec: {general: {additionalConfig: {search.max_buckets: "5"}}},
		metadata: {namespace: adopt, uid: null, resourceVersion: null, managedFields: null, finalizers: null, labels: {kustomize.toolkit.fluxcd.io/name: apps}}}`)
	twin := ref(upstream.LegacyClusterKind, "adopt/search")
	p.apply(t, object.Namespace("adopt"), storageClass("local-path", ""), existing, twin)
	p.awaitField(t, existing, "status.health", "green")
	uid := p.get(existing).GetUID()

	claim := p.create(t, v1alpha1.KindClaim, "adopt", "{storage: null}")
	p.expectRefused(t, claim, "set adopt to true")
	p.edit(t, claim, "{adopt: true}")
	p.expectRefused(t, claim, "legacy group", "Flux manages")
	p.delete(t, twin)
	p.patch(t, existing, "metadata: {labels: null}")
	p.expectRefused(t, claim, "search.max_buckets", "would be dropped")
	p.edit(t, claim, "{settings: {search.max_buckets: '5'}}")
	p.expectReady(t, claim)
	p.awaitField(t, existing, "spec.confMgmt.smartScaler", "true")

	// This is the hand-back that docs/adopt.md describes.
	xr := p.xrOf(t, claim)
	for _, o := range []*object.Object{claim, xr} {
		p.patch(t, o, `metadata: {annotations: {crossplane.io/paused: "true"}}`)
		p.awaitCondition(t, o, "Synced", "False")
	}
	p.beginDelete(t, xr, client.PropagationPolicy("Orphan"))
	p.awaitField(t, existing, "metadata.ownerReferences", "null")
	for _, o := range []*object.Object{xr, claim} {
		p.beginDelete(t, o)
		p.patch(t, o, "metadata: {finalizers: null}")
		p.awaitGone(t, o)
	}
	object.Equal(t, p.get(existing).GetUID(), string(uid))
	p.mayDelete(existing)
	p.delete(t, existing)
}

func (p *plane) testApplication(t *testing.T) {
	claim := object.Patch(object.Read("example/application/xr.yaml")[0], "spec: {writeConnectionSecretToRef: {name: admin-login}, adminCredentialsSecret: {name: login}}")
	p.apply(t, object.Namespace("shop"), object.Secret("shop/login", "username", "admin", "password", "first"), claim)
	p.awaitField(t, claim, "status.users", "[{name: indexer, secret: catalog-indexer-connection, ready: true}, {name: storefront, secret: catalog-storefront-connection, ready: true}]")

	reader := object.Read("example/application/reader.yaml")[0]
	p.apply(t, reader)
	mounted := object.Secret("shop/" + object.Text(reader, "spec.template.spec.volumes.0.secret.secretName"))
	expectBinding := func(secret *object.Object, username, password string) {
		t.Helper()
		want := map[string]string{
			"type": "opensearch", "host": "catalog.shop.svc.cluster.local", "port": "9200", "uri": "https://catalog.shop.svc.cluster.local:9200",
			"username": username, "password": password, "ca.crt": standin.CA.PEM(),
		}
		process.Eventually(t, func() error {
			if diff := cmp.Diff(want, object.Data(p.get(secret))); diff != "" {
				return fmt.Errorf("%s: -want +got:\n%s", describe(secret), diff)
			}
			return nil
		})
	}
	generated := object.Data(p.get(mounted))["password"]
	expectBinding(object.Secret("shop/admin-login"), "admin", "first")
	p.apply(t, object.Secret("shop/login", "username", "admin", "password", "second"))
	expectBinding(object.Secret("shop/catalog-connection"), "admin", "second")
	expectBinding(mounted, "catalog-storefront", generated)

	p.pause("shop")
	p.patchStatus(t, ref(upstream.UserKind, "shop/catalog-indexer"), "status: {state: ERROR, reason: weak password}")
	p.awaitField(t, claim, "status.users.0.message", "'OpensearchUser shop/catalog-indexer is in error: weak password'")
	p.expectReady(t, claim)
	expectBinding(object.Secret("shop/admin-login"), "admin", "second")
	p.resume("shop")
}

func (p *plane) testBackup(t *testing.T) {
	p.apply(t, object.Namespace("backup"), object.Secret("backup/s3", "accessKey", "a", "secretKey", "b"))
	o := p.create(t, v1alpha1.KindInstance, "backup", "{snapshots: {bucket: backups, credentialsSecret: {name: s3}, schedule: '0 2 * * *'}, restore: {snapshot: wrong}}")
	job, schedule := ref(upstream.JobKind, "backup/search-restore"), ref(upstream.CronJobKind, "backup/search-snapshot")
	p.patchStatus(t, job, jobFailed)
	p.expect(t, o, failed, v1alpha1.ReasonRestoreFailed)
	p.edit(t, o, "{restore: {snapshot: latest}}")
	p.awaitField(t, job, "spec.template.spec.containers.0.env.7.value", "latest")
	p.expect(t, o, installing, v1alpha1.ReasonRestoring)
	p.awaitField(t, schedule, "spec.suspend", "true")

	p.patchStatus(t, job, `status: {startTime: "2026-01-01T00:00:00Z", completionTime: "2026-01-01T00:01:00Z", conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]}`)
	p.expectReady(t, o)
	p.awaitField(t, schedule, "spec.suspend", "false")
	p.awaitGone(t, job)

	p.patchStatus(t, schedule, "status: {lastScheduleTime: '2026-01-03T02:00:00Z', lastSuccessfulTime: '2026-01-02T02:05:00Z'}")
	p.awaitField(t, o, "status.lastSnapshotTime", "'2026-01-02T02:05:00Z'")
	if warnings := p.expectReady(t, o).Warnings; len(warnings) != 1 || p.get(job) != nil {
		t.Errorf("got warnings %q, want the failed snapshot and no second restore", warnings)
	}
}
