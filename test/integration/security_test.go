//go:build integration

package integration

import (
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// tlsSources has a new cluster of each.
func tlsSources(t *testing.T) map[string]*sim.Plane {
	t.Helper()
	planes, own := map[string]*sim.Plane{}, standin.CA.Issue(x509.Certificate{Subject: pkix.Name{CommonName: "search admin", Organization: []string{"Example"}}})
	for source, fields := range map[string]string{
		"generated": "", "cert-manager": shop.CertManager, "secret": "tls: {source: secret, secretName: server, adminSecretName: admin, adminDn: ['CN=search admin, O=Example']}",
	} {
		planes[source] = hold(shop.Live(t), "configure").Add(standin.CA.Named("search", host).Secret("shop/server"), own.Secret("shop/admin")).Create(shop.XR("{" + fields + "}")).Run()
	}
	return planes
}

func TestSecurity(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			repository, planes := sharedDir(t), tlsSources(t)
			var admins []string
			for _, p := range planes {
				admins = append(admins, object.As[[]string](shop.At(p, "cluster", "spec.security.tls.http.adminDn"))...)
			}
			settings := standin.Pasted(object.As[upstream.ClusterSpec](shop.At(planes["secret"], "cluster", "spec")).General.AdditionalConfig)
			n := startNode(t, version, settings+"\nplugins.security.audit.type: internal_opensearch\npath.repo: "+repository, admins...)
			n.register("snapshots", repository, "")
			n.stock()

			t.Run("inheritance", func(t *testing.T) { testInheritance(t, n.in(t)) })
			t.Run("rights", func(t *testing.T) { testRights(t, n.in(t), version) })
			t.Run("refused-users", func(t *testing.T) { testRefusedUsers(t, n.in(t)) })
			t.Run("sign-in", func(t *testing.T) { testSignIn(t, n.in(t), version) })
			t.Run("templates", func(t *testing.T) { testTemplates(t, n.in(t)) })
			t.Run("files", func(t *testing.T) { testFiles(t, n.in(t)) })
			for _, p := range planes {
				n.adopt(p)
			}
			stepJob(t, n, planes["generated"], "configure").fails("do not take the admin certificate", "--certificate="+standin.CA.Named("other").Write(t.TempDir()))
			testRenewal(t, n)
		})
	}
}

func (n *node) expectMay(user, password string, call request, may bool) {
	n.t.Helper()
	n.caller(user, password).expectMay(call, may)
}

func (c caller) expectMay(call request, may bool) {
	c.admin.t.Helper()
	if err := c.try(call); may && err != nil || !may && !errors.Is(err, errForbidden) {
		c.admin.t.Errorf("%s as %s gave %v, and may is %t", c.recorder.call, c.name, err, may)
	}
}

// testInheritance starts from what commit d7a7581 and an admin have put in OpenSearch.
func testInheritance(t *testing.T, n *node) {
	t.Helper()
	const theirs, stock = "Kz4-made-by-hand-w8Qe", `{"users": ["*"]}`
	p := hold(shop.Live(t), "configure").Create(shop.XR("{users: [{name: app, indices: [orders*]}]}")).Run()
	user := object.New("opensearch.org/v1", "OpensearchUser", "shop/search-app", "spec: {opensearchCluster: {name: search}, passwordFrom: {name: search-app-connection, key: password}}")
	user.SetAnnotations(map[string]string{compose.OwnerAnnotation: p.Composed("cluster").GetAnnotations()[compose.OwnerAnnotation]})
	p.Observe("user-app", user)
	password := object.Data(p.Composed("connection-app"))["password"]
	n.upload(p)
	const reads = `{"index_permissions": [{"index_patterns": ["invoices"], "allowed_actions": ["read"]}]}`
	for _, entry := range [][2]string{
		{"internalusers/search-app", fmt.Sprintf(`{"password": %q, "attributes": {"k8s-uid": "1"}}`, password)},
		{"roles/search-app.0123456789abcdef", reads},
		{"rolesmapping/search-app.0123456789abcdef", `{"users": ["search-app"]}`},
		{"internalusers/analyst", fmt.Sprintf(`{"password": %q}`, theirs)},
		{"roles/analysis", reads},
		{"rolesmapping/analysis", `{"users": ["analyst"]}`},
	} {
		n.do("PUT", securityAPI+entry[0], entry[1])
	}
	n.expectMay("search-app", password, put("$user"), true)
	n.expectMay("search-app", password, search(), false)
	before := n.get(securityAPI + "securityconfig")
	expectFixed := func() {
		t.Helper()
		n.expectMay("search-app", password, put("$user"), false)
		n.expectMay("search-app", password, search("invoices"), false)
		n.expectMay("search-app", password, search(), true)
	}

	// The old role lasts until the user has its new one. The step runs again once the OpensearchUser has gone.
	stepJob(t, n, p, "configure").succeeds()
	n.expectMay("search-app", password, search("invoices"), true)
	delete(p.Steps.Reports, "configure")
	n.configure(p)
	expectFixed()
	n.expectMay("analyst", theirs, search("invoices"), true)
	n.expectMay("analyst", theirs, bulk("$user"), true)
	object.Equal(t, n.get(securityAPI+"securityconfig").Object, asJSON(object.Patch(before, "config: {dynamic: {do_not_fail_on_forbidden: true, kibana: {multitenancy_enabled: false}}}").Object))
	// With that attribute, the operator would delete the user with its OpensearchUser.
	object.Equal(t, []any{p.Composed("user-app"), object.At(n.get(securityAPI+"internalusers/search-app"), "search-app.attributes.k8s-uid")}, "[null, null]")

	// The operator uploads its users for a new password, and all its stock files on re-attached volumes.
	p.Add(object.Secret("shop/mine", "username", "admin", "password", "Jx9-the-second-one-Tb3")).Edit("{adminCredentialsSecret: {name: mine}}")
	n.do("PUT", securityAPI+"rolesmapping/own_index", stock)
	n.adopt(p).ExpectReady()
	expectFixed()

	n.configure(p.Edit("{users: []}"))
	_, err := n.try("GET", securityAPI+"roles/function_search-app", "")
	object.Equal(t, []any{n.statusAs("search-app", password, "/"), err != nil}, "[401, true]")
	n.do("DELETE", "/search-app,analyst", "")
}

func testRefusedUsers(t *testing.T, n *node) {
	t.Helper()
	const theirs, good = "Kz4-made-by-hand-w8Qe", "Pm6-strong-enough-Ld5r"
	p := shop.Live(t).Add(object.Secret("shop/mine", "password", good))
	n.adopt(p.Create(shop.XR("{users: [{name: weak, indices: [a], passwordSecret: {name: mine}}]}")))
	n.do("PUT", securityAPI+"internalusers/search-taken", fmt.Sprintf(`{"password": %q}`, theirs))
	p.Add(object.Secret("shop/mine", "password", "Summer2024!")).Edit("{users: [{name: weak, indices: [a], passwordSecret: {name: mine}}, {name: taken, indices: [a]}, {name: fine, indices: [a]}]}")

	result := stepJob(t, n, p, "configure").ends(report.Failed, "user search-weak has a password that OpenSearch refuses (Weak password); user search-taken exists already")
	p.Steps.Reports["configure"] = result
	var ready []bool
	for _, user := range p.Run().Status().Users {
		ready = append(ready, user.Ready)
	}
	given := func(account string) string { return object.Data(p.Composed("connection-" + account))["password"] }
	object.Equal(t, []any{ready, n.statusAs("search-weak", given("weak"), "/"), n.statusAs("search-fine", given("fine"), "/"), n.statusAs("search-taken", theirs, "/_plugins/_security/authinfo")},
		"[[false, false, true], 200, 200, 200]")
	if strings.Contains(asJSON(p.Status()), "Summer") {
		t.Error("the status has the password")
	}
}

// testRenewal has a new name too, as after a new exposed host.
func testRenewal(t *testing.T, n *node) {
	t.Helper()
	writeCertificate(filepath.Join(n.Dir, "config", "http"), standin.CA.Named("search", host, "search.example.com"))
	process.Eventually(t, func() error {
		connection, err := (&tls.Dialer{Config: &tls.Config{RootCAs: standin.CA.Pool(), ServerName: "search.example.com", MinVersion: tls.VersionTLS12}}).DialContext(t.Context(), "tcp", n.address)
		if err != nil {
			return err
		}
		return connection.Close()
	})
}
