package world

import (
	"context"
	"errors"
	"math/rand/v2"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/wire"
)

// Call plays Crossplane for one composite. It answers each look-up at once, so one round is enough.
type Call struct {
	XR       *manifest.Object
	Composed map[string]*Object
	// Offline makes it a render, in which a look-up that finds nothing blocks nothing.
	Offline bool
	// Partial makes that hold only for the look-ups that are forbidden.
	Partial bool

	// Forbidden has the look-ups that were, and Err the first other failure.
	Forbidden []compose.Ref
	Err       error
}

// Message is the request with an input, which may be nil.
func (c *Call) Message(input *Object) *fnv1.RunFunctionRequest {
	req := &fnv1.RunFunctionRequest{Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: Wrap(c.XR).Message()}, Resources: map[string]*fnv1.Resource{}}}
	if input != nil {
		req.Input = input.Message()
	}
	for key, o := range c.Composed {
		req.Observed.Resources[key] = &fnv1.Resource{Resource: o.Message()}
	}
	return req
}

// Look is that request as a composer is given it.
func (c *Call) Look(ctx context.Context, w World, req *fnv1.RunFunctionRequest) *compose.Request {
	look := wire.Request(req)
	// No password that is made here is shown or stored.
	look.Random = rand.NewChaCha8([32]byte{})
	look.Fetched = func(_ string, q compose.Query) (objects []*compose.Object, _ bool) {
		if (c.Offline || c.Partial) && q.Ref == compose.KubeSystem {
			return nil, true
		}
		found, err := w.Find(ctx, q)
		if errors.Is(err, ErrForbidden) {
			c.Forbidden = append(c.Forbidden, q.Ref)
		} else if c.Err == nil {
			c.Err = err
		}
		for _, o := range found {
			objects = append(objects, wire.Object(o.Message()))
		}
		return objects, true
	}
	if c.Partial {
		look.Sure = func(q compose.Query) bool {
			_, err := w.Find(ctx, q)
			return err == nil
		}
	}
	return look
}
