package job

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

const tokenDomain = "function_sso"

// domain comes before the one for passwords, and asks for nothing, so those go on working whatever the provider does.
type domain struct {
	Enabled       bool `json:"http_enabled"`
	Order         int  `json:"order"`
	Authenticator struct {
		Type      string `json:"type"`
		Challenge bool   `json:"challenge"`
		Config    struct {
			Discovery string   `json:"openid_connect_url"`
			Issuer    string   `json:"required_issuer"`
			Audiences []string `json:"required_audience"`
			// Groups is a text, or from 3.1 a path.
			Groups any `json:"roles_key"`
			TLS    struct {
				Enabled bool   `json:"enable_ssl"`
				CA      string `json:"pemtrustedcas_content"`
			} `json:"openid_connect_idp,omitzero"`
		} `json:"config"`
	} `json:"http_authenticator"`
	Backend struct {
		Type string `json:"type"`
	} `json:"authentication_backend"`
}

func domainOf(provider *setup.Provider, ca string) (d domain) {
	d.Enabled, d.Authenticator.Type, d.Backend.Type = true, "openid", "noop"
	c := &d.Authenticator.Config
	c.Discovery, c.Issuer, c.Audiences, c.Groups = setup.DiscoveryURL(provider.Issuer), provider.Issuer, provider.Audiences, provider.GroupsClaim
	if c.TLS.Enabled, c.TLS.CA = ca != "", ca; len(provider.GroupsClaim) == 1 {
		c.Groups = provider.GroupsClaim[0]
	}
	return d
}

// signIn takes tokens only while no mapping that was meant for a password could match one.
func (s security) signIn(ctx context.Context, provider *setup.Provider, groups []setup.Group, caFile string, done *outcome) error {
	stored, err := s.config(ctx)
	if err != nil {
		return err
	}
	var domains map[string]json.RawMessage
	if err := json.Unmarshal(stored.Config.Dynamic["authc"], &domains); err != nil {
		return fmt.Errorf("cannot read the security plugin's authc: %w", err)
	}
	_, was := domains[tokenDomain]
	if provider == nil {
		if delete(domains, tokenDomain); was {
			if err := s.set(ctx, stored, map[string]any{"authc": domains}); err != nil {
				return err
			}
		}
		return s.remap(ctx, tokens{})
	}
	wanted, err := s.checkedDomain(ctx, provider, caFile, domains[tokenDomain])
	if err != nil {
		done.fault("OpenSearch keeps any provider that it had, because of the one in the spec: %v", err)
		return s.remap(ctx, tokens{taken: was, groups: groups, noNewGroups: true})
	}
	if err := s.remap(ctx, tokens{taken: true, groups: groups}); err != nil {
		return err
	}
	domains[tokenDomain] = wanted
	return s.set(ctx, stored, map[string]any{"authc": domains})
}

// checkedDomain asks the provider only about a change, so that its outage fails nothing else.
func (s security) checkedDomain(ctx context.Context, provider *setup.Provider, caFile string, current json.RawMessage) (wanted json.RawMessage, err error) {
	var ca string
	if provider.OwnCA {
		if ca, err = readCA(caFile); err != nil {
			return nil, err
		}
	}
	if wanted, err = json.Marshal(domainOf(provider, ca)); err != nil || bytes.Equal(wanted, current) {
		return wanted, err
	}
	// A network plugin takes a moment to admit a new pod.
	return wanted, persist(ctx, min(s.server.Patience, quickly/2), func() error { return checkProvider(ctx, provider.Issuer, ca) })
}
