// Package policy enforces the platform's input: what it fixes, its limits, and what teams may do.
package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Enforce refuses a change that breaches the input, and only warns of a breach that
// already runs: a platform's edit must not stop a cluster. features lists theirs.
func Enforce(look *compose.Request, want *model.Cluster, base *model.Baseline, features func(*model.Cluster) model.Breaches) (r compose.Report) {
	found := slices.DeleteFunc(append(fixedBreaches(want, true), features(want)...), func(b model.Breach) bool {
		return b.Permission != "" && (want.Team == "" || slices.Contains(want.Input.Claims.Allow, b.Permission))
	})
	if len(found) == 0 {
		return r
	}
	// The platform's own values borrow nothing, and its own pools may differ from what it fixes.
	supplied := slices.DeleteFunc(features(want.With(want.Platform)), func(b model.Breach) bool { return b.Permission == "" })
	supplied = append(supplied, fixedBreaches(want.With(model.Overlaid(want.Input.Defaults, want.Input.Plans[string(want.Spec.Plan)], want.Input.Fixed)), true)...)
	if found = slices.DeleteFunc(found, func(b model.Breach) bool { return covers(supplied, b) }); len(found) == 0 {
		return r
	}
	runs := base.Runs(look, want)
	running := append(fixedBreaches(runs, base.Applied != nil), features(runs)...)
	for _, b := range found {
		if covers(running, b) {
			r.Warn("%s: %s. It keeps running, but could not be created so today.", b.Path, b.Detail)
		} else {
			r.Refuse(b.Path, "%s", b.Detail)
		}
	}
	return r
}

// covers reports whether one of these is the same breach, and no smaller.
func covers(these model.Breaches, other model.Breach) bool {
	return slices.ContainsFunc(these, func(b model.Breach) bool { return b.Subject == other.Subject && b.Amount >= other.Amount })
}

// fixedBreaches also binds each pool's own copy of a field. Unless the spec is
// whole, an unset field is one that we do not know, but for the volumes'.
func fixedBreaches(want *model.Cluster, whole bool) (found model.Breaches) {
	fixed := want.Input.Fixed
	if !model.IsSet(fixed) {
		return nil
	}
	compare := func(path string, pool v1alpha1.DNSLabel, fixed map[string]string, spec v1alpha1.ClusterSpec) {
		actual := leaves("", spec)
		for _, field := range slices.Sorted(maps.Keys(fixed)) {
			if known := whole || actual[field] != "" || strings.HasPrefix(field, ".storage."); known && !model.SameLeaf(field, fixed[field], actual[field]) {
				found.Add(path+field, string(pool)+field+actual[field], "the platform fixes this at %s; set it to that, or leave it out of a new cluster", compose.Quote(fixed[field]))
			}
		}
	}
	compare("spec", "", leaves("", fixed), want.Spec)
	if shared := leaves("", v1alpha1.ClusterSpec{Resources: fixed.Resources, Heap: fixed.Heap, Storage: v1alpha1.ClusterStorage{Storage: fixed.Storage.Storage}, Placement: fixed.Placement, Settings: fixed.Settings}); len(shared) > 0 {
		for _, p := range want.Pools[1:] {
			compare(p.Path, p.Name, shared, v1alpha1.ClusterSpec{
				Resources: p.Resources, Heap: p.Heap, Storage: v1alpha1.ClusterStorage{Storage: p.Storage}, Placement: p.Placement, Settings: model.Overlaid(want.Spec.Settings, p.Settings),
			})
		}
	}
	return found
}

// leaves maps the path of each set field to its value as JSON. A list is one
// leaf, because lists replace.
func leaves(path string, value any) map[string]string {
	found := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		fields, isMap := value.(map[string]any)
		if !isMap {
			found[path] = model.JSON(value)
		}
		for name, field := range fields {
			walk(path+"."+name, field)
		}
	}
	walk(path, model.Plain(value))
	return found
}
