package main

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

var hostInText = regexp.MustCompile(`(?:https?|oci)://([^/:"\\]+)|"(?:image|defaultRepo|repository)":"([^/"]+)/`)

func TestNothingInAnAirGapPointsAtAPublicHost(t *testing.T) {
	cluster := sim.Offline(t, seeded()).Example("air-gap").Edit("{snapshots: {schedule: '@daily'}, restore: {}}").Reconcile()
	operator := sim.Offline(t, seeded()).Example("air-gap-operator").Reconcile()
	hosts := 0
	for _, p := range []*sim.Plane{cluster, operator} {
		for _, key := range p.Keys() {
			for _, match := range hostInText.FindAllStringSubmatch(string(object.Must(json.Marshal(p.Composed(key)))), -1) {
				if host := match[1] + match[2]; host != "localhost" && !strings.HasSuffix(host, ".corp.internal") && !strings.HasSuffix(host, ".svc.cluster.local") {
					t.Errorf("%s points at %s", key, host)
				}
				hosts++
			}
		}
	}
	if hosts == 0 {
		t.Error("found no host at all")
	}

	// Left unset, each of these is a public default of the operator or its chart.
	general := func(path string) any { return object.At(cluster.Composed("cluster"), "spec.general."+path) }
	object.Equal(t, []any{
		general("defaultRepo"), general("pluginsList"), general("monitoring.pluginUrl"), object.At(cluster.Composed("cluster"), "spec.initHelper.image"),
		object.At(operator.Composed("helm-release"), "spec.values.manager.image.repository"),
	}, `
- registry.corp.internal/hub/opensearchproject
- - https://files.corp.internal/opensearch/analysis-icu/3.5.0/analysis-icu-3.5.0.zip
  - https://files.corp.internal/opensearch/repository-s3/3.5.0/repository-s3-3.5.0.zip
- https://files.corp.internal/opensearch/prometheus-exporter/3.5.0.0/prometheus-exporter-3.5.0.0.zip
- registry.corp.internal/hub/library/busybox:1.37.0
- registry.corp.internal/hub/opensearchproject/opensearch-operator`)
}
