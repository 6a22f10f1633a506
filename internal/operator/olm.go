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

func (w *wanted) subscriptionRef() compose.Ref {
	return upstream.SubscriptionKind.Named(w.namespace, w.name)
}

func (w *wanted) olmItems(ownGroup bool) []compose.Item {
	o := w.spec.OLM
	spec := olm.SubscriptionSpec{
		CatalogSource: string(o.CatalogSource), CatalogSourceNamespace: string(o.CatalogNamespace), Package: string(o.Package),
		Channel: o.Channel, StartingCSV: string(o.StartingCSV), InstallPlanApproval: olm.Approval(o.InstallPlanApproval),
	}
	var env []corev1.EnvVar
	if domain := w.env.ClusterDomain; domain != "" {
		env = append(env, corev1.EnvVar{Name: "DNS_BASE", Value: string(domain)})
	}
	if w.restricted() {
		env = append(env, corev1.EnvVar{Name: skipInitContainer, Value: "true"})
	}
	if env != nil {
		spec.Config = &olm.SubscriptionConfig{Env: env}
	}
	var items []compose.Item
	if ownGroup {
		items = append(items, compose.Item{
			Key: keyOperatorGroup, Ref: upstream.OperatorGroupKind.Named(w.namespace, w.name), Field: "metadata.name",
			Spec: olmv1.OperatorGroupSpec{TargetNamespaces: w.watched()},
		})
	}
	return append(items, compose.Item{Key: keySubscription, Ref: w.subscriptionRef(), Spec: spec, Field: "metadata.name"})
}

// sharedGroup is an OperatorGroup that the namespace already has. OLM fails
// every operator in a namespace with two.
func (w *wanted) sharedGroup(look *compose.Request) *compose.Object {
	if *w.spec.CreateNamespace {
		return nil
	}
	return foreignGroup(look, w.namespace)
}

func foreignGroup(look *compose.Request, namespace string) *compose.Object {
	if look.Observed[keyOperatorGroup] != nil || !look.Serves(upstream.OperatorGroupKind) {
		return nil
	}
	for _, group := range look.List(upstream.OperatorGroupKind.Matching(namespace, nil)) {
		if !look.Owns(group) {
			return group
		}
	}
	return nil
}

func targetsOf(group *compose.Object) []string {
	return slices.Sorted(slices.Values(compose.As[operatorGroup](group).Spec.TargetNamespaces))
}

func (w *wanted) guardSharedGroup(look *compose.Request, r *compose.Report) {
	if group := w.sharedGroup(look); group != nil && !slices.Equal(targetsOf(group), w.watched()) {
		r.Refuse("spec.watchNamespaces", "must match the targetNamespaces of %s, since a namespace can have only one; match them, or use another namespace", group.Ref())
	}
}

func (w *wanted) assessSubscription(look *compose.Request, r *compose.Report) string {
	o := look.Observed[keySubscription]
	if o == nil {
		r.Wait(v1alpha1.ReasonInstalling, "%s is being created.", w.subscriptionRef())
		return ""
	}
	status := compose.As[subscription](o).Status
	var csv *compose.Object
	if name := cmp.Or(status.InstalledCSV, status.CurrentCSV); name != "" && look.Serves(upstream.CSVKind) {
		csv = look.Get(upstream.CSVKind.Named(o.Metadata.Namespace, name))
	}
	bundle := compose.As[serviceVersion](csv)
	version, succeeded := "", bundle.Status.Phase == olm.CSVPhaseSucceeded
	if succeeded {
		version = bundle.Spec.Version
	}

	switch obstacles := w.subscriptionObstacles(look, o, status); {
	case csv != nil && !slices.ContainsFunc(bundle.Spec.CRDs.Owned, servesClusters):
		r.Fail(v1alpha1.ReasonBundleIncompatible, "%s does not serve %s. Use a channel or catalog with operator 3.0 or later, or installer flux.", csv.Ref(), upstream.ClusterKind.APIVersion)
	case bundle.Status.Phase == olm.CSVPhaseFailed:
		r.Fail(v1alpha1.ReasonSubscriptionFailed, "%s failed: %s. Describe it.", csv.Ref(), compose.Quote(bundle.Status.Message))
	case succeeded:
		for _, obstacle := range obstacles {
			r.Warn("%s", obstacle.Message)
		}
	case len(obstacles) > 0:
		r.Findings = append(r.Findings, obstacles...)
	case csv != nil:
		r.Wait(v1alpha1.ReasonInstalling, "%s is in phase %s: %s.", csv.Ref(), compose.Quote(string(bundle.Status.Phase)), compose.Quote(bundle.Status.Message))
	default:
		r.Wait(v1alpha1.ReasonInstalling, "OLM is resolving %s. If this lasts, read its conditions.", o.Ref())
	}
	return version
}

func servesClusters(crd olm.CRDDescription) bool {
	return crd.Name == upstream.ClusterKind.CRD && crd.Version == "v1"
}

// subscriptionObstacles stop an install or an upgrade.
func (w *wanted) subscriptionObstacles(look *compose.Request, o *compose.Object, status olm.SubscriptionStatus) compose.Findings {
	var found compose.Findings
	for _, failure := range []olm.SubscriptionConditionType{olm.SubscriptionResolutionFailed, olm.SubscriptionInstallPlanFailed, olm.SubscriptionBundleUnpackFailed} {
		if condition := o.Condition(string(failure)); condition.True() {
			found.Fail(v1alpha1.ReasonSubscriptionFailed, "%s failed: %s. Check the olm fields and the CatalogSource.", o.Ref(), compose.Quote(cmp.Or(condition.Message, condition.Reason)))
		}
	}
	if status.InstallPlanRef == nil || status.InstallPlanRef.Name == "" || !look.Serves(upstream.InstallPlanKind) {
		return found
	}
	ref := upstream.InstallPlanKind.Named(o.Metadata.Namespace, status.InstallPlanRef.Name)
	switch plan := compose.As[installPlan](look.Get(ref)); {
	case plan.Status.Phase == olm.InstallPlanPhaseFailed:
		found.Fail(v1alpha1.ReasonSubscriptionFailed, "%s failed: %s. Delete it to try again.", ref, compose.Quote(cmp.Or(plan.Status.Message, look.Get(ref).Condition("Installed").Message)))
	case plan.Status.Phase == olm.InstallPlanPhaseRequiresApproval && !plan.Spec.Approved:
		found.Wait(v1alpha1.ReasonApprovalRequired, `%s needs approval to install %s. Run: kubectl -n %s patch installplan %s --type merge -p '{"spec":{"approved":true}}'`,
			ref, compose.Quote(strings.Join(plan.Spec.ClusterServiceVersionNames, ", ")), ref.Namespace, ref.Name)
	}
	return found
}
