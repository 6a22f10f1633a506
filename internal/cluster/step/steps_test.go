package step_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// trying has a trial that runs.
func trying(t *testing.T) *sim.Plane {
	t.Helper()
	p := shop.Running(t, "{}")
	p.Steps.Reports = map[string]report.Report{"trial": {}}
	return p.Edit("{env: [{name: A}]}").Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonTrying)
}

func trialPod(p *sim.Plane) *object.Object {
	return p.Get("Pod " + object.ID(p.Job("trial")) + "-pod")
}

func applied(p *sim.Plane) bool { return shop.Env(p) != nil }

func TestAClusterAtRestHasOnlyWatch(t *testing.T) {
	p := sim.Production(t, sim.Of(cluster.Compose))
	object.Equal(t, p.Jobs(), "[watch]")
	object.Equal(t, object.At(p.Job("watch"), "spec.template.spec.containers.0.resources.requests.memory"), "32Mi")
}

func TestAJobGoesOnlyAfterItsSuccessHasBeenSeenInTheJournal(t *testing.T) {
	p := trying(t)
	p.Steps.Reports = nil
	p.Steps.Run(p.Store(), p.Job("trial"))
	before := p.Composed("cluster").DeepCopy()
	// Crossplane deletes first, and its apply can then fail.
	p.Reconcile().Add(before)
	name := p.Job("trial").GetName()
	object.Equal(t, []any{applied(p), applied(p.Reconcile()), p.Job("trial").GetName() == name, p.Reconcile().Job("trial")}, "[false, true, true, null]")
}

func TestAJobThatIsDeletedOrEvictedRunsAgain(t *testing.T) {
	for name, mishap := range map[string]func(*sim.Plane){
		"deleted": func(p *sim.Plane) { p.Delete("Job " + object.ID(p.Job("trial"))) },
		"its pod gone": func(p *sim.Plane) {
			object.Patch(p.Job("trial"), standin.JobFailed)
			p.Delete("Pod " + object.ID(trialPod(p)))
		},
		"its host lost": func(p *sim.Plane) {
			object.Patch(p.Job("trial"), standin.JobFailed)
			object.Patch(trialPod(p), `status: {phase: Failed, conditions: [{type: DisruptionTarget, status: "True"}]}`)
		},
	} {
		p := trying(t)
		uid := p.Job("trial").GetUID()
		mishap(p)
		if p.Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonTrying); p.Job("trial").GetUID() == uid || applied(p) {
			t.Errorf("%s, it did not run again", name)
		}
	}
}

func TestAFailureStandsUntilARetrySucceeds(t *testing.T) {
	p := trying(t)
	object.Patch(p.Job("trial"), standin.JobFailed)
	object.Patch(trialPod(p), "status: {phase: Failed, containerStatuses: [{name: trial, state: {terminated: {reason: OOMKilled, message: a password}}}]}")
	p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonTrialFailed, "no report (OOMKilled).")
	object.Equal(t, object.At(p.Job("trial"), "spec.ttlSecondsAfterFinished"), "600")
	p.Delete("Job "+object.ID(p.Job("trial"))).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonTrialFailed)
	p.Steps.Reports = nil
	p.Run().ExpectReady()
}

func TestNoReportIsBelievedOfAJobThatFailed(t *testing.T) {
	p := trying(t)
	object.Patch(p.Job("trial"), standin.JobFailed)
	object.Patch(trialPod(p), `status: {phase: Failed, containerStatuses: [{name: trial, state: {terminated: {reason: Error, message: '{"outcome": "done"}'}}}]}`)
	object.Equal(t, applied(p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonTrialFailed)), "false")
}

func TestATeamCannotForgeASuccess(t *testing.T) {
	p := trying(t)
	journal := p.Composed("cluster").GetAnnotations()[v1alpha1.Group+"/steps"]
	done := strings.ReplaceAll(journal, `"subject":`, `"outcome":"done","subject":`)
	for _, key := range []string{"record.json", "applied.json"} {
		shop.Forge(p, key, `{"format":1,`, done[:len(done)-1]+`,"format":1,`)
	}
	p.XR.SetAnnotations(map[string]string{v1alpha1.Group + "/steps": done})
	object.Equal(t, applied(p.Run()), "false")

	// The same text is believed where only the platform can write.
	object.Merge(p.Composed("cluster").Object, map[string]any{"metadata": map[string]any{"annotations": map[string]any{v1alpha1.Group + "/steps": done}}})
	object.Equal(t, applied(p.Run()), "true")
}

func TestAJobWaitsForTheOneBeforeToGo(t *testing.T) {
	p := trying(t)
	lingering := object.Patch(p.Job("trial").DeepCopy(), "metadata: {name: search-trial-0, deletionTimestamp: '2026-01-01T00:00:00Z'}")
	p.Edit("{env: [{name: B}]}").Reconcile().Add(lingering).Settle()
	object.Equal(t, []any{p.Jobs(), p.Delete("Job " + object.ID(lingering)).Settle().Jobs()}, "[[watch], [trial, watch]]")
}

func TestAnImageThatCannotBePulledIsNamedAtOnce(t *testing.T) {
	const image, mirror = "registry.example.com/platform/function-opensearch:v0.0.0-dev", "mirror.test/function:v1"
	p := shop.Live(t)
	p.Steps.Unpullable = image
	p.Create(shop.Claim("{}")).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonImagePullFailed, image, "environment.pullSecrets")
	p.WithInput("environment: {stepImage: '" + mirror + "', pullSecrets: [key]}").Run().ExpectReady()
	object.Equal(t, object.At(p.Job("watch"), "spec.template.spec.imagePullSecrets"), "[{name: key}]")
	p.WithInput("{}").Run().ExpectReady().ExpectWarning("cannot pull " + image)
}

func TestAPodThatIsNotAdmittedIsTold(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{env: [{name: A}]}").Settle()
	object.Patch(p.Job("trial"), "status: {startTime: '2026-01-01T00:00:00Z'}")
	p.Settle().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonQuotaExceeded, "describe job search-trial-1", "skipTrial")
}

func TestStepsGoOnWhileAnEditIsRefused(t *testing.T) {
	p := shop.Live(t).Add(object.Secret("shop/mine", "username", "admin", "password", "first")).Create(shop.XR("{adminCredentialsSecret: {name: mine}, users: [{name: a, indices: [x]}]}")).Run()
	p.Steps.Sight = report.Sight{Watermark: "low", Node: "search-nodes-1"}
	p.Edit("{misspelt: true}").Add(object.Secret("shop/mine", "username", "admin", "password", "second")).Run().ExpectWarning("search-nodes-1 is past the low watermark")
	object.Equal(t, []any{object.Data(p.Composed("connection"))["password"], p.Status().Users[0].Ready, p.Jobs()}, "[second, true, [watch]]")
}

func TestStepsDoNotWaitForEventsThatAnOpenCircuitBreakerDrops(t *testing.T) {
	p := shop.Running(t, "{}").Edit("{env: [{name: A}]}")
	ttl := func() int64 {
		object.Patch(p.XR, `status: {conditions: [{type: Responsive, status: "False"}]}`)
		return p.Reconcile().Response.GetMeta().GetTtl().GetSeconds()
	}
	object.Equal(t, []any{ttl(), ttl(), ttl(), p.Jobs()}, "[1, 1, 5, [trial, watch]]")
}

// Each new set of resources makes Crossplane write the composite four times, which counts against its circuit breaker.
func TestWatchComesAsConfigureGoes(t *testing.T) {
	p := shop.Live(t).Create(shop.XR("{}"))
	var jobs []string
	p.Watch = func() { jobs = append(jobs, strings.Join(p.Jobs(), " ")) }
	p.Run().ExpectReady()
	object.Equal(t, slices.Compact(jobs), "['', configure, watch]")
}

func TestANameThatIsTakenIsTold(t *testing.T) {
	for _, other := range []*object.Object{object.Secret("shop/search-steps"), object.New("policy/v1", "PodDisruptionBudget", "shop/search-budget", "")} {
		p := shop.Live(t).Add(other).Create(shop.XR("{profile: production}")).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonWaitingForDeletion, object.ID(other))
		p.Delete(other.GetKind() + " " + object.ID(other)).Run().ExpectReady()
	}
}
