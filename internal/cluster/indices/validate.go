package indices

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// maxTemplateBytes keeps one inside what Linux allows an argument.
const maxTemplateBytes = 96 << 10

// systemIndices are OpenSearch's own. Most start with a dot.
var systemIndices = []string{".*", setup.AuditLog, "top_queries-*"}

// overlap reports whether some name matches both patterns.
func overlap(a, b string) bool {
	if !strings.Contains(b, "*") {
		a, b = b, a
	}
	if !strings.Contains(a, "*") {
		// The schema leaves a pattern no other character that is special here.
		matches, _ := path.Match(b, a)
		return matches
	}
	// Where both have a star, a long enough name satisfies whatever stands between their ends.
	start := func(pattern string) string { return strings.Split(pattern, "*")[0] }
	end := func(pattern string) string { return pattern[strings.LastIndex(pattern, "*")+1:] }
	return (strings.HasPrefix(start(a), start(b)) || strings.HasPrefix(start(b), start(a))) && (strings.HasSuffix(end(a), end(b)) || strings.HasSuffix(end(b), end(a)))
}

// Validate refuses what could reach another's indices, or delete a document early.
func Validate(want *model.Cluster) (r compose.Report) {
	entries := want.Spec.IndexTemplates
	for i, entry := range entries {
		path := model.Indexed("spec.indexTemplates", i)
		if slices.ContainsFunc(entries[:i], func(other v1alpha1.IndexTemplate) bool { return other.Name == entry.Name }) {
			r.Refuse(path+".name", "%q is used twice; give each entry its own name", entry.Name)
		}
		if size := len(model.JSON(entry)); size > maxTemplateBytes {
			r.Refuse(path, "takes %d KiB as JSON; the limit is %d KiB", size>>10, maxTemplateBytes>>10)
		}
		for j := range entry.Patterns {
			validatePattern(&r, model.Indexed(path+".patterns", j), string(entry.Patterns[j]), isAuditLog(entry), entries[:i])
		}
		if isAuditLog(entry) && (model.IsTrue(entry.DataStream) || entry.Retention.RolloverAge != "" || entry.Retention.RolloverSize != "" || !auditLogIsDaily(want)) {
			r.Refuse(path, "is for the audit log, which must keep its one index a day; remove dataStream, rolloverAge, rolloverSize and any setting %s", auditIndexSetting)
		}
		if model.IsSet(entry.Retention) {
			validateRetention(want, &r, path+".retention", entry)
		}
	}
	return r
}

func validatePattern(r *compose.Report, path, pattern string, auditLog bool, earlier []v1alpha1.IndexTemplate) {
	if i := slices.IndexFunc(systemIndices, func(system string) bool { return overlap(pattern, system) }); i >= 0 && !auditLog {
		r.Refuse(path, "could match OpenSearch's own indices, %s; give it a longer start", systemIndices[i])
		return
	}
	for _, other := range earlier {
		if i := slices.IndexFunc(other.Patterns, func(theirs v1alpha1.IndexPattern) bool { return overlap(pattern, string(theirs)) }); i >= 0 {
			r.Refuse(path, "overlaps %s of the entry %s, and an index can have only one template; narrow one of them", other.Patterns[i], other.Name)
			return
		}
	}
}

var minutesAlone = regexp.MustCompile(`^[0-9]+m$`)

func validateRetention(want *model.Cluster, r *compose.Report, path string, entry v1alpha1.IndexTemplate) {
	keep := entry.Retention
	for _, field := range []struct {
		name string
		age  v1alpha1.Age
	}{{"rolloverAge", keep.RolloverAge}, {"moveAfter", keep.MoveAfter}, {"deleteAfter", keep.DeleteAfter}} {
		if minutesAlone.MatchString(string(field.age)) {
			r.Refuse(path+"."+field.name, "could mean months; write days, such as 180d, or for minutes 0h%s", field.age)
		} else if field.age != "" && duration(field.age) == 0 {
			r.Refuse(path+"."+field.name, "is zero; remove it for never, or give a time")
		}
	}
	switch {
	case !model.IsTrue(entry.DataStream) && !isAuditLog(entry):
		r.Refuse(path, "needs dataStream: true, since a plain index can get new documents until it is deleted")
	case keep.RolloverSize != "" && model.Bytes(keep.RolloverSize) == 0:
		r.Refuse(path+".rolloverSize", "is zero; remove it, or give a size")
	case (keep.MoveAfter == "") != (keep.MoveToPool == ""):
		r.Refuse(path, "needs both moveAfter and moveToPool, or neither")
	case keep.MoveAfter != "" && keep.DeleteAfter != "" && duration(keep.MoveAfter) >= duration(keep.DeleteAfter):
		r.Refuse(path+".moveAfter", "is not before deleteAfter, and both count from the rollover; shorten it")
	case keep.MoveToPool != "":
		validatePool(want, r, path+".moveToPool", keep.MoveToPool, copiesOf(entry))
	}
}

var replicas = regexp.MustCompile(`number_of_replicas":"?([0-9]{1,4})`)

func copiesOf(entry v1alpha1.IndexTemplate) int {
	count := 1
	if found := replicas.FindStringSubmatch(model.JSON(entry.Template.Settings)); found != nil {
		count, _ = strconv.Atoi(found[1])
	}
	return count + 1
}

// validatePool matters because the plugin reports a move to no node as a success.
func validatePool(want *model.Cluster, r *compose.Report, path string, name v1alpha1.DNSLabel, copies int) {
	holders := slices.DeleteFunc(slices.Clone(want.Pools), func(p model.Pool) bool { return p.Nodes == 0 || !slices.Contains(p.Roles, v1alpha1.RoleData) })
	var inside, outside int
	for _, p := range holders {
		if p.Name == name {
			inside += int(p.Nodes)
		} else {
			outside += int(p.Nodes)
		}
	}
	switch i := slices.IndexFunc(holders, func(p model.Pool) bool { return strings.HasPrefix(string(p.Name), string(name)+"-") }); {
	case inside == 0:
		r.Refuse(path, "%s is not a pool with nodes and the data role; name one, or remove the move first", name)
	case min(inside, outside) < copies:
		r.Refuse(path, "each shard has %d copies, so that many data nodes must be in %s, and as many outside it; add nodes, or lower number_of_replicas in the template", copies, name)
	case i >= 0:
		r.Refuse(path, "the nodes of %s cannot be told by name from those of %s; use another pool", name, holders[i].Name)
	}
}
