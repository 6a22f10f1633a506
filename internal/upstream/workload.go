package upstream

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// LastAppliedAnnotation is the operator's copy of what it last wrote to an object.
const LastAppliedAnnotation = "opensearch.org/last-applied"

// StatefulSet is the StatefulSet of a pool.
type StatefulSet struct {
	*compose.Object `json:"-"`

	Spec struct {
		Replicas int32 `json:"replicas"`
		Template struct {
			Metadata struct {
				Annotations map[string]string `json:"annotations"`
			} `json:"metadata"`
		} `json:"template"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64 `json:"observedGeneration"`
		Replicas           int32 `json:"replicas"`
		Ready              int32 `json:"readyReplicas"`
		// Updated counts the pods that have the template and are not being deleted.
		Updated int32 `json:"updatedReplicas"`
	} `json:"status"`
}

// ReadStatefulSet decodes a StatefulSet.
func ReadStatefulSet(o *compose.Object) StatefulSet {
	set := compose.As[StatefulSet](o)
	set.Object = o
	return set
}

// Pod is a pod.
type Pod struct {
	*compose.Object `json:"-"`

	Status struct {
		Init       []ContainerStatus `json:"initContainerStatuses"`
		Containers []ContainerStatus `json:"containerStatuses"`
	} `json:"status"`
}

// ContainerStatus is the state of a container.
type ContainerStatus struct {
	Name  string `json:"name"`
	Image string `json:"image"`
	State struct {
		Waiting struct {
			Reason string `json:"reason"`
		} `json:"waiting"`
		Terminated struct {
			Reason string `json:"reason"`
		} `json:"terminated"`
	} `json:"state"`
	// A container's last message is left unread, since it may hold a secret.
	LastState struct {
		Terminated struct {
			Reason   string `json:"reason"`
			ExitCode int32  `json:"exitCode"`
		} `json:"terminated"`
	} `json:"lastState"`
}

// ReadPod decodes a pod.
func ReadPod(o *compose.Object) Pod {
	pod := compose.As[Pod](o)
	pod.Object = o
	return pod
}

// Serves reports whether the pod is in its Service.
func (p Pod) Serves() bool { return p.Condition("Ready").True() && !p.Terminating() }

// Containers has the init containers first.
func (p Pod) Containers() []ContainerStatus { return slices.Concat(p.Status.Init, p.Status.Containers) }

// Pool is empty for the bootstrap pod.
func (p Pod) Pool() string { return p.Metadata.Labels[PoolLabel] }
