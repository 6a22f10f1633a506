package wire

import (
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
	fields               []field
	marshals, unmarshals bool
}

var typeInfos sync.Map

func infoOf(t reflect.Type) *typeInfo {
	cached, _ := typeInfos.Load(t)
	if info, ok := cached.(*typeInfo); ok {
		return info
	}
	info := &typeInfo{
		fields:     fieldsOf(t, nil),
		marshals:   t.Implements(reflect.TypeFor[json.Marshaler]()),
		unmarshals: reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()),
	}
	typeInfos.Store(t, info)
	return info
}

func fieldsOf(t reflect.Type, parent []int) []field {
	var fields []field
	for i := range t.NumField() {
		f := t.Field(i)
		tag := strings.Split(f.Tag.Get("json"), ",")
		index := append(slices.Clone(parent), i)
		switch {
		case f.Anonymous && tag[0] == "" && f.Type.Kind() == reflect.Struct:
			fields = append(fields, fieldsOf(f.Type, index)...)
		case f.IsExported() && tag[0] != "" && tag[0] != "-":
			fields = append(fields, field{tag[0], index, slices.Contains(tag[1:], "omitempty"), slices.Contains(tag[1:], "omitzero")})
		}
	}
	return fields
}
