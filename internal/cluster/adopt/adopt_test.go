package adopt_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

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
		{"{" + shop.CertManager + "}", object.Secret("shop/search-http-tls"), "spec.tls.secretName: cert-manager would overwrite"},
		{"{users: [{name: app, indices: [a]}]}", object.Secret("shop/search-app-connection"), "spec.users[0].name: already exists"},
		{"{}", object.New("v1", "PersistentVolumeClaim", "shop/data-search-nodes-0", "metadata: {labels: {opensearch.org/opensearch-cluster: search}}"), "spec.adopt: no record"},
		{"{}", object.Patch(object.Namespace("shop"), "metadata: {annotations: {opensearch.fn.crossplane.io/owner: XOpenSearchCluster//other}}"), "spec.namespace: whose deletion would take"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			shop.Live(t).Add(c.existing).Create(shop.XR(c.spec)).ExpectRefused(c.cause).ExpectKeys()
		})
	}
}

func TestAPasswordThatTheOperatorLeftBehindBlocksNothing(t *testing.T) {
	stray := object.Secret("shop/search-admin-password", "username", "admin", "password", "stray")
	p := shop.Running(t, "{}")
	password := object.Data(p.Composed("connection"))["password"]
	p.DeleteXR().Add(stray).Create(shop.XR("{}")).ExpectRefused("spec.name: would overwrite Secret shop/search-admin-password")

	p.Add(object.Patch(stray, "metadata: {annotations: {opensearch.org/last-applied: UEsDB}}")).Run().ExpectReady()
	object.Equal(t, object.Data(p.Composed("connection"))["password"], password)

	p.DeleteXR().Delete("Secret shop/search-record").Add(stray).Create(shop.XR("{}")).ExpectRefused("spec.name: would overwrite", "spec.adopt")
}

// handWritten is the recording, with all that the operator filled in.
func handWritten(t *testing.T, patch string) *sim.Plane {
	t.Helper()
	existing := object.Patch(standin.Recorded("cluster-ready"), "metadata: {namespace: shop}")
	return shop.Live(t).Add(object.Patch(existing, patch)).Add(standin.Volumes(existing)...).Create(shop.Claim("{adopt: true, storage: null}"))
}

func TestAdoptionKeepsTheClusterAndItsVolumes(t *testing.T) {
	p := handWritten(t, "").Run().ExpectReady()
	object.Equal(t, []any{p.Composed("cluster").GetUID(), shop.At(p, "cluster", "spec.nodePools.0.diskSize"), shop.At(p, "cluster", "spec.nodePools.0.persistence.pvc.storageClass")},
		"[384f405b-c491-4d27-853b-57d8472e6b42, 20Gi, local-path]")
}

func TestAdoptionRefusesWhatWouldBeLost(t *testing.T) {
	for patch, cause := range map[string]string{
		"spec: {general: {additionalConfig: {a.b: c}}}":                     "spec.adopt: spec.general.additionalConfig.a.b of OpenSearchCluster shop/search is \"c\", and would be dropped; set spec.settings[a.b]",
		"spec: {general: {serviceName: other}}":                             "spec.adopt: spec.general.serviceName of OpenSearchCluster shop/search is \"other\", and would be changed to \"search\"",
		"spec: {general: {additionalConfig: {a.password: hunter2}}}":        "spec.adopt: is (hidden), and",
		"spec: {security: {config: {securityConfigSecret: {name: mine}}}}":  "spec.adopt: put its logins in spec.users",
		"spec: {security: {tls: {http: null}}}":                             "spec.adopt: turning TLS on",
		"metadata: {labels: {kustomize.toolkit.fluxcd.io/name: apps}}":      "spec.adopt: Flux manages",
		"metadata: {annotations: {argocd.argoproj.io/tracking-id: apps:a}}": "spec.adopt: Prune=false",
	} {
		t.Run(patch, func(t *testing.T) { handWritten(t, patch).ExpectRefused(cause) })
	}
	handWritten(t, "").Edit("{storage: {size: 10Gi}}").ExpectRefused("spec.storage.size: cannot shrink")
	handWritten(t, "").Add(object.New("opensearch.opster.io/v1", "OpenSearchCluster", "shop/search", "")).ExpectRefused("spec.adopt: legacy group")
	handWritten(t, "").Add(object.New("v1", "PersistentVolumeClaim", "shop/data-search-old-0", "metadata: {labels: {opensearch.org/opensearch-cluster: search}}")).
		ExpectRefused("spec.pools: data-search-old-0 would be left behind")
}

func TestAdoptionNeverTakesAnotherXRsCluster(t *testing.T) {
	shop.Running(t, "{}").Create(shop.Claim("{adopt: true}")).
		ExpectRefused("spec.name: Secret shop/search-record already exists and belongs to XOpenSearchCluster//search", "spec.name: OpenSearchCluster shop/search", "spec.name", "spec.name")
}

func TestAClusterOutsideThePlatformsLimitsCanBeAdopted(t *testing.T) {
	p := handWritten(t, "").WithInput("limits: {storageClasses: [fixed], maxStorage: 5Gi, versions: [3.5.x]}").Run().ExpectReady().ExpectWarning("platform's classes")
	p.Edit("{version: 3.3.0}").ExpectRefused("spec.version: platform's versions")
}

func TestAdoptionKeepsMmapAsItWas(t *testing.T) {
	for patch, want := range map[string]string{
		"spec: {general: {setVMMaxMapCount: true, additionalConfig: null}}":                             "[true, null]",
		"spec: {general: {setVMMaxMapCount: false, additionalConfig: null}}":                            "[false, null]",
		"spec: {general: {setVMMaxMapCount: true, additionalConfig: {node.store.allow_mmap: 'false'}}}": "[false, 'false']",
	} {
		p := handWritten(t, patch).Run().ExpectReady().Edit("{adopt: null, heap: 60%}").Run().ExpectReady()
		settings := object.As[map[string]any](shop.At(p, "cluster", "spec.general.additionalConfig"))
		object.Equal(t, []any{shop.At(p, "cluster", "spec.general.setVMMaxMapCount"), settings["node.store.allow_mmap"]}, want)
	}
	handWritten(t, "spec: {general: {setVMMaxMapCount: true, additionalConfig: null}}").WithInput("defaults: {podSecurity: baseline}").ExpectRefused("spec.podSecurity: would turn off mmap").
		Edit("{settings: {node.store.allow_mmap: 'false'}}").Run().ExpectReady()
}

func TestAdoptionNeverMovesARepository(t *testing.T) {
	const snapshots = "{snapshots: {repository: s, bucket: backups, basePath: shop/old, credentialsSecret: {name: s3}}, settings: {s3.client.default.endpoint: 'minio.test:9000'}}"
	handWritten(t, "spec: {general: {additionalConfig: {s3.client.default.endpoint: 'minio.test:9000'}, snapshotRepositories: [{name: s, type: s3, settings: {bucket: backups}}]}}").
		Edit(snapshots).ExpectRefused("spec.adopt: base_path", "spec.adopt: is \"https://minio.test:9000\", and would be changed")
}
