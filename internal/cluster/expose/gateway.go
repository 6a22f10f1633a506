package expose

import (
	"cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// httpsPort keeps the route off a Gateway's plain listener, where passwords would travel in the clear.
const httpsPort = 443

func validateGateway(want *model.Cluster, r *compose.Report, d model.Door) {
	own := want.Own.Expose.API
	if d.ToDashboards() {
		own = want.Own.Expose.Dashboards
	}
	if d.Type != v1alpha1.Gateway {
		if model.IsSet(own.Gateway) {
			r.Refuse(d.Path+".gateway", "has no effect with type %s; set type to Gateway, or remove this", d.Type)
		}
		return
	}
	if d.Gateway.Name == "" {
		r.Refuse(d.Path+".gateway.name", "is required for type Gateway; set it to a Gateway that has a listener for HTTPS on port %d", httpsPort)
	}
	if own.ClassName != "" {
		r.Refuse(d.Path+".className", "has no effect on a route, whose class is its Gateway's; remove it")
	}
	if len(d.SourceCIDRs) > 0 {
		r.Refuse(d.Path+".sourceCidrs", "cannot be enforced on an HTTPRoute, which has no such field; use a policy of your Gateway, or type LoadBalancer")
	}
}

func gatewayOf(want *model.Cluster, d model.Door) compose.Ref {
	return compose.Kind{Name: "Gateway"}.Named(cmp.Or(string(d.Gateway.Namespace), want.Namespace), string(d.Gateway.Name))
}

func policyKey(d model.Door) string { return d.Target + "-backend-tls" }

// route returns an HTTPRoute first, and then what makes its Gateway verify the backend.
func route(want *model.Cluster, d model.Door, backends Backends, secret string) []compose.Item {
	name, gateway, host := d.Service+"-external", gatewayOf(want, d), backends.Host
	if secret != backends.APISecret {
		host = want.ServiceHost(d.Service)
	}
	return []compose.Item{{
		Ref: upstream.HTTPRouteKind.Named(want.Namespace, name), Annotations: compose.Convert(d.Annotations), After: policyKey(d),
		Spec: upstream.HTTPRouteSpec{
			Parents: []upstream.Parent{{Name: gateway.Name, Namespace: gateway.Namespace, Port: httpsPort}}, Hostnames: []string{string(d.Host)},
			Rules: []upstream.RouteRule{{Backends: []upstream.Backend{{Name: d.Service, Port: d.Port}}}},
		},
	}, {
		Key: policyKey(d), Ref: upstream.BackendTLSKind.Named(want.Namespace, name),
		Spec: upstream.BackendTLSSpec{
			Targets:    []upstream.LocalRef{{Kind: upstream.ServiceKind.Name, Name: d.Service}},
			Validation: upstream.BackendValidation{CAs: []upstream.LocalRef{{Kind: upstream.ConfigMapKind.Name, Name: name + "-ca"}}, Hostname: host},
		},
	}, {
		// Every Gateway reads a CA from a ConfigMap, and only some from a Secret.
		Key: d.Target + "-backend-ca", Ref: upstream.ConfigMapKind.Named(want.Namespace, name+"-ca"),
		Text: map[string]string{model.CAKey: string(backends.CA)}, Deferred: len(backends.CA) == 0,
	}}
}

// checkRoute speaks only once the cluster serves. Until then the Service and the CA may be missing.
func checkRoute(want *model.Cluster, base *model.Baseline, r *compose.Report, d model.Door) {
	route, policy, gateway := base.Composed[key(d)], base.Composed[policyKey(d)], gatewayOf(want, d)
	if route == nil || policy == nil || !base.Serving() || d.ToDashboards() && !base.Running.Spec.Dashboards.Enable {
		return
	}
	accepted := map[*compose.Object]bool{}
	for _, o := range []*compose.Object{route, policy} {
		for _, c := range upstream.GatewayConditions(o) {
			if accepted[o] = accepted[o] || c.Type == "Accepted" && c.True(); c.Status == "False" {
				r.Fail(v1alpha1.ReasonRouteRefused, "%s does not serve %s: %s is False, with %s: %s. Check %s, and that the Gateway's listener on port %d allows this host and namespace.",
					gateway, o.Ref(), c.Type, compose.Quote(c.Reason), compose.Quote(c.Message), d.Path, httpsPort)
			}
		}
	}
	switch {
	case !accepted[route]:
		r.Wait(v1alpha1.ReasonWaitingForResource, "%s has yet to accept %s. If this lasts, check that it exists, and that its controller runs.", gateway, route.Ref())
	case !accepted[policy]:
		r.Warn("%s has not accepted %s. If its controller does not support that kind, every request fails.", gateway, policy.Ref())
	}
}
