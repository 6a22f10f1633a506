package health

import (
	"strings"
	"time"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Diagnose looks for faults in what the operator created. An index that is being
// restored can be red, and that is none.
func Diagnose(look *compose.Request, want *model.Cluster, base *model.Baseline, hint string) (r compose.Report) {
	if base.Gone() || look.XR.Terminating() {
		return r
	}
	assessComponents(want, base, &r)
	if job := want.SecurityJobRef(); base.SecurityJob.Condition("Failed").True() {
		r.Fail(v1alpha1.ReasonSecurityJobFailed, "%s failed. Read why with `kubectl -n %s logs job/%s`, then delete the Job to retry.", job, want.Namespace, job.Name)
	}
	if !base.Nodes.Whole || !base.Answering() {
		diagnoseBootstrap(look, want, base, &r)
		diagnoseQuotas(look, want, base, &r)
		diagnoseVolumes(look, want, base, &r)
		for _, pod := range base.Nodes.Pods {
			// One that is outdated is being replaced, and its fault may be mended already.
			if !pod.Terminating() && !base.Outdated(pod) {
				diagnosePod(want, &r, pod, hint)
			}
		}
	}
	restoreRuns := step.Started(base, step.Restore) && base.Journal.Runs[step.Restore].Outcome != report.Failed
	if base.Running.Status.Health == upstream.Red && !restoreRuns && !nodesExplainRed(base) {
		r.Fail(v1alpha1.ReasonHealthRed, "%s is red: a primary shard is unassigned. Ask GET %s/_cluster/allocation/explain why.", want.ClusterRef(), want.Endpoint())
	}
	return r
}

func assessComponents(want *model.Cluster, base *model.Baseline, r *compose.Report) {
	for _, entry := range base.Running.Status.Components {
		if !strings.EqualFold(entry.Status, "Failed") && !strings.EqualFold(entry.Status, "Error") {
			continue
		}
		reason := v1alpha1.ReasonComponentFailed
		if entry.Component == "Securityconfig" {
			reason = v1alpha1.ReasonSecurityJobFailed
		}
		r.Fail(reason, "The operator reports that %s of %s failed: %s. Read the operator's log.",
			compose.Quote(entry.Component), want.ClusterRef(), compose.Quote(strings.Join(append([]string{entry.Description}, entry.Conditions...), " ")))
	}
}

func diagnoseVolumes(look *compose.Request, want *model.Cluster, base *model.Baseline, r *compose.Report) {
	for _, v := range want.LabelledVolumes(look) {
		// A volume that no node uses can stay pending and harm nothing.
		unused := v.Pool != "" && v.Ordinal >= base.Running.Spec.Pool(string(v.Pool)).Replicas
		if v.Status.Phase == "Pending" && !unused {
			r.Wait(v1alpha1.ReasonVolumePending, "%s is pending. If this lasts, run `kubectl -n %s describe pvc %s`: its StorageClass may have no provisioner or capacity, or its pod no host.",
				v.Ref(), want.Namespace, v.Metadata.Name)
			return
		}
	}
}

func diagnosePod(want *model.Cluster, r *compose.Report, o upstream.Pod, hint string) {
	if why := o.Homeless(); why != "" {
		r.Fail(v1alpha1.ReasonPodUnschedulable, "%s fits no host: %s. Add capacity, or change resources or placement.", o.Ref(), why)
	}
	for _, container := range o.Containers() {
		switch last := container.LastState.Terminated; {
		case container.CannotPull():
			r.Fail(v1alpha1.ReasonImagePullFailed, "%s cannot pull %s. Check version, image.name and image.pullSecrets.", o.Ref(), compose.Quote(container.Image))
		case container.Crashes():
			r.Fail(v1alpha1.ReasonPodCrashLooping, "%s keeps crashing (%s, exit code %d). Read why with `kubectl -n %s logs --previous %s -c %s`.%s",
				o.Ref(), compose.Quote(last.Reason), last.ExitCode, want.Namespace, o.Metadata.Name, compose.Quote(container.Name), hint)
		case container.Misconfigured():
			r.Fail(v1alpha1.ReasonPodCrashLooping, "%s cannot start: a Secret or ConfigMap that it uses is missing, or its user is not allowed. Describe the pod.", o.Ref())
		}
	}
}

func bootstrapPod(want *model.Cluster, base *model.Baseline) upstream.Pod {
	for _, pod := range base.Nodes.Pods {
		if pod.Metadata.Name == want.Child(upstream.BootstrapPod) {
			return pod
		}
	}
	return upstream.Pod{}
}

// diagnoseBootstrap finds a pod that the operator deletes as soon as it has
// created it. The verdict stands until one has started, so that it does not flap.
func diagnoseBootstrap(look *compose.Request, want *model.Cluster, base *model.Baseline, r *compose.Report) {
	pod := bootstrapPod(want, base)
	if base.Running.Status.Initialized || !want.ReadsPods() || pod.Object != nil && pod.Serves() {
		return
	}
	if base.Previous.Reason == v1alpha1.ReasonBootstrapLooping || replacedAgain(look, want, pod) {
		r.Fail(v1alpha1.ReasonBootstrapLooping, "The operator keeps re-creating %s, because something changes it on admission. Exempt it from the LimitRange or mutating webhook that does, or put what that adds in the spec.",
			want.Ref(upstream.PodKind, upstream.BootstrapPod))
	}
}

// replacedAgain tells a loop from one edit: the pod that goes is not the first,
// which is as old as its volume, and it never became ready.
func replacedAgain(look *compose.Request, want *model.Cluster, pod upstream.Pod) bool {
	if !pod.Terminating() || pod.Condition("Ready").True() {
		return false
	}
	volume := look.Get(want.Ref(upstream.VolumeClaimKind, upstream.BootstrapVolume))
	return volume != nil && pod.Created().Sub(volume.Created()) > 5*time.Second
}
