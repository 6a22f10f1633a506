package sso

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	secretVariable = "SSO_CLIENT_SECRET" //nolint:gosec // It is a name.
	caPath         = "/usr/share/opensearch-dashboards/provider-ca"
	annotation     = v1alpha1.Group + "/sso"
	redirectKey    = "opensearch_security.openid.base_redirect_url"
)

// withSavedObjects lets a group use the saved objects that all share, and change them unless it only reads.
func withSavedObjects(runs *model.Cluster, role setup.Role, level v1alpha1.Access) setup.Role {
	if !runs.HasDashboards() {
		return role
	}
	onIndex, onTenant := []string{"read", "indices:admin/get", "indices:admin/mappings/get"}, "kibana_all_read"
	if cmp.Or(level, v1alpha1.AccessRead) != v1alpha1.AccessRead {
		onIndex, onTenant = append(onIndex, "indices:data/write/*"), "kibana_all_write"
	}
	role.Indices = append(role.Indices, setup.IndexRights{Patterns: []string{".kibana", `/\.kibana_[0-9]+/`}, Actions: onIndex})
	role.Tenants = []setup.TenantRights{{Patterns: []string{"global_tenant"}, Actions: []string{onTenant}}}
	return role
}

// Check returns a digest of the Secrets that Dashboards reads only at start.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline) string {
	if !isOn(want) || !want.HasDashboards() {
		return ""
	}
	// A render lacks the Secrets, and an upload the salt. Neither is a change.
	salt := step.Salt(base)
	if salt == "" || !look.Live() {
		return base.Running.Spec.Dashboards.Annotations[annotation]
	}
	for _, need := range Secrets(want) {
		if need.Name != "" {
			salt += string(want.SecretData(look, need.Name)[need.Keys[0]])
		}
	}
	return model.Digest(salt)
}

// Build offers sign-in beside passwords, in a Dashboards that people reach at url.
func Build(want *model.Cluster, d *upstream.Dashboards, digest, url string) {
	if !isOn(want) || d.AdditionalConfig == nil {
		return
	}
	sso, fromEnv := want.Spec.SSO, "${"+secretVariable+"}"
	settings := map[string]any{
		"auth.type": []string{"basicauth", "openid"}, "auth.multiple_auth_enabled": true,
		"openid.connect_url": setup.DiscoveryURL(sso.IssuerURL), "openid.client_id": sso.ClientID, "openid.client_secret": fromEnv, "openid.base_redirect_url": url,
		// The default also asks for address and phone, which some providers refuse.
		"openid.scope": "openid profile email",
		// The cookie holds the token, and its default key is public. This one must have 32 characters.
		"cookie.password": fromEnv + "/the-key-of-the-session-cookie-of-dashboards", "cookie.secure": true,
	}
	if name := string(sso.CASecret.Name); name != "" {
		settings["openid.root_ca"] = caPath + "/" + model.CAKey
		d.AdditionalVolumes = append(d.AdditionalVolumes, upstream.Volume{Name: "provider-ca", Path: caPath, Secret: model.OnlyKey(name, model.CAKey)})
	}
	for key, value := range settings {
		key = "opensearch_security." + key
		d.AdditionalConfig[key] = cmp.Or(d.AdditionalConfig[key], model.ASCIIJSON(value))
	}
	secret := v1alpha1.KeyRef{Name: sso.ClientSecret.Name, Key: v1alpha1.SecretKey(secretKey(want))}
	if d.Env = slices.Concat(d.Env, []v1alpha1.EnvVar{{Name: secretVariable, ValueFrom: &v1alpha1.EnvSource{SecretKeyRef: &secret}}}); digest != "" {
		d.Annotations[annotation] = digest
	}
}

// Status gives the URL to register with the provider.
func Status(want *model.Cluster, url string, status *v1alpha1.ClusterStatus) {
	if isOn(want) && want.HasDashboards() {
		status.SSORedirectURL = strings.TrimSuffix(cmp.Or(string(want.Spec.Dashboards.Settings[redirectKey]), url), "/") + "/auth/openid/login"
	}
}
