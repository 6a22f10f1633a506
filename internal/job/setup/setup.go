// Package setup is what the function tells the Configure step to put in OpenSearch.
package setup

// User is one of the function's, with a role of its own.
type User struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Inherited means that the operator made it, from an OpensearchUser of ours.
	Inherited bool `json:"inherited,omitempty"`
}

// Role is spelt as the security plugin takes it.
type Role struct {
	Cluster []string      `json:"cluster_permissions"`
	Indices []IndexRights `json:"index_permissions,omitempty"`
}

// IndexRights are actions on some indices.
type IndexRights struct {
	Patterns []string `json:"index_patterns"`
	Actions  []string `json:"allowed_actions"`
}
