package step

import (
	"cmp"
	"slices"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Effect is what an edit does to the pods and their volumes. With none, it applies at once.
type Effect struct {
	Moves

	// Restarts has the pools whose nodes are restarted, as they are to be.
	Restarts []upstream.NodePool
	// Adds means that the operator is now told of more nodes.
	Adds bool
	// Repair means that each restart goes back to what last ran well.
	Repair bool
}

// Starts reports whether any pod is created.
func (e Effect) Starts() bool { return e.Adds || len(e.Restarts) > 0 }

// Sort compares a finished spec with the one that the operator has been told of.
func Sort(base *model.Baseline, spec upstream.ClusterSpec, moves Moves) Effect {
	e := Effect{Moves: moves}
	for _, pool := range spec.NodePools {
		running := base.Running.Spec.Pool(pool.Component)
		e.Adds = e.Adds || pool.Replicas > running.Replicas
		if min(pool.Replicas, running.Replicas) > 0 && pool.Annotations[model.DigestAnnotation] != running.Annotations[model.DigestAnnotation] {
			e.Restarts = append(e.Restarts, pool)
		}
	}
	e.Repair = !slices.ContainsFunc(e.Restarts, func(pool upstream.NodePool) bool {
		return pool.Annotations[model.DigestAnnotation] != base.Journal.Settled[pool.Component]
	})
	return e
}

// Moves are the changes of size. A finished spec does not show them, since they go a part at a time.
type Moves struct {
	// Joins gain nodes, Drains lose nodes that may hold shards, and Drops lose others.
	Joins, Drains, Drops []Move
	// Grows get larger volumes.
	Grows []Move
}

// Move is a pool as it is, and as it is wanted.
type Move struct {
	From model.PoolShape
	To   model.Pool
}

// SortMoves is the part of the sorting that comes before a spec is built.
func SortMoves(look *compose.Request, want *model.Cluster, base *model.Baseline) (m Moves) {
	for _, p := range want.Pools {
		before, exists := base.Shape.Pool(p.Name)
		move := Move{before, p}
		switch {
		case p.Nodes > before.Replicas:
			m.Joins = append(m.Joins, move)
		case p.Nodes == before.Replicas:
		case base.HoldsNothing(look, want, p.Name):
			m.Drops = append(m.Drops, move)
		default:
			m.Drains = append(m.Drains, move)
		}
		if exists && model.Bytes(p.Storage.Size) > model.Bytes(before.Storage.Size) {
			m.Grows = append(m.Grows, move)
		}
	}
	// The guards let only a pool with no shard be removed.
	for _, before := range cmp.Or(base.Shape, &model.Shape{}).Pools {
		if _, wanted := want.Pool(before.Name); !wanted && before.Replicas > 0 {
			m.Drops = append(m.Drops, Move{From: before})
		}
	}
	return m
}
