package adopt

import (
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Default keeps mmap on for a cluster that had it, which our own default would turn off.
func Default(want *model.Cluster, base *model.Baseline) {
	if base.Applied != nil {
		want.Mmap = base.Applied.Mmap
	}
	if !base.Adopting || !usesMmap(base.Running.Spec) {
		return
	}
	if want.Mmap = model.MmapByHost; RaisesMapCount(base.Cluster) {
		want.Mmap = model.MmapByPod
	}
}

// RaisesMapCount reports whether a cluster's pods have the privileged container.
func RaisesMapCount(cluster *compose.Object) bool {
	raises := compose.As[struct {
		Spec struct {
			General struct {
				Raises *bool `json:"setVMMaxMapCount"`
			} `json:"general"`
		} `json:"spec"`
	}](cluster).Spec.General.Raises
	// A file may lack the CRD's default, which is true.
	return raises == nil || *raises
}

func usesMmap(spec upstream.ClusterSpec) bool {
	return slices.ContainsFunc(spec.NodePools, func(pool upstream.NodePool) bool {
		return Meant(model.Overlaid(spec.General.AdditionalConfig, pool.AdditionalConfig))[model.MmapSetting] != "false" &&
			!slices.Contains(pool.Env, v1alpha1.EnvVar{Name: model.MmapSetting, Value: "false"})
	})
}

func guardMmap(want *model.Cluster, base *model.Baseline, r *compose.Report) {
	if want.Mmap == model.MmapByPod && want.Spec.PodSecurity != v1alpha1.Privileged && want.Spec.Settings[model.MmapSetting] == "" {
		r.Refuse("spec.podSecurity", `%s would turn off mmap, which %s uses; set it to privileged, or set settings[%s] to "false", or to "true" if the hosts raise vm.max_map_count`,
			want.Spec.PodSecurity, base.Cluster.Ref(), model.MmapSetting)
	}
}
