package files_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

const (
	entry    = "files: [{name: words, configMap: words}]"
	template = "indexTemplates: [{name: a, patterns: [a], template: {settings: {analysis.filter.a.synonyms_path: files/words/a.txt}}}]"
)

func words(key, text string) *object.Object {
	return object.New("v1", "ConfigMap", "shop/words", "data: {%s: %q}", key, text)
}

func running(t *testing.T) *sim.Plane {
	t.Helper()
	return shop.Live(t).Add(words("a.txt", "first")).Create(shop.XR("{" + entry + "}")).Run().ExpectReady()
}

// served is what the nodes are told to mount.
func served(p *sim.Plane) string {
	copied := p.Get("ConfigMap shop/" + object.Text(p.Composed("cluster"), "spec.general.additionalVolumes.0.configMap.name"))
	return string(object.As[map[string][]byte](object.At(copied, "binaryData"))["a.txt"])
}

func copies(p *sim.Plane) int {
	return len(slices.DeleteFunc(p.Keys(), func(key string) bool { return !strings.HasPrefix(key, "files-") }))
}

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{files: [{name: a, configMap: a}, {name: a, configMap: b}]}": "spec.files[1].name: used twice",
		"{files: [{name: ../a, configMap: a}]}":                       "spec.files[0].name: lowercase letters",
		"{" + template + "}":                                          "spec.indexTemplates[0].template.settings: has no entry of that name",
	})
}

func TestAChangedFileIsInspectedAndTriedAndThenRestartsTheNodes(t *testing.T) {
	p := running(t)
	pod := p.Get("Pod shop/search-nodes-0").GetUID()
	for _, held := range []string{"inspect", "trial"} {
		p.Steps.Reports = map[string]report.Report{held: {}}
		p.Add(words("a.txt", "second")).Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonTrying)
		object.Equal(t, []any{served(p), p.Jobs()}, "[first, ["+held+", watch]]")
	}
	p.Steps.Reports = nil
	p.Watch = func() {
		if !p.Status().Ready && object.At(p.Get("StatefulSet shop/search-nodes"), "status.updatedReplicas") != int64(3) && copies(p) != 2 {
			t.Error("a copy went while a pod had it")
		}
	}
	p.Run().ExpectReady()
	object.Equal(t, []any{served(p), copies(p), p.Get("Pod shop/search-nodes-0").GetUID() != pod}, "[second, 1, true]")

	pod = p.Get("Pod shop/search-nodes-0").GetUID()
	object.Equal(t, p.Add(words("a.txt", "\uFEFFsecond")).Run().Get("Pod shop/search-nodes-0").GetUID() == pod, "true")
}

func TestAFileThatAnIndexNeedsStays(t *testing.T) {
	for _, remove := range []func(*sim.Plane){func(p *sim.Plane) { p.Edit("{files: null}") }, func(p *sim.Plane) { p.Add(words("b.txt", "other")) }} {
		p := running(t)
		p.Steps.Reports = map[string]report.Report{"inspect": {Outcome: report.Failed, Message: "index a needs files/words/a.txt, which would be gone"}}
		remove(p)
		object.Equal(t, served(p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonTrialFailed, "index a needs files/words/a.txt")), "first")
		object.Patch(p.Composed("cluster"), "status: {health: unknown}")
		object.Equal(t, served(p.Work()), "first")
		object.Equal(t, copies(p.Add(words("a.txt", "first")).Edit("{"+entry+"}").Run().ExpectReady()), "1")
	}
}

func TestAConfigMapThatIsMissingOrWrongReachesNoNode(t *testing.T) {
	shop.ExpectNoCluster(t, shop.Live(t).Create(shop.XR("{"+entry+"}")).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonConfigMapMissing, "ConfigMap shop/words"))

	p := running(t).Edit("{" + template + "}").Run().ExpectReady()
	for _, c := range []struct {
		configMap *object.Object
		cause     string
	}{{words("b.txt", "other"), "names files/words/a.txt"}, {words("a.txt", strings.Repeat("a", 800<<10)), "the limit is 768 KiB"}} {
		p.Add(c.configMap).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonConfigMapInvalid, c.cause)
		object.Equal(t, []any{served(p), copies(p)}, "[first, 1]")
	}
	object.Equal(t, served(p.Delete("ConfigMap shop/words").Run().ExpectReady().ExpectWarning("keep the copy")), "first")
	p.Edit("{files: [{name: words, configMap: typo}]}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonConfigMapMissing, "typo")
	object.Equal(t, served(p), "first")
}

func TestAShardThatCannotStartIsAWarningWithItsCause(t *testing.T) {
	p := running(t)
	p.Steps.Sight = report.Sight{Failing: "a", Failure: "files/words/a.txt is not readable"}
	p.Run().ExpectWarning("index a cannot start: files/words/a.txt is not readable")
}

func TestATemplateThatNamesANewFileWaitsForEveryNode(t *testing.T) {
	p, runs := shop.Running(t, "{}").Add(words("a.txt", "first")), 0
	p.Watch = func() {
		if args := object.As[[]string](object.At(p.Job("configure"), "spec.template.spec.containers.0.args")); slices.Contains(args, "--thorough=true") {
			runs++
			object.Equal(t, object.At(p.Get("StatefulSet shop/search-nodes"), "status.updatedReplicas"), "3")
		}
		object.Patch(p.Composed("cluster"), "status: {health: yellow}")
	}
	for p.Edit("{" + entry + ", " + template + "}").Settle(); !p.Status().Ready; {
		p.Step()
	}
	object.Equal(t, runs > 0, "true")
}
