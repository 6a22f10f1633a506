package job

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// shardCopy is an entry of the routing table.
type shardCopy struct {
	Index      string
	Shard      int
	Primary    bool
	State      string
	Unassigned struct{ Reason, Details string } `json:"unassigned_info"`
}

func (s shardCopy) active() bool { return s.State == "STARTED" || s.State == "RELOCATING" }

func (s shardCopy) String() string { return fmt.Sprintf("shard %d of index %s", s.Shard, s.Index) }

// firstOf picks the same copy whatever their order, so that a report changes only with its cause.
func firstOf(copies []shardCopy) shardCopy {
	return slices.MinFunc(copies, func(a, b shardCopy) int { return cmp.Or(strings.Compare(a.Index, b.Index), a.Shard-b.Shard) })
}

// firstFailure finds a shard that a node was given and could not start, as for a file that it lacks.
func firstFailure(ctx context.Context, c *client) (index, why string, err error) {
	var state struct {
		Routing struct{ Unassigned []shardCopy } `json:"routing_nodes"`
	}
	const field = "routing_nodes.unassigned."
	err = c.get(ctx, "/_cluster/state/routing_nodes?filter_path="+field+"index,"+field+"unassigned_info.reason,"+field+"unassigned_info.details", &state)
	failed := slices.DeleteFunc(state.Routing.Unassigned, func(s shardCopy) bool { return s.Unassigned.Reason != "ALLOCATION_FAILED" })
	if len(failed) == 0 {
		return "", "", err
	}
	first := firstOf(failed)
	_, why, _ = strings.Cut(first.Unassigned.Details, ", failure ")
	return first.Index, clipped(cmp.Or(why, first.Unassigned.Details)), nil
}

// verdict is one decider's, on one node.
type verdict struct{ Decider, Decision, Explanation string }

// explain returns OpenSearch's reasons for not moving a copy from a node, or, with none, for not placing it.
func explain(ctx context.Context, c *client, s shardCopy, node string) (string, error) {
	question := struct {
		Index   string `json:"index"`
		Shard   int    `json:"shard"`
		Primary bool   `json:"primary"`
		Node    string `json:"current_node,omitempty"`
	}{s.Index, s.Shard, s.Primary, node}
	var answer struct {
		Remains  string `json:"can_remain_on_current_node"`
		Moves    string `json:"can_move_to_other_node"`
		Allocate string `json:"allocate_explanation"`
		Nodes    []struct {
			Deciders []verdict
		} `json:"node_allocation_decisions"`
	}
	if err := c.call(ctx, http.MethodPost, "/_cluster/allocation/explain", question, &answer); err != nil {
		return "", err
	}
	switch {
	case answer.Remains == "yes":
		return "OpenSearch lets it stay, so a transient setting overrides the persistent " + excludedIDs, nil
	case node != "" && answer.Moves != "no":
		return "", nil
	}
	var reasons []string
	for _, candidate := range answer.Nodes {
		for _, v := range candidate.Deciders {
			// The brackets that follow hold IDs and figures, which keep changing.
			words, _, _ := strings.Cut(v.Explanation, "[")
			if v.Decision == "NO" {
				reasons = append(reasons, strings.TrimRight(words, " ,")+" ("+v.Decider+")")
			}
		}
	}
	slices.Sort(reasons)
	return cmp.Or(strings.Join(slices.Compact(reasons), "; "), answer.Allocate, "no other node holds data"), nil
}
