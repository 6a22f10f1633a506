package operator_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func TestThePhaseFollowsOLM(t *testing.T) {
	const olm, namespace = "operators.coreos.com/v1alpha1", "opensearch-operator-system/"
	plan := func(phase string) *object.Object {
		return object.New(olm, "InstallPlan", namespace+"install-1", "{spec: {clusterServiceVersionNames: [operator.v3.0.0]}, status: {phase: %s}}", phase)
	}
	bundle := func(group, phase string) *object.Object {
		return object.New(olm, "ClusterServiceVersion", namespace+"operator.v3.0.0",
			"{spec: {version: 3.0.0, customresourcedefinitions: {owned: [{name: opensearchclusters.%s, version: v1}]}}, status: {phase: %s}}", group, phase)
	}
	p := live(t).Create(xr("{installer: olm, olm: {installPlanApproval: Manual}}")).Settle().Expect(installing, v1alpha1.ReasonInstalling, "resolving")

	object.Patch(p.Composed("subscription"), `status: {conditions: [{type: ResolutionFailed, status: "True", message: no such package}]}`)
	p.Settle().Expect(failed, v1alpha1.ReasonSubscriptionFailed, "no such package")

	object.Patch(p.Composed("subscription"), "status: {conditions: null, currentCSV: operator.v3.0.0, installPlanRef: {name: install-1}}")
	p.Add(plan("RequiresApproval")).Settle().Expect(installing, v1alpha1.ReasonApprovalRequired, "to install operator.v3.0.0", "patch installplan install-1")
	p.Add(plan("Failed")).Settle().Expect(failed, v1alpha1.ReasonSubscriptionFailed, "install-1")
	p.Add(plan("Complete"), bundle("opensearch.org", "Installing")).Settle().Expect(installing, v1alpha1.ReasonInstalling, "phase Installing")
	p.Add(bundle("opensearch.org", "Failed")).Settle().Expect(failed, v1alpha1.ReasonSubscriptionFailed)
	p.Add(bundle("opensearch.opster.io", "Succeeded")).Settle().Expect(failed, v1alpha1.ReasonBundleIncompatible, "does not serve opensearch.org/v1")
	object.Equal(t, p.Add(bundle("opensearch.org", "Succeeded")).Settle().ExpectReady().Status().Version, "3.0.0")
	p.Add(plan("RequiresApproval")).Settle().ExpectReady().ExpectWarning("needs approval")
	p.Edit("olm: {package: other}").ExpectRefused("spec.olm.package")
}

func TestANamespaceKeepsItsOneOperatorGroup(t *testing.T) {
	p := live(t).Add(object.New("operators.coreos.com/v1", "OperatorGroup", "shop/global", ""))
	p.Create(xr("{installer: olm, namespace: shop, createNamespace: false, watchNamespaces: [bank]}")).ExpectRefused("spec.watchNamespaces: OperatorGroup shop/global")
	p.Edit("{watchNamespaces: null}").Settle().ExpectKeys("subscription")
}
