package settings_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{env: [{name: _JAVA_OPTIONS, value: -Xmx30g}]}":     "spec.env[0].name: not allowed",
		`{settings: {plugins.security.disabled: "true"}}`:    "spec.settings[plugins.security.disabled]: undo security",
		"{settings: {discovery.type: single-node}}":          "spec.settings[discovery.type]: break discovery",
		"{settings: {path.data: /tmp}}":                      "spec.settings[path.data]: off the volume",
		`{settings: {"a.b\nplugins": d}}`:                    `spec.settings[a.b\nplugins]: is not a setting's name`,
		"{settings: {node.attr.a: '${HOME}'}}":               "spec.settings[node.attr.a]: environment variable",
		"{settings: {search.max_buckets: 5}}":                `spec.settings[search.max_buckets]: write it as "5"`,
		"{env: [{name: DISABLE_SECURITY_PLUGIN, value: a}]}": "spec.env[0].name: not allowed",
		"{env: [{name: discovery.type, value: a}]}":          "spec.env[0].name: break discovery",
	})
}

func TestShardsAreNeverPlacedByAnAttributeThatNodesLack(t *testing.T) {
	const aware, require = "cluster.routing.allocation.awareness.attributes", "cluster.routing.allocation.require.temp"
	const hot = "roles: [cluster_manager], pools: [{name: hot, nodes: 2, settings: {node.attr.zone: a, node.attr.temp: hot}}]"
	shop.ExpectRefusals(t, map[string]string{
		"{settings: {" + aware + ": zone}}":                            "spec.settings[" + aware + "]: pool nodes, which has no node.attr.zone",
		"{env: [{name: " + aware + ", value: zone}]}":                  "spec.settings[" + aware + "]: node.attr.zone",
		"{settings: {" + aware + `: '["zone", "rack"]'}, ` + hot + "}": "spec.settings[" + aware + "]: pool hot, which has no node.attr.rack",
		"{settings: {cluster.routing.allocation.include.zone: a}}":     "spec.settings[cluster.routing.allocation.include.zone]: no data node has node.attr.zone",
		"{settings: {" + require + ": hot}}":                           "spec.settings[" + require + "]: no data node has node.attr.temp",
	})
	for _, spec := range []string{
		"{settings: {cluster.routing.allocation.include.zone: a, cluster.routing.allocation.include.rack: a, cluster.routing.allocation.exclude.b: c}, " + hot + "}",
		"{settings: {" + aware + ": zone, " + require + ": hot}, " + hot + "}",
		"{settings: {" + aware + ": zone}, env: [{name: node.attr.zone, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}",
	} {
		object.Equal(t, shop.Offline(t).Create(shop.XR(spec)).Call().Problems(), "null")
	}
}

func TestVariablesThatReferToOthersKeepTheirOrder(t *testing.T) {
	const env = "[{name: B, value: b}, {name: A, value: $(B)}]"
	object.Equal(t, shop.Env(shop.Offline(t).Create(shop.XR("{env: "+env+"}")).Reconcile()), env)
}
