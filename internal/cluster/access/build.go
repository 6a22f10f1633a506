package access

import (
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	keyConnection    = model.KeyConnection
	prefixConnection = keyConnection + "-"

	accessAnnotation = v1alpha1.Group + "/access"
	bindingType      = "opensearch"
)

// Build gives the operator the admin's password.
func Build(want *model.Cluster, base *model.Baseline, spec *upstream.ClusterSpec) {
	spec.Security.Config.AdminCredentialsSecret.Name = operatorSecret(want, base)
	spec.Security.Config.UpdateJob = upstream.UpdateJob{Resources: want.HelperResources(), PriorityClassName: string(want.Spec.Placement.PriorityClassName), Labels: model.NoSidecar()}
}

// Owns reports whether a key is that of a connection Secret.
func Owns(key string) bool { return key == keyConnection || strings.HasPrefix(key, prefixConnection) }

// Items are the connection Secrets. None is created while they are withheld.
func Items(want *model.Cluster, base *model.Baseline, admin Admin, f Facts, ca []byte, withheld bool) []compose.Item {
	ca = Trusted(base, ca)
	// With no password to give, a Secret stays as it is.
	secretOf := func(key, name, username string, password []byte) compose.Item {
		item := compose.Item{
			Key: key, Ref: want.SecretRef(name), SecretType: "servicebinding.io/" + bindingType, Deferred: len(password) == 0 || base.Composed[key] == nil && withheld,
			Data: map[string][]byte{
				"type": []byte(bindingType), "host": []byte(want.ServiceHost(want.Name)), "port": []byte(strconv.Itoa(upstream.HTTPPort)), "uri": []byte(want.Endpoint()),
				model.UsernameKey: []byte(username), model.PasswordKey: password,
			},
		}
		if len(ca) > 0 {
			item.Data[model.CAKey] = ca
		} else if earlier := base.Composed[key].SecretData()[model.CAKey]; len(earlier) > 0 {
			item.Data[model.CAKey] = earlier
		}
		return item
	}
	items := []compose.Item{secretOf(keyConnection, want.AdminConnectionSecret(), upstream.AdminUsername, admin.working)}
	for _, a := range f.connections {
		secret := secretOf(prefixConnection+a.Name, want.ConnectionSecret(a.Name), want.Child(a.Name), a.password)
		if secret.Field = a.Path; a.Summary != "" {
			secret.Annotations = map[string]string{accessAnnotation: a.Summary}
		}
		items = append(append(items, secret), inherited(want, base, a.Name)...)
	}
	return items
}

// ConnectionDetails are what a claim's writeConnectionSecretToRef receives.
func ConnectionDetails(result compose.Result) map[string][]byte {
	resource := result.Resources[keyConnection]
	if resource.Manifest != nil {
		data, _ := resource.Manifest.Data.(map[string][]byte)
		return data
	}
	return resource.Kept.SecretData()
}
