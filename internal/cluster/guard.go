package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// guard refuses a spec that is valid by itself but unsafe given what exists.
// A spec equal to what runs always passes, so an edit can always be undone.
func (c *composer) guard() {
	if !c.guardIdentity() {
		return
	}
	c.guardOwnership()
	c.guardPodSecurity()
	c.guardNeighbours()
	c.guardLoadBalancers()
	c.guardSize()
	if c.past.adopting {
		c.guardAdoption()
	}
	if c.past.shape == nil {
		c.guardUnrecordedVolumes()
		return
	}
	c.guardVersion()
	for _, before := range c.past.shape.Pools {
		c.guardPool(before)
	}
}

// guardIdentity is needed although the XRD has transition rules: they do not
// fire when a field is added or removed, and Crossplane ignores a new name.
func (c *composer) guardIdentity() bool {
	var name, namespace string
	if o := c.Observed[keyCluster]; o != nil {
		name, namespace = o.Metadata.Name, o.Metadata.Namespace
	} else if o := c.Observed[keyRecord]; o != nil {
		name, namespace = strings.TrimSuffix(o.Metadata.Name, "-"+suffixRecord), o.Metadata.Namespace
	} else if o := c.Observed[keyNamespace]; o != nil {
		namespace = o.Metadata.Name
	}
	name, namespace = cmp.Or(name, c.name), cmp.Or(namespace, c.namespace)
	if name != c.name {
		c.problems.Add("spec.name", "cannot change from %s to %s, because the volumes are named after it; undo the edit", name, c.name)
	}
	if namespace != c.namespace {
		c.problems.Add("spec.namespace", "cannot change from %s to %s, because volumes cannot move; undo the edit", namespace, c.namespace)
	}
	same := name == c.name && namespace == c.namespace
	// The status must go on describing the cluster that exists.
	c.name, c.namespace = name, namespace
	return same
}

func (c *composer) guardOwnership() {
	before := c.past.lifecycle()
	if c.Observed[keyNamespace] != nil {
		before = v1alpha1.OwnedDelete
	}
	if before != "" && (before == v1alpha1.OwnedDelete) != c.ownsNamespace() {
		c.problems.Add("spec.lifecycle", "cannot change from %s to %s, because who owns the Namespace is fixed; set it back", before, c.spec.Lifecycle)
	}
	if c.ownsNamespace() || c.Observed[keyCluster] != nil {
		return
	}
	if namespace := c.Get(c.namespaceRef()); namespace != nil && namespace.Metadata.Annotations[compose.OwnerAnnotation] != "" && !c.Owns(namespace) {
		c.problems.Add("spec.namespace", "%s %s, whose deletion would take this cluster's volumes; use another namespace", c.namespaceRef(), namespace.Holder())
	}
}

// startOver says how to get what an edit cannot give.
func (c *composer) startOver() string {
	if c.past.formed() && c.past.cluster != nil {
		return "To change it, restore a snapshot into a new cluster"
	}
	why := "The cluster has never started, so if the first value was a mistake, re-create it"
	if c.past.formed() {
		why = "The value is that of the retained volumes. To discard their data and re-create the cluster"
	}
	if c.ownsNamespace() {
		return why + ": delete this resource and create it again"
	}
	return fmt.Sprintf("%s: delete this resource, run `kubectl -n %s delete pvc -l %s=%s` and `kubectl -n %[2]s delete secret %[5]s`, and create it again",
		why, c.namespace, upstream.ClusterLabel, c.name, c.child(suffixRecord))
}

func (c *composer) guardVersion() {
	const path = "spec.version"
	highest := c.past.shape.Version
	before, wanted := parseVersion(highest), parseVersion(c.spec.Version)
	// During an upgrade, some nodes still run the version in status.
	oldest := cmp.Or(c.past.running.Status.Version, highest)
	switch {
	case before == (version{}) || wanted == before:
		return
	case wanted.less(before):
		c.problems.Add(path, "cannot go down from %s to %s, because OpenSearch cannot read newer data; set it to %[1]s or later. %[3]s", highest, c.spec.Version, c.startOver())
	case parseVersion(oldest) != (version{}) && wanted[0] > parseVersion(oldest)[0]+1:
		c.problems.Add(path, "cannot skip a major version from %s to %s; finish an upgrade to %d.x first", oldest, c.spec.Version, parseVersion(oldest)[0]+1)
	case wanted[0] == 2 && c.past.cluster != nil:
		c.guardUpgradeWithin2()
	}
	for i, plugin := range c.spec.Plugins {
		if before.less(wanted) && isURL(plugin) && strings.Contains(string(plugin), highest) && !strings.Contains(string(plugin), string(c.spec.Version)) {
			c.problems.Add(indexed("spec.plugins", i), "is built for %s, so nodes would not start on %s; change the URL in the same edit as the version", highest, c.spec.Version)
		}
	}
}

// guardSize lets a cluster that is already too large keep its nodes.
func (c *composer) guardSize() {
	if nodes := totalNodes(c.pools); c.installation.Alpha() && nodes > max(upstream.MaxAlphaNodes, c.past.runningReplicas()) {
		c.problems.Add("spec.nodes", "%d nodes in all would stall operator chart %s, which can store the certificates of %d; use fewer, or first raise the version of %s to %s",
			nodes, c.installation.Status.Version, upstream.MaxAlphaNodes, c.installation.Ref(), upstream.StableChart)
	}
}

func (c *composer) guardUpgradeWithin2() {
	switch {
	case c.installation == nil || !c.installation.Deployed() || c.installation.Spec.Installer == v1alpha1.InstallerOLM:
		c.warn("Operator 3.0.0-alpha never finishes an upgrade to a 2.x version. Check that yours is newer.")
	case c.installation.Alpha():
		c.problems.Add("spec.version", "operator chart %s never finishes an upgrade to a 2.x version; go to 3.x, or first raise the version of %s", c.installation.Status.Version, c.installation.Ref())
	}
}

func (c *composer) guardPool(before poolShape) {
	i := slices.IndexFunc(c.pools, func(p pool) bool { return p.Name == before.Name })
	managers := slices.Contains(before.Roles, v1alpha1.RoleManager)
	empty := before.Replicas == 0 && (c.past.cluster == nil || c.past.settled())
	switch {
	case managers && i != 0:
		c.problems.Add("spec.poolName", "must stay %s, because that pool holds the cluster managers. %s", before.Name, c.startOver())
		return
	case i < 0 && slices.ContainsFunc(before.Roles, holdsShards) && !empty && c.mayHoldData() && !c.neverStarted(before.Name):
		c.problems.Add("spec.pools", "pool %s holds data, so it cannot be removed or renamed; put it back with nodes: 0, wait until the cluster is Ready, and then remove it", before.Name)
		return
	case i < 0:
		return
	}

	p := c.pools[i]
	for _, role := range before.Roles {
		if holdsShards(role) && !slices.Contains(p.Roles, role) && !empty && c.mayHoldData() {
			c.problems.Add(p.path+".roles", "pool %s cannot lose the role %s, because its nodes would not start with shards on their volumes; put the role back, and add a new pool instead", p.Name, role)
		}
	}
	c.guardStorage(p, before)
}

// mayHoldData errs towards yes: a cluster may have formed and then gone quiet
// before the record could say so.
func (c *composer) mayHoldData() bool {
	return c.past.formed() || c.past.running.Status.Initialized
}

func (c *composer) guardPodSecurity() {
	restricted := c.spec.PodSecurity == v1alpha1.Restricted
	if c.installation == nil {
		if restricted {
			c.warn("podSecurity restricted needs an operator that runs with SKIP_INIT_CONTAINER=true. Check that yours does.")
		}
		return
	}
	operator := c.installation.Ref()
	switch {
	case restricted == c.operatorRestricted():
	case restricted && !c.past.ranRestricted():
		c.problems.Add("spec.podSecurity", "restricted needs podSecurity restricted on %s too, or it adds a root container to each pod; change that first, or use baseline", operator)
	case !restricted && c.past.cluster == nil:
		c.problems.Add("spec.podSecurity", "must be restricted, to agree with %s; set it so, or remove the field", operator)
	default:
		c.warn("podSecurity is %s, which does not agree with %s. Set restricted on both or on neither.", c.spec.PodSecurity, operator)
	}
}
