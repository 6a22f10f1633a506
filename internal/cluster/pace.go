package cluster

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const scalerComponent = "Scaler"

// pace decides how far each pool moves now. The operator can mistake an API
// error for a drained node, so nodes leave one at a time, and only while every
// shard has all its copies.
func (c *composer) pace() {
	// A pool that grows could make a stale node count look right after a step.
	mayStep := c.past.settled() && c.past.running.Status.Health == healthGreen && !c.versionChanges() && !slices.ContainsFunc(c.pools, c.grows)
	for i := range c.pools {
		p := &c.pools[i]
		before, exists := c.past.shape.pool(p.Name)
		if !exists {
			continue
		}
		if bytesOf(p.size) == bytesOf(before.Storage.Size) || !c.mayResize(*p, before) {
			p.size = before.Storage.Size
		}

		switch {
		case p.Nodes == before.Replicas:
		case c.scalerWaits(p.Name):
			p.replicas = c.followStatefulSet(p, before.Replicas)
		case p.Nodes > before.Replicas || !c.mayHoldData() || c.neverStarted(p.Name):
		case mayStep:
			p.replicas, mayStep = before.Replicas-1, false
		default:
			p.replicas = before.Replicas
		}
	}
	c.keepEmptiedPools()
	if c.installation.Alpha() && c.past.formed() && c.shrinking() {
		c.warn("Operator chart %s can remove a node before its shards have moved, which loses those that have no replica. Chart %s waits for them.", c.installation.Status.Version, upstream.StableChart)
	}
}

func (c *composer) grows(p pool) bool {
	before, _ := c.past.shape.pool(p.Name)
	return p.Nodes > before.Replicas
}

// mayResize is false while the StatefulSet does not exist, or has nodes to lose.
// A resize makes it anew with the spec's count, which would skip the drain.
func (c *composer) mayResize(p pool, before poolShape) bool {
	if !c.past.formed() {
		return true
	}
	recorded, _ := c.past.record.Shape.pool(p.Name)
	return c.past.running.Status.Initialized && p.Nodes >= before.Replicas && recorded.Replicas <= before.Replicas
}

// keepEmptiedPools leaves a removed pool in the operator's spec, with no nodes.
// The operator tries to scale an empty StatefulSet to -1 when its pool goes, and
// then never upgrades or restarts the cluster again.
func (c *composer) keepEmptiedPools() {
	if c.past.cluster == nil {
		return
	}
	for _, before := range c.past.shape.Pools {
		removed := !slices.ContainsFunc(c.pools, func(p pool) bool { return p.Name == before.Name })
		if removed && before.Replicas == 0 && c.past.nodes.sets[string(before.Name)].Object != nil {
			emptied := v1alpha1.Pool{Name: before.Name, Roles: before.Roles, Storage: before.Storage, Resources: c.spec.Resources}
			c.pools = append(c.pools, pool{Pool: emptied, size: before.Storage.Size})
		}
	}
}

func (c *composer) versionChanges() bool {
	return c.past.running.Status.Version != string(c.spec.Version)
}

func (c *composer) scalerWaits(pool v1alpha1.DNSLabel) bool {
	return slices.ContainsFunc(c.past.running.Status.Components, func(entry upstream.Component) bool {
		return entry.Component == scalerComponent && entry.Description == string(pool) && entry.Status == "Waiting"
	})
}

// followStatefulSet handles a pool whose new pods are not ready. The operator
// would ignore a new count for ever, so the way out of a scale-up that cannot
// finish is to scale the StatefulSet, and we then match it.
func (c *composer) followStatefulSet(p *pool, current int32) int32 {
	ref := c.ref(upstream.StatefulSetKind, string(p.Name))
	if set := c.past.nodes.sets[string(p.Name)]; set.Object != nil && set.Spec.Replicas >= p.Nodes && set.Spec.Replicas < current {
		return set.Spec.Replicas
	}
	c.findings.Wait(v1alpha1.ReasonScaling, "The operator waits for all %d pods of %s, and takes no new count until they are ready. If the new pods can never start, run `kubectl -n %s scale statefulset %s` with --replicas set to the number that are ready.",
		current, ref, c.namespace, ref.Name)
	return current
}
