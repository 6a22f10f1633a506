package cluster

import (
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

func (c *composer) validateTLS() {
	tls, own := c.spec.TLS, c.own.TLS
	if tls.Source != v1alpha1.TLSCertManager {
		if own.IssuerName != "" || own.IssuerKind != "" || own.IssuerGroup != "" || isTrue(own.IssueAdminCertificate) || len(own.DNSNames) > 0 {
			c.problems.Add("spec.tls.source", "is %s, but issuerName, issuerKind, issuerGroup, dnsNames and issueAdminCertificate need cert-manager; change it or remove them", tls.Source)
		}
	} else if tls.IssuerName == "" {
		c.problems.Add("spec.tls.issuerName", "is required for source cert-manager; set it to the name of a CA issuer")
	}
	if tls.Source == v1alpha1.TLSGenerated {
		if own.SecretName != "" || own.AdminSecretName != "" || own.AdminDN != nil {
			c.problems.Add("spec.tls.source", "is generated, which does not use secretName, adminSecretName or adminDn; set it to secret or cert-manager, or remove them")
		}
		return
	}

	if tls.SecretName == "" {
		c.problems.Add("spec.tls.secretName", "is required for source %s; name the Secret that holds the HTTP certificate", tls.Source)
	}
	switch tls.AdminSecretName {
	case "":
		c.problems.Add("spec.tls.adminSecretName", "is required for source %s; name the Secret that holds the admin certificate", tls.Source)
	case tls.SecretName:
		c.problems.Add("spec.tls.adminSecretName", "is also secretName, but a server certificate must not double as the admin's; use a separate Secret")
	}
	switch {
	case c.issuesAdminCertificate() && own.AdminDN != nil:
		c.problems.Add("spec.tls.adminDn", "is derived when issueAdminCertificate is true; remove it")
	case len(c.adminDN()) == 0:
		c.problems.Add("spec.tls.adminDn", "is required for source %s; list the admin certificate's subject, such as [\"CN=admin\"]", tls.Source)
	}
	for i, dn := range c.adminDN() {
		subject := normalizedDN(dn)
		isNode := strings.HasPrefix(subject, "cn="+c.name+"-") && strings.HasSuffix(subject, ",ou="+c.name)
		isServer := tls.Source == v1alpha1.TLSCertManager && (subject == "cn="+c.name || subject == "cn="+c.child("dashboards"))
		if isNode || isServer {
			c.problems.Add(indexed("spec.tls.adminDn", i), "%q is the subject of one of the cluster's own certificates; give the admin another", dn)
		}
	}
}

// validateSecretNames refuses a supplied Secret that has the name of one that
// we or the operator write. It would be overwritten, or deleted with the cluster.
func (c *composer) validateSecretNames() {
	generated := slices.Clone(reservedSecrets)
	for _, account := range c.accountList() {
		generated = append(generated, account.name+"-"+suffixConnection)
	}
	for _, need := range c.secretNeeds() {
		if suffix, ok := strings.CutPrefix(need.name, c.name+"-"); ok && slices.Contains(generated, suffix) {
			c.problems.Add(need.path, "%q is the name of a Secret that is generated for this cluster; use another name, or remove the field to use the generated one", need.name)
		}
	}
}
