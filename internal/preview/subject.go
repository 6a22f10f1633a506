package preview

import (
	"context"
	"errors"
	"maps"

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
	inputs

	// pruned means that it is deleted.
	pruned bool
	// partial means that some of what runs may not be read.
	partial bool
	// inferred means that composed was worked out from the stored claim, and blind that even so we cannot tell what runs.
	inferred, blind bool
}

func (p *Previewer) subjectOf(ctx context.Context, file *manifest.Object, pruned bool) (s *subject, err error) {
	s = &subject{pruned: pruned}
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
	if s.inferred = s.stored != nil && s.composed[model.KeyCluster] == nil && (hidden || !p.World.Remote()) && s.isCluster(); s.inferred {
		s.composeStored(ctx, p.World)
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
