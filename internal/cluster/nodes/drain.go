package nodes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// nobody is the subject of the drain that lifts the exclusions of the one before.
const nobody = "none"

// leaver is the last node of a pool that has too many.
type leaver struct {
	name    string
	pool    v1alpha1.DNSLabel
	ordinal int32
}

func nextLeaver(want *model.Cluster, moves step.Moves) leaver {
	if len(moves.Drains) == 0 {
		return leaver{}
	}
	pool := moves.Drains[0].From
	return leaver{want.Child(fmt.Sprint(pool.Name, "-", pool.Replicas-1)), pool.Name, pool.Replicas - 1}
}

// removing reports whether the operator is at work on a node that has been drained.
func removing(base *model.Baseline) bool {
	return slices.ContainsFunc(base.Running.Spec.NodePools, func(pool upstream.NodePool) bool {
		return base.Occupied(v1alpha1.DNSLabel(pool.Component)) > pool.Replicas
	})
}

// neverCame reports whether the node has no pod, and is not about to: a quota refuses
// it, or one before it is stuck, since pods are created in order.
func (l leaver) neverCame(base *model.Baseline) bool {
	status := base.Nodes.Sets[string(l.pool)].Status
	return len(base.Nodes.Sets) > 0 && status.Replicas <= l.ordinal && !slices.ContainsFunc(base.Nodes.Pods, l.is) &&
		(status.Ready == status.Replicas || slices.ContainsFunc(base.Nodes.Pods, upstream.Pod.Stuck))
}

func (l leaver) is(pod upstream.Pod) bool { return pod.Metadata.Name == l.name }

// hasTurn is false during a restart, unless that would wait for ever for this node.
func (l leaver) hasTurn(base *model.Baseline) bool {
	calm := base.Nodes.Current && !base.Upgrading() && (base.Nodes.Whole || !base.Restarting())
	return l.name != "" && (calm || l.neverCame(base) || slices.ContainsFunc(base.Nodes.Pods, func(pod upstream.Pod) bool { return l.is(pod) && pod.Stuck() }))
}

// mayGo also needs every node up that is to stay. So must those of its pool be that leave
// later, since a StatefulSet removes no pod while one before it is unready.
func (l leaver) mayGo(want *model.Cluster, base *model.Baseline) bool {
	return l.hasTurn(base) && base.Answering() && !removing(base) && !slices.ContainsFunc(want.Pools, func(p model.Pool) bool {
		if p.Name == l.pool && !l.neverCame(base) {
			return !firstAreUp(want, base, p.Name, l.ordinal)
		}
		return !firstAreUp(want, base, p.Name, p.Nodes)
	})
}

func firstAreUp(want *model.Cluster, base *model.Baseline, pool v1alpha1.DNSLabel, count int32) bool {
	if before, _ := base.Shape.Pool(pool); base.Nodes.Whole {
		return before.Replicas >= count
	}
	return base.Nodes.Sets[string(pool)].Status.Ready >= count && !slices.ContainsFunc(base.Nodes.Pods, func(pod upstream.Pod) bool {
		ordinal, err := strconv.Atoi(strings.TrimPrefix(pod.Metadata.Name, want.Child(string(pool))+"-"))
		return err == nil && ordinal < int(count) && !pod.Serves()
	})
}

// Draining reports whether a node has yet to leave, or the exclusions of the last are still set.
func Draining(runs *model.Cluster, base *model.Baseline) bool {
	run := base.Journal.Runs[step.Drain]
	return base.Shrinking(runs) || run.Subject != "" && !run.Done(nobody)
}

// Edit is how the spec stands to a drain.
type Edit struct {
	// Applies means that nothing has held or refused it so far.
	Applies  bool
	Restarts bool
}

// Drain empties the next node to leave. It makes way for an edit that restarts nodes, and holds that edit until it has.
func Drain(look *compose.Request, steps *step.Steps, runs *model.Cluster, base *model.Baseline, edit Edit) (r compose.Report) {
	run, next, subject := base.Journal.Runs[step.Drain], nextLeaver(runs, step.SortMoves(look, runs, base)), nobody
	yield, mayGo := edit.Applies && edit.Restarts, edit.Applies && next.mayGo(runs, base)
	// Volumes keep the exclusions of a drain that a deletion cut short, or whose journal was lost.
	forgotten := base.Formed() && base.Cluster.Annotation(model.JournalAnnotation) == "" || reattached(look, runs, base)
	switch {
	case removing(base):
		if r.Held = yield && base.Answering() && !slices.ContainsFunc(base.Nodes.Pods, upstream.Pod.Stuck); r.Held {
			r.Wait(v1alpha1.ReasonScaling, "The edit restarts nodes, so it waits until the operator has removed the one that was drained. If this lasts, read the operator's log.")
		}
		return r
	case yield:
	case mayGo:
		subject = next.name
	case run.Subject == next.name && next.hasTurn(base):
		// Its shards go on moving. A success that cannot be acted on now would go stale.
		steps.Pause(step.Drain)
		return r
	}
	if subject == nobody && run.Subject == "" && !forgotten {
		return r
	}
	var args []string
	if subject != nobody {
		args = append(args, "--node="+subject)
	}
	if run.Subject == subject && run.Outcome == report.Waiting {
		args = append(args, "--known="+run.Message)
	}
	task := step.Task{Name: step.Drain, Subject: subject}
	if base.Answering() {
		task.Job = steps.AsItself(runs, step.Drain, args...)
	}
	state := steps.Run(task)
	switch r.Findings = state.Trouble; {
	case state.Done() || task.Job == nil:
	case subject == nobody && state.Failed():
		r.Wait(v1alpha1.ReasonScaling, "The exclusions of the last drain cannot be lifted yet: %s. It is tried again.", state.Why())
	case subject == nobody:
		// No step blocks a repair, so one that cannot run holds nothing.
		r.Held = yield && run.Subject != "" && len(state.Trouble) == 0
		r.Wait(v1alpha1.ReasonScaling, "The exclusions of the last drain are being lifted.")
	case state.Message == "":
		r.Wait(v1alpha1.ReasonScaling, "Node %s is being drained, and leaves when it has no shard.", subject)
	default:
		r.Wait(v1alpha1.ReasonScaling, "Node %s is being drained, but %s. It leaves when it has no shard. To keep it, set nodes back.", subject, state.Why())
	}
	return r
}
