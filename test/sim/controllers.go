package sim

import (
	"reflect"
	"strings"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const maxReconciles = 40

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
		supplied := object.Data(p.Get("Secret " + o.GetNamespace() + "/" + object.Text(o, "spec.security.config.adminCredentialsSecret.name")))["password"]
		p.addIfAbsent(standin.Children(o, supplied)...)
		p.addIfAbsent(standin.Volumes(o)...)
		o.Object["status"] = standin.Settled(o)
	case "OpensearchUser", "OpensearchRole", "OpensearchUserRoleBinding":
		object.Patch(o, "status: {state: CREATED}")
	case "Service":
		object.Patch(o, "status: {loadBalancer: {ingress: [{ip: 192.0.2.7}]}}")
	case "HelmRelease":
		o.Object["status"] = standin.Recorded("release-ready").Object["status"]
	}
}

func (p *Plane) addIfAbsent(objects ...*object.Object) {
	for _, o := range objects {
		if p.Get(idOf(o)) == nil {
			p.Add(o)
		}
	}
}
