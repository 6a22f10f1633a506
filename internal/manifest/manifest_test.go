package manifest_test

import (
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	const clean = "kind: Secret\nmetadata:\n  name: a\n"
	for name, text := range map[string]string{
		"Windows":        "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"separators":     "---\n# A comment.\n---\n" + clean + "---\n",
		"JSON":           `{"kind": "Secret", "metadata": {"name": "a"}}`,
		"kubectl's List": "kind: List\nitems:\n- {kind: Secret, metadata: {name: a}}\n",
	} {
		t.Run(name, func(t *testing.T) {
			object.Equal(t, object.Must(manifest.Parse([]byte(text))), "[{kind: Secret, metadata: {name: a}}]")
		})
	}
}

func TestAnAmbiguousFileIsRefused(t *testing.T) {
	for text, want := range map[string]string{"spec:\n  nodes: 3\n  nodes: 5\n": `line 3: key "nodes" already set`, "just text": "not a Kubernetes object"} {
		if _, err := manifest.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
