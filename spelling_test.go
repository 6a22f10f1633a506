package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

// spelt draws one of the many ways to write one cluster.
func spelt(t *rapid.T) string {
	one := func(ways ...string) string { return rapid.SampledFrom(ways).Draw(t, "way") }
	list := func(items ...string) string {
		return "[" + strings.Join(rapid.Permutation(items).Draw(t, "order"), ", ") + "]"
	}
	memory := func() string { return one("2000Mi", "2048000Ki", "2097152k", "2097.152M") }
	resources := func() string {
		return one("{requests: {cpu: 1, memory: "+memory()+"}}", "{requests: {cpu: 1000m}, limits: {memory: "+memory()+"}}", "{requests: {cpu: '1.0', memory: "+memory()+"}, limits: {memory: "+memory()+"}}")
	}
	tolerations := func() string {
		return list(one("{key: a, value: b}", "{key: a, value: b, operator: Equal}"), "{key: c, operator: Exists}")
	}
	hot := "{name: hot, nodes: 2" + one("", ", roles: [data]") + one("", ", resources: "+resources()) + one("", ", settings: {a.b: c}") + one("", ", placement: {tolerations: "+tolerations()+"}") + "}"
	return "{" + strings.Join([]string{
		one("", "version: 3.5.0, nodes: 3, profile: development, monitoring: false, podSecurity: baseline,") + "roles: " + list("cluster_manager", "data", "ml"),
		"storage: {size: " + one("1.5Gi", "1536Mi") + "}",
		"resources: " + resources(),
		"pools: " + list(hot, "{name: front, nodes: 1, roles: "+list("ingest", "ml")+"}"),
		"placement: {tolerations: " + tolerations() + one("", ", spreadAcrossZones: false") + "}",
		"settings: {a.b: c, d.e: " + one(`'["f","g"]'`, `'[ "f", "g" ]'`) + one("", ", node.store.allow_mmap: 'false'") + "}",
		"plugins: " + one(list("analysis-icu", "ingest-attachment"), list("analysis-icu", "ingest-attachment", "analysis-icu")),
		"env: " + list("{name: TZ, value: UTC}", one("{name: LANG}", "{name: LANG, value: ''}")),
		"image: {pullSecrets: " + list("a", "b") + "}",
		"tls: {source: secret, secretName: a, adminSecretName: b, adminDn: " + list("CN=a", "CN=b") + "}",
	}, ", ") + "}"
}

func TestSpecsThatMeanTheSameGiveTheSamePods(t *testing.T) {
	t.Parallel()
	object.Property(t, func(t *rapid.T) {
		built := func() upstream.ClusterSpec {
			p := shop.Offline(t).Create(shop.XR(spelt(t))).Call()
			if p.Fatal() != "" {
				t.Fatal(p.Fatal())
			}
			spec := object.As[upstream.ClusterSpec](object.At(p.Desired("cluster"), "spec"))
			slices.SortFunc(spec.NodePools, func(a, b upstream.NodePool) int { return strings.Compare(a.Component, b.Component) })
			return spec
		}
		if diff := cmp.Diff(built(), built()); diff != "" {
			t.Fatalf("two spellings differ:\n%s", diff)
		}
	})
}
