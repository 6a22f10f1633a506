package nodes

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// joinOnly overrides the operator's variable with a name that no node can have.
var joinOnly = v1alpha1.EnvVar{Name: upstream.InitialManagers, Value: "none.invalid"}

// bootstrap is the temporary node that forms a new cluster. It is small, since it holds no data.
func bootstrap(want *model.Cluster, reattached bool) upstream.Bootstrap {
	resources := model.Sized("250m", "2Gi")
	if memory := want.Spec.Resources.Requests.Memory; model.Bytes(memory) < model.Bytes(resources.Requests.Memory) {
		resources = model.Sized("250m", memory)
	}
	pod := upstream.Bootstrap{Scheduling: model.Scheduling(want.Spec.Placement), Resources: want.LikeNodes(resources)}
	if pod.Tolerations = asAdmitted(pod.Tolerations); reattached {
		pod.Env = []v1alpha1.EnvVar{joinOnly}
	}
	return pod
}

// asAdmitted adds the tolerations that the API server would. The operator takes
// a longer list for a change, and creates the pod again, for ever.
func asAdmitted(tolerations []v1alpha1.Toleration) []v1alpha1.Toleration {
	if len(tolerations) == 0 {
		return nil
	}
	const noExecute = string(corev1.TaintEffectNoExecute)
	for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		if !slices.ContainsFunc(tolerations, func(t v1alpha1.Toleration) bool {
			return (t.Key == taint || t.Key == "") && (t.Effect == noExecute || t.Effect == "")
		}) {
			tolerations = append(slices.Clip(tolerations), v1alpha1.Toleration{Key: taint, Operator: "Exists", Effect: noExecute, TolerationSeconds: new(int64(300))})
		}
	}
	return tolerations
}

// reattached reports whether the managers' volumes held a cluster before this one
// was created. It is decided once, since a new cluster soon has volumes too.
func reattached(look *compose.Request, want *model.Cluster, base *model.Baseline) bool {
	if base.Cluster != nil {
		return slices.Contains(base.Running.Spec.Bootstrap.Env, joinOnly) || base.Gone() && base.MayHoldData()
	}
	if base.Shape != nil && !base.Memory.Formed && !model.IsTrue(want.Spec.Adopt) {
		return false
	}
	return slices.ContainsFunc(base.Volumes(look, want), func(v model.Volume) bool {
		return v.Pool == want.Pools[0].Name && v.Status.Phase != "Pending" && !v.Terminating()
	})
}
