package main

import (
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

type object struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   metadata `json:"metadata"`
	Spec       any      `json:"spec"`
}

type metadata struct {
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type reference struct {
	Name string `json:"name"`
}

type definitionSpec struct {
	Group                        string                               `json:"group"`
	Names                        extv1.CustomResourceDefinitionNames  `json:"names"`
	Scope                        string                               `json:"scope,omitempty"`
	ClaimNames                   *extv1.CustomResourceDefinitionNames `json:"claimNames,omitempty"`
	DefaultCompositeDeletePolicy string                               `json:"defaultCompositeDeletePolicy,omitempty"`
	DefaultCompositionRef        reference                            `json:"defaultCompositionRef"`
	Versions                     []definitionVersion                  `json:"versions"`
}

type definitionVersion struct {
	Name          string                                 `json:"name"`
	Served        bool                                   `json:"served"`
	Referenceable bool                                   `json:"referenceable"`
	Columns       []extv1.CustomResourceColumnDefinition `json:"additionalPrinterColumns"`
	Schema        extv1.CustomResourceValidation         `json:"schema"`
}

type compositionSpec struct {
	CompositeTypeRef struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
	} `json:"compositeTypeRef"`
	Mode             string `json:"mode"`
	Pipeline         []step `json:"pipeline"`
	SecretsNamespace string `json:"writeConnectionSecretsToNamespace,omitempty"`
}

type step struct {
	Step        string    `json:"step"`
	FunctionRef reference `json:"functionRef"`
}

type composite struct {
	kind, dir string
	columns   []extv1.CustomResourceColumnDefinition
	forTeams  bool
}

var (
	operatorColumns = []extv1.CustomResourceColumnDefinition{
		{Name: "PHASE", Type: "string", JSONPath: ".status.phase"},
		{Name: "REASON", Type: "string", JSONPath: ".status.reason"},
		{Name: "VERSION", Type: "string", JSONPath: ".status.version"},
	}
	clusterColumns = slices.Insert(slices.Clone(operatorColumns), 2,
		extv1.CustomResourceColumnDefinition{Name: "PLAN", Type: "string", JSONPath: ".status.plan"},
		extv1.CustomResourceColumnDefinition{Name: "HEALTH", Type: "string", JSONPath: ".status.health"},
		extv1.CustomResourceColumnDefinition{Name: "NODES", Type: "integer", JSONPath: ".status.availableNodes"},
	)
	composites = []composite{
		{kind: v1alpha1.KindCluster, dir: "cluster", columns: clusterColumns, forTeams: true},
		{kind: v1alpha1.KindInstance, dir: "instance", columns: clusterColumns, forTeams: true},
		{kind: v1alpha1.KindOperator, dir: "operator", columns: operatorColumns},
		{kind: v1alpha1.KindBootstrap, dir: "bootstrap", columns: operatorColumns},
	}
)

// Only a v1 XRD can offer a claim.
func (c composite) hasClaim() bool { return c.kind == v1alpha1.KindCluster }

func (composite) metadata(name string) metadata {
	return metadata{
		Name:   name,
		Labels: map[string]string{"app.kubernetes.io/part-of": "function-opensearch"},
		// Deleting an XRD deletes every cluster of its kind.
		Annotations: map[string]string{
			"argocd.argoproj.io/sync-options":   "Prune=false,Delete=false",
			"kustomize.toolkit.fluxcd.io/prune": "disabled",
			"helm.sh/resource-policy":           "keep",
		},
	}
}

func (c composite) definition(crd *extv1.CustomResourceDefinition) object {
	schema := forXRD(root(crd))
	spec := definitionSpec{
		Group:                 v1alpha1.Group,
		Names:                 extv1.CustomResourceDefinitionNames{Kind: c.kind, Plural: crd.Spec.Names.Plural, Categories: crd.Spec.Names.Categories},
		Scope:                 string(crd.Spec.Scope),
		DefaultCompositionRef: reference{Name: crd.Name},
		Versions: []definitionVersion{{
			Name: "v1alpha1", Served: true, Referenceable: true, Columns: c.columns,
			Schema: extv1.CustomResourceValidation{OpenAPIV3Schema: &schema},
		}},
	}
	xrd := object{APIVersion: "apiextensions.crossplane.io/v2", Kind: "CompositeResourceDefinition", Metadata: c.metadata(crd.Name), Spec: &spec}
	if c.hasClaim() {
		xrd.APIVersion = "apiextensions.crossplane.io/v1"
		spec.Scope = "LegacyCluster"
		spec.DefaultCompositeDeletePolicy = "Foreground"
		spec.ClaimNames = &extv1.CustomResourceDefinitionNames{Kind: v1alpha1.KindClaim, Plural: "opensearchclusterclaims", Categories: crd.Spec.Names.Categories}
	}
	if c.forTeams {
		// Backstage's Kubernetes Ingestor makes a template of each such XRD.
		xrd.Metadata.Annotations["terasky.backstage.io/add-to-catalog"] = "true"
	}
	return xrd
}

func (c composite) composition(crd *extv1.CustomResourceDefinition) object {
	spec := compositionSpec{Mode: "Pipeline", Pipeline: []step{{Step: "opensearch", FunctionRef: reference{Name: "function-opensearch"}}}}
	spec.CompositeTypeRef.APIVersion, spec.CompositeTypeRef.Kind = v1alpha1.APIVersion, c.kind
	if c.hasClaim() {
		// A claim's connection details pass through a Secret of its XR.
		spec.SecretsNamespace = "crossplane-system"
	}
	return object{APIVersion: "apiextensions.crossplane.io/v1", Kind: "Composition", Metadata: c.metadata(crd.Name), Spec: spec}
}
