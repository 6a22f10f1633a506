//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

func list(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(item, i)
	}
	return strings.Join(items, ", ")
}

// TestEachKindOfCall times them over loopback gRPC, one at a time.
func TestEachKindOfCall(t *testing.T) {
	ours := process.StartFunction(t, object.Path(".cache/bin/function-opensearch"), "--metrics-address=")
	timed := func(what string, p *sim.Plane) {
		c := &contender{}
		for range 101 {
			start := time.Now()
			ours.Call(p.Request)
			c.times = append(c.times, time.Since(start))
		}
		t.Logf("%-32s %4d kB, median %6.2f ms, %s", what, proto.Size(p.Request)/1000, c.median(), p.Status().Reason)
	}
	timed("an installation", sim.Live(t, ours.Call).Example("operator").Run())
	timed("a bootstrap", sim.Live(t, ours.Call).Add(sim.Installation("opensearch-operator", "{}")).Example("bootstrap").Run())
	large := fmt.Sprintf("{pools: [%s], users: [%s], settings: {%s}, indexTemplates: [%s]}",
		list(20, "{name: p%d, nodes: 2}"), list(100, "{name: u%d, indices: [a]}"), list(300, "node.attr.a%d: b"), list(64, "{name: t%d, patterns: [t%[1]d]}"))
	for _, size := range [][2]string{{"short", "{}"}, {"large", large}} {
		p := sim.Live(t, ours.Call).Add(sim.Installation("opensearch-operator", "{}")).Create(object.Composite(v1alpha1.KindClaim, "shop/search", "{storage: {size: 10Gi}}")).Edit(size[1])
		timed(size[0]+", new", p.Call())
		timed(size[0]+", starting", p.Settle().Step())
		timed(size[0]+", at rest", p.Run())
		timed(size[0]+", refused", p.Edit("{version: 2.19.1}").Call())
		timed(size[0]+", in a trial", p.Edit("{version: null, heap: 60%}").Settle())
		timed(size[0]+", restarting", p.Work().Step())
	}
}

// TestCrowd compares many callers of large requests with one.
func TestCrowd(t *testing.T) {
	ours := process.StartFunction(t, object.Path(".cache/bin/function-opensearch"), "--metrics-address=")
	p := sim.Production(t, ours.Call)
	for name, req := range map[string]*fnv1.RunFunctionRequest{"2,000 volumes": p.WithVolumes(2000), "the production example": p.Request} {
		for _, callers := range []int{1, 8, 32} {
			const calls = 96
			var group errgroup.Group
			start := time.Now()
			for range callers {
				caller := ours.Another()
				group.Go(func() (err error) {
					for i := 0; i < calls/callers && err == nil; i++ {
						err = caller.Try(req)
					}
					return err
				})
			}
			object.Check(group.Wait())
			t.Logf("%s, %d kB, %2d callers: %.1f calls a second, and a peak so far of %.0f MiB", name, proto.Size(req)/1000, callers, calls/time.Since(start).Seconds(), ours.MiB("VmHWM"))
		}
	}
}
