package compose

import (
	"maps"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Item is a resource that a composer wants.
type Item struct {
	// Key is the composed resource's name in the pipeline. Renaming a key
	// deletes its resource.
	Key string
	Ref Ref

	Labels, Annotations map[string]string
	Spec                any
	SecretType          string
	Data                map[string][]byte
	// Text and BinaryData are a ConfigMap's.
	Text       map[string]string
	BinaryData map[string][]byte
	Grant      Grant
	// NamespaceOwner makes a Namespace a second owner, so that the resource
	// outlives its XR.
	NamespaceOwner *metav1.OwnerReference

	// Deferred keeps the resource as it is if it exists, and does not create it yet.
	Deferred bool
	// Amended are annotations that change even on a resource that is Deferred.
	Amended map[string]string
	// After is the key of a resource that must exist before this is created.
	After string
	// Adopt takes over a resource of this name that has no controller.
	Adopt bool
	// Field and Remedy complete the refusal when the name is taken.
	Field, Remedy string
	// Unready marks a resource that exists but does not work yet.
	Unready bool
}

// Grant is the content of a Role or a RoleBinding, which have no spec.
type Grant struct {
	Rules    []rbacv1.PolicyRule `json:"rules,omitempty"`
	Subjects []rbacv1.Subject    `json:"subjects,omitempty"`
	RoleRef  *rbacv1.RoleRef     `json:"roleRef,omitempty"`
}

// Manifest is a resource to apply.
type Manifest struct {
	Grant `json:",inline"`

	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Metadata   metav1.ObjectMeta `json:"metadata"`
	Spec       any               `json:"spec,omitempty"`
	Type       string            `json:"type,omitempty"`
	Data       any               `json:"data,omitempty"`
	BinaryData map[string][]byte `json:"binaryData,omitempty"`
}

func (r *Request) manifest(item Item) *Manifest {
	meta := metav1.ObjectMeta{Name: item.Ref.Name, Namespace: item.Ref.Namespace, Labels: map[string]string{}, Annotations: map[string]string{}}
	maps.Copy(meta.Labels, Convert(r.Input.Environment.CommonLabels))
	maps.Copy(meta.Labels, item.Labels)
	maps.Copy(meta.Annotations, item.Annotations)
	maps.Copy(meta.Annotations, item.Amended)
	meta.Annotations[OwnerAnnotation] = r.Owner()
	if item.NamespaceOwner != nil {
		meta.OwnerReferences = []metav1.OwnerReference{*item.NamespaceOwner}
	}
	m := &Manifest{APIVersion: item.Ref.APIVersion, Kind: item.Ref.Kind.Name, Metadata: meta, Spec: item.Spec, Type: item.SecretType, BinaryData: item.BinaryData, Grant: item.Grant}
	if len(item.Data) > 0 {
		m.Data = item.Data
	} else if len(item.Text) > 0 {
		m.Data = item.Text
	}
	return m
}

// OwnedByNamespace returns the reference that makes a Namespace an owner. It
// reuses the one that an existing resource has, which saves a look-up.
func (r *Request) OwnedByNamespace(name string, existing *Object) *metav1.OwnerReference {
	if existing != nil {
		for _, owner := range existing.Metadata.OwnerReferences {
			if owner.Kind == Namespace.Name && owner.Name == name {
				return &owner
			}
		}
	}
	namespace := r.Get(Namespace.Named("", name))
	if namespace == nil || namespace.Metadata.UID == "" {
		return nil
	}
	return &metav1.OwnerReference{APIVersion: Namespace.APIVersion, Kind: Namespace.Name, Name: name, UID: types.UID(namespace.Metadata.UID)}
}
