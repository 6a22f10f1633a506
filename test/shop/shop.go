// Package shop is the setting of the features' tests: a cluster called search, in the namespace shop.
package shop

import (
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

// Fields of a spec, and the id of the installation.
const (
	Snapshots   = "snapshots: {bucket: backups, credentialsSecret: {name: s3}}"
	Scheduled   = "snapshots: {bucket: backups, credentialsSecret: {name: s3}, schedule: '0 2 * * *'}"
	OwnTLS      = "tls: {source: secret, secretName: server, adminSecretName: admin, adminDn: [CN=admin]}"
	CertManager = "tls: {source: cert-manager, issuerName: ca, issueAdminCertificate: true}"

	Operator = "XOpenSearchOperator opensearch-operator"
)

// Composite has 10Gi unless spec says otherwise.
func Composite(kind, spec string) *object.Object {
	if kind == v1alpha1.KindCluster {
		return object.Patch(object.Composite(kind, "search", "{namespace: shop, lifecycle: external-retain, storage: {size: 10Gi}}"), "spec: "+spec)
	}
	return object.Patch(object.Composite(kind, "shop/search", "{storage: {size: 10Gi}}"), "spec: "+spec)
}

// XR is a platform's Composite.
func XR(spec string) *object.Object { return Composite(v1alpha1.KindCluster, spec) }

// Claim is a team's.
func Claim(spec string) *object.Object { return Composite(v1alpha1.KindClaim, spec) }

// Offline is a render.
func Offline(t object.T) *sim.Plane { return sim.Offline(t, sim.Of(cluster.Compose)) }

// Live has a ready operator, an issuer and S3 credentials.
func Live(t object.T) *sim.Plane {
	return sim.Live(t, sim.Of(cluster.Compose)).Add(
		sim.Installation("opensearch-operator", "{}"),
		object.New("cert-manager.io/v1", "ClusterIssuer", "ca", ""),
		object.Secret("shop/s3", "accessKey", "supplied-access-key", "secretKey", "supplied-secret-key"),
	)
}

// Starting has its first pod and its bootstrap pod.
func Starting(t object.T, spec string) *sim.Plane {
	t.Helper()
	return Live(t).Create(XR(spec)).Settle().Step()
}

// Running is a cluster that has become Ready.
func Running(t object.T, spec string) *sim.Plane {
	t.Helper()
	return Live(t).Create(XR(spec)).Run().ExpectReady()
}

// At returns a field of a composed resource.
func At(p *sim.Plane, key, path string) any { return object.At(p.Composed(key), path) }

// Env returns the first pool's variables, but for those that every node has for its zone.
func Env(p *sim.Plane) (env []v1alpha1.EnvVar) {
	for _, v := range object.As[[]v1alpha1.EnvVar](At(p, "cluster", "spec.nodePools.0.env")) {
		if v.Name != model.ZoneVariable && !strings.HasSuffix(v.Name, setup.ZoneAttribute) {
			env = append(env, v)
		}
	}
	return env
}

// Volume is a bound claim of 10Gi, with some labels.
func Volume(name, labels string) *object.Object {
	return object.New("v1", "PersistentVolumeClaim", "shop/data-"+name, "{metadata: {labels: %s}, spec: {resources: {requests: {storage: 10Gi}}}, status: {phase: Bound}}", labels)
}

// Forge replaces text in one key of the record, as a team can.
func Forge(p *sim.Plane, key, old, forged string) *sim.Plane {
	if record := p.Get("Secret shop/search-record"); record != nil {
		object.Merge(record.Object, map[string]any{"data": object.Secret("", key, strings.ReplaceAll(object.Data(record)[key], old, forged)).Object["data"]})
	}
	return p
}

// ExpectNoCluster checks that the OpenSearchCluster was held back.
func ExpectNoCluster(t object.T, p *sim.Plane) {
	t.Helper()
	if p.Composed("cluster") != nil {
		t.Errorf("the cluster was created although it cannot start")
	}
}

// ExpectRefusals checks the one cause for which each spec is refused.
func ExpectRefusals(t *testing.T, causes map[string]string) {
	t.Helper()
	for spec, cause := range causes {
		t.Run(spec, func(t *testing.T) { Offline(t).Create(XR(spec)).ExpectRefused(cause) })
	}
}
