//go:build integration

package integration

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func (n *node) typeOfA(index string) any {
	n.t.Helper()
	n.do("POST", "/"+index+"/_doc", event)
	for _, found := range n.get("/" + index + "/_mapping").Object {
		return object.At(&object.Object{Object: object.As[map[string]any](found)}, "mappings.properties.a.type")
	}
	return nil
}

func testTemplates(t *testing.T, n *node) {
	t.Helper()
	entry := func(name, patterns, fieldType, more string) string {
		return "{name: " + name + ", patterns: [" + patterns + "], template: {mappings: {_meta: {price: $(OPENSEARCH_HOST)}, properties: {a: {type: " + fieldType + "}}}}" + more + "}"
	}
	const stream = ", dataStream: true"
	n.do("PUT", "/_index_template/function-theirs", `{"index_patterns": ["items*"], "priority": 5, "template": {"mappings": {"properties": {"a": {"type": "long"}}}}}`)
	p := n.adopt(shop.Live(t).Create(shop.XR("{indexTemplates: [" + entry("items", "items*", "keyword", "") + ", " + entry("logs", "logs-*", "text", stream) + "]}")))
	object.Equal(t, []any{n.typeOfA("items-1"), n.typeOfA("logs-1"), object.At(n.get("/items-1/_mapping"), "items-1.mappings._meta.price")}, "[keyword, text, $(OPENSEARCH_HOST)]")

	p.Edit("{users: [{name: late, indices: [a]}], indexTemplates: [" + entry("items", "items*", "keywrod", "") + ", " + entry("logs", "logs-*", "ip", stream) + "]}")
	stepJob(t, n, p, "configure").fails("No handler for type [keywrod]")
	object.Equal(t, []any{n.typeOfA("items-2"), n.typeOfA("logs-2"), n.statusAs("search-late", object.Data(p.Composed("connection-late"))["password"], "/")}, "[keyword, ip, 200]")

	// The old template of an entry that is renamed cannot go, since streams use it.
	n.configure(p.Edit("{indexTemplates: [" + entry("app-logs", "logs-*", "date", stream) + "]}"))
	object.Equal(t, []any{n.typeOfA("items-3"), n.typeOfA("logs-3")}, "[long, date]")
	n.configure(p.Edit("{indexTemplates: []}"))
	n.do("POST", "/logs-1/_rollover", "")
	n.do("POST", "/items-1,logs-1/_refresh", "")
	n.expectCount("items-1,logs-1", 2)

	stepJob(t, n, p.Edit("{indexTemplates: [{name: a, patterns: [a], dataStream: true, retention: {deleteAfter: 1d}}]}"), "configure").fails("needs the plugin opensearch-index-management")
}

func testFiles(t *testing.T, n *node) {
	t.Helper()
	words := func(key, text string) *object.Object {
		return object.New("v1", "ConfigMap", "shop/catalog-words", "data: {%s: %q}", key, text)
	}
	p := shop.Live(t).Example("product-search").Edit("{name: search}")
	mount := func() {
		writeFiles(filepath.Join(n.Dir, "config"), "words", p.Get("ConfigMap shop/"+object.Text(p.Composed("cluster"), "spec.general.additionalVolumes.0.configMap.name")))
	}
	p.Add(words("synonyms.txt", "\uFEFFsofa, couch\r\n\r\n# and so on\r\n"))
	hold(p, "configure").Run()
	mount()
	delete(p.Steps.Reports, "configure")
	n.adopt(p)
	n.do("POST", "/products/_doc?refresh", `{"title": "a red couch"}`)
	object.Equal(t, n.get("/products/_count?q=title:sofa").Object["count"], "1")

	stepJob(t, n, p.Add(words("synonyms.txt", "sofa => => couch")), "inspect").fails("index products cannot use the new synonyms")
	stepJob(t, n, p.Add(words("synonyms.txt", "# more\r\nsofa, settee\r\n")), "inspect").succeeds()
	stepJob(t, n, p.Edit("{indexTemplates: []}").Add(words("other.txt", "")), "inspect").fails("index products needs files/words/synonyms.txt")
	stepJob(t, n, p.Edit("{files: []}"), "inspect").fails("index products needs files/words/synonyms.txt")

	// Should a node lack one all the same, Watch says so.
	watch := stepJob(t, n, hold(p, "inspect"), "watch")
	object.Check(os.RemoveAll(filepath.Join(n.Dir, "config", "files")))
	n.Kill()
	n.Start()
	process.Eventually(t, n.started)
	process.Eventually(t, func() error {
		if seen := watch.ends(report.Waiting, "", "--every=100ms", "--for=1s").Sight; seen.Failing != "products" || !strings.Contains(seen.Failure, "synonyms") {
			return errors.New(asJSON(seen))
		}
		return nil
	})
	n.do("DELETE", "/products", "")
}
