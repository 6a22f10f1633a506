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

func (w *wanted) isSelf(i *upstream.Installation) bool { return i.Metadata.Name == w.name }

func (w *wanted) others(look *compose.Request) []*upstream.Installation {
	return slices.DeleteFunc(upstream.Installations(look), w.isSelf)
}

// rivals are the installations that this one must give way to. Of two new ones
// the older wins, and an edit never displaces another.
func (w *wanted) rivals(look *compose.Request) []*upstream.Installation {
	all := upstream.Installations(look)
	if self := slices.IndexFunc(all, w.isSelf); self >= 0 && w.running == nil {
		all = all[:self]
	}
	return slices.DeleteFunc(all, func(i *upstream.Installation) bool {
		return w.isSelf(i) || !i.Deployed() && i.Status.Reason == v1alpha1.ReasonSpecRefused
	})
}

func (w *wanted) guardOverlap(look *compose.Request, r *compose.Report) {
	for _, rival := range w.rivals(look) {
		// A rival's edit that is not refused is about to run.
		if overlap(w.watched(), rival.Runs.WatchNamespaces) || rival.Status.Reason != v1alpha1.ReasonSpecRefused && overlap(w.watched(), rival.Spec.WatchNamespaces) {
			r.Refuse("spec.watchNamespaces", "%s already watches some of these namespaces, and two operators would fight; delete this one, or give each its own list", rival.Ref())
		}
	}
}

// installsCRDs is false for a second installation, or the two releases would
// each correct the other's CRDs.
func (w *wanted) installsCRDs(look *compose.Request) bool {
	if w.running != nil && w.running.crds {
		return true
	}
	if w.running != nil {
		return len(w.others(look)) == 0
	}
	return len(w.rivals(look)) == 0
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
func (w *wanted) guardForeignOperators(look *compose.Request, r *compose.Report) {
	for _, o := range look.List(upstream.DeploymentKind.Matching("", map[string]string{"app.kubernetes.io/name": chartName})) {
		release, namespace := o.Metadata.Labels["helm.toolkit.fluxcd.io/name"], o.Metadata.Namespace
		ours := namespace == w.namespace && (release == w.name || w.running != nil && w.usesOLM())
		known := slices.ContainsFunc(w.others(look), func(i *upstream.Installation) bool {
			return namespace == i.Runs.Namespace && (release == i.Metadata.Name || i.Runs.Installer == v1alpha1.InstallerOLM)
		})
		sameName := namespace == w.namespace && o.Metadata.Name == w.name
		if !ours && !known && (sameName || overlap(w.watched(), compose.As[deployment](o).watched())) {
			r.Refuse("spec.watchNamespaces", "%s is an operator that was installed another way, and clusters work with it as it is; delete this resource, or give each operator its own name and namespaces", o.Ref())
		}
	}
}
