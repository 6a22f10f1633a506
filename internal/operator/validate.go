package operator

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// maxNameLength leaves room for the chart's "-webhook-service".
const maxNameLength = 47

var validName = regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)

func (w *wanted) validate(r *compose.Report) {
	if len(w.name) > maxNameLength || !validName.MatchString(w.name) {
		r.Refuse("metadata.name", "names the release, so it must be at most %d lowercase letters, digits and hyphens, starting with a letter; create it under such a name", maxNameLength)
	}
	if w.usesOLM() {
		w.validateOLM(r)
		return
	}
	if w.own.OLM != (v1alpha1.OLM{}) {
		r.Refuse("spec.olm", "needs installer olm; set that, or remove this")
	}
	if chart, err := version.ParseSemantic(w.spec.Version); err == nil && chart.Major() < 3 {
		r.Refuse("spec.version", "chart %s does not serve opensearch.org/v1; use 3.0.0 or later", w.spec.Version)
	}
	if upstream.IsAlphaChart(w.spec.Version) {
		r.Warn("Chart %s has an alpha operator. It can remove a node before its shards have moved, restart the next node while one fits no host, stall an upgrade to 2.x, and stall beyond %d nodes. Set spec.version to %s or later, which restarts each cluster's nodes once.",
			w.spec.Version, upstream.MaxAlphaNodes, upstream.StableChart)
	}
	if strings.HasPrefix(w.spec.RepositoryURL, "http://") {
		r.Warn("spec.repositoryURL uses http, so the chart crosses the network unverified.")
	}
	w.validateCustomValues(r)
}

func (w *wanted) validateOLM(r *compose.Report) {
	for _, field := range []struct {
		name string
		set  bool
	}{
		{"version", w.own.Version != ""},
		{"repositoryURL", w.own.RepositoryURL != ""},
		{"repositoryName", w.own.RepositoryName != ""},
		{"repositoryNamespace", w.own.RepositoryNamespace != ""},
		{"webhook", *w.spec.Webhook},
		{"customValues", len(w.customValues()) > 0},
	} {
		if field.set {
			r.Refuse("spec."+field.name, "concerns the Helm chart, which installer olm does not use; remove it, and use the olm fields")
		}
	}
}
