package nodes

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Facts are what the pools are built from.
type Facts struct {
	compose.Report

	// Shape is what to apply now, on the way to the spec.
	Shape *model.Shape
	// Unborn means that there has been no node and no data. What can wait for
	// those does, so that its events do not come with all the others.
	Unborn     bool
	reattached bool
}

// Check decides how far each pool moves now. The operator can mistake an API
// error for a drained node, so nodes leave one at a time, and only while every
// shard has all its copies.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline) (f Facts) {
	r := &f.Report
	f.Shape, f.reattached = &model.Shape{Version: string(want.Spec.Version)}, reattached(look, want, base)
	f.Unborn = !base.MayHoldData() && base.Nodes.Ready == 0 && !f.reattached && look.Live()
	// A pool that grows could make a stale node count look right after a step.
	mayStep := base.Settled() && base.Running.Status.Health == upstream.Green && !base.VersionChanges(want) && !slices.ContainsFunc(want.Pools, func(p model.Pool) bool {
		before, _ := base.Shape.Pool(p.Name)
		return p.Nodes > before.Replicas
	})
	for _, p := range want.Pools {
		next := model.PoolShape{Name: p.Name, Replicas: p.Nodes, Roles: p.Roles, Storage: p.Storage}
		before, exists := base.Shape.Pool(p.Name)
		if exists && (model.Bytes(p.Storage.Size) == model.Bytes(before.Storage.Size) || !mayResize(base, p, before)) {
			next.Storage.Size = before.Storage.Size
		}
		switch {
		case !exists || p.Nodes == before.Replicas:
		case scalerWaits(base, p.Name):
			next.Replicas = followStatefulSet(want, base, r, p, before.Replicas)
		case p.Nodes > before.Replicas || !base.MayHoldData() || base.NeverStarted(look, want, p.Name):
		case mayStep:
			next.Replicas, mayStep = before.Replicas-1, false
		default:
			next.Replicas = before.Replicas
		}
		f.Shape.Pools = append(f.Shape.Pools, next)
	}
	f.Shape.Pools = append(f.Shape.Pools, emptiedPools(want, base)...)
	if base.Installation.Alpha() && base.Formed() && base.Shrinking(want) {
		r.Warn("Operator chart %s can remove a node before its shards have moved, which loses those that have no replica. Chart %s waits for them.", base.Installation.Status.Version, upstream.StableChart)
	}
	checkServiceAccount(look, want, base, r)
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

func scalerWaits(base *model.Baseline, pool v1alpha1.DNSLabel) bool {
	return slices.ContainsFunc(base.Running.Status.Components, func(entry upstream.Component) bool {
		return entry.Component == upstream.Scaler && entry.Description == string(pool) && entry.Status == "Waiting"
	})
}

// followStatefulSet handles a pool whose new pods are not ready. The operator
// would ignore a new count for ever, so the way out of a scale-up that cannot
// finish is to scale the StatefulSet, and we then match it.
func followStatefulSet(want *model.Cluster, base *model.Baseline, r *compose.Report, p model.Pool, current int32) int32 {
	ref := want.Ref(upstream.StatefulSetKind, string(p.Name))
	if set := base.Nodes.Sets[string(p.Name)]; set.Object != nil && set.Spec.Replicas >= p.Nodes && set.Spec.Replicas < current {
		return set.Spec.Replicas
	}
	r.Wait(v1alpha1.ReasonScaling, "The operator waits for all %d pods of %s, and takes no new count until they are ready. If the new pods can never start, run `kubectl -n %s scale statefulset %s` with --replicas set to the number that are ready.",
		current, ref, want.Namespace, ref.Name)
	return current
}

func checkServiceAccount(look *compose.Request, want *model.Cluster, base *model.Baseline, r *compose.Report) {
	name := string(want.Spec.ServiceAccountName)
	proven := base.Running.Spec.General.ServiceAccount == name && base.Serving()
	if ref := upstream.ServiceAccountKind.Named(want.Namespace, name); name != "" && !proven && look.Missing(ref) {
		r.Fail(v1alpha1.ReasonServiceAccountMissing, "%s does not exist. Create it, or correct spec.serviceAccountName.", ref)
		r.Held = true
	}
}
