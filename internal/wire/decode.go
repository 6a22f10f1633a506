package wire

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"reflect"

	"google.golang.org/protobuf/types/known/structpb"
)

// content is an object as Crossplane sent it.
type content struct{ source *structpb.Struct }

func (c content) Decode(into any) {
	decodeStruct(c.source, reflect.ValueOf(into).Elem())
}

func decodeStruct(from *structpb.Struct, into reflect.Value) {
	for _, f := range infoOf(into.Type()).fields {
		if value, ok := from.GetFields()[f.name]; ok {
			decode(value, into.FieldByIndex(f.index))
		}
	}
}

// decode leaves its target zero when the value has another type.
func decode(from *structpb.Value, into reflect.Value) {
	if isNull(from) {
		return
	}
	switch into.Kind() {
	case reflect.String:
		into.SetString(from.GetStringValue())
	case reflect.Bool:
		into.SetBool(from.GetBoolValue())
	case reflect.Int, reflect.Int32, reflect.Int64:
		if n := from.GetNumberValue(); math.Abs(n) < math.MaxInt64 && !into.OverflowInt(int64(n)) {
			into.SetInt(int64(n))
		}
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		decode(from, into.Elem())
	case reflect.Interface:
		if plain := from.AsInterface(); plain != nil {
			into.Set(reflect.ValueOf(plain))
		}
	case reflect.Slice:
		decodeSlice(from, into)
	case reflect.Map:
		decodeMap(from.GetStructValue(), into)
	default:
		if into.Kind() == reflect.Struct && !infoOf(into.Type()).unmarshals {
			decodeStruct(from.GetStructValue(), into)
		} else if text, err := json.Marshal(from.AsInterface()); err != nil || json.Unmarshal(text, into.Addr().Interface()) != nil {
			into.SetZero()
		}
	}
}

func decodeSlice(from *structpb.Value, into reflect.Value) {
	if into.Type().Elem().Kind() == reflect.Uint8 {
		if data, err := base64.StdEncoding.DecodeString(from.GetStringValue()); err == nil {
			into.SetBytes(data)
		}
		return
	}
	list := from.GetListValue()
	if list == nil {
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(list.GetValues()), len(list.GetValues())))
	for i, value := range list.GetValues() {
		decode(value, into.Index(i))
	}
}

func decodeMap(from *structpb.Struct, into reflect.Value) {
	if from == nil {
		return
	}
	into.Set(reflect.MakeMapWithSize(into.Type(), len(from.GetFields())))
	key, entry := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
	for name, value := range from.GetFields() {
		key.SetString(name)
		entry.SetZero()
		decode(value, entry)
		into.SetMapIndex(key, entry)
	}
}
