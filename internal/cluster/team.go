package cluster

import (
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
)

// teamBreaches lists what a claim or instance would borrow of the platform's
// rights. A value that the platform itself supplied borrows nothing.
func (c *composer) teamBreaches(spec v1alpha1.ClusterSpec) breaches {
	if c.team == "" {
		return nil
	}
	var found breaches
	if namespace := string(spec.Namespace); c.Claim != nil && namespace != "" && namespace != c.team && !c.Input.Claims.AllowOtherNamespaces {
		found.add("spec.namespace", "namespace "+namespace, "a claim may use only its own namespace, %s; remove the field, or ask the platform to set claims.allowOtherNamespaces", c.team)
	}
	var supplied []borrowing
	if isSet(c.platform) {
		supplied = c.borrowings(c.platform)
	}
	for _, b := range c.borrowings(spec) {
		if slices.Contains(c.Input.Claims.Allow, b.permission) || slices.ContainsFunc(supplied, b.same) {
			continue
		}
		found.add(b.path, string(b.permission)+" "+b.value, "%s; remove it, or ask the platform to add %q to claims.allow", b.risk, b.permission)
	}
	return found
}

// borrowing is a value that needs a permission.
type borrowing struct {
	permission        v1beta1.Permission
	path, value, risk string
}

func (b borrowing) same(other borrowing) bool {
	return b.permission == other.permission && b.value == other.value
}

func (c *composer) borrowings(spec v1alpha1.ClusterSpec) []borrowing {
	var found []borrowing
	add := func(permission v1beta1.Permission, path, value, risk string) {
		if value != "" {
			found = append(found, borrowing{permission, path, value, risk})
		}
	}
	add(v1beta1.AllowServiceAccount, "spec.serviceAccountName", string(spec.ServiceAccountName), "would run pods with that account's rights")
	add(v1beta1.AllowImage, "spec.image.name", string(spec.Image.Name), "would run an image that the platform has not chosen")
	for i, plugin := range spec.Plugins {
		if isURL(plugin) {
			add(v1beta1.AllowPluginURLs, indexed("spec.plugins", i), string(plugin), "would run code from a URL")
		}
	}
	for i, v := range spec.Env {
		if v.ValueFrom != nil {
			add(v1beta1.AllowEnvFrom, indexed("spec.env", i)+".valueFrom", toJSON(v), "would read other objects with the operator's rights")
		}
	}
	const preempts = "could evict other teams' pods"
	add(v1beta1.AllowPriorityClass, "spec.placement.priorityClassName", string(spec.Placement.PriorityClassName), preempts)
	for i, p := range spec.Pools {
		add(v1beta1.AllowPriorityClass, indexed("spec.pools", i)+".placement.priorityClassName", string(p.Placement.PriorityClassName), preempts)
	}
	for _, d := range allDoors(spec) {
		if d.Type != "" {
			add(v1beta1.AllowExpose, d.path, d.path+toJSON(d.Exposure), "would open the cluster to the outside")
		}
	}
	// An issuer of another API group may be cluster-wide, whatever its kind.
	if tls := spec.TLS; isTrue(tls.IssueAdminCertificate) && tls.Source != v1alpha1.TLSGenerated && (tls.IssuerKind != "Issuer" || tls.IssuerGroup != "" && tls.IssuerGroup != "cert-manager.io") {
		add(v1beta1.AllowAdminCertificate, "spec.tls.issueAdminCertificate", "issuer "+string(tls.IssuerName), "would get a client certificate from an issuer that other namespaces trust")
	}
	for _, name := range publicNames(spec) {
		if c.namesForeignService(name.value) {
			add(v1beta1.AllowForeignNames, name.path, name.value, name.value+" could name a Service of another namespace")
		}
	}
	basePaths := []located{{"spec.snapshots.basePath", spec.Snapshots.BasePath}}
	if spec.Restore != nil {
		basePaths = append(basePaths, located{"spec.restore.basePath", spec.Restore.BasePath})
	}
	for _, basePath := range basePaths {
		if c.namespace != "" && !strings.HasPrefix(basePath.value+"/", c.namespace+"/") {
			add(v1beta1.AllowForeignBasePath, basePath.path, basePath.value, "is not under "+c.namespace+"/, so it could be another namespace's backups")
		}
	}
	return found
}

// namesForeignService also covers the short forms that a pod's DNS search path
// completes: "service" and "service.namespace".
func (c *composer) namesForeignService(name string) bool {
	for _, own := range []string{c.namespace, c.namespace + ".svc", c.namespace + ".svc." + c.domain} {
		if strings.HasSuffix(name, "."+own) && (own != c.namespace || strings.Count(name, ".") == 1) {
			return false
		}
	}
	if inDomain(name, "svc") || inDomain(name, c.domain) {
		return true
	}
	return strings.Count(name, ".") < 2 && name != c.name && !inDomains(name, c.Input.Limits.Domains)
}
