package preview

import (
	"cmp"
	"context"
	"slices"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

// inputs are the platform's, for one subject.
type inputs struct {
	// input is the one to preview under, and earlierInput the one that the cluster runs under.
	input, earlierInput *world.Object

	// guessed means that neither is known, and lenient that input was made up to refuse nothing.
	guessed, lenient bool
	// assumed means that only input is known, and stands in for the earlier.
	assumed bool
	// moved means that it chooses another Composition or revision, which cannot be read.
	moved bool
}

func (p *Previewer) findInputs(ctx context.Context, s *subject, storedXR *world.Object) error {
	runs := world.ChoiceOf(storedXR.Plain())
	next := p.nextChoice(ctx, s, runs)
	earlier, err := world.InputHolder(ctx, p.World, s.xr.GetKind(), runs)
	if err != nil {
		return err
	}
	later, moves := earlier.Plain(), s.stored != nil && (next.Revision != runs.Revision || next.Composition != runs.Composition)
	switch {
	// A cluster that is deleted never runs under what comes with its deletion.
	case s.pruned:
	case len(p.Inputs) > 0 && s.isCluster() || slices.ContainsFunc(p.Inputs, s.takesComposition):
		later, err = world.HolderAmong(p.Inputs, s.xr.GetKind())
	case s.stored != nil && next.Manual() && !moves:
	case moves && next.Revision.Name != "":
		var revision *world.Object
		revision, err = world.Revision(ctx, p.Beside.Over(p.World), next)
		later = revision.Plain()
	default:
		later, err = p.appliedHolder(ctx, s, next)
	}
	if err != nil {
		return err
	}
	s.earlierInput, s.input = p.inputIn(earlier.Plain()), p.inputIn(later)
	s.moved, s.assumed = later == nil && moves, later != nil && earlier == nil
	if s.guessed = later == nil; s.guessed && s.isCluster() {
		s.input, s.lenient = guessInput(s, p.World.Remote())
	}
	s.earlierInput = cmp.Or(s.earlierInput, s.input)
	return nil
}

// nextChoice is how the composite chooses its input once the files are applied.
func (p *Previewer) nextChoice(ctx context.Context, s *subject, runs world.Choice) world.Choice {
	stored, wanted := world.ChoiceOf(s.stored.Plain()), world.ChoiceOf(s.applied)
	switch {
	case s.stored == nil || wanted.Revision.Name != "" && wanted.Revision != stored.Revision:
		return wanted
	case wanted.Composition.Name != "" && wanted.Composition != stored.Composition:
		return world.Choice{Composition: wanted.Composition}
	}
	next := runs
	next.Policy = cmp.Or(wanted.Policy, runs.Policy)
	if applied, _ := world.Get(ctx, &p.Beside, next.CompositionRef()); next.Composition.Name != "" && next.Follows(applied) || runs.Manual() && !next.Manual() {
		next.Revision.Name = ""
	}
	return next
}

// appliedHolder lets a platform's file and a Composition, which have no name in common, take each other's place.
func (p *Previewer) appliedHolder(ctx context.Context, s *subject, next world.Choice) (*manifest.Object, error) {
	holder, err := world.InputHolder(ctx, p.Beside.Over(p.World), s.xr.GetKind(), next)
	if own, _ := world.InputHolder(ctx, &p.Beside, s.xr.GetKind(), next); own != nil && s.isCluster() && (world.IsInput(own.Object) || holder != nil && world.IsInput(holder.Object)) {
		return own.Object, nil
	}
	return holder.Plain(), err
}

// takesComposition is for an installation, which a platform's file for clusters does not reach.
func (s *subject) takesComposition(o *manifest.Object) bool {
	return manifest.Text(o, "spec", "compositeTypeRef", "kind") == s.xr.GetKind()
}

// inputIn returns the same object for the same holder, which saves building what runs a second time.
func (p *Previewer) inputIn(holder *manifest.Object) *world.Object {
	if holder == nil {
		return nil
	}
	kept, _ := p.held.LoadOrStore(holder, world.Wrap(world.InputIn(holder)))
	input, _ := kept.(*world.Object)
	return input
}
