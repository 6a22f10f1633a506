package cluster

import (
	"cmp"
	"regexp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
)

// resolve builds the model from, in rising order: built-in defaults, the
// platform's values, the values that the volumes depend on, and the XR.
func (c *composer) resolve() {
	c.env = overlaid(v1beta1.Environment{
		ClusterDomain: "cluster.local", DNSNamespace: "kube-system", MonitoringNamespace: "monitoring", IngressNamespace: "ingress-nginx",
	}, c.Input.Environment)
	c.platform = c.platformValues()
	c.resolveIdentity()
	if c.identified() {
		c.recallPast()
		c.findInstallation()
	}
	if c.past.applied != nil {
		c.platform = c.past.applied.Platform
	}
	c.spec = overlaid(c.platform, c.past.sticky(), c.own)
	c.spec.Name, c.spec.Namespace = c.name, v1alpha1.DNSLabel(c.namespace)
	c.applyDefaults()
	c.pools = poolsOf(c.spec)
	c.keepStorageClasses()
	c.assignedIDs = c.identified() && c.needsAssignedIDs()
}

// keepStorageClasses gives a pool that exists the class that it has, even if that
// is none, unless the XR names one for it. An empty value overrides no layer.
func (c *composer) keepStorageClasses() {
	for i := range c.pools {
		named := c.own.Storage.StorageClassName
		if i > 0 {
			named = c.spec.Pools[i-1].Storage.StorageClassName
		}
		if before, exists := c.past.shape.pool(c.pools[i].Name); exists && named == "" {
			c.pools[i].Storage.StorageClassName = before.Storage.StorageClassName
		}
	}
	c.spec.Storage = c.pools[0].Storage
}

func (c *composer) platformValues() v1alpha1.ClusterSpec {
	for _, layer := range []struct {
		path string
		spec v1alpha1.ClusterSpec
	}{{"input.defaults", c.Input.Defaults}, {"input.fixed", c.Input.Fixed}} {
		if layer.spec.Name != "" || layer.spec.Restore != nil || isTrue(layer.spec.Adopt) {
			c.problems.Add(layer.path, "must not set name, restore or adopt, which concern one cluster; set them on that cluster")
		}
	}
	return overlaid(c.Input.Defaults, c.Input.Fixed)
}

var validName = regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)

func (c *composer) resolveIdentity() {
	c.domain = string(c.env.ClusterDomain)
	name := c.XR.Metadata.Name
	switch {
	case c.Claim != nil:
		name, c.team = c.Claim.Name, c.Claim.Namespace
	case c.XR.Kind == v1alpha1.KindInstance:
		// A file given to a render may leave its namespace to kubectl.
		c.team = cmp.Or(c.XR.Metadata.Namespace, "default")
	}

	name = cmp.Or(c.own.Name, name)
	if len(name) <= maxNameLength && validName.MatchString(name) {
		c.name = name
	} else {
		c.problems.Add("spec.name", "is needed, because %q cannot name a cluster; set it to at most %d lowercase letters, digits and hyphens, starting with a letter", name, maxNameLength)
	}

	composed := cmp.Or(c.Observed[keyCluster], c.Observed[keyRecord])
	var current string
	if composed != nil {
		current = composed.Metadata.Namespace
	}
	if c.namespace = cmp.Or(string(c.own.Namespace), c.team, current, string(c.platform.Namespace)); c.namespace == "" {
		c.problems.Add("spec.namespace", "is required on an %s; set it to the namespace that the cluster should run in", v1alpha1.KindCluster)
	}
}
