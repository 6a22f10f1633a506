// Package provider is an OpenID Connect provider for tests, on the library go-oidc.
package provider

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"net"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
)

// Provider serves its description and its key. Its URL is its issuer.
type Provider struct {
	*httptest.Server

	// CA is in PEM.
	CA string
}

const keyID = "only"

// All providers share one key, so that only a check of the issuer tells their tokens apart.
var key = sync.OnceValue(func() *rsa.PrivateKey { return object.Must(rsa.GenerateKey(rand.Reader, 2048)) })

// Start listens on an address of this machine, until the test ends.
func Start(t *testing.T, ip string) *Provider {
	t.Helper()
	handler, ca := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key().Public(), KeyID: keyID, Algorithm: oidc.RS256}}}, pki.NewCA("provider")
	server := httptest.NewUnstartedServer(handler)
	object.Check(server.Listener.Close())
	server.Listener = object.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", net.JoinHostPort(ip, "0")))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{ca.Issue(x509.Certificate{Subject: pkix.Name{CommonName: ip}, IPAddresses: []net.IP{net.ParseIP(ip)}}).TLS()}, MinVersion: tls.VersionTLS12}
	server.StartTLS()
	handler.SetIssuer(server.URL)
	t.Cleanup(server.Close)
	return &Provider{server, ca.PEM()}
}

// Token is valid for an hour, unless claims, in YAML, say otherwise.
func (p *Provider) Token(claims string) string {
	all := map[string]any{"iss": p.URL, "sub": "someone", "exp": time.Now().Add(time.Hour).Unix()}
	object.Merge(all, object.As[map[string]any](object.Value(claims)))
	return oidctest.SignIDToken(key(), keyID, oidc.RS256, string(object.Must(json.Marshal(all))))
}
