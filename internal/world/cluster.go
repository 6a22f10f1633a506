package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// composedLabel is on all that Crossplane has composed.
const composedLabel = "crossplane.io/composite"

// Cluster is a world behind an API server. It only reads, and asks each thing once.
type Cluster struct {
	API dynamic.Interface
	// Fleet lists each kind of composed resource once, which pays when every claim is asked about.
	Fleet bool

	answers sync.Map
}

type question struct{ apiVersion, kind, namespace, name, selector string }

func about(ref compose.Ref, selector string) question {
	return question{ref.APIVersion, ref.Kind.Name, ref.Namespace, ref.Name, selector}
}

// Find takes a kind that is not served to have no objects.
func (c *Cluster) Find(ctx context.Context, q compose.Query) ([]*Object, error) {
	return c.ask(ctx, about(q.Ref, labels.Set(q.Labels).String()))
}

func (c *Cluster) ask(ctx context.Context, q question) ([]*Object, error) {
	kept, _ := c.answers.LoadOrStore(q, sync.OnceValues(func() ([]*Object, error) {
		found, err := c.read(ctx, q)
		switch {
		case apierrors.IsForbidden(err):
			return nil, fmt.Errorf("%w: %w", ErrForbidden, err)
		case apierrors.IsNotFound(err):
			return nil, nil
		}
		return found, err
	}))
	answer, _ := kept.(func() ([]*Object, error))
	return answer()
}

func (c *Cluster) read(ctx context.Context, q question) (found []*Object, err error) {
	// Every kind that a composer names has the regular plural, which saves discovery.
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(q.apiVersion, q.kind))
	client := c.API.Resource(resource).Namespace(q.namespace)
	if q.name != "" {
		o, err := client.Get(ctx, q.name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return []*Object{Wrap(o)}, nil
	}
	list, err := client.List(ctx, metav1.ListOptions{LabelSelector: q.selector})
	if err != nil {
		return nil, err
	}
	for i := range list.Items {
		o := Wrap(&list.Items[i])
		found = append(found, o)
		c.answers.LoadOrStore(about(manifest.Ref(o.Object), ""), func() ([]*Object, error) { return []*Object{o}, nil })
	}
	return found, nil
}

// Remote is true.
func (*Cluster) Remote() bool { return true }

// Composed follows the references of the stored XR, and leaves out what may not be read.
// A team cannot read a claim's XR, so its cluster is found by name.
func (c *Cluster) Composed(ctx context.Context, xr *manifest.Object, stored *Object) (map[string]*Object, error) {
	if stored == nil {
		return nil, nil
	}
	composed := map[string]*Object{}
	for _, ref := range resourceRefs(stored.Object) {
		// No other composite's Secret is read. What a list lacks, or may not show, is asked for by name.
		if c.Fleet && ref.Kind.Name != compose.Secret.Name {
			_, _ = c.ask(ctx, about(ref.Named("", ""), composedLabel))
		}
		o, err := Get(ctx, c, ref)
		if err != nil && (!errors.Is(err, ErrForbidden) || ref.Kind.Name == upstream.ClusterKind.Name) {
			return nil, err
		}
		if key := manifest.Annotation(o.Plain(), manifest.KeyAnnotation); key != "" && manifest.Annotation(o.Object, compose.OwnerAnnotation) == manifest.Owner(xr) {
			composed[key] = o
		}
	}
	return composed, nil
}

func resourceRefs(stored *manifest.Object) (refs []compose.Ref) {
	type reference struct{ APIVersion, Kind, Namespace, Name string }
	type machinery struct{ ResourceRefs []reference }
	spec := model.Recast[struct {
		machinery
		Crossplane      machinery
		Name, Namespace string
	}](stored.Object["spec"])
	for _, ref := range append(spec.ResourceRefs, spec.Crossplane.ResourceRefs...) {
		refs = append(refs, compose.Kind{APIVersion: ref.APIVersion, Name: ref.Kind}.Named(cmp.Or(ref.Namespace, stored.GetNamespace()), ref.Name))
	}
	if len(refs) == 0 && manifest.IsNamespaced(stored) {
		names := model.Names{Name: cmp.Or(spec.Name, stored.GetName()), Namespace: cmp.Or(spec.Namespace, stored.GetNamespace())}
		refs = []compose.Ref{names.ClusterRef(), names.RecordRef()}
	}
	return refs
}
