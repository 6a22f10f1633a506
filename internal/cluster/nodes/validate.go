// Package nodes decides the pools and their pods: how many, how large, and
// how fast they may change.
package nodes

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

const (
	defaultVersion = "3.5.0"
	defaultNodes   = 3
	leastMemory    = "1Gi"
	cacheSetting   = "node.search.cache.size"
	// maxStatefulSetName leaves room for a revision hash in a label value.
	maxStatefulSetName = 52
)

var (
	oldestVersion = model.ParseVersion("2.19.1")
	// reservedPools would give a pool the name of another Service or pod.
	reservedPools = []string{"bootstrap", "discovery", "dashboards", "external", "dashboards-external"}
)

// Default fills in the first pool.
func Default(want *model.Cluster) {
	defaults := v1alpha1.ClusterSpec{
		Version: defaultVersion, Nodes: new(int32(defaultNodes)), PoolName: "nodes",
		Roles: []v1alpha1.Role{v1alpha1.RoleManager, v1alpha1.RoleData, v1alpha1.RoleIngest},
	}
	resources := model.Sized("500m", "2Gi")
	if want.Production() {
		resources, defaults.PodDisruptionBudget.MaxUnavailable = model.Sized("1", "4Gi"), new(intstr.FromInt32(1))
	}
	want.Spec = model.Overlaid(defaults, want.Spec)
	want.Spec.Resources = model.Completed(want.Spec.Resources, resources)
}

// CountLeavers notes the nodes that would go on running beside the wanted ones.
func CountLeavers(want *model.Cluster, base *model.Baseline) {
	for i, p := range want.Pools {
		want.Pools[i].Leaving = max(0, base.Occupied(p.Name)-p.Nodes)
	}
}

// Validate finds what is wrong with the pools by themselves.
func Validate(want *model.Cluster) (r compose.Report) {
	if model.ParseVersion(want.Spec.Version).LessThan(oldestVersion) {
		r.Refuse("spec.version", "%s is too old: nodes reload renewed certificates only from 2.19.1; use that or later", want.Spec.Version)
	}
	seen := map[v1alpha1.DNSLabel]bool{}
	var dataNodes int32
	for i, p := range want.Pools {
		switch length := len(want.Child(string(p.Name))); {
		case slices.Contains(reservedPools, string(p.Name)):
			r.Refuse(p.NamePath(), "%q would collide with another of the cluster's objects; choose another name", p.Name)
		case seen[p.Name]:
			r.Refuse(p.NamePath(), "%q is used twice; give each pool its own name", p.Name)
		case length > maxStatefulSetName:
			r.Refuse(p.NamePath(), "makes the name %q, of %d characters; the limit is %d, so shorten it", want.Child(string(p.Name)), length, maxStatefulSetName)
		}
		seen[p.Name] = true
		if slices.Contains(p.Roles, v1alpha1.RoleData) {
			dataNodes += p.Nodes
		}
		validateRoles(want, &r, p, i == 0)

		// A pool answers only for what it sets itself.
		own := p.Pool
		if i > 0 {
			own = want.Spec.Pools[i-1]
		}
		if model.IsSet(own.Resources) {
			model.ValidateResources(&r, p.Path, p.Resources, leastMemory)
		}
		if p.Heap != "" && (own.Heap != "" || model.IsSet(own.Resources)) {
			validateHeap(&r, p)
		}
	}
	switch {
	case dataNodes == 0:
		r.Refuse("spec.roles", "no node holds data; add the data role here, or a pool that has it")
	case dataNodes == 1 && !want.Lone():
		r.Warn("Only one node holds data, so an index with replicas keeps health yellow, and the operator then restarts no node for an edit.")
	}
	validateCount(want, &r)
	if !want.Lone() || !want.Production() {
		validateBudget(want, &r)
	}
	warnOfKept(want, &r)
	return r
}

// warnOfKept tells of nodes that stay although their field was removed.
func warnOfKept(want *model.Cluster, r *compose.Report) {
	if asked := *cmp.Or(want.Own.Nodes, want.Platform.Nodes, new(int32(defaultNodes))); asked != *want.Spec.Nodes {
		r.Warn("spec.nodes is not set, so it stays %d. Set it to %[1]d, or to %d to change it.", *want.Spec.Nodes, asked)
	}
	for _, p := range want.Spec.Pools {
		if want.Own.Pools == nil && p.Nodes > 0 && !slices.ContainsFunc(want.Platform.Pools, func(other v1alpha1.Pool) bool { return other.Name == p.Name }) {
			r.Warn("spec.pools is not set, so pool %s stays, with %d nodes. List it again, with nodes: 0 to remove it.", p.Name, p.Nodes)
		}
	}
}

func validateRoles(want *model.Cluster, r *compose.Report, p model.Pool, first bool) {
	path := p.Path + ".roles"
	switch manages := slices.Contains(p.Roles, v1alpha1.RoleManager); {
	case first && !manages:
		r.Refuse(path, "must include cluster_manager, because the first pool holds the managers")
	case !first && manages:
		r.Refuse(path, "must not include cluster_manager: only the first pool holds managers")
	case len(slices.Compact(slices.Sorted(slices.Values(p.Roles)))) < len(p.Roles) && !slices.Contains(p.Roles, ""):
		r.Refuse(path, "lists a role twice; list each once")
	case slices.Contains(p.Roles, v1alpha1.RoleSearch) && len(p.Roles) > 1:
		r.Refuse(path, "OpenSearch 3 does not start a search node that has another role; give search its own pool")
	case slices.Contains(p.Roles, v1alpha1.RoleWarm) && len(p.Roles) > 1 && p.Settings[cacheSetting]+want.Spec.Settings[cacheSetting] == "":
		r.Refuse(path, "a warm node with another role does not start without the setting %s; set it, or give warm its own pool", cacheSetting)
	}
}

func validateHeap(r *compose.Report, p model.Pool) {
	// The JVM and the plugins need memory besides, or the kernel kills the node.
	const leastMiB, spareMiB, sparePercent = 256, 384, 15
	heap, memory := p.HeapMiB(), model.Bytes(p.Resources.Limits.Memory)>>20
	switch most := memory - max(spareMiB, memory*sparePercent/100); {
	case heap < leastMiB:
		r.Refuse(p.Path+".heap", "%s gives %dMi, which is too little to start; use at least %dMi", p.Heap, heap, leastMiB)
	case heap > most:
		r.Refuse(p.Path+".heap", "%s gives %dMi, which leaves the node too little of its %s; use at most %dMi, or more memory", p.Heap, heap, p.Resources.Limits.Memory, max(most, 0))
	}
}

// Secrets lists those that pull the image.
func Secrets(want *model.Cluster) (needs []model.Secret) {
	for i, name := range want.Spec.Image.PullSecrets {
		needs = append(needs, model.Secret{Name: string(name), Path: model.Indexed("spec.image.pullSecrets", i)})
	}
	return needs
}
