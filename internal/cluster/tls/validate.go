// Package tls decides where the HTTP and admin certificates come from, and checks them.
package tls

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Default fills in what follows from the source.
func Default(want *model.Cluster) {
	defaults := v1alpha1.TLS{Source: v1alpha1.TLSGenerated}
	if want.Spec.TLS.Source == v1alpha1.TLSCertManager {
		defaults.IssuerKind, defaults.IssuerGroup = "ClusterIssuer", "cert-manager.io"
	}
	if issuesAdminCertificate(want) {
		defaults.SecretName, defaults.AdminSecretName = v1alpha1.ObjectName(want.Child("http-tls")), v1alpha1.ObjectName(want.Child("admin-tls"))
	}
	want.Spec.TLS = model.Overlaid(defaults, want.Spec.TLS)
}

func issuesAdminCertificate(want *model.Cluster) bool {
	return want.Spec.TLS.Source == v1alpha1.TLSCertManager && model.IsTrue(want.Spec.TLS.IssueAdminCertificate)
}

// Validate refuses fields that do not fit the source, and a server that would be an admin.
func Validate(want *model.Cluster) (r compose.Report) {
	tls, own := want.Spec.TLS, want.Own.TLS
	if tls.Source != v1alpha1.TLSCertManager {
		if own.IssuerName != "" || own.IssuerKind != "" || own.IssuerGroup != "" || model.IsTrue(own.IssueAdminCertificate) || len(own.DNSNames) > 0 {
			r.Refuse("spec.tls.source", "is %s, but issuerName, issuerKind, issuerGroup, dnsNames and issueAdminCertificate need cert-manager; change it or remove them", tls.Source)
		}
	} else if tls.IssuerName == "" {
		r.Refuse("spec.tls.issuerName", "is required for source cert-manager; set it to the name of a CA issuer")
	}
	if tls.Source == v1alpha1.TLSGenerated {
		if own.SecretName != "" || own.AdminSecretName != "" || own.AdminDN != nil {
			r.Refuse("spec.tls.source", "is generated, which does not use secretName, adminSecretName or adminDn; set it to secret or cert-manager, or remove them")
		}
		return r
	}

	if tls.SecretName == "" {
		r.Refuse("spec.tls.secretName", "is required for source %s; name the Secret that holds the HTTP certificate", tls.Source)
	}
	switch tls.AdminSecretName {
	case "":
		r.Refuse("spec.tls.adminSecretName", "is required for source %s; name the Secret that holds the admin certificate", tls.Source)
	case tls.SecretName:
		r.Refuse("spec.tls.adminSecretName", "is also secretName, but a server certificate must not double as the admin's; use a separate Secret")
	}
	switch {
	case issuesAdminCertificate(want) && own.AdminDN != nil:
		r.Refuse("spec.tls.adminDn", "is derived when issueAdminCertificate is true; remove it")
	case len(adminDN(want)) == 0:
		r.Refuse("spec.tls.adminDn", "is required for source %s; list the admin certificate's subject, such as [\"CN=admin\"]", tls.Source)
	}
	for i, dn := range adminDN(want) {
		subject := normalizedDN(dn)
		isNode := strings.HasPrefix(subject, "cn="+want.Name+"-") && strings.HasSuffix(subject, ",ou="+want.Name)
		isServer := tls.Source == v1alpha1.TLSCertManager && (subject == "cn="+want.Name || subject == "cn="+want.Child("dashboards"))
		if isNode || isServer {
			r.Refuse(model.Indexed("spec.tls.adminDn", i), "%q is the subject of one of the cluster's own certificates; give the admin another", dn)
		}
	}
	return r
}

// Breaches holds the issuer and the names to the platform's limits.
func Breaches(want *model.Cluster) (found model.Breaches) {
	tls, issuers := want.Spec.TLS, want.Input.Limits.Issuers
	// An issuer of another API group may be cluster-wide, whatever its kind.
	if model.IsTrue(tls.IssueAdminCertificate) && tls.Source != v1alpha1.TLSGenerated && (tls.IssuerKind != "Issuer" || tls.IssuerGroup != "" && tls.IssuerGroup != "cert-manager.io") {
		found.Borrow(v1beta1.AllowAdminCertificate, "spec.tls.issueAdminCertificate", "issuer "+string(tls.IssuerName), "would get a client certificate from an issuer that other namespaces trust")
	}
	if tls.Source != v1alpha1.TLSCertManager {
		return found
	}
	if issuers != nil && !slices.Contains(issuers, tls.IssuerName) {
		found.Add("spec.tls.issuerName", "issuer "+string(tls.IssuerName), "must be one of the platform's issuers: %s", model.Listed(issuers))
	}
	for i, name := range tls.DNSNames {
		found.Publish(want, model.Indexed("spec.tls.dnsNames", i), string(name))
	}
	return found
}

// Secrets lists those that hold certificates.
func Secrets(want *model.Cluster) []model.Secret {
	needs := []model.Secret{{Name: want.Child(suffixDashboardsTLS)}}
	if tls := want.Spec.TLS; tls.Source != v1alpha1.TLSGenerated {
		keys := []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey, model.CAKey}
		needs = append(needs, model.Secret{Name: string(tls.SecretName), Path: "spec.tls.secretName", Keys: keys}, model.Secret{Name: string(tls.AdminSecretName), Path: "spec.tls.adminSecretName", Keys: keys})
	}
	for _, issued := range certificateList(want) {
		if i := slices.IndexFunc(needs, func(need model.Secret) bool { return need.Path == issued.path }); i >= 0 {
			needs[i].IssuedBy = issued.ref
		}
	}
	return needs
}

// Guard looks before cert-manager writes a Secret, since it overwrites what has the name.
func Guard(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	for _, issued := range certificateList(want) {
		name := issued.spec.SecretName
		if name == "" || secretOf(base.Composed[issued.key]) == name {
			continue
		}
		if secret := look.Get(want.SecretRef(name)); secret != nil && secret.Metadata.Annotations["cert-manager.io/certificate-name"] != issued.ref.Name {
			r.Refuse(issued.path, "cert-manager would overwrite %s, which it did not issue for this cluster; use another name, or source secret to keep it", secret.Ref())
		}
	}
	return r
}

func secretOf(certificate *compose.Object) string {
	return compose.As[struct {
		Spec upstream.CertificateSpec `json:"spec"`
	}](certificate).Spec.SecretName
}
