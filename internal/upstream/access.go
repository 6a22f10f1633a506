package upstream

import "strings"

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

// Access is a user, a role or a binding.
type Access struct {
	Status AccessStatus `json:"status"`
}

// AccessStatus is the status of one.
type AccessStatus struct {
	State  string `json:"state"`
	Reason string `json:"reason"`
	// ManagedCluster is the UID of the only cluster that it will work with.
	ManagedCluster string `json:"managedCluster"`
	// ProvisionedRoles are those that a binding has put its users in.
	ProvisionedRoles []string `json:"provisionedRoles"`
}

// Unchecked reports whether the operator could not look, as in an upgrade or
// while nodes are down. It backs off, so that can outlast its cause by minutes.
func (s AccessStatus) Unchecked() bool {
	return s.State == "PENDING" || s.Reason == "error creating opensearch client" || strings.HasSuffix(s.Reason, " status from Opensearch API")
}
