//go:build integration

package integration

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

// startManagedNode has the index-management plugin, which is on no registry.
func startManagedNode(t *testing.T, config string) *node {
	t.Helper()
	dir := os.Getenv("OPENSEARCH_PLUGINS")
	if dir == "" {
		t.Skip("needs OPENSEARCH_PLUGINS: a directory with opensearch-job-scheduler.zip and opensearch-index-management.zip, of 2.19.1")
	}
	n := newNode(t, "2.19.1", config+"\ndiscovery.type: single-node")
	for _, name := range []string{"opensearch-job-scheduler", "opensearch-index-management"} {
		object.Check(exec.CommandContext(t.Context(), "unzip", "-q", filepath.Join(dir, name+".zip"), "-d", filepath.Join(n.Dir, "home", "plugins", name)).Run())
	}
	n.start()
	return n
}

// expectLives waits until each managed index is to be deleted at an age, by its own copy of its policy.
func (n *node) expectLives(want string) {
	n.t.Helper()
	age := regexp.MustCompile(`"conditions":\{"min_[a-z]+_age":"([^"]+)"\},"state_name":"deleted"`)
	process.Eventually(n.t, func() error {
		var lives []string
		explained := n.get("/_plugins/_ism/explain?show_policy=true&size=100").Object
		for _, index := range slices.Sorted(maps.Keys(explained)) {
			if found := age.FindStringSubmatch(asJSON(explained[index])); found != nil {
				lives = append(lives, index+"="+found[1])
			}
		}
		if got := strings.Join(lives, " "); got != want {
			return fmt.Errorf("got %q, want %q", got, want)
		}
		return nil
	})
}

func TestRetention(t *testing.T) {
	repository := sharedDir(t)
	n := startManagedNode(t, "path.repo: "+repository)
	logs := func(more string) string {
		return "{indexTemplates: [{name: logs, patterns: [logs-*], dataStream: true, " + more + "}]}"
	}
	n.fill("security-auditlog-old", 0, 1)
	n.fill("logs-plain", 0, 1)
	p := n.adopt(shop.Live(t).Create(shop.XR("{" + shop.Snapshots + "}")).Edit(logs("")))
	n.fill("logs-a", 0, 1)
	n.do("POST", "/logs-a/_rollover", "")
	n.fill("security-auditlog-new", 0, 1)
	const audit = "security-auditlog-new=31d"
	n.expectLives(audit)

	n.configure(p.Edit(logs("retention: {deleteAfter: 1h30m}")))
	n.expectLives(".ds-logs-a-000001=90m .ds-logs-a-000002=90m " + audit)
	n.fill("logs-b", 0, 1)
	n.expectLives(".ds-logs-a-000001=90m .ds-logs-a-000002=90m .ds-logs-b-000001=90m " + audit)

	// One index is an admin's to manage, and another is as a run that died between remove and add leaves it.
	n.do("PUT", "/_plugins/_ism/policies/theirs", `{"policy": {"description": "hold", "default_state": "hold", "states": [{"name": "hold"}]}}`)
	n.do("POST", "/_plugins/_ism/remove/.ds-logs-a-000002,.ds-logs-b-000001", "")
	n.do("POST", "/_plugins/_ism/add/.ds-logs-b-000001", `{"policy_id": "theirs"}`)
	n.expectLives(".ds-logs-a-000001=90m " + audit)
	n.configure(p.Edit(logs("retention: {deleteAfter: 2w}")))
	longer := ".ds-logs-a-000001=14d .ds-logs-a-000002=14d " + audit
	n.expectLives(longer)
	stepJob(t, n, p.Edit(logs("template: {settings: {misspelt: 1}}, retention: {deleteAfter: 1d}")), "configure").fails("refuses the template logs")
	n.expectLives(longer)

	// A restored index gets its whole life again, which is rounded up to a minute.
	n.configure(p.Edit(logs("retention: {deleteAfter: 0h5m}")))
	n.register("snapshots", repository, "")
	n.fill("logs-c", 0, 1)
	n.do("PUT", "/_snapshot/snapshots/old?wait_for_completion=true", "")
	n.do("DELETE", "/_data_stream/logs-c", "")
	time.Sleep(2 * time.Second)
	n.configure(hold(p, "restore").Edit("{restore: {indices: [logs-c]}}"))
	restore := stepJob(t, n, p, "restore")
	n.register(restore.repository(), repository, `, "readonly": true`)
	restore.succeeds()
	time.Sleep(2 * time.Second)
	short := ".ds-logs-a-000001=5m .ds-logs-a-000002=5m "
	n.expectLives(short + audit)
	delete(p.Steps.Reports, "restore")
	n.configure(p)
	n.expectLives(short + ".ds-logs-c-000001=6m " + audit)

	n.configure(p.Edit("{indexTemplates: [{name: audit, patterns: [security-auditlog-*], retention: {deleteAfter: 90d}}]}"))
	n.expectLives("security-auditlog-new=91d security-auditlog-old=91d")
	n.expectCount("logs-*", 4)
	object.Equal(t, []any{n.get("/_plugins/_ism/policies").Object["total_policies"], strings.Contains(n.do("GET", "/_plugins/_ism/explain/.ds-logs-b-000001", ""), "theirs")}, "[2, true]")
}
