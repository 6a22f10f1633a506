package manifest

import (
	"cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

// Composite returns what Crossplane would give the function for an object that
// a user applies. A claim becomes its XR.
func Composite(applied *Object) *Object {
	xr := applied.DeepCopy()
	namespace := cmp.Or(applied.GetNamespace(), "default")
	switch applied.GetKind() {
	case v1alpha1.KindInstance:
		xr.SetNamespace(namespace)
	case v1alpha1.KindClaim:
		xr.SetKind(v1alpha1.KindCluster)
		xr.SetName(applied.GetName() + "-xr")
		xr.SetNamespace("")
		xr.SetUID("")
		if xr.Object["spec"] == nil {
			xr.Object["spec"] = map[string]any{}
		}
		if spec, ok := xr.Object["spec"].(map[string]any); ok {
			for _, claimOnly := range []string{"compositeDeletePolicy", "resourceRef", "writeConnectionSecretToRef"} {
				delete(spec, claimOnly)
			}
			spec["claimRef"] = map[string]any{"apiVersion": applied.GetAPIVersion(), "kind": applied.GetKind(), "name": applied.GetName(), "namespace": namespace}
		}
	default:
		xr.SetNamespace("")
	}
	return xr
}
