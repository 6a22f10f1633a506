package tls

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Facts are what others need of the certificates.
type Facts struct {
	compose.Report
	model.Served

	// DashboardsSecret is empty where the operator generates that certificate.
	DashboardsSecret string
	// Digest changes with what Dashboards serves and trusts.
	Digest string

	server, admin material
}

// material is a TLS Secret.
type material struct {
	name  string
	data  map[string][]byte
	chain chain
}

func read(look *compose.Request, want *model.Cluster, secret string) material {
	data := want.SecretData(look, secret)
	return material{secret, data, parseChain(data[corev1.TLSCertKey])}
}

// complete leaves it to the check of Secrets to tell of a missing key.
func (x material) complete() bool {
	return len(x.data[corev1.TLSCertKey]) > 0 && len(x.data[corev1.TLSPrivateKeyKey]) > 0 && len(x.data[model.CAKey]) > 0
}

// Read only finds the certificates.
func Read(look *compose.Request, want *model.Cluster, base *model.Baseline) (f Facts) {
	f.HTTPSecret, f.AdminSecret, f.DashboardsSecret = httpSecret(want), adminSecret(want), dashboardsSecret(want)
	if want.Spec.TLS.Source != v1alpha1.TLSGenerated || base.Cluster != nil {
		f.server = read(look, want, f.HTTPSecret)
	}
	if want.Spec.TLS.Source != v1alpha1.TLSGenerated {
		f.admin = read(look, want, f.AdminSecret)
	}
	f.CA, f.Host = withoutKeys(f.server.data[model.CAKey]), certifiedName(want, f.server.chain)
	return f
}

// Check holds an edit until its certificates would work, and prepares those that it waits for.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline) Facts {
	f := Read(look, want, base)
	r := &f.Report
	checkServerNames(want, r, f.server.chain)
	if want.Spec.TLS.Source == v1alpha1.TLSGenerated {
		return f
	}

	if want.HasDashboards() && len(want.SecretData(look, f.DashboardsSecret)[corev1.TLSCertKey]) > 0 {
		f.Digest = model.Digest(string(want.SecretData(look, f.DashboardsSecret)[corev1.TLSCertKey]) + string(f.server.data[model.CAKey]))
	}
	checkCertificatesIssued(look, want, base, r)
	ofServer, ofAdmin, ofTrust := serverFault(want, f.server), adminFault(want, f.admin), ""
	if ofAdmin == "" && f.admin.complete() {
		ofTrust = trustFault(want, f.server, f.admin)
	}
	if ofServer != "" {
		r.Fail(v1alpha1.ReasonSecretInvalid, "%s, named by spec.tls.secretName, %s.", want.SecretRef(f.server.name), ofServer)
	}
	if ofAdmin+ofTrust != "" {
		r.Fail(v1alpha1.ReasonAdminCertificateInvalid, "The admin certificate in %s %s.", want.SecretRef(f.admin.name), ofAdmin+ofTrust)
	}
	r.Held = ofServer+ofAdmin+ofTrust != ""
	// A Certificate whose Secret is sound may be in use, so it waits with the rest of the edit.
	awaited := map[string]bool{keyHTTPCertificate: !f.server.complete() || ofServer+ofTrust != "", keyAdminCertificate: !f.admin.complete() || ofAdmin+ofTrust != ""}
	for _, issued := range certificateList(want) {
		if awaited[issued.key] {
			r.Prepared = append(r.Prepared, issued.item(base))
		}
	}
	return f
}

func checkCertificatesIssued(look *compose.Request, want *model.Cluster, base *model.Baseline, r *compose.Report) {
	for _, certificate := range certificateList(want) {
		observed := base.Composed[certificate.key]
		ready := observed.Condition("Ready")
		if ready.True() || observed == nil {
			continue
		}
		if issuer, known := issuerRef(want); known && look.Serves(issuer.Kind) && look.Missing(issuer) {
			r.Fail(v1alpha1.ReasonCertificateFailed, "%s is not issued, because %s does not exist. Create it, or correct spec.tls.issuerName and issuerKind.", certificate.ref, issuer)
		} else if issuing := observed.Condition("Issuing"); issuing.Status == "False" {
			r.Fail(v1alpha1.ReasonCertificateFailed, "%s is not issued: %s. Check issuer %s.", certificate.ref, compose.Quote(issuing.Message), want.Spec.TLS.IssuerName)
		} else {
			r.Wait(v1alpha1.ReasonWaitingForCertificate, "%s is not issued yet: %s. If this lasts, check issuer %s and the CertificateRequest.",
				certificate.ref, compose.Quote(ready.Message), want.Spec.TLS.IssuerName)
		}
	}
}

// issuerRef knows only cert-manager's own kinds: Crossplane may not be allowed
// to read others.
func issuerRef(want *model.Cluster) (ref compose.Ref, known bool) {
	tls := want.Spec.TLS
	ref = upstream.ClusterIssuerKind.Named("", string(tls.IssuerName))
	if tls.IssuerKind == upstream.IssuerKind.Name {
		ref = upstream.IssuerKind.Named(want.Namespace, string(tls.IssuerName))
	}
	return ref, tls.IssuerGroup == "cert-manager.io" && tls.IssuerKind == ref.Kind.Name
}

// checkServerNames warns only: the operator verifies no name, but applications do.
func checkServerNames(want *model.Cluster, r *compose.Report, served chain) {
	remedy := map[v1alpha1.TLSSource]string{
		v1alpha1.TLSSecret:    "Issue it again with that name.",
		v1alpha1.TLSGenerated: "Delete that Secret, and the operator issues it again.",
	}[want.Spec.TLS.Source]
	if remedy == "" || len(served) == 0 {
		return
	}
	hosts := []string{want.ServiceHost(want.Name)}
	for _, d := range want.Doors() {
		if d.Host != "" && (!d.ToDashboards() || dashboardsSecret(want) == httpSecret(want)) {
			hosts = append(hosts, string(d.Host))
		}
	}
	for _, host := range hosts {
		if !served.covers(host) {
			r.Warn("The certificate in %s does not name %s, so clients that verify it will refuse it. %s", want.SecretRef(httpSecret(want)), host, remedy)
		}
	}
}

func certifiedName(want *model.Cluster, served chain) string {
	host := want.ServiceHost(want.Name)
	if len(served) > 0 && !served.covers(host) {
		for _, name := range served[0].DNSNames {
			if name = strings.Replace(name, "*", want.Name, 1); !strings.ContainsAny(name, "$/@:?# ") {
				return name
			}
		}
	}
	return host
}
