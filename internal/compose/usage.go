package compose

import protection "github.com/crossplane/crossplane/apis/v2/protection/v1beta1"

var usage = Kind{APIVersion: protection.SchemeGroupVersion.String(), Name: protection.UsageKind}

// Protect returns a Usage that refuses the deletion of a resource.
func (r *Request) Protect(key, namespace, name string, of Ref, reason string) Item {
	return r.usage(key, usage.Named(namespace, name), protection.UsageSpec{Of: used(of), Reason: &reason})
}

// Use returns a Usage that refuses the deletion of one resource until another
// is gone, finalizers and all.
func (r *Request) Use(key, name string, of, by Ref) Item {
	return r.usage(key, usage.Named(by.Namespace, name), protection.UsageSpec{
		Of: used(of),
		By: &protection.Resource{APIVersion: by.APIVersion, Kind: by.Kind.Name, ResourceRef: &protection.ResourceRef{Name: by.Name}},
	})
}

func (r *Request) usage(key string, ref Ref, spec protection.UsageSpec) Item {
	// A Usage protects nothing until it is ready.
	return Item{Key: key, Ref: ref, Spec: spec, Unready: !r.Observed[key].Condition("Ready").True()}
}

// used always states the namespace. Without an explicit "", Crossplane looks
// for a cluster-scoped resource in the Usage's namespace and protects nothing.
func used(of Ref) protection.NamespacedResource {
	return protection.NamespacedResource{
		APIVersion: of.APIVersion, Kind: of.Kind.Name,
		ResourceRef: &protection.NamespacedResourceRef{Name: of.Name, Namespace: &of.Namespace},
	}
}

// Used returns the name of the resource that a Usage is of.
func (o *Object) Used() string {
	if ref := As[struct {
		Spec protection.UsageSpec `json:"spec"`
	}](o).Spec.Of.ResourceRef; ref != nil {
		return ref.Name
	}
	return ""
}
