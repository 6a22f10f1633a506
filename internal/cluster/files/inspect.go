package files

import (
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

const inspectedConfig = "/etc/opensearch"

// Inspect holds a change of files until each index is known to work with it.
func Inspect(steps *step.Steps, runs *model.Cluster, base *model.Baseline, f Facts) (r compose.Report) {
	changed := slices.ContainsFunc(mounted(base.Running.Spec), func(old upstream.Volume) bool {
		return !slices.ContainsFunc(f.volumes, func(v upstream.Volume) bool { return v.ConfigMap.Name == old.ConfigMap.Name })
	})
	// No step blocks a repair, and with no node up there is none to ask.
	if !changed || base.Nodes.Ready == 0 {
		return r
	}
	task := step.Task{Name: step.Inspect, Subject: model.Digest(model.JSON(f.volumes))}
	copied := !slices.ContainsFunc(f.copies, func(item compose.Item) bool { return base.Composed[item.Key] == nil })
	if plain := steps.AsItself(runs, step.Inspect); plain != nil && copied {
		task.Job = func() batchv1.JobSpec {
			job := plain()
			for _, v := range f.volumes {
				step.Mount(&job.Template.Spec, v.Name, inspectedConfig+strings.TrimPrefix(v.Path, upstream.ConfigDir), corev1.VolumeSource{ConfigMap: &v.ConfigMap})
			}
			return job
		}
	}
	state := steps.Run(task)
	if r.Findings, r.Held, r.Prepared = state.Trouble, !state.Done(), f.copies; state.Failed() {
		r.Fail(v1alpha1.ReasonTrialFailed, "The new files are held back, because %s. No node has been restarted. Correct the ConfigMap or spec.files, or delete that index.", state.Why())
	} else if r.Held {
		r.Wait(v1alpha1.ReasonTrying, "The new files are being checked against the indices that use them, before any node restarts.")
	}
	return r
}
