// Package plugin installs the kubectl plugin as a user would, and runs it outside the checkout.
package plugin

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/object"
)

// Plugin is the program, with its first arguments.
type Plugin struct {
	dir  string
	args []string
}

// Install lasts as long as the test.
func Install(t testing.TB) Plugin {
	t.Helper()
	p := Plugin{dir: t.TempDir()}
	install := exec.CommandContext(context.Background(), "go", "install", "-trimpath", "./cmd/kubectl-opensearch")
	install.Dir, install.Env = object.Path(), append(os.Environ(), "GOBIN="+p.dir)
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return p
}

// With adds flags to each run.
func (p Plugin) With(args ...string) Plugin {
	return Plugin{p.dir, append(append([]string{}, p.args...), args...)}
}

// Result is how a run ended.
type Result struct {
	Code     int
	Out, Err string
}

// Run gives it objects on standard input.
func (p Plugin) Run(stdin []*object.Object, args ...string) Result {
	var out, complaint bytes.Buffer
	command := exec.CommandContext(context.Background(), filepath.Join(p.dir, "kubectl-opensearch"), append(args, p.args...)...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = p.dir, bytes.NewReader(object.Must(manifest.Format(stdin...))), &out, &complaint
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		object.Check(err)
	}
	return Result{command.ProcessState.ExitCode(), out.String(), complaint.String()}
}

// Preview runs that command on some objects.
func (p Plugin) Preview(objects ...*object.Object) Result {
	return p.Run(objects, "preview", "-f", "-")
}

// Expect checks the exit code, and that the two streams have some texts.
func (r Result) Expect(t testing.TB, code int, parts ...string) Result {
	t.Helper()
	missing := r.Code != code
	for _, part := range parts {
		missing = missing || !strings.Contains(r.Out+r.Err, part)
	}
	if missing {
		t.Fatalf("got exit code %d and:\n%s%s\nwant %d with %q", r.Code, r.Out, r.Err, code, parts)
	}
	return r
}
