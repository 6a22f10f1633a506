package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

const maxQuotedBytes = 600

// Finding is one reason why a composite is not ready.
type Finding struct {
	Phase   v1alpha1.Phase
	Reason  v1alpha1.Reason
	Message string
}

// Findings are in order of importance within each phase.
type Findings []Finding

// Fail appends a finding that needs a person.
func (f *Findings) Fail(reason v1alpha1.Reason, format string, args ...any) {
	*f = append(*f, Finding{v1alpha1.PhaseFailed, reason, fmt.Sprintf(format, args...)})
}

// Wait appends a finding that time should settle.
func (f *Findings) Wait(reason v1alpha1.Reason, format string, args ...any) {
	*f = append(*f, Finding{v1alpha1.PhaseInstalling, reason, fmt.Sprintf(format, args...)})
}

// Failed reports whether any needs a person.
func (f *Findings) Failed() bool {
	return slices.ContainsFunc(*f, func(finding Finding) bool { return finding.Phase == v1alpha1.PhaseFailed })
}

// NeedCRD appends the finding that a kind's CRD is absent.
func (f *Findings) NeedCRD(kind Kind) {
	_, group, _ := strings.Cut(kind.CRD, ".")
	f.Fail(v1alpha1.ReasonCRDMissing, "The CRD %s is not installed, or does not serve %s. Install %s.", kind.CRD, kind.APIVersion, map[string]string{
		"cert-manager.io":           "cert-manager, or use another tls.source",
		"monitoring.coreos.com":     "the Prometheus Operator, or set monitoring to false",
		"gateway.networking.k8s.io": "Gateway API 1.4 or later, or use another type in expose",
		"opensearch.org":            "the OpenSearch operator: create an XOpenSearchOperator",
		"helm.toolkit.fluxcd.io":    "Flux 2.7 or later",
		"source.toolkit.fluxcd.io":  "Flux 2.7 or later",
		"operators.coreos.com":      "Operator Lifecycle Manager, or use installer flux",
		v1alpha1.Group:              "the XRD of " + v1alpha1.KindOperator,
	}[group])
}

// Quote fits another controller's message into one of ours.
func Quote(message string) string {
	if len(message) > maxQuotedBytes {
		message = strings.ToValidUTF8(message[:maxQuotedBytes], "") + "…"
	}
	if message = strings.TrimRight(strings.Join(strings.Fields(message), " "), "."); message == "" {
		return "no detail given"
	}
	return message
}
