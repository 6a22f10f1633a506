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

func (w *wanted) releaseRef() compose.Ref {
	return upstream.HelmReleaseKind.Named(w.namespace, w.name)
}

func (w *wanted) repositoryRef() compose.Ref {
	return upstream.HelmRepositoryKind.Named(string(w.spec.RepositoryNamespace), string(w.spec.RepositoryName))
}

func (w *wanted) fluxItems(composed compose.Composed, installCRDs bool) []compose.Item {
	repository := sourcev1.HelmRepositorySpec{URL: w.spec.RepositoryURL, Interval: metav1.Duration{Duration: time.Hour}}
	if strings.HasPrefix(repository.URL, "oci://") {
		repository.Type = sourcev1.HelmRepositoryTypeOCI
	}
	release := compose.Item{Key: keyRelease, Ref: w.releaseRef(), Spec: w.releaseSpec(installCRDs), Field: "metadata.name"}
	items := []compose.Item{{Key: keyRepository, Ref: w.repositoryRef(), Spec: repository, Field: "spec.repositoryName"}, release}
	if *w.spec.CreateNamespace {
		// Helm needs its records in the Namespace to uninstall the cluster-wide parts.
		usage := composed.Use(keyNamespaceUsage, w.name+"-namespace", compose.Namespace.Named("", w.namespace), w.releaseRef())
		usage.After, usage.Field = keyRelease, "metadata.name"
		items = append(items, usage)
	}
	return items
}

func (w *wanted) releaseSpec(installCRDs bool) helmv2.HelmReleaseSpec {
	values, err := json.Marshal(w.chartValues(installCRDs))
	if err != nil {
		panic(fmt.Errorf("cannot encode the chart's values: %w", err))
	}
	// The other strategy uninstalls between attempts.
	const strategy = string(helmv2.ActionStrategyRetryOnFailure)
	retry := &metav1.Duration{Duration: time.Minute}
	return helmv2.HelmReleaseSpec{
		Interval: metav1.Duration{Duration: 10 * time.Minute},
		// Flux uninstalls first when any of these three changes.
		ReleaseName: w.name, TargetNamespace: w.namespace, StorageNamespace: w.namespace,
		Chart: &helmv2.HelmChartTemplate{Spec: helmv2.HelmChartTemplateSpec{
			Chart: chartName, Version: w.spec.Version,
			SourceRef: helmv2.CrossNamespaceObjectReference{Kind: sourcev1.HelmRepositoryKind, Name: w.repositoryRef().Name, Namespace: w.repositoryRef().Namespace},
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
