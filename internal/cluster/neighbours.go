package cluster

import (
	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// guardNeighbours looks before other controllers create. The operator and
// cert-manager overwrite whatever has the name that they want.
func (c *composer) guardNeighbours() {
	if c.past.cluster == nil {
		c.guardOperatorName("spec.name", upstream.ServiceKind.Named(c.namespace, c.name))
		c.guardOperatorName("spec.name", c.ref(upstream.ServiceKind, "discovery"))
		c.guardOperatorName("spec.name", c.ref(upstream.ConfigMapKind, "config"))
		for _, suffix := range []string{suffixAdminPassword, suffixHTTPCert, suffixAdminCert, suffixTransportCert, suffixCA, suffixSecurityConfig} {
			c.guardOperatorName("spec.name", c.ref(compose.Secret, suffix))
		}
	}
	for _, p := range c.pools {
		if _, exists := c.past.shape.pool(p.Name); p.Name != "" && (!exists || c.past.cluster == nil) {
			c.guardOperatorName(p.namePath(), c.ref(upstream.ServiceKind, string(p.Name)))
		}
	}
	if c.hasDashboards() && !c.past.running.Spec.Dashboards.Enable {
		c.guardOperatorName("spec.dashboards.enabled", c.ref(upstream.ServiceKind, "dashboards"))
		c.guardOperatorName("spec.dashboards.enabled", c.ref(upstream.DeploymentKind, "dashboards"))
	}
	if c.Observed[keyCluster] == nil {
		c.guardLegacyTwin()
	}
	for _, certificate := range c.certificateList() {
		c.guardCertificateSecret(certificate)
	}
}

func (c *composer) guardOperatorName(path string, ref compose.Ref) {
	existing := c.Get(ref)
	if existing == nil || c.strayPassword(existing) {
		return
	}
	switch controller := existing.Controller(); {
	case controller == nil || controller.Kind != upstream.ClusterKind.Name || controller.Name != c.name:
		c.problems.Add(path, "the operator would overwrite %s, which %s; choose another name, or delete it if nothing needs it", ref, existing.Holder())
	case c.past.cluster == nil:
		c.findings.Wait(v1alpha1.ReasonWaitingForDeletion, "%s, of an earlier cluster with this name, is still there. If this lasts, check its finalizers.", ref)
		c.hold = true
	}
}

// strayPassword finds the Secret that the operator generates again, with no owner,
// if it handles a user while their cluster is being deleted. It may be
// overwritten, unless it could be the only key to some volumes.
func (c *composer) strayPassword(o *compose.Object) bool {
	meta := o.Metadata
	return o.Kind == compose.Secret.Name && meta.Name == c.child(suffixAdminPassword) && len(meta.OwnerReferences) == 0 && meta.Annotations[upstream.LastAppliedAnnotation] != "" &&
		(len(c.past.record.password) > 0 || len(c.dataVolumes()) == 0)
}

func (c *composer) guardLegacyTwin() {
	if twin := upstream.LegacyClusterKind.Named(c.namespace, c.name); c.Serves(twin.Kind) && c.Get(twin) != nil {
		c.problems.Add("spec.adopt", "%s also exists in the legacy group opensearch.opster.io, and the operator would copy it over ours; finish the operator's migration by deleting the legacy object, or choose another name", twin)
	}
}

func (c *composer) guardCertificateSecret(certificate certificate) {
	name := certificate.spec.SecretName
	current := compose.As[struct {
		Spec upstream.CertificateSpec `json:"spec"`
	}](c.Observed[certificate.key])
	if name == "" || current.Spec.SecretName == name {
		return
	}
	if secret := c.Get(c.secretRef(name)); secret != nil && secret.Metadata.Annotations["cert-manager.io/certificate-name"] != certificate.ref.Name {
		c.problems.Add(certificate.path, "cert-manager would overwrite %s, which it did not issue for this cluster; use another name, or source secret to keep it", secret.Ref())
	}
}

// nameTaken reports whether a cluster or record of this name is not ours.
func (c *composer) nameTaken() bool {
	return c.past.recordSecret == nil && c.Get(c.ref(compose.Secret, suffixRecord)) != nil ||
		c.past.cluster == nil && c.Serves(upstream.ClusterKind) && c.Get(c.clusterRef()) != nil
}
