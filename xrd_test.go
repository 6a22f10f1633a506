package main

import (
	"slices"
	"strings"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/schemas"
)

func walk(path string, s extv1.JSONSchemaProps, visit func(string, extv1.JSONSchemaProps)) {
	visit(path, s)
	for name, field := range s.Properties {
		walk(path+"."+name, field, visit)
	}
	if s.Items != nil {
		walk(path+"[]", *s.Items.Schema, visit)
	}
	if s.AdditionalProperties != nil {
		walk(path+"[]", *s.AdditionalProperties.Schema, visit)
	}
}

func TestEveryFieldIsDescribedAndBounded(t *testing.T) {
	var transitions []string
	for _, dir := range []string{"cluster", "instance", "operator", "bootstrap"} {
		for _, file := range []string{"definition.yaml", "composition.yaml"} {
			if err := schemas.Validate(object.Read("xrd", dir, file)[0]); err != nil {
				t.Errorf("%s/%s: %v", dir, file, err)
			}
		}
		root := object.As[extv1.JSONSchemaProps](object.At(object.Read("xrd", dir, "definition.yaml")[0], "spec.versions.0.schema.openAPIV3Schema"))
		for _, part := range []string{"spec", "status"} {
			walk(part, root.Properties[part], func(path string, s extv1.JSONSchemaProps) {
				if s.Description == "" && !strings.HasSuffix(path, "[]") {
					t.Errorf("%s: %s has no description", dir, path)
				}
				unbounded := s.Type == "string" && s.MaxLength == nil && s.Enum == nil || s.Type == "array" && s.MaxItems == nil ||
					s.AdditionalProperties != nil && s.MaxProperties == nil || s.Type == "integer" && s.Maximum == nil
				if part == "spec" && (unbounded || s.Default != nil) {
					t.Errorf("%s: %s has no limit, or has a default that would hide the platform's", dir, path)
				}
				if slices.ContainsFunc(s.XValidations, func(rule extv1.ValidationRule) bool { return strings.Contains(rule.Rule, "oldSelf") }) {
					transitions = append(transitions, path)
				}
			})
		}
	}
	slices.Sort(transitions)
	object.Equal(t, slices.Compact(transitions), "[spec.name, spec.namespace, spec.poolName]")
}

func TestTheXRDRefusesEarly(t *testing.T) {
	before := object.Composite(v1alpha1.KindClaim, "shop/search", "{name: a, namespace: shop, poolName: a}")
	for patch, want := range map[string]string{
		"{name: b}":        "name is immutable",
		"{namespace: b}":   "namespace is immutable",
		"{poolName: b}":    "poolName is immutable",
		"{version: 2.9.0}": "2.19.1 or later",
		"{nodes: 2}":       "must be 1, or 3 or more",
		"{roles: [data]}":  "must include cluster_manager",
		"{pools: [{name: a, nodes: 1}, {name: a, nodes: 1}]}":         "unique",
		"{users: [{name: monitor, indices: [a]}]}":                    "reserved",
		"{tls: {secretName: a, adminSecretName: a}}":                  "must not double",
		"{podDisruptionBudget: {minAvailable: 1, maxUnavailable: 1}}": "not both",
	} {
		if err := schemas.ValidateUpdate(object.Patch(before.DeepCopy(), "spec: "+patch), before); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s, got %v, want %q", patch, err, want)
		}
	}
}
