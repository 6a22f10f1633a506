package model_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestARetainedClusterComesBackWithItsPasswordAndShape(t *testing.T) {
	p := shop.Live(t).Create(shop.Claim("{version: 3.3.0, nodes: 4, poolName: main}")).Run()
	password := standin.GeneratedPassword(p.Composed("cluster"))
	p.DeleteXR()

	p.Create(shop.Claim("{version: 3.2.0, storage: {size: 5Gi}}")).ExpectRefused("spec.version: retained volumes", "spec.storage.size")
	p.Create(shop.Claim("{storage: null}")).Run().ExpectReady()

	object.Equal(t, []any{shop.At(p, "cluster", "spec.general.version"), shop.At(p, "cluster", "spec.nodePools.0.component"), shop.At(p, "cluster", "spec.nodePools.0.replicas")}, "[3.3.0, main, 4]")
	object.Equal(t, []string{object.Data(p.Composed("connection"))["password"], object.Data(p.Get("Secret shop/search-admin-password"))["password"]}, "["+password+", "+password+"]")
}

func TestAnOwnedNamespaceTakesTheRecordWithIt(t *testing.T) {
	p := shop.Running(t, "{namespace: own, lifecycle: owned-delete}").DeleteXR()
	if p.Get("Secret own/search-record") != nil || p.Get("Namespace own") != nil {
		t.Errorf("left %q", p.IDs())
	}
}

func TestARebuiltXRFindsItsOrphans(t *testing.T) {
	p := shop.Running(t, "{profile: production, users: [{name: app, indices: [a]}]}")
	keys, uid, password := p.Keys(), p.Composed("cluster").GetUID(), object.Data(p.Composed("connection-app"))["password"]
	for _, key := range keys {
		p.Composed(key).SetOwnerReferences(nil)
	}
	p.Create(shop.XR("{users: [{name: app, indices: [a]}]}")).Run().ExpectReady().ExpectKeys(keys...)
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
	p := shop.Live(t).Add(record(stored), volume).Create(shop.Claim("{storage: null}")).Settle()
	object.Equal(t, object.Data(p.Composed("record"))["record.json"], "'"+stored+"'")
	object.Equal(t, object.Data(p.Run().ExpectReady().Composed("connection"))["password"], "old")

	shop.Live(t).Add(record(`{"format":2}`)).Create(shop.Claim("{}")).ExpectRefused("spec.name: a newer function wrote")
	shop.Live(t).Add(record("{")).Create(shop.Claim("{}")).ExpectRefused("spec.name: is damaged")
}

const clusterID = "OpenSearchCluster shop/search"

func TestAClusterThatIsDeletedByHandComesBackAsItWas(t *testing.T) {
	p := shop.Live(t).WithInput("defaults: {plugins: [analysis-icu], resources: {limits: {memory: 8Gi}}, image: {name: registry.test/ours}}").Create(shop.Claim("{}")).Run()
	built := func() []any {
		return []any{shop.At(p, "cluster", "spec.general"), shop.At(p, "cluster", "spec.nodePools.0.resources"), shop.At(p, "cluster", "spec.nodePools.0.persistence")}
	}
	before := built()
	p.WithInput("{defaults: {storage: {storageClassName: fixed}}, limits: {maxMemory: 4Gi}}").Run().Delete(clusterID).Run().ExpectReady().ExpectWarning("limit of 4Gi")
	if diff := cmp.Diff(before, built()); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}

	// A copy that a team has touched counts for nothing.
	shop.Forge(p, "applied.json", "registry.test/ours", "registry.test/mine").Delete(clusterID).Run().ExpectReady()
	object.Equal(t, []any{shop.At(p, "cluster", "spec.general.image"), shop.At(p, "cluster", "spec.nodePools.0.resources.limits.memory")}, "[null, 2Gi]")
}

func TestTheRecordNeverOutranksWhatRuns(t *testing.T) {
	for old, forged := range map[string]string{"3.5.0": "5.0.0", `"replicas":3`: `"replicas":50`, "10Gi": "1Ti", "external-retain": "owned-delete", "{": "[", `"formed"`: `"restored":["` + strings.Repeat("x", 300<<10) + `"],"formed"`, `"nodes"`: `"a b"`} {
		p := shop.Live(t).Create(shop.Claim("{}")).Run()
		before := p.Composed("cluster").DeepCopy()
		if diff := cmp.Diff(before, shop.Forge(p, "record.json", old, forged).Run().ExpectReady().Composed("cluster")); diff != "" {
			t.Errorf("with %.40s, -before +after:\n%s", forged, diff)
		}
	}
}

func TestARecordIsValidatedLikeAnyInput(t *testing.T) {
	for old, forged := range map[string]string{"3.5.0": "latest", `"replicas":3`: `"replicas":-1`, "10Gi": "big", `"name":"nodes"`: `"name":"a/b"`, "ingest": "root"} {
		shop.Forge(shop.Running(t, "{}").DeleteXR(), "record.json", old, forged).Create(shop.XR("{}")).ExpectRefused("spec.name: record.json of Secret shop/search-record is damaged", "spec.adopt")
	}
	p := shop.Forge(shop.Running(t, "{}").DeleteXR(), "record.json", `"replicas":3`, `"replicas":50`).Create(shop.XR("{}")).Settle()
	object.Equal(t, shop.At(p, "cluster", "spec.nodePools.0.replicas"), "3")
}

func TestAnAnnotationThatCannotBeReadIsRefused(t *testing.T) {
	for text, cause := range map[string]string{"{": "is damaged", "{}": "is damaged", `{"spec":{"nodes":"3"}}`: "is damaged", `{"format":2}`: "has format 2"} {
		p := shop.Live(t).WithInput("defaults: {plugins: [analysis-icu]}").Create(shop.XR("{}")).Run().WithInput("{}")
		annotate := func(value any) {
			object.Merge(p.Composed("cluster").Object, map[string]any{"metadata": map[string]any{"annotations": map[string]any{model.AppliedAnnotation: value}}})
		}
		annotate(text)
		p.ExpectRefused("spec.name: " + cause)
		annotate(nil)
		object.Equal(t, shop.At(p.Run().ExpectReady(), "cluster", "spec.general.pluginsList"), "[analysis-icu]")
	}
}

// released has the claim, the cluster, the record and the volumes that d7a7581 stored.
func released(t *testing.T) (p *sim.Plane, stored []*object.Object) {
	t.Helper()
	stored = object.Read("internal/cluster/model/testdata/d7a7581.yaml")
	return shop.Live(t).Add(stored[2:]...).Create(stored[0]), stored
}

func TestWhatTheFirstReleaseStoredOpens(t *testing.T) {
	state := func(p *sim.Plane) []any {
		return []any{
			shop.At(p, "cluster", "spec.general.version"), shop.At(p, "cluster", "spec.nodePools.0.replicas"), shop.At(p, "cluster", "spec.nodePools.1.diskSize"),
			shop.At(p, "cluster", "spec.general.snapshotRepositories.0.settings.base_path"), shop.At(p, "snapshot-schedule", "spec.suspend"), p.Composed("restore"),
		}
	}
	const want = "[3.2.0, 4, 1536Gi, shared, false, null]"

	p, stored := released(t)
	p.Observe("cluster", stored[1]).Observe("record", stored[2]).Run().ExpectReady().ExpectWarning("TEAM is neither a setting").ExpectWarning("writes to one repository")
	object.Equal(t, state(p), want)
	object.Equal(t, []any{shop.At(p, "cluster", "spec.general.pluginsList"), shop.At(p, "cluster", "spec.nodePools.0.resources")},
		"[[analysis-icu, repository-s3], {requests: {cpu: 500m, memory: 3Gi}, limits: {memory: 4Gi}}]")

	p, stored = released(t)
	p.WithInput("claims: {allow: [basePath, env.any]}").Edit("{nodes: null, storage: null, pools: null}").Run().ExpectReady()
	object.Equal(t, state(p), want)
	object.Equal(t, object.Data(p.Composed("connection"))["password"], object.Data(stored[2])["password"])
}

func TestAClusterThatVanishesInTheMiddleOfAReconcileIsReattached(t *testing.T) {
	p := shop.Running(t, "{}")
	password := object.Data(p.Composed("connection"))["password"]
	object.Patch(p.Composed("cluster"), "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}")
	p.Call().Delete(clusterID).Apply().Run().ExpectReady()
	object.Equal(t, []any{object.Data(p.Composed("connection"))["password"], shop.At(p, "cluster", "spec.bootstrap.env.0.value")}, "["+password+", none.invalid]")
}
