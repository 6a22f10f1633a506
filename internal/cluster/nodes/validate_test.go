package nodes_test

import (
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{version: 3.2}":                         `spec.version: not the number 3.2; write it as "3.2.0"`,
		"{version: v3.2.0}":                      `spec.version: write it as "3.2.0"`,
		"{version: 2.19.0}":                      "spec.version: only from 2.19.1",
		`{nodes: "5"}`:                           "spec.nodes: 5, without quotes",
		"{nodes: 2}":                             "spec.nodes: must be 1, or 3 or more",
		"{nodes: 3.5}":                           "spec.nodes: a whole number",
		"{roles: [data]}":                        "spec.roles: must include cluster_manager",
		"{roles: [cluster_manager]}":             "spec.roles: no node holds data",
		"{roles: [cluster_manager, data, data]}": "spec.roles: twice",
		"{resources: {requests: {memory: 4Gi}, limits: {memory: 2Gi}}}": "spec.resources.limits.memory: below the request",
		"{resources: {limits: {memory: 512Mi}}}":                        "spec.resources.requests.memory: at least 1Gi",
		"{resources: {requests: {cpu: 0.5}}}":                           `spec.resources.requests.cpu: write it as "0.5"`,
		"{podDisruptionBudget: {minAvailable: 0}}":                      "spec.podDisruptionBudget.minAvailable: must keep at least one",
		"{podDisruptionBudget: {maxUnavailable: 100%}}":                 "spec.podDisruptionBudget.maxUnavailable: must keep at least one",
		"{podDisruptionBudget: {minAvailable: 2, maxUnavailable: 1}}":   "spec.podDisruptionBudget: keep one",
		"{pools: [{name: nodes, nodes: 1}]}":                            "spec.pools[0].name: used twice",
		"{pools: [{name: discovery, nodes: 1}]}":                        "spec.pools[0].name: collide",
		"{pools: [{name: hot}]}":                                        "spec.pools[0].nodes: is required",
		"{pools: [{name: hot, nodes: 1, roles: [cluster_manager]}]}":    "spec.pools[0].roles: only the first pool",
		"{poolName: " + strings.Repeat("a", 46) + "}":                   "spec.poolName: the limit is 52",
		"{roles: [cluster_manager, data, warm]}":                        "spec.roles: node.search.cache.size",
		"{version: 2.19.1, roles: [cluster_manager, data, search]}":     "spec.roles: give search its own pool",
		"{placement: {tolerations: [{value: a}]}}":                      "spec.placement.tolerations[0]: needs a key",
		"{image: {name: 'registry.test/opensearch:3'}}":                 "spec.image.name: no scheme, tag or digest",
	})
}

func TestALoneAmountMovesThePlatformsOther(t *testing.T) {
	for _, c := range []struct{ input, own, want string }{
		{"defaults: {resources: {limits: {memory: 4Gi}}}", "{requests: {memory: 8Gi}}", "{requests: {cpu: 500m, memory: 8Gi}, limits: {memory: 8Gi}}"},
		{"defaults: {resources: {requests: {memory: 4Gi}}}", "{limits: {memory: 2Gi}}", "{requests: {cpu: 500m, memory: 2Gi}, limits: {memory: 2Gi}}"},
		{"defaults: {resources: {limits: {cpu: 1}}}", "{requests: {cpu: 2}}", "{requests: {cpu: '2', memory: 2Gi}, limits: {cpu: '2', memory: 2Gi}}"},
		{"fixed: {resources: {limits: {memory: 4Gi}}}", "{requests: {memory: 3Gi}}", "{requests: {cpu: 500m, memory: 3Gi}, limits: {memory: 4Gi}}"},
	} {
		object.Equal(t, shop.At(shop.Offline(t).WithInput(c.input).Create(shop.XR("{resources: "+c.own+"}")).Reconcile(), "cluster", "spec.nodePools.0.resources"), c.want)
	}
	p := shop.Offline(t).WithInput("defaults: {dashboards: {resources: {limits: {memory: 1Gi}}}}").Create(shop.XR("{dashboards: {enabled: true, resources: {requests: {memory: 2Gi}}}}"))
	object.Equal(t, shop.At(p.Reconcile(), "cluster", "spec.dashboards.resources.limits.memory"), "2Gi")
}

func TestTheHeapKeepsCompressedPointers(t *testing.T) {
	for memory, want := range map[string]string{"62Gi": "null", "63Gi": "-Xms31744M -Xmx31744M", "1Ti": "-Xms31744M -Xmx31744M"} {
		p := shop.Offline(t).Create(shop.XR("{pools: [{name: hot, nodes: 1, resources: {requests: {memory: " + memory + "}}}]}")).Reconcile()
		object.Equal(t, []any{shop.At(p, "cluster", "spec.nodePools.0.jvm"), shop.At(p, "cluster", "spec.nodePools.1.jvm")}, "[null, "+want+"]")
	}
}
