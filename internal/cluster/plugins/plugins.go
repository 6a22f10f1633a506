// Package plugins decides which plugins the nodes install.
package plugins

import (
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Has reports whether the nodes have a plugin. brought are those that other features need.
func Has(want *model.Cluster, brought []v1alpha1.Plugin, name string) bool {
	return provided(slices.Concat(want.Spec.Plugins, brought), name) || preinstalled(want, name)
}

func provided(list []v1alpha1.Plugin, name string) bool {
	return slices.ContainsFunc(list, func(plugin v1alpha1.Plugin) bool { return plugin.Provides(name) })
}

func preinstalled(want *model.Cluster, name string) bool {
	return slices.Contains(want.Spec.Image.PreinstalledPlugins, v1alpha1.DNSLabel(name))
}

// Validate refuses what the installer would fail on, since a node does not start
// after a failed install.
func Validate(want *model.Cluster) (r compose.Report) {
	for i, plugin := range want.Spec.Plugins {
		if !plugin.IsURL() && strings.HasPrefix(string(plugin), "opensearch-") {
			r.Refuse(model.Indexed("spec.plugins", i), "%s is part of the OpenSearch image and cannot be installed by name; remove it", plugin)
		}
	}
	if len(want.Own.Image.PreinstalledPlugins) > 0 && want.Spec.Image.Name == "" && want.Env.ImageRegistry == "" {
		r.Refuse("spec.image.preinstalledPlugins", "needs image.name, because the official image has none of the optional plugins")
	}
	return r
}

// Breaches lists the plugins that a team may not add unasked.
func Breaches(want *model.Cluster) (found model.Breaches) {
	for i, plugin := range want.Spec.Plugins {
		if plugin.IsURL() {
			found.Borrow(v1beta1.AllowPluginURLs, model.Indexed("spec.plugins", i), string(plugin), "would run code from a URL")
		}
	}
	return found
}

// List is what each node installs at every start.
func List(want *model.Cluster, brought []v1alpha1.Plugin) []string {
	wanted := slices.Clone(want.Spec.Plugins)
	for _, plugin := range brought {
		if !provided(wanted, string(plugin)) {
			wanted = append(wanted, plugin)
		}
	}
	var list []string
	for _, plugin := range wanted {
		switch name := string(plugin); {
		case preinstalled(want, name):
		case plugin.IsURL() || want.Env.PluginMirror == "":
			list = append(list, name)
		default:
			list = append(list, want.Mirrored(name, string(want.Spec.Version)))
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}
