package operator

import (
	"cmp"
	"slices"
	"strings"

	helmv2 "github.com/fluxcd/helm-controller/api/v2"
	"github.com/fluxcd/pkg/apis/meta"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// release is the part of a HelmRelease that we read.
type release struct {
	Spec struct {
		Suspend bool   `json:"suspend"`
		Values  values `json:"values"`
		Chart   struct {
			Spec struct {
				Version string `json:"version"`
			} `json:"spec"`
		} `json:"chart"`
	} `json:"spec"`
	Status struct {
		History []struct {
			Version      int    `json:"version"`
			Status       string `json:"status"`
			ChartVersion string `json:"chartVersion"`
		} `json:"history"`
	} `json:"status"`
}

// deployed reads the history, because lastAttemptedRevision is only an attempt.
func (r release) deployed() string {
	newest, chart := 0, ""
	for _, entry := range r.Status.History {
		if entry.Status == "deployed" && entry.Version >= newest {
			newest, chart = entry.Version, entry.ChartVersion
		}
	}
	return chart
}

const noSuchChart = "invalid chart reference"

// installedChart is what an installation keeps when its spec names no version.
// A restored release has no history, and a deleted one leaves only our status.
func (w *wanted) installedChart(look *compose.Request) string {
	o := look.Existing(keyRelease, w.releaseRef())
	observed := compose.As[release](o)
	asked := observed.Spec.Chart.Spec.Version
	if strings.Contains(o.Condition(meta.ReadyCondition).Message, noSuchChart) {
		asked = ""
	}
	chart := cmp.Or(observed.deployed(), upstream.ReadInstallation(look.XR).Status.Version, asked)
	withoutBuild, _, _ := strings.Cut(chart, "+")
	return withoutBuild
}

var failedReasons = []string{
	helmv2.InstallFailedReason, helmv2.UpgradeFailedReason, helmv2.TestFailedReason,
	helmv2.RollbackSucceededReason, helmv2.RollbackFailedReason, helmv2.UninstallSucceededReason, helmv2.UninstallFailedReason,
}

func (w *wanted) assessRelease(look *compose.Request, r *compose.Report) string {
	o := look.Observed[keyRelease]
	if o == nil {
		r.Wait(v1alpha1.ReasonInstalling, "%s is being created.", w.releaseRef())
		return ""
	}
	observed := compose.As[release](o)
	ref, version := o.Ref(), observed.deployed()
	ready, stalled, released := o.Condition(meta.ReadyCondition), o.Condition(meta.StalledCondition), o.Condition(helmv2.ReleasedCondition)
	withoutBuild, _, _ := strings.Cut(version, "+")
	switch {
	case o.Terminating():
		r.Wait(v1alpha1.ReasonTerminating, "%s is being deleted. If this lasts, check that helm-controller runs.", ref)
	case ready.True() && withoutBuild == w.spec.Version:
		if observed.Spec.Suspend {
			r.Warn("%s is suspended, so edits wait. Resume it.", ref)
		}
	case observed.Spec.Suspend:
		r.Fail(v1alpha1.ReasonReleaseSuspended, "%s is suspended. Run `flux -n %s resume helmrelease %s`.", ref, ref.Namespace, ref.Name)
	case stalled.True():
		r.Fail(v1alpha1.ReasonReleaseFailed, "Flux has given up on %s: %s. Correct the spec, and it tries again.", ref, compose.Quote(stalled.Message))
	case ready.Reason == "SourceNotReady" || ready.Reason == helmv2.ArtifactFailedReason:
		w.assessChart(look, r, ref, ready)
	case slices.Contains(failedReasons, ready.Reason):
		w.releaseFailed(r, ref, ready)
	// This outlasts each retry, so the phase does not flap.
	case released.Status == "False":
		w.releaseFailed(r, ref, released)
	case ready.True():
		r.Wait(v1alpha1.ReasonInstalling, "%s has yet to deploy chart %s.", ref, w.spec.Version)
	default:
		r.Wait(v1alpha1.ReasonInstalling, "%s is on its way to chart %s: %s. If this lasts, check helm-controller and the pods in namespace %s.",
			ref, w.spec.Version, compose.Quote(cmp.Or(ready.Message, "Flux has not seen it yet")), ref.Namespace)
	}
	return version
}

func (w *wanted) releaseFailed(r *compose.Report, ref compose.Ref, cause compose.Condition) {
	r.Fail(v1alpha1.ReasonReleaseFailed, "%s failed: %s. Remove the cause, or check the pods in namespace %s; Flux retries, and uninstalls nothing.", ref, compose.Quote(cause.Message), ref.Namespace)
}

// assessChart tells a chart that is on its way from one that will never come.
// Flux reports both as SourceNotReady.
func (w *wanted) assessChart(look *compose.Request, r *compose.Report, ref compose.Ref, ready compose.Condition) {
	repository := look.Observed[keyRepository]
	switch fetched := repository.Condition(meta.ReadyCondition); {
	case fetched.Status == "False" && fetched.Reason != meta.ProgressingReason:
		r.Fail(v1alpha1.ReasonChartUnavailable, "%s cannot be read: %s. Check spec.repositoryURL, and that Flux can reach it.", repository.Ref(), compose.Quote(fetched.Message))
	case strings.Contains(ready.Message, noSuchChart) || strings.Contains(ready.Message, "chart pull error"):
		r.Fail(v1alpha1.ReasonChartUnavailable, "%s has no chart: %s. Check spec.version and spec.repositoryURL.", ref, compose.Quote(ready.Message))
	default:
		r.Wait(v1alpha1.ReasonWaitingForChart, "%s waits for its chart: %s. If this lasts, check source-controller.", ref, compose.Quote(ready.Message))
	}
}
