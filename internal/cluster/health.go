package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	healthGreen   = "green"
	healthYellow  = "yellow"
	healthRed     = "red"
	healthUnknown = "unknown"
)

func (c *composer) assessHealth() {
	ref := c.clusterRef()
	switch {
	case c.past.cluster == nil:
		c.awaitFirstNode()
		return
	case c.past.cluster.Terminating() || c.XR.Terminating():
		c.findings = slices.Insert(c.findings, 0, compose.Finding{
			Phase: v1alpha1.PhaseInstalling, Reason: v1alpha1.ReasonTerminating,
			Message: fmt.Sprintf("%s is being deleted. If this lasts, check that the operator runs: it must clear the finalizers.", ref),
		})
		return
	}
	c.assessComponents()
	c.diagnose()
	// An index that is being restored can be red, and that is no failure.
	restoreRuns := c.restoring() && c.Observed[keyRestore] != nil
	if c.past.running.Status.Health == healthRed && !restoreRuns && !c.nodesExplainRed() {
		c.findings.Fail(v1alpha1.ReasonHealthRed, "%s is red: a primary shard is unassigned. Ask GET %s/_cluster/allocation/explain why.", ref, c.endpoint())
	}
	if c.past.nodes.whole {
		c.assessUpload()
	}
	c.assessProgress()
	c.assessRestore()
	c.assessAccounts()
	c.assessDashboards()
}

// nodesExplainRed reports whether a node is down, or was when the operator last
// looked. An index with no replicas is red through every restart.
func (c *composer) nodesExplainRed() bool {
	return !c.past.nodes.whole || c.past.running.Status.AvailableNodes != c.past.nodes.ready ||
		c.previous.Reason != v1alpha1.ReasonHealthRed && (c.restarting() || c.past.upgrading())
}

func (c *composer) assessComponents() {
	for _, entry := range c.past.running.Status.Components {
		if !strings.EqualFold(entry.Status, "Failed") && !strings.EqualFold(entry.Status, "Error") {
			continue
		}
		reason := v1alpha1.ReasonComponentFailed
		if entry.Component == "Securityconfig" {
			reason = v1alpha1.ReasonSecurityJobFailed
		}
		c.findings.Fail(reason, "The operator reports that %s of %s failed: %s. Read the operator's log.",
			compose.Quote(entry.Component), c.clusterRef(), compose.Quote(strings.Join(append([]string{entry.Description}, entry.Conditions...), " ")))
	}
}

func (c *composer) assessProgress() {
	ref, status, nodes, wanted := c.clusterRef(), c.past.running.Status, c.past.nodes, totalNodes(c.pools)
	count := fmt.Sprintf("%d of %d nodes", nodes.ready, wanted)
	look := fmt.Sprintf("If this lasts, run `kubectl -n %s get pods -l %s=%s`.", c.namespace, upstream.ClusterLabel, c.name)
	switch {
	case status.Phase == "" && status.Health == "" && c.installation == nil:
		c.findings.Wait(v1alpha1.ReasonWaitingForOperator, "The operator has not seen %s yet. If this lasts, check that it runs and watches this namespace.", ref)
	case !c.past.answering() && nodes.ready == 0:
		c.awaitFirstNode()
	case !c.past.answering():
		c.findings.Wait(v1alpha1.ReasonNodesStarting, "%s does not answer yet, with %s. %s%s", ref, count, look, c.egressHint())
	case c.past.upgrading() || c.versionChanges():
		c.findings.Wait(v1alpha1.ReasonUpgrading, "%s is upgrading from %s to %s, one node at a time, each when health is green.%s %s", ref, compose.Quote(status.Version), c.spec.Version, c.upgraderNote(), look)
	case c.shrinking():
		c.findings.Wait(v1alpha1.ReasonScaling, "%s is going down from %d nodes to %d. Nodes leave one at a time, and only while all are up and health is green; it is %s. If it stays yellow, lower the indices' replicas.",
			ref, max(c.past.runningReplicas(), nodes.ready), wanted, status.Health)
	case c.past.runningReplicas() != wanted || !nodes.whole && (c.past.scaling() || c.previous.Reason == v1alpha1.ReasonScaling):
		c.findings.Wait(v1alpha1.ReasonScaling, "%s has %s. %s", ref, count, look)
	case c.editWaits(c.operated) && c.Live() || !nodes.current && (nodes.ready == wanted || c.restarting()):
		c.findings.Wait(v1alpha1.ReasonNodesStarting, "%s is restarting its nodes one at a time, each when health is green. If it stays yellow, lower the indices' replicas; if red, ask GET /_cluster/allocation/explain why. %s", ref, look)
	case !nodes.whole || !nodes.current:
		c.findings.Wait(v1alpha1.ReasonNodesStarting, "%s has %s. %s", ref, count, look)
	case status.Health == healthRed && c.nodesExplainRed():
		c.findings.Wait(v1alpha1.ReasonNodesStarting, "%s has its nodes back, and is red until their shards are. If this lasts, ask GET %s/_cluster/allocation/explain why.", ref, c.endpoint())
	case c.bootstrapLingers():
		c.findings.Wait(v1alpha1.ReasonNodesStarting, "%s has formed, and its bootstrap node is leaving. %s", ref, look)
	}
}

// awaitFirstNode has one message for several stages that pass in seconds. Each
// new one costs three writes, which count against Crossplane's circuit breaker.
func (c *composer) awaitFirstNode() {
	c.findings.Wait(v1alpha1.ReasonNodesStarting, "%s has no ready node yet. If this lasts, run `kubectl -n %s get pods -l %s=%s`. If there are none, check that the operator runs, and read its log.%s",
		c.clusterRef(), c.namespace, upstream.ClusterLabel, c.name, c.egressHint())
}

func (c *composer) shrinking() bool {
	return c.past.nodes.ready > totalNodes(c.pools) || slices.ContainsFunc(c.pools, func(p pool) bool {
		before, _ := c.past.shape.pool(p.Name)
		return before.Replicas > p.Nodes || c.past.nodes.sets[string(p.Name)].Status.Replicas > p.Nodes
	})
}

func (c *composer) restarting() bool {
	return slices.ContainsFunc(c.past.running.Status.Components, func(entry upstream.Component) bool {
		return entry.Component == "RollingRestart" && entry.Status == "InProgress"
	})
}

// upgraderNote quotes only a failure. The operator's other notes change every few seconds.
func (c *composer) upgraderNote() string {
	for _, entry := range c.past.running.Status.Components {
		for _, note := range entry.Conditions {
			if entry.Component == "Upgrader" && (strings.HasPrefix(note, "Could not") || strings.HasPrefix(note, "failed")) {
				return " The operator says of pool " + compose.Quote(entry.Description+": "+note) + "."
			}
		}
	}
	return ""
}

func (c *composer) egressHint() string {
	if risks := c.egressRisks(); len(risks) > 0 {
		return " " + strings.Join(risks, " ")
	}
	return ""
}

func (c *composer) serving() string {
	status := c.past.running.Status
	return fmt.Sprintf("OpenSearch %s is %s, with %d nodes.", status.Version, cmp.Or(status.Health, healthUnknown), c.past.nodes.ready)
}
