package preview

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/schema"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

// guessInput stands in for an input that cannot be read. It has the values that the cluster
// has taken, and allows all. It is nil, as in the packaged Composition, if nothing hints at a platform.
func guessInput(s *subject, remote bool) (input *world.Object, lenient bool) {
	var applied model.Applied
	// The composer tells of one that is damaged.
	_ = json.Unmarshal([]byte(manifest.Annotation(s.composed[model.KeyCluster].Plain(), model.AppliedAnnotation)), &applied)
	if !remote && !model.IsSet(applied.Taken) && s.stored == nil && manifest.Text(s.xr, "spec", "plan") == "" {
		return nil, false
	}
	guess := v1beta1.Input{Defaults: applied.Shared, Revision: applied.Revision, Claims: v1beta1.Claims{AllowOtherNamespaces: true}}
	guess.APIVersion, guess.Kind, guess.Defaults.Plan = v1beta1.APIVersion, v1beta1.Kind, ""
	if plan := applied.Spec.Plan; plan != "" {
		guess.Plans = map[string]v1alpha1.ClusterSpec{string(plan): applied.Plan}
	}
	for _, permission := range schema.Input.Properties["claims"].Properties["allow"].Items.Enum {
		guess.Claims.Allow = append(guess.Claims.Allow, v1beta1.Permission(permission))
	}
	for _, o := range []*manifest.Object{s.xr, cmp.Or(s.stored.Plain(), s.xr)} {
		for _, field := range []string{"labels", "annotations"} {
			entries, _, _ := unstructured.NestedStringMap(o.Object, "spec", "podMetadata", field)
			guess.Claims.PodMetadataKeys = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(guess.Claims.PodMetadataKeys, maps.Keys(entries)))))
		}
	}
	return world.Wrap(&manifest.Object{Object: model.Recast[map[string]any](guess)}), true
}
