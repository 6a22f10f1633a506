package wire

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	fixture "github.com/functionopensearch/function-opensearch/test/object"
)

type (
	shouted string
	hidden  struct {
		Inner int `json:"inner"`
	}
	embedding struct {
		*hidden
		Quoted   int `json:"quoted,string"`
		Untagged bool
	}
	shadowing struct {
		hidden
		Outer string `json:"inner"`
	}
	pointed struct{ N int8 }
)

func (s shouted) MarshalText() ([]byte, error) { return []byte(strings.ToUpper(string(s))), nil }

func (p *pointed) MarshalJSON() ([]byte, error) { return json.Marshal([]int8{p.N}) }

// anyType nests every kind that JSON can hold, under every kind of tag.
func anyType(t *rapid.T, depth int) reflect.Type {
	leaves := []any{"", true, 0, int8(0), int32(0), uint(0), uint8(0), uint64(0), float32(0), 0.0, []byte{}, shouted(""), time.Second, embedding{}, shadowing{}, pointed{}, intstr.IntOrString{}}
	if depth == 0 {
		return reflect.TypeOf(rapid.SampledFrom(leaves).Draw(t, "leaf"))
	}
	inner := func() reflect.Type { return anyType(t, rapid.IntRange(0, depth-1).Draw(t, "depth")) }
	switch rapid.IntRange(0, 5).Draw(t, "kind") {
	case 0:
		return reflect.PointerTo(inner())
	case 1:
		return reflect.SliceOf(inner())
	case 2:
		return reflect.ArrayOf(2, inner())
	case 3:
		return reflect.MapOf(reflect.TypeOf(rapid.SampledFrom([]any{"", 0, shouted("")}).Draw(t, "key")), inner())
	}
	fields := make([]reflect.StructField, 3)
	for i := range fields {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: inner()}
		tag := rapid.SampledFrom([]string{"#", "#", "#,omitempty", "#,omitzero", "-", "", "#,string"}).Draw(t, "tag")
		// On these, omitempty differs on purpose.
		if kind := fields[i].Type.Kind(); kind == reflect.Struct || kind == reflect.Array {
			tag = strings.Replace(tag, "omitempty", "omitzero", 1)
		}
		fields[i].Tag = reflect.StructTag(`json:"` + strings.Replace(tag, "#", fmt.Sprint("f", i), 1) + `"`)
	}
	return reflect.StructOf(fields)
}

func fill(t *rapid.T, v reflect.Value) {
	if !v.CanSet() || v.Type() == reflect.TypeFor[intstr.Type]() || rapid.IntRange(0, 4).Draw(t, "set") == 0 {
		return
	}
	made := func(of reflect.Type) reflect.Value {
		value := reflect.New(of).Elem()
		fill(t, value)
		return value
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(made(v.Type().Elem()).Addr())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		for range rapid.IntRange(0, 2).Draw(t, "items") {
			v.Set(reflect.Append(v, made(v.Type().Elem())))
		}
	case reflect.Array:
		fill(t, v.Index(0))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(made(v.Type().Key()), made(v.Type().Elem()))
	case reflect.Struct:
		for i := range v.NumField() {
			fill(t, v.Field(i))
		}
	case reflect.String:
		v.SetString(rapid.String().Draw(t, "text"))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(rapid.Float64Range(1, 100).Draw(t, "number")).Convert(v.Type()))
	}
}

func withoutNullFields(value any) any {
	switch v := value.(type) {
	case map[string]any:
		maps.DeleteFunc(v, func(_ string, field any) bool { return withoutNullFields(field) == nil })
	case []any:
		for _, item := range v {
			withoutNullFields(item)
		}
	}
	return value
}

func TestTheEncoderAgreesWithEncodingJSON(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		for range 20 {
			value := reflect.New(anyType(t, rapid.IntRange(0, 3).Draw(t, "depth")))
			fill(t, value.Elem())
			var want any
			var e encoder
			fixture.Check(json.Unmarshal(fixture.Must(json.Marshal(value.Interface())), &want))
			got := e.encode(value)
			fixture.Must(proto.Marshal(got))
			if diff := cmp.Diff(withoutNullFields(want), withoutNullFields(got.AsInterface())); diff != "" || e.err != nil {
				t.Fatalf("for %s, got the error %v and -want +got:\n%s", value.Type(), e.err, diff)
			}
		}
	})
}

func TestWhatJSONCannotHoldIsFatal(t *testing.T) {
	rsp := Response(&fnv1.RunFunctionRequest{}, compose.Result{Resources: map[string]compose.Resource{"a": {Manifest: &compose.Manifest{Spec: make(chan int)}}}})
	if len(rsp.GetResults()) != 1 || !strings.Contains(rsp.GetResults()[0].GetMessage(), "chan int") || rsp.GetDesired() != nil {
		t.Errorf("got %v", rsp)
	}
}
