package expose

import (
	"cmp"
	"maps"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Backends say how the API and Dashboards are secured.
type Backends struct {
	// With no Secret, an ingress controller serves its default certificate.
	APISecret, DashboardsSecret string
	// Host is a name in the API's certificate. CA has signed both certificates.
	Host string
	CA   []byte
}

// Build returns each door.
func Build(want *model.Cluster, base *model.Baseline, backends Backends) (items []compose.Item) {
	for _, d := range want.Doors() {
		secret := backends.APISecret
		if d.ToDashboards() {
			secret = backends.DashboardsSecret
		}
		var door []compose.Item
		switch d.Type {
		case v1alpha1.LoadBalancer:
			door = append(door, loadBalancer(want, base, d))
		case v1alpha1.Ingress:
			door = append(door, ingress(want, d, secret))
		case v1alpha1.Gateway:
			door = route(want, d, backends, secret)
		default:
			continue
		}
		door[0].Key = key(d)
		for _, item := range door {
			item.Field, item.Remedy = d.Path, "delete it if nothing needs it, or remove this field"
			items = append(items, item)
		}
	}
	return items
}

func key(d model.Door) string {
	return d.Target + map[v1alpha1.ExposureType]string{v1alpha1.LoadBalancer: "-service", v1alpha1.Ingress: "-ingress", v1alpha1.Gateway: "-route"}[d.Type]
}

func loadBalancer(want *model.Cluster, base *model.Baseline, d model.Door) compose.Item {
	spec := corev1.ServiceSpec{
		Type:     corev1.ServiceTypeLoadBalancer,
		Selector: want.NodeLabels(),
		Ports:    []corev1.ServicePort{{Name: "https", Protocol: corev1.ProtocolTCP, Port: d.Port, TargetPort: intstr.FromInt32(d.Port)}},
		// Callers keep their addresses, so that the NetworkPolicy can judge them.
		ExternalTrafficPolicy:    corev1.ServiceExternalTrafficPolicyLocal,
		LoadBalancerSourceRanges: compose.Strings(d.SourceCIDRs),
	}
	if d.ToDashboards() {
		spec.Selector = want.DashboardsLabels()
	}
	if d.ClassName != "" {
		spec.LoadBalancerClass = &d.ClassName
	}
	return compose.Item{
		Ref:  upstream.ServiceKind.Named(want.Namespace, d.Service+"-external"),
		Spec: spec, Annotations: compose.Convert(d.Annotations), Unready: addressOf(base, d) == "",
	}
}

func ingress(want *model.Cluster, d model.Door, secret string) compose.Item {
	annotations := map[string]string{"nginx.ingress.kubernetes.io/backend-protocol": "HTTPS"}
	maps.Copy(annotations, compose.Convert(d.Annotations))
	backend := &networkingv1.IngressServiceBackend{Name: d.Service, Port: networkingv1.ServiceBackendPort{Number: d.Port}}
	spec := networkingv1.IngressSpec{
		TLS: []networkingv1.IngressTLS{{Hosts: []string{string(d.Host)}, SecretName: secret}},
		Rules: []networkingv1.IngressRule{{Host: string(d.Host), IngressRuleValue: networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{
			Paths: []networkingv1.HTTPIngressPath{{Path: "/", PathType: new(networkingv1.PathTypePrefix), Backend: networkingv1.IngressBackend{Service: backend}}},
		}}}},
	}
	if d.ClassName != "" {
		spec.IngressClassName = &d.ClassName
	}
	return compose.Item{Ref: upstream.IngressKind.Named(want.Namespace, d.Service+"-external"), Spec: spec, Annotations: annotations}
}

type observedService struct {
	Spec struct {
		Class string `json:"loadBalancerClass"`
	} `json:"spec"`
	Status corev1.ServiceStatus `json:"status"`
}

func addressOf(base *model.Baseline, d model.Door) string {
	if given := compose.As[observedService](base.Composed[key(d)]).Status.LoadBalancer.Ingress; len(given) > 0 {
		return cmp.Or(given[0].Hostname, given[0].IP)
	}
	return ""
}
