// Package placement spreads the nodes over hosts and zones, and tells OpenSearch where they are.
package placement

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const zoneSetting = "node.attr." + setup.ZoneAttribute

// Default spreads a production cluster. Shards follow only once every node knows its
// zone, since OpenSearch moves them off a node that does not.
func Default(want *model.Cluster, base *model.Baseline) {
	want.Spec.Placement.SpreadAcrossZones = cmp.Or(want.Spec.Placement.SpreadAcrossZones, new(want.Production()))
	want.Zoned = base.Gone() || base.Applied != nil && base.Applied.Zoned || base.Settled() && !slices.ContainsFunc(base.Running.Spec.NodePools, func(pool upstream.NodePool) bool {
		return !slices.ContainsFunc(pool.Env, func(v v1alpha1.EnvVar) bool { return v.Name == zoneSetting })
	})
}

// Validate holds each pool to what it sets itself.
func Validate(want *model.Cluster) (r compose.Report) {
	validate(&r, "spec.placement", want.Spec.Placement)
	for i, p := range want.Spec.Pools {
		validate(&r, model.Indexed("spec.pools", i)+".placement", p.Placement)
	}
	return r
}

func validate(r *compose.Report, path string, placement v1alpha1.Placement) {
	compose.CheckKeys(&r.Problems, path+".nodeSelector", placement.NodeSelector)
	for i, t := range placement.Tolerations {
		path := model.Indexed(path+".tolerations", i)
		switch exists := t.Operator == "Exists"; {
		case t.Key == "" && !exists:
			r.Refuse(path, "needs a key, or operator Exists to tolerate every taint")
		case t.Key != "" && len(content.IsLabelKey(t.Key)) > 0:
			r.Refuse(path+".key", "is not a valid taint key; use a name such as dedicated or example.com/dedicated")
		case exists && t.Value != "":
			r.Refuse(path+".value", "must be empty with operator Exists")
		case t.TolerationSeconds != nil && t.Effect != "NoExecute":
			r.Refuse(path+".tolerationSeconds", "needs effect NoExecute")
		}
	}
}

// Build tells every node its zone, so that turning the spread on later takes one restart of the managers.
func Build(want *model.Cluster, spec *upstream.ClusterSpec) {
	for i := range spec.NodePools {
		pool := &spec.NodePools[i]
		p, _ := want.Pool(v1alpha1.DNSLabel(pool.Component))
		if pool.Env = append(pool.Env, zoneOf(p)...); i == 0 && want.Zoned && spreadsShards(want) {
			pool.Env = append(pool.Env, v1alpha1.EnvVar{Name: setup.AwarenessSetting, Value: setup.ZoneAttribute})
		}
		if model.IsTrue(p.Placement.SpreadAcrossZones) {
			pool.TopologySpread = []corev1.TopologySpreadConstraint{{
				MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone,
				// DoNotSchedule would strand every pod where hosts have no zone.
				WhenUnsatisfiable: corev1.ScheduleAnyway,
				LabelSelector:     &metav1.LabelSelector{MatchLabels: map[string]string{upstream.ClusterLabel: want.Name, upstream.PoolLabel: pool.Component}},
			}}
		}
		if model.IsTrue(p.Placement.OnePerHost) {
			pool.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
				RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{TopologyKey: corev1.LabelHostname, LabelSelector: want.NodeSelector()}},
			}}
		}
	}
}

// zoneOf reads the label that Kubernetes 1.35 copies from a host to its pods. The
// prefix gives the nodes that have none a zone in common.
func zoneOf(p model.Pool) []v1alpha1.EnvVar {
	const prefix = "zone-"
	if zone := p.Placement.NodeSelector[corev1.LabelTopologyZone]; zone != "" {
		return []v1alpha1.EnvVar{{Name: zoneSetting, Value: prefix + v1alpha1.Text(zone)}}
	}
	label := &v1alpha1.FieldRef{APIVersion: "v1", FieldPath: "metadata.labels['" + corev1.LabelTopologyZone + "']"}
	return []v1alpha1.EnvVar{{Name: model.ZoneVariable, ValueFrom: &v1alpha1.EnvSource{FieldRef: label}}, {Name: zoneSetting, Value: prefix + "$(" + model.ZoneVariable + ")"}}
}

func ownAwareness(want *model.Cluster) bool {
	_, own := want.Spec.Settings[setup.AwarenessSetting]
	return own || slices.ContainsFunc(want.Spec.Env, func(v v1alpha1.EnvVar) bool { return v.Name == setup.AwarenessSetting })
}

// spreadsShards gives way to a spec's own awareness.
func spreadsShards(want *model.Cluster) bool {
	return !ownAwareness(want) && slices.ContainsFunc(want.Pools, func(p model.Pool) bool {
		return model.IsTrue(p.Placement.SpreadAcrossZones) && slices.Contains(p.Roles, v1alpha1.RoleData)
	})
}

// Orders are for the Configure step.
func Orders(runs *model.Cluster) (o step.Orders) {
	if spreadsShards(runs) {
		o.Args = []string{"--awareness=zones"}
	} else if ownAwareness(runs) {
		o.Args = []string{"--awareness=own"}
	}
	return o
}
