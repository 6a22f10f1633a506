package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// XOpenSearchCluster is an OpenSearch cluster in any namespace, which it can
// own. Its claim, OpenSearchClusterClaim, is a team's cluster in the team's
// own namespace.
// +kubebuilder:resource:scope=Cluster,categories=opensearch
type XOpenSearchCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The cluster that is wanted.
	Spec ClusterSpec `json:"spec"`
	// The cluster as it is.
	Status ClusterStatus `json:"status,omitempty"`
}

// OpenSearchInstance is a team's OpenSearch cluster, in the team's own
// namespace, for platforms that do not use claims.
// +kubebuilder:resource:scope=Namespaced,categories=opensearch
type OpenSearchInstance struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The cluster that is wanted.
	Spec ClusterSpec `json:"spec"`
	// The cluster as it is.
	Status ClusterStatus `json:"status,omitempty"`
}

// Lifecycle says who owns the Namespace, and so what deletion takes.
// +kubebuilder:validation:Enum=owned-delete;external-delete;external-retain
type Lifecycle string

// Lifecycles.
const (
	OwnedDelete    Lifecycle = "owned-delete"
	ExternalDelete Lifecycle = "external-delete"
	ExternalRetain Lifecycle = "external-retain"
)

// Profile is a set of defaults.
// +kubebuilder:validation:Enum=development;production
type Profile string

// Profiles.
const (
	Development Profile = "development"
	Production  Profile = "production"
)

// PodSecurity is a Pod Security Standards level.
// +kubebuilder:validation:Enum=privileged;baseline;restricted
type PodSecurity string

// Pod Security levels.
const (
	Privileged PodSecurity = "privileged"
	Baseline   PodSecurity = "baseline"
	Restricted PodSecurity = "restricted"
)

// ClusterSpec describes a cluster.
type ClusterSpec struct {
	// Name of the cluster and its Service. Immutable. Default: the claim's
	// name, else metadata.name.
	// +kubebuilder:title="a name of lowercase letters, digits and hyphens that starts with a letter"
	// +kubebuilder:example="search"
	// +kubebuilder:validation:MaxLength=41
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="name is immutable: the volumes are named after it"
	Name string `json:"name,omitempty"`

	// Namespace that the cluster runs in. Immutable. Required on an
	// XOpenSearchCluster; a claim or instance uses its own.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="namespace is immutable: volumes cannot move"
	Namespace DNSLabel `json:"namespace,omitempty"`

	// owned-delete creates the Namespace and deletes it, volumes included, with
	// the cluster. external-delete and external-retain use an existing
	// Namespace and leave the volumes for the caller to delete or keep.
	// Default: owned-delete on an XOpenSearchCluster, else external-retain.
	Lifecycle Lifecycle `json:"lifecycle,omitempty"`

	// One of the platform's plans, which the other fields override. A change
	// applies that plan. Default: the platform's, if it has one.
	Plan DNSLabel `json:"plan,omitempty"`

	// Removes the pods, and keeps the volumes, Secrets and addresses. Other
	// edits wait until the cluster is started. Default: false.
	Stopped *bool `json:"stopped,omitempty"`

	// production turns on the NetworkPolicy, a disruption budget, zone spread,
	// deletion protection and larger resources. Default: development.
	Profile Profile `json:"profile,omitempty"`

	// OpenSearch version, 2.19.1 or later. It never goes down or skips a major
	// version. Default: 3.5.0 for a new cluster.
	// +kubebuilder:validation:XValidation:rule="!self.matches('^([01][.]|2[.]([0-9]|1[0-8])[.]|2[.]19[.]0$)')",message="version must be 2.19.1 or later"
	Version Version `json:"version,omitempty"`

	// Number of nodes in the first pool, which holds the cluster managers.
	// Never 2, and 1 only in development. Default: 3.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=200
	// +kubebuilder:validation:XValidation:rule="self != 2",message="nodes must be 1, or 3 or more: two nodes stop when either does"
	Nodes *int32 `json:"nodes,omitempty"`

	// Roles of the first pool. Must include cluster_manager. Default:
	// cluster_manager, data, ingest.
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:XValidation:rule="'cluster_manager' in self",message="roles must include cluster_manager"
	Roles []Role `json:"roles,omitzero"`

	// CPU and memory of each node. Default: 500m and 2Gi in development, 1 CPU
	// and 4Gi in production.
	Resources Resources `json:"resources,omitzero"`

	// The JVM's heap: a size, or a percentage of the memory request, which gives
	// at most 31Gi. Default: 50%.
	Heap Heap `json:"heap,omitempty"`

	// The volume of each node.
	Storage ClusterStorage `json:"storage,omitzero"`

	// How many nodes, over all pools, a host's drain may evict. None may while
	// shards recover. Default: one in production, no budget in development.
	PodDisruptionBudget DisruptionBudget `json:"podDisruptionBudget,omitzero"`

	// A Secret with username "admin" and a password. Default: the operator
	// generates <name>-admin-password.
	AdminCredentialsSecret SecretRef `json:"adminCredentialsSecret,omitzero"`

	// A Secret with username "kibanaserver" and a password. Default: the
	// operator generates <name>-dashboards-password.
	DashboardCredentialsSecret SecretRef `json:"dashboardCredentialsSecret,omitzero"`

	// Where the HTTP and admin certificates come from.
	TLS TLS `json:"tls,omitzero"`

	// An S3 snapshot repository, and a schedule for it. Default: off.
	Snapshots Snapshots `json:"snapshots,omitzero"`

	// Restores indices from a snapshot, once.
	Restore *Restore `json:"restore,omitempty"`

	// What may reach the nodes, and what they may reach.
	NetworkPolicy NetworkPolicy `json:"networkPolicy,omitzero"`

	// Adds the Prometheus exporter, a ServiceMonitor and alerts. Default: false.
	Monitoring *bool `json:"monitoring,omitempty"`

	// Makes the API server refuse to delete this resource and the cluster's
	// Namespace. Default: true in production.
	DeletionProtection *bool `json:"deletionProtection,omitempty"`

	// The Pod Security level that every pod must pass. Below privileged, mmap
	// is off unless settings turns it on. Default: baseline in development,
	// privileged in production; restricted where the operator is restricted.
	PodSecurity PodSecurity `json:"podSecurity,omitempty"`

	// Name of the first pool. Immutable. Default: nodes.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="poolName is immutable: that pool holds the cluster managers"
	PoolName DNSLabel `json:"poolName,omitempty"`

	// More pools of nodes.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.name == b.name))",message="pool names must be unique"
	Pools []Pool `json:"pools,omitzero"`

	// Where the pods run.
	Placement Placement `json:"placement,omitzero"`

	// Labels and annotations of every pod and volume. A change restarts the nodes.
	PodMetadata PodMetadata `json:"podMetadata,omitzero"`

	// Entries of opensearch.yml. Write a list as a JSON array in a string.
	Settings Settings `json:"settings,omitempty"`

	// Plugins to install at each start: official names, or URLs of zip files.
	// +kubebuilder:validation:MaxItems=64
	Plugins []Plugin `json:"plugins,omitzero"`

	// Environment variables of the nodes.
	// +kubebuilder:validation:MaxItems=128
	Env []EnvVar `json:"env,omitzero"`

	// The OpenSearch image.
	Image Image `json:"image,omitzero"`

	// ServiceAccount of the nodes, for workload identity.
	ServiceAccountName ObjectName `json:"serviceAccountName,omitempty"`

	// OpenSearch Dashboards, at the cluster's version and over TLS.
	Dashboards Dashboards `json:"dashboards,omitzero"`

	// Access from outside Kubernetes. Default: none.
	Expose Expose `json:"expose,omitzero"`

	// Takes over an existing OpenSearchCluster of this name, or its volumes,
	// if no data or setting would be lost.
	Adopt *bool `json:"adopt,omitempty"`

	// Restarts nodes without first trying the edit on a throw-away node. It is
	// for a namespace with no room for one more pod. Default: false.
	SkipTrial *bool `json:"skipTrial,omitempty"`

	// Changes the version without first taking a snapshot. It is for a cluster
	// that is red. Default: false.
	SkipSnapshot *bool `json:"skipSnapshot,omitempty"`

	// Application users. Each gets a role and its own connection Secret.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.name == b.name))",message="user names must be unique"
	Users []User `json:"users,omitzero"`

	// Sign-in with OpenID Connect, for the API and Dashboards. Default: off.
	SSO SSO `json:"sso,omitzero"`

	// What the provider's groups may do.
	// +kubebuilder:validation:MaxItems=100
	Groups []ProviderGroup `json:"groups,omitzero"`

	// Templates for new indices, and their retention.
	// +kubebuilder:validation:MaxItems=64
	IndexTemplates []IndexTemplate `json:"indexTemplates,omitzero"`

	// Synonyms and dictionaries, of 768 KiB in all. A change restarts the nodes.
	// +kubebuilder:validation:MaxItems=8
	Files []Files `json:"files,omitzero"`
}
