// Command function-opensearch is a Crossplane composition function that runs
// OpenSearch through its official operator.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/crossplane/function-sdk-go"

	"github.com/functionopensearch/function-opensearch/internal/job"
	"github.com/functionopensearch/function-opensearch/internal/server"
)

// The linker sets both in a release. image is this program's own, which its Jobs run.
var version, image string

type cli struct {
	job.Commands

	Serve   serve            `cmd:"" default:"withargs" help:"Answer Crossplane's calls."`
	Version kong.VersionFlag `help:"Print the version."`
}

type serve struct {
	Debug              bool   `help:"Log each call." short:"d"`
	Network            string `default:"tcp" help:"Network on which to listen for gRPC."`
	Address            string `default:":9443" help:"Address at which to listen for gRPC."`
	TLSCertsDir        string `env:"TLS_SERVER_CERTS_DIR" help:"Directory with the server's tls.crt and tls.key, and the ca.crt that signs clients."`
	Insecure           bool   `help:"Serve without mTLS, for crossplane render."`
	MaxRecvMessageSize int    `default:"4" help:"Largest request, in MiB."`
	MetricsAddress     string `default:":8080" help:"Address at which to serve Prometheus metrics. Empty turns them off."`
}

func (c *serve) run(ctx context.Context) error {
	log, err := function.NewLogger(c.Debug)
	if err != nil {
		return fmt.Errorf("cannot make a logger: %w", err)
	}
	defer runtime.KeepAlive(tuneCollector(c.MaxRecvMessageSize))
	metrics := server.NewMetrics()
	return server.Serve(ctx, &Function{log: log, metrics: metrics, random: rand.Reader, image: image}, server.Options{
		Network: c.Network, Address: c.Address, CertsDir: c.TLSCertsDir, Insecure: c.Insecure,
		MaxRequestBytes: c.MaxRecvMessageSize << 20, MetricsAddress: c.MetricsAddress, Metrics: metrics, Log: log,
	})
}

// tuneCollector trades a few megabytes for speed. The live heap is so small that Go's
// default would collect on every other call, so a ballast that is never touched adds
// to it. The limit is under the pod's 256Mi, and rises with the requests that are allowed.
func tuneCollector(maxRequestMiB int) (ballast []byte) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 8<<20)
		debug.SetMemoryLimit(int64(max(maxRequestMiB, 4)) * 44 << 20)
	}
	return ballast
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func (c *cli) run(command any) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	if selected, isJob := command.(job.Job); isJob {
		return c.Perform(ctx, selected)
	}
	return c.Serve.run(ctx)
}

func main() {
	var c cli
	command := kong.Parse(&c,
		kong.Name("function-opensearch"),
		kong.Description("A Crossplane composition function that runs OpenSearch, and the Jobs that it composes."),
		kong.Vars{"version": buildVersion()},
	)
	command.FatalIfErrorf(c.run(command.Selected().Target.Addr().Interface()))
}
