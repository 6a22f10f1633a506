package cluster

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/functionopensearch/function-opensearch/internal/compose"
)

const (
	plainPort  = 80
	securePort = 443
)

// publicAddresses leave out private, shared and link-local ranges, where the
// cloud's metadata service and other tenants are.
var publicAddresses = []peer{
	{IPBlock: &networkingv1.IPBlock{CIDR: "0.0.0.0/0", Except: []string{"10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16"}}},
	{IPBlock: &networkingv1.IPBlock{CIDR: "2000::/3"}},
}

// destination is a server that the nodes must reach. Its host is empty for an
// official download.
type destination struct {
	host string
	port int32
}

func destinationOf(location string) destination {
	parsed := parseURL(location)
	d := destination{parsed.Hostname(), securePort}
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); err == nil && port > 0 {
		d.port = int32(port)
	} else if parsed.Scheme == "http" {
		d.port = plainPort
	}
	return d
}

func (m *model) pluginServers() []destination {
	var servers []destination
	for _, download := range m.downloads() {
		servers = append(servers, destinationOf(download))
	}
	return servers
}

func (m *model) objectStores() []destination {
	var stores []destination
	for _, b := range m.buckets() {
		stores = append(stores, destinationOf(string(b.Endpoint)))
	}
	return stores
}

func (m *model) downloadsAllowed() bool {
	policy := m.spec.NetworkPolicy
	if policy.AllowPluginDownloads != nil {
		return *policy.AllowPluginDownloads
	}
	return len(policy.EgressCIDRs) == 0
}

func (m *model) publicPorts() []int32 {
	var needed []destination
	if m.downloadsAllowed() {
		needed = m.pluginServers()
	}
	if len(m.spec.NetworkPolicy.EgressCIDRs) == 0 {
		needed = append(needed, m.objectStores()...)
		// Workload identity trades its token for keys at the cloud's own service.
		if slices.ContainsFunc(m.buckets(), func(b bucket) bool { return b.CredentialsSecret.Name == "" }) {
			needed = append(needed, destination{port: securePort})
		}
	}
	numbers := make([]int32, len(needed))
	for i, d := range needed {
		numbers[i] = d.port
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func (m *model) outsideRules() []egressRule {
	var rules []egressRule
	var listed []peer
	for _, labels := range m.spec.NetworkPolicy.EgressNamespaceLabels {
		listed = append(listed, namespaces(compose.Convert(labels)))
	}
	if listed = append(listed, ranges(m.spec.NetworkPolicy.EgressCIDRs)...); len(listed) > 0 {
		rules = append(rules, egressRule{To: listed})
	}
	if numbers := m.publicPorts(); len(numbers) > 0 {
		rules = append(rules, egressRule{To: publicAddresses, Ports: tcp(numbers...)})
	}
	return rules
}

// egressRisks says what the policy may block. A name's address cannot be known
// here, so these are warnings.
func (m *model) egressRisks() []string {
	policy := m.spec.NetworkPolicy
	if !isTrue(policy.Enabled) || slices.Contains(policy.EgressCIDRs, "0.0.0.0/0") {
		return nil
	}
	var risks []string
	if downloads := m.downloads(); len(downloads) > 0 && !m.downloadsAllowed() {
		risks = append(risks, fmt.Sprintf("The NetworkPolicy may block the plugin downloads that every node makes at start (%s), and then no node starts. "+
			"Set networkPolicy.allowPluginDownloads to true, or make sure that egressCidrs covers their servers.", pluginNames(downloads)))
	}
	open := m.publicPorts()
	for _, store := range m.objectStores() {
		if !slices.Contains(open, store.port) {
			risks = append(risks, fmt.Sprintf("The NetworkPolicy may block the S3 endpoint %s. Make sure that networkPolicy.egressCidrs covers it.", store.host))
		}
	}
	for _, d := range slices.Concat(m.pluginServers(), m.objectStores()) {
		if len(policy.EgressCIDRs)+len(policy.EgressNamespaceLabels) == 0 && m.looksPrivate(d.host) {
			risks = append(risks, fmt.Sprintf("The NetworkPolicy blocks private addresses, and %s looks like one. Add it to networkPolicy.egressNamespaceLabels or egressCidrs.", d.host))
		}
	}
	return slices.Compact(risks)
}

// pluginNames leaves out a URL's query, which may hold a token.
func pluginNames(downloads []string) string {
	names := make([]string, len(downloads))
	for i, download := range downloads {
		path, _, _ := strings.Cut(download, "?")
		names[i] = path[strings.LastIndex(path, "/")+1:]
	}
	return listed(names)
}

func (m *model) looksPrivate(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsPrivate()
	}
	return host != "" && (!strings.Contains(host, ".") || slices.ContainsFunc([]string{"svc", m.domain, "local", "internal"}, func(domain string) bool { return inDomain(host, domain) }))
}
