// Command xpkg builds the Function and Configuration packages with no Docker
// engine, and writes the manifests that install them.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/google/go-containerregistry/pkg/name"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
)

var (
	architectures = []string{"amd64", "arm64"}
	semver        = regexp.MustCompile(`^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$`)
)

type cli struct {
	Registry   string `help:"Host and path to put the packages under." required:""`
	Version    string `help:"Version, such as v0.1.0." required:""`
	Input      string `help:"A platform's file, which the cluster kinds then enforce."`
	PullSecret string `help:"Name of a Secret that pulls from a private registry."`
	Push       bool   `help:"Push the packages too."`
	Out        string `default:"dist" help:"Directory to write to."`
	Crossplane string `default:".cache/bin/crossplane" help:"The Crossplane CLI."`

	// functionName is what Crossplane calls the Function when it installs it as a dependency.
	functionName string
	// input is for the Compositions of the cluster kinds, or nil.
	input *manifest.Object
}

func (c *cli) resolve() error {
	if !semver.MatchString(c.Version) {
		return fmt.Errorf("VERSION %q must be like v0.1.0, because Crossplane resolves dependencies by semantic version", c.Version)
	}
	c.Registry = strings.TrimSuffix(c.Registry, "/")
	host, _, _ := strings.Cut(c.Registry, "/")
	repository, err := name.NewRepository(c.Registry+"/function-opensearch", name.StrictValidation)
	if err != nil || !strings.Contains(host, ".") || strings.Contains(c.Registry, "://") {
		return fmt.Errorf("REGISTRY %q must be a lowercase host with a dot in it and a path, like registry.example.com/platform", c.Registry)
	}
	c.functionName = dependencyName(repository.RepositoryStr())
	return c.readInput()
}

// dependencyName must agree with Crossplane's package resolver. Its own package
// is too heavy to import, so make e2e holds the two together.
func dependencyName(path string) string {
	const longest = 63
	return strings.Trim(strings.NewReplacer("/", "-", ".", "-", "_", "").Replace(path[:min(len(path), longest)]), "-")
}

func (c *cli) Run() error {
	if err := c.resolve(); err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "xpkg")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	if err := c.writeManifests(work); err != nil {
		return err
	}

	var functions []string
	for _, architecture := range architectures {
		image, err := c.buildImage(work, architecture)
		if err != nil {
			return err
		}
		file := filepath.Join(c.Out, "function-opensearch-"+architecture+".xpkg")
		if err := c.build("package", work, file, "--embed-runtime-image-tarball", image); err != nil {
			return err
		}
		functions = append(functions, file)
	}
	configuration := filepath.Join(c.Out, "configuration-opensearch.xpkg")
	if err := c.build(filepath.Join(work, "xrd"), work, configuration); err != nil || !c.Push {
		return err
	}
	// The function goes first, so that the Configuration never lacks it.
	if err := c.push("function-opensearch", functions...); err != nil {
		return err
	}
	return c.push("configuration-opensearch", configuration)
}

func (c *cli) build(root, work, file string, more ...string) error {
	fmt.Fprintln(os.Stderr, "Writing", file)
	return run(nil, c.Crossplane, append([]string{"xpkg", "build", "--package-root", root, "--examples-root", filepath.Join(work, "examples"), "--package-file", file}, more...)...)
}

func (c *cli) push(repository string, files ...string) error {
	tag := c.Registry + "/" + repository + ":" + c.Version
	fmt.Fprintln(os.Stderr, "Pushing", tag)
	return run(nil, c.Crossplane, "xpkg", "push", "--package-files", strings.Join(files, ","), tag)
}

func run(env []string, program string, args ...string) error {
	command := exec.CommandContext(context.Background(), program, args...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), env...), os.Stderr, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("cannot run %s %s: %w", program, args[0], err)
	}
	return nil
}

func main() {
	command := kong.Parse(&cli{}, kong.Name("xpkg"))
	command.FatalIfErrorf(command.Run())
}
