package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/test/sim"
)

func repeat(b *testing.B, p *sim.Plane) {
	b.Helper()
	function := seeded()
	b.ReportAllocs()
	for b.Loop() {
		function(p.Request)
	}
}

// BenchmarkSteadyState is the function's own share of make bench, for profiling.
func BenchmarkSteadyState(b *testing.B) { repeat(b, sim.Production(b, seeded())) }

// BenchmarkSize has three pools, ten users and thirty settings for each unit of size.
func BenchmarkSize(b *testing.B) {
	for _, size := range []int{1, 10} {
		list := func(n int, item string) string {
			items := make([]string, n*size)
			for i := range items {
				items[i] = fmt.Sprintf(item, i)
			}
			return strings.Join(items, ", ")
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			repeat(b, sim.Production(b, seeded()).Edit(fmt.Sprintf("{pools: [%s], users: [%s], settings: {%s}}",
				list(3, "{name: p%d, nodes: 2}"), list(10, "{name: u%d, indices: [a]}"), list(30, "node.attr.a%d: b"))).Run().ExpectReady())
		})
	}
}
