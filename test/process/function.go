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

	Address string
	t       *testing.T
	client  fnv1.FunctionRunnerServiceClient
}

// StartFunction adds --insecure and --address to the arguments.
func StartFunction(t *testing.T, path string, args ...string) *Function {
	t.Helper()
	address := Address()
	p := (&Process{Path: path, Args: append(args, "--insecure", "--address", address), Log: filepath.Join(t.TempDir(), "log")}).Start()
	t.Cleanup(p.Kill)
	f := (&Function{Process: p, Address: address, t: t}).Another()
	Eventually(t, func() error { return f.Try(&fnv1.RunFunctionRequest{}) })
	return f
}

// Another is the same function, over a connection of its own.
func (f *Function) Another() *Function {
	connection := object.Must(grpc.NewClient(f.Address, grpc.WithTransportCredentials(insecure.NewCredentials())))
	f.t.Cleanup(func() { object.Check(connection.Close()) })
	return &Function{Process: f.Process, Address: f.Address, t: f.t, client: fnv1.NewFunctionRunnerServiceClient(connection)}
}

// Try makes a call that may fail, from any goroutine.
func (f *Function) Try(req *fnv1.RunFunctionRequest) error {
	_, err := f.client.RunFunction(f.t.Context(), req)
	return err
}

// Call makes one call.
func (f *Function) Call(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
	rsp, err := f.client.RunFunction(f.t.Context(), req)
	if err != nil {
		f.t.Fatalf("%v; it logged:\n%s", err, object.Must(os.ReadFile(f.Log)))
	}
	return rsp
}
