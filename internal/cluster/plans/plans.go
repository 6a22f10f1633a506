// Package plans tells how a cluster stands to the platform's plans and revision.
package plans

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Validate refuses a new plan that the platform does not have, and warns of values that have not been taken.
func Validate(want *model.Cluster, base *model.Baseline) (r compose.Report) {
	name, offered := want.Spec.Plan, slices.Sorted(maps.Keys(want.Input.Plans))
	switch {
	case name == "" || slices.Contains(offered, string(name)):
	case base.Applied != nil && base.Applied.Spec.Plan == name:
		r.Warn("The platform no longer offers plan %s. The cluster keeps its values, until spec.plan names another.", name)
	case len(offered) == 0:
		r.Refuse("spec.plan", "the platform has no plans; remove the field, or use a Composition that has %s", name)
	default:
		r.Refuse("spec.plan", "%s is not one of the platform's plans; use one of %s", name, model.Listed(offered))
	}
	if base.Applied != nil && !want.Revised(base) && outdated(want, base) {
		r.Warn("The platform has newer values than this cluster runs with. They apply when the platform rolls them out.")
	}
	return r
}

// Unknown reports whether the plan itself is refused.
func Unknown(problems compose.Problems) bool {
	return slices.ContainsFunc(problems, func(p compose.Problem) bool { return p.Path == "spec.plan" })
}

// outdated leaves out what the spec overrides, and what the volumes depend on.
func outdated(want *model.Cluster, base *model.Baseline) bool {
	current := want.Offered(base)
	return !reflect.DeepEqual(current, want.Taken) && model.JSON(want.Layered(base, current)) != model.JSON(want.Layered(base, want.Taken))
}

// Blame adds to a refusal the change that may have brought values which the spec does not show.
func Blame(want *model.Cluster, base *model.Baseline, problems compose.Problems) compose.Problems {
	switch {
	case len(problems) == 0 || Unknown(problems) || slices.ContainsFunc(problems, func(p compose.Problem) bool { return strings.HasPrefix(p.Path, "input") }):
	case want.Replanned:
		problems.Add("spec.plan", "is changing from %s to %s, whose values may be the cause; override them in the spec, or undo that", cmp.Or(base.Sticky.Plan, "none"), want.Spec.Plan)
	case want.Revised(base):
		problems.Add("input.revision", "has changed to %q, so the platform's new values may be the cause; override them in the spec, or tell the platform", want.Input.Revision)
	}
	return problems
}

// Status names the plan and the revision that run.
func Status(want *model.Cluster, base *model.Baseline, applied bool, status *v1alpha1.ClusterStatus) {
	if applied {
		status.Plan, status.Revision = string(want.Spec.Plan), want.Taken.Revision
	} else if base.Applied != nil {
		status.Plan, status.Revision = string(base.Applied.Spec.Plan), base.Applied.Revision
	}
}
