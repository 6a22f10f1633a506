package operator_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/operator"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const (
	installing = v1alpha1.PhaseInstalling
	failed     = v1alpha1.PhaseFailed
)

func xr(spec string) *object.Object {
	return object.Patch(object.Composite(v1alpha1.KindOperator, "opensearch-operator", spec), "metadata: {creationTimestamp: '2026-02-01T00:00:00Z'}")
}

func offline(t *testing.T) *sim.Plane { return sim.Offline(t, sim.Of(operator.Compose)) }

func live(t *testing.T) *sim.Plane { return sim.Live(t, sim.Of(operator.Compose)) }

func running(t *testing.T, spec string) *sim.Plane {
	t.Helper()
	return live(t).Create(xr(spec)).Run().ExpectReady()
}

func values(p *sim.Plane) any { return object.At(p.Composed("helm-release"), "spec.values") }

func TestEveryRecordingHasAUsefulStatus(t *testing.T) {
	for _, c := range []struct {
		recording, version string
		phase              v1alpha1.Phase
		reason             v1alpha1.Reason
		message            string
	}{
		{"release-ready", "3.0.2", v1alpha1.PhaseReady, v1alpha1.ReasonAvailable, "3.0.2 runs in namespace ops"},
		{"release-failed-no-cert-manager", "", failed, v1alpha1.ReasonReleaseFailed, `no matches for kind "Certificate"`},
		{"release-failed-timeout", "", failed, v1alpha1.ReasonReleaseFailed, "timeout waiting for"},
		{"release-installing-after-failure", "", installing, v1alpha1.ReasonInstalling, "Running 'install' action"},
		{"release-unknown-version", "3.0.2", failed, v1alpha1.ReasonChartUnavailable, "version matching '9.9.9'"},
	} {
		t.Run(c.recording, func(t *testing.T) {
			recorded := standin.Recorded(c.recording)
			p := offline(t).Create(xr("{namespace: ops, version: "+object.Text(recorded, "spec.chart.spec.version")+"}")).Observe("helm-release", recorded)
			object.Equal(t, p.Reconcile().Expect(c.phase, c.reason, c.message).Status().Version, "'"+c.version+"'")
		})
	}
}

func TestOnlyTheCurrentGenerationCounts(t *testing.T) {
	for patch, want := range map[string]v1alpha1.Reason{
		"metadata: {generation: 3}":                          v1alpha1.ReasonInstalling,
		"{metadata: {generation: 3}, spec: {suspend: true}}": v1alpha1.ReasonReleaseSuspended,
		"status: {history: [{version: 1, status: deployed, chartVersion: 3.0.1}, {version: 2, status: failed, chartVersion: 3.0.2}]}": v1alpha1.ReasonInstalling,
		`status: {conditions: [{type: Stalled, status: "True", reason: RetriesExceeded}]}`:                                            v1alpha1.ReasonReleaseFailed,
		`status: {conditions: [{type: Ready, status: "False", reason: RollbackSucceeded}]}`:                                           v1alpha1.ReasonReleaseFailed,
		`status: {conditions: [{type: Ready, status: Unknown}, {type: Released, status: "False"}]}`:                                   v1alpha1.ReasonReleaseFailed,
		`status: {conditions: [{type: Ready, status: "False", reason: SourceNotReady, message: not reconciled}]}`:                     v1alpha1.ReasonWaitingForChart,
	} {
		p := running(t, "{version: 3.0.2}")
		object.Patch(p.Composed("helm-release"), patch)
		if got := p.Call().Status(); got.Reason != want {
			t.Errorf("with %s, got %s (%s), want %s", patch, got.Reason, got.Message, want)
		}
	}
}

func TestBadSpecsAreRefused(t *testing.T) {
	for spec, cause := range map[string]string{
		"{version: 2.8.0}":                                                          "spec.version: 3.0.0 or later",
		"{version: 3.0}":                                                            `spec.version: write it as "3.0.0"`,
		"{repositoryUrl: 'https://a.test'}":                                         `spec.repositoryUrl: did you mean "repositoryURL"`,
		"{olm: {channel: a}}":                                                       "spec.olm: needs installer olm",
		"{installer: olm, version: 3.0.2}":                                          "spec.version: concerns the Helm chart",
		"{customValues: {installCRDs: false}}":                                      "spec.customValues.installCRDs: every cluster depends",
		"{customValues: {webhook: {enabled: true}}}":                                "spec.customValues.webhook.enabled: is set by spec.webhook",
		"{customValues: {useRoleBindings: true}}":                                   "spec.customValues.useRoleBindings: own namespace alone",
		"{customValues: {manager: {watchNamespace: a}}}":                            "spec.customValues.manager.watchNamespace: spec.watchNamespaces",
		"{webhook: true, customValues: {webhook: {certManager: {enabled: false}}}}": "spec.customValues.webhook.certManager.enabled: no certificate",
		"{customValues: {a: " + strings.Repeat("a", 70000) + "}}":                   "spec.customValues: the limit is 64 KiB",
	} {
		t.Run(cause, func(t *testing.T) { offline(t).Create(xr(spec)).ExpectRefused(cause) })
	}
}

func TestCustomValuesMergeWithOurs(t *testing.T) {
	p := running(t, "{podSecurity: restricted, watchNamespaces: [b, a], customValues: {manager: {loglevel: debug, extraEnv: [{name: A, value: b}]}, webhook: {enabled: false}}}")
	object.Equal(t, values(p), `{fullnameOverride: opensearch-operator, installCRDs: true, webhook: {enabled: false},
		securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
		manager: {loglevel: debug, watchNamespace: "a,b", extraEnv: [{name: A, value: b}, {name: SKIP_INIT_CONTAINER, value: "true"}],
			securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}}`)
}

func TestNoEditUninstallsOrAbandons(t *testing.T) {
	cluster := object.New("opensearch.org/v1", "OpenSearchCluster", "shop/search", "spec: {general: {podSecurityContext: {runAsNonRoot: true}}}")
	for edit, cause := range map[string]string{
		"{namespace: other}":          "spec.namespace: would uninstall",
		"{createNamespace: false}":    "spec.createNamespace: would be deleted",
		"{installer: olm}":            "spec.installer: would uninstall",
		"{repositoryName: other}":     "spec.repositoryName: cannot change",
		"{repositoryNamespace: shop}": "spec.repositoryNamespace: cannot change",
		"{watchNamespaces: [bank]}":   "spec.watchNamespaces: would leave OpenSearchCluster shop/search with no operator",
		"{podSecurity: baseline}":     "spec.podSecurity: would add a root container",
	} {
		t.Run(edit, func(t *testing.T) {
			p := running(t, "{podSecurity: restricted}").Add(cluster)
			spec, before := p.XR.DeepCopy().Object["spec"], p.Snapshot()
			object.Equal(t, p.Edit(edit).ExpectRefused(cause).Status().Version, "3.0.14")
			p.XR.Object["spec"] = spec
			if diff := cmp.Diff(before, p.Run().ExpectReady().Snapshot()); diff != "" {
				t.Errorf("the undo changed something:\n%s", diff)
			}
		})
	}
}

func TestTwoOperatorsNeverWatchOneNamespace(t *testing.T) {
	first := sim.Installation("first", "{namespace: ops, watchNamespaces: [shop]}")
	p := live(t).Add(first).Create(xr("{}")).ExpectRefused("spec.watchNamespaces: XOpenSearchOperator first already watches")
	p.Edit("{watchNamespaces: [bank]}").Run().ExpectReady()
	object.Equal(t, object.At(p.Composed("helm-release"), "spec.values.installCRDs"), "false")
	p.Edit("{watchNamespaces: [bank, shop]}").ExpectRefused("spec.watchNamespaces")

	// Another's bad edit does not stop one that runs, and a newer rival gives way.
	running(t, "{}").Add(first).Run().ExpectReady()
	live(t).Add(object.Patch(xr("{}"), "metadata: {name: newer, creationTimestamp: '2026-03-01T00:00:00Z'}")).Create(xr("{}")).Run().ExpectReady()
}

func TestNothingIsTakenOver(t *testing.T) {
	live(t).Add(object.Namespace("opensearch-operator-system")).Create(xr("{}")).ExpectRefused("spec.createNamespace: already exists")
	byHand := object.New("apps/v1", "Deployment", "ops/operator", "metadata: {labels: {app.kubernetes.io/name: opensearch-operator}}")
	p := live(t).Add(byHand).Create(xr("{watchNamespaces: [shop]}")).ExpectRefused("spec.watchNamespaces: installed another way")
	p.Add(object.Patch(byHand, "spec: {template: {spec: {containers: [{args: [--watch-namespace=bank]}]}}}")).Run().ExpectReady()
}

func TestAMissingCRDIsNamed(t *testing.T) {
	live(t).Delete("CustomResourceDefinition helmreleases.helm.toolkit.fluxcd.io").Create(xr("{}")).Settle().Expect(failed, v1alpha1.ReasonCRDMissing, "Flux 2.7")
	live(t).Delete("CustomResourceDefinition certificates.cert-manager.io").Create(xr("{webhook: true}")).Settle().
		Expect(failed, v1alpha1.ReasonCRDMissing, "cert-manager").ExpectKeys()
}

func TestOnlyANewInstallationGetsTheDefaultChart(t *testing.T) {
	chart := func(p *sim.Plane) any { return object.At(p.Composed("helm-release"), "spec.chart.spec.version") }
	p := running(t, "{}")
	object.Equal(t, []any{chart(p), p.Status().Warnings}, "[3.0.14, null]")

	p = running(t, "{version: 3.0.2}").Edit("{version: null}").Run().ExpectReady().ExpectWarning("alpha operator")
	object.Equal(t, chart(p), "3.0.2")
	object.Equal(t, chart(p.Edit("{version: 9.9.9}").Settle().Edit("{version: null}").Settle()), "3.0.2")
	object.Equal(t, chart(p.Delete("HelmRelease opensearch-operator-system/opensearch-operator").Settle()), "3.0.2")
	// As a backup restores it, with no status.
	object.Equal(t, chart(p.Settle()), "3.0.2")

	p = live(t).Create(xr("{version: 9.9.9}")).Settle()
	p.Composed("helm-release").Object["status"] = object.Patch(standin.Recorded("release-unknown-version"), "status: {history: null}").Object["status"]
	object.Equal(t, chart(p.Edit("{version: null}").Settle()), "3.0.14")
}
