package cluster

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/installation"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

func (c *composer) findInstallation() {
	if !c.servesInstallations() {
		return
	}
	all := upstream.Installations(c.Request)
	i := slices.IndexFunc(all, func(i *upstream.Installation) bool { return upstream.Watches(i.Spec.WatchNamespaces, c.namespace) })
	if i < 0 {
		// An installation refuses an edit that would abandon a cluster, so the
		// one in use still watches it.
		used := c.Observed[keyOperatorUsage].Used()
		i = slices.IndexFunc(all, func(i *upstream.Installation) bool { return i.Metadata.Name == used })
	}
	if i >= 0 {
		c.installation = all[i]
	}
}

// servesInstallations matters because a platform may install the cluster XRDs
// alone. A cluster that is well never asks for a CRD.
func (c *composer) servesInstallations() bool {
	if c.Observed[keyOperatorUsage] != nil || upstream.InstallationsEstablished(c.Request) {
		return true
	}
	if c.past.serving() {
		return !c.Live()
	}
	return c.Serves(upstream.InstallationKind)
}

func (c *composer) operatorRestricted() bool {
	return c.installation != nil && c.installation.Spec.PodSecurity == v1alpha1.Restricted
}

func (c *composer) checkOperator() {
	installation := c.installation
	switch {
	case installation != nil && !installation.Working():
		c.waitForInstallation()
	case !c.Serves(upstream.ClusterKind):
		c.findings.Wait(v1alpha1.ReasonWaitingForOperator, "The OpenSearch operator is not installed: there is no CRD %s. Create an %s or an %s.",
			upstream.ClusterKind.CRD, v1alpha1.KindOperator, v1alpha1.KindBootstrap)
		c.hold = true
	case installation == nil && c.Live():
		c.warn("No %s watches namespace %s. Unless the operator was installed some other way, nothing will run this cluster.", v1alpha1.KindOperator, c.namespace)
	}
}

// waitForInstallation quotes only a failure. Each change of a message is a write
// to every cluster in the fleet.
func (c *composer) waitForInstallation() {
	ref, status := c.installation.Ref(), c.installation.Status
	c.hold = c.hold || c.past.cluster == nil
	if c.past.cluster != nil {
		c.warn("%s is not ready, so this status may be stale and edits may wait. Read its status.", ref)
	}
	switch {
	case c.past.answering():
	case status.Failed && c.past.cluster == nil:
		c.findings.Fail(v1alpha1.ReasonWaitingForOperator, "%s has failed: %s.", ref, compose.Quote(status.Message))
	default:
		c.findings.Wait(v1alpha1.ReasonWaitingForOperator, "%s is not ready yet. If this lasts, read its status.", ref)
	}
}

// operatorUsage keeps the operator until it has run the cluster's finalizers.
func (c *composer) operatorUsage() []compose.Item {
	if c.installation == nil {
		return nil
	}
	return []compose.Item{c.afterCluster(c.Observed.Use(keyOperatorUsage, c.child("operator"), c.installation.Ref(), c.clusterRef()))}
}

// afterCluster is for a resource that refers to the OpenSearchCluster.
func (c *composer) afterCluster(item compose.Item) compose.Item {
	item.After = keyCluster
	item.Deferred = item.Deferred || c.hold && c.past.cluster == nil
	return item
}
