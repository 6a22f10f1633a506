//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
)

// recovery has the flags that the function gives a new cluster's Job.
var recovery = []string{"--recover", "--snapshot=latest", "--indices=*"}

func testNothingToRecover(t *testing.T, n backupRig, repository string) {
	t.Helper()
	n.restore.fails("repository_missing_exception", recovery...)
	place := filepath.Join(repository, "other")
	object.Check(os.Mkdir(place, 0o755))
	n.register(n.restore.repository(), place, `, "readonly": true`)
	object.Equal(t, n.restore.ends(report.Done, "", recovery...).Message, "''")
	n.restore.fails("no snapshot with data")

	object.Check(os.WriteFile(filepath.Join(place, "index-0"), []byte("damaged"), 0o644))
	n.restore.fails("HTTP 500", recovery...)
	object.Check(os.Chmod(place, 0))
	n.restore.fails("HTTP 500", recovery...)
	object.Check(os.Chmod(place, 0o755))
	object.Check(os.RemoveAll(place))
}

func testRestore(t *testing.T, source, target backupRig, repository string) {
	t.Helper()
	restore := target.restore
	target.register(restore.repository(), repository, `, "readonly": true`)
	restore.fails("HTTP 401", "OPENSEARCH_PASSWORD=wrong")
	restore.fails("is PARTIAL", "--snapshot="+source.snapshots("PARTIAL")[0])
	restore.fails("no snapshot absent", "--snapshot=absent")
	restore.fails("no index that matches absent-*", "--indices=products,absent-*")
	restore.fails("no index that matches *security", "--indices=*security")

	// OpenSearch itself would restore over an index that is closed.
	target.fill("orders", 100, 101)
	own := target.contents("orders")
	restore.fails("index orders already exists", recovery...)
	target.do("POST", "/orders/_close", "")
	restore.fails("index orders already exists")
	target.do("POST", "/orders/_open?wait_for_active_shards=1", "")
	if diff := cmp.Diff([]any{own, []string{"orders"}}, []any{target.contents("orders"), target.indices()}); diff != "" {
		t.Errorf("a refused restore changed something:\n%s", diff)
	}
	target.do("DELETE", "/orders", "")

	// It would also replace a data stream that has rolled over to other indices.
	target.do("PUT", "/_index_template/events", eventsTemplate)
	target.fill("events", 0, 1)
	target.do("POST", "/events/_rollover", "")
	target.do("POST", "/events/_rollover", "")
	target.do("DELETE", "/.ds-events-000001,.ds-events-000002", "")
	restore.fails("data stream events already exists")
	target.do("DELETE", "/_data_stream/events", "")
	target.do("DELETE", "/_index_template/events", "")

	restore.ends(report.Done, slices.Max(source.snapshots("SUCCESS")), recovery...)
	object.Equal(t, target.indices(), "[.ds-events-000001, .ds-events-000002, .kibana_1, 'naïve[1]', orders, products]")
	for index, count := range map[string]int{"products": documents, "events": 10, ".kibana": 10} {
		if got, _ := target.contents(index).([]any); len(got) != count || !cmp.Equal(source.contents(index), any(got)) {
			t.Errorf("%s has %d documents, or they differ from the source's %d", index, len(got), count)
		}
	}
	target.expectCount("current", 10)
	target.fill("events", 10, 11)
	target.expectCount(".ds-events-000002", 1)

	// A second run finds the work done, although there is a newer snapshot, and keeps what came since.
	target.fill("orders", 100, 101)
	chmodShards(repository, 0o755)
	nextSecond()
	source.snapshot.succeeds()
	restore.succeeds(recovery...)
	target.expectCount("orders", 11)
}

func (n *node) expectCount(index string, want int) {
	n.t.Helper()
	object.Equal(n.t, n.get("/" + index + "/_count").Object["count"], asJSON(want))
}

func testDeletedIndex(t *testing.T, n backupRig, repository string) {
	t.Helper()
	n.register(n.restore.repository(), repository, `, "readonly": true`)
	n.do("DELETE", "/products", "")
	nextSecond()
	n.snapshot.succeeds()
	n.restore.succeeds("--indices=products")
	n.expectCount("products", documents)

	n.restore.succeeds("--indices=orders,events", "--prefix=old-")
	n.restore.succeeds("--indices=orders,events", "--prefix=old-")
	n.fill("old-events", 10, 11)
	for index, count := range map[string]int{"old-orders": 11, "current": 11, "old-events": 11, "events": 10} {
		n.expectCount(index, count)
	}
}

// testDrill has the recovered cluster beside the first.
func testDrill(t *testing.T, first, second backupRig, repository string) {
	t.Helper()
	second.register("snapshots", repository, "")
	second.snapshot.fails("another cluster, with the UUID")

	// The first has missed two runs, but its next lands while the second waits.
	const everySecond = "--schedule=@every 1s"
	first.snapshot.succeeds(everySecond)
	time.Sleep(3 * time.Second)
	_, wait := second.snapshot.start(everySecond, "--grace=5s")
	time.Sleep(time.Second)
	first.snapshot.succeeds()
	if result := wait(); !strings.Contains(result.Message, "another cluster") {
		t.Errorf("the drill ended with %+v", result)
	}

	nextSecond()
	first.snapshot.succeeds(everySecond)
	earlier := first.snapshots("SUCCESS")
	time.Sleep(3 * time.Second)
	second.snapshot.succeeds(everySecond, "--grace=1s")
	// OpenSearch itself stops a cluster that comes back, and which has not seen the other's snapshots.
	first.snapshot.fails("concurrent modification")
	nextSecond()
	second.snapshot.succeeds("--keep=1")
	if got := second.snapshots("SUCCESS"); len(got) != len(earlier)+1 || !slices.Equal(got[:len(earlier)], earlier) {
		t.Errorf("a new cluster turned %q into %q", earlier, got)
	}

	first.do("DELETE", "/_snapshot/snapshots", "")
	first.register("snapshots", repository, "")
	first.snapshot.fails("another cluster")
	first.snapshot.succeeds("TAKE_OVER=true")
	first.Kill()
	second.do("DELETE", "/_snapshot/snapshots", "")
	second.register("snapshots", repository, "")
	nextSecond()
	second.snapshot.succeeds("TAKE_OVER=true", "--keep=1")
}

func testEmptyCluster(t *testing.T, n backupRig) {
	t.Helper()
	all := n.snapshots("SUCCESS")
	good := all[len(all)-1]
	n.do("DELETE", "/_data_stream/events", "")
	n.do("DELETE", "/orders,products,na*", "")
	n.fill(".kibana_1", 10, 11)
	for range 2 {
		nextSecond()
		n.snapshot.succeeds("--keep=1")
	}
	object.Equal(t, len(n.snapshots("SUCCESS")), asJSON(len(all)+1))
	n.restore.ends(report.Done, good)
	n.expectCount("products", documents)
	n.expectCount(".kibana", 11)
}

func testStoreCheck(t *testing.T, n backupRig, repository string) {
	t.Helper()
	watch, place := stepJob(t, n.node, n.plane, "watch"), filepath.Join(repository, "locked")
	sees := func(known string) string {
		t.Helper()
		return watch.ends(report.Waiting, "", "--pool=search-nodes=0", "--every=100ms", "--retry=100ms", "--for=3s", "--setting=location="+place, "--known="+asJSON(report.Sight{Store: known})).Sight.Store
	}
	object.Equal(t, sees(""), "the operator has not registered it, and its log says why")

	object.Check(os.Mkdir(place, 0o555))
	_, _ = n.try("PUT", "/_snapshot/snapshots", `{"type": "fs", "settings": {"location": "`+place+`"}}`)
	if fault := sees(""); !strings.Contains(fault, "is not accessible") || !strings.Contains(fault, "locked/tests-") || sees(fault) != fault {
		t.Errorf("it sees %q", fault)
	}
	object.Check(os.Chmod(place, 0o777))
	object.Equal(t, sees("an earlier fault"), "''")
}
