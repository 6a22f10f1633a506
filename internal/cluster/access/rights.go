package access

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// rights are actions and action groups of the security plugin. docs/rights.md has what they come to.
type rights struct {
	// cluster has the actions that are checked there as well as on an index, such as bulk and scroll.
	cluster []string
	// harmless are on the user's indices. So are changing, but for OpenSearch's own.
	harmless, changing []string
}

func (r rights) and(more rights) rights {
	return rights{slices.Concat(r.cluster, more.cluster), slices.Concat(r.harmless, more.harmless), slices.Concat(r.changing, more.changing)}
}

var (
	toRead = rights{
		cluster: []string{
			"cluster:monitor/main", "cluster:monitor/health", "cluster_composite_ops_ro",
			"indices:data/read/scroll/clear", "indices:data/read/msearch/template", "indices:data/read/search/template/render",
		},
		harmless: []string{
			"read", "indices:admin/get", "indices:admin/mappings/get", "indices:admin/aliases/get", "indices:monitor/settings/get",
			"indices:admin/analyze", "indices:admin/validate/query", "indices:admin/data_stream/get",
		},
	}
	toWrite = toRead.and(rights{
		cluster:  []string{"indices:data/write/bulk", "indices:data/write/reindex", "cluster:monitor/task/get"},
		harmless: []string{"indices:admin/refresh*"},
		changing: []string{"write", "create_index"},
	})
	toManage = toWrite.and(rights{
		cluster: []string{"cluster_composite_ops"},
		// Before 2.19.4 a rollover is checked against every index.
		harmless: []string{"indices:monitor/*", "indices:admin/rollover"},
		changing: []string{"indices_all"},
	})

	accessRights = map[v1alpha1.Access]rights{v1alpha1.AccessRead: toRead, v1alpha1.AccessWrite: toWrite, v1alpha1.AccessManage: toManage}
)

// RoleFor is that of a level of access, on some indices.
func RoleFor(level v1alpha1.Access, indices []v1alpha1.IndexPattern) setup.Role {
	return accessRights[cmp.Or(level, v1alpha1.AccessRead)].on(slices.Compact(slices.Sorted(slices.Values(compose.Strings(indices)))))
}

func (r rights) on(patterns []string) setup.Role {
	role := setup.Role{Cluster: r.cluster, Indices: []setup.IndexRights{{Patterns: patterns, Actions: r.harmless}}}
	if len(r.changing) > 0 {
		changes := setup.IndexRights{Actions: r.changing}
		for _, pattern := range patterns {
			changes.Patterns = append(changes.Patterns, sparing(pattern))
		}
		role.Indices = append(role.Indices, changes)
	}
	return role
}

const auditLog = "security-auditlog-"

// sparing turns a pattern that could match the audit log, or a name with a dot, into a
// regular expression that does not. Data streams keep their backing indices.
func sparing(pattern string) string {
	if start, _, wild := strings.Cut(pattern, "*"); !strings.HasPrefix(start, auditLog) && (!wild || !strings.HasPrefix(auditLog, start)) {
		return pattern
	}
	return `/(?!\.(?!ds-)|` + auditLog + `)` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "/"
}
