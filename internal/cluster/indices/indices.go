// Package indices declares index templates, and how long their indices stay.
package indices

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

const (
	auditLogLife        = 30 * setup.Day
	defaultRolloverSize = "30Gi"
	// auditIndexSetting can give the audit log indices that last longer than a day.
	auditIndexSetting = "plugins.security.audit.config.index"
)

var (
	agePart = regexp.MustCompile(`([0-9]+)([wdhm])`)
	units   = map[string]time.Duration{"w": 7 * setup.Day, "d": setup.Day, "h": time.Hour, "m": time.Minute}
)

// longest keeps a sum of ages from overflowing.
const longest = 100 * 365 * setup.Day

func duration(age v1alpha1.Age) (total time.Duration) {
	for _, part := range agePart.FindAllStringSubmatch(string(age), -1) {
		count, _ := strconv.Atoi(part[1])
		total = min(total+min(time.Duration(count)*units[part[2]], longest), longest)
	}
	return total
}

func isAuditLog(entry v1alpha1.IndexTemplate) bool {
	return slices.Equal(entry.Patterns, []v1alpha1.IndexPattern{setup.AuditLog})
}

func auditLogIsDaily(want *model.Cluster) bool {
	return want.Spec.Settings[auditIndexSetting] == "" &&
		!slices.ContainsFunc(want.Spec.Pools, func(p v1alpha1.Pool) bool { return p.Settings[auditIndexSetting] != "" }) &&
		!slices.ContainsFunc(want.Spec.Env, func(v v1alpha1.EnvVar) bool { return v.Name == auditIndexSetting })
}

// Orders are for the Configure step.
func Orders(runs *model.Cluster, restoring bool) (o step.Orders) {
	for _, entry := range runs.Spec.IndexTemplates {
		t := templateOf(runs, entry)
		o.Order("template", t)
		o.AfterRestart = o.AfterRestart || t.NamesFiles()
	}
	if auditLogIsDaily(runs) && !slices.ContainsFunc(runs.Spec.IndexTemplates, isAuditLog) {
		o.Args = append(o.Args, "--audit-log="+auditLogLife.String())
	}
	if restoring {
		o.Args = append(o.Args, "--restoring")
	}
	return o
}

// Shortened lists the templates whose retention an edit adds, shortens, or gives another pattern. That reaches the indices that exist.
func Shortened(runs, want *model.Cluster) (names []string) {
	for _, entry := range want.Spec.IndexTemplates {
		var was v1alpha1.IndexTemplate
		if i := slices.IndexFunc(runs.Spec.IndexTemplates, func(other v1alpha1.IndexTemplate) bool { return other.Name == entry.Name }); i >= 0 {
			was = runs.Spec.IndexTemplates[i]
		}
		life, before := duration(entry.Retention.DeleteAfter), duration(was.Retention.DeleteAfter)
		wider := len(model.Unordered(slices.Concat(was.Patterns, entry.Patterns))) > len(model.Unordered(was.Patterns))
		if life > 0 && (before == 0 || life < before || wider) {
			names = append(names, string(entry.Name))
		}
	}
	return names
}

func templateOf(want *model.Cluster, entry v1alpha1.IndexTemplate) setup.Template {
	t := setup.Template{Name: string(entry.Name), Patterns: model.Unordered(compose.Strings(entry.Patterns)), DataStream: model.IsTrue(entry.DataStream)}
	r := entry.Retention
	t.Retention = setup.Retention{RolloverAge: duration(r.RolloverAge), MoveAfter: duration(r.MoveAfter), DeleteAfter: duration(r.DeleteAfter)}
	if t.DataStream && model.IsSet(r) {
		t.Retention.RolloverBytes = model.Bytes(cmp.Or(r.RolloverSize, defaultRolloverSize))
	}
	// With only a size, a quiet stream would never roll over, and so never expire.
	if t.DataStream && r.RolloverAge == "" && r.MoveAfter+r.DeleteAfter != "" {
		t.Retention.RolloverAge = setup.Day
	}
	if r.MoveToPool != "" {
		// By name, since a new attribute would restart the nodes.
		t.Retention.MoveTo = want.Child(string(r.MoveToPool)) + setup.PoolEnd
		entry.Template.Settings = keptOff(entry.Template.Settings, t.Retention.MoveTo)
	}
	t.Body = json.RawMessage(model.JSON(entry.Template))
	return t
}

var filter = regexp.MustCompile(`[".](require|include|exclude)[".]`)

// keptOff starts new indices on the other nodes, unless the settings place them.
func keptOff(settings *runtime.RawExtension, nodes string) *runtime.RawExtension {
	if text := model.JSON(settings); strings.Contains(text, "allocation") && filter.MatchString(text) {
		return settings
	}
	entries := model.Overlaid(model.Recast[map[string]any](settings), map[string]any{"index.routing.allocation.exclude._name": nodes})
	return &runtime.RawExtension{Raw: []byte(model.JSON(entries))}
}
