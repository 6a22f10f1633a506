package job

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"

	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// readCA returns only the certificates of a file, even if someone pasted a key among them.
func readCA(file string) (certificates string, err error) {
	text, _ := os.ReadFile(file) //nolint:gosec // The function names the file.
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			certificates += string(pem.EncodeToMemory(block))
		}
	}
	if certificates == "" {
		return "", errors.New("sso.caSecret has no PEM certificate")
	}
	return certificates, nil
}

// checkProvider finds what would make OpenSearch refuse every token, and say nothing.
func checkProvider(ctx context.Context, issuer, ca string) error {
	trust := &tls.Config{MinVersion: tls.VersionTLS12}
	if ca != "" {
		trust.RootCAs = x509.NewCertPool()
		trust.RootCAs.AppendCertsFromPEM([]byte(ca))
	}
	web := &http.Client{Timeout: quickly, Transport: &http.Transport{TLSClientConfig: trust, DisableKeepAlives: true}}
	var about struct {
		Issuer string `json:"issuer"`
		Keys   string `json:"jwks_uri"`
	}
	if err := fetch(ctx, web, setup.DiscoveryURL(issuer), &about); err != nil {
		return err
	}
	if about.Issuer != issuer {
		return fmt.Errorf("it calls itself %.200q, and sso.issuerURL must be exactly that", about.Issuer)
	}
	type key struct {
		Type string `json:"kty"`
	}
	var set struct{ Keys []key }
	if err := fetch(ctx, web, about.Keys, &set); err != nil {
		return err
	}
	if !slices.Contains(set.Keys, key{"RSA"}) {
		return errors.New("it has no RSA key, and OpenSearch can verify no other")
	}
	return nil
}

func fetch(ctx context.Context, web *http.Client, url string, into any) error {
	const most = 1 << 20
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	rsp, err := web.Do(req)
	if err != nil {
		return fmt.Errorf("it cannot be reached: %w", rootOf(err))
	}
	defer func() { _ = rsp.Body.Close() }()
	if rsp.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(rsp.Body, most)).Decode(into) != nil {
		return fmt.Errorf("%.200s answered HTTP %d, and not with what OpenID Connect asks for", url, rsp.StatusCode)
	}
	return nil
}
