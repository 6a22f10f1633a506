package nodes

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Facts are what the pools are built from.
type Facts struct {
	// Shape is what to apply now, on the way to the spec.
	Shape *model.Shape
	Moves step.Moves
	// Unborn means that there has been no node and no data. What can wait for
	// those does, so that its events do not come with all the others.
	Unborn bool
	// Floor is for the journal, when the version changes.
	Floor            string
	reattached, lone bool
}

// Check decides how far each pool moves now. A node leaves only once OpenSearch
// has said that it holds nothing, since the operator's own word can be wrong.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline) (f Facts) {
	f.Shape, f.reattached = &model.Shape{Version: string(want.Spec.Version)}, reattached(look, want, base)
	f.lone = isLone(want, base)
	f.Unborn = !base.MayHoldData() && base.Nodes.Ready == 0 && !f.reattached && look.Live()
	if look.Live() && (base.Gone() || base.Running.Spec.General.Version != f.Shape.Version) {
		f.Floor = base.Reached()
		// Nothing says what has run on volumes that have no record.
		if base.Shape == nil && !f.Unborn {
			f.Floor = ""
		}
	}
	f.Moves = step.SortMoves(look, want, base)
	leaver := nextLeaver(want, f.Moves)
	// A render runs no step, and shows what would follow it.
	drained := leaver.mayGo(want, base) && (base.Journal.Runs[step.Drain].Done(leaver.name) || !look.Live())
	for _, p := range want.Pools {
		next := model.PoolShape{Name: p.Name, Replicas: p.Nodes, Roles: p.Roles, Storage: p.Storage}
		before, exists := base.Shape.Pool(p.Name)
		if exists && (model.Bytes(p.Storage.Size) == model.Bytes(before.Storage.Size) || !mayResize(base, p, before)) {
			next.Storage.Size = before.Storage.Size
		}
		switch {
		case f.lone && !want.Lone():
			next.Replicas = before.Replicas
		case !exists || p.Nodes == before.Replicas || base.HoldsNothing(look, want, p.Name):
		// An operator that has begun to remove a node goes on, whatever the count becomes.
		case p.Nodes > before.Replicas && base.Nodes.Sets[string(p.Name)].Spec.Replicas <= before.Replicas:
		case drained && leaver.pool == p.Name:
			next.Replicas = before.Replicas - 1
		default:
			next.Replicas = before.Replicas
		}
		f.Shape.Pools = append(f.Shape.Pools, next)
	}
	f.Shape.Pools = append(f.Shape.Pools, emptiedPools(want, base)...)
	return f
}

// mayResize is false while the StatefulSet does not exist, or has nodes to lose.
// A resize makes it anew with the spec's count, which would skip the drain.
func mayResize(base *model.Baseline, p model.Pool, before model.PoolShape) bool {
	return !base.MayHoldData() || base.Running.Status.Initialized && min(p.Nodes, before.Replicas) >= base.Occupied(p.Name)
}

// emptiedPools were removed, and stay in the operator's spec with no nodes. The
// operator tries to scale an empty StatefulSet to -1 when its pool goes, and then
// never upgrades or restarts the cluster again.
func emptiedPools(want *model.Cluster, base *model.Baseline) []model.PoolShape {
	if base.Cluster == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(base.Shape.Pools), func(before model.PoolShape) bool {
		_, wanted := want.Pool(before.Name)
		return wanted || before.Replicas > 0 || base.Nodes.Sets[string(before.Name)].Object == nil
	})
}

// CheckServiceAccount holds back pods that could not be created.
func CheckServiceAccount(look *compose.Request, want *model.Cluster) (r compose.Report) {
	if ref := upstream.ServiceAccountKind.Named(want.Namespace, string(want.Spec.ServiceAccountName)); ref.Name != "" && look.Missing(ref) {
		r.Fail(v1alpha1.ReasonServiceAccountMissing, "%s does not exist, so no node can start. Create it, or correct spec.serviceAccountName.", ref)
		r.Held = true
	}
	return r
}
