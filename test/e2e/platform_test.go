//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
)

func (p *plane) testDisposable(t *testing.T) {
	for namespace, kind := range map[string]string{"disposable": v1alpha1.KindClaim, "disposable-instance": v1alpha1.KindInstance} {
		o := p.running(t, kind, namespace, "{nodes: 1, storage: {deleteWithCluster: true}}")
		p.remove(t, o, namespace)
		p.AwaitGone(t, kube.Ref(upstream.VolumeClaimKind, namespace+"/data-search-nodes-0"), object.Secret(namespace+"/search-record"))
	}
	o, volume := p.running(t, v1alpha1.KindClaim, "kept", "{storage: {deleteWithCluster: true}}"), kube.Ref(upstream.VolumeClaimKind, "kept/data-search-nodes-2")
	p.Edit(t, o, "{storage: {deleteWithCluster: null}}")
	p.AwaitField(t, volume, "metadata.ownerReferences", "null")
	p.remove(t, o, "kept")
	if p.Get(volume).GetDeletionTimestamp() != nil || p.Get(object.Secret("kept/search-record")) == nil {
		t.Error("the volumes or the record went")
	}
}

// offer pushes the example's platform file with some changes, and installs it. The
// Function's package stays as it is, since nothing here would run a new one.
func (p *plane) offer(t *testing.T, release, changes string) {
	t.Helper()
	input := object.Patch(object.Read("example/plans/platform.yaml")[0], changes)
	object.Check(os.WriteFile(p.path("platform.yaml"), object.Must(manifest.Format(input)), 0o600))
	p.xpkg(t, release, "--push", "--version", release, "--input", p.path("platform.yaml"))
	p.Apply(t, slices.DeleteFunc(object.Must(manifest.Read(p.path(release, "install.yaml"))), func(o *object.Object) bool { return o.GetKind() == "Function" })...)
}

func (p *plane) testEnforcement(t *testing.T) {
	packaged := object.New("apiextensions.crossplane.io/v1", "Composition", definition("xopensearchclusters").GetName(), "")
	earlier := p.running(t, v1alpha1.KindClaim, "unplanned", "{}")
	p.offer(t, "v0.3.1-a", "{}")
	p.AwaitField(t, packaged, "spec.pipeline.0.input.revision", `"1"`)
	for _, crd := range []string{"xopensearchclusters", "opensearchinstances"} {
		p.Eventually(t, func() error {
			o := p.Get(object.New("apiextensions.k8s.io/v1", "CustomResourceDefinition", definition(crd).GetName(), ""))
			return kube.Present(strings.Contains(fmt.Sprint(o.Object["spec"]), "default:Manual"), o)
		})
	}

	developer := p.developerIn(t, "planned")
	for kind, spec := range map[string]string{v1alpha1.KindClaim: "{compositionRevisionRef: {name: a}}", v1alpha1.KindInstance: "{crossplane: {compositionRevisionSelector: {matchLabels: {a: b}}}}"} {
		p.Eventually(t, func() error {
			if err := developer.Create(t.Context(), object.Composite(kind, "planned/old", spec), client.DryRunAll); err == nil || !strings.Contains(err.Error(), "the platform chooses") {
				return fmt.Errorf("a developer who chooses a revision got %w", err)
			}
			return nil
		})
	}
	claim, instance := object.Composite(v1alpha1.KindClaim, "planned/search", "{plan: preview, compositionRef: {name: edited}}"), object.Composite(v1alpha1.KindInstance, "planned/other", "{plan: preview}")
	for _, o := range []*object.Object{claim, instance} {
		process.Eventually(t, func() error { return developer.Create(t.Context(), o.DeepCopy()) })
		object.Equal(t, p.ExpectReady(t, o).Plan, "preview")
	}

	if err := p.API.Patch(t.Context(), packaged.DeepCopy(), kube.MergePatch("metadata: {labels: {"+v1alpha1.Group+"/enforced: null}}")); err == nil || !strings.Contains(err.Error(), "with INPUT") {
		t.Errorf("dropping the input got %v", err)
	}
	const patchRelease = "{revision: '2', defaults: {version: 3.5.1}}"
	p.previewWave(t, object.Composite(v1alpha1.KindClaim, "planned/search", "{plan: preview}"), patchRelease)
	p.offer(t, "v0.3.1-b", patchRelease)
	p.AwaitField(t, packaged, "spec.pipeline.0.input.revision", `"2"`)
	var latest string
	p.Eventually(t, func() error {
		for _, revision := range p.List(compose.Kind{APIVersion: packaged.GetAPIVersion(), Name: "CompositionRevision"}, "") {
			if revision.GetLabels()["crossplane.io/composition-name"] == packaged.GetName() && object.At(revision, "spec.pipeline.0.input.revision") == "2" {
				latest = revision.GetName()
			}
		}
		return kube.Present(latest != "", packaged)
	})
	p.AwaitField(t, earlier, "spec.compositionRevisionRef.name", latest)
	object.Equal(t, p.ExpectReady(t, earlier, "3.5.0").Revision, "''")
	p.Edit(t, earlier, "{compositionUpdatePolicy: Manual}")
	p.ExpectReady(t, earlier, "3.5.1")
	p.Edit(t, claim, "{compositionRevisionRef: {name: "+latest+"}}")
	object.Equal(t, []string{p.ExpectReady(t, claim, "3.5.1").Revision, p.ExpectReady(t, instance, "3.5.0").Revision}, `["2", "1"]`)
	object.Check(developer.Patch(t.Context(), claim.DeepCopy(), kube.MergePatch("spec: {resources: {requests: {cpu: 5}}}")))
	p.ExpectRefused(t, claim, "limit of 4")

	p.xpkg(t, "private", "--pull-secret", "registry")
	var secrets []any
	for _, o := range object.Must(manifest.Read(p.path("private/install-plain.yaml"))) {
		secrets = append(secrets, object.At(o, "spec.packagePullSecrets.0.name"), object.At(o, "spec.pipeline.0.input.environment.pullSecrets.0"), object.At(o, "spec.enforcedCompositionRef"))
	}
	object.Equal(t, slices.DeleteFunc(secrets, func(v any) bool { return v == nil }), "[registry, registry, registry]")
}
