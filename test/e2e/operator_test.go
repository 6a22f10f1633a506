//go:build e2e

package e2e

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/schemas"
)

var (
	installation = kube.Ref(upstream.InstallationKind, "opensearch-operator")
	release      = kube.Ref(upstream.HelmReleaseKind, "opensearch-operator-system/opensearch-operator")
	chartCRD     = object.New("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.test", "")
	chartRole    = object.New("rbac.authorization.k8s.io/v1", "ClusterRole", "opensearch-operator", "")
)

func (p *plane) testInstall(t *testing.T) {
	early := p.create(t, v1alpha1.KindClaim, "early", "{users: [{name: app, indices: [a]}]}")
	p.Expect(t, early, installing, v1alpha1.ReasonWaitingForOperator, "there is no CRD opensearchclusters.opensearch.org")

	first, second := object.Composite(v1alpha1.KindBootstrap, "first", "{}"), object.Composite(v1alpha1.KindBootstrap, "second", "{}")
	p.Apply(t, first)
	p.Expect(t, first, failed, v1alpha1.ReasonChartUnavailable, "Check spec.repositoryURL")
	p.Apply(t, second)

	p.Edit(t, installation, "{repositoryURL: '"+p.charts+"', customValues: {broken: true}}")
	p.Expect(t, second, failed, v1alpha1.ReasonReleaseFailed, "broken on purpose")
	p.Expect(t, early, failed, v1alpha1.ReasonWaitingForOperator, "broken on purpose")
	p.Edit(t, installation, "{customValues: null}")
	object.Equal(t, []string{p.ExpectReady(t, first).Version, p.ExpectReady(t, second).Version}, "[3.0.14, 3.0.14]")
	p.startOperator(t)
	p.ExpectReady(t, early)

	p.Edit(t, installation, "{version: 9.9.9}")
	object.Equal(t, p.Expect(t, installation, failed, v1alpha1.ReasonChartUnavailable, "9.9.9").Version, "3.0.14")
	p.Edit(t, installation, "{version: null, installer: olm, repositoryURL: null}")
	p.ExpectRefused(t, installation, "would uninstall the operator")
	p.Edit(t, installation, "{installer: null, repositoryURL: '"+p.charts+"'}")
	p.ExpectReady(t, installation)

	rival := object.Composite(v1alpha1.KindOperator, "rival", "{namespace: rival}")
	p.Apply(t, rival)
	p.ExpectRefused(t, rival, "XOpenSearchOperator opensearch-operator already watches")
	p.Delete(t, rival)

	before := p.Get(release)
	p.Delete(t, first, client.PropagationPolicy("Foreground"))
	p.Delete(t, second)
	p.AwaitField(t, installation, "metadata.ownerReferences", "[{apiVersion: v1, kind: Namespace, name: kube-system, uid: "+string(p.Get(object.Namespace("kube-system")).GetUID())+"}]")
	p.ExpectReady(t, installation)
	if after := p.Get(release); after.GetUID() != before.GetUID() || after.GetGeneration() != before.GetGeneration() {
		t.Error("deleting the bootstraps changed the release")
	}
}

func (p *plane) testUninstall(t *testing.T) {
	p.ExpectUndeletable(t, installation, "in-use")

	p.pause("early")
	p.mayDelete(p.List(upstream.ClusterKind, "")...)
	p.mayDelete(p.List(compose.Namespace, "")...)
	for _, kind := range []string{v1alpha1.KindClaim, v1alpha1.KindInstance, v1alpha1.KindCluster} {
		for _, o := range p.List(compose.Kind{APIVersion: v1alpha1.APIVersion, Name: kind}, "") {
			if object.At(o, "spec.claimRef") == nil {
				p.Edit(t, o, "{deletionProtection: false}")
				p.BeginDelete(t, o)
			}
		}
	}
	for _, cluster := range p.List(upstream.ClusterKind, "") {
		if cluster.GetNamespace() != "early" {
			p.AwaitGone(t, cluster)
		}
	}
	for _, usage := range p.List(usageKind, "") {
		if usage.GetNamespace() != "early" && object.Text(usage, "spec.of.kind") == v1alpha1.KindOperator {
			p.AwaitGone(t, usage)
		}
	}
	// The last cluster is terminating, and needs the operator for its finalizer.
	p.ExpectUndeletable(t, installation, "in-use by 1 usage")
	p.resume("early")

	p.mayDelete(release)
	p.Delete(t, installation)
	p.AwaitGone(t, release, chartRole, object.Namespace(upstream.DefaultOperatorNamespace))
	if crd := p.Get(chartCRD); crd == nil || crd.GetDeletionTimestamp() != nil {
		t.Error("the uninstall took the chart's CRD")
	}
}

var usageKind = compose.Kind{APIVersion: "protection.crossplane.io/v1beta1", Name: "Usage"}

// OLM itself needs a kubelet, so this plays it against its real CRDs.
func (p *plane) testOLM(t *testing.T) {
	xr := object.Patch(object.Read("example/olm/xr.yaml")[0], "spec: {namespace: olm-operator}")
	p.Apply(t, xr)
	p.Expect(t, xr, failed, v1alpha1.ReasonCRDMissing, "Operator Lifecycle Manager")
	for _, plural := range []string{"operatorgroups", "subscriptions", "installplans", "clusterserviceversions"} {
		p.Apply(t, schemas.CRDs("operators.coreos.com", plural)...)
	}

	plan := object.Patch(kube.Ref(upstream.InstallPlanKind, "olm-operator/install-1"), "spec: {approval: Manual, approved: false, clusterServiceVersionNames: [operator.v3.0.0]}")
	p.Apply(t, plan)
	p.PatchStatus(t, plan, "status: {phase: RequiresApproval, catalogSources: []}")
	p.PatchStatus(t, kube.Ref(upstream.SubscriptionKind, "olm-operator/opensearch-operator"), "status: {lastUpdated: '2026-01-01T00:00:00Z', currentCSV: operator.v3.0.0, installPlanRef: {name: install-1}}")
	p.Expect(t, xr, installing, v1alpha1.ReasonApprovalRequired, "patch installplan install-1")

	p.Edit(t, plan, "{approved: true}")
	bundle := object.Patch(kube.Ref(upstream.CSVKind, "olm-operator/operator.v3.0.0"), `spec: {displayName: a, version: 3.0.0, install: {strategy: deployment},
		customresourcedefinitions: {owned: [{name: opensearchclusters.opensearch.org, version: v1, kind: OpenSearchCluster}]}}`)
	p.Apply(t, bundle)
	p.PatchStatus(t, bundle, "status: {phase: Succeeded}")
	object.Equal(t, p.ExpectReady(t, xr).Version, "3.0.0")
}
