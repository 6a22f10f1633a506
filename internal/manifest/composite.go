package manifest

import (
	"cmp"
	"slices"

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

// IsComposite reports whether an object is of one of the five kinds that users apply.
func IsComposite(o *Object) bool {
	return o.GetAPIVersion() == v1alpha1.APIVersion && slices.Contains([]string{v1alpha1.KindClaim, v1alpha1.KindInstance, v1alpha1.KindCluster, v1alpha1.KindOperator, v1alpha1.KindBootstrap}, o.GetKind())
}

// IsNamespaced reports whether it is of a team's kind.
func IsNamespaced(o *Object) bool {
	return o.GetKind() == v1alpha1.KindClaim || o.GetKind() == v1alpha1.KindInstance
}

// IsClaimed reports whether it is the XR of a claim.
func IsClaimed(o *Object) bool { return Text(o, "spec", "claimRef", "name") != "" }
