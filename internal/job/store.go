package job

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"sync/atomic"
	"time"
)

// StoreCheck finds out whether every node can write to a repository. The operator registers one that they cannot, and says nothing.
type StoreCheck struct {
	Repository string            `help:"A snapshot repository to verify."`
	Setting    map[string]string `help:"A setting that it should have: name=value." mapsep:"none"`
	Retry      time.Duration     `default:"30s" help:"The time between tries, while it fails."`
}

// storeFault is a verdict on the store, as opposed to trouble in asking for one.
type storeFault string

func (f storeFault) Error() string { return string(f) }

// follow tries until it works. It keeps the first reason, since a store words each one differently.
func (s StoreCheck) follow(ctx context.Context, c *client, patience time.Duration, fault *atomic.Value) {
	for {
		err := persist(ctx, patience, func() error { return s.registered(ctx, c) })
		if err == nil {
			err = persist(ctx, min(patience, 2*time.Second), func() error { return s.verify(ctx, c) })
		}
		if err == nil {
			fault.Store("")
			return
		}
		if found, ok := errors.AsType[storeFault](err); ok {
			fault.CompareAndSwap("", clipped(string(found)))
		}
		if !pause(ctx, s.Retry) {
			return
		}
	}
}

func (s StoreCheck) registered(ctx context.Context, c *client) error {
	var repositories map[string]struct{ Settings map[string]string }
	err := c.get(ctx, "/_snapshot/"+s.Repository, &repositories)
	if statusOf(err) == http.StatusNotFound || err == nil && !maps.Equal(repositories[s.Repository].Settings, s.Setting) {
		return storeFault("the operator has not registered it, and its log says why")
	}
	return err
}

func (s StoreCheck) verify(ctx context.Context, c *client) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	err := c.await(ctx, http.MethodPost, "/_snapshot/"+s.Repository+"/_verify", nil, nil)
	if answer, _ := errors.AsType[refusal](err); answer.status == http.StatusInternalServerError {
		return storeFault(answer.reason)
	} else if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return storeFault("the store does not answer")
	}
	return err
}
