package server_test

import (
	"context"
	"crypto/tls"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossplane/function-sdk-go/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/server"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
)

// gate holds a call tagged "slow" until it is opened.
type gate struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	entered, open chan struct{}
}

func (g *gate) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	if req.GetMeta().GetTag() == "slow" {
		close(g.entered)
		<-g.open
	}
	return &fnv1.RunFunctionResponse{}, nil
}

type fixture struct {
	*gate

	ca      *pki.Identity
	socket  string
	stop    context.CancelFunc
	stopped chan error
}

func serve(t *testing.T) *fixture {
	t.Helper()
	// A socket's path is too short for t.TempDir.
	dir := object.Must(os.MkdirTemp("", "server"))
	f := &fixture{gate: &gate{entered: make(chan struct{}), open: make(chan struct{})}, ca: pki.NewCA("ca"), socket: filepath.Join(dir, "grpc"), stopped: make(chan error, 1)}
	var ctx context.Context
	ctx, f.stop = context.WithCancel(t.Context())
	t.Cleanup(func() { object.Check(os.RemoveAll(dir)) })
	options := server.Options{Network: "unix", Address: f.socket, CertsDir: f.ca.Loopback("function").Write(dir), MaxRequestBytes: 1024, Log: logging.NewNopLogger()}
	go func() { f.stopped <- server.Serve(ctx, f.gate, options) }()
	return f
}

func (f *fixture) dial(t *testing.T, transport credentials.TransportCredentials) *grpc.ClientConn {
	t.Helper()
	connection := object.Must(grpc.NewClient("unix://"+f.socket, grpc.WithTransportCredentials(transport)))
	t.Cleanup(func() { object.Check(connection.Close()) })
	return connection
}

func (f *fixture) as(certificates ...tls.Certificate) credentials.TransportCredentials {
	return credentials.NewTLS(&tls.Config{RootCAs: f.ca.Pool(), ServerName: "127.0.0.1", Certificates: certificates, MinVersion: tls.VersionTLS12})
}

func call(ctx context.Context, connection *grpc.ClientConn, tag string, options ...grpc.CallOption) error {
	_, err := fnv1.NewFunctionRunnerServiceClient(connection).RunFunction(ctx, &fnv1.RunFunctionRequest{Meta: &fnv1.RequestMeta{Tag: tag}}, options...)
	return err
}

func TestOnlyAClientWithTheCAsCertificateIsServed(t *testing.T) {
	f := serve(t)
	trusted := f.dial(t, f.as(f.ca.Loopback("crossplane").TLS()))
	if err := call(t.Context(), trusted, "", grpc.WaitForReady(true)); err != nil {
		t.Fatal(err)
	}
	for name, transport := range map[string]credentials.TransportCredentials{
		"no TLS": insecure.NewCredentials(), "no certificate": f.as(), "another CA": f.as(pki.NewCA("other").Loopback("crossplane").TLS()),
	} {
		if err := call(t.Context(), f.dial(t, transport), ""); status.Code(err) != codes.Unavailable {
			t.Errorf("with %s, got %v", name, err)
		}
	}
	if err := call(t.Context(), trusted, strings.Repeat("x", 2048)); status.Code(err) != codes.ResourceExhausted {
		t.Errorf("a request past the limit got %v", err)
	}
}

func TestItDoesNotStartWithoutCertificates(t *testing.T) {
	if err := server.Serve(t.Context(), &gate{}, server.Options{}); err == nil || !strings.Contains(err.Error(), "--tls-certs-dir") {
		t.Errorf("got %v", err)
	}
}

func TestStoppingDrainsCallsInFlight(t *testing.T) {
	f := serve(t)
	connection := f.dial(t, f.as(f.ca.Loopback("crossplane").TLS()))
	watching, stopWatching := context.WithCancel(t.Context())
	health := object.Must(healthv1.NewHealthClient(connection).Watch(watching, &healthv1.HealthCheckRequest{}, grpc.WaitForReady(true)))
	before := object.Must(health.Recv()).GetStatus()
	answered := make(chan error)
	go func() { answered <- call(t.Context(), connection, "slow") }()

	<-f.entered
	f.stop()
	during := object.Must(health.Recv()).GetStatus()
	stopWatching()
	close(f.open)

	object.Equal(t, []any{before.String(), during.String(), <-answered == nil, <-f.stopped == nil}, "[SERVING, NOT_SERVING, true, true]")
}

func TestMetricsCountRefusalsByAFixedSetOfReasons(t *testing.T) {
	metrics := server.NewMetrics()
	metrics.Answered("Kind", compose.Result{
		Summary:  v1alpha1.Summary{Phase: v1alpha1.PhaseFailed},
		Problems: compose.Problems{{Path: "spec.pools[0].name"}, {Path: "spec.pools[1].name"}, {Path: "spec.misspelt"}, {Path: "input.limits"}},
	}, 0)
	recorder := httptest.NewRecorder()
	metrics.Handler().ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), "GET", "/metrics", nil))
	var got []string
	for line := range strings.Lines(string(object.Must(io.ReadAll(recorder.Body)))) {
		if name, ours := strings.CutPrefix(strings.TrimSpace(line), "function_opensearch_"); ours && !strings.Contains(name, "_bucket") {
			got = append(got, name)
		}
	}
	object.Equal(t, got, `
- call_duration_seconds_sum{kind="Kind"} 0
- call_duration_seconds_count{kind="Kind"} 1
- calls_total{kind="Kind",phase="Failed"} 1
- panics_total 0
- refusals_total{kind="Kind",reason="input"} 1
- refusals_total{kind="Kind",reason="other"} 1
- refusals_total{kind="Kind",reason="spec.pools"} 1`)
}
