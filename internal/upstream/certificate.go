package upstream

// CertificateSpec is the spec of a cert-manager Certificate.
type CertificateSpec struct {
	SecretName string     `json:"secretName"`
	IssuerRef  IssuerRef  `json:"issuerRef"`
	CommonName string     `json:"commonName"`
	Subject    Subject    `json:"subject,omitzero"`
	DNSNames   []string   `json:"dnsNames,omitempty"`
	Usages     []string   `json:"usages"`
	PrivateKey PrivateKey `json:"privateKey"`
}

// IssuerRef names an issuer.
type IssuerRef struct {
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Group string `json:"group"`
}

// Subject is a certificate's subject, but for its common name.
type Subject struct {
	Organizations       []string `json:"organizations"`
	OrganizationalUnits []string `json:"organizationalUnits"`
}

// PrivateKey configures a certificate's key.
type PrivateKey struct {
	Encoding       string `json:"encoding"`
	RotationPolicy string `json:"rotationPolicy"`
}
