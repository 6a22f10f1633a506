package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func addJSON(f *testing.F, value any, more ...any) {
	f.Add(append([]any{object.Must(json.Marshal(value))}, more...)...)
}

func expectNoBug(t *testing.T, p *sim.Plane) {
	t.Helper()
	if strings.Contains(p.Call().Fatal(), "hit a bug") {
		t.Fatal("the function panicked")
	}
	if _, err := proto.Marshal(p.Response); err != nil {
		t.Fatalf("the response cannot be sent: %v", err)
	}
}

func FuzzRequest(f *testing.F) {
	for _, name := range sim.Examples() {
		f.Add(object.Must(proto.Marshal(sim.Offline(f, seeded()).Example(name).Reconcile().Call().Request)))
	}
	function := seeded()
	f.Fuzz(func(t *testing.T, wire []byte) {
		req := &fnv1.RunFunctionRequest{}
		if proto.Unmarshal(wire, req) == nil && strings.Contains(fmt.Sprint(function(req).GetResults()), "hit a bug") {
			t.Fatal("the function panicked")
		}
	})
}

func FuzzSpec(f *testing.F) {
	var composites []*object.Object
	for i, name := range sim.Examples() {
		composites = append(composites, object.Read("example", name, "xr.yaml")[0])
		addJSON(f, composites[i].Object["spec"], uint8(i))
	}
	for _, edit := range edits {
		addJSON(f, object.Patch(object.Composite("", "", "{storage: {size: 1Gi}}"), "spec: "+edit).Object["spec"], uint8(0))
	}
	function := seeded()
	f.Fuzz(func(t *testing.T, text []byte, which uint8) {
		applied := composites[int(which)%len(composites)].DeepCopy()
		var spec any
		if json.Unmarshal(text, &spec) == nil {
			applied.Object["spec"] = spec
			expectNoBug(t, sim.Offline(t, function).Create(applied))
		}
	})
}

func FuzzInput(f *testing.F) {
	for _, name := range []string{"platform", "air-gap"} {
		addJSON(f, sim.Offline(f, seeded()).Example(name).Input)
	}
	function, claim := seeded(), object.Read("example/backup/xr.yaml")[0]
	f.Fuzz(func(t *testing.T, text []byte) {
		p := sim.Offline(t, function).Create(claim)
		if p.Input = (&object.Object{}); json.Unmarshal(text, &p.Input.Object) == nil {
			expectNoBug(t, p)
		}
	})
}

func FuzzObserved(f *testing.F) {
	recordings := []string{"release-ready", "release-unknown-version", "release-failed-timeout"}
	for _, name := range slices.Concat(states, recordings) {
		addJSON(f, object.Patch(standin.Recorded(name), "metadata: null"), strings.HasPrefix(name, "release"))
	}
	function := seeded()
	cluster, operator := object.Read("example/development/xr.yaml")[0], object.Composite("XOpenSearchOperator", "opensearch-operator", "{namespace: ops}")
	f.Fuzz(func(t *testing.T, text []byte, isRelease bool) {
		xr, key, o := cluster, "cluster", object.New("opensearch.org/v1", "OpenSearchCluster", "search-system/search", "")
		if isRelease {
			xr, key, o = operator, "helm-release", object.New("helm.toolkit.fluxcd.io/v2", "HelmRelease", "ops/opensearch-operator", "")
		}
		var written map[string]any
		if json.Unmarshal(text, &written) != nil {
			return
		}
		o.Object["spec"], o.Object["status"] = written["spec"], written["status"]
		p := sim.Live(t, function).Create(xr).Observe(key, o)
		if expectNoBug(t, p); p.Desired(key) == nil {
			t.Fatalf("%s was dropped", key)
		}
	})
}
