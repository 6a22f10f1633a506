package network

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Outside is what the nodes fetch from beyond Kubernetes.
type Outside struct {
	// Downloads are plugins, by URL or official name. Stores are URLs, or empty for a cloud's own service.
	Downloads, Stores []string
	// Provider is the URL of the one that signs people in, if any.
	Provider string
}

// services are what must be reached whether or not plugins may be downloaded.
func (o Outside) services() []string {
	if o.Provider == "" {
		return o.Stores
	}
	return append(slices.Clone(o.Stores), o.Provider)
}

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
	parsed := model.ParseURL(location)
	d := destination{parsed.Hostname(), securePort}
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); err == nil && port > 0 {
		d.port = int32(port)
	} else if parsed.Scheme == "http" {
		d.port = plainPort
	}
	return d
}

func downloadsAllowed(want *model.Cluster) bool {
	policy := want.Spec.NetworkPolicy
	if policy.AllowPluginDownloads != nil {
		return *policy.AllowPluginDownloads
	}
	return len(policy.EgressCIDRs) == 0
}

func publicPorts(want *model.Cluster, outside Outside) []int32 {
	var needed []string
	if downloadsAllowed(want) {
		needed = outside.Downloads
	}
	if len(want.Spec.NetworkPolicy.EgressCIDRs) == 0 {
		needed = slices.Concat(needed, outside.services())
	}
	numbers := make([]int32, len(needed))
	for i, location := range needed {
		numbers[i] = destinationOf(location).port
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func outsideRules(want *model.Cluster, outside Outside) []egressRule {
	var rules []egressRule
	var listed []peer
	for _, labels := range want.Spec.NetworkPolicy.EgressNamespaceLabels {
		listed = append(listed, namespaces(compose.Convert(labels)))
	}
	if listed = append(listed, ranges(want.Spec.NetworkPolicy.EgressCIDRs)...); len(listed) > 0 {
		rules = append(rules, egressRule{To: listed})
	}
	if numbers := publicPorts(want, outside); len(numbers) > 0 {
		rules = append(rules, egressRule{To: publicAddresses, Ports: tcp(numbers...)})
	}
	return rules
}

// Risks says what the policy may block. A name's address cannot be known
// here, so these are warnings.
func Risks(want *model.Cluster, outside Outside) []string {
	policy := want.Spec.NetworkPolicy
	if !model.IsTrue(policy.Enabled) || slices.Contains(policy.EgressCIDRs, "0.0.0.0/0") {
		return nil
	}
	var risks []string
	if downloads := outside.Downloads; len(downloads) > 0 && !downloadsAllowed(want) {
		risks = append(risks, fmt.Sprintf("The NetworkPolicy may block the plugin downloads that every node makes at start (%s), and then no node starts. "+
			"Set networkPolicy.allowPluginDownloads to true, or make sure that egressCidrs covers their servers.", pluginNames(downloads)))
	}
	open := publicPorts(want, outside)
	for _, location := range outside.Stores {
		if store := destinationOf(location); location != "" && !slices.Contains(open, store.port) {
			risks = append(risks, fmt.Sprintf("The NetworkPolicy may block the S3 endpoint %s. Make sure that networkPolicy.egressCidrs covers it.", store.host))
		}
	}
	// Dashboards gets no port that downloads have opened.
	if outside.Provider != "" && len(policy.EgressCIDRs) > 0 && !covered(policy.EgressCIDRs, destinationOf(outside.Provider).host) {
		risks = append(risks, fmt.Sprintf("The NetworkPolicy may block the provider %s, and then no token is taken. Make sure that networkPolicy.egressCidrs covers it.", destinationOf(outside.Provider).host))
	}
	for _, location := range slices.Concat(outside.Downloads, outside.services()) {
		if d := destinationOf(location); len(policy.EgressCIDRs)+len(policy.EgressNamespaceLabels) == 0 && looksPrivate(want, d.host) {
			risks = append(risks, fmt.Sprintf("The NetworkPolicy blocks private addresses, and %s looks like one. Add it to networkPolicy.egressNamespaceLabels or egressCidrs.", d.host))
		}
	}
	return slices.Compact(risks)
}

func covered(cidrs []v1alpha1.CIDR, host string) bool {
	address, _ := netip.ParseAddr(host)
	return slices.ContainsFunc(cidrs, func(cidr v1alpha1.CIDR) bool {
		prefix, _ := netip.ParsePrefix(string(cidr))
		return prefix.Contains(address)
	})
}

// pluginNames leaves out a URL's query, which may hold a token.
func pluginNames(downloads []string) string {
	names := make([]string, len(downloads))
	for i, download := range downloads {
		path, _, _ := strings.Cut(download, "?")
		names[i] = path[strings.LastIndex(path, "/")+1:]
	}
	return model.Listed(names)
}

func looksPrivate(want *model.Cluster, host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsPrivate()
	}
	return host != "" && (!strings.Contains(host, ".") || slices.ContainsFunc([]string{"svc", want.Domain, "local", "internal"}, func(domain string) bool { return model.InDomain(host, domain) }))
}
