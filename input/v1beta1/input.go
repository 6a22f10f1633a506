// Package v1beta1 declares the input that a Composition gives the function.
//
// +groupName=opensearch.fn.crossplane.io
// +versionName=v1beta1
// +kubebuilder:validation:Optional
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

// The input's API version and kind.
const (
	APIVersion = v1alpha1.Group + "/v1beta1"
	Kind       = "Input"
)

// Input is where a platform sets defaults, plans, a fixed topology and limits.
// +kubebuilder:resource:categories=crossplane
type Input struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// A partial cluster spec, read when a cluster is created. The cluster's own
	// spec overrides it: maps merge and lists replace.
	Defaults v1alpha1.ClusterSpec `json:"defaults,omitzero"`
	// Partial cluster specs, by name. A cluster's plan overrides the defaults,
	// and its own spec overrides both.
	// +kubebuilder:validation:MaxProperties=32
	Plans map[string]v1alpha1.ClusterSpec `json:"plans,omitempty"`
	// Any text. When it changes, running clusters take the current defaults,
	// plans and fixed values, but for those that their volumes depend on.
	// +kubebuilder:validation:MaxLength=128
	Revision string `json:"revision,omitempty"`
	// Only a cluster whose compositionUpdatePolicy is Manual takes a new revision,
	// so that none follows unless it is moved. make push sets this. Default: false.
	Waves bool `json:"waves,omitempty"`
	// A partial cluster spec. A cluster that contradicts it is refused.
	Fixed v1alpha1.ClusterSpec `json:"fixed,omitzero"`
	// Bounds on what a cluster may ask for.
	Limits Limits `json:"limits,omitzero"`
	// What claims and instances may do.
	Claims Claims `json:"claims,omitzero"`
	// Facts about the Kubernetes cluster.
	Environment Environment `json:"environment,omitzero"`
	// What the function may read to explain a stuck cluster.
	Diagnostics Diagnostics `json:"diagnostics,omitzero"`
}

// Limits refuse changes, and only warn about what already runs.
type Limits struct {
	// The most nodes, over all pools. Those that are still leaving count.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10000
	MaxNodes int32 `json:"maxNodes,omitempty"`
	// The largest volume of one node.
	MaxStorage v1alpha1.Size `json:"maxStorage,omitempty"`
	// The most memory of one node or Dashboards pod.
	MaxMemory v1alpha1.Size `json:"maxMemory,omitempty"`
	// The most CPU that one node or Dashboards pod may request, or have as its limit.
	// +kubebuilder:title="a number of cores or millicores"
	// +kubebuilder:example="4"
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=10
	// +kubebuilder:validation:Pattern=`^([0-9]{1,4}(\.[0-9]{1,3})?|[0-9]{1,7}m)$`
	MaxCPU *intstr.IntOrString `json:"maxCPU,omitempty"`
	// The most memory of a whole cluster. Dashboards, and nodes that are still leaving, count.
	MaxTotalMemory v1alpha1.Size `json:"maxTotalMemory,omitempty"`
	// The most storage of a whole cluster. Nodes that are still leaving count.
	MaxTotalStorage v1alpha1.Size `json:"maxTotalStorage,omitempty"`
	// The versions that are allowed: exact, or a series such as 3.2.x or 3.x.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	Versions []VersionRange `json:"versions,omitempty"`
	// The StorageClasses that are allowed. A cluster must then name one.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	StorageClasses []v1alpha1.ObjectName `json:"storageClasses,omitempty"`
	// Names of the cert-manager issuers that are allowed.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	Issuers []v1alpha1.ObjectName `json:"issuers,omitempty"`
	// Domains that certificate names and exposed hosts must be in.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	Domains []v1alpha1.Host `json:"domains,omitempty"`
}

// VersionRange is a version or a series of them.
// +kubebuilder:title="an exact version, or a series that ends in .x"
// +kubebuilder:example="3.2.0"
// +kubebuilder:validation:MaxLength=14
// +kubebuilder:validation:Pattern=`^[0-9]{1,4}\.(x|[0-9]{1,4}\.(x|[0-9]{1,4}))$`
type VersionRange string

// Claims widens what teams may do.
type Claims struct {
	// Lets a claim put its cluster in any namespace.
	AllowOtherNamespaces bool `json:"allowOtherNamespaces,omitempty"`
	// What claims and instances may set although it borrows the platform's
	// rights. Default: none.
	// +kubebuilder:validation:MaxItems=32
	Allow []Permission `json:"allow,omitempty"`
	// The keys that claims and instances may put in podMetadata. Some, such as
	// Vault's and kube2iam's, grant rights. Default: none.
	// +kubebuilder:validation:MaxItems=128
	// +kubebuilder:validation:items:MaxLength=317
	PodMetadataKeys []string `json:"podMetadataKeys,omitempty"`
}

// Permission is something that a team may set only when the platform says so.
// +kubebuilder:validation:Enum=serviceAccountName;image.name;plugins.url;env.any;env.valueFrom;priorityClassName;tolerations.any;expose;expose.annotations;tls.issueAdminCertificate;tls.dnsNames;basePath
type Permission string

// Permissions.
const (
	AllowServiceAccount   Permission = "serviceAccountName"
	AllowImage            Permission = "image.name"
	AllowPluginURLs       Permission = "plugins.url"
	AllowAnyEnv           Permission = "env.any"
	AllowEnvFrom          Permission = "env.valueFrom"
	AllowPriorityClass    Permission = "priorityClassName"
	AllowAnyToleration    Permission = "tolerations.any"
	AllowAnnotations      Permission = "expose.annotations"
	AllowExpose           Permission = "expose"
	AllowAdminCertificate Permission = "tls.issueAdminCertificate"
	AllowForeignNames     Permission = "tls.dnsNames"
	AllowForeignBasePath  Permission = "basePath"
)

// Environment describes the Kubernetes cluster.
type Environment struct {
	// The DNS domain of Services. Default: cluster.local.
	ClusterDomain v1alpha1.Host `json:"clusterDomain,omitempty"`
	// Namespace of the DNS servers, which matters for openshift-dns, whose
	// servers use another port. Default: kube-system.
	DNSNamespace v1alpha1.DNSLabel `json:"dnsNamespace,omitempty"`
	// Namespace of Prometheus. Default: monitoring.
	MonitoringNamespace v1alpha1.DNSLabel `json:"monitoringNamespace,omitempty"`
	// Namespace of the ingress controller, or of a Gateway's pods if that is not
	// the Gateway's own. Default, for an Ingress: ingress-nginx.
	IngressNamespace v1alpha1.DNSLabel `json:"ingressNamespace,omitempty"`
	// Labels by which Prometheus selects ServiceMonitors and PrometheusRules.
	MonitorLabels v1alpha1.Labels `json:"monitorLabels,omitempty"`
	// A mirror of Docker Hub, with opensearchproject/ and library/ below it.
	ImageRegistry v1alpha1.ImageName `json:"imageRegistry,omitempty"`
	// A server with each plugin at <pluginMirror>/<name>/<version>/<name>-<version>.zip.
	PluginMirror v1alpha1.URL `json:"pluginMirror,omitempty"`
	// The page that alerts link to. Default: the project's runbook, or with
	// imageRegistry set, its path in the source tree.
	RunbookURL v1alpha1.URL `json:"runbookURL,omitempty"`
	// Labels for every composed resource. Pods and volumes take them like defaults.
	CommonLabels v1alpha1.Labels `json:"commonLabels,omitempty"`
	// The image that Jobs run, which is the function's own. Default: the
	// reference that the function was built for.
	StepImage ImageReference `json:"stepImage,omitempty"`
	// Secrets, in each cluster's namespace, that pull that image.
	// +kubebuilder:validation:MaxItems=16
	PullSecrets []v1alpha1.ObjectName `json:"pullSecrets,omitempty"`
}

// ImageReference names one image.
// +kubebuilder:title="an image with a tag or a digest, and no scheme"
// +kubebuilder:example="registry.example.com/platform/function-opensearch:v0.1.0"
// +kubebuilder:validation:MaxLength=400
// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9._-]*(:[0-9]{1,5})?(/[a-z0-9][a-z0-9._-]*)+(:[A-Za-z0-9_][A-Za-z0-9._-]*|(:[A-Za-z0-9_][A-Za-z0-9._-]*)?@sha256:[0-9a-f]{64})$`
type ImageReference string

// Diagnostics are look-ups that cost Crossplane memory.
type Diagnostics struct {
	// Reads the nodes' pods to explain a stuck cluster. Those of a step, and
	// those that an edit restarts, are read in any case. Default: true.
	Pods *bool `json:"pods,omitempty"`
}
