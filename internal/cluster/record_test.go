package cluster_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestARetainedClusterComesBackWithItsPasswordAndShape(t *testing.T) {
	p := live(t).Create(claim("{version: 3.3.0, nodes: 4, poolName: main}")).Run()
	password := standin.GeneratedPassword(p.Composed("cluster"))
	p.DeleteXR()

	p.Create(claim("{version: 3.2.0, storage: {size: 5Gi}}")).ExpectRefused("spec.version: retained volumes", "spec.storage.size")
	p.Create(claim("{storage: null}")).Run().ExpectReady()

	object.Equal(t, []any{at(p, "cluster", "spec.general.version"), at(p, "cluster", "spec.nodePools.0.component"), at(p, "cluster", "spec.nodePools.0.replicas")}, "[3.3.0, main, 4]")
	object.Equal(t, []string{object.Data(p.Composed("connection"))["password"], object.Data(p.Get("Secret shop/search-admin-password"))["password"]}, "["+password+", "+password+"]")
}

func TestRetainedVolumesRefuseAnotherPassword(t *testing.T) {
	p := running(t, "{}")
	old := standin.GeneratedPassword(p.Composed("cluster"))
	p.DeleteXR().Add(object.Secret("shop/mine", "username", "admin", "password", "new")).Create(xr("{adminCredentialsSecret: {name: mine}}"))
	p.Run().Expect(failed, v1alpha1.ReasonSecretInvalid, "retained volumes do not accept", "Secret shop/search-record").ExpectKeys("record")
	p.Add(object.Secret("shop/mine", "username", "admin", "password", old)).Run().ExpectReady()
}

func TestAnOwnedNamespaceTakesTheRecordWithIt(t *testing.T) {
	p := running(t, "{namespace: own, lifecycle: owned-delete}").DeleteXR()
	if p.Get("Secret own/search-record") != nil || p.Get("Namespace own") != nil {
		t.Errorf("left %q", p.IDs())
	}
}

func TestARebuiltXRFindsItsOrphans(t *testing.T) {
	p := running(t, "{profile: production, users: [{name: app, indices: [a]}]}")
	keys, uid, password := p.Keys(), p.Composed("cluster").GetUID(), object.Data(p.Composed("connection-app"))["password"]
	for _, key := range keys {
		p.Composed(key).SetOwnerReferences(nil)
	}
	p.Create(xr("{users: [{name: app, indices: [a]}]}")).Run().ExpectReady().ExpectKeys(keys...)
	if p.Composed("cluster").GetUID() != uid || object.Data(p.Composed("connection-app"))["password"] != password {
		t.Error("the cluster or the user's password was replaced")
	}
}

// The text is what format 1 stores. Every later release must read it.
func TestAStoredRecordOpens(t *testing.T) {
	const stored = `{"format":1,"spec":{"lifecycle":"external-retain","profile":"production","version":"3.1.0","nodes":5,"roles":["cluster_manager","data"],` +
		`"storage":{"size":"40Gi","storageClassName":"fixed"},"tls":{"source":"generated"},"poolName":"main","pools":[]},` +
		`"shape":{"version":"3.1.0","pools":[{"name":"main","replicas":5,"roles":["cluster_manager","data"],"storage":{"size":"40Gi","storageClassName":"fixed"}}]},"formed":true}`
	record := func(text string) *object.Object {
		return object.Patch(object.Secret("shop/search-record", "record.json", text, "username", "admin", "password", "old"),
			"metadata: {annotations: {opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/search}}")
	}
	volume := object.New("v1", "PersistentVolumeClaim", "shop/data-search-main-0", "{metadata: {labels: {opensearch.org/opensearch-cluster: search}}, status: {phase: Bound}}")
	p := live(t).Add(record(stored), volume).Create(claim("{storage: null}")).Settle()
	object.Equal(t, object.Data(p.Composed("record")), "{username: admin, password: old, record.json: '"+stored+"'}")
	object.Equal(t, object.Data(p.Run().ExpectReady().Composed("connection"))["password"], "old")

	live(t).Add(record(`{"format":2}`)).Create(claim("{}")).ExpectRefused("spec.name: a newer function wrote")
	live(t).Add(record("{")).Create(claim("{}")).ExpectRefused("spec.name: is damaged")
}

func TestUnrecordedVolumesNeedAdoptTheirVersionAndTheirPassword(t *testing.T) {
	p := running(t, "{nodes: 4}").DeleteXR().Delete("Secret shop/search-record")
	p.Create(xr("{}")).ExpectRefused("spec.adopt")
	p.Edit("{adopt: true}").ExpectRefused("spec.version: is required", "spec.adminCredentialsSecret", "spec.nodes: at least 4")
	p.Add(object.Secret("shop/old", "username", "admin", "password", "old"))
	p.Edit("{version: 3.2.0, nodes: 4, adminCredentialsSecret: {name: old}}").Run().ExpectReady()
}

func TestRetainedVolumesKeepHavingNoClass(t *testing.T) {
	const spec = "{pools: [{name: hot, nodes: 1}]}"
	p := running(t, spec).DeleteXR().WithInput("defaults: {storage: {storageClassName: fixed}}").Create(xr(spec)).Run().ExpectReady()
	for _, i := range []string{"0", "1"} {
		object.Equal(t, at(p, "cluster", "spec.nodePools."+i+".persistence.pvc"), "{accessModes: [ReadWriteOnce]}")
	}
}

func TestAPasswordThatTheOperatorLeftBehindBlocksNothing(t *testing.T) {
	stray := object.Secret("shop/search-admin-password", "username", "admin", "password", "stray")
	p := running(t, "{}")
	password := object.Data(p.Composed("connection"))["password"]
	p.DeleteXR().Add(stray).Create(xr("{}")).ExpectRefused("spec.name: would overwrite Secret shop/search-admin-password")

	p.Add(object.Patch(stray, "metadata: {annotations: {opensearch.org/last-applied: UEsDB}}")).Run().ExpectReady()
	object.Equal(t, object.Data(p.Composed("connection"))["password"], password)

	p.DeleteXR().Delete("Secret shop/search-record").Add(stray).Create(xr("{}")).ExpectRefused("spec.name: would overwrite", "spec.adopt")
}

func TestAUsageThatOutlivesItsClusterServesTheNext(t *testing.T) {
	p := running(t, "{}")
	lingering := object.Patch(p.Composed("operator-usage").DeepCopy(), "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z', ownerReferences: null}")
	p.DeleteXR().Add(lingering).Create(xr("{}")).Run().ExpectReady()

	p.Add(object.Patch(lingering, "spec: {of: {resourceRef: {name: another}}}")).Settle().Expect(installing, v1alpha1.ReasonWaitingForDeletion, "search-operator")

	if p.Delete("Usage shop/search-operator").Run().ExpectReady().Composed("operator-usage") == nil {
		t.Error("nothing keeps the operator")
	}
}
