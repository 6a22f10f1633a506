package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/preview"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/plugin"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

func previewOf(t *testing.T, claim *object.Object, observed string, more ...string) plugin.Result {
	t.Helper()
	return kubectl(t, text(claim), append([]string{"preview", "-f", "-", "--observed", file(t, observed)}, more...)...)
}

func firstLine(r plugin.Result) string {
	line, _, _ := strings.Cut(r.Out, "\n")
	return strings.TrimPrefix(line, "shop/search: ")
}

func input(t *testing.T, fields string) string {
	t.Helper()
	return file(t, text(object.New(v1beta1.APIVersion, v1beta1.Kind, "", fields)))
}

func TestAnEditIsSortedAlikeWhateverSaysWhatRuns(t *testing.T) {
	const spec = "{nodes: 4, version: 3.1.0, pools: [{name: hot, nodes: 2}, {name: front, nodes: 1, roles: []}], " + shop.Snapshots + "}"
	running, other := shop.Live(t).Create(shop.Claim(spec)).Run().ExpectReady(), object.Composite(v1alpha1.KindClaim, "shop/other", "{version: 3.5.0, storage: {size: 1Ti}}")
	both := text(shop.Claim(spec), other)
	sources := map[string]string{
		"kubectl's output": dump(running, "OpenSearchCluster") + dump(shop.Live(t).Create(other).Run(), "OpenSearchCluster"),
		"a render":         kubectl(t, both, "preview", "--local", "-f", "-", "-o", "yaml").Expect(t, 0).Out,
		"earlier claims":   both,
	}
	for edit, want := range map[string]string{
		"{}": "no change",
		"{roles: [ingest, data, cluster_manager]}":   "no change",
		"{users: [{name: app, indices: [a]}]}":       "applies at once",
		"{settings: {a.b: c}}":                       "restarts 7 nodes, after a trial",
		"{settings: {a.b: c}, skipTrial: true}":      "restarts 7 nodes",
		"{version: 3.5.0}":                           "restarts 7 nodes, after a trial and a snapshot",
		"{nodes: 6}":                                 "adds 2 nodes",
		"{nodes: 3, pools: [{name: hot, nodes: 0}]}": "drains 3 nodes; removes 1 node with no shard",
		"{pools: [{name: hot, nodes: 2, heap: 60%, storage: {size: 20Gi}}, {name: front, nodes: 1, roles: []}]}": "restarts 2 nodes, after a trial; grows 2 disks to 20Gi",
		"{stopped: true}":   "stops 7 nodes",
		"{pools: []}":       "refused",
		"{version: 2.19.1}": "refused",
	} {
		for source, observed := range sources {
			if got := previewOf(t, object.Patch(shop.Claim(spec), "spec: "+edit), observed); firstLine(got) != want || (got.Code == exitNo) != (want == "refused") {
				t.Errorf("%s against %s: got %v, want %q", edit, source, got, want)
			}
		}
	}
}

func TestEachExampleIsUnchangedAgainstItselfInOneLine(t *testing.T) {
	for _, name := range sim.Examples() {
		dir := object.Path("example", name)
		if got := kubectl(t, "", "preview", "-f", dir+"/xr.yaml", "--observed", dir); !strings.HasSuffix(got.Out, ": no change\n") || strings.Count(got.Out, "\n") != 1 {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAStoppedClustersEditsWait(t *testing.T) {
	stopped := text(shop.Claim("{stopped: true}"))
	for edit, want := range map[string]string{
		"{stopped: true}": "no change", "{}": "starts 3 nodes",
		"{stopped: true, heap: 60%}": "the edit waits for a start; restarts 3 nodes, after a trial",
	} {
		object.Equal(t, firstLine(previewOf(t, shop.Claim(edit), stopped)), want)
	}
}

func TestAFieldThatAnotherManagerSetOutlivesAnApply(t *testing.T) {
	stored := object.Patch(shop.Claim("{stopped: true, monitoring: false, deletionProtection: true}"), `metadata: {managedFields: [
		{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:storage": {"f:size": {}}, "f:deletionProtection": {}}}},
		{manager: nightly, operation: Update, fieldsV1: {"f:spec": {"f:stopped": {}, "f:monitoring": {}}}}]}`)
	got := previewOf(t, shop.Claim("{}"), text(stored)).Expect(t, 0, "~ spec.deletionProtection: true -> false")
	object.Equal(t, []any{firstLine(got), strings.Contains(got.Out, "monitoring")}, "[the edit waits for a start, false]")
	previewOf(t, shop.Claim("{}"), strings.ReplaceAll(text(stored), "nightly", "kubectl-patch")).Expect(t, 0, "starts 3 nodes")

	clientSide := object.Patch(shop.Claim("{heap: 30%, nodes: 5}"), `metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"heap": "40%"}}'}, managedFields: [
		{manager: kubectl-client-side-apply, operation: Update, fieldsV1: {"f:spec": {}, "f:metadata": {"f:annotations": {"f:kubectl.kubernetes.io/last-applied-configuration": {}}}}},
		{manager: kubectl-patch, operation: Update, fieldsV1: {"f:spec": {"f:heap": {}, "f:nodes": {}}}}]}`)
	object.Equal(t, previewOf(t, shop.Claim("{}"), text(clientSide)).Out, `"shop/search: restarts 5 nodes, after a trial\n  - spec.heap: \"30%\"\n"`)
}

func TestWhatIsAppliedBesideAClaimCountsAsItsEdit(t *testing.T) {
	claim := shop.Claim("{files: [{name: words, configMap: words}]}")
	words := func(synonyms string) *object.Object {
		return object.New("v1", "ConfigMap", "shop/words", "data: {a.txt: '%s'}", synonyms)
	}
	offer := func(revision, version string) *object.Object {
		return object.New(v1beta1.APIVersion, v1beta1.Kind, "", "{revision: %s, defaults: {version: %s}}", revision, version)
	}
	for _, c := range []struct {
		before, after []*object.Object
		want          string
	}{
		{[]*object.Object{words("a, b")}, []*object.Object{words("a, b")}, "no change"},
		{[]*object.Object{words("a, b")}, []*object.Object{words("a, c")}, "restarts 3 nodes, after a trial"},
		{[]*object.Object{offer("a", "3.2.0")}, []*object.Object{offer("b", "3.3.0")}, "restarts 3 nodes, after a trial"},
	} {
		object.Equal(t, firstLine(kubectl(t, text(append(c.after, claim)...), "preview", "-f", "-", "--observed", file(t, text(append(c.before, claim)...)))), c.want)
	}
	previewOf(t, shop.Claim("{files: [{name: words, configMap: other}]}"), text(claim)).Expect(t, 0, "cannot tell whether nodes restart")
	adopted := object.Patch(claim.DeepCopy(), "spec: {adopt: true, storage: null}")
	for after, want := range map[string]string{"a, b": "no change", "a, c": "cannot tell"} {
		kubectl(t, text(adopted, words(after)), "preview", "-f", "-", "--observed", file(t, text(adopted, words("a, b")))).Expect(t, 0, want)
	}
	previewOf(t, claim, text(claim), "--input", input(t, "{}")).Expect(t, 0, "the input that the earlier claims ran under")
}

func TestWhatDeletesDataSaysSo(t *testing.T) {
	retention := func(age string) string {
		return "{indexTemplates: [{name: logs, patterns: [logs], dataStream: true, retention: {deleteAfter: " + age + "}}], " + shop.Snapshots + "}"
	}
	earlier := text(shop.Claim(retention("30d")))
	for edit, want := range map[string]string{
		retention("5w"): "applies at once", retention("4w"): "deletes any indices that are too old for the new retention of logs",
		"{storage: {deleteWithCluster: true}}": "makes the volumes go when the claim does", "{restore: {}}": "restores from a snapshot",
	} {
		object.Equal(t, firstLine(previewOf(t, object.Patch(shop.Claim(retention("30d")), "spec: "+edit), earlier)), want)
	}
	previewOf(t, shop.Claim(strings.Replace(retention("30d"), "[logs]", "[logs, audit]", 1)), earlier).Expect(t, 0, "deletes any indices that are too old")
	scheduled := func(keep string) *object.Object {
		return object.Patch(shop.Claim(retention("30d")), "spec: {snapshots: {schedule: '0 2 * * *', keep: "+keep+"}}")
	}
	for keep, want := range map[string]string{"2": "deletes all but 2 scheduled snapshots", "31": "applies at once"} {
		object.Equal(t, firstLine(previewOf(t, scheduled(keep), text(scheduled("30")))), want)
	}
	other := object.Composite(v1alpha1.KindClaim, "a/other", "{storage: {size: 1Gi}}")
	previewOf(t, other, text(other)+earlier).Expect(t, 0, "--prune takes to be deleted")
	for spec, want := range map[string]string{
		"{}": "deletes the cluster, and keeps its volumes", "{storage: {deleteWithCluster: true}}": "deletes the cluster, and its volumes", "{profile: production}": "keeps it from being deleted",
		"{plan: small}": "unless it is protected; cannot tell that, or whether its volumes stay",
	} {
		previewOf(t, other, text(other, shop.Claim(spec)), "--prune", "--fail-on", "delete").Expect(t, exitNo, want)
	}
}

func TestADeletionGoesByTheInputThatTheClusterRunsUnder(t *testing.T) {
	before := object.New(v1beta1.APIVersion, v1beta1.Kind, "", "{revision: a, plans: {dev: {storage: {deleteWithCluster: true}}}}")
	after := object.New(v1beta1.APIVersion, v1beta1.Kind, "", "{revision: b, plans: {dev: {}}}")
	object.Equal(t, firstLine(previewOf(t, after, text(before, shop.Claim("{plan: dev}")), "--prune").Expect(t, 0)), "deletes the cluster, and its volumes")
	previewOf(t, after, text(shop.Claim("{plan: dev}")), "--prune").Expect(t, 0, "cannot tell that, or whether its volumes stay")
}

func TestAnEarlierClaimKeepsItsClusterFromACopy(t *testing.T) {
	copied := object.Composite(v1alpha1.KindClaim, "shop/copy", "{name: search, storage: {size: 10Gi}}")
	earlier := file(t, text(shop.Claim("{}")))
	for _, claims := range []string{text(copied), text(copied, shop.Claim("{}")), text(copied, shop.Claim("{nodes: 2}"))} {
		kubectl(t, claims, "preview", "-f", "-", "--observed", earlier).Expect(t, exitNo, "shop/copy: refused", "shop/search also asks for")
	}
	kubectl(t, text(copied), "preview", "-f", "-", "--observed", earlier, "--prune").Expect(t, 0, "shop/copy: cannot tell, since it must fit any volumes", "shop/search: deletes")
}

func TestAClaimMovesToANewRevisionAsItsPolicySays(t *testing.T) {
	holder := func(kind, name, registry string) *object.Object {
		return object.New("apiextensions.crossplane.io/v1", kind, name, `spec: {compositeTypeRef: {kind: XOpenSearchCluster}, pipeline: [{input: {apiVersion: %s, kind: %s, environment: {imageRegistry: %s}}}]}`,
			v1beta1.APIVersion, v1beta1.Kind, registry)
	}
	claim := func(more string) *object.Object {
		return object.Patch(shop.Claim("{compositionRef: {name: offer}, compositionRevisionRef: {name: offer-1}}"), "spec: "+more)
	}
	const manual, restarts = "{compositionUpdatePolicy: Manual}", "restarts 3 nodes, after a trial"
	revision, newer := holder("CompositionRevision", "offer-1", "old.test"), holder("Composition", "offer", "new.test")
	for choice, want := range map[string]string{"{}": restarts, manual: "no change", "{compositionRevisionSelector: {matchLabels: {channel: slow}}}": "no change"} {
		object.Equal(t, firstLine(kubectl(t, text(claim(choice), newer), "preview", "-f", "-", "--observed", file(t, text(claim(choice), revision)))), want)
	}
	object.Equal(t, firstLine(previewOf(t, claim("{compositionUpdatePolicy: Automatic}"), text(claim(manual), revision, newer))), restarts)

	older, platformFile := holder("Composition", "offer", "old.test"), object.New(v1beta1.APIVersion, v1beta1.Kind, "", "{environment: {imageRegistry: old.test}}")
	between := func(before, after string) plugin.Result {
		return kubectl(t, after, "preview", "-f", "-", "--observed", file(t, before))
	}
	between(text(claim(manual), older), text(claim(manual), newer)).Expect(t, 0, "no change")
	between(text(shop.Claim("{}"), platformFile), text(shop.Claim("{}"), newer)).Expect(t, 0, restarts)
	between(text(shop.Claim("{}")), text(shop.Claim("{}"), newer)).Expect(t, 0, "the input that the earlier claims ran under")
	moved := claim("{compositionUpdatePolicy: Manual, compositionRevisionRef: {name: offer-2}}")
	for _, platform := range []*object.Object{older, platformFile} {
		between(text(claim(manual), platform), text(moved, platform)).Expect(t, 0, "cannot tell")
	}
	between(text(claim(manual), revision, holder("CompositionRevision", "offer-2", "new.test")), text(moved)).Expect(t, 0, restarts)
}

func TestANewInputCannotBeToldForAClusterThatIsNotKnown(t *testing.T) {
	adopted := shop.Claim("{adopt: true, storage: null}")
	earlier := text(adopted, object.New(v1beta1.APIVersion, v1beta1.Kind, "", "{environment: {imageRegistry: old.test}}"))
	previewOf(t, adopted, earlier, "--input", input(t, "{environment: {imageRegistry: old.test}}")).Expect(t, 0, "no change")
	previewOf(t, adopted, earlier, "--input", input(t, "{environment: {imageRegistry: new.test}}")).Expect(t, 0, "cannot tell")
}

func TestWhatCannotBeToldIsNoRefusalButFailsACheck(t *testing.T) {
	for before, after := range map[string]string{"{plan: small}": "{plan: large}", "{adopt: true, storage: null}": "{adopt: true, storage: null, nodes: 5}", "{}": "{compositionRef: {name: other}}"} {
		previewOf(t, shop.Claim(before), text(shop.Claim(before)), "--fail-on", "change").Expect(t, 0, "no change")
		previewOf(t, shop.Claim(after), text(shop.Claim(before))).Expect(t, 0, "cannot tell")
		previewOf(t, shop.Claim(after), text(shop.Claim(before)), "--fail-on", "drain").Expect(t, exitNo)
	}
}

func TestAPlatformsEditIsShownForTheWholeFleet(t *testing.T) {
	const offer = "{revision: '1', defaults: {version: 3.5.0, storage: {size: 10Gi}}, plans: {small: {}, large: {nodes: 6}}}"
	fleet := file(t, text(object.New(v1beta1.APIVersion, v1beta1.Kind, "", offer), object.Composite(v1alpha1.KindClaim, "a/search", "{plan: large}"),
		object.Composite(v1alpha1.KindInstance, "b/search", "{version: 3.5.0}"), object.Composite(v1alpha1.KindCluster, "own", "{namespace: c, nodes: 1}")))
	under := func(edit string, more ...string) plugin.Result {
		edited := file(t, text(object.Patch(object.New(v1beta1.APIVersion, v1beta1.Kind, "", offer), edit)))
		return kubectl(t, "", append([]string{"preview", "--observed", fleet, "--input", edited}, more...)...)
	}
	object.Equal(t, under("{revision: '2', defaults: {version: 3.5.1}}", "-A").Expect(t, 0, "2 restarted, 1 unchanged.").Out, `|
  XOpenSearchCluster own: restarts 1 node, after a trial, and is down meanwhile
    ~ spec.version: "3.5.0" -> "3.5.1"
  a/search: restarts 6 nodes, after a trial
    ~ spec.version: "3.5.0" -> "3.5.1"
  OpenSearchInstance b/search: no change
`)
	under("{defaults: {version: 3.5.1}}", "-n", "a").Expect(t, 0, "a/search: no change\n  # The platform has newer values")
	under("{limits: {maxNodes: 3}}", "-n", "a").Expect(t, 0, "no change", "could not be created so today")
	under("{environment: {imageRegistry: mirror.test}}", "-n", "b", "--fail-on", "restart").Expect(t, exitNo, "restarts 3 nodes", `+ OpenSearchCluster b/search: spec.general.defaultRepo: "mirror.test/opensearchproject"`)
}

func TestWithNoInputTheClustersOwnValuesStandInForIt(t *testing.T) {
	const offer = "{revision: '7', defaults: {plan: small, settings: {a.b: c}}, plans: {small: {nodes: 4}}, environment: {imageRegistry: mirror.test}, claims: {allow: [env.any]}}"
	observed := dump(shop.Live(t).WithInput(offer).Create(shop.Claim("{}")).Run().ExpectReady(), "OpenSearchCluster")
	for edit, want := range map[string]string{
		"{}": "no change", "{nodes: 5}": "adds 1 node", "{env: [{name: A, value: b}]}": "restarts 4 nodes, after a trial",
		"{plan: large}": "cannot tell without the platform's input",
	} {
		object.Equal(t, firstLine(previewOf(t, shop.Claim(edit), observed).Expect(t, 0, "Not checked", "the platform's input")), want)
	}
	previewOf(t, shop.Claim("{}"), observed, "--input", input(t, offer)).Expect(t, 0, "no change")
	previewOf(t, shop.Claim("{}"), observed, "--input", input(t, strings.ReplaceAll(offer, "mirror.test", "other.test"))).Expect(t, 0, "restarts 4 nodes", "built from something else")
}

func TestNoOutputHasASecretValue(t *testing.T) {
	claim := shop.Claim("{adminCredentialsSecret: {name: login}, users: [{name: app, indices: [a], passwordSecret: {name: login}}]}")
	files := text(claim, object.Secret("shop/login", "username", "admin", "password", "hunter2-hunter2"))
	for _, output := range []string{"text", "json", "markdown", "yaml"} {
		got := kubectl(t, files, "preview", "-f", "-", "--observed", file(t, text(shop.Claim("{}"))), "-o", output).Expect(t, 0, "search-app-connection")
		if strings.Contains(got.Out+got.Err, "hunter2") || strings.Contains(got.Out, "aHVudGVyMi") {
			t.Errorf("%s has the password:\n%s", output, got.Out)
		}
	}
	previewOf(t, shop.Claim("{env: [{name: KEY, value: new}]}"), text(shop.XR("{}"), object.New(v1beta1.APIVersion, v1beta1.Kind, "", "claims: {allow: [env.any]}"), shop.Claim("{env: [{name: KEY, value: old}]}"))).
		Expect(t, 0, "~ spec.env[KEY].value: (hidden) -> (hidden)\n")
}

func TestARefusalQuotesNoSecret(t *testing.T) {
	for spec, want := range map[string]string{
		"{adminCredentialsSecret: hunter2}":            "write it as {name: NAME}",
		"{env: [{name: DB_PASSWORD, value: 7654321}]}": "write it as text, in quotes",
		"{env: ['DB_PASSWORD=hunter2']}":               "spec.env[0]: must be a map",
		"{settings: 'a.password: hunter2'}":            "must be a map, not the given text",
	} {
		if got := kubectl(t, text(shop.Claim(spec)), "preview", "--local", "-f", "-").Expect(t, exitNo, want).Out; strings.Contains(got, "hunter2") || strings.Contains(got, "7654321") {
			t.Errorf("a secret was printed: %s", got)
		}
	}
}

func TestAPullRequestGetsJSONOrMarkdown(t *testing.T) {
	same, rival := object.Composite(v1alpha1.KindClaim, "a/same", "{storage: {size: 1Gi}}"), "{name: new, storage: {size: 1Gi}}"
	claims := text(same, shop.Claim("{nodes: 5, settings: {a.b: \"```\\n@all\"}}"), object.Composite(v1alpha1.KindClaim, "a/one", rival), object.Composite(v1alpha1.KindInstance, "a/two", rival))
	args := []string{"preview", "-f", "-", "--observed", file(t, text(same, shop.Claim("{}"))), "-o"}
	var report preview.Report
	object.Check(json.Unmarshal([]byte(kubectl(t, claims, append(args, "json")...).Expect(t, exitNo).Out), &report))
	var got []any
	for _, v := range report.Claims {
		got = append(got, []any{v.Name, v.Effects, v.Counts})
	}
	object.Equal(t, got, "[[same, [none], null], [search, [restart, add], {restart: 3, add: 2}], [one, [create], {create: 3}], [two, [refuse], null]]")

	page := kubectl(t, claims, append(args, "markdown")...).Expect(t, exitNo, "### OpenSearch: 1 refused, 1 restarted, 1 created, 1 unchanged\n\n`OpenSearchInstance a/two`: refused", "also asks for").Out
	object.Equal(t, []any{strings.Count(page, "\n```"), strings.Contains(page, "\n@all"), strings.Contains(page, "a/same")}, "[6, false, false]")
}

func TestALongMarkdownReportFitsAComment(t *testing.T) {
	var claims []*object.Object
	for i := range 600 {
		claims = append(claims, object.Composite(v1alpha1.KindClaim, fmt.Sprint("team-", i, "/search"), "{nodes: 2}"))
	}
	if page := kubectl(t, text(claims...), "preview", "--local", "-f", "-", "-o", "markdown").Expect(t, exitNo, "600 refused", "no room for").Out; len(page) > 65536 {
		t.Errorf("it has %d bytes", len(page))
	}
}
