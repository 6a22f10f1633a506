package cluster_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestUnsafeEditsAreRefusedAndCanBeUndone(t *testing.T) {
	const hot = "pools: [{name: hot, nodes: 2}]"
	for _, c := range []struct{ spec, edit, cause string }{
		{"{}", "{name: other}", "spec.name: cannot change from search to other"},
		{"{}", "{namespace: kube-system}", "spec.namespace: volumes cannot move"},
		{"{}", "{lifecycle: owned-delete}", "spec.lifecycle: who owns the Namespace is fixed"},
		{"{namespace: own, lifecycle: owned-delete}", "{lifecycle: external-retain}", "spec.lifecycle: who owns the Namespace is fixed"},
		{"{}", "{version: 3.1.0}", "spec.version: cannot go down from 3.5.0 to 3.1.0"},
		{"{version: 3.10.0}", "{version: 3.9.0}", "spec.version: cannot go down"},
		{"{version: 2.19.1}", "{version: 4.0.0}", "spec.version: cannot skip a major"},
		{"{plugins: ['https://a.test/a-3.5.0.zip']}", "{version: 3.6.0}", "spec.plugins[0]: is built for 3.5.0"},
		{"{}", "{storage: {size: 9Gi}}", "spec.storage.size: cannot shrink"},
		{"{}", "{storage: {size: 10G}}", "spec.storage.size: cannot shrink"},
		{"{}", "{storage: {storageClassName: fixed}}", "spec.storage.storageClassName: leave it unset"},
		{"{storage: {storageClassName: fixed}}", "{storage: {size: 11Gi}}", "spec.storage.size: allowVolumeExpansion"},
		{"{}", "{poolName: other}", "spec.poolName: must stay nodes"},
		{"{" + hot + "}", "{pools: []}", "spec.pools: pool hot holds data"},
		{"{" + hot + "}", "{pools: [{name: warm, nodes: 2}]}", "spec.pools: pool hot holds data"},
		{"{" + hot + "}", "{pools: [{name: hot, nodes: 2, roles: [ingest]}]}", "spec.pools[0].roles: cannot lose the role data"},
		{"{" + hot + "}", "{roles: [cluster_manager]}", "spec.roles: cannot lose the role data"},
		{"{" + hot + "}", "{pools: [{name: hot, nodes: 2, storage: {size: 5Gi}}]}", "spec.pools[0].storage.size: cannot shrink"},
		{"{expose: {api: {type: LoadBalancer}}}", "{expose: {api: {className: other}}}", "spec.expose.api.className: cannot change"},
		{"{profile: production, monitoring: true, users: [{name: app, indices: [a]}]}", "{nodes: 1, monitoring: false, users: []}", "spec.nodes"},
	} {
		t.Run(c.edit, func(t *testing.T) {
			p := running(t, c.spec)
			spec, before := p.XR.DeepCopy().Object["spec"], p.Snapshot()

			p.Edit(c.edit).ExpectRefused(c.cause).Expect(failed, v1alpha1.ReasonSpecRefused)
			if got := p.Status(); got.Health != "green" || got.Endpoint != "https://search."+object.Text(p.Composed("cluster"), "metadata.namespace")+".svc.cluster.local:9200" {
				t.Errorf("the status lost track of the cluster: %+v", got)
			}

			p.XR.Object["spec"] = spec
			if diff := cmp.Diff(before, p.Run().ExpectReady().Snapshot()); diff != "" {
				t.Errorf("the undo changed something:\n%s", diff)
			}
		})
	}
}

func TestSafeEditsGoThrough(t *testing.T) {
	for _, c := range []struct{ spec, edit, path, want string }{
		{"{}", "{version: 3.6.0}", "general.version", "3.6.0"},
		{"{version: 2.19.1}", "{version: 3.2.0}", "general.version", "3.2.0"},
		{"{}", "{storage: {size: 20Gi}}", "nodePools.0.diskSize", "20Gi"},
		{"{}", "{storage: {size: 10240Mi}}", "nodePools.0.diskSize", "10Gi"},
		{"{}", "{nodes: 5}", "nodePools.0.replicas", "5"},
		{"{}", "{lifecycle: external-delete}", "general.version", "3.5.0"},
		{"{}", "{roles: [cluster_manager, data]}", "nodePools.0.roles", "[cluster_manager, data]"},
		{"{}", "{pools: [{name: hot, nodes: 2}]}", "nodePools.1.replicas", "2"},
		{"{pools: [{name: front, nodes: 2, roles: []}]}", "{pools: []}", "nodePools.1", "null"},
		{"{version: 3.3.0, nodes: 5}", "{version: null, nodes: null, storage: null}", "nodePools.0.replicas", "5"},
		{"{}", "{" + certManager + "}", "security.tls.http.secret.name", "search-http-tls"},
	} {
		t.Run(c.edit, func(t *testing.T) {
			object.Equal(t, at(running(t, c.spec).Edit(c.edit).Run().ExpectReady(), "cluster", "spec."+c.path), c.want)
		})
	}
}

func TestAFirstMistakeSaysHowToStartOver(t *testing.T) {
	live(t).Create(xr("{version: 3.20.0}")).Settle().Edit("{version: 3.2.0}").
		ExpectRefused("spec.version: delete this resource, run `kubectl -n shop delete pvc -l opensearch.org/opensearch-cluster=search` and `kubectl -n shop delete secret search-record`")
}

func TestARenderChecksAnUpdateAgainstObservedResources(t *testing.T) {
	spec := "{namespace: search-system, storage: {size: 20Gi, storageClassName: local-path}, version: 3.1.0}"
	offline(t).Create(xr(spec)).Observe("cluster", standin.Recorded("cluster-ready")).ExpectRefused("spec.version: cannot go down")
}

func TestNothingIsTakenOver(t *testing.T) {
	for _, c := range []struct {
		spec     string
		existing *object.Object
		cause    string
	}{
		{"{lifecycle: owned-delete}", object.Namespace("shop"), "spec.lifecycle: Namespace shop already exists"},
		{"{}", object.New("opensearch.org/v1", "OpenSearchCluster", "shop/search", ""), "spec.name: set adopt to true"},
		{"{}", object.New("opensearch.opster.io/v1", "OpenSearchCluster", "shop/search", ""), "spec.adopt: legacy group"},
		{"{}", object.Secret("shop/search-record"), "spec.name: Secret shop/search-record already exists"},
		{"{}", object.Secret("shop/search-connection"), "spec.name: Secret shop/search-connection already exists"},
		{"{}", object.Secret("shop/search-admin-password"), "spec.name: the operator would overwrite"},
		{"{}", object.Secret("shop/search-ca"), "spec.name: overwrite Secret shop/search-ca"},
		{"{}", object.New("v1", "Service", "shop/search", ""), "spec.name: the operator would overwrite"},
		{"{profile: production}", object.New("networking.k8s.io/v1", "NetworkPolicy", "shop/search-default", ""), "spec.name: already exists"},
		{"{" + certManager + "}", object.Secret("shop/search-http-tls"), "spec.tls.secretName: cert-manager would overwrite"},
		{"{users: [{name: app, indices: [a]}]}", object.Secret("shop/search-app-connection"), "spec.users[0].name: already exists"},
		{"{}", object.New("v1", "PersistentVolumeClaim", "shop/data-search-nodes-0", "metadata: {labels: {opensearch.org/opensearch-cluster: search}}"), "spec.adopt: no record"},
		{"{}", object.Patch(object.Namespace("shop"), "metadata: {annotations: {opensearch.fn.crossplane.io/owner: XOpenSearchCluster//other}}"), "spec.namespace: whose deletion would take"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			live(t).Add(c.existing).Create(xr(c.spec)).ExpectRefused(c.cause).ExpectKeys()
		})
	}
}

func TestTheRecordComesFirstAndLocksTheName(t *testing.T) {
	p := live(t).Create(xr("{profile: production}")).Reconcile().ExpectKeys("record")
	p.Create(claim("{}")).ExpectRefused("spec.name: belongs to XOpenSearchCluster//search")
}

func TestNothingGoesIntoAMissingOrTerminatingNamespace(t *testing.T) {
	p := live(t).Create(xr("{namespace: absent}")).Settle().ExpectKeys().Expect(failed, v1alpha1.ReasonNamespaceMissing, "Namespace absent")
	p.Add(object.Patch(object.Namespace("absent"), "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}"))
	p.Settle().ExpectKeys().Expect(failed, v1alpha1.ReasonNamespaceTerminating)
	p.Add(object.Namespace("absent")).Run().ExpectReady()
}

func TestDeletionProtectionIsObeyedDuringARefusal(t *testing.T) {
	always := []string{"cluster", "connection", "network-policy", "operator-usage", "record"}
	protected := append([]string{"claim-protection", "namespace-protection", "protection"}, always...)
	p := live(t).Create(claim("{profile: production}")).Run().ExpectKeys(protected...)
	p.Edit("{nodes: 1}").Settle().ExpectKeys(protected...)
	p.Edit("{deletionProtection: false}").Settle().ExpectKeys(always...)
	p.Edit("{deletionProtection: true}").Settle().ExpectKeys(protected...).Expect(failed, v1alpha1.ReasonSpecRefused)
}
