package schemas

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/api/meta"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
)

var (
	native     = applyconfigurations.NewTypeConverter(scheme.Scheme)
	validators sync.Map
)

// Validate returns what the API server would find wrong with a new object,
// unknown fields included.
func Validate(o *object.Object) error { return ValidateUpdate(o, nil) }

// ValidateUpdate also applies transition rules.
func ValidateUpdate(o, old *object.Object) error {
	kind := o.GroupVersionKind()
	err := metavalidation.ValidateObjectMetaAccessor(o, o.GetNamespace() != "", func(name string, prefix bool) []string {
		return metavalidation.NameIsDNSSubdomain(strings.ReplaceAll(name, ":", "-"), prefix)
	}, field.NewPath("metadata")).ToAggregate()
	if scheme.Scheme.Recognizes(kind) {
		_, typeErr := native.ObjectToTyped(o)
		return errors.Join(err, typeErr)
	}
	cached, _ := validators.LoadOrStore(kind, sync.OnceValue(func() *validator { return newValidator(kind) }))
	load, _ := cached.(func() *validator)
	if v := load(); v != nil {
		return errors.Join(err, v.validate(o.DeepCopy().Object, old))
	}
	return err
}

type validator struct {
	structure *structural.Structural
	openAPI   validation.SchemaValidator
	rules     *cel.Validator
}

var xrdDirs = map[string]string{
	v1alpha1.KindCluster: "cluster", v1alpha1.KindClaim: "cluster", v1alpha1.KindInstance: "instance", v1alpha1.KindOperator: "operator", v1alpha1.KindBootstrap: "bootstrap",
}

func newValidator(kind schema.GroupVersionKind) *validator {
	var definitions []*object.Object
	switch {
	case kind.Kind == "Input":
		definitions = object.Read("package/input/input.yaml")
	case kind.Group == v1alpha1.Group:
		definitions = object.Read("xrd", xrdDirs[kind.Kind], "definition.yaml")
	default:
		resource, _ := meta.UnsafeGuessKindToResource(kind)
		definitions = CRDs(kind.Group, resource.Resource)
	}
	if definitions == nil {
		return nil
	}
	for _, version := range object.As[[]extv1.CustomResourceDefinitionVersion](object.At(definitions[0], "spec.versions")) {
		if version.Name != kind.Version {
			continue
		}
		var props apiextensions.JSONSchemaProps
		object.Check(extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil))
		v := &validator{structure: object.Must(structural.NewStructural(&props))}
		var err error
		v.openAPI, _, err = validation.NewSchemaValidator(&props)
		object.Check(err)
		v.rules = cel.NewValidator(v.structure, true, celconfig.PerCallLimit)
		return v
	}
	panic("no schema for " + kind.String())
}

func (v *validator) validate(fields map[string]any, old *object.Object) error {
	var unknown error
	if paths := pruning.PruneWithOptions(fields, v.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}); len(paths) > 0 {
		unknown = fmt.Errorf("unknown fields: %v", paths)
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(fields, v.structure)
	defaulting.Default(fields, v.structure)
	found := validation.ValidateCustomResource(nil, fields, v.openAPI)
	found = append(found, listtype.ValidateListSetsAndMaps(nil, v.structure, fields)...)
	if len(found) == 0 {
		var before any
		if old != nil {
			before = old.Object
		}
		found, _ = v.rules.Validate(context.Background(), nil, v.structure, fields, before, celconfig.RuntimeCELCostBudget)
	}
	return errors.Join(unknown, found.ToAggregate())
}
