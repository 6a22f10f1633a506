// Package v1alpha1 declares the composite resources. The XRDs, the JSON
// Schemas, the API reference and the function's own validation are all
// generated from these types.
//
// Cluster fields have no schema defaults and are not required, because a
// Composition's input may supply any of them.
//
// +groupName=opensearch.fn.crossplane.io
// +versionName=v1alpha1
// +kubebuilder:validation:Optional
package v1alpha1

// The API's group, version and kinds.
const (
	Group      = "opensearch.fn.crossplane.io"
	APIVersion = Group + "/v1alpha1"

	KindCluster   = "XOpenSearchCluster"
	KindClaim     = "OpenSearchClusterClaim"
	KindInstance  = "OpenSearchInstance"
	KindOperator  = "XOpenSearchOperator"
	KindBootstrap = "OpenSearchOperatorBootstrap"
)
