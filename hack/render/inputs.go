package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	applied, others, err := readOne(c.XR, "composite or claim", manifest.IsComposite)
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
	in.required = others
	if c.Required != "" {
		files, err := manifest.ReadPaths([]string{c.Required}, false, os.Stdin)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			in.required = append(in.required, file.Objects...)
		}
	}
	if c.Observed != "" {
		err = in.observe(c.Observed)
	}
	return in, err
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

// observe keeps the composite's own resources. The others may still be looked up.
func (in *inputs) observe(path string) error {
	objects, err := manifest.ReadObserved([]string{path}, false, os.Stdin)
	if err != nil {
		return err
	}
	composed, err := manifest.SortComposed(objects)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	owner := manifest.Owner(in.xr)
	// What a person wrote for a render, or another function composed, has no owner of ours.
	in.observed = slices.Collect(maps.Values(composed[owner]))
	if len(composed) == 1 || len(composed) == 2 && composed[owner] != nil {
		in.observed = slices.AppendSeq(in.observed, maps.Values(composed[""]))
	}
	if len(in.observed) == 0 {
		return fmt.Errorf("%s has nothing that %s composed; check its name and namespace, or leave out OBSERVED if it is new", path, owner)
	}
	manifest.AssumeIdentity(in.xr, in.observed[0])
	in.required = append(in.required, slices.DeleteFunc(objects, func(o *manifest.Object) bool {
		return slices.Contains(in.observed, o) || manifest.Ref(o) == manifest.Ref(in.xr)
	})...)
	return nil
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
