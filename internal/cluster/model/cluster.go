// Package model is what every feature of a cluster reads: its names, its resolved
// spec, and one baseline of what runs.
package model

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Cluster is the cluster that is wanted, with every default filled in.
type Cluster struct {
	Names

	Spec v1alpha1.ClusterSpec
	// Own is the spec as the XR has it, and Platform the sum of what is Taken.
	Own, Platform v1alpha1.ClusterSpec
	Taken         Taken
	// Replanned means that the XR names another plan than the cluster has.
	Replanned bool
	Input     v1beta1.Input
	// Env is the input's environment, with its defaults.
	Env v1beta1.Environment
	// XR is the composite, and Claim its claim if it has one.
	XR    compose.Ref
	Claim *compose.Ref
	// Team is the namespace of a claim or instance, and empty on a direct XR.
	Team string
	// Pools has the first pool first.
	Pools []Pool
	// AssignedIDs leaves user and group IDs to OpenShift.
	AssignedIDs bool
	// Zoned means that every node has been told of its zone, or will be from its first start.
	Zoned bool
	// Mmap is empty but for a cluster that used mmap when it was adopted.
	Mmap Mmap
}

// Mmap says who raises vm.max_map_count for it.
type Mmap string

// A privileged container does, or the hosts have it raised already.
const (
	MmapByPod  Mmap = "pod"
	MmapByHost Mmap = "host"
)

// Pool is a pool with what it inherits filled in.
type Pool struct {
	v1alpha1.Pool

	// Path is "spec" for the first pool, whose fields are the spec's own.
	Path string
	// Leaving counts the nodes beyond Nodes that are still there.
	Leaving int32
}

// NamePath is the field that names the pool.
func (p Pool) NamePath() string {
	if p.Path == "spec" {
		return "spec.poolName"
	}
	return p.Path + ".name"
}

// With returns the same cluster under another spec.
func (c *Cluster) With(spec v1alpha1.ClusterSpec) *Cluster {
	first := v1alpha1.Pool{Name: spec.PoolName, Roles: spec.Roles, Resources: spec.Resources, Heap: spec.Heap, Storage: spec.Storage.Storage, Placement: spec.Placement}
	if spec.Nodes != nil {
		first.Nodes = *spec.Nodes
	}
	other := *c
	other.Spec, other.Pools = spec, []Pool{{Pool: first, Path: "spec"}}
	for i, own := range spec.Pools {
		p := Overlaid(v1alpha1.Pool{Roles: []v1alpha1.Role{v1alpha1.RoleData}, Heap: spec.Heap, Storage: spec.Storage.Storage, Placement: spec.Placement}, own)
		p.Resources = Completed(own.Resources, spec.Resources)
		other.Pools = append(other.Pools, Pool{Pool: p, Path: Indexed("spec.pools", i)})
	}
	return &other
}

// Pool finds a pool by its name.
func (c *Cluster) Pool(name v1alpha1.DNSLabel) (Pool, bool) {
	if i := slices.IndexFunc(c.Pools, func(p Pool) bool { return p.Name == name }); i >= 0 {
		return c.Pools[i], true
	}
	return Pool{}, false
}

// Nodes counts those of every pool.
func (c *Cluster) Nodes() (total int32) {
	for _, p := range c.Pools {
		total += p.Nodes
	}
	return total
}

// Lone reports whether the cluster has one node.
func (c *Cluster) Lone() bool { return c.Pools[0].Nodes == 1 }

// DeletesVolumes reports whether they and the record go with the XR.
func (c *Cluster) DeletesVolumes() bool { return IsTrue(c.Spec.Storage.DeleteWithCluster) }

// Production reports whether that profile's defaults apply.
func (c *Cluster) Production() bool { return c.Spec.Profile == v1alpha1.Production }

// OwnsNamespace reports whether the Namespace is composed, and goes with the cluster.
func (c *Cluster) OwnsNamespace() bool { return c.Spec.Lifecycle == v1alpha1.OwnedDelete }

// HasDashboards reports whether Dashboards is wanted.
func (c *Cluster) HasDashboards() bool { return IsTrue(c.Spec.Dashboards.Enabled) }

// Monitored reports whether the exporter is wanted.
func (c *Cluster) Monitored() bool { return IsTrue(c.Spec.Monitoring) }

// ReadsPods reports whether the platform lets Crossplane cache pods.
func (c *Cluster) ReadsPods() bool {
	return c.Input.Diagnostics.Pods == nil || *c.Input.Diagnostics.Pods
}

// InDomains reports whether a name is in one that the platform lists.
func (c *Cluster) InDomains(name string) bool {
	return slices.ContainsFunc(c.Input.Limits.Domains, func(domain v1alpha1.Host) bool { return InDomain(name, string(domain)) })
}

// Door is a way in from outside Kubernetes. It is shut unless it has a Type.
type Door struct {
	v1alpha1.Exposure

	// Target is "api" or "dashboards", and Service the operator's Service for it.
	Target, Path, Service string
	Port                  int32
}

// ToDashboards tells the two doors apart.
func (d Door) ToDashboards() bool { return d.Port == upstream.DashboardsPort }

// BothDoors returns them whether or not they are open.
func (c *Cluster) BothDoors() (api, dashboards Door) {
	return Door{c.Spec.Expose.API, "api", "spec.expose.api", c.Name, upstream.HTTPPort},
		Door{c.Spec.Expose.Dashboards, "dashboards", "spec.expose.dashboards", c.Child("dashboards"), upstream.DashboardsPort}
}

// Doors lists those that are open.
func (c *Cluster) Doors() []Door {
	api, dashboards := c.BothDoors()
	return slices.DeleteFunc([]Door{api, dashboards}, func(d Door) bool { return d.Type == "" || d.ToDashboards() && !c.HasDashboards() })
}
