package model

import (
	"cmp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Quantity returns zero for text that is unset or unreadable.
func Quantity[S ~string](text S) resource.Quantity {
	// A huge exponent takes seconds to parse, and others write some of these.
	const longest = 24
	if len(text) > longest || hasExponent(string(text)) {
		return resource.Quantity{}
	}
	q, _ := resource.ParseQuantity(string(text))
	return q
}

func hasExponent(text string) bool {
	for i := 0; i+2 < len(text); i++ {
		if text[i] == 'e' || text[i] == 'E' {
			return true
		}
	}
	return false
}

// Bytes rounds up, as Kubernetes does. It is zero for a size that is unset or unreadable.
func Bytes(size v1alpha1.Size) int64 {
	q := Quantity(size)
	if q.AsApproximateFloat64() > 1<<62 {
		return 1 << 62
	}
	return q.Value()
}

// Millicores is zero for an amount that is unset or unreadable.
func Millicores(cpu *intstr.IntOrString) int64 {
	if cpu == nil {
		return 0
	}
	q := Quantity(cpu.String())
	return q.MilliValue()
}

func sameQuantity(a, b string) bool {
	q := Quantity(a)
	return !q.IsZero() && q.Equal(Quantity(b))
}

// CanonicalSize has one spelling for each size, which the operator writes back as it is.
func CanonicalSize(size v1alpha1.Size) string {
	binary, decimal := resource.NewQuantity(Bytes(size), resource.BinarySI).String(), resource.NewQuantity(Bytes(size), resource.DecimalSI).String()
	if len(decimal) < len(binary) {
		return decimal
	}
	return binary
}

// Sized requests CPU and memory, and limits the memory.
func Sized(cpu string, memory v1alpha1.Size) v1alpha1.Resources {
	return v1alpha1.Resources{Requests: v1alpha1.Amounts{CPU: new(intstr.FromString(cpu)), Memory: memory}, Limits: v1alpha1.Amounts{Memory: memory}}
}

// Completed fills what own leaves out. Memory is inherited only as a pair: the
// heap follows the request, so a lone limit must move the request too.
func Completed(own, fallback v1alpha1.Resources) v1alpha1.Resources {
	own.Requests.Memory = cmp.Or(own.Requests.Memory, own.Limits.Memory)
	own.Limits.Memory = cmp.Or(own.Limits.Memory, own.Requests.Memory)
	result := Overlaid(fallback, own)
	if result.Limits.CPU != nil && Millicores(result.Requests.CPU) > Millicores(result.Limits.CPU) {
		if own.Requests.CPU == nil {
			result.Requests.CPU = result.Limits.CPU
		} else if own.Limits.CPU == nil {
			result.Limits.CPU = result.Requests.CPU
		}
	}
	return result
}

// layered lays a spec's resources over the platform's. A lone memory value sets
// both, unless the platform fixes the other. Either way, a pair that runs stays.
func layered(own, platform, fixed, running v1alpha1.Resources) v1alpha1.Resources {
	runs := func(r v1alpha1.Resources) bool {
		return r.Requests.Memory == running.Requests.Memory && r.Limits.Memory == running.Limits.Memory
	}
	if merged := Overlaid(platform, own); !runs(Completed(own, platform)) && (runs(merged) || fixed.Requests.Memory+fixed.Limits.Memory != "") {
		own.Requests.Memory, own.Limits.Memory = merged.Requests.Memory, merged.Limits.Memory
	}
	return Completed(own, platform)
}

// Requirements spells resources for the operator.
func Requirements(r v1alpha1.Resources) upstream.Resources {
	return upstream.Resources{Requests: resourceList(r.Requests), Limits: resourceList(r.Limits)}
}

func resourceList(amounts v1alpha1.Amounts) map[corev1.ResourceName]string {
	list := map[corev1.ResourceName]string{}
	if amounts.CPU != nil {
		list[corev1.ResourceCPU] = new(Quantity(amounts.CPU.String())).String()
	}
	if amounts.Memory != "" {
		list[corev1.ResourceMemory] = CanonicalSize(amounts.Memory)
	}
	if amounts.EphemeralStorage != "" {
		list[corev1.ResourceEphemeralStorage] = CanonicalSize(amounts.EphemeralStorage)
	}
	return list
}

// LikeNodes adds a CPU limit where the nodes have one, as a quota may demand.
func (c *Cluster) LikeNodes(r v1alpha1.Resources) upstream.Resources {
	if limit := c.Spec.Resources.Limits.CPU; limit != nil {
		r.Limits.CPU = limit
		if Millicores(limit) < Millicores(r.Requests.CPU) {
			r.Requests.CPU = limit
		}
	}
	return Requirements(r)
}

// HelperResources are for init containers and Jobs. Some of them run a JVM.
func (c *Cluster) HelperResources() upstream.Resources {
	return c.LikeNodes(Sized("100m", "512Mi"))
}

// MaxHeapMiB is the most at which the JVM still compresses its pointers.
const MaxHeapMiB = 31 << 10

// HalfInMiB is the heap that the operator gives for a memory request.
func HalfInMiB(request v1alpha1.Size) int64 { return Bytes(request) >> 21 }

// HeapMiB is the heap of each of a pool's nodes.
func (p Pool) HeapMiB() int64 {
	share, relative := strings.CutSuffix(cmp.Or(string(p.Heap), "50%"), "%")
	if !relative {
		return Bytes(v1alpha1.Size(p.Heap)) >> 20
	}
	percent, _ := strconv.ParseInt(share, 10, 8)
	return min(Bytes(p.Resources.Requests.Memory)>>20*percent/100, MaxHeapMiB)
}
