package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/platform"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

var (
	inputKind       = compose.Kind{APIVersion: v1beta1.APIVersion, Name: v1beta1.Kind}
	compositionKind = compose.Kind{APIVersion: "apiextensions.crossplane.io/v1", Name: "Composition"}
	revisionKind    = compose.Kind{APIVersion: compositionKind.APIVersion, Name: "CompositionRevision"}
)

// Choice is how a spec chooses its Composition.
type Choice struct {
	Composition upstream.Named       `json:"compositionRef"`
	Selector    metav1.LabelSelector `json:"compositionSelector"`
	Revision    upstream.Named       `json:"compositionRevisionRef"`
	// Policy and Channel say which new revisions it moves to.
	Policy  string               `json:"compositionUpdatePolicy"`
	Channel metav1.LabelSelector `json:"compositionRevisionSelector"`
}

// Manual reports whether it stays on its revision.
func (c Choice) Manual() bool { return c.Policy == "Manual" }

// Follows reports whether it moves to the revision that applying a Composition makes.
func (c Choice) Follows(composition *Object) bool {
	return composition != nil && !c.Manual() && labels.SelectorFromSet(c.Channel.MatchLabels).Matches(labels.Set(composition.GetLabels()))
}

// CompositionRef is that of the Composition that it names.
func (c Choice) CompositionRef() compose.Ref { return compositionKind.Named("", c.Composition.Name) }

// ChoiceOf reads a claim or a composite of any scope, which may be nil.
func ChoiceOf(o *manifest.Object) Choice {
	if o == nil {
		return Choice{}
	}
	spec, _ := o.Object["spec"].(map[string]any)
	if nested, found := spec["crossplane"]; found {
		return model.Recast[Choice](nested)
	}
	spec = maps.Clone(spec)
	maps.DeleteFunc(spec, func(field string, _ any) bool { return !strings.HasPrefix(field, "composition") })
	return model.Recast[Choice](spec)
}

// IsInput tells a platform's file from a Composition.
func IsInput(o *manifest.Object) bool { return manifest.Ref(o).Kind == inputKind }

// InputIn returns the input of a Composition or of its revision, which is empty if it has none. An Input is its own.
func InputIn(o *manifest.Object) *manifest.Object {
	if IsInput(o) {
		return o
	}
	for _, step := range platform.Steps(o) {
		if input, _ := step["input"].(map[string]any); input["kind"] == v1beta1.Kind && input["apiVersion"] == v1beta1.APIVersion {
			return &manifest.Object{Object: input}
		}
	}
	return &manifest.Object{Object: map[string]any{}}
}

// HoldsInput reports whether an object is an Input, or a Composition for a kind of composite.
func HoldsInput(o *manifest.Object, kind string) bool {
	return IsInput(o) || manifest.Ref(o).Kind == compositionKind && manifest.Text(o, "spec", "compositeTypeRef", "kind") == kind
}

// HolderAmong picks, from what a user has passed as --input, the object that has the input for a kind of composite.
func HolderAmong(passed []*manifest.Object, kind string) (*manifest.Object, error) {
	for _, o := range passed {
		if HoldsInput(o, kind) {
			return o, nil
		}
	}
	return nil, fmt.Errorf("--input has no Input, and no Composition for %s", kind)
}

// InputHolder returns the object whose input Crossplane would use. It is nil if that cannot be read, or cannot be told.
func InputHolder(ctx context.Context, w World, kind string, choice Choice) (*Object, error) {
	return ifReadable(inputHolder(ctx, w, kind, choice))
}

// Revision returns the one that a choice names. It is nil if that cannot be read.
func Revision(ctx context.Context, w World, choice Choice) (*Object, error) {
	return ifReadable(Get(ctx, w, revisionKind.Named("", choice.Revision.Name)))
}

func ifReadable(o *Object, err error) (*Object, error) {
	if errors.Is(err, ErrForbidden) {
		return nil, nil
	}
	return o, err
}

func inputHolder(ctx context.Context, w World, kind string, choice Choice) (*Object, error) {
	if !w.Remote() {
		if inputs, _ := w.Find(ctx, inputKind.Matching("", nil)); len(inputs) == 1 {
			return inputs[0], nil
		}
	}
	if choice.Revision.Name != "" {
		if revision, err := Get(ctx, w, revisionKind.Named("", choice.Revision.Name)); revision != nil || err != nil {
			return revision, err
		}
	}
	xrd, err := Get(ctx, w, upstream.XRDKind.Named("", strings.ToLower(kind)+"s."+v1alpha1.Group))
	if err != nil && !errors.Is(err, ErrForbidden) {
		return nil, err
	}
	name := cmp.Or(manifest.Text(xrd.Plain(), "spec", "enforcedCompositionRef", "name"), choice.Composition.Name)
	if len(choice.Selector.MatchLabels) == 0 {
		name = cmp.Or(name, manifest.Text(xrd.Plain(), "spec", "defaultCompositionRef", "name"))
	}
	all, err := w.Find(ctx, compositionKind.Matching("", nil))
	chosen := slices.DeleteFunc(slices.Clone(all), func(o *Object) bool {
		if name != "" {
			return o.GetName() != name
		}
		return !HoldsInput(o.Object, kind) || !labels.SelectorFromSet(choice.Selector.MatchLabels).Matches(labels.Set(o.GetLabels()))
	})
	if len(chosen) != 1 {
		return nil, err
	}
	return chosen[0], nil
}
