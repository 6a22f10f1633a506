package cluster

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// gitOpsMarks are the labels and annotations by which a tool knows its objects,
// each with the annotation that stops it from pruning one.
var gitOpsMarks = []struct{ tool, mark, keepKey, keepValue string }{
	{"Argo CD", "argocd.argoproj.io/tracking-id", "argocd.argoproj.io/sync-options", "Prune=false"},
	{"Argo CD", "argocd.argoproj.io/instance", "argocd.argoproj.io/sync-options", "Prune=false"},
	{"Flux", "kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/prune", "disabled"},
	{"Helm", "meta.helm.sh/release-name", "helm.sh/resource-policy", "keep"},
}

func (c *composer) guardAdoption() {
	existing := c.past.cluster
	meta := existing.Metadata
	for _, m := range gitOpsMarks {
		if meta.Labels[m.mark]+meta.Annotations[m.mark] != "" && !strings.Contains(meta.Annotations[m.keepKey], m.keepValue) {
			c.problems.Add("spec.adopt", "%s manages %s and would prune it; annotate it with %s=%s and remove it from %[1]s first", m.tool, existing.Ref(), m.keepKey, m.keepValue)
		}
	}
	if c.ownsNamespace() {
		c.problems.Add("spec.lifecycle", "an adopted cluster's Namespace is not ours to delete; use external-retain or external-delete")
	}
	if c.past.running.Spec.Security.TLS.HTTP == nil {
		c.problems.Add("spec.adopt", "%s has no spec.security.tls.http, and turning TLS on would cut off its clients; enable it there first", existing.Ref())
	}
	for _, p := range c.past.running.Spec.NodePools {
		if p.Persistence != nil && p.Persistence.PVC == nil {
			c.problems.Add("spec.adopt", "spec.nodePools[%s].persistence of %s is not a PVC, so its data would be lost; restore a snapshot into a new cluster instead", p.Component, existing.Ref())
		}
	}
	c.guardVolumesKept(c.dataVolumes())
}

var (
	// filledIn are values that the operator or its CRD writes by itself.
	filledIn = map[string]string{
		"spec.general.httpPort": "9200", "spec.general.vendor": `"opensearch"`, "spec.general.setVMMaxMapCount": "true",
		"spec.dashboards.replicas": "1", "spec.dashboards.service.type": `"ClusterIP"`, "spec.bootstrap.diskSize": `"0"`,
		"spec.security.tls.http.duration": `"8760h0m0s"`, "spec.security.tls.transport.duration": `"8760h0m0s"`, "spec.dashboards.tls.duration": `"8760h0m0s"`,
		"spec.security.tls.http.rotateDaysBeforeExpiry": "-1", "spec.security.tls.transport.rotateDaysBeforeExpiry": "-1",
	}
	// guarded are fields that the guards for any edit already cover.
	guarded = regexp.MustCompile(`^spec\.(general\.version|dashboards\.version|nodePools\[[^]]*\]\.(component|replicas|diskSize|roles.*|persistence\.pvc\.storageClass))$`)
	// bookkeeping are the annotations that we keep for ourselves.
	bookkeeping = regexp.MustCompile(`\.annotations\.(opensearch\.fn\.crossplane\.io/[a-z]+|opensearch\.org/last-applied)$`)
	// freeForm are maps in which "false" and "0" are still settings.
	freeForm = regexp.MustCompile(`\.(additionalConfig|settings|nodeSelector|labels|annotations)\.`)
)

// guardSettingsKept refuses to adopt a cluster unless our spec says all that
// its own does. Changes can follow, as edits.
func (c *composer) guardSettingsKept(wanted any) {
	existing := keyedLeaves(compose.As[struct {
		Spec any `json:"spec"`
	}](c.past.cluster).Spec)
	ours := keyedLeaves(plain(wanted))
	for _, path := range slices.Sorted(maps.Keys(existing)) {
		value := existing[path]
		unset := slices.Contains([]string{`""`, "false", "0", "null"}, value) && !freeForm.MatchString(path)
		unused := strings.HasPrefix(path, "spec.dashboards.") && !c.past.running.Spec.Dashboards.Enable && !strings.Contains(path, "opensearchCredentialsSecret")
		if unset || unused || filledIn[path] == value || guarded.MatchString(path) || bookkeeping.MatchString(path) || sameLeaf(path, value, ours[path]) {
			continue
		}
		change := "dropped"
		if ours[path] != "" {
			change = "changed"
		}
		// Values stay out of the message: a hand-written spec may hold secrets.
		c.problems.Add("spec.adopt", "%s of %s would be %s; give this spec the same value if it has such a field, or else remove it there first", path, c.past.cluster.Ref(), change)
	}
}

// keyedLeaves is like leaves, but enters lists. It names their items by what
// identifies them, so that order does not count.
func keyedLeaves(spec any) map[string]string {
	found := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch v := value.(type) {
		case map[string]any:
			if strings.HasSuffix(path, ".additionalConfig") {
				v = meant(v)
			}
			for name, field := range v {
				walk(path+"."+name, field)
			}
		case []any:
			for i, item := range v {
				walk(path+"["+itemKey(item, i)+"]", item)
			}
		default:
			found[path] = toJSON(v)
		}
	}
	walk("spec", spec)
	return found
}

func itemKey(item any, i int) string {
	switch v := item.(type) {
	case string:
		if !strings.ContainsAny(v, "@?") {
			return v
		}
	case map[string]any:
		for _, field := range []string{"component", "name", "key", "topologyKey"} {
			if key, ok := v[field].(string); ok {
				return key
			}
		}
	}
	return fmt.Sprint(i)
}
