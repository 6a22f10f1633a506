package wire

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Going between structs and protobuf through JSON text costs more than all the
// rest of a call, so decode.go and encode.go walk the two directly. They follow
// the json struct tags.

type field struct {
	name                string
	index               []int
	omitEmpty, omitZero bool
}

type typeInfo struct {
	fields []field
	// unusual marks a type that only encoding/json knows how to write.
	unusual, unmarshals bool
}

var typeInfos sync.Map

func infoOf(t reflect.Type) *typeInfo {
	cached, _ := typeInfos.Load(t)
	if info, ok := cached.(*typeInfo); ok {
		return info
	}
	has := reflect.PointerTo(t).Implements
	info := &typeInfo{
		unusual:    has(reflect.TypeFor[json.Marshaler]()) || has(reflect.TypeFor[encoding.TextMarshaler]()) || t == reflect.TypeFor[json.Number](),
		unmarshals: has(reflect.TypeFor[json.Unmarshaler]()),
	}
	if t.Kind() == reflect.Struct {
		info.addFields(t, nil)
	}
	typeInfos.Store(t, info)
	return info
}

func (info *typeInfo) addFields(t reflect.Type, parent []int) {
	for i := range t.NumField() {
		f := t.Field(i)
		tag := strings.Split(f.Tag.Get("json"), ",")
		index := append(slices.Clone(parent), i)
		switch {
		case f.Anonymous && tag[0] == "" && f.Type.Kind() == reflect.Struct:
			info.addFields(f.Type, index)
		case !f.IsExported() && !f.Anonymous, f.Tag.Get("json") == "-":
		case tag[0] == "", !f.IsExported(), slices.Contains(tag[1:], "string"), slices.ContainsFunc(info.fields, func(other field) bool { return other.name == tag[0] }):
			info.unusual = true
		default:
			info.fields = append(info.fields, field{tag[0], index, slices.Contains(tag[1:], "omitempty"), slices.Contains(tag[1:], "omitzero")})
		}
	}
}
