//go:build e2e

package e2e

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
	"github.com/functionopensearch/function-opensearch/test/schemas"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func (p *plane) installPrometheusCRDs(t *testing.T) {
	t.Helper()
	p.apply(t, append(schemas.CRDs("monitoring.coreos.com", "servicemonitors"), schemas.CRDs("monitoring.coreos.com", "prometheusrules")...)...)
}

// testProduction supplies what the production example needs, a piece at a time.
func (p *plane) testProduction(t *testing.T) {
	const namespace = "search-system"
	xr := object.Read("example/production/xr.yaml")[0]
	p.pause(namespace)
	p.apply(t, object.Namespace(namespace), xr)
	p.expect(t, xr, failed, v1alpha1.ReasonCRDMissing, "servicemonitors.monitoring.coreos.com", "Secret search-system/evidence-admin-credentials does not exist")
	p.installPrometheusCRDs(t)
	p.expect(t, xr, failed, v1alpha1.ReasonSecretMissing)
	p.apply(t, standin.ProductionSecrets(namespace)...)
	p.expect(t, xr, installing, v1alpha1.ReasonWaitingForCertificate, "Certificate search-system/evidence-http")

	admin := standin.CA.Named("opensearch-admin")
	p.apply(t, standin.CA.Named("other").Secret(namespace+"/evidence-admin-tls"))
	p.resume(namespace)
	p.expect(t, xr, failed, v1alpha1.ReasonAdminCertificateInvalid, "not in spec.tls.adminDn")
	p.apply(t, admin.Secret(namespace+"/evidence-admin-tls", "tls.key", admin.TraditionalKey()))
	p.expect(t, xr, failed, v1alpha1.ReasonAdminCertificateInvalid, "PKCS#8")
	p.await(t, object.Secret(namespace+"/evidence-http-tls"))
	p.apply(t, pki.NewCA("other").Named("opensearch-admin").Secret(namespace+"/evidence-admin-tls"))
	p.expect(t, xr, failed, v1alpha1.ReasonAdminCertificateInvalid, "not signed by the HTTP CA")
	p.apply(t, admin.Secret(namespace+"/evidence-admin-tls"))
	p.expectReady(t, xr)

	check := p.unchanged(t, ref(upstream.ClusterKind, namespace+"/evidence"))
	p.delete(t, object.Secret(namespace+"/snapshot-credentials"))
	p.expect(t, xr, failed, v1alpha1.ReasonSecretMissing, "snapshot-credentials")
	check()
}

func (p *plane) testPrerequisites(t *testing.T) {
	p.apply(t, object.Patch(object.Namespace("strict"), "metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}"), object.Secret("strict/login", "username", "root", "password", "a"))
	claim := composite(v1alpha1.KindClaim, "strict", "{podSecurity: privileged, storage: {storageClassName: absent}, adminCredentialsSecret: {name: login}}")
	p.apply(t, claim)
	p.expect(t, claim, failed, v1alpha1.ReasonSecretInvalid, `the username "admin"`)
	p.apply(t, object.Secret("strict/login", "username", "admin", "password", "a"))
	p.expect(t, claim, failed, v1alpha1.ReasonStorageClassMissing, "StorageClass absent")
	p.edit(t, claim, "{storage: {storageClassName: fixed}}")
	p.expect(t, claim, failed, v1alpha1.ReasonPodSecurityForbids, "Set spec.podSecurity to baseline")
	p.edit(t, claim, "{podSecurity: baseline}")
	p.expectReady(t, claim)
}

const (
	podSpec   = "{restartPolicy: Never, containers: [{name: opensearch, image: opensearch}]}"
	jobFailed = `status: {startTime: "2026-01-01T00:00:00Z", conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True"}]}`
)

func (p *plane) testStuck(t *testing.T) {
	p.pause("stuck")
	p.apply(t, composition("diagnostics", "diagnostics: {pods: true}"))
	claim := p.create(t, v1alpha1.KindClaim, "stuck", "{compositionRef: {name: diagnostics}}")
	p.record(t, "stuck", "cluster-starting")

	p.apply(t, standin.Volumes(p.get(clusterIn("stuck")))[0])
	p.expect(t, claim, installing, v1alpha1.ReasonVolumePending, "data-search-nodes-0")

	pod := object.New("v1", "Pod", "stuck/search-nodes-0", "{metadata: {labels: {opensearch.org/opensearch-cluster: search}}, spec: "+podSpec+"}")
	p.apply(t, pod)
	p.patchStatus(t, pod, `status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: Insufficient memory}]}`)
	p.expect(t, claim, failed, v1alpha1.ReasonPodUnschedulable, "Insufficient memory")
	for waiting, reason := range map[string]v1alpha1.Reason{"ImagePullBackOff": v1alpha1.ReasonImagePullFailed, "CrashLoopBackOff": v1alpha1.ReasonPodCrashLooping} {
		p.patchStatus(t, pod, "status: {conditions: null, containerStatuses: [{name: opensearch, image: opensearch, state: {waiting: {reason: "+waiting+"}}}]}")
		p.expect(t, claim, failed, reason, "Pod stuck/search-nodes-0")
	}
	p.delete(t, pod)

	job := object.Patch(ref(upstream.JobKind, "stuck/search-securityconfig-update"), "spec: {template: {spec: "+podSpec+"}}")
	p.apply(t, job)
	p.patchStatus(t, job, jobFailed)
	p.expect(t, claim, failed, v1alpha1.ReasonSecurityJobFailed, "delete the Job to retry")
	p.delete(t, job, client.PropagationPolicy("Background"))

	p.record(t, "stuck", "cluster-red")
	p.expect(t, claim, failed, v1alpha1.ReasonHealthRed)
	p.resume("stuck")
	p.expectReady(t, claim)
}
