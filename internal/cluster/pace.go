package cluster

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const scalerComponent = "Scaler"

// pace decides how far each pool moves now. The operator can mistake an API
// error for a drained node, so nodes leave one at a time, and only while every
// shard has all its copies.
func (c *composer) pace() {
	mayStep := c.past.settled() && c.past.running.Status.Health == healthGreen && !c.versionChanges()
	for i := range c.pools {
		p := &c.pools[i]
		before, exists := c.past.shape.pool(p.Name)
		if !exists {
			continue
		}
		// The operator resizes only the volumes of a StatefulSet that exists.
		recreating := c.past.formed() && !c.past.running.Status.Initialized
		if bytesOf(p.size) == bytesOf(before.Storage.Size) || recreating {
			p.size = before.Storage.Size
		}

		switch {
		case p.Nodes == before.Replicas:
		case c.scalerWaits(p.Name):
			p.replicas = c.followStatefulSet(p, before.Replicas)
		case p.Nodes > before.Replicas || !c.mayHoldData():
		case mayStep:
			p.replicas, mayStep = before.Replicas-1, false
		default:
			p.replicas = before.Replicas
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
	actual := compose.As[struct {
		Spec struct {
			Replicas *int32 `json:"replicas"`
		} `json:"spec"`
	}](c.Get(ref)).Spec.Replicas
	if actual != nil && *actual >= p.Nodes && *actual < current {
		return *actual
	}
	c.findings.Wait(v1alpha1.ReasonScaling, "The operator waits for all %d pods of %s, and takes no new count until they are ready. If the new pods can never start, run `kubectl -n %s scale statefulset %s` with --replicas set to the number that are ready.",
		current, ref, c.namespace, ref.Name)
	return current
}
