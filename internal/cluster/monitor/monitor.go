// Package monitor adds the Prometheus exporter, its account and the alerts.
package monitor

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// KeyAlerts is that of the PrometheusRule.
const KeyAlerts = "alerts"

const (
	account           = "monitor"
	exporterPlugin    = "prometheus-exporter"
	operatorsExporter = "https://github.com/opensearch-project/opensearch-prometheus-exporter/releases/download/%s.0/prometheus-exporter-%[1]s.0.zip"
	runbookPath       = "docs/runbook.md"
	projectURL        = "https://github.com/functionopensearch/function-opensearch/blob/main/"

	warning  = "warning"
	critical = "critical"
)

// Validate refuses a second exporter, since a node does not start after a failed install.
func Validate(want *model.Cluster) (r compose.Report) {
	for i, plugin := range want.Spec.Plugins {
		if plugin.Provides(exporterPlugin) && (want.Monitored() || !plugin.IsURL()) {
			r.Refuse(model.Indexed("spec.plugins", i), "the exporter is installed by monitoring: true; remove it here")
		}
	}
	if want.Monitored() && slices.Contains(want.Spec.Image.PreinstalledPlugins, exporterPlugin) {
		r.Refuse("spec.image.preinstalledPlugins", "the operator installs the exporter whenever monitoring is on, and fails if the image has it; use an image without it")
	}
	return r
}

// optional are the exporter's settings that nothing here needs, with the rights that each takes.
// One adds 160 series for each index, and the other lets the account read every mapping.
var optional = []struct {
	setting string
	role    setup.Role
}{
	{"prometheus.indices", setup.Role{Indices: []setup.IndexRights{{Patterns: []string{"*"}, Actions: []string{"indices:monitor/stats"}}}}},
	{"prometheus.cluster.settings", setup.Role{Cluster: []string{"cluster:monitor/state"}}},
}

// Accounts has the one that Prometheus logs in as.
func Accounts(want *model.Cluster, base *model.Baseline) []model.Account {
	role := setup.Role{Cluster: []string{"cluster:monitor/prometheus/metrics", "cluster:monitor/health", "cluster:monitor/nodes/info", "cluster:monitor/nodes/stats"}}
	for _, part := range optional {
		if turnedOn(want, part.setting) || stillOn(base, part.setting) {
			role.Cluster, role.Indices = append(role.Cluster, part.role.Cluster...), append(role.Indices, part.role.Indices...)
		}
	}
	return []model.Account{{Name: account, Path: "spec.monitoring", Role: role, Internal: true, Unused: !want.Monitored()}}
}

func turnedOn(want *model.Cluster, setting string) bool {
	return want.Spec.Settings[setting] == "true" ||
		slices.ContainsFunc(want.Spec.Pools, func(p v1alpha1.Pool) bool { return p.Settings[setting] == "true" }) ||
		slices.ContainsFunc(want.Spec.Env, func(v v1alpha1.EnvVar) bool { return v.Name == setting && v.Value != "false" })
}

// stillOn finds nodes from before the setting was given, whose whole scrape would fail without its right.
func stillOn(base *model.Baseline, setting string) bool {
	return base.Running.Spec.General.Monitoring.Enable && slices.ContainsFunc(base.Running.Spec.NodePools, func(pool upstream.NodePool) bool {
		settled, known := base.Journal.Settled[pool.Component]
		return pool.AdditionalConfig[setting] == "" || known && settled == ""
	})
}

// Settings are the nodes', unless the spec has its own.
func Settings(want *model.Cluster) map[string]string {
	settings := map[string]string{}
	for _, part := range optional {
		if want.Monitored() {
			settings[part.setting] = "false"
		}
	}
	return settings
}

// Downloads lists what the nodes fetch for it at each start.
func Downloads(want *model.Cluster) []string {
	if !want.Monitored() {
		return nil
	}
	return []string{cmp.Or(exporterURL(want), fmt.Sprintf(operatorsExporter, want.Spec.Version))}
}

// exporterURL is empty for the operator's default.
func exporterURL(want *model.Cluster) string {
	if want.Env.PluginMirror == "" {
		return ""
	}
	return want.Mirrored(exporterPlugin, string(want.Spec.Version)+".0")
}

// Check waits for the CRD, without which the operator stops scaling and upgrading the cluster.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	// The CRD is large, and its absence harms no cluster that has nothing to do.
	idle := base.Unedited(want) && base.Settled() && !base.Shrinking(want)
	if want.Monitored() && !idle && !look.Serves(upstream.ServiceMonitorKind) {
		r.NeedCRD(upstream.ServiceMonitorKind)
		r.Held = true
	}
	return r
}

// Build turns the exporter on, and returns its alerts with those of other features.
func Build(want *model.Cluster, spec *upstream.ClusterSpec, others ...[]upstream.Rule) []compose.Item {
	if !want.Monitored() {
		return nil
	}
	labels := compose.Convert(want.Env.MonitorLabels)
	spec.General.Monitoring = upstream.Monitoring{
		Enable: true, UserSecret: want.ConnectionSecret(account), PluginURL: exporterURL(want), Labels: labels,
		// The operator's ServiceMonitor cannot be given a CA.
		TLSConfig: upstream.ScrapeTLS{InsecureSkipVerify: true},
	}
	runbook := string(want.Env.RunbookURL)
	if want.Env.ImageRegistry == "" {
		runbook = cmp.Or(runbook, projectURL+runbookPath)
	}
	rules := append(exporterRules(want), slices.Concat(others...)...)
	for _, rule := range rules {
		rule.Labels["namespace"], rule.Labels["opensearch_cluster"] = want.Namespace, want.Name
		rule.Annotations["runbook_url"] = cmp.Or(runbook, runbookPath) + "#" + strings.ToLower(rule.Alert)
	}
	return []compose.Item{{
		Key: KeyAlerts, Ref: want.Ref(upstream.PrometheusRuleKind, "alerts"), Labels: labels, Field: "spec.monitoring",
		Spec: upstream.PrometheusRuleSpec{Groups: []upstream.RuleGroup{{Name: "opensearch", Rules: rules}}},
	}}
}

var percentage = regexp.MustCompile(`^([0-9]{1,3}(\.[0-9]{1,3})?)%$`)

// exporterRules aggregate, because every node reports the whole cluster's
// state, and each is scraped through several Services.
func exporterRules(want *model.Cluster) []upstream.Rule {
	selector := `{namespace="` + want.Namespace + `",cluster="` + want.Name + `"}`
	metric := func(name string) string { return "opensearch_" + name + selector }
	status := metric("cluster_status")
	// A watermark that is set in bytes has no percentage to compare with.
	past := func(watermark, standard string) string {
		if own := percentage.FindStringSubmatch(string(want.Spec.Settings["cluster.routing.allocation.disk.watermark."+watermark])); own != nil {
			standard = own[1]
		}
		return "max by (node) (100 - 100 * " + metric("fs_total_available_bytes") + " / " + metric("fs_total_total_bytes") + ") > scalar(min(" +
			metric("cluster_routing_allocation_disk_watermark_"+watermark+"_pct") + ") or vector(" + standard + "))"
	}
	return []upstream.Rule{
		upstream.Alert("OpenSearchUnreachable", critical, "15m", "absent(max("+status+"))", "No node can be scraped."),
		upstream.Alert("OpenSearchHealthRed", critical, "5m", "max("+status+") == 2", "A primary shard is unassigned."),
		upstream.Alert("OpenSearchHealthYellow", warning, "1h", "max("+status+") == 1", "A replica has been unassigned for an hour."),
		upstream.Alert("OpenSearchNodesMissing", warning, "15m", fmt.Sprintf("max(%s) < %d", metric("cluster_nodes_number"), want.Nodes()), "Only {{ $value }} nodes have joined."),
		upstream.Alert("OpenSearchDiskLowWatermark", warning, "15m", past("low", "85"), "{{ $labels.node }} takes no more shards."),
		upstream.Alert("OpenSearchDiskHighWatermark", critical, "5m", past("high", "90"), "{{ $labels.node }} will soon block writes."),
		upstream.Alert("OpenSearchHeapPressure", warning, "15m", "max by (node) ("+metric("jvm_mem_heap_used_percent")+") > 90", "{{ $labels.node }} is short of heap."),
	}
}
