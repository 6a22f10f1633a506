//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/provider"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func (n *node) bearer(token string) caller {
	c := n.caller("unused", "unused")
	c.recorder.token = token
	return c
}

// rolesOf is nil for one who is not let in.
func (c caller) rolesOf() []string {
	if object.Must(c.perform("GET", "/_plugins/_security/authinfo?filter_path=roles", "")) != http.StatusOK {
		return nil
	}
	roles := append([]string{}, object.As[struct{ Roles []string }](object.Value(string(c.recorder.body))).Roles...)
	slices.Sort(roles)
	return roles
}

const signInSpec = `{dashboards: {enabled: true}, users: [{name: app, indices: [orders]}], groups: [
	{name: readers, indices: [orders*]}, {name: "/writers/*/", indices: [orders*], access: write}, {name: on-call, access: admin}]}`

func testSignIn(t *testing.T, n *node, version string) {
	t.Helper()
	const (
		theirs     = "Kz4-made-by-hand-w8Qe"
		byResource = `{"password": "` + theirs + `", "backend_roles": ["readall"], "attributes": {"k8s-uid": "1"}}`
	)
	idp, other := provider.Start(t, "127.0.0.1"), provider.Start(t, "127.0.0.1")
	p := n.adopt(shop.Live(t).Add(object.Secret("shop/client", "clientSecret", "secret"), object.Secret("shop/ca", "ca.crt", idp.CA+other.CA)).Create(shop.XR(signInSpec)))
	const reads = `{"index_permissions": [{"index_patterns": ["invoices"], "allowed_actions": ["read"]}]}`
	for _, entry := range [][2]string{
		{"internalusers/analyst", `{"password": "` + theirs + `", "backend_roles": ["readall", "finance"]}`},
		{"internalusers/by-resource", byResource},
		{"roles/by-name", reads},
		{"rolesmapping/by-name", `{"users": ["ana*", "search-app"]}`},
		{"roles/by-backend-role", reads},
		{"rolesmapping/by-backend-role", `{"backend_roles": ["finance", "meant-for-tokens"]}`},
		{"roles/by-more", reads},
		{"rolesmapping/by-more", `{"users": ["/an.*st/"], "and_backend_roles": ["finance", "readall"]}`},
	} {
		n.do("PUT", securityAPI+entry[0], entry[1])
	}
	state := func() string {
		return asJSON([]any{n.get(securityAPI + "rolesmapping").Object, n.get(securityAPI + "internalusers").Object, n.get(securityAPI + "securityconfig").Object})
	}
	before, given := state(), func(key string) string { return object.Data(p.Composed(key))["password"] }
	passwords := []caller{n.caller("admin", given("connection")), n.caller("search-app", given("connection-app")), n.caller("analyst", theirs), n.caller("by-resource", theirs), n.caller("kibanaserver", "kibanaserver")}
	stop := keepRoles(t, passwords)
	token := func(claims string) caller { return n.bearer(idp.Token("{aud: search, " + claims + "}")) }
	object.Equal(t, token("groups: [on-call]").rolesOf(), "null")

	p.Edit(fmt.Sprintf("{sso: {issuerURL: '%s/', clientID: search, clientSecret: {name: client}, caSecret: {name: ca}}}", idp.URL))
	stepJob(t, n, p, "configure").fails("sso.issuerURL must be exactly that")
	stepJob(t, n, p.Edit(fmt.Sprintf("{sso: {issuerURL: %q, caSecret: null}}", idp.URL)), "configure").fails("unknown authority")
	n.configure(p.Edit("{sso: {caSecret: {name: ca}}}"))
	testTokens(t, token)
	object.Equal(t, n.bearer(other.Token("{aud: search, groups: [on-call]}")).rolesOf(), "null")

	// A change that the provider does not bear out leaves the one before, and gives its groups nothing.
	stepJob(t, n, p.Edit("{sso: {issuerURL: 'https://127.0.0.1:1'}, groups: [{name: on-call, access: admin}, {name: new, access: admin}]}"), "configure").fails("cannot be reached")
	object.Equal(t, token("groups: [on-call, readers, new]").rolesOf(), "[all_access]")
	object.Equal(t, token("groups: [new]").rolesOf(), "[]")

	claim, groups := "https://a.test/groups", "'https://a.test/groups': [new]"
	if version != "2.19.1" {
		claim, groups = "realm.roles", "realm: {roles: [new]}"
	}
	n.configure(p.Edit(fmt.Sprintf("{sso: {issuerURL: %q, audience: api, groupsClaim: %q}, dashboards: null}", other.URL, claim)))
	next := n.bearer(other.Token("{aud: api, " + groups + "}"))
	object.Equal(t, []any{next.rolesOf(), token(groups).rolesOf(), n.bearer(other.Token("{aud: search, " + groups + "}")).rolesOf()}, "[[all_access], null, null]")

	// Neither passwords nor the step need the provider.
	other.Close()
	n.configure(p.Edit("{groups: [{name: new, access: admin}]}"))
	spec := p.XR.DeepCopy().Object["spec"]
	n.configure(p.Edit("{sso: null, groups: null}"))
	stop()
	object.Equal(t, []any{next.rolesOf(), state() == before, strings.Contains(asJSON(n.get(securityAPI+"roles").Object), "function_group")}, "[null, true, false]")

	// After a new password the operator's upload leaves the admin with no role, until the step has run.
	p.XR.Object["spec"] = spec
	n.configure(p.Edit(fmt.Sprintf("{sso: {issuerURL: %q}}", idp.URL)))
	p.Add(object.Secret("shop/mine", "username", "admin", "password", "Jx9-the-second-one-Tb3")).Edit("{adminCredentialsSecret: {name: mine}}")
	n.adopt(p).ExpectReady()
	object.Equal(t, []any{n.caller("admin", "Jx9-the-second-one-Tb3").rolesOf(), n.bearer(idp.Token("{aud: api, sub: admin}")).rolesOf()}, "[[all_access], []]")
	// It has dropped the other users too, and the operator puts back its own only afterwards.
	n.do("PUT", securityAPI+"internalusers/by-resource", byResource)
	object.Equal(t, []any{n.caller("by-resource", theirs).rolesOf(), n.bearer(idp.Token("{aud: api, sub: analyst}")).rolesOf()}, "[[readall], []]")
	n.configure(p.Edit("{sso: null}"))
}

// keepRoles fails if a login ever lacks a role that it has now, until it is stopped.
func keepRoles(t *testing.T, callers []caller) (stop func()) {
	t.Helper()
	var group sync.WaitGroup
	stopped := make(chan struct{})
	for _, c := range callers {
		want := c.rolesOf()
		if len(want) == 0 {
			t.Errorf("%s has no role to keep", c.name)
		}
		group.Go(func() {
			for {
				if got := c.rolesOf(); !slices.Equal(got, want) {
					t.Errorf("%s has the roles %q, and had %q", c.name, got, want)
					return
				}
				select {
				case <-stopped:
					return
				case <-time.After(50 * time.Millisecond):
				}
			}
		})
	}
	stop = sync.OnceFunc(func() {
		close(stopped)
		group.Wait()
	})
	t.Cleanup(stop)
	return stop
}

func testTokens(t *testing.T, token func(claims string) caller) {
	t.Helper()
	for _, c := range []struct {
		groups string
		call   request
		may    bool
	}{
		{"readers", search("orders"), true},
		{"readers", search("invoices"), false},
		{"readers", put("orders"), false},
		{"readers", put("someone"), false},
		{"readers", search(".kibana"), true},
		{"readers", put(".kibana"), false},
		{"readers", plugin("GET", "roles", ""), false},
		{"'/writers/*/'", put("orders"), true},
		{"'/writers/*/'", put(".kibana"), true},
		{"'/writers/*/'", drop(".kibana_1"), false},
		{"/writers/a/", search("orders"), false},
		{"writers", search("orders"), false},
		{"on-call", search("invoices"), true},
		{"on-call", plugin("GET", "roles", ""), true},
	} {
		token("groups: ["+c.groups+"]").expectMay(c.call, c.may)
	}
	for _, claims := range []string{
		"groups: [admin, readall, logstash, snapshotrestore, kibanauser, finance, all_access, function_search-app]", "groups: 'x,admin'",
		"sub: admin", "sub: kibanaserver", "sub: search-app", "sub: step_drain", "sub: analyst", "sub: anabel", "sub: readers",
	} {
		if roles := token(claims).rolesOf(); roles == nil || len(roles) > 0 {
			t.Errorf("a token with %s has the roles %#v", claims, roles)
		}
	}
	token("sub: admin").expectMay(inOwnTenant(func(c caller) (any, error) { return c.perform("PUT", "/.kibana", "") }), false)
	object.Equal(t, token("groups: [meant-for-tokens]").rolesOf(), "[by-backend-role]")
	for _, claims := range []string{fmt.Sprint("exp: ", time.Now().Add(-time.Minute).Unix()), "iss: 'https://other.test'", "sub: CN=admin"} {
		if roles := token("groups: [on-call], " + claims).rolesOf(); roles != nil {
			t.Errorf("a token with %s is taken", claims)
		}
	}
}
