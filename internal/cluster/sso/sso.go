// Package sso signs people in through OpenID Connect, and gives their groups rights.
package sso

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

var nestedClaimsSince = model.ParseVersion("3.1.0")

func isOn(want *model.Cluster) bool { return want.Spec.SSO.ClientID != "" }

// claimPath leaves whole a name such as https://example.com/groups.
func claimPath(want *model.Cluster) []string {
	claim := cmp.Or(string(want.Spec.SSO.GroupsClaim), "groups")
	if strings.ContainsAny(claim, ":/") {
		return []string{claim}
	}
	return strings.Split(claim, ".")
}

// Validate refuses a sign-in that could not work, and groups that would get nothing.
func Validate(want *model.Cluster) (r compose.Report) {
	sso := want.Spec.SSO
	switch {
	case !isOn(want) && model.IsSet(want.Own.SSO):
		r.Refuse("spec.sso.clientID", "is required; set it to this cluster's own client at the provider, or remove sso")
	case !isOn(want) && len(want.Own.Groups) > 0:
		r.Warn("spec.groups has no effect, since sign-in is off. Set sso.clientID, or remove groups.")
	case !isOn(want):
	case sso.IssuerURL == "":
		r.Refuse("spec.sso.issuerURL", "is required; set it to the provider's issuer")
	case want.HasDashboards() && sso.ClientSecret.Name == "":
		r.Refuse("spec.sso.clientSecret.name", "is required with Dashboards; name a Secret with the client's secret")
	case len(claimPath(want)) > 1 && model.ParseVersion(want.Spec.Version).LessThan(nestedClaimsSince):
		r.Refuse("spec.sso.groupsClaim", "is a nested claim, in which OpenSearch before %s finds no groups; have the provider add a claim at the top of the token", nestedClaimsSince)
	case len(want.Spec.Groups) == 0:
		r.Warn("Whoever signs in may do nothing, since spec.groups is empty. List the groups that are to have rights.")
	}
	for i, group := range want.Spec.Groups {
		switch path, admin := model.Indexed("spec.groups", i), group.Access == v1alpha1.AccessAdmin; {
		case slices.ContainsFunc(want.Spec.Groups[:i], func(other v1alpha1.ProviderGroup) bool { return other.Name == group.Name }):
			r.Refuse(path+".name", "%q is used twice; give each group one entry", group.Name)
		case admin && len(group.Indices) > 0:
			r.Refuse(path+".indices", "would not limit an admin, who may do anything; remove it, or use access manage")
		case !admin && len(group.Indices) == 0:
			r.Refuse(path+".indices", "is required; list the indices that the group may use")
		}
	}
	return r
}

func secretKey(want *model.Cluster) string {
	return cmp.Or(string(want.Spec.SSO.ClientSecret.Key), "clientSecret")
}

// Secrets lists the client's secret and the provider's CA.
func Secrets(want *model.Cluster) []model.Secret {
	if !isOn(want) {
		return nil
	}
	return []model.Secret{
		{Name: string(want.Spec.SSO.ClientSecret.Name), Path: "spec.sso.clientSecret.name", Keys: []string{secretKey(want)}, OneLine: secretKey(want)},
		{Name: string(want.Spec.SSO.CASecret.Name), Path: "spec.sso.caSecret.name", Keys: []string{model.CAKey}},
	}
}

// Provider is the URL that the nodes and Dashboards call, if any.
func Provider(want *model.Cluster) string {
	if !isOn(want) {
		return ""
	}
	return want.Spec.SSO.IssuerURL
}

// Orders are for the Configure step. roleFor gives what a user of that access has.
func Orders(look *compose.Request, runs *model.Cluster, roleFor func(v1alpha1.Access, []v1alpha1.IndexPattern) setup.Role) (o step.Orders) {
	if !isOn(runs) {
		return o
	}
	sso := runs.Spec.SSO
	provider := setup.Provider{Issuer: sso.IssuerURL, Audiences: []string{string(cmp.Or(sso.Audience, sso.ClientID))}, GroupsClaim: claimPath(runs), OwnCA: sso.CASecret.Name != ""}
	// Dashboards passes on an ID token, which is always for the client.
	if runs.HasDashboards() {
		provider.Audiences = slices.Compact(append(provider.Audiences, string(sso.ClientID)))
	}
	if o.Order("provider", provider); provider.OwnCA {
		// Without it the step must still run, for the users.
		ca := step.Projected(string(sso.CASecret.Name), model.CAKey, setup.ProviderCA)
		ca.Secret.Optional = new(true)
		o.Files, o.Digest = []corev1.VolumeProjection{ca}, model.Digest(string(runs.SecretData(look, string(sso.CASecret.Name))[model.CAKey]))
	}
	for _, group := range runs.Spec.Groups {
		entry := setup.Group{Name: group.Name}
		if group.Access != v1alpha1.AccessAdmin {
			entry.Role = new(withSavedObjects(runs, roleFor(v1alpha1.Access(group.Access), group.Indices), v1alpha1.Access(group.Access)))
		}
		o.Order("group", entry)
	}
	return o
}
