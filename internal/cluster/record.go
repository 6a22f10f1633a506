package cluster

import (
	"encoding/json"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Keys of the record Secret. With username and password, it can stand in as
// the operator's admin credentials.
const (
	recordKey           = "record.json"
	usernameKey         = "username"
	passwordKey         = "password"
	previousPasswordKey = "previous-password"

	recordFormat       = 1
	adminUsername      = "admin"
	dashboardsUsername = "kibanaserver"
)

// record holds the facts that must outlive the OpenSearchCluster.
type record struct {
	Format int                  `json:"format"`
	Spec   v1alpha1.ClusterSpec `json:"spec,omitzero"`
	Shape  *shape               `json:"shape,omitempty"`
	// Formed is set once the cluster has answered, until its volumes have gone.
	Formed bool `json:"formed,omitempty"`
	// Restored lists the IDs of the restores that have succeeded.
	Restored []string `json:"restored,omitempty"`
	// RestoreDone stays set until spec.restore is removed.
	RestoreDone bool `json:"restoreDone,omitempty"`
	// Uploaded identifies the security Job that put the password on the nodes.
	Uploaded string `json:"uploaded,omitempty"`
	// RoleSuffixes are by account, for those whose role's usual name was taken.
	RoleSuffixes map[string]string `json:"roleSuffixes,omitempty"`

	password, previousPassword []byte
}

func (c *composer) readRecord() {
	p := &c.past
	data := p.recordSecret.SecretData()
	if text := data[recordKey]; text != nil {
		err := json.Unmarshal(text, &p.record)
		switch {
		case p.record.Format > recordFormat:
			c.problems.Add("spec.name", "%s has format %d, which a newer function wrote; upgrade the function", p.recordSecret.Ref(), p.record.Format)
		case err != nil && p.cluster == nil:
			c.problems.Add("spec.name", "%s of %s is damaged; restore it, or remove that key and set adopt to true", recordKey, p.recordSecret.Ref())
		case err != nil:
			p.record = record{}
		}
	}
	if p.record.Shape != nil {
		p.record.Spec = stickyPart(p.record.Spec)
	} else {
		p.record.Spec = v1alpha1.ClusterSpec{}
	}
	p.record.password, p.record.previousPassword = data[passwordKey], data[previousPasswordKey]
}

func (c *composer) recordItem() compose.Item {
	next := c.past.record
	next.Format, next.Formed = recordFormat, c.past.formed()
	if next.Formed && c.past.cluster == nil && len(c.dataVolumes()) == 0 && c.Live() {
		next.Formed = false
	}
	// Facts are written with the cluster, so that a spec which never ran binds
	// nothing.
	if !c.hold && (c.Observed[keyRecord] != nil || c.past.cluster != nil || !c.Live()) {
		next.Spec, next.Shape = stickyPart(c.spec), c.nextShape()
	}
	next.Restored, next.RestoreDone = c.restoreHistory()

	c.recordPassword(&next)
	next.RoleSuffixes = c.roleSuffixes()

	item := compose.Item{
		Key: keyRecord, Ref: c.ref(compose.Secret, suffixRecord), Data: map[string][]byte{recordKey: []byte(toJSON(next))},
		Adopt:  isTrue(c.spec.Adopt),
		Remedy: "choose another name, or set adopt to true to take over a cluster that its owner has left",
	}
	if len(next.password) > 0 {
		item.Data[usernameKey], item.Data[passwordKey] = []byte(adminUsername), next.password
	}
	if len(next.previousPassword) > 0 {
		item.Data[previousPasswordKey] = next.previousPassword
	}
	if !c.ownsNamespace() && (next.Shape != nil || len(next.password) > 0) {
		item.NamespaceOwner = c.OwnedByNamespace(c.namespace, c.past.recordSecret)
	}
	return item
}

func (c *composer) nextShape() *shape {
	next := &shape{Version: string(c.spec.Version)}
	for _, p := range c.pools {
		replicas := p.replicas
		// A node counts until it has been drained and has gone.
		if before, ok := c.past.record.Shape.pool(p.Name); ok && c.past.formed() {
			running, _ := c.past.shape.pool(p.Name)
			if !c.past.settled() || running.Replicas > replicas {
				replicas = max(replicas, before.Replicas)
			}
		}
		next.Pools = append(next.Pools, poolShape{
			Name: p.Name, Replicas: replicas, Roles: p.Roles,
			Storage: v1alpha1.Storage{Size: p.size, StorageClassName: p.Storage.StorageClassName},
		})
	}
	return next
}
