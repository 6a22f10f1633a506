package model

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
)

// Breach is one way in which a spec goes against the platform's input.
type Breach struct {
	Path, Detail string
	// Subject says what is at fault, whatever its place in a list.
	Subject string
	// Amount is how much of it there is, for a limit.
	Amount int64
	// Permission is set where only a team is bound, and says what frees it.
	Permission v1beta1.Permission
}

// Breaches are refused in an edit, and a warning in what already runs.
type Breaches []Breach

// Add appends a breach.
func (b *Breaches) Add(path, subject, format string, args ...any) {
	*b = append(*b, Breach{Path: path, Subject: subject, Detail: fmt.Sprintf(format, args...)})
}

// Limit appends a breach if a size is past a limit that is set.
func (b *Breaches) Limit(path, subject string, size, limit v1alpha1.Size) {
	if limit != "" && Bytes(size) > Bytes(limit) {
		*b = append(*b, Breach{Path: path, Subject: subject, Amount: Bytes(size), Detail: fmt.Sprintf("%s is more than the platform's limit of %s; use less", size, limit)})
	}
}

// LimitPod appends the breaches of one pod's resources.
func (b *Breaches) LimitPod(path, subject string, r v1alpha1.Resources, limits v1beta1.Limits) {
	b.Limit(path+".resources.limits.memory", "memory of "+subject, r.Limits.Memory, limits.MaxMemory)
	field, cpu := ".resources.requests.cpu", r.Requests.CPU
	if r.Limits.CPU != nil {
		field, cpu = ".resources.limits.cpu", r.Limits.CPU
	}
	if limits.MaxCPU != nil && Millicores(cpu) > Millicores(limits.MaxCPU) {
		*b = append(*b, Breach{Path: path + field, Subject: "CPU of " + subject, Amount: Millicores(cpu), Detail: fmt.Sprintf("%s is more than the platform's limit of %s; use less", cpu, limits.MaxCPU)})
	}
}

// LimitTotal appends a breach if all nodes' amounts, with some more bytes, are past a limit that is set.
func (b *Breaches) LimitTotal(want *Cluster, path, what string, limit v1alpha1.Size, more float64, each func(Pool) v1alpha1.Size) {
	// A float cannot overflow, and is exact up to 8Pi.
	total, leaving := more, ""
	for _, p := range want.Pools {
		if total += float64(p.Nodes+p.Leaving) * float64(Bytes(each(p))); p.Leaving > 0 {
			leaving = ", with the nodes that have yet to leave,"
		}
	}
	if amount := int64(min(total, 1<<62)); limit != "" && amount > Bytes(limit) {
		detail := fmt.Sprintf("%s of %s in all%s is more than the platform's limit of %s; use less, or fewer nodes", resource.NewQuantity(amount, resource.BinarySI), what, leaving, limit)
		*b = append(*b, Breach{Path: path, Subject: "total " + what, Amount: amount, Detail: detail})
	}
}

// Borrow appends a value, if it is set, that would borrow the platform's rights.
func (b *Breaches) Borrow(permission v1beta1.Permission, path, value, risk string) {
	if value != "" {
		detail := fmt.Sprintf("%s; change or remove it, or ask the platform to add %q to claims.allow", risk, permission)
		*b = append(*b, Breach{Path: path, Subject: string(permission) + " " + value, Detail: detail, Permission: permission})
	}
}

// Publish appends the breaches of a name that goes in a certificate or a route.
func (b *Breaches) Publish(want *Cluster, path, name string) {
	allowed := want.InDomains(name)
	if domains := want.Input.Limits.Domains; domains != nil && !allowed {
		b.Add(path, "domain "+name, "%s is outside the platform's domains; use a name in %s", name, Listed(domains))
	}
	// A pod's DNS search path completes "service" and "service.namespace".
	for _, own := range []string{want.Namespace, want.Namespace + ".svc", want.Namespace + ".svc." + want.Domain} {
		if strings.HasSuffix(name, "."+own) && (own != want.Namespace || strings.Count(name, ".") == 1) {
			return
		}
	}
	if InDomain(name, "svc") || InDomain(name, want.Domain) || strings.Count(name, ".") < 2 && name != want.Name && !allowed {
		b.Borrow(v1beta1.AllowForeignNames, path, name, name+" could name a Service of another namespace")
	}
}
