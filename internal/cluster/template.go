package cluster

import (
	"maps"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// digestAnnotation tells which spec a pod runs. The operator has no
// observedGeneration.
const digestAnnotation = v1alpha1.Group + "/pods"

const (
	// noMark stands where no pod has a mark of the operator's.
	noMark = "none"
	// maxMarkBytes keeps the marks of 33 pools inside what etcd stores.
	maxMarkBytes = 8 << 10
)

// podsDigest covers what the operator builds a pool's pods from, and no more:
// a new digest restarts them.
func podsDigest(spec upstream.ClusterSpec, pool upstream.NodePool) string {
	general, http := spec.General, *spec.Security.TLS.HTTP
	general.SnapshotRepositories, general.Monitoring.Labels, http.CustomFQDN = nil, nil, ""
	pool.Replicas, pool.Annotations, pool.PDB, pool.Persistence, pool.DiskSize.StrVal = 0, nil, upstream.PDB{}, nil, ""
	return digest(toJSON([]any{general, spec.InitHelper, http, pool}))
}

func (c *composer) annotatePools(spec *upstream.ClusterSpec) {
	for i, pool := range spec.NodePools {
		sum := podsDigest(*spec, pool)
		spec.NodePools[i].Annotations = map[string]string{digestAnnotation: sum, upstream.LastAppliedAnnotation: c.markOf(pool.Component, sum)}
	}
}

// markOf spares pods a needless restart. Whenever the operator creates a
// StatefulSet, its last-applied annotation leaks into the pod template. Its next
// update would take that mark out, and so outdate every pod that has it. The
// template therefore keeps the mark that most of the pool's pods have.
func (c *composer) markOf(pool, sum string) string {
	mark, votes := noMark, map[string]int{}
	vote := func(annotations map[string]string) {
		if found := annotations[upstream.LastAppliedAnnotation]; annotations[digestAnnotation] == sum && found != "" && len(found) <= maxMarkBytes {
			votes[found]++
		}
	}
	if running := c.past.pool(pool).Annotations; running[digestAnnotation] == sum && running[upstream.LastAppliedAnnotation] != "" {
		mark = running[upstream.LastAppliedAnnotation]
	}
	for _, pod := range c.past.nodes.pods {
		if poolOf(pod) == pool {
			vote(pod.Metadata.Annotations)
		}
	}
	if set := c.past.nodes.sets[pool]; len(votes) == 0 && set.Status.Replicas > 0 && isCurrent(set, c.past.pool(pool)) {
		vote(set.Spec.Template.Metadata.Annotations)
	}
	for _, other := range slices.Sorted(maps.Keys(votes)) {
		if votes[other] > votes[mark] {
			mark = other
		}
	}
	return mark
}

// editWaits reports whether the spec changes pods, and the operator has yet to be told.
func (c *composer) editWaits(spec upstream.ClusterSpec) bool {
	return slices.ContainsFunc(spec.NodePools, func(pool upstream.NodePool) bool {
		return pool.Replicas > 0 && c.past.pool(pool.Component).Annotations[digestAnnotation] != pool.Annotations[digestAnnotation]
	})
}

// probes ask the security plugin, which is up only once its node has joined and
// read the security index. That needs no login, so a password that is on its way
// takes no pod out of service.
func probes() upstream.Probes {
	command := []string{"curl", "--silent", "--fail", "--insecure", "--noproxy", "*", httpsURL("localhost", upstream.HTTPPort) + "/_plugins/_security/health"}
	// The operator allows five minutes, plugin downloads included.
	const startupSeconds = 15 * 60
	return upstream.Probes{
		Startup: upstream.Probe{Command: command, InitialDelaySeconds: 1, PeriodSeconds: 2, TimeoutSeconds: 5, FailureThreshold: startupSeconds / 2},
		// The kubelet runs this at once when the other has passed.
		Readiness: upstream.Probe{Command: command, InitialDelaySeconds: 1, PeriodSeconds: 10, TimeoutSeconds: 10, FailureThreshold: 3},
	}
}
