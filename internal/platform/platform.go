// Package platform reads a platform's file, for the commands that package and preview it.
package platform

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/wire"
)

// Read returns the one Input that a file has.
func Read(path string) (*manifest.Object, error) {
	objects, err := manifest.Read(path)
	if err != nil {
		return nil, err
	}
	if len(objects) != 1 || objects[0].GetKind() != v1beta1.Kind || objects[0].GetAPIVersion() != v1beta1.APIVersion {
		return nil, fmt.Errorf("%s must have one object, with apiVersion %s and kind %s", path, v1beta1.APIVersion, v1beta1.Kind)
	}
	return objects[0], nil
}

// Check has the function read an input, and compose a claim that names only its plan, for each plan.
func Check(input *manifest.Object) error {
	source, err := structpb.NewStruct(input.Object)
	if err != nil {
		return err
	}
	look := claimFor(source, "")
	if problems := slices.DeleteFunc(cluster.Compose(look).Problems, func(p compose.Problem) bool { return !strings.HasPrefix(p.Path, "input") }); len(problems) > 0 {
		return fmt.Errorf("the input is refused:\n%s", problems)
	}
	var refusals []error
	for _, name := range slices.Sorted(maps.Keys(look.Input.Plans)) {
		if problems := cluster.Compose(claimFor(source, name)).Problems; len(problems) > 0 {
			refusals = append(refusals, fmt.Errorf("a claim with only `plan: %s` would be refused:\n%s", name, problems))
		}
	}
	return errors.Join(refusals...)
}

// claimFor is a call with no control plane behind it.
func claimFor(input *structpb.Struct, plan string) *compose.Request {
	spec := map[string]any{"claimRef": map[string]any{"namespace": "team", "name": "search"}}
	if plan != "" {
		spec["plan"] = plan
	}
	xr, _ := structpb.NewStruct(map[string]any{"apiVersion": v1alpha1.APIVersion, "kind": v1alpha1.KindCluster, "metadata": map[string]any{"name": "search"}, "spec": spec})
	look := wire.Request(&fnv1.RunFunctionRequest{Input: input, Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: xr}}})
	look.Fetched, look.Random = func(string, compose.Query) ([]*compose.Object, bool) { return nil, true }, rand.Reader
	return look
}

// Steps returns those of a Composition's pipeline, to be changed in place.
func Steps(composition *manifest.Object) (steps []map[string]any) {
	pipeline, _, _ := unstructured.NestedFieldNoCopy(composition.Object, "spec", "pipeline")
	items, _ := pipeline.([]any)
	for _, item := range items {
		if step, ok := item.(map[string]any); ok {
			steps = append(steps, step)
		}
	}
	return steps
}
