// Package operator composes an installation of the OpenSearch operator, and a
// bootstrap that refers to one.
package operator

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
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

// composer carries one call through the stages of Compose.
type composer struct {
	*compose.Request

	name, namespace string
	// own is the spec as the XR has it, and spec has the defaults too.
	own, spec v1alpha1.OperatorSpec
	// running is nil until the operator has been handed to its installer.
	running *settings

	problems compose.Problems
	findings compose.Findings
	warnings []string
}

// Compose answers a call for an XOpenSearchOperator.
func Compose(r *compose.Request) compose.Result {
	c := &composer{Request: r, name: r.XR.Metadata.Name}
	malformed := slices.Concat(r.Problems, schema.Operator.Decode("spec", r.Spec, &c.own))

	c.resolve()
	c.validate()
	c.guard()

	plan := compose.Plan{Report: compose.Report{Problems: malformed.Then(c.problems)}, Durable: []string{keyNamespace, keyRelease, keySubscription}, Pulse: keyRepository}
	if c.usesOLM() {
		plan.Pulse = keySubscription
	}
	if len(plan.Problems) == 0 {
		plan.Items = c.build()
	}
	version := c.assess()
	plan.Findings, plan.Warnings, plan.Serving = c.findings, c.warnings, fmt.Sprintf("Version %s runs in namespace %s.", version, c.namespace)

	result := r.Conclude(plan)
	result.Status = v1alpha1.OperatorStatus{Summary: result.Summary, Version: version}
	return result
}

func (c *composer) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

func (c *composer) resolve() {
	s := c.own
	s.Namespace = cmp.Or(s.Namespace, upstream.DefaultOperatorNamespace)
	s.CreateNamespace = cmp.Or(s.CreateNamespace, new(true))
	s.RepositoryURL = cmp.Or(s.RepositoryURL, defaultRepository)
	s.RepositoryName = cmp.Or(s.RepositoryName, v1alpha1.DNSLabel(c.name))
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
	c.spec, c.namespace = s, string(s.Namespace)
	if s.Version == "" && !c.usesOLM() {
		c.spec.Version = cmp.Or(c.installedChart(), upstream.StableChart)
	}
}

func (c *composer) usesOLM() bool { return c.spec.Installer == v1alpha1.InstallerOLM }

func (c *composer) restricted() bool { return c.spec.PodSecurity == v1alpha1.Restricted }

func (c *composer) watched() []string { return compose.Strings(c.spec.WatchNamespaces) }

func (c *composer) build() []compose.Item {
	var items []compose.Item
	if *c.spec.CreateNamespace {
		items = append(items, compose.Item{
			Key: keyNamespace, Ref: compose.Namespace.Named("", c.namespace),
			Labels: map[string]string{compose.EnforceLabel: string(c.spec.PodSecurity)},
			Field:  "spec.createNamespace", Remedy: "set createNamespace to false to run in it without owning it, or choose another namespace",
		})
	}
	if c.usesOLM() {
		return append(items, c.olmItems()...)
	}
	return append(items, c.fluxItems()...)
}

// assess adds the installer's findings, and returns the deployed version.
func (c *composer) assess() string {
	if c.Observed[keySubscription] != nil || c.usesOLM() && c.Observed[keyRelease] == nil {
		return c.assessSubscription()
	}
	return c.assessRelease()
}
