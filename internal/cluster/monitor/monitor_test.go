package monitor_test

import (
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		`{monitoring: "true"}`: "spec.monitoring: write it as true",
	})
}

func TestThereIsOnlyOneExporter(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{plugins: [prometheus-exporter]}":                                                        "spec.plugins[0]: is installed by monitoring",
		"{monitoring: true, plugins: ['https://a.test/prometheus-exporter-3.5.0.0.zip']}":         "spec.plugins[0]: is installed by monitoring",
		"{monitoring: true, image: {name: a.test/b, preinstalledPlugins: [prometheus-exporter]}}": "spec.image.preinstalledPlugins: an image without it",
		"{users: [{name: monitor, indices: [a]}]}":                                                "spec.users[0].name: reserved",
	})
}

func TestMonitoringComesAndGoesWithItsAccountAndAlerts(t *testing.T) {
	p := shop.Running(t, "{monitoring: true}").ExpectKeys("alerts", "cluster", "connection", "connection-monitor", "operator-usage", "record")
	p.Edit("{monitoring: false}").Run().ExpectReady().ExpectKeys("cluster", "connection", "operator-usage", "record")
}

func TestTheExporterGathersMoreOnlyWhenAskedTo(t *testing.T) {
	p := shop.Running(t, "{monitoring: true}")
	object.Equal(t, shop.At(p, "cluster", "spec.nodePools.0.additionalConfig"), `{prometheus.indices: "false", prometheus.cluster.settings: "false"}`)
	p.Steps.Reports = map[string]report.Report{"configure": {}}
	p.Edit(`{settings: {prometheus.indices: "true"}}`).Run()
	object.Equal(t, shop.At(p, "cluster", "spec.nodePools.0.additionalConfig"), `{prometheus.indices: "true", prometheus.cluster.settings: "false"}`)
	if role := object.Text(p.Job("configure"), "spec.template.spec.containers.0.args.3"); !strings.Contains(role, "indices:monitor/stats") || strings.Contains(role, "monitor/state") {
		t.Errorf("got %s", role)
	}
}

func TestDiskAlertsFollowTheSpecsWatermarks(t *testing.T) {
	p := shop.Running(t, "{monitoring: true, settings: {cluster.routing.allocation.disk.watermark.low: 70%, cluster.routing.allocation.disk.watermark.high: '80%) or up'}}")
	for rule, want := range map[string]string{"4": "vector(70))", "5": "vector(90))"} {
		if expr := object.Text(p.Composed("alerts"), "spec.groups.0.rules."+rule+".expr"); !strings.HasSuffix(expr, want) {
			t.Errorf("got %s, want %s", expr, want)
		}
	}
}

func TestNodesThatGatherEverythingCanStillBeScraped(t *testing.T) {
	p := shop.Running(t, "{monitoring: true}")
	pool, _ := shop.At(p, "cluster", "spec.nodePools.0").(map[string]any)
	delete(pool, "additionalConfig")
	p.Steps.Reports = map[string]report.Report{"trial": {}, "configure": {}}
	if role := object.Text(p.Edit("{settings: {a.b: c}}").Work().Job("configure"), "spec.template.spec.containers.0.args.3"); !strings.Contains(role, "monitor/state") {
		t.Errorf("got %s", role)
	}
}
