package v1alpha1

// Bucket is a place in an S3 store.
type Bucket struct {
	// Name of the bucket.
	// +kubebuilder:title="a bucket name with no scheme or path"
	// +kubebuilder:example="search-backups"
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]{2,}$`
	Bucket string `json:"bucket,omitempty"`

	// Path in the bucket. Default: <namespace>/<name>, so that clusters can
	// share a bucket.
	// +kubebuilder:title="a path of letters, digits, '-', '_' and '.' with no leading or trailing slash"
	// +kubebuilder:example="shop/catalog"
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9._=-]*(/[A-Za-z0-9_][A-Za-z0-9._=-]*)*$`
	BasePath string `json:"basePath,omitempty"`

	// Secret with the access keys. Optional with serviceAccountName.
	CredentialsSecret SecretRef `json:"credentialsSecret,omitzero"`

	// The keys of that Secret.
	CredentialKeys CredentialKeys `json:"credentialKeys,omitzero"`

	// URL of the store. Default: the region's AWS endpoint.
	Endpoint URL `json:"endpoint,omitempty"`

	// Region of the bucket. Default: the one in an AWS endpoint, else us-east-1.
	// +kubebuilder:title="a region name"
	// +kubebuilder:example="eu-west-1"
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9_-]*$`
	Region string `json:"region,omitempty"`

	// Puts the bucket in the URL's path. Default: true outside AWS.
	PathStyle *bool `json:"pathStyle,omitempty"`
}

// CredentialKeys names the keys of a Secret with S3 credentials.
type CredentialKeys struct {
	// Key of the access key ID. Default: accessKey.
	AccessKey SecretKey `json:"accessKey,omitempty"`
	// Key of the secret access key. Default: secretKey.
	SecretKey SecretKey `json:"secretKey,omitempty"`
}

// Snapshots is the cluster's own snapshot repository.
type Snapshots struct {
	Bucket `json:",inline"`

	// false turns off snapshots that the platform's defaults turn on. Default:
	// true with a bucket.
	Enabled *bool `json:"enabled,omitempty"`

	// A cluster that is created with no volumes first restores its own newest
	// snapshot, if there is one. Default: false.
	Recover *bool `json:"recover,omitempty"`

	// Name of the repository in OpenSearch. Default: snapshots.
	// +kubebuilder:title="a repository name of letters, digits, '-', '_' and '.'"
	// +kubebuilder:example="snapshots"
	// +kubebuilder:validation:MaxLength=100
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]*$`
	Repository string `json:"repository,omitempty"`

	// When to take snapshots, in cron syntax and UTC. Default: never.
	// +kubebuilder:example="0 2 * * *"
	// +kubebuilder:validation:MaxLength=200
	Schedule string `json:"schedule,omitempty"`

	// How many scheduled snapshots to keep. Default: 14.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	Keep *int32 `json:"keep,omitempty"`
}

// Restore is a snapshot to restore. Unset bucket settings are those of
// snapshots.
type Restore struct {
	Bucket `json:",inline"`

	// Name of the snapshot, or latest for the newest successful one that has
	// the indices. Default: latest.
	// +kubebuilder:title="a lowercase snapshot name, or latest"
	// +kubebuilder:example="latest"
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9._:+-]*$`
	Snapshot string `json:"snapshot,omitempty"`

	// The indices and data streams to restore. Default: all but OpenSearch's own.
	// +kubebuilder:validation:MaxItems=256
	Indices []IndexPattern `json:"indices,omitzero"`

	// Goes before each name, to restore beside the indices that exist.
	// +kubebuilder:title="the start of a lowercase index name"
	// +kubebuilder:example="restored-"
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9._-]*$`
	Prefix string `json:"prefix,omitempty"`
}
