package upstream

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// DefaultOperatorNamespace is where the operator runs unless told otherwise.
const DefaultOperatorNamespace = "opensearch-operator-system"

// StableChart is the first chart whose operator is not an alpha release.
const StableChart = "3.0.14"

// MaxAlphaNodes is the most nodes whose certificates an alpha operator can store.
// It copies their Secret into an annotation, which holds 256 KiB.
const MaxAlphaNodes = 40

// IsAlphaChart reports whether a chart's operator has the faults of 3.0.0-alpha.
func IsAlphaChart(chart string) bool {
	v, err := version.ParseSemantic(chart)
	return err == nil && v.LessThan(version.MustParseSemantic(StableChart))
}

// Installation is an XOpenSearchOperator as other composites see it.
type Installation struct {
	*compose.Object `json:"-"`

	Spec   v1alpha1.OperatorScope  `json:"spec"`
	Status v1alpha1.OperatorStatus `json:"status"`
	// Runs is the spec only until something has been installed.
	Runs v1alpha1.OperatorScope `json:"-"`
}

// ReadInstallation decodes an XOpenSearchOperator.
func ReadInstallation(o *compose.Object) *Installation {
	i := compose.As[Installation](o)
	i.Spec.Namespace = cmp.Or(i.Spec.Namespace, DefaultOperatorNamespace)
	i.Object, i.Runs = o, *cmp.Or(i.Status.Running, &i.Spec)
	return &i
}

// Installations lists every installation, the one with the best right first:
// those that run, then the older.
func Installations(r *compose.Request) []*Installation {
	var all []*Installation
	for _, o := range r.List(InstallationKind.Matching("", nil)) {
		all = append(all, ReadInstallation(o))
	}
	slices.SortStableFunc(all, func(a, b *Installation) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Metadata.CreationTimestamp, b.Metadata.CreationTimestamp))
	})
	return all
}

func (i *Installation) rank() int {
	refused := i.Status.Reason == v1alpha1.ReasonSpecRefused
	switch {
	case i.Deployed() && !refused:
		return 0
	case i.Deployed():
		return 1
	case !refused:
		return 2
	default:
		return 3
	}
}

// Deployed reports whether some version of the operator has been installed.
func (i *Installation) Deployed() bool { return i.Status.Version != "" || i.Status.Ready }

// Alpha reports whether the operator is known to be an alpha release. OLM's
// versions are not those of the chart.
func (i *Installation) Alpha() bool {
	return i != nil && i.Runs.Installer != v1alpha1.InstallerOLM && IsAlphaChart(i.Status.Version)
}

// Restricted reports whether the operator is known to add no root container.
func (i *Installation) Restricted() bool {
	return i != nil && i.Runs.PodSecurity == v1alpha1.Restricted
}

// Watches reports whether a list of watched namespaces covers one. An empty
// list covers all.
func Watches(watched []string, namespace string) bool {
	return len(watched) == 0 || slices.Contains(watched, namespace)
}

// Working reports whether the operator runs. A refused edit does not stop it.
func (i *Installation) Working() bool {
	return !i.Terminating() && (i.Status.Ready || i.Deployed() && i.Status.Reason == v1alpha1.ReasonSpecRefused)
}

// InstallationsEstablished reports whether installations can be listed. It reads
// their XRD, which is far smaller than a CRD.
func InstallationsEstablished(r *compose.Request) bool {
	xrd := r.Get(XRDKind.Named("", InstallationKind.CRD))
	return xrd.Condition("Established").True() && !xrd.Terminating()
}
