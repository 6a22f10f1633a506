package server

import (
	"fmt"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"
)

const (
	// maxCalls bounds the requests that have been read, over all connections.
	maxCalls = 8
	// expansion is the memory for decoded requests, as a multiple of the largest request.
	// Kubernetes objects take 10 to 20 times their bytes.
	expansion = 24
	// A request of up to smallBytes is taken to be all nesting, which has the worstExpansion.
	smallBytes, worstExpansion = 128 << 10, 80

	// What the decoder allocates for a message, and for the map of a Struct that has a field.
	messageBytes, mapBytes = 80, 256
)

// gate lets calls in as far as there is memory for them. The others wait in their callers.
type gate struct {
	fn            fnv1.FunctionRunnerServiceServer
	calls, memory *semaphore.Weighted
	budget        int64
}

// gated describes the unary method as a stream. That is the same on the wire, and
// gRPC then reads a request only when it is asked to.
func gated(fn fnv1.FunctionRunnerServiceServer, maxRequestBytes int) *grpc.ServiceDesc {
	budget := expansion * int64(maxRequestBytes)
	g := &gate{fn: fn, calls: semaphore.NewWeighted(maxCalls), memory: semaphore.NewWeighted(budget), budget: budget}
	service := fnv1.FunctionRunnerService_ServiceDesc
	service.Streams, service.Methods = []grpc.StreamDesc{{StreamName: service.Methods[0].MethodName, Handler: g.answer}}, nil
	return &service
}

func (g *gate) answer(_ any, stream grpc.ServerStream) error {
	ctx := stream.Context()
	if err := g.calls.Acquire(ctx, 1); err != nil {
		return err
	}
	defer g.calls.Release(1)
	var wire undecoded
	if err := stream.RecvMsg(&wire); err != nil {
		return err
	}
	weight, err := g.weigh(wire)
	if err != nil {
		return err
	}
	if err := g.memory.Acquire(ctx, weight); err != nil {
		return err
	}
	defer g.memory.Release(weight)
	req, err := decode(wire)
	if err != nil {
		return status.Errorf(codes.InvalidArgument, "cannot read the request: %v", err)
	}
	rsp, err := g.fn.RunFunction(ctx, req)
	if err == nil {
		err = preEncode(rsp)
	}
	if err != nil {
		return err
	}
	return stream.SendMsg(rsp)
}

// weigh returns the memory that a request takes once it is decoded. A small one is not worth the look.
func (g *gate) weigh(wire undecoded) (int64, error) {
	if len(wire) <= smallBytes {
		return min(worstExpansion*int64(len(wire)), g.budget), nil
	}
	weight, err := weightOf(wire, new(fnv1.RunFunctionRequest).ProtoReflect().Descriptor(), 0)
	if err != nil {
		return 0, status.Errorf(codes.InvalidArgument, "cannot read the request: %v", err)
	}
	if weight += int64(len(wire)); weight > g.budget {
		return 0, status.Errorf(codes.ResourceExhausted, "the request has so many values that it would take %d MiB to decode; the limit is %d MiB, which rises with --max-recv-message-size", weight>>20, g.budget>>20)
	}
	return weight, nil
}

var structMessage = new(structpb.Struct).ProtoReflect().Descriptor()

// weightOf also bounds recursion, on which vtprotobuf has no limit of its own.
func weightOf(wire []byte, message protoreflect.MessageDescriptor, depth int) (weight int64, _ error) {
	if depth > protowire.DefaultRecursionLimit {
		return 0, fmt.Errorf("it is nested more than %d deep", protowire.DefaultRecursionLimit)
	}
	if weight = messageBytes; message == structMessage && len(wire) > 0 {
		weight += mapBytes
	}
	for len(wire) > 0 {
		number, payload, length := nextField(wire)
		if length < 0 {
			return 0, protowire.ParseError(length)
		}
		if field := message.Fields().ByNumber(number); payload != nil && field != nil && field.Message() != nil {
			inner, err := weightOf(payload, field.Message(), depth+1)
			if err != nil {
				return 0, err
			}
			weight += inner
		}
		wire = wire[length:]
	}
	return weight, nil
}
