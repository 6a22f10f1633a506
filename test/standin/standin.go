// Package standin plays the controllers that need a kubelet: the OpenSearch
// operator and cert-manager. The objects in recorded/ are from the real operator
// (chart 3.0.2) and the real Flux.
package standin

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"maps"

	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
)

// CA signs all that the stand-ins issue.
var CA = pki.NewCA("stand-in")

// Recorded returns a recording by its name.
func Recorded(name string) *object.Object {
	return object.Read("test/standin/recorded", name+".yaml")[0]
}

// GeneratedPassword differs for each incarnation of a cluster.
func GeneratedPassword(cluster *object.Object) string { return "generated-" + string(cluster.GetUID()) }

func httpCertificate(cluster *object.Object, http *upstream.HTTPTLS) *object.Object {
	name := cluster.GetName()
	names := []string{name, name + "." + cluster.GetNamespace() + ".svc.cluster.local"}
	if http.CustomFQDN != "" {
		names = append(names, http.CustomFQDN)
	}
	return CA.Named(name, names...).Secret(object.ID(cluster) + "-http-cert")
}

func adminCertificate(cluster *object.Object) *object.Object {
	return CA.Issue(x509.Certificate{Subject: pkix.Name{CommonName: "admin", OrganizationalUnit: []string{cluster.GetName()}}}).Secret(object.ID(cluster) + "-admin-cert")
}

// Volumes returns the claims of a cluster's nodes, which nothing owns.
func Volumes(cluster *object.Object) []*object.Object {
	var volumes []*object.Object
	for _, pool := range object.As[upstream.ClusterSpec](cluster.Object["spec"]).NodePools {
		for i := range pool.Replicas {
			volume := object.New("v1", "PersistentVolumeClaim", fmt.Sprintf("%s/data-%s-%s-%d", cluster.GetNamespace(), cluster.GetName(), pool.Component, i),
				"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %q}}}", pool.DiskSize.String())
			labels := map[string]string{upstream.ClusterLabel: cluster.GetName(), upstream.PoolLabel: pool.Component}
			if p := pool.Persistence; p != nil && p.PVC != nil {
				if p.PVC.StorageClass != "" {
					object.Patch(volume, fmt.Sprintf("spec: {storageClassName: %q}", p.PVC.StorageClass))
				}
				maps.Copy(labels, p.PVC.Labels)
				volume.SetAnnotations(p.PVC.Annotations)
			}
			volume.SetLabels(labels)
			volumes = append(volumes, volume)
		}
	}
	return volumes
}

// Issue returns the Secret that cert-manager writes for a Certificate.
func Issue(certificate *object.Object) *object.Object {
	spec := object.As[upstream.CertificateSpec](certificate.Object["spec"])
	template := x509.Certificate{
		Subject:  pkix.Name{CommonName: spec.CommonName, Organization: spec.Subject.Organizations, OrganizationalUnit: spec.Subject.OrganizationalUnits},
		DNSNames: spec.DNSNames,
	}
	for _, usage := range spec.Usages {
		if extended, ok := map[string]x509.ExtKeyUsage{"server auth": x509.ExtKeyUsageServerAuth, "client auth": x509.ExtKeyUsageClientAuth}[usage]; ok {
			template.ExtKeyUsage = append(template.ExtKeyUsage, extended)
		}
	}
	issued := CA.Issue(template)
	key := issued.TraditionalKey()
	if spec.PrivateKey.Encoding == "PKCS8" {
		key = issued.Key()
	}
	secret := issued.Secret(certificate.GetNamespace()+"/"+spec.SecretName, "tls.key", key)
	secret.SetAnnotations(map[string]string{"cert-manager.io/certificate-name": certificate.GetName()})
	return secret
}

// ReadyCondition is a patch that marks an object Ready.
const ReadyCondition = `status: {conditions: [{type: Ready, status: "True", reason: Ready, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]}`

// ProductionSecrets are those that the production example names.
func ProductionSecrets(namespace string) []*object.Object {
	return []*object.Object{
		object.Secret(namespace+"/evidence-admin-credentials", "username", "admin", "password", "supplied-admin-password"),
		object.Secret(namespace+"/evidence-dashboards-credentials", "username", "kibanaserver", "password", "supplied-dashboards-password"),
		object.Secret(namespace+"/snapshot-credentials", "accessKey", "supplied-access-key", "secretKey", "supplied-secret-key"),
		CA.Named("opensearch-admin").Secret(namespace + "/evidence-admin-tls"),
	}
}
