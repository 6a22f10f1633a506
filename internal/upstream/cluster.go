package upstream

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

// Labels that the operator puts on what it creates.
const (
	ClusterLabel       = "opensearch.org/opensearch-cluster"
	LegacyClusterLabel = "opster.io/opensearch-cluster"
	PoolLabel          = "opensearch.org/opensearch-nodepool"
	DashboardsLabel    = "opensearch.cluster.dashboards"
)

// Ports of a cluster.
const (
	HTTPPort       = 9200
	TransportPort  = 9300
	DashboardsPort = 5601
)

// What the operator adds to a cluster's name, for objects that it creates.
const (
	BootstrapPod        = "bootstrap-0"
	BootstrapVolume     = "bootstrap-data"
	AdminPasswordSecret = "admin-password"
	HTTPSecret          = "http-cert"
	TransportSecret     = "transport-cert"
	AdminSecret         = "admin-cert"
	CASecret            = "ca"
)

// NodeSecrets are the suffixes of the Secrets that the operator writes for nodes.
var NodeSecrets = []string{AdminPasswordSecret, HTTPSecret, AdminSecret, TransportSecret, CASecret, "security-config-generated"}

// Words that the operator and OpenSearch fix.
const (
	Green   = "green"
	Yellow  = "yellow"
	Red     = "red"
	Unknown = "unknown"

	AdminUsername      = "admin"
	DashboardsUsername = "kibanaserver"
	ConfigDir          = "/usr/share/opensearch/config"
	InitialManagers    = "cluster.initial_master_nodes"
	S3Plugin           = "repository-s3"
	Scaler             = "Scaler"
	Upgrader           = "Upgrader"
	RollingRestart     = "RollingRestart"
	InProgress         = "InProgress"
)

// Cluster is an OpenSearchCluster.
type Cluster struct {
	Spec   ClusterSpec   `json:"spec"`
	Status ClusterStatus `json:"status"`
}

// ClusterSpec is the spec of an OpenSearchCluster.
type ClusterSpec struct {
	General    General    `json:"general"`
	ConfMgmt   ConfMgmt   `json:"confMgmt"`
	Bootstrap  Bootstrap  `json:"bootstrap"`
	InitHelper InitHelper `json:"initHelper"`
	Dashboards Dashboards `json:"dashboards"`
	Security   Security   `json:"security"`
	NodePools  []NodePool `json:"nodePools"`
}

// Replicas counts the nodes of every pool.
func (s ClusterSpec) Replicas() (total int32) {
	for _, pool := range s.NodePools {
		total += pool.Replicas
	}
	return total
}

// Pool is empty for one that the operator has not been told of.
func (s ClusterSpec) Pool(name string) NodePool {
	if i := slices.IndexFunc(s.NodePools, func(pool NodePool) bool { return pool.Component == name }); i >= 0 {
		return s.NodePools[i]
	}
	return NodePool{}
}

// Named refers to an object in the same namespace.
type Named struct {
	Name string `json:"name"`
}

// General holds what all nodes share.
type General struct {
	ServiceName          string                     `json:"serviceName"`
	Version              string                     `json:"version"`
	HTTPPort             int32                      `json:"httpPort"`
	Image                string                     `json:"image,omitempty"`
	DefaultRepo          string                     `json:"defaultRepo,omitempty"`
	ImagePullSecrets     []Named                    `json:"imagePullSecrets,omitempty"`
	ServiceAccount       string                     `json:"serviceAccount,omitempty"`
	SetVMMaxMapCount     bool                       `json:"setVMMaxMapCount"`
	AdditionalConfig     map[string]string          `json:"additionalConfig,omitempty"`
	PluginsList          []string                   `json:"pluginsList,omitempty"`
	AdditionalVolumes    []Volume                   `json:"additionalVolumes,omitempty"`
	Monitoring           Monitoring                 `json:"monitoring,omitzero"`
	Keystore             []KeystoreEntry            `json:"keystore,omitempty"`
	SnapshotRepositories []Repository               `json:"snapshotRepositories,omitempty"`
	PodSecurityContext   *corev1.PodSecurityContext `json:"podSecurityContext,omitempty"`
	SecurityContext      *corev1.SecurityContext    `json:"securityContext,omitempty"`
}

// Resources holds quantities as text, since parsing a hostile one can take seconds.
type Resources struct {
	Requests map[corev1.ResourceName]string `json:"requests,omitempty"`
	Limits   map[corev1.ResourceName]string `json:"limits,omitempty"`
}

// ConfMgmt configures scaling.
type ConfMgmt struct {
	SmartScaler bool `json:"smartScaler"`
}

// Volume is mounted into pods.
type Volume struct {
	Name        string                        `json:"name"`
	Path        string                        `json:"path"`
	Secret      corev1.SecretVolumeSource     `json:"secret,omitzero"`
	ConfigMap   corev1.ConfigMapVolumeSource  `json:"configMap,omitzero"`
	Projected   *corev1.ProjectedVolumeSource `json:"projected,omitempty"`
	RestartPods bool                          `json:"restartPods,omitempty"`
}

// Monitoring configures the exporter and its ServiceMonitor.
type Monitoring struct {
	Enable     bool              `json:"enable"`
	UserSecret string            `json:"monitoringUserSecret,omitempty"`
	PluginURL  string            `json:"pluginUrl,omitempty"`
	Labels     map[string]string `json:"labels,omitempty"`
	TLSConfig  ScrapeTLS         `json:"tlsConfig,omitzero"`
}

// ScrapeTLS has no field for a CA.
type ScrapeTLS struct {
	InsecureSkipVerify bool `json:"insecureSkipVerify"`
}

// KeystoreEntry loads keys of a Secret into the keystore.
type KeystoreEntry struct {
	Secret      Named             `json:"secret"`
	KeyMappings map[string]string `json:"keyMappings"`
}

// Repository is a snapshot repository.
type Repository struct {
	Name     string            `json:"name"`
	Type     string            `json:"type"`
	Settings map[string]string `json:"settings"`
}

// Scheduling is where pods run.
type Scheduling struct {
	NodeSelector      map[string]string     `json:"nodeSelector,omitempty"`
	Tolerations       []v1alpha1.Toleration `json:"tolerations,omitempty"`
	PriorityClassName string                `json:"priorityClassName,omitempty"`
}

// Metadata is for pods or volumes.
type Metadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Bootstrap is the temporary node that forms a new cluster.
type Bootstrap struct {
	Scheduling `json:",inline"`
	Metadata   `json:",inline"`

	Resources Resources         `json:"resources"`
	Env       []v1alpha1.EnvVar `json:"env,omitempty"`
}

// InitHelper configures init containers.
type InitHelper struct {
	Image     string    `json:"image"`
	Resources Resources `json:"resources"`
}

// Dashboards configures OpenSearch Dashboards.
type Dashboards struct {
	Scheduling `json:",inline"`

	Enable             bool                       `json:"enable"`
	Replicas           *int32                     `json:"replicas,omitempty"`
	Version            string                     `json:"version,omitempty"`
	ImagePullSecrets   []Named                    `json:"imagePullSecrets,omitempty"`
	Resources          Resources                  `json:"resources,omitzero"`
	TLS                DashboardsTLS              `json:"tls,omitzero"`
	CredentialsSecret  Named                      `json:"opensearchCredentialsSecret,omitzero"`
	AdditionalConfig   map[string]string          `json:"additionalConfig,omitempty"`
	AdditionalVolumes  []Volume                   `json:"additionalVolumes,omitempty"`
	Labels             map[string]string          `json:"labels,omitempty"`
	Annotations        map[string]string          `json:"annotations,omitempty"`
	Env                []v1alpha1.EnvVar          `json:"env,omitempty"`
	PodSecurityContext *corev1.PodSecurityContext `json:"podSecurityContext,omitempty"`
	SecurityContext    *corev1.SecurityContext    `json:"securityContext,omitempty"`
}

// DashboardsTLS is the certificate that Dashboards serves.
type DashboardsTLS struct {
	Enable   bool   `json:"enable"`
	Generate bool   `json:"generate,omitempty"`
	Duration string `json:"duration,omitempty"`
	Secret   Named  `json:"secret,omitzero"`
}

// Security configures the security plugin.
type Security struct {
	Config SecurityConfig `json:"config"`
	TLS    TLS            `json:"tls"`
}

// SecurityConfig holds the admin's credentials and the Job that uses them.
type SecurityConfig struct {
	AdminSecret            Named     `json:"adminSecret,omitzero"`
	AdminCredentialsSecret Named     `json:"adminCredentialsSecret,omitzero"`
	UpdateJob              UpdateJob `json:"updateJob"`
}

// UpdateJob is the Job that uploads the security configuration.
type UpdateJob struct {
	Resources         Resources         `json:"resources"`
	PriorityClassName string            `json:"priorityClassName,omitempty"`
	Labels            map[string]string `json:"labels,omitempty"`
}

// TLS configures both layers. Without HTTP the operator turns security off.
type TLS struct {
	Transport TransportTLS `json:"transport"`
	HTTP      *HTTPTLS     `json:"http"`
}

// TransportTLS secures traffic between nodes.
type TransportTLS struct {
	Generate   bool  `json:"generate"`
	PerNode    bool  `json:"perNode"`
	RotateDays int32 `json:"rotateDaysBeforeExpiry"`
}

// HTTPTLS secures the REST API.
type HTTPTLS struct {
	Generate        bool     `json:"generate"`
	RotateDays      int32    `json:"rotateDaysBeforeExpiry,omitempty"`
	EnableHotReload bool     `json:"enableHotReload"`
	CustomFQDN      string   `json:"customFQDN,omitempty"`
	Secret          Named    `json:"secret,omitzero"`
	AdminDN         []string `json:"adminDn,omitempty"`
}

// NodePool is one StatefulSet of nodes.
type NodePool struct {
	Scheduling `json:",inline"`

	Component        string                            `json:"component"`
	Replicas         int32                             `json:"replicas"`
	Labels           map[string]string                 `json:"labels,omitempty"`
	Annotations      map[string]string                 `json:"annotations,omitempty"`
	Roles            []string                          `json:"roles"`
	DiskSize         intstr.IntOrString                `json:"diskSize"`
	Persistence      *Persistence                      `json:"persistence"`
	Resources        Resources                         `json:"resources"`
	JVM              string                            `json:"jvm,omitempty"`
	Affinity         *corev1.Affinity                  `json:"affinity,omitempty"`
	TopologySpread   []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	Env              []v1alpha1.EnvVar                 `json:"env,omitempty"`
	AdditionalConfig map[string]string                 `json:"additionalConfig,omitempty"`
	PDB              PDB                               `json:"pdb,omitzero"`
	Probes           Probes                            `json:"probes"`
}

// Persistence without a PVC is a volume that does not outlive its pod.
type Persistence struct {
	PVC *PVC `json:"pvc"`
}

// PVC is the template of a pool's volumes.
type PVC struct {
	Metadata `json:",inline"`

	StorageClass string   `json:"storageClass,omitempty"`
	AccessModes  []string `json:"accessModes"`
}

// PDB is the operator's budget for one pool. Ours, for all pools, takes its place.
type PDB struct {
	Enable bool `json:"enable"`
}

// Probes overrides the operator's probes.
type Probes struct {
	Startup   Probe `json:"startup"`
	Readiness Probe `json:"readiness"`
}

// Probe is one probe. The operator reads zero as its own default.
type Probe struct {
	Command             []string `json:"command"`
	InitialDelaySeconds int32    `json:"initialDelaySeconds"`
	PeriodSeconds       int32    `json:"periodSeconds"`
	TimeoutSeconds      int32    `json:"timeoutSeconds"`
	FailureThreshold    int32    `json:"failureThreshold"`
}

// ClusterStatus is the status of an OpenSearchCluster. It has no conditions
// and no observed generation.
type ClusterStatus struct {
	Phase          string      `json:"phase"`
	Health         string      `json:"health"`
	Initialized    bool        `json:"initialized"`
	AvailableNodes int32       `json:"availableNodes"`
	Version        string      `json:"version"`
	Components     []Component `json:"componentsStatus"`
}

// Component is the state of one of the operator's activities.
type Component struct {
	Component   string   `json:"component"`
	Status      string   `json:"status"`
	Description string   `json:"description"`
	Conditions  []string `json:"conditions"`
}
