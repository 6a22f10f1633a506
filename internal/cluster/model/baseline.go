package model

import (
	"encoding/json"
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
	Nodes    Workload
	// SecurityJob is the operator's last upload of the logins, and Upload its UID
	// once it has succeeded.
	SecurityJob *compose.Object
	Upload      string

	// Applied is nil unless we know what the cluster was last built from.
	Applied *Applied
	// Shape is nil for a cluster that has never been created.
	Shape *Shape
	// Sticky has the fields that keep their value once a cluster exists.
	Sticky v1alpha1.ClusterSpec
	Memory Memory

	record       record
	recordSecret *compose.Object
}

// Recall reads the baseline.
func Recall(look *compose.Request, want *Cluster) (base *Baseline, r compose.Report) {
	base = &Baseline{Composed: look.Observed, Previous: compose.As[struct {
		Status v1alpha1.ClusterStatus `json:"status"`
	}](look.XR).Status}
	if !want.Identified() {
		return base, r
	}
	if look.Observed[KeyCluster] == nil {
		// Asking early saves a round: all that is not there yet depends on it.
		look.Live()
	}
	base.Cluster, base.recordSecret = oursOrAdopted(look, want, KeyCluster, want.ClusterRef()), oursOrAdopted(look, want, KeyRecord, want.RecordRef())
	base.readRecord(&r)
	base.Shape, base.Sticky, base.Memory = base.record.Shape, base.record.Spec, base.record.Memory
	if base.Cluster != nil {
		base.readCluster(look, want)
	} else if (base.Memory.Formed || len(base.Memory.Restored) > 0) && len(want.Volumes(look)) == 0 && look.Live() {
		// Once the volumes are gone, so is what was on them.
		base.Memory.Formed, base.Memory.Restores = false, Restores{}
	}
	if base.Shape != nil && ParseVersion(base.Shape.Version).Major() > 0 {
		base.Sticky.Version = v1alpha1.Version(base.Shape.Version)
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

func (b *Baseline) readCluster(look *compose.Request, want *Cluster) {
	b.Running = compose.As[upstream.Cluster](b.Cluster)
	b.Adopting = b.Composed[KeyCluster] == nil && !look.Owns(b.Cluster)
	b.Shape = shapeOf(b.Running, b.Shape)
	if a := new(Applied); !b.Adopting && json.Unmarshal([]byte(b.Cluster.Metadata.Annotations[AppliedAnnotation]), a) == nil && a.Spec.Name != "" {
		b.Applied, b.Sticky = a, stickyPart(a.Spec)
	} else {
		b.Sticky = Overlaid(b.Sticky, b.Shape.spec())
	}
	b.readWorkload(look, want)
	b.SecurityJob = look.Get(want.SecurityJobRef())
	b.readUpload(look, want)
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
