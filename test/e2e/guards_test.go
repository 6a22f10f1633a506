//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
)

// unchanged returns a check that nothing has written to some objects since, but for the steps' journal.
func (p *plane) unchanged(t *testing.T, objects ...*object.Object) func() {
	t.Helper()
	state := func() (states []any) {
		for _, o := range objects {
			states = append(states, object.Patch(p.Await(t, o), "metadata: {managedFields: null, resourceVersion: null, annotations: {opensearch.fn.crossplane.io/steps: null}}").Object)
		}
		return states
	}
	before := state()
	return func() {
		t.Helper()
		if diff := cmp.Diff(before, state()); diff != "" {
			t.Errorf("-before +after:\n%s", diff)
		}
	}
}

func (p *plane) testUnsafeEdits(t *testing.T) {
	o := p.running(t, v1alpha1.KindInstance, "edits", "{version: 2.19.1, storage: {storageClassName: fixed}, networkPolicy: {enabled: true}}")
	check := p.unchanged(t, clusterIn("edits"), object.Secret("edits/search-record"), kube.Ref(upstream.NetworkPolicyKind, "edits/search-default"))
	for _, c := range []struct{ edit, cause, undo string }{
		{"{name: other}", "spec.name: cannot change", "{name: null}"},
		{"{poolName: other}", "spec.poolName: must stay nodes", "{poolName: null}"},
		{"{version: 4.0.0}", "cannot skip a major", "{version: 2.19.1}"},
		{"{storage: {size: 5Gi}}", "cannot shrink", "{storage: {size: 10Gi}}"},
		{"{storage: {size: 20Gi}}", "allowVolumeExpansion", "{storage: {size: 10Gi}}"},
		{"{storage: {storageClassName: standard}}", "existing volumes keep their class", "{storage: {storageClassName: fixed}}"},
	} {
		p.Edit(t, o, c.edit)
		object.Equal(t, p.ExpectRefused(t, o, c.cause).Health, "green")
		check()
		p.Edit(t, o, c.undo)
		p.ExpectReady(t, o)
	}
	check()

	p.Edit(t, o, "{version: 3.2.0}")
	p.ExpectReady(t, o, "OpenSearch 3.2.0")
	p.Edit(t, o, "{version: 2.19.1}")
	p.ExpectRefused(t, o, "cannot go down from 3.2.0")
}

func (p *plane) testNoTakeover(t *testing.T) {
	policy, secret := object.Patch(kube.Ref(upstream.NetworkPolicyKind, "taken/search-default"), "spec: {podSelector: {}}"), object.Secret("taken/search-connection", "a", "b")
	p.Apply(t, object.Namespace("taken"), policy, secret)
	check := p.unchanged(t, object.Namespace("taken"), policy, secret)
	xr := p.create(t, v1alpha1.KindCluster, "taken", "{lifecycle: owned-delete, networkPolicy: {enabled: true}}")
	p.ExpectRefused(t, xr, "Namespace taken already exists", "NetworkPolicy taken/search-default already exists", "Secret taken/search-connection already exists")
	p.Delete(t, xr)
	check()
	p.expectLeft(t, "taken", "search-connection", "search-default")
}

func (p *plane) testRace(t *testing.T) {
	p.Apply(t, object.Namespace("race"))
	var rivals []*object.Object
	for i := range 3 {
		rivals = append(rivals, object.Patch(composite(v1alpha1.KindCluster, "race", "{networkPolicy: {enabled: true}}"), fmt.Sprintf("metadata: {name: race-%d}", i)))
	}
	p.Apply(t, rivals...)
	winner := object.Text(p.Await(t, clusterIn("race")), "metadata.ownerReferences.0.name")
	for _, xr := range rivals {
		if xr.GetName() == winner {
			p.ExpectReady(t, xr)
			continue
		}
		p.ExpectRefused(t, xr, "XOpenSearchCluster//"+winner)
		p.Delete(t, xr)
	}
	for _, kind := range []compose.Kind{upstream.ClusterKind, upstream.NetworkPolicyKind} {
		object.Equal(t, p.List(kind, "race")[0].GetAnnotations()[compose.OwnerAnnotation], "XOpenSearchCluster//"+winner)
	}
}

func (p *plane) testNamespaces(t *testing.T) {
	anchor := object.Patch(object.Secret("leaving/anchor"), "metadata: {finalizers: [example.test/hold]}")
	p.Apply(t, object.Namespace("leaving"), anchor)
	p.mayDelete(object.Namespace("leaving"))
	p.BeginDelete(t, object.Namespace("leaving"))
	xr := composite(v1alpha1.KindCluster, "leaving", "{}")
	p.Apply(t, xr)
	p.Expect(t, xr, failed, v1alpha1.ReasonNamespaceTerminating)
	p.Patch(t, anchor, "metadata: {finalizers: null}")
	p.Expect(t, xr, failed, v1alpha1.ReasonNamespaceMissing)
	p.Apply(t, object.Namespace("leaving"))
	p.ExpectReady(t, xr)

	reaching := p.create(t, v1alpha1.KindClaim, "reaching", "{name: other, namespace: leaving}")
	p.ExpectRefused(t, reaching, "only its own namespace")
	object.Equal(t, len(p.List(upstream.ClusterKind, "leaving")), "1")
}

// developerIn may edit one new namespace, and nothing else.
func (p *plane) developerIn(t *testing.T, namespace string) client.Client {
	t.Helper()
	p.Apply(t, object.Namespace(namespace), object.New("rbac.authorization.k8s.io/v1", "RoleBinding", namespace+"/edit",
		"{roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}, subjects: [{kind: User, name: developer}]}"))
	config := rest.CopyConfig(p.config)
	config.Impersonate.UserName = "developer"
	return object.Must(client.New(config, client.Options{}))
}

func (p *plane) testClaimBinding(t *testing.T) {
	xr := p.running(t, v1alpha1.KindCluster, "unbound", "{}")
	developer := p.developerIn(t, "team")
	own := composite(v1alpha1.KindClaim, "team", "{}")
	process.Eventually(t, func() error { return developer.Create(t.Context(), own.DeepCopy()) })
	p.ExpectReady(t, own)
	object.Check(developer.Patch(t.Context(), own.DeepCopy(), kube.MergePatch("spec: {nodes: 4}")))

	p.Eventually(t, func() error {
		// This is what kubectl replace sends.
		replacement := own.DeepCopy()
		replacement.SetResourceVersion(p.Get(own).GetResourceVersion())
		if err := developer.Update(t.Context(), replacement); err == nil || !strings.Contains(err.Error(), "not replace") {
			return fmt.Errorf("a replace got %w", err)
		}
		return nil
	})

	binding := fmt.Sprintf("{resourceRef: {apiVersion: %s, kind: %s, name: %s}}", xr.GetAPIVersion(), xr.GetKind(), xr.GetName())
	grabbing := object.Composite(v1alpha1.KindClaim, "team/grab", binding)
	for _, err := range []error{developer.Create(t.Context(), grabbing.DeepCopy()), developer.Patch(t.Context(), own.DeepCopy(), kube.MergePatch("spec: "+binding))} {
		if err == nil || !strings.Contains(err.Error(), "needs the right to delete") {
			t.Errorf("a developer who binds an XR got %v", err)
		}
	}
	if err := p.API.Create(t.Context(), grabbing, client.DryRunAll); err != nil {
		t.Errorf("an admin who binds an XR got %v", err)
	}
}

func composition(name, input string) *object.Object {
	return object.New("apiextensions.crossplane.io/v1", "Composition", name, `spec: {mode: Pipeline, compositeTypeRef: {apiVersion: %s, kind: XOpenSearchCluster},
		pipeline: [{step: opensearch, functionRef: {name: %s}, input: {apiVersion: opensearch.fn.crossplane.io/v1beta1, kind: Input, %s}}]}`, v1alpha1.APIVersion, functionName, input)
}

func (p *plane) testPlatformEdit(t *testing.T) {
	p.Apply(t, composition("edited", "defaults: {nodes: 4, storage: {size: 20Gi}}"))
	claim := p.running(t, v1alpha1.KindClaim, "platform", "{storage: null, compositionRef: {name: edited}}")
	check := p.unchanged(t, clusterIn("platform"), object.Secret("platform/search-record"))

	p.Apply(t, composition("edited", "defaults: {profile: production, version: 3.5.0, nodes: 3, storage: {size: 5Gi}, plugins: [analysis-icu]}, limits: {maxStorage: 10Gi}"))
	p.AwaitField(t, claim, "status.warnings", `["The platform has newer values than this cluster runs with. They apply when the platform rolls them out.",
		"spec.storage.size: 20Gi is more than the platform's limit of 10Gi; use less. It keeps running, but could not be created so today."]`)
	p.ExpectReady(t, claim)
	check()
	p.Edit(t, claim, "{storage: {size: 30Gi}}")
	p.ExpectRefused(t, claim, "limit of 10Gi")
	check()

	p.Edit(t, claim, "{storage: null}")
	p.ExpectReady(t, claim)
	deleted := p.Get(clusterIn("platform"))
	p.mayDelete(deleted)
	p.BeginDelete(t, deleted)
	p.Eventually(t, func() error {
		again := p.Get(deleted)
		return kube.Present(again != nil && again.GetUID() != deleted.GetUID(), deleted)
	})
	p.ExpectReady(t, claim)
	object.Equal(t, []any{object.At(p.Get(deleted), "spec.general.pluginsList"), object.At(p.Get(deleted), "spec.nodePools.0.resources.limits.memory")}, "[null, 2Gi]")
}
