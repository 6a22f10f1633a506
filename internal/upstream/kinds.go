// Package upstream declares the fields that we read and write of resources
// whose Go modules are unpublished or heavy: the OpenSearch operator's,
// cert-manager's, the Prometheus Operator's and the Gateway API's. Tests
// hold them to the real CRDs.
package upstream

import (
	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Kinds that a control plane may lack.
var (
	ClusterKind        = custom("opensearch.org", "v1", "OpenSearchCluster", "opensearchclusters")
	LegacyClusterKind  = custom("opensearch.opster.io", "v1", "OpenSearchCluster", "opensearchclusters")
	CertificateKind    = custom("cert-manager.io", "v1", "Certificate", "certificates")
	IssuerKind         = custom("cert-manager.io", "v1", "Issuer", "issuers")
	ClusterIssuerKind  = custom("cert-manager.io", "v1", "ClusterIssuer", "clusterissuers")
	ServiceMonitorKind = custom("monitoring.coreos.com", "v1", "ServiceMonitor", "servicemonitors")
	PrometheusRuleKind = custom("monitoring.coreos.com", "v1", "PrometheusRule", "prometheusrules")
	HTTPRouteKind      = custom(GatewayGroup, "v1", "HTTPRoute", "httproutes")
	BackendTLSKind     = custom(GatewayGroup, "v1", "BackendTLSPolicy", "backendtlspolicies")
	HelmReleaseKind    = custom("helm.toolkit.fluxcd.io", "v2", "HelmRelease", "helmreleases")
	HelmRepositoryKind = custom("source.toolkit.fluxcd.io", "v1", "HelmRepository", "helmrepositories")
	OperatorGroupKind  = custom("operators.coreos.com", "v1", "OperatorGroup", "operatorgroups")
	SubscriptionKind   = custom("operators.coreos.com", "v1alpha1", "Subscription", "subscriptions")
	InstallPlanKind    = custom("operators.coreos.com", "v1alpha1", "InstallPlan", "installplans")
	CSVKind            = custom("operators.coreos.com", "v1alpha1", "ClusterServiceVersion", "clusterserviceversions")
	InstallationKind   = custom(v1alpha1.Group, "v1alpha1", v1alpha1.KindOperator, "xopensearchoperators")
)

// Kinds that every control plane with Crossplane has.
var (
	ServiceKind        = compose.Kind{APIVersion: "v1", Name: "Service"}
	ServiceAccountKind = compose.Kind{APIVersion: "v1", Name: "ServiceAccount"}
	ConfigMapKind      = compose.Kind{APIVersion: "v1", Name: "ConfigMap"}
	PodKind            = compose.Kind{APIVersion: "v1", Name: "Pod"}
	VolumeClaimKind    = compose.Kind{APIVersion: "v1", Name: "PersistentVolumeClaim"}
	ResourceQuotaKind  = compose.Kind{APIVersion: "v1", Name: "ResourceQuota"}
	LimitRangeKind     = compose.Kind{APIVersion: "v1", Name: "LimitRange"}
	DeploymentKind     = compose.Kind{APIVersion: "apps/v1", Name: "Deployment"}
	StatefulSetKind    = compose.Kind{APIVersion: "apps/v1", Name: "StatefulSet"}
	JobKind            = compose.Kind{APIVersion: "batch/v1", Name: "Job"}
	CronJobKind        = compose.Kind{APIVersion: "batch/v1", Name: "CronJob"}
	IngressKind        = compose.Kind{APIVersion: "networking.k8s.io/v1", Name: "Ingress"}
	NetworkPolicyKind  = compose.Kind{APIVersion: "networking.k8s.io/v1", Name: "NetworkPolicy"}
	StorageClassKind   = compose.Kind{APIVersion: "storage.k8s.io/v1", Name: "StorageClass"}
	BudgetKind         = compose.Kind{APIVersion: "policy/v1", Name: "PodDisruptionBudget"}
	RBACRoleKind       = compose.Kind{APIVersion: "rbac.authorization.k8s.io/v1", Name: "Role"}
	RBACBindingKind    = compose.Kind{APIVersion: "rbac.authorization.k8s.io/v1", Name: "RoleBinding"}
	XRDKind            = compose.Kind{APIVersion: "apiextensions.crossplane.io/v2", Name: "CompositeResourceDefinition"}
)

func custom(group, version, kind, plural string) compose.Kind {
	return compose.Kind{APIVersion: group + "/" + version, Name: kind, CRD: plural + "." + group}
}
