// Package world is what the kubectl plugin knows of what runs: a Kubernetes cluster, or files.
package world

import (
	"context"
	"errors"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
)

// ErrForbidden is for what the user may not read.
var ErrForbidden = errors.New("forbidden")

// World is safe for concurrent use.
type World interface {
	// Find answers a look-up.
	Find(ctx context.Context, q compose.Query) ([]*Object, error)
	// Composed returns, by key, the resources of a composite. stored is the one that exists, or nil.
	Composed(ctx context.Context, xr *manifest.Object, stored *Object) (map[string]*Object, error)
	// Remote tells a cluster from files.
	Remote() bool
}

// Object is never changed, so that calls can share it.
type Object struct {
	*manifest.Object

	// Message is the object as a composer is given it.
	Message func() *structpb.Struct
}

// Wrap is nil for nil.
func Wrap(o *manifest.Object) *Object {
	if o == nil {
		return nil
	}
	return &Object{o, sync.OnceValue(func() *structpb.Struct {
		// It fails only for what JSON cannot hold, and these were read as JSON.
		message, _ := structpb.NewStruct(o.Object)
		return message
	})}
}

// Plain is nil for nil.
func (o *Object) Plain() *manifest.Object {
	if o == nil {
		return nil
	}
	return o.Object
}

// Get returns nil for an object that does not exist.
func Get(ctx context.Context, w World, ref compose.Ref) (*Object, error) {
	found, err := w.Find(ctx, compose.Query{Ref: ref})
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}
