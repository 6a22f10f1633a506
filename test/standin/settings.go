package standin

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/functionopensearch/function-opensearch/test/object"
)

// AwkwardSettings have values that YAML, JSON or a shell would read as something else.
func AwkwardSettings() map[string]string {
	settings := map[string]string{"reindex.remote.allowlist": `["a.test:9200", "b.test:*"]`, "action.auto_create_index": "+logs-*,+*"}
	for i, text := range []string{
		"plain", "a: b", "# not a comment", "a #b", "'single'", `"double"`, `back\slash`, "two\nlines", "x\ndiscovery.type: zen", "null", "~", "yes", "Off", "N", "TRUE",
		"0x1F", "2026-01-01", "0755", "1e3", "1_000", "12:30", "*alias", "&anchor", "!tag", "{a: b}", `{"a": "b"}`, "[unclosed", "- item", "-1", "50%", "@at", "| block",
		"$(id) `id`", "naïve 日本語 🙂", "tab\tbed", "true", "1.50", "0.5", "inf",
	} {
		settings[fmt.Sprint("node.attr.a", i)] = text
	}
	return settings
}

// AsRead pairs some settings with what a node says that it has for them.
func AsRead(written map[string]string, node map[string]any) (want, got map[string]any) {
	want, got = map[string]any{}, map[string]any{}
	for key, text := range written {
		var list []any
		if want[key], got[key] = text, node[key]; json.Unmarshal([]byte(text), &list) == nil && list != nil {
			want[key] = list
		}
	}
	return want, got
}

// Pasted is opensearch.yml as operator 3.0.0-alpha writes it, from layers of entries.
func Pasted(layers ...map[string]string) string {
	var text strings.Builder
	for key, value := range merged(layers) {
		text.WriteString(key + ": " + value + "\n")
	}
	return text.String()
}

// Parsed is the same from a later operator, which guesses each value's type.
func Parsed(layers ...map[string]string) string {
	typed := map[string]any{}
	for key, text := range merged(layers) {
		var value any = text
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			value = number
		} else if text == "true" || text == "false" || strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
			_ = json.Unmarshal([]byte(text), &value)
		}
		typed[key] = value
	}
	return string(object.Must(yaml.Marshal(typed)))
}

func merged(layers []map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}
