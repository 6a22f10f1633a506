package model

import (
	"cmp"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/schema"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Shape is what the volumes depend on.
type Shape struct {
	Version string      `json:"version"`
	Pools   []PoolShape `json:"pools"`
}

// PoolShape is a pool as the operator is told of it.
type PoolShape struct {
	Name     v1alpha1.DNSLabel `json:"name"`
	Replicas int32             `json:"replicas"`
	Roles    []v1alpha1.Role   `json:"roles"`
	Storage  v1alpha1.Storage  `json:"storage"`
}

// Pool finds a pool by its name.
func (s *Shape) Pool(name v1alpha1.DNSLabel) (PoolShape, bool) {
	if s != nil {
		for _, p := range s.Pools {
			if p.Name == name {
				return p, true
			}
		}
	}
	return PoolShape{}, false
}

func shapeOf(running upstream.Cluster) *Shape {
	s := &Shape{Version: higherVersion(running.Spec.General.Version, running.Status.Version)}
	for _, p := range running.Spec.NodePools {
		if p.Component != "" {
			s.Pools = append(s.Pools, ShapeOf(p))
		}
	}
	return s
}

// ShapeOf reads a pool of the operator's.
func ShapeOf(p upstream.NodePool) PoolShape {
	// The operator gives 30Gi to a pool with no size.
	size := v1alpha1.Size(p.DiskSize.String())
	if Bytes(size) == 0 {
		size = "30Gi"
	}
	found := PoolShape{Name: v1alpha1.DNSLabel(p.Component), Replicas: p.Replicas, Roles: []v1alpha1.Role{}, Storage: v1alpha1.Storage{Size: size}}
	for _, role := range p.Roles {
		found.Roles = append(found.Roles, canonicalRole(role))
	}
	if p.Persistence != nil && p.Persistence.PVC != nil {
		found.Storage.StorageClassName = v1alpha1.ObjectName(p.Persistence.PVC.StorageClass)
	}
	return found
}

// borneOut cuts a recorded shape down to its volumes, and is nil if there are none.
func (s *Shape) borneOut(volumes []Volume, trusted bool) *Shape {
	kept := &Shape{Version: s.Version}
	for _, p := range s.Pools {
		var count int32
		for _, v := range volumes {
			if v.Pool != p.Name || v.Terminating() {
				continue
			}
			// With no class, new nodes would get the default one, whatever the platform allows.
			if count = max(count, v.Ordinal+1); !trusted {
				p.Storage.StorageClassName = cmp.Or(p.Storage.StorageClassName, v.Spec.Class)
			}
		}
		if p.Replicas = min(p.Replicas, count); count > 0 {
			kept.Pools = append(kept.Pools, p)
		}
	}
	if len(kept.Pools) == 0 {
		return nil
	}
	return kept
}

func higherVersion(a, b string) string {
	if a != b && ParseVersion(a).LessThan(ParseVersion(b)) {
		return b
	}
	return cmp.Or(a, b)
}

func canonicalRole(role string) v1alpha1.Role {
	if role == "master" {
		return v1alpha1.RoleManager
	}
	return v1alpha1.Role(role)
}

// spec reads the sticky fields off a cluster that we did not write.
func (s *Shape) spec() v1alpha1.ClusterSpec {
	spec := v1alpha1.ClusterSpec{Pools: []v1alpha1.Pool{}}
	for _, found := range s.Pools {
		if spec.PoolName == "" && slices.Contains(found.Roles, v1alpha1.RoleManager) {
			spec.PoolName, spec.Nodes, spec.Roles, spec.Storage.Storage = found.Name, new(found.Replicas), found.Roles, found.Storage
		} else {
			spec.Pools = append(spec.Pools, v1alpha1.Pool{Name: found.Name, Nodes: found.Replicas, Roles: found.Roles, Storage: found.Storage})
		}
	}
	return spec
}

// stickyPart returns the fields that keep their value once a cluster exists.
func stickyPart(spec v1alpha1.ClusterSpec) v1alpha1.ClusterSpec {
	return v1alpha1.ClusterSpec{
		Plan: spec.Plan, Profile: spec.Profile, Lifecycle: spec.Lifecycle, Version: spec.Version,
		Nodes: spec.Nodes, Roles: spec.Roles, PoolName: spec.PoolName, Storage: v1alpha1.ClusterStorage{Storage: spec.Storage.Storage},
		// Not nil, so that "no more pools" also overrides a later default.
		Pools:     append([]v1alpha1.Pool{}, spec.Pools...),
		TLS:       v1alpha1.TLS{Source: spec.TLS.Source},
		Snapshots: v1alpha1.Snapshots{Bucket: v1alpha1.Bucket{BasePath: spec.Snapshots.BasePath}},
	}
}

// ValidateInherited holds to the schema what was read off a cluster that we did not
// write, and warns of a profile that stays although no spec asks for it.
func (b *Baseline) ValidateInherited(want *Cluster) (r compose.Report) {
	if b.Applied == nil && b.Cluster != nil {
		for _, problem := range schema.Cluster.Decode("spec", Plain(stickyPart(want.Spec)), &v1alpha1.ClusterSpec{}) {
			r.Refuse(problem.Path, "%s (the value comes from the existing cluster)", problem.Detail)
		}
	}
	if asked := cmp.Or(want.Own.Profile, want.Platform.Profile, v1alpha1.Development); asked != want.Spec.Profile {
		r.Warn("spec.profile is not set, so it stays %s. Set it to %[1]s, or to %s to change it.", want.Spec.Profile, asked)
	}
	return r
}
