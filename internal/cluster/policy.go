package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// breach is one way in which a spec goes against the platform's input.
type breach struct {
	path, detail string
	// subject says what is at fault, whatever its place in a list.
	subject string
	// amount is how much of it there is, for a limit.
	amount int64
}

type breaches []breach

func (b *breaches) add(path, subject, format string, args ...any) {
	*b = append(*b, breach{path: path, subject: subject, detail: fmt.Sprintf(format, args...)})
}

func (b *breaches) addExcess(path, subject string, amount, limit int64, format string, args ...any) {
	if limit > 0 && amount > limit {
		*b = append(*b, breach{path, fmt.Sprintf(format, args...), subject, amount})
	}
}

// covers reports whether one of these is the same breach, and no smaller.
func (b breaches) covers(other breach) bool {
	return slices.ContainsFunc(b, func(own breach) bool { return own.subject == other.subject && own.amount >= other.amount })
}

// enforcePolicy refuses a change that breaches the input, and only warns of a
// breach that already runs: a platform's edit must not stop a cluster.
func (c *composer) enforcePolicy() {
	found := c.breachesOf(c.spec)
	if len(found) == 0 {
		return
	}
	var running breaches
	if c.past.applied != nil {
		running = c.breachesOf(c.past.applied.Spec)
	} else if c.Observed[keyCluster] != nil {
		running = c.breachesOf(overlaid(c.past.record.Spec, c.past.sticky()))
	}
	for _, b := range found {
		if running.covers(b) {
			c.warn("%s: %s. It keeps running, but could not be created so today.", b.path, b.detail)
		} else {
			c.problems.Add(b.path, "%s", b.detail)
		}
	}
}

func (c *composer) breachesOf(spec v1alpha1.ClusterSpec) breaches {
	return slices.Concat(c.fixedBreaches(spec), limitBreaches(c.Input.Limits, spec), c.teamBreaches(spec))
}

func (c *composer) fixedBreaches(spec v1alpha1.ClusterSpec) breaches {
	if !isSet(c.Input.Fixed) {
		return nil
	}
	var found breaches
	fixed, actual := leaves("spec", c.Input.Fixed), leaves("spec", spec)
	for _, path := range slices.Sorted(maps.Keys(fixed)) {
		if !sameLeaf(path, fixed[path], actual[path]) {
			found.add(path, path+actual[path], "the platform fixes this at %s; set it to that, or leave it out of a new cluster", compose.Quote(fixed[path]))
		}
	}
	return found
}

// sameLeaf compares two JSON values by what they mean.
func sameLeaf(path, a, b string) bool {
	if a == b {
		return true
	}
	switch path[strings.LastIndex(path, ".")+1:] {
	case "size", "diskSize", "memory", "cpu", "ephemeral-storage":
		return sameQuantity(strings.Trim(a, `"`), strings.Trim(b, `"`))
	case "roles":
		sorted := func(list string) []string {
			return slices.Sorted(strings.SplitSeq(strings.Trim(list, "[]"), ","))
		}
		return slices.Equal(sorted(a), sorted(b))
	}
	// An unset list is an empty one, and an unset flag is off.
	return b == "" && (a == "[]" || a == "false")
}

func limitBreaches(limits v1beta1.Limits, spec v1alpha1.ClusterSpec) breaches {
	if !isSet(limits) {
		return nil
	}
	var found breaches
	pools := poolsOf(spec)
	nodes := totalNodes(pools)
	found.addExcess("spec.nodes", "nodes", int64(nodes), int64(limits.MaxNodes), "%d nodes in all is more than the platform's limit of %d; use fewer", nodes, limits.MaxNodes)

	memory := func(path, subject string, r v1alpha1.Resources) {
		found.addExcess(path+".resources.limits.memory", "memory of "+subject, bytesOf(r.Limits.Memory), bytesOf(limits.MaxMemory),
			"%s is more than the platform's limit of %s; use less", r.Limits.Memory, limits.MaxMemory)
	}
	for _, p := range pools {
		memory(p.path, string(p.Name), p.Resources)
		found.addExcess(p.path+".storage.size", "storage of "+string(p.Name), bytesOf(p.Storage.Size), bytesOf(limits.MaxStorage),
			"%s is more than the platform's limit of %s; use less", p.Storage.Size, limits.MaxStorage)
		if class := p.Storage.StorageClassName; limits.StorageClasses != nil && !slices.Contains(limits.StorageClasses, class) {
			found.add(p.path+".storage.storageClassName", fmt.Sprint("class of ", p.Name, " ", class), "must be one of the platform's classes: %s", listed(limits.StorageClasses))
		}
	}
	if isTrue(spec.Dashboards.Enabled) {
		memory("spec.dashboards", "Dashboards", spec.Dashboards.Resources)
	}

	if limits.Versions != nil && !slices.ContainsFunc(limits.Versions, func(r v1beta1.VersionRange) bool { return inRange(spec.Version, r) }) {
		found.add("spec.version", "version "+string(spec.Version), "%s is not one of the platform's versions; use one of %s", spec.Version, listed(limits.Versions))
	}
	if tls := spec.TLS; limits.Issuers != nil && tls.Source == v1alpha1.TLSCertManager && !slices.Contains(limits.Issuers, tls.IssuerName) {
		found.add("spec.tls.issuerName", "issuer "+string(tls.IssuerName), "must be one of the platform's issuers: %s", listed(limits.Issuers))
	}
	for _, name := range publicNames(spec) {
		if limits.Domains != nil && !inDomains(name.value, limits.Domains) {
			found.add(name.path, "domain "+name.value, "%s is outside the platform's domains; use a name in %s", name.value, listed(limits.Domains))
		}
	}
	return found
}

func listed[S ~string](items []S) string {
	return compose.Quote(strings.Join(compose.Strings(items), ", "))
}

func inRange(v v1alpha1.Version, r v1beta1.VersionRange) bool {
	series, isSeries := strings.CutSuffix(string(r), "x")
	return string(v) == series || isSeries && strings.HasPrefix(string(v), series)
}

func inDomains(name string, domains []v1alpha1.Host) bool {
	return slices.ContainsFunc(domains, func(domain v1alpha1.Host) bool { return inDomain(name, string(domain)) })
}

func inDomain(name, domain string) bool { return name == domain || strings.HasSuffix(name, "."+domain) }

// located is a value with the field that it came from.
type located struct{ path, value string }

// publicNames lists the names that a spec puts in certificates and routes.
func publicNames(spec v1alpha1.ClusterSpec) []located {
	var names []located
	if spec.TLS.Source == v1alpha1.TLSCertManager {
		for i, name := range spec.TLS.DNSNames {
			names = append(names, located{indexed("spec.tls.dnsNames", i), string(name)})
		}
	}
	for _, d := range doorsOf(spec) {
		if d.Host != "" {
			names = append(names, located{d.path + ".host", string(d.Host)})
		}
	}
	return names
}
