package wire

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"

	"google.golang.org/protobuf/types/known/structpb"
)

// toStruct encodes one of our own structs. Unlike encoding/json it leaves out
// nulls, and omitempty also covers structs: an empty field in an apply would
// claim a field that another controller fills.
func toStruct(value any) *structpb.Struct {
	return encode(reflect.ValueOf(value)).GetStructValue()
}

// encode returns nil for null.
func encode(v reflect.Value) *structpb.Value {
	switch v.Kind() {
	case reflect.String:
		return structpb.NewStringValue(v.String())
	case reflect.Bool:
		return structpb.NewBoolValue(v.Bool())
	case reflect.Int, reflect.Int32, reflect.Int64:
		return structpb.NewNumberValue(float64(v.Int()))
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return nil
		}
		return encode(v.Elem())
	case reflect.Slice:
		return encodeSlice(v)
	case reflect.Map:
		fields := make(map[string]*structpb.Value, v.Len())
		for entry := v.MapRange(); entry.Next(); {
			fields[entry.Key().String()] = encode(entry.Value())
		}
		return structpb.NewStructValue(&structpb.Struct{Fields: fields})
	case reflect.Struct:
		return encodeStruct(v)
	default:
		panic("cannot encode " + v.Type().String())
	}
}

func encodeSlice(v reflect.Value) *structpb.Value {
	if v.Type().Elem().Kind() == reflect.Uint8 {
		return structpb.NewStringValue(base64.StdEncoding.EncodeToString(v.Bytes()))
	}
	if v.IsNil() {
		return nil
	}
	values := make([]*structpb.Value, v.Len())
	for i := range values {
		values[i] = encode(v.Index(i))
	}
	return structpb.NewListValue(&structpb.ListValue{Values: values})
}

func encodeStruct(v reflect.Value) *structpb.Value {
	info := infoOf(v.Type())
	if info.marshals {
		return encodeMarshaler(v.Interface())
	}
	fields := map[string]*structpb.Value{}
	for _, f := range info.fields {
		member := v.FieldByIndex(f.index)
		if (f.omitEmpty || f.omitZero) && member.IsZero() || f.omitEmpty && isEmptyCollection(member) {
			continue
		}
		if value := encode(member); value != nil {
			fields[f.name] = value
		}
	}
	return structpb.NewStructValue(&structpb.Struct{Fields: fields})
}

func isEmptyCollection(v reflect.Value) bool {
	return (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0
}

// encodeMarshaler handles quantities, durations and raw JSON, which have been
// validated and so cannot fail.
func encodeMarshaler(marshaler any) *structpb.Value {
	var plain any
	var value *structpb.Value
	text, err := json.Marshal(marshaler)
	if err == nil {
		err = json.Unmarshal(text, &plain)
	}
	if err == nil && plain != nil {
		value, err = structpb.NewValue(plain)
	}
	if err != nil {
		panic(fmt.Errorf("cannot encode %T: %w", marshaler, err))
	}
	return value
}
