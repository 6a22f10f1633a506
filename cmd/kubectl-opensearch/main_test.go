package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/plugin"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

// kubectl runs the plugin with no kubeconfig.
func kubectl(t testing.TB, stdin string, args ...string) plugin.Result {
	t.Helper()
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "absent"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	var out, complaint bytes.Buffer
	code := run(t.Context(), args, genericiooptions.IOStreams{In: strings.NewReader(stdin), Out: &out, ErrOut: &complaint})
	return plugin.Result{Code: code, Out: out.String(), Err: complaint.String()}
}

func text(objects ...*object.Object) string { return string(object.Must(manifest.Format(objects...))) }

func file(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my file.yaml")
	object.Check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// dump is what kubectl would print of some kinds.
func dump(p *sim.Plane, kinds ...string) string {
	var objects []*object.Object
	for _, id := range p.IDs() {
		for _, kind := range kinds {
			if strings.HasPrefix(id, kind+" ") {
				objects = append(objects, p.Get(id))
			}
		}
	}
	return text(objects...)
}

func TestBadUsageNamesItsCause(t *testing.T) {
	claim, empty := object.Path("example/claim/xr.yaml"), file(t, "")
	for cause, args := range map[string][]string{
		"no current context; choose one with --context, or preview with no cluster": {"preview", "-f", claim},
		"failed or found nothing": {"preview", "-f", claim, "--observed", file(t, "{kind: List, items: []}")},
		"is there twice":          {"preview", "-f", claim, "--observed", claim, "--observed", claim},
		"--prune needs":           {"preview", "--local", "-f", claim, "--prune"},
		"spec.nodePools.replicas of OpenSearchCluster shop/search cannot be a string": {"import", "-f", file(t, text(existing("{nodePools: [{replicas: two}]}")))},
		"is empty, as a kubectl get":        {"preview", "-f", claim, "--observed", empty},
		"has no object":                     {"preview", "-f", claim, "--observed", t.TempDir()},
		"has no claim or composite":         {"preview", "--local", "-f", empty},
		"no such file":                      {"preview", "--local", "-f", "absent.yaml"},
		"name the claims with -f":           {"preview", "--local"},
		"and again in":                      {"preview", "--local", "-f", claim, "-f", claim},
		"the namespace is given as other":   {"preview", "--local", "-f", claim, "-n", "other"},
		`--output cannot be "wide"`:         {"preview", "--local", "-f", claim, "-o", "wide"},
		`--fail-on cannot be "restarts"`:    {"preview", "--local", "-f", claim, "--fail-on", "restarts"},
		"has no Composition, and no object": {"preview", "--local", "-f", claim, "--input", claim},
		"only one of the files":             {"preview", "-f", "-", "--observed", "-"},
		"which does not exist; a claim is":  {"preview", "--local", "-f", claim, "-f", file(t, "{apiVersion: opensearch.fn.crossplane.io/v1, kind: OpenSearchClusterClaim}")},
		"with no metadata.name":             {"preview", "--local", "-f", file(t, "{apiVersion: opensearch.fn.crossplane.io/v1alpha1, kind: OpenSearchInstance}")},
		"has no OpenSearchCluster of":       {"import", "-f", claim},
		"name either an OpenSearchCluster":  {"import"},
		`method cannot be "/_CAT"`:          {"request", "catalog", "/_cat", "GET"},
		"has no colon":                      {"request", "catalog", "GET", "/", "-H", "a"},
	} {
		t.Run(cause, func(t *testing.T) { object.Equal(t, kubectl(t, "", args...).Expect(t, exitError, cause).Out, "''") })
	}
}
