// Package trial starts a throw-away node with an edit's values, before any real one is restarted.
package trial

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	programDir = "/trial"
	// javaOptions keep the checks that a node on loopback would skip, and favour a quick start.
	javaOptions = " -XX:TieredStopAtLevel=1 -Dopensearch.enforce.bootstrap.checks=true"
	unharmed    = "No node has been restarted."
)

// Edit is what is tried.
type Edit struct {
	step.Effect

	Spec upstream.ClusterSpec
	// Plugins are all that a node installs.
	Plugins []string
	// Crowded means that the edit forbids nodes to share a host, and some do.
	Crowded bool
	// Policy is the trial's NetworkPolicy.
	Policy compose.Item
}

// Crowds reports whether an edit needs a host that has no node yet.
func Crowds(look *compose.Request, want *model.Cluster, base *model.Baseline, effect step.Effect) bool {
	return slices.ContainsFunc(effect.Restarts, func(pool upstream.NodePool) bool {
		return pool.Affinity != nil && base.Running.Spec.Pool(pool.Component).Affinity == nil
	}) && base.SharesHost(look, want)
}

// Due reports whether an edit is tried.
func Due(want *model.Cluster, base *model.Baseline, effect step.Effect) bool {
	return !effect.Repair && !model.IsTrue(want.Spec.SkipTrial) && base.Formed()
}

// Run holds an edit until a node has started with it, once for each kind of pool that it restarts.
func Run(steps *step.Steps, want *model.Cluster, base *model.Baseline, edit Edit) (r compose.Report) {
	if !Due(want, base, edit.Effect) {
		return r
	}
	jobs, pools, whole := distinctJobs(want, base, edit)
	// The journal has one run of a step, so the subject says how far the trials have come.
	subject := func(i int) string { return fmt.Sprint(whole, "/", i) }
	run, next := base.Journal.Runs[step.Trial], 0
	for i := range jobs {
		if run.Subject == subject(i) || i > 0 && run.Done(subject(i-1)) {
			next = i
		}
	}
	state := steps.Run(step.Task{Name: step.Trial, Subject: subject(next), Job: func() batchv1.JobSpec { return jobs[next] }, Beside: []compose.Item{edit.Policy}})
	r.Held = !state.Done() || next < len(jobs)-1
	for _, trouble := range state.Trouble {
		if trouble.Message += " " + unharmed; trouble.Reason == v1alpha1.ReasonPodUnschedulable || trouble.Reason == v1alpha1.ReasonQuotaExceeded {
			trouble.Message += " If there is room for the nodes but not for one more pod, set skipTrial to true."
		}
		r.Findings = append(r.Findings, trouble)
	}
	if state.Failed() {
		r.Fail(v1alpha1.ReasonTrialFailed, "A trial node of pool %s failed with this edit: %s. %s Correct or undo the edit. For the node's own words, run %s.", pools[next], state.Why(), unharmed, state.Logs)
	} else if r.Held {
		r.Wait(v1alpha1.ReasonTrying, "The edit is being tried on a throw-away node, before any real one restarts. Follow it with %s.", state.Logs)
	}
	return r
}

// distinctJobs also returns a pool that each stands for, and a digest of the whole edit.
func distinctJobs(want *model.Cluster, base *model.Baseline, edit Edit) (jobs []batchv1.JobSpec, pools []string, whole string) {
	seen := map[string]bool{}
	for _, pool := range edit.Restarts {
		job := jobOf(want, edit, pool, base.Running.Spec.Pool(pool.Component))
		if whole += pool.Annotations[model.DigestAnnotation]; !seen[model.JSON(job)] {
			jobs, pools, seen[model.JSON(job)] = append(jobs, job), append(pools, pool.Component), true
		}
	}
	return jobs, pools, model.Digest(whole)
}

func jobOf(want *model.Cluster, edit Edit, pool, running upstream.NodePool) batchv1.JobSpec {
	var args []string
	settings := settingsOf(edit.Spec.General, pool)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		args = append(args, "--setting="+key+": "+settings[key])
	}
	for _, plugin := range edit.Plugins {
		args = append(args, "--plugin="+plugin)
	}
	job := step.Job(want, step.Trial, args...)
	pod := &job.Template.Spec
	step.Place(pod, pool.Scheduling)
	pod.ServiceAccountName, pod.TerminationGracePeriodSeconds = edit.Spec.General.ServiceAccount, new(int64(1))

	// A node's real size is tried only when that is in question, since it needs room.
	resources, heap := want.LikeNodes(model.Sized("100m", "1Gi")), ""
	if model.JSON([]any{pool.Resources, pool.Scheduling, pool.JVM}) != model.JSON([]any{running.Resources, running.Scheduling, running.JVM}) {
		resources, heap = pool.Resources, pool.JVM
	}
	heap = cmp.Or(heap, fmt.Sprintf("-Xms%dm -Xmx%[1]dm", model.HalfInMiB(v1alpha1.Size(resources.Requests[corev1.ResourceMemory]))))
	if edit.Crowded {
		pod.Affinity = pool.Affinity
	}
	// The trial's own setting has it wait for a manager that cannot exist.
	env := slices.DeleteFunc(slices.Clone(pool.Env), func(v v1alpha1.EnvVar) bool { return v.Name == upstream.InitialManagers })
	copier, node := pod.Containers[0], &pod.Containers[0]
	copier.Name, copier.Command, copier.Args = "copy", []string{step.Program, "copy", programDir + step.Program}, nil
	pod.InitContainers = []corev1.Container{copier}
	node.Image, node.Command[0], node.Resources = want.Image(), programDir+step.Program, step.ForContainer(resources)
	node.Env = slices.Concat([]corev1.EnvVar{
		{Name: "OPENSEARCH_JAVA_OPTS", Value: heap + javaOptions},
		{Name: "node.roles", Value: rolesOf(pool)},
		{Name: "DISABLE_INSTALL_DEMO_CONFIG", Value: "true"},
		{Name: "DISABLE_PERFORMANCE_ANALYZER_AGENT_CLI", Value: "true"},
	}, model.Recast[[]corev1.EnvVar](env))
	step.Mount(pod, "program", programDir, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	return job
}

// settingsOf takes back what rests on a real node's volume or init container.
func settingsOf(general upstream.General, pool upstream.NodePool) map[string]string {
	settings := model.Overlaid(map[string]string{}, general.AdditionalConfig, pool.AdditionalConfig)
	if general.SetVMMaxMapCount {
		settings[model.MmapSetting] = "false"
	}
	if settings["node.search.cache.size"] != "" {
		settings["node.search.cache.size"] = "64mb"
	}
	return settings
}

func rolesOf(pool upstream.NodePool) string {
	if len(pool.Roles) == 0 {
		return "[]"
	}
	return strings.Join(pool.Roles, ",")
}
