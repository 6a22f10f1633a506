package nodes

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
)

// reservedTaint matches no key, which tolerates every taint, and those of control planes.
var reservedTaint = regexp.MustCompile(`^(|CriticalAddonsOnly|node-role\.kubernetes\.io/(master|control-?plane|etcd))$`)

// Breaches holds the pools to the platform's limits.
func Breaches(want *model.Cluster) (found model.Breaches) {
	limits := want.Input.Limits
	var total, leaving int32
	for _, p := range want.Pools {
		total, leaving = total+p.Nodes+p.Leaving, leaving+p.Leaving
	}
	if limits.MaxNodes > 0 && total > limits.MaxNodes {
		detail := fmt.Sprintf("%d nodes in all is more than the platform's limit of %d; use fewer", total, limits.MaxNodes)
		if leaving > 0 {
			detail = fmt.Sprintf("%d nodes in all, with the %d that have yet to leave, is more than the platform's limit of %d; remove nodes before you add others, or ask for a higher limit", total, leaving, limits.MaxNodes)
		}
		found = append(found, model.Breach{Path: "spec.nodes", Subject: "nodes", Amount: int64(total), Detail: detail})
	}
	var dashboards float64
	if d := want.Spec.Dashboards; want.HasDashboards() && d.Replicas != nil {
		dashboards = float64(*d.Replicas) * float64(model.Bytes(d.Resources.Limits.Memory))
	}
	found.LimitTotal(want, "spec.resources", "memory", limits.MaxTotalMemory, dashboards, func(p model.Pool) v1alpha1.Size { return p.Resources.Limits.Memory })
	if v := want.Spec.Version; limits.Versions != nil && !slices.ContainsFunc(limits.Versions, func(series v1beta1.VersionRange) bool { return inRange(v, series) }) {
		found.Add("spec.version", "version "+string(v), "%s is not one of the platform's versions; use one of %s", v, model.Listed(limits.Versions))
	}
	found.Borrow(v1beta1.AllowServiceAccount, "spec.serviceAccountName", string(want.Spec.ServiceAccountName), "would run pods with that account's rights")
	found.Borrow(v1beta1.AllowImage, "spec.image.name", string(want.Spec.Image.Name), "would run an image that the platform has not chosen")
	for i, p := range want.Pools {
		found.LimitPod(p.Path, string(p.Name), p.Resources, limits)
		own := p.Placement
		if i > 0 {
			own = want.Spec.Pools[i-1].Placement
		}
		found.Borrow(v1beta1.AllowPriorityClass, p.Path+".placement.priorityClassName", string(own.PriorityClassName), "could evict other teams' pods")
		for j, t := range own.Tolerations {
			if reservedTaint.MatchString(t.Key) {
				found.Borrow(v1beta1.AllowAnyToleration, model.Indexed(p.Path+".placement.tolerations", j), model.JSON(t), "would let pods onto hosts that are kept for the control plane")
			}
		}
	}
	return found
}

func inRange(v v1alpha1.Version, r v1beta1.VersionRange) bool {
	series, isSeries := strings.CutSuffix(string(r), "x")
	return string(v) == series || isSeries && strings.HasPrefix(string(v), series)
}
