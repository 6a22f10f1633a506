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
	var others []fieldSet
	applied := false
	for _, entry := range stored.GetManagedFields() {
		var set fieldSet
		if entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.Raw, &set) != nil {
			continue
		}
		_, clientSide := set["f:metadata"]["f:annotations"]["f:"+corev1.LastAppliedConfigAnnotation]
		if clientSide || entry.Operation == metav1.ManagedFieldsOperationApply && !strings.Contains(entry.Manager, "crossplane") && set["f:spec"] != nil {
			applied = true
		} else {
			others = append(others, set["f:spec"])
		}
	}
	// With no earlier apply, as under Helm, nothing says which fields are the file's.
	if !applied {
		return file
	}
	merged := file.DeepCopy()
	for _, set := range others {
		keep(merged.Object, stored.Object, fieldSet{"f:spec": set})
	}
	return merged
}

// keep takes a list as a whole, as the XRDs do.
func keep(into, from map[string]any, set fieldSet) {
	for field, members := range set {
		name, isField := strings.CutPrefix(field, "f:")
		value, stored := from[name]
		_, given := into[name]
		nested, isMap := value.(map[string]any)
		switch {
		case !isField || !stored:
		case !isMap:
			if !given {
				into[name] = value
			}
		default:
			if !given {
				into[name] = map[string]any{}
			}
			if target, ok := into[name].(map[string]any); ok {
				if keep(target, nested, members); len(target) == 0 && !given {
					delete(into, name)
				}
			}
		}
	}
}
