//go:build integration

package integration

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/opensearch-project/opensearch-go/v4"
	api "github.com/opensearch-project/opensearch-go/v4/opensearchapi"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// recorder keeps the last answer, since some refusals come inside a 200.
type recorder struct {
	http.Transport

	// token takes the place of the password.
	token, tenant string
	call          string
	status        int
	body          []byte
}

func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	if r.tenant != "" {
		req.Header.Set("Securitytenant", r.tenant)
	}
	if r.token != "" {
		req.Header.Set("Authorization", "Bearer "+r.token)
	}
	rsp, err := r.Transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	r.call, r.status, r.body = req.Method+" "+req.URL.Path, rsp.StatusCode, object.Must(io.ReadAll(rsp.Body))
	object.Check(rsp.Body.Close())
	rsp.Body = io.NopCloser(bytes.NewReader(r.body))
	return rsp, nil
}

func (n *node) caller(name, password string) caller {
	r := &recorder{Transport: http.Transport{TLSClientConfig: &tls.Config{RootCAs: standin.CA.Pool(), ServerName: host, MinVersion: tls.VersionTLS12}}}
	client := object.Must(api.NewClient(api.Config{Client: opensearch.Config{
		Addresses: []string{"https://" + n.address}, Username: name, Password: password, Transport: r, DisableRetry: true, HealthCheckMaxRetries: -1, DiscoverNodesOnStart: new(false),
	}}))
	n.t.Cleanup(func() { object.Check(client.Close()) })
	return caller{client, n.t.Context(), name, password, n, r}
}

func (c caller) perform(method, path, body string) (any, error) {
	req := object.Must(http.NewRequestWithContext(c.ctx, method, path, text(body)))
	req.Header.Set("Content-Type", "application/json")
	rsp, err := c.Client.Client.Perform(req) //nolint:staticcheck // The recorder has read the body.
	if err != nil {
		return nil, err
	}
	return rsp.StatusCode, rsp.Body.Close()
}

var errForbidden = errors.New("forbidden")

// try is nil for a call that did all its work.
func (c caller) try(call request) error {
	r := c.recorder
	r.status = 0
	_, err := call(c)
	switch {
	case r.status == http.StatusForbidden || bytes.Contains(r.body, []byte(`"security_exception"`)):
		return fmt.Errorf("%s is %w: %.300s", r.call, errForbidden, r.body)
	case r.status == 0 || r.status >= http.StatusMultipleChoices || bytes.Contains(r.body, []byte(`"error":{"root_cause"`)) || bytes.Contains(r.body, []byte(`"errors":true`)):
		return errors.Join(fmt.Errorf("%s gave %d: %.300s", r.call, r.status, r.body), err)
	}
	return nil
}

type row struct{ request, who string }

func rightsTable() (rows []row) {
	for _, cells := range regexp.MustCompile(`(?m)^\| (.+) \| (.+) \|$`).FindAllStringSubmatch(string(object.Must(os.ReadFile(object.Path("docs/rights.md")))), -1)[1:] {
		rows = append(rows, row{cells[1], cells[2]})
	}
	return rows
}

func (n *node) stock() {
	n.t.Helper()
	n.do("PUT", "/_index_template/events", `{"index_patterns": ["orders-events*"], "data_stream": {}}`)
	for _, index := range []string{"orders", "orders-events", "invoices", "security-auditlog-1", ".kibana_1"} {
		n.fill(index, 0, 3)
	}
	for _, path := range []string{"/orders/_alias/orders-all", "/invoices/_alias/billing", "/.kibana_1/_alias/.kibana"} {
		n.do("PUT", path, "")
	}
}

func testRights(t *testing.T, n *node, version string) {
	t.Helper()
	var users []string
	for _, level := range []string{"read", "write", "manage"} {
		users = append(users, fmt.Sprintf("{name: %s, access: %[1]s, indices: [orders*]}, {name: %[1]s-all, access: %[1]s, indices: ['*']}", level))
	}
	p := n.adopt(hold(shop.Live(t), "restore").Add(object.New("v1", "ConfigMap", "shop/words", "")).Create(shop.XR("{files: [{name: words, configMap: words}], monitoring: true, restore: {}, " + shop.Scheduled + ", users: [" + strings.Join(users, ", ") + "]}")))
	callers := map[string]caller{}
	for name, password := range object.Data(p.Composed("steps")) {
		callers[name] = n.caller(name, password)
	}
	for _, key := range p.Keys() {
		if account, found := strings.CutPrefix(key, "connection-"); found {
			callers[account] = n.caller(object.Data(p.Composed(key))["username"], object.Data(p.Composed(key))["password"])
		}
	}
	rows := rightsTable()
	object.Equal(t, []int{len(rows), len(callers)}, fmt.Sprintf("[%d, 13]", len(requests)))
	for _, row := range rows {
		if len(requests[row.request]) == 0 {
			t.Errorf("no call stands for %q", row.request)
		}
		for _, account := range slices.Sorted(maps.Keys(callers)) {
			row.check(t, version, account, callers[account])
		}
	}

	reader := callers["read"]
	if object.Check(reader.try(search())); !bytes.Contains(reader.recorder.body, []byte(`"orders`)) || regexp.MustCompile(`invoices|auditlog|kibana`).Match(reader.recorder.body) {
		t.Errorf("a search of all indices gave %s", reader.recorder.body)
	}
}

func (r row) check(t *testing.T, version, account string, c caller) {
	t.Helper()
	level, everything := strings.CutSuffix(account, "-all")
	// To a user with every index, none is another's.
	if everything && (strings.Contains(r.request, "another's") || strings.Contains(r.request, "named like")) {
		return
	}
	may := strings.Contains(r.who, "`"+level+"`") && (everything || version != "2.19.1" || !strings.Contains(r.who, "from 2.19.4"))
	for _, call := range requests[r.request] {
		if err := c.try(call); may && err != nil || !may && !errors.Is(err, errForbidden) {
			t.Errorf("%s, as %s: %s gave %d, and may is %t: %v", r.request, account, c.recorder.call, c.recorder.status, may, err)
		}
	}
}
