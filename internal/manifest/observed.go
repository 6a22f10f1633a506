package manifest

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// KeyAnnotation is Crossplane's, and has a composed resource's key.
const KeyAnnotation = "crossplane.io/composition-resource-name"

// Text is empty for a field that is absent, or is not text.
func Text(o *Object, path ...string) string {
	if o == nil {
		return ""
	}
	text, _, _ := unstructured.NestedString(o.Object, path...)
	return text
}

// Annotation does not copy the others, as GetAnnotations would.
func Annotation(o *Object, name string) string { return Text(o, "metadata", "annotations", name) }

// Ref refers to an object.
func Ref(o *Object) compose.Ref {
	return compose.Kind{APIVersion: o.GetAPIVersion(), Name: o.GetKind()}.Named(o.GetNamespace(), o.GetName())
}

// Owner is the annotation of what a composite composes.
func Owner(xr *Object) string {
	if IsClaimed(xr) {
		return compose.Kind{Name: v1alpha1.KindClaim}.Named(Text(xr, "spec", "claimRef", "namespace"), Text(xr, "spec", "claimRef", "name")).AsOwner()
	}
	return Ref(xr).AsOwner()
}

// AssumeIdentity lets an edited file be checked against a live cluster's
// resources. Crossplane ignores those that another UID controls.
func AssumeIdentity(xr, composed *Object) {
	if owner := metav1.GetControllerOf(composed); owner != nil && owner.Kind == xr.GetKind() {
		xr.SetName(owner.Name)
		xr.SetUID(owner.UID)
	}
}

// AssumeRunning gives an OpenSearchCluster that a render has printed the status of one that
// holds data. With none, it would pass for one that has never started, and may lose any pool.
func AssumeRunning(o *Object) {
	if o.GetKind() != upstream.ClusterKind.Name || o.Object["status"] != nil || o.GetResourceVersion() != "" {
		return
	}
	var nodes int64
	pools, _, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "nodePools")
	list, _ := pools.([]any)
	for _, pool := range list {
		fields, _ := pool.(map[string]any)
		replicas, _, _ := unstructured.NestedNumberAsFloat64(fields, "replicas")
		nodes += int64(replicas)
	}
	o.Object["status"] = map[string]any{
		"phase": "RUNNING", "initialized": true, "health": upstream.Green, "availableNodes": nodes, "version": Text(o, "spec", "general", "version"),
	}
}

// Composed holds composed resources by their owner, and then by key.
type Composed map[string]map[string]*Object

// SortComposed finds the composed resources among some objects. Those that do not say whose they are have the owner "".
func SortComposed(objects []*Object) (Composed, error) {
	all := Composed{}
	for _, o := range objects {
		owner, key := Annotation(o, compose.OwnerAnnotation), Annotation(o, KeyAnnotation)
		if key == "" {
			continue
		}
		if all[owner] == nil {
			all[owner] = map[string]*Object{}
		}
		if all[owner][key] != nil && owner != "" {
			return nil, fmt.Errorf("%s is there twice, and the two may differ; keep one", Ref(o))
		}
		AssumeRunning(o)
		all[owner][key] = o
	}
	return all, nil
}
