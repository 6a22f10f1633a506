package operator

import (
	"regexp"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// maxNameLength leaves room for the chart's "-webhook-service".
const maxNameLength = 47

var (
	validName = regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)
	oldChart  = regexp.MustCompile(`^[012]\.`)
)

func (c *composer) validate() {
	if len(c.name) > maxNameLength || !validName.MatchString(c.name) {
		c.problems.Add("metadata.name", "names the release, so it must be at most %d lowercase letters, digits and hyphens, starting with a letter; create it under such a name", maxNameLength)
	}
	if c.usesOLM() {
		c.validateOLM()
		return
	}
	if c.own.OLM != (v1alpha1.OLM{}) {
		c.problems.Add("spec.olm", "needs installer olm; set that, or remove this")
	}
	if oldChart.MatchString(c.spec.Version) {
		c.problems.Add("spec.version", "chart %s does not serve opensearch.org/v1; use 3.0.0 or later", c.spec.Version)
	}
	if upstream.IsAlphaChart(c.spec.Version) {
		c.warn("Chart %s has an alpha operator. It can remove a node before its shards have moved, restart the next node while one fits no host, stall an upgrade to 2.x, and stall beyond %d nodes. Set spec.version to %s or later, which restarts each cluster's nodes once.",
			c.spec.Version, upstream.MaxAlphaNodes, upstream.StableChart)
	}
	if strings.HasPrefix(c.spec.RepositoryURL, "http://") {
		c.warn("spec.repositoryURL uses http, so the chart crosses the network unverified.")
	}
	c.validateCustomValues()
}

func (c *composer) validateOLM() {
	for _, field := range []struct {
		name string
		set  bool
	}{
		{"version", c.own.Version != ""},
		{"repositoryURL", c.own.RepositoryURL != ""},
		{"repositoryName", c.own.RepositoryName != ""},
		{"repositoryNamespace", c.own.RepositoryNamespace != ""},
		{"webhook", *c.spec.Webhook},
		{"customValues", len(c.customValues()) > 0},
	} {
		if field.set {
			c.problems.Add("spec."+field.name, "concerns the Helm chart, which installer olm does not use; remove it, and use the olm fields")
		}
	}
}
