package v1alpha1

// TLSSource says who makes the HTTP and admin certificates.
// +kubebuilder:validation:Enum=generated;secret;cert-manager
type TLSSource string

// TLS sources.
const (
	TLSGenerated   TLSSource = "generated"
	TLSSecret      TLSSource = "secret"
	TLSCertManager TLSSource = "cert-manager"
)

// TLS configures certificates. The operator always makes the ones that nodes
// use between themselves.
// +kubebuilder:validation:XValidation:rule="!(has(self.secretName) && has(self.adminSecretName) && self.secretName == self.adminSecretName)",message="a server certificate must not double as the admin's"
type TLS struct {
	// generated: the operator makes and renews them. secret: they come from
	// Secrets. cert-manager: an issuer signs the HTTP certificate. Default:
	// generated.
	Source TLSSource `json:"source,omitempty"`

	// Secret with the HTTP certificate: tls.crt, tls.key and ca.crt. Required
	// for secret and cert-manager; <name>-http-tls with issueAdminCertificate.
	SecretName ObjectName `json:"secretName,omitempty"`

	// Secret with the admin certificate, signed by the HTTP CA. Required for
	// secret and cert-manager; <name>-admin-tls with issueAdminCertificate.
	AdminSecretName ObjectName `json:"adminSecretName,omitempty"`

	// Subjects of admin certificates, in RFC 2253 form. Required for secret
	// and cert-manager, unless issueAdminCertificate derives it.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	AdminDN []DistinguishedName `json:"adminDn,omitzero"`

	// Name of the cert-manager issuer.
	IssuerName ObjectName `json:"issuerName,omitempty"`

	// Kind of the issuer. Default: ClusterIssuer.
	// +kubebuilder:title="a kind"
	// +kubebuilder:example="ClusterIssuer"
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[A-Z][A-Za-z0-9]*$`
	IssuerKind string `json:"issuerKind,omitempty"`

	// API group of the issuer. Default: cert-manager.io.
	IssuerGroup ObjectName `json:"issuerGroup,omitempty"`

	// More names for the certificate that cert-manager issues. The Service's
	// names are always added.
	// +kubebuilder:validation:MaxItems=64
	DNSNames []DNSName `json:"dnsNames,omitzero"`

	// Has cert-manager issue the admin certificate too.
	IssueAdminCertificate *bool `json:"issueAdminCertificate,omitempty"`
}

// DistinguishedName is the subject of a certificate.
// +kubebuilder:title="a subject with no quotes, backslashes, wildcards or dollar signs"
// +kubebuilder:example="CN=admin,O=example"
// +kubebuilder:validation:MaxLength=1024
// +kubebuilder:validation:Pattern=`^ *[A-Za-z0-9.]+ *=[^\x00-\x1f\x7f"\\*?$,]+(, *[A-Za-z0-9.]+ *=[^\x00-\x1f\x7f"\\*?$,]+)*$`
type DistinguishedName string

// Access is what a user may do to its indices.
// +kubebuilder:validation:Enum=read;write;manage
type Access string

// Levels of access. Each includes the one before.
const (
	AccessRead   Access = "read"
	AccessWrite  Access = "write"
	AccessManage Access = "manage"
)

// User is an application's account.
type User struct {
	// Name of the user. The username is <cluster>-<name>, and its Secret is
	// <cluster>-<name>-connection.
	// +required
	// +kubebuilder:validation:XValidation:rule="!(self in ['admin', 'kibanaserver', 'monitor', 'snapshot', 'restore'])",message="this user name is reserved"
	Name DNSLabel `json:"name"`

	// The indices that it may use.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	Indices []IndexPattern `json:"indices"`

	// read searches. write also creates indices and changes documents. manage
	// also changes and deletes indices, and gives them any alias. Default: read.
	Access Access `json:"access,omitempty"`

	// Where its password is. Default: generated once, then kept.
	PasswordSecret PasswordRef `json:"passwordSecret,omitzero"`
}

// PasswordRef is a password in a Secret in the cluster's namespace.
type PasswordRef struct {
	// Name of the Secret.
	// +required
	Name ObjectName `json:"name"`
	// Key of the password. Default: password.
	Key SecretKey `json:"key,omitempty"`
}
