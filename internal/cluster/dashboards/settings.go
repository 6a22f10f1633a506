package dashboards

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

var (
	settingKey = regexp.MustCompile(`^[a-z][A-Za-z0-9_:-]*(\.[A-Za-z0-9_:-]+)+$`)
	secretKey  = regexp.MustCompile(`(?i)(password|passphrase|secret|wrappingKey)$`)
	// bareValue is what Dashboards' schema takes only as a number or a flag in some places.
	bareValue = regexp.MustCompile(`^(true|false|0|-?[1-9][0-9]{0,14})$`)
)

// reservedSettings are refused with all the keys below and above them.
var reservedSettings = []struct {
	keys []string
	why  string
}{
	{[]string{"server.host", "server.port", "server.name", "server.basePath", "server.rewriteBasePath"}, "would move the address that the operator probes"},
	{[]string{"server.ssl", "opensearch.hosts", "opensearch.username", "opensearch.ssl", "opensearch_security.enabled", "opensearch_security.auth.anonymous_auth_enabled"}, "could undo security"},
	{[]string{"opensearch_security.auth.unauthenticated_routes"}, "would open routes to all, and shut out the operator's probe"},
	{
		[]string{
			"opensearch_security.auth.type", "opensearch_security.auth.multiple_auth_enabled", "opensearch_security.openid.connect_url", "opensearch_security.openid.client_id",
			"opensearch_security.openid.root_ca", "opensearch_security.openid.verify_hostnames",
		},
		"is decided by spec.sso",
	},
	{[]string{"plugins.paths", "plugins.scanDirs", "opensearchDashboards.index"}, "would load other code, or move the saved objects out of restores"},
}

func validateSettings(want *model.Cluster, r *compose.Report) {
	settings := want.Spec.Dashboards.Settings
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		path, why := "spec.dashboards.settings["+key+"]", ""
		for _, reserved := range reservedSettings {
			if model.Under(key, reserved.keys...) || slices.ContainsFunc(reserved.keys, func(own string) bool { return model.Under(own, key) }) {
				why = reserved.why
			}
		}
		switch {
		case !settingKey.MatchString(key):
			r.Refuse(path, "is not a setting's name; write the full dotted name, such as opensearchDashboards.defaultAppId")
		case why != "":
			r.Refuse(path, "is not allowed: it %s", why)
		case secretKey.MatchString(key):
			r.Refuse(path, "is a secret, and settings are stored in the clear; remove it")
		case strings.Contains(spelt(string(settings[key])), "${"):
			r.Refuse(path, "has \"${\", which Dashboards would replace with an environment variable; remove it")
		}
	}
}

// spelt is a value as the operator must paste it after "key: ".
func spelt(text string) string {
	var list []any
	switch {
	case bareValue.MatchString(text):
		return text
	case strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &list) == nil:
		return model.ASCIIJSON(list)
	}
	return model.ASCIIJSON(text)
}

// Orders turn on OpenSearch's side of tenants only where Dashboards is to use them.
func Orders(runs *model.Cluster) (o step.Orders) {
	if runs.Spec.Dashboards.Settings["opensearch_security.multitenancy.enabled"] == "true" {
		o.Args = []string{"--tenants"}
	}
	return o
}
