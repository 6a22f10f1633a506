//go:build integration

package integration

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const (
	documents      = 10000
	eventsTemplate = `{"index_patterns": ["events"], "data_stream": {}}`
)

// job runs the command of a composed Job, with its environment, as a kubelet would.
type job struct {
	t          *testing.T
	repository string
	command    []string
	env        []string
}

func newJob(t *testing.T, n *node, key, path string) *job {
	t.Helper()
	p := sim.Live(t, sim.Of(cluster.Compose)).Add(object.Secret("shop/s3-keys", "accessKey", "a", "secretKey", "b"))
	p.Example("backup").Edit("{snapshots: {keep: 2}, restore: {}}").Run()
	pod := object.As[corev1.PodSpec](object.At(p.Composed(key), path))
	secret := object.Data(p.Get("Secret shop/" + pod.Volumes[0].Secret.SecretName))
	n.addAccount(p, pod.Containers[0].Name)
	j := &job{t: t, command: pod.Containers[0].Command, env: []string{"PATH=" + os.Getenv("PATH")}}
	for _, v := range pod.Containers[0].Env {
		if v.ValueFrom != nil {
			v.Value = secret[v.ValueFrom.SecretKeyRef.Key]
		}
		if v.Name == "REPOSITORY" {
			j.repository = v.Value
		}
		j.env = append(j.env, v.Name+"="+v.Value)
	}
	j.env = append(j.env, "OPENSEARCH_ADDRESS="+n.address, "OPENSEARCH_CA="+caFile(t, secret["ca.crt"]), "PATIENCE_SECONDS=0")
	return j
}

func caFile(t *testing.T, pem string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ca.crt")
	object.Check(os.WriteFile(path, []byte(pem), 0o600))
	return path
}

func (j *job) run(env []string) (string, error) {
	command := exec.CommandContext(j.t.Context(), j.command[0], j.command[1:]...)
	command.Env = slices.Concat(j.env, env)
	out, err := command.CombinedOutput()
	return string(out), err
}

func (j *job) succeeds(env ...string) {
	j.t.Helper()
	if out, err := j.run(env); err != nil {
		j.t.Fatalf("%v:\n%s", err, out)
	}
}

func (j *job) fails(why string, env ...string) {
	j.t.Helper()
	if out, err := j.run(env); err == nil || !strings.Contains(out, why) {
		j.t.Fatalf("got %v, want a failure with %q:\n%s", err, why, out)
	}
}

// nextSecond waits until a snapshot would get a new name.
func nextSecond() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }

func (n *node) register(name, location, more string) {
	n.t.Helper()
	n.do("PUT", "/_snapshot/"+name, fmt.Sprintf(`{"type": "fs", "settings": {"location": %q%s}}`, location, more))
}

func (n *node) snapshots(status string) []string {
	n.t.Helper()
	var names []string
	for line := range strings.Lines(n.do("GET", "/_cat/snapshots/snapshots?h=id,status&s=start_epoch,id", "")) {
		if fields := strings.Fields(line); fields[1] == status {
			names = append(names, fields[0])
		}
	}
	return names
}

func (n *node) fill(index string, from, to int) {
	n.t.Helper()
	var bulk strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&bulk, "{\"create\":{\"_id\":\"%d\"}}\n{\"n\":%[1]d,\"@timestamp\":%[1]d,\"text\":\"document %x\"}\n", i, i*i*7919)
	}
	object.Equal(n.t, object.Value(n.do("POST", "/"+index+"/_bulk?refresh&filter_path=errors", bulk.String())), "{errors: false}")
}

func (n *node) contents(index string) any {
	n.t.Helper()
	return object.At(n.get(fmt.Sprintf("/%s/_search?size=%d&sort=n&filter_path=hits.hits._id,hits.hits._source", index, documents)), "hits.hits")
}

func (n *node) indices() []string {
	n.t.Helper()
	return strings.Fields(n.do("GET", "/_cat/indices/*,-.opendistro_security,-.plugins-*?h=index&s=index&expand_wildcards=all", ""))
}

func TestBackupRoundTrip(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			repository := sharedDir(t)
			source := startNode(t, version, "path.repo: "+repository)
			testSnapshots(t, source, repository)
			target := startNode(t, version, "path.repo: "+repository)
			testRestore(t, source, target, repository)

			// To the repository, the second node is a re-created cluster.
			earlier := source.snapshots("SUCCESS")
			source.Kill()
			target.register("snapshots", repository, "")
			newJob(t, target, "snapshot-schedule", "spec.jobTemplate.spec.template.spec").succeeds("KEEP=1")
			if got := target.snapshots("SUCCESS"); len(got) != len(earlier)+1 || !slices.Equal(got[:len(earlier)], earlier) {
				t.Errorf("a new cluster turned %q into %q", earlier, got)
			}
		})
	}
}

func testSnapshots(t *testing.T, n *node, repository string) {
	t.Helper()
	snapshot := newJob(t, n, "snapshot-schedule", "spec.jobTemplate.spec.template.spec")
	snapshot.fails("repository_missing_exception")
	n.register("snapshots", repository, "")
	snapshot.fails("HTTP 401", "OPENSEARCH_PASSWORD=wrong")
	snapshot.fails("certificate", "OPENSEARCH_CA="+caFile(t, pki.NewCA("other").PEM()))
	snapshot.fails("search.example.com", "OPENSEARCH_URL=https://search.example.com:9200", "OPENSEARCH_CA="+caFile(t, standin.CA.PEM()))

	n.do("PUT", "/_index_template/events", eventsTemplate)
	for _, index := range []string{"events", "orders", "na%C3%AFve%5B1%5D", ".hidden", "security-auditlog-1"} {
		n.fill(index, 0, 10)
	}
	n.do("PUT", "/_snapshot/snapshots/by-hand?wait_for_completion=true", "")
	var taken []string
	for round := range 4 {
		nextSecond()
		n.fill("products", round*documents/4, (round+1)*documents/4)
		snapshot.succeeds()
		taken = append(taken, slices.Max(n.snapshots("SUCCESS")))
	}
	good := []string{"by-hand", taken[2], taken[3]}
	expectUnpruned := func() {
		t.Helper()
		if got := n.snapshots("SUCCESS"); !slices.Equal(got, good) {
			t.Errorf("got snapshots %q, want %q", got, good)
		}
	}
	expectUnpruned()

	// The server dies while a slow snapshot is being written.
	n.register("snapshots", repository, `, "max_snapshot_bytes_per_sec": "1kb"`)
	n.fill("late", 0, 1000)
	nextSecond()
	killed := make(chan struct{})
	go func() {
		defer close(killed)
		process.Eventually(t, func() error {
			if running, err := n.try("GET", "/_snapshot/snapshots/_current", ""); err != nil || !strings.Contains(running, "IN_PROGRESS") {
				return fmt.Errorf("no snapshot runs: %s", running)
			}
			return nil
		})
		n.Kill()
	}()
	snapshot.fails("nothing is pruned", "KEEP=1")
	<-killed
	n.start()
	n.register("snapshots", repository, `, "max_snapshot_bytes_per_sec": "40mb"`)
	expectUnpruned()

	// An unassigned shard fails a snapshot at once.
	n.do("PUT", "/unassigned?wait_for_active_shards=0", `{"settings": {"index.routing.allocation.require._name": "none"}}`)
	nextSecond()
	snapshot.fails("nothing is pruned", "KEEP=1")
	n.do("DELETE", "/unassigned", "")

	// A shard that cannot be written fails on the way.
	n.fill("orders", 10, 11)
	chmodShards(repository, 0o555)
	defer chmodShards(repository, 0o755)
	nextSecond()
	snapshot.fails("is incomplete, so nothing is pruned", "KEEP=1")
	expectUnpruned()
	object.Equal(t, len(n.snapshots("PARTIAL")), "1")
}

func chmodShards(repository string, mode fs.FileMode) {
	object.Check(filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || entry.Name() != "0" {
			return err
		}
		return os.Chmod(path, mode) //nolint:gosec // The test made this directory.
	}))
}

func testRestore(t *testing.T, source, target *node, repository string) {
	t.Helper()
	restore := newJob(t, target, "restore", "spec.template.spec")
	restore.fails("repository_missing_exception")
	target.register(restore.repository, repository, `, "readonly": true`)
	restore.fails("HTTP 401", "OPENSEARCH_PASSWORD=wrong")
	restore.fails("no successful snapshot", "SNAPSHOT="+source.snapshots("PARTIAL")[0])
	restore.fails("no index that matches absent-*", "INDICES=products,absent-*")
	restore.fails("no index that matches *security", "INDICES=*security")

	// OpenSearch itself would restore over an index that is closed.
	target.fill("orders", 100, 101)
	own := target.contents("orders")
	restore.fails("Index orders already exists")
	target.do("POST", "/orders/_close", "")
	restore.fails("Index orders already exists")
	target.do("POST", "/orders/_open?wait_for_active_shards=1", "")
	if diff := cmp.Diff([]any{own, []string{"orders"}}, []any{target.contents("orders"), target.indices()}); diff != "" {
		t.Errorf("a refused restore changed something:\n%s", diff)
	}
	target.do("DELETE", "/orders", "")

	// It would also replace a data stream that has rolled over to other indices.
	target.do("PUT", "/_index_template/events", eventsTemplate)
	target.fill("events", 0, 1)
	target.do("POST", "/events/_rollover", "")
	target.do("DELETE", "/.ds-events-000001", "")
	restore.fails("Data stream events already exists")
	target.do("DELETE", "/_data_stream/events", "")

	restore.succeeds()
	object.Equal(t, target.indices(), "[.ds-events-000001, 'naïve[1]', orders, products]")
	for index, count := range map[string]int{"products": documents, "events": 10} {
		if got, _ := target.contents(index).([]any); len(got) != count || !cmp.Equal(source.contents(index), any(got)) {
			t.Errorf("%s has %d documents, or they differ from the source's %d", index, len(got), count)
		}
	}

	// A second pod of the same Job finds the work done, and keeps what came since.
	target.fill("orders", 100, 101)
	restore.succeeds()
	object.Equal(t, target.get("/orders/_count").Object["count"], "11")
}
