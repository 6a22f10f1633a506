//go:build integration

package integration

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

func render(t *testing.T, variables ...string) (objects []*object.Object, stderr string, err error) {
	t.Helper()
	var messages bytes.Buffer
	command := exec.CommandContext(t.Context(), "make", append([]string{"--no-print-directory", "render"}, variables...)...)
	command.Dir, command.Stderr = object.Path(), &messages
	out, err := command.Output()
	return object.Must(manifest.Parse(out)), messages.String(), err
}

func file(t *testing.T, objects ...*object.Object) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my file.yaml")
	object.Check(os.WriteFile(path, object.Must(manifest.Format(objects...)), 0o600))
	return path
}

func specs(objects []*object.Object) map[string]any {
	found := map[string]any{}
	for _, o := range objects[1:] {
		found[o.GetKind()+" "+object.ID(o)] = o.Object["spec"]
	}
	return found
}

func TestRealCrossplaneRendersEachExampleAsItsGolden(t *testing.T) {
	for _, name := range sim.Examples() {
		t.Run(name, func(t *testing.T) {
			var variables []string
			for variable, base := range map[string]string{"XR": "xr", "INPUT": "platform", "COMPOSITION": "composition", "REQUIRED": "required"} {
				if path := object.Path("example", name, base+".yaml"); len(object.Must(filepath.Glob(path))) > 0 {
					variables = append(variables, variable+"="+path)
				}
			}
			got, stderr, err := render(t, variables...)
			if err != nil {
				t.Fatal(stderr)
			}
			want := object.Read("testdata/golden", name+".yaml")
			object.Patch(got[0], "status: {conditions: null, claimConditionTypes: null}")
			if diff := cmp.Diff([]any{want[0].Object["status"], specs(want)}, []any{got[0].Object["status"], specs(got)}); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestARefusedRenderFailsAndPrintsNoManifest(t *testing.T) {
	claim := object.Read("example/claim/xr.yaml")[0]
	first, _, _ := render(t, "XR="+file(t, claim))
	// A live claim's XR has a name and a UID that the claim's file does not.
	for _, o := range first[1:] {
		owner, _ := object.At(o, "metadata.ownerReferences.0").(map[string]any)
		owner["name"], owner["uid"] = "catalog-x7k2p", "0c6e8a52-6d0c-4a36-9c55-6f1d1f0b7a11"
	}
	observed := "OBSERVED=" + file(t, first[1:]...)
	installed := object.Patch(object.Read("xrd/cluster/composition.yaml")[0], "spec: {pipeline: [{step: a, functionRef: {name: platform-function-opensearch}}]}")
	if _, stderr, err := render(t, "XR="+file(t, claim), observed, "COMPOSITION="+file(t, installed)); err != nil {
		t.Fatal(stderr)
	}

	got, stderr, err := render(t, "XR="+file(t, object.Patch(claim, "spec: {version: 3.1.0, storge: {}}")), observed)
	if err == nil || len(got) > 0 || !strings.Contains(stderr, "spec.version: cannot go down from 3.5.0") || !strings.Contains(stderr, `spec.storge: unknown field; did you mean "storage"?`) {
		t.Errorf("got %v, %d manifests and:\n%s", err, len(got), stderr)
	}
}

func TestGoInstallWorksFromAGitURL(t *testing.T) {
	const module = "github.com/functionopensearch/function-opensearch"
	clone, bin := filepath.Join(t.TempDir(), "function-opensearch"), t.TempDir()
	run := func(dir string, env []string, args ...string) string {
		t.Helper()
		command := exec.CommandContext(t.Context(), args[0], args[1:]...)
		command.Dir, command.Env = dir, append(os.Environ(), env...)
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	// A repository of its own, because Go cannot fetch from a shallow or detached checkout.
	run(object.Path(), nil, "git", "checkout-index", "--all", "--prefix", clone+"/")
	run(clone, nil, "git", "init")
	run(clone, nil, "git", "add", ".")
	run(clone, nil, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "--message", "test")
	commit := run(clone, nil, "git", "rev-parse", "HEAD")
	run(bin, []string{
		"GOBIN=" + bin, "GOPRIVATE=" + module, "GOFLAGS=-trimpath",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + clone + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}, "go", "install", module+"@"+commit)
	if got := run(bin, nil, filepath.Join(bin, "function-opensearch"), "--version"); !strings.HasPrefix(got, "v") {
		t.Errorf("got version %q", got)
	}
}
