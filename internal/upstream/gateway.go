package upstream

import "github.com/functionopensearch/function-opensearch/internal/compose"

// GatewayGroup is that of the Gateway API.
const GatewayGroup = "gateway.networking.k8s.io"

// HTTPRouteSpec sends a host's requests to a Service.
type HTTPRouteSpec struct {
	Parents   []Parent    `json:"parentRefs"`
	Hostnames []string    `json:"hostnames"`
	Rules     []RouteRule `json:"rules"`
}

// Parent is a Gateway's listeners on one port.
type Parent struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Port      int32  `json:"port"`
}

// RouteRule matches every request.
type RouteRule struct {
	Backends []Backend `json:"backendRefs"`
}

// Backend is a port of a Service.
type Backend struct {
	Name string `json:"name"`
	Port int32  `json:"port"`
}

// BackendTLSSpec makes a Gateway use TLS towards a Service, and verify it.
type BackendTLSSpec struct {
	Targets    []LocalRef        `json:"targetRefs"`
	Validation BackendValidation `json:"validation"`
}

// BackendValidation has the CA, and a name that the certificate has.
type BackendValidation struct {
	CAs      []LocalRef `json:"caCertificateRefs"`
	Hostname string     `json:"hostname"`
}

// LocalRef is an object in the same namespace. Its group is required, even when empty.
type LocalRef struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

// GatewayConditions are what the Gateways' controllers say of a route or a policy, as it now is.
func GatewayConditions(o *compose.Object) (current []compose.Condition) {
	type verdict struct {
		Conditions []compose.Condition `json:"conditions"`
	}
	status := compose.As[struct {
		Status struct {
			Parents   []verdict `json:"parents"`
			Ancestors []verdict `json:"ancestors"`
		} `json:"status"`
	}](o).Status
	for _, v := range append(status.Parents, status.Ancestors...) {
		for _, c := range v.Conditions {
			if (c.Type == "Accepted" || c.Type == "ResolvedRefs") && (c.ObservedGeneration == 0 || c.ObservedGeneration >= o.Metadata.Generation) {
				current = append(current, c)
			}
		}
	}
	return current
}
