package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/schemas"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

var (
	edits = []string{
		"{profile: production}", "{profile: development}", "{version: 2.19.1}", "{version: 3.3.0}", "{version: 5.0.0}", "{version: 3.2}", "{version: null}",
		"{nodes: 3}", "{nodes: 5}", "{nodes: 0}", "{name: other}", "{namespace: kube-system}", "{namespace: null}", "{poolName: main}",
		"{lifecycle: owned-delete, namespace: own}", "{lifecycle: external-delete}", "{lifecycle: external-retain}", "{adopt: true}",
		"{storage: {size: 5Gi}}", "{storage: {size: 1.5Ti}}", "{storage: {storageClassName: fixed}}", "{storage: null}", "{storage: big}",
		"{roles: [cluster_manager]}", "{roles: [cluster_manager, data]}", "{pools: []}", "{pools: [{name: hot, nodes: 2}]}", "{pools: [{name: hot, nodes: 2, roles: [ingest]}]}", "{pools: [{name: hot, nodes: 0}, {name: front, nodes: 1, roles: []}]}",
		"{resources: {limits: {cpu: 200m, memory: 8Gi}}}", "{podDisruptionBudget: {minAvailable: 50%, maxUnavailable: null}}", "{podDisruptionBudget: {maxUnavailable: 1}}",
		"{placement: {nodeSelector: {a: b}, tolerations: [{operator: Exists}], spreadAcrossZones: true}}", "{podSecurity: restricted}", "{podSecurity: privileged}",
		"{adminCredentialsSecret: {name: evidence-admin-credentials}}", "{adminCredentialsSecret: {name: snapshot-credentials}}", "{adminCredentialsSecret: null}",
		"{tls: {source: cert-manager, issuerName: ca, issuerKind: Issuer, issueAdminCertificate: true}}", "{tls: null}",
		"{tls: {source: secret, secretName: absent, adminSecretName: evidence-admin-tls, adminDn: [CN=opensearch-admin]}}",
		"{snapshots: {bucket: backups, credentialsSecret: {name: snapshot-credentials}, schedule: '@daily'}}", "{snapshots: null}", "{restore: {}}", "{restore: null}",
		"{snapshots: {recover: true}}", "{snapshots: {enabled: false}}", "{restore: {prefix: old-}}",
		"{monitoring: true}", "{monitoring: false}", "{deletionProtection: true}", "{deletionProtection: false}", "{networkPolicy: {enabled: true, egressCidrs: [10.0.0.0/8]}}",
		"{dashboards: {enabled: true}}", "{dashboards: null}", "{expose: {api: {type: LoadBalancer}}}", "{expose: {api: {type: Ingress, host: search.a.test}}}",
		"{settings: {a.b: 'c: d'}}", "{plugins: [analysis-icu]}", "{env: [{name: A, value: b}]}", "{misspelt: true}",
		"{users: [{name: app, indices: [a]}]}", "{users: [{name: app, indices: [a], passwordSecret: {name: evidence-admin-credentials}}]}", "{users: []}",
		"{sso: {issuerURL: 'https://login.test', clientID: a, clientSecret: {name: snapshot-credentials, key: secretKey}}, groups: [{name: a, indices: [a]}]}", "{sso: null}",
		"{indexTemplates: [{name: a, patterns: [a*], dataStream: true, template: {settings: {a: b}}, retention: {deleteAfter: 2w}}]}", "{files: [{name: a, configMap: absent}]}",
		"{nodes: 1}", "{stopped: true}", "{stopped: false}", "{plan: large}", "{heap: 60%}", "{podMetadata: {labels: {team: a}}}", "{storage: {deleteWithCluster: true}}",
		"{expose: {api: {type: Gateway, host: search.a.test, gateway: {name: a}}}}",
	}
	inputs = []string{
		"{}", "defaults: {version: 3.5.0, nodes: 7, storage: {size: 1Gi}}", "fixed: {nodes: 4}", "limits: {maxNodes: 3}", "diagnostics: {pods: false}", "misspelt: true",
		"{revision: a, defaults: {version: 3.5.0}, plans: {large: {nodes: 5, storage: {size: 20Gi}}}}",
	}
	states = []string{"cluster-ready", "cluster-red", "cluster-starting", "cluster-upgrading", "cluster-missing-secret"}
	junk   = []string{"null", "true", "-1", "1e30", "''", "text", "[]", "[null]", "[[a]]", "{}", "{a: b}"}
)

// mangle replaces one value, anywhere in a tree.
func mangle(t *rapid.T, value any) any {
	descend := rapid.IntRange(0, 5).Draw(t, "descend") > 0
	if fields, ok := value.(map[string]any); ok && descend && len(fields) > 0 {
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(fields))).Draw(t, "field")
		fields[name] = mangle(t, fields[name])
		return fields
	}
	if items, ok := value.([]any); ok && descend && len(items) > 0 {
		i := rapid.IntRange(0, len(items)-1).Draw(t, "item")
		items[i] = mangle(t, items[i])
		return items
	}
	return object.Value(rapid.SampledFrom(junk).Draw(t, "junk"))
}

func anyCluster(t *rapid.T) *sim.Plane {
	kind := rapid.SampledFrom([]string{v1alpha1.KindCluster, v1alpha1.KindClaim, v1alpha1.KindInstance}).Draw(t, "kind")
	p := sim.Live(t, seeded()).Add(sim.Installation("opensearch-operator", "{}")).Add(standin.ProductionSecrets("shop")...)
	p.Watching = rapid.Bool().Draw(t, "Crossplane 2.4")
	p.Create(object.Composite(kind, "shop/search", "{namespace: shop, lifecycle: external-retain, storage: {size: 10Gi}}"))
	p.TryEdit(rapid.SampledFrom([]string{"{}", "{nodes: 5}", "{pools: [{name: hot, nodes: 2}]}"}).Draw(t, "size"))
	for _, edit := range rapid.SliceOfN(rapid.SampledFrom(edits), 0, 4).Draw(t, "spec") {
		p.TryEdit(edit)
	}
	return p.Run()
}

func secretValues(p *sim.Plane) []string {
	var values []string
	for _, id := range slices.DeleteFunc(p.IDs(), func(id string) bool { return !strings.HasPrefix(id, "Secret ") }) {
		for key, value := range object.Data(p.Get(id)) {
			if key == "password" || key == "secretKey" || key == "accessKey" {
				values = append(values, value, base64.StdEncoding.EncodeToString([]byte(value)))
			}
		}
	}
	return append(values, "PRIVATE KEY")
}

func expectNoLeak(t *rapid.T, p *sim.Plane) {
	public := []any{p.Response.GetConditions(), p.Response.GetResults(), p.Response.GetRequirements(), p.Request.GetContext(), p.Response.GetContext(), p.Status()}
	for _, key := range p.DesiredKeys() {
		if o := p.Desired(key); o.GetKind() != "Secret" {
			public = append(public, o)
		} else if public = append(public, o.Object["metadata"]); strings.Contains(fmt.Sprint(object.Data(o)), "PRIVATE KEY") {
			t.Fatalf("%s has a private key", key)
		}
	}
	text := string(object.Must(json.Marshal(public)))
	for _, value := range secretValues(p) {
		if strings.Contains(text, value) {
			t.Fatalf("%q leaked", value)
		}
	}
}

func TestUndoingARefusedEditAlwaysWorks(t *testing.T) {
	t.Parallel()
	object.Property(t, func(t *rapid.T) {
		p := anyCluster(t)
		xr, before := p.XR.DeepCopy(), p.Status()
		if p.Edit(rapid.SampledFrom(edits).Draw(t, "edit")).Call().Problems() == nil {
			return
		}
		p.Run().XR = xr
		if diff := cmp.Diff(before, p.Run().Status()); diff != "" {
			t.Fatalf("-before +after:\n%s", diff)
		}
	})
}

func TestAMangledObservationDropsNothing(t *testing.T) {
	t.Parallel()
	object.Property(t, func(t *rapid.T) {
		p := sim.Live(t, seeded()).Add(object.Secret("shop/s3-keys", "accessKey", "a", "secretKey", "b"))
		p.Example(rapid.SampledFrom([]string{"application", "backup", "restore", "dashboards", "operator", "olm", "bootstrap"}).Draw(t, "example")).Run()
		for range 5 {
			o := p.Composed(rapid.SampledFrom(p.Keys()).Draw(t, "key"))
			part := rapid.SampledFrom([]string{"spec", "status", "data"}).Draw(t, "part")
			o.Object[part] = mangle(t, o.Object[part])
			if p.Call().Fatal() != "" || slices.ContainsFunc(p.Keys(), func(key string) bool { return p.Desired(key) == nil && p.Composed(key) != p.Job("watch") }) {
				t.Fatalf("observed %q, but got %q %s", p.Keys(), p.DesiredKeys(), p.Fatal())
			}
		}
	})
}

func TestTheXRDRefusesNothingThatTheFunctionAccepts(t *testing.T) {
	t.Parallel()
	object.Property(t, func(t *rapid.T) {
		example := rapid.SampledFrom(sim.Examples()).Draw(t, "example")
		applied := object.Read("example", example, "xr.yaml")[0]
		for range 12 {
			candidate := applied.DeepCopy()
			if rapid.Bool().Draw(t, "mangle") {
				candidate.Object["spec"] = mangle(t, candidate.Object["spec"])
			} else {
				object.Patch(candidate, "spec: "+rapid.SampledFrom(edits).Draw(t, "edit"))
			}
			if sim.Offline(t, seeded()).Example(example).Create(candidate).Call().Fatal() != "" {
				continue
			}
			if err := schemas.Validate(candidate); err != nil {
				t.Fatalf("the function accepts %v, but the XRD says: %v", candidate.Object["spec"], err)
			}
			applied = candidate
		}
	})
}
