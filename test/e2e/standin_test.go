//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/schemas"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// operator plays the OpenSearch operator and cert-manager.
type operator struct {
	// paused holds the namespaces where a test writes statuses itself.
	paused sync.Map
	// stepping makes a pause wait for the step in flight, which would write over the test's status.
	stepping sync.Mutex
}

func (p *plane) pause(namespace string) {
	p.operator.stepping.Lock()
	defer p.operator.stepping.Unlock()
	p.operator.paused.Store(namespace, true)
}

func (p *plane) resume(namespace string) { p.operator.paused.Delete(namespace) }

// looseCRD accepts any object.
func looseCRD(kind compose.Kind) *object.Object {
	plural, group, _ := strings.Cut(kind.CRD, ".")
	return object.New("apiextensions.k8s.io/v1", "CustomResourceDefinition", kind.CRD, `spec: {group: %s, scope: Namespaced, names: {kind: %s, plural: %s},
		versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}`,
		group, kind.Name, plural)
}

func (p *plane) startOperator(t *testing.T) {
	t.Helper()
	crds := schemas.CRDs("opensearch.org", "*")
	if crds == nil {
		t.Log("OPENSEARCH_CRDS is not set, so the operator's CRDs accept anything.")
		crds = append(crds, looseCRD(upstream.ClusterKind))
	}
	p.Apply(t, append(crds, looseCRD(upstream.LegacyClusterKind))...)
	p.guard(upstream.ClusterKind)

	type item struct {
		kind compose.Kind
		id   string
	}
	p.operator = &operator{}
	queue := workqueue.NewTypedDelayingQueue[item]()
	p.t.Cleanup(queue.ShutDown)
	for _, kind := range []compose.Kind{upstream.ClusterKind, upstream.CertificateKind, upstream.JobKind} {
		add := func(value any) {
			o, _ := value.(*object.Object)
			queue.Add(item{kind, object.ID(o)})
		}
		p.observe(kind, toolscache.ResourceEventHandlerFuncs{AddFunc: add, UpdateFunc: func(_, value any) { add(value) }})
	}
	// The StatefulSet controller makes up for a pod that a step has deleted.
	p.observe(upstream.PodKind, toolscache.ResourceEventHandlerFuncs{DeleteFunc: func(value any) {
		if pod, ok := value.(*object.Object); ok && pod.GetLabels()[upstream.PoolLabel] != "" {
			queue.Add(item{upstream.ClusterKind, pod.GetNamespace() + "/" + pod.GetLabels()[upstream.ClusterLabel]})
		}
	}})
	// The real one reads a supplied Secret again every 30 seconds.
	p.observe(compose.Secret, toolscache.ResourceEventHandlerFuncs{UpdateFunc: func(_, value any) {
		if secret, _ := value.(*object.Object); len(secret.GetOwnerReferences()) == 0 {
			for _, cluster := range p.List(upstream.ClusterKind, secret.GetNamespace()) {
				queue.Add(item{upstream.ClusterKind, object.ID(cluster)})
			}
		}
	}})
	go func() {
		for next, stop := queue.Get(); !stop; next, stop = queue.Get() {
			o := kube.Ref(next.kind, next.id)
			p.operator.stepping.Lock()
			if _, paused := p.operator.paused.Load(o.GetNamespace()); paused && next.kind != upstream.JobKind || p.operate(o) != nil {
				queue.AddAfter(next, 300*time.Millisecond)
			}
			p.operator.stepping.Unlock()
			queue.Done(next)
		}
	}()
}

var errBusy = errors.New("there is more to do")

func (p *plane) operate(key *object.Object) error {
	ctx := context.Background()
	o, err := p.Read(key)
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	switch o.GetKind() {
	case upstream.CertificateKind.Name:
		if err := client.IgnoreAlreadyExists(p.API.Create(ctx, standin.Issue(o))); err != nil {
			return err
		}
		return p.API.Status().Patch(ctx, o, kube.MergePatch(standin.ReadyCondition))
	case upstream.JobKind.Name:
		s := &store{plane: p}
		(&standin.Steps{Repair: p.repair, Reports: refusedRestore(o)}).Run(s, o)
		return s.err
	}
	return p.operateCluster(ctx, o)
}

// refusedRestore fails the restore of a snapshot that is called wrong.
func refusedRestore(job *object.Object) map[string]report.Report {
	if object.Text(job, "spec.template.spec.containers.0.args.1") != "--snapshot=wrong" {
		return nil
	}
	return map[string]report.Report{"restore": {Outcome: report.Failed, Message: "the repository has no snapshot wrong"}}
}

func (p *plane) operateCluster(ctx context.Context, o *object.Object) error {
	if o.GetDeletionTimestamp() != nil {
		o.SetFinalizers(slices.DeleteFunc(o.GetFinalizers(), func(name string) bool { return name == "Opensearch" }))
		return p.API.Update(ctx, o)
	}
	// The real one writes empty fields back with its finalizer.
	if len(o.GetFinalizers()) == 0 {
		return p.API.Patch(ctx, o, kube.MergePatch(`{metadata: {finalizers: [Opensearch]}, spec: {bootstrap: {diskSize: "0"}}}`))
	}
	s := &store{plane: p}
	if standin.Step(s, o) {
		s.err = errors.Join(s.err, errBusy)
	}
	return errors.Join(s.err, p.API.Status().Patch(ctx, o, statusPatch(o)))
}

func statusPatch(o *object.Object) client.Patch {
	return client.RawPatch(types.JSONPatchType, object.Must(json.Marshal([]map[string]any{{"op": "add", "path": "/status", "value": o.Object["status"]}})))
}

// store is the API server as the stand-in uses it. After an error, the step is taken again.
type store struct {
	*plane

	err error
}

func (s *store) Find(kind compose.Kind, id string) *object.Object { return s.Get(kube.Ref(kind, id)) }

func (s *store) FindAll(kind compose.Kind, namespace string) []*object.Object {
	return s.List(kind, namespace)
}

func (s *store) Put(o *object.Object) {
	ctx, current := context.Background(), o.DeepCopy()
	var err error
	// One that was read has only a new status.
	if o.GetResourceVersion() == "" {
		err = s.API.Apply(ctx, client.ApplyConfigurationFromUnstructured(object.Patch(o.DeepCopy(), "status: null")), client.FieldOwner("operator"), client.ForceOwnership)
	}
	if o.Object["status"] != nil {
		err = errors.Join(err, s.API.Status().Patch(ctx, current, statusPatch(o)))
	}
	s.err = errors.Join(s.err, err)
}

func (s *store) Remove(o *object.Object) {
	s.err = errors.Join(s.err, client.IgnoreNotFound(s.API.Delete(context.Background(), o.DeepCopy(), client.PropagationPolicy(metav1.DeletePropagationBackground))))
}
