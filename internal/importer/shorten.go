package importer

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/tree"
)

// droppable matches the path of a refusal that the claim can get past by saying less:
// the pool if it is a further one, the field, and the entry if it has several.
var droppable = regexp.MustCompile(`^spec\.(?:pools\[(\d+)\]\.)?(dashboards\.settings|dashboards\.resources|podMetadata\.labels|podMetadata\.annotations|placement\.tolerations|placement\.nodeSelector|` +
	`settings|env|plugins|heap|resources|snapshots|podDisruptionBudget|image|dashboards\.replicas)(?:\[([^]]*)\]|\.|$)`)

// dropRefused takes out what no platform could allow, and returns why, by the name of the entry or the field.
func (a *attempt) dropRefused(ctx context.Context) map[string]string {
	why := map[string]string{}
	for dropped := true; dropped; {
		dropped = false
		for _, p := range a.try(ctx, v1alpha1.KindCluster, nil).Problems {
			match := droppable.FindStringSubmatch(p.Path)
			if match == nil {
				continue
			}
			name, isItem := drop(a.holderOf(match[1]), match[2], match[3])
			if name != "" {
				why[name], dropped = p.Detail, true
			}
			if isItem {
				break
			}
		}
	}
	return why
}

func (a *attempt) holderOf(pool string) map[string]any {
	pools, _ := a.spec["pools"].([]any)
	i, err := strconv.Atoi(pool)
	if err != nil || i >= len(pools) {
		return a.spec
	}
	holder, _ := pools[i].(map[string]any)
	return holder
}

// drop returns the name of what it has removed, if anything, and whether other items have moved up.
func drop(holder map[string]any, field, entry string) (name string, isItem bool) {
	path := "spec." + field
	if parent, child, nested := strings.Cut(field, "."); nested {
		holder, _ = holder[parent].(map[string]any)
		field = child
	}
	switch value := holder[field].(type) {
	case nil:
		return "", false
	case []any:
		if i, err := strconv.Atoi(entry); err == nil && i < len(value) {
			name = tree.ItemKey(value[i], i)
			holder[field] = slices.Delete(value, i, i+1)
			return name, true
		}
	case map[string]any:
		if _, found := value[entry]; found {
			delete(value, entry)
			return entry, false
		} else if entry != "" {
			return "", false
		}
	}
	delete(holder, field)
	return path, false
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
	var prune func(value any)
	prune = func(value any) {
		list, _ := value.([]any)
		for _, item := range list {
			prune(item)
		}
		fields, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			field := fields[name]
			if delete(fields, name); outcome() != full {
				fields[name] = field
				prune(field)
			}
		}
	}
	// Once a field has gone, one that only overrode it can go too.
	for before := ""; before != model.JSON(a.spec); {
		before = model.JSON(a.spec)
		prune(a.spec)
	}
}
