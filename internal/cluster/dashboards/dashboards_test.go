package dashboards_test

import (
	"fmt"
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{dashboards: {replicas: 2}}": "spec.dashboards.enabled: is needed",
	})
}

func TestDashboardsStartsAfterTheClusterWithOnePodFirst(t *testing.T) {
	p := shop.Starting(t, "{dashboards: {enabled: true, replicas: 3}}")
	object.Equal(t, shop.At(p, "cluster", "spec.dashboards"), "{enable: false}")
	object.Equal(t, shop.At(p.Run().ExpectReady(), "cluster", "spec.dashboards.replicas"), "1")
	deployment := object.New("apps/v1", "Deployment", "shop/search-dashboards", "status: {availableReplicas: 1}")
	object.Equal(t, shop.At(p.Add(deployment).Settle(), "cluster", "spec.dashboards.replicas"), "3")

	// Once it has started, no trouble stops it again.
	object.Patch(p.Composed("cluster"), "status: {health: unknown}")
	object.Equal(t, shop.At(p.Add(object.Patch(deployment, "status: null")).Settle(), "cluster", "spec.dashboards.replicas"), "3")
}

func TestDashboardsRestartsOnceItsNewPasswordIsUploaded(t *testing.T) {
	p := shop.Live(t).Add(object.Secret("shop/login", "username", "kibanaserver", "password", "first"))
	p.Create(shop.XR("{dashboards: {enabled: true}, dashboardCredentialsSecret: {name: login}}")).Run()
	annotations := func() string { return fmt.Sprint(shop.At(p, "cluster", "spec.dashboards.annotations")) }
	before := annotations()
	if p.Add(object.Secret("shop/login", "username", "kibanaserver", "password", "second")).Step(); annotations() != before {
		t.Error("it restarted while the nodes had the old password")
	}
	if p.Run(); annotations() == before {
		t.Error("it kept the old password")
	}
}

func TestDashboardsListensOnIPv6WhereServicesDo(t *testing.T) {
	p := shop.Running(t, "{dashboards: {enabled: true}}")
	for family, want := range map[string]string{"IPv4": "null", "IPv6": "[{name: SERVER_HOST, value: '::'}]"} {
		p.Add(object.New("v1", "Service", "shop/search", "spec: {ipFamilies: [%s]}", family)).Settle()
		object.Equal(t, shop.At(p, "cluster", "spec.dashboards.env"), want)
	}
}

func TestDashboardsThatAreTurnedOffStop(t *testing.T) {
	p := shop.Running(t, "{profile: production, dashboards: {enabled: true}}").Add(object.New("apps/v1", "Deployment", "shop/search-dashboards", ""))
	p.Edit("{dashboards: null}").Run().ExpectReady()
	object.Equal(t, []any{shop.At(p, "cluster", "spec.dashboards"), p.Composed("dashboards-network-policy") != nil, p.Status().DashboardsEndpoint},
		"[{enable: true, replicas: 0, version: 3.5.0}, true, '']")
}

func TestSettingsThatWouldBreakItAreRefused(t *testing.T) {
	causes := map[string]string{}
	for key, cause := range map[string]string{
		"server.ssl.enabled": "undo security", "opensearch_security.auth": "decided by spec.sso", "server.port": "probes", "opensearch.password": "is a secret", "a b.c": "not a setting's name",
	} {
		causes["{dashboards: {enabled: true, settings: {'"+key+"': x}}}"] = "spec.dashboards.settings[" + key + "]: " + cause
	}
	causes[`{dashboards: {enabled: true, settings: {a.b: '["\u0024{OPENSEARCH_PASSWORD}"]'}}}`] = "spec.dashboards.settings[a.b]: environment variable"
	shop.ExpectRefusals(t, causes)
}

func TestSettingsStayWhatTheyWereOncePasted(t *testing.T) {
	for text, want := range map[string]string{
		"true": "true", "30000": "30000", "007": "'007'", "yes": "'yes'", `["a", "b: c"]`: "[a, 'b: c']", "x\nserver.port: 1": `"x\nserver.port: 1"`, "# é: [": "'# é: ['",
	} {
		p := shop.Offline(t).Create(shop.XR(fmt.Sprintf("{dashboards: {enabled: true, settings: {a.b: %q}}}", text))).Reconcile()
		object.Equal(t, object.Value("a.b: "+object.As[map[string]string](shop.At(p, "cluster", "spec.dashboards.additionalConfig"))["a.b"]), "{a.b: "+want+"}")
	}
}

func TestARollOutThatIsStuckIsAWarning(t *testing.T) {
	p := shop.Running(t, "{dashboards: {enabled: true}}")
	p.Add(object.New("apps/v1", "Deployment", "shop/search-dashboards", "status: {availableReplicas: 1, conditions: [{type: Progressing, status: 'False'}]}"))
	p.Settle().ExpectReady().ExpectWarning("check dashboards.settings")
}
