// Package wire is the edge: it turns Crossplane's protobuf messages into what
// composers read, and their results back into a response.
package wire

import (
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/schema"
)

var (
	topLevel = []string{"apiVersion", "kind", "metadata", "spec", "status"}
	// machinery is what Crossplane adds to a spec.
	machinery = []string{
		"claimRef", "compositeDeletePolicy", "compositionRef", "compositionRevisionRef", "compositionRevisionSelector",
		"compositionSelector", "compositionUpdatePolicy", "crossplane", "resourceRef", "resourceRefs", "writeConnectionSecretToRef",
	}
)

// Request reads a call.
func Request(req *fnv1.RunFunctionRequest) *compose.Request {
	xr := req.GetObserved().GetComposite().GetResource()
	r := &compose.Request{
		XR:       Object(xr),
		Spec:     spec(xr.GetFields()["spec"]),
		Observed: make(map[string]*compose.Object, len(req.GetObserved().GetResources())),
		Fetched: func(key string, _ compose.Query) ([]*compose.Object, bool) {
			found, ok := answer(req, key)
			objects := make([]*compose.Object, len(found))
			for i, item := range found {
				objects[i] = Object(item)
			}
			return objects, ok
		},
	}
	r.Claim = claim(r.XR)
	for key, resource := range req.GetObserved().GetResources() {
		r.Observed[key] = Object(resource.GetResource())
	}
	for _, name := range slices.Sorted(maps.Keys(xr.GetFields())) {
		if !slices.Contains(topLevel, name) {
			r.Problems.Add(compose.Quote(name), "unknown field at the top level; indent it under spec or metadata")
		}
	}
	if proto.Size(req.GetInput()) > 0 {
		r.Problems = append(r.Problems, readInput(req.GetInput(), &r.Input)...)
	}
	return r
}

// Object reads a resource.
func Object(source *structpb.Struct) *compose.Object {
	if source.GetFields() == nil {
		source = &structpb.Struct{Fields: fieldMap{}}
	}
	o := &compose.Object{Content: content{source}}
	o.Content.Decode(o)
	return o
}

func spec(value *structpb.Value) any {
	if value.GetStructValue() == nil {
		return value.AsInterface()
	}
	fields := map[string]any{}
	for name, member := range value.GetStructValue().GetFields() {
		if !slices.Contains(machinery, name) {
			fields[name] = member.AsInterface()
		}
	}
	return fields
}

func claim(xr *compose.Object) *compose.Ref {
	bound := compose.As[struct {
		Spec struct {
			ClaimRef compose.Metadata `json:"claimRef"`
		} `json:"spec"`
	}](xr).Spec.ClaimRef
	if bound.Name == "" {
		return nil
	}
	return new(compose.Kind{APIVersion: v1alpha1.APIVersion, Name: v1alpha1.KindClaim}.Named(bound.Namespace, bound.Name))
}

func readInput(source *structpb.Struct, input *v1beta1.Input) compose.Problems {
	fields := source.AsMap()
	delete(fields, "metadata")
	problems := schema.Input.Decode("input", fields, input)
	if input.APIVersion != v1beta1.APIVersion || input.Kind != v1beta1.Kind {
		problems.Add("input", "must have apiVersion %s and kind %s", v1beta1.APIVersion, v1beta1.Kind)
	}
	compose.CheckKeys(&problems, "input.environment.commonLabels", input.Environment.CommonLabels)
	compose.CheckKeys(&problems, "input.environment.monitorLabels", input.Environment.MonitorLabels)
	return problems
}
