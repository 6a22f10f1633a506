//go:build linux

package process

import (
	"os"
	"path/filepath"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/functionopensearch/function-opensearch/test/object"
)

// Function is a composition function in a process of its own.
type Function struct {
	*Process

	t      *testing.T
	client fnv1.FunctionRunnerServiceClient
}

// StartFunction adds --insecure and --address to the arguments.
func StartFunction(t *testing.T, path string, args ...string) *Function {
	t.Helper()
	address := Address()
	p := (&Process{Path: path, Args: append(args, "--insecure", "--address", address), Log: filepath.Join(t.TempDir(), "log")}).Start()
	connection := object.Must(grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() {
		object.Check(connection.Close())
		p.Kill()
	})
	f := &Function{Process: p, t: t, client: fnv1.NewFunctionRunnerServiceClient(connection)}
	Eventually(t, func() error {
		_, err := f.client.RunFunction(t.Context(), &fnv1.RunFunctionRequest{})
		return err
	})
	return f
}

// Call makes one call.
func (f *Function) Call(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
	rsp, err := f.client.RunFunction(f.t.Context(), req)
	if err != nil {
		f.t.Fatalf("%v; it logged:\n%s", err, object.Must(os.ReadFile(f.Log)))
	}
	return rsp
}
