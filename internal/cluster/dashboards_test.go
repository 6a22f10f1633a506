package cluster_test

import (
	"fmt"
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
)

func TestDashboardsStartsAfterTheClusterWithOnePodFirst(t *testing.T) {
	p := starting(t, "{dashboards: {enabled: true, replicas: 3}}")
	object.Equal(t, at(p, "cluster", "spec.dashboards"), "{enable: false}")
	object.Equal(t, at(p.Run().ExpectReady(), "cluster", "spec.dashboards.replicas"), "1")
	deployment := object.New("apps/v1", "Deployment", "shop/search-dashboards", "status: {availableReplicas: 1}")
	object.Equal(t, at(p.Add(deployment).Settle(), "cluster", "spec.dashboards.replicas"), "3")

	// Once it has started, no trouble stops it again.
	object.Patch(p.Composed("cluster"), "status: {health: unknown}")
	object.Equal(t, at(p.Add(object.Patch(deployment, "status: null")).Settle(), "cluster", "spec.dashboards.replicas"), "3")
}

func TestDashboardsRestartsOnceItsNewPasswordIsUploaded(t *testing.T) {
	p := live(t).Add(object.Secret("shop/login", "username", "kibanaserver", "password", "first"))
	p.Create(xr("{dashboards: {enabled: true}, dashboardCredentialsSecret: {name: login}}")).Run()
	annotations := func() string { return fmt.Sprint(at(p, "cluster", "spec.dashboards.annotations")) }
	before := annotations()
	if p.Add(object.Secret("shop/login", "username", "kibanaserver", "password", "second")).Step(); annotations() != before {
		t.Error("it restarted while the nodes had the old password")
	}
	if p.Run(); annotations() == before {
		t.Error("it kept the old password")
	}
}

func TestDashboardsListensOnIPv6WhereServicesDo(t *testing.T) {
	p := running(t, "{dashboards: {enabled: true}}")
	for family, want := range map[string]string{"IPv4": "null", "IPv6": "[{name: SERVER_HOST, value: '::'}]"} {
		p.Add(object.New("v1", "Service", "shop/search", "spec: {ipFamilies: [%s]}", family)).Settle()
		object.Equal(t, at(p, "cluster", "spec.dashboards.env"), want)
	}
}
