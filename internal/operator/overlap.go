package operator

import (
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

func overlap(a, b []string) bool {
	return len(a) == 0 || slices.ContainsFunc(a, func(namespace string) bool { return upstream.Watches(b, namespace) })
}

func (c *composer) isSelf(i *upstream.Installation) bool { return i.Metadata.Name == c.name }

func (c *composer) others() []*upstream.Installation {
	return slices.DeleteFunc(upstream.Installations(c.Request), c.isSelf)
}

// rivals are the installations that this one must give way to. Of two new ones
// the older wins, and an edit never displaces another.
func (c *composer) rivals() []*upstream.Installation {
	all := upstream.Installations(c.Request)
	if self := slices.IndexFunc(all, c.isSelf); self >= 0 && c.running == nil {
		all = all[:self]
	}
	return slices.DeleteFunc(all, func(i *upstream.Installation) bool {
		return c.isSelf(i) || !i.Deployed() && i.Status.Reason == v1alpha1.ReasonSpecRefused
	})
}

func (c *composer) guardOverlap() {
	for _, rival := range c.rivals() {
		if overlap(c.watched(), rival.Spec.WatchNamespaces) {
			c.problems.Add("spec.watchNamespaces", "%s already watches some of these namespaces, and two operators would fight; delete this one, or give each its own list", rival.Ref())
		}
	}
}

// installsCRDs is false for a second installation, or the two releases would
// each correct the other's CRDs.
func (c *composer) installsCRDs() bool {
	if c.running != nil && c.running.crds {
		return true
	}
	if c.running != nil {
		return len(c.others()) == 0
	}
	return len(c.rivals()) == 0
}

type deployment struct {
	Spec struct {
		Template struct {
			Spec struct {
				Containers []struct {
					Args []string `json:"args"`
				} `json:"containers"`
			} `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
}

func (d deployment) watched() []string {
	for _, container := range d.Spec.Template.Spec.Containers {
		for _, arg := range container.Args {
			if joined, found := strings.CutPrefix(arg, "--watch-namespace="); found {
				return splitNamespaces(joined)
			}
		}
	}
	return nil
}

// guardForeignOperators finds one that was installed some other way. Flux would
// take over a Helm release of our name.
func (c *composer) guardForeignOperators() {
	for _, o := range c.List(upstream.DeploymentKind.Matching("", map[string]string{"app.kubernetes.io/name": chartName})) {
		release, namespace := o.Metadata.Labels["helm.toolkit.fluxcd.io/name"], o.Metadata.Namespace
		ours := namespace == c.namespace && (release == c.name || c.running != nil && c.usesOLM())
		known := slices.ContainsFunc(c.others(), func(i *upstream.Installation) bool {
			return namespace == i.Spec.Namespace && (release == i.Metadata.Name || i.Spec.Installer == v1alpha1.InstallerOLM)
		})
		sameName := namespace == c.namespace && o.Metadata.Name == c.name
		if !ours && !known && (sameName || overlap(c.watched(), compose.As[deployment](o).watched())) {
			c.problems.Add("spec.watchNamespaces", "%s is an operator that was installed another way, and clusters work with it as it is; delete this resource, or give each operator its own name and namespaces", o.Ref())
		}
	}
}
