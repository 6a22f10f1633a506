package v1alpha1

// NetworkPolicy configures the policy that selects the nodes.
type NetworkPolicy struct {
	// Composes the policy. Default: true in production.
	Enabled *bool `json:"enabled,omitempty"`

	// The operator's namespace, which may always reach port 9200. Default: the
	// installation's, else opensearch-operator-system.
	OperatorNamespace DNSLabel `json:"operatorNamespace,omitempty"`

	// Namespaces with all these labels may reach port 9200 and Dashboards.
	IngressNamespaceLabels Labels `json:"ingressNamespaceLabels,omitempty"`

	// The nodes may reach namespaces that match any one of these sets of labels.
	// +kubebuilder:validation:MaxItems=32
	EgressNamespaceLabels []Labels `json:"egressNamespaceLabels,omitzero"`

	// Address ranges that the nodes may reach. With none, a cluster that needs
	// plugins or S3 may reach public addresses on the ports that it needs.
	// +kubebuilder:validation:MaxItems=256
	EgressCIDRs []CIDR `json:"egressCidrs,omitzero"`

	// Lets the nodes reach public addresses for plugins, which download at
	// every start. Default: true unless egressCidrs is set.
	AllowPluginDownloads *bool `json:"allowPluginDownloads,omitempty"`
}

// Expose opens the cluster to callers outside Kubernetes.
type Expose struct {
	// The REST API.
	API Exposure `json:"api,omitzero"`
	// Dashboards.
	Dashboards Exposure `json:"dashboards,omitzero"`
}

// ExposureType is a way in.
// +kubebuilder:validation:Enum=LoadBalancer;Ingress;Gateway
type ExposureType string

// Ways in.
const (
	LoadBalancer ExposureType = "LoadBalancer"
	Ingress      ExposureType = "Ingress"
	Gateway      ExposureType = "Gateway"
)

// Exposure is one way in.
type Exposure struct {
	// The kind of object to compose.
	Type ExposureType `json:"type,omitempty"`
	// The public name, which is added to the certificate. Required for Ingress
	// and Gateway.
	Host Host `json:"host,omitempty"`
	// The IngressClass, or the load balancer's class.
	// +kubebuilder:title="a class name"
	// +kubebuilder:example="nginx"
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9./]*[a-z0-9])?$`
	ClassName string `json:"className,omitempty"`
	// Annotations of the Service, Ingress or HTTPRoute.
	// +kubebuilder:validation:MaxProperties=64
	Annotations map[string]Text `json:"annotations,omitempty"`
	// Address ranges that may use the load balancer. Default: all.
	// +kubebuilder:validation:MaxItems=256
	SourceCIDRs []CIDR `json:"sourceCidrs,omitzero"`
	// The Gateway whose listener on port 443 takes the route.
	Gateway GatewayRef `json:"gateway,omitzero"`
}

// GatewayRef names a Gateway.
type GatewayRef struct {
	// Its name. Required for type Gateway.
	Name ObjectName `json:"name,omitempty"`
	// Its namespace. Default: the cluster's.
	Namespace DNSLabel `json:"namespace,omitempty"`
}
