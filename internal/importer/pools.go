package importer

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/adopt"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/schema"
	"github.com/functionopensearch/function-opensearch/internal/tree"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

func translatePools(spec *v1alpha1.ClusterSpec, from upstream.ClusterSpec, extra more) {
	pools := make([]v1alpha1.Pool, len(from.NodePools))
	for i, p := range from.NodePools {
		pools[i] = poolOf(p, extra.Spec.NodePools[i].Resources)
	}
	first := slices.IndexFunc(pools, func(p v1alpha1.Pool) bool { return slices.Contains(p.Roles, v1alpha1.RoleManager) })
	if first < 0 {
		return
	}
	// Further pools inherit from the first, so it may have only the entries that each of them has too, or overrides.
	own, all := pools[first], from.NodePools
	maps.DeleteFunc(own.Placement.NodeSelector, func(key string, _ v1alpha1.LabelValue) bool {
		return slices.ContainsFunc(all, func(p upstream.NodePool) bool { return p.NodeSelector[key] == "" })
	})
	shared := maps.Clone(spec.Settings)
	for key, value := range own.Settings {
		if shared[key] != "" || !slices.ContainsFunc(pools, func(p v1alpha1.Pool) bool { return p.Settings[key] == "" }) {
			spec.Settings[key] = value
		}
	}
	if slices.ContainsFunc(all, func(p upstream.NodePool) bool { return p.PriorityClassName == "" }) {
		own.Placement.PriorityClassName = ""
	}
	spec.PoolName, spec.Nodes, spec.Roles, spec.Resources, spec.Heap, spec.Placement = own.Name, &own.Nodes, own.Roles, own.Resources, own.Heap, own.Placement
	for _, p := range slices.Delete(pools, first, first+1) {
		// Saying only what it does not inherit leaves less to try.
		p.Settings = model.Overlaid(v1alpha1.Settings{}, shared, p.Settings)
		maps.DeleteFunc(p.Settings, func(key string, value v1alpha1.Text) bool { return spec.Settings[key] == value })
		if reflect.DeepEqual(p.Placement, own.Placement) {
			p.Placement = v1alpha1.Placement{}
		}
		spec.Pools = append(spec.Pools, p)
	}

	spec.Env = slices.DeleteFunc(slices.Clone(all[first].Env), func(v v1alpha1.EnvVar) bool {
		return v.Value != "" && tree.Sensitive(".env["+v.Name+"].value", string(v.Value)) || slices.ContainsFunc(all, func(p upstream.NodePool) bool {
			return !slices.ContainsFunc(p.Env, func(other v1alpha1.EnvVar) bool { return model.JSON(other) == model.JSON(v) })
		})
	})
	spec.PodMetadata.Labels = common[v1alpha1.LabelValue](all, func(p upstream.NodePool) map[string]string { return p.Labels })
	spec.PodMetadata.Annotations = common[v1alpha1.Text](all, func(p upstream.NodePool) map[string]string { return p.Annotations })
	for i, p := range extra.Spec.NodePools {
		if p.PDB.Enable && (i == first || !model.IsSet(spec.PodDisruptionBudget)) {
			spec.PodDisruptionBudget = p.PDB.DisruptionBudget
		}
	}
}

// otherRole matches those that the operator passes on, and that no claim can have.
var otherRole = regexp.MustCompile(`^(data_.*|transform)$`)

func poolOf(from upstream.NodePool, resources v1alpha1.Resources) v1alpha1.Pool {
	shape := model.ShapeOf(from)
	// The operator passes over a role that OpenSearch lacks, such as "coordinating".
	shape.Roles = slices.DeleteFunc(shape.Roles, func(role v1alpha1.Role) bool {
		return !slices.Contains(schema.Cluster.Properties["roles"].Items.Enum, string(role)) && !otherRole.MatchString(string(role))
	})
	p := v1alpha1.Pool{
		Name: shape.Name, Nodes: shape.Replicas, Roles: shape.Roles, Storage: shape.Storage, Resources: resources, Heap: "50%", Settings: settingsOf(from.AdditionalConfig),
		Placement: v1alpha1.Placement{
			NodeSelector: v1alpha1.Labels{}, Tolerations: append([]v1alpha1.Toleration{}, from.Tolerations...), PriorityClassName: v1alpha1.ObjectName(from.PriorityClassName),
			SpreadAcrossZones: new(slices.ContainsFunc(from.TopologySpread, func(c corev1.TopologySpreadConstraint) bool { return c.TopologyKey == corev1.LabelTopologyZone })),
			OnePerHost: new(from.Affinity != nil && from.Affinity.PodAntiAffinity != nil && slices.ContainsFunc(from.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution,
				func(term corev1.PodAffinityTerm) bool { return term.TopologyKey == corev1.LabelHostname })),
		},
	}
	for key, value := range from.NodeSelector {
		p.Placement.NodeSelector[key] = v1alpha1.LabelValue(value)
	}
	heap, _ := adopt.HeapOf(from.JVM)
	// The operator's half has no ceiling, and ours has.
	if half := model.HalfInMiB(resources.Requests.Memory); heap == 0 && half > model.MaxHeapMiB {
		heap = half
	}
	if heap > 0 {
		p.Heap = v1alpha1.Heap(model.CanonicalSize(v1alpha1.Size(fmt.Sprint(heap, "Mi"))))
	}
	return p
}

// common returns the entries that all pools have.
func common[V ~string](pools []upstream.NodePool, of func(upstream.NodePool) map[string]string) map[string]V {
	entries := map[string]V{}
	for key, value := range of(pools[0]) {
		if !tree.Sensitive(key, value) && !slices.ContainsFunc(pools, func(p upstream.NodePool) bool { return of(p)[key] != value }) {
			entries[key] = V(value)
		}
	}
	return entries
}
