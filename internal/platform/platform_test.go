package platform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/internal/platform"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func TestAPlatformFileIsCheckedByComposingEachPlan(t *testing.T) {
	for patch, want := range map[string]string{
		"{}":                                "<nil>",
		"{plans: null, defaults: null}":     "<nil>",
		"{limit: {}}":                       `input.limit: unknown field; did you mean "limits"?`,
		"{defaults: {plan: medium}}":        "input.defaults.plan: medium is not in input.plans",
		"{plans: {Big One: {}}}":            "input.plans[Big One]: must have a name",
		"{plans: {small: {stopped: true}}}": "input.plans[small]: must not set name, restore, adopt or stopped",
		"{plans: {small: {nodes: many}}}":   "input.plans[small].nodes",
		"{plans: {small: {storage: null}}}": "`plan: small` would be refused:\nspec.storage.size: is required",
		"{limits: {maxTotalMemory: 64Gi}}":  "`plan: large` would be refused:\nspec.resources: 96Gi of memory in all",
		"{fixed: {profile: production}}":    "`plan: preview` would be refused:\nspec.nodes: 1 is only for the development profile",
		"{fixed: {nodes: 3}}":               "`plan: large` would be refused:\nspec.nodes: the platform fixes this at 3",
	} {
		input := object.Patch(object.Must(platform.Read(object.Path("example/plans/platform.yaml"))), patch)
		if got := fmt.Sprint(platform.Check(input)); !strings.Contains(got, want) {
			t.Errorf("with %s, got %s, want %s", patch, got, want)
		}
	}
	if _, err := platform.Read(object.Path("example/platform/composition.yaml")); err == nil || !strings.Contains(err.Error(), "kind Input") {
		t.Errorf("a Composition was taken for an input: %v", err)
	}
}
