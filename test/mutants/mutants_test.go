//go:build mutants

// Package mutants shows that each property fails when a guard is taken out.
package mutants

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
)

const (
	history  = "TestNoHistoryLosesDataOrLeaks"
	accepted = "TestAnAcceptedSpecStaysAcceptedUnderEveryStatus"
	held     = "TestAnEditThatIsHeldOrRefusedChangesNothingInUse"
	spelling = "TestSpecsThatMeanTheSameGiveTheSamePods"
	platform = "TestNoEditOfAClaimOrItsSecretsBreaksThePlatformsInput"
	previews = "TestAPreviewSaysWhatTheEditThenDoes"
	operator = "TestAClusterAlwaysFitsTheOperatorThatRuns"
)

func TestEachPropertyFailsWithoutItsGuard(t *testing.T) {
	for name, m := range map[string]struct{ property, file, guard, without string }{
		"downgrade":       {history, "cluster/nodes/guard.go", "case wanted.LessThan(before):", "case false:"},
		"removed pool":    {history, "cluster/nodes/guard.go", "base.Occupied(before.Name) == 0", "true"},
		"storage class":   {history, "cluster/storage/guard.go", "class != was {", "class != was && false {"},
		"pace":            {history, "cluster/nodes/pace.go", "next.Replicas = before.Replicas - 1", "next.Replicas = p.Nodes"},
		"drain":           {history, "cluster/nodes/pace.go", ".Done(leaver.name) || !look.Live()", ".Done(leaver.name) || look.Live()"},
		"health":          {accepted, "cluster/nodes/guard.go", "base.Occupied(before.Name) == 0", "before.Replicas == 0 && base.Settled()"},
		"hold":            {held, "compose/result.go", "ours && plan.Held", "ours && (r.pending || len(result.Problems) > 0)"},
		"order of roles":  {spelling, "cluster/nodes/build.go", "slices.Sorted(slices.Values(next.Roles))", "slices.Clone(next.Roles)"},
		"seal":            {platform, "cluster/model/record.go", " || b.Previous.Seal != seal(b.record.Shape, b.record.note)", ""},
		"fixed in pools":  {platform, "cluster/policy/policy.go", "len(shared) > 0", "false"},
		"leaving nodes":   {platform, "cluster/nodes/breaches.go", "total+p.Nodes+p.Leaving", "total+p.Nodes"},
		"previewed drain": {previews, "preview/cluster.go", "sum(o.Drains, difference)", "sum(o.Drops, difference)"},
		"running values":  {operator, "upstream/installation.go", "*cmp.Or(i.Status.Running, &i.Spec)", "i.Spec"},
	} {
		t.Run(name, func(t *testing.T) {
			file, dir := object.Path("internal", m.file), t.TempDir()
			source := string(object.Must(os.ReadFile(file)))
			if strings.Count(source, m.guard) != 1 {
				t.Fatalf("%s no longer has %q exactly once", m.file, m.guard)
			}
			mutant, overlay := filepath.Join(dir, "mutant.go"), filepath.Join(dir, "overlay.json")
			object.Check(os.WriteFile(mutant, []byte(strings.Replace(source, m.guard, m.without, 1)), 0o600))
			object.Check(os.WriteFile(overlay, fmt.Appendf(nil, `{"Replace": {%q: %q}}`, file, mutant), 0o600))

			command := exec.CommandContext(t.Context(), "go", "test", "-trimpath", "-vet=off", "-overlay", overlay, "-run", "^"+m.property+"$", ".", "-rapid.shrinktime=0")
			command.Dir = object.Path()
			output, _ := command.CombinedOutput()
			_, failure, failed := strings.Cut(string(output), "[rapid] failed")
			if !failed {
				t.Fatalf("%s did not notice:\n%s", m.property, output)
			}
			t.Logf("%s failed%.160s", m.property, failure)
		})
	}
}
