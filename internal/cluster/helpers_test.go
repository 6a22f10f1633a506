package cluster_test

import (
	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

const (
	installing = v1alpha1.PhaseInstalling
	failed     = v1alpha1.PhaseFailed

	snapshots   = "snapshots: {bucket: backups, credentialsSecret: {name: s3}}"
	ownTLS      = "tls: {source: secret, secretName: server, adminSecretName: admin, adminDn: [CN=admin]}"
	certManager = "tls: {source: cert-manager, issuerName: ca, issueAdminCertificate: true}"
)

// composite is called search, in the namespace shop, with 10Gi unless spec says
// otherwise.
func composite(kind, spec string) *object.Object {
	if kind == v1alpha1.KindCluster {
		return object.Patch(object.Composite(kind, "search", "{namespace: shop, lifecycle: external-retain, storage: {size: 10Gi}}"), "spec: "+spec)
	}
	return object.Patch(object.Composite(kind, "shop/search", "{storage: {size: 10Gi}}"), "spec: "+spec)
}

func xr(spec string) *object.Object { return composite(v1alpha1.KindCluster, spec) }

func claim(spec string) *object.Object { return composite(v1alpha1.KindClaim, spec) }

func offline(t object.T) *sim.Plane { return sim.Offline(t, sim.Of(cluster.Compose)) }

// live has a ready operator, an issuer and S3 credentials.
func live(t object.T) *sim.Plane {
	return sim.Live(t, sim.Of(cluster.Compose)).Add(
		sim.Installation("opensearch-operator", "{}"),
		object.New("cert-manager.io/v1", "ClusterIssuer", "ca", ""),
		object.Secret("shop/s3", "accessKey", "supplied-access-key", "secretKey", "supplied-secret-key"),
	)
}

// running is a cluster that has become Ready.
func running(t object.T, spec string) *sim.Plane {
	t.Helper()
	return live(t).Create(xr(spec)).Run().ExpectReady()
}

func at(p *sim.Plane, key, path string) any { return object.At(p.Composed(key), path) }
