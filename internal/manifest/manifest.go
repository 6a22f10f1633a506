// Package manifest reads YAML files for the project's commands and tests.
package manifest

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	stream "go.yaml.in/yaml/v2"
	merging "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	kubectl "k8s.io/apimachinery/pkg/util/yaml"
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
	objects, err := parseYAML(text)
	// As in kubectl, JSON may also have escapes that YAML lacks, and one object after another.
	if twice := new(stream.TypeError); err != nil && !errors.As(err, &twice) && kubectl.IsJSONBuffer(text) {
		if fromJSON, notJSON := decodeAll(stdjson.NewDecoder(bytes.NewReader(text))); notJSON == nil {
			return fromJSON, nil
		}
	}
	return objects, err
}

func parseYAML(text []byte) ([]*Object, error) {
	// kubectl's parser, when it is strict, also refuses a key that overrides a merged one.
	merges := bytes.Contains(text, []byte("<<"))
	decoder := stream.NewDecoder(bytes.NewReader(text))
	if decoder.SetStrict(!merges); merges {
		if err := checkKeys(text); err != nil {
			return nil, err
		}
	}
	return decodeAll(decoder)
}

func decodeAll(decoder interface{ Decode(into any) error }) (objects []*Object, _ error) {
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

func checkKeys(text []byte) (err error) {
	for decoder := merging.NewDecoder(bytes.NewReader(text)); err == nil; {
		err = decoder.Decode(new(any))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func objectsOf(document any) ([]*Object, error) {
	value, err := asJSON(document)
	if err != nil {
		return nil, err
	}
	fields, isMap := value.(map[string]any)
	if !isMap {
		return nil, errors.New("it has no fields, such as kind")
	}
	o := &Object{Object: fields}
	if !strings.HasSuffix(o.GetKind(), "List") || !o.IsList() {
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

// asJSON gives what kubectl gets by way of JSON text, which would take three times as long.
func asJSON(value any) (_ any, err error) {
	switch v := value.(type) {
	case map[any]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			if fields[fmt.Sprint(key)], err = asJSON(field); err != nil {
				return nil, err
			}
		}
		return fields, nil
	case []any:
		for i := range v {
			if v[i], err = asJSON(v[i]); err != nil {
				return nil, err
			}
		}
	case int:
		return int64(v), nil
	case string:
		return strings.ToValidUTF8(v, "\uFFFD"), nil
	case bool, nil:
	default:
		text, err := json.Marshal(v)
		if err == nil {
			err = json.Unmarshal(text, &value)
		}
		return value, err
	}
	return value, nil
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
