package compose

import (
	"cmp"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

// admission decides which new resources may be created. Gates apply to first
// creation only: an observed resource is always admitted.
type admission struct {
	*Request
	plan Plan
	// namespaces maps each Namespace that the plan composes to its key.
	namespaces map[string]string
	conflicts  Problems
	blocks     Findings
}

func (r *Request) admit(plan Plan, items []Item) (admitted []Item, conflicts Problems, blocks Findings) {
	a := &admission{Request: r, plan: plan, namespaces: map[string]string{}}
	for _, item := range items {
		if item.Ref.Kind == Namespace {
			a.namespaces[item.Ref.Name] = item.Key
		}
	}
	for _, item := range items {
		if r.Observed[item.Key] != nil || a.mayCreate(item) {
			admitted = append(admitted, item)
		}
	}
	return admitted, a.conflicts, a.blocks
}

// Conflicts returns the names that are taken, for a spec that is too broken to
// be built.
func (r *Request) Conflicts(items []Item) Problems {
	_, conflicts, _ := r.admit(Plan{}, items)
	return conflicts
}

// Obstacles returns what, besides the plan itself, would keep its items from being applied.
func (r *Request) Obstacles(plan Plan) Report {
	_, conflicts, blocks := r.admit(plan, plan.Items)
	return Report{Problems: conflicts, Findings: blocks, Held: len(conflicts) > 0 || blocks.Failed()}
}

func (a *admission) mayCreate(item Item) bool {
	// Every check runs, so that one round asks for all that they read.
	hasNamespace := a.namespaceReady(item.Ref.Namespace)
	if !a.Serves(item.Ref.Kind) {
		// What holds an edit may be what brings the CRD.
		prepared := slices.ContainsFunc(a.plan.Prepared, func(other Item) bool { return other.Key == item.Key })
		if !item.Deferred && (!a.plan.Held || prepared) {
			a.blocks.NeedCRD(item.Ref.Kind)
		}
		return false
	}
	isFree := a.nameFree(item)
	after := cmp.Or(item.After, a.plan.Lock)
	inTurn := after == "" || after == item.Key || item.Ref.Kind == Namespace || a.Observed[after] != nil || !a.Live()
	return hasNamespace && isFree && inTurn && !item.Deferred
}

func (a *admission) namespaceReady(name string) bool {
	if name == "" {
		return true
	}
	ref := Namespace.Named("", name)
	key, composed := a.namespaces[name]
	namespace := a.Observed[key]
	if !composed {
		namespace = a.Get(ref)
	}
	switch {
	case namespace.Terminating():
		a.blocks.Fail(v1alpha1.ReasonNamespaceTerminating, "%s is being deleted, so nothing can be created in it. Wait until it is gone, or use another namespace.", ref)
		return false
	case composed:
		return namespace != nil || !a.Live()
	case a.Missing(ref):
		a.blocks.Fail(v1alpha1.ReasonNamespaceMissing, "%s does not exist. Create it.", ref)
		return false
	}
	return true
}

func (a *admission) nameFree(item Item) bool {
	existing := a.Get(item.Ref)
	switch {
	case existing == nil:
		return true
	case existing.Terminating(), existing.Metadata.Annotations[OwnerAnnotation] == a.Owner() && !a.Owns(existing):
		if item.Deferred {
			// It is not due yet, so this is not what the composite waits for.
			return false
		}
		a.blocks.Wait(v1alpha1.ReasonWaitingForDeletion, "An earlier %s is still being deleted or released. If this lasts, check its finalizers and owner references.", item.Ref)
		return false
	case a.Owns(existing), item.Adopt && existing.Controller() == nil:
		return true
	}
	a.conflicts.Add(cmp.Or(item.Field, "spec.name"), "%s already exists and %s; %s", item.Ref, existing.Holder(), cmp.Or(item.Remedy, "choose another name, or delete it if nothing needs it"))
	return false
}

// Holder says whose an object is, to complete "It exists and ...".
func (o *Object) Holder() string {
	if owner := o.Metadata.Annotations[OwnerAnnotation]; owner != "" {
		return "belongs to " + owner
	}
	if controller := o.Controller(); controller != nil {
		return "belongs to " + controller.Kind + " " + controller.Name
	}
	return "was not created by this resource"
}

// unfinished returns a finding for the first resource that is not there or not
// ready, so that a composite is never ready before its parts.
func (r *Request) unfinished(items []Item) Findings {
	var findings Findings
	i := slices.IndexFunc(items, func(item Item) bool {
		return item.Unready || r.Observed[item.Key] == nil && !item.Deferred
	})
	// A render shows the state of what it was given, which is seldom everything.
	if i >= 0 && r.Live() {
		findings.Wait(v1alpha1.ReasonWaitingForResource, "%s is not ready yet. If this lasts, read its conditions and the Synced condition of %s.", items[i].Ref, r.XR.Ref())
	}
	return findings
}
