package health

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Watch tells what only OpenSearch knows, and whether shards are recovering. store is the repository to verify, if it has a name.
func Watch(steps *step.Steps, runs *model.Cluster, base *model.Baseline, store upstream.Repository) (recovering bool, r compose.Report) {
	sight, budgeted := &steps.Journal.Sight, model.IsSet(runs.Spec.PodDisruptionBudget)
	var args []string
	// Without its pod, only Watch can name a node that is down.
	if base.Settled() || !runs.ReadsPods() && base.Nodes.Current && !base.Shrinking(runs) {
		for _, pool := range base.Running.Spec.NodePools {
			args = append(args, fmt.Sprint("--pool=", runs.Child(pool.Component), "=", pool.Replicas))
		}
	} else {
		sight.Outside = ""
	}
	if base.Settled() {
		args = append(append(args, fmt.Sprint("--recovery=", budgeted)), storeArgs(store)...)
	} else {
		// Each node that comes back is taken to have shards to recover, until Watch has seen otherwise.
		sight.Recovering = budgeted
	}
	if runs.Lone() {
		args = append(args, "--lone")
	}
	// Where Watch cannot run, the operator's health has to serve.
	recovering = base.Running.Status.Health != upstream.Green
	// It reads its password and the CA only at start. Taking the next journal lets its Job come as Configure's goes.
	subject := model.Digest(steps.Journal.Equipped + strings.Join(args, " ") + string(base.Composed[model.KeyConnection].SecretData()[model.CAKey]))
	if run := base.Journal.Runs[step.Watch]; run.Subject != subject {
		// The store's settings may be new, or the keys that the nodes have started with.
		sight.Store = ""
	} else if run.Outcome == report.Failed {
		// Only a run that ends can say that it works again.
		args = append(args, "--for=0s")
	}
	known := *sight
	known.Recovering = known.Recovering && base.Settled()
	job := steps.AsItself(runs, step.Watch, append(args, "--known="+model.JSON(known))...)
	if job == nil || !base.Running.Status.Initialized {
		return recovering, tellSight(runs, *sight)
	}
	if asItself := job; runs.Lone() {
		// Only the admin certificate may take the replicas off a plugin's index.
		job = func() batchv1.JobSpec { return step.Certified(asItself(), steps.Served) }
	}
	state := steps.Run(step.Task{Name: step.Watch, Subject: subject, Job: job})
	if state.Sight != nil {
		*sight = *state.Sight
		sight.Recovering = sight.Recovering || budgeted && !base.Settled()
	}
	const blind = "Full disks and blocked writes are not being watched for."
	switch r = tellSight(runs, *sight); {
	case len(state.Trouble) > 0:
		r.Warn("%s %s", blind, state.Trouble[0].Message)
	case state.Failed() && base.Serving():
		r.Warn("%s The Watch step failed: %s. It is tried again.", blind, state.Why())
	default:
		return sight.Recovering, r
	}
	// What it saw last may have passed.
	return recovering, r.WarningsIf(true)
}

func storeArgs(store upstream.Repository) (args []string) {
	if store.Name != "" {
		args = append(args, "--repository="+store.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(store.Settings)) {
		args = append(args, "--setting="+name+"="+store.Settings[name])
	}
	return args
}

func tellSight(runs *model.Cluster, sight report.Sight) (r compose.Report) {
	const makeRoom = "Raise storage.size, add nodes, or delete indices."
	switch node := compose.Quote(sight.Node); sight.Watermark {
	case "low":
		r.Warn("The disk of node %s is past the low watermark, so it takes no more replicas. %s", node, makeRoom)
	case "high":
		r.Warn("The disk of node %s is past the high watermark, and writes will be blocked if it goes on filling. %s", node, makeRoom)
	case "flood_stage":
		r.Warn("The disk of node %s is past the flood stage. %s", node, makeRoom)
	}
	if sight.Block != "" && sight.Watermark != "" {
		r.Fail(v1alpha1.ReasonWritesBlocked, "%s refuses writes, because the disk of node %s is full: %s. %s OpenSearch lifts the block once every disk is under the high watermark.",
			runs.ClusterRef(), compose.Quote(sight.Node), compose.Quote(sight.Block), makeRoom)
	} else if sight.Block != "" {
		r.Fail(v1alpha1.ReasonWritesBlocked, "%s refuses writes: %s. If this lasts, ask GET %s/_cluster/state/blocks, and remove the setting.", runs.ClusterRef(), compose.Quote(sight.Block), runs.Endpoint())
	}
	if sight.Failing != "" {
		r.Warn("A shard of index %s cannot start: %s. Remove the cause, and then send POST %s/_cluster/reroute?retry_failed=true.", compose.Quote(sight.Failing), compose.Quote(sight.Failure), runs.Endpoint())
	}
	if sight.Store != "" {
		r.Warn("No snapshot can be written to bucket %s: %s. Check spec.snapshots, the keys, and that the nodes can reach the store.", runs.Spec.Snapshots.Bucket.Bucket, compose.Quote(sight.Store))
	}
	if sight.Outside != "" {
		r.Warn("Node %s is not in the cluster. If this lasts, check its host's network, and read its log.", compose.Quote(sight.Outside))
	}
	return r
}
