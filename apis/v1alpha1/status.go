package v1alpha1

// Phase is a one-word state.
// +kubebuilder:validation:Enum=Installing;Ready;Failed;Stopped
type Phase string

// Phases.
const (
	PhaseInstalling Phase = "Installing"
	PhaseReady      Phase = "Ready"
	PhaseFailed     Phase = "Failed"
	PhaseStopped    Phase = "Stopped"
)

// The conditions that every response carries.
const (
	ConditionAccepted  = "Accepted"
	ConditionAvailable = "Available"
)

// Summary is the part of status that every kind has.
type Summary struct {
	// True exactly when the phase is Ready.
	Ready bool `json:"ready"`
	// True exactly when the phase is Failed.
	Failed bool `json:"failed"`
	// Ready, Installing (on its way), Failed (needs a person) or, for a cluster, Stopped.
	Phase Phase `json:"phase"`
	// The cause of the phase, in one word.
	Reason Reason `json:"reason"`
	// The object at fault, and the next step.
	Message string `json:"message"`
	// Risky choices that were accepted, and faults that do not stop service.
	Warnings []string `json:"warnings,omitempty"`
}

// OperatorStatus is the state of an installation.
type OperatorStatus struct {
	Summary `json:",inline"`

	// The version of the chart or bundle that is really deployed.
	Version string `json:"version"`
	// What the installer was last told, which a refused edit does not change.
	// Clusters follow this, and not the spec.
	Running *OperatorScope `json:"running,omitempty"`
}

// OperatorScope is what clusters depend on of an installation.
type OperatorScope struct {
	// Namespace that the operator runs in.
	Namespace string `json:"namespace"`
	// What installed it.
	Installer Installer `json:"installer"`
	// restricted if it adds no root container to pods, and else baseline.
	PodSecurity PodSecurity `json:"podSecurity"`
	// Namespaces whose clusters it manages. With none, it manages all.
	WatchNamespaces []string `json:"watchNamespaces,omitempty"`
}

// ClusterStatus is the state of a cluster.
type ClusterStatus struct {
	Summary `json:",inline"`

	// URL of the REST API inside Kubernetes.
	Endpoint string `json:"endpoint"`
	// Name of the Secret with the admin's username and password.
	CredentialsSecret string `json:"credentialsSecret"`
	// The OpenSearch version that the operator reports.
	Version string `json:"version"`
	// The platform's plan that the cluster runs, if any.
	Plan string `json:"plan,omitempty"`
	// The revision of the platform's values that it has taken, if any.
	Revision string `json:"revision,omitempty"`
	// Number of nodes whose pods are ready.
	AvailableNodes int32 `json:"availableNodes"`
	// green, yellow, red or unknown.
	Health string `json:"health"`
	// Name of the snapshot repository, or empty.
	SnapshotRepository string `json:"snapshotRepository"`
	// When a scheduled snapshot last succeeded.
	LastSnapshotTime string `json:"lastSnapshotTime,omitempty"`
	// The snapshot that snapshots.recover restored, or "nothing" if there was none.
	RecoveredFrom string `json:"recoveredFrom,omitempty"`
	// URL of the exposed REST API.
	ExternalEndpoint string `json:"externalEndpoint,omitempty"`
	// URL of Dashboards inside Kubernetes.
	DashboardsEndpoint string `json:"dashboardsEndpoint,omitempty"`
	// URL of the exposed Dashboards.
	DashboardsExternalEndpoint string `json:"dashboardsExternalEndpoint,omitempty"`
	// The redirect URL to register with the provider of sso, for Dashboards.
	SSORedirectURL string `json:"ssoRedirectURL,omitempty"`
	// The admin's connection Secret, in the Service Binding layout.
	Binding *Binding `json:"binding,omitempty"`
	// A digest of the accepted spec. It vouches for the record's copy, from which a
	// deleted OpenSearchCluster is rebuilt.
	Seal string `json:"seal,omitempty"`
	// The state of each of spec.users.
	Users []UserStatus `json:"users,omitempty"`
}

// Binding names a connection Secret.
type Binding struct {
	// Name of the Secret, in the cluster's namespace.
	Name string `json:"name"`
}

// UserStatus is the state of a user.
type UserStatus struct {
	// The name in spec.users.
	Name string `json:"name"`
	// Name of its connection Secret.
	Secret string `json:"secret"`
	// True once OpenSearch has the user, with its rights and the password in that Secret.
	Ready bool `json:"ready"`
	// Why it is not ready.
	Message string `json:"message,omitempty"`
}
