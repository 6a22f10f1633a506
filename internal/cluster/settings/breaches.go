package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// safeEnv is all that a team may set unasked, besides settings. A shell, the loader
// or the JVM runs code for too many other variables to list.
var safeEnv = []string{"TZ", "LANG", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_STS_REGIONAL_ENDPOINTS"}

const allocation = "cluster.routing.allocation."

// Breaches lists what a team may not set unasked, variables that override a fixed
// setting, and allocation that no node meets. What runs so is left running.
func Breaches(want *model.Cluster) (found model.Breaches) {
	fromEnv := v1alpha1.Settings{}
	for i, v := range want.Spec.Env {
		path := model.Indexed("spec.env", i)
		if strings.Contains(v.Name, ".") {
			fromEnv[v.Name] = v.Value
		} else if !slices.Contains(safeEnv, v.Name) && !slices.Contains(reservedEnv, v.Name) {
			found.Borrow(v1beta1.AllowAnyEnv, path+".name", model.JSON(v), v.Name+" is neither a setting nor one of "+model.Listed(safeEnv)+", so it could run code")
		}
		if v.ValueFrom != nil {
			found.Borrow(v1beta1.AllowEnvFrom, path+".valueFrom", model.JSON(v), "would read other objects with the operator's rights")
		}
		if fixed, isFixed := want.Input.Fixed.Settings[v.Name]; isFixed && (v.Value != fixed || v.ValueFrom != nil) {
			found.Add(path, "env "+model.JSON(v), "would override the setting %s, which the platform fixes; remove it", v.Name)
		}
	}
	return append(found, unallocatable(want, fromEnv)...)
}

// unallocatable finds attributes that shards are to be placed by, and that nodes lack.
// Awareness puts no shard on such a node, and a filter none anywhere if all are such.
func unallocatable(want *model.Cluster, fromEnv v1alpha1.Settings) (found model.Breaches) {
	setting := func(p model.Pool, key string) (v1alpha1.Text, bool) {
		for _, layer := range []v1alpha1.Settings{fromEnv, p.Settings, want.Spec.Settings} {
			if value, set := layer[key]; set {
				return value, true
			}
		}
		return "", false
	}
	holders := slices.DeleteFunc(slices.Clone(want.Pools), func(p model.Pool) bool { return p.Nodes == 0 || !slices.Contains(p.Roles, v1alpha1.RoleData) })
	lacking := func(attribute string) (pools []v1alpha1.DNSLabel) {
		for _, p := range holders {
			if _, set := setting(p, "node.attr."+attribute); !set && attribute != setup.ZoneAttribute {
				pools = append(pools, p.Name)
			}
		}
		return pools
	}

	// The managers place shards, so it is the first pool's settings that count.
	const awareness = setup.AwarenessSetting
	attributes, _ := setting(want.Pools[0], awareness)
	for _, attribute := range strings.FieldsFunc(string(attributes), func(r rune) bool { return strings.ContainsRune(`[]", `, r) }) {
		for _, pool := range lacking(attribute) {
			found.Add("spec.settings["+awareness+"]", fmt.Sprint(attribute, " of ", pool), "would put no shard on pool %s, which has no node.attr.%s; set that in its settings, or remove this", pool, compose.Quote(attribute))
		}
	}
	return append(found, unmetFilters(model.Overlaid(want.Spec.Settings, fromEnv), func(attribute string) bool { return len(holders) > 0 && len(lacking(attribute)) == len(holders) })...)
}

// unmetFilters goes by OpenSearch's rule that a node must meet every require, and one include.
func unmetFilters(settings v1alpha1.Settings, absent func(attribute string) bool) model.Breaches {
	unmet, included := map[string]model.Breaches{}, false
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		rest, allocates := strings.CutPrefix(key, allocation)
		switch filter, attribute, _ := strings.Cut(rest, "."); {
		case !allocates || settings[key] == "":
		case !strings.HasPrefix(attribute, "_") && absent(attribute):
			detail := "would put no shard anywhere, since no data node has node.attr." + attribute + "; set that in a pool's settings, or remove this"
			unmet[filter] = append(unmet[filter], model.Breach{Path: "spec.settings[" + key + "]", Subject: key, Detail: detail})
		case filter == "include":
			included = true
		}
	}
	if included {
		return unmet["require"]
	}
	return append(unmet["require"], unmet["include"]...)
}
