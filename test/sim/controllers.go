package sim

import (
	"reflect"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const maxReconciles = 200

// Settle reconciles until nothing changes. Only Crossplane's own controllers run.
func (p *Plane) Settle() *Plane {
	p.t.Helper()
	return p.until(func(*object.Object) {})
}

// Run is Settle with the operator and cert-manager at work too.
func (p *Plane) Run() *Plane {
	p.t.Helper()
	return p.until(p.operate)
}

// Work is Settle with the steps' Jobs at work too, while the operator does nothing.
func (p *Plane) Work() *Plane {
	p.t.Helper()
	return p.until(func(o *object.Object) { p.Steps.Run(store{p}, o) })
}

// Step lets the operator and cert-manager act once, and then settles.
func (p *Plane) Step() *Plane {
	p.t.Helper()
	for _, key := range p.Keys() {
		if o := p.Composed(key); o != nil {
			p.operate(o)
		}
	}
	return p.Settle()
}

func (p *Plane) until(control func(*object.Object)) *Plane {
	p.t.Helper()
	for range maxReconciles {
		before, status := p.Snapshot(), p.XR.Object["status"]
		p.Reconcile()
		for _, key := range p.Keys() {
			if o := p.Composed(key); o != nil && strings.HasSuffix(o.GetKind(), "Usage") {
				object.Patch(o, standin.ReadyCondition)
			} else if o != nil {
				control(o)
			}
		}
		if reflect.DeepEqual(before, p.Snapshot()) && reflect.DeepEqual(status, p.XR.Object["status"]) {
			return p
		}
	}
	p.t.Fatalf("still changing after %d reconciles", maxReconciles)
	return p
}

func (p *Plane) operate(o *object.Object) {
	switch o.GetKind() {
	case "Certificate":
		p.addIfAbsent(standin.Issue(o))
		object.Patch(o, standin.ReadyCondition)
	case "OpenSearchCluster":
		standin.Step(store{p}, o)
	case "Job":
		p.Steps.Run(store{p}, o)
	case "Service":
		object.Patch(o, "status: {loadBalancer: {ingress: [{ip: 192.0.2.7}]}}")
	case "HelmRelease":
		o.Object["status"] = standin.Recorded("release-ready").Object["status"]
		if deployed, ok := object.At(o, "status.history.0").(map[string]any); ok {
			deployed["chartVersion"] = object.Text(o, "spec.chart.spec.version")
		}
	}
}

func (p *Plane) addIfAbsent(objects ...*object.Object) {
	for _, o := range objects {
		if p.Get(idOf(o)) == nil {
			p.Add(o)
		}
	}
}

// Store is for a test that plays a controller itself.
func (p *Plane) Store() standin.Store { return store{p} }

// store is the plane as the stand-ins use it.
type store struct{ *Plane }

func (s store) Find(kind compose.Kind, id string) *object.Object {
	if o := s.Get(kind.Name + " " + id); o != nil {
		return o.DeepCopy()
	}
	return nil
}

func (s store) FindAll(kind compose.Kind, namespace string) (found []*object.Object) {
	for _, id := range s.IDs() {
		if strings.HasPrefix(id, kind.Name+" "+namespace+"/") {
			found = append(found, s.Get(id))
		}
	}
	return found
}

func (s store) Put(o *object.Object) {
	if before := s.Get(idOf(o)); before != nil {
		o.SetUID(before.GetUID())
	}
	s.Add(o)
}

func (s store) Remove(o *object.Object) { s.Delete(idOf(o)) }
