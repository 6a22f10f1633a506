//go:build integration

package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

// inZone is what a pod's variables make of opensearch.yml, on a host with that label.
func inZone(p *sim.Plane, label string) (config string) {
	var expand []string
	for _, v := range object.As[[]v1alpha1.EnvVar](shop.At(p, "cluster", "spec.nodePools.0.env")) {
		if v.ValueFrom != nil {
			expand = append(expand, "$("+v.Name+")", label)
		} else {
			config += v.Name + ": " + strings.NewReplacer(expand...).Replace(string(v.Value)) + "\n"
		}
	}
	return config
}

// startZones starts a node for each label, and configures them as a production cluster.
func startZones(t *testing.T, labels ...string) (nodes []*node, p *sim.Plane) {
	t.Helper()
	p = shop.Live(t).Create(shop.XR("{profile: production}")).Settle()
	for i, label := range labels {
		config := fmt.Sprintf("node.name: n%d\ncluster.initial_cluster_manager_nodes: [n0]\n%s", i, inZone(p, label))
		if i > 0 {
			config += "discovery.seed_hosts: ['" + nodes[0].transport + "']\n"
		}
		nodes = append(nodes, newNode(t, versions[0], config))
		nodes[i].Start()
	}
	for _, n := range nodes {
		process.Eventually(t, n.started)
	}
	return nodes, p
}

func (n *node) expectHealth(status string) {
	n.t.Helper()
	n.do("GET", "/_cluster/health?wait_for_status="+status+"&wait_for_no_relocating_shards&wait_for_no_initializing_shards&wait_for_events=languid&timeout=1m", "")
	object.Equal(n.t, n.get("/_cluster/health").Object["status"], status)
}

const wide = `{"settings": {"number_of_shards": 12, "number_of_replicas": 1}}`

func TestNoShardHasTwoCopiesInOneZone(t *testing.T) {
	labels := []string{"a", "a", "a", "b", "c"}
	nodes, p := startZones(t, labels...)
	n := nodes[0]
	// The security index wants a copy on every node, and zone a can take only two.
	n.expectHealth("yellow")
	nodes[0].adopt(p)
	n.do("PUT", "/wide", wide)
	n.expectHealth("green")
	copies := map[string]bool{}
	for line := range strings.Lines(n.do("GET", "/_cat/shards/wide?h=shard,node", "")) {
		fields := strings.Fields(line)
		copies[fields[0]+labels[fields[1][1]-'0']] = true
	}
	object.Equal(t, len(copies), "24")

	// Turning the spread off heals what it forbids, with no restart, and can itself be undone.
	n.do("PUT", "/everywhere", `{"settings": {"number_of_replicas": 4}}`)
	n.expectHealth("yellow")
	n.configure(p.Edit("{placement: {spreadAcrossZones: false}}"))
	n.expectHealth("green")
	n.configure(p.Edit("{placement: null}"))
	object.Equal(t, n.get("/_cluster/settings").Object["transient"], "{}")
}

func TestAClusterWithNoZonesStaysGreen(t *testing.T) {
	nodes, p := startZones(t, "", "")
	nodes[0].adopt(p)
	nodes[0].do("PUT", "/wide", wide)
	nodes[0].expectHealth("green")
}

func TestWatchKeepsALoneNodeGreen(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			n := startNode(t, version, "")
			p := n.adopt(shop.Live(t).Create(shop.XR("{nodes: 1, version: " + version + "}")))
			n.do("PUT", "/_index_template/events", `{"index_patterns": ["events"], "data_stream": {}}`)
			n.do("PUT", "/_data_stream/events", "")
			n.do("PUT", "/products", `{"settings": {"number_of_replicas": 2}}`)
			n.do("PUT", "/.plugins-own", `{"settings": {"hidden": true, "auto_expand_replicas": "1-20"}}`)
			n.expectHealth("yellow")
			stepJob(t, n, p, "watch").ends(report.Waiting, "", "--pool=search-nodes=0", "--every=100ms", "--for=1s")
			n.expectHealth("green")
			object.Equal(t, object.At(n.get("/products/_settings"), "products.settings.index.auto_expand_replicas"), "0-2")
		})
	}
}
