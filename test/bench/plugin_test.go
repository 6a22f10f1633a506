//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/plugin"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

func write(t *testing.T, objects ...*object.Object) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "objects.yaml")
	object.Check(os.WriteFile(path, object.Must(manifest.Format(objects...)), 0o600))
	return path
}

// fleet takes the examples in turn, each in a namespace of its own.
func fleet(size int, edit string) (claims []*object.Object) {
	var examples []*object.Object
	for _, name := range sim.Examples() {
		o, more := object.Read("example", name, "xr.yaml")[0], object.Must(filepath.Glob(object.Path("example", name, "*")))
		if o.GetKind() != v1alpha1.KindOperator && o.GetKind() != v1alpha1.KindBootstrap && len(more) == 1 {
			examples = append(examples, o)
		}
	}
	for i := range size {
		o := object.Patch(examples[i%len(examples)].DeepCopy(), "spec: "+edit)
		if namespace := fmt.Sprint("team-", i); o.GetKind() == v1alpha1.KindCluster {
			object.Patch(o, fmt.Sprintf("{metadata: {name: %s}, spec: {namespace: %[1]s}}", namespace))
		} else {
			object.Patch(o, "spec: {restore: null}").SetNamespace(namespace)
		}
		claims = append(claims, o)
	}
	return claims
}

func handWritten(pools, settings int) *object.Object {
	var entries, list []string
	for i := range settings {
		entries = append(entries, fmt.Sprintf("node.attr.a%d: b", i))
	}
	for i := range pools {
		list = append(list, fmt.Sprintf("{component: p%d, replicas: 2, roles: [data], resources: {requests: {memory: %dGi}}, additionalConfig: {node.attr.pool: p%[1]d}}", i, i+2))
	}
	return object.New("opensearch.org/v1", "OpenSearchCluster", "shop/search", `spec: {general: {serviceName: search, version: 3.5.0, additionalConfig: {%s}},
		security: {tls: {http: {generate: true}}}, nodePools: [{component: main, replicas: 3, roles: [cluster_manager, data]}, %s]}`, strings.Join(entries, ", "), strings.Join(list, ", "))
}

// TestPlugin times whole runs of the installed program, from files.
func TestPlugin(t *testing.T) {
	kubectl := plugin.Install(t)
	timed := func(what, says string, args ...string) {
		var times []time.Duration
		for range 5 {
			start := time.Now()
			kubectl.Run(nil, args...).Expect(t, 0, says)
			times = append(times, time.Since(start))
		}
		slices.Sort(times)
		t.Logf("%-55s median %.2f s", what, times[2].Seconds())
	}
	timed("a start, with nothing to do", "version", "--version")
	for _, size := range []int{1, 500} {
		claims, edited := write(t, fleet(size, "{}")...), write(t, fleet(size, "{heap: 60%}")...)
		rendered := object.Must(manifest.Parse([]byte(kubectl.Run(nil, "preview", "--local", "-f", claims, "-o", "yaml").Expect(t, 0).Out)))
		clusters := write(t, slices.DeleteFunc(rendered, func(o *object.Object) bool { return o.GetKind() != "OpenSearchCluster" && o.GetKind() != "Namespace" })...)
		timed(fmt.Sprint("preview ", size, " new"), "creates", "preview", "--local", "-f", claims)
		timed(fmt.Sprint("preview ", size, " new, as manifests"), "kind:", "preview", "--local", "-f", claims, "-o", "yaml")
		timed(fmt.Sprint("preview ", size, " unchanged, against earlier claims"), "no change", "preview", "-f", claims, "--observed", claims)
		timed(fmt.Sprint("preview ", size, " edited, against earlier claims"), "restarts", "preview", "-f", edited, "--observed", claims)
		timed(fmt.Sprint("preview ", size, " edited, against their clusters"), "restarts", "preview", "-f", edited, "--observed", clusters)
	}
	timed("import, with 2 pools and 5 settings", "adopt: true", "import", "-f", write(t, handWritten(1, 5)))
	timed("import, with 30 pools and 300 settings", "adopt: true", "import", "-f", write(t, handWritten(29, 300)))
}
