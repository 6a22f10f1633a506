package cluster

import (
	"strconv"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const bindingType = "opensearch"

func (c *composer) adminConnection() []compose.Item {
	return []compose.Item{c.connection(keyConnection, c.child(suffixConnection), adminUsername, c.workingPassword())}
}

// connection is a Secret in the Service Binding layout. With no password to
// give, it stays as it is.
func (c *composer) connection(key, name, username string, password []byte) compose.Item {
	item := compose.Item{
		Key: key, Ref: c.secretRef(name), SecretType: "servicebinding.io/" + bindingType, Deferred: len(password) == 0 || c.aheadOfCluster(),
		Data: map[string][]byte{
			"type": []byte(bindingType), "host": []byte(c.serviceHost(c.name)), "port": []byte(strconv.Itoa(upstream.HTTPPort)), "uri": []byte(c.endpoint()),
			usernameKey: []byte(username), passwordKey: password,
		},
	}
	item.Deferred = item.Deferred || c.Observed[key] == nil && c.unborn()
	if ca := c.trustedCA(); len(ca) > 0 {
		item.Data[caKey] = ca
	} else if earlier := c.Observed[key].SecretData()[caKey]; len(earlier) > 0 {
		item.Data[caKey] = earlier
	}
	return item
}

// aheadOfCluster reports whether the spec names a certificate or a login that a
// held cluster does not use yet.
func (c *composer) aheadOfCluster() bool {
	if !c.hold || c.past.applied == nil {
		return false
	}
	running := model{names: c.names, spec: c.past.applied.Spec}
	return running.httpSecret() != c.httpSecret() || running.credentialsSecret() != c.credentialsSecret()
}

// trustedCA holds certificates alone, even if someone pasted a key among them.
func (c *composer) trustedCA() []byte {
	if c.spec.TLS.Source == v1alpha1.TLSGenerated && c.past.cluster == nil {
		return nil
	}
	return withoutKeys(c.secretData(c.httpSecret())[caKey])
}

// connectionDetails are what a claim's writeConnectionSecretToRef receives.
func connectionDetails(result compose.Result) map[string][]byte {
	resource := result.Resources[keyConnection]
	if resource.Manifest != nil {
		return resource.Manifest.Data
	}
	return resource.Kept.SecretData()
}
