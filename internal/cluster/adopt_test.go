package cluster_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// handWritten is the recording, with all that the operator filled in.
func handWritten(t *testing.T, patch string) *sim.Plane {
	t.Helper()
	existing := object.Patch(standin.Recorded("cluster-ready"), "metadata: {namespace: shop}")
	return live(t).Add(object.Patch(existing, patch)).Add(standin.Volumes(existing)...).Create(claim("{adopt: true, storage: null}"))
}

func TestAdoptionKeepsTheClusterAndItsVolumes(t *testing.T) {
	p := handWritten(t, "").Run().ExpectReady()
	object.Equal(t, []any{p.Composed("cluster").GetUID(), at(p, "cluster", "spec.nodePools.0.diskSize"), at(p, "cluster", "spec.nodePools.0.persistence.pvc.storageClass")},
		"[384f405b-c491-4d27-853b-57d8472e6b42, 20Gi, local-path]")
}

func TestAdoptionRefusesWhatWouldBeLost(t *testing.T) {
	for patch, cause := range map[string]string{
		"spec: {general: {additionalConfig: {a.b: c}}}":                     "spec.adopt: spec.general.additionalConfig.a.b of OpenSearchCluster shop/search would be dropped",
		"spec: {general: {serviceName: other}}":                             "spec.adopt: spec.general.serviceName of OpenSearchCluster shop/search would be changed",
		"spec: {security: {config: {securityConfigSecret: {name: mine}}}}":  "spec.adopt: securityConfigSecret.name",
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
	running(t, "{}").Create(claim("{adopt: true}")).
		ExpectRefused("spec.name: Secret shop/search-record already exists and belongs to XOpenSearchCluster//search", "spec.name: OpenSearchCluster shop/search", "spec.name", "spec.name")
}
