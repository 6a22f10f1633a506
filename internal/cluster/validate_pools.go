package cluster

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

const (
	leastStorage    = "1Gi"
	leastNodeMemory = "1Gi"
	cacheSetting    = "node.search.cache.size"
)

func (p pool) namePath() string {
	if p.path == "spec" {
		return "spec.poolName"
	}
	return p.path + ".name"
}

func (c *composer) validatePools() {
	seen := map[v1alpha1.DNSLabel]bool{}
	var dataNodes int32
	for i, p := range c.pools {
		switch length := len(c.child(string(p.Name))); {
		case slices.Contains(reservedPools, string(p.Name)):
			c.problems.Add(p.namePath(), "%q would collide with another of the cluster's objects; choose another name", p.Name)
		case seen[p.Name]:
			c.problems.Add(p.namePath(), "%q is used twice; give each pool its own name", p.Name)
		case length > maxStatefulSetName:
			c.problems.Add(p.namePath(), "makes the name %q, of %d characters; the limit is %d, so shorten it", c.child(string(p.Name)), length, maxStatefulSetName)
		}
		seen[p.Name] = true
		if slices.Contains(p.Roles, v1alpha1.RoleData) {
			dataNodes += p.Nodes
		}
		c.validateRoles(p, i == 0)

		// A pool answers only for what it sets itself.
		own := p.Pool
		if i > 0 {
			own = c.spec.Pools[i-1]
		}
		if own.Storage.Size != "" && bytesOf(own.Storage.Size) < bytesOf(leastStorage) {
			c.problems.Add(p.path+".storage.size", "%s is too small; use at least %s", own.Storage.Size, leastStorage)
		}
		if isSet(own.Resources) {
			c.validateResources(p.path, p.Resources, leastNodeMemory)
		}
		c.validatePlacement(p.path+".placement", own.Placement)
	}
	if c.spec.Storage.Size == "" {
		c.problems.Add("spec.storage.size", "is required; set it to the size of each node's volume, such as \"20Gi\"")
	}
	switch dataNodes {
	case 0:
		c.problems.Add("spec.roles", "no node holds data; add the data role here, or a pool that has it")
	case 1:
		c.warn("Only one node holds data, so an index with replicas keeps health yellow, and the operator then restarts no node for an edit.")
	}
}

func (c *composer) validateRoles(p pool, first bool) {
	path := p.path + ".roles"
	switch manages := slices.Contains(p.Roles, v1alpha1.RoleManager); {
	case first && !manages:
		c.problems.Add(path, "must include cluster_manager, because the first pool holds the managers")
	case !first && manages:
		c.problems.Add(path, "must not include cluster_manager: only the first pool holds managers")
	case len(slices.Compact(slices.Sorted(slices.Values(p.Roles)))) < len(p.Roles) && !slices.Contains(p.Roles, ""):
		c.problems.Add(path, "lists a role twice; list each once")
	case slices.Contains(p.Roles, v1alpha1.RoleSearch) && len(p.Roles) > 1:
		c.problems.Add(path, "OpenSearch 3 does not start a search node that has another role; give search its own pool")
	case slices.Contains(p.Roles, v1alpha1.RoleWarm) && len(p.Roles) > 1 && p.Settings[cacheSetting]+c.spec.Settings[cacheSetting] == "":
		c.problems.Add(path, "a warm node with another role does not start without the setting %s; set it, or give warm its own pool", cacheSetting)
	}
}

func (c *composer) validateResources(path string, r v1alpha1.Resources, leastMemory v1alpha1.Size) {
	path += ".resources"
	switch request := bytesOf(r.Requests.Memory); {
	case request < bytesOf(leastMemory):
		c.problems.Add(path+".requests.memory", "%s is too little to start; use at least %s", r.Requests.Memory, leastMemory)
	case request > bytesOf(r.Limits.Memory):
		c.problems.Add(path+".limits.memory", "%s is below the request of %s; raise it, or set only one of the two", r.Limits.Memory, r.Requests.Memory)
	}
	switch request := millicores(r.Requests.CPU); {
	case request == 0:
		c.problems.Add(path+".requests.cpu", "must be above zero, such as \"500m\"")
	case r.Limits.CPU != nil && request > millicores(r.Limits.CPU):
		c.problems.Add(path+".limits.cpu", "%s is below the request of %s; raise it or remove it", r.Limits.CPU, r.Requests.CPU)
	}
	if limit := r.Limits.EphemeralStorage; limit != "" && bytesOf(r.Requests.EphemeralStorage) > bytesOf(limit) {
		c.problems.Add(path+".limits.ephemeral-storage", "%s is below the request; raise it or remove it", limit)
	}
}

func (c *composer) validatePlacement(path string, placement v1alpha1.Placement) {
	compose.CheckKeys(&c.problems, path+".nodeSelector", placement.NodeSelector)
	for i, t := range placement.Tolerations {
		path := indexed(path+".tolerations", i)
		switch exists := t.Operator == "Exists"; {
		case t.Key == "" && !exists:
			c.problems.Add(path, "needs a key, or operator Exists to tolerate every taint")
		case t.Key != "" && len(content.IsLabelKey(t.Key)) > 0:
			c.problems.Add(path+".key", "is not a valid taint key; use a name such as dedicated or example.com/dedicated")
		case exists && t.Value != "":
			c.problems.Add(path+".value", "must be empty with operator Exists")
		case t.TolerationSeconds != nil && t.Effect != "NoExecute":
			c.problems.Add(path+".tolerationSeconds", "needs effect NoExecute")
		}
	}
}

func (c *composer) validateBudget() {
	budget, nodes := c.spec.PodDisruptionBudget, int(c.pools[0].Nodes)
	path := "spec.podDisruptionBudget"
	var evictable int
	switch {
	case budget.MinAvailable != nil && budget.MaxUnavailable != nil:
		c.problems.Add(path, "sets both minAvailable and maxUnavailable; keep one")
		return
	case budget.MinAvailable != nil:
		path, evictable = path+".minAvailable", nodes-nodesOf(budget.MinAvailable, nodes)
	case budget.MaxUnavailable != nil:
		path, evictable = path+".maxUnavailable", nodesOf(budget.MaxUnavailable, nodes)
	default:
		return
	}
	switch {
	case evictable >= nodes:
		c.problems.Add(path, "lets all %d nodes be evicted at once; it must keep at least one", nodes)
	case evictable < 0:
		c.problems.Add(path, "is more than the %d nodes of the first pool; lower it", nodes)
	case evictable == 0:
		c.warn("%s lets no node be evicted, so draining a host will hang.", path)
	case 2*evictable >= nodes:
		c.warn("%s lets %d of %d managers be evicted at once, which loses the quorum.", path, evictable, nodes)
	}
}

// nodesOf rounds a percentage up, as Kubernetes does.
func nodesOf(bound *intstr.IntOrString, nodes int) int {
	n, _ := intstr.GetScaledValueFromIntOrPercent(bound, nodes, true)
	return n
}
