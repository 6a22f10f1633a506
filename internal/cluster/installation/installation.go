// Package installation ties a cluster to the operator that runs it.
package installation

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const keyOperatorUsage = "operator-usage"

// Find returns the installation that watches the namespace, or nil.
func Find(look *compose.Request, want *model.Cluster, base *model.Baseline) *upstream.Installation {
	if !want.Identified() || !servesInstallations(look, base) {
		return nil
	}
	all := upstream.Installations(look)
	i := slices.IndexFunc(all, func(i *upstream.Installation) bool { return upstream.Watches(i.Runs.WatchNamespaces, want.Namespace) })
	if i < 0 {
		// While a namespace moves to another installation, the one in use stays.
		used := base.Composed[keyOperatorUsage].Used()
		i = slices.IndexFunc(all, func(i *upstream.Installation) bool { return i.Metadata.Name == used })
	}
	if i < 0 {
		return nil
	}
	return all[i]
}

// servesInstallations matters because a platform may install the cluster XRDs
// alone. A cluster that is well never asks for a CRD.
func servesInstallations(look *compose.Request, base *model.Baseline) bool {
	if base.Composed[keyOperatorUsage] != nil || upstream.InstallationsEstablished(look) {
		return true
	}
	if base.Serving() {
		return !look.Live()
	}
	return look.Serves(upstream.InstallationKind)
}

// Check holds back a cluster that nothing would run.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	installation := base.Installation
	switch {
	case installation != nil && !installation.Working():
		waitForInstallation(base, &r)
	case !look.Serves(upstream.ClusterKind):
		r.Wait(v1alpha1.ReasonWaitingForOperator, "The OpenSearch operator is not installed: there is no CRD %s. Create an %s or an %s.",
			upstream.ClusterKind.CRD, v1alpha1.KindOperator, v1alpha1.KindBootstrap)
		r.Held = true
	case installation == nil && look.Live():
		r.Warn("No %s watches namespace %s. Unless the operator was installed some other way, nothing will run this cluster.", v1alpha1.KindOperator, want.Namespace)
	}
	return r
}

// waitForInstallation quotes only a failure. Each change of a message is a write
// to every cluster in the fleet.
func waitForInstallation(base *model.Baseline, r *compose.Report) {
	ref, status := base.Installation.Ref(), base.Installation.Status
	r.Held = base.Cluster == nil
	if base.Cluster != nil {
		r.Warn("%s is not ready, so this status may be stale and edits may wait. Read its status.", ref)
	}
	switch {
	case base.Answering():
	case status.Failed && base.Cluster == nil:
		r.Fail(v1alpha1.ReasonWaitingForOperator, "%s has failed: %s.", ref, compose.Quote(status.Message))
	default:
		r.Wait(v1alpha1.ReasonWaitingForOperator, "%s is not ready yet. If this lasts, read its status.", ref)
	}
}

// Build keeps the operator until it has run the cluster's finalizers.
func Build(want *model.Cluster, base *model.Baseline) []compose.Item {
	if base.Installation == nil {
		return nil
	}
	usage := base.Composed.Use(keyOperatorUsage, want.Child("operator"), base.Installation.Ref(), want.ClusterRef())
	usage.After = model.KeyCluster
	return []compose.Item{usage}
}
