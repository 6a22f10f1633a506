package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/preview"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

func (o *previewOptions) readClaims(namespace string) (claims, others []*manifest.Object, err error) {
	files, err := manifest.ReadPaths(o.files, o.recursive, o.In)
	if err != nil {
		return nil, nil, err
	}
	seen := map[compose.Ref]string{}
	for _, file := range files {
		for _, object := range file.Objects {
			if !manifest.IsComposite(object) {
				if err := misnamed(object, file.Path); err != nil {
					return nil, nil, err
				}
				others = append(others, object)
				continue
			}
			if err := o.place(object, namespace, file.Path); err != nil {
				return nil, nil, err
			}
			if !manifest.IsNamespaced(object) {
				object.SetNamespace("")
			}
			if ref := manifest.Ref(object); seen[ref] != "" {
				return nil, nil, fmt.Errorf("%s is in %s and again in %s; keep one", ref, seen[ref], file.Path)
			}
			claims, seen[manifest.Ref(object)] = append(claims, object), file.Path
		}
	}
	if len(claims) == 0 && len(o.files) > 0 && !o.prune {
		return nil, nil, fmt.Errorf("%s has no claim or composite; one has apiVersion %s and a kind such as %s", strings.Join(o.files, ", "), v1alpha1.APIVersion, v1alpha1.KindClaim)
	}
	return claims, others, nil
}

// misnamed finds a claim that would otherwise be passed over in silence, among those that are right.
func misnamed(o *manifest.Object, path string) error {
	ours := strings.HasPrefix(o.GetAPIVersion(), v1alpha1.Group) && !world.HoldsInput(o, "")
	if ours || strings.EqualFold(o.GetKind(), v1alpha1.KindClaim) || strings.EqualFold(o.GetKind(), v1alpha1.KindInstance) {
		return fmt.Errorf("%s has kind %q of %q, which does not exist; a claim is %s of %s", path, o.GetKind(), o.GetAPIVersion(), v1alpha1.KindClaim, v1alpha1.APIVersion)
	}
	return nil
}

func (o *previewOptions) world(namespace string) (world.World, error) {
	if !o.local && len(o.observed) == 0 {
		_, cluster, err := o.connect(", or preview with no cluster by --local or --observed")
		if err != nil {
			return nil, err
		}
		cluster.Fleet = o.all
		return cluster, nil
	}
	objects, err := manifest.ReadObserved(o.observed, o.recursive, o.In)
	if err != nil {
		return nil, err
	}
	for _, object := range objects {
		if !manifest.IsComposite(object) || manifest.IsClaimed(object) {
			continue
		}
		if o.earlier = append(o.earlier, object); !manifest.IsNamespaced(object) {
			object.SetNamespace("")
		} else if object.GetNamespace() == "" {
			object.SetNamespace(namespace)
		}
	}
	return world.NewFiles(objects, namespace)
}

func (o *previewOptions) stored(ctx context.Context, w world.World, namespace string) ([]*manifest.Object, error) {
	where := "namespace " + namespace + "; choose another with -n, or all with -A"
	if o.all {
		namespace, where = "", "any namespace"
	}
	claims, err := preview.Stored(ctx, w, namespace)
	if err == nil && len(claims) == 0 {
		err = errors.New("there is no claim or instance in " + where)
	}
	return claims, err
}
