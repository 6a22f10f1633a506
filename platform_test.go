package main

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

const strictInput = `{defaults: {storage: {storageClassName: fast-expandable}, image: {name: registry.test/ours}}, claims: {allow: [expose, expose.annotations]},
	fixed: {deletionProtection: true, placement: {nodeSelector: {tier: search}}, settings: {a.b: c}},
	limits: {maxNodes: 6, maxMemory: 4Gi, maxStorage: 20Gi, versions: [3.5.x], storageClasses: [fast-expandable], domains: [shop.test]}}`

var (
	greedyEdits = []string{
		"{nodes: 3}", "{nodes: 6}", "{nodes: 7}", "{nodes: 3, pools: [{name: a, nodes: 3}]}", "{nodes: 3, pools: [{name: a, nodes: 0}, {name: b, nodes: 3}]}",
		"{nodes: null, pools: null, storage: null}", "{version: 3.6.0}", "{storage: {size: 1Ti}}", "{resources: {requests: {memory: 8Gi}}}", "{image: {name: registry.test/mine}}",
		"{deletionProtection: false}", "{env: [{name: a.b, value: d}]}", "{env: [{name: LD_AUDIT, value: a}]}", "{placement: {tolerations: [{operator: Exists}]}}", "{adopt: true}",
		"{pools: [{name: a, nodes: 1, placement: {nodeSelector: {tier: gpu}}}]}", "{pools: [{name: a, nodes: 1, settings: {a.b: d}}]}", "{pools: [{name: a, nodes: 1, storage: {storageClassName: fixed}}]}",
		"{expose: {api: {type: Ingress, host: a.shop.test, annotations: {nginx.ingress.kubernetes.io/server-alias: bank.test}}}}",
	}
	forgeries = [][2]string{
		{"3.5.0", "5.0.0"},
		{`"replicas":3`, `"replicas":9`},
		{`"nodes":3`, `"nodes":9`},
		{"10Gi", "1Ti"},
		{"2Gi", "64Gi"},
		{"fast-expandable", "fixed"},
		{`,"storageClassName":"fast-expandable"`, ""},
		{"registry.test/ours", "registry.test/mine"},
		{`"tier":"search"`, `"tier":"gpu"`},
		{`"deletionProtection":true`, `"deletionProtection":false`},
	}
)

// expectWithinBounds reads strictInput off what would run.
func expectWithinBounds(t *rapid.T, p *sim.Plane) {
	if p.Composed("cluster") == nil {
		return
	}
	spec, aliases := operated(p).Spec, fmt.Sprint(object.At(p.Composed("api-ingress"), "metadata.annotations"))
	if spec.Replicas() > 6 || spec.General.Image != "registry.test/ours:3.5.0" || spec.General.AdditionalConfig["a.b"] != "c" || strings.Contains(aliases, "bank.test") {
		t.Fatalf("%d nodes run with %+v and %s", spec.Replicas(), spec.General, aliases)
	}
	for _, pool := range spec.NodePools {
		tooLarge := new(resource.MustParse(pool.Resources.Limits["memory"])).Value() > 4<<30 || bytesIn(pool) > 20<<30
		misplaced := pool.NodeSelector["tier"] != "search" || len(pool.Tolerations) > 0 || pool.Persistence.PVC.StorageClass != "fast-expandable"
		if pool.Replicas > 0 && (tooLarge || misplaced || len(shop.Env(p))+len(pool.AdditionalConfig) > 0) {
			t.Fatalf("%+v runs", pool)
		}
	}
}

func TestNoEditOfAClaimOrItsSecretsBreaksThePlatformsInput(t *testing.T) {
	t.Parallel()
	object.Property(t, func(t *rapid.T) {
		p := shop.Live(t).WithInput(strictInput).Create(shop.Claim(rapid.SampledFrom([]string{"{}", "{pools: [{name: a, nodes: 3}]}"}).Draw(t, "spec"))).Run().ExpectReady()
		p.Watch = func() { expectWithinBounds(t, p) }
		for range rapid.IntRange(1, 5).Draw(t, "steps") {
			accepted, protected := p.XR.DeepCopy().Object["spec"], p.Composed("claim-protection") != nil
			if rapid.Bool().Draw(t, "forge") {
				forgery := rapid.SampledFrom(forgeries).Draw(t, "forgery")
				shop.Forge(shop.Forge(p, "record.json", forgery[0], forgery[1]), "applied.json", forgery[0], forgery[1])
			} else {
				p.Edit(rapid.SampledFrom(greedyEdits).Draw(t, "edit"))
			}
			switch event := rapid.SampledFrom([]string{"none", "cluster deleted", "claim re-created", "yellow"}).Draw(t, "event"); {
			case event == "claim re-created":
				p.DeleteXR().Create(object.Composite(v1alpha1.KindClaim, "shop/search", "{}"))
				accepted, protected = p.XR.DeepCopy().Object["spec"], false
			case p.Composed("cluster") == nil:
			case event == "cluster deleted":
				p.Delete("OpenSearchCluster shop/search")
			case event == "yellow":
				object.Patch(p.Composed("cluster"), "status: {health: yellow}")
			}
			if p.Settle(); protected && p.Composed("claim-protection") == nil {
				t.Fatal("the protection was dropped")
			}
			if p.Problems() != nil {
				p.XR.Object["spec"] = accepted
			}
			p.Run()
		}
	})
}

func TestAClusterAlwaysFitsTheOperatorThatRuns(t *testing.T) {
	t.Parallel()
	installationEdits := []string{"{namespace: other}", "{podSecurity: restricted}", "{podSecurity: baseline}", "{watchNamespaces: [bank]}", "{watchNamespaces: [shop]}", "{installer: olm}", "{misspelt: true}", "{misspelt: null, namespace: ops}"}
	object.Property(t, func(t *rapid.T) {
		p := sim.Live(t, seeded())
		installed := p.Beside(seeded(), object.Composite(v1alpha1.KindOperator, "opensearch-operator", "{namespace: ops}")).Run()
		values := func() string { return fmt.Sprint(object.At(installed.Composed("helm-release"), "spec.values.manager")) }
		edit := func() {
			for _, edit := range rapid.SliceOfN(rapid.SampledFrom(installationEdits), 1, 3).Draw(t, "edits") {
				installed.Edit(edit).Run()
			}
		}
		if edit(); strings.Contains(values(), "bank") {
			return
		}
		p.Create(shop.Claim("{networkPolicy: {enabled: true}}")).Run().ExpectReady()
		restricted := shop.At(p, "cluster", "spec.general.securityContext") != nil
		if restricted != strings.Contains(values(), "SKIP_INIT") {
			t.Fatalf("restricted is %t under an operator with %s", restricted, values())
		}
		edit()
		admitted := fmt.Sprint(shop.At(p.Run().ExpectReady(), "network-policy", "spec.ingress.1.from"))
		if strings.Contains(values(), "bank") || restricted && !strings.Contains(values(), "SKIP_INIT") || !strings.Contains(admitted, "name:ops") || p.Composed("operator-usage") == nil {
			t.Fatalf("the operator has %s, and the cluster admits %s and has %q", values(), admitted, p.Keys())
		}
	})
}
