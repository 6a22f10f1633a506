package nodes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Guard refuses an edit of the pools that is unsafe given what exists.
func Guard(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	for _, p := range want.Pools {
		if _, exists := base.Shape.Pool(p.Name); p.Name != "" && (!exists || base.Cluster == nil) {
			base.GuardName(look, want, &r, p.NamePath(), want.Ref(upstream.ServiceKind, string(p.Name)))
		}
	}
	guardSize(want, base, &r)
	if base.Shape != nil {
		guardVersion(want, base, &r)
		guardLone(want, base, &r)
		for _, before := range base.Shape.Pools {
			guardPool(look, want, base, &r, before)
		}
	}
	return r
}

func guardVersion(want *model.Cluster, base *model.Baseline, r *compose.Report) {
	const path = "spec.version"
	highest := base.Reached()
	before, wanted := model.ParseVersion(highest), model.ParseVersion(want.Spec.Version)
	// During an upgrade, some nodes still run the version in status.
	oldest := cmp.Or(base.Running.Status.Version, highest)
	switch {
	case before.Major() == 0 || wanted.EqualTo(before):
		return
	case wanted.LessThan(before):
		r.Refuse(path, "cannot go down from %s to %s, because OpenSearch cannot read newer data; set it to %[1]s or later. %[3]s", highest, want.Spec.Version, base.StartOver(want))
	case model.ParseVersion(oldest).Major() > 0 && wanted.Major() > model.ParseVersion(oldest).Major()+1:
		r.Refuse(path, "cannot skip a major version from %s to %s; finish an upgrade to %d.x first", oldest, want.Spec.Version, model.ParseVersion(oldest).Major()+1)
	case wanted.Major() == 2 && base.Cluster != nil:
		guardUpgradeWithin2(base, r)
	}
	for i, plugin := range want.Spec.Plugins {
		if before.LessThan(wanted) && plugin.IsURL() && strings.Contains(string(plugin), highest) && !strings.Contains(string(plugin), string(want.Spec.Version)) {
			r.Refuse(model.Indexed("spec.plugins", i), "is built for %s, so nodes would not start on %s; change the URL in the same edit as the version", highest, want.Spec.Version)
		}
	}
}

// guardSize lets a cluster that is already too large keep its nodes.
func guardSize(want *model.Cluster, base *model.Baseline, r *compose.Report) {
	if nodes := want.Nodes(); base.Installation.Alpha() && nodes > max(upstream.MaxAlphaNodes, base.Running.Spec.Replicas()) {
		r.Refuse("spec.nodes", "%d nodes in all would stall operator chart %s, which can store the certificates of %d; use fewer, or first raise the version of %s to %s",
			nodes, base.Installation.Status.Version, upstream.MaxAlphaNodes, base.Installation.Ref(), upstream.StableChart)
	}
}

func guardUpgradeWithin2(base *model.Baseline, r *compose.Report) {
	switch {
	case base.Installation == nil || !base.Installation.Deployed() || base.Installation.Runs.Installer == v1alpha1.InstallerOLM:
		r.Warn("Operator 3.0.0-alpha never finishes an upgrade to a 2.x version. Check that yours is newer.")
	case base.Installation.Alpha():
		r.Refuse("spec.version", "operator chart %s never finishes an upgrade to a 2.x version; go to 3.x, or first raise the version of %s", base.Installation.Status.Version, base.Installation.Ref())
	}
}

func guardPool(look *compose.Request, want *model.Cluster, base *model.Baseline, r *compose.Report, before model.PoolShape) {
	i := slices.IndexFunc(want.Pools, func(p model.Pool) bool { return p.Name == before.Name })
	managers := slices.Contains(before.Roles, v1alpha1.RoleManager)
	empty := base.Occupied(before.Name) == 0
	switch {
	case managers && i != 0:
		r.Refuse("spec.poolName", "must stay %s, because that pool holds the cluster managers. %s", before.Name, base.StartOver(want))
		return
	case i < 0 && slices.ContainsFunc(before.Roles, v1alpha1.Role.HoldsShards) && !empty && base.MayHoldData() && !base.NeverStarted(look, want, before.Name):
		r.Refuse("spec.pools", "pool %s holds data, so it cannot be removed or renamed; put it back with nodes: 0, wait until they have gone, and then remove it", before.Name)
		return
	case i < 0:
		return
	}

	p := want.Pools[i]
	for _, role := range before.Roles {
		if role.HoldsShards() && !slices.Contains(p.Roles, role) && !empty && base.MayHoldData() {
			r.Refuse(p.Path+".roles", "pool %s cannot lose the role %s, because its nodes would not start with shards on their volumes; put the role back, and add a new pool instead", p.Name, role)
		}
	}
}
