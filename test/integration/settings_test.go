//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

func TestOpenSearchReadsOurSettingsAsTheyWereWritten(t *testing.T) {
	texts := []string{
		"plain", "a: b", "# not a comment", "a #b", "'single'", `"double"`, `back\slash`, "two\nlines", "x\ndiscovery.type: zen", "null", "~", "yes", "Off", "N", "TRUE", "0x1F", "2026-01-01", "0755", "1e3", "1_000", "12:30",
		"*alias", "&anchor", "!tag", "{a: b}", "[unclosed", "- item", "-1", "50%", "@at", "| block", "$(id) `id`", "naïve 日本語 🙂", "tab\tbed", "true", "1.50",
	}
	want := map[string]any{"node.store.allow_mmap": "false", "node.attr.pool": "hot", "reindex.remote.allowlist": []any{"a.test:9200", "b.test:*"}, "action.auto_create_index": "+logs-*,-*"}
	settings := map[string]string{"reindex.remote.allowlist": `["a.test:9200", "b.test:*"]`, "action.auto_create_index": "+logs-*,-*"}
	for i, text := range texts {
		key := fmt.Sprint("node.attr.a", i)
		settings[key], want[key] = text, text
	}
	p := sim.Offline(t, sim.Of(cluster.Compose)).Example("development")
	p.Edit("{pools: [{name: hot, nodes: 1, settings: {node.attr.pool: hot}}], settings: " + string(object.Must(json.Marshal(settings))) + "}").Reconcile()
	spec := object.As[upstream.ClusterSpec](object.At(p.Composed("cluster"), "spec"))

	// The operator pastes each pair into opensearch.yml as it is.
	merged := maps.Clone(spec.General.AdditionalConfig)
	maps.Copy(merged, spec.NodePools[1].AdditionalConfig)
	config := "node.roles: [" + strings.Join(spec.NodePools[0].Roles, ", ") + "]\n"
	for key, value := range merged {
		if !strings.HasPrefix(key, "plugins.security.") {
			config += key + ": " + value + "\n"
		}
	}
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			nodes := object.As[map[string]struct{ Settings map[string]any }](startNode(t, version, config).get("/_nodes/_local/settings?flat_settings").Object["nodes"])
			got := map[string]any{}
			for _, n := range nodes {
				for key := range want {
					got[key] = n.Settings[key]
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
