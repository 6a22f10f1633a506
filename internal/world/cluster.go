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

// Cluster is a world behind an API server. It only reads, and asks each thing once.
type Cluster struct {
	API dynamic.Interface

	answers sync.Map
}

// Find takes a kind that is not served to have no objects.
func (c *Cluster) Find(ctx context.Context, q compose.Query) ([]*Object, error) {
	selector := labels.Set(q.Labels).String()
	kept, _ := c.answers.LoadOrStore(q.APIVersion+" "+q.String()+" "+q.Namespace+" "+selector, sync.OnceValues(func() ([]*Object, error) {
		found, err := c.read(ctx, q.Ref, selector)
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

func (c *Cluster) read(ctx context.Context, ref compose.Ref, selector string) (found []*Object, err error) {
	// Every kind that a composer names has the regular plural, which saves discovery.
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind.Name))
	client := c.API.Resource(resource).Namespace(ref.Namespace)
	if ref.Name != "" {
		o, err := client.Get(ctx, ref.Name, metav1.GetOptions{})
		return []*Object{Wrap(o)}, err
	}
	list, err := client.List(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, err
	}
	for i := range list.Items {
		found = append(found, Wrap(&list.Items[i]))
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
