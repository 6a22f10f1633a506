package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/schema"
)

// maxNameLength leaves room for "-securityconfig-update" in a label value.
const maxNameLength = 41

// unstampedImage stands in for the image of a program that was built with go build alone.
const unstampedImage = "registry.example.com/platform/function-opensearch:v0.0.0-dev"

var validName = regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)

// Read finds out which cluster a call is about. Its Spec is still to be layered.
func Read(look *compose.Request) (want *Cluster, r compose.Report) {
	want = &Cluster{Input: look.Input, XR: look.XR.Ref(), Claim: look.Claim}
	r.Problems = slices.Concat(look.Problems, schema.Cluster.Decode("spec", look.Spec, &want.Own))
	want.Env = Overlaid(v1beta1.Environment{
		ClusterDomain: "cluster.local", DNSNamespace: "kube-system", MonitoringNamespace: "monitoring", IngressNamespace: "ingress-nginx",
		StepImage: v1beta1.ImageReference(cmp.Or(look.Image, unstampedImage)),
	}, look.Input.Environment)
	want.Domain = string(want.Env.ClusterDomain)

	var problems compose.Problems
	shared := func(path string, spec v1alpha1.ClusterSpec) {
		if spec.Name != "" || spec.Restore != nil || IsTrue(spec.Adopt) {
			problems.Add(path, "must not set name, restore or adopt, which concern one cluster; set them on that cluster")
		}
		if spec.SSO.ClientID+spec.SSO.Audience != "" || IsSet(spec.SSO.ClientSecret) {
			problems.Add(path+".sso", "must not set clientID, clientSecret or audience, or one cluster's tokens would open every other; set them on each cluster")
		}
	}
	shared("input.defaults", look.Input.Defaults)
	shared("input.fixed", look.Input.Fixed)
	r.Problems = r.Problems.Then(append(problems, want.identify(look)...))
	return want, r
}

// identify prefers the names of what exists. The XRD's transition rules do not
// fire when a field is added or removed, and Crossplane ignores a new name.
func (c *Cluster) identify(look *compose.Request) (problems compose.Problems) {
	name := look.XR.Metadata.Name
	switch {
	case look.Claim != nil:
		name, c.Team = look.Claim.Name, look.Claim.Namespace
	case look.XR.Kind == v1alpha1.KindInstance:
		// A file given to a render may leave its namespace to kubectl.
		c.Team = cmp.Or(look.XR.Metadata.Namespace, "default")
	}
	if o := look.Observed[KeyCluster]; o != nil {
		c.Name, c.Namespace = o.Metadata.Name, o.Metadata.Namespace
	} else if o := look.Observed[KeyRecord]; o != nil {
		c.Name, c.Namespace = strings.TrimSuffix(o.Metadata.Name, "-"+KeyRecord), o.Metadata.Namespace
	} else if o := look.Observed[KeyNamespace]; o != nil {
		c.Namespace = o.Metadata.Name
	}

	if name = cmp.Or(c.Own.Name, name); len(name) > maxNameLength || !validName.MatchString(name) {
		problems.Add("spec.name", "is needed, because %q cannot name a cluster; set it to at most %d lowercase letters, digits and hyphens, starting with a letter", name, maxNameLength)
	} else if c.Name = cmp.Or(c.Name, name); c.Name != name {
		problems.Add("spec.name", "cannot change from %s to %s, because the volumes are named after it; undo the edit", c.Name, name)
	}
	namespace := cmp.Or(string(c.Own.Namespace), c.Team, c.Namespace, string(c.Input.Fixed.Namespace), string(c.Input.Defaults.Namespace))
	if namespace == "" {
		problems.Add("spec.namespace", "is required on an %s; set it to the namespace that the cluster should run in", v1alpha1.KindCluster)
	} else if c.Namespace = cmp.Or(c.Namespace, namespace); c.Namespace != namespace {
		problems.Add("spec.namespace", "cannot change from %s to %s, because volumes cannot move; undo the edit", c.Namespace, namespace)
	}
	return problems
}

// Layer sets the Spec from, in rising order: the platform's values, the values
// that the volumes depend on, and the XR. Each feature then adds its defaults.
func (c *Cluster) Layer(base *Baseline) {
	c.Platform = Overlaid(c.Input.Defaults, c.Input.Fixed)
	var running v1alpha1.ClusterSpec
	if base.Applied != nil {
		c.Platform, running = base.Applied.Platform, base.Applied.Spec
	}
	c.Spec = Overlaid(v1alpha1.ClusterSpec{Profile: v1alpha1.Development}, c.Platform, base.Sticky, c.Own)
	c.Spec.Name, c.Spec.Namespace = c.Name, v1alpha1.DNSLabel(c.Namespace)
	c.Spec.Resources = layered(c.Own.Resources, c.Platform.Resources, c.Input.Fixed.Resources, running.Resources)
	c.Spec.Dashboards.Resources = layered(c.Own.Dashboards.Resources, c.Platform.Dashboards.Resources, c.Input.Fixed.Dashboards.Resources, running.Dashboards.Resources)
}
