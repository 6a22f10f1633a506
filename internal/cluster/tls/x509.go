package tls

import (
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"slices"
	"strings"

	"k8s.io/utils/lru"
)

// chain is the certificates of a PEM file, the leaf first.
type chain []*x509.Certificate

func parseChain(text []byte) chain {
	var certificates chain
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			certificates = append(certificates, certificate)
		}
	}
	return certificates
}

// leadsTo checks signatures alone, because a composer has no clock.
func (c chain) leadsTo(roots chain) bool {
	for i, certificate := range c {
		if slices.ContainsFunc(roots, func(root *x509.Certificate) bool {
			return certificate.Equal(root) || signed(certificate, root)
		}) {
			return true
		}
		if i+1 == len(c) || !signed(certificate, c[i+1]) {
			break
		}
	}
	return false
}

// signatures saves the dearest work of a call, whose certificates seldom change.
var signatures = lru.New(4096)

func signed(certificate, by *x509.Certificate) bool {
	pair := [2][sha256.Size]byte{sha256.Sum256(certificate.Raw), sha256.Sum256(by.Raw)}
	valid, known := signatures.Get(pair)
	if !known {
		valid = certificate.CheckSignatureFrom(by) == nil
		signatures.Add(pair, valid)
	}
	return valid == true
}

func (c chain) covers(host string) bool { return len(c) > 0 && c[0].VerifyHostname(host) == nil }

func isPKCS8(key []byte) bool {
	block, _ := pem.Decode(key)
	return block != nil && block.Type == "PRIVATE KEY"
}

func mayBeClient(certificate *x509.Certificate) bool {
	usages := certificate.ExtKeyUsage
	return len(usages) == 0 || slices.Contains(usages, x509.ExtKeyUsageClientAuth) || slices.Contains(usages, x509.ExtKeyUsageAny)
}

// attributeNames are Java's, which the security plugin compares with.
var attributeNames = map[string]string{
	"2.5.4.3": "CN", "2.5.4.5": "SERIALNUMBER", "2.5.4.6": "C", "2.5.4.7": "L", "2.5.4.8": "ST", "2.5.4.9": "STREET", "2.5.4.10": "O", "2.5.4.11": "OU",
	"0.9.2342.19200300.100.1.1": "UID", "0.9.2342.19200300.100.1.25": "DC", "1.2.840.113549.1.9.1": "EMAILADDRESS",
}

// subjectDN keeps the certificate's own order, which Subject.String does not.
func subjectDN(certificate *x509.Certificate) string {
	var parts []string
	for _, attribute := range slices.Backward(certificate.Subject.Names) {
		name := attribute.Type.String()
		if known, ok := attributeNames[name]; ok {
			name = known
		}
		value, _ := attribute.Value.(string)
		parts = append(parts, name+"="+value)
	}
	return strings.Join(parts, ",")
}

// normalizedDN ignores case and padding, as OpenSearch does.
func normalizedDN(dn string) string {
	parts := strings.Split(strings.ToLower(dn), ",")
	for i, part := range parts {
		name, value, _ := strings.Cut(part, "=")
		parts[i] = strings.TrimSpace(name) + "=" + strings.TrimSpace(value)
	}
	return strings.Join(parts, ",")
}

// withoutKeys returns a PEM file with its certificates and nothing else.
func withoutKeys(text []byte) []byte {
	if !bytes.Contains(text, []byte("PRIVATE KEY")) {
		return text
	}
	var certificates []byte
	for _, certificate := range parseChain(text) {
		certificates = append(certificates, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})...)
	}
	return certificates
}
