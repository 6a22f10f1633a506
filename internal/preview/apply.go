package preview

import (
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
)

// fieldSet is a FieldsV1: the fields that a manager has set.
type fieldSet map[string]fieldSet

// afterApply adds to a file the fields that an apply leaves alone, since others have set
// them: `stopped` from a nightly patch, or the revision that a platform has moved it to.
func afterApply(file, stored *manifest.Object) *manifest.Object {
	if stored == nil || stored == file {
		return file
	}
	applier, sets := "", map[string]fieldSet{}
	for _, entry := range stored.GetManagedFields() {
		var set fieldSet
		if entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &set) != nil || set["f:spec"] == nil {
			continue
		}
		_, clientSide := set["f:metadata"]["f:annotations"]["f:"+corev1.LastAppliedConfigAnnotation]
		if clientSide || entry.Operation == metav1.ManagedFieldsOperationApply && !strings.Contains(entry.Manager, "crossplane") {
			applier = entry.Manager
		} else {
			sets[entry.Manager] = set
		}
	}
	// With no earlier apply, as under Helm, nothing says which fields are the file's.
	if applier == "" {
		return file
	}
	// A client-side apply removes what its last one had, whoever has set that since.
	var last map[string]any
	_ = json.Unmarshal([]byte(manifest.Annotation(stored, corev1.LastAppliedConfigAnnotation)), &last)
	merged := file.DeepCopy()
	for manager, set := range sets {
		// Flux undoes what kubectl has set.
		if applier != "kustomize-controller" || !strings.HasPrefix(manager, "kubectl") {
			keep(merged.Object, stored.Object, last, fieldSet{"f:spec": set["f:spec"]})
		}
	}
	return merged
}

// keep takes a list as a whole, as the XRDs do.
func keep(into, from, last map[string]any, set fieldSet) {
	for field, members := range set {
		name, isField := strings.CutPrefix(field, "f:")
		value, stored := from[name]
		_, given := into[name]
		nested, isMap := value.(map[string]any)
		switch {
		case !isField || !stored || !given && last[name] != nil:
		case !isMap:
			if !given {
				into[name] = value
			}
		default:
			if !given {
				into[name] = map[string]any{}
			}
			if target, ok := into[name].(map[string]any); ok {
				inner, _ := last[name].(map[string]any)
				if keep(target, nested, inner, members); len(target) == 0 && !given {
					delete(into, name)
				}
			}
		}
	}
}
