//go:build e2e

package e2e

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/schemas"
)

var (
	installation = ref(upstream.InstallationKind, "opensearch-operator")
	release      = ref(upstream.HelmReleaseKind, "opensearch-operator-system/opensearch-operator")
	chartCRD     = object.New("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.test", "")
	chartRole    = object.New("rbac.authorization.k8s.io/v1", "ClusterRole", "opensearch-operator", "")
)

func (p *plane) testInstall(t *testing.T) {
	early := p.create(t, v1alpha1.KindClaim, "early", "{users: [{name: app, indices: [a]}]}")
	p.expect(t, early, installing, v1alpha1.ReasonWaitingForOperator, "there is no CRD opensearchclusters.opensearch.org")

	first, second := object.Composite(v1alpha1.KindBootstrap, "first", "{}"), object.Composite(v1alpha1.KindBootstrap, "second", "{}")
	p.apply(t, first)
	p.expect(t, first, failed, v1alpha1.ReasonChartUnavailable, "Check spec.repositoryURL")
	p.apply(t, second)

	p.edit(t, installation, "{repositoryURL: '"+p.charts+"', customValues: {broken: true}}")
	p.expect(t, second, failed, v1alpha1.ReasonReleaseFailed, "broken on purpose")
	p.expect(t, early, failed, v1alpha1.ReasonWaitingForOperator, "broken on purpose")
	p.edit(t, installation, "{customValues: null}")
	object.Equal(t, []string{p.expectReady(t, first).Version, p.expectReady(t, second).Version}, "[3.0.2, 3.0.2]")
	p.startOperator(t)
	p.expectReady(t, early)

	p.edit(t, installation, "{version: 9.9.9}")
	object.Equal(t, p.expect(t, installation, failed, v1alpha1.ReasonChartUnavailable, "9.9.9").Version, "3.0.2")
	p.edit(t, installation, "{version: null, installer: olm, repositoryURL: null}")
	p.expectRefused(t, installation, "would uninstall the operator")
	p.edit(t, installation, "{installer: null, repositoryURL: '"+p.charts+"'}")
	p.expectReady(t, installation)

	rival := object.Composite(v1alpha1.KindOperator, "rival", "{namespace: rival}")
	p.apply(t, rival)
	p.expectRefused(t, rival, "XOpenSearchOperator opensearch-operator already watches")
	p.delete(t, rival)

	before := p.get(release)
	p.delete(t, first, client.PropagationPolicy("Foreground"))
	p.delete(t, second)
	p.awaitField(t, installation, "metadata.ownerReferences", "[{apiVersion: v1, kind: Namespace, name: kube-system, uid: "+string(p.get(object.Namespace("kube-system")).GetUID())+"}]")
	p.expectReady(t, installation)
	if after := p.get(release); after.GetUID() != before.GetUID() || after.GetGeneration() != before.GetGeneration() {
		t.Error("deleting the bootstraps changed the release")
	}
}

func (p *plane) testUninstall(t *testing.T) {
	p.expectUndeletable(t, installation, "in-use")

	p.pause("early")
	p.mayDelete(p.list(upstream.ClusterKind, "")...)
	p.mayDelete(p.list(compose.Namespace, "")...)
	for _, kind := range []string{v1alpha1.KindClaim, v1alpha1.KindInstance, v1alpha1.KindCluster} {
		for _, o := range p.list(compose.Kind{APIVersion: v1alpha1.APIVersion, Name: kind}, "") {
			if object.At(o, "spec.claimRef") == nil {
				p.edit(t, o, "{deletionProtection: false}")
				p.beginDelete(t, o)
			}
		}
	}
	for _, cluster := range p.list(upstream.ClusterKind, "") {
		if cluster.GetNamespace() != "early" {
			p.awaitGone(t, cluster)
		}
	}
	for _, usage := range p.list(usageKind, "") {
		if usage.GetNamespace() != "early" && object.Text(usage, "spec.of.kind") == v1alpha1.KindOperator {
			p.awaitGone(t, usage)
		}
	}
	// The last cluster is terminating, and needs the operator for its finalizer.
	p.expectUndeletable(t, installation, "in-use by 1 usage")
	p.resume("early")

	p.mayDelete(release)
	p.delete(t, installation)
	p.awaitGone(t, release, chartRole, object.Namespace(upstream.DefaultOperatorNamespace))
	if crd := p.get(chartCRD); crd == nil || crd.GetDeletionTimestamp() != nil {
		t.Error("the uninstall took the chart's CRD")
	}
}

var usageKind = compose.Kind{APIVersion: "protection.crossplane.io/v1beta1", Name: "Usage"}

// OLM itself needs a kubelet, so this plays it against its real CRDs.
func (p *plane) testOLM(t *testing.T) {
	xr := object.Patch(object.Read("example/olm/xr.yaml")[0], "spec: {namespace: olm-operator}")
	p.apply(t, xr)
	p.expect(t, xr, failed, v1alpha1.ReasonCRDMissing, "Operator Lifecycle Manager")
	for _, plural := range []string{"operatorgroups", "subscriptions", "installplans", "clusterserviceversions"} {
		p.apply(t, schemas.CRDs("operators.coreos.com", plural)...)
	}

	plan := object.Patch(ref(upstream.InstallPlanKind, "olm-operator/install-1"), "spec: {approval: Manual, approved: false, clusterServiceVersionNames: [operator.v3.0.0]}")
	p.apply(t, plan)
	p.patchStatus(t, plan, "status: {phase: RequiresApproval, catalogSources: []}")
	p.patchStatus(t, ref(upstream.SubscriptionKind, "olm-operator/opensearch-operator"), "status: {lastUpdated: '2026-01-01T00:00:00Z', currentCSV: operator.v3.0.0, installPlanRef: {name: install-1}}")
	p.expect(t, xr, installing, v1alpha1.ReasonApprovalRequired, "patch installplan install-1")

	p.edit(t, plan, "{approved: true}")
	bundle := object.Patch(ref(upstream.CSVKind, "olm-operator/operator.v3.0.0"), `spec: {displayName: a, version: 3.0.0, install: {strategy: deployment},
		customresourcedefinitions: {owned: [{name: opensearchclusters.opensearch.org, version: v1, kind: OpenSearchCluster}]}}`)
	p.apply(t, bundle)
	p.patchStatus(t, bundle, "status: {phase: Succeeded}")
	object.Equal(t, p.expectReady(t, xr).Version, "3.0.0")
}
