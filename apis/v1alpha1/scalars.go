package v1alpha1

// A title completes the sentence "must be ..." in an error message.

// DNSLabel is the name of a Namespace or another object that allows no dots.
// +kubebuilder:title="a name of lowercase letters, digits and hyphens"
// +kubebuilder:example="search"
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
type DNSLabel string

// ObjectName is the name of a Kubernetes object.
// +kubebuilder:title="a name of lowercase letters, digits, hyphens and dots"
// +kubebuilder:example="search"
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
type ObjectName string

// Host is a DNS name.
// +kubebuilder:title="a lowercase DNS name with no scheme or port"
// +kubebuilder:example="search.example.com"
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?(\.[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$`
type Host string

// DNSName is a name in a certificate. It may start with a wildcard label.
// +kubebuilder:title="a lowercase DNS name with no scheme or port"
// +kubebuilder:example="search.example.com"
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^(\*\.)?[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?(\.[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$`
type DNSName string

// Size is an amount of memory or disk.
// +kubebuilder:title="a size with a Kubernetes unit (Mi, Gi, Ti, M, G or T)"
// +kubebuilder:example="20Gi"
// +kubebuilder:validation:MaxLength=24
// +kubebuilder:validation:Pattern=`^[0-9]{1,13}(\.[0-9]{1,3})?(Ki|Mi|Gi|Ti|k|M|G|T)$`
type Size string

// Version is an exact version.
// +kubebuilder:title="an exact version with three parts"
// +kubebuilder:example="3.2.0"
// +kubebuilder:validation:MaxLength=14
// +kubebuilder:validation:Pattern=`^(0|[1-9][0-9]{0,3})\.(0|[1-9][0-9]{0,3})\.(0|[1-9][0-9]{0,3})$`
type Version string

// CIDR is a range of addresses.
// +kubebuilder:title="an address range in CIDR notation"
// +kubebuilder:example="10.0.0.0/8"
// +kubebuilder:validation:MaxLength=49
// +kubebuilder:validation:Pattern=`^[0-9a-fA-F:.]+/[0-9]{1,3}$`
type CIDR string

// LabelValue is the value of a Kubernetes label.
// +kubebuilder:title="a label value of letters, digits, '-', '_' and '.'"
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`
type LabelValue string

// Labels are Kubernetes labels.
// +kubebuilder:validation:MaxProperties=64
type Labels map[string]LabelValue

// Text is free text.
// +kubebuilder:validation:MaxLength=4096
type Text string

// SecretKey is a key in a Secret or ConfigMap.
// +kubebuilder:title="a key of letters, digits, '-', '_' and '.'"
// +kubebuilder:example="password"
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][-._A-Za-z0-9]*$`
type SecretKey string

// IndexPattern is an index name in which * matches anything.
// +kubebuilder:title="a lowercase index name or pattern that does not start with a dot"
// +kubebuilder:example="orders-*"
// +kubebuilder:validation:MaxLength=255
// +kubebuilder:validation:Pattern=`^[a-z0-9*][a-z0-9*._+-]*$`
type IndexPattern string

// ImageName is an image repository or a prefix of one.
// +kubebuilder:title="an image repository with no scheme, tag or digest"
// +kubebuilder:example="registry.example.com/search/opensearch"
// +kubebuilder:validation:MaxLength=200
// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9._-]*((:[0-9]{1,5})?(/[a-z0-9][a-z0-9._-]*)+|\.[a-z0-9-]+:[0-9]{1,5})?$`
type ImageName string

// URL is a web address with no credentials or query.
// +kubebuilder:title="an http:// or https:// URL with no credentials or query"
// +kubebuilder:example="https://s3.example.com"
// +kubebuilder:validation:MaxLength=1024
// +kubebuilder:validation:Pattern=`^https?://([A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?(/[A-Za-z0-9._~%+/-]*)?$`
type URL string

// SecretRef names a Secret in the cluster's namespace.
type SecretRef struct {
	// Name of the Secret.
	// +required
	Name ObjectName `json:"name"`
}
