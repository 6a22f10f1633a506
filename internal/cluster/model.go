package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
)

// model is a cluster with every default filled in.
type model struct {
	names

	spec v1alpha1.ClusterSpec
	env  v1beta1.Environment
	// pools has the first pool first.
	pools []pool
	// assignedIDs leaves user and group IDs to OpenShift.
	assignedIDs bool
}

// pool is a pool with what it inherits filled in.
type pool struct {
	v1alpha1.Pool

	// path is "spec" for the first pool, whose fields are the spec's own.
	path string
	// replicas and size are what to apply now, on the way to Nodes and Storage.
	replicas int32
	size     v1alpha1.Size
}

func poolsOf(spec v1alpha1.ClusterSpec) []pool {
	first := v1alpha1.Pool{Name: spec.PoolName, Roles: spec.Roles, Resources: spec.Resources, Storage: spec.Storage, Placement: spec.Placement}
	if spec.Nodes != nil {
		first.Nodes = *spec.Nodes
	}
	pools := []pool{{Pool: first, path: "spec"}}
	for i, own := range spec.Pools {
		inherited := v1alpha1.Pool{Roles: []v1alpha1.Role{v1alpha1.RoleData}, Storage: spec.Storage, Placement: spec.Placement}
		p := overlaid(inherited, own)
		p.Resources = completed(own.Resources, spec.Resources)
		pools = append(pools, pool{Pool: p, path: fmt.Sprintf("spec.pools[%d]", i)})
	}
	for i := range pools {
		pools[i].replicas, pools[i].size = pools[i].Nodes, pools[i].Storage.Size
	}
	return pools
}

func totalNodes(pools []pool) int32 {
	var total int32
	for _, p := range pools {
		total += p.Nodes
	}
	return total
}

func holdsShards(role v1alpha1.Role) bool {
	return role == v1alpha1.RoleData || role == v1alpha1.RoleSearch || role == v1alpha1.RoleWarm
}

func (m *model) identified() bool { return m.name != "" && m.namespace != "" }

func (m *model) production() bool { return m.spec.Profile == v1alpha1.Production }

func (m *model) ownsNamespace() bool { return m.spec.Lifecycle == v1alpha1.OwnedDelete }

func (m *model) protected() bool { return isTrue(m.spec.DeletionProtection) }

func (m *model) hasDashboards() bool { return isTrue(m.spec.Dashboards.Enabled) }

func (m *model) hasSnapshots() bool { return m.spec.Snapshots.Bucket.Bucket != "" }

func (m *model) hasSchedule() bool { return m.hasSnapshots() && m.spec.Snapshots.Schedule != "" }

func (m *model) monitored() bool { return isTrue(m.spec.Monitoring) }

func (m *model) issuesAdminCertificate() bool { return issuesAdminCertificate(m.spec.TLS) }

func issuesAdminCertificate(tls v1alpha1.TLS) bool {
	return tls.Source == v1alpha1.TLSCertManager && isTrue(tls.IssueAdminCertificate)
}

func isTrue(flag *bool) bool { return flag != nil && *flag }

// version is major, minor and patch. One that cannot be read is all zero.
type version [3]int

func parseVersion[S ~string](text S) version {
	var v version
	if _, err := fmt.Sscanf(string(text), "%d.%d.%d", &v[0], &v[1], &v[2]); err != nil {
		return version{}
	}
	return v
}

func (v version) less(other version) bool { return slices.Compare(v[:], other[:]) < 0 }

func higherVersion(a, b string) string {
	if a != b && parseVersion(a).less(parseVersion(b)) {
		return b
	}
	return cmp.Or(a, b)
}
