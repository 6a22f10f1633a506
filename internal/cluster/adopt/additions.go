package adopt

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/tree"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// routine matches what every adoption brings, and the operator's own defaults.
var routine = regexp.MustCompile(`^spec\.(bootstrap|initHelper|confMgmt|security\.config\.updateJob|security\.tls\.(http|transport)\.(rotateDaysBeforeExpiry|enableHotReload)|` +
	`general\.(httpPort|podSecurityContext\.fsGroup|additionalConfig\.plugins\.security\.ssl\.http\.enforce_cert_reload)|` +
	`dashboards\.(podSecurityContext\.fsGroup|additionalVolumes\[opensearch-ca\]|additionalConfig\.opensearch\.ssl\.certificateAuthorities|tls\.duration)|` +
	`nodePools\[[^]]*\]\.(probes|roles|diskSize|persistence\.pvc\.accessModes|env\[(` + model.ZoneVariable + `|node\.attr\.topology_zone)\]))`)

// Additions are the values that the existing spec leaves to the operator and ours does not, such as a
// memory limit. They refuse nothing, since a cluster with none of our defaults could never be adopted.
func Additions(base *model.Baseline, wanted upstream.ClusterSpec) (found []tree.Change) {
	if !base.Adopting {
		return nil
	}
	var walk func(path string, existing, ours any)
	walk = func(path string, existing, ours any) {
		if path == "spec.general.setVMMaxMapCount" && RaisesMapCount(base.Cluster) || routine.MatchString(path) || bookkeeping.MatchString(path) {
			return
		}
		parts, theirs := tree.Children(path, ours), tree.Children(path, existing)
		for _, child := range slices.Sorted(maps.Keys(parts)) {
			walk(child, theirs[child], parts[child])
		}
		if parts != nil {
			return
		}
		was, is := model.JSON(existing), model.JSON(ours)
		followsCluster := path == "spec.dashboards.version" || strings.HasSuffix(path, ".jvm")
		if was != is && !isUnset(path, is) && (isUnset(path, was) || followsCluster) {
			found = append(found, tree.Change{Path: path, Before: tree.Shown(path, existing), After: tree.Shown(path, ours)})
		}
	}
	walk("spec", existingSpec(base), model.Plain(wanted))
	return found
}

func existingSpec(base *model.Baseline) any {
	return compose.As[struct {
		Spec any `json:"spec"`
	}](base.Cluster).Spec
}

func isUnset(path, value string) bool {
	return value == "null" || slices.Contains([]string{`""`, "false", "0"}, value) && !freeForm.MatchString(path)
}
