// Package pki mints certificates for tests.
package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/functionopensearch/function-opensearch/test/object"
)

// Identity is a certificate with its key and its CA.
type Identity struct {
	Certificate *x509.Certificate
	key         *ecdsa.PrivateKey
	CA          *Identity
}

// NewCA returns a self-signed CA.
func NewCA(name string) *Identity {
	return (*Identity)(nil).Issue(x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign})
}

// Issue signs a certificate. Unless it says otherwise, it lasts 90 days.
func (i *Identity) Issue(template x509.Certificate) *Identity {
	issued := &Identity{Certificate: &template, key: object.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), CA: i}
	if i == nil {
		issued.CA = issued
	}
	if template.NotAfter.IsZero() {
		template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(0, 0, 90)
	}
	der := object.Must(x509.CreateCertificate(rand.Reader, &template, issued.CA.Certificate, issued.key.Public(), issued.CA.key))
	issued.Certificate = object.Must(x509.ParseCertificate(der))
	return issued
}

// Named signs a certificate for any use.
func (i *Identity) Named(commonName string, dnsNames ...string) *Identity {
	return i.Issue(x509.Certificate{Subject: pkix.Name{CommonName: commonName}, DNSNames: dnsNames})
}

// Loopback signs a certificate for a server or client on this machine.
func (i *Identity) Loopback(user string, groups ...string) *Identity {
	return i.Issue(x509.Certificate{
		Subject: pkix.Name{CommonName: user, Organization: groups}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	})
}

func encode(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

// PEM is the certificate.
func (i *Identity) PEM() string { return encode("CERTIFICATE", i.Certificate.Raw) }

// Key is the key in PKCS#8.
func (i *Identity) Key() string {
	return encode("PRIVATE KEY", object.Must(x509.MarshalPKCS8PrivateKey(i.key)))
}

// TraditionalKey is the key as cert-manager writes it by default.
func (i *Identity) TraditionalKey() string {
	return encode("EC PRIVATE KEY", object.Must(x509.MarshalECPrivateKey(i.key)))
}

// TLS is the identity for crypto/tls.
func (i *Identity) TLS() tls.Certificate {
	return tls.Certificate{Certificate: [][]byte{i.Certificate.Raw}, PrivateKey: i.key}
}

// Pool trusts this certificate alone.
func (i *Identity) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(i.Certificate)
	return pool
}

// Secret holds tls.crt, tls.key and ca.crt. Further pairs override them.
func (i *Identity) Secret(id string, pairs ...string) *object.Object {
	return object.Secret(id, append([]string{"tls.crt", i.PEM(), "tls.key", i.Key(), "ca.crt", i.CA.PEM()}, pairs...)...)
}

// Write puts the same three files in a directory, and returns it.
func (i *Identity) Write(dir string) string {
	object.Check(os.MkdirAll(dir, 0o700))
	for name, text := range object.Data(i.Secret("files")) {
		object.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}
