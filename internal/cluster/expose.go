package cluster

import (
	"cmp"
	"maps"
	"net"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// door is a way in from outside Kubernetes.
type door struct {
	v1alpha1.Exposure

	// target is "api" or "dashboards".
	target, path string
	port         int32
}

func apiDoor(spec v1alpha1.ClusterSpec) door {
	return door{spec.Expose.API, "api", "spec.expose.api", upstream.HTTPPort}
}

func dashboardsDoor(spec v1alpha1.ClusterSpec) door {
	return door{spec.Expose.Dashboards, "dashboards", "spec.expose.dashboards", upstream.DashboardsPort}
}

func allDoors(spec v1alpha1.ClusterSpec) []door { return []door{apiDoor(spec), dashboardsDoor(spec)} }

// doorsOf lists the doors that are open.
func doorsOf(spec v1alpha1.ClusterSpec) []door {
	return slices.DeleteFunc(allDoors(spec), func(d door) bool { return d.Type == "" || d.toDashboards() && !isTrue(spec.Dashboards.Enabled) })
}

func (m *model) doors() []door { return doorsOf(m.spec) }

func (d door) toDashboards() bool { return d.port == upstream.DashboardsPort }

func (d door) key() string {
	if d.Type == v1alpha1.Ingress {
		return d.target + "-ingress"
	}
	return d.target + "-service"
}

// service is the operator's Service behind the door.
func (d door) service(m *model) string {
	if d.toDashboards() {
		return m.child("dashboards")
	}
	return m.name
}

func (d door) secret(m *model) string {
	if d.toDashboards() {
		return m.dashboardsSecret()
	}
	return m.httpSecret()
}

// unnamed reports whether the certificate behind the door cannot name its host.
func (d door) unnamed(m *model) bool {
	return d.toDashboards() && m.spec.TLS.Source == v1alpha1.TLSGenerated
}

func (c *composer) exposures() []compose.Item {
	var items []compose.Item
	for _, d := range c.doors() {
		item := c.loadBalancer(d)
		if d.Type == v1alpha1.Ingress {
			item = c.ingress(d)
		} else if len(d.SourceCIDRs) == 0 {
			c.warn("%s admits every address. Set sourceCidrs, unless the load balancer is internal.", d.path)
		}
		if d.Host != "" && d.unnamed(&c.model) {
			c.warn("The operator cannot put %s in the certificate that it generates for Dashboards. For one that browsers accept, use tls.source cert-manager or secret.", d.Host)
		}
		item.Key, item.Field, item.Remedy = d.key(), d.path, "delete it if nothing needs it, or remove this field"
		items = append(items, item)
	}
	return items
}

func (c *composer) loadBalancer(d door) compose.Item {
	spec := corev1.ServiceSpec{
		Type:     corev1.ServiceTypeLoadBalancer,
		Selector: c.nodeLabels(),
		Ports:    []corev1.ServicePort{{Name: "https", Protocol: corev1.ProtocolTCP, Port: d.port, TargetPort: intstr.FromInt32(d.port)}},
		// Callers keep their addresses, so that the NetworkPolicy can judge them.
		ExternalTrafficPolicy:    corev1.ServiceExternalTrafficPolicyLocal,
		LoadBalancerSourceRanges: compose.Strings(d.SourceCIDRs),
	}
	if d.toDashboards() {
		spec.Selector = c.dashboardsLabels()
	}
	if d.ClassName != "" {
		spec.LoadBalancerClass = &d.ClassName
	}
	return compose.Item{
		Ref:  upstream.ServiceKind.Named(c.namespace, d.service(&c.model)+"-external"),
		Spec: spec, Annotations: compose.Convert(d.Annotations), Unready: c.addressOf(d) == "",
	}
}

func (m *model) ingress(d door) compose.Item {
	annotations := map[string]string{"nginx.ingress.kubernetes.io/backend-protocol": "HTTPS"}
	maps.Copy(annotations, compose.Convert(d.Annotations))
	backend := &networkingv1.IngressServiceBackend{Name: d.service(m), Port: networkingv1.ServiceBackendPort{Number: d.port}}
	spec := networkingv1.IngressSpec{
		TLS: []networkingv1.IngressTLS{{Hosts: []string{string(d.Host)}}},
		Rules: []networkingv1.IngressRule{{Host: string(d.Host), IngressRuleValue: networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{
			Paths: []networkingv1.HTTPIngressPath{{Path: "/", PathType: new(networkingv1.PathTypePrefix), Backend: networkingv1.IngressBackend{Service: backend}}},
		}}}},
	}
	// With no Secret, the ingress controller serves its default certificate.
	if !d.unnamed(m) {
		spec.TLS[0].SecretName = d.secret(m)
	}
	if d.ClassName != "" {
		spec.IngressClassName = &d.ClassName
	}
	return compose.Item{Ref: upstream.IngressKind.Named(m.namespace, d.service(m)+"-external"), Spec: spec, Annotations: annotations}
}

type observedService struct {
	Spec struct {
		Class string `json:"loadBalancerClass"`
	} `json:"spec"`
	Status corev1.ServiceStatus `json:"status"`
}

func (c *composer) addressOf(d door) string {
	if given := compose.As[observedService](c.Observed[d.key()]).Status.LoadBalancer.Ingress; len(given) > 0 {
		return cmp.Or(given[0].Hostname, given[0].IP)
	}
	return ""
}

// externalURL is empty until the door has a name or an address.
func (c *composer) externalURL(d door) string {
	host := cmp.Or(string(d.Host), c.addressOf(d))
	switch {
	case host == "":
		return ""
	case d.Type == v1alpha1.Ingress:
		return "https://" + host
	}
	return "https://" + net.JoinHostPort(host, strconv.Itoa(int(d.port)))
}

func (c *composer) guardLoadBalancers() {
	for _, d := range c.doors() {
		observed := c.Observed[d.key()]
		if observed == nil || d.Type != v1alpha1.LoadBalancer {
			continue
		}
		// A webhook may have filled in a class that we never asked for.
		asked := c.past.applied != nil && slices.ContainsFunc(doorsOf(c.past.applied.Spec), func(before door) bool { return before.key() == d.key() && before.ClassName != "" })
		if class := compose.As[observedService](observed).Spec.Class; class != d.ClassName && (d.ClassName != "" || asked) {
			c.problems.Add(d.path+".className", "cannot change on %s; undo the edit, or remove %s first and add it again, which changes its address", observed.Ref(), d.path)
		}
	}
}
