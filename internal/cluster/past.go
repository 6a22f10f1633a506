package cluster

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// past is what a spec is measured against: what runs, or else the record.
type past struct {
	// cluster is the OpenSearchCluster, if it exists and is ours or is to be
	// adopted. running is its content.
	cluster  *compose.Object
	running  upstream.Cluster
	adopting bool
	applied  *applied
	nodes    workload
	// securityJob is the operator's last upload of the logins, if it has one.
	securityJob *compose.Object
	// upload is its UID, once it has succeeded.
	upload string

	recordSecret *compose.Object
	record       record
	// shape is nil for a cluster that has never been created.
	shape *shape
}

const appliedAnnotation = v1alpha1.Group + "/applied"

// applied is kept on the OpenSearchCluster and not in the record, because it
// says what the platform has allowed, and teams can edit their Secrets.
type applied struct {
	Platform    v1alpha1.ClusterSpec `json:"platform,omitzero"`
	Spec        v1alpha1.ClusterSpec `json:"spec"`
	AssignedIDs bool                 `json:"assignedIDs,omitempty"`
}

// shape is what the volumes depend on.
type shape struct {
	Version string      `json:"version"`
	Pools   []poolShape `json:"pools"`
}

type poolShape struct {
	Name     v1alpha1.DNSLabel `json:"name"`
	Replicas int32             `json:"replicas"`
	Roles    []v1alpha1.Role   `json:"roles"`
	Storage  v1alpha1.Storage  `json:"storage"`
}

func (s *shape) pool(name v1alpha1.DNSLabel) (poolShape, bool) {
	if s != nil {
		for _, p := range s.Pools {
			if p.Name == name {
				return p, true
			}
		}
	}
	return poolShape{}, false
}

func (c *composer) recallPast() {
	p := &c.past
	if c.Observed[keyCluster] == nil {
		// Asking early saves a round: all that is not there yet depends on it.
		c.Live()
	}
	p.cluster = c.oursOrAdopted(keyCluster, c.clusterRef())
	p.recordSecret = c.oursOrAdopted(keyRecord, c.ref(compose.Secret, suffixRecord))
	c.readRecord()
	p.shape = p.record.Shape
	if p.cluster == nil {
		return
	}

	p.running = compose.As[upstream.Cluster](p.cluster)
	p.adopting = c.Observed[keyCluster] == nil && !c.Owns(p.cluster)
	if a := new(applied); !p.adopting && json.Unmarshal([]byte(p.cluster.Metadata.Annotations[appliedAnnotation]), a) == nil && a.Spec.Name != "" {
		p.applied = a
	}
	p.shape = shapeOf(p.running, p.record.Shape)
	p.nodes, p.securityJob = c.readWorkload(), c.Get(c.securityJobRef())
	p.upload = c.readUpload()
}

func (c *composer) oursOrAdopted(key string, ref compose.Ref) *compose.Object {
	o := c.Existing(key, ref)
	if o == nil && isTrue(c.own.Adopt) && c.Serves(ref.Kind) {
		if o = c.Get(ref); o != nil && o.Controller() != nil {
			return nil
		}
	}
	return o
}

// shapeOf reads a running cluster, and falls back on the record for what a
// newer operator may have written in a form that we cannot read.
func shapeOf(running upstream.Cluster, recorded *shape) *shape {
	s := &shape{Version: higherVersion(running.Spec.General.Version, running.Status.Version)}
	for _, p := range running.Spec.NodePools {
		// The operator gives 30Gi to a pool with no size.
		size := v1alpha1.Size(p.DiskSize.String())
		if bytesOf(size) == 0 {
			size = "30Gi"
		}
		found := poolShape{Name: v1alpha1.DNSLabel(p.Component), Replicas: p.Replicas, Roles: []v1alpha1.Role{}, Storage: v1alpha1.Storage{Size: size}}
		for _, role := range p.Roles {
			found.Roles = append(found.Roles, canonicalRole(role))
		}
		if p.Persistence != nil && p.Persistence.PVC != nil {
			found.Storage.StorageClassName = v1alpha1.ObjectName(p.Persistence.PVC.StorageClass)
		}
		if found.Name != "" {
			s.Pools = append(s.Pools, found)
		}
	}
	if recorded != nil {
		s.Version = higherVersion(s.Version, recorded.Version)
		if len(s.Pools) == 0 {
			s.Pools = recorded.Pools
		}
	}
	return s
}

func canonicalRole(role string) v1alpha1.Role {
	if role == "master" {
		return v1alpha1.RoleManager
	}
	return v1alpha1.Role(role)
}

// stickyPart returns the fields that keep their value once a cluster exists.
func stickyPart(spec v1alpha1.ClusterSpec) v1alpha1.ClusterSpec {
	return v1alpha1.ClusterSpec{
		Profile: spec.Profile, Lifecycle: spec.Lifecycle, Version: spec.Version,
		Nodes: spec.Nodes, Roles: spec.Roles, PoolName: spec.PoolName, Storage: spec.Storage,
		// Not nil, so that "no more pools" also overrides a later default.
		Pools:     append([]v1alpha1.Pool{}, spec.Pools...),
		TLS:       v1alpha1.TLS{Source: spec.TLS.Source},
		Snapshots: v1alpha1.Snapshots{Bucket: v1alpha1.Bucket{BasePath: spec.Snapshots.BasePath}},
	}
}

func (p *past) sticky() v1alpha1.ClusterSpec {
	spec := p.record.Spec
	switch {
	case p.applied != nil:
		spec = stickyPart(p.applied.Spec)
	case p.cluster != nil:
		spec = overlaid(spec, p.inferred())
	}
	if p.shape != nil && parseVersion(p.shape.Version) != (version{}) {
		spec.Version = v1alpha1.Version(p.shape.Version)
	}
	return spec
}

// inferred reads the sticky fields off a cluster that we did not write.
func (p *past) inferred() v1alpha1.ClusterSpec {
	spec := v1alpha1.ClusterSpec{Pools: []v1alpha1.Pool{}}
	for _, found := range p.shape.Pools {
		if spec.PoolName == "" && slices.Contains(found.Roles, v1alpha1.RoleManager) {
			spec.PoolName, spec.Nodes, spec.Roles, spec.Storage = found.Name, new(found.Replicas), found.Roles, found.Storage
		} else {
			spec.Pools = append(spec.Pools, v1alpha1.Pool{Name: found.Name, Nodes: found.Replicas, Roles: found.Roles, Storage: found.Storage})
		}
	}
	if p.adopting {
		// Its Namespace already exists, and is not ours to delete.
		spec.Lifecycle = v1alpha1.ExternalRetain
	}
	return spec
}

func (p *past) lifecycle() v1alpha1.Lifecycle {
	if p.applied != nil {
		return cmp.Or(p.applied.Spec.Lifecycle, p.record.Spec.Lifecycle)
	}
	return p.record.Spec.Lifecycle
}

func (p *past) ranRestricted() bool {
	return p.applied != nil && p.applied.Spec.PodSecurity == v1alpha1.Restricted
}

// answering reports whether the operator reaches a cluster that has formed.
// Only health proves it: the operator counts unscheduled pods as ready.
func (p *past) answering() bool {
	status := p.running.Status
	return status.Initialized && slices.Contains([]string{healthGreen, healthYellow, healthRed}, status.Health)
}

// formed reports whether the volumes may hold data.
func (p *past) formed() bool { return p.record.Formed || p.answering() }

func (p *past) runningReplicas() int32 {
	var total int32
	for _, pool := range p.running.Spec.NodePools {
		total += pool.Replicas
	}
	return total
}

// pool is empty for one that the operator has not been told of.
func (p *past) pool(name string) upstream.NodePool {
	for _, pool := range p.running.Spec.NodePools {
		if pool.Component == name {
			return pool
		}
	}
	return upstream.NodePool{}
}

// serving reports whether the cluster is well as it now is, whatever is wanted.
func (p *past) serving() bool {
	return p.answering() && p.running.Status.Health != healthRed && p.nodes.whole
}

// settled reports whether the last change has run to its end.
func (p *past) settled() bool {
	return p.serving() && p.nodes.current && !p.upgrading() && !p.scaling()
}

func (p *past) scaling() bool {
	return slices.ContainsFunc(p.running.Status.Components, func(c upstream.Component) bool { return c.Component == scalerComponent })
}

func (p *past) upgrading() bool {
	status := p.running.Status
	return status.Phase == "UPGRADING" || status.Version != "" && status.Version != p.running.Spec.General.Version
}
