package operator

import (
	"cmp"
	"slices"
	"strings"

	olmv1 "github.com/operator-framework/api/pkg/operators/v1"
	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

type (
	operatorGroup struct {
		Spec olmv1.OperatorGroupSpec `json:"spec"`
	}
	subscription struct {
		Spec struct {
			Package string `json:"name"`
			Config  struct {
				Env []upstream.Named `json:"env"`
			} `json:"config"`
		} `json:"spec"`
		Status olm.SubscriptionStatus `json:"status"`
	}
	installPlan struct {
		Spec   olm.InstallPlanSpec `json:"spec"`
		Status struct {
			Phase   olm.InstallPlanPhase `json:"phase"`
			Message string               `json:"message"`
		} `json:"status"`
	}
	serviceVersion struct {
		Spec struct {
			Version string                        `json:"version"`
			CRDs    olm.CustomResourceDefinitions `json:"customresourcedefinitions"`
		} `json:"spec"`
		Status struct {
			Phase   olm.ClusterServiceVersionPhase `json:"phase"`
			Message string                         `json:"message"`
		} `json:"status"`
	}
)

func (c *composer) subscriptionRef() compose.Ref {
	return upstream.SubscriptionKind.Named(c.namespace, c.name)
}

func (c *composer) olmItems() []compose.Item {
	o := c.spec.OLM
	spec := olm.SubscriptionSpec{
		CatalogSource: string(o.CatalogSource), CatalogSourceNamespace: string(o.CatalogNamespace), Package: string(o.Package),
		Channel: o.Channel, StartingCSV: string(o.StartingCSV), InstallPlanApproval: olm.Approval(o.InstallPlanApproval),
	}
	var env []corev1.EnvVar
	if domain := c.Input.Environment.ClusterDomain; domain != "" {
		env = append(env, corev1.EnvVar{Name: "DNS_BASE", Value: string(domain)})
	}
	if c.restricted() {
		env = append(env, corev1.EnvVar{Name: skipInitContainer, Value: "true"})
	}
	if env != nil {
		spec.Config = &olm.SubscriptionConfig{Env: env}
	}
	var items []compose.Item
	if c.sharedGroup() == nil {
		items = append(items, compose.Item{
			Key: keyOperatorGroup, Ref: upstream.OperatorGroupKind.Named(c.namespace, c.name), Field: "metadata.name",
			Spec: olmv1.OperatorGroupSpec{TargetNamespaces: c.watched()},
		})
	}
	return append(items, compose.Item{Key: keySubscription, Ref: c.subscriptionRef(), Spec: spec, Field: "metadata.name"})
}

// sharedGroup is an OperatorGroup that the namespace already has. OLM fails
// every operator in a namespace with two.
func (c *composer) sharedGroup() *compose.Object {
	if *c.spec.CreateNamespace || c.Observed[keyOperatorGroup] != nil || !c.Serves(upstream.OperatorGroupKind) {
		return nil
	}
	for _, group := range c.List(upstream.OperatorGroupKind.Matching(c.namespace, nil)) {
		if !c.Owns(group) {
			return group
		}
	}
	return nil
}

func targetsOf(group *compose.Object) []string {
	return slices.Sorted(slices.Values(compose.As[operatorGroup](group).Spec.TargetNamespaces))
}

func (c *composer) guardSharedGroup() {
	if group := c.sharedGroup(); group != nil && !slices.Equal(targetsOf(group), c.watched()) {
		c.problems.Add("spec.watchNamespaces", "must match the targetNamespaces of %s, since a namespace can have only one; match them, or use another namespace", group.Ref())
	}
}

func (c *composer) assessSubscription() string {
	o := c.Observed[keySubscription]
	if o == nil {
		c.findings.Wait(v1alpha1.ReasonInstalling, "%s is being created.", c.subscriptionRef())
		return ""
	}
	status := compose.As[subscription](o).Status
	var csv *compose.Object
	if name := cmp.Or(status.InstalledCSV, status.CurrentCSV); name != "" && c.Serves(upstream.CSVKind) {
		csv = c.Get(upstream.CSVKind.Named(o.Metadata.Namespace, name))
	}
	bundle := compose.As[serviceVersion](csv)
	version, succeeded := "", bundle.Status.Phase == olm.CSVPhaseSucceeded
	if succeeded {
		version = bundle.Spec.Version
	}

	switch obstacles := c.subscriptionObstacles(o, status); {
	case csv != nil && !slices.ContainsFunc(bundle.Spec.CRDs.Owned, servesClusters):
		c.findings.Fail(v1alpha1.ReasonBundleIncompatible, "%s does not serve %s. Use a channel or catalog with operator 3.0 or later, or installer flux.", csv.Ref(), upstream.ClusterKind.APIVersion)
	case bundle.Status.Phase == olm.CSVPhaseFailed:
		c.findings.Fail(v1alpha1.ReasonSubscriptionFailed, "%s failed: %s. Describe it.", csv.Ref(), compose.Quote(bundle.Status.Message))
	case succeeded:
		for _, obstacle := range obstacles {
			c.warn("%s", obstacle.Message)
		}
	case len(obstacles) > 0:
		c.findings = append(c.findings, obstacles...)
	case csv != nil:
		c.findings.Wait(v1alpha1.ReasonInstalling, "%s is in phase %s: %s.", csv.Ref(), compose.Quote(string(bundle.Status.Phase)), compose.Quote(bundle.Status.Message))
	default:
		c.findings.Wait(v1alpha1.ReasonInstalling, "OLM is resolving %s. If this lasts, read its conditions.", o.Ref())
	}
	return version
}

func servesClusters(crd olm.CRDDescription) bool {
	return crd.Name == upstream.ClusterKind.CRD && crd.Version == "v1"
}

// subscriptionObstacles stop an install or an upgrade.
func (c *composer) subscriptionObstacles(o *compose.Object, status olm.SubscriptionStatus) compose.Findings {
	var found compose.Findings
	for _, failure := range []olm.SubscriptionConditionType{olm.SubscriptionResolutionFailed, olm.SubscriptionInstallPlanFailed, olm.SubscriptionBundleUnpackFailed} {
		if condition := o.Condition(string(failure)); condition.True() {
			found.Fail(v1alpha1.ReasonSubscriptionFailed, "%s failed: %s. Check the olm fields and the CatalogSource.", o.Ref(), compose.Quote(cmp.Or(condition.Message, condition.Reason)))
		}
	}
	if status.InstallPlanRef == nil || status.InstallPlanRef.Name == "" || !c.Serves(upstream.InstallPlanKind) {
		return found
	}
	ref := upstream.InstallPlanKind.Named(o.Metadata.Namespace, status.InstallPlanRef.Name)
	switch plan := compose.As[installPlan](c.Get(ref)); {
	case plan.Status.Phase == olm.InstallPlanPhaseFailed:
		found.Fail(v1alpha1.ReasonSubscriptionFailed, "%s failed: %s. Delete it to try again.", ref, compose.Quote(cmp.Or(plan.Status.Message, c.Get(ref).Condition("Installed").Message)))
	case plan.Status.Phase == olm.InstallPlanPhaseRequiresApproval && !plan.Spec.Approved:
		found.Wait(v1alpha1.ReasonApprovalRequired, `%s needs approval to install %s. Run: kubectl -n %s patch installplan %s --type merge -p '{"spec":{"approved":true}}'`,
			ref, compose.Quote(strings.Join(plan.Spec.ClusterServiceVersionNames, ", ")), ref.Namespace, ref.Name)
	}
	return found
}
