package model

import (
	"fmt"
	"net/url"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Keys of the resources that hold data. Keys are API: renaming one deletes its resource.
const (
	KeyNamespace = "namespace"
	KeyCluster   = "cluster"
	KeyRecord    = "record"
)

// KeyConnection is that of the Secret with the admin's login.
const KeyConnection = "connection"

// Names derives every name from a cluster's own.
type Names struct{ Name, Namespace, Domain string }

// Identified is false for a spec that gives no usable name or namespace.
func (n Names) Identified() bool { return n.Name != "" && n.Namespace != "" }

// Child names an object of the cluster.
func (n Names) Child(suffix string) string { return n.Name + "-" + suffix }

// Ref refers to a Child.
func (n Names) Ref(kind compose.Kind, suffix string) compose.Ref {
	return kind.Named(n.Namespace, n.Child(suffix))
}

// SecretRef takes a whole name.
func (n Names) SecretRef(name string) compose.Ref { return compose.Secret.Named(n.Namespace, name) }

// SecretData looks up a Secret in the cluster's namespace.
func (n Names) SecretData(look *compose.Request, name string) map[string][]byte {
	return look.Get(n.SecretRef(name)).SecretData()
}

// ClusterRef refers to the OpenSearchCluster.
func (n Names) ClusterRef() compose.Ref { return upstream.ClusterKind.Named(n.Namespace, n.Name) }

// RecordRef refers to the Secret that outlives it.
func (n Names) RecordRef() compose.Ref { return n.Ref(compose.Secret, KeyRecord) }

// NamespaceRef refers to the Namespace.
func (n Names) NamespaceRef() compose.Ref { return compose.Namespace.Named("", n.Namespace) }

// SecurityJobRef refers to the operator's Job that uploads the logins.
func (n Names) SecurityJobRef() compose.Ref { return n.Ref(upstream.JobKind, "securityconfig-update") }

// AdminConnectionSecret holds the admin's login.
func (n Names) AdminConnectionSecret() string { return n.Child(KeyConnection) }

// ConnectionSecret holds the login of an account.
func (n Names) ConnectionSecret(account string) string { return n.Child(account + "-connection") }

// VolumeName is that of a node's claim.
func (n Names) VolumeName(pool string, ordinal int32) string {
	return fmt.Sprint("data-", n.Child(pool), "-", ordinal)
}

// NodeLabels select the nodes, and the bootstrap pod.
func (n Names) NodeLabels() map[string]string {
	return map[string]string{upstream.ClusterLabel: n.Name}
}

// NodeSelector leaves the bootstrap pod out.
func (n Names) NodeSelector() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: n.NodeLabels(), MatchExpressions: []metav1.LabelSelectorRequirement{{Key: upstream.PoolLabel, Operator: metav1.LabelSelectorOpExists}}}
}

// DashboardsLabels select its pods.
func (n Names) DashboardsLabels() map[string]string {
	return map[string]string{upstream.DashboardsLabel: n.Name}
}

// ServiceHost is the full DNS name of a Service.
func (n Names) ServiceHost(service string) string {
	return service + "." + n.Namespace + ".svc." + n.Domain
}

// Endpoint is the URL of the REST API.
func (n Names) Endpoint() string { return URL(n.ServiceHost(n.Name), upstream.HTTPPort) }

// URL always uses TLS.
func URL(host string, port int) string { return fmt.Sprintf("https://%s:%d", host, port) }

// ParseURL returns an empty URL for one that cannot be read.
func ParseURL(text string) *url.URL {
	parsed, err := url.Parse(text)
	if err != nil {
		return &url.URL{}
	}
	return parsed
}

// InDomain reports whether a name is a domain, or below it.
func InDomain(name, domain string) bool { return name == domain || strings.HasSuffix(name, "."+domain) }

// Indexed is the path of a list's item.
func Indexed(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }
