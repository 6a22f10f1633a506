package preview

import (
	"encoding/json"
	"maps"
	"slices"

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
	if !remote && !model.IsSet(applied.Taken) {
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
	meta := model.Recast[v1alpha1.ClusterSpec](s.xr.Object["spec"]).PodMetadata
	guess.Claims.PodMetadataKeys = slices.AppendSeq(slices.Collect(maps.Keys(meta.Labels)), maps.Keys(meta.Annotations))
	return world.Wrap(&manifest.Object{Object: model.Recast[map[string]any](guess)}), true
}
