package main

import (
	"strconv"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

type props = extv1.JSONSchemaProps

// edited returns a copy of a schema with edit applied to every node, parents
// first.
func edited(s props, edit func(*props)) props {
	s = *s.DeepCopy()
	var walk func(*props)
	walk = func(s *props) {
		edit(s)
		for name, child := range s.Properties {
			walk(&child)
			s.Properties[name] = child
		}
		if s.Items != nil {
			walk(s.Items.Schema)
		}
		if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
			walk(s.AdditionalProperties.Schema)
		}
	}
	walk(&s)
	return s
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// published drops titles, which are fragments of error messages: a catalog
// would show them as field labels.
func published(s *props) {
	s.Title = ""
	s.Description = oneLine(s.Description)
}

func forFunction(s props) props {
	return edited(s, func(s *props) { s.Description, s.XValidations, s.AnyOf = "", nil, nil })
}

func forXRD(s props) props {
	s = edited(s, published)
	spec := edited(s.Properties["spec"], func(s *props) {
		// A claim's emptied object can reach its XR as null, which would stop
		// the claim from syncing.
		for name, child := range s.Properties {
			child.Nullable = child.Type == "object"
			s.Properties[name] = child
		}
	})
	return props{Type: "object", Description: s.Description, Properties: map[string]props{"spec": spec, "status": s.Properties["status"]}}
}

// machinery is what Crossplane adds to a spec for people to set.
var machinery = []string{"compositionRef", "compositionSelector", "compositionRevisionRef", "compositionRevisionSelector", "writeConnectionSecretToRef", "resourceRef", "crossplane"}

func forEditors(s props, apiVersion, kind string) props {
	s = edited(s, func(s *props) {
		published(s)
		s.XValidations, s.XIntOrString, s.XPreserveUnknownFields, s.Example = nil, false, nil, nil
		if len(s.Properties) > 0 {
			s.AdditionalProperties = &extv1.JSONSchemaPropsOrBool{Allows: false}
		}
	})
	s.Schema, s.Title, s.Required = "http://json-schema.org/draft-07/schema#", kind, []string{"apiVersion", "kind"}
	s.Properties["apiVersion"], s.Properties["kind"] = constant(apiVersion), constant(kind)
	if spec, ok := s.Properties["spec"]; ok {
		for _, name := range machinery {
			spec.Properties[name] = props{Type: "object", Description: "Read by Crossplane."}
		}
		for _, name := range []string{"compositionUpdatePolicy", "compositeDeletePolicy"} {
			spec.Properties[name] = props{Type: "string", Description: "Read by Crossplane."}
		}
	}
	return s
}

func constant(value string) props {
	return props{Type: "string", Enum: []extv1.JSON{{Raw: []byte(strconv.Quote(value))}}}
}

func inputCRD(crd *extv1.CustomResourceDefinition) object {
	spec := crd.Spec.DeepCopy()
	spec.Versions[0].Schema.OpenAPIV3Schema = ptr.To(edited(root(crd), func(s *props) {
		published(s)
		// No API server sees an input, and it would refuse the cost of the rules under plans.
		s.XValidations = nil
	}))
	return object{APIVersion: crd.APIVersion, Kind: crd.Kind, Metadata: metadata{Name: crd.Name}, Spec: spec}
}
