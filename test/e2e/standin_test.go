//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/schemas"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// operator plays the OpenSearch operator and cert-manager.
type operator struct {
	// paused holds the namespaces where a test writes statuses itself.
	paused sync.Map
}

func (p *plane) pause(namespace string) { p.operator.paused.Store(namespace, true) }

func (p *plane) resume(namespace string) { p.operator.paused.Delete(namespace) }

var accessKinds = []compose.Kind{upstream.UserKind, upstream.RoleKind, upstream.RoleBindingKind}

// looseCRD accepts any object.
func looseCRD(kind compose.Kind) *object.Object {
	plural, group, _ := strings.Cut(kind.CRD, ".")
	return object.New("apiextensions.k8s.io/v1", "CustomResourceDefinition", kind.CRD, `spec: {group: %s, scope: Namespaced, names: {kind: %s, plural: %s},
		versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}`,
		group, kind.Name, plural)
}

func (p *plane) startOperator(t *testing.T) {
	t.Helper()
	kinds := append([]compose.Kind{upstream.ClusterKind}, accessKinds...)
	crds := schemas.CRDs("opensearch.org", "*")
	if crds == nil {
		t.Log("OPENSEARCH_CRDS is not set, so the operator's CRDs accept anything.")
		for _, kind := range kinds {
			crds = append(crds, looseCRD(kind))
		}
	}
	p.apply(t, append(crds, looseCRD(upstream.LegacyClusterKind))...)
	p.guard(upstream.ClusterKind)

	type item struct {
		kind compose.Kind
		id   string
	}
	p.operator = &operator{}
	queue := workqueue.NewTypedDelayingQueue[item]()
	p.t.Cleanup(queue.ShutDown)
	for _, kind := range append(kinds, upstream.CertificateKind) {
		add := func(value any) {
			o, _ := value.(*object.Object)
			queue.Add(item{kind, object.ID(o)})
		}
		p.observe(kind, toolscache.ResourceEventHandlerFuncs{AddFunc: add, UpdateFunc: func(_, value any) { add(value) }})
	}
	go func() {
		for next, stop := queue.Get(); !stop; next, stop = queue.Get() {
			o := ref(next.kind, next.id)
			if _, paused := p.operator.paused.Load(o.GetNamespace()); paused || p.operate(o) != nil {
				queue.AddAfter(next, 300*time.Millisecond)
			}
			queue.Done(next)
		}
	}()
}

func (p *plane) operate(key *object.Object) error {
	ctx := context.Background()
	o, err := p.read(key)
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	var children []*object.Object
	status := mergePatch("status: {state: CREATED}")
	switch o.GetKind() {
	case upstream.CertificateKind.Name:
		children, status = []*object.Object{standin.Issue(o)}, mergePatch(standin.ReadyCondition)
	case upstream.ClusterKind.Name:
		if o.GetDeletionTimestamp() != nil {
			o.SetFinalizers(slices.DeleteFunc(o.GetFinalizers(), func(name string) bool { return name == "Opensearch" }))
			return p.client.Update(ctx, o)
		}
		// The real one writes empty fields back with its finalizer.
		if len(o.GetFinalizers()) == 0 {
			return p.client.Patch(ctx, o, mergePatch(`{metadata: {finalizers: [Opensearch]}, spec: {bootstrap: {diskSize: "0"}}}`))
		}
		supplied := p.get(object.Secret(o.GetNamespace() + "/" + object.Text(o, "spec.security.config.adminCredentialsSecret.name")))
		children = append(standin.Children(o, object.Data(supplied)["password"]), standin.Volumes(o)...)
		status = client.RawPatch(types.MergePatchType, object.Must(json.Marshal(map[string]any{"status": standin.Settled(o)})))
	}
	for _, child := range children {
		if err := client.IgnoreAlreadyExists(p.client.Create(ctx, child)); err != nil {
			return err
		}
		if child.GetKind() == upstream.VolumeClaimKind.Name {
			if err := p.client.Status().Patch(ctx, child, mergePatch("status: {phase: Bound}")); err != nil {
				return err
			}
		}
	}
	return p.client.Status().Patch(ctx, o, status)
}
