package cluster

import (
	"cmp"
	"maps"
	"slices"

	"github.com/functionopensearch/function-opensearch/internal/cluster/access"
	"github.com/functionopensearch/function-opensearch/internal/cluster/backup"
	"github.com/functionopensearch/function-opensearch/internal/cluster/dashboards"
	"github.com/functionopensearch/function-opensearch/internal/cluster/files"
	"github.com/functionopensearch/function-opensearch/internal/cluster/health"
	"github.com/functionopensearch/function-opensearch/internal/cluster/indices"
	"github.com/functionopensearch/function-opensearch/internal/cluster/metadata"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/nodes"
	"github.com/functionopensearch/function-opensearch/internal/cluster/placement"
	"github.com/functionopensearch/function-opensearch/internal/cluster/repair"
	"github.com/functionopensearch/function-opensearch/internal/cluster/sso"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/cluster/tls"
	"github.com/functionopensearch/function-opensearch/internal/cluster/trial"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// runSteps holds an edit for the steps that come before it, and looks after what runs.
// That upkeep follows the spec that was last applied, so it goes on whatever becomes of the edit.
func runSteps(look *compose.Request, want *model.Cluster, base *model.Baseline, built assembly, plan *compose.Plan) {
	steps := step.Open(look, want, base)
	// With a broken input, which says nothing sound of the image or the domain, the Jobs stay as they are.
	if len(look.Problems) == 0 && base.Applied != nil && steps.Possible() {
		lookAfter(look, steps, want, base, built, plan)
		plan.Upkeep, plan.Eager = steps.Items, steps.Moved()
	} else {
		plan.Findings = append(plan.Findings, built.late...)
	}
	plan.Findings = append(plan.Findings, built.last...)
	if len(plan.Problems) == 0 && !plan.Held && !look.Live() {
		steps.Items[nodes.KeyBudget], _ = nodes.Budget(want, base, false)
		plan.Upkeep = steps.Items
	}

	i := slices.IndexFunc(plan.Items, func(item compose.Item) bool { return item.Key == model.KeyCluster })
	if i < 0 {
		return
	}
	// With no edit to hold, only the nodes wait.
	if plan.Held && base.Cluster != nil && base.Unedited(want) {
		plan.Held, plan.Items[i].Deferred = false, true
	}
	if base.Gone() {
		steps.Journal = model.Journal{}
	}
	if !plan.Held {
		steps.Journal.Floor = cmp.Or(built.floor, steps.Journal.Floor)
	}
	plan.Items[i].Amended = steps.Annotations()
}

// upkept is the cluster that runs. A team can have its volumes kept even while the rest of its spec is refused or held.
func upkept(look *compose.Request, want *model.Cluster, base *model.Baseline) *model.Cluster {
	runs := base.Runs(look, want)
	if runs.DeletesVolumes() && !want.DeletesVolumes() && !model.IsTrue(want.Input.Fixed.Storage.DeleteWithCluster) {
		runs.Spec.Storage.DeleteWithCluster = nil
	}
	return runs
}

func lookAfter(look *compose.Request, steps *step.Steps, want *model.Cluster, base *model.Baseline, built assembly, plan *compose.Plan) {
	runs := upkept(look, want, base)
	steps.Served = tls.Read(look, runs, base).Served

	// An edit that restarts nodes is tried, then a drain makes way for it, and its snapshot comes last, to be fresh.
	restarts := len(built.edit.Restarts) > 0
	accepted := len(plan.Problems) == 0 && !plan.Held && (!restarts && !base.Shrinking(runs) || !look.Obstacles(*plan).Held)
	if restarts && accepted {
		plan.Join(files.Inspect(steps, runs, base, built.files))
	}
	if restarts && accepted && !plan.Held {
		plan.Join(trial.Run(steps, want, base, built.edit))
	}
	plan.Join(nodes.Drain(look, steps, runs, base, nodes.Edit{Applies: accepted && !plan.Held, Restarts: restarts}))
	if restarts && accepted && !plan.Held {
		plan.Join(backup.BeforeUpgrade(steps, want, runs, base))
	}
	plan.Join(repair.Correct(steps, runs, base), repair.Replace(look, steps, runs, base), compose.Report{Findings: built.late})

	// Until there is a node, its event would only come with all the others.
	if base.Nodes.Ready > 0 || base.MayHoldData() {
		steps.Items.Put(step.Passwords(look, runs))
	}
	restoring := backup.Due(runs, base.Memory.Restores)
	orders := []step.Orders{sso.Orders(look, runs, access.RoleFor), indices.Orders(runs, restoring), dashboards.Orders(runs), placement.Orders(runs), nodes.Orders(runs)}
	plan.Join(access.Configure(look, steps, runs, base, access.Setup{StepUsers: step.Users(runs, restoring), Accounts: accountsOf(runs, base), Orders: orders}))
	plan.Join(backup.Restore(steps, runs, base), metadata.Mark(look, steps, runs, base))
	recovering, seen := health.Watch(steps, runs, base, backup.Repository(runs))
	budget, closed := nodes.Budget(runs, base, recovering)
	if plan.Join(seen, closed); base.MayHoldData() {
		steps.Items[nodes.KeyBudget] = budget
	}

	despite := plan.Meanwhile
	plan.Meanwhile = func() compose.Overrides {
		overrides := logins(look, runs, base, steps.Served.CA)
		overrides.Put(compose.Item{Key: model.KeyCluster, Ref: runs.ClusterRef(), Deferred: true, Amended: steps.Annotations(), Unready: !base.Serving()})
		maps.Copy(overrides, despite())
		return overrides
	}
}

// logins go on following their Secrets while an edit is held, or the steps that it waits for could be shut out.
func logins(look *compose.Request, runs *model.Cluster, base *model.Baseline, ca []byte) compose.Overrides {
	overrides := compose.Overrides{}
	for key := range base.Composed {
		if access.Owns(key) && base.Composed[key].Annotation(compose.OwnerAnnotation) != "" {
			overrides[key] = nil
		}
	}
	admin, users, memory := access.CheckAdmin(look, runs, base), access.Check(look, runs, base, accountsOf(runs, base)), base.Memory
	memory.Admin = admin.Memory
	record, _ := base.Record(look, runs, nil, "", memory)
	overrides.Put(append(access.Items(runs, base, admin, users, ca, !base.MayHoldData() || base.Memory.Recovering), record)...)
	return overrides
}
