package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
)

// What no node can start with.
const (
	MissingVersion = "3.5.9"
	UnknownSetting = "thread_pool.serch.size"
)

// Steps plays the Job controller and the steps' program. Each step succeeds unless it is told otherwise.
type Steps struct {
	// Reports are by step. One with no outcome keeps its Job running.
	Reports map[string]report.Report
	// Blocker keeps a node's drain from finishing.
	Blocker string
	// Sight is what Watch sees.
	Sight report.Sight
	// Repair runs a Job of Replace, Correct or Mark, in place of the stand-in.
	Repair func(job *object.Object) report.Report
	// Unpullable is an image that is on no registry.
	Unpullable string
}

// Run moves a Job on by one event, if it is a step's.
func (s *Steps) Run(store Store, job *object.Object) {
	name := job.GetLabels()[step.Label]
	if name == "" || object.At(job, "status.conditions") != nil || job.GetDeletionTimestamp() != nil {
		return
	}
	spec := object.As[corev1.PodSpec](object.At(job, "spec.template.spec"))
	status, outcome := s.outcome(store, job, name, spec)
	pod := object.New("v1", "Pod", object.ID(job)+"-pod", "{spec: %s, %s}", podSpec, status)
	pod.SetLabels(map[string]string{batchv1.ControllerUidLabel: string(job.GetUID())})
	pod.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(job, job.GroupVersionKind())})
	store.Put(pod)
	store.Put(object.Patch(job, outcome))
}

func (s *Steps) outcome(store Store, job *object.Object, name string, spec corev1.PodSpec) (podStatus, jobStatus string) {
	const started = `status: {startTime: "2026-01-01T00:00:00Z", active: 1, ready: %d}`
	container := spec.Containers[0]
	switch {
	case container.Resources.Requests.Memory().Cmp(hostMemory) > 0, spec.Affinity != nil:
		return PodUnschedulable, fmt.Sprintf(started, 0)
	case slices.Concat(spec.InitContainers, spec.Containers)[0].Image == s.Unpullable:
		return fmt.Sprintf(podCannotPull, s.Unpullable), fmt.Sprintf(started, 0)
	case strings.HasSuffix(container.Image, ":"+MissingVersion):
		return strings.Replace(fmt.Sprintf(podCannotPull, container.Image), "containerStatuses", "initContainerStatuses: [{name: copy, image: function, ready: true, state: {terminated: {exitCode: 0, reason: Completed}}}], containerStatuses", 1), fmt.Sprintf(started, 0)
	}
	result, scripted := s.Reports[name]
	if s.Repair != nil && slices.Contains([]string{step.Replace, step.Correct, step.Mark}, name) {
		result = s.Repair(job)
	} else if !scripted {
		result = s.work(store, job, name, container.Args)
	}
	// A drain reports only what is news.
	if result.Outcome == "" || result.Outcome == report.Waiting && name == step.Drain && flag(container.Args, "known") == result.Message {
		return PodReady, fmt.Sprintf(started, 1)
	}
	const ended = `status: {phase: %s, containerStatuses: [{name: step, image: function, ready: false, state: {terminated: {exitCode: %d, reason: %s, message: %q}}}]}`
	text := object.Must(json.Marshal(result))
	if result.Outcome == report.Failed {
		return fmt.Sprintf(ended, "Failed", 1, "Error", text), JobFailed
	}
	return fmt.Sprintf(ended, "Succeeded", 0, "Completed", text), JobComplete
}

func flag(args []string, name string) string {
	for _, arg := range args {
		if value, found := strings.CutPrefix(arg, "--"+name+"="); found {
			return value
		}
	}
	return ""
}

func (s *Steps) work(store Store, job *object.Object, name string, args []string) report.Report {
	switch name {
	case step.Trial:
		if strings.Contains(strings.Join(args, " "), UnknownSetting) {
			return report.Report{Outcome: report.Failed, Message: "OpenSearch does not know the setting " + UnknownSetting}
		}
	case step.Configure:
		return report.Report{Outcome: report.Done, Written: true, Indexed: true}
	case step.Drain:
		if s.Blocker != "" && flag(args, "node") != "" {
			return report.Report{Outcome: report.Waiting, Message: s.Blocker}
		}
	case step.Watch:
		seen := s.Sight
		if seen.Recovering = seen.Recovering && flag(args, "recovery") == "true"; flag(args, "pool") == "" {
			seen.Outside = ""
		}
		if flag(args, "repository") == "" {
			seen.Store = ""
		}
		if seen == object.As[report.Sight](object.Value(cmp.Or(flag(args, "known"), "{}"))) && flag(args, "for") == "" {
			return report.Report{}
		}
		return report.Report{Outcome: report.Waiting, Sight: &seen}
	case step.Replace:
		kind := map[string]compose.Kind{"pods": upstream.PodKind, "deployments": upstream.DeploymentKind}[flag(args, "resource")]
		if o := store.Find(kind, job.GetNamespace()+"/"+flag(args, "name")); o != nil && string(o.GetUID()) == flag(args, "uid") {
			store.Remove(o)
		}
	case step.Mark:
		for _, volume := range store.FindAll(upstream.VolumeClaimKind, job.GetNamespace()) {
			if slices.Contains(args, "--volume="+volume.GetName()) {
				patch := strings.ReplaceAll(flag(args, "patch"), "$$", "$")
				object.Check(volume.UnmarshalJSON(object.Must(strategicpatch.StrategicMergePatch(object.Must(volume.MarshalJSON()), []byte(patch), corev1.PersistentVolumeClaim{}))))
				store.Put(volume)
			}
		}
		return report.Report{Outcome: report.Waiting}
	case step.Correct:
		cluster := store.Find(upstream.ClusterKind, job.GetNamespace()+"/"+flag(args, "cluster"))
		if patched, err := object.Must(jsonpatch.DecodePatch([]byte(flag(args, "patch")))).Apply(object.Must(json.Marshal(cluster.Object))); err == nil {
			object.Check(cluster.UnmarshalJSON(patched))
			store.Put(cluster)
		}
		return report.Report{Outcome: report.Waiting}
	}
	return report.Report{Outcome: report.Done}
}
