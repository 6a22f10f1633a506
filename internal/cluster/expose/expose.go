// Package expose opens the API and Dashboards to callers outside Kubernetes.
package expose

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Validate refuses a door that would not work as it is written.
func Validate(want *model.Cluster) (r compose.Report) {
	for _, door := range want.Doors() {
		e, path := door.Exposure, door.Path
		compose.CheckKeys(&r.Problems, path+".annotations", e.Annotations)
		model.ValidateCIDRs(&r, path+".sourceCidrs", e.SourceCIDRs)
		if e.Type != v1alpha1.LoadBalancer && e.Host == "" {
			r.Refuse(path+".host", "is required for type %s; set it to the public name", e.Type)
		}
		validateGateway(want, &r, door)
		if _, err := netip.ParseAddr(string(e.Host)); err == nil {
			r.Refuse(path+".host", "must be a DNS name, not an address")
		}
		if e.Type == v1alpha1.Ingress && len(e.SourceCIDRs) > 0 {
			r.Refuse(path+".sourceCidrs", "cannot be enforced on an Ingress, which has no such field; use your ingress controller's allow-list annotation, or type LoadBalancer")
		}
		if e.Type == v1alpha1.Ingress && slices.Contains([]byte(e.ClassName), '/') {
			r.Refuse(path+".className", "must be the name of an IngressClass, which has no slash")
		}
	}
	api, dashboards := want.Spec.Expose.API, want.Spec.Expose.Dashboards
	if api.Type == "" && model.IsSet(want.Own.Expose.API) {
		r.Refuse("spec.expose.api.type", "is required; set it to LoadBalancer, Ingress or Gateway")
	}
	if dashboards.Type == "" && model.IsSet(want.Own.Expose.Dashboards) {
		r.Refuse("spec.expose.dashboards.type", "is required; set it to LoadBalancer, Ingress or Gateway")
	}
	if model.IsSet(want.Own.Expose.Dashboards) && !want.HasDashboards() {
		r.Refuse("spec.expose.dashboards", "exposes Dashboards, which is off; set dashboards.enabled to true, or remove this")
	}
	if len(want.Doors()) > 1 && api.Host != "" && api.Host == dashboards.Host {
		r.Refuse("spec.expose.dashboards.host", "is also the API's host; give each its own")
	}
	return r
}

// Guard refuses a change that Kubernetes would.
func Guard(want *model.Cluster, base *model.Baseline) (r compose.Report) {
	for _, d := range want.Doors() {
		observed := base.Composed[key(d)]
		if observed == nil || d.Type != v1alpha1.LoadBalancer {
			continue
		}
		// A webhook may have filled in a class that we never asked for.
		asked := base.Applied != nil && slices.ContainsFunc(want.With(base.Applied.Spec).Doors(), func(before model.Door) bool { return key(before) == key(d) && before.ClassName != "" })
		if class := compose.As[observedService](observed).Spec.Class; class != d.ClassName && (d.ClassName != "" || asked) {
			r.Refuse(d.Path+".className", "cannot change on %s; undo the edit, or remove %s first and add it again, which changes its address", observed.Ref(), d.Path)
		}
	}
	return r
}

// Check warns of doors that are wide open, or that browsers will not trust, and tells how each route stands.
func Check(want *model.Cluster, base *model.Baseline) (r compose.Report) {
	for _, d := range want.Doors() {
		if d.Type == v1alpha1.Gateway {
			checkRoute(want, base, &r, d)
			continue
		}
		if d.Type == v1alpha1.LoadBalancer && len(d.SourceCIDRs) == 0 {
			r.Warn("%s admits every address. Set sourceCidrs, unless the load balancer is internal.", d.Path)
		}
		if d.Host != "" && d.ToDashboards() && want.Spec.TLS.Source == v1alpha1.TLSGenerated {
			r.Warn("The operator cannot put %s in the certificate that it generates for Dashboards. For one that browsers accept, use tls.source cert-manager or secret.", d.Host)
		}
	}
	return r
}

// Status gives each door's URL, once it has a name or an address.
func Status(want *model.Cluster, base *model.Baseline, status *v1alpha1.ClusterStatus) {
	api, dashboards := want.BothDoors()
	status.ExternalEndpoint, status.DashboardsExternalEndpoint = URL(want, base, api), URL(want, base, dashboards)
}

// URL is empty for a door that is shut, or has no address yet.
func URL(want *model.Cluster, base *model.Baseline, d model.Door) string {
	switch host := cmp.Or(string(d.Host), addressOf(base, d)); {
	case host == "" || d.Type == "" || d.ToDashboards() && !want.HasDashboards():
		return ""
	case d.Type != v1alpha1.LoadBalancer:
		return "https://" + host
	default:
		return "https://" + net.JoinHostPort(host, strconv.Itoa(int(d.Port)))
	}
}

// DashboardsURL is where people reach it. With no door, that is a forwarded port.
func DashboardsURL(want *model.Cluster, base *model.Baseline) string {
	_, d := want.BothDoors()
	return cmp.Or(URL(want, base, d), model.URL("localhost", int(d.Port)))
}
