package upstream

// UserSpec is the spec of an OpensearchUser, whose name is the username.
type UserSpec struct {
	Cluster      Named     `json:"opensearchCluster"`
	PasswordFrom SecretKey `json:"passwordFrom"`
}

// SecretKey is one key of a Secret.
type SecretKey struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

// RoleSpec is the spec of an OpensearchRole.
type RoleSpec struct {
	Cluster            Named             `json:"opensearchCluster"`
	ClusterPermissions []string          `json:"clusterPermissions,omitempty"`
	IndexPermissions   []IndexPermission `json:"indexPermissions,omitempty"`
}

// IndexPermission allows actions on some indices.
type IndexPermission struct {
	IndexPatterns  []string `json:"indexPatterns"`
	AllowedActions []string `json:"allowedActions"`
}

// RoleBindingSpec is the spec of an OpensearchUserRoleBinding.
type RoleBindingSpec struct {
	Cluster Named    `json:"opensearchCluster"`
	Roles   []string `json:"roles"`
	Users   []string `json:"users"`
}

// Access is the status of a user, a role or a binding.
type Access struct {
	Status struct {
		State  string `json:"state"`
		Reason string `json:"reason"`
		// ManagedCluster is the UID of the only cluster that it will work with.
		ManagedCluster string `json:"managedCluster"`
	} `json:"status"`
}
