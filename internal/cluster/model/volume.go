package model

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// maxPoolNodes is the limit of a spec, which a hand-written cluster may be past.
const maxPoolNodes = 200

// Volume is a node's PersistentVolumeClaim.
type Volume struct {
	*compose.Object `json:"-"`

	Spec struct {
		Class     v1alpha1.ObjectName `json:"storageClassName"`
		Resources struct {
			Requests struct {
				Storage v1alpha1.Size `json:"storage"`
			} `json:"requests"`
		} `json:"resources"`
	} `json:"spec"`
	Status struct {
		Phase    string `json:"phase"`
		Capacity struct {
			Storage v1alpha1.Size `json:"storage"`
		} `json:"capacity"`
	} `json:"status"`

	// Cluster is the one that its labels name, if they name one.
	Cluster string
	Pool    v1alpha1.DNSLabel
	Ordinal int32
}

// ReadVolume sets Pool and Ordinal for a claim named data-<cluster>-<pool>-<ordinal>.
func ReadVolume(o *compose.Object, cluster string) Volume {
	v := compose.As[Volume](o)
	v.Object, v.Cluster = o, cmp.Or(o.Metadata.Labels[upstream.ClusterLabel], o.Metadata.Labels[upstream.LegacyClusterLabel])
	rest, isData := strings.CutPrefix(o.Metadata.Name, "data-"+cluster+"-")
	dash := strings.LastIndex(rest, "-")
	if ordinal, err := strconv.ParseInt(rest[dash+1:], 10, 16); isData && dash > 0 && err == nil {
		v.Pool, v.Ordinal = v1alpha1.DNSLabel(rest[:dash]), int32(ordinal)
	}
	return v
}

// Storage is the volume's size and class.
func (v Volume) Storage() v1alpha1.Storage {
	return v1alpha1.Storage{Size: v.Spec.Resources.Requests.Storage, StorageClassName: v.Spec.Class}
}

// Foreign reports whether the volume is another cluster's, whose names run into ours.
func (v Volume) Foreign(cluster string) bool { return v.Cluster != "" && v.Cluster != cluster }

// NamedVolumes looks up every volume that has the name of one of the cluster's. A
// StatefulSet takes one by its name, whatever its labels. All those of a namespace
// might not fit in a request, so it asks for each node's, and the next.
func (b *Baseline) NamedVolumes(look *compose.Request, want *Cluster) (volumes []Volume) {
	found, nodes := map[string]*compose.Object{}, map[v1alpha1.DNSLabel]int32{}
	for _, label := range []string{upstream.ClusterLabel, upstream.LegacyClusterLabel} {
		for _, o := range look.List(upstream.VolumeClaimKind.Matching(want.Namespace, map[string]string{label: want.Name})) {
			found[o.Metadata.Name] = o
		}
	}
	for _, p := range cmp.Or(b.Shape, &Shape{}).Pools {
		nodes[p.Name] = p.Replicas
	}
	for _, p := range want.Pools {
		nodes[p.Name] = max(nodes[p.Name], p.Nodes)
	}
	for pool, count := range nodes {
		for ordinal := range min(count, maxPoolNodes) + 1 {
			if name := want.VolumeName(string(pool), ordinal); found[name] == nil && pool != "" {
				found[name] = look.Get(upstream.VolumeClaimKind.Named(want.Namespace, name))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if o := found[name]; o != nil {
			volumes = append(volumes, ReadVolume(o, want.Name))
		}
	}
	return slices.DeleteFunc(volumes, func(v Volume) bool { return v.Pool == "" })
}

// Volumes are the NamedVolumes that no other cluster claims.
func (b *Baseline) Volumes(look *compose.Request, want *Cluster) []Volume {
	return slices.DeleteFunc(b.NamedVolumes(look, want), func(v Volume) bool { return v.Foreign(want.Name) })
}

// LabelledVolumes are the nodes' that the operator has labelled. They take one look-up.
func (c *Cluster) LabelledVolumes(look *compose.Request) (volumes []Volume) {
	for _, o := range look.List(upstream.VolumeClaimKind.Matching(c.Namespace, c.NodeLabels())) {
		volumes = append(volumes, ReadVolume(o, c.Name))
	}
	return volumes
}

// NeverStarted reports whether a pool has volumes, and none has ever been bound.
func (b *Baseline) NeverStarted(look *compose.Request, want *Cluster, pool v1alpha1.DNSLabel) bool {
	volumes := slices.DeleteFunc(b.Volumes(look, want), func(v Volume) bool { return v.Pool != pool })
	return len(volumes) > 0 && !slices.ContainsFunc(volumes, func(v Volume) bool { return v.Status.Phase != "Pending" })
}

// HoldsNothing reports whether a pool's nodes can come and go with no drain.
func (b *Baseline) HoldsNothing(look *compose.Request, want *Cluster, pool v1alpha1.DNSLabel) bool {
	return !b.MayHoldData() || b.NeverStarted(look, want, pool)
}
