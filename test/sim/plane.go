// Package sim runs a composer as Crossplane does, over objects in memory. It is
// for the many cases that would be slow on a real control plane; test/e2e proves
// each kind of case on one.
package sim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/internal/wire"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// Function answers a call.
type Function func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse

// Of makes a Function of a composer, with seeded randomness.
func Of(composer func(*compose.Request) compose.Result) Function {
	random := rand.NewChaCha8([32]byte{})
	return func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		r := wire.Request(req)
		r.Random = random
		return wire.Response(req, composer(r))
	}
}

// Plane is a control plane with one composite.
type Plane struct {
	t        object.T
	function Function
	live     bool
	objects  map[string]*object.Object
	// composed maps each key to the id of its object.
	composed map[string]string
	created  int

	XR, Input *object.Object
	// Steps plays their Jobs.
	Steps standin.Steps
	// Watching plays Crossplane 2.4, which answers the last reconcile's look-ups in advance.
	Watching bool
	// Watch is called after each answer has been applied.
	Watch func()
	// Request and Response are the last call, and Calls counts the last reconcile's.
	Request  *fnv1.RunFunctionRequest
	Response *fnv1.RunFunctionResponse
	Calls    int
}

// Offline is a render: it has only what a test adds.
func Offline(t object.T, function Function) *Plane {
	return &Plane{t: t, function: function, objects: map[string]*object.Object{}, composed: map[string]string{}}
}

var optionalKinds = []compose.Kind{
	upstream.ClusterKind, upstream.LegacyClusterKind,
	upstream.CertificateKind, upstream.IssuerKind, upstream.ClusterIssuerKind, upstream.ServiceMonitorKind, upstream.PrometheusRuleKind,
	upstream.HTTPRouteKind, upstream.BackendTLSKind, upstream.HelmReleaseKind, upstream.HelmRepositoryKind, upstream.InstallationKind,
	upstream.OperatorGroupKind, upstream.SubscriptionKind, upstream.InstallPlanKind, upstream.CSVKind,
}

// Live has every CRD, the namespace shop, and the StorageClasses standard (the
// default), fast-expandable and fixed.
func Live(t object.T, function Function) *Plane {
	p := Offline(t, function)
	p.live = true
	const storage = "storage.k8s.io/v1"
	p.Add(object.Namespace("kube-system"), object.Namespace("shop"),
		object.New(storage, "StorageClass", "standard", `{allowVolumeExpansion: true, metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}`),
		object.New(storage, "StorageClass", "fast-expandable", "allowVolumeExpansion: true"),
		object.New(storage, "StorageClass", "fixed", ""),
		object.New(upstream.XRDKind.APIVersion, upstream.XRDKind.Name, upstream.InstallationKind.CRD, `status: {conditions: [{type: Established, status: "True"}]}`),
	)
	for _, kind := range optionalKinds {
		p.Add(object.New("apiextensions.k8s.io/v1", "CustomResourceDefinition", kind.CRD, "spec: {versions: [{name: v1, served: true}, {name: v2, served: true}, {name: v1alpha1, served: true}]}"))
	}
	return p
}

// Installation is an XOpenSearchOperator that is ready.
func Installation(name, spec string) *object.Object {
	return object.Patch(object.Composite(v1alpha1.KindOperator, name, spec), "status: {ready: true, phase: Ready, reason: Available, message: It runs., version: 3.0.14}")
}

func idOf(o *object.Object) string {
	if o.GetAPIVersion() == upstream.LegacyClusterKind.APIVersion {
		return "Legacy " + object.ID(o)
	}
	return o.GetKind() + " " + object.ID(o)
}

// Add creates or replaces objects.
func (p *Plane) Add(objects ...*object.Object) *Plane {
	for _, o := range objects {
		p.objects[idOf(o)] = p.stamp(o.DeepCopy())
	}
	return p
}

func (p *Plane) stamp(o *object.Object) *object.Object {
	if p.created++; o.GetUID() == "" {
		o.SetUID(types.UID(fmt.Sprintf("00000000-0000-0000-0000-%012d", p.created)))
	}
	return o
}

// Get returns the object of an id such as "Secret shop/name", or nil. Changes to
// it take effect.
func (p *Plane) Get(id string) *object.Object { return p.objects[id] }

// IDs lists every object, sorted.
func (p *Plane) IDs() []string { return slices.Sorted(maps.Keys(p.objects)) }

// Delete removes objects, and collects what they owned.
func (p *Plane) Delete(ids ...string) *Plane {
	for _, id := range ids {
		o := p.objects[id]
		if o == nil {
			p.t.Fatalf("cannot delete %s, which does not exist", id)
			return p
		}
		delete(p.objects, id)
		p.collect(o.GetUID())
	}
	return p
}

func (p *Plane) collect(gone types.UID) {
	for id, o := range p.objects {
		owners := o.GetOwnerReferences()
		left := slices.DeleteFunc(slices.Clone(owners), func(owner metav1.OwnerReference) bool { return owner.UID == gone })
		if len(owners) > 0 && len(left) == 0 {
			p.Delete(id)
		} else if len(left) < len(owners) {
			o.SetOwnerReferences(left)
		}
	}
}

// Create makes an object the plane's composite, in place of any earlier one.
func (p *Plane) Create(applied *object.Object) *Plane {
	p.XR, p.composed = p.stamp(manifest.Composite(applied)), map[string]string{}
	return p
}

// Beside returns a plane for a second composite, over the same objects.
func (p *Plane) Beside(function Function, applied *object.Object) *Plane {
	other := &Plane{t: p.t, function: function, live: p.live, objects: p.objects, created: p.created + 1<<20}
	p.objects[idOf(applied)] = other.Create(applied).XR
	return other
}

// DeleteXR deletes the composite, and collects what it alone owned.
func (p *Plane) DeleteXR() *Plane {
	p.collect(p.XR.GetUID())
	return p
}

// Edit merges YAML into the composite's spec.
func (p *Plane) Edit(spec string) *Plane {
	object.Merge(p.XR.Object, map[string]any{"spec": object.Value(spec)})
	return p
}

// TryEdit is Edit, unless the result would be refused.
func (p *Plane) TryEdit(spec string) *Plane {
	if before := p.XR.DeepCopy().Object["spec"]; p.Edit(spec).Call().Problems() != nil {
		p.XR.Object["spec"] = before
	}
	return p
}

// WithInput sets the Composition's input from YAML.
func (p *Plane) WithInput(fields string) *Plane {
	p.Input = object.Patch(&object.Object{Object: map[string]any{"apiVersion": v1beta1.APIVersion, "kind": v1beta1.Kind}}, fields)
	return p
}

// Observe adds an object as a composed resource.
func (p *Plane) Observe(key string, o *object.Object) *Plane {
	o = o.DeepCopy()
	o.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(p.XR, p.XR.GroupVersionKind())})
	p.composed[key] = idOf(o)
	return p.Add(o)
}

// Composed returns the resource of a key, or nil. Changes to it take effect.
func (p *Plane) Composed(key string) *object.Object { return p.objects[p.composed[key]] }

// Keys lists the composed resources that exist, sorted.
func (p *Plane) Keys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.composed)), func(key string) bool { return p.Composed(key) == nil })
}

// Snapshot copies every object.
func (p *Plane) Snapshot() map[string]any {
	copies := map[string]any{}
	for id, o := range p.objects {
		copies[id] = o.DeepCopy().Object
	}
	return copies
}
