package v1alpha1

// SSO is sign-in through OpenID Connect. It is on once it has a clientID.
type SSO struct {
	// The provider's issuer, exactly as its tokens have it.
	// +kubebuilder:title="an https:// URL with no credentials or query"
	// +kubebuilder:example="https://login.example.com/realms/staff"
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^https://([A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?(/[A-Za-z0-9._~%+/-]*)?$`
	IssuerURL string `json:"issuerURL,omitempty"`

	// This cluster's own client at the provider.
	ClientID TokenWord `json:"clientID,omitempty"`

	// The client's secret. Required with Dashboards.
	ClientSecret ClientSecretRef `json:"clientSecret,omitzero"`

	// The audience that a token for the API must have. Default: clientID.
	Audience TokenWord `json:"audience,omitempty"`

	// The claim that lists a token's groups. Dots make a path, from OpenSearch
	// 3.1 on, unless it has a colon or a slash. Default: groups.
	GroupsClaim TokenWord `json:"groupsClaim,omitempty"`

	// A Secret with the ca.crt that signed the provider's certificate. Default:
	// the public CAs.
	CASecret SecretRef `json:"caSecret,omitzero"`
}

// TokenWord is a name in a token.
// +kubebuilder:title="a name with no spaces, commas, quotes or dollar signs"
// +kubebuilder:example="search"
// +kubebuilder:validation:MaxLength=255
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][-A-Za-z0-9_.:/@|+=~]*$`
type TokenWord string

// ClientSecretRef is a key of a Secret in the cluster's namespace.
type ClientSecretRef struct {
	// Name of the Secret.
	// +required
	Name ObjectName `json:"name"`
	// Key of the client's secret. Default: clientSecret.
	Key SecretKey `json:"key,omitempty"`
}

// GroupAccess is an Access, or admin.
// +kubebuilder:validation:Enum=read;write;manage;admin
type GroupAccess string

// AccessAdmin has every right that the admin user has.
const AccessAdmin GroupAccess = "admin"

// ProviderGroup is a group at the provider.
type ProviderGroup struct {
	// Name of the group, exactly as tokens have it. It is no pattern.
	// +required
	// +kubebuilder:title="a name with no backslashes or dollar signs"
	// +kubebuilder:example="search-readers"
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[^\x00-\x1f\x7f\\$]+$`
	Name string `json:"name"`

	// The indices that it may use. Required, unless access is admin.
	// +kubebuilder:validation:MaxItems=64
	Indices []IndexPattern `json:"indices,omitzero"`

	// As for users, or admin for every right. Default: read.
	Access GroupAccess `json:"access,omitempty"`
}
