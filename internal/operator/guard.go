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
	watched                   []string
	restricted, webhook, crds bool
}

func (c *composer) readRunning() *settings {
	if c.usesOLM() {
		o := c.Existing(keySubscription, c.subscriptionRef())
		if o == nil {
			return nil
		}
		running := &settings{watched: c.watched(), restricted: slices.Contains(compose.As[subscription](o).Spec.Config.Env, upstream.Named{Name: skipInitContainer})}
		if group := c.Observed[keyOperatorGroup]; group != nil {
			running.watched = targetsOf(group)
		}
		return running
	}
	o := c.Existing(keyRelease, c.releaseRef())
	if o == nil {
		return nil
	}
	v := compose.As[release](o).Spec.Values
	watched, _ := v.get(watchPath)
	joined, _ := watched.(string)
	env, _ := v.get(envPath)
	variables, _ := env.([]any)
	webhook, _ := v.get("webhook.enabled")
	return &settings{watched: splitNamespaces(joined), restricted: slices.ContainsFunc(variables, namesSkipInit), webhook: webhook == true, crds: v["installCRDs"] != false}
}

func splitNamespaces(joined string) []string {
	return strings.FieldsFunc(joined, func(r rune) bool { return r == ',' })
}

// guard refuses an edit that would uninstall the operator or abandon a cluster.
func (c *composer) guard() {
	c.guardFixedFields()
	c.running = c.readRunning()
	if c.usesOLM() {
		c.guardSharedGroup()
	}
	if c.running == nil || !slices.Equal(c.running.watched, c.watched()) {
		c.guardOverlap()
		c.guardForeignOperators()
	}
	if c.running != nil {
		c.guardClusters()
	}
}

func (c *composer) guardFixedFields() {
	fixed := func(field, was, now, why string) {
		if was != now {
			c.problems.Add("spec."+field, "cannot change from %s to %s, because %s; set it back", was, now, why)
		}
	}
	const uninstalls, stays = "that would uninstall the operator", "Crossplane cannot move what it has composed"
	if installed := cmp.Or(c.Observed[keyRelease], c.Observed[keySubscription]); installed != nil {
		fixed("namespace", installed.Metadata.Namespace, c.namespace, uninstalls)
	} else if namespace := c.Observed[keyNamespace]; namespace != nil {
		fixed("namespace", namespace.Metadata.Name, c.namespace, stays)
	}
	if c.Observed[keyNamespace] != nil && !*c.spec.CreateNamespace {
		fixed("createNamespace", "true", "false", "the Namespace would be deleted")
	}
	if c.Observed[keyRelease] != nil {
		fixed("installer", string(v1alpha1.InstallerFlux), string(c.spec.Installer), uninstalls)
	}
	if o := c.Observed[keySubscription]; o != nil {
		fixed("installer", string(v1alpha1.InstallerOLM), string(c.spec.Installer), uninstalls)
		fixed("olm.package", cmp.Or(compose.As[subscription](o).Spec.Package, string(c.spec.OLM.Package)), string(c.spec.OLM.Package), "OLM would install a second operator")
	}
	if o := c.Observed[keyRepository]; o != nil && !c.usesOLM() {
		fixed("repositoryName", o.Metadata.Name, string(c.spec.RepositoryName), stays)
		if c.own.RepositoryNamespace != "" || len(c.problems) == 0 {
			fixed("repositoryNamespace", o.Metadata.Namespace, string(c.spec.RepositoryNamespace), stays)
		}
	}
}

func (c *composer) guardClusters() {
	narrows := len(c.watched()) > 0 && !slices.Equal(c.running.watched, c.watched())
	loosens := c.running.restricted && !c.restricted()
	if !narrows && !loosens || !c.Serves(upstream.ClusterKind) {
		return
	}
	for _, o := range c.List(upstream.ClusterKind.Matching("", nil)) {
		namespace := o.Metadata.Namespace
		pod := compose.As[upstream.Cluster](o).Spec.General.PodSecurityContext
		switch {
		case !upstream.Watches(c.running.watched, namespace):
		case !upstream.Watches(c.watched(), namespace):
			if !slices.ContainsFunc(c.others(), func(i *upstream.Installation) bool { return upstream.Watches(i.Spec.WatchNamespaces, namespace) }) {
				c.problems.Add("spec.watchNamespaces", "would leave %s with no operator; add %s, or first create the installation that takes it over", o.Ref(), namespace)
			}
		case loosens && pod != nil && pod.RunAsNonRoot != nil && *pod.RunAsNonRoot:
			c.problems.Add("spec.podSecurity", "would add a root container to the pods of %s, which could not start; first set that cluster's podSecurity to baseline", o.Ref())
		}
	}
}
