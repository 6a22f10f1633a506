package cluster

import (
	"github.com/functionopensearch/function-opensearch/internal/cluster/backup"
	"github.com/functionopensearch/function-opensearch/internal/cluster/metadata"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/monitor"
	"github.com/functionopensearch/function-opensearch/internal/cluster/nodes"
	"github.com/functionopensearch/function-opensearch/internal/cluster/power"
	"github.com/functionopensearch/function-opensearch/internal/cluster/repair"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/cluster/tls"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// resting reports whether the cluster is stopped, or stops now. Otherwise it may tell of a stop that waits.
func resting(look *compose.Request, want *model.Cluster, base *model.Baseline, accepted bool) (bool, compose.Report) {
	if base.Stopped && !base.Gone() {
		return true, compose.Report{}
	}
	if !accepted || !model.IsTrue(want.Own.Stopped) {
		return false, compose.Report{}
	}
	runs := base.Runs(look, want)
	obstacle := power.Obstacle(look, runs, base, power.Busy{Draining: nodes.Draining(runs, base), Restoring: backup.Due(runs, base.Memory.Restores)})
	return obstacle == "", power.Waiting(obstacle)
}

// rest takes the place of assemble and runSteps for such a cluster. It holds every
// edit, and changes only what a stop or a start does.
func rest(look *compose.Request, want *model.Cluster, base *model.Baseline, plan *compose.Plan) {
	if plan.Held = true; len(look.Problems) > 0 || look.XR.Terminating() {
		return
	}
	runs, steps := upkept(look, want, base), step.Open(look, want, base)
	// A refused edit, which may be the platform's, must not keep a cluster down. Nor must a misspelt field start one.
	stays := model.IsTrue(want.Own.Stopped) || want.Own.Stopped == nil && len(plan.Problems) > 0
	spec, told := power.Stop(want, base)
	if !stays {
		spec, told = power.Start(runs, base)
	}
	certs := tls.Read(look, runs, base)
	steps.Journal.Starting, steps.Items[monitor.KeyAlerts], steps.Items[nodes.KeyBudget] = !stays, nil, nil
	if steps.Items.Put(backup.Schedule(runs, certs.Host, stays)...); !stays {
		steps.Items.Put(monitor.Build(runs, &upstream.ClusterSpec{}, tls.Alerts(certs), backup.Alerts(runs))...)
	}
	if steps.Possible() && stays {
		plan.Join(repair.Correct(steps, runs, base), repair.Replace(look, steps, runs, base), metadata.Mark(look, steps, runs, base))
	}
	plan.Join(told)

	cluster := clusterItem(runs, base)
	cluster.Spec, cluster.Amended, cluster.Annotations = spec, steps.Annotations(), map[string]string{}
	for _, name := range []string{model.AppliedAnnotation, model.UploadAnnotation} {
		if value := base.Cluster.Annotation(name); value != "" {
			cluster.Annotations[name] = value
		}
	}
	record, _ := base.Record(look, runs, nil, "", base.Memory)
	steps.Items.Put(record, cluster)
	plan.Upkeep, plan.Eager = steps.Items, steps.Moved()
}
