// Package object makes and reads Kubernetes objects in tests.
package object

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/google/go-cmp/cmp"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
)

// Object is a Kubernetes object of any kind.
type Object = manifest.Object

// T is what helpers need of a test, a benchmark or a property.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Must panics on an error in a test's own fixture.
func Must[V any](value V, err error) V {
	Check(err)
	return value
}

// Check panics on an error in a test's own fixture.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

var root = sync.OnceValue(func() string {
	for dir := Must(os.Getwd()); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	panic("not inside the module")
})

// Path returns the absolute path of a file in the repository.
func Path(parts ...string) string { return filepath.Join(root(), filepath.Join(parts...)) }

// Read parses a file in the repository.
func Read(parts ...string) []*Object { return Must(manifest.Read(Path(parts...))) }

// Value parses YAML of any shape.
func Value(text string) any {
	var value any
	Check(kjson.Unmarshal(Must(yaml.YAMLToJSON([]byte(text))), &value))
	return value
}

// Plain turns any Go value into parsed JSON.
func Plain(value any) any {
	var plain any
	Check(kjson.Unmarshal(Must(json.Marshal(value)), &plain))
	return plain
}

// As converts parsed JSON into a struct.
func As[V any](value any) V {
	var typed V
	Check(json.Unmarshal(Must(json.Marshal(value)), &typed))
	return typed
}

// New makes an object. Its id is "name" or "namespace/name", and its body YAML.
func New(apiVersion, kind, id, body string, args ...any) *Object {
	o := &Object{Object: map[string]any{"apiVersion": apiVersion, "kind": kind}}
	namespace, name := Split(id)
	o.SetNamespace(namespace)
	o.SetName(name)
	if len(args) > 0 {
		body = fmt.Sprintf(body, args...)
	}
	return Patch(o, body)
}

// Split parses "name" or "namespace/name".
func Split(id string) (namespace, name string) {
	if namespace, name, found := strings.Cut(id, "/"); found {
		return namespace, name
	}
	return "", id
}

// ID is "name" or "namespace/name".
func ID(o *Object) string { return strings.TrimPrefix(o.GetNamespace()+"/"+o.GetName(), "/") }

// Composite makes an object of one of the five kinds from its spec.
func Composite(kind, id, spec string) *Object {
	o := New(v1alpha1.APIVersion, kind, id, "")
	o.Object["spec"] = Value(spec)
	return o
}

// Namespace makes a Namespace.
func Namespace(name string) *Object { return New("v1", "Namespace", name, "") }

// Secret makes a Secret from keys and values, in turn.
func Secret(id string, pairs ...string) *Object {
	o, data := New("v1", "Secret", id, ""), map[string]any{}
	for i := 0; i+1 < len(pairs); i += 2 {
		data[pairs[i]] = base64.StdEncoding.EncodeToString([]byte(pairs[i+1]))
	}
	o.Object["data"] = data
	return o
}

// Data decodes a Secret. Nil has none.
func Data(secret *Object) map[string]string {
	data := map[string]string{}
	for key, value := range As[map[string][]byte](At(secret, "data")) {
		data[key] = string(value)
	}
	return data
}

// Patch applies a merge patch in YAML, and returns the object.
func Patch(o *Object, patch string) *Object {
	if fields, ok := Value(patch).(map[string]any); ok {
		Merge(o.Object, fields)
	}
	return o
}

// Merge applies a JSON merge patch.
func Merge(into, patch map[string]any) {
	for name, value := range patch {
		switch fields, isMap := value.(map[string]any); {
		case value == nil:
			delete(into, name)
		case isMap:
			inner, ok := into[name].(map[string]any)
			if !ok {
				inner = map[string]any{}
				into[name] = inner
			}
			Merge(inner, fields)
		default:
			into[name] = value
		}
	}
}

// At returns the value at a dotted path, or nil. A number indexes a list.
func At(o *Object, path string) any {
	if o == nil {
		return nil
	}
	var value any = o.Object
	for step := range strings.SplitSeq(path, ".") {
		list, _ := value.([]any)
		fields, _ := value.(map[string]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		} else {
			value = fields[step]
		}
	}
	return value
}

// Text returns the string at a path, or "".
func Text(o *Object, path string) string {
	text, _ := At(o, path).(string)
	return text
}

// Equal fails a test unless a value is the whole of some YAML.
func Equal(t T, got any, want string) {
	t.Helper()
	if diff := cmp.Diff(Value(want), Plain(got)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
