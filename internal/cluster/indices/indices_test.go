package indices_test

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/indices"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

var update = flag.Bool("update", false, "rewrite the golden policies")

func stream(retention string) string {
	return "{pools: [{name: warm, nodes: 2}, {name: front, nodes: 1, roles: []}], indexTemplates: [{name: logs, patterns: [logs-*], dataStream: true, retention: {" + retention + "}}]}"
}

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	const first, retention = "spec.indexTemplates[0]", "spec.indexTemplates[0].retention"
	shop.ExpectRefusals(t, map[string]string{
		"{indexTemplates: [{name: a, patterns: ['*-logs']}]}":                                                           first + ".patterns[0]: OpenSearch's own indices, .*",
		"{indexTemplates: [{name: a, patterns: [a, s*]}]}":                                                              first + ".patterns[1]: security-auditlog-*",
		"{indexTemplates: [{name: a, patterns: [top*]}]}":                                                               first + ".patterns[0]: top_queries-*",
		"{indexTemplates: [{name: a, patterns: [.kibana]}]}":                                                            first + ".patterns[0]: does not start with a dot",
		"{indexTemplates: [{name: a, patterns: [logs-*]}, {name: b, patterns: [l*-app]}]}":                              "spec.indexTemplates[1].patterns[0]: overlaps logs-* of the entry a",
		"{indexTemplates: [{name: a, patterns: [a]}, {name: a, patterns: [b]}]}":                                        "spec.indexTemplates[1].name: used twice",
		"{indexTemplates: [{name: a, patterns: [a-*], retention: {deleteAfter: 1d}}]}":                                  retention + ": needs dataStream",
		"{indexTemplates: [{name: a, patterns: [security-auditlog-*], dataStream: true}]}":                              first + ": one index a day",
		"{indexTemplates: [{name: a, patterns: [a], template: {settings: {a: " + strings.Repeat("b", 100<<10) + "}}}]}": first + ": the limit is 96 KiB",
		stream("deleteAfter: 6m"):                                   retention + ".deleteAfter: could mean months",
		stream("deleteAfter: 0d"):                                   retention + ".deleteAfter: is zero",
		stream("deleteAfter: 1y"):                                   retention + ".deleteAfter: a time in w, d, h and m",
		stream("moveAfter: 1d"):                                     retention + ": needs both",
		stream("moveAfter: 2w, moveToPool: warm, deleteAfter: 14d"): retention + ".moveAfter: is not before deleteAfter",
		strings.Replace(stream("moveAfter: 1d, moveToPool: warm"), "nodes: 2", "nodes: 1", 1):                           retention + ".moveToPool: each shard has 2 copies",
		stream("moveAfter: 1d, moveToPool: front"):                                                                      retention + ".moveToPool: not a pool with nodes and the data role",
		strings.Replace(stream("moveAfter: 1d, moveToPool: warm"), "nodes: 2", "nodes: 0", 1):                           retention + ".moveToPool: not a pool with nodes",
		strings.Replace(stream("moveAfter: 1d, moveToPool: warm"), "front, nodes: 1, roles: []", "warm-2, nodes: 1", 1): retention + ".moveToPool: cannot be told by name",
	})
}

func matches(pattern, name string) bool {
	if pattern == "" || pattern[0] != '*' {
		return pattern == "" && name == "" || pattern != "" && name != "" && pattern[0] == name[0] && matches(pattern[1:], name[1:])
	}
	return matches(pattern[1:], name) || name != "" && matches(pattern, name[1:])
}

// anyName tries every name of a and b that is short enough to matter.
func anyName(start string, fits func(string) bool) bool {
	return fits(start) || len(start) < 9 && (anyName(start+"a", fits) || anyName(start+"b", fits))
}

func TestPatternsAreRefusedExactlyWhenOneNameMatchesBoth(t *testing.T) {
	object.Property(t, func(t *rapid.T) {
		a, b := rapid.StringMatching(`a[ab*]{0,4}`).Draw(t, "a"), rapid.StringMatching(`a[ab*]{0,4}`).Draw(t, "b")
		spec := object.As[v1alpha1.ClusterSpec](object.Value("indexTemplates: [{name: a, patterns: ['" + a + "']}, {name: b, patterns: ['" + b + "']}]"))
		if refused := len(indices.Validate(&model.Cluster{Spec: spec}).Problems) > 0; refused != anyName("a", func(name string) bool { return matches(a, name) && matches(b, name) }) {
			t.Fatalf("refused is %t", refused)
		}
	})
}

func ordered(spec string) []string {
	return indices.Orders(&model.Cluster{Names: model.Names{Name: "search"}, Spec: object.As[v1alpha1.ClusterSpec](object.Value(spec))}, false).Args
}

func templateOf(spec string) setup.Template {
	return object.As[setup.Template](object.Value(strings.TrimPrefix(ordered(spec)[0], "--template=")))
}

func TestPoliciesMatchTheirGoldens(t *testing.T) {
	for name, spec := range map[string]string{
		"whole-life":  stream("rolloverSize: 50Gi, rolloverAge: 1h30m, moveAfter: 36h, moveToPool: warm, deleteAfter: 2w"),
		"only-delete": stream("deleteAfter: 30d"),
		"only-size":   stream("rolloverSize: 1.5G"),
		"audit-log":   "{indexTemplates: [{name: audit, patterns: [security-auditlog-*], retention: {deleteAfter: 90d}}]}",
	} {
		got, golden := append(object.Must(json.MarshalIndent(templateOf(spec).Policy(), "", "  ")), '\n'), "testdata/"+name+".json"
		if *update {
			object.Check(os.WriteFile(golden, got, 0o600))
		}
		if diff := cmp.Diff(string(object.Must(os.ReadFile(golden))), string(got)); diff != "" {
			t.Errorf("%s: a changed policy is put on every index anew. If that is meant, run go test with -update. -want +got:\n%s", name, diff)
		}
	}
}

func TestNewIndicesStartOffThePoolThatTheyMoveTo(t *testing.T) {
	for settings, want := range map[string]string{
		"null":                  "{index.routing.allocation.exclude._name: search-warm-**}",
		"{number_of_shards: 2}": "{number_of_shards: 2, index.routing.allocation.exclude._name: search-warm-**}",
		"{routing.allocation.total_shards_per_node: 2}":    "{routing.allocation.total_shards_per_node: 2, index.routing.allocation.exclude._name: search-warm-**}",
		"{routing: {allocation: {require: {disk: fast}}}}": "{routing: {allocation: {require: {disk: fast}}}}",
	} {
		spec := strings.Replace(stream("moveAfter: 1d, moveToPool: warm"), "dataStream", "template: {settings: "+settings+"}, dataStream", 1)
		object.Equal(t, templateOf(spec).Body, "{settings: "+want+"}")
	}
}

func TestTheAuditLogExpiresUnlessTheSpecSaysOtherwise(t *testing.T) {
	object.Equal(t, ordered("{}"), "[--audit-log=720h0m0s]")
	object.Equal(t, ordered(`{settings: {plugins.security.audit.config.index: "'security-auditlog-'YYYY"}}`), "null")
	object.Equal(t, len(ordered("{indexTemplates: [{name: audit, patterns: [security-auditlog-*]}]}")), "1")
}

func TestARestoreWaitsForTheTemplates(t *testing.T) {
	p := shop.Live(t)
	p.Steps.Reports = map[string]report.Report{"configure": {Outcome: report.Failed, Written: true, Message: "OpenSearch refuses the template logs"}, "restore": {}}
	p.Create(shop.XR(stream(""))).Edit("{restore: {}, "+shop.Snapshots+"}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonConfigureFailed, "refuses the template logs")
	object.Equal(t, p.Jobs(), "[configure, watch]")
	p.Steps.Reports["configure"] = report.Report{Outcome: report.Failed, Written: true, Indexed: true, Message: "the provider cannot be reached"}
	object.Equal(t, p.Edit("{indexTemplates: []}").Run().Jobs(), "[configure, restore, watch]")
}
