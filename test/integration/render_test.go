//go:build integration

package integration

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/platform"
	"github.com/functionopensearch/function-opensearch/test/object"
	installed "github.com/functionopensearch/function-opensearch/test/plugin"
	"github.com/functionopensearch/function-opensearch/test/process"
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

// withoutCrossplane leaves out what Crossplane adds to a function's answer, and a Secret's values.
func withoutCrossplane(objects []*object.Object) map[string]any {
	found := map[string]any{"status": object.Patch(objects[0], "status: {conditions: null, claimConditionTypes: null}").Object["status"]}
	for _, o := range objects[1:] {
		labels := o.GetLabels()
		maps.DeleteFunc(labels, func(key, _ string) bool { return strings.HasPrefix(key, "crossplane.io/") })
		annotations := o.GetAnnotations()
		if data, _ := o.Object["data"].(map[string]any); o.GetKind() == "Secret" {
			o.Object["data"] = slices.Sorted(maps.Keys(data))
		}
		id := o.GetKind() + " " + object.ID(o)
		o.Object["metadata"] = fmt.Sprint(labels, annotations)
		found[id] = o.Object
	}
	return found
}

// plainRender is the docs' command, which takes neither a claim nor a platform's file.
func plainRender(t *testing.T, address, name string) []*object.Object {
	t.Helper()
	p := sim.Offline(t, nil).Example(name)
	p.XR.SetUID("")
	dir := map[string]string{v1alpha1.KindCluster: "cluster", v1alpha1.KindInstance: "instance", v1alpha1.KindOperator: "operator", v1alpha1.KindBootstrap: "bootstrap"}[p.XR.GetKind()]
	composition := object.Read("xrd", dir, "composition.yaml")[0]
	if p.Input != nil {
		platform.Steps(composition)[0]["input"] = p.Input.Object
	}
	args := []string{
		"composition", "render", file(t, p.XR), file(t, composition), "example/functions.yaml", "--xrd", "xrd/" + dir + "/definition.yaml",
		"--crossplane-binary", ".cache/bin/crossplane-core", "--function-annotations", "render.crossplane.io/runtime-development-target=" + address,
	}
	for _, required := range object.Must(filepath.Glob(object.Path("example", name, "required.yaml"))) {
		args = append(args, "--required-resources", required)
	}
	command := exec.CommandContext(t.Context(), object.Path(".cache/bin/crossplane"), args...)
	command.Dir, command.Stderr = object.Path(), os.Stderr
	return object.Must(manifest.Parse(object.Must(command.Output())))
}

func TestEachWayToRenderAnExampleGivesItsGolden(t *testing.T) {
	kubectl, function := installed.Install(t), process.StartFunction(t, program, "--metrics-address=")
	for _, name := range sim.Examples() {
		t.Run(name, func(t *testing.T) {
			var variables []string
			args := []string{"preview", "--local", "-o", "yaml"}
			for base, how := range map[string][2]string{"xr": {"XR", "-f"}, "platform": {"INPUT", "--input"}, "composition": {"COMPOSITION", "--input"}, "required": {"REQUIRED", "--observed"}} {
				for _, path := range object.Must(filepath.Glob(object.Path("example", name, base+".yaml"))) {
					variables, args = append(variables, how[0]+"="+path), append(args, how[1], path)
				}
			}
			made, stderr, err := render(t, variables...)
			if err != nil {
				t.Fatal(stderr)
			}
			want := withoutCrossplane(object.Read("testdata/golden", name+".yaml"))
			for way, got := range map[string][]*object.Object{
				"make render": made, "crossplane render": plainRender(t, function.Address, name),
				"the plugin": object.Must(manifest.Parse([]byte(kubectl.Run(nil, args...).Expect(t, 0).Out))),
			} {
				if diff := cmp.Diff(want, withoutCrossplane(got)); diff != "" {
					t.Errorf("%s, -want +got:\n%s", way, diff)
				}
			}
		})
	}
}

func TestARenderUsesOnlyTheObservedObjectsThatAreItsOwn(t *testing.T) {
	claim := object.Patch(object.Read("example/claim/xr.yaml")[0], "spec: {version: 3.1.0, pools: [{name: hot, nodes: 2}]}")
	other := object.Composite(v1alpha1.KindClaim, "shop/other", "{version: 3.5.0, storage: {size: 1Ti}}")
	own, _, _ := render(t, "XR="+file(t, claim))
	others, _, _ := render(t, "XR="+file(t, other))
	edited := file(t, object.Patch(claim.DeepCopy(), "spec: {heap: 60%}"))
	kubectl := installed.Install(t)
	for _, observed := range [][]*object.Object{own, slices.Concat(others, own), slices.Concat(own, others)} {
		made, stderr, err := render(t, "XR="+edited, "OBSERVED="+file(t, observed...))
		if err != nil {
			t.Fatal(stderr)
		}
		previewed := kubectl.Run(nil, "preview", "-f", edited, "--observed", file(t, observed...), "-o", "yaml").Expect(t, 0).Out
		if diff := cmp.Diff(withoutCrossplane(made), withoutCrossplane(object.Must(manifest.Parse([]byte(previewed))))); diff != "" {
			t.Errorf("-make render +the plugin:\n%s", diff)
		}
	}
	for cause, observed := range map[string][]*object.Object{"is empty": nil, "has nothing that OpenSearchClusterClaim/shop/catalog composed": others, "pool hot holds data": own} {
		if _, stderr, err := render(t, "XR="+file(t, object.Patch(claim.DeepCopy(), "spec: {pools: []}")), "OBSERVED="+file(t, observed...)); err == nil || !strings.Contains(stderr, cause) {
			t.Errorf("got %v and %q, want %q", err, stderr, cause)
		}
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
	}, "go", "install", module+"@"+commit, module+"/cmd/kubectl-opensearch@"+commit)
	for program, start := range map[string]string{"function-opensearch": "v", "kubectl-opensearch": "kubectl opensearch version v"} {
		if got := run(bin, nil, filepath.Join(bin, program), "--version"); !strings.HasPrefix(got, start) {
			t.Errorf("got version %q", got)
		}
	}
}
