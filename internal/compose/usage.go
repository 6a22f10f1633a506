package compose

import (
	"reflect"

	protection "github.com/crossplane/crossplane/apis/v2/protection/v1beta1"
)

var (
	usage        = Kind{APIVersion: protection.SchemeGroupVersion.String(), Name: protection.UsageKind}
	clusterUsage = Kind{APIVersion: usage.APIVersion, Name: protection.ClusterUsageKind}
)

// Protect returns a Usage, beside a resource, that refuses its deletion. For a
// resource with no namespace it is a ClusterUsage.
func (c Composed) Protect(key, name string, of Ref, reason string) Item {
	kind := usage
	if of.Namespace == "" {
		kind = clusterUsage
	}
	return c.usage(key, kind.Named(of.Namespace, name), protection.UsageSpec{
		Of:     protection.NamespacedResource{APIVersion: of.APIVersion, Kind: of.Kind.Name, ResourceRef: &protection.NamespacedResourceRef{Name: of.Name}},
		Reason: &reason,
	})
}

// Use returns a Usage that refuses the deletion of one resource until another
// is gone, finalizers and all.
func (c Composed) Use(key, name string, of, by Ref) Item {
	return c.usage(key, usage.Named(by.Namespace, name), protection.UsageSpec{
		// Without an explicit "", Crossplane looks for a cluster-scoped resource in
		// the Usage's namespace, and protects nothing.
		Of: protection.NamespacedResource{APIVersion: of.APIVersion, Kind: of.Kind.Name, ResourceRef: &protection.NamespacedResourceRef{Name: of.Name, Namespace: &of.Namespace}},
		By: &protection.Resource{APIVersion: by.APIVersion, Kind: by.Kind.Name, ResourceRef: &protection.ResourceRef{Name: by.Name}},
	})
}

func (c Composed) usage(key string, ref Ref, spec protection.UsageSpec) Item {
	// A Usage protects nothing until it is ready.
	return Item{Key: key, Ref: ref, Spec: spec, Unready: !c[key].Condition("Ready").True()}
}

// lingers reports whether a deleted Usage does an item's work. Crossplane knows a
// user by its name alone, so one that is re-created in time keeps the old Usage,
// still in force, for as long as it lives.
func (r *Request) lingers(item Item) bool {
	spec, isUsage := item.Spec.(protection.UsageSpec)
	if !isUsage || spec.By == nil || r.Observed[item.Key] != nil {
		return false
	}
	earlier := r.Get(item.Ref)
	return earlier.Terminating() && reflect.DeepEqual(earlier.usageSpec(), spec)
}

func (o *Object) usageSpec() protection.UsageSpec {
	return As[struct {
		Spec protection.UsageSpec `json:"spec"`
	}](o).Spec
}

// Used returns the name of the resource that a Usage is of.
func (o *Object) Used() string {
	if ref := o.usageSpec().Of.ResourceRef; ref != nil {
		return ref.Name
	}
	return ""
}
