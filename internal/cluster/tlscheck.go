package cluster

import (
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

const convertKey = "Convert it with openssl pkcs8 -topk8 -nocrypt, or set privateKey.encoding to PKCS8 on its Certificate"

// chainIn parses one key of a Secret.
func (c *composer) chainIn(secret, key string) chain {
	parsed, known := c.chains[secret+"/"+key]
	if !known {
		parsed = parseChain(c.secretData(secret)[key])
		c.chains[secret+"/"+key] = parsed
	}
	return parsed
}

// serverChain is empty until the certificate exists.
func (c *composer) serverChain() chain {
	if c.spec.TLS.Source == v1alpha1.TLSGenerated && c.past.cluster == nil {
		return nil
	}
	return c.chainIn(c.httpSecret(), certificateKey)
}

func (c *composer) checkTLSMaterial() {
	c.checkServerNames()
	if c.spec.TLS.Source == v1alpha1.TLSGenerated {
		return
	}
	if fault := c.serverFault(); fault != "" {
		c.findings.Fail(v1alpha1.ReasonSecretInvalid, "%s, named by spec.tls.secretName, %s.", c.secretRef(c.httpSecret()), fault)
		c.hold = true
	}
	if fault := c.adminFault(); fault != "" {
		c.findings.Fail(v1alpha1.ReasonAdminCertificateInvalid, "The admin certificate in %s %s.", c.secretRef(string(c.spec.TLS.AdminSecretName)), fault)
		c.hold = true
	}
}

// complete reports whether a TLS Secret has every key. checkSecrets tells of
// one that has not.
func (c *composer) complete(secret string) bool {
	data := c.secretData(secret)
	return len(data[certificateKey]) > 0 && len(data[privateKeyKey]) > 0 && len(data[caKey]) > 0
}

// provenByUse spares a healthy cluster the cost of signature checks. They
// matter to the security Job, which runs only when something changes.
func (c *composer) provenByUse() bool {
	running := c.past.running.Spec.Security
	return c.past.serving() && running.TLS.HTTP != nil &&
		running.TLS.HTTP.Secret.Name == c.httpSecret() && running.Config.AdminSecret.Name == string(c.spec.TLS.AdminSecretName)
}

func (c *composer) serverFault() string {
	secret := c.httpSecret()
	switch {
	case !c.complete(secret):
	case len(c.serverChain()) == 0:
		return "has no PEM certificate in " + certificateKey + ". Put one there"
	case c.isAdmin(c.serverChain()):
		return "has a subject that spec.tls.adminDn lists, which would make every node an admin. Give the admin another subject"
	case c.provenByUse():
	case len(c.chainIn(secret, caKey)) == 0:
		return "has no PEM certificate in " + caKey + ". Put one there"
	case !isPKCS8(c.secretData(secret)[privateKeyKey]):
		return "has a key that is not unencrypted PKCS#8. " + convertKey
	}
	return ""
}

func (c *composer) adminFault() string {
	secret := string(c.spec.TLS.AdminSecretName)
	admin := c.chainIn(secret, certificateKey)
	switch {
	case !c.complete(secret):
	case len(admin) == 0:
		return "is not a PEM certificate. Put one in " + certificateKey
	case !c.isAdmin(admin):
		return fmt.Sprintf("has the subject %q, which is not in spec.tls.adminDn. List it there exactly so, or issue it again", compose.Quote(subjectDN(admin[0])))
	case !isPKCS8(c.secretData(secret)[privateKeyKey]):
		return "has a key that is not unencrypted PKCS#8. " + convertKey
	case !mayBeClient(admin[0]):
		return "may not be used by a client. Issue it again with the usage client auth"
	case c.provenByUse(), len(c.serverChain()) == 0, len(c.chainIn(c.httpSecret(), caKey)) == 0:
	case !admin.leadsTo(c.chainIn(c.httpSecret(), caKey)):
		return fmt.Sprintf("is not signed by the HTTP CA, the %s of %s. Issue it from that CA", caKey, c.secretRef(c.httpSecret()))
	case !c.serverChain().leadsTo(c.chainIn(secret, caKey)):
		return fmt.Sprintf("comes with a %s that did not sign the HTTP certificate. Put the HTTP CA there", caKey)
	}
	return ""
}

func (c *composer) isAdmin(certificates chain) bool {
	subject := normalizedDN(subjectDN(certificates[0]))
	return slices.ContainsFunc(c.adminDN(), func(dn string) bool { return normalizedDN(dn) == subject })
}

// checkServerNames warns only: the operator verifies no name, but applications do.
func (c *composer) checkServerNames() {
	remedy := map[v1alpha1.TLSSource]string{
		v1alpha1.TLSSecret:    "Issue it again with that name.",
		v1alpha1.TLSGenerated: "Delete that Secret, and the operator issues it again.",
	}[c.spec.TLS.Source]
	if remedy == "" || len(c.serverChain()) == 0 {
		return
	}
	hosts := []string{c.serviceHost(c.name)}
	for _, d := range c.doors() {
		if d.Host != "" && d.secret(&c.model) == c.httpSecret() {
			hosts = append(hosts, string(d.Host))
		}
	}
	for _, host := range hosts {
		if !c.serverChain().covers(host) {
			c.warn("The certificate in %s does not name %s, so clients that verify it will refuse it. %s", c.secretRef(c.httpSecret()), host, remedy)
		}
	}
}
