// Command render runs crossplane render on one file, with the function started
// for the purpose. It also takes a claim, which crossplane render does not.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
)

type cli struct {
	XR          string `arg:"" help:"File with a composite or a claim. Its other objects count as required resources."`
	Composition string `help:"Composition to use. Default: the kind's own, in xrd/."`
	Input       string `help:"A platform's file, to use as the Composition's input."`
	Observed    string `help:"File or directory of composed resources as they are now."`
	Required    string `help:"File or directory of objects that the function may look up."`
	Bin         string `default:".cache/bin" help:"Directory with crossplane, crossplane-core and function-opensearch."`
}

func (c *cli) Run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	in, err := c.read()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "render")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, objects := range map[string][]*manifest.Object{"xr": {in.xr}, "composition": {in.composition}, "observed": in.observed, "required": in.required} {
		text, err := manifest.Format(objects...)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), text, 0o600)
		}
		if err != nil {
			return err
		}
	}

	address, stopFunction, err := c.startFunction(ctx)
	if err != nil {
		return err
	}
	defer stopFunction()
	render := exec.CommandContext(ctx, filepath.Join(c.Bin, "crossplane"), "composition", "render",
		filepath.Join(dir, "xr"), filepath.Join(dir, "composition"), "example/functions.yaml",
		"--xrd", in.definition, "--crossplane-binary", filepath.Join(c.Bin, "crossplane-core"),
		"--observed-resources", filepath.Join(dir, "observed"), "--required-resources", filepath.Join(dir, "required"),
		"--function-annotations", "render.crossplane.io/runtime-development-target="+address)
	var messages strings.Builder
	render.Stdout, render.Stderr = os.Stdout, &messages
	if err := render.Run(); err != nil {
		// Crossplane wraps the function's answer in five layers of its own.
		if _, answer, fatal := strings.Cut(messages.String(), "returned a fatal result: "); fatal {
			return fmt.Errorf("%s: %s", c.XR, strings.TrimSpace(answer))
		}
		return fmt.Errorf("cannot render %s: %w\n%s", c.XR, err, strings.TrimSpace(messages.String()))
	}
	_, err = os.Stderr.WriteString(messages.String())
	return err
}

// startFunction returns once the function has logged that it listens.
func (c *cli) startFunction(ctx context.Context) (address string, stop func(), err error) {
	probe, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	address = probe.Addr().String()
	function := exec.CommandContext(ctx, filepath.Join(c.Bin, "function-opensearch"), "--insecure", "--address", address, "--metrics-address=")
	log, err := function.StderrPipe()
	if err = errors.Join(err, probe.Close()); err == nil {
		err = function.Start()
	}
	if err != nil {
		return "", nil, fmt.Errorf("cannot start the function: %w", err)
	}
	lines := bufio.NewReader(log)
	first, _ := lines.ReadString('\n')
	if !strings.Contains(first, "Serving") {
		return "", nil, errors.Join(errors.New("cannot start the function: "+first), function.Wait())
	}
	go func() { _, _ = lines.WriteTo(os.Stderr) }()
	return address, func() { _, _ = function.Process.Kill(), function.Wait() }, nil
}

func main() {
	if err := kong.Parse(&cli{}, kong.Name("render")).Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
