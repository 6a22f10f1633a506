package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// XOpenSearchOperator is an installation of the OpenSearch operator. Deleting
// it uninstalls the controller and keeps the CRDs.
// +kubebuilder:resource:scope=Cluster,categories=opensearch
type XOpenSearchOperator struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The installation that is wanted.
	Spec OperatorSpec `json:"spec"`
	// The installation as it is.
	Status OperatorStatus `json:"status,omitempty"`
}

// OpenSearchOperatorBootstrap is a consumer's reference to the operator. It
// creates the installation if there is none, and mirrors its status. Deleting
// it uninstalls nothing.
// +kubebuilder:resource:scope=Cluster,categories=opensearch
type OpenSearchOperatorBootstrap struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The installation to refer to.
	Spec BootstrapSpec `json:"spec"`
	// The installation as it is.
	Status OperatorStatus `json:"status,omitempty"`
}

// BootstrapSpec refers to an installation.
type BootstrapSpec struct {
	// Name of the XOpenSearchOperator. Default: opensearch-operator.
	// +kubebuilder:title="a name of lowercase letters, digits and hyphens that starts with a letter"
	// +kubebuilder:example="opensearch-operator"
	// +kubebuilder:validation:MaxLength=47
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Installation string `json:"installation,omitempty"`
}

// Installer is what installs the operator.
// +kubebuilder:validation:Enum=flux;olm
type Installer string

// Installers.
const (
	InstallerFlux Installer = "flux"
	InstallerOLM  Installer = "olm"
)

// OperatorSpec describes an installation.
type OperatorSpec struct {
	// Namespace that the operator runs in. Immutable. Default:
	// opensearch-operator-system.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="namespace is immutable: moving the release would uninstall it"
	Namespace DNSLabel `json:"namespace,omitempty"`

	// Creates and owns that Namespace. Fixed once installed. Default: true.
	CreateNamespace *bool `json:"createNamespace,omitempty"`

	// Version of the chart, 3.0.0 or later. Default: 3.0.14 for a new
	// installation; one that runs keeps its chart.
	// +kubebuilder:title="an exact chart version"
	// +kubebuilder:example="3.0.14"
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^(0|[1-9][0-9]{0,3})\.(0|[1-9][0-9]{0,3})\.(0|[1-9][0-9]{0,3})(-[0-9A-Za-z.-]+)?$`
	Version string `json:"version,omitempty"`

	// Helm repository of the chart: https://, http:// or oci://. Default: the
	// OpenSearch project's.
	// +kubebuilder:title="an https://, http:// or oci:// URL with no credentials"
	// +kubebuilder:example="oci://registry.example.com/charts"
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^(https?|oci)://[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?(/[A-Za-z0-9._~%+/-]*)?$`
	RepositoryURL string `json:"repositoryURL,omitempty"`

	// Name of the HelmRepository. Fixed once installed. Default: this
	// resource's name.
	RepositoryName DNSLabel `json:"repositoryName,omitempty"`

	// Namespace of the HelmRepository. Fixed once installed. Default: beside
	// the release.
	RepositoryNamespace DNSLabel `json:"repositoryNamespace,omitempty"`

	// Runs the operator's validating webhook, which needs cert-manager.
	// Default: false.
	Webhook *bool `json:"webhook,omitempty"`

	// Namespaces whose clusters it manages. Default: all.
	// +kubebuilder:validation:MaxItems=256
	WatchNamespaces []DNSLabel `json:"watchNamespaces,omitzero"`

	// restricted makes the operator and the pods that it creates pass that
	// level; its clusters must then be restricted too. Default: baseline.
	PodSecurity PodSecurity `json:"podSecurity,omitempty"`

	// More values for the chart, 64 KiB at most. Those that the other fields
	// set are refused.
	// +kubebuilder:pruning:PreserveUnknownFields
	CustomValues *runtime.RawExtension `json:"customValues,omitempty"`

	// What installs the operator. Fixed once installed. Default: flux.
	Installer Installer `json:"installer,omitempty"`

	// The Subscription, for installer olm.
	OLM OLM `json:"olm,omitzero"`
}

// OLM is an Operator Lifecycle Manager subscription.
type OLM struct {
	// Name of the CatalogSource. Default: operatorhubio-catalog.
	CatalogSource ObjectName `json:"catalogSource,omitempty"`
	// Namespace of the CatalogSource. Default: olm.
	CatalogNamespace DNSLabel `json:"catalogNamespace,omitempty"`
	// Name of the package. Fixed once installed. Default: opensearch-operator.
	Package ObjectName `json:"package,omitempty"`
	// Channel of the package. Default: stable.
	// +kubebuilder:validation:MaxLength=253
	Channel string `json:"channel,omitempty"`
	// Whether a person approves each install and upgrade. Default: Automatic.
	// +kubebuilder:validation:Enum=Automatic;Manual
	InstallPlanApproval string `json:"installPlanApproval,omitempty"`
	// The ClusterServiceVersion to start from. Default: the channel's newest.
	StartingCSV ObjectName `json:"startingCSV,omitempty"`
}
