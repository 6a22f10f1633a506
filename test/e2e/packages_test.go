//go:build e2e

package e2e

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"io"
	stdlog "log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
)

const (
	version = "v0.3.1"
	// Crossplane derives the name from the path, dropping some characters and
	// changing others.
	registryPath = "/my_org/team.search"
	functionName = "myorg-team-search-function-opensearch"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	var stderr bytes.Buffer
	command.Dir, command.Stderr = object.Path(), &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", program, args, err, out, &stderr)
	}
	return string(out)
}

func (p *plane) xpkg(t *testing.T, out string, more ...string) {
	t.Helper()
	output(t, "go", append([]string{"run", "-trimpath", "./hack/xpkg", "--registry", p.registry, "--version", version, "--out", p.path(out)}, more...)...)
}

func (p *plane) pull(architecture string) (v1.Image, []byte) {
	image := object.Must(remote.Image(object.Must(name.ParseReference(p.registry+"/function-opensearch:"+version)), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: architecture})))
	entrypoint := object.Must(image.ConfigFile()).Config.Entrypoint[0]
	files := tar.NewReader(mutate.Extract(image))
	for {
		if "/"+object.Must(files.Next()).Name == entrypoint {
			return image, object.Must(io.ReadAll(files))
		}
	}
}

// installPackages applies the Configuration alone, so that Crossplane has to
// resolve the Function. The tests stand in for the kubelet that would run it.
func (p *plane) installPackages() {
	t := p.t
	server := httptest.NewServer(registry.New(registry.Logger(stdlog.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	p.registry = strings.TrimPrefix(server.URL, "http://") + registryPath
	p.xpkg(t, "dist", "--push")
	p.Apply(t, object.Must(manifest.Read(p.path("dist/deploy/configuration.yaml")))...)

	_, program := p.pull(runtime.GOARCH)
	object.Check(os.WriteFile(p.path("function"), program, 0o700))
	address := process.Address()
	p.function = p.run(p.path("function"), []string{"TLS_SERVER_CERTS_DIR=" + p.certs}, "--address", address, "--metrics-address", process.Address())

	p.serveFunction(address)
	p.AwaitCondition(t, object.New("pkg.crossplane.io/v1", "Configuration", "configuration-opensearch", ""), "Healthy", "True")
	for _, xrd := range []string{"xopensearchclusters", "opensearchinstances", "xopensearchoperators", "opensearchoperatorbootstraps"} {
		p.AwaitCondition(t, definition(xrd), "Established", "True")
	}
	p.AwaitCondition(t, definition("xopensearchclusters"), "Offered", "True")
	p.Apply(t, object.Must(manifest.Read(p.path("dist/install.yaml")))...)
	p.serveFunction(address)
}

// serveFunction does the rest of a package runtime's work, for the revision
// that the Function's current spec makes.
func (p *plane) serveFunction(address string) {
	function := object.New("pkg.crossplane.io/v1", "Function", functionName, "")
	var current *object.Object
	process.Eventually(p.t, func() error {
		current = p.Get(function)
		installed := kube.Condition(current, "Installed")
		return kube.Present(installed.Status == "True" && installed.ObservedGeneration == current.GetGeneration(), function)
	})
	revision := object.New("pkg.crossplane.io/v1", "FunctionRevision", object.Text(current, "status.currentRevision"), "")
	p.Apply(p.t, p.ca.Loopback("function").Secret("crossplane-system/function-tls"))
	p.PatchStatus(p.t, revision, "status: {tlsServerSecretName: function-tls, endpoint: '"+address+"'}")
	p.AwaitCondition(p.t, revision, "RevisionHealthy", "True")
	p.AwaitField(p.t, revision, "status.capabilities", "[composition]")
}

func definition(plural string) *object.Object {
	return object.New("apiextensions.crossplane.io/v2", "CompositeResourceDefinition", plural+".opensearch.fn.crossplane.io", "")
}

func (p *plane) testPackages(t *testing.T) {
	for architecture, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		image, program := p.pull(architecture)
		binary := object.Must(elf.NewFile(bytes.NewReader(program)))
		if user := object.Must(image.ConfigFile()).Config.User; binary.Machine != machine || binary.Section(".interp") != nil || user != "65532:65532" {
			t.Errorf("the %s image is for %s, or is not static, or runs as %q", architecture, binary.Machine, user)
		}
	}
	object.Equal(t, strings.TrimSpace(output(t, p.path("function"), "--version")), version)

	p.xpkg(t, "again")
	packages := object.Must(filepath.Glob(p.path("dist/*.xpkg")))
	for _, file := range packages {
		if !bytes.Equal(object.Must(os.ReadFile(file)), object.Must(os.ReadFile(p.path("again", filepath.Base(file))))) {
			t.Errorf("%s is not reproducible", filepath.Base(file))
		}
	}
	object.Equal(t, len(packages), "3")

	for _, source := range [][]string{{"-k", p.path("dist/deploy")}, {"-f", p.path("dist/install-plain.yaml")}} {
		output(t, conda("kubectl"), append([]string{"--kubeconfig", p.path("admin.kubeconfig"), "apply", "--server-side", "--force-conflicts", "--dry-run=server"}, source...)...)
	}
	p.ExpectUndeletable(t, definition("opensearchinstances"), "would delete every OpenSearch cluster")
	p.ExpectUndeletable(t, object.New("pkg.crossplane.io/v1", "Configuration", "configuration-opensearch", ""), "would delete every OpenSearch cluster")
}
