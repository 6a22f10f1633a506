package cluster

import (
	"encoding/json"
	"reflect"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
)

// overlaid lays each partial value over the ones before it: structs and maps
// merge, and all else replaces. It changes none of them.
func overlaid[T any](layers ...T) T {
	var result T
	for i := range layers {
		overlay(reflect.ValueOf(&result).Elem(), reflect.ValueOf(&layers[i]).Elem())
	}
	return result
}

func overlay(base, top reflect.Value) {
	switch {
	case top.IsZero():
	// A budget's two fields exclude each other, so it replaces as a whole.
	case top.Kind() == reflect.Struct && top.Type() != reflect.TypeFor[v1alpha1.DisruptionBudget]() && top.Type() != reflect.TypeFor[intstr.IntOrString]():
		for i := range top.NumField() {
			overlay(base.Field(i), top.Field(i))
		}
	case top.Kind() == reflect.Map:
		if base.IsNil() {
			base.Set(reflect.MakeMap(top.Type()))
		}
		for entry := top.MapRange(); entry.Next(); {
			base.SetMapIndex(entry.Key(), entry.Value())
		}
	default:
		base.Set(top)
	}
}

// leaves maps the path of each set field to its value as JSON. A list is one
// leaf, because lists replace.
func leaves(path string, value any) map[string]string {
	found := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		fields, isMap := value.(map[string]any)
		if !isMap {
			found[path] = toJSON(value)
		}
		for name, field := range fields {
			walk(path+"."+name, field)
		}
	}
	walk(path, plain(value))
	return found
}

// toJSON is for our own types and decoded JSON, which always marshal.
func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return "null"
	}
	return string(text)
}

func plain(value any) any {
	var generic any
	if json.Unmarshal([]byte(toJSON(value)), &generic) != nil {
		return nil
	}
	return generic
}
