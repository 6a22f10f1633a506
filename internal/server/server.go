// Package server serves a function over gRPC. The SDK's own server cannot
// drain, and ignores a metrics port that is taken.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/crossplane/function-sdk-go"
	"github.com/crossplane/function-sdk-go/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/health"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
)

const (
	// drainLimit ends a drain before Kubernetes' 30 seconds of grace do.
	drainLimit   = 25 * time.Second
	silenceLimit = 30 * time.Second
	workers      = 2
	// streamWindow is what a call can send before it is let in.
	streamWindow, connectionWindow = 256 << 10, 1 << 20
)

// Options configure Serve.
type Options struct {
	Network, Address string
	CertsDir         string
	Insecure         bool
	MaxRequestBytes  int
	// MetricsAddress is empty for no metrics.
	MetricsAddress string
	Metrics        *Metrics
	Log            logging.Logger
}

// Serve answers calls until the context ends, and then finishes those in flight.
func Serve(ctx context.Context, fn fnv1.FunctionRunnerServiceServer, o Options) error {
	transport, err := o.credentials()
	if err != nil {
		return err
	}
	stopMetrics, err := o.serveMetrics(ctx)
	if err != nil {
		return err
	}
	defer stopMetrics()
	listener, err := new(net.ListenConfig).Listen(ctx, o.Network, o.Address)
	if err != nil {
		return fmt.Errorf("cannot listen for gRPC: %w", err)
	}

	server := grpc.NewServer(grpc.Creds(transport), grpc.MaxRecvMsgSize(o.MaxRequestBytes), grpc.MaxConcurrentStreams(maxCalls),
		grpc.ForceServerCodecV2(codec{encoding.GetCodecV2(protocodec.Name)}),
		// A caller that has died in the middle of a request must not keep its turn.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: silenceLimit}),
		// Workers keep their grown stacks, and a fixed window needs no pings to size it.
		grpc.NumStreamWorkers(workers), grpc.StaticStreamWindowSize(streamWindow), grpc.StaticConnWindowSize(connectionWindow))
	checks := health.NewServer()
	checks.SetServingStatus(fnv1.FunctionRunnerService_ServiceDesc.ServiceName, healthv1.HealthCheckResponse_SERVING)
	server.RegisterService(gated(fn, o.MaxRequestBytes), fn)
	healthv1.RegisterHealthServer(server, checks)

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	o.Log.Info("Serving", "address", listener.Addr().String(), "mtls", !o.Insecure)
	select {
	case err := <-failed:
		return fmt.Errorf("cannot serve gRPC: %w", err)
	case <-ctx.Done():
	}
	checks.Shutdown()
	defer time.AfterFunc(drainLimit, server.Stop).Stop()
	server.GracefulStop()
	return nil
}

func (o Options) credentials() (credentials.TransportCredentials, error) {
	if o.Insecure {
		return insecure.NewCredentials(), nil
	}
	if o.CertsDir == "" {
		return nil, errors.New("cannot serve mTLS without certificates: set --tls-certs-dir, or --insecure for crossplane render")
	}
	var sdk function.ServeOptions
	if err := function.MTLSCertificates(o.CertsDir)(&sdk); err != nil {
		return nil, fmt.Errorf("cannot use the certificates in %s: %w", o.CertsDir, err)
	}
	return sdk.Credentials, nil
}

func (o Options) serveMetrics(ctx context.Context) (stop func(), err error) {
	if o.MetricsAddress == "" {
		return func() {}, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.MetricsAddress)
	if err != nil {
		return nil, fmt.Errorf("cannot listen for metrics (set --metrics-address to another address, or to \"\"): %w", err)
	}
	server := &http.Server{Handler: o.Metrics.Handler(), ReadHeaderTimeout: 10 * time.Second}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			o.Log.Info("Cannot serve metrics", "error", err)
		}
	}()
	return func() { _ = server.Close() }, nil
}
