package sim

import (
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/test/object"
)

// managedFields says who owns what, as the API server would if every list were
// atomic.
func managedFields(applied, stored *object.Object) []metav1.ManagedFieldsEntry {
	entry := func(manager string, operation metav1.ManagedFieldsOperationType, subresource string, fields map[string]any) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{
			Manager: manager, Operation: operation, Subresource: subresource, APIVersion: stored.GetAPIVersion(), Time: new(metav1.Unix(1767225600, 0)),
			FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(string(object.Must(json.Marshal(fieldSet(fields))))),
		}
	}
	owned := applied.DeepCopy()
	object.Patch(owned, "{apiVersion: null, kind: null, metadata: {name: null, namespace: null}}")
	entries := []metav1.ManagedFieldsEntry{entry("apiextensions.crossplane.io/composed/"+strings.Repeat("0", 64), metav1.ManagedFieldsOperationApply, "", owned.Object)}
	if status, ok := stored.Object["status"]; ok {
		entries = append(entries, entry("controller", metav1.ManagedFieldsOperationUpdate, "status", map[string]any{"status": status}))
	}
	return entries
}

func fieldSet(value any) map[string]any {
	set := map[string]any{}
	fields, _ := value.(map[string]any)
	for name, field := range fields {
		set["f:"+name] = fieldSet(field)
	}
	return set
}
