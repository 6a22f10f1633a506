package wire

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"reflect"

	"google.golang.org/protobuf/types/known/structpb"
)

// encoder writes Go values as encoding/json does, but leaves out null fields, and
// its omitempty also covers structs: an empty field in an apply would claim a field
// that another controller fills.
type encoder struct{ err error }

func (e *encoder) object(value any) *structpb.Struct {
	return e.encode(reflect.ValueOf(value)).GetStructValue()
}

func (e *encoder) encode(v reflect.Value) *structpb.Value {
	kind := v.Kind()
	switch {
	case kind == reflect.Invalid, (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil():
		return structpb.NewNullValue()
	case kind == reflect.Pointer, kind == reflect.Interface:
		return e.encode(v.Elem())
	case v.Type().PkgPath() != "" && infoOf(v.Type()).unusual:
	case kind == reflect.String:
		return structpb.NewStringValue(v.String())
	case kind == reflect.Bool:
		return structpb.NewBoolValue(v.Bool())
	case v.CanInt():
		return structpb.NewNumberValue(float64(v.Int()))
	case v.Type() == reflect.TypeFor[[]byte]() && !v.IsNil():
		return structpb.NewStringValue(base64.StdEncoding.EncodeToString(v.Bytes()))
	case kind == reflect.Slice && !v.IsNil() && v.Type().Elem().Kind() != reflect.Uint8:
		values := make([]*structpb.Value, v.Len())
		for i := range values {
			values[i] = e.encode(v.Index(i))
		}
		return structpb.NewListValue(&structpb.ListValue{Values: values})
	case kind == reflect.Map && !v.IsNil() && v.Type().Key().Kind() == reflect.String:
		fields := make(fieldMap, v.Len())
		for entry := v.MapRange(); entry.Next(); {
			fields[entry.Key().String()] = e.encode(entry.Value())
		}
		return structpb.NewStructValue(&structpb.Struct{Fields: fields})
	case kind == reflect.Struct && !infoOf(v.Type()).unusual:
		return e.encodeStruct(v)
	}
	return e.throughJSON(v)
}

func (e *encoder) encodeStruct(v reflect.Value) *structpb.Value {
	fields := fieldMap{}
	for _, f := range infoOf(v.Type()).fields {
		member := v.FieldByIndex(f.index)
		sized := member.Kind() == reflect.Map || member.Kind() == reflect.Slice
		if (f.omitEmpty || f.omitZero) && member.IsZero() || f.omitEmpty && sized && member.Len() == 0 {
			continue
		}
		if value := e.encode(member); !isNull(value) {
			fields[f.name] = value
		}
	}
	return structpb.NewStructValue(&structpb.Struct{Fields: fields})
}

// throughJSON is slow, and right for every type.
func (e *encoder) throughJSON(v reflect.Value) *structpb.Value {
	if v.CanAddr() {
		v = v.Addr()
	}
	value := structpb.NewNullValue()
	text, err := json.Marshal(v.Interface())
	if err == nil {
		err = value.UnmarshalJSON(text)
	}
	e.err = errors.Join(e.err, err)
	return value
}

func isNull(value *structpb.Value) bool {
	_, null := value.GetKind().(*structpb.Value_NullValue)
	return null
}
