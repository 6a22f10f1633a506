package world

import (
	"context"
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
)

// Files is a world of objects that were read from some.
type Files struct {
	// selected has each object under its name, its namespace, and its kind alone.
	selected map[compose.Ref][]*Object
	composed map[string]map[string]*Object
}

// NewFiles takes an object with no namespace to be in the given one too, since it cannot know which kinds have one.
func NewFiles(objects []*manifest.Object, namespace string) (*Files, error) {
	composed, err := manifest.SortComposed(objects)
	if err != nil {
		return nil, err
	}
	f, wrapped := &Files{selected: map[compose.Ref][]*Object{}, composed: map[string]map[string]*Object{}}, map[*manifest.Object]*Object{}
	for _, o := range objects {
		ref := manifest.Ref(o)
		if ref.Name == "" {
			ref.Name = "unnamed"
		}
		if manifest.IsComposite(o) && f.selected[ref] != nil {
			return nil, fmt.Errorf("%s is there twice, and the two may differ; keep one", ref)
		}
		wrapped[o] = Wrap(o)
		f.add(wrapped[o], ref, ref.Named("", ""))
		if ref.Namespace != "" {
			f.add(wrapped[o], ref.Named(ref.Namespace, ""))
			continue
		}
		placed := o.DeepCopy()
		placed.SetNamespace(namespace)
		f.add(Wrap(placed), ref.Named(namespace, ref.Name), ref.Named(namespace, ""))
	}
	for owner, resources := range composed {
		f.composed[owner] = map[string]*Object{}
		for key, o := range resources {
			f.composed[owner][key] = wrapped[o]
		}
	}
	return f, nil
}

func (f *Files) add(o *Object, refs ...compose.Ref) {
	for _, ref := range refs {
		f.selected[ref] = append(f.selected[ref], o)
	}
}

// Find never fails.
func (f *Files) Find(_ context.Context, q compose.Query) ([]*Object, error) {
	q.CRD = ""
	return slices.DeleteFunc(slices.Clone(f.selected[q.Ref]), func(o *Object) bool {
		for label, value := range q.Labels {
			if manifest.Text(o.Object, "metadata", "labels", label) != value {
				return true
			}
		}
		return false
	}), nil
}

// Composed goes by each resource's annotations.
func (f *Files) Composed(_ context.Context, xr *manifest.Object, _ *Object) (map[string]*Object, error) {
	return f.composed[manifest.Owner(xr)], nil
}

// Remote is false.
func (*Files) Remote() bool { return false }

// Over returns a world as it would be once the files had been applied.
func (f *Files) Over(w World) World {
	if len(f.selected) == 0 {
		return w
	}
	return overlaid{w, f}
}

type overlaid struct {
	World

	top *Files
}

func (w overlaid) Find(ctx context.Context, q compose.Query) ([]*Object, error) {
	found, _ := w.top.Find(ctx, q)
	if len(found) > 0 && q.Name != "" {
		return found, nil
	}
	below, err := w.World.Find(ctx, q)
	for _, o := range below {
		if newer, _ := Get(ctx, w.top, manifest.Ref(o.Object)); newer == nil {
			found = append(found, o)
		}
	}
	return found, err
}
