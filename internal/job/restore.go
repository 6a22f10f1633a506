package job

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/functionopensearch/function-opensearch/internal/job/report"
)

const latest = "latest"

// Restore restores indices, and never overwrites one.
type Restore struct {
	Store `embed:""`

	Snapshot string   `default:"latest" help:"Name of the snapshot, or latest."`
	Indices  []string `default:"*" help:"Patterns of indices and data streams."`
	Prefix   string   `help:"What to put before each name."`
	Recover  bool     `help:"The cluster is new, so a repository with no data is no fault."`
}

var errNoData = errors.New("the repository has no snapshot with data")

// Do follows a restore that an earlier run started. Its report names the snapshot, if there was one.
func (r *Restore) Do(ctx context.Context) error {
	c, err := r.reach(ctx)
	if err != nil {
		return err
	}
	defer c.close()
	present, err := r.survey(ctx, c)
	if err != nil {
		return err
	}
	name, wanted, err := r.find(ctx, c, present)
	if r.Recover && errors.Is(err, errNoData) {
		log.Printf("Nothing is restored: %v.", err)
		return nil
	} else if err != nil {
		return err
	}
	result := wanted.renamed(r.Prefix)
	started, err := alreadyStarted(present, name, result)
	if err == nil && !started {
		err = r.start(ctx, c, name, wanted)
	}
	if err != nil {
		return err
	}
	if err := r.awaitEnd(ctx, c, name); err != nil {
		return err
	}
	if err := checkWhole(ctx, c, result.Indices); err != nil {
		return err
	}
	return ending{Outcome: report.Done, Message: name}
}

// origin is the snapshot that an index was restored from, for as long as its shards remember.
type origin struct {
	snapshot string
	underway bool
}

// survey lists the cluster's indices.
func (r *Restore) survey(ctx context.Context, c *client) (map[string]origin, error) {
	var state struct {
		Metadata struct{ Indices map[string]struct{} }
		Restore  struct {
			Snapshots []struct {
				Snapshot, Repository string
				Indices              []string
			}
		}
	}
	var recoveries []struct{ Index, Repository, Snapshot string }
	if err := errors.Join(
		c.await(ctx, http.MethodGet, "/_cluster/state/metadata,customs?filter_path=metadata.indices.*.state,restore.snapshots.snapshot,restore.snapshots.repository,restore.snapshots.indices", nil, &state),
		c.await(ctx, http.MethodGet, "/_cat/recovery?expand_wildcards=open,hidden&format=json&h=index,repository,snapshot", nil, &recoveries),
	); err != nil {
		return nil, err
	}
	present := map[string]origin{}
	for index := range state.Metadata.Indices {
		present[index] = origin{}
	}
	for _, shard := range recoveries {
		if shard.Repository == r.Repository {
			present[shard.Index] = origin{snapshot: shard.Snapshot}
		}
	}
	for _, restore := range state.Restore.Snapshots {
		for _, index := range restore.Indices {
			if restore.Repository == r.Repository {
				present[index] = origin{restore.Snapshot, true}
			}
		}
	}
	return present, nil
}

// find takes latest to be the newest that has what is asked for. So neither an empty cluster's
// snapshot hides a good one, nor one that was taken after an index was deleted.
func (r *Restore) find(ctx context.Context, c *client, present map[string]origin) (name string, wanted contents, err error) {
	existing, err := r.list(ctx, c)
	if err != nil {
		return "", wanted, err
	}
	asked, fault := r.Snapshot, errNoData
	for _, from := range present {
		// A newer one may have come since an earlier run chose.
		if r.Snapshot == latest && from.snapshot != "" && (from.underway || r.Recover) {
			asked = from.snapshot
		}
	}
	for _, snapshot := range existing {
		if asked != latest && asked != snapshot.ID {
			continue
		}
		whole, err := r.contentsOf(ctx, c, snapshot.ID)
		if err != nil {
			return "", wanted, err
		}
		switch wanted, err = whole.choose(r.Indices...); {
		case err == nil && snapshot.Status == snapshotSucceeded:
			return snapshot.ID, r.withSavedObjects(wanted, whole, present), nil
		case !errors.Is(fault, errNoData):
		case snapshot.Status != snapshotSucceeded && (err == nil || snapshot.Status != snapshotPartial):
			fault = fmt.Errorf("snapshot %s is %s, and no successful one can take its place", snapshot.ID, snapshot.Status)
		case !r.Recover:
			fault = fmt.Errorf("snapshot %s %w", snapshot.ID, err)
		}
	}
	if errors.Is(fault, errNoData) && asked != latest {
		fault = fmt.Errorf("the repository has no snapshot %s", asked)
	}
	return "", wanted, fault
}

// withSavedObjects adds Dashboards' indices to a whole restore, unless the cluster has some.
func (r *Restore) withSavedObjects(wanted, whole contents, present map[string]origin) contents {
	if r.Prefix != "" || !slices.Contains(r.Indices, everything) || slices.ContainsFunc(slices.Collect(maps.Keys(present)), holdsSavedObjects) {
		return wanted
	}
	for _, index := range whole.Indices {
		if holdsSavedObjects(index) {
			wanted.Indices = append(wanted.Indices, index)
		}
	}
	return wanted
}

// alreadyStarted looks first, because OpenSearch would overwrite an index that is closed.
func alreadyStarted(present map[string]origin, snapshot string, result contents) (bool, error) {
	const remedy = "so nothing is restored"
	var started []string
	for _, index := range slices.Sorted(slices.Values(result.Indices)) {
		if from, exists := present[index]; exists && from.snapshot != snapshot {
			return false, fmt.Errorf("index %s already exists, %s", index, remedy)
		} else if exists {
			started = append(started, index)
		}
	}
	if len(started) == len(result.Indices) {
		return true, nil
	}
	if len(started) > 0 {
		return false, fmt.Errorf("index %s of snapshot %s exists without the others, %s", started[0], snapshot, remedy)
	}
	for index := range present {
		if slices.Contains(result.Streams, ownerOf(index)) {
			return false, fmt.Errorf("data stream %s already exists, %s", ownerOf(index), remedy)
		}
	}
	return false, nil
}

func (r *Restore) start(ctx context.Context, c *client, snapshot string, wanted contents) error {
	log.Printf("Restoring %d indices from snapshot %s.", len(wanted.Indices), snapshot)
	body := struct {
		Indices  []string         `json:"indices"`
		Lenient  bool             `json:"ignore_unavailable"`
		Global   bool             `json:"include_global_state"`
		Aliases  bool             `json:"include_aliases"`
		From     string           `json:"rename_pattern,omitempty"`
		To       string           `json:"rename_replacement,omitempty"`
		Settings map[string]int64 `json:"index_settings"`
		Ignored  []string         `json:"ignore_index_settings"`
	}{
		// The security plugin takes a data stream only with its indices, and then cannot find the stream itself.
		Indices: slices.Concat(wanted.Indices, wanted.Streams), Lenient: true,
		// A copy under its original's alias would be searched with it.
		Aliases:  r.Prefix == "",
		Settings: map[string]int64{restoredAt: time.Now().Unix()},
		// This cluster may lack the nodes that an index was moved to.
		Ignored: []string{requiredNodes},
	}
	if r.Prefix != "" {
		body.From, body.To = "^(.+)$", r.Prefix+"$1"
	}
	return c.await(ctx, http.MethodPost, r.path(snapshot)+"/_restore", body, nil)
}

func (r *Restore) awaitEnd(ctx context.Context, c *client, snapshot string) error {
	type entry struct{ Snapshot string }
	for {
		var state struct {
			Restore struct{ Snapshots []entry }
		}
		err := persist(ctx, r.Patience, func() error {
			return c.get(ctx, "/_cluster/state/customs?filter_path=restore.snapshots.snapshot", &state)
		})
		if err != nil || !slices.Contains(state.Restore.Snapshots, entry{snapshot}) {
			return err
		}
		if !pause(ctx, time.Second) {
			return ctx.Err()
		}
	}
}

// checkWhole finds a shard whose restore failed, which stays unassigned.
func checkWhole(ctx context.Context, c *client, indices []string) error {
	var state struct {
		Routing struct {
			Indices map[string]struct{ Shards map[string][]shardCopy }
		} `json:"routing_table"`
	}
	if err := c.await(ctx, http.MethodGet, "/_cluster/state/routing_table?filter_path=routing_table.indices.*.shards.*.state,routing_table.indices.*.shards.*.primary", nil, &state); err != nil {
		return err
	}
	for _, index := range indices {
		copies := slices.Concat(slices.Collect(maps.Values(state.Routing.Indices[index].Shards))...)
		if len(copies) == 0 || slices.ContainsFunc(copies, func(s shardCopy) bool { return s.Primary && !s.active() }) {
			return fmt.Errorf("index %s is not whole, so the restored indices must be deleted", index)
		}
	}
	log.Printf("Restored %d indices.", len(indices))
	return nil
}
