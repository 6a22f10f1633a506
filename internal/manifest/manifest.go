// Package manifest reads YAML files for the project's commands and tests.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	stream "go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// Object is a Kubernetes object of any kind.
type Object = unstructured.Unstructured

// Read parses a file.
func Read(path string) ([]*Object, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	objects, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return objects, nil
}

// Parse returns the objects of a YAML stream, with each List opened. It refuses
// a key that appears twice, since one of the two would be lost.
func Parse(text []byte) ([]*Object, error) {
	decoder := stream.NewDecoder(bytes.NewReader(text))
	decoder.SetStrict(true)
	var objects []*Object
	for n := 1; ; n++ {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if document == nil {
			continue
		}
		found, err := objectsOf(document)
		if err != nil {
			return nil, fmt.Errorf("document %d is not a Kubernetes object: %w", n, err)
		}
		objects = append(objects, found...)
	}
}

func objectsOf(document any) ([]*Object, error) {
	text, err := stream.Marshal(document)
	if err == nil {
		text, err = yaml.YAMLToJSON(text)
	}
	o := &Object{}
	if err == nil {
		err = json.Unmarshal(text, &o.Object)
	}
	if err != nil {
		return nil, err
	}
	if o.GetKind() != "List" {
		return []*Object{o}, nil
	}
	list, err := o.ToList()
	if err != nil {
		return nil, err
	}
	objects := make([]*Object, len(list.Items))
	for i := range list.Items {
		objects[i] = &list.Items[i]
	}
	return objects, nil
}

// Format writes objects as a YAML stream.
func Format(objects ...*Object) ([]byte, error) {
	var out []byte
	for _, o := range objects {
		text, err := yaml.Marshal(o.Object)
		if err != nil {
			return nil, err
		}
		out = append(append(out, "---\n"...), text...)
	}
	return out, nil
}
