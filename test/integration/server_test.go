//go:build integration

package integration

import (
	"fmt"
	"os"
	"strings"
	"testing"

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
