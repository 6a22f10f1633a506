// Package adopt keeps a cluster from taking over what exists, unless it is asked to and loses nothing.
package adopt

import (
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Guard looks before the operator creates a cluster's objects, or before we take one over.
func Guard(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	if base.Cluster == nil {
		refs := []compose.Ref{upstream.ServiceKind.Named(want.Namespace, want.Name), want.Ref(upstream.ServiceKind, "discovery"), want.Ref(upstream.ConfigMapKind, "config")}
		for _, suffix := range upstream.NodeSecrets {
			refs = append(refs, want.Ref(compose.Secret, suffix))
		}
		for _, ref := range refs {
			if existing := look.Get(ref); existing != nil && !strayPassword(look, want, base, existing) {
				base.GuardName(look, want, &r, "spec.name", ref)
			}
		}
	}
	if base.Composed[model.KeyCluster] == nil {
		guardLegacyTwin(look, want, &r)
	}
	if base.Adopting {
		guardAdoption(want, base, &r)
	}
	return r
}

// strayPassword finds the Secret that the operator generates again, with no owner,
// if it handles a user while their cluster is being deleted. It may be
// overwritten, unless it could be the only key to some volumes.
func strayPassword(look *compose.Request, want *model.Cluster, base *model.Baseline, o *compose.Object) bool {
	meta := o.Metadata
	return o.Kind == compose.Secret.Name && meta.Name == want.Child(upstream.AdminPasswordSecret) && len(meta.OwnerReferences) == 0 && meta.Annotations[upstream.LastAppliedAnnotation] != "" &&
		(len(base.Memory.Password) > 0 || len(base.Volumes(look, want)) == 0)
}

func guardLegacyTwin(look *compose.Request, want *model.Cluster, r *compose.Report) {
	if twin := upstream.LegacyClusterKind.Named(want.Namespace, want.Name); look.Serves(twin.Kind) && look.Get(twin) != nil {
		r.Refuse("spec.adopt", "%s also exists in the legacy group opensearch.opster.io, and the operator would copy it over ours; finish the operator's migration by deleting the legacy object, or choose another name", twin)
	}
}

// gitOpsMarks are the labels and annotations by which a tool knows its objects,
// each with the annotation that stops it from pruning one.
var gitOpsMarks = []struct{ tool, mark, keepKey, keepValue string }{
	{"Argo CD", "argocd.argoproj.io/tracking-id", "argocd.argoproj.io/sync-options", "Prune=false"},
	{"Argo CD", "argocd.argoproj.io/instance", "argocd.argoproj.io/sync-options", "Prune=false"},
	{"Flux", "kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/prune", "disabled"},
	{"Helm", "meta.helm.sh/release-name", "helm.sh/resource-policy", "keep"},
}

func guardAdoption(want *model.Cluster, base *model.Baseline, r *compose.Report) {
	existing := base.Cluster
	meta := existing.Metadata
	for _, m := range gitOpsMarks {
		if meta.Labels[m.mark]+meta.Annotations[m.mark] != "" && !strings.Contains(meta.Annotations[m.keepKey], m.keepValue) {
			r.Refuse("spec.adopt", "%s manages %s and would prune it; annotate it with %s=%s and remove it from %[1]s first", m.tool, existing.Ref(), m.keepKey, m.keepValue)
		}
	}
	guardMmap(want, base, r)
	if want.OwnsNamespace() {
		r.Refuse("spec.lifecycle", "an adopted cluster's Namespace is not ours to delete; use external-retain or external-delete")
	}
	if base.Running.Spec.Security.TLS.HTTP == nil {
		r.Refuse("spec.adopt", "%s has no spec.security.tls.http, and turning TLS on would cut off its clients; enable it there first", existing.Ref())
	}
	if !slices.ContainsFunc(base.Shape.Pools, func(p model.PoolShape) bool { return slices.Contains(p.Roles, v1alpha1.RoleManager) }) {
		r.Refuse("spec.adopt", "%s has no entry of spec.nodePools with the role cluster_manager, so it has never formed; delete it, and create a new cluster", existing.Ref())
	}
	for _, p := range base.Running.Spec.NodePools {
		if p.Persistence != nil && p.Persistence.PVC == nil {
			r.Refuse("spec.adopt", "spec.nodePools[%s].persistence of %s is not a PVC, so its data would be lost; restore a snapshot into a new cluster instead", p.Component, existing.Ref())
		}
	}
}
