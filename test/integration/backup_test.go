//go:build integration

package integration

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const (
	documents      = 10000
	eventsTemplate = `{"index_patterns": ["events"], "data_stream": {}}`
)

// backupRig is a node, with a simulated cluster that has a schedule and a restore.
type backupRig struct {
	*node

	snapshot, restore *job
	plane             *sim.Plane
}

func newBackupRig(t *testing.T, version, repository string) backupRig {
	t.Helper()
	n := startNode(t, version, "path.repo: "+repository)
	p := n.adopt(hold(shop.Live(t), "restore").Create(shop.XR("{" + shop.Scheduled + "}")).Edit("{snapshots: {keep: 2}, restore: {}}"))
	return backupRig{n, newJob(t, n, p, shop.At(p, "snapshot-schedule", "spec.jobTemplate.spec.template.spec")), stepJob(t, n, p, "restore"), p}
}

// nextSecond waits until a snapshot would get a new name.
// nextSecond allows for OpenSearch's clock, which it reads five times a second.
func nextSecond() {
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(1500 * time.Millisecond)))
}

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
			source, target := newBackupRig(t, version, repository), newBackupRig(t, version, repository)
			testNothingToRecover(t, target, repository)
			testSnapshots(t, source, repository)
			testRestore(t, source, target, repository)
			testDeletedIndex(t, source, repository)
			testDrill(t, source, target, repository)
			testEmptyCluster(t, target)
			testStoreCheck(t, target, repository)
		})
	}
}

func testSnapshots(t *testing.T, n backupRig, repository string) {
	t.Helper()
	snapshot := n.snapshot
	snapshot.fails("repository_missing_exception")
	n.register("snapshots", repository, "")
	snapshot.fails("HTTP 401", "OPENSEARCH_PASSWORD=wrong")
	snapshot.fails("certificate", "OPENSEARCH_CA="+caFile(t, pki.NewCA("other").PEM()))
	snapshot.fails("search.example.com", "OPENSEARCH_HOST=search.example.com", "OPENSEARCH_CA="+caFile(t, standin.CA.PEM()))

	n.do("PUT", "/_index_template/events", eventsTemplate)
	for _, index := range []string{"events", "orders", "na%C3%AFve%5B1%5D", ".hidden", ".kibana_1", "security-auditlog-1"} {
		n.fill(index, 0, 10)
	}
	n.do("PUT", "/.kibana_1/_alias/.kibana", "")
	n.do("PUT", "/orders/_alias/current", "")
	n.do("POST", "/events/_rollover", "")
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
	snapshot.fails("nothing is pruned", "--keep=1")
	<-killed
	n.start()
	n.register("snapshots", repository, `, "max_snapshot_bytes_per_sec": "40mb"`)
	expectUnpruned()

	// An unassigned shard fails a snapshot at once.
	n.do("PUT", "/unassigned?wait_for_active_shards=0", `{"settings": {"index.routing.allocation.require._name": "none"}}`)
	nextSecond()
	snapshot.fails("nothing is pruned", "--keep=1")
	n.do("DELETE", "/unassigned", "")

	// A shard that cannot be written fails on the way.
	n.fill("orders", 10, 11)
	chmodShards(repository, 0o555)
	defer chmodShards(repository, 0o755)
	nextSecond()
	snapshot.fails("is incomplete, so nothing is pruned", "--keep=1")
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
