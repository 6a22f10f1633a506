package cluster

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// quantity returns zero for text that is unset or unreadable.
func quantity[S ~string](text S) resource.Quantity {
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

func bytesOf(size v1alpha1.Size) int64 {
	q := quantity(size)
	// Value would overflow where this saturates.
	return int64(min(q.AsApproximateFloat64(), 1<<62))
}

func millicores(cpu *intstr.IntOrString) int64 {
	if cpu == nil {
		return 0
	}
	q := quantity(cpu.String())
	return q.MilliValue()
}

func sameQuantity(a, b string) bool {
	q := quantity(a)
	return !q.IsZero() && q.Equal(quantity(b))
}

// canonicalSize spells a size as the operator writes it back.
func canonicalSize(size v1alpha1.Size) string {
	q := quantity(size)
	return resource.NewQuantity(q.Value(), q.Format).String()
}

func requirements(r v1alpha1.Resources) upstream.Resources {
	return upstream.Resources{Requests: resourceList(r.Requests), Limits: resourceList(r.Limits)}
}

func resourceList(amounts v1alpha1.Amounts) map[corev1.ResourceName]string {
	list := map[corev1.ResourceName]string{}
	if amounts.CPU != nil {
		list[corev1.ResourceCPU] = new(quantity(amounts.CPU.String())).String()
	}
	if amounts.Memory != "" {
		list[corev1.ResourceMemory] = canonicalSize(amounts.Memory)
	}
	if amounts.EphemeralStorage != "" {
		list[corev1.ResourceEphemeralStorage] = canonicalSize(amounts.EphemeralStorage)
	}
	return list
}

func forContainer(r upstream.Resources) corev1.ResourceRequirements {
	parsed := func(amounts map[corev1.ResourceName]string) corev1.ResourceList {
		list := corev1.ResourceList{}
		for name, amount := range amounts {
			list[name] = quantity(amount)
		}
		return list
	}
	return corev1.ResourceRequirements{Requests: parsed(r.Requests), Limits: parsed(r.Limits)}
}

// helperResources are for init containers and Jobs. Some of them run a JVM.
func (m *model) helperResources() upstream.Resources {
	return m.likeNodes(sized("100m", "512Mi"))
}

// likeNodes adds a CPU limit where the nodes have one, as a quota may demand.
func (m *model) likeNodes(r v1alpha1.Resources) upstream.Resources {
	if limit := m.spec.Resources.Limits.CPU; limit != nil {
		r.Limits.CPU = limit
		if millicores(limit) < millicores(r.Requests.CPU) {
			r.Requests.CPU = limit
		}
	}
	return requirements(r)
}
