package step

import (
	"cmp"
	"encoding/json"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

type jobStatus struct {
	StartTime   string `json:"startTime"`
	Active      int32  `json:"active"`
	Ready       int32  `json:"ready"`
	Terminating int32  `json:"terminating"`
	Succeeded   int32  `json:"succeeded"`
	Failed      int32  `json:"failed"`
	Uncounted   struct {
		Succeeded []string `json:"succeeded"`
		Failed    []string `json:"failed"`
	} `json:"uncountedTerminatedPods"`
}

// refused reports whether the Job has been looked at, and never had a pod.
func (s jobStatus) refused() bool {
	return s.StartTime != "" && s.Active+s.Terminating+s.Succeeded+s.Failed == 0 && len(s.Uncounted.Succeeded)+len(s.Uncounted.Failed) == 0
}

func ended(job *compose.Object) bool {
	return job.Condition("Complete").True() || job.Condition("Failed").True()
}

// read takes a Job's outcome into its run. One that is at work costs no look-up.
func (s *Steps) read(job *compose.Object, run *model.Run) (state State) {
	status := compose.As[struct {
		Status jobStatus `json:"status"`
	}](job).Status
	if status.Ready > 0 && !ended(job) {
		return state
	}
	pods := s.look.List(upstream.PodKind.Matching(s.want.Namespace, map[string]string{batchv1.ControllerUidLabel: job.Metadata.UID}))
	switch {
	case len(pods) > 0 && !ended(job):
		state.Trouble = s.troubleOf(job, upstream.ReadPod(pods[0]))
	case len(pods) > 0:
		result, known := reportOf(job, upstream.ReadPod(pods[0]))
		if state.Report = result; known {
			run.Outcome, run.Message = result.Outcome, result.Message
		}
		if known && result.Outcome == report.Waiting {
			run.Number++
		}
	case ended(job):
		// Its pod was evicted, which is no verdict.
		run.Number++
	case status.refused():
		state.Trouble.Fail(v1alpha1.ReasonQuotaExceeded, "The pod of %s is not admitted. Run `kubectl -n %s describe job %s`, and make room in the ResourceQuota or policy that it names.",
			job.Ref(), s.want.Namespace, job.Metadata.Name)
	}
	return state
}

// LastWords are empty for a pod that has made no report.
func LastWords(pod upstream.Pod) (result report.Report) {
	if len(pod.Status.Containers) == 0 || json.Unmarshal([]byte(pod.Status.Containers[0].State.Terminated.Message), &result) != nil {
		return report.Report{}
	}
	return result
}

// reportOf believes a success only if the Job has completed too.
func reportOf(job *compose.Object, pod upstream.Pod) (result report.Report, known bool) {
	var reason string
	for _, container := range pod.Containers() {
		reason = cmp.Or(container.State.Terminated.Reason, reason)
	}
	complete := job.Condition("Complete").True()
	if result = LastWords(pod); result.Outcome == report.Waiting || result.Outcome == report.Failed || result.Outcome == report.Done && complete {
		return result, true
	}
	switch {
	case pod.Terminating() || pod.Condition("DisruptionTarget").True():
		return report.Report{Outcome: report.Waiting}, true
	// The cache that has the pod can be behind the one that has the Job.
	case reason == "" && pod.Status.Phase != "Failed", reason == "Completed" && pod.Status.Phase == "Running":
		return report.Report{}, false
	}
	return report.Report{Outcome: report.Failed, Message: "its pod ended with no report (" + compose.Quote(reason) + ")"}, true
}

func (s *Steps) troubleOf(job *compose.Object, pod upstream.Pod) (trouble compose.Findings) {
	ref := job.Ref()
	if why := pod.Homeless(); why != "" {
		trouble.Fail(v1alpha1.ReasonPodUnschedulable, "The pod of %s fits no host: %s. Add capacity, or change resources or placement.", ref, why)
	}
	for i, container := range pod.Containers() {
		// Only a trial has a second container, which is OpenSearch's.
		switch {
		case container.CannotPull() && i > 0:
			trouble.Fail(v1alpha1.ReasonTrialFailed, "%s cannot pull %s. Check version, image.name and image.pullSecrets.", ref, compose.Quote(container.Image))
		case container.CannotPull():
			trouble.Fail(v1alpha1.ReasonImagePullFailed, "%s cannot pull %s, the function's own image. Ask the platform to set environment.pullSecrets or environment.stepImage.", ref, s.want.Env.StepImage)
		case container.Misconfigured():
			trouble.Fail(v1alpha1.ReasonPodCrashLooping, "The pod of %s cannot start: a Secret or ConfigMap that it uses is missing, or its user is not allowed. Describe the pod.", ref)
		}
	}
	return trouble
}
