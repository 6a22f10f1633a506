package v1alpha1

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// Role is a node role.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Enum=cluster_manager;data;ingest;ml;remote_cluster_client;search;warm
type Role string

// The roles that the function reasons about.
const (
	RoleManager Role = "cluster_manager"
	RoleData    Role = "data"
	RoleIngest  Role = "ingest"
	RoleSearch  Role = "search"
	RoleWarm    Role = "warm"
)

// HoldsShards reports whether a node with the role has data to lose.
func (r Role) HoldsShards() bool { return r == RoleData || r == RoleSearch || r == RoleWarm }

// Pool is a group of like nodes.
type Pool struct {
	// Name of the pool.
	// +required
	Name DNSLabel `json:"name"`

	// Number of nodes. Lower it to 0 to drain the pool before removing it.
	// +required
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=200
	Nodes int32 `json:"nodes"`

	// Roles, never cluster_manager. An empty list makes coordinating nodes.
	// Default: data.
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:XValidation:rule="!('cluster_manager' in self)",message="only the first pool holds cluster managers"
	Roles []Role `json:"roles,omitzero"`

	// CPU and memory of each node. Default: the cluster's.
	Resources Resources `json:"resources,omitzero"`

	// The JVM's heap. Default: the cluster's.
	Heap Heap `json:"heap,omitempty"`

	// The volume of each node. Default: the cluster's.
	Storage Storage `json:"storage,omitzero"`

	// Where the pods run, merged over the cluster's placement.
	Placement Placement `json:"placement,omitzero"`

	// Entries of opensearch.yml, merged over the cluster's settings.
	Settings Settings `json:"settings,omitempty"`
}

// Settings are entries of a configuration file, by their full names.
// +kubebuilder:validation:MaxProperties=512
type Settings map[string]Text

// Resources are the compute resources of a container.
type Resources struct {
	// What the scheduler reserves.
	Requests Amounts `json:"requests,omitzero"`
	// The most that may be used. A lone memory limit sets the request too, and
	// a lone memory request sets the limit.
	Limits Amounts `json:"limits,omitzero"`
}

// Amounts are quantities of compute resources.
type Amounts struct {
	// CPU, in cores or millicores.
	// +kubebuilder:title="a number of cores or millicores"
	// +kubebuilder:example="500m"
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=10
	// +kubebuilder:validation:Pattern=`^([0-9]{1,4}(\.[0-9]{1,3})?|[0-9]{1,7}m)$`
	CPU *intstr.IntOrString `json:"cpu,omitempty"`
	// Memory.
	Memory Size `json:"memory,omitempty"`
	// Scratch space on the host.
	EphemeralStorage Size `json:"ephemeral-storage,omitempty"`
}

// Storage is a node's volume.
type Storage struct {
	// Size of the volume, at least 1Gi. It never shrinks. Required, unless the
	// platform sets a default.
	Size Size `json:"size,omitempty"`
	// StorageClass of the volume. Immutable. Default: the default class.
	StorageClassName ObjectName `json:"storageClassName,omitempty"`
}

// ClusterStorage is the first pool's volume, and what becomes of all of them.
type ClusterStorage struct {
	Storage `json:",inline"`

	// Deletes the volumes and the record when this resource is deleted, and at
	// no other time. Only in development. Default: false.
	DeleteWithCluster *bool `json:"deleteWithCluster,omitempty"`
}

// Heap is a size, or a share of the memory request.
// +kubebuilder:title="a size with a Kubernetes unit, or a percentage"
// +kubebuilder:example="60%"
// +kubebuilder:validation:MaxLength=16
// +kubebuilder:validation:Pattern=`^([1-9][0-9]?%|[0-9]{1,9}(\.[0-9]{1,3})?(Mi|Gi|M|G))$`
type Heap string

// PodMetadata is put on pods and volumes.
type PodMetadata struct {
	// Labels, other than those that the operator or the function selects by.
	Labels Labels `json:"labels,omitempty"`
	// Annotations, of 16 KiB in all.
	// +kubebuilder:validation:MaxProperties=64
	Annotations map[string]Text `json:"annotations,omitempty"`
}

// DisruptionBudget limits evictions.
// +kubebuilder:validation:XValidation:rule="!(has(self.minAvailable) && has(self.maxUnavailable))",message="set minAvailable or maxUnavailable, not both"
type DisruptionBudget struct {
	// Nodes of the first pool that must stay up: a number or a percentage.
	// As many nodes as that leaves may be down, over all pools.
	// +kubebuilder:title="a whole number or a percentage"
	// +kubebuilder:example="50%"
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=4
	// +kubebuilder:validation:Pattern=`^(100|[1-9]?[0-9])%$`
	MinAvailable *intstr.IntOrString `json:"minAvailable,omitempty"`
	// Nodes that may be down, over all pools: a number, or a percentage of the
	// first pool.
	// +kubebuilder:title="a whole number or a percentage"
	// +kubebuilder:example="25%"
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=4
	// +kubebuilder:validation:Pattern=`^(100|[1-9]?[0-9])%$`
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
}

// Placement says where pods run.
type Placement struct {
	// Labels that a host must have.
	NodeSelector Labels `json:"nodeSelector,omitempty"`
	// Taints that the pods tolerate.
	// +kubebuilder:validation:MaxItems=32
	Tolerations []Toleration `json:"tolerations,omitzero"`
	// PriorityClass of the pods.
	PriorityClassName ObjectName `json:"priorityClassName,omitempty"`
	// Prefers an even spread of pods over zones, and keeps a shard's copies in
	// different ones. Default: true in production.
	SpreadAcrossZones *bool `json:"spreadAcrossZones,omitempty"`
	// Demands a host that has no other node of the cluster. Default: false, which
	// only prefers one.
	OnePerHost *bool `json:"onePerHost,omitempty"`
}

// Toleration is a Kubernetes toleration.
type Toleration struct {
	// The taint's key. Empty, with operator Exists, matches every taint.
	// +kubebuilder:validation:MaxLength=317
	Key string `json:"key,omitempty"`
	// How to match the taint's value. Default: Equal.
	// +kubebuilder:validation:Enum=Equal;Exists
	Operator string `json:"operator,omitempty"`
	// The taint's value.
	Value LabelValue `json:"value,omitempty"`
	// The taint's effect. Default: any.
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	Effect string `json:"effect,omitempty"`
	// How long a NoExecute taint is tolerated. Default: for ever.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=31536000
	TolerationSeconds *int64 `json:"tolerationSeconds,omitempty"`
}

// Plugin is an official plugin's name, or the URL of a plugin's zip file.
// +kubebuilder:title="a plugin name, or an http(s) URL with no credentials, quotes or spaces"
// +kubebuilder:example="analysis-icu"
// +kubebuilder:validation:MaxLength=1024
// +kubebuilder:validation:Pattern=`^([a-z0-9][a-z0-9-]*|https?://[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?/[A-Za-z0-9._~%+/=?&:-]+)$`
type Plugin string

// IsURL tells a zip file from a name.
func (p Plugin) IsURL() bool { return strings.Contains(string(p), "://") }

// Provides reports whether the entry is a given plugin, by name or as a zip file.
func (p Plugin) Provides(name string) bool {
	return string(p) == name || p.IsURL() && strings.Contains(string(p), "/"+name+"-")
}

// Image is the OpenSearch image.
type Image struct {
	// Repository of the image. The version supplies the tag.
	Name ImageName `json:"name,omitempty"`
	// Names of Secrets with registry credentials.
	// +kubebuilder:validation:MaxItems=16
	PullSecrets []ObjectName `json:"pullSecrets,omitzero"`
	// Plugins that the image already holds, which are not downloaded.
	// +kubebuilder:validation:MaxItems=64
	PreinstalledPlugins []DNSLabel `json:"preinstalledPlugins,omitzero"`
}

// Dashboards is OpenSearch Dashboards.
type Dashboards struct {
	// Runs Dashboards. Default: false.
	Enabled *bool `json:"enabled,omitempty"`
	// Number of pods. Default: 1.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=50
	Replicas *int32 `json:"replicas,omitempty"`
	// CPU and memory of each pod. Default: 200m and 1Gi.
	Resources Resources `json:"resources,omitzero"`
	// Entries of opensearch_dashboards.yml. Write a list as a JSON array in a string.
	Settings Settings `json:"settings,omitempty"`
}
