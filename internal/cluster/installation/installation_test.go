package installation_test

import (
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	installer "github.com/functionopensearch/function-opensearch/internal/operator"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

func TestAUsageThatOutlivesItsClusterServesTheNext(t *testing.T) {
	p := shop.Running(t, "{}")
	lingering := object.Patch(p.Composed("operator-usage").DeepCopy(), "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z', ownerReferences: null}")
	p.DeleteXR().Add(lingering).Create(shop.XR("{}")).Run().ExpectReady()

	p.Add(object.Patch(lingering, "spec: {of: {resourceRef: {name: another}}}")).Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonWaitingForDeletion, "search-operator")

	if p.Delete("Usage shop/search-operator").Run().ExpectReady().Composed("operator-usage") == nil {
		t.Error("nothing keeps the operator")
	}
}

func TestAClusterWaitsForItsOperator(t *testing.T) {
	const crd = "CustomResourceDefinition opensearchclusters.opensearch.org"
	p := shop.Live(t)
	definition := p.Get(crd)
	p.Delete(shop.Operator, crd).Create(shop.XR("{}"))
	shop.ExpectNoCluster(t, p.Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonWaitingForOperator, "Create an XOpenSearchOperator"))

	p.Add(definition, object.Composite(v1alpha1.KindOperator, "opensearch-operator", "{}"))
	shop.ExpectNoCluster(t, p.Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonWaitingForOperator, shop.Operator))

	p.Add(sim.Installation("opensearch-operator", "{}")).Run().ExpectReady()
	object.Patch(p.Get(shop.Operator), "status: {ready: false, failed: true, reason: ReleaseFailed, message: It broke.}")
	p.Run().ExpectReady().ExpectWarning(shop.Operator + " is not ready")
}

func TestAnOperatorFromElsewhereIsAWarning(t *testing.T) {
	p := shop.Live(t).Delete(shop.Operator, "CompositeResourceDefinition xopensearchoperators.opensearch.fn.crossplane.io", "CustomResourceDefinition xopensearchoperators.opensearch.fn.crossplane.io")
	p.Create(shop.XR("{}")).Run().ExpectReady().ExpectWarning("No XOpenSearchOperator watches namespace shop").ExpectKeys("cluster", "connection", "record")
	if asked := strings.Join(p.Asked(), ","); strings.Contains(asked, "CustomResourceDefinition") {
		t.Errorf("a Ready cluster asked for %s", asked)
	}
}

func TestAClusterUsesTheInstallationThatWatchesIt(t *testing.T) {
	p := shop.Live(t).Delete(shop.Operator).Add(sim.Installation("a", "{watchNamespaces: [bank]}"), sim.Installation("b", "{watchNamespaces: [shop], namespace: ops}"))
	p.Create(shop.XR("{profile: production}")).Run().ExpectReady()
	object.Equal(t, shop.At(p, "operator-usage", "spec"), `{of: {apiVersion: opensearch.fn.crossplane.io/v1alpha1, kind: XOpenSearchOperator, resourceRef: {name: b, namespace: ""}},
		by: {apiVersion: opensearch.org/v1, kind: OpenSearchCluster, resourceRef: {name: search}}}`)
	object.Equal(t, shop.At(p, "network-policy", "spec.ingress.1.from"), "[{podSelector: {}}, {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ops}}}]")
}

func TestClustersFollowWhatRunsAndNotARefusedEdit(t *testing.T) {
	p := shop.Live(t)
	installed := p.Beside(sim.Of(installer.Compose), object.Composite(v1alpha1.KindOperator, "opensearch-operator", "{namespace: ops}")).Run().ExpectReady()
	installed.Edit("{namespace: other, podSecurity: restricted, watchNamespaces: [bank], installer: olm}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSpecRefused)
	object.Equal(t, object.At(installed.XR, "status.running"), "{namespace: ops, installer: flux, podSecurity: baseline}")

	p.Create(shop.Claim("{networkPolicy: {enabled: true}}")).Run().ExpectReady()
	object.Equal(t, []any{shop.At(p, "network-policy", "spec.ingress.1.from.1.namespaceSelector.matchLabels"), shop.At(p, "cluster", "spec.general.securityContext"), p.Status().Warnings},
		"[{kubernetes.io/metadata.name: ops}, null, null]")
}
