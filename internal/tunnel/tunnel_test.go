package tunnel_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/tunnel"
	"github.com/functionopensearch/function-opensearch/internal/world"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
)

const host = "search.shop.svc.cluster.local"

func pod(name, status string) *object.Object {
	return object.New("v1", "Pod", "shop/"+name, "{metadata: {labels: {opensearch.org/opensearch-cluster: search, opensearch.org/opensearch-nodepool: nodes}}, status: %s}", status)
}

// send returns what the node got, or the error.
func send(t *testing.T, r tunnel.Request, trusted *pki.Identity, served tls.Certificate) string {
	t.Helper()
	node := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, got *http.Request) {
		user, password, _ := got.BasicAuth()
		w.Header().Set("Location", "/elsewhere")
		w.Header().Set("Got", fmt.Sprint(got.Method, " ", got.RequestURI, " ", user, ":", password, " ", string(object.Must(io.ReadAll(got.Body)))))
		w.WriteHeader(http.StatusFound)
	}))
	node.TLS, node.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{served}, MinVersion: tls.VersionTLS12}, log.New(io.Discard, "", 0)
	node.StartTLS()
	defer node.Close()
	login := func(name, user string) *object.Object {
		secret := object.Secret("shop/"+name, "host", host, "username", user, "password", "p", "ca.crt", trusted.PEM())
		secret.SetAnnotations(map[string]string{compose.OwnerAnnotation: v1alpha1.KindClaim + "/shop/catalog"})
		return secret
	}
	claim := func(name string) *object.Object {
		return object.Patch(object.Composite(v1alpha1.KindClaim, "shop/"+name, "{name: search}"), "status: {endpoint: 'https://"+host+":9200'}")
	}
	w := object.Must(world.NewFiles([]*object.Object{
		claim("catalog"), claim("copy"), login("search-connection", "admin"), login("search-app-connection", "search-app"),
		pod("pending", "{phase: Pending}"), pod("unready", "{phase: Running}"), pod("ready", "{phase: Running, conditions: [{type: Ready, status: 'True'}]}"),
	}, "shop"))
	var asked string
	r.Namespace = "shop"
	response, err := r.Send(t.Context(), w, func(_ context.Context, _, pod string) (string, error) {
		asked = pod
		return node.Listener.Addr().String(), nil
	})
	if err != nil {
		return err.Error()
	}
	object.Check(response.Body.Close())
	return asked + " " + response.Header.Get("Got")
}

func TestARequestReachesOneNodeAsItWasWritten(t *testing.T) {
	ca := pki.NewCA("ca")
	for want, r := range map[string]tunnel.Request{
		"ready GET /_cat/indices?h=a%2Cb&pretty=true&v= admin:p":     {Name: "catalog", Method: "get", Path: "_cat/indices?v&h=a,b"},
		"unready PUT /a%2Fb/_doc/c%20d?pretty=false search-app:p {}": {Name: "search", Login: "app", Pod: "unready", Method: "PUT", Path: "/a%2Fb/_doc/c%20d?pretty=false", Body: strings.NewReader("{}")},
		"is not a path": {Name: "search", Method: "GET", Path: "https://other.test/"},
		"there is no Secret shop/absent-connection":  {Name: "absent", Method: "GET"},
		"shop/search, which is not its own":          {Name: "copy", Method: "DELETE", Path: "/products"},
		"--login takes a name in spec.users":         {Name: "search", Login: "nobody", Method: "GET"},
		"no node of shop/search runs in pod pending": {Name: "search", Pod: "pending", Method: "GET"},
	} {
		if got := send(t, r, ca, ca.Named("node", host).TLS()); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoLoginGoesToANodeThatIsNotVerified(t *testing.T) {
	ca, r := pki.NewCA("ca"), tunnel.Request{Name: "search", Method: "GET"}
	for want, served := range map[string]*pki.Identity{"unknown authority": pki.NewCA("other").Named("node", host), "--server-name": ca.Named("node", "other.test")} {
		if got := send(t, r, ca, served.TLS()); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	r.ServerName = "other.test"
	object.Equal(t, send(t, r, ca, ca.Named("node", "other.test").TLS()), "ready GET /?pretty=true admin:p")
}
