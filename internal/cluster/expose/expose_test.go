package expose_test

import (
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{expose: {api: {type: Ingress}}}":                                          "spec.expose.api.host: is required",
		"{expose: {api: {type: Ingress, host: a.test, sourceCidrs: [10.0.0.0/8]}}}": "spec.expose.api.sourceCidrs: cannot be enforced",
		"{expose: {dashboards: {type: LoadBalancer}}}":                              "spec.expose.dashboards: which is off",
	})
}

func TestExposedEndpointsShowInStatus(t *testing.T) {
	p := shop.Live(t).Create(shop.XR("{dashboards: {enabled: true}, expose: {api: {type: LoadBalancer}, dashboards: {type: Ingress, host: a.test}}}")).Run().ExpectReady()
	status := p.Status()
	object.Equal(t, []string{status.ExternalEndpoint, status.DashboardsEndpoint, status.DashboardsExternalEndpoint},
		"['https://192.0.2.7:9200', 'https://search-dashboards.shop.svc.cluster.local:5601', 'https://a.test']")
	object.Patch(p.Composed("api-service"), "status: null")
	p.Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonWaitingForResource, "Service shop/search-external")
}

func TestAnAnnotationIsBoundLikeTheFieldWithItsEffect(t *testing.T) {
	door := func(annotation string) string {
		return "{expose: {api: {type: Ingress, host: a.shop.test, annotations: {" + annotation + "}}}}"
	}
	const domains = "limits: {domains: [shop.test]}"
	for _, c := range []struct{ input, key, value, cause string }{
		{domains, "nginx.ingress.kubernetes.io/server-alias", "b.shop.test, bank.test", "bank.test is outside"},
		{domains, "nginx.ingress.kubernetes.io/server-alias", "~.*|b.shop.test", "is outside"},
		{domains, "external-dns.alpha.kubernetes.io/hostname", "BANK.test.", "bank.test is outside"},
		{domains, "alb.ingress.kubernetes.io/conditions.search", `[{"values":["bank.test"]}]`, "bank.test is outside"},
		{"limits: {issuers: [ca]}", "cert-manager.io/cluster-issuer", "other", "platform's issuers"},
		{"fixed: {expose: {api: {className: inner}}}", "kubernetes.io/ingress.class", "outer", "fixes at inner"},
		{"fixed: {expose: {api: {host: a.shop.test}}}", "nginx.ingress.kubernetes.io/server-alias", "b.shop.test", "fixes at a.shop.test"},
	} {
		shop.Offline(t).WithInput(c.input).Create(shop.XR(door(c.key + ": '" + c.value + "'"))).ExpectRefused("spec.expose.api.annotations[" + c.key + "]: " + c.cause)
	}

	const harmless = "a.test/body-size: 8m, a.test/allow: '10.0.0.0/8,::/0', a.test/tls: TLSv1.3, a.test/attributes: routing.http2.enabled=true, a.test/owner: team@bank.test"
	object.Equal(t, shop.Offline(t).WithInput("{"+domains+", claims: {allow: [expose]}}").Create(shop.Claim(door(harmless))).Call().Problems(), "null")
	for _, annotation := range []string{"a.test/server-alias: b.shop.test", "cert-manager.io/issuer: ca", "a.test/auth-url: 'https://a/'", "a.test/server-snippet: a"} {
		key, _, _ := strings.Cut(annotation, ":")
		p := shop.Offline(t).WithInput("claims: {allow: [expose]}").Create(shop.Claim(door(annotation))).ExpectRefused("spec.expose.api.annotations[" + key + `]: "expose.annotations"`)
		object.Equal(t, p.WithInput("{"+domains+", claims: {allow: [expose, expose.annotations]}}").Call().Problems(), "null")
	}
}
