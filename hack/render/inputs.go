package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/platform"
)

var definitions = map[string]string{
	v1alpha1.KindCluster:   "xrd/cluster",
	v1alpha1.KindClaim:     "xrd/cluster",
	v1alpha1.KindInstance:  "xrd/instance",
	v1alpha1.KindOperator:  "xrd/operator",
	v1alpha1.KindBootstrap: "xrd/bootstrap",
}

var errNone = errors.New("has no")

type inputs struct {
	xr, composition    *manifest.Object
	observed, required []*manifest.Object
	definition         string
}

func (c *cli) read() (*inputs, error) {
	in := &inputs{}
	applied, others, err := readOne(c.XR, "composite or claim", func(o *manifest.Object) bool {
		return o.GetAPIVersion() == v1alpha1.APIVersion && definitions[o.GetKind()] != ""
	})
	if errors.Is(err, errNone) {
		return nil, fmt.Errorf("%w; it needs apiVersion %s and kind %s, %s, %s, %s or %s", err, v1alpha1.APIVersion,
			v1alpha1.KindClaim, v1alpha1.KindInstance, v1alpha1.KindCluster, v1alpha1.KindOperator, v1alpha1.KindBootstrap)
	} else if err != nil {
		return nil, err
	}
	if applied.GetName() == "" {
		return nil, fmt.Errorf("%s has no metadata.name; set one", c.XR)
	}
	dir := definitions[applied.GetKind()]
	in.xr, in.definition = manifest.Composite(applied), filepath.Join(dir, "definition.yaml")
	in.composition, _, err = readOne(cmp.Or(c.Composition, filepath.Join(dir, "composition.yaml")), "Composition", func(o *manifest.Object) bool {
		return o.GetKind() == "Composition"
	})
	if err != nil {
		return nil, err
	}
	var input *manifest.Object
	if c.Input != "" {
		if input, err = platform.Read(c.Input); err != nil {
			return nil, err
		}
	}
	in.callLocalFunction(input)
	if in.observed, err = readAll(c.Observed); err != nil {
		return nil, err
	}
	if in.required, err = readAll(c.Required); err != nil {
		return nil, err
	}
	in.required = append(in.required, others...)
	in.assumeIdentity(applied.GetKind() == v1alpha1.KindClaim)
	return in, nil
}

// callLocalFunction lets a Composition use the name that the Function has on a
// live cluster, where it starts with the registry's path. An input replaces the step's own.
func (in *inputs) callLocalFunction(input *manifest.Object) {
	const name = "function-opensearch"
	for _, step := range platform.Steps(in.composition) {
		if ref, _ := step["functionRef"].(map[string]any); strings.HasSuffix(fmt.Sprint(ref["name"]), name) {
			if ref["name"] = name; input != nil {
				step["input"] = input.Object
			}
		}
	}
}

// assumeIdentity lets an edited file be checked against a live cluster's
// resources. Crossplane ignores those that another UID controls.
func (in *inputs) assumeIdentity(isClaim bool) {
	for _, o := range in.observed {
		if owner := metav1.GetControllerOf(o); owner != nil && owner.Kind == in.xr.GetKind() && (isClaim || owner.Name == in.xr.GetName()) {
			in.xr.SetName(owner.Name)
			in.xr.SetUID(owner.UID)
			return
		}
	}
}

func readOne(path, what string, wanted func(*manifest.Object) bool) (one *manifest.Object, others []*manifest.Object, err error) {
	all, err := manifest.Read(path)
	if err != nil {
		return nil, nil, err
	}
	others = slices.DeleteFunc(slices.Clone(all), wanted)
	switch found := len(all) - len(others); {
	case found == 0:
		return nil, nil, fmt.Errorf("%s %w %s", path, errNone, what)
	case found > 1:
		return nil, nil, fmt.Errorf("%s has more than one %s; put each in a file of its own", path, what)
	}
	return all[slices.IndexFunc(all, wanted)], others, nil
}

func readAll(path string) ([]*manifest.Object, error) {
	if path == "" {
		return nil, nil
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return manifest.Read(path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var objects []*manifest.Object
	for _, entry := range entries {
		if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(entry.Name())) {
			found, err := manifest.Read(filepath.Join(path, entry.Name()))
			if err != nil {
				return nil, err
			}
			objects = append(objects, found...)
		}
	}
	return objects, nil
}
