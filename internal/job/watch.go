package job

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/functionopensearch/function-opensearch/internal/job/report"
)

// Watch ends only when what it sees changes, so that a cluster at rest causes no writes.
type Watch struct {
	Connection `embed:""`
	StoreCheck `embed:""`
	Admin      `embed:""`

	Known    string         `default:"{}" help:"What was seen last, as JSON."`
	Pool     map[string]int `help:"A StatefulSet whose pods should all be in the cluster: name=replicas."`
	Recovery bool           `help:"Also look for shards that recover."`
	Lone     bool           `help:"Keep one node green, with the admin certificate: let replicas wait until there are more."`
	Every    time.Duration  `default:"3s" help:"The time between looks."`
	For      time.Duration  `default:"4h" help:"When to end even so."`
}

// watchGCPercent keeps the heap small, since the program's own pages take most of 32 MiB.
const watchGCPercent = 20

// Do reports what it has seen twice in a row. Each new index recovers for a moment.
func (w *Watch) Do(ctx context.Context) error {
	debug.SetGCPercent(watchGCPercent)
	var known report.Sight
	if err := json.Unmarshal([]byte(w.Known), &known); err != nil {
		return fmt.Errorf("cannot read --known: %w", err)
	}
	c, err := w.open()
	if err != nil {
		return err
	}
	defer c.close()
	// A store that is out of reach takes long to say so, and must not hold up the other looks.
	var store atomic.Value
	if store.Store(known.Store); w.Repository != "" {
		go w.follow(ctx, c, w.Patience, &store)
	}
	for start, before := time.Now(), known; ; {
		var seen report.Sight
		if err := persist(ctx, w.Patience, func() (err error) {
			// The words of one failure differ from try to try.
			if seen, err = w.look(ctx, c); seen.Failing == before.Failing {
				seen.Failure = before.Failure
			}
			return err
		}); err != nil {
			return err
		}
		if seen.Store, _ = store.Load().(string); seen == before && (seen != known || time.Since(start) >= w.For) {
			return ending{Outcome: report.Waiting, Sight: &seen}
		}
		wait := w.Every
		if before = seen; seen != known {
			wait = min(wait, 2*time.Second)
		}
		if !pause(ctx, wait) {
			return ctx.Err()
		}
	}
}

type block struct{ Description string }

// OpenSearch's numbers for the blocks that refuse every write. An index that was made read-only has another.
const (
	clusterReadOnly = "6"
	floodedIndex    = "12"
	floodedCluster  = "13"
)

func (w *Watch) look(ctx context.Context, c *client) (seen report.Sight, err error) {
	var state struct {
		Nodes  map[string]member
		Blocks struct {
			Global  map[string]block
			Indices map[string]map[string]block
		}
	}
	if err := c.get(ctx, "/_cluster/state/nodes,blocks?cluster_manager_timeout=5s&filter_path=nodes.*.name,blocks.global.*.description,blocks.indices.*."+floodedIndex+".description", &state); err != nil {
		return seen, err
	}
	seen.Block = cmp.Or(state.Blocks.Global[clusterReadOnly].Description, state.Blocks.Global[floodedCluster].Description)
	for _, blocks := range state.Blocks.Indices {
		seen.Block = cmp.Or(seen.Block, blocks[floodedIndex].Description)
	}
	seen.Outside = w.firstAbsent(state.Nodes)
	if seen.Watermark, seen.Node, err = fullestDisk(ctx, c); err != nil {
		return seen, err
	}
	var health clusterHealth
	if err := c.get(ctx, "/_cluster/health", &health); err != nil {
		return seen, err
	}
	if w.Lone && health.Unassigned > 0 && health.DataNodes == 1 {
		if err := w.shedReplicas(ctx); err != nil {
			return seen, err
		}
	}
	if health.Unassigned > 0 {
		seen.Failing, seen.Failure, err = firstFailure(ctx, c)
	}
	if err == nil && w.Recovery {
		seen.Recovering, err = recovering(ctx, c, health)
	}
	return seen, err
}

func (w *Watch) shedReplicas(ctx context.Context) error {
	admin, err := w.connectTo(w.Server)
	if err != nil {
		return err
	}
	defer admin.close()
	return refit(ctx, admin, "*", forOneNode)
}

func (w *Watch) firstAbsent(members map[string]member) string {
	present := map[string]bool{}
	for _, node := range members {
		present[node.Name] = true
	}
	for _, pool := range slices.Sorted(maps.Keys(w.Pool)) {
		for ordinal := range w.Pool[pool] {
			if name := fmt.Sprint(pool, "-", ordinal); !present[name] {
				return name
			}
		}
	}
	return ""
}

type shardCounts struct {
	Primaries    int `json:"active_primary_shards"`
	Active       int `json:"active_shards"`
	Initializing int `json:"initializing_shards"`
	Unassigned   int `json:"unassigned_shards"`
}

type clusterHealth struct {
	shardCounts

	DataNodes int `json:"number_of_data_nodes"`
	Delayed   int `json:"delayed_unassigned_shards"`
	Fetching  int `json:"number_of_in_flight_fetch"`
	Indices   map[string]shardCounts
}

// recovering lets pass an index that has more replicas than there are nodes, if it has two copies.
func recovering(ctx context.Context, c *client, health clusterHealth) (bool, error) {
	if busy := health.Initializing+health.Delayed+health.Fetching > 0; busy || health.Unassigned == 0 || health.DataNodes < 2 {
		return busy, nil
	}
	err := c.get(ctx, "/_cluster/health?level=indices&filter_path=indices.*.active_primary_shards,indices.*.active_shards,indices.*.unassigned_shards", &health)
	for _, index := range health.Indices {
		if index.Unassigned > 0 && index.Active < 2*index.Primaries {
			return true, nil
		}
	}
	return false, err
}
