package cluster

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// volume is a node's PersistentVolumeClaim.
type volume struct {
	*compose.Object `json:"-"`

	Spec struct {
		Class     v1alpha1.ObjectName `json:"storageClassName"`
		Resources struct {
			Requests struct {
				Storage v1alpha1.Size `json:"storage"`
			} `json:"requests"`
		} `json:"resources"`
	} `json:"spec"`
	Status struct {
		Phase string `json:"phase"`
	} `json:"status"`

	pool    v1alpha1.DNSLabel
	ordinal int32
}

// readVolume sets pool and ordinal for a claim named data-<cluster>-<pool>-<ordinal>.
func readVolume(o *compose.Object, cluster string) volume {
	v := compose.As[volume](o)
	v.Object = o
	rest, isData := strings.CutPrefix(o.Metadata.Name, "data-"+cluster+"-")
	dash := strings.LastIndex(rest, "-")
	if ordinal, err := strconv.ParseInt(rest[dash+1:], 10, 16); isData && dash > 0 && err == nil {
		v.pool, v.ordinal = v1alpha1.DNSLabel(rest[:dash]), int32(ordinal)
	}
	return v
}

func (c *composer) dataVolumes() []volume {
	var volumes []volume
	for _, o := range c.List(c.volumes()) {
		if v := readVolume(o, c.name); v.pool != "" {
			volumes = append(volumes, v)
		}
	}
	return volumes
}

// neverStarted reports whether a pool has volumes, and none has ever been bound.
func (c *composer) neverStarted(pool v1alpha1.DNSLabel) bool {
	volumes := slices.DeleteFunc(c.dataVolumes(), func(v volume) bool { return v.pool != pool })
	return len(volumes) > 0 && !slices.ContainsFunc(volumes, func(v volume) bool { return v.Status.Phase != "Pending" })
}

func (c *composer) guardStorage(p pool, before poolShape) {
	path := p.path + ".storage"
	if was, class := before.Storage.StorageClassName, p.Storage.StorageClassName; class != was {
		undo := "set it back to " + string(was)
		if was == "" {
			undo = "leave it unset"
		}
		c.problems.Add(path+".storageClassName", "cannot change, because existing volumes keep their class; %s. %s", undo, c.startOver())
		return
	}
	switch was, size := bytesOf(before.Storage.Size), bytesOf(p.Storage.Size); {
	case size < was:
		c.problems.Add(path+".size", "cannot shrink from %s to %s; set it to %[1]s or more. %[3]s", before.Storage.Size, p.Storage.Size, c.startOver())
	case size > was:
		c.guardGrowth(p, before)
	}
}

// guardGrowth matters because the operator never retries a refused resize, and
// reports nothing.
func (c *composer) guardGrowth(p pool, before poolShape) {
	name := p.Storage.StorageClassName
	if name == "" {
		// The default class may have changed since the volumes were made.
		for _, v := range c.dataVolumes() {
			if v.pool == p.Name {
				name = cmp.Or(name, v.Spec.Class)
			}
		}
		name = cmp.Or(name, c.defaultStorageClass())
	}
	i := slices.IndexFunc(c.storageClasses(), func(o *compose.Object) bool { return o.Metadata.Name == string(name) })
	if i < 0 && !c.Live() {
		return
	}
	type class struct {
		Expands bool `json:"allowVolumeExpansion"`
	}
	if i < 0 || !compose.As[class](c.storageClasses()[i]).Expands {
		c.problems.Add(p.path+".storage.size", "cannot grow from %s to %s, because StorageClass %s does not exist or does not set allowVolumeExpansion; set the size back, and add nodes or a pool instead",
			before.Storage.Size, p.Storage.Size, cmp.Or(name, "(default)"))
	}
}

func (c *composer) storageClasses() []*compose.Object {
	return c.List(upstream.StorageClassKind.Matching("", nil))
}

func (c *composer) defaultStorageClass() v1alpha1.ObjectName {
	for _, class := range c.storageClasses() {
		annotations := class.Metadata.Annotations
		if annotations["storageclass.kubernetes.io/is-default-class"] == "true" || annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true" {
			return v1alpha1.ObjectName(class.Metadata.Name)
		}
	}
	return ""
}

// checkStorageClasses holds back a pool whose class is absent, while its name
// can still be corrected.
func (c *composer) checkStorageClasses() {
	for _, p := range c.pools {
		name := string(p.Storage.StorageClassName)
		_, exists := c.past.shape.pool(p.Name)
		if name == "" || exists && (c.past.serving() || c.past.cluster == nil) {
			continue
		}
		if !slices.ContainsFunc(c.storageClasses(), func(o *compose.Object) bool { return o.Metadata.Name == name }) && c.Live() {
			c.findings.Fail(v1alpha1.ReasonStorageClassMissing, "StorageClass %s does not exist. Create it, or correct %s.storage.storageClassName.", name, p.path)
			c.hold = c.hold || !exists
		}
	}
	// The operator ignores the pools' class for its bootstrap node.
	if c.past.running.Status.Initialized || c.defaultStorageClass() != "" || !c.Live() {
		return
	}
	if bootstrap := c.ref(upstream.VolumeClaimKind, suffixBootstrapVolume); compose.As[volume](c.Get(bootstrap)).Status.Phase != "Bound" {
		c.findings.Fail(v1alpha1.ReasonStorageClassMissing, "There is no default StorageClass, which %s needs whatever class the nodes use. Annotate one with storageclass.kubernetes.io/is-default-class=true.", bootstrap)
		// Once the cluster exists, its pools could no longer be given a class.
		c.hold = c.hold || c.past.cluster == nil && slices.ContainsFunc(c.pools, func(p pool) bool { return p.Storage.StorageClassName == "" })
	}
}

// guardUnrecordedVolumes stops a new cluster from starting on volumes that we
// know nothing about.
func (c *composer) guardUnrecordedVolumes() {
	// Volumes of another's cluster are no news: the name is taken, and that is told.
	if c.nameTaken() {
		c.hold = true
		return
	}
	volumes := c.dataVolumes()
	if i := slices.IndexFunc(volumes, func(v volume) bool { return v.Terminating() }); i >= 0 {
		c.findings.Wait(v1alpha1.ReasonWaitingForDeletion, "%s is still being deleted. If this lasts, look for a pod that uses it.", volumes[i].Ref())
		c.hold = true
		return
	}
	if len(volumes) == 0 {
		return
	}
	if !isTrue(c.spec.Adopt) {
		c.problems.Add("spec.adopt", "%s exists, but no record of this resource does; set adopt to true to use such volumes, or delete them, or choose another name", volumes[0].Ref())
		return
	}
	if c.own.Version == "" {
		c.problems.Add("spec.version", "is required to adopt volumes; set it to the version that last ran on them")
	}
	if c.spec.AdminCredentialsSecret.Name == "" && len(c.past.record.password) == 0 {
		c.problems.Add("spec.adminCredentialsSecret", "is required to adopt volumes, which accept only their old admin password; name a Secret that holds it")
	}
	c.guardVolumesKept(volumes)
}

func (c *composer) guardVolumesKept(volumes []volume) {
	for _, v := range volumes {
		i := slices.IndexFunc(c.pools, func(p pool) bool { return p.Name == v.pool })
		if i < 0 {
			c.problems.Add("spec.pools", "%s would be left behind; name pool %s in poolName or pools, or delete that volume if it is unused", v.Ref(), v.pool)
			continue
		}
		// A running cluster says for itself which volumes it uses, and their size.
		if c.past.cluster != nil {
			continue
		}
		switch p, size := c.pools[i], v.Spec.Resources.Requests.Storage; {
		case v.ordinal >= p.Nodes:
			c.problems.Add(p.path+".nodes", "%s would be left behind; set nodes to at least %d", v.Ref(), v.ordinal+1)
		case bytesOf(size) != bytesOf(p.Storage.Size):
			c.problems.Add(p.path+".storage.size", "must be %s, the size of %s; grow it after the cluster is Ready", size, v.Ref())
		case p.Storage.StorageClassName != "" && p.Storage.StorageClassName != v.Spec.Class:
			c.problems.Add(p.path+".storage.storageClassName", "must be %q, the class of %s", v.Spec.Class, v.Ref())
		}
	}
}
