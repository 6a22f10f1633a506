package sso_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

const (
	provider = "issuerURL: 'https://login.test/staff/', clientID: search"
	withUI   = "{dashboards: {enabled: true}, groups: [{name: a, indices: [b]}], sso: {" + provider + ", clientSecret: {name: client}}}"
)

func client(secret string) *object.Object {
	return object.Secret("shop/client", "clientSecret", secret)
}

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{sso: {issuerURL: 'https://login.test'}}":                            "spec.sso.clientID: is required",
		"{sso: {clientID: search}}":                                           "spec.sso.issuerURL: is required",
		"{sso: {clientID: search, issuerURL: 'http://login.test'}}":           "spec.sso.issuerURL: an https:// URL",
		"{sso: {" + provider + "}, dashboards: {enabled: true}}":              "spec.sso.clientSecret.name: is required with Dashboards",
		"{sso: {" + provider + ", groupsClaim: realm.roles}, version: 3.0.0}": "spec.sso.groupsClaim: finds no groups",
		"{sso: {" + provider + ", audience: 'a,b'}}":                          "spec.sso.audience: no spaces, commas",
		"{groups: [{name: '${env.HOME}', indices: [a]}]}":                     "spec.groups[0].name: dollar signs",
		"{groups: [{name: a}]}":                                               "spec.groups[0].indices: is required",
		"{groups: [{name: a, access: admin, indices: [b]}]}":                  "spec.groups[0].indices: would not limit an admin",
		"{groups: [{name: a, access: admin}, {name: a, indices: [b]}]}":       "spec.groups[1].name: used twice",
	})
}

// ordered returns a flag of the Configure Job.
func ordered(p *sim.Plane, flag string) any {
	p.Steps.Reports = map[string]report.Report{"configure": {}}
	for _, arg := range object.As[[]string](object.At(p.Run().Job("configure"), "spec.template.spec.containers.0.args")) {
		if text, found := strings.CutPrefix(arg, "--"+flag+"="); found {
			return object.Value(text)
		}
	}
	return nil
}

func TestAPlatformGivesTheProviderAndEachClusterItsClient(t *testing.T) {
	const defaults = "defaults: {sso: {issuerURL: 'https://login.test', groupsClaim: 'https://a.test/groups'}, groups: [{name: platform, access: admin}]}"
	p := shop.Live(t).WithInput(defaults).Create(shop.Claim("{}"))
	object.Equal(t, []any{ordered(p, "provider"), ordered(p, "group"), p.Status().Warnings}, "[null, null, null]")
	p.Edit("{sso: {clientID: search}}")
	object.Equal(t, []any{ordered(p, "provider"), ordered(p, "group")}, "[{issuer: 'https://login.test', audiences: [search], groupsClaim: ['https://a.test/groups']}, {name: platform}]")
	shop.Offline(t).WithInput("fixed: {sso: {" + provider + "}}").Create(shop.Claim("{}")).ExpectRefused("input.fixed.sso: would open every other")
}

func TestOnlyDashboardsMakesTheClientASecondAudience(t *testing.T) {
	p := shop.Live(t).Add(client("first")).Create(shop.XR(withUI)).Edit("{sso: {audience: api, groupsClaim: realm.roles}}")
	object.Equal(t, ordered(p, "provider"), "{issuer: 'https://login.test/staff/', audiences: [api, search], groupsClaim: [realm, roles]}")
	object.Equal(t, ordered(p.Edit("{dashboards: null}"), "provider"), "{issuer: 'https://login.test/staff/', audiences: [api], groupsClaim: [realm, roles]}")
}

func TestAnEditIsNotReadyUntilOpenSearchHasIt(t *testing.T) {
	for _, edit := range []string{"{sso: null}", "{sso: {audience: other}}", "{groups: []}", "{indexTemplates: [{name: a, patterns: [a]}]}"} {
		p := shop.Running(t, "{groups: [{name: a, indices: [b]}], sso: {"+provider+"}}")
		p.Watch = func() { p.Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonConfiguring) }
		p.Edit(edit).Settle()
	}
}

func TestConfigureRunsAlthoughTheOperatorIsShutOut(t *testing.T) {
	p := shop.Running(t, "{sso: {"+provider+"}}")
	p.Add(object.Secret("shop/search-admin-password", "username", "admin", "password", "second")).Step().Step()
	object.Patch(p.Composed("cluster"), "status: {health: unknown}")
	object.Equal(t, p.Settle().Jobs(), "[configure]")

	// So it is on re-attached volumes, where there is no journal either.
	cluster := object.Patch(p.Work().Composed("cluster"), "metadata: {annotations: {"+v1alpha1.Group+"/steps: null}}")
	object.Equal(t, []any{p.Settle().Jobs(), object.At(cluster, "status.health")}, "[[configure], unknown]")
}

func TestTheClientsSecretReachesDashboardsOnlyAsAVariable(t *testing.T) {
	p := shop.Live(t).Add(client("first-secret\n")).Create(shop.XR(withUI)).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSecretInvalid, "line break in clientSecret")
	p.Add(client("first-secret")).Run().ExpectReady()
	object.Equal(t, []any{shop.At(p, "cluster", "spec.dashboards.env"), p.Status().SSORedirectURL},
		"[[{name: SSO_CLIENT_SECRET, valueFrom: {secretKeyRef: {name: client, key: clientSecret}}}], 'https://localhost:5601/auth/openid/login']")
	before := string(object.Must(json.Marshal(p.Composed("cluster"))))
	if strings.Contains(before, "first-secret") || !strings.Contains(before, `connect_url":"\"https://login.test/staff/.well-known/openid-configuration\""`) {
		t.Errorf("got %s", before)
	}
	restarts := func() string {
		return object.As[map[string]string](shop.At(p, "cluster", "spec.dashboards.annotations"))[v1alpha1.Group+"/sso"]
	}
	if first := restarts(); first == "" || p.Add(client("second")).Run() == nil || restarts() == first {
		t.Error("Dashboards keeps the old secret")
	}

	p.Edit("{expose: {dashboards: {type: Ingress, host: ui.test}}}").Run()
	object.Equal(t, p.Status().SSORedirectURL, "'https://ui.test/auth/openid/login'")
	object.Equal(t, []any{len(object.As[map[string]string](shop.At(p.Edit("{sso: null, groups: null}").Run(), "cluster", "spec.dashboards.additionalConfig"))), p.Status().SSORedirectURL}, "[2, '']")
}

func TestBothPoliciesReachTheProvider(t *testing.T) {
	p := shop.Live(t).Add(client("first")).Create(shop.XR(withUI)).Edit("{networkPolicy: {enabled: true}, sso: {issuerURL: 'https://login.test:8443'}}").Run().ExpectReady()
	for _, key := range []string{"network-policy", "dashboards-network-policy"} {
		object.Equal(t, []any{shop.At(p, key, "spec.egress.2.ports"), shop.At(p, key, "spec.egress.2.to.0.ipBlock.cidr")}, "[[{port: 8443, protocol: TCP}], 0.0.0.0/0]")
	}
	p.Edit("{sso: {issuerURL: 'https://keycloak.idp.svc'}}").Run().ExpectWarning("keycloak.idp.svc looks like one")
	p.Edit("{networkPolicy: {egressCidrs: [10.0.0.0/8]}}").Run().ExpectWarning("may block the provider keycloak.idp.svc")
	object.Equal(t, []any{p.Edit("{sso: {issuerURL: 'https://10.1.1.1'}}").Run().Status().Warnings, shop.At(p, "dashboards-network-policy", "spec.egress.2")}, "[null, {to: [{ipBlock: {cidr: 10.0.0.0/8}}]}]")
}
