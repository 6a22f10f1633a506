// Package policy enforces the platform's input: what it fixes, its limits, and what teams may do.
package policy

import (
	"maps"
	"slices"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Enforce refuses a change that breaches the input, and only warns of a breach that
// already runs: a platform's edit must not stop a cluster. features lists theirs.
func Enforce(want *model.Cluster, base *model.Baseline, features func(*model.Cluster) model.Breaches) (r compose.Report) {
	all := func(c *model.Cluster) model.Breaches { return append(fixedBreaches(c), features(c)...) }
	found := slices.DeleteFunc(all(want), func(b model.Breach) bool {
		return b.Permission != "" && (want.Team == "" || slices.Contains(want.Input.Claims.Allow, b.Permission))
	})
	if len(found) == 0 {
		return r
	}
	var running model.Breaches
	if base.Applied != nil {
		running = all(want.With(base.Applied.Spec))
	} else if base.Composed[model.KeyCluster] != nil {
		running = all(want.With(base.Sticky))
	}
	supplied := features(want.With(want.Platform))
	for _, b := range found {
		switch {
		// A value that the platform itself supplied borrows nothing.
		case b.Permission != "" && covers(supplied, b):
		case covers(running, b):
			r.Warn("%s: %s. It keeps running, but could not be created so today.", b.Path, b.Detail)
		default:
			r.Refuse(b.Path, "%s", b.Detail)
		}
	}
	return r
}

// covers reports whether one of these is the same breach, and no smaller.
func covers(these model.Breaches, other model.Breach) bool {
	return slices.ContainsFunc(these, func(b model.Breach) bool { return b.Subject == other.Subject && b.Amount >= other.Amount })
}

func fixedBreaches(want *model.Cluster) model.Breaches {
	if !model.IsSet(want.Input.Fixed) {
		return nil
	}
	var found model.Breaches
	fixed, actual := leaves("spec", want.Input.Fixed), leaves("spec", want.Spec)
	for _, path := range slices.Sorted(maps.Keys(fixed)) {
		if !model.SameLeaf(path, fixed[path], actual[path]) {
			found.Add(path, path+actual[path], "the platform fixes this at %s; set it to that, or leave it out of a new cluster", compose.Quote(fixed[path]))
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
