package cluster

import (
	"regexp"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// diagnose reads what the operator created.
func (c *composer) diagnose() {
	if job := c.securityJobRef(); c.past.securityJob.Condition("Failed").True() {
		c.findings.Fail(v1alpha1.ReasonSecurityJobFailed, "%s failed. Read why with `kubectl -n %s logs job/%s`, then delete the Job to retry.", job, c.namespace, job.Name)
	}
	if c.past.nodes.whole && c.past.answering() {
		return
	}
	c.diagnoseBootstrap()
	c.diagnoseQuotas()
	c.diagnoseVolumes()
	for _, pod := range c.past.nodes.pods {
		c.diagnosePod(pod)
	}
}

func (c *composer) diagnoseVolumes() {
	for _, o := range c.List(c.volumes()) {
		v := readVolume(o, c.name)
		// A volume that no node uses can stay pending and harm nothing.
		unused := v.pool != "" && !slices.ContainsFunc(c.pools, func(p pool) bool { return p.Name == v.pool && v.ordinal < p.replicas })
		if v.Status.Phase == "Pending" && !unused {
			c.findings.Wait(v1alpha1.ReasonVolumePending, "%s is pending. If this lasts, run `kubectl -n %s describe pvc %s`: its StorageClass may have no provisioner or capacity, or its pod no host.",
				o.Ref(), c.namespace, o.Metadata.Name)
			return
		}
	}
}

// waitsForVolume tells apart the pods that the scheduler calls unschedulable only for that.
var waitsForVolume = regexp.MustCompile(`(?i)persistent ?volume|free storage`)

func (c *composer) diagnosePod(o upstream.Pod) {
	if o.Terminating() {
		return
	}
	// The operator replaces no pod while one is unready.
	const replace = "After correcting the spec, delete the pod."
	if scheduled := o.Condition("PodScheduled"); scheduled.Reason == "Unschedulable" && !waitsForVolume.MatchString(scheduled.Message) {
		c.findings.Fail(v1alpha1.ReasonPodUnschedulable, "%s fits no host: %s. Add capacity, or change resources or placement. %s", o.Ref(), compose.Quote(scheduled.Message), replace)
	}
	for _, container := range o.Containers() {
		switch last := container.LastState.Terminated; container.State.Waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "InvalidImageName":
			c.findings.Fail(v1alpha1.ReasonImagePullFailed, "%s cannot pull %s. Check version, image.name and image.pullSecrets. %s", o.Ref(), compose.Quote(container.Image), replace)
		case "CrashLoopBackOff":
			c.findings.Fail(v1alpha1.ReasonPodCrashLooping, "%s keeps crashing (%s, exit code %d). Read why with `kubectl -n %s logs --previous %s -c %s`. %s%s",
				o.Ref(), compose.Quote(last.Reason), last.ExitCode, c.namespace, o.Metadata.Name, compose.Quote(container.Name), replace, c.egressHint())
		case "CreateContainerConfigError":
			c.findings.Fail(v1alpha1.ReasonPodCrashLooping, "%s cannot start: a Secret or ConfigMap that it uses is missing, or its user is not allowed. Describe the pod. %s", o.Ref(), replace)
		}
	}
}
