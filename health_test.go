package main

import (
	"testing"

	"github.com/google/cel-go/cel"
	lua "github.com/yuin/gopher-lua"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch v := value.(type) {
	case string:
		return lua.LString(v)
	case bool:
		return lua.LBool(v)
	case int64:
		return lua.LNumber(v)
	case []any:
		for _, item := range v {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for name, field := range v {
			table.RawSetString(name, toLua(state, field))
		}
	}
	return table
}

func argoHealth(o *object.Object) string {
	data := object.As[map[string]string](object.Read("deploy/health/argocd.yaml")[0].Object["data"])
	script := object.As[map[string]map[string]string](object.Value(data["resource.customizations"]))["opensearch.fn.crossplane.io/*"]["health.lua"]
	state := lua.NewState()
	defer state.Close()
	state.SetGlobal("obj", toLua(state, o.Object))
	object.Check(state.DoString(script))
	return state.GetField(state.Get(-1), "status").String()
}

// fluxHealth tries the expressions in Flux's order. Flux waits on an error.
func fluxHealth(o *object.Object) string {
	env := object.Must(cel.NewEnv(cel.Variable("status", cel.DynType), cel.Variable("metadata", cel.DynType)))
	for _, check := range object.As[[]map[string]string](object.At(object.Read("deploy/health/flux.yaml")[0], "spec.healthCheckExprs")) {
		if check["kind"] != o.GetKind() {
			continue
		}
		for _, state := range []string{"inProgress", "failed", "current"} {
			ast, issues := env.Compile(check[state])
			object.Check(issues.Err())
			result, _, err := object.Must(env.Program(ast)).Eval(o.Object)
			if err != nil {
				break
			} else if result.Value() == true {
				return state
			}
		}
		return "inProgress"
	}
	return "no check"
}

func TestGitOpsHealthChecksFollowTheStatus(t *testing.T) {
	const (
		synced  = `{metadata: {generation: 2}, status: {conditions: [{type: Synced, status: "True", reason: ReconcileSuccess, observedGeneration: 2}]}}`
		healthy = "[Healthy, current]"
		waiting = "[Progressing, inProgress]"
		broken  = "[Degraded, failed]"
	)
	recorded := map[string]string{"cluster": "{version: 3.2.0}", "helm-release": "{version: 3.0.2}", "installation": "{}"}
	for _, c := range []struct{ example, key, recording, patch, want string }{
		{"claim", "cluster", "cluster-ready", "", healthy},
		{"instance", "cluster", "cluster-starting", "", waiting},
		{"development", "cluster", "cluster-red", "", broken},
		{"operator", "helm-release", "release-ready", "", healthy},
		{"operator", "helm-release", "release-failed-timeout", "", broken},
		{"claim", "cluster", "cluster-ready", "status: {phase: Stopped, ready: false}", "[Suspended, current]"},
		{"bootstrap", "installation", "", "", waiting},
		{"claim", "cluster", "cluster-ready", "status: null", waiting},
		{"claim", "cluster", "cluster-ready", "metadata: {generation: 3}", waiting},
		{"development", "cluster", "cluster-ready", `status: {conditions: [{type: Synced, status: "False", reason: ReconcileError, message: No function.}]}`, broken},
		{"claim", "cluster", "cluster-ready", `status: {conditions: [{type: Synced, status: "True", reason: ReconcileSuccess}, {type: Available, status: Unknown, reason: FatalError}]}`, broken},
	} {
		p := sim.Live(t, seeded()).Add(object.New("storage.k8s.io/v1", "StorageClass", "local-path", "")).Example(c.example).Edit(recorded[c.key]).Run()
		if c.recording != "" {
			p.Composed(c.key).Object["status"] = standin.Recorded(c.recording).Object["status"]
		}
		applied := object.Read("example", c.example, "xr.yaml")[0]
		applied.Object["status"] = p.Settle().XR.Object["status"]
		object.Patch(object.Patch(applied, synced), c.patch)
		t.Run(c.example+" "+c.recording+" "+c.patch, func(t *testing.T) { object.Equal(t, []string{argoHealth(applied), fluxHealth(applied)}, c.want) })
	}
}
