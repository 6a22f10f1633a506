package preview

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/tree"
)

// clusterVerdict puts an outlook into words.
func (s *subject) clusterVerdict(o cluster.Outlook) Verdict {
	v := s.verdict()
	if sure := slices.DeleteFunc(slices.Clone(o.Problems), func(p compose.Problem) bool {
		return s.lenient && platformMayAnswer(o, p) || s.blind && s.adopts() && isRequired(p)
	}); len(sure) > 0 {
		return v.refused(sure)
	}
	switch {
	case s.moved:
		v.say(Unknown, "cannot tell, since it moves to a Composition or a revision that is not known; pass that as --input")
		return v
	case s.blind && (o.FilesEdited || s.edited()):
		v.say(Unknown, "cannot tell, since the earlier claim depends on a cluster or an input that is not known; add that to --observed")
		return v
	case s.blind:
		return v.concluded()
	case len(o.Problems) > 0:
		v.say(Unknown, "cannot tell without the platform's input")
		for _, p := range o.Problems {
			v.Reasons = append(v.Reasons, p.Path+": depends on the platform's plans and defaults; pass its file as --input")
		}
		return v
	}
	v.cluster, v.Reasons, v.Changes = o.Want.ClusterRef(), o.Waits, changes(o)
	v.Warnings = slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(o.After.Warnings), func(w string) bool { return slices.Contains(o.Before.Warnings, w) }))))
	edited := len(v.Changes) > 0 || len(o.Restarts) > 0
	if len(o.Waits) > 0 && edited {
		v.say(Wait, "waits")
	} else {
		v.Reasons = nil
	}
	if o.Base.Gone() {
		v.sayCreation(o)
		return v
	}
	if o.Base.Adopting {
		v.say(Adopt, "adopts the cluster")
	}
	v.sayEdit(o, edited)
	if o.Drifted {
		v.Warnings = append(v.Warnings, "The nodes that run were built from something else: another release of the function, another environment in the input, or an object that has changed or was not supplied.")
	}
	return v.concluded()
}

// edited is for a cluster of which only the claim is known.
func (s *subject) edited() bool {
	return !reflect.DeepEqual(ownSpec(s.stored.Object), ownSpec(s.applied)) || !reflect.DeepEqual(s.earlierInput.Plain(), s.input.Plain())
}

func platformMayAnswer(o cluster.Outlook, p compose.Problem) bool {
	return p.Path == "spec.plan" && o.Want.Own.Plan != "" || o.Base.Applied == nil && isRequired(p)
}

func isRequired(p compose.Problem) bool { return strings.HasPrefix(p.Detail, "is required") }

func (s *subject) adopts() bool {
	adopts, _, _ := unstructured.NestedBool(s.xr.Object, "spec", "adopt")
	return adopts
}

func (v *Verdict) sayCreation(o cluster.Outlook) {
	on := ""
	if o.Base.Shape != nil {
		on = ", on the volumes that were retained"
	}
	v.count(Create, "creates", o.Want.Nodes(), "node", " of OpenSearch "+string(o.Want.Spec.Version)+on)
}

func (v *Verdict) sayEdit(o cluster.Outlook, edited bool) {
	stops := model.IsTrue(o.Want.Own.Stopped)
	var nodes, restarts int32
	for _, pool := range o.Base.Shape.Pools {
		nodes += pool.Replicas
	}
	switch {
	case stops && !o.Base.Stopped:
		v.count(Stop, "stops", nodes, "node", "")
	case !stops && o.Base.Stopped:
		v.count(Start, "starts", nodes, "node", "")
	}
	if stops != o.Base.Stopped {
		v.Changes = append(v.Changes, tree.Change{Path: "spec.stopped", Before: fmt.Sprint(!stops), After: fmt.Sprint(stops)})
	}
	// Without an edit, any move is one that is already under way.
	if !edited {
		return
	}
	if stops {
		v.say(Wait, "the edit waits for a start")
	}
	for _, pool := range o.Restarts {
		before, _ := o.Base.Shape.Pool(v1alpha1.DNSLabel(pool.Component))
		restarts += before.Replicas
	}
	v.count(Restart, "restarts", restarts, "node", howItRestarts(o, nodes))
	difference := func(m step.Move) int32 { return max(m.To.Nodes-m.From.Replicas, m.From.Replicas-m.To.Nodes) }
	v.count(Add, "adds", sum(o.Joins, difference), "node", "")
	v.count(Drain, "drains", sum(o.Drains, difference), "node", "")
	v.count(Remove, "removes", sum(o.Drops, difference), "node", " with no shard")
	for _, m := range o.Grows {
		v.count(Grow, "grows", min(m.From.Replicas, m.To.Nodes), "disk", " to "+string(m.To.Storage.Size))
	}
	if o.Restores {
		v.say(Restore, "restores from a snapshot")
	}
	if len(o.Expires) > 0 {
		v.say(Delete, "deletes any indices that are too old for the new retention of "+strings.Join(o.Expires, " and "))
	}
	if o.KeepsFewer {
		v.say(Delete, "deletes all but "+counted(int(*o.Want.Spec.Snapshots.Keep), "scheduled snapshot"))
	}
	if o.FilesUnread && !v.Has(Restart) {
		v.say(Unknown, "cannot tell whether nodes restart, since a new ConfigMap of its files is not known; add that to -f")
	}
	if o.Want.DeletesVolumes() && !model.IsTrue(o.Before.Spec.Storage.DeleteWithCluster) {
		v.say(Delete, "makes the volumes go when the claim does")
	}
}

func (s *subject) deletionVerdict(want *model.Cluster) Verdict {
	v := s.verdict()
	switch {
	case model.IsTrue(want.Spec.DeletionProtection):
		return v.refused(compose.Problems{{Path: "spec.deletionProtection", Detail: "keeps it from being deleted; set it to false first, in an edit of its own"}})
	case want.OwnsNamespace():
		v.say(Delete, "deletes the cluster, and its namespace with all that is in it")
	case want.DeletesVolumes():
		v.say(Delete, "deletes the cluster, and its volumes")
	case s.blind:
		v.say(Delete, "deletes the cluster, unless it is protected")
		v.say(Unknown, "cannot tell that, or whether its volumes stay, since it depends on a cluster or an input that is not known; add that to --observed")
	default:
		v.say(Delete, "deletes the cluster, and keeps its volumes")
	}
	return v
}

func howItRestarts(o cluster.Outlook, nodes int32) (how string) {
	switch {
	case o.Tried && o.Snapshotted:
		how = ", after a trial and a snapshot"
	case o.Tried:
		how = ", after a trial"
	case o.Snapshotted:
		how = ", after a snapshot"
	}
	if nodes == 1 {
		how += ", and is down meanwhile"
	}
	return how
}

func sum(moves []step.Move, of func(step.Move) int32) (total int32) {
	for _, m := range moves {
		total += of(m)
	}
	return total
}
