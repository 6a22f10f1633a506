//go:build integration

package integration

import (
	"context"
	"strings"
	"time"

	api "github.com/opensearch-project/opensearch-go/v4/opensearchapi"

	"github.com/functionopensearch/function-opensearch/test/object"
)

// caller is a user with the official client. Its own indices are orders*, and invoices is another's.
type caller struct {
	*api.Client

	ctx            context.Context
	name, password string
	admin          *node
	recorder       *recorder
}

// request makes one call, whose answer the client's transport records.
type request func(caller) (any, error)

func text(body string) *strings.Reader { return strings.NewReader(body) }

var (
	own, others = []string{"orders"}, []string{"invoices"}
	scratch     = []string{"orders-old"}
)

const (
	matchAll = `{"query": {"match_all": {}}}`
	template = `{"source": "{\"size\": {{size}}}", "params": {"size": 1}}`
	event    = `{"@timestamp": 1}`
)

// withScratch gives a request an open index to spoil.
func withScratch(next request) request {
	return func(c caller) (any, error) {
		_, _ = c.admin.try("PUT", "/orders-old", "")
		c.admin.do("POST", "/orders-old/_open", "")
		c.admin.do("POST", "/orders*/_refresh", "")
		return next(c)
	}
}

func put(index string) request {
	return func(c caller) (any, error) {
		return c.Index(c.ctx, api.IndexReq{Index: strings.ReplaceAll(index, "$user", c.name), DocumentID: "new", Body: text(event)})
	}
}

func bulk(index string) request {
	return func(c caller) (any, error) {
		return c.Bulk(c.ctx, api.BulkReq{Index: strings.ReplaceAll(index, "$user", c.name), Body: text(`{"create": {}}` + "\n" + event + "\n")})
	}
}

func empty(index string) request {
	return func(c caller) (any, error) {
		return c.Document.DeleteByQuery(c.ctx, api.DocumentDeleteByQueryReq{Indices: []string{index}, Body: text(matchAll)})
	}
}

func drop(index string) request {
	return func(c caller) (any, error) {
		return c.Indices.Delete(c.ctx, api.IndicesDeleteReq{Indices: []string{index}})
	}
}

func alias(index, name string) request {
	return func(c caller) (any, error) {
		return c.Indices.Alias.Put(c.ctx, api.AliasPutReq{Indices: []string{index}, Alias: name})
	}
}

func reindex(from, to string) request {
	return func(c caller) (any, error) {
		return c.Reindex(c.ctx, api.ReindexReq{Body: text(`{"source": {"index": "` + from + `"}, "dest": {"index": "` + to + `"}}`)})
	}
}

func search(indices ...string) request {
	return func(c caller) (any, error) {
		return c.Search(c.ctx, &api.SearchReq{Indices: indices, Params: api.SearchParams{Size: new(1000)}})
	}
}

// plugin is for the security plugin's API, which the client has no types for here.
func plugin(method, path, body string) request {
	return func(c caller) (any, error) { return c.perform(method, securityAPI+path, body) }
}

// inOwnTenant asks for the private tenant that the plugin gives everyone by default.
func inOwnTenant(next request) request {
	return func(c caller) (any, error) {
		c.recorder.tenant = "__user__"
		defer func() { c.recorder.tenant = "" }()
		return next(c)
	}
}

// withSnapshot gives a request a snapshot to spoil.
func withSnapshot(next request) request {
	return func(c caller) (any, error) {
		_, _ = c.admin.try("PUT", "/_snapshot/snapshots/old?wait_for_completion=true", `{"indices": "invoices"}`)
		return next(c)
	}
}

// requests has, for each row of the table in docs/rights.md, the calls that it stands for.
var requests = map[string][]request{
	"Ask for `/`":                  {func(c caller) (any, error) { return c.Info(c.ctx, nil) }},
	"Ask for the cluster's health": {func(c caller) (any, error) { return c.Cluster.Health(c.ctx, nil) }},
	"Search, count, get and scroll its indices, also by template or at a point in time": {
		search("orders"), search("orders-events"), search("orders-all"), search("orders*"),
		func(c caller) (any, error) { return c.Indices.Count(c.ctx, &api.IndicesCountReq{Indices: own}) },
		func(c caller) (any, error) {
			return c.Document.Get(c.ctx, api.DocumentGetReq{Index: "orders", DocumentID: "0"})
		},
		func(c caller) (any, error) {
			return c.MGet(c.ctx, api.MGetReq{Index: "orders", Body: text(`{"ids": ["0"]}`)})
		},
		func(c caller) (any, error) {
			return c.MSearch(c.ctx, api.MSearchReq{Indices: own, Body: text("{}\n" + matchAll + "\n")})
		},
		func(c caller) (any, error) {
			first, err := c.Search(c.ctx, &api.SearchReq{Indices: own, Params: api.SearchParams{Scroll: time.Minute, Size: new(1)}})
			if err != nil {
				return nil, err
			}
			object.Must(c.Scroll.Get(c.ctx, api.ScrollGetReq{ScrollID: *first.ScrollID, Params: api.ScrollGetParams{Scroll: time.Minute}}))
			return c.Scroll.Delete(c.ctx, api.ScrollDeleteReq{ScrollIDs: []string{*first.ScrollID}})
		},
		func(c caller) (any, error) {
			point, err := c.PointInTime.Create(c.ctx, api.PointInTimeCreateReq{Indices: own, Params: api.PointInTimeCreateParams{KeepAlive: time.Minute}})
			if err != nil {
				return nil, err
			}
			object.Must(c.Search(c.ctx, &api.SearchReq{Body: text(`{"pit": {"id": "` + point.PitID + `"}}`)}))
			return c.PointInTime.Delete(c.ctx, api.PointInTimeDeleteReq{PitID: []string{point.PitID}})
		},
		func(c caller) (any, error) {
			return c.SearchTemplate(c.ctx, api.SearchTemplateReq{Indices: own, Body: text(template)})
		},
		func(c caller) (any, error) {
			return c.MSearchTemplate(c.ctx, api.MSearchTemplateReq{Indices: own, Body: text("{}\n" + template + "\n")})
		},
		func(c caller) (any, error) {
			return c.RenderSearchTemplate(c.ctx, api.RenderSearchTemplateReq{Body: text(template)})
		},
	},
	"Search, or list aliases, without naming an index": {
		search(),
		func(c caller) (any, error) {
			return c.Indices.Alias.Get(c.ctx, api.AliasGetReq{Alias: []string{"orders-all"}})
		},
		func(c caller) (any, error) { return c.perform("HEAD", "/_alias/orders-all", "") },
	},
	"Read its mappings, settings, aliases and data streams, analyze text, and validate a query": {
		func(c caller) (any, error) { return c.Indices.Exists(c.ctx, api.IndicesExistsReq{Indices: own}) },
		func(c caller) (any, error) { return c.Indices.Mapping.Get(c.ctx, &api.MappingGetReq{Indices: own}) },
		func(c caller) (any, error) { return c.Indices.Settings.Get(c.ctx, &api.SettingsGetReq{Indices: own}) },
		func(c caller) (any, error) { return c.Indices.Alias.Get(c.ctx, api.AliasGetReq{Indices: own}) },
		func(c caller) (any, error) {
			return c.Indices.FieldCaps(c.ctx, api.IndicesFieldCapsReq{Indices: own, Params: api.IndicesFieldCapsParams{Fields: []string{"n"}}})
		},
		func(c caller) (any, error) {
			return c.DataStream.Get(c.ctx, &api.DataStreamGetReq{DataStreams: []string{"orders-events"}})
		},
		func(c caller) (any, error) {
			return c.Indices.Analyze(c.ctx, api.IndicesAnalyzeReq{Index: "orders", Body: api.IndicesAnalyzeBody{Text: []string{"a b"}}})
		},
		func(c caller) (any, error) {
			return c.Indices.ValidateQuery(c.ctx, api.IndicesValidateQueryReq{Indices: own, Body: text(matchAll)})
		},
	},
	"Add, change and delete its documents: by ID, in bulk, by query or by reindex": {
		put("orders"), put("orders-of-$user"), bulk("orders"), bulk("orders-events"), bulk("orders-events-of-$user"),
		func(c caller) (any, error) {
			return c.Update(c.ctx, api.UpdateReq{Index: "orders", DocumentID: "new", Body: text(`{"doc": {"field_of_` + c.name + `": 1}}`)})
		},
		func(c caller) (any, error) {
			return c.Document.Delete(c.ctx, api.DocumentDeleteReq{Index: "orders", DocumentID: "new", Params: api.DocumentDeleteParams{Refresh: "true"}})
		},
		func(c caller) (any, error) {
			return c.UpdateByQuery(c.ctx, api.UpdateByQueryReq{Indices: own, Body: text(matchAll)})
		},
		withScratch(reindex("orders", "orders-old")), withScratch(empty("orders-old")),
	},
	"Refresh its indices, and follow a task": {
		func(c caller) (any, error) { return c.Indices.Refresh(c.ctx, &api.IndicesRefreshReq{Index: own}) },
		func(c caller) (any, error) {
			begun, err := c.Reindex(c.ctx, api.ReindexReq{Body: text(`{"source": {"index": "orders"}, "dest": {"index": "orders-copy"}}`), Params: api.ReindexParams{WaitForCompletion: new(false)}})
			if err != nil {
				return nil, err
			}
			_, _ = c.Tasks.Get(c.ctx, api.TasksGetReq{TaskID: begun.Task, Params: api.TasksGetParams{WaitForCompletion: new(true)}})
			// By now its result is in a system index.
			return c.Tasks.Get(c.ctx, api.TasksGetReq{TaskID: begun.Task})
		},
	},
	"Create an index of its own": {func(c caller) (any, error) {
		return c.Indices.Create(c.ctx, api.IndicesCreateReq{Index: "orders-for-" + c.name})
	}},
	"Change its settings and aliases, read its statistics, and close or delete its indices": {
		withScratch(func(c caller) (any, error) {
			return c.Indices.Settings.Put(c.ctx, api.SettingsPutReq{Indices: scratch, Body: text(`{"refresh_interval": "2s"}`)})
		}),
		withScratch(alias("orders-old", "orders-current")),
		func(c caller) (any, error) { return c.Indices.Stats(c.ctx, &api.IndicesStatsReq{Indices: own}) },
		withScratch(func(c caller) (any, error) { return c.Indices.Close(c.ctx, api.IndicesCloseReq{Index: "orders-old"}) }),
		withScratch(drop("orders-old")),
	},
	"Roll over its data stream": {func(c caller) (any, error) {
		return c.Indices.Rollover(c.ctx, api.IndicesRolloverReq{Alias: "orders-events"})
	}},
	"Give its index an alias that another uses": {withScratch(alias("orders-old", "billing"))},
	"Read another's index": {
		search("invoices"),
		func(c caller) (any, error) {
			return c.Document.Get(c.ctx, api.DocumentGetReq{Index: "invoices", DocumentID: "0"})
		},
		func(c caller) (any, error) {
			return c.MGet(c.ctx, api.MGetReq{Index: "invoices", Body: text(`{"ids": ["0"]}`)})
		},
		func(c caller) (any, error) {
			return c.SearchTemplate(c.ctx, api.SearchTemplateReq{Indices: others, Body: text(template)})
		},
		func(c caller) (any, error) { return c.Indices.Mapping.Get(c.ctx, &api.MappingGetReq{Indices: others}) },
		reindex("invoices", "orders-stolen"),
	},
	"Write to another's index, or give it an alias": {put("invoices"), bulk("invoices"), empty("invoices"), drop("invoices"), reindex("orders", "invoices"), alias("invoices", "orders-more")},
	"Write to an index that is named like the user": {put("$user"), bulk("$user")},
	"Change the audit log or Dashboards' indices, even with `indices: [\"*\"]`": {
		put("security-auditlog-1"), bulk("security-auditlog-1"), empty("security-auditlog-1"), empty("security-*"), drop("security-auditlog-1"), drop("*"),
		alias("security-auditlog-1", "orders-more"), reindex("orders", "security-auditlog-1"), put(".kibana_1"), put(".kibana"), inOwnTenant(put(".kibana")), drop(".kibana_1"), put(".opendistro_security"),
	},
	"Change its password, or read or change users and roles": {
		func(c caller) (any, error) {
			return c.perform("PUT", securityAPI+"account", `{"current_password": "`+c.password+`", "password": "Vq7-another-Zp2x-of-its-own"}`)
		},
		plugin("GET", "internalusers", ""), plugin("PUT", "rolesmapping/all_access", `{"users": ["*"]}`),
	},
	"Put a template, a pipeline, a script or a repository": {
		func(c caller) (any, error) {
			return c.IndexTemplate.Create(c.ctx, api.IndexTemplateCreateReq{IndexTemplate: "mine", Body: text(`{"index_patterns": ["orders-new"]}`)})
		},
		func(c caller) (any, error) {
			return c.Ingest.Create(c.ctx, api.IngestCreateReq{PipelineID: "mine", Body: text(`{"processors": []}`)})
		},
		func(c caller) (any, error) {
			return c.Script.Put(c.ctx, api.ScriptPutReq{ScriptID: "mine", Body: text(`{"script": {"lang": "mustache", "source": "{}"}}`)})
		},
		func(c caller) (any, error) {
			return c.Snapshot.Repository.Create(c.ctx, api.SnapshotRepositoryCreateReq{Repo: "mine", Body: text(`{"type": "fs", "settings": {"location": "mine"}}`)})
		},
	},
	"Read the nodes' statistics":                        {func(c caller) (any, error) { return c.Nodes.Stats(c.ctx, nil) }},
	"Read the cluster's state, which has every mapping": {func(c caller) (any, error) { return c.Cluster.State(c.ctx, nil) }},
	"Change the cluster's settings": {func(c caller) (any, error) {
		return c.Cluster.PutSettings(c.ctx, api.ClusterPutSettingsReq{Body: text(`{"persistent": {"cluster.routing.allocation.exclude._id": "none"}}`)})
	}},
	"Verify a repository": {func(c caller) (any, error) {
		return c.Snapshot.Repository.Verify(c.ctx, api.SnapshotRepositoryVerifyReq{Repo: "snapshots"})
	}},
	"List snapshots": {func(c caller) (any, error) {
		return c.Snapshot.Get(c.ctx, api.SnapshotGetReq{Repo: "snapshots", Snapshots: []string{"_all"}})
	}},
	"Take a snapshot": {func(c caller) (any, error) {
		return c.Snapshot.Create(c.ctx, api.SnapshotCreateReq{Repo: "snapshots", Snapshot: c.name, Body: text(`{"indices": "invoices"}`), Params: api.SnapshotCreateParams{WaitForCompletion: new(true)}})
	}},
	"Delete a snapshot": {withSnapshot(func(c caller) (any, error) {
		return c.Snapshot.Delete(c.ctx, api.SnapshotDeleteReq{Repo: "snapshots", Snapshots: []string{"old"}})
	})},
	"Restore a snapshot": {withSnapshot(func(c caller) (any, error) {
		body := `{"indices": "invoices", "include_aliases": false, "rename_pattern": "invoices", "rename_replacement": "orders-restored"}`
		return c.Snapshot.Restore(c.ctx, api.SnapshotRestoreReq{Repo: "snapshots", Snapshot: "old", Body: text(body), Params: api.SnapshotRestoreParams{WaitForCompletion: new(true)}})
	})},
}
