package model

import "github.com/functionopensearch/function-opensearch/apis/v1alpha1"

// AppliedAnnotation holds an Applied, on the OpenSearchCluster. It says what the
// platform has allowed, so it is out of the reach of teams, unlike the record.
const AppliedAnnotation = v1alpha1.Group + "/applied"

// UploadAnnotation holds the UID of one of the operator's security Jobs. Each
// uploads the admin's password, and drops every other user.
const UploadAnnotation = v1alpha1.Group + "/upload"

// Applied is what a cluster was built from.
type Applied struct {
	Platform    v1alpha1.ClusterSpec `json:"platform,omitzero"`
	Spec        v1alpha1.ClusterSpec `json:"spec"`
	AssignedIDs bool                 `json:"assignedIDs,omitempty"`
}
