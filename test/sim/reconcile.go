package sim

import (
	"maps"
	"reflect"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/schemas"
)

// maxCalls is Crossplane's limit on one reconcile.
const maxCalls = 6

func toStruct(o *object.Object) *structpb.Struct {
	if o == nil {
		return nil
	}
	return object.Must(structpb.NewStruct(o.Object))
}

// Call runs the function until its requirements are stable, and applies nothing.
func (p *Plane) Call() *Plane {
	p.t.Helper()
	req := &fnv1.RunFunctionRequest{
		Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: toStruct(p.XR)}, Resources: map[string]*fnv1.Resource{}},
		Input:    toStruct(p.Input),
	}
	for _, key := range p.Keys() {
		req.Observed.Resources[key] = &fnv1.Resource{Resource: toStruct(p.Composed(key))}
	}
	seeded := map[string]*fnv1.Resources{}
	if p.Watching {
		for key, selector := range p.Response.GetRequirements().GetResources() {
			seeded[key] = p.fetch(selector)
		}
	}
	req.RequiredResources = seeded
	var asked *fnv1.Requirements
	for p.Calls = 1; p.Calls <= maxCalls; p.Calls++ {
		p.Request, p.Response = req, p.function(req)
		if p.Fatal() != "" || proto.Equal(asked, p.Response.GetRequirements()) {
			return p
		}
		asked = p.Response.GetRequirements()
		fetched := maps.Clone(seeded)
		for key, selector := range asked.GetResources() {
			fetched[key] = p.fetch(selector)
		}
		if p.Watching && p.Calls == 1 && len(fetched) == len(seeded) {
			return p
		}
		req.Context, req.RequiredResources = p.Response.GetContext(), fetched
	}
	p.t.Fatalf("the requirements were not stable after %d calls", maxCalls)
	return p
}

func (p *Plane) needCRD(apiVersion, kind string) {
	for _, optional := range optionalKinds {
		if p.live && optional.APIVersion == apiVersion && optional.Name == kind && p.Get("CustomResourceDefinition "+optional.CRD) == nil {
			p.t.Fatalf("the function used %s, whose CRD is missing; that fails the pipeline", kind)
		}
	}
}

func (p *Plane) fetch(selector *fnv1.ResourceSelector) *fnv1.Resources {
	p.needCRD(selector.GetApiVersion(), selector.GetKind())
	found := &fnv1.Resources{}
	all := slices.Collect(maps.Values(p.objects))
	if !slices.Contains(all, p.XR) {
		all = append(all, p.XR)
	}
	for _, o := range all {
		if o.GetKind() != selector.GetKind() || o.GetAPIVersion() != selector.GetApiVersion() || o == p.XR && !p.live {
			continue
		}
		matches := o.GetName() == selector.GetMatchName() && o.GetNamespace() == selector.GetNamespace()
		if byLabels := selector.GetMatchLabels(); byLabels != nil {
			matches = slices.Contains([]string{"", o.GetNamespace()}, selector.GetNamespace()) && labels.SelectorFromSet(byLabels.GetLabels()).Matches(labels.Set(o.GetLabels()))
		}
		if matches {
			found.Items = append(found.Items, &fnv1.Resource{Resource: toStruct(o)})
		}
	}
	return found
}

// Desired returns a resource of the last response, or nil.
func (p *Plane) Desired(key string) *object.Object {
	resource := p.Response.GetDesired().GetResources()[key]
	if resource == nil {
		return nil
	}
	fields, _ := object.Plain(resource.GetResource().AsMap()).(map[string]any)
	return &object.Object{Object: fields}
}

// DesiredKeys lists the resources of the last response, sorted.
func (p *Plane) DesiredKeys() []string {
	return slices.Sorted(maps.Keys(p.Response.GetDesired().GetResources()))
}

// Reconcile calls the function and applies its answer, once. It fails the test
// for an object that does not fit its real schema.
func (p *Plane) Reconcile() *Plane {
	p.t.Helper()
	return p.Call().Apply()
}

// Apply is the second half of Reconcile, for a test of what can happen in between.
func (p *Plane) Apply() *Plane {
	p.t.Helper()
	if p.Fatal() != "" {
		return p
	}
	for _, key := range p.Keys() {
		if p.Desired(key) == nil {
			p.Delete(p.composed[key])
		}
	}
	for _, key := range p.DesiredKeys() {
		p.apply(key, p.Desired(key))
	}
	status := object.Plain(p.Response.GetDesired().GetComposite().GetResource().AsMap()["status"])
	if !reflect.DeepEqual(status, p.XR.Object["status"]) {
		p.XR.Object["status"] = status
		bare := object.Composite(p.XR.GetKind(), "status-only", "{}")
		bare.Object["status"] = status
		if err := schemas.Validate(bare); err != nil {
			p.t.Errorf("the status does not fit the XRD: %v", err)
		}
	}
	if p.Watch != nil {
		p.Watch()
	}
	return p
}

func (p *Plane) apply(key string, o *object.Object) {
	p.t.Helper()
	p.needCRD(o.GetAPIVersion(), o.GetKind())
	if namespace := o.GetNamespace(); p.live && namespace != "" && p.Get("Namespace "+namespace) == nil {
		p.t.Fatalf("%s was applied into a missing namespace", idOf(o))
	}
	if observed := p.Composed(key); observed != nil && idOf(observed) != idOf(o) {
		p.t.Fatalf("%s changed from %s to %s, which Crossplane ignores", key, idOf(observed), idOf(o))
	}
	if o.GetUID() != "" {
		p.t.Fatalf("%s has a UID, which Crossplane cannot store in its references", idOf(o))
	}
	owners := slices.DeleteFunc(o.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.UID == p.XR.GetUID() })
	o.SetOwnerReferences(append(owners, *metav1.NewControllerRef(p.XR, p.XR.GroupVersionKind())))
	object.Patch(o, "metadata: {annotations: {crossplane.io/composition-resource-name: "+key+"}}")
	applied := o.DeepCopy()

	before := p.objects[idOf(o)]
	if before != nil {
		if controller := metav1.GetControllerOf(before); controller != nil && controller.UID != p.XR.GetUID() {
			p.t.Fatalf("%s was applied although %s controls it", idOf(o), controller.Name)
		}
		o.SetUID(before.GetUID())
		o.SetDeletionTimestamp(before.GetDeletionTimestamp())
		if status, ok := before.Object["status"]; ok {
			o.Object["status"] = status
		}
	}
	p.stamp(o).SetManagedFields(managedFields(applied, o))
	if before == nil || !reflect.DeepEqual(before.Object, o.Object) {
		if err := schemas.Validate(applied); err != nil {
			p.t.Errorf("%s does not fit its schema: %v", idOf(o), err)
		}
	}
	p.objects[idOf(o)], p.composed[key] = o, idOf(o)
}
