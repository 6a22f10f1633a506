package manifest_test

import (
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	const clean = "kind: Secret\nmetadata:\n  name: a\n"
	for name, text := range map[string]string{
		"Windows":        "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"separators":     "---\n# A comment.\n---\n" + clean + "---\n",
		"JSON":           `{"kind": "Secret", "metadata": {"name": "a"}}`,
		"jq's JSON":      `{"kind": "List", "items": [], "note": "a\/b"} {"kind": "Secret", "metadata": {"name": "a"}}`,
		"kubectl's List": "kind: List\nitems:\n- {kind: Secret, metadata: {name: a}}\n",
	} {
		t.Run(name, func(t *testing.T) {
			object.Equal(t, object.Must(manifest.Parse([]byte(text))), "[{kind: Secret, metadata: {name: a}}]")
		})
	}
}

func TestAnAmbiguousFileIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"spec:\n  nodes: 3\n  nodes: 5\n": `line 3: key "nodes" already set`, "just text": "not a Kubernetes object",
		"a: &a {b: 1}\nc: {<<: *a, b: 2, b: 3}": `"b" already defined`, "a: .nan": "NaN",
	} {
		if _, err := manifest.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAMergeKeyReadsAsInKubectl(t *testing.T) {
	const text = "kind: A\nmore: [yes, 1.0, 1.5, 0x10, 2027-01-02, {1: a}]\npools:\n- &pool {name: a, nodes: 2}\n- {<<: *pool, name: b}\n"
	var want map[string]any
	object.Check(json.Unmarshal(object.Must(yaml.YAMLToJSON([]byte(text))), &want))
	got := object.Must(manifest.Parse([]byte(text)))[0]
	if object.Equal(t, object.At(got, "pools.1"), "{name: b, nodes: 2}"); !reflect.DeepEqual(got.Object, want) {
		t.Errorf("got %#v, want %#v", got.Object, want)
	}
}
