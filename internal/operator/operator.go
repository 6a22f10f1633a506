// Package operator composes an installation of the OpenSearch operator, and a
// bootstrap that refers to one.
package operator

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/schema"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Keys of composed resources. They are API: renaming one deletes its resource.
const (
	keyNamespace      = "namespace"
	keyNamespaceUsage = "namespace-usage"
	keyRepository     = "helm-repository"
	keyRelease        = "helm-release"
	keyOperatorGroup  = "operator-group"
	keySubscription   = "subscription"
	keyInstallation   = "installation"
)

const (
	chartName         = "opensearch-operator"
	defaultRepository = "https://opensearch-project.github.io/opensearch-k8s-operator/"
)

// wanted is the installation that an XR asks for.
type wanted struct {
	name, namespace string
	// own is the spec as the XR has it, and spec has the defaults too.
	own, spec v1alpha1.OperatorSpec
	env       v1beta1.Environment
	// running is nil until the operator has been handed to its installer.
	running *settings
}

// Compose answers a call for an XOpenSearchOperator.
func Compose(look *compose.Request) compose.Result {
	w, r := &wanted{name: look.XR.Metadata.Name, env: look.Input.Environment}, &compose.Report{}
	malformed := slices.Concat(look.Problems, schema.Operator.Decode("spec", look.Spec, &w.own))
	w.resolve(look)
	w.validate(r)
	w.guard(look, r)

	plan := compose.Plan{Durable: []string{keyNamespace, keyRelease, keySubscription}, Pulse: keyRepository}
	switch r.Problems = malformed.Then(r.Problems); {
	case len(r.Problems) > 0:
	case w.usesOLM():
		plan.Items, plan.Pulse = append(w.namespaceItem(), w.olmItems(w.sharedGroup(look) == nil)...), keySubscription
	default:
		if w.needsCertManager() && (w.running == nil || !w.running.webhook) && !look.Serves(upstream.CertificateKind) {
			r.Fail(v1alpha1.ReasonCRDMissing, "The CRD %s is not installed. Install cert-manager, or set spec.webhook to false.", upstream.CertificateKind.CRD)
			r.Held = true
		}
		plan.Items = append(w.namespaceItem(), w.fluxItems(look.Observed, w.installsCRDs(look))...)
	}
	version := w.assess(look, r)
	plan.Report, plan.Serving = *r, fmt.Sprintf("Version %s runs in namespace %s.", version, w.namespace)

	result := look.Conclude(plan)
	status := v1alpha1.OperatorStatus{Summary: result.Summary, Version: version, Running: upstream.ReadInstallation(look.XR).Status.Running}
	if w.running != nil {
		status.Running = &w.running.OperatorScope
	}
	result.Status = status
	return result
}

func (w *wanted) resolve(look *compose.Request) {
	s := w.own
	s.Namespace = cmp.Or(s.Namespace, upstream.DefaultOperatorNamespace)
	s.CreateNamespace = cmp.Or(s.CreateNamespace, new(true))
	s.RepositoryURL = cmp.Or(s.RepositoryURL, defaultRepository)
	s.RepositoryName = cmp.Or(s.RepositoryName, v1alpha1.DNSLabel(w.name))
	s.RepositoryNamespace = cmp.Or(s.RepositoryNamespace, s.Namespace)
	s.Webhook = cmp.Or(s.Webhook, new(false))
	s.WatchNamespaces = slices.Compact(slices.Sorted(slices.Values(s.WatchNamespaces)))
	s.PodSecurity = cmp.Or(s.PodSecurity, v1alpha1.Baseline)
	s.Installer = cmp.Or(s.Installer, v1alpha1.InstallerFlux)
	s.OLM.CatalogSource = cmp.Or(s.OLM.CatalogSource, "operatorhubio-catalog")
	s.OLM.CatalogNamespace = cmp.Or(s.OLM.CatalogNamespace, "olm")
	s.OLM.Package = cmp.Or(s.OLM.Package, chartName)
	s.OLM.Channel = cmp.Or(s.OLM.Channel, "stable")
	s.OLM.InstallPlanApproval = cmp.Or(s.OLM.InstallPlanApproval, "Automatic")
	w.spec, w.namespace = s, string(s.Namespace)
	if s.Version == "" && !w.usesOLM() {
		w.spec.Version = cmp.Or(w.installedChart(look), upstream.StableChart)
	}
}

func (w *wanted) usesOLM() bool { return w.spec.Installer == v1alpha1.InstallerOLM }

func (w *wanted) restricted() bool { return w.spec.PodSecurity == v1alpha1.Restricted }

func (w *wanted) watched() []string { return compose.Strings(w.spec.WatchNamespaces) }

func (w *wanted) namespaceItem() []compose.Item {
	if !*w.spec.CreateNamespace {
		return nil
	}
	return []compose.Item{{
		Key: keyNamespace, Ref: compose.Namespace.Named("", w.namespace),
		Labels: map[string]string{compose.EnforceLabel: string(w.spec.PodSecurity)},
		Field:  "spec.createNamespace", Remedy: "set createNamespace to false to run in it without owning it, or choose another namespace",
	}}
}

// assess adds the installer's findings, and returns the deployed version.
func (w *wanted) assess(look *compose.Request, r *compose.Report) string {
	if w.runsOnOLM(look.Observed) {
		return w.assessSubscription(look, r)
	}
	return w.assessRelease(look, r)
}
