package operator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// settings are what the installer was last told.
type settings struct {
	v1alpha1.OperatorScope

	webhook, crds bool
}

// runsOnOLM goes by what exists, since a refused spec may name the other installer.
func (w *wanted) runsOnOLM(composed compose.Composed) bool {
	return composed[keySubscription] != nil || w.usesOLM() && composed[keyRelease] == nil
}

func (w *wanted) readRunning(look *compose.Request) *settings {
	scope := func(o *compose.Object, installer v1alpha1.Installer, watched []string, restricted bool) v1alpha1.OperatorScope {
		level := map[bool]v1alpha1.PodSecurity{true: v1alpha1.Restricted, false: v1alpha1.Baseline}[restricted]
		return v1alpha1.OperatorScope{Namespace: o.Metadata.Namespace, Installer: installer, WatchNamespaces: watched, PodSecurity: level}
	}
	if w.runsOnOLM(look.Observed) {
		o := look.Existing(keySubscription, w.subscriptionRef())
		if o == nil {
			return nil
		}
		watched := w.watched()
		if group := cmp.Or(look.Observed[keyOperatorGroup], foreignGroup(look, o.Metadata.Namespace)); group != nil {
			watched = targetsOf(group)
		}
		return &settings{OperatorScope: scope(o, v1alpha1.InstallerOLM, watched, slices.Contains(compose.As[subscription](o).Spec.Config.Env, upstream.Named{Name: skipInitContainer}))}
	}
	o := look.Existing(keyRelease, w.releaseRef())
	if o == nil {
		return nil
	}
	v := compose.As[release](o).Spec.Values
	watched, _ := v.get(watchPath)
	joined, _ := watched.(string)
	env, _ := v.get(envPath)
	variables, _ := env.([]any)
	webhook, _ := v.get("webhook.enabled")
	return &settings{scope(o, v1alpha1.InstallerFlux, splitNamespaces(joined), slices.ContainsFunc(variables, namesSkipInit)), webhook == true, v["installCRDs"] != false}
}

func splitNamespaces(joined string) []string {
	return strings.FieldsFunc(joined, func(r rune) bool { return r == ',' })
}

// guard refuses an edit that would uninstall the operator or abandon a cluster.
func (w *wanted) guard(look *compose.Request, r *compose.Report) {
	w.guardFixedFields(look, r)
	w.running = w.readRunning(look)
	if w.usesOLM() {
		w.guardSharedGroup(look, r)
	}
	if w.running == nil || !slices.Equal(w.running.WatchNamespaces, w.watched()) {
		w.guardOverlap(look, r)
		w.guardForeignOperators(look, r)
	}
	if w.running != nil {
		w.guardClusters(look, r)
	}
}

func (w *wanted) guardFixedFields(look *compose.Request, r *compose.Report) {
	fixed := func(field, was, now, why string) {
		if was != now {
			r.Refuse("spec."+field, "cannot change from %s to %s, because %s; set it back", was, now, why)
		}
	}
	const uninstalls, stays = "that would uninstall the operator", "Crossplane cannot move what it has composed"
	if installed := cmp.Or(look.Observed[keyRelease], look.Observed[keySubscription]); installed != nil {
		fixed("namespace", installed.Metadata.Namespace, w.namespace, uninstalls)
	} else if namespace := look.Observed[keyNamespace]; namespace != nil {
		fixed("namespace", namespace.Metadata.Name, w.namespace, stays)
	}
	if look.Observed[keyNamespace] != nil && !*w.spec.CreateNamespace {
		fixed("createNamespace", "true", "false", "the Namespace would be deleted")
	}
	if look.Observed[keyRelease] != nil {
		fixed("installer", string(v1alpha1.InstallerFlux), string(w.spec.Installer), uninstalls)
	}
	if o := look.Observed[keySubscription]; o != nil {
		fixed("installer", string(v1alpha1.InstallerOLM), string(w.spec.Installer), uninstalls)
		fixed("olm.package", cmp.Or(compose.As[subscription](o).Spec.Package, string(w.spec.OLM.Package)), string(w.spec.OLM.Package), "OLM would install a second operator")
	}
	if o := look.Observed[keyRepository]; o != nil && !w.usesOLM() {
		fixed("repositoryName", o.Metadata.Name, string(w.spec.RepositoryName), stays)
		if w.own.RepositoryNamespace != "" || len(r.Problems) == 0 {
			fixed("repositoryNamespace", o.Metadata.Namespace, string(w.spec.RepositoryNamespace), stays)
		}
	}
}

func (w *wanted) guardClusters(look *compose.Request, r *compose.Report) {
	narrows := len(w.watched()) > 0 && !slices.Equal(w.running.WatchNamespaces, w.watched())
	loosens := w.running.PodSecurity == v1alpha1.Restricted && !w.restricted()
	if !narrows && !loosens || !look.Serves(upstream.ClusterKind) {
		return
	}
	for _, o := range look.List(upstream.ClusterKind.Matching("", nil)) {
		namespace := o.Metadata.Namespace
		pod := compose.As[upstream.Cluster](o).Spec.General.PodSecurityContext
		switch {
		case !upstream.Watches(w.running.WatchNamespaces, namespace):
		case !upstream.Watches(w.watched(), namespace):
			if !slices.ContainsFunc(w.others(look), func(i *upstream.Installation) bool { return upstream.Watches(i.Spec.WatchNamespaces, namespace) }) {
				r.Refuse("spec.watchNamespaces", "would leave %s with no operator; add %s, or first create the installation that takes it over", o.Ref(), namespace)
			}
		case loosens && pod != nil && pod.RunAsNonRoot != nil && *pod.RunAsNonRoot:
			r.Refuse("spec.podSecurity", "would add a root container to the pods of %s, which could not start; first set that cluster's podSecurity to baseline", o.Ref())
		}
	}
}
