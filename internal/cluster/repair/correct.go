package repair

import (
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// operation is one of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// Correct takes out of the operator's status what an undone edit has left there, and the operator is stuck on.
func Correct(steps *step.Steps, runs *model.Cluster, base *model.Baseline) (r compose.Report) {
	patch := corrections(base)
	if len(patch) == 0 {
		return r
	}
	right := rbacv1.PolicyRule{APIGroups: []string{"opensearch.org"}, Resources: []string{"opensearchclusters/status"}, ResourceNames: []string{runs.Name}, Verbs: []string{"patch"}}
	state := steps.Run(step.WithRight(runs, step.Correct, model.Digest(model.JSON(patch)), right, "--cluster="+runs.Name, "--patch="+model.JSON(patch)))
	return state.Tell(v1alpha1.ReasonNodesStarting, fmt.Sprintf("The status of %s still tells of an edit that is over, and is being corrected.", runs.ClusterRef()))
}

func corrections(base *model.Baseline) (patch []operation) {
	const entries = "/status/componentsStatus/"
	status, version := base.Running.Status, base.Running.Spec.General.Version
	// The operator notes a new cluster's version before any node has run it, and never goes down.
	if wanted := model.ParseVersion(version); wanted.LessThan(model.ParseVersion(status.Version)) && !wanted.LessThan(model.ParseVersion(base.Reached())) {
		patch = append(patch, operation{"test", "/status/version", status.Version}, operation{"replace", "/status/version", version})
	}
	var upgradeUndone bool
	for i, entry := range slices.Backward(status.Components) {
		// The next upgrade would skip a pool that is listed.
		stale := entry.Component == upstream.Upgrader && status.Version == version
		if upgradeUndone = upgradeUndone || stale; stale || deaf(base, entry) {
			path := fmt.Sprint(entries, i)
			patch = append(patch, operation{"test", path + "/component", entry.Component}, operation{"test", path + "/status", entry.Status}, operation{Op: "remove", Path: path})
		}
	}
	// The upgrade has turned allocation off. The operator turns it on at the end of a restart, if that is listed first.
	if upgradeUndone {
		for i, entry := range slices.Backward(slices.DeleteFunc(slices.Clone(status.Components), func(entry upstream.Component) bool {
			return entry.Component == upstream.Upgrader || deaf(base, entry)
		})) {
			if path := fmt.Sprint(entries, i); entry.Component == upstream.RollingRestart {
				patch = append(patch, operation{"test", path + "/component", entry.Component}, operation{Op: "remove", Path: path})
			}
		}
		patch = append(patch, operation{"add", entries + "0", map[string]string{"component": upstream.RollingRestart, "status": upstream.InProgress}})
	}
	return patch
}

// deaf finds a pool for whose new pods operator 3.0.0-alpha waits, and takes no new count.
func deaf(base *model.Baseline, entry upstream.Component) bool {
	set := base.Nodes.Sets[entry.Description]
	return entry.Component == upstream.Scaler && entry.Status == "Waiting" && set.Object != nil && set.Spec.Replicas != base.Running.Spec.Pool(entry.Description).Replicas
}
