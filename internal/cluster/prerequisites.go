package cluster

import (
	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// checkPrerequisites looks for what the pods need. Without it the operator
// reports RUNNING for a cluster that can never start.
func (c *composer) checkPrerequisites() {
	c.checkOperator()
	c.checkMonitoringCRD()
	c.checkCertificatesIssued()
	c.checkSecrets()
	c.checkRetainedPassword()
	c.checkTLSMaterial()
	c.checkStorageClasses()
	c.checkPodSecurity()
	c.checkServiceAccount()
}

// checkMonitoringCRD matters because without it the operator stops scaling and
// upgrading the cluster.
func (c *composer) checkMonitoringCRD() {
	proven := c.past.running.Spec.General.Monitoring.Enable && c.past.serving()
	if c.monitored() && !proven && !c.Serves(upstream.ServiceMonitorKind) {
		c.findings.NeedCRD(upstream.ServiceMonitorKind)
		c.hold = true
	}
}

func (c *composer) checkServiceAccount() {
	name := string(c.spec.ServiceAccountName)
	proven := c.past.running.Spec.General.ServiceAccount == name && c.past.serving()
	if ref := upstream.ServiceAccountKind.Named(c.namespace, name); name != "" && !proven && c.Missing(ref) {
		c.findings.Fail(v1alpha1.ReasonServiceAccountMissing, "%s does not exist. Create it, or correct spec.serviceAccountName.", ref)
		c.hold = true
	}
}
