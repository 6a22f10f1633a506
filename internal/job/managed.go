package job

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

const (
	requiredNodes = "index.routing.allocation.require._name"
	excludedNodes = "index.routing.allocation.exclude._name"
	// restoredAt keeps shards off no node. It is the one kind of setting that takes any value, with any plugins.
	restoredAt = "index.routing.allocation.exclude.restored_at"
	// restoredGrace is how long a restored index stays at least, unless its retention is shorter.
	restoredGrace = 7 * setup.Day
)

// indexState is what retention needs to know of an index.
type indexState struct {
	State    string
	Settings struct {
		Index struct {
			Created int64 `json:"creation_date,string"`
			Routing struct {
				Allocation struct {
					Require struct {
						Name string `json:"_name"`
					}
					Exclude struct {
						Name       string `json:"_name"`
						RestoredAt int64  `json:"restored_at,string"`
					}
				}
			}
		}
	}
}

// forIndex gives a restored index the time that it needs. It has kept its age, and would be deleted again at once.
func (p policy) forIndex(index indexState) policy {
	settings, keep := index.Settings.Index, p.entry.Retention.DeleteAfter
	ageThen := time.Unix(settings.Routing.Allocation.Exclude.RestoredAt, 0).Sub(time.UnixMilli(settings.Created))
	if needed := ageThen + min(keep, restoredGrace); settings.Routing.Allocation.Exclude.RestoredAt > 0 && keep > 0 && needed > keep {
		p.entry.Retention.DeleteAfter = needed
		return policyOf(p.entry)
	}
	return p
}

// assign takes an index off its policy and then adds the next. change_policy can fail with HTTP 200, and never resumes a finished one.
func (r retention) assign(ctx context.Context, policies []policy, present map[string]bool, done *outcome) error {
	var state struct {
		Metadata struct {
			Indices map[string]indexState
			Streams struct {
				ByName map[string]struct{} `json:"data_stream"`
			} `json:"data_stream"`
		}
	}
	const fields = "metadata.indices.*.state,metadata.indices.*.settings.index.creation_date,metadata.indices.*.settings.index.routing.allocation,metadata.data_stream.data_stream.*.name"
	if err := r.c.get(ctx, "/_cluster/state/metadata?filter_path="+fields, &state); err != nil {
		return err
	}
	var managed map[string]struct {
		Policy string `json:"policy_id"`
	}
	if err := r.c.get(ctx, ismAPI+"explain?size=10000&filter_path=*.policy_id", &managed); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(state.Metadata.Indices)) {
		index, has := state.Metadata.Indices[name], managed[name].Policy
		_, streams := state.Metadata.Streams.ByName[ownerOf(name)]
		var next policy
		if i := slices.IndexFunc(policies, func(p policy) bool { return p.covers(ownerOf(name), streams, has) }); i >= 0 {
			next = policies[i].forIndex(index)
		}
		switch {
		case has == next.id || has != "" && !r.mayChange(has):
		case index.State == "open":
			if err := r.change(ctx, name, index, has, next, present); err != nil {
				return err
			}
		case has != "":
			done.fault("index %s is closed, so it keeps its earlier retention", name)
		}
	}
	return nil
}

// covers leaves the audit log's earlier indices alone, unless an entry asks for them.
func (p policy) covers(name string, stream bool, has string) bool {
	if p.entry.Name == builtIn {
		return strings.HasPrefix(has, ownPrefix+builtIn)
	}
	return stream == p.entry.DataStream && slices.ContainsFunc(p.entry.Patterns, func(pattern string) bool { return wildcard(pattern).MatchString(name) })
}

func (r retention) change(ctx context.Context, name string, index indexState, has string, next policy, present map[string]bool) error {
	// With no move left, nothing may tie it to a pool, or that could never be drained.
	filters, lifted := index.Settings.Index.Routing.Allocation, map[string]*string{}
	for setting, value := range map[string]string{requiredNodes: filters.Require.Name, excludedNodes: filters.Exclude.Name} {
		if next.entry.Retention.MoveTo == "" && strings.HasSuffix(value, setup.PoolEnd) {
			lifted[setting] = nil
		}
	}
	if len(lifted) > 0 {
		if err := r.c.call(ctx, http.MethodPut, "/"+name+"/_settings", lifted, nil); err != nil {
			return err
		}
	}
	if has != "" {
		if err := r.ask(ctx, "remove/"+name, nil); err != nil {
			return err
		}
	}
	if next.id == "" {
		return nil
	}
	if err := r.put(ctx, next, present); err != nil {
		return err
	}
	return r.ask(ctx, "add/"+name, map[string]string{"policy_id": next.id})
}

// ask finds the failures that the plugin answers with HTTP 200.
func (r retention) ask(ctx context.Context, path string, body any) error {
	var answer struct {
		Failed []struct{ Reason string } `json:"failed_indices"`
	}
	if err := r.c.call(ctx, http.MethodPost, ismAPI+path, body, &answer); err != nil || len(answer.Failed) == 0 {
		return err
	}
	return refusal{http.MethodPost + " " + ismAPI + path, http.StatusOK, answer.Failed[0].Reason}
}
