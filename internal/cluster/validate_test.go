package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	for spec, cause := range map[string]string{
		"{version: 3.2}":                         `spec.version: not the number 3.2; write it as "3.2.0"`,
		"{version: v3.2.0}":                      `spec.version: write it as "3.2.0"`,
		"{version: 2.19.0}":                      "spec.version: only from 2.19.1",
		"{storage: {size: 20}}":                  `spec.storage.size: write it as "20Gi"`,
		"{storage: {size: 20GB}}":                `spec.storage.size: write it as "20Gi"`,
		"{storage: {size: 20 gi}}":               `spec.storage.size: write it as "20Gi"`,
		"{storage: {size: 100Mi}}":               "spec.storage.size: at least 1Gi",
		"{storage: null}":                        "spec.storage.size: is required",
		"{storage: {storageClass: a}}":           `spec.storage.storageClass: did you mean "storageClassName"`,
		"{node: 3}":                              `spec.node: did you mean "nodes"`,
		`{nodes: "5"}`:                           "spec.nodes: 5, without quotes",
		"{nodes: 2}":                             "spec.nodes: at least 3",
		"{nodes: 3.5}":                           "spec.nodes: a whole number",
		`{monitoring: "true"}`:                   "spec.monitoring: write it as true",
		"{profile: prod}":                        `spec.profile: write it as "production"`,
		"{namespace: null}":                      "spec.namespace: is required",
		"{name: 1st}":                            "spec.name: starts with a letter",
		"{adminCredentialsSecret: mine}":         "spec.adminCredentialsSecret: {name: mine}",
		"{roles: [data]}":                        "spec.roles: must include cluster_manager",
		"{roles: [cluster_manager]}":             "spec.roles: no node holds data",
		"{roles: [cluster_manager, data, data]}": "spec.roles: twice",

		"{resources: {requests: {memory: 4Gi}, limits: {memory: 2Gi}}}": "spec.resources.limits.memory: below the request",
		"{resources: {limits: {memory: 512Mi}}}":                        "spec.resources.requests.memory: at least 1Gi",
		"{resources: {requests: {cpu: 0.5}}}":                           `spec.resources.requests.cpu: write it as "0.5"`,
		"{podDisruptionBudget: {minAvailable: 0}}":                      "spec.podDisruptionBudget.minAvailable: must keep at least one",
		"{podDisruptionBudget: {maxUnavailable: 100%}}":                 "spec.podDisruptionBudget.maxUnavailable: must keep at least one",
		"{podDisruptionBudget: {minAvailable: 2, maxUnavailable: 1}}":   "spec.podDisruptionBudget: keep one",

		"{adminCredentialsSecret: {name: search-admin-password}}":                         "spec.adminCredentialsSecret.name: is generated",
		"{tls: {secretName: a}}":                                                          "spec.tls.source: is generated",
		"{tls: {source: cert-manager, issueAdminCertificate: true}}":                      "spec.tls.issuerName: is required",
		"{tls: {source: secret, secretName: a, adminSecretName: a, adminDn: [CN=admin]}}": "spec.tls.adminSecretName: must not double",
		"{tls: {source: secret, secretName: a, adminSecretName: b}}":                      "spec.tls.adminDn: is required",
		"{tls: {source: secret, secretName: a, adminSecretName: b, adminDn: CN=admin}}":   `spec.tls.adminDn: ["CN=admin"]`,
		`{tls: {source: secret, secretName: a, adminSecretName: b, adminDn: ['CN=a"]']}}`: "spec.tls.adminDn[0]: no quotes",

		"{snapshots: {bucket: backups}}":                                                    "spec.snapshots.credentialsSecret.name: is required",
		"{snapshots: {schedule: '@daily'}}":                                                 "spec.snapshots.bucket: is required",
		"{snapshots: {bucket: backups, credentialsSecret: {name: a.b}}}":                    "spec.snapshots.credentialsSecret.name: no dots",
		"{snapshots: {bucket: backups, credentialsSecret: {name: a}, schedule: nightly}}":   "spec.snapshots.schedule: five cron fields",
		"{snapshots: {bucket: backups, credentialsSecret: {name: a}, keep: 3}}":             "spec.snapshots.schedule: is needed for keep",
		"{snapshots: {bucket: backups, credentialsSecret: {name: a}, endpoint: s3.a.test}}": `spec.snapshots.endpoint: write it as "https://s3.a.test"`,
		"{restore: {credentialsSecret: {name: a}}}":                                         "spec.restore.bucket: is required",

		"{networkPolicy: {egressCidrs: [10.0.0.1/8]}}":                              `spec.networkPolicy.egressCidrs[0]: "10.0.0.0/8"`,
		"{networkPolicy: {egressNamespaceLabels: [{}]}}":                            "spec.networkPolicy.egressNamespaceLabels[0]: every namespace",
		"{expose: {api: {type: Ingress}}}":                                          "spec.expose.api.host: is required",
		"{expose: {api: {type: Ingress, host: a.test, sourceCidrs: [10.0.0.0/8]}}}": "spec.expose.api.sourceCidrs: cannot be enforced",
		"{expose: {dashboards: {type: LoadBalancer}}}":                              "spec.expose.dashboards: which is off",
		"{dashboards: {replicas: 2}}":                                               "spec.dashboards.enabled: is needed",

		"{pools: [{name: nodes, nodes: 1}]}":                         "spec.pools[0].name: used twice",
		"{pools: [{name: discovery, nodes: 1}]}":                     "spec.pools[0].name: collide",
		"{pools: [{name: hot}]}":                                     "spec.pools[0].nodes: is required",
		"{pools: [{name: hot, nodes: 1, roles: [cluster_manager]}]}": "spec.pools[0].roles: only the first pool",
		"{poolName: " + strings.Repeat("a", 46) + "}":                "spec.poolName: the limit is 52",
		"{roles: [cluster_manager, data, warm]}":                     "spec.roles: node.search.cache.size",
		"{version: 2.19.1, roles: [cluster_manager, data, search]}":  "spec.roles: give search its own pool",
		"{env: [{name: _JAVA_OPTIONS, value: -Xmx30g}]}":             "spec.env[0].name: not allowed",
		"{placement: {tolerations: [{value: a}]}}":                   "spec.placement.tolerations[0]: needs a key",

		`{settings: {plugins.security.disabled: "true"}}`:    "spec.settings[plugins.security.disabled]: undo security",
		"{settings: {discovery.type: single-node}}":          "spec.settings[discovery.type]: break discovery",
		"{settings: {path.data: /tmp}}":                      "spec.settings[path.data]: off the volume",
		`{settings: {"a.b\nplugins": d}}`:                    `spec.settings[a.b\nplugins]: is not a setting's name`,
		"{settings: {node.attr.a: '${HOME}'}}":               "spec.settings[node.attr.a]: environment variable",
		"{settings: {search.max_buckets: 5}}":                `spec.settings[search.max_buckets]: write it as "5"`,
		"{env: [{name: DISABLE_SECURITY_PLUGIN, value: a}]}": "spec.env[0].name: not allowed",
		"{env: [{name: discovery.type, value: a}]}":          "spec.env[0].name: break discovery",
		`{plugins: ["a; rm -rf /"]}`:                         "spec.plugins[0]: a plugin name",
		`{plugins: ["https://a.test/a.zip'"]}`:               "spec.plugins[0]: no credentials, quotes or spaces",
		"{image: {name: 'registry.test/opensearch:3'}}":      "spec.image.name: no scheme, tag or digest",

		"{users: [{name: admin, indices: [a]}]}":                      "spec.users[0].name: reserved",
		"{users: [{name: a, indices: [a]}, {name: a, indices: [b]}]}": "spec.users[1].name: used twice",
		"{users: [{name: a, indices: [.opendistro_security]}]}":       "spec.users[0].indices[0]: does not start with a dot",
	} {
		t.Run(spec, func(t *testing.T) { offline(t).Create(xr(spec)).ExpectRefused(cause) })
	}
}

func TestOneAnswerListsEveryCause(t *testing.T) {
	offline(t).WithInput("{limit: {}}").Create(xr("{version: 3.2, nodes: 1, storage: {size: 20GB}, tls: {source: secret, adminSecretName: a, adminDn: [CN=a]}}")).
		ExpectRefused(`input.limit: did you mean "limits"`, "spec.nodes", "spec.storage.size", "spec.version", "spec.tls.secretName")
}

func TestANameThatCannotNameAClusterAsksForOne(t *testing.T) {
	longest := strings.Repeat("a", 41)
	offline(t).Create(object.Composite(v1alpha1.KindClaim, "shop/"+longest+"a", "storage: {size: 1Gi}")).ExpectRefused("spec.name: at most 41")
	offline(t).Create(object.Composite(v1alpha1.KindClaim, "shop/"+longest, "storage: {size: 1Gi}")).Reconcile().ExpectKeys("cluster", "record")
}

func TestInputPastALimitIsRefusedByName(t *testing.T) {
	list := func(n int, item string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
		}
		return strings.Join(items, ", ")
	}
	for cause, spec := range map[string]string{
		"spec.users: has 5000 items; the limit is 100":                 "{users: [" + list(5000, "{name: u#, indices: [a]}") + "]}",
		"spec.settings: has 513 entries; the limit is 512":             "{settings: {" + list(513, "node.attr.a#: b") + "}}",
		"spec.settings[a.b]: has 100000 characters; the limit is 4096": "{settings: {a.b: " + strings.Repeat("x", 100000) + "}}",
		"spec: the limit is 128 KiB":                                   "{settings: {" + list(40, "node.attr.a#: "+strings.Repeat("x", 4000)) + "}}",
	} {
		offline(t).Create(xr(spec)).ExpectRefused(cause)
	}
}

func TestAPasswordInAURLIsNotRepeated(t *testing.T) {
	p := offline(t).Create(xr("{plugins: ['https://user:hunter2@a.test/a.zip']}")).ExpectRefused("spec.plugins[0]")
	if strings.Contains(p.Response.String(), "hunter2") {
		t.Errorf("got %s", p.Fatal())
	}
}
