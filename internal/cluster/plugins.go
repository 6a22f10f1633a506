package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

const (
	s3Plugin       = "repository-s3"
	exporterPlugin = "prometheus-exporter"
)

func isURL(plugin v1alpha1.Plugin) bool { return strings.Contains(string(plugin), "://") }

// provides reports whether a list entry is a plugin, by name or as a zip file.
func provides(plugin v1alpha1.Plugin, name string) bool {
	return string(plugin) == name || isURL(plugin) && strings.Contains(string(plugin), "/"+name+"-")
}

func (m *model) listsPlugin(name string) bool {
	return slices.ContainsFunc(m.spec.Plugins, func(plugin v1alpha1.Plugin) bool { return provides(plugin, name) })
}

func (m *model) preinstalled(name string) bool {
	return slices.Contains(m.spec.Image.PreinstalledPlugins, v1alpha1.DNSLabel(name))
}

func (m *model) hasPlugin(name string) bool {
	return m.listsPlugin(name) || m.preinstalled(name) || name == s3Plugin && len(m.buckets()) > 0
}

// validatePlugins refuses what the installer would fail on, since a node does
// not start after a failed install.
func (c *composer) validatePlugins() {
	for i, plugin := range c.spec.Plugins {
		path := indexed("spec.plugins", i)
		switch {
		case !isURL(plugin) && strings.HasPrefix(string(plugin), "opensearch-"):
			c.problems.Add(path, "%s is part of the OpenSearch image and cannot be installed by name; remove it", plugin)
		case provides(plugin, exporterPlugin) && (c.monitored() || !isURL(plugin)):
			c.problems.Add(path, "the exporter is installed by monitoring: true; remove it here")
		}
	}
	if c.monitored() && c.preinstalled(exporterPlugin) {
		c.problems.Add("spec.image.preinstalledPlugins", "the operator installs the exporter whenever monitoring is on, and fails if the image has it; use an image without it")
	}
	if len(c.own.Image.PreinstalledPlugins) > 0 && c.spec.Image.Name == "" && c.env.ImageRegistry == "" {
		c.problems.Add("spec.image.preinstalledPlugins", "needs image.name, because the official image has none of the optional plugins")
	}
}

// pluginsList is what each node installs at every start, but for the exporter.
func (m *model) pluginsList() []string {
	wanted := slices.Clone(m.spec.Plugins)
	if len(m.buckets()) > 0 && !m.listsPlugin(s3Plugin) {
		wanted = append(wanted, s3Plugin)
	}
	var list []string
	for _, plugin := range wanted {
		switch name := string(plugin); {
		case m.preinstalled(name):
		case isURL(plugin) || m.env.PluginMirror == "":
			list = append(list, name)
		default:
			list = append(list, m.mirrored(name, string(m.spec.Version)))
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// exporterURL is empty for the operator's default.
func (m *model) exporterURL() string {
	if m.env.PluginMirror == "" {
		return ""
	}
	return m.mirrored(exporterPlugin, string(m.spec.Version)+".0")
}

func (m *model) mirrored(name, release string) string {
	return fmt.Sprintf("%s/%s/%s/%[2]s-%[3]s.zip", strings.TrimRight(string(m.env.PluginMirror), "/"), name, release)
}

// downloads lists what a node fetches at start: URLs, and official names.
func (m *model) downloads() []string {
	list := m.pluginsList()
	if m.monitored() {
		if url := m.exporterURL(); url != "" {
			return append(list, url)
		}
		return append(list, exporterPlugin)
	}
	return list
}
