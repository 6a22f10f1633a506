// Package tree names the parts of decoded JSON, compares two such values, and shows them with no secret.
package tree

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Children maps the path of each member to its value. It names a list's items by what
// identifies them, so that order does not count. It is nil for a leaf.
func Children(path string, value any) map[string]any {
	var children map[string]any
	switch v := value.(type) {
	case map[string]any:
		children = make(map[string]any, len(v))
		for name, field := range v {
			children[path+"."+name] = field
		}
	case []any:
		children = make(map[string]any, len(v))
		for i, item := range v {
			key := itemPath(path, item, i)
			if _, taken := children[key]; taken {
				key = fmt.Sprintf("%s#%d]", strings.TrimSuffix(key, "]"), i)
			}
			children[key] = item
		}
	}
	return children
}

// ordered matches the lists whose order counts: a command's, and those that OpenSearch or Helm is given as they are.
var ordered = regexp.MustCompile(`\.(command|args)$|\]\.template\.|^spec\.customValues\.`)

func itemPath(list string, item any, i int) string {
	if ordered.MatchString(list) {
		return fmt.Sprintf("%s[%d]", list, i)
	}
	return list + "[" + ItemKey(item, i) + "]"
}

// ItemKey names an item of a list.
func ItemKey(item any, i int) string {
	switch v := item.(type) {
	case string:
		// A URL's login or query must not get into a path.
		if !strings.ContainsAny(v, "@?") {
			return v
		}
	case map[string]any:
		for _, field := range []string{"component", "name", "key", "topologyKey", "alert"} {
			if key, ok := v[field].(string); ok {
				return key
			}
		}
	}
	return fmt.Sprint(i)
}

// Change is a part that differs. Its values are Shown, and empty where there is none.
type Change struct {
	Path   string `json:"path"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Diff is sorted by path. A part that only one side has is one change.
func Diff(path string, before, after any) (changes []Change) {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	was, is := Children(path, before), Children(path, after)
	if was == nil || is == nil {
		return []Change{{path, Shown(path, before), Shown(path, after)}}
	}
	both := maps.Clone(was)
	maps.Copy(both, is)
	for _, child := range slices.Sorted(maps.Keys(both)) {
		changes = append(changes, Diff(child, was[child], is[child])...)
	}
	return changes
}
