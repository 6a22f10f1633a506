package cluster_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestWhatWouldKeepAPodFromStartingWarnsAndHoldsARestart(t *testing.T) {
	for _, c := range []struct {
		harm    func(*sim.Plane)
		reason  v1alpha1.Reason
		culprit string
	}{
		{func(p *sim.Plane) { p.Delete("ServiceAccount shop/nodes") }, v1alpha1.ReasonServiceAccountMissing, "ServiceAccount shop/nodes"},
		{func(p *sim.Plane) {
			object.Patch(p.Get("Namespace shop"), "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}")
		}, v1alpha1.ReasonPodSecurityForbids, "level restricted"},
		{func(p *sim.Plane) {
			p.Add(object.New("v1", "ResourceQuota", "shop/team", "spec: {hard: {limits.cpu: '8'}}"))
		}, v1alpha1.ReasonQuotaExceeded, "ResourceQuota shop/team"},
		{func(p *sim.Plane) {
			p.Add(object.Patch(object.Secret("shop/search-ca", "ca.crt", pki.NewCA("new").PEM()), "metadata: {creationTimestamp: '2026-01-01T00:00:00Z'}"))
			p.Add(object.Secret("shop/search-transport-cert", "search-nodes-0.crt", standin.CA.Named("search-nodes-0").PEM()))
		}, v1alpha1.ReasonSecretInvalid, "delete secret search-transport-cert search-http-cert search-admin-cert`"},
	} {
		p := shop.Live(t).Add(object.New("v1", "ServiceAccount", "shop/nodes", "")).Create(shop.XR("{serviceAccountName: nodes}")).Run().ExpectReady()
		c.harm(p)
		p.Edit("{users: [{name: a, indices: [x]}]}").Run().ExpectReady().ExpectWarning(c.culprit)
		p.Edit("{env: [{name: A}]}").Run().Expect(v1alpha1.PhaseFailed, c.reason, c.culprit)
		object.Equal(t, []any{p.Status().Users[0].Ready, shop.Env(p)}, "[true, null]")
	}
}

func TestAStorageClassThatHasGoneWarnsAndHoldsNewNodes(t *testing.T) {
	p := shop.Running(t, "{storage: {storageClassName: fixed}}").Delete("StorageClass fixed").Run().ExpectReady().ExpectWarning("StorageClass fixed")
	object.Equal(t, shop.At(p.Edit("{nodes: 4}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonStorageClassMissing), "cluster", "spec.nodePools.0.replicas"), "3")
}

func TestAVolumeThatHasNotGrownIsNamedAndItsSizeCanBeCorrected(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{storage: {size: 100Ti}}").Run()
	for _, volume := range standin.Volumes(p.Composed("cluster")) {
		p.Add(object.Patch(volume, "status: {phase: Bound, capacity: {storage: 10Gi}}"))
	}
	p.Run().ExpectReady().ExpectWarning("data-search-nodes-0 has 10Gi")
	p.Edit("{storage: {size: 5Gi}}").ExpectRefused("spec.storage.size: cannot shrink")
	object.Equal(t, shop.At(p.Edit("{storage: {size: 100Gi}}").Run().ExpectReady(), "cluster", "spec.nodePools.0.diskSize"), "100Gi")
}

func TestASecurityJobThatFailsAfterANewDashboardsPasswordIsNamed(t *testing.T) {
	p := shop.Running(t, "{}").Add(object.Secret("shop/mine", "username", "kibanaserver", "password", "new"))
	p.Edit("{dashboardCredentialsSecret: {name: mine}}").Settle().Step()
	object.Patch(p.Get("Job shop/search-securityconfig-update"), standin.JobFailed)
	p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSecurityJobFailed, "search-securityconfig-update")
}

func TestANewHTTPCAIsHeldBesideTheOldAndAStaleAdminIsNamed(t *testing.T) {
	const host = "search.shop.svc.cluster.local"
	p := shop.Live(t).Add(standin.CA.Named("search", host).Secret("shop/server"), standin.CA.Named("admin").Secret("shop/admin")).Create(shop.XR("{" + shop.OwnTLS + "}")).Run().ExpectReady()
	successor, trusted := pki.NewCA("successor"), func() string { return object.Data(p.Composed("connection"))["ca.crt"] }
	p.Add(successor.Named("search", host).Secret("shop/server")).Settle().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonAdminCertificateInvalid, "shop/admin")
	if trusted() != successor.PEM()+"\n"+standin.CA.PEM() {
		t.Errorf("before the nodes have reloaded, clients trust:\n%s", trusted())
	}

	p.Add(object.Secret("shop/mine", "username", "admin", "password", "new")).Edit("{adminCredentialsSecret: {name: mine}}").Run()
	object.Equal(t, []any{shop.At(p, "cluster", "spec.security.config.adminCredentialsSecret"), trusted() == successor.PEM()}, "[null, true]")
	p.Add(successor.Named("admin").Secret("shop/admin")).Run().ExpectReady()
}
