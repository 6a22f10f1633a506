package model

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/schema"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Keys of the record Secret. With a username and a password too, it can stand in
// as the operator's admin credentials.
const (
	recordKey           = "record.json"
	noteKey             = "applied.json"
	previousPasswordKey = "previous-password"

	recordFormat = 1
	// maxRecordedPools leaves room for those that were emptied.
	maxRecordedPools = 128
)

// record holds the facts that must outlive the OpenSearchCluster.
type record struct {
	Format int                  `json:"format"`
	Spec   v1alpha1.ClusterSpec `json:"spec,omitzero"`
	Shape  *Shape               `json:"shape,omitempty"`
	Memory

	// note is a copy of AppliedAnnotation.
	note string
}

// Memory is what has happened on the volumes.
type Memory struct {
	// Formed is set once the cluster has answered, until its volumes have gone.
	Formed bool `json:"formed,omitempty"`
	Restores
	Admin
}

// Restores are those that have succeeded, or are still due.
type Restores struct {
	// Recovering is set from a cluster's creation on no volumes, until it has its own snapshot back.
	Recovering bool `json:"recovering,omitempty"`
	// RecoveredFrom is that snapshot, or says that there was none.
	RecoveredFrom string   `json:"recoveredFrom,omitempty"`
	Restored      []string `json:"restored,omitempty"`
	// RestoreDone stays set until spec.restore is removed.
	RestoreDone bool `json:"restoreDone,omitempty"`
	// Repeated means that it is done only because the same one ran before it was added.
	Repeated bool `json:"repeated,omitempty"`
}

// Admin is the admin's password, and the one before in case a change is cut short.
type Admin struct {
	// Uploaded identifies the security Job that put the password on the nodes.
	Uploaded                   string `json:"uploaded,omitempty"`
	Password, PreviousPassword []byte `json:"-"`
}

// readRecord returns what is wrong with a record, of which it then keeps only the passwords.
func (b *Baseline) readRecord(r *compose.Report) (damage error) {
	data, found := b.recordSecret.SecretData(), &b.record
	if text := data[recordKey]; text != nil {
		if damage = json.Unmarshal(text, found); found.Format > recordFormat {
			r.Refuse("spec.name", "%s has format %d, which a newer function wrote; upgrade the function", b.recordSecret.Ref(), found.Format)
			*found, damage = record{}, nil
		} else if damage != nil {
			// The parser's own message could quote the Secret.
			damage = errors.New("it is not the JSON of a record")
		}
	}
	if found.Spec, found.note = stickyPart(found.Spec), string(data[noteKey]); found.Shape == nil {
		found.Spec = v1alpha1.ClusterSpec{}
	}
	if damage == nil && b.Cluster == nil {
		damage = found.validate()
	}
	if damage != nil {
		*found = record{}
	}
	found.Password, found.PreviousPassword = data[PasswordKey], data[previousPasswordKey]
	return damage
}

// validate holds a record to the schema of a spec, since a team can edit it.
func (rec record) validate() error {
	if rec.Shape == nil {
		return nil
	}
	specs := []v1alpha1.ClusterSpec{rec.Spec, {Version: v1alpha1.Version(rec.Shape.Version)}}
	for i, p := range rec.Shape.Pools {
		if Bytes(p.Storage.Size) <= 0 || i == maxRecordedPools {
			return errors.New("shape.pools has a pool with no size, or too many")
		}
		specs = append(specs, v1alpha1.ClusterSpec{Pools: []v1alpha1.Pool{{Name: p.Name, Nodes: p.Replicas, Roles: p.Roles, Storage: v1alpha1.Storage{StorageClassName: p.Storage.StorageClassName}}}})
	}
	for _, spec := range specs {
		if problems := schema.Cluster.Decode("spec", Plain(spec), &v1alpha1.ClusterSpec{}); len(problems) > 0 {
			return fmt.Errorf("it has no valid %s", problems[0].Path)
		}
	}
	return nil
}

// sealedNote is empty unless the status, which a team cannot write, vouches for the record.
func (b *Baseline) sealedNote() string {
	if b.record.Shape == nil || b.Previous.Seal != seal(b.record.Shape, b.record.note) {
		return ""
	}
	return b.record.note
}

func seal(shape *Shape, note string) string {
	sum := sha256.Sum256([]byte(JSON(shape) + note))
	return hex.EncodeToString(sum[:16])
}

// Record returns the record, and the seal that vouches for it. With no shape it keeps
// the spec that it has, so that one which never ran binds nothing.
func (b *Baseline) Record(look *compose.Request, want *Cluster, shape *Shape, note string, memory Memory) (item compose.Item, sealed string) {
	next := b.record
	next.Format, next.Memory, next.Formed = recordFormat, memory, b.Formed()
	if shape != nil {
		shape = b.withLeavers(*shape)
		if sealed = seal(shape, note); b.Composed[KeyRecord] != nil || b.Cluster != nil || !look.Live() {
			next.Spec, next.Shape, next.note = stickyPart(want.Spec), shape, note
		}
	}
	item = compose.Item{
		Key: KeyRecord, Ref: want.RecordRef(), Data: map[string][]byte{recordKey: []byte(JSON(next))}, Adopt: IsTrue(want.Spec.Adopt),
		Remedy: "choose another name, or set adopt to true to take over a cluster that its owner has left",
	}
	if next.note != "" {
		item.Data[noteKey] = []byte(next.note)
	}
	if len(next.Password) > 0 {
		item.Data[UsernameKey], item.Data[PasswordKey] = []byte(upstream.AdminUsername), next.Password
	}
	if len(next.PreviousPassword) > 0 {
		item.Data[previousPasswordKey] = next.PreviousPassword
	}
	if !want.OwnsNamespace() && !want.DeletesVolumes() && (next.Shape != nil || len(next.Password) > 0) {
		item.NamespaceOwner = look.OwnedByNamespace(want.Namespace, b.recordSecret)
	}
	return item, sealed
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
