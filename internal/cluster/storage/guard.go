package storage

import (
	"cmp"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Guard refuses a spec that the volumes which exist could not take.
func Guard(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	for _, p := range want.Pools {
		if base.Cluster == nil || p.Nodes > base.Occupied(p.Name) {
			guardNewNodes(look, want, base, &r, p)
		}
	}
	if base.Shape == nil {
		guardUnrecordedVolumes(look, want, base, &r)
		return r
	}
	if base.Adopting || base.Cluster != nil && base.Applied == nil && base.Running.Spec.Replicas() == 0 {
		guardVolumesKept(want, base, &r, base.Volumes(look, want))
	}
	for _, p := range want.Pools {
		if before, exists := base.Shape.Pool(p.Name); exists {
			guardStorage(look, want, base, &r, p, before)
		}
	}
	return r
}

// guardNewNodes keeps nodes off volumes that only have the name of theirs.
func guardNewNodes(look *compose.Request, want *model.Cluster, base *model.Baseline, r *compose.Report, p model.Pool) {
	_, known := base.Shape.Pool(p.Name)
	for _, v := range base.NamedVolumes(look, want) {
		switch {
		case v.Pool != p.Name || v.Ordinal >= p.Nodes:
			continue
		case v.Foreign(want.Name):
			r.Refuse(p.NamePath(), "would start a node on %s, which belongs to the cluster %s; choose another name, or delete that cluster's volumes", v.Ref(), compose.Quote(v.Cluster))
		case base.Shape != nil && !known && v.Metadata.Labels[upstream.ClusterLabel] == "" && !model.IsTrue(want.Spec.Adopt):
			r.Refuse(p.NamePath(), "would start a node on %s, which this cluster did not create; set adopt to true to use it, or delete it, or choose another name", v.Ref())
		default:
			continue
		}
		return
	}
}

func guardStorage(look *compose.Request, want *model.Cluster, base *model.Baseline, r *compose.Report, p model.Pool, before model.PoolShape) {
	path, idle := p.Path+".storage", base.Occupied(p.Name) == 0
	if was, class := before.Storage.StorageClassName, p.Storage.StorageClassName; class != was {
		undo := "set it back to " + string(was)
		if was == "" {
			undo = "leave it unset"
		}
		if idle {
			r.Refuse(path+".storageClassName", "cannot change, because the StatefulSet of pool %s keeps its class; %s, or give the pool another name", p.Name, undo)
		} else {
			r.Refuse(path+".storageClassName", "cannot change, because existing volumes keep their class; %s. %s", undo, base.StartOver(want))
		}
		return
	}
	switch was, size := model.Bytes(before.Storage.Size), model.Bytes(p.Storage.Size); {
	case size == was:
	case idle && !slices.ContainsFunc(base.Volumes(look, want), func(v model.Volume) bool { return v.Pool == p.Name }) && look.Live():
	case size < was && base.Cluster != nil && neverGrew(base.Volumes(look, want), p):
	case size < was && idle:
		r.Refuse(path+".size", "cannot shrink from %s to %s while pool %s has volumes; set it to %[1]s or more, or delete them", before.Storage.Size, p.Storage.Size, p.Name)
	case size < was:
		r.Refuse(path+".size", "cannot shrink from %s to %s; set it to %[1]s or more. %[3]s", before.Storage.Size, p.Storage.Size, base.StartOver(want))
	default:
		guardGrowth(look, want, base, r, p, before)
	}
}

// neverGrew reports whether a pool's size is still no less than what its volumes really have.
func neverGrew(volumes []model.Volume, p model.Pool) bool {
	volumes = slices.DeleteFunc(volumes, func(v model.Volume) bool { return v.Pool != p.Name })
	return len(volumes) > 0 && !slices.ContainsFunc(volumes, func(v model.Volume) bool {
		return model.Bytes(cmp.Or(v.Status.Capacity.Storage, v.Spec.Resources.Requests.Storage)) > model.Bytes(p.Storage.Size)
	})
}

// guardGrowth matters because the operator never retries a refused resize, and
// reports nothing.
func guardGrowth(look *compose.Request, want *model.Cluster, base *model.Baseline, r *compose.Report, p model.Pool, before model.PoolShape) {
	name := p.Storage.StorageClassName
	if name == "" {
		// The default class may have changed since the volumes were made.
		for _, v := range base.Volumes(look, want) {
			if v.Pool == p.Name {
				name = cmp.Or(name, v.Spec.Class)
			}
		}
		name = cmp.Or(name, defaultStorageClass(look))
	}
	i := slices.IndexFunc(storageClasses(look), func(o *compose.Object) bool { return o.Metadata.Name == string(name) })
	if i < 0 && !look.Live() {
		return
	}
	type class struct {
		Expands bool `json:"allowVolumeExpansion"`
	}
	if i < 0 || !compose.As[class](storageClasses(look)[i]).Expands {
		r.Refuse(p.Path+".storage.size", "cannot grow from %s to %s, because StorageClass %s does not exist or does not set allowVolumeExpansion; set the size back, and add nodes or a pool instead",
			before.Storage.Size, p.Storage.Size, cmp.Or(name, "(default)"))
	}
}

// guardUnrecordedVolumes stops a new cluster from starting on volumes that we
// know nothing about.
func guardUnrecordedVolumes(look *compose.Request, want *model.Cluster, base *model.Baseline, r *compose.Report) {
	// Volumes of another's cluster are no news: the name is taken, and that is told.
	if base.NameTaken(look, want) {
		r.Held = true
		return
	}
	volumes := base.Volumes(look, want)
	if i := slices.IndexFunc(volumes, func(v model.Volume) bool { return v.Terminating() }); i >= 0 {
		r.Wait(v1alpha1.ReasonWaitingForDeletion, "%s is still being deleted. If this lasts, look for a pod that uses it.", volumes[i].Ref())
		r.Held = true
		return
	}
	if len(volumes) == 0 {
		return
	}
	if !model.IsTrue(want.Spec.Adopt) {
		r.Refuse("spec.adopt", "%s exists, but no record of this resource does; set adopt to true to use such volumes, or delete them, or choose another name", volumes[0].Ref())
		return
	}
	if want.Own.Version == "" {
		r.Refuse("spec.version", "is required to adopt volumes; set it to the version that last ran on them")
	}
	if want.Spec.AdminCredentialsSecret.Name == "" && len(base.Memory.Password) == 0 {
		r.Refuse("spec.adminCredentialsSecret", "is required to adopt volumes, which accept only their old admin password; name a Secret that holds it")
	}
	guardVolumesKept(want, base, r, volumes)
}

func guardVolumesKept(want *model.Cluster, base *model.Baseline, r *compose.Report, volumes []model.Volume) {
	for _, v := range volumes {
		p, wanted := want.Pool(v.Pool)
		if !wanted {
			r.Refuse("spec.pools", "%s would be left behind; name pool %s in poolName or pools, or delete that volume if it is unused", v.Ref(), v.Pool)
			continue
		}
		// A running cluster says for itself which volumes it uses, and their size.
		if base.Running.Spec.Replicas() > 0 {
			continue
		}
		switch size := v.Spec.Resources.Requests.Storage; {
		case v.Ordinal >= p.Nodes:
			r.Refuse(p.Path+".nodes", "%s would be left behind; set nodes to at least %d", v.Ref(), v.Ordinal+1)
		case model.Bytes(size) != model.Bytes(p.Storage.Size):
			r.Refuse(p.Path+".storage.size", "must be %s, the size of %s; grow it after the cluster is Ready", size, v.Ref())
		case p.Storage.StorageClassName != "" && p.Storage.StorageClassName != v.Spec.Class:
			r.Refuse(p.Path+".storage.storageClassName", "must be %q, the class of %s", v.Spec.Class, v.Ref())
		}
	}
}
