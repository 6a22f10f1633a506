package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/crossplane/function-sdk-go/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/server"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/schemas"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func functionWith(random io.Reader) sim.Function {
	f := &Function{log: logging.NewNopLogger(), metrics: server.NewMetrics(), random: random}
	return func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		return object.Must(f.RunFunction(context.Background(), req))
	}
}

func seeded() sim.Function { return functionWith(rand.NewChaCha8([32]byte{})) }

func TestExamplesMatchTheirGoldens(t *testing.T) {
	for _, name := range sim.Examples() {
		t.Run(name, func(t *testing.T) {
			p := sim.Offline(t, seeded()).Example(name).Reconcile()
			if p.Fatal() != "" {
				t.Fatal(p.Fatal())
			}
			objects := []*object.Object{{Object: map[string]any{"status": p.XR.Object["status"]}}}
			for _, key := range p.DesiredKeys() {
				objects = append(objects, object.Patch(p.Desired(key), "metadata: {annotations: {crossplane.io/composition-resource-name: "+key+"}}"))
			}
			got, golden := object.Must(manifest.Format(objects...)), filepath.Join("testdata", "golden", name+".yaml")
			if *update {
				object.Check(os.WriteFile(golden, got, 0o600))
			}
			want, _ := os.ReadFile(golden)
			if diff := cmp.Diff(string(want), string(got)); diff != "" {
				t.Errorf("Rendered output is API. If the change is meant, put it in the changelog and run go test . -update. -want +got:\n%s", diff)
			}
		})
	}
}

func TestExampleFilesFitTheirSchemas(t *testing.T) {
	for _, file := range object.Must(filepath.Glob("example/*/*.yaml")) {
		for _, o := range object.Read(file) {
			if o.GetKind() == "Input" {
				o.SetName("unnamed")
			}
			if err := schemas.Validate(o); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}

func TestTheOperatorsCRDsAreEnforced(t *testing.T) {
	if schemas.OperatorCRDs() == "" {
		t.Skip("OPENSEARCH_CRDS is not set, so no test checks objects against the operator's CRDs")
	}
	cluster := sim.Offline(t, seeded()).Example("production").Call().Desired("cluster")
	object.Patch(cluster, "spec: {general: {keystore: [{secret: {name: a, keyMappings: {a: b}}}], serviceName: null}}")
	err := schemas.Validate(cluster)
	if err == nil || !strings.Contains(err.Error(), "keystore[0].secret.keyMappings") || !strings.Contains(err.Error(), "serviceName: Required") {
		t.Errorf("got %v, want an unknown field and a missing one", err)
	}
}

func TestEarlierStepsPassThrough(t *testing.T) {
	fields := func(text string) *structpb.Struct {
		return object.Must(structpb.NewValue(object.Value(text))).GetStructValue()
	}
	req := sim.Offline(t, seeded()).Example("claim").Call().Request
	earlier := &fnv1.Resource{Resource: fields("{apiVersion: v1, kind: ConfigMap}"), Ready: fnv1.Ready_READY_TRUE}
	req.Meta, req.Context = &fnv1.RequestMeta{Tag: "tag"}, fields("{example.com/key: value}")
	req.Desired = &fnv1.State{
		Composite: &fnv1.Resource{Resource: fields("{status: {team: search}}"), ConnectionDetails: map[string][]byte{"other": []byte("detail")}},
		Resources: map[string]*fnv1.Resource{"earlier": earlier},
	}
	before := proto.Clone(req)

	rsp := seeded()(req)

	composite := rsp.GetDesired().GetComposite()
	got := []any{rsp.GetMeta().GetTag(), rsp.GetContext(), rsp.GetDesired().GetResources()["earlier"], composite.GetConnectionDetails(), composite.GetResource().GetFields()["status"].GetStructValue().AsMap()["team"], req}
	want := []any{"tag", req.GetContext(), earlier, map[string][]byte{"other": []byte("detail")}, "search", before}
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestAnUnresolvedRequirementCreatesNothingAndIsNeverFatal(t *testing.T) {
	for _, edit := range []string{"{}", "{nodes: 1}"} {
		req := sim.Offline(t, seeded()).Example("development").Edit(edit).Call().Request
		req.RequiredResources = nil
		rsp := seeded()(req)
		if len(rsp.GetResults()) > 0 || len(rsp.GetDesired().GetResources()) > 0 || len(rsp.GetRequirements().GetResources()) == 0 {
			t.Errorf("with %s, got %v", edit, rsp)
		}
	}
}

func TestEveryResponseHasBothConditionsAndNoEvent(t *testing.T) {
	for _, name := range sim.Examples() {
		rsp := sim.Offline(t, seeded()).Example(name).Call().Response
		var types []string
		for _, condition := range rsp.GetConditions() {
			if condition.GetTarget() == fnv1.Target_TARGET_COMPOSITE_AND_CLAIM {
				types = append(types, condition.GetType())
			}
		}
		if !slices.Equal(types, []string{"Accepted", "Available"}) || len(rsp.GetResults()) > 0 {
			t.Errorf("%s: got conditions %v and results %v", name, types, rsp.GetResults())
		}
	}
}

func TestAnUnknownKindIsFatal(t *testing.T) {
	for _, xr := range []*object.Object{object.Composite("XBucket", "a", "{}"), object.New("example.com/v1", v1alpha1.KindCluster, "a", "")} {
		if got := sim.Offline(t, seeded()).Create(xr).Call().Fatal(); !strings.HasPrefix(got, "Cannot compose kind") {
			t.Errorf("got %q", got)
		}
	}
}

func TestAPanicIsFatalForOneRequestOnly(t *testing.T) {
	function := functionWith(iotest.ErrReader(errors.New("no entropy")))
	if got := sim.Offline(t, function).Example("application").Call().Fatal(); !strings.Contains(got, "hit a bug") {
		t.Errorf("got %q", got)
	}
	sim.Offline(t, function).Example("claim").Call().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonNodesStarting)
}
