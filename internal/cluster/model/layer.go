package model

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

// Taken is what a cluster has of the platform's input. It is read at creation and
// for a new revision, and a new plan changes only that part.
type Taken struct {
	// Shared has the defaults, the fixed values and the pods' common labels.
	Shared   v1alpha1.ClusterSpec `json:"platform,omitzero"`
	Plan     v1alpha1.ClusterSpec `json:"plan,omitzero"`
	Revision string               `json:"revision,omitempty"`
	// Raised is a version that came after the cluster's creation, and so outranks the one that runs.
	Raised v1alpha1.Version `json:"raised,omitempty"`
}

func (t Taken) version() v1alpha1.Version { return cmp.Or(t.Plan.Version, t.Shared.Version) }

// follows reports whether the platform gave the version that runs. Any other takes only its patch releases.
func follows(applied *Applied, offered v1alpha1.Version) bool {
	runs, next := ParseVersion(applied.Spec.Version), ParseVersion(offered)
	return applied.Raised != "" || applied.Spec.Version == applied.version() || runs.Major() == next.Major() && runs.Minor() == next.Minor()
}

// Layer sets the Spec from, in rising order: the platform's values, the plan's, the
// values that the volumes depend on, and the XR. Each feature then adds its defaults.
func (c *Cluster) Layer(base *Baseline) {
	c.Replanned = base.Shape != nil && c.Own.Plan != "" && c.Own.Plan != base.Sticky.Plan
	c.Taken = c.Offered(base)
	if applied := base.Applied; applied != nil && !c.Revised(base) {
		plan := c.Taken.Plan
		if c.Taken = applied.Taken; c.Replanned {
			c.Taken.Plan, c.Taken.Raised = plan, cmp.Or(plan.Version, applied.Raised)
		}
	}
	if c.Own.Version != "" {
		c.Taken.Raised = ""
	}
	c.Platform = Overlaid(c.Taken.Shared, c.Taken.Plan)
	c.Spec = c.Layered(base, c.Taken)
}

// Revised reports whether the platform asks a cluster that runs to take its current values.
func (c *Cluster) Revised(base *Baseline) bool {
	return base.Applied != nil && base.Applied.Revision != c.Input.Revision && (base.pinned || !c.Input.Waves)
}

// Offered is what the cluster would take of the input as it now is.
func (c *Cluster) Offered(base *Baseline) Taken {
	common := v1alpha1.ClusterSpec{}
	if labels := maps.Clone(c.Env.CommonLabels); len(labels) > 0 {
		maps.DeleteFunc(labels, func(key string, _ v1alpha1.LabelValue) bool { return ReservedLabel(key) })
		common.PodMetadata.Labels = labels
	}
	t := Taken{Shared: Overlaid(common, c.Input.Defaults, c.Input.Fixed), Revision: c.Input.Revision}
	plan, offered := c.Input.Plans[string(cmp.Or(c.Own.Plan, base.Sticky.Plan, t.Shared.Plan))]
	if t.Plan = plan; base.Applied != nil {
		if !offered && !c.Replanned {
			t.Plan = base.Applied.Plan
		}
		if c.Own.Version == "" && follows(base.Applied, t.version()) {
			t.Raised = t.version()
		}
	}
	// Only a team's own edit makes volumes that hold data disposable.
	if (base.Shape != nil || IsTrue(c.Own.Adopt)) && (base.Applied == nil || !IsTrue(cmp.Or(base.Applied.Plan.Storage.DeleteWithCluster, base.Applied.Shared.Storage.DeleteWithCluster))) {
		if t.Shared.Storage.DeleteWithCluster = nil; !c.Replanned {
			t.Plan.Storage.DeleteWithCluster = nil
		}
	}
	return t
}

// Layered returns the spec that some of the platform's values give.
func (c *Cluster) Layered(base *Baseline, t Taken) v1alpha1.ClusterSpec {
	platform, sticky, before := Overlaid(t.Shared, t.Plan), base.Sticky, cmp.Or(base.Applied, &Applied{})
	if c.Replanned {
		unset(reflect.ValueOf(&sticky).Elem(), reflect.ValueOf(Overlaid(before.Plan, t.Plan)))
	}
	sticky.Pools = refreshed(sticky.Pools, Overlaid(before.Shared, before.Plan).Pools, platform.Pools)
	sticky.Version = v1alpha1.Version(higherVersion(string(base.Sticky.Version), string(t.Raised)))

	spec := Overlaid(v1alpha1.ClusterSpec{Profile: v1alpha1.Development}, platform, sticky, c.Own)
	// A stop changes nothing that the cluster is built from.
	spec.Name, spec.Namespace, spec.Stopped = c.Name, v1alpha1.DNSLabel(c.Namespace), nil
	spec.Resources = layered(c.Own.Resources, platform.Resources, c.Input.Fixed.Resources, before.Spec.Resources)
	spec.Dashboards.Resources = layered(c.Own.Dashboards.Resources, platform.Dashboards.Resources, c.Input.Fixed.Dashboards.Resources, before.Spec.Dashboards.Resources)
	return spec
}

// refreshed gives each pool that is as the platform gave it the current values, but for those that its volumes depend on.
func refreshed(pools, gave, gives []v1alpha1.Pool) []v1alpha1.Pool {
	pools = slices.Clone(pools)
	for i, pool := range pools {
		on := func(offer []v1alpha1.Pool) (v1alpha1.Pool, bool) {
			j := slices.IndexFunc(offer, func(p v1alpha1.Pool) bool { return p.Name == pool.Name })
			if j < 0 {
				return pool, false
			}
			p := offer[j]
			p.Nodes, p.Roles, p.Storage = pool.Nodes, pool.Roles, pool.Storage
			return p, true
		}
		if was, given := on(gave); given && JSON(was) == JSON(pool) {
			pools[i], _ = on(gives)
		}
	}
	return pools
}

// unset clears each field of a value that another sets.
func unset(value, other reflect.Value) {
	switch {
	case other.IsZero():
	case other.Kind() == reflect.Struct:
		for i := range other.NumField() {
			unset(value.Field(i), other.Field(i))
		}
	default:
		value.SetZero()
	}
}
