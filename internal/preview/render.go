package preview

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/composers"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/tree"
	"github.com/functionopensearch/function-opensearch/internal/wire"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

// Render returns what `crossplane render` would: each composite, and then its resources by
// key. A Secret's values are hidden. A claim that is refused has a verdict in place of those.
func (p *Previewer) Render(ctx context.Context, applied []*manifest.Object) (objects []*manifest.Object, refused Report, err error) {
	rendered, verdicts := make([][]*manifest.Object, len(applied)), make([]Verdict, len(applied))
	err = p.each(ctx, applied, nil, func(i int, s *subject) error {
		call := &world.Call{XR: s.xr, Composed: s.composed, Offline: p.World.Remote()}
		req := call.Message(s.input)
		look := call.Look(ctx, p.Beside.Over(p.World), req)
		result := composers.For(look.XR)(look)
		if len(result.Problems) > 0 {
			verdicts[i] = s.verdict().refused(result.Problems)
			return call.Err
		}
		desired := wire.Response(req, result).GetDesired()
		xr := &manifest.Object{Object: desired.GetComposite().GetResource().AsMap()}
		xr.SetGroupVersionKind(s.xr.GroupVersionKind())
		xr.SetName(s.xr.GetName())
		xr.SetNamespace(s.xr.GetNamespace())
		rendered[i] = append(rendered[i], xr)
		for _, key := range slices.Sorted(maps.Keys(desired.GetResources())) {
			o := &manifest.Object{Object: desired.GetResources()[key].GetResource().AsMap()}
			if err := unstructured.SetNestedField(o.Object, key, "metadata", "annotations", manifest.KeyAnnotation); err != nil {
				return err
			}
			rendered[i] = append(rendered[i], hideData(o))
		}
		return call.Err
	})
	return slices.Concat(rendered...), Report{Claims: slices.DeleteFunc(verdicts, func(v Verdict) bool { return !v.Has(Refuse) })}, err
}

func hideData(o *manifest.Object) *manifest.Object {
	for _, field := range []string{"data", "stringData"} {
		if data, _ := o.Object[field].(map[string]any); o.GetKind() == compose.Secret.Name {
			for key := range data {
				data[key] = tree.Hidden
			}
		}
	}
	return o
}
