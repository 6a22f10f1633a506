package main

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/crossplane/function-sdk-go/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/composers"
	"github.com/functionopensearch/function-opensearch/internal/server"
	"github.com/functionopensearch/function-opensearch/internal/wire"
)

// Function composes OpenSearch clusters and their operator.
type Function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	log     logging.Logger
	metrics *server.Metrics
	random  io.Reader
	image   string
	pacer   wire.Pacer
}

// RunFunction answers one call. It returns no error, because Crossplane shows
// users only what is in a response.
func (f *Function) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (rsp *fnv1.RunFunctionResponse, _ error) {
	start := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			// The cause may quote the request, and so a secret. Its type cannot.
			f.log.Info("Recovered from a panic", "type", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
			f.metrics.Panicked()
			rsp = wire.Fatal(req, "The function hit a bug, and has changed nothing. Please report it with the stack trace in the function's log.")
		}
	}()

	r := wire.Request(req)
	composer := composers.For(r.XR)
	if composer == nil {
		return wire.Fatal(req, fmt.Sprintf("Cannot compose kind %q of %q. The function composes %s, %s, %s and %s of %s.",
			compose.Quote(r.XR.Kind), compose.Quote(r.XR.APIVersion),
			v1alpha1.KindCluster, v1alpha1.KindInstance, v1alpha1.KindOperator, v1alpha1.KindBootstrap, v1alpha1.APIVersion)), nil
	}
	r.Random, r.Image = f.random, f.image
	result := composer(r)
	rsp = wire.Response(req, result)
	f.pacer.Pace(r.XR.Ref(), result, rsp, start)

	f.metrics.Answered(r.XR.Kind, result, time.Since(start))
	f.log.Debug("Answered", "composite", r.XR.Ref(), "phase", result.Summary.Phase, "reason", result.Summary.Reason, "pending", result.Pending)
	return rsp, nil
}
