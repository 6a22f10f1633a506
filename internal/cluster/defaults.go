package cluster

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

const (
	defaultVersion = "3.5.0"
	defaultNodes   = 3
	defaultKeep    = 14
	latestSnapshot = "latest"
)

func (c *composer) applyDefaults() {
	production := c.production()
	defaults := v1alpha1.ClusterSpec{
		Lifecycle:          v1alpha1.OwnedDelete,
		Profile:            v1alpha1.Development,
		Version:            defaultVersion,
		Nodes:              new(int32(defaultNodes)),
		Roles:              []v1alpha1.Role{v1alpha1.RoleManager, v1alpha1.RoleData, v1alpha1.RoleIngest},
		PoolName:           "nodes",
		TLS:                v1alpha1.TLS{Source: v1alpha1.TLSGenerated},
		NetworkPolicy:      v1alpha1.NetworkPolicy{Enabled: &production},
		Placement:          v1alpha1.Placement{SpreadAcrossZones: &production},
		DeletionProtection: &production,
		PodSecurity:        v1alpha1.Baseline,
	}
	resources := sized("500m", "2Gi")
	if c.team != "" {
		defaults.Lifecycle = v1alpha1.ExternalRetain
	}
	if production {
		resources = sized("1", "4Gi")
		defaults.PodSecurity = v1alpha1.Privileged
		defaults.PodDisruptionBudget.MaxUnavailable = new(intstr.FromInt32(1))
	}
	if c.operatorRestricted() && (c.past.cluster == nil || c.past.ranRestricted()) {
		defaults.PodSecurity = v1alpha1.Restricted
	}
	if c.hasDashboards() {
		defaults.Dashboards.Replicas = new(int32(1))
		c.spec.Dashboards.Resources = completed(c.spec.Dashboards.Resources, sized("200m", "1Gi"))
	}
	if c.spec.TLS.Source == v1alpha1.TLSCertManager {
		defaults.TLS.IssuerKind, defaults.TLS.IssuerGroup = "ClusterIssuer", "cert-manager.io"
	}
	if c.issuesAdminCertificate() {
		defaults.TLS.SecretName, defaults.TLS.AdminSecretName = v1alpha1.ObjectName(c.child("http-tls")), v1alpha1.ObjectName(c.child("admin-tls"))
	}
	c.spec = overlaid(defaults, c.spec)
	c.spec.Resources = completed(c.spec.Resources, resources)
	c.applyBackupDefaults()
}

func sized(cpu string, memory v1alpha1.Size) v1alpha1.Resources {
	return v1alpha1.Resources{Requests: v1alpha1.Amounts{CPU: new(intstr.FromString(cpu)), Memory: memory}, Limits: v1alpha1.Amounts{Memory: memory}}
}

// completed fills what own leaves out. Memory is inherited only as a pair: the
// heap follows the request, so a lone limit must move the request too.
func completed(own, fallback v1alpha1.Resources) v1alpha1.Resources {
	own.Requests.Memory = cmp.Or(own.Requests.Memory, own.Limits.Memory)
	own.Limits.Memory = cmp.Or(own.Limits.Memory, own.Requests.Memory)
	result := overlaid(fallback, own)
	if result.Limits.CPU != nil && millicores(result.Requests.CPU) > millicores(result.Limits.CPU) {
		if own.Requests.CPU == nil {
			result.Requests.CPU = result.Limits.CPU
		} else if own.Limits.CPU == nil {
			result.Limits.CPU = result.Requests.CPU
		}
	}
	return result
}

func (c *composer) applyBackupDefaults() {
	snapshots := &c.spec.Snapshots
	if c.spec.Restore != nil {
		restore := *c.spec.Restore
		restore.Bucket = c.completedBucket(overlaid(snapshots.Bucket, restore.Bucket))
		restore.Snapshot = cmp.Or(restore.Snapshot, latestSnapshot)
		c.spec.Restore = &restore
	}
	if c.hasSnapshots() {
		snapshots.Bucket = c.completedBucket(snapshots.Bucket)
		snapshots.Repository = cmp.Or(snapshots.Repository, "snapshots")
	}
	if c.hasSchedule() {
		snapshots.Keep = cmp.Or(snapshots.Keep, new(int32(defaultKeep)))
	}
}

var awsRegion = regexp.MustCompile(`\b[a-z]{2}(-[a-z]+){1,2}-[0-9]\b`)

// completedBucket always sets a region and an endpoint: since 2.9 the S3 plugin
// is reported to fail with only one of them.
func (c *composer) completedBucket(bucket v1alpha1.Bucket) v1alpha1.Bucket {
	host := parseURL(string(bucket.Endpoint)).Hostname()
	onAWS := host == "" || strings.HasSuffix(strings.TrimSuffix(host, ".cn"), ".amazonaws.com")
	if onAWS {
		bucket.Region = cmp.Or(bucket.Region, awsRegion.FindString(strings.Replace(host, "s3-", "s3.", 1)))
	}
	bucket.Region = cmp.Or(bucket.Region, "us-east-1")
	endpoint := "https://s3." + bucket.Region + ".amazonaws.com"
	if strings.HasPrefix(bucket.Region, "cn-") {
		endpoint += ".cn"
	}
	return overlaid(v1alpha1.Bucket{
		BasePath:       c.namespace + "/" + c.name,
		CredentialKeys: v1alpha1.CredentialKeys{AccessKey: "accessKey", SecretKey: "secretKey"},
		Endpoint:       v1alpha1.URL(endpoint),
		PathStyle:      new(!onAWS),
	}, bucket)
}

// parseURL returns an empty URL for one that cannot be read.
func parseURL(text string) *url.URL {
	parsed, err := url.Parse(text)
	if err != nil {
		return &url.URL{}
	}
	return parsed
}
