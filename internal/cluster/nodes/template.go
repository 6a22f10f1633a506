package nodes

import (
	"maps"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// noMark stands where no pod has a mark of the operator's.
const noMark = "none"

// podsDigests cover what the operator builds each pool's pods from, and no more:
// a new digest restarts them.
func podsDigests(spec upstream.ClusterSpec) (sums []string) {
	general, http := spec.General, *spec.Security.TLS.HTTP
	general.SnapshotRepositories, general.Monitoring.Labels, http.CustomFQDN = nil, nil, ""
	shared := strings.TrimSuffix(model.JSON([]any{general, spec.InitHelper, http}), "]")
	for _, pool := range spec.NodePools {
		pool.Replicas, pool.Persistence, pool.DiskSize.StrVal = 0, nil, ""
		sums = append(sums, model.Digest(shared+","+model.JSON(pool)+"]"))
	}
	return sums
}

// Annotate marks each pool of a finished spec with what its pods are built from.
func Annotate(base *model.Baseline, spec *upstream.ClusterSpec) {
	for i, sum := range podsDigests(*spec) {
		pool := spec.NodePools[i]
		spec.NodePools[i].Annotations = model.Overlaid(pool.Annotations, map[string]string{model.DigestAnnotation: sum, upstream.LastAppliedAnnotation: markOf(base, pool.Component, sum)})
	}
}

// markOf spares pods a needless restart. Whenever the operator creates a
// StatefulSet, its last-applied annotation leaks into the pod template. Its next
// update would take that mark out, and so outdate every pod that has it. The
// template therefore keeps the mark that most of the pool's pods have.
func markOf(base *model.Baseline, pool, sum string) string {
	mark, votes := noMark, map[string]int{}
	vote := func(annotations map[string]string) {
		if found := annotations[upstream.LastAppliedAnnotation]; annotations[model.DigestAnnotation] == sum && found != "" && len(found) <= model.MaxMarkBytes {
			votes[found]++
		}
	}
	if running := base.Running.Spec.Pool(pool).Annotations; running[model.DigestAnnotation] == sum && running[upstream.LastAppliedAnnotation] != "" {
		mark = running[upstream.LastAppliedAnnotation]
	}
	for _, pod := range base.Nodes.Pods {
		if pod.Pool() == pool {
			vote(pod.Metadata.Annotations)
		}
	}
	if set := base.Nodes.Sets[pool]; len(votes) == 0 && set.Status.Replicas > 0 && model.IsCurrent(set, base.Running.Spec.Pool(pool)) {
		vote(set.Spec.Template.Metadata.Annotations)
	}
	for _, other := range slices.Sorted(maps.Keys(votes)) {
		if votes[other] > votes[mark] {
			mark = other
		}
	}
	return mark
}
