package metadata_test

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

const (
	volume = "PersistentVolumeClaim shop/data-search-nodes-2"
	record = "Secret shop/search-record"
)

func TestKeysThatOthersRelyOnAreRefused(t *testing.T) {
	causes := map[string]string{
		"{podMetadata: {labels: {'a b': c}}}":                                        "spec.podMetadata.labels[a b]: is not a valid key",
		"{podMetadata: {annotations: {volume.beta.kubernetes.io/storage-class: a}}}": "spec.podMetadata.annotations[volume.beta.kubernetes.io/storage-class]: relies on",
		"{podMetadata: {annotations: {opensearch.fn.crossplane.io/pods: a}}}":        "spec.podMetadata.annotations[opensearch.fn.crossplane.io/pods]: relies on",
		"{profile: production, storage: {deleteWithCluster: true}}":                  "spec.storage.deleteWithCluster: only for the development profile",
	}
	// Whatever we or the operator label a pod with.
	p := shop.Running(t, "{}")
	labels := model.Overlaid(p.Get("Pod shop/search-nodes-0").GetLabels(), object.As[map[string]string](object.At(p.Job("watch"), "spec.template.metadata.labels")), map[string]string{upstream.DashboardsLabel: "", "opensearch.role": ""})
	for key := range labels {
		if key != "sidecar.istio.io/inject" {
			causes["{podMetadata: {labels: {"+key+": a}}}"] = "spec.podMetadata.labels[" + key + "]: relies on"
		}
	}
	shop.ExpectRefusals(t, causes)
}

func TestATeamSetsOnlyTheKeysThatThePlatformLists(t *testing.T) {
	p := shop.Live(t).WithInput("{claims: {podMetadataKeys: [team]}, defaults: {podMetadata: {annotations: {iam.amazonaws.com/role: search}}}}")
	p.Create(shop.Claim("{podMetadata: {labels: {team: shop}}}")).Run().ExpectReady()
	p.Edit("{podMetadata: {annotations: {iam.amazonaws.com/role: admin}}}").ExpectRefused("spec.podMetadata.annotations[iam.amazonaws.com/role]: claims.podMetadataKeys")
}

func TestEveryPodAndVolumeHasTheMetadata(t *testing.T) {
	p := shop.Live(t).WithInput("{environment: {commonLabels: {service: search, app.kubernetes.io/name: mine}}}")
	p.Create(shop.XR("{podMetadata: {labels: {team: shop}, annotations: {note: $(a)}}, dashboards: {enabled: true}, " + shop.Scheduled + "}")).Run().ExpectReady()
	for _, meta := range []any{
		shop.At(p, "cluster", "spec.nodePools.0"), shop.At(p, "cluster", "spec.bootstrap"), shop.At(p, "cluster", "spec.dashboards"), object.At(p.Get(volume), "metadata"),
		object.At(p.Job("watch"), "spec.template.metadata"), shop.At(p, "snapshot-schedule", "spec.jobTemplate.spec.template.metadata"),
	} {
		if got := object.As[upstream.Metadata](meta); got.Labels["team"] != "shop" || got.Labels["service"] != "search" || got.Labels["app.kubernetes.io/name"] == "mine" || got.Annotations["note"] != "$(a)" {
			t.Errorf("got %v", got)
		}
	}
	object.Equal(t, shop.At(p, "cluster", "spec.security.config.updateJob.labels.team"), "shop")

	// The platform's labels would restart every node, so they wait for a revision.
	object.Patch(p.Input, "environment: {commonLabels: {service: other}}")
	object.Equal(t, shop.At(p.Run().ExpectReady().ExpectWarning("newer values"), "cluster", "spec.nodePools.0.labels.service"), "search")
}

func TestAChangeReachesTheVolumesAndNotTheirTemplate(t *testing.T) {
	p := shop.Running(t, "{podMetadata: {labels: {team: shop, old: a}}}")
	template := shop.At(p, "cluster", "spec.nodePools.0.persistence")
	object.Patch(p.Get(volume), "metadata: {labels: {backup: daily}}")
	p.Edit("{nodes: 4, podMetadata: {labels: {team: books, old: null}}}").Run().ExpectReady()
	object.Equal(t, shop.At(p, "cluster", "spec.nodePools.0.persistence"), model.JSON(template))
	const operators = "opensearch.org/opensearch-cluster: search, opensearch.org/opensearch-nodepool: nodes"
	object.Equal(t, p.Get(volume).GetLabels(), "{team: books, backup: daily, "+operators+"}")
	object.Equal(t, p.Get("PersistentVolumeClaim shop/data-search-nodes-3").GetLabels(), "{team: books, "+operators+"}")

	p.Edit("{podMetadata: null}").Run().ExpectReady()
	object.Equal(t, []any{p.Get(volume).GetLabels(), len(p.Get(volume).GetAnnotations()), p.Jobs()}, "[{backup: daily, "+operators+"}, 0, [watch]]")
}

func TestDashboardsIsReplacedForNewLabels(t *testing.T) {
	const id = "Deployment shop/search-dashboards"
	p := shop.Running(t, "{dashboards: {enabled: true}}")
	deployment := object.New("apps/v1", "Deployment", "shop/search-dashboards", "spec: {selector: {matchLabels: {opensearch.cluster.dashboards: search}}}")
	deployment.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(p.Composed("cluster"), p.Composed("cluster").GroupVersionKind())})
	if p.Add(deployment).Run().ExpectReady().Get(id) == nil || p.Edit("{podMetadata: {labels: {team: shop}}}").Run().ExpectReady().Get(id) != nil {
		t.Error("the Deployment went too soon, or not at all")
	}
}

func disposable(t *testing.T) *sim.Plane {
	t.Helper()
	return shop.Live(t).Create(shop.Claim("{storage: {deleteWithCluster: true}}")).Run().ExpectReady()
}

func TestVolumesGoWithTheXRAndAtNoOtherTime(t *testing.T) {
	p := disposable(t).Edit("{pools: [{name: a, nodes: 1}]}").Run()
	uid := p.Get(volume).GetUID()
	p.Edit("{pools: [{name: a, nodes: 0}]}").Run().Edit("{stopped: true}").Run().Edit("{stopped: null}").Run().Delete("OpenSearchCluster shop/search").Run().ExpectReady()
	if p.Get(volume).GetUID() != uid || p.Get("PersistentVolumeClaim shop/data-search-a-0") == nil {
		t.Fatal("a volume went")
	}
	for _, id := range p.DeleteXR().IDs() {
		if strings.Contains(id, "search-") && strings.Contains(id, " shop/") {
			t.Errorf("%s is left", id)
		}
	}
}

func TestVolumesCanBeKeptAfterAll(t *testing.T) {
	for _, edits := range [][]string{
		{"{storage: {deleteWithCluster: null}}"},
		{"{storage: {deleteWithCluster: false, size: 1Gi}}"},
		{"{stopped: true}", "{storage: {deleteWithCluster: null}}"},
	} {
		p := disposable(t)
		for _, edit := range edits {
			p.Edit(edit).Run()
		}
		if p.DeleteXR(); p.Get(volume) == nil || p.Get(record) == nil {
			t.Errorf("after %s, the volumes or the record went", edits)
		}
	}
}
