package cluster

import (
	"fmt"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Keys of composed resources. They are API: renaming one deletes its resource.
const (
	keyNamespace             = "namespace"
	keyCluster               = "cluster"
	keyRecord                = "record"
	keyHTTPCertificate       = "http-certificate"
	keyAdminCertificate      = "admin-certificate"
	keyDashboardsCertificate = "dashboards-certificate"
	keyNetworkPolicy         = "network-policy"
	keyDashboardsPolicy      = "dashboards-network-policy"
	keyConnection            = "connection"
	keyOperatorUsage         = "operator-usage"
	keyProtection            = "protection"
	keyClaimProtection       = "claim-protection"
	keyNamespaceProtection   = "namespace-protection"
	keyAlerts                = "alerts"
	keySnapshotSchedule      = "snapshot-schedule"
	keyRestore               = "restore"
)

// Suffixes of the Secrets that we or the operator create.
const (
	suffixRecord             = "record"
	suffixConnection         = "connection"
	suffixAdminPassword      = "admin-password"
	suffixDashboardsPassword = "dashboards-password"
	suffixHTTPCert           = "http-cert"
	suffixAdminCert          = "admin-cert"
	suffixTransportCert      = "transport-cert"
	suffixDashboardsTLS      = "dashboards-tls"
	suffixCA                 = "ca"
	suffixSecurityConfig     = "security-config-generated"
)

const (
	// maxNameLength leaves room for "-securityconfig-update" in a label value.
	maxNameLength = 41
	// maxStatefulSetName leaves room for a revision hash in a label value.
	maxStatefulSetName = 52
	// maxKeystoreSecretName leaves room for "keystore-" in a volume's name.
	maxKeystoreSecretName = 54
)

var (
	// reservedPools would give a pool the name of another Service or pod.
	reservedPools = []string{"bootstrap", "discovery", "dashboards", "external", "dashboards-external"}
	// reservedSecrets would be overwritten, or deleted with the cluster.
	reservedSecrets = []string{
		suffixRecord, suffixConnection, suffixAdminPassword, suffixDashboardsPassword, suffixHTTPCert, suffixAdminCert,
		suffixTransportCert, suffixDashboardsTLS, suffixCA, suffixSecurityConfig, "dashboards-cert",
	}
)

// names derives every name from a cluster's own.
type names struct {
	name, namespace string
	domain          string
}

func (n names) child(suffix string) string { return n.name + "-" + suffix }

func (n names) ref(kind compose.Kind, suffix string) compose.Ref {
	return kind.Named(n.namespace, n.child(suffix))
}

func (n names) secretRef(name string) compose.Ref { return compose.Secret.Named(n.namespace, name) }

func (n names) clusterRef() compose.Ref { return upstream.ClusterKind.Named(n.namespace, n.name) }

func (n names) namespaceRef() compose.Ref { return compose.Namespace.Named("", n.namespace) }

func (n names) securityJobRef() compose.Ref { return n.ref(upstream.JobKind, "securityconfig-update") }

func (n names) connectionSecret(user string) string { return n.child(user + "-" + suffixConnection) }

func (n names) nodeLabels() map[string]string {
	return map[string]string{upstream.ClusterLabel: n.name}
}

func (n names) dashboardsLabels() map[string]string {
	return map[string]string{upstream.DashboardsLabel: n.name}
}

func (n names) serviceHost(service string) string {
	return service + "." + n.namespace + ".svc." + n.domain
}

func (n names) serviceNames(service string) []string {
	return []string{service, service + "." + n.namespace, service + "." + n.namespace + ".svc", n.serviceHost(service)}
}

func (n names) endpoint() string { return httpsURL(n.serviceHost(n.name), upstream.HTTPPort) }

func (n names) volumes() compose.Query {
	return upstream.VolumeClaimKind.Matching(n.namespace, n.nodeLabels())
}

func httpsURL(host string, port int) string { return fmt.Sprintf("https://%s:%d", host, port) }

func indexed(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }
