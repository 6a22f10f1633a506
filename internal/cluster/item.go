package cluster

import (
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/namespace"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	// maxSpecBytes keeps the applied annotation well under Kubernetes' 256 KiB.
	maxSpecBytes = 128 << 10
	// maxClusterBytes leaves room, in etcd's 1.5 MiB, for what others add to the object.
	maxClusterBytes = 1 << 20
)

func clusterItem(want *model.Cluster, base *model.Baseline) compose.Item {
	return compose.Item{
		Key: model.KeyCluster, Ref: want.ClusterRef(), Adopt: model.IsTrue(want.Spec.Adopt), Unready: !base.Serving(),
		Remedy: "choose another name, or set adopt to true to take over a cluster that has no other owner",
	}
}

// takenNames is for a spec that is too broken to be built.
func takenNames(look *compose.Request, want *model.Cluster, base *model.Baseline) compose.Problems {
	if !want.Identified() {
		return nil
	}
	return look.Conflicts(append(namespace.Build(want), clusterItem(want, base)))
}

// finish returns the OpenSearchCluster, and refuses one that could not be stored.
func finish(want *model.Cluster, base *model.Baseline, spec upstream.ClusterSpec, note string) (item compose.Item, r compose.Report) {
	switch {
	case base.Unedited(want):
	case len(note) > maxSpecBytes:
		r.Refuse("spec", "takes %d KiB with the platform's defaults; the limit is %d KiB, so shorten settings, env or the lists", len(note)>>10, maxSpecBytes>>10)
	case len(note)+len(model.JSON(spec)) > maxClusterBytes:
		r.Refuse("spec", "makes an OpenSearchCluster of %d KiB, since each pool has its own copy of env and placement; the limit is %d KiB, so shorten those or use fewer pools",
			(len(note)+len(model.JSON(spec)))>>10, maxClusterBytes>>10)
	}
	item = clusterItem(want, base)
	item.Spec, item.Annotations = spec, map[string]string{model.AppliedAnnotation: note}
	// The operator does not watch its Job, but any change to the cluster wakes it.
	if base.Upload != "" {
		item.Annotations[model.UploadAnnotation] = base.Upload
	}
	return item, r
}
