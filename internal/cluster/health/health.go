// Package health says why a cluster is not ready.
package health

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Leaving tells of a cluster that is being deleted, which comes before all else.
func Leaving(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	if base.Cluster != nil && (base.Cluster.Terminating() || look.XR.Terminating()) {
		r.Wait(v1alpha1.ReasonTerminating, "%s is being deleted. If this lasts, check that the operator runs: it must clear the finalizers.", want.ClusterRef())
	}
	return r
}

// Progress says what the nodes are still doing. restarts means that the edit changes
// pods, and hint is what else may keep them from starting.
func Progress(look *compose.Request, want *model.Cluster, base *model.Baseline, restarts bool, hint string) (r compose.Report) {
	ref, status, nodes, wanted := want.ClusterRef(), base.Running.Status, base.Nodes, want.Nodes()
	count := fmt.Sprintf("%d of %d nodes", nodes.Ready, wanted)
	next := fmt.Sprintf("If this lasts, run `kubectl -n %s get pods -l %s=%s`.", want.Namespace, upstream.ClusterLabel, want.Name)
	switch told := base.Running.Spec.Replicas(); {
	case base.Cluster != nil && status.Phase == "" && status.Health == "" && base.Installation == nil:
		r.Wait(v1alpha1.ReasonWaitingForOperator, "The operator has not seen %s yet. If this lasts, check that it runs and watches this namespace.", ref)
	case !base.Answering() && nodes.Ready == 0:
		// One message serves several stages that pass in seconds. Each new one costs
		// three writes, which count against Crossplane's circuit breaker.
		r.Wait(v1alpha1.ReasonNodesStarting, "%s has no ready node yet. %s If there are none, check that the operator runs, and read its log.%s", ref, next, hint)
	case !base.Formed() && nodes.Whole && told == 1:
		r.Wait(v1alpha1.ReasonConfiguring, "%s has its node, which is yet to take the logins. %s", ref, next)
	case !base.Answering():
		r.Wait(v1alpha1.ReasonNodesStarting, "%s does not answer yet, with %s. %s%s", ref, count, next, hint)
	case base.Upgrading() || base.VersionChanges(want):
		r.Wait(v1alpha1.ReasonUpgrading, "%s is upgrading from %s to %s, one node at a time, each when health is green.%s %s", ref, compose.Quote(status.Version), want.Spec.Version, upgraderNote(base), next)
	case base.Shrinking(want):
		r.Wait(v1alpha1.ReasonScaling, "%s is going down to %d nodes. They leave one at a time, each when it has been drained, and only while the others are up. %s", ref, wanted, next)
	case told != wanted || !nodes.Whole && (base.Scaling() || base.Previous.Reason == v1alpha1.ReasonScaling):
		r.Wait(v1alpha1.ReasonScaling, "%s has %s. %s", ref, count, next)
	case restarts && look.Live() || !nodes.Current && (nodes.Ready == wanted || base.Restarting()):
		r.Wait(v1alpha1.ReasonNodesStarting, "%s is restarting its nodes one at a time, each when health is green. If it stays yellow, lower the indices' replicas; if red, ask GET /_cluster/allocation/explain why. %s", ref, next)
	case !nodes.Whole || !nodes.Current:
		r.Wait(v1alpha1.ReasonNodesStarting, "%s has %s.%s %s", ref, count, unready(base), next)
	case status.Health == upstream.Red && nodesExplainRed(base):
		r.Wait(v1alpha1.ReasonNodesStarting, "%s has its nodes back, and is red until their shards are. If this lasts, ask GET %s/_cluster/allocation/explain why.", ref, want.Endpoint())
	// The bootstrap node's going can cost an election. Its volume goes last, and can be read where pods cannot.
	case base.Previous.Phase != v1alpha1.PhaseReady && look.Get(want.Ref(upstream.VolumeClaimKind, upstream.BootstrapVolume)) != nil:
		r.Wait(v1alpha1.ReasonNodesStarting, "%s has formed, and its bootstrap node is leaving. %s", ref, next)
	}
	return r
}

// unready names the first node that runs and is out of the Service.
func unready(base *model.Baseline) string {
	for _, pod := range base.Nodes.Pods {
		if pod.Pool() != "" && pod.Started() && !pod.Serves() && base.Formed() {
			return " Node " + pod.Metadata.Name + " is starting, or cannot reach the others."
		}
	}
	return ""
}

// nodesExplainRed reports whether a node is down, or was when the operator last
// looked. An index with no replicas is red through every restart.
func nodesExplainRed(base *model.Baseline) bool {
	return !base.Nodes.Whole || base.Running.Status.AvailableNodes != base.Nodes.Ready ||
		base.Previous.Reason != v1alpha1.ReasonHealthRed && (base.Restarting() || base.Upgrading())
}

// upgraderNote quotes only a failure. The operator's other notes change every few seconds.
func upgraderNote(base *model.Baseline) string {
	for _, entry := range base.Running.Status.Components {
		for _, note := range entry.Conditions {
			if entry.Component == upstream.Upgrader && (strings.HasPrefix(note, "Could not") || strings.HasPrefix(note, "failed")) {
				return " The operator says of pool " + compose.Quote(entry.Description+": "+note) + "."
			}
		}
	}
	return ""
}

// Serving is the message of a cluster that is ready.
func Serving(base *model.Baseline) string {
	status := base.Running.Status
	nodes := fmt.Sprint(base.Nodes.Ready, " nodes")
	if base.Nodes.Ready == 1 {
		nodes = "1 node"
	}
	return fmt.Sprintf("OpenSearch %s is %s, with %s.", status.Version, cmp.Or(status.Health, upstream.Unknown), nodes)
}

// BusyKinds are many while a cluster forms, when the operator and Kubernetes
// write some fifty times in ten seconds. Secrets are never among them, since
// what is polled passes through the pipeline's context, which nothing redacts.
func BusyKinds(base *model.Baseline) []compose.Kind {
	kinds := []compose.Kind{upstream.PodKind, upstream.VolumeClaimKind, upstream.ResourceQuotaKind}
	if base.Cluster != nil && (!base.Running.Status.Initialized || !base.Formed()) {
		kinds = append(kinds, upstream.StatefulSetKind, upstream.JobKind)
	}
	return kinds
}

// Status says what runs.
func Status(base *model.Baseline, status *v1alpha1.ClusterStatus) {
	status.Version, status.Health, status.AvailableNodes = base.Running.Status.Version, cmp.Or(base.Running.Status.Health, upstream.Unknown), base.Nodes.Ready
}
