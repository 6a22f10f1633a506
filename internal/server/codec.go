package server

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	vtstruct "github.com/planetscale/vtprotobuf/types/known/structpb"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/structpb"
)

// undecoded is a request that the gate has yet to let in.
type undecoded []byte

// codec is the standard one, but for undecoded.
type codec struct{ encoding.CodecV2 }

func (c codec) Unmarshal(data mem.BufferSlice, into any) error {
	if wire, ok := into.(*undecoded); ok {
		*wire = data.Materialize()
		return nil
	}
	return c.CodecV2.Unmarshal(data, into)
}

// decode reads the objects in a request with vtprotobuf. The standard decoder
// fills each of their maps by reflection, which is the largest cost of a call.
func decode(wire undecoded) (*fnv1.RunFunctionRequest, error) {
	req := &fnv1.RunFunctionRequest{}
	return req, unmarshal(wire, req.ProtoReflect())
}

// preEncode writes each desired object with vtprotobuf too, and leaves it to protobuf as a field that it need only copy.
func preEncode(rsp *fnv1.RunFunctionResponse) error {
	number := new(fnv1.Resource).ProtoReflect().Descriptor().Fields().ByName("resource").Number()
	for _, desired := range rsp.GetDesired().GetResources() {
		if desired.GetResource() == nil {
			continue
		}
		object, err := (*vtstruct.Struct)(desired.GetResource()).MarshalVT()
		if err != nil {
			return err
		}
		desired.Resource = nil
		desired.ProtoReflect().SetUnknown(protowire.AppendBytes(protowire.AppendTag(desired.ProtoReflect().GetUnknown(), number, protowire.BytesType), object))
	}
	return nil
}

// nextField has a payload only for a field of bytes, and a negative length for a fault.
func nextField(wire []byte) (number protowire.Number, payload []byte, length int) {
	number, kind, length := protowire.ConsumeField(wire)
	if length > 0 && kind == protowire.BytesType {
		_, _, tag := protowire.ConsumeTag(wire)
		payload, _ = protowire.ConsumeBytes(wire[tag:])
	}
	return number, payload, length
}

// unmarshal descends to each Struct, and leaves every other field to protobuf.
func unmarshal(wire []byte, into protoreflect.Message) error {
	if object, ok := into.Interface().(*structpb.Struct); ok {
		return (*vtstruct.Struct)(object).UnmarshalVT(wire)
	}
	for len(wire) > 0 {
		number, payload, length := nextField(wire)
		if length < 0 {
			return protowire.ParseError(length)
		}
		var err error
		if field := into.Descriptor().Fields().ByNumber(number); payload != nil && holdsMessages(field) {
			err = unmarshalField(payload, into, field)
		} else {
			err = proto.UnmarshalOptions{Merge: true}.Unmarshal(wire[:length], into.Interface())
		}
		if err != nil {
			return err
		}
		wire = wire[length:]
	}
	return nil
}

func holdsMessages(field protoreflect.FieldDescriptor) bool {
	return field != nil && field.Message() != nil && (!field.IsMap() || field.MapValue().Message() != nil)
}

func unmarshalField(payload []byte, into protoreflect.Message, field protoreflect.FieldDescriptor) error {
	switch value := into.Mutable(field); {
	case field.IsList():
		return unmarshal(payload, value.List().AppendMutable().Message())
	case field.IsMap():
		entry := dynamicpb.NewMessage(field.Message())
		entry.Set(field.MapValue(), value.Map().NewValue())
		err := unmarshal(payload, entry)
		value.Map().Set(entry.Get(field.MapKey()).MapKey(), entry.Get(field.MapValue()))
		return err
	default:
		return unmarshal(payload, value.Message())
	}
}
