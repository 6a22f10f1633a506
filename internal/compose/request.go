// Package compose is what a composer is given and what it gives back. It keeps
// the rules that hold for every kind: nothing that holds data is dropped,
// nothing is taken over, and a refused spec changes nothing.
package compose

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
)

// Request is one call's view of a composite and the world around it.
type Request struct {
	XR *Object
	// Spec is the XR's spec as plain JSON, without Crossplane's own fields.
	Spec any
	// Claim is the claim that the XR is bound to, if any.
	Claim *Ref
	Input v1beta1.Input
	// Problems are those found before the composer runs.
	Problems Problems
	Observed Composed
	// Fetched returns Crossplane's answer to a query, once it has one.
	Fetched func(key string, q Query) ([]*Object, bool)
	// Sure is for a preview that can read only a part of a control plane. It tells the queries of that part.
	Sure func(Query) bool
	// Random is read for a user's first password, and for nothing else.
	Random io.Reader
	// Image is the function's own, if its build stamped one.
	Image string

	queries map[string]Query
	answers map[string][]*Object
	pending bool
}

// Composed holds the composed resources by key.
type Composed map[string]*Object

// Query selects resources by name or else by labels.
type Query struct {
	Ref
	Labels map[string]string
	// Polled asks that Crossplane not watch what this selects.
	Polled bool
}

// key holds the whole selector, because Crossplane may answer a first call
// with what the same key selected in the previous reconcile.
func (q Query) key() string {
	var key strings.Builder
	key.WriteString(q.Kind.Name + "." + q.APIVersion + "/" + q.Namespace + "/" + q.Name)
	for _, label := range slices.Sorted(maps.Keys(q.Labels)) {
		key.WriteString("," + label + "=" + q.Labels[label])
	}
	return key.String()
}

// ask records a query and returns its answer. With no answer yet it marks the
// request pending, and Conclude discards whatever the composer decides. That
// lets a composer ask for all that it can foresee in one round.
func (r *Request) ask(q Query) (objects []*Object, answered bool) {
	key := q.key()
	if objects, ok := r.answers[key]; ok {
		return objects, true
	}
	if r.queries == nil {
		r.queries, r.answers = map[string]Query{}, map[string][]*Object{}
	}
	r.queries[key] = q
	objects, answered = r.Fetched(key, q)
	if !answered {
		r.pending = true
		return nil, false
	}
	slices.SortFunc(objects, func(a, b *Object) int {
		return strings.Compare(a.Metadata.Namespace+"/"+a.Metadata.Name, b.Metadata.Namespace+"/"+b.Metadata.Name)
	})
	r.answers[key] = objects
	return objects, true
}

// Get returns an object, or nil.
func (r *Request) Get(ref Ref) *Object {
	if objects, _ := r.ask(Query{Ref: ref}); len(objects) > 0 {
		return objects[0]
	}
	return nil
}

// Missing reports whether a live control plane lacks an object. Offline,
// nothing is missing.
func (r *Request) Missing(ref Ref) bool {
	return r.None(Query{Ref: ref})
}

// List returns the objects that a query selects, sorted by namespace and name.
func (r *Request) List(q Query) []*Object {
	objects, _ := r.ask(q)
	return objects
}

// None reports whether a query selects nothing on a live control plane.
func (r *Request) None(q Query) bool {
	objects, answered := r.ask(q)
	return answered && len(objects) == 0 && (r.Live() || r.Sure != nil && r.Sure(q))
}

// KubeSystem is the Namespace that every live control plane has.
var KubeSystem = Namespace.Named("", "kube-system")

// Live reports whether there is a control plane behind this call.
func (r *Request) Live() bool {
	objects, answered := r.ask(Query{Ref: KubeSystem})
	return !answered || len(objects) > 0
}

// Serves reports whether a kind may be composed or asked for. Either one fails
// the whole pipeline while its CRD is absent.
func (r *Request) Serves(kind Kind) bool {
	if kind.CRD == "" {
		return true
	}
	for _, o := range r.Observed {
		if o.Kind == kind.Name && o.APIVersion == kind.APIVersion {
			return true
		}
	}
	live := r.Live()
	crds, answered := r.ask(Query{Ref: customResourceDefinition.Named("", kind.CRD)})
	if len(crds) == 0 {
		return answered && !live
	}
	return crdServes(crds[0], kind)
}

func crdServes(o *Object, kind Kind) bool {
	crd := As[struct {
		Spec struct {
			Versions []struct {
				Name   string `json:"name"`
				Served bool   `json:"served"`
			} `json:"versions"`
		} `json:"spec"`
	}](o)
	_, version, _ := strings.Cut(kind.APIVersion, "/")
	for _, v := range crd.Spec.Versions {
		if v.Name == version && v.Served {
			return !o.Terminating() && o.Condition("Established").Status != "False"
		}
	}
	return false
}

// OwnerAnnotation marks what we compose with who asked for it. It outlives the
// XR's UID, so a rebuilt control plane finds its own objects.
const OwnerAnnotation = v1alpha1.Group + "/owner"

// Owner is the value of OwnerAnnotation. It names the claim if there is one,
// because a claim's XR gets a new name each time.
func (r *Request) Owner() string {
	if r.Claim != nil {
		return r.Claim.AsOwner()
	}
	return r.XR.Ref().AsOwner()
}

// AsOwner is the OwnerAnnotation of what a claim or XR has asked for.
func (r Ref) AsOwner() string { return r.Kind.Name + "/" + r.Namespace + "/" + r.Name }

// Owns reports whether an object is this XR's to compose.
func (r *Request) Owns(o *Object) bool {
	if controller := o.Controller(); controller != nil {
		return string(controller.UID) == r.XR.Metadata.UID
	}
	return o.Metadata.Annotations[OwnerAnnotation] == r.Owner()
}

// Existing returns the composed resource of a key. It also finds one that
// Crossplane does not show as observed: an orphan of ours, or one too new for
// its cache.
func (r *Request) Existing(key string, ref Ref) *Object {
	if o := r.Observed[key]; o != nil {
		return o
	}
	if !r.Serves(ref.Kind) {
		return nil
	}
	if o := r.Get(ref); o != nil && r.Owns(o) {
		return o
	}
	return nil
}
