package adopt

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/tree"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

var (
	// filledIn are values that the operator or its CRD writes by itself.
	filledIn = map[string]string{
		"spec.general.httpPort": "9200", "spec.general.vendor": `"opensearch"`, "spec.general.setVMMaxMapCount": "true",
		"spec.dashboards.replicas": "1", "spec.dashboards.service.type": `"ClusterIP"`, "spec.bootstrap.diskSize": `"0"`,
		"spec.security.tls.http.duration": `"8760h0m0s"`, "spec.security.tls.transport.duration": `"8760h0m0s"`, "spec.dashboards.tls.duration": `"8760h0m0s"`,
		"spec.security.tls.http.rotateDaysBeforeExpiry": "-1", "spec.security.tls.transport.rotateDaysBeforeExpiry": "-1",
	}
	// guarded are fields that the guards for any edit already cover.
	guarded = regexp.MustCompile(`^spec\.(general\.version|dashboards\.version|nodePools\[[^]]*\]\.(component|replicas|diskSize|roles.*|persistence\.pvc\.storageClass))$`)
	// poolBudget gives way to the cluster's own, if the spec has one.
	poolBudget = regexp.MustCompile(`^spec\.nodePools\[[^]]*\]\.pdb\.`)
	// bookkeeping are the annotations that we keep for ourselves.
	bookkeeping = regexp.MustCompile(`\.annotations\.(opensearch\.fn\.crossplane\.io/[a-z]+|opensearch\.org/last-applied)$`)
	// byEntry are parts whose members each have a way out of their own.
	byEntry = regexp.MustCompile(`\.(additionalConfig|env|pluginsList|additionalVolumes|snapshotRepositories|labels|annotations|nodeSelector)$`)
	// asWhole are those that have one for all.
	asWhole = regexp.MustCompile(`\.(affinity|topologySpreadConstraints|podSecurityContext|securityContext|probes|keystore)$|^spec\.bootstrap\.resources$`)
	// idField is one in which 0 is root, and not unset.
	idField = regexp.MustCompile(`\.(runAsUser|runAsGroup|fsGroup)$`)
	poolJVM = regexp.MustCompile(`^spec\.nodePools\[([^]]*)\]\.jvm$`)
	// freeForm are maps in which "false" and "0" are still settings.
	freeForm = regexp.MustCompile(`\.(additionalConfig|settings|nodeSelector|labels|annotations)\.`)
)

// Difference is a part of the existing spec that ours does not say.
type Difference struct {
	// Path is the operator's. Value and Ours show no secret, and Ours is empty if the part would be dropped.
	Path, Value, Ours string
	Counterpart
}

// Compare refuses to adopt a cluster unless our spec says all that
// its own does. Changes can follow, as edits.
func Compare(want *model.Cluster, base *model.Baseline, wanted upstream.ClusterSpec) (r compose.Report) {
	for _, d := range Differences(want, base, wanted) {
		change, wayOut := "dropped", d.Advice
		if d.Ours != "" {
			change = "changed to " + compose.Quote(d.Ours)
		}
		if d.Field != "" {
			wayOut = "set " + d.Field + " to match, or change it there first"
		}
		r.Refuse("spec.adopt", "%s of %s is %s, and would be %s; %s", d.Path, base.Cluster.Ref(), compose.Quote(d.Value), change, wayOut)
	}
	return r
}

// Differences are sorted by path. A part of which ours has nothing is one.
func Differences(want *model.Cluster, base *model.Baseline, wanted upstream.ClusterSpec) []Difference {
	if !base.Adopting {
		return nil
	}
	ours, _ := model.Plain(wanted).(map[string]any)
	return append(comparison{want, base, Meant(wanted.General.AdditionalConfig)}.walk("spec", existingSpec(base), ours), movedRepositories(base.Running.Spec.General, wanted.General)...)
}

type comparison struct {
	want   *model.Cluster
	base   *model.Baseline
	shared map[string]string
}

func (c comparison) walk(path string, existing, ours any) (found []Difference) {
	if strings.HasSuffix(path, ".additionalConfig") {
		theirs, settings := Meant(textsOf(existing)), Meant(textsOf(ours))
		for key := range theirs {
			if shared, found := c.shared[key]; found && settings[key] == "" && strings.HasPrefix(path, "spec.nodePools[") {
				settings[key] = shared
			}
		}
		existing, ours = model.Plain(theirs), model.Plain(settings)
	}
	parts, ourParts := tree.Children(path, existing), tree.Children(path, ours)
	for _, child := range slices.Sorted(maps.Keys(parts)) {
		found = append(found, c.walk(child, parts[child], ourParts[child])...)
	}
	if parts == nil && !c.harmless(path, existing, ours) || len(found) > 0 && (ours == nil && !byEntry.MatchString(path) || asWhole.MatchString(path)) {
		return []Difference{{path, tree.Shown(path, existing), tree.Shown(path, ours), counterpartOf(path, c.want)}}
	}
	return found
}

func (c comparison) harmless(path string, existing, ours any) bool {
	if existing == ours {
		return true
	}
	value, ourValue := model.JSON(existing), ""
	if ours != nil {
		ourValue = model.JSON(ours)
	}
	if match := poolJVM.FindStringSubmatch(path); match != nil {
		pool, _ := c.want.Pool(v1alpha1.DNSLabel(match[1]))
		if heap, more := HeapOf(strings.Trim(value, `"`)); heap == pool.HeapMiB() && !more {
			return true
		}
	}
	if value == `""` && strings.HasSuffix(path, ".pvc.storageClass") || value == "0" && (idField.MatchString(path) || path == "spec.dashboards.replicas" && c.base.Running.Spec.Dashboards.Enable) {
		return value == ourValue
	}
	unset := isUnset(path, value) || strings.HasSuffix(path, "].operator") && value == `"Equal"`
	unused := strings.HasPrefix(path, "spec.dashboards.") && !c.base.Running.Spec.Dashboards.Enable && !strings.Contains(path, "opensearchCredentialsSecret")
	budgeted := poolBudget.MatchString(path) && model.IsSet(c.want.Spec.PodDisruptionBudget)
	return unset || unused || budgeted || filledIn[path] == value || guarded.MatchString(path) || bookkeeping.MatchString(path) || model.SameLeaf(path, value, ourValue)
}

// movedRepositories finds those whose place a setting that we add would change.
func movedRepositories(existing, ours upstream.General) (found []Difference) {
	for _, was := range existing.SnapshotRepositories {
		i := slices.IndexFunc(ours.SnapshotRepositories, func(r upstream.Repository) bool { return r.Name == was.Name })
		if i < 0 {
			continue
		}
		path, is := "spec.general.snapshotRepositories["+was.Name+"].settings.", ours.SnapshotRepositories[i].Settings
		if was.Settings["base_path"] == "" {
			found = append(found, Difference{path + "base_path", `""`, model.JSON(is["base_path"]), Counterpart{Advice: "a cluster's snapshots have a path of their own here, so move them to one, and set base_path there first"}})
		}
		if endpoint := ClientEndpoint(existing); was.Settings["endpoint"] == "" && endpoint != "" && endpoint != is["endpoint"] {
			found = append(found, Difference{path + "endpoint", tree.Shown("", endpoint), tree.Shown("", is["endpoint"]), Counterpart{Field: "spec.snapshots.endpoint"}})
		}
	}
	return found
}
