package importer

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/tree"
)

// droppable matches the path of a refusal that the claim can get past by saying less:
// the pool if it is a further one, the field, and the entry if it has several.
var droppable = regexp.MustCompile(`^spec\.(?:pools\[(\d+)\]\.)?((?:dashboards\.)?(?:settings|resources(?:\.\w+\.[\w-]+)?)|dashboards\.replicas|podMetadata\.\w+|placement\.\w+|` +
	`env|plugins|heap|snapshots|podDisruptionBudget|image)(?:\[([^]]*)\]|\.|$)`)

// refusal is why the claim cannot have a field, or one entry of it.
type refusal struct {
	field, entry string
	compose.Problem
}

// dropRefused takes out what no platform could allow. It takes one at a time, since each can be the cause of others.
func (a *attempt) dropRefused(ctx context.Context) (refusals []refusal) {
	for before := -1; before < len(refusals); {
		before = len(refusals)
		for _, p := range a.try(ctx, v1alpha1.KindCluster, nil).Problems {
			match := droppable.FindStringSubmatch(p.Path)
			if match == nil {
				continue
			}
			holder, path := a.holderOf(match[1])
			if entry, dropped := drop(holder, strings.Split(match[2], "."), match[3]); dropped {
				refusals = append(refusals, refusal{path + "." + match[2], entry, p})
				break
			}
		}
	}
	return refusals
}

func (a *attempt) holderOf(pool string) (holder map[string]any, path string) {
	pools, _ := a.spec["pools"].([]any)
	i, err := strconv.Atoi(pool)
	if err != nil || i >= len(pools) {
		return a.spec, "spec"
	}
	holder, _ = pools[i].(map[string]any)
	return holder, fmt.Sprintf("spec.pools[%s]", holder["name"])
}

// drop returns the name of the entry, if it has removed only one.
func drop(holder map[string]any, fields []string, entry string) (name string, dropped bool) {
	field := fields[0]
	if len(fields) > 1 {
		inner, _ := holder[field].(map[string]any)
		return drop(inner, fields[1:], entry)
	}
	list, isList := holder[field].([]any)
	if i, err := strconv.Atoi(entry); isList && err == nil && i < len(list) {
		name = tree.ItemKey(list[i], i)
		holder[field] = slices.Delete(list, i, i+1)
		return name, true
	}
	if entry != "" {
		holder, _ = holder[field].(map[string]any)
		field = entry
	}
	_, dropped = holder[field]
	delete(holder, field)
	return entry, dropped
}

// shorten removes each field without which the function composes and says the same.
func (a *attempt) shorten(ctx context.Context) {
	outcome := func() string {
		adoption := a.try(ctx, a.Kind, a.Input)
		var built []any
		for _, item := range adoption.Items {
			built = append(built, item.Key, item.Spec)
		}
		return model.JSON([]any{built, adoption.Warnings, adoption.Problems, adoption.Spec.PodDisruptionBudget})
	}
	full := outcome()
	// without leaves a field at another value if that changes nothing. Nil removes it.
	without := func(fields map[string]any, name string, less any) bool {
		field := fields[name]
		if fields[name] = less; less == nil {
			delete(fields, name)
		}
		if outcome() == full {
			return true
		}
		fields[name] = field
		return false
	}
	var prune func(fields map[string]any)
	prune = func(fields map[string]any) {
		// Pools come last, since they may only override a field that goes.
		names := slices.SortedFunc(maps.Keys(fields), func(a, b string) int {
			return strings.Compare(strings.Replace(a, "pools", "~", 1), strings.Replace(b, "pools", "~", 1))
		})
		for _, name := range names {
			inner, _ := fields[name].(map[string]any)
			switch {
			case name == "name" || without(fields, name, nil):
			case name == "settings":
				if needed := a.neededSettings(ctx, fields); len(needed) < len(inner) {
					without(fields, name, needed)
				}
			case name == "pools":
				pools, _ := fields[name].([]any)
				for _, pool := range pools {
					inner, _ = pool.(map[string]any)
					prune(inner)
				}
			default:
				prune(inner)
			}
		}
	}
	prune(a.spec)
}

// neededSettings asks once which would be missed, since there can be hundreds.
func (a *attempt) neededSettings(ctx context.Context, fields map[string]any) map[string]any {
	all, _ := fields["settings"].(map[string]any)
	delete(fields, "settings")
	needed := map[string]any{}
	for _, d := range a.try(ctx, a.Kind, a.Input).Differences() {
		if _, key, isSetting := strings.Cut(d.Path, ".additionalConfig."); isSetting && all[key] != nil {
			needed[key] = all[key]
		}
	}
	fields["settings"] = all
	return needed
}
