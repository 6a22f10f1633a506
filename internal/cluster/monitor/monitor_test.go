package monitor_test

import (
	"testing"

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
	p := shop.Running(t, "{monitoring: true}").ExpectKeys("alerts", "binding-monitor", "cluster", "connection", "connection-monitor", "operator-usage", "record", "role-monitor", "user-monitor")
	p.Edit("{monitoring: false}").Run().ExpectReady().ExpectKeys("cluster", "connection", "operator-usage", "record")
}
