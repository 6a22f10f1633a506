// Package secrets checks the Secrets that other features need. Without them, the
// operator reports RUNNING for a cluster that can never start.
package secrets

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Validate refuses a supplied Secret that has the name of a generated one. It would
// be overwritten, or deleted with the cluster.
func Validate(want *model.Cluster, needs []model.Secret) (r compose.Report) {
	generated := map[string]bool{want.RecordRef().Name: true}
	for _, suffix := range upstream.NodeSecrets {
		generated[want.Child(suffix)] = true
	}
	for _, need := range needs {
		generated[need.Name] = generated[need.Name] || need.Path == ""
	}
	for _, need := range needs {
		if need.Path != "" && generated[need.Name] {
			r.Refuse(need.Path, "%q is the name of a Secret that is generated for this cluster; use another name, or remove the field to use the generated one", need.Name)
		}
	}
	return r
}

// Check holds an edit until each Secret that it names is there, and sound.
func Check(look *compose.Request, want *model.Cluster, needs []model.Secret) (r compose.Report) {
	for _, need := range needs {
		if need.Name == "" || need.Path == "" {
			continue
		}
		ref := want.SecretRef(need.Name)
		switch secret, missing := look.Get(ref), look.Missing(ref); {
		case secret == nil && !missing:
		case need.IssuedBy.Name != "" && len(secret.SecretData()[corev1.TLSCertKey]) == 0:
			r.Wait(v1alpha1.ReasonWaitingForCertificate, "cert-manager has not written %s yet. If this lasts, read the conditions of %s.", ref, need.IssuedBy)
		case missing:
			r.Fail(v1alpha1.ReasonSecretMissing, "%s does not exist. Create it%s, or correct %s.", ref, withKeys(need.Keys), need.Path)
		case fault(need, secret.SecretData()) != "":
			r.Fail(v1alpha1.ReasonSecretInvalid, "%s, named by %s, %s.", ref, need.Path, fault(need, secret.SecretData()))
		}
	}
	r.Held = len(r.Findings) > 0
	return r
}

func withKeys(keys []string) string {
	if len(keys) == 0 {
		return ""
	}
	return " with " + strings.Join(keys, ", ")
}

// fault never shows a value.
func fault(need model.Secret, data map[string][]byte) string {
	var absent []string
	for _, key := range need.Keys {
		if len(data[key]) == 0 {
			absent = append(absent, key)
		}
	}
	switch {
	case len(absent) == 1 && absent[0] == model.CAKey:
		return "has no " + model.CAKey + ". Add the CA's certificate; with cert-manager, use an issuer that supplies one, which ACME issuers do not"
	case len(absent) > 0:
		return fmt.Sprintf("has no %s. Add what is missing", strings.Join(absent, " and no "))
	case need.Username != "" && string(data[model.UsernameKey]) != need.Username:
		return fmt.Sprintf("must have the username %q, with no line break after it: the operator supports no other. Correct it", need.Username)
	case strings.ContainsAny(string(data[need.OneLine]), "\r\n"):
		return "has a line break in " + need.OneLine + ". Write it again without one, as echo -n does"
	case need.Password != "":
		return model.PasswordFault(data[need.Password])
	}
	return ""
}
