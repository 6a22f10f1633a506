package nodes

import (
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// KeyBudget is that of the PodDisruptionBudget.
const KeyBudget = "disruption-budget"

// evictable is how many nodes may be down. Its bounds count the first pool, which has the quorum.
func evictable(want *model.Cluster) int {
	budget, nodes := want.Spec.PodDisruptionBudget, int(want.Pools[0].Nodes)
	if budget.MinAvailable != nil {
		return nodes - nodesOf(budget.MinAvailable, nodes)
	}
	return nodesOf(budget.MaxUnavailable, nodes)
}

// nodesOf rounds a percentage up, as Kubernetes does.
func nodesOf(bound *intstr.IntOrString, nodes int) int {
	n, _ := intstr.GetScaledValueFromIntOrPercent(bound, nodes, true)
	return n
}

func validateBudget(want *model.Cluster, r *compose.Report) {
	budget, nodes := want.Spec.PodDisruptionBudget, int(want.Pools[0].Nodes)
	path := "spec.podDisruptionBudget"
	switch {
	case budget.MinAvailable != nil && budget.MaxUnavailable != nil:
		r.Refuse(path, "sets both minAvailable and maxUnavailable; keep one")
		return
	case budget.MinAvailable != nil:
		path += ".minAvailable"
	case budget.MaxUnavailable != nil:
		path += ".maxUnavailable"
	default:
		return
	}
	switch down := evictable(want); {
	case down >= nodes:
		r.Refuse(path, "lets all %d nodes be evicted at once; it must keep at least one", nodes)
	case down < 0:
		r.Refuse(path, "is more than the %d nodes of the first pool; lower it", nodes)
	case down == 0:
		r.Warn("%s lets no node be evicted, so draining a host will hang.", path)
	case 2*down >= nodes:
		r.Warn("%s lets %d of %d managers be evicted at once, which loses the quorum.", path, down, nodes)
	}
}

// Budget is one for all pools, since a shard's copies may be in any. A pod is ready
// before its shards are, so the budget is closed until they have recovered.
func Budget(runs *model.Cluster, base *model.Baseline, recovering bool) (item *compose.Item, r compose.Report) {
	if !model.IsSet(runs.Spec.PodDisruptionBudget) {
		return nil, r
	}
	item = &compose.Item{Key: KeyBudget, Ref: runs.Ref(upstream.BudgetKind, "budget"), After: model.KeyCluster}
	// A count of those that must stay also holds while a pool has no pod.
	stay := int(runs.Nodes())
	if base.Cluster != nil {
		stay = 0
	}
	for _, pool := range base.Running.Spec.NodePools {
		stay += int(base.Occupied(v1alpha1.DNSLabel(pool.Component)))
		// Kubernetes evicts no pod that has two budgets.
		item.Deferred = item.Deferred || pool.PDB.Enable && base.Composed[KeyBudget] == nil
	}
	if closed := base.Cluster != nil && (recovering || !base.Settled()); !closed {
		stay -= evictable(runs)
	} else if base.Formed() {
		r.Warn("%s is closed until every node is back and its shards have recovered. The drain of a host waits for that.", item.Ref)
	}
	item.Spec = policyv1.PodDisruptionBudgetSpec{
		MinAvailable: new(intstr.FromInt(stay)), UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		Selector: runs.NodeSelector(),
	}
	return item, r
}
