package operator

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	helmv2 "github.com/fluxcd/helm-controller/api/v2"
	"github.com/fluxcd/pkg/apis/kustomize"
	sourcev1 "github.com/fluxcd/source-controller/api/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// keepCRDs is needed because the chart templates its CRDs. Without it, an
// uninstall deletes them, and with them every cluster.
const keepCRDs = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: any
  annotations:
    helm.sh/resource-policy: keep
`

func (c *composer) releaseRef() compose.Ref {
	return upstream.HelmReleaseKind.Named(c.namespace, c.name)
}

func (c *composer) repositoryRef() compose.Ref {
	return upstream.HelmRepositoryKind.Named(string(c.spec.RepositoryNamespace), string(c.spec.RepositoryName))
}

func (c *composer) fluxItems() []compose.Item {
	repository := sourcev1.HelmRepositorySpec{URL: c.spec.RepositoryURL, Interval: metav1.Duration{Duration: time.Hour}}
	if strings.HasPrefix(repository.URL, "oci://") {
		repository.Type = sourcev1.HelmRepositoryTypeOCI
	}
	release := compose.Item{Key: keyRelease, Ref: c.releaseRef(), Spec: c.releaseSpec(), Field: "metadata.name"}
	if c.needsCertManager() && (c.running == nil || !c.running.webhook) && !c.Serves(upstream.CertificateKind) {
		c.findings.Fail(v1alpha1.ReasonCRDMissing, "The CRD %s is not installed. Install cert-manager, or set spec.webhook to false.", upstream.CertificateKind.CRD)
		release.Deferred = true
	}
	items := []compose.Item{{Key: keyRepository, Ref: c.repositoryRef(), Spec: repository, Field: "spec.repositoryName"}, release}
	if *c.spec.CreateNamespace {
		// Helm needs its records in the Namespace to uninstall the cluster-wide parts.
		usage := c.Observed.Use(keyNamespaceUsage, c.name+"-namespace", compose.Namespace.Named("", c.namespace), c.releaseRef())
		usage.After, usage.Field = keyRelease, "metadata.name"
		items = append(items, usage)
	}
	return items
}

func (c *composer) releaseSpec() helmv2.HelmReleaseSpec {
	values, err := json.Marshal(c.chartValues())
	if err != nil {
		panic(fmt.Errorf("cannot encode the chart's values: %w", err))
	}
	// The other strategy uninstalls between attempts.
	const strategy = string(helmv2.ActionStrategyRetryOnFailure)
	retry := &metav1.Duration{Duration: time.Minute}
	return helmv2.HelmReleaseSpec{
		Interval: metav1.Duration{Duration: 10 * time.Minute},
		// Flux uninstalls first when any of these three changes.
		ReleaseName: c.name, TargetNamespace: c.namespace, StorageNamespace: c.namespace,
		Chart: &helmv2.HelmChartTemplate{Spec: helmv2.HelmChartTemplateSpec{
			Chart: chartName, Version: c.spec.Version,
			SourceRef: helmv2.CrossNamespaceObjectReference{Kind: sourcev1.HelmRepositoryKind, Name: c.repositoryRef().Name, Namespace: c.repositoryRef().Namespace},
		}},
		Install:        &helmv2.Install{Strategy: &helmv2.InstallStrategy{Name: strategy, RetryInterval: retry}},
		Upgrade:        &helmv2.Upgrade{Strategy: &helmv2.UpgradeStrategy{Name: strategy, RetryInterval: retry}},
		DriftDetection: &helmv2.DriftDetection{Mode: helmv2.DriftDetectionEnabled},
		PostRenderers: []helmv2.PostRenderer{{Kustomize: &helmv2.Kustomize{
			Patches: []kustomize.Patch{{Patch: keepCRDs, Target: &kustomize.Selector{Kind: "CustomResourceDefinition"}}},
		}}},
		Values: &extv1.JSON{Raw: values},
	}
}
