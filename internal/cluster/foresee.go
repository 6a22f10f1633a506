package cluster

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/adopt"
	"github.com/functionopensearch/function-opensearch/internal/cluster/backup"
	"github.com/functionopensearch/function-opensearch/internal/cluster/files"
	"github.com/functionopensearch/function-opensearch/internal/cluster/indices"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/cluster/trial"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/tree"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Outlook is where a spec leads, once every step has run.
type Outlook struct {
	step.Effect

	Want *model.Cluster
	Base *model.Baseline
	// Problems refuse the spec. Only Want, Base and FilesEdited are then sure to be set.
	Problems compose.Problems
	// Waits hold it until a person acts.
	Waits []string
	// Tried and Snapshotted tell of the steps that come first.
	Tried, Snapshotted bool
	// Drifted means that nodes would restart even with no edit.
	Drifted bool
	// Additions are what an adoption sets that was not set before.
	Additions []tree.Change
	// Expires lists the templates whose indices are deleted sooner than now, and Restores tells of a restore that is new.
	Expires  []string
	Restores bool
	// KeepsFewer tells of snapshots that go sooner than now.
	KeepsFewer bool
	// FilesEdited means that a ConfigMap of the nodes' files changes, and FilesUnread that a new one is not known.
	FilesEdited, FilesUnread bool
	// Before is what runs, if we know what that was built from.
	Before, After State
}

// State is a spec with all that comes of it.
type State struct {
	Spec     v1alpha1.ClusterSpec
	Items    []compose.Item
	Warnings []string
}

// Foresee runs the stages of Compose, and no step. earlier is the same call with the input
// that the cluster runs under, and is look itself if that has not changed. If that input
// is guessed, the edit is measured against what the same guess builds of the spec that runs.
func Foresee(look, earlier *compose.Request, guessed bool) Outlook {
	want, base, plan := judge(look)
	o := Outlook{Want: want, Base: base, FilesEdited: files.Edited(look, earlier, want)}
	if len(plan.Problems) > 0 {
		o.Problems = plan.Problems.Then(takenNames(look, want, base))
		return o
	}
	edit := assemble(look, want, base, &plan).edit
	plan.Join(look.Obstacles(plan))
	o.Problems, o.After = plan.Problems, State{want.Spec, plan.Items, plan.Warnings}

	o.Additions = adopt.Additions(base, edit.Spec)
	told, runs := asTold(base, base.Running.Spec), want
	if base.Cluster != nil || base.Applied != nil {
		runs = base.Runs(look, want)
	}
	if base.Cluster != nil {
		o.Expires, o.KeepsFewer, o.FilesUnread = indices.Shortened(runs, want), backup.KeepsFewer(runs, want), files.Unread(look, runs, want)
		o.Restores = backup.Due(want, base.Memory.Restores) && !backup.Due(runs, base.Memory.Restores)
	}
	if base.Applied != nil {
		was := edit.Spec
		if o.Before = o.After; earlier != look || !base.Unedited(want) {
			o.Before, was = rebuild(earlier)
		}
		if guessed {
			told = asTold(base, was)
		}
		o.Drifted = len(step.Sort(told, was, step.Moves{}).Restarts) > 0
	}
	o.Effect = step.Sort(told, edit.Spec, edit.Moves)
	if len(o.Restarts) > 0 && base.Applied != nil {
		upgrade := backup.CheckUpgrade(want, runs, base)
		o.Tried, o.Snapshotted = trial.Due(want, base, o.Effect), upgrade.Held && !upgrade.Failed()
		plan.Join(upgrade)
	}
	for _, finding := range plan.Findings {
		if plan.Held && (finding.Phase == v1alpha1.PhaseFailed || finding.Reason == v1alpha1.ReasonWaitingForOperator) {
			o.Waits = append(o.Waits, finding.Message)
		}
	}
	return o
}

// rebuild builds the spec that was last applied.
func rebuild(look *compose.Request) (State, upstream.ClusterSpec) {
	want, base, _ := resolve(look)
	runs := base.Runs(look, want)
	runs.Own = runs.Spec
	plan := compose.Plan{Report: validate(runs, base)}
	plan.Join(guard(look, runs, base))
	spec := assemble(look, runs, base, &plan).edit.Spec
	return State{runs.Spec, plan.Items, plan.Warnings}, spec
}

// asTold returns a baseline whose pools are built from another spec, and have the nodes that a stop has removed.
func asTold(base *model.Baseline, spec upstream.ClusterSpec) *model.Baseline {
	other := *base
	other.Running.Spec.NodePools = slices.Clone(spec.NodePools)
	for i, pool := range spec.NodePools {
		shape, _ := base.Shape.Pool(v1alpha1.DNSLabel(pool.Component))
		other.Running.Spec.NodePools[i].Replicas = shape.Replicas
	}
	return &other
}

// Adoption is all that stands between a spec and the cluster that it would take over.
type Adoption struct {
	State

	// Problems are the refusals other than Differences.
	Problems compose.Problems
	// Differences and Additions are worked out only when they are asked for.
	Differences func() []adopt.Difference
	Additions   func() []tree.Change
}

// TryAdoption builds a spec even if it is refused, so that everything is told at once.
func TryAdoption(look *compose.Request) Adoption {
	want, base, plan := judge(look)
	a := Adoption{Problems: slices.Clone(plan.Problems)}
	var spec upstream.ClusterSpec
	if want.Identified() {
		spec = assemble(look, want, base, &plan).edit.Spec
		a.State = State{want.Spec, plan.Items, plan.Warnings}
	}
	a.Differences = func() []adopt.Difference { return adopt.Differences(want, base, spec) }
	a.Additions = func() []tree.Change { return adopt.Additions(base, spec) }
	return a
}
