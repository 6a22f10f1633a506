package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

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
		Phase string `json:"phase"`
	} `json:"status"`

	Pool    v1alpha1.DNSLabel
	Ordinal int32
}

// ReadVolume sets pool and ordinal for a claim named data-<cluster>-<pool>-<ordinal>.
func ReadVolume(o *compose.Object, cluster string) Volume {
	v := compose.As[Volume](o)
	v.Object = o
	rest, isData := strings.CutPrefix(o.Metadata.Name, "data-"+cluster+"-")
	dash := strings.LastIndex(rest, "-")
	if ordinal, err := strconv.ParseInt(rest[dash+1:], 10, 16); isData && dash > 0 && err == nil {
		v.Pool, v.Ordinal = v1alpha1.DNSLabel(rest[:dash]), int32(ordinal)
	}
	return v
}

// Volumes looks up those of the cluster's nodes.
func (n Names) Volumes(look *compose.Request) []Volume {
	var volumes []Volume
	for _, o := range look.List(upstream.VolumeClaimKind.Matching(n.Namespace, n.NodeLabels())) {
		if v := ReadVolume(o, n.Name); v.Pool != "" {
			volumes = append(volumes, v)
		}
	}
	return volumes
}

// NeverStarted reports whether a pool has volumes, and none has ever been bound.
func (c *Cluster) NeverStarted(look *compose.Request, pool v1alpha1.DNSLabel) bool {
	volumes := slices.DeleteFunc(c.Volumes(look), func(v Volume) bool { return v.Pool != pool })
	return len(volumes) > 0 && !slices.ContainsFunc(volumes, func(v Volume) bool { return v.Status.Phase != "Pending" })
}
