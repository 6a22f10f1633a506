package server

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

// Any bytes must be survived, and what Crossplane can send must be read exactly.
func FuzzCodec(f *testing.F) {
	p := sim.Offline(f, sim.Of(cluster.Compose)).Example("platform").Reconcile().Call()
	p.Request.Desired, p.Request.Meta = p.Response.GetDesired(), &fnv1.RequestMeta{Tag: "tag", Capabilities: []fnv1.Capability{fnv1.Capability_CAPABILITY_CONDITIONS}}
	p.Request.Credentials = map[string]*fnv1.Credentials{"a": {Source: &fnv1.Credentials_CredentialData{CredentialData: &fnv1.CredentialData{Data: map[string][]byte{"b": {1}}}}}}
	f.Add(object.Must(proto.Marshal(p.Request)))
	f.Add(object.Must(proto.Marshal(sim.Production(f, sim.Of(cluster.Compose)).Request)))
	f.Fuzz(func(t *testing.T, wire []byte) {
		_, _ = decode(wire)
		_, _ = weightOf(wire, new(fnv1.RunFunctionRequest).ProtoReflect().Descriptor(), 0)

		want, got := &fnv1.RunFunctionRequest{}, &fnv1.RunFunctionRequest{}
		if (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(wire, want) != nil {
			return
		}
		if err := unmarshal(object.Must(proto.Marshal(want)), got.ProtoReflect()); err != nil || !proto.Equal(want, got) {
			t.Errorf("got %v and %v, want %v", err, got, want)
		}
		answer, read := &fnv1.RunFunctionResponse{Desired: got.GetDesired()}, &fnv1.RunFunctionResponse{}
		object.Check(preEncode(answer))
		if err := proto.Unmarshal(object.Must(proto.Marshal(answer)), read); err != nil || !proto.Equal(read.GetDesired(), want.GetDesired()) {
			t.Errorf("answered %v and %v, want %v", err, read, want.GetDesired())
		}
	})
}

// BenchmarkDecode is why the codec exists.
func BenchmarkDecode(b *testing.B) {
	wire := object.Must(proto.Marshal(sim.Production(b, sim.Of(cluster.Compose)).Request))
	b.Run("standard", func(b *testing.B) {
		for b.Loop() {
			object.Check(proto.Unmarshal(wire, &fnv1.RunFunctionRequest{}))
		}
	})
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			object.Must(decode(wire))
		}
	})
}
