package cluster

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// This file has all that depends on the operator's bootstrap pod, the temporary
// node that forms a new cluster.

const (
	suffixBootstrapPod    = "bootstrap-0"
	suffixBootstrapVolume = "bootstrap-data"
)

// joinOnly overrides the operator's variable with a name that no node can have.
var joinOnly = v1alpha1.EnvVar{Name: "cluster.initial_master_nodes", Value: "none.invalid"}

func (c *composer) bootstrap() upstream.Bootstrap {
	bootstrap := upstream.Bootstrap{Scheduling: scheduling(c.pools[0].Placement), Resources: c.bootstrapResources()}
	bootstrap.Tolerations = asAdmitted(bootstrap.Tolerations)
	// The pod does not get the exporter, and would crash on its settings.
	bootstrap.Env = slices.DeleteFunc(slices.Clone(c.spec.Env), func(v v1alpha1.EnvVar) bool { return under(v.Name, exporterSettings) })
	if c.reattached() {
		bootstrap.Env = append(bootstrap.Env, joinOnly)
	}
	return bootstrap
}

// bootstrapResources are small, since that node holds no data.
func (m *model) bootstrapResources() upstream.Resources {
	resources := sized("250m", "2Gi")
	if memory := m.spec.Resources.Requests.Memory; bytesOf(memory) < bytesOf(resources.Requests.Memory) {
		resources = sized("250m", memory)
	}
	return m.likeNodes(resources)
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
func (c *composer) reattached() bool {
	if c.past.cluster != nil {
		return slices.Contains(c.past.running.Spec.Bootstrap.Env, joinOnly)
	}
	if c.past.shape != nil && !c.past.record.Formed && !isTrue(c.spec.Adopt) {
		return false
	}
	return slices.ContainsFunc(c.dataVolumes(), func(v volume) bool {
		return v.pool == c.pools[0].Name && v.Status.Phase != "Pending" && !v.Terminating()
	})
}

// bootstrapLingers reports whether the pod is still a member. Its going can cost
// an election. Its volume goes last, and can be read where pods cannot.
func (c *composer) bootstrapLingers() bool {
	return c.previous.Phase != v1alpha1.PhaseReady && c.Get(c.ref(upstream.VolumeClaimKind, suffixBootstrapVolume)) != nil
}

func (c *composer) bootstrapPod() upstream.Pod {
	for _, pod := range c.past.nodes.pods {
		if pod.Metadata.Name == c.child(suffixBootstrapPod) {
			return pod
		}
	}
	return upstream.Pod{}
}

// diagnoseBootstrap finds a pod that the operator deletes as soon as it has
// created it. The verdict stands until one has started, so that it does not flap.
func (c *composer) diagnoseBootstrap() {
	pod := c.bootstrapPod()
	if c.past.running.Status.Initialized || !c.readsPods() || pod.Object != nil && pod.Serves() {
		return
	}
	if c.previous.Reason == v1alpha1.ReasonBootstrapLooping || c.replacedAgain(pod) {
		c.findings.Fail(v1alpha1.ReasonBootstrapLooping, "The operator keeps re-creating %s, because something changes it on admission. Exempt it from the LimitRange or mutating webhook that does, or put what that adds in the spec.",
			c.ref(upstream.PodKind, suffixBootstrapPod))
	}
}

// replacedAgain tells a loop from one edit: the pod that goes is not the first,
// which is as old as its volume, and it never became ready.
func (c *composer) replacedAgain(pod upstream.Pod) bool {
	if !pod.Terminating() || pod.Condition("Ready").True() {
		return false
	}
	volume := c.Get(c.ref(upstream.VolumeClaimKind, suffixBootstrapVolume))
	if volume == nil {
		return false
	}
	first, _ := time.Parse(time.RFC3339, volume.Metadata.CreationTimestamp)
	this, _ := time.Parse(time.RFC3339, pod.Metadata.CreationTimestamp)
	return this.Sub(first) > 5*time.Second
}
