// Package cluster composes an OpenSearch cluster, for all three cluster kinds. Each
// feature is a package below this one, and only this one knows of them all.
package cluster

import (
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/access"
	"github.com/functionopensearch/function-opensearch/internal/cluster/adopt"
	"github.com/functionopensearch/function-opensearch/internal/cluster/backup"
	"github.com/functionopensearch/function-opensearch/internal/cluster/dashboards"
	"github.com/functionopensearch/function-opensearch/internal/cluster/expose"
	"github.com/functionopensearch/function-opensearch/internal/cluster/files"
	"github.com/functionopensearch/function-opensearch/internal/cluster/health"
	"github.com/functionopensearch/function-opensearch/internal/cluster/indices"
	"github.com/functionopensearch/function-opensearch/internal/cluster/installation"
	"github.com/functionopensearch/function-opensearch/internal/cluster/metadata"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/monitor"
	"github.com/functionopensearch/function-opensearch/internal/cluster/namespace"
	"github.com/functionopensearch/function-opensearch/internal/cluster/network"
	"github.com/functionopensearch/function-opensearch/internal/cluster/nodes"
	"github.com/functionopensearch/function-opensearch/internal/cluster/placement"
	"github.com/functionopensearch/function-opensearch/internal/cluster/plans"
	"github.com/functionopensearch/function-opensearch/internal/cluster/plugins"
	"github.com/functionopensearch/function-opensearch/internal/cluster/policy"
	"github.com/functionopensearch/function-opensearch/internal/cluster/power"
	"github.com/functionopensearch/function-opensearch/internal/cluster/protection"
	"github.com/functionopensearch/function-opensearch/internal/cluster/secrets"
	"github.com/functionopensearch/function-opensearch/internal/cluster/settings"
	"github.com/functionopensearch/function-opensearch/internal/cluster/sso"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/cluster/storage"
	"github.com/functionopensearch/function-opensearch/internal/cluster/tls"
	"github.com/functionopensearch/function-opensearch/internal/cluster/trial"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Compose answers a call for an XOpenSearchCluster or an OpenSearchInstance.
func Compose(look *compose.Request) compose.Result {
	want, base, plan := judge(look)
	plan.Meanwhile = func() compose.Overrides { return protection.Despite(want, base) }

	var built assembly
	switch rests, waits := resting(look, want, base, len(plan.Problems) == 0); {
	case rests:
		plan.Findings = append(health.Leaving(look, want, base).Findings, plan.Findings...)
		rest(look, want, base, &plan)
	case len(plan.Problems) == 0:
		built = assemble(look, want, base, &plan)
		runSteps(look, want, base, built, &plan)
		plan.Join(waits)
	default:
		plan.Problems = plan.Problems.Then(takenNames(look, want, base))
		runSteps(look, want, base, built, &plan)
	}

	result := look.Conclude(plan)
	if result.Status = status(look, want, base, result, built.seal); look.XR.Kind == v1alpha1.KindCluster {
		result.Connection = access.ConnectionDetails(result)
	}
	return result
}

// judge starts a plan with all that refuses the spec before it is built.
func judge(look *compose.Request) (*model.Cluster, *model.Baseline, compose.Plan) {
	want, base, report := resolve(look)
	plan := compose.Plan{
		Report: report, Durable: []string{model.KeyNamespace, model.KeyCluster, model.KeyRecord}, Lock: model.KeyRecord, Pulse: model.KeyRecord,
		Busy: health.BusyKinds(base), Serving: health.Serving(base),
	}
	judged := validate(want, base)
	if want.Identified() && !plans.Unknown(judged.Problems) {
		judged.Join(guard(look, want, base))
	}
	plan.Join(judged)
	plan.Problems = plans.Blame(want, base, report.Problems.Then(judged.Problems))
	return want, base, plan
}

// resolve reads what runs, and fills in what is wanted.
func resolve(look *compose.Request) (*model.Cluster, *model.Baseline, compose.Report) {
	want, report := model.Read(look)
	base, recalled := model.Recall(look, want)
	report.Join(recalled)
	base.Installation = installation.Find(look, want, base)

	backup.Scope(want)
	want.Layer(base)
	adopt.Default(want, base)
	namespace.Default(look, want, base)
	nodes.Default(want)
	placement.Default(want, base)
	tls.Default(want)
	backup.Default(want)
	dashboards.Default(want)
	network.Default(want)
	protection.Default(want)
	want = want.With(want.Spec)
	nodes.CountLeavers(want, base)
	storage.Default(want, base)
	return want, base, report
}

// validate finds what is wrong with a spec by itself.
func validate(want *model.Cluster, base *model.Baseline) (r compose.Report) {
	// Without its plan, whatever else is missing would only mislead.
	if r = plans.Validate(want, base); len(r.Problems) > 0 {
		return r
	}
	r.Join(
		base.ValidateInherited(want), namespace.Validate(want), nodes.Validate(want), placement.Validate(want), metadata.Validate(want), storage.Validate(want),
		settings.Validate(want, plugins.Has(want, backup.Plugins(want), upstream.S3Plugin)), plugins.Validate(want), monitor.Validate(want),
		tls.Validate(want), secrets.Validate(want, secretsOf(want, base)), backup.Validate(want),
		network.Validate(want), expose.Validate(want), access.Validate(accountsOf(want, base)), dashboards.Validate(want),
		sso.Validate(want), indices.Validate(want), files.Validate(want),
	)
	return r
}

// guard refuses a spec that is forbidden, or unsafe given what exists. One that is
// equal to what runs always passes, so an edit can always be undone.
func guard(look *compose.Request, want *model.Cluster, base *model.Baseline) (r compose.Report) {
	r.Join(
		policy.Enforce(look, want, base, breachesOf), namespace.Guard(look, want, base), adopt.Guard(look, want, base), nodes.Guard(look, want, base), dashboards.Guard(look, want, base),
		tls.Guard(look, want, base), expose.Guard(want, base), storage.Guard(look, want, base),
	)
	return r
}

// assembly is what the steps need of an edit that has been built.
type assembly struct {
	// edit always has its Spec and Effect, and the rest if it restarts nodes.
	edit  trial.Edit
	files files.Facts
	// floor is for the journal, and seal for the status.
	floor, seal string
	// late are findings that give way to those of the steps before an edit, and last to those of all.
	late, last compose.Findings
}

// assemble checks what an accepted spec needs, builds it, and says how it is doing.
// No builder is given look or a report, so none can look up, refuse or wait.
func assemble(look *compose.Request, want *model.Cluster, base *model.Baseline, plan *compose.Plan) (built assembly) {
	pools, certs := nodes.Check(look, want, base), tls.Check(look, want, base)
	admin, users := access.CheckAdmin(look, want, base), access.Check(look, want, base, accountsOf(want, base))
	saved := backup.Check(look, want, base, pools.Unborn)
	boards, signIn := dashboards.Check(look, want, base, saved.Restoring), sso.Check(look, want, base)
	built.files = files.Check(look, want, base)

	spec := nodes.Build(want, pools)
	placement.Build(want, &spec)
	settings.Build(want, &spec, model.Overlaid(monitor.Settings(want), saved.Settings), saved.Env)
	access.Build(want, base, &spec)
	spec.General.PluginsList = plugins.List(want, backup.Plugins(want))
	outside := network.Outside{Downloads: slices.Concat(spec.General.PluginsList, monitor.Downloads(want)), Stores: backup.Stores(want), Provider: sso.Provider(want)}
	dashboards.Build(want, base, &spec, boards, certs.HTTPSecret, certs.DashboardsSecret, certs.Digest)
	sso.Build(want, &spec.Dashboards, signIn, expose.DashboardsURL(want, base))
	items := slices.Concat(
		tls.Build(want, base, &spec),
		network.Build(want, base, outside, boards.Present),
		expose.Build(want, base, expose.Backends{APISecret: certs.HTTPSecret, DashboardsSecret: certs.DashboardsSecret, Host: certs.Host, CA: access.Trusted(base, certs.CA)}),
		access.Items(want, base, admin, users, certs.CA, pools.Unborn || saved.Restores.Recovering),
		backup.Build(want, &spec, saved, certs.Host),
		files.Build(&spec, built.files),
		monitor.Build(want, &spec, tls.Alerts(certs), backup.Alerts(want)),
		installation.Build(want, base),
		protection.Build(want, base, pools.Unborn),
	)
	metadata.Build(want, base, &spec)
	nodes.Annotate(base, &spec)
	nodes.Brake(base, &spec)
	effect, note := step.Sort(base, spec, pools.Moves), want.Note(saved.Restores)
	cluster, fits := finish(want, base, spec, note)

	// What would keep a pod from starting is only a warning while none has to.
	var toStart compose.Report
	toStart.Join(namespace.Check(look, want, base), nodes.CheckServiceAccount(look, want), tls.CheckTransport(look, want, base))
	rests := base.Serving() && base.Nodes.Current && !effect.Starts()
	risks := compose.Report{Warnings: network.Risks(want, outside)}
	hint := strings.Join(append([]string{""}, risks.Warnings...), " ")
	plan.Findings = append(health.Leaving(look, want, base).Findings, plan.Findings...)
	plan.Join(
		adopt.Compare(want, base, spec), fits, risks, power.Starting(want, base), boards.Report,
		installation.Check(look, want, base), monitor.Check(look, want, base), certs.Report, secrets.Check(look, want, secretsOf(want, base)), built.files.Report,
		storage.Check(look, want, base), toStart.WarningsIf(rests), health.CheckQuotas(look, want, base, rests),
	)
	var late compose.Report
	late.Join(health.Diagnose(look, want, base, hint), admin.Report, health.Progress(look, want, base, len(effect.Restarts) > 0, hint), saved.Report)
	doors := expose.Check(want, base)
	built.late, built.last, late.Findings, doors.Findings = late.Findings, slices.Concat(users.Findings, doors.Findings), nil, nil
	plan.Join(late, doors)

	memory := base.Memory
	if memory.Admin = admin.Memory; plan.Held {
		// The record goes on learning the admin's password, which the volumes need.
		record, _ := base.Record(look, want, nil, "", memory)
		plan.Prepared = append(plan.Prepared, record)
	}
	memory.Restores = saved.Restores
	record, seal := base.Record(look, want, pools.Shape, note, memory)
	plan.Items = slices.Concat(namespace.Build(want), []compose.Item{record, cluster}, items)
	built.floor, built.seal, built.edit = pools.Floor, seal, trial.Edit{Effect: effect, Spec: spec}
	if len(effect.Restarts) > 0 {
		built.edit.Plugins, built.edit.Crowded, built.edit.Policy = outside.Downloads, trial.Crowds(look, want, base, effect), network.TrialPolicy(want, outside)
	}
	return built
}

func status(look *compose.Request, want *model.Cluster, base *model.Baseline, result compose.Result, seal string) v1alpha1.ClusterStatus {
	s := v1alpha1.ClusterStatus{Summary: result.Summary, Seal: base.Previous.Seal}
	if health.Status(base, &s); !want.Identified() {
		return s
	}
	plans.Status(want, base, result.Applied, &s)
	// A spec that is refused or held says nothing of what runs.
	if result.Applied {
		s.Seal = seal
	} else if base.Applied != nil {
		want = want.With(base.Applied.Spec)
	}
	s.Endpoint = want.Endpoint()
	access.Status(look, want, base, &s, result)
	backup.Status(want, base, &s)
	dashboards.Status(want, &s)
	expose.Status(want, base, &s)
	sso.Status(want, expose.DashboardsURL(want, base), &s)
	return s
}

func accountsOf(want *model.Cluster, base *model.Baseline) []model.Account {
	return slices.Concat(access.Accounts(want), monitor.Accounts(want, base), backup.Accounts(want))
}

func secretsOf(want *model.Cluster, base *model.Baseline) []model.Secret {
	return slices.Concat(access.Secrets(want, accountsOf(want, base)), dashboards.Secrets(want), tls.Secrets(want), backup.Secrets(want), nodes.Secrets(want), settings.Secrets(want), sso.Secrets(want))
}

func breachesOf(c *model.Cluster) model.Breaches {
	return slices.Concat(namespace.Breaches(c), nodes.Breaches(c), storage.Breaches(c), settings.Breaches(c), plugins.Breaches(c), tls.Breaches(c), backup.Breaches(c), dashboards.Breaches(c), expose.Breaches(c), metadata.Breaches(c))
}
