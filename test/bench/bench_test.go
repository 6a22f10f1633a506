//go:build bench

// Package bench times a steady-state call over loopback gRPC. It reports, and
// asserts only that each server did its work.
package bench

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

type contender struct {
	*process.Function

	name    string
	request *fnv1.RunFunctionRequest
	times   []time.Duration
}

func (c *contender) median() float64 {
	slices.Sort(c.times)
	return c.times[len(c.times)/2].Seconds() * 1000
}

func peerRequest(ours *fnv1.RunFunctionRequest, template string, keys ...string) *fnv1.RunFunctionRequest {
	observed := proto.CloneOf(ours.GetObserved())
	maps.DeleteFunc(observed.GetResources(), func(key string, _ *fnv1.Resource) bool { return keys != nil && !slices.Contains(keys, key) })
	return &fnv1.RunFunctionRequest{Observed: observed, Input: object.Must(structpb.NewStruct(map[string]any{
		"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate", "source": "Inline", "inline": map[string]any{"template": template},
	}))}
}

func TestSteadyState(t *testing.T) {
	path := os.Getenv("PEER_TEMPLATE")
	if path == "" {
		t.Fatal("Set PEER_TEMPLATE to a function-go-templating template that composes the production example.")
	} else if !filepath.IsAbs(path) {
		path = object.Path(path)
	}
	template := string(object.Must(os.ReadFile(path)))

	ours := process.StartFunction(t, object.Path(".cache/bin/function-opensearch"), "--metrics-address", process.Address())
	p := sim.Production(t, ours.Call)
	// The template has a default version of its own.
	p.Edit("{version: " + object.Text(p.XR, "status.version") + "}").Run().ExpectReady()
	response := filepath.Join(t.TempDir(), "response")
	object.Check(os.WriteFile(response, object.Must(proto.Marshal(p.Response)), 0o600))
	t.Logf("A call has %d observed and %d required resources: %d bytes in, %d bytes out.", len(p.Keys()), len(p.Asked()), proto.Size(p.Request), proto.Size(p.Response))

	peer := process.StartFunction(t, object.Path(".cache/bin/function-go-templating"))
	contenders := []*contender{
		{name: "ours", Function: ours, request: p.Request},
		{name: "floor", Function: process.StartFunction(t, object.Path(".cache/bin/floor"), response), request: p.Request},
		{name: "peer", Function: peer, request: peerRequest(p.Request, template)},
		{name: "peer, its own three resources", Function: peer, request: peerRequest(p.Request, template, "cluster", "http-certificate", "network-policy")},
	}
	for _, c := range contenders {
		rsp := c.Call(c.request)
		if phase := rsp.GetDesired().GetComposite().GetResource().GetFields()["status"].GetStructValue().AsMap()["phase"]; phase != "Ready" {
			t.Fatalf("%s reported %v: %v", c.name, phase, rsp.GetResults())
		}
	}

	// Taking turns spreads the machine's noise over all of them.
	const rounds, calls = 30, 100
	for range rounds {
		for _, c := range contenders {
			for range calls {
				start := time.Now()
				c.Call(c.request)
				c.times = append(c.times, time.Since(start))
			}
		}
	}
	for _, c := range contenders {
		t.Logf("%-30s median %.2f ms, ours is %.2f of it, peak %.0f MiB", c.name, c.median(), contenders[0].median()/c.median(), c.MiB("VmHWM"))
	}
}
