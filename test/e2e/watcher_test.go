//go:build e2e

package e2e

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
)

// watcher fails the run when a cluster, Namespace or release is deleted, and so
// also when one is replaced, unless a test has asked for that.
type watcher struct {
	cache    cache.Cache
	expected sync.Map
}

func (p *plane) watch() {
	p.watcher = &watcher{cache: object.Must(cache.New(p.config, cache.Options{}))}
	go func() { object.Check(p.watcher.cache.Start(p.t.Context())) }()
	p.guard(compose.Namespace)
	p.guard(upstream.HelmReleaseKind)
}

func (p *plane) observe(kind compose.Kind, handler toolscache.ResourceEventHandler) {
	var informer cache.Informer
	process.Eventually(p.t, func() (err error) {
		informer, err = p.watcher.cache.GetInformer(context.Background(), kube.Ref(kind, ""))
		return err
	})
	object.Must(informer.AddEventHandler(handler))
}

// tenure is an object's life under one XR. While an XR is being deleted, a
// reconcile in flight can apply an object again, which is then collected too.
func tenure(o *object.Object) string {
	if controller := metav1.GetControllerOf(o); controller != nil {
		return kube.Describe(o) + string(controller.UID)
	}
	return string(o.GetUID())
}

func (p *plane) guard(kind compose.Kind) {
	deleted := func(value any) {
		if last, missed := value.(toolscache.DeletedFinalStateUnknown); missed {
			value = last.Obj
		}
		o, _ := value.(*object.Object)
		if _, asked := p.watcher.expected.LoadOrStore(tenure(o), true); !asked {
			p.t.Errorf("%s was deleted unasked", kube.Describe(o))
		}
	}
	p.observe(kind, toolscache.ResourceEventHandlerFuncs{DeleteFunc: deleted, UpdateFunc: func(_, value any) {
		if o, _ := value.(*object.Object); o.GetDeletionTimestamp() != nil {
			deleted(o)
		}
	}})
}

// mayDelete tells the watcher that these objects, as they are now, are to go.
func (p *plane) mayDelete(objects ...*object.Object) {
	for _, o := range objects {
		if current := p.Get(o); current != nil {
			p.watcher.expected.Store(tenure(current), true)
		}
	}
}
