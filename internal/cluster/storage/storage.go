// Package storage guards the volumes, and checks their classes.
package storage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const leastStorage = "1Gi"

// Default gives a pool that exists the class that it has, even if that
// is none, unless the XR or its new plan names one. An empty value overrides no layer.
func Default(want *model.Cluster, base *model.Baseline) {
	for i := range want.Pools {
		named := want.Own.Storage.StorageClassName
		if want.Replanned {
			named = cmp.Or(named, want.Taken.Plan.Storage.StorageClassName)
		}
		if i > 0 {
			named = want.Spec.Pools[i-1].Storage.StorageClassName
		}
		if before, exists := base.Shape.Pool(want.Pools[i].Name); exists && named == "" {
			want.Pools[i].Storage.StorageClassName = before.Storage.StorageClassName
		}
	}
	want.Spec.Storage.Storage = want.Pools[0].Storage
}

// Validate leaves to a pool only the size that it sets itself.
func Validate(want *model.Cluster) (r compose.Report) {
	if want.Spec.Storage.Size == "" {
		r.Refuse("spec.storage.size", "is required; set it to the size of each node's volume, such as \"20Gi\"")
	}
	if want.DeletesVolumes() && want.Production() {
		r.Refuse("spec.storage.deleteWithCluster", "is only for the development profile; set it to false")
	}
	for i, p := range want.Pools {
		if size := p.Storage.Size; size != "" && model.Bytes(size) < model.Bytes(leastStorage) && (i == 0 || want.Spec.Pools[i-1].Storage.Size != "") {
			r.Refuse(p.Path+".storage.size", "%s is too small; use at least %s", size, leastStorage)
		}
	}
	return r
}

// Breaches holds the volumes to the platform's limits.
func Breaches(want *model.Cluster) (found model.Breaches) {
	limits := want.Input.Limits
	found.LimitTotal(want, "spec.storage", "storage", limits.MaxTotalStorage, 0, func(p model.Pool) v1alpha1.Size { return p.Storage.Size })
	for _, p := range want.Pools {
		found.Limit(p.Path+".storage.size", "storage of "+string(p.Name), p.Storage.Size, limits.MaxStorage)
		if class := p.Storage.StorageClassName; limits.StorageClasses != nil && !slices.Contains(limits.StorageClasses, class) {
			found.Add(p.Path+".storage.storageClassName", fmt.Sprint("class of ", p.Name, " ", class), "must be one of the platform's classes: %s", model.Listed(limits.StorageClasses))
		}
	}
	return found
}

// Check holds back a pool whose class is absent, while its name
// can still be corrected.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	for _, p := range want.Pools {
		name := string(p.Storage.StorageClassName)
		_, exists := base.Shape.Pool(p.Name)
		if name == "" || exists && base.Cluster == nil {
			continue
		}
		if !slices.ContainsFunc(storageClasses(look), func(o *compose.Object) bool { return o.Metadata.Name == name }) && look.Live() {
			missing := compose.Report{Held: !exists || p.Nodes > base.Occupied(p.Name)}
			missing.Fail(v1alpha1.ReasonStorageClassMissing, "StorageClass %s does not exist. Create it, or correct %s.storage.storageClassName.", name, p.Path)
			r.Join(missing.WarningsIf(!missing.Held && base.Serving()))
		}
	}
	if base.Running.Status.Initialized {
		warnOfResize(look, want, base, &r)
	}
	// The operator ignores the pools' class for its bootstrap node.
	if base.Running.Status.Initialized || defaultStorageClass(look) != "" || !look.Live() {
		return r
	}
	if bootstrap := want.Ref(upstream.VolumeClaimKind, upstream.BootstrapVolume); compose.As[model.Volume](look.Get(bootstrap)).Status.Phase != "Bound" {
		r.Fail(v1alpha1.ReasonStorageClassMissing, "There is no default StorageClass, which %s needs whatever class the nodes use. Annotate one with storageclass.kubernetes.io/is-default-class=true.", bootstrap)
		// Once the cluster exists, its pools could no longer be given a class.
		r.Held = r.Held || base.Cluster == nil && slices.ContainsFunc(want.Pools, func(p model.Pool) bool { return p.Storage.StorageClassName == "" })
	}
	return r
}

// warnOfResize names a volume that has not grown. The operator asks once, and never looks.
func warnOfResize(look *compose.Request, want *model.Cluster, base *model.Baseline, r *compose.Report) {
	for _, v := range want.LabelledVolumes(look) {
		pool, _ := base.Shape.Pool(v.Pool)
		if has := v.Status.Capacity.Storage; has != "" && v.Ordinal < pool.Replicas && model.Bytes(has) < model.Bytes(pool.Storage.Size) {
			r.Warn("%s has %s, and is yet to grow to %s. If this lasts, run `kubectl -n %s describe pvc %s`: its driver may refuse the size, or finish only when the node next restarts.",
				v.Ref(), has, pool.Storage.Size, want.Namespace, v.Metadata.Name)
			return
		}
	}
}

func storageClasses(look *compose.Request) []*compose.Object {
	return look.List(upstream.StorageClassKind.Matching("", nil))
}

func defaultStorageClass(look *compose.Request) v1alpha1.ObjectName {
	for _, class := range storageClasses(look) {
		annotations := class.Metadata.Annotations
		if annotations["storageclass.kubernetes.io/is-default-class"] == "true" || annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true" {
			return v1alpha1.ObjectName(class.Metadata.Name)
		}
	}
	return ""
}
