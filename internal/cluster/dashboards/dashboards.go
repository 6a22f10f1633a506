// Package dashboards runs OpenSearch Dashboards.
package dashboards

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Default fills in a Dashboards that is on.
func Default(want *model.Cluster) {
	if d := &want.Spec.Dashboards; want.HasDashboards() {
		d.Replicas, d.Resources = cmp.Or(d.Replicas, new(int32(1))), model.Completed(d.Resources, model.Sized("200m", "1Gi"))
	}
}

// Validate refuses pods that could not start, and fields that would do nothing.
func Validate(want *model.Cluster) (r compose.Report) {
	if want.HasDashboards() {
		model.ValidateResources(&r, "spec.dashboards", want.Spec.Dashboards.Resources, "512Mi")
		validateSettings(want, &r)
	} else if want.Own.Dashboards.Enabled == nil && model.IsSet(want.Own.Dashboards) {
		r.Refuse("spec.dashboards.enabled", "is needed for the other dashboards fields to take effect; set it to true or false")
	}
	return r
}

// Breaches holds its pods to the platform's limits.
func Breaches(want *model.Cluster) (found model.Breaches) {
	if want.HasDashboards() {
		found.LimitPod("spec.dashboards", "Dashboards", want.Spec.Dashboards.Resources, want.Input.Limits)
	}
	return found
}

// Secrets lists its login, which the operator reads even while it is off.
func Secrets(want *model.Cluster) []model.Secret {
	return []model.Secret{
		model.Login(want.Spec.DashboardCredentialsSecret, "spec.dashboardCredentialsSecret", upstream.DashboardsUsername),
		{Name: want.Child("dashboards-password")},
		{Name: want.Child("dashboards-cert")},
	}
}

// Guard looks before the operator creates its objects.
func Guard(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	if want.HasDashboards() && !base.Running.Spec.Dashboards.Enable {
		base.GuardName(look, want, &r, "spec.dashboards.enabled", want.Ref(upstream.ServiceKind, "dashboards"))
		base.GuardName(look, want, &r, "spec.dashboards.enabled", want.Ref(upstream.DeploymentKind, "dashboards"))
	}
	return r
}

// Facts are what Dashboards is built from.
type Facts struct {
	compose.Report

	// Present means that it is wanted, or is being stopped. If it were just turned
	// off, the operator would leave its pods running.
	Present  bool
	replicas int32
	ipv6     bool
}

// Check starts Dashboards once the cluster serves, and one pod before the others.
// Its first start migrates its index, and never recovers if that is cut short. It
// also waits for a restore, which brings saved objects only to a cluster that has none.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline, restoring bool) (f Facts) {
	running, ref := base.Running.Spec.Dashboards, want.Ref(upstream.DeploymentKind, "dashboards")
	if !want.HasDashboards() {
		f.Present = !base.Adopting && running.Enable && look.Get(ref) != nil
		return f
	}
	available := compose.As[struct {
		Status struct {
			Available int32 `json:"availableReplicas"`
		} `json:"status"`
	}](look.Get(ref)).Status.Available
	if base.Serving() && look.Get(ref) != nil && available == 0 {
		f.Warn("%s has no available pod. If this lasts, describe its pods, and read their logs.", ref)
	} else if look.Get(ref).Condition("Progressing").Status == "False" {
		f.Warn("The new pods of %s do not start, so an earlier one serves. Read their logs, and check dashboards.settings and sso.", ref)
	}

	var replicas int32
	if running.Enable {
		replicas = *cmp.Or(running.Replicas, new(int32(1)))
	}
	f.Present, f.replicas = true, *want.Spec.Dashboards.Replicas
	switch {
	case replicas == 0 && (restoring || !base.TakesLogins()) && look.Live():
		f.replicas = 0
	case replicas <= 1 && f.replicas > 1 && available == 0 && look.Live():
		f.replicas = 1
	}
	f.ipv6 = slices.Contains(compose.As[struct {
		Spec struct {
			Families []corev1.IPFamily `json:"ipFamilies"`
		} `json:"spec"`
	}](look.Get(upstream.ServiceKind.Named(want.Namespace, want.Name))).Spec.Families, corev1.IPv6Protocol)
	return f
}

// Status gives its URL.
func Status(want *model.Cluster, status *v1alpha1.ClusterStatus) {
	if want.HasDashboards() {
		status.DashboardsEndpoint = model.URL(want.ServiceHost(want.Child("dashboards")), upstream.DashboardsPort)
	}
}
