//go:build integration

package integration

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

var program = object.Path(".cache/bin/function-opensearch")

func TestHugeInputIsRefusedUnderTheDeploymentsMemoryLimit(t *testing.T) {
	function := process.StartFunction(t, "bash", "-c", `ulimit -d 262144 && exec "$@"`, "-", program, "--metrics-address=")
	items, entries := make([]any, 100000), map[string]any{}
	for i := range items {
		items[i], entries[fmt.Sprint("a.b", i)] = "analysis-icu", "c"
	}
	for cause, spec := range map[string]map[string]any{
		"spec.plugins: the limit is 64":   {"plugins": items},
		"spec.settings: the limit is 512": {"settings": entries},
		"spec.version: the limit is 14":   {"version": strings.Repeat("9", 3<<20)},
	} {
		p := sim.Offline(t, function.Call).Example("claim")
		object.Merge(p.XR.Object, map[string]any{"spec": spec})
		p.ExpectRefused(cause)
	}
}

// crowd sends a request twice over each of some connections at once.
func crowd(function *process.Function, callers int, req *fnv1.RunFunctionRequest) error {
	var group errgroup.Group
	for range callers {
		caller := function.Another()
		group.Go(func() error { return errors.Join(caller.Try(req), caller.Try(req)) })
	}
	return group.Wait()
}

func TestNoCrowdOfCallsPassesThePodsMemoryLimit(t *testing.T) {
	function := process.StartFunction(t, program, "--metrics-address=")
	p := sim.Production(t, function.Call)
	filled := func(count int, item any) *fnv1.RunFunctionRequest {
		req := proto.CloneOf(p.Request)
		req.GetObserved().GetComposite().GetResource().GetFields()["spec"].GetStructValue().Fields["plugins"] = object.Must(structpb.NewValue(slices.Repeat([]any{item}, count)))
		return req
	}
	nested := object.Value(strings.Repeat("{a: ", 10) + "{}" + strings.Repeat("}", 10))
	for name, c := range map[string]struct {
		callers int
		req     *fnv1.RunFunctionRequest
		want    codes.Code
	}{
		"2,000 volumes":            {8, p.WithVolumes(2000), codes.OK},
		"long texts":               {32, filled(36, strings.Repeat("x", 100_000)), codes.OK},
		"all the nesting allowed":  {8, filled(18_000, nested), codes.OK},
		"all the values allowed":   {8, filled(1_000_000, nil), codes.OK},
		"small, but all nesting":   {32, filled(500, nested), codes.OK},
		"more values than allowed": {8, filled(1_000_000, map[string]any{}), codes.ResourceExhausted},
	} {
		err := crowd(function, c.callers, c.req)
		t.Logf("%s: %d bytes, and a peak so far of %.0f MiB.", name, proto.Size(c.req), function.MiB("VmHWM"))
		if status.Code(err) != c.want || function.MiB("VmHWM") > 256 {
			t.Fatalf("%s: got %v", name, err)
		}
	}
}

func TestTheLogIsQuietAndNeverHasASecret(t *testing.T) {
	for flag, quiet := range map[string]bool{"--debug=false": true, "--debug": false} {
		function := process.StartFunction(t, program, flag, "--metrics-address=")
		sim.Production(t, function.Call)
		if err := function.Stop(); err != nil {
			t.Errorf("SIGTERM gave %v", err)
		}
		log := string(object.Must(os.ReadFile(function.Log)))
		if (strings.Count(log, "\n") == 1) != quiet || strings.Contains(log, "supplied-") || strings.Contains(log, "c3VwcGxpZWQt") {
			t.Errorf("with %s, it logged:\n%s", flag, log)
		}
	}
}
