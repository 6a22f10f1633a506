package model

import (
	"net/netip"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// ValidateResources refuses amounts with which a pod could not start.
func ValidateResources(report *compose.Report, path string, r v1alpha1.Resources, leastMemory v1alpha1.Size) {
	path += ".resources"
	switch request := Bytes(r.Requests.Memory); {
	case request < Bytes(leastMemory):
		report.Refuse(path+".requests.memory", "%s is too little to start; use at least %s", r.Requests.Memory, leastMemory)
	case request > Bytes(r.Limits.Memory):
		report.Refuse(path+".limits.memory", "%s is below the request of %s; raise it, or set only one of the two", r.Limits.Memory, r.Requests.Memory)
	}
	switch request := Millicores(r.Requests.CPU); {
	case request == 0:
		report.Refuse(path+".requests.cpu", "must be above zero, such as \"500m\"")
	case r.Limits.CPU != nil && request > Millicores(r.Limits.CPU):
		report.Refuse(path+".limits.cpu", "%s is below the request of %s; raise it or remove it", r.Limits.CPU, r.Requests.CPU)
	}
	if limit := r.Limits.EphemeralStorage; limit != "" && Bytes(r.Requests.EphemeralStorage) > Bytes(limit) {
		report.Refuse(path+".limits.ephemeral-storage", "%s is below the request; raise it or remove it", limit)
	}
}

// ValidateCIDRs refuses ranges that Kubernetes would refuse, or read as others.
func ValidateCIDRs(r *compose.Report, path string, cidrs []v1alpha1.CIDR) {
	for i, cidr := range cidrs {
		prefix, err := netip.ParsePrefix(string(cidr))
		switch {
		case err != nil || prefix.Addr().Is4In6():
			r.Refuse(Indexed(path, i), "%q is not an address range; write one like \"10.0.0.0/8\"", cidr)
		case prefix.Masked().String() != string(cidr):
			r.Refuse(Indexed(path, i), "%q is not in canonical form; write the range as %q, or one address as \"%s/%d\"", cidr, prefix.Masked(), prefix.Addr(), prefix.Addr().BitLen())
		}
	}
}
