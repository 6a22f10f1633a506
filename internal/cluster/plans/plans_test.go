package plans_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const offer = `{revision: a, defaults: {plan: small, version: 3.4.0, settings: {a.b: one}}, plans: {
	preview: {nodes: 1, storage: {size: 5Gi, deleteWithCluster: true}},
	small: {resources: {requests: {memory: 2Gi}}, storage: {size: 10Gi}},
	large: {nodes: 5, resources: {requests: {memory: 8Gi}}, storage: {size: 50Gi}},
	fast: {storage: {size: 50Gi, storageClassName: fast-expandable}}}}`

func claim(t *testing.T, spec string) *sim.Plane {
	t.Helper()
	return shop.Live(t).WithInput(offer).Create(object.Composite(v1alpha1.KindClaim, "shop/search", spec))
}

func edit(p *sim.Plane, input string) *sim.Plane {
	object.Patch(p.Input, input)
	return p
}

func expect(t *testing.T, p *sim.Plane, want string) {
	t.Helper()
	at, status := func(path string) any { return shop.At(p, "cluster", "spec."+path) }, p.ExpectReady().Status()
	object.Equal(t, []any{
		status.Plan, status.Revision, status.Version, at("nodePools.0.replicas"), at("nodePools.0.resources.requests.memory"), at("nodePools.0.diskSize"),
		object.As[map[string]string](at("general.additionalConfig"))["a.b"],
	}, want)
}

func TestAPlanLiesBetweenTheDefaultsAndTheSpec(t *testing.T) {
	expect(t, claim(t, "{}").Run(), "[small, a, 3.4.0, 3, 2Gi, 10Gi, one]")
	expect(t, claim(t, "{plan: large, nodes: 4}").Run(), "[large, a, 3.4.0, 4, 8Gi, 50Gi, one]")
	claim(t, "{plan: huge}").ExpectRefused("spec.plan: use one of fast, large, preview, small")
	shop.Live(t).Create(shop.Claim("{plan: small}")).ExpectRefused("spec.plan: the platform has no plans")
	edit(claim(t, "{plan: large}"), "fixed: {plan: small}").ExpectRefused("spec.plan: the platform fixes this")
}

func TestANewPlanAppliesUnderTheUsualGuards(t *testing.T) {
	p := claim(t, "{plan: preview}").Run()
	// It brings none of the platform's other edits.
	edit(p, "defaults: {settings: {a.b: two}, version: 3.5.0}")
	expect(t, p.Edit("{plan: small}").Run(), "[small, a, 3.4.0, 3, 2Gi, 10Gi, one]")
	p.Edit("{plan: fast}").ExpectRefused("spec.storage.storageClassName: cannot change", "spec.plan: is changing from small to fast")
	object.Equal(t, p.Status().Plan, "small")
	expect(t, p.Edit("{plan: large}").Run(), "[large, a, 3.4.0, 5, 8Gi, 50Gi, one]")
	p.Edit("{plan: small}").ExpectRefused("spec.storage.size: cannot shrink", "spec.plan: is changing from large to small")
	expect(t, p.Edit("{plan: null}").Run(), "[large, a, 3.4.0, 5, 8Gi, 50Gi, one]")
	expect(t, p.Edit("{plan: small, storage: {size: 50Gi}}").Run(), "[small, a, 3.4.0, 3, 2Gi, 50Gi, one]")
}

func TestOnlyARevisionMovesARunningCluster(t *testing.T) {
	p := claim(t, "{}").Run()
	object.Equal(t, edit(p, "plans: {large: {nodes: 7}, small: {storage: {size: 20Gi}}}").Run().Status().Warnings, "null")
	edit(p, "{defaults: {plan: large, version: 3.5.0, settings: {a.b: two}}, plans: {small: {nodes: 4, resources: {requests: {memory: 3Gi}}}}}")
	expect(t, p.Run().ExpectWarning("has newer values"), "[small, a, 3.4.0, 3, 2Gi, 10Gi, one]")
	expect(t, edit(p, "revision: b").Run(), "[small, b, 3.5.0, 3, 3Gi, 10Gi, two]")
	object.Equal(t, len(p.ExpectWarning("spec.nodes is not set, so it stays 3").Status().Warnings), "1")

	expect(t, edit(p, "{revision: c, defaults: {version: 3.4.0}, plans: {small: null}}").Run().ExpectWarning("no longer offers plan small"), "[small, c, 3.5.0, 3, 3Gi, 10Gi, two]")
	edit(p, "{revision: d, defaults: {heap: 8Gi}}").ExpectRefused("spec.heap", `input.revision: has changed to "d"`)
}

func TestARevisionRaisesOnlyAVersionThatThePlatformGave(t *testing.T) {
	p := edit(claim(t, "{version: 3.3.0}").Run(), "{revision: b, defaults: {version: 3.5.0}}").Run()
	expect(t, p, "[small, b, 3.3.0, 3, 2Gi, 10Gi, one]")
	expect(t, p.Edit("{version: null}").Run(), "[small, b, 3.3.0, 3, 2Gi, 10Gi, one]")

	expect(t, edit(p, "{revision: c, defaults: {version: 3.5.1}}").Run(), "[small, c, 3.3.0, 3, 2Gi, 10Gi, one]")
	expect(t, edit(p, "{revision: d, defaults: {version: 3.3.1}}").Run(), "[small, d, 3.3.1, 3, 2Gi, 10Gi, one]")

	// One that no node could start is undone by the next revision.
	edit(p.Edit("{skipTrial: true}"), "{revision: e, defaults: {version: "+standin.MissingVersion+"}}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonImagePullFailed)
	expect(t, edit(p, "{revision: f, defaults: {version: 3.3.1}}").Run(), "[small, f, 3.3.1, 3, 2Gi, 10Gi, one]")
}

func TestARevisionReachesThePlatformsPools(t *testing.T) {
	p := edit(claim(t, "{}"), "plans: {small: {pools: [{name: a, nodes: 1}]}}").Run()
	edit(p, "{revision: b, plans: {small: {pools: [{name: a, nodes: 2, resources: {limits: {memory: 4Gi}}}]}}}").Run().ExpectReady()
	object.Equal(t, []any{shop.At(p, "cluster", "spec.nodePools.1.replicas"), shop.At(p, "cluster", "spec.nodePools.1.resources.limits.memory")}, "[1, 4Gi]")
}

func TestNoEditOfThePlatformMakesVolumesDisposable(t *testing.T) {
	p := claim(t, "{storage: {deleteWithCluster: true}}").Run()
	edit(p, "{revision: b, defaults: {storage: {deleteWithCluster: true}}, plans: {small: {storage: {deleteWithCluster: true}}}}").Run().Edit("{storage: null}").Run().ExpectReady()
	for range 2 {
		if p.DeleteXR(); p.Get("PersistentVolumeClaim shop/data-search-nodes-0") == nil || p.Get("Secret shop/search-record") == nil {
			t.Fatal("the volumes or the record went")
		}
		expect(t, p.Create(object.Composite(v1alpha1.KindClaim, "shop/search", "{}")).Run(), "[small, b, 3.4.0, 3, 2Gi, 10Gi, one]")
	}
}

func TestAPlansBasePathIsAPrefix(t *testing.T) {
	p := edit(claim(t, "{}"), "plans: {small: {snapshots: {bucket: backups, basePath: all, credentialsSecret: {name: s3}}}}").Run().ExpectReady()
	object.Equal(t, shop.At(p, "cluster", "spec.general.snapshotRepositories.0.settings.base_path"), "all/shop/search")
}

func TestTotalsCountDashboardsAndLeavers(t *testing.T) {
	const limits = "limits: {maxCPU: 1500m, maxTotalMemory: 10Gi, maxTotalStorage: 50Gi}"
	for spec, cause := range map[string]string{
		"{resources: {requests: {cpu: 2}}}":                                 "spec.resources.requests.cpu: 2 is more than the platform's limit of 1500m",
		"{dashboards: {enabled: true, resources: {limits: {cpu: 2}}}}":      "spec.dashboards.resources.limits.cpu",
		"{pools: [{name: a, nodes: 1, resources: {limits: {cpu: 1600m}}}]}": "spec.pools[0].resources.limits.cpu",
		"{dashboards: {enabled: true, replicas: 5}}":                        "spec.resources: 11Gi of memory in all",
		"{pools: [{name: a, nodes: 1, storage: {size: 21Gi}}]}":             "spec.storage: 51Gi of storage in all",
	} {
		shop.Live(t).WithInput("{" + limits + "}").Create(shop.Claim(spec)).ExpectRefused(cause)
	}
	p := shop.Live(t).WithInput("{" + limits + "}").Create(shop.Claim("{pools: [{name: a, nodes: 2}]}")).Run().ExpectReady()
	p.Edit("{pools: [{name: a, nodes: 0}, {name: b, nodes: 2}]}").ExpectRefused("spec.resources: with the nodes that have yet to leave", "spec.storage: 70Gi")
	edit(p.Edit("{pools: [{name: a, nodes: 2}]}"), "limits: {maxTotalMemory: 1Gi}").Run().ExpectReady().ExpectWarning("10Gi of memory in all")
}

func TestInWavesOnlyAClusterThatIsMovedTakesARevision(t *testing.T) {
	for kind, pin := range map[string]string{v1alpha1.KindClaim: "{compositionUpdatePolicy: Manual}", v1alpha1.KindInstance: "{crossplane: {compositionUpdatePolicy: Manual}}"} {
		p := shop.Live(t).WithInput(offer).Create(shop.Composite(kind, "{}")).Run()
		expect(t, edit(p, "{waves: true, revision: b, defaults: {version: 3.5.0}}").Run().ExpectWarning("has newer values"), "[small, a, 3.4.0, 3, 2Gi, 10Gi, one]")
		expect(t, p.Edit(pin).Run(), "[small, b, 3.5.0, 3, 2Gi, 10Gi, one]")
	}
}
