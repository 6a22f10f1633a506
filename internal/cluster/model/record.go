package model

import (
	"encoding/json"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Keys of the record Secret. With a username and a password too, it can stand in
// as the operator's admin credentials.
const (
	recordKey           = "record.json"
	previousPasswordKey = "previous-password"

	recordFormat = 1
)

// record holds the facts that must outlive the OpenSearchCluster.
type record struct {
	Format int                  `json:"format"`
	Spec   v1alpha1.ClusterSpec `json:"spec,omitzero"`
	Shape  *Shape               `json:"shape,omitempty"`
	Memory
}

// Memory is what has happened on the volumes.
type Memory struct {
	// Formed is set once the cluster has answered, until its volumes have gone.
	Formed bool `json:"formed,omitempty"`
	Restores
	Admin
	// RoleSuffixes are by account, for those whose role's usual name was taken.
	RoleSuffixes map[string]string `json:"roleSuffixes,omitempty"`
}

// Restores are those that have succeeded.
type Restores struct {
	Restored []string `json:"restored,omitempty"`
	// RestoreDone stays set until spec.restore is removed.
	RestoreDone bool `json:"restoreDone,omitempty"`
}

// Admin is the admin's password, and the one before in case a change is cut short.
type Admin struct {
	// Uploaded identifies the security Job that put the password on the nodes.
	Uploaded                   string `json:"uploaded,omitempty"`
	Password, PreviousPassword []byte `json:"-"`
}

func (b *Baseline) readRecord(r *compose.Report) {
	data, found := b.recordSecret.SecretData(), &b.record
	if text := data[recordKey]; text != nil {
		switch err := json.Unmarshal(text, found); {
		case found.Format > recordFormat:
			r.Refuse("spec.name", "%s has format %d, which a newer function wrote; upgrade the function", b.recordSecret.Ref(), found.Format)
		case err != nil && b.Cluster == nil:
			r.Refuse("spec.name", "%s of %s is damaged; restore it, or remove that key and set adopt to true", recordKey, b.recordSecret.Ref())
		case err != nil:
			*found = record{}
		}
	}
	if found.Spec = stickyPart(found.Spec); found.Shape == nil {
		found.Spec = v1alpha1.ClusterSpec{}
	}
	found.Password, found.PreviousPassword = data[PasswordKey], data[previousPasswordKey]
}

// Record returns the record. With no shape it keeps the spec that it has, so that
// one which never ran binds nothing.
func (b *Baseline) Record(look *compose.Request, want *Cluster, shape *Shape, memory Memory) compose.Item {
	next := b.record
	next.Format, next.Memory, next.Formed = recordFormat, memory, b.Formed()
	if shape != nil && (b.Composed[KeyRecord] != nil || b.Cluster != nil || !look.Live()) {
		next.Spec, next.Shape = stickyPart(want.Spec), b.withLeavers(*shape)
	}
	item := compose.Item{
		Key: KeyRecord, Ref: want.RecordRef(), Data: map[string][]byte{recordKey: []byte(JSON(next))}, Adopt: IsTrue(want.Spec.Adopt),
		Remedy: "choose another name, or set adopt to true to take over a cluster that its owner has left",
	}
	if len(next.Password) > 0 {
		item.Data[UsernameKey], item.Data[PasswordKey] = []byte(upstream.AdminUsername), next.Password
	}
	if len(next.PreviousPassword) > 0 {
		item.Data[previousPasswordKey] = next.PreviousPassword
	}
	if !want.OwnsNamespace() && (next.Shape != nil || len(next.Password) > 0) {
		item.NamespaceOwner = look.OwnedByNamespace(want.Namespace, b.recordSecret)
	}
	return item
}

// withLeavers counts a node until it has been drained and has gone.
func (b *Baseline) withLeavers(shape Shape) *Shape {
	shape.Pools = slices.Clone(shape.Pools)
	for i, p := range shape.Pools {
		if b.MayHoldData() {
			shape.Pools[i].Replicas = max(p.Replicas, b.Occupied(p.Name))
		}
	}
	return &shape
}
