package cluster

import (
	"cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

func (c *composer) status(result compose.Result) v1alpha1.ClusterStatus {
	observed := c.past.running.Status
	status := v1alpha1.ClusterStatus{
		Summary: result.Summary, Version: observed.Version, AvailableNodes: c.past.nodes.ready, Health: cmp.Or(observed.Health, healthUnknown),
		LastSnapshotTime: c.scheduleRuns().LastSuccessfulTime,
	}
	if !c.identified() {
		return status
	}
	// A spec that is refused or held says nothing of what runs.
	m := c.model
	if c.past.applied != nil && result.Resources[keyCluster].Kept != nil {
		m.spec = c.past.applied.Spec
	}
	status.Endpoint, status.CredentialsSecret, status.Users = m.endpoint(), m.credentialsSecret(), c.userStatuses(m.spec.Users)
	if m.hasSnapshots() {
		status.SnapshotRepository = m.spec.Snapshots.Repository
	}
	if m.hasDashboards() {
		status.DashboardsEndpoint = httpsURL(m.serviceHost(m.child("dashboards")), upstream.DashboardsPort)
	}
	for _, d := range m.doors() {
		if d.toDashboards() {
			status.DashboardsExternalEndpoint = c.externalURL(d)
		} else {
			status.ExternalEndpoint = c.externalURL(d)
		}
	}
	if _, composed := result.Resources[keyConnection]; composed {
		status.Binding = &v1alpha1.Binding{Name: m.child(suffixConnection)}
	}
	return status
}
