package job

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Persistent settings. The operator rewrites only the transient exclusion by name.
const (
	excludedIDs   = "cluster.routing.allocation.exclude._id"
	excludedNames = "cluster.routing.allocation.exclude._name"
	// These say which entries are ours, so that a later run lifts those and no others.
	drainedID   = "cluster.metadata.function-opensearch.drained-id"
	drainedName = "cluster.metadata.function-opensearch.drained-name"
)

// Drain makes one node, or none, the only one that we exclude.
type Drain struct {
	Connection `embed:""`

	Node  string `help:"The node that leaves. Without it, the exclusions of an earlier drain are lifted."`
	Known string `help:"What the run before reported. This one ends early for anything else."`
}

// Do ends when the node can go, when something new blocks that, or when patience runs out.
func (d *Drain) Do(ctx context.Context) error {
	c, err := d.open()
	if err != nil {
		return err
	}
	defer c.close()
	var before string
	for start := time.Now(); ; {
		blocker, err := d.advance(ctx, c)
		switch late := time.Since(start) >= d.Patience; {
		case err == nil && blocker == "":
			return nil
		case err != nil && late:
			return err
		case err == nil && (late || blocker == before && blocker != d.Known && blocker != stillMoving):
			return unfinished(blocker)
		}
		if before = blocker; !pause(ctx, time.Second) {
			return ctx.Err()
		}
	}
}

const stillMoving = "its shards are moving"

type member struct {
	ID   string `json:"-"`
	Name string
}

// advance returns what keeps the node from going.
func (d *Drain) advance(ctx context.Context, c *client) (blocker string, err error) {
	var cluster struct{ Nodes map[string]member }
	if err := c.get(ctx, "/_cluster/state/nodes?filter_path=nodes.*.name", &cluster); err != nil {
		return "", err
	}
	leaver := member{Name: d.Node}
	for id, node := range cluster.Nodes {
		if node.Name == d.Node {
			leaver.ID = id
		}
	}
	if err := exclude(ctx, c, leaver); err != nil || d.Node == "" {
		return "", err
	}
	if blocker, err = obstacle(ctx, c, leaver); blocker != "" || err != nil {
		return blocker, err
	}
	// The vote goes last, so that the managers keep their margin through a long drain.
	return "", c.call(ctx, http.MethodPost, "/_cluster/voting_config_exclusions?timeout=8s&node_names="+url.QueryEscape(d.Node), nil, nil)
}

// exclude also goes by name, for a node that is down and may come back.
func exclude(ctx context.Context, c *client, leaver member) error {
	var settings struct{ Persistent map[string]any }
	if err := c.get(ctx, "/_cluster/settings?flat_settings", &settings); err != nil {
		return err
	}
	text := func(key string) string {
		value, _ := settings.Persistent[key].(string)
		return value
	}
	if earlier := text(drainedName); earlier != "" && earlier != leaver.Name {
		if err := c.call(ctx, http.MethodDelete, "/_cluster/voting_config_exclusions?wait_for_removal=false", nil, nil); err != nil {
			return err
		}
	} else if leaver.ID == "" {
		leaver.ID = text(drainedID)
	}
	changes := map[string]*string{}
	set := func(key, value string) {
		switch value {
		case text(key):
		case "":
			changes[key] = nil
		default:
			changes[key] = &value
		}
	}
	for _, by := range []struct{ list, mark, value string }{{excludedIDs, drainedID, leaver.ID}, {excludedNames, drainedName, leaver.Name}} {
		entries := slices.DeleteFunc(strings.Split(text(by.list), ","), func(entry string) bool { return entry == "" || entry == text(by.mark) })
		set(by.list, strings.Trim(strings.Join(append(entries, by.value), ","), ","))
		set(by.mark, by.value)
	}
	if len(changes) == 0 {
		return nil
	}
	return c.call(ctx, http.MethodPut, "/_cluster/settings", map[string]map[string]*string{"persistent": changes}, nil)
}

// obstacle is empty when the node has no shard, and none that is unassigned could be on its volume.
func obstacle(ctx context.Context, c *client, leaver member) (string, error) {
	var state struct {
		Nodes   map[string]struct{}
		Routing struct {
			Nodes      map[string][]shardCopy
			Unassigned []shardCopy
		} `json:"routing_nodes"`
	}
	filter := "nodes.*.name,routing_nodes.unassigned"
	if leaver.ID != "" {
		filter += ",routing_nodes.nodes." + leaver.ID
	}
	if err := c.get(ctx, "/_cluster/state/nodes,routing_nodes?filter_path="+filter, &state); err != nil {
		return "", err
	}
	if held := state.Routing.Nodes[leaver.ID]; len(held) > 0 {
		if slices.ContainsFunc(held, func(s shardCopy) bool { return s.State != "STARTED" }) {
			return stillMoving, nil
		}
		why, err := explain(ctx, c, firstOf(held), leaver.ID)
		if why == "" {
			return stillMoving, err
		}
		return fmt.Sprintf("%s cannot move: %s", firstOf(held), why), nil
	}
	_, present := state.Nodes[leaver.ID]
	lost := slices.DeleteFunc(state.Routing.Unassigned, func(s shardCopy) bool {
		if s.Primary {
			return s.Unassigned.Reason == "INDEX_CREATED"
		}
		return present || s.Unassigned.Reason != "NODE_LEFT"
	})
	if len(lost) == 0 {
		return "", nil
	}
	why, err := explain(ctx, c, firstOf(lost), "")
	return fmt.Sprintf("%s is unassigned, and may be on its volume: %s", firstOf(lost), why), err
}
