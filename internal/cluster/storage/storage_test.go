package storage_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{storage: {size: 20}}":        `spec.storage.size: write it as "20Gi"`,
		"{storage: {size: 20GB}}":      `spec.storage.size: write it as "20Gi"`,
		"{storage: {size: 20 gi}}":     `spec.storage.size: write it as "20Gi"`,
		"{storage: {size: 100Mi}}":     "spec.storage.size: at least 1Gi",
		"{storage: null}":              "spec.storage.size: is required",
		"{storage: {storageClass: a}}": `spec.storage.storageClass: did you mean "storageClassName"`,
	})
}

func TestUnrecordedVolumesNeedAdoptTheirVersionAndTheirPassword(t *testing.T) {
	p := shop.Running(t, "{nodes: 4}").DeleteXR().Delete("Secret shop/search-record")
	p.Create(shop.XR("{}")).ExpectRefused("spec.adopt")
	p.Edit("{adopt: true}").ExpectRefused("spec.version: is required", "spec.adminCredentialsSecret", "spec.nodes: at least 4")
	p.Add(object.Secret("shop/old", "username", "admin", "password", "old"))
	p.Edit("{version: 3.2.0, nodes: 4, adminCredentialsSecret: {name: old}}").Run().ExpectReady()
}

func TestRetainedVolumesKeepHavingNoClass(t *testing.T) {
	const spec = "{pools: [{name: hot, nodes: 1}]}"
	p := shop.Running(t, spec).DeleteXR().WithInput("defaults: {storage: {storageClassName: fixed}}").Create(shop.XR(spec)).Run().ExpectReady()
	for _, i := range []string{"0", "1"} {
		object.Equal(t, shop.At(p, "cluster", "spec.nodePools."+i+".persistence.pvc"), "{accessModes: [ReadWriteOnce]}")
	}
}

func TestAMistypedStorageClassCanBeCorrected(t *testing.T) {
	shop.Live(t).Create(shop.XR("{storage: {storageClassName: fxed}}")).Settle().Edit("{storage: {storageClassName: fixed}}").Run().ExpectReady()
}

func TestTheBootstrapNodeNeedsADefaultClass(t *testing.T) {
	shop.Live(t).Delete("StorageClass standard").Create(shop.XR("{storage: {storageClassName: fixed}}")).Settle().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonStorageClassMissing, "search-bootstrap-data")
	shop.ExpectNoCluster(t, shop.Live(t).Delete("StorageClass standard").Create(shop.XR("{}")).Settle().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonStorageClassMissing))
}

func TestAFractionOfAByteIsNoShrink(t *testing.T) {
	for size, want := range map[string]string{"1.2Ti": "'1319413953332'", "1.001Gi": "'1074815566'", "1.5Ti": "1536Gi", "2.5G": "2500M", "2097152k": "2000Mi"} {
		p := shop.Running(t, "{storage: {size: "+size+"}}")
		object.Equal(t, shop.At(p.DeleteXR().Create(shop.XR("{storage: null}")).Run().ExpectReady(), "cluster", "spec.nodePools.0.diskSize"), want)
	}
}

func TestOnlyVolumesThatExistBindASpec(t *testing.T) {
	const smaller = "{pools: [{name: hot, nodes: 1, storage: {size: 5Gi}}]}"
	p := shop.Running(t, "{pools: [{name: hot, nodes: 1}]}").Edit("{pools: [{name: hot, nodes: 0}]}").Run().Edit("{pools: []}").Run()
	p.Edit(smaller).ExpectRefused("spec.pools[0].storage.size: or delete them")
	object.Equal(t, shop.At(p.Delete("PersistentVolumeClaim shop/data-search-hot-0").Run().ExpectReady(), "cluster", "spec.nodePools.1.diskSize"), "5Gi")

	p.DeleteXR().Delete("PersistentVolumeClaim shop/data-search-hot-0").Create(shop.XR("{pools: []}")).Run().ExpectReady()
	p.DeleteXR().Delete("PersistentVolumeClaim shop/data-search-nodes-0", "PersistentVolumeClaim shop/data-search-nodes-1", "PersistentVolumeClaim shop/data-search-nodes-2")
	p.WithInput("fixed: {version: 2.19.1}").Create(shop.XR("{storage: {size: 1Gi, storageClassName: fixed}}")).Run().ExpectReady()
}

func TestVolumesAreKnownByTheirNames(t *testing.T) {
	const other = "{opensearch.org/opensearch-cluster: search-hot}"
	for _, c := range []struct{ volume, labels, spec, cause string }{
		{"search-hot-nodes-0", other, "{poolName: hot-nodes}", "spec.poolName: belongs to the cluster search-hot"},
		{"search-hot-nodes-2", "{opster.io/opensearch-cluster: search-hot}", "{poolName: hot-nodes, adopt: true}", "spec.poolName: belongs to the cluster search-hot"},
		{"search-nodes-0", "{opster.io/opensearch-cluster: search}", "{}", "spec.adopt: set adopt to true"},
		{"search-old-7", "{opster.io/opensearch-cluster: search}", "{}", "spec.adopt: set adopt to true"},
		{"search-nodes-1", "{}", "{}", "spec.adopt: set adopt to true"},
	} {
		shop.Live(t).Add(shop.Volume(c.volume, c.labels)).Create(shop.XR(c.spec)).ExpectRefused(c.cause)
	}

	p := shop.Live(t).Add(shop.Volume("search-hot-nodes-1", other), shop.Volume("search-warm-0", "{}")).Create(shop.XR("{pools: [{name: hot-nodes, nodes: 1}]}")).Run().ExpectReady()
	p.Edit("{pools: [{name: hot-nodes, nodes: 2}]}").ExpectRefused("spec.pools[0].name: belongs to the cluster search-hot")
	p.Edit("{pools: [{name: hot-nodes, nodes: 1}, {name: warm, nodes: 1}]}").ExpectRefused("spec.pools[1].name: did not create")
	p.Edit("{adopt: true}").Run().ExpectReady()
}

func TestVolumesThatLostTheirLabelsStillHoldData(t *testing.T) {
	p := shop.Running(t, "{pools: [{name: hot, nodes: 2}]}").Add(shop.Volume("search-hot-0", "{}"))
	object.Patch(p.Get("PersistentVolumeClaim shop/data-search-hot-1"), "status: {phase: Pending}")
	p.Edit("{pools: []}").ExpectRefused("spec.pools: holds data")

	p = shop.Running(t, "{}").DeleteXR().Add(shop.Volume("search-nodes-0", "{}"), shop.Volume("search-nodes-1", "{}"), shop.Volume("search-nodes-2", "{}"))
	p.Create(shop.XR("{version: 3.2.0}")).ExpectRefused("spec.version: retained volumes")
}

func TestVolumesOutsideThePlatformsLimitsCanBeTakenBack(t *testing.T) {
	const limits = "limits: {storageClasses: [fixed], maxStorage: 5Gi}"
	p := shop.Running(t, "{}").DeleteXR().WithInput(limits).Create(shop.XR("{}")).Run().ExpectReady().ExpectWarning("platform's classes").ExpectWarning("limit of 5Gi")
	p.DeleteXR().Delete("Secret shop/search-record").Add(object.Secret("shop/old", "username", "admin", "password", "old"))
	p.Create(shop.XR("{adopt: true, version: 3.5.0, adminCredentialsSecret: {name: old}}")).Run().ExpectReady()
	p.Edit("{pools: [{name: hot, nodes: 1}]}").ExpectRefused("spec.pools[0].storage.size", "spec.pools[0].storage.storageClassName")
}

func TestAVolumeThatWasNeverBoundExcusesNothing(t *testing.T) {
	p := shop.Live(t).Add(object.Patch(shop.Volume("search-nodes-0", "{}"), "status: {phase: Pending}")).WithInput("limits: {maxStorage: 5Gi}")
	p.Create(shop.Claim("{adopt: true, version: 3.5.0, adminCredentialsSecret: {name: old}}")).ExpectRefused("spec.storage.size: limit of 5Gi")
}
