package cluster

import (
	"net/netip"
	"reflect"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/schema"
)

// maxSpecBytes keeps the applied annotation well under Kubernetes' 256 KiB.
const maxSpecBytes = 128 << 10

var oldestVersion = version{2, 19, 1}

// validate finds what is wrong with a spec by itself, beyond its schema.
func (c *composer) validate() {
	if parseVersion(c.spec.Version).less(oldestVersion) {
		c.problems.Add("spec.version", "%s is too old: nodes reload renewed certificates only from 2.19.1; use that or later", c.spec.Version)
	}
	c.validateInherited()
	c.validateLocation()
	c.validatePools()
	c.validateBudget()
	c.validateSettings()
	c.validateEnv()
	c.validatePlugins()
	c.validateTLS()
	c.validateSecretNames()
	c.validateBackups()
	c.validateNetworkPolicy()
	c.validateExposure()
	c.validateUsers()
	if c.hasDashboards() {
		c.validateResources("spec.dashboards", c.spec.Dashboards.Resources, "512Mi")
	} else if c.own.Dashboards.Enabled == nil && isSet(c.own.Dashboards) {
		c.problems.Add("spec.dashboards.enabled", "is needed for the other dashboards fields to take effect; set it to true or false")
	}
}

func isSet(value any) bool { return !reflect.ValueOf(value).IsZero() }

// validateInherited holds to the schema the values that come from a record or
// from a cluster that we did not write, since anyone may have edited those.
func (c *composer) validateInherited() {
	if c.past.applied != nil || c.past.shape == nil {
		return
	}
	problems := schema.Cluster.Decode("spec", plain(stickyPart(c.spec)), &v1alpha1.ClusterSpec{})
	for _, p := range problems {
		c.problems.Add(p.Path, "%s (the value comes from the existing cluster or its record)", p.Detail)
	}
}

func (c *composer) validateLocation() {
	if c.XR.Kind == v1alpha1.KindInstance && c.namespace != c.team {
		c.problems.Add("spec.namespace", "must be the instance's own namespace, %s; remove the field", c.team)
	} else if c.ownsNamespace() && c.namespace == c.team {
		c.problems.Add("spec.lifecycle", "owned-delete would delete namespace %s, which this resource lives in; use external-retain or external-delete", c.team)
	}
}

func (c *composer) validateNetworkPolicy() {
	policy := c.spec.NetworkPolicy
	compose.CheckKeys(&c.problems, "spec.networkPolicy.ingressNamespaceLabels", policy.IngressNamespaceLabels)
	for i, labels := range policy.EgressNamespaceLabels {
		path := indexed("spec.networkPolicy.egressNamespaceLabels", i)
		if len(labels) == 0 {
			c.problems.Add(path, "is empty, which would match every namespace; add a label or remove the item")
		}
		compose.CheckKeys(&c.problems, path, labels)
	}
	c.validateCIDRs("spec.networkPolicy.egressCidrs", policy.EgressCIDRs)
	if own := c.own.NetworkPolicy; !isTrue(policy.Enabled) && own.Enabled == nil && isSet(own) {
		c.warn("spec.networkPolicy has no effect: the policy is off outside production. Set networkPolicy.enabled to true.")
	}
}

func (c *composer) validateCIDRs(path string, cidrs []v1alpha1.CIDR) {
	for i, cidr := range cidrs {
		prefix, err := netip.ParsePrefix(string(cidr))
		switch {
		case err != nil || prefix.Addr().Is4In6():
			c.problems.Add(indexed(path, i), "%q is not an address range; write one like \"10.0.0.0/8\"", cidr)
		case prefix.Masked().String() != string(cidr):
			c.problems.Add(indexed(path, i), "%q is not in canonical form; write the range as %q, or one address as \"%s/%d\"", cidr, prefix.Masked(), prefix.Addr(), prefix.Addr().BitLen())
		}
	}
}

func (c *composer) validateExposure() {
	for _, door := range c.doors() {
		e, path := door.Exposure, door.path
		compose.CheckKeys(&c.problems, path+".annotations", e.Annotations)
		c.validateCIDRs(path+".sourceCidrs", e.SourceCIDRs)
		if e.Type == v1alpha1.Ingress && e.Host == "" {
			c.problems.Add(path+".host", "is required for an Ingress; set it to the public name")
		}
		if _, err := netip.ParseAddr(string(e.Host)); err == nil {
			c.problems.Add(path+".host", "must be a DNS name, not an address")
		}
		if e.Type == v1alpha1.Ingress && len(e.SourceCIDRs) > 0 {
			c.problems.Add(path+".sourceCidrs", "cannot be enforced on an Ingress, which has no such field; use your ingress controller's allow-list annotation, or type LoadBalancer")
		}
		if e.Type == v1alpha1.Ingress && slices.Contains([]byte(e.ClassName), '/') {
			c.problems.Add(path+".className", "must be the name of an IngressClass, which has no slash")
		}
	}
	api, dashboards := c.spec.Expose.API, c.spec.Expose.Dashboards
	if api.Type == "" && isSet(c.own.Expose.API) {
		c.problems.Add("spec.expose.api.type", "is required; set it to LoadBalancer or Ingress")
	}
	if dashboards.Type == "" && isSet(c.own.Expose.Dashboards) {
		c.problems.Add("spec.expose.dashboards.type", "is required; set it to LoadBalancer or Ingress")
	}
	if isSet(c.own.Expose.Dashboards) && !c.hasDashboards() {
		c.problems.Add("spec.expose.dashboards", "exposes Dashboards, which is off; set dashboards.enabled to true, or remove this")
	}
	if len(c.doors()) > 1 && api.Host != "" && api.Host == dashboards.Host {
		c.problems.Add("spec.expose.dashboards.host", "is also the API's host; give each its own")
	}
}

func (c *composer) validateUsers() {
	seen := map[v1alpha1.DNSLabel]bool{}
	for i, user := range c.spec.Users {
		path := indexed("spec.users", i) + ".name"
		if slices.Contains(reservedUsers, string(user.Name)) {
			c.problems.Add(path, "%q is reserved; choose another name", user.Name)
		} else if seen[user.Name] {
			c.problems.Add(path, "%q is used twice; give each user its own name", user.Name)
		}
		seen[user.Name] = true
	}
}
