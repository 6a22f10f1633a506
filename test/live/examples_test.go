//go:build live

package live

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/provider"
)

// exampleSpec is that of an example, at the size of the other scenarios and with some changes.
func exampleSpec(name, changes string) string {
	example := object.Patch(object.Patch(object.Read("example", name, "xr.yaml")[0], "spec: "+small), "spec: "+changes)
	return string(object.Must(json.Marshal(example.Object["spec"])))
}

func (s *suite) testProductSearch(t *testing.T) {
	c := s.newCluster("products")
	defer c.remove()
	words := object.Read("example/product-search/required.yaml")[0]
	words.SetNamespace(c.namespace)
	s.Apply(t, object.Namespace(c.namespace), words)
	c.create(t, v1alpha1.KindClaim, exampleSpec("product-search", "{}"))
	defer c.audit(t)

	indexer, storefront := c.login(t, "-indexer-connection"), c.login(t, "-storefront-connection")
	indexer.expect(t, http.StatusCreated, "PUT", "/products/_doc/1?refresh", `{"title": "A red couch", "price": 499}`)
	storefront.expect(t, http.StatusForbidden, "DELETE", "/products/_doc/1", "")
	expectHits := func(word string, count int) {
		t.Helper()
		each := storefront
		for _, each.address = range c.watcher.nodes().addresses {
			object.Equal(t, each.json(t, "GET", "/products/_count?preference=_local&q=title:"+word, "").Object["count"], fmt.Sprint(count))
		}
	}
	expectHits("sofa", 1)
	expectHits("settee", 0)

	unrestarted := c.unrestarted(t)
	s.Apply(t, object.Patch(words, `data: {synonyms.txt: "sofa => => couch"}`))
	t.Log(s.Expect(t, c.composite, v1alpha1.PhaseFailed, v1alpha1.ReasonTrialFailed, "index products cannot use").Message)
	s.Edit(t, c.composite, "{files: [], indexTemplates: []}")
	s.Expect(t, c.composite, v1alpha1.PhaseFailed, v1alpha1.ReasonTrialFailed, "index products needs files/words/synonyms.txt")
	unrestarted()

	s.Apply(t, object.Patch(words, `data: {synonyms.txt: "sofa, couch, settee"}`))
	s.Edit(t, c.composite, exampleSpec("product-search", "{}"))
	c.awaitReady(t)
	expectHits("settee", 1)
}

// testLogs gives an index a life of minutes. The plugin takes one action a minute.
func (s *suite) testLogs(t *testing.T) {
	if *listen == "" {
		t.Skip("needs an address for its provider: set -listen")
	}
	c, idp := s.newCluster("logs"), provider.Start(t, *listen)
	defer c.remove()
	s.Apply(t, object.Namespace(c.namespace), object.Secret(c.namespace+"/logs-client", "clientSecret", "unused"), object.Secret(c.namespace+"/ca", "ca.crt", idp.CA))
	spec := exampleSpec("logs", fmt.Sprintf(`{version: 2.19.1, poolName: nodes, pools: [{name: warm, nodes: 2}], dashboards: null,
		settings: {plugins.index_state_management.job_interval: "1", plugins.index_state_management.jitter: "0"},
		sso: {issuerURL: %q, caSecret: {name: ca}}, networkPolicy: {enabled: true, egressCidrs: [%s/32]}}`, idp.URL, *listen))
	c.create(t, v1alpha1.KindClaim, strings.NewReplacer(`"1d"`, `"0h1m"`, `"2d"`, `"0h1m"`, `"30d"`, `"0h3m"`).Replace(spec))
	defer c.audit(t)

	admin, shipper := c.admin(t), c.login(t, "-shipper-connection")
	signIn := func(claims string) login {
		person := admin
		person.token = idp.Token("{aud: shop-logs, " + claims + "}")
		return person
	}
	developer := signIn("groups: [shop-developers]")
	const line, first = `{"@timestamp": 1, "level": "info", "message": "an order"}`, ".ds-logs-app-000001"
	shipper.expect(t, http.StatusCreated, "POST", "/logs-app/_doc?refresh", line)
	expectSignIn := func() {
		t.Helper()
		for _, developer.address = range c.watcher.nodes().addresses {
			developer.expect(t, http.StatusOK, "GET", "/logs-app/_search?q=level:info", "")
		}
		developer.expect(t, http.StatusForbidden, "POST", "/logs-app/_doc", line)
		signIn("sub: admin, groups: [admin]").expect(t, http.StatusForbidden, "GET", "/logs-app/_count", "")
	}
	expectSignIn()
	developer.expectCount(t, "logs-app", 1)

	// Meanwhile the operator uploads its users again, which must leave neither it nor sign-in broken.
	c.testNewAdminPassword(t)
	expectSignIn()
	admin = c.admin(t)
	awaitCopyOn := func(node string) {
		t.Helper()
		c.Eventually(t, func() error {
			_, shards, _ := admin.try("GET", "/_cat/shards/logs-app?h=index,node", "", maxLag)
			if shards = strings.Join(strings.Fields(shards), " "); !strings.Contains(shards, first+" "+name+"-"+node) {
				return errors.New(shards)
			}
			return nil
		})
	}
	awaitCopyOn("nodes")
	if shards := admin.expect(t, http.StatusOK, "GET", "/_cat/shards/logs-app?h=node", ""); strings.Contains(shards, "warm") {
		t.Errorf("a new index is on the warm pool:\n%s", shards)
	}
	awaitCopyOn("warm")
	shipper.expect(t, http.StatusCreated, "POST", "/logs-app/_doc?refresh", line)
	developer.expectCount(t, "logs-app", 2)
	c.Eventually(t, func() error {
		if status, _, _ := admin.try("GET", "/"+first+"/_count", "", maxLag); status != http.StatusNotFound {
			return errors.New("the first index is still there")
		}
		return nil
	})
	developer.expectCount(t, "logs-app", 1)

	c.change(t, "{sso: null, groups: null}")
	developer.expect(t, http.StatusUnauthorized, "GET", "/logs-app/_count", "")
	c.expectLogins(t, shipper)
}
