// Package namespace decides who owns a cluster's Namespace, and its Pod Security level.
package namespace

import (
	"cmp"

	psa "k8s.io/pod-security-admission/api"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Default needs a look-up, because OpenShift refuses a restricted pod that names its own user.
func Default(look *compose.Request, want *model.Cluster, base *model.Baseline) {
	lifecycle, level := v1alpha1.OwnedDelete, v1alpha1.Baseline
	if want.Team != "" {
		lifecycle = v1alpha1.ExternalRetain
	}
	if base.Adopting {
		// Its Namespace already exists, and is not ours to delete.
		want.Spec.Lifecycle = cmp.Or(want.Own.Lifecycle, v1alpha1.ExternalRetain)
	}
	if base.Installation.Restricted() && (base.Cluster == nil || base.RanRestricted()) {
		level = v1alpha1.Restricted
	} else if want.Production() || want.Mmap == model.MmapByPod {
		level = v1alpha1.Privileged
	}
	want.Spec.Lifecycle, want.Spec.PodSecurity = cmp.Or(want.Spec.Lifecycle, lifecycle), cmp.Or(want.Spec.PodSecurity, level)
	want.AssignedIDs = want.Identified() && needsAssignedIDs(look, want, base)
}

func needsAssignedIDs(look *compose.Request, want *model.Cluster, base *model.Baseline) bool {
	if want.Spec.PodSecurity != v1alpha1.Restricted {
		return false
	}
	if base.RanRestricted() && base.Formed() {
		return base.Applied.AssignedIDs
	}
	return onOpenShift(look, want)
}

func onOpenShift(look *compose.Request, want *model.Cluster) bool {
	return look.Get(want.NamespaceRef()).Annotation("openshift.io/sa.scc.uid-range") != ""
}

// Validate keeps a team's cluster from taking the team's Namespace with it.
func Validate(want *model.Cluster) (r compose.Report) {
	if want.XR.Kind.Name == v1alpha1.KindInstance && want.Namespace != want.Team {
		r.Refuse("spec.namespace", "must be the instance's own namespace, %s; remove the field", want.Team)
	} else if want.OwnsNamespace() && want.Namespace == want.Team {
		r.Refuse("spec.lifecycle", "owned-delete would delete namespace %s, which this resource lives in; use external-retain or external-delete", want.Team)
	}
	return r
}

// Breaches lists a claim's use of another namespace.
func Breaches(want *model.Cluster) (found model.Breaches) {
	if want.Claim != nil && want.Namespace != want.Team && !want.Input.Claims.AllowOtherNamespaces {
		found.Add("spec.namespace", "namespace "+string(want.Spec.Namespace), "a claim may use only its own namespace, %s; remove the field, or ask the platform to set claims.allowOtherNamespaces", want.Team)
	}
	return found
}

// Guard refuses a change of owner, and a level that the operator cannot meet.
func Guard(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	guardPodSecurity(want, base, &r)
	before := base.Sticky.Lifecycle
	if base.Composed[model.KeyNamespace] != nil {
		before = v1alpha1.OwnedDelete
	}
	if before != "" && (before == v1alpha1.OwnedDelete) != want.OwnsNamespace() {
		r.Refuse("spec.lifecycle", "cannot change from %s to %s, because who owns the Namespace is fixed; set it back", before, want.Spec.Lifecycle)
	}
	if want.OwnsNamespace() || base.Composed[model.KeyCluster] != nil {
		return r
	}
	if namespace := look.Get(want.NamespaceRef()); namespace != nil && namespace.Metadata.Annotations[compose.OwnerAnnotation] != "" && !look.Owns(namespace) {
		r.Refuse("spec.namespace", "%s %s, whose deletion would take this cluster's volumes; use another namespace", want.NamespaceRef(), namespace.Holder())
	}
	return r
}

func guardPodSecurity(want *model.Cluster, base *model.Baseline, r *compose.Report) {
	restricted := want.Spec.PodSecurity == v1alpha1.Restricted
	if base.Installation == nil {
		if restricted {
			r.Warn("podSecurity restricted needs an operator that runs with SKIP_INIT_CONTAINER=true. Check that yours does.")
		}
		return
	}
	operator := base.Installation.Ref()
	switch {
	case restricted == base.Installation.Restricted():
	case restricted && !base.RanRestricted():
		r.Refuse("spec.podSecurity", "restricted needs podSecurity restricted on %s too, or it adds a root container to each pod; change that first, or use baseline", operator)
	case !restricted && base.Cluster == nil:
		r.Refuse("spec.podSecurity", "must be restricted, to agree with %s; set it so, or remove the field", operator)
	default:
		r.Warn("podSecurity is %s, which does not agree with %s. Set restricted on both or on neither.", want.Spec.PodSecurity, operator)
	}
}

// Check holds back pods that the Namespace would not admit.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	// What a new cluster waits for goes in its Namespace. A running one keeps its label.
	if base.Cluster == nil {
		r.Prepared = Build(want)
	}
	switch {
	case base.Formed():
	case want.AssignedIDs && want.Spec.Image.Name == "":
		r.Fail(v1alpha1.ReasonPodSecurityForbids, "OpenShift runs the pods of %s as a user of its own choice, and the official image cannot start so: only user 1000 can enter its home. Set image.name to an image that any user can run.", want.NamespaceRef())
		r.Held = true
	case !want.AssignedIDs && onOpenShift(look, want):
		r.Warn("OpenShift admits no %s pod unless its ServiceAccount has a security context constraint for that. Grant one, or set podSecurity to restricted.", want.Spec.PodSecurity)
	}
	if want.OwnsNamespace() || look.Get(want.NamespaceRef()) == nil {
		return r
	}
	if enforced, err := psa.ParseLevel(look.Get(want.NamespaceRef()).Metadata.Labels[compose.EnforceLabel]); err == nil && psa.CompareLevels(enforced, psa.Level(want.Spec.PodSecurity)) > 0 {
		r.Fail(v1alpha1.ReasonPodSecurityForbids, "%s enforces the Pod Security level %s, which forbids this cluster's %s pods. Set spec.podSecurity to %[2]s, or change the label %[4]s.",
			want.NamespaceRef(), enforced, want.Spec.PodSecurity, compose.EnforceLabel)
		r.Held = true
	}
	return r
}

// Build returns the Namespace, if it is ours.
func Build(want *model.Cluster) []compose.Item {
	if !want.OwnsNamespace() {
		return nil
	}
	return []compose.Item{{
		Key: model.KeyNamespace, Ref: want.NamespaceRef(),
		Labels: map[string]string{compose.EnforceLabel: string(want.Spec.PodSecurity)},
		Field:  "spec.lifecycle", Remedy: "use external-retain or external-delete to run in it without owning it, or choose another namespace",
	}}
}
