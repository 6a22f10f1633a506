package settings

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Without this, a node refuses a renewed certificate whose names changed.
const reloadSetting = "plugins.security.ssl.http.enforce_cert_reload_dn_verification"

// Build writes the shared entries, and what the operator lays over them in each pool.
// The spec's own settings and variables outrank those that other features bring.
func Build(want *model.Cluster, spec *upstream.ClusterSpec, brought map[string]string, broughtEnv []v1alpha1.EnvVar) {
	all := model.Overlaid(brought, compose.Convert(want.Spec.Settings))
	quoted, settings := quotedKeys(want), sharedSettings(want, all)
	shared := spelt(settings, quoted)
	// Only a setting that is not shared as it is can differ in a pool.
	differing := model.Overlaid(settings, all)
	maps.DeleteFunc(differing, func(key, _ string) bool { return !quoted[key] && !model.Under(key, exporterSettings) })
	env := want.Spec.Env
	// Order matters only to a variable that refers to an earlier one.
	if !slices.ContainsFunc(env, func(v v1alpha1.EnvVar) bool { return strings.Contains(string(v.Value), "$(") }) {
		env = model.Unordered(env)
	}
	env = append(slices.DeleteFunc(slices.Clone(broughtEnv), func(v v1alpha1.EnvVar) bool {
		return slices.ContainsFunc(env, func(own v1alpha1.EnvVar) bool { return own.Name == v.Name })
	}), env...)
	for i, pool := range spec.NodePools {
		p, _ := want.Pool(v1alpha1.DNSLabel(pool.Component))
		config := spelt(model.Overlaid(differing, compose.Convert(p.Settings)), quoted)
		maps.DeleteFunc(config, func(key, value string) bool { return shared[key] == value })
		spec.NodePools[i].AdditionalConfig, spec.NodePools[i].Env = config, slices.Concat(env, pool.Env)
	}
	spec.General.AdditionalConfig = shared
	spec.Bootstrap.Env = slices.DeleteFunc(slices.Concat(env, spec.Bootstrap.Env), func(v v1alpha1.EnvVar) bool { return model.Under(v.Name, exporterSettings) })
}

// sharedSettings are for every node, the bootstrap node included. The exporter's
// would crash that one, which does not get the plugin.
func sharedSettings(want *model.Cluster, all map[string]string) map[string]string {
	settings := map[string]string{reloadSetting: "false"}
	if want.Spec.PodSecurity != v1alpha1.Privileged && want.Mmap != model.MmapByHost {
		settings[model.MmapSetting] = "false"
	}
	for key, value := range all {
		if !model.Under(key, exporterSettings) {
			settings[key] = value
		}
	}
	return settings
}

// spelt returns entries of opensearch.yml that every operator writes to the same
// effect. Some paste a value after "key: ", so that text needs quotes, and others
// parse it as JSON or else quote it themselves. Only inside a JSON object do
// quotes mean the same to both, so such a setting a.b.c goes as a: {"b.c": "text"}.
func spelt(settings map[string]string, quoted map[string]bool) map[string]string {
	config, groups := map[string]string{}, map[string]map[string]any{}
	for key, text := range settings {
		var value any = text
		if list, isList := listValue(text); isList {
			value, text = list, model.ASCIIJSON(list)
		}
		if !quoted[key] {
			config[key] = text
			continue
		}
		head, rest, _ := strings.Cut(key, ".")
		if groups[head] == nil {
			groups[head] = map[string]any{}
		}
		groups[head][rest] = value
	}
	for head, group := range groups {
		config[head] = model.ASCIIJSON(group)
	}
	return config
}

// quotedKeys are the same for all pools, since an entry overrides only one that
// has the same key.
func quotedKeys(want *model.Cluster) map[string]bool {
	quoted := map[string]bool{}
	add := func(settings v1alpha1.Settings) {
		for key, text := range settings {
			if needsQuotes(string(text)) {
				quoted[key] = true
			}
		}
	}
	add(want.Spec.Settings)
	for _, p := range want.Spec.Pools {
		add(p.Settings)
	}
	return quoted
}

var (
	// bareValue is text that YAML reads as itself.
	bareValue = regexp.MustCompile(`^-?[A-Za-z0-9_/][A-Za-z0-9_./%+,=*-]*(:[A-Za-z0-9_./%+,=*-]+)*$`)
	// yamlWords look bare, but YAML would turn them into another word or nothing.
	yamlWords = []string{"null", "yes", "no", "on", "off", "y", "n", "true", "false"}
)

func needsQuotes(text string) bool {
	if _, isList := listValue(text); isList || text == "true" || text == "false" {
		return false
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(whole, 10) != text
	}
	// An operator that parses a number may spell it anew.
	_, err := strconv.ParseFloat(text, 64)
	return err == nil || !bareValue.MatchString(text) || slices.Contains(yamlWords, strings.ToLower(text))
}

// listValue reads a JSON array of strings.
func listValue(text string) (list []string, ok bool) {
	ok = strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &list) == nil
	return list, ok
}
