package preview

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/composers"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/wire"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

// subject is one claim or composite, with all that its call needs.
type subject struct {
	// applied is as it would be stored, and xr what the function would get of it.
	applied, xr *manifest.Object
	// stored is the one that exists, or nil.
	stored   *world.Object
	composed map[string]*world.Object
	// input is the one to preview under, and earlierInput the one that the cluster runs under.
	input, earlierInput *world.Object

	// guessed means that earlierInput is not known, and lenient that input was made up to refuse nothing.
	guessed, lenient bool
	// partial means that some of what runs may not be read.
	partial bool
	// blind means that something is stored, but that we cannot tell what runs.
	blind bool
	// assumed means that what runs was composed under the new input, for want of the earlier.
	assumed bool
	// moved means that it chooses another Composition or revision, which cannot be read.
	moved  bool
	pruned bool
}

func (p *Previewer) subjectOf(ctx context.Context, file *manifest.Object) (s *subject, err error) {
	s = &subject{}
	if s.stored, err = world.Get(ctx, p.World, manifest.Ref(file)); err != nil {
		return nil, err
	}
	s.applied = afterApply(file, s.stored.Plain())
	s.xr = manifest.Composite(s.applied)
	storedXR, err := p.storedXR(ctx, s)
	if err != nil {
		return nil, err
	}
	if delete(s.xr.Object, "status"); storedXR != nil && storedXR.Object.Object["status"] != nil {
		s.xr.Object["status"] = storedXR.Object.Object["status"]
	}
	s.composed, err = p.World.Composed(ctx, s.xr, storedXR)
	hidden := errors.Is(err, world.ErrForbidden)
	if s.partial = s.partial || hidden; err != nil && !hidden {
		return nil, err
	}
	for _, o := range s.composed {
		manifest.AssumeIdentity(s.xr, o.Object)
	}
	if err := p.findInputs(ctx, s, storedXR); err != nil {
		return nil, err
	}
	if s.stored != nil && s.composed[model.KeyCluster] == nil && (hidden || !p.World.Remote()) && s.isCluster() {
		s.composeStored(ctx, p.World)
		s.assumed = s.earlierInput == s.input && len(p.Inputs) > 0
	}
	if hidden {
		p.unchecked.Store("the OpenSearchCluster, so the stored claim is taken to be what runs", true)
	}
	return s, nil
}

func (s *subject) isCluster() bool {
	return s.xr.GetKind() == v1alpha1.KindCluster || s.xr.GetKind() == v1alpha1.KindInstance
}

// storedXR is the claim itself where its XR cannot be read. It has the same status.
func (p *Previewer) storedXR(ctx context.Context, s *subject) (*world.Object, error) {
	name := manifest.Text(s.stored.Plain(), "spec", "resourceRef", "name")
	if name == "" {
		return s.stored, nil
	}
	xr, err := world.Get(ctx, p.World, compose.Kind{APIVersion: v1alpha1.APIVersion, Name: v1alpha1.KindCluster}.Named("", name))
	if s.partial = errors.Is(err, world.ErrForbidden); xr == nil && (err == nil || s.partial) {
		return s.stored, nil
	}
	return xr, err
}

func (p *Previewer) findInputs(ctx context.Context, s *subject, storedXR *world.Object) (err error) {
	runs := world.ChoiceOf(storedXR.Plain())
	next := p.nextChoice(ctx, s, runs)
	if s.earlierInput, err = p.inputFor(ctx, p.World, s.xr.GetKind(), runs); err != nil {
		return err
	}
	if s.input, err = p.inputFor(ctx, p.Beside.Over(p.World), s.xr.GetKind(), next); err != nil {
		return err
	}
	if len(p.Inputs) > 0 && s.isCluster() || slices.ContainsFunc(p.Inputs, s.takesComposition) {
		holder, err := world.HolderAmong(p.Inputs, s.xr.GetKind())
		if err != nil {
			return err
		}
		s.input = p.inputIn(holder)
	}
	s.moved = s.input == nil && s.stored != nil && (next.Revision != runs.Revision || next.Composition != runs.Composition)
	if s.guessed = s.input == nil; s.guessed && s.isCluster() {
		s.input, s.lenient = guessInput(s, p.World.Remote())
	}
	if s.earlierInput == nil {
		s.earlierInput = s.input
	}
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

// takesComposition is for an installation, which a platform's file for clusters does not reach.
func (s *subject) takesComposition(o *manifest.Object) bool {
	return manifest.Text(o, "spec", "compositeTypeRef", "kind") == s.xr.GetKind()
}

func (p *Previewer) inputFor(ctx context.Context, w world.World, kind string, choice world.Choice) (*world.Object, error) {
	holder, err := world.InputHolder(ctx, w, kind, choice)
	if holder == nil {
		return nil, err
	}
	return p.inputIn(holder.Object), nil
}

// inputIn returns the same object for the same holder, which saves building what runs a second time.
func (p *Previewer) inputIn(holder *manifest.Object) *world.Object {
	kept, _ := p.inputs.LoadOrStore(holder, world.Wrap(world.InputIn(holder)))
	input, _ := kept.(*world.Object)
	return input
}

// composeStored takes what the stored claim would compose to be what runs.
func (s *subject) composeStored(ctx context.Context, w world.World) {
	// A cluster's own objects would be in the way of a new one. Files have only what the claim looks up.
	if w.Remote() {
		w, _ = world.NewFiles(nil, "")
	}
	call := &world.Call{XR: manifest.Composite(s.stored.Object), Offline: true}
	delete(call.XR.Object, "status")
	// A cluster is stopped only once it has run.
	for range 2 {
		req := call.Message(s.earlierInput)
		look := call.Look(ctx, w, req)
		result := composers.For(look.XR)(look)
		if s.blind = !result.Applied && call.Composed == nil; s.blind {
			return
		}
		maps.DeleteFunc(result.Resources, func(key string, _ compose.Resource) bool { return key != model.KeyCluster && key != model.KeyNamespace })
		call.Composed = map[string]*world.Object{}
		for key, resource := range wire.Response(req, result).GetDesired().GetResources() {
			o := &manifest.Object{Object: resource.GetResource().AsMap()}
			manifest.AssumeRunning(o)
			call.Composed[key] = world.Wrap(o)
		}
		if spec, _ := look.Spec.(map[string]any); spec["stopped"] != true {
			break
		}
	}
	s.composed = call.Composed
}

// ownSpec leaves out Crossplane's fields.
func ownSpec(o *manifest.Object) any {
	return wire.Request((&world.Call{XR: o}).Message(nil)).Spec
}
