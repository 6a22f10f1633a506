package cluster

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	runbookPath = "docs/runbook.md"
	projectURL  = "https://github.com/functionopensearch/function-opensearch/blob/main/"

	warning  = "warning"
	critical = "critical"

	day           = 24 * time.Hour
	expiryWarning = 14 * day
)

func (c *composer) alerts() []compose.Item {
	if !c.monitored() {
		return nil
	}
	rules := append(c.exporterRules(), c.expiryRules()...)
	if c.hasSchedule() {
		rules = append(rules, c.backupRule())
	}
	return []compose.Item{{
		Key: keyAlerts, Ref: c.ref(upstream.PrometheusRuleKind, "alerts"), Labels: compose.Convert(c.env.MonitorLabels), Field: "spec.monitoring",
		Spec: upstream.PrometheusRuleSpec{Groups: []upstream.RuleGroup{{Name: "opensearch", Rules: rules}}},
	}}
}

func (m *model) rule(alert, severity, lasting, expr, summary string) upstream.Rule {
	runbook := string(m.env.RunbookURL)
	if m.env.ImageRegistry == "" {
		runbook = cmp.Or(runbook, projectURL+runbookPath)
	}
	return upstream.Rule{
		Alert: alert, Expr: expr, For: lasting,
		Labels:      map[string]string{"severity": severity, "namespace": m.namespace, "opensearch_cluster": m.name},
		Annotations: map[string]string{"summary": summary, "runbook_url": cmp.Or(runbook, runbookPath) + "#" + strings.ToLower(alert)},
	}
}

// exporterRules aggregate, because every node reports the whole cluster's
// state, and each is scraped through several Services.
func (m *model) exporterRules() []upstream.Rule {
	selector := `{namespace="` + m.namespace + `",cluster="` + m.name + `"}`
	metric := func(name string) string { return "opensearch_" + name + selector }
	status := metric("cluster_status")
	// A watermark that is set in bytes has no percentage to compare with.
	past := func(watermark, standard string) string {
		return "max by (node) (100 - 100 * " + metric("fs_total_available_bytes") + " / " + metric("fs_total_total_bytes") + ") > scalar(min(" +
			metric("cluster_routing_allocation_disk_watermark_"+watermark+"_pct") + ") or vector(" + standard + "))"
	}
	return []upstream.Rule{
		m.rule("OpenSearchUnreachable", critical, "15m", "absent(max("+status+"))", "No node can be scraped."),
		m.rule("OpenSearchHealthRed", critical, "5m", "max("+status+") == 2", "A primary shard is unassigned."),
		m.rule("OpenSearchHealthYellow", warning, "1h", "max("+status+") == 1", "A replica has been unassigned for an hour."),
		m.rule("OpenSearchNodesMissing", warning, "15m", fmt.Sprintf("max(%s) < %d", metric("cluster_nodes_number"), totalNodes(m.pools)), "Only {{ $value }} nodes have joined."),
		m.rule("OpenSearchDiskLowWatermark", warning, "15m", past("low", "85"), "{{ $labels.node }} takes no more shards."),
		m.rule("OpenSearchDiskHighWatermark", critical, "5m", past("high", "90"), "{{ $labels.node }} will soon block writes."),
		m.rule("OpenSearchHeapPressure", warning, "15m", "max by (node) ("+metric("jvm_mem_heap_used_percent")+") > 90", "{{ $labels.node }} is short of heap."),
	}
}

// expiryRules hold the date itself, since no exporter reports it for every
// source. Each renewal moves it.
func (c *composer) expiryRules() []upstream.Rule {
	var rules []upstream.Rule
	add := func(secret string, certificates chain) {
		if len(certificates) == 0 {
			return
		}
		leaf := certificates[0]
		// cert-manager renews when a third of the life is left.
		notice := min(expiryWarning, leaf.NotAfter.Sub(leaf.NotBefore)/4)
		rule := c.rule("OpenSearchCertificateExpiring", warning, "15m", fmt.Sprintf("vector(%d - time()) < %.0f", leaf.NotAfter.Unix(), notice.Seconds()),
			"The certificate in Secret "+secret+" expires at "+leaf.NotAfter.UTC().Format(time.RFC3339)+".")
		rule.Labels["secret"] = secret
		rules = append(rules, rule)
	}
	add(c.httpSecret(), c.serverChain())
	if admin := string(c.spec.TLS.AdminSecretName); c.spec.TLS.Source != v1alpha1.TLSGenerated {
		add(admin, c.chainIn(admin, certificateKey))
	}
	return rules
}

// backupRule lets one run fail. Its metrics are those of kube-state-metrics.
func (m *model) backupRule() upstream.Rule {
	schedule, _ := parseSchedule(m.spec.Snapshots.Schedule)
	gap := longestGap(schedule, day)
	if gap <= day {
		gap = longestGap(schedule, time.Hour)
	}
	selector := `{namespace="` + m.namespace + `",cronjob="` + m.scheduleRef().Name + `"}`
	expr := fmt.Sprintf("time() - (max(kube_cronjob_status_last_successful_time%s) or max(kube_cronjob_created%[1]s)) > %.0f", selector, (2*gap + time.Hour).Seconds())
	return m.rule("OpenSearchBackupStale", warning, "15m", expr, "No scheduled snapshot has succeeded for {{ $value | humanizeDuration }}.")
}

// longestGap looks at the first run of each day or hour, which bounds the work
// for a schedule that runs every minute.
func longestGap(schedule cron.Schedule, unit time.Duration) time.Duration {
	const samples = 32
	var longest time.Duration
	run := schedule.Next(cronEpoch.Add(-time.Second))
	for range samples {
		next := schedule.Next(run.Truncate(unit).Add(unit - time.Second))
		if next.IsZero() {
			break
		}
		longest, run = max(longest, next.Sub(run)), next
	}
	return longest
}
