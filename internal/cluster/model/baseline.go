package model

import (
	"cmp"
	"fmt"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Baseline is what a spec is measured against. It is read once, from the observed
// cluster, its annotation and the record.
type Baseline struct {
	Composed compose.Composed
	// Previous is the status that we gave last.
	Previous v1alpha1.ClusterStatus
	// Installation is the operator that watches the namespace, if we know it.
	Installation *upstream.Installation

	// Cluster is the OpenSearchCluster, if it exists and is ours or is to be
	// adopted. Running is its content.
	Cluster  *compose.Object
	Running  upstream.Cluster
	Adopting bool
	// Stopped means that the operator has been told to remove the pods. Shape still counts them.
	Stopped bool
	Nodes   Workload
	// SecurityJob is the operator's last upload of the logins, and Upload its UID
	// once it has succeeded.
	SecurityJob *compose.Object
	Upload      string

	// Applied is nil unless we know what the cluster was last built from.
	Applied *Applied
	// Shape is nil for a cluster that has never been created.
	Shape *Shape
	// Sticky has the fields that keep their value once a cluster exists.
	Sticky  v1alpha1.ClusterSpec
	Memory  Memory
	Journal Journal

	// pinned means that the XR stays on its revision of the Composition until it is moved.
	pinned       bool
	record       record
	recordSecret *compose.Object
}

// Recall reads the baseline.
func Recall(look *compose.Request, want *Cluster) (base *Baseline, r compose.Report) {
	type machinery struct {
		Policy string `json:"compositionUpdatePolicy"`
	}
	xr := compose.As[struct {
		Spec struct {
			Policy     string    `json:"compositionUpdatePolicy"`
			Crossplane machinery `json:"crossplane"`
		} `json:"spec"`
		Status v1alpha1.ClusterStatus `json:"status"`
	}](look.XR)
	base = &Baseline{Composed: look.Observed, Previous: xr.Status, pinned: cmp.Or(xr.Spec.Crossplane.Policy, xr.Spec.Policy) == "Manual"}
	if !want.Identified() {
		return base, r
	}
	if look.Observed[KeyCluster] == nil {
		// Asking early saves a round: all that is not there yet depends on it.
		look.Live()
	}
	base.Cluster, base.recordSecret = oursOrAdopted(look, want, KeyCluster, want.ClusterRef()), oursOrAdopted(look, want, KeyRecord, want.RecordRef())
	damaged := base.readRecord(&r)
	base.Memory = base.record.Memory
	switch {
	case base.Cluster != nil:
		base.readCluster(look, want, &r)
	case damaged != nil:
		r.Refuse("spec.name", "%s of %s is damaged (%v); restore it, or remove that key and set adopt to true", recordKey, want.RecordRef(), damaged)
	default:
		base.readRemains(look, want, &r)
	}
	// Removing a version that has reached no node undoes it.
	for _, version := range []string{cmp.Or(base.Shape, &Shape{}).Version, base.Reached()} {
		if ParseVersion(version).Major() > 0 {
			base.Sticky.Version = v1alpha1.Version(version)
		}
	}
	return base, r
}

func oursOrAdopted(look *compose.Request, want *Cluster, key string, ref compose.Ref) *compose.Object {
	o := look.Existing(key, ref)
	if o == nil && IsTrue(want.Own.Adopt) && look.Serves(ref.Kind) {
		if o = look.Get(ref); o != nil && o.Controller() != nil {
			return nil
		}
	}
	return o
}

// readCluster takes from the record only what the cluster cannot say.
func (b *Baseline) readCluster(look *compose.Request, want *Cluster, r *compose.Report) {
	b.Running = compose.As[upstream.Cluster](b.Cluster)
	b.Adopting = b.Composed[KeyCluster] == nil && !look.Owns(b.Cluster)
	b.Shape = shapeOf(b.Running)
	// A newer operator may have written the pools in a form that we cannot read.
	if len(b.Shape.Pools) == 0 && b.sealedNote() != "" {
		b.Shape.Pools = b.record.Shape.Pools
	}
	if note := b.Cluster.Metadata.Annotations[AppliedAnnotation]; !b.Adopting {
		if note == "" {
			note = b.sealedNote()
		}
		b.readNote(r, b.Cluster.Ref(), note)
	}
	switch {
	case b.Applied != nil:
		b.Shape.Version = higherVersion(b.Shape.Version, string(b.Applied.Spec.Version))
		b.readStop(want)
	case b.record.validate() == nil:
		b.Sticky = Overlaid(b.record.Spec, b.Shape.spec())
	default:
		b.Sticky = b.Shape.spec()
	}
	b.readJournal()
	b.readWorkload(look, want)
	b.readFloor()
	b.SecurityJob = look.Get(want.SecurityJobRef())
	b.readUpload(look, want)
}

// readStop goes by the one edit in which we turn the operator's drain off. No pool
// grows or shrinks then, so the spec that was applied has the nodes that were stopped.
func (b *Baseline) readStop(want *Cluster) {
	if b.Running.Spec.ConfMgmt.SmartScaler || len(b.Shape.Pools) != len(b.Running.Spec.NodePools) {
		return
	}
	runs := want.With(b.Applied.Spec)
	for i, before := range b.Shape.Pools {
		if p, _ := runs.Pool(before.Name); before.Replicas == 0 && p.Nodes > 0 {
			b.Shape.Pools[i].Replicas, b.Stopped = p.Nodes, true
		}
	}
}

// readRemains believes the record only as far as there are volumes to bear it out.
func (b *Baseline) readRemains(look *compose.Request, want *Cluster, r *compose.Report) {
	if b.Shape, b.Sticky = b.record.Shape, b.record.Spec; b.Shape == nil {
		return
	}
	note := b.sealedNote()
	if volumes := b.Volumes(look, want); look.Live() {
		b.Shape = b.Shape.borneOut(volumes, note != "")
	}
	if b.Shape == nil {
		b.Memory.Formed, b.Memory.Restores = false, Restores{}
		if note == "" {
			b.Sticky = v1alpha1.ClusterSpec{}
		}
		return
	}
	b.readNote(r, want.ClusterRef(), note)
}

// Runs returns what exists already, which the platform's limits only warn of. It
// rests on nothing that a team could have written in the record.
func (b *Baseline) Runs(look *compose.Request, want *Cluster) *Cluster {
	var runs *Cluster
	shape := b.Shape
	switch {
	case b.Applied != nil:
		runs = want.With(b.Applied.Spec)
		runs.AssignedIDs = b.Applied.AssignedIDs
	case b.Cluster != nil:
		spec := shape.spec()
		spec.Version = b.Sticky.Version
		runs = want.With(spec)
	default:
		shape = &Shape{}
		for _, v := range b.Volumes(look, want) {
			if _, seen := shape.Pool(v.Pool); !seen && v.Status.Phase != "Pending" {
				shape.Pools = append(shape.Pools, PoolShape{Name: v.Pool, Storage: v.Storage()})
			}
		}
		spec := shape.spec()
		first, _ := shape.Pool(want.Spec.PoolName)
		spec.PoolName, spec.Storage.Storage = first.Name, first.Storage
		runs = want.With(spec)
	}
	for i, p := range runs.Pools {
		if before, exists := shape.Pool(p.Name); exists {
			runs.Pools[i].Storage.StorageClassName = before.Storage.StorageClassName
		}
		if b.Applied != nil || b.Cluster != nil {
			runs.Pools[i].Leaving = max(0, b.Occupied(p.Name)-p.Nodes)
		}
	}
	return runs
}

// NameTaken reports whether a cluster or record of this name is not ours.
func (b *Baseline) NameTaken(look *compose.Request, want *Cluster) bool {
	return b.recordSecret == nil && look.Get(want.RecordRef()) != nil ||
		b.Cluster == nil && look.Serves(upstream.ClusterKind) && look.Get(want.ClusterRef()) != nil
}

// GuardName looks before the operator creates an object, since it overwrites
// whatever has the name that it wants.
func (b *Baseline) GuardName(look *compose.Request, want *Cluster, r *compose.Report, path string, ref compose.Ref) {
	existing := look.Get(ref)
	if existing == nil {
		return
	}
	switch controller := existing.Controller(); {
	case controller == nil || controller.Kind != upstream.ClusterKind.Name || controller.Name != want.Name:
		r.Refuse(path, "the operator would overwrite %s, which %s; choose another name, or delete it if nothing needs it", ref, existing.Holder())
	case b.Cluster == nil:
		r.Wait(v1alpha1.ReasonWaitingForDeletion, "%s, of an earlier cluster with this name, is still there. If this lasts, check its finalizers.", ref)
		r.Held = true
	}
}

// StartOver says how to get what an edit cannot give.
func (b *Baseline) StartOver(want *Cluster) string {
	if b.Formed() && b.Cluster != nil {
		return "To change it, restore a snapshot into a new cluster"
	}
	why := "The cluster has never started, so if the first value was a mistake, re-create it"
	if b.Formed() {
		why = "The value is that of the retained volumes. To discard their data and re-create the cluster"
	}
	if want.OwnsNamespace() {
		return why + ": delete this resource and create it again"
	}
	return fmt.Sprintf("%s: delete this resource, run `kubectl -n %s delete pvc -l %s=%s` and `kubectl -n %[2]s delete secret %[5]s`, and create it again",
		why, want.Namespace, upstream.ClusterLabel, want.Name, want.RecordRef().Name)
}
