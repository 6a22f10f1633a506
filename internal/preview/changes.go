package preview

import (
	"reflect"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/tree"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// changes are those of the spec, with the platform's values in it, and the resources that come or go.
// Only if the spec is the same, as when the input's environment changes, are the resources' fields compared.
func changes(o cluster.Outlook) (found []tree.Change) {
	known := o.Base.Applied != nil && !o.Base.Gone()
	if known && reflect.DeepEqual(o.Before, o.After) {
		return nil
	}
	before := map[string]compose.Item{}
	if known {
		found = slices.DeleteFunc(tree.Diff("spec", model.Plain(o.Before.Spec), model.Plain(o.After.Spec)), func(c tree.Change) bool {
			// A cluster notes that it has no further pools from its second call on.
			return c.Path == "spec.pools" && c.Before+c.After == "[]"
		})
		for _, item := range o.Before.Items {
			before[item.Key] = item
		}
	}
	sameSpec := len(found) == 0
	for _, change := range o.Additions {
		change.Path = o.Want.ClusterRef().String() + ": " + change.Path
		found = append(found, change)
	}
	for _, item := range o.After.Items {
		was, existed := before[item.Key]
		switch delete(before, item.Key); {
		case !existed && (item.Key != model.KeyCluster || o.Base.Gone()):
			found = append(found, tree.Change{Path: item.Ref.String(), After: whole})
		case existed && sameSpec:
			found = append(found, fieldChanges(was, item)...)
		}
	}
	for _, item := range o.Before.Items {
		if _, dropped := before[item.Key]; dropped {
			found = append(found, tree.Change{Path: item.Ref.String(), Before: whole})
		}
	}
	return found
}

// whole is the value of a change that creates or deletes a resource.
const whole = "resource"

// fieldChanges never looks at a Secret's data, or at the function's own notes.
func fieldChanges(before, after compose.Item) []tree.Change {
	found := tree.Diff(after.Ref.String()+": spec", model.Plain(before.Spec), model.Plain(after.Spec))
	found = append(found, tree.Diff(after.Ref.String()+": labels", model.Plain(before.Labels), model.Plain(after.Labels))...)
	return slices.DeleteFunc(found, func(c tree.Change) bool {
		return strings.HasSuffix(c.Path, model.DigestAnnotation) || strings.HasSuffix(c.Path, upstream.LastAppliedAnnotation)
	})
}
