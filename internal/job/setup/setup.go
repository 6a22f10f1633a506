// Package setup is what the function tells the Configure step to put in OpenSearch.
package setup

import (
	"encoding/json"
	"strings"
)

// User is one of the function's, with a role of its own.
type User struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Inherited means that the operator made it, from an OpensearchUser of ours.
	Inherited bool `json:"inherited,omitempty"`
}

// Role is spelt as the security plugin takes it.
type Role struct {
	Cluster []string       `json:"cluster_permissions"`
	Indices []IndexRights  `json:"index_permissions,omitempty"`
	Tenants []TenantRights `json:"tenant_permissions,omitempty"`
}

// TenantRights are actions on Dashboards' saved objects.
type TenantRights struct {
	Patterns []string `json:"tenant_patterns"`
	Actions  []string `json:"allowed_actions"`
}

// IndexRights are actions on some indices.
type IndexRights struct {
	Patterns []string `json:"index_patterns"`
	Actions  []string `json:"allowed_actions"`
}

// Provider issues the tokens that OpenSearch is to take.
type Provider struct {
	Issuer    string   `json:"issuer"`
	Audiences []string `json:"audiences"`
	// GroupsClaim is a path into a token.
	GroupsClaim []string `json:"groupsClaim"`
	// OwnCA means that its CA is in the file ProviderCA, beside the passwords.
	OwnCA bool `json:"ownCA,omitempty"`
}

// ProviderCA has a dot, which no user's name can.
const ProviderCA = "provider.crt"

// DiscoveryURL is where an issuer describes itself.
func DiscoveryURL(issuer string) string {
	return strings.TrimSuffix(issuer, "/") + "/.well-known/openid-configuration"
}

// Group is one of the provider's.
type Group struct {
	Name string `json:"name"`
	// Role is nil for admins.
	Role *Role `json:"role,omitempty"`
}

// AuditLog matches the indices of the security plugin's audit log, which has one for each day.
const AuditLog = "security-auditlog-*"

// Template is a composable index template.
type Template struct {
	Name       string          `json:"name"`
	Patterns   []string        `json:"patterns"`
	DataStream bool            `json:"dataStream,omitempty"`
	Body       json.RawMessage `json:"body"`
	Retention  Retention       `json:"retention,omitzero"`
}

// NamesFiles reports whether it uses any of spec.files.
func (t Template) NamesFiles() bool { return strings.Contains(string(t.Body), `"files/`) }

// PoolEnd ends the pattern of a pool's nodes. Its second star tells our placement from a team's own.
const PoolEnd = "-**"

// What tells OpenSearch of zones. The attribute is not "zone", which a spec's own settings may use.
const (
	ZoneAttribute    = "topology_zone"
	AwarenessSetting = "cluster.routing.allocation.awareness.attributes"
)
