package cluster

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

// maxPasswordBytes is the most that bcrypt hashes.
const maxPasswordBytes = 72

// secretNeed is a Secret that the spec refers to.
type secretNeed struct {
	name, path string
	keys       []string
	// username is the only one that the operator supports in this Secret.
	username string
	// password is the key that holds one.
	password string
	// userOnly marks a Secret that the cluster can run without.
	userOnly bool
}

func (m *model) secretNeeds() []secretNeed {
	var needs []secretNeed
	add := func(name v1alpha1.ObjectName, path string, need secretNeed) {
		if need.name, need.path = string(name), path; name != "" {
			needs = append(needs, need)
		}
	}
	login := []string{usernameKey, passwordKey}
	add(m.spec.AdminCredentialsSecret.Name, "spec.adminCredentialsSecret.name", secretNeed{keys: login, username: adminUsername, password: passwordKey})
	add(m.spec.DashboardCredentialsSecret.Name, "spec.dashboardCredentialsSecret.name", secretNeed{keys: login, username: dashboardsUsername, password: passwordKey})
	if tls := m.spec.TLS; tls.Source != v1alpha1.TLSGenerated {
		keys := []string{certificateKey, privateKeyKey, caKey}
		add(tls.SecretName, "spec.tls.secretName", secretNeed{keys: keys})
		add(tls.AdminSecretName, "spec.tls.adminSecretName", secretNeed{keys: keys})
	}
	for _, b := range m.buckets() {
		add(b.CredentialsSecret.Name, b.path+".credentialsSecret.name", secretNeed{keys: []string{string(b.CredentialKeys.AccessKey), string(b.CredentialKeys.SecretKey)}})
	}
	for i, name := range m.spec.Image.PullSecrets {
		add(name, indexed("spec.image.pullSecrets", i), secretNeed{})
	}
	for i, v := range m.spec.Env {
		if from := v.ValueFrom; from != nil && from.SecretKeyRef != nil && !isTrue(from.SecretKeyRef.Optional) {
			add(from.SecretKeyRef.Name, indexed("spec.env", i)+".valueFrom.secretKeyRef", secretNeed{keys: []string{string(from.SecretKeyRef.Key)}})
		}
	}
	for i, user := range m.spec.Users {
		key := passwordKeyOf(user.PasswordSecret)
		add(user.PasswordSecret.Name, indexed("spec.users", i)+".passwordSecret", secretNeed{keys: []string{key}, password: key, userOnly: true})
	}
	return needs
}

func passwordKeyOf(ref v1alpha1.PasswordRef) string { return cmp.Or(string(ref.Key), passwordKey) }

// secretData returns the data of a Secret in the cluster's namespace.
func (c *composer) secretData(name string) map[string][]byte {
	data, known := c.secrets[name]
	if !known {
		data = c.Get(c.secretRef(name)).SecretData()
		c.secrets[name] = data
	}
	return data
}

func (c *composer) checkSecrets() {
	for _, need := range c.secretNeeds() {
		ref := c.secretRef(need.name)
		issued, isIssued := c.certificateIn(need.name)
		switch missing := c.Missing(ref); {
		case isIssued && (missing || c.Get(ref) != nil && len(c.secretData(need.name)[certificateKey]) == 0):
			c.findings.Wait(v1alpha1.ReasonWaitingForCertificate, "cert-manager has not written %s yet. If this lasts, read the conditions of %s.", ref, issued.ref)
		case missing:
			c.findings.Fail(v1alpha1.ReasonSecretMissing, "%s does not exist. Create it%s, or correct %s.", ref, withKeys(need.keys), need.path)
		case c.Get(ref) == nil:
			continue
		default:
			fault := need.fault(c.secretData(need.name))
			if fault == "" {
				continue
			}
			c.findings.Fail(v1alpha1.ReasonSecretInvalid, "%s, named by %s, %s.", ref, need.path, fault)
		}
		c.hold = c.hold || !need.userOnly
	}
}

func withKeys(keys []string) string {
	if len(keys) == 0 {
		return ""
	}
	return " with " + strings.Join(keys, ", ")
}

// fault never shows a value.
func (n secretNeed) fault(data map[string][]byte) string {
	var absent []string
	for _, key := range n.keys {
		if len(data[key]) == 0 {
			absent = append(absent, key)
		}
	}
	switch {
	case len(absent) == 1 && absent[0] == caKey:
		return "has no " + caKey + ". Add the CA's certificate; with cert-manager, use an issuer that supplies one, which ACME issuers do not"
	case len(absent) > 0:
		return fmt.Sprintf("has no %s. Add what is missing", strings.Join(absent, " and no "))
	case n.username != "" && string(data[usernameKey]) != n.username:
		return fmt.Sprintf("must have the username %q, with no line break after it: the operator supports no other. Correct it", n.username)
	case n.password != "":
		return passwordFault(data[n.password])
	}
	return ""
}

func passwordFault(password []byte) string {
	switch {
	case bytes.ContainsAny(password, "\r\n"):
		return "has a line break in its password, which some clients strip and others send. Write it again without one, as echo -n does"
	case len(password) > maxPasswordBytes:
		return fmt.Sprintf("has a password of more than %d bytes, which cannot be hashed. Use a shorter one", maxPasswordBytes)
	}
	return ""
}

// checkRetainedPassword keeps re-attachment apart from a change of password. The
// operator logs in with the new one, and is shut out while it recovers the nodes.
func (c *composer) checkRetainedPassword() {
	name, recorded := string(c.spec.AdminCredentialsSecret.Name), c.past.record
	if name == "" || c.past.cluster != nil || !recorded.Formed || len(recorded.password) == 0 || c.None(c.volumes()) {
		return
	}
	if password := c.secretData(name)[passwordKey]; len(password) > 0 && !bytes.Equal(password, recorded.password) && !bytes.Equal(password, recorded.previousPassword) {
		c.findings.Fail(v1alpha1.ReasonSecretInvalid, "%s has a password that the retained volumes do not accept. Copy the old one from %s, and change it after the cluster is Ready.",
			c.secretRef(name), c.past.recordSecret.Ref())
		c.hold = true
	}
}
