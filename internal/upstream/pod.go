package upstream

import (
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Pod is a pod.
type Pod struct {
	*compose.Object `json:"-"`

	Spec struct {
		Host       string `json:"nodeName"`
		Containers []struct {
			Image string `json:"image"`
		} `json:"containers"`
	} `json:"spec"`
	Status struct {
		Phase      string            `json:"phase"`
		Init       []ContainerStatus `json:"initContainerStatuses"`
		Containers []ContainerStatus `json:"containerStatuses"`
	} `json:"status"`
}

// ContainerStatus is the state of a container.
type ContainerStatus struct {
	Name     string `json:"name"`
	Image    string `json:"image"`
	Restarts int32  `json:"restartCount"`
	State    struct {
		Waiting struct {
			Reason string `json:"reason"`
		} `json:"waiting"`
		Terminated struct {
			Reason string `json:"reason"`
			// Message is a step's report. That of any other container may hold a secret.
			Message string `json:"message"`
		} `json:"terminated"`
	} `json:"state"`
	LastState struct {
		Terminated struct {
			Reason   string `json:"reason"`
			ExitCode int32  `json:"exitCode"`
		} `json:"terminated"`
	} `json:"lastState"`
}

// CannotPull reports whether the container waits for an image that it has failed to get.
func (c ContainerStatus) CannotPull() bool {
	return slices.Contains([]string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"}, c.State.Waiting.Reason)
}

// Crashes reports whether it waits to be started again.
func (c ContainerStatus) Crashes() bool { return c.State.Waiting.Reason == "CrashLoopBackOff" }

// Misconfigured reports whether it lacks a Secret or ConfigMap, or has a user that is not allowed.
func (c ContainerStatus) Misconfigured() bool {
	return c.State.Waiting.Reason == "CreateContainerConfigError"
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

// Unschedulable reports whether the scheduler has found the pod no host, for any reason.
func (p Pod) Unschedulable() bool { return p.Condition("PodScheduled").Reason == "Unschedulable" }

// waitsForVolume tells apart the pods that the scheduler calls unschedulable only for that.
var waitsForVolume = regexp.MustCompile(`(?i)persistent ?volume|free storage`)

// Homeless returns the scheduler's reason, for a pod that fits no host.
func (p Pod) Homeless() string {
	if why := p.Condition("PodScheduled").Message; p.Unschedulable() && !waitsForVolume.MatchString(why) {
		return compose.Quote(why)
	}
	return ""
}

// Stuck reports whether the pod is unready for more than the time that a start takes.
func (p Pod) Stuck() bool {
	return !p.Serves() && (p.Unschedulable() || slices.ContainsFunc(p.Containers(), func(c ContainerStatus) bool {
		return c.CannotPull() || c.Crashes() || c.Misconfigured() || c.Restarts > 0
	}))
}

// Started reports whether OpenSearch has run in the pod.
func (p Pod) Started() bool {
	return slices.ContainsFunc(p.Status.Containers, func(c ContainerStatus) bool { return c.State.Waiting.Reason == "" || c.Restarts > 0 || c.Crashes() })
}

// Tag is that of the pod's image.
func (p Pod) Tag() string {
	if len(p.Spec.Containers) == 0 {
		return ""
	}
	image := p.Spec.Containers[0].Image
	image, _, _ = strings.Cut(image, "@")
	return image[strings.LastIndex(image, ":")+1:]
}
