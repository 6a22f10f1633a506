package model

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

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

	r.Problems = r.Problems.Then(append(checkInput(look.Input), want.identify(look)...))
	return want, r
}

// checkInput refuses values that clusters cannot share.
func checkInput(input v1beta1.Input) (problems compose.Problems) {
	shared := func(path string, spec v1alpha1.ClusterSpec) {
		if spec.Name != "" || spec.Restore != nil || IsTrue(spec.Adopt) || spec.Stopped != nil {
			problems.Add(path, "must not set name, restore, adopt or stopped, which concern one cluster; set them on that cluster")
		}
		if spec.SSO.ClientID+spec.SSO.Audience != "" || IsSet(spec.SSO.ClientSecret) {
			problems.Add(path+".sso", "must not set clientID, clientSecret or audience, or one cluster's tokens would open every other; set them on each cluster")
		}
		if _, offered := input.Plans[string(spec.Plan)]; spec.Plan != "" && !offered {
			problems.Add(path+".plan", "%s is not in input.plans; add it there, or name another", spec.Plan)
		}
	}
	shared("input.defaults", input.Defaults)
	shared("input.fixed", input.Fixed)
	for _, name := range slices.Sorted(maps.Keys(input.Plans)) {
		path, plan := "input.plans["+name+"]", input.Plans[name]
		if shared(path, plan); len(validation.IsDNS1123Label(name)) > 0 {
			problems.Add(path, "must have a name of lowercase letters, digits and hyphens, such as small")
		} else if plan.Plan != "" || plan.Namespace != "" {
			problems.Add(path, "must not set plan or namespace; put what plans share in input.defaults")
		}
	}
	return problems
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
