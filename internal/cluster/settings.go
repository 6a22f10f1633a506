package cluster

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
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
	{[]string{"path.data", "path.home", "node.max_local_storage_nodes"}, "would move data off the volume"},
	{[]string{"index"}, "is an index setting, with which a node does not start; put it in an index template"},
}

// openSettings are the exceptions to reservedSettings.
var openSettings = []string{"plugins.security.audit", "plugins.security.cache", "index.store"}

func under(key, parent string) bool {
	rest, found := strings.CutPrefix(key, parent)
	return found && (rest == "" || rest[0] == '.')
}

func underAny(key string, parents []string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool { return under(key, parent) })
}

func (c *composer) validateSettings() {
	c.validateSettingsAt("spec.settings", c.spec.Settings)
	for _, p := range c.pools[1:] {
		c.validateSettingsAt(p.path+".settings", p.Settings)
	}
	if c.spec.PodSecurity != v1alpha1.Privileged && c.spec.Settings[mmapSetting] == "true" {
		c.warn("mmap is on, but at podSecurity %s nothing raises vm.max_map_count. Nodes start only on hosts where it is at least 262144.", c.spec.PodSecurity)
	}
}

func (c *composer) validateSettingsAt(path string, settings v1alpha1.Settings) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		c.validateSetting(path+"["+key+"]", key, string(settings[key]))
	}
}

func (c *composer) validateSetting(path, key, value string) {
	for _, reserved := range reservedSettings {
		if underAny(key, reserved.keys) && !underAny(key, openSettings) {
			c.problems.Add(path, "is not allowed: it %s", reserved.why)
			return
		}
	}
	list, isList := listValue(value)
	switch {
	case !settingKey.MatchString(key):
		c.problems.Add(path, "is not a setting's name; write the full dotted name, such as indices.query.bool.max_clause_count")
	case secretKey.MatchString(key):
		c.problems.Add(path, "is a secret, and settings are stored in the clear; remove it")
	case strings.Contains(value, "${"), isList && strings.Contains(strings.Join(list, " "), "${"):
		c.problems.Add(path, "has \"${\", which OpenSearch would replace with an environment variable; for a value from the environment, add an env entry named %s", key)
	case under(key, exporterSettings) && !c.monitored():
		c.problems.Add(path, "needs the exporter, or nodes do not start; set monitoring to true")
	case under(key, "s3.client") && !c.hasPlugin(s3Plugin):
		c.problems.Add(path, "needs the %s plugin, or nodes do not start; configure snapshots, or add the plugin", s3Plugin)
	}
}

// reservedEnv would turn security off, replace the heap size or the
// configuration, or run other code.
var reservedEnv = []string{
	"DISABLE_SECURITY_PLUGIN", "OPENSEARCH_INITIAL_ADMIN_PASSWORD", "OPENSEARCH_JAVA_OPTS", "OPENSEARCH_PATH_CONF", "OPENSEARCH_HOME",
	"_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "BASH_ENV", "LD_PRELOAD", "PATH",
}

func (c *composer) validateEnv() {
	seen := map[string]bool{}
	for i, v := range c.spec.Env {
		path := indexed("spec.env", i)
		switch {
		case slices.Contains(reservedEnv, v.Name):
			c.problems.Add(path+".name", "%s is not allowed: the operator or the image depends on it", v.Name)
		case seen[v.Name]:
			c.problems.Add(path+".name", "%s is set twice; keep one", v.Name)
		case strings.Contains(v.Name, "."):
			// The image turns each such variable into a setting.
			c.validateSetting(path+".name", v.Name, string(v.Value))
		}
		seen[v.Name] = true

		switch from := v.ValueFrom; {
		case strings.ContainsAny(string(v.Value), "\n\x00"):
			c.problems.Add(path+".value", "must be one line: the image reads each further line as a setting")
		case from != nil && v.Value != "":
			c.problems.Add(path, "sets both value and valueFrom; keep one")
		case from != nil && countTrue(from.SecretKeyRef != nil, from.ConfigMapKeyRef != nil, from.FieldRef != nil, from.ResourceFieldRef != nil) != 1:
			c.problems.Add(path+".valueFrom", "must have exactly one of secretKeyRef, configMapKeyRef, fieldRef and resourceFieldRef")
		}
	}
}

func countTrue(flags ...bool) int {
	return len(slices.DeleteFunc(flags, func(flag bool) bool { return !flag }))
}
