package job

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// placeReplicas keeps health green, which the operator needs before each restart.
func (f *Configure) placeReplicas(ctx context.Context, admin *client) error {
	if err := overrideZones(ctx, admin, f.Awareness == "none"); err != nil {
		return err
	}
	switch {
	case f.Lone:
		return refit(ctx, admin, "*", forOneNode)
	case f.Awareness == "zones":
		return refit(ctx, admin, ".*", forZones)
	}
	return nil
}

// overrideZones turns the spread off ahead of the restart that does, since that would wait for ever for a replica that the spread forbids.
func overrideZones(ctx context.Context, admin *client, off bool) error {
	var set struct{ Persistent, Transient map[string]json.RawMessage }
	var nodes json.RawMessage
	if err := errors.Join(admin.get(ctx, "/_cluster/settings?flat_settings", &set), admin.get(ctx, "/_nodes/settings?filter_path=nodes.*.settings."+setup.AwarenessSetting, &nodes)); err != nil {
		return err
	}
	var value *string
	switch transient := string(set.Transient[setup.AwarenessSetting]); {
	case off && transient == "" && set.Persistent[setup.AwarenessSetting] == nil && strings.Contains(string(nodes), setup.ZoneAttribute):
		value = new("")
	case off || transient != `""`:
		return nil
	}
	return admin.call(ctx, http.MethodPut, "/_cluster/settings", map[string]map[string]*string{"transient": {setup.AwarenessSetting: value}}, nil)
}

// replicas are an index's settings. Range is like 0-1 or 0-all, and outranks the count.
type replicas struct {
	Count string `json:"index.number_of_replicas"`
	Range string `json:"index.auto_expand_replicas"`
}

// refit gives indices new ranges. One that refuses, as a read-only index does, is left as it is.
func refit(ctx context.Context, admin *client, pattern string, rangeFor func(replicas) string) error {
	var indices map[string]struct{ Settings replicas }
	if err := admin.get(ctx, "/"+pattern+"/_settings/index.number_of_replicas,index.auto_expand_replicas?expand_wildcards=all&flat_settings", &indices); err != nil {
		return err
	}
	for name, index := range indices {
		if wanted := rangeFor(index.Settings); wanted != "" && wanted != index.Settings.Range {
			err := admin.call(ctx, http.MethodPut, "/"+url.PathEscape(name)+"/_settings", map[string]string{"index.auto_expand_replicas": wanted}, nil)
			if statusOf(err) != 0 {
				log.Println(err)
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// forOneNode keeps what an index asked for as the top of its range, so that it gets those replicas when there are more nodes.
func forOneNode(r replicas) string {
	if _, most, ranged := strings.Cut(r.Range, "-"); ranged {
		return "0-" + most
	}
	if r.Count == "0" {
		return ""
	}
	return "0-" + r.Count
}

// forZones caps an index that wants a copy on every node. Where zones differ in size, OpenSearch
// would leave some of those unassigned, and the operator restarts nothing while health is yellow.
func forZones(r replicas) string {
	const alwaysFit = 2
	from, to, ranged := strings.Cut(r.Range, "-")
	least, _ := strconv.Atoi(from)
	if most, err := strconv.Atoi(to); !ranged || err == nil && most <= alwaysFit {
		return ""
	}
	return strconv.Itoa(min(least, alwaysFit)) + "-" + strconv.Itoa(alwaysFit)
}
