// Package settings checks and writes the nodes' opensearch.yml and environment.
package settings

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

var (
	settingKey = regexp.MustCompile(`^[a-z][A-Za-z0-9_-]*(\.[A-Za-z0-9_-]+)+$`)
	secretKey  = regexp.MustCompile(`[._](access_key|secret_key|session_token|password|secure_password)$`)
)

const exporterSettings = "prometheus"

// reservedSettings are refused with all the keys below them.
var reservedSettings = []struct {
	keys []string
	why  string
}{
	{[]string{"plugins.security", "opendistro_security", "http.type", "transport.type", "aux.transport", "transport.ssl"}, "could undo security"},
	{[]string{"discovery", "cluster.name", "cluster.initial_master_nodes", "cluster.initial_cluster_manager_nodes", "node.name"}, "would break discovery, which the operator configures"},
	{
		[]string{
			"network.host", "network.bind_host", "network.publish_host", "network.server", "transport.profiles", "transport.tcp.port",
			"http.port", "http.host", "http.bind_host", "http.publish_host", "http.publish_port",
			"transport.port", "transport.host", "transport.bind_host", "transport.publish_host", "transport.publish_port",
		},
		"would move a port or address that the operator relies on",
	},
	{[]string{"node.roles", "node.master", "node.data", "node.ingest", "node.remote_cluster_client", "node.local_storage"}, "is decided by roles"},
	{[]string{"node.attr." + setup.ZoneAttribute}, "is the zone of the node's host"},
	{[]string{"path.data", "path.home", "node.max_local_storage_nodes"}, "would move data off the volume"},
	{[]string{"index"}, "is an index setting, with which a node does not start; put it in an index template"},
}

// openSettings are the exceptions to reservedSettings.
var openSettings = []string{"plugins.security.audit", "plugins.security.cache", "index.store"}

// Validate refuses what would stop a node or undo its set-up. hasS3 says whether
// the nodes have that plugin.
func Validate(want *model.Cluster, hasS3 bool) (r compose.Report) {
	each := func(path string, settings v1alpha1.Settings) {
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			validateSetting(want, &r, path+"["+key+"]", key, string(settings[key]), hasS3)
		}
	}
	each("spec.settings", want.Spec.Settings)
	for _, p := range want.Pools[1:] {
		each(p.Path+".settings", p.Settings)
	}
	if want.Spec.PodSecurity != v1alpha1.Privileged && want.Spec.Settings[model.MmapSetting] == "true" {
		r.Warn("mmap is on, but at podSecurity %s nothing raises vm.max_map_count. Nodes start only on hosts where it is at least 262144.", want.Spec.PodSecurity)
	}
	validateEnv(want, &r, hasS3)
	return r
}

func validateSetting(want *model.Cluster, r *compose.Report, path, key, value string, hasS3 bool) {
	for _, reserved := range reservedSettings {
		if model.Under(key, reserved.keys...) && !model.Under(key, openSettings...) {
			r.Refuse(path, "is not allowed: it %s", reserved.why)
			return
		}
	}
	list, isList := listValue(value)
	switch {
	case !settingKey.MatchString(key):
		r.Refuse(path, "is not a setting's name; write the full dotted name, such as indices.query.bool.max_clause_count")
	case secretKey.MatchString(key):
		r.Refuse(path, "is a secret, and settings are stored in the clear; remove it")
	case strings.Contains(value, "${"), isList && strings.Contains(strings.Join(list, " "), "${"):
		r.Refuse(path, "has \"${\", which OpenSearch would replace with an environment variable; for a value from the environment, add an env entry named %s", key)
	case model.Under(key, exporterSettings) && !want.Monitored():
		r.Refuse(path, "needs the exporter, or nodes do not start; set monitoring to true")
	case model.Under(key, "s3.client") && !hasS3:
		r.Refuse(path, "needs the %s plugin, or nodes do not start; configure snapshots, or add the plugin", upstream.S3Plugin)
	}
}
