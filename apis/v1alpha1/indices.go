package v1alpha1

import "k8s.io/apimachinery/pkg/runtime"

// IndexTemplate says how indices of some names are made, and how long they stay.
type IndexTemplate struct {
	// Name of the entry. In OpenSearch the template is function-<name>.
	// +required
	Name DNSLabel `json:"name"`

	// The names that it is for. None may match those of another entry, or one of
	// OpenSearch's own indices.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	Patterns []IndexPattern `json:"patterns"`

	// Makes each of those names a data stream. Default: false.
	DataStream *bool `json:"dataStream,omitempty"`

	// What each new index gets.
	Template TemplateBody `json:"template,omitzero"`

	// Rolls a data stream over, and moves and deletes its older indices.
	Retention Retention `json:"retention,omitzero"`
}

// TemplateBody is spelt as OpenSearch spells it.
type TemplateBody struct {
	// Index settings.
	// +kubebuilder:pruning:PreserveUnknownFields
	Settings *runtime.RawExtension `json:"settings,omitempty"`
	// Mappings.
	// +kubebuilder:pruning:PreserveUnknownFields
	Mappings *runtime.RawExtension `json:"mappings,omitempty"`
	// Aliases.
	// +kubebuilder:pruning:PreserveUnknownFields
	Aliases *runtime.RawExtension `json:"aliases,omitempty"`
}

// Retention counts an index's age from its rollover, when its newest document came.
type Retention struct {
	// Starts a new index when a primary shard is this large. Default: 30Gi.
	RolloverSize Size `json:"rolloverSize,omitempty"`
	// Starts a new index after this long. Default: 1d with moveAfter or deleteAfter.
	RolloverAge Age `json:"rolloverAge,omitempty"`
	// Moves an index to moveToPool at this age.
	MoveAfter Age `json:"moveAfter,omitempty"`
	// A pool with the data role. New indices stay off it.
	MoveToPool DNSLabel `json:"moveToPool,omitempty"`
	// Deletes an index at this age. Default: never.
	DeleteAfter Age `json:"deleteAfter,omitempty"`
}

// Age is a time in weeks, days, hours and minutes.
// +kubebuilder:title="a time in w, d, h and m"
// +kubebuilder:example="30d"
// +kubebuilder:validation:MaxLength=20
// +kubebuilder:validation:Pattern=`^([0-9]{1,4}[wdhm])+$`
type Age string

// Files are those of a ConfigMap, for analyzers.
type Files struct {
	// Name of the directory. A key of the ConfigMap is files/<name>/<key> in an
	// index's settings.
	// +required
	// +kubebuilder:title="a name of lowercase letters, digits and hyphens"
	// +kubebuilder:example="synonyms"
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
	// Name of a ConfigMap in the cluster's namespace.
	// +required
	ConfigMap ObjectName `json:"configMap"`
}
