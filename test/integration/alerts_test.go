//go:build integration

package integration

import (
	"crypto/x509"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func promtool(t *testing.T, rules any, args ...string) {
	t.Helper()
	dir := t.TempDir()
	object.Check(os.CopyFS(dir, os.DirFS("testdata")))
	object.Check(os.WriteFile(filepath.Join(dir, "rules.yaml"), object.Must(yaml.Marshal(rules)), 0o600))
	command := exec.CommandContext(t.Context(), object.Path(".cache/bin/promtool"), args...)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestAlertsFire(t *testing.T) {
	p := sim.Live(t, sim.Of(cluster.Compose)).Add(object.Secret("shop/s3-keys", "accessKey", "a", "secretKey", "b"))
	p.Example("backup").Edit("snapshots: {schedule: '0 * * * *'}").WithInput("environment: {runbookURL: 'https://runbook.test'}").Run()
	// promtool's clock starts at the Unix epoch.
	expiry := time.Unix(0, 0).Add(14*24*time.Hour + 2*time.Hour)
	p.Add(standin.CA.Issue(x509.Certificate{NotBefore: expiry.AddDate(-1, 0, 0), NotAfter: expiry}).Secret("shop/catalog-http-cert")).Settle()
	rules := object.As[upstream.PrometheusRuleSpec](object.At(p.Composed("alerts"), "spec"))
	promtool(t, rules, "test", "rules", "alerts.yaml")

	cases, runbook := string(object.Must(os.ReadFile("testdata/alerts.yaml"))), string(object.Must(os.ReadFile(object.Path("docs/runbook.md"))))
	for _, rule := range rules.Groups[0].Rules {
		if !strings.Contains(cases, "alertname: "+rule.Alert) || !strings.Contains(runbook, "\n## "+rule.Alert+"\n") {
			t.Errorf("%s has no test, or no section in the runbook", rule.Alert)
		}
	}
}

func TestTheDashboardsQueriesParse(t *testing.T) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	object.Check(json.Unmarshal(object.Must(os.ReadFile(object.Path("deploy/grafana/opensearch.json"))), &dashboard))
	group := upstream.RuleGroup{Name: "dashboard"}
	for i, panel := range dashboard.Panels {
		group.Rules = append(group.Rules, upstream.Rule{Alert: fmt.Sprint("Panel", i), Expr: panel.Targets[0].Expr, For: "1m"})
	}
	promtool(t, upstream.PrometheusRuleSpec{Groups: []upstream.RuleGroup{group}}, "check", "rules", "rules.yaml")
}
