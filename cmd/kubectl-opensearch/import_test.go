package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/internal/importer"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const (
	managers = "component: main, replicas: 3, diskSize: 10Gi, roles: [master, data]"
	hot      = "component: hot, replicas: 2, diskSize: 10Gi, roles: [data]"
)

func existing(patch string) *object.Object {
	return object.Patch(object.New("opensearch.org/v1", "OpenSearchCluster", "shop/search", `spec: {general: {serviceName: search, version: 3.1.0},
		security: {tls: {transport: {generate: true, perNode: true}, http: {generate: true}}}, nodePools: [{%s}]}`, managers), "spec: "+patch)
}

func TestAnImportedClaimIsTheShortestThatAdopts(t *testing.T) {
	for patch, want := range map[string]string{
		"{}": "{}",
		"{general: {additionalConfig: {a.b: '\"c d\"'}, pluginsList: [analysis-icu]}}":                                                  "{settings: {a.b: c d}, plugins: [analysis-icu]}",
		"{nodePools: [{" + managers + ", jvm: -Xmx2G -Xms2G, resources: {requests: {memory: 4Gi, cpu: 500m}, limits: {memory: 4Gi}}}]}": "{resources: {requests: {memory: 4Gi}}}",
		"{nodePools: [{" + managers + ", jvm: -Xmx1200M, pdb: {enable: true, maxUnavailable: 1}}]}":                                     "{heap: 1200Mi, podDisruptionBudget: {maxUnavailable: 1}}",
		"{nodePools: [{" + hot + ", additionalConfig: {node.attr.t: hot}}, {" + managers + ", tolerations: [{key: a, operator: Exists}], additionalConfig: {node.attr.t: cold}}]}": `{
			placement: {tolerations: [{key: a, operator: Exists}]}, settings: {node.attr.t: cold}, pools: [{name: hot, nodes: 2, placement: {tolerations: []}, settings: {node.attr.t: hot}}]}`,
		"{nodePools: [{" + managers + "}, {component: front, replicas: 1, diskSize: 10Gi, roles: [coordinating]}]}": "{pools: [{name: front, nodes: 1, roles: []}]}",
		"{nodePools: [{" + managers + ", resources: {requests: {memory: 128Gi}}}]}":                                 "{heap: 64Gi, resources: {requests: {memory: 128Gi}}}",
		"{dashboards: {enable: true, replicas: 2, version: 3.1.0}}":                                                 "{dashboards: {enabled: true, replicas: 2}}",
		`{general: {pluginsList: [repository-s3], snapshotRepositories: [{name: snapshots, type: s3, settings: {bucket: backups, base_path: shop/old}}],
			keystore: [{secret: {name: s3}, keyMappings: {accessKey: s3.client.default.access_key, secretKey: s3.client.default.secret_key}}]}}`: "{snapshots: {bucket: backups, basePath: shop/old, credentialsSecret: {name: s3}}}",
	} {
		t.Run(patch, func(t *testing.T) {
			cluster := existing(patch)
			claim := object.Must(manifest.Parse([]byte(kubectl(t, text(cluster), "import", "-f", "-").Expect(t, 0).Out)))[0]
			manifest.AssumeRunning(cluster)
			if p := shop.Live(t).Add(cluster).Add(standin.Volumes(cluster)...).Create(claim).Settle(); p.Problems() != nil || p.Composed("cluster") == nil {
				t.Errorf("it was not adopted: %s", p.Status().Message)
			}
			object.Equal(t, object.Patch(claim, "spec: {adopt: null}").Object["spec"], want)
		})
	}
}

func TestWhatCannotBeCarriedOverIsListedWithItsValue(t *testing.T) {
	for patch, want := range map[string]string{
		"{general: {drainDataNodes: true}}":                                                                                "spec.general.drainDataNodes: true\n    a restart here moves no shard",
		"{general: {additionalConfig: {http.port: '9201'}}}":                                                               "http.port: \"9201\"\n    change it there first, since a claim would be refused: spec.settings[http.port]: is not allowed",
		"{nodePools: [{" + managers + ", env: [{name: DB_LOGIN, value: hunter2}]}]}":                                       "\"value\":(hidden)}\n    it may hold a secret",
		"{nodePools: [{" + managers + ", resources: {requests: {memory: 512Mi}}}]}":                                        "requests.memory: \"512Mi\"\n    change it there first, since a claim would be refused",
		"{nodePools: [{" + managers + ", nodeSelector: {role: manager}}, {" + hot + "}]}":                                  "nodeSelector.role: \"manager\"\n    spec.placement.nodeSelector cannot say this, or would say it of every pool",
		"{general: {serviceAccount: own}}":                                                                                 "ask the platform to add \"serviceAccountName\" to claims.allow",
		"{general: {version: 2.11.0}, security: null}":                                                                     "turning TLS on",
		"{nodePools: [{" + managers + ", persistence: {pvc: {storageClass: '', accessModes: [ReadWriteOnce]}}}]}":          "pvc.storageClass: \"\"",
		"{general: {podSecurityContext: {runAsUser: 0}}}":                                                                  "podSecurityContext: {\"runAsUser\":0}",
		"{dashboards: {enable: true, replicas: 0}}":                                                                        "spec.dashboards.replicas: 0",
		"{dashboards: {enable: true, version: 3.1.0, additionalConfig: {opensearch.customHeaders.X-Auth: Basic hunter2}}}": "if it does, remove it there first",
		"{nodePools: []}": "has never formed",
		"{general: {pluginsList: ['https://files.test/a.zip?Signature=hunter2']}}":                                                                         "from a URL with none",
		"{general: {pluginsList: ['https://me:hunter2@files.test/a.zip']}}":                                                                                "from a URL with none",
		"{general: {snapshotRepositories: [{name: a, type: s3, settings: {bucket: backups, base_path: a, endpoint: 'https://me:hunter2@store.test'}}]}}":   "(hidden)",
		"{general: {snapshotRepositories: [{name: a, type: s3, settings: {bucket: backups, base_path: a, endpoint: 'https://store.test/?key=hunter2'}}]}}": "(hidden)",
	} {
		t.Run(patch, func(t *testing.T) {
			if got := kubectl(t, text(existing(patch)), "import", "-f", "-").Expect(t, exitNo, want, "adopt: true"); strings.Contains(got.Out+got.Err, "hunter2") {
				t.Errorf("a secret was printed: %v", got)
			}
		})
	}
}

func TestTheLegacyGroupIsImportedWithItsOneStep(t *testing.T) {
	legacy := existing("{}")
	legacy.SetAPIVersion("opensearch.opster.io/v1")
	var results []importer.Result
	object.Check(json.Unmarshal([]byte(kubectl(t, text(legacy), "import", "-f", "-", "-o", "json", "--kind", "instance").Expect(t, exitNo, "delete the legacy object").Out), &results))
	object.Equal(t, []any{results[0].Claim.GetKind(), results[0].Claim.Object["spec"], len(results[0].Obstacles)}, "[OpenSearchInstance, {adopt: true}, 1]")
}

func TestAnImportKeepsWhatThePlatformsDefaultsWouldChange(t *testing.T) {
	platform := input(t, "defaults: {monitoring: true, resources: {requests: {memory: 8Gi}}}")
	got := kubectl(t, text(existing("{nodePools: [{"+managers+", resources: {requests: {memory: 2Gi}}}]}")), "import", "-f", "-", "--input", platform).Expect(t, 0)
	object.Equal(t, object.Must(manifest.Parse([]byte(got.Out)))[0].Object["spec"], "{adopt: true, monitoring: false, resources: {requests: {memory: 2Gi}}}")
}

func TestWhatAdoptionAddsIsTold(t *testing.T) {
	got := kubectl(t, text(existing("{}")), "import", "-f", "-").Expect(t, 0)
	object.Equal(t, strings.Split(got.Err, "\n  ")[1:], `['spec.nodePools[main].resources.limits.memory: "2Gi"', 'spec.nodePools[main].resources.requests.cpu: "500m"', "spec.nodePools[main].resources.requests.memory: \"2Gi\"\n"]`)
	kubectl(t, got.Out+text(existing("{}")), "preview", "--local", "-f", "-").Expect(t, 0, "adopts the cluster; restarts 3 nodes", `spec.nodePools[main].resources.limits.memory: "2Gi"`)
}

func TestSettingsThatLackTheirQuotesAreImportedAsText(t *testing.T) {
	kubectl(t, text(existing("{general: {additionalConfig: {a.b: 5, c.d: true}}}")), "import", "-f", "-").Expect(t, 0, `a.b: "5"`, `c.d: "true"`)
}

func TestAnImportTakesNoPolicyAndNoPrivilegeFromThePlatformsProfile(t *testing.T) {
	cluster, platform := text(existing("{general: {setVMMaxMapCount: false}}")), input(t, "defaults: {profile: production}")
	kubectl(t, cluster, "import", "-f", "-", "--input", platform).Expect(t, 0, "podSecurity: baseline", "networkPolicy:\n    enabled: false")
	kubectl(t, cluster+text(shop.Claim("{adopt: true}")), "preview", "--local", "-f", "-", "--input", platform).Expect(t, 0, "setVMMaxMapCount: false -> true", "+ NetworkPolicy")
}
