// Package cluster composes an OpenSearch cluster, for all three cluster kinds.
package cluster

import (
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/schema"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// composer carries one call through the stages of Compose.
type composer struct {
	*compose.Request
	model

	// own is the spec as the XR has it.
	own v1alpha1.ClusterSpec
	// platform is what the input's defaults and fixed said at creation.
	platform v1alpha1.ClusterSpec
	// team is the namespace of a claim or instance, and empty on a direct XR.
	team string
	past past
	// previous is the status that we gave last.
	previous v1alpha1.Summary
	// operated is what the operator is to be told.
	operated upstream.ClusterSpec
	// installation is the operator that watches the namespace, if we know it.
	installation *upstream.Installation

	problems compose.Problems
	findings compose.Findings
	warnings []string
	// hold stops the OpenSearchCluster from being created or changed, while
	// something that its pods need is absent.
	hold bool

	secrets map[string]map[string][]byte
	chains  map[string]chain
}

// Compose answers a call for an XOpenSearchCluster or an OpenSearchInstance.
func Compose(r *compose.Request) compose.Result {
	c := &composer{Request: r, secrets: map[string]map[string][]byte{}, chains: map[string]chain{}}
	malformed := slices.Concat(r.Problems, schema.Cluster.Decode("spec", r.Spec, &c.own))

	c.previous = compose.As[struct {
		Status v1alpha1.Summary `json:"status"`
	}](r.XR).Status
	c.resolve()
	c.validate()
	c.enforcePolicy()
	if c.identified() {
		c.guard()
	}

	plan := compose.Plan{Report: compose.Report{Problems: malformed.Then(c.problems)}, Durable: []string{keyNamespace, keyCluster, keyRecord}, Busy: c.busyKinds(), Pulse: keyRecord}
	if len(plan.Problems) == 0 {
		c.checkPrerequisites()
		c.pace()
		c.operated = c.clusterSpec()
		c.checkQuotas()
		plan.Items = c.build()
		plan.Problems = c.problems
		c.assessHealth()
	} else if c.identified() {
		plan.Problems = plan.Problems.Then(r.Conflicts(append(c.namespaceItem(), c.bareClusterItem())))
	}
	plan.Despite = c.protectionDespiteRefusal()
	plan.Findings, plan.Warnings, plan.Serving = c.findings, c.warnings, c.serving()

	result := r.Conclude(plan)
	result.Status = c.status(result)
	if c.XR.Kind == v1alpha1.KindCluster {
		result.Connection = connectionDetails(result)
	}
	return result
}

// busyKinds are many while a cluster forms, when the operator and Kubernetes
// write some fifty times in ten seconds. Secrets are never among them, since
// what is polled passes through the pipeline's context, which nothing redacts.
func (c *composer) busyKinds() []compose.Kind {
	kinds := []compose.Kind{upstream.PodKind, upstream.VolumeClaimKind, upstream.ResourceQuotaKind}
	if c.past.cluster != nil && !c.past.running.Status.Initialized {
		kinds = append(kinds, upstream.StatefulSetKind, upstream.JobKind)
	}
	return kinds
}

// unborn reports whether a cluster has had no node and no data. What can wait
// for those does, so that its events do not come with all the others.
func (c *composer) unborn() bool {
	return !c.mayHoldData() && c.past.nodes.ready == 0 && !c.reattached() && c.Live()
}

func (c *composer) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

// build lists every resource of a valid cluster.
func (c *composer) build() []compose.Item {
	cluster := c.clusterItem()
	items := slices.Concat(
		[]compose.Item{cluster},
		c.certificates(),
		c.networkPolicies(),
		c.exposures(),
		c.adminConnection(),
		c.accounts(),
		c.backups(),
		c.alerts(),
		c.operatorUsage(),
		c.pacedProtection(),
	)
	// The record comes first and acts as a lock: of two XRs that race for a
	// name, only the one that controls it creates anything else.
	for i := range items {
		if items[i].After == "" {
			items[i].After = keyRecord
		}
	}
	return slices.Concat(c.namespaceItem(), []compose.Item{c.recordItem()}, items)
}
