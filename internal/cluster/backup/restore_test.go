package backup_test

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

const recovers = "snapshots: {bucket: backups, credentialsSecret: {name: s3}, schedule: '0 2 * * *', recover: true}"

var (
	running   = report.Report{}
	succeeded = report.Report{Outcome: report.Done, Message: "scheduled-1"}
)

// reports sets what the Restore step says from now on.
func reports(p *sim.Plane, result report.Report) *sim.Plane {
	p.Steps.Reports = map[string]report.Report{"restore": result}
	return p
}

func restoreArgs(p *sim.Plane) []string {
	return object.As[[]string](object.At(p.Job("restore"), "spec.template.spec.containers.0.args"))[1:]
}

func loseVolumes(p *sim.Plane) *sim.Plane {
	return p.DeleteXR().Delete("PersistentVolumeClaim shop/data-search-nodes-0", "PersistentVolumeClaim shop/data-search-nodes-1", "PersistentVolumeClaim shop/data-search-nodes-2")
}

// restored leaves any later restore running, so that the cluster would not be Ready.
func restored(t *testing.T) *sim.Plane {
	t.Helper()
	p := reports(shop.Live(t), running).Create(shop.XR("{" + shop.Scheduled + ", restore: {}}")).Settle()
	if p.Job("restore") != nil {
		t.Error("the restore started before the cluster did")
	}
	p.Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonRestoring)
	object.Equal(t, shop.At(p, "snapshot-schedule", "spec.suspend"), "true")
	object.Equal(t, shop.At(reports(p, succeeded).Run().ExpectReady(), "snapshot-schedule", "spec.suspend"), "false")
	object.Equal(t, p.Status().Warnings, "null")
	return reports(p, running)
}

func TestARestoreRunsOnce(t *testing.T) {
	for name, change := range map[string]func(*sim.Plane){
		"nothing changes":       func(*sim.Plane) {},
		"its fields are edited": func(p *sim.Plane) { p.Edit("restore: {snapshot: other}").Run().ExpectWarning("runs only once") },
		"it is removed and added": func(p *sim.Plane) {
			p.Edit("restore: null").Run().Edit("restore: {}").Run().ExpectWarning("has run on these volumes before")
		},
		"the cluster is re-created": func(p *sim.Plane) { p.DeleteXR().Create(shop.XR("{" + shop.Scheduled + ", restore: {}}")) },
		"the record is deleted": func(p *sim.Plane) {
			p.Delete("Secret shop/search-record").Settle().ExpectReady().DeleteXR().Create(shop.XR("{" + shop.Scheduled + ", restore: {}}"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := restored(t)
			change(p)
			if journal := p.Run().ExpectReady().Composed("cluster").GetAnnotations()[v1alpha1.Group+"/steps"]; strings.Contains(journal, "step_restore") {
				t.Errorf("its user is still there: %s", journal)
			}
		})
	}
}

func TestARestoreRunsAgainForAnotherSnapshotOrPrefixOrNewVolumes(t *testing.T) {
	for fields, want := range map[string]string{"{snapshot: other}": "[--snapshot=other, --indices=*, --prefix=]", "{prefix: old-}": "[--snapshot=latest, --indices=*, --prefix=old-]"} {
		p := restored(t).Edit("restore: null").Run()
		p.Watch = func() { object.Equal(t, p.Status().Ready, "false") }
		object.Equal(t, restoreArgs(p.Edit("restore: "+fields).Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonRestoring)), want)
	}
	loseVolumes(restored(t)).Create(shop.XR("{"+shop.Scheduled+", restore: {}}")).Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonRestoring)
}

func TestAFailedRestoreSaysWhyAndIsRetriedByAnEdit(t *testing.T) {
	p := reports(shop.Running(t, "{"+shop.Snapshots+"}"), report.Report{Outcome: report.Failed, Message: "the repository has no snapshot wrong"})
	p.Edit("restore: {snapshot: wrong}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonRestoreFailed, "has no snapshot wrong")
	reports(p, running).Edit("restore: {snapshot: right}").Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonRestoring)
	object.Equal(t, restoreArgs(p)[0], "--snapshot=right")
}

func TestAFailedRestoreGivesWayToTheRestartThatItsNextTryWaitsFor(t *testing.T) {
	p := reports(shop.Live(t), report.Report{Outcome: report.Failed, Message: "Access Denied"}).Create(shop.XR("{" + recovers + "}")).Run()
	p.Edit("{heap: 40%}").Work()
	// A Job that has failed expires.
	p.Delete("Job "+object.ID(p.Job("restore"))).Work().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonNodesStarting, "restarting")
	p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonRestoreFailed, "Access Denied")
}

func TestNothingReachesANewClusterUntilItHasRecovered(t *testing.T) {
	p := reports(shop.Live(t), report.Report{Outcome: report.Failed, Message: "Access Denied"}).Add(object.Secret("shop/mine", "password", "known"))
	p.Watch = func() {
		journal := object.As[map[string]string](shop.At(p, "cluster", "metadata.annotations"))[v1alpha1.Group+"/steps"]
		secrets := slices.ContainsFunc(p.Keys(), func(key string) bool { return strings.HasPrefix(key, "connection") })
		details := p.Response.GetDesired().GetComposite().GetConnectionDetails()
		if p.Status().Ready || secrets || len(details) > 0 || strings.Contains(journal, "search-app") ||
			shop.At(p, "snapshot-schedule", "spec.suspend") == false || object.As[int](shop.At(p, "cluster", "spec.dashboards.replicas")) > 0 {
			t.Fatalf("before the recovery there are %q, and the status is %+v", p.Keys(), p.Status())
		}
	}
	claim := shop.Claim("{" + recovers + ", dashboards: {enabled: true}, users: [{name: app, indices: [a], passwordSecret: {name: mine}}]}")
	p.Create(claim).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonRestoreFailed, "Access Denied", "set snapshots.recover to false")
	object.Equal(t, restoreArgs(p), "[--recover]")

	// Nor after a refused edit, the loss of the record or the cluster, or a new claim on those volumes.
	p.Edit("{misspelt: true}").Run().Edit("{misspelt: null}").Delete("Secret shop/search-record").Run().Delete("OpenSearchCluster shop/search").Run()
	reports(p, running).DeleteXR().Create(claim).Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonRestoring)

	p.Watch = nil
	reports(p, succeeded).Run().ExpectReady()
	object.Equal(t, []any{p.Status().Users[0].Ready, shop.At(p, "snapshot-schedule", "spec.suspend"), shop.At(p, "cluster", "spec.dashboards.replicas"), p.Status().RecoveredFrom}, "[true, false, 1, scheduled-1]")
}

func TestOnlyAClusterWithNoVolumesRecovers(t *testing.T) {
	p := reports(shop.Running(t, "{"+shop.Scheduled+"}"), running).Edit("{" + recovers + "}").Run().ExpectReady()
	shop.Forge(p, "record.json", `"formed":true`, `"recovering":true`).Run().ExpectReady()
	p.DeleteXR().Create(shop.XR("{" + recovers + "}")).Run().ExpectReady()
	loseVolumes(p).Create(shop.XR("{"+recovers+"}")).Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonRestoring)
	p.Edit("{snapshots: {recover: false}}").Run().ExpectReady()
}

func TestARestoreInTheSpecRunsOnlyIfThereWasNothingToRecover(t *testing.T) {
	const spec = "{" + recovers + ", restore: {basePath: shop/seed}}"
	for found, restores := range map[string]bool{"scheduled-1": false, "": true} {
		p, ran := reports(shop.Live(t), report.Report{Outcome: report.Done, Message: found}), false
		p.Watch = func() { ran = ran || p.Job("restore") != nil && restoreArgs(p)[0] != "--recover" }
		if warnings := p.Create(shop.XR(spec)).Run().ExpectReady().Status().Warnings; ran != restores || (len(warnings) == 0) != restores {
			t.Errorf("after %q it ran: %t, with the warnings %q", found, ran, warnings)
		}
	}
}

func TestAPathThatIsCorrectedInAHeldEditIsStillRecovered(t *testing.T) {
	p := reports(shop.Live(t), report.Report{Outcome: report.Done}).Create(shop.XR("{" + recovers + "}")).Edit("{snapshots: {basePath: shop/typo}}").Settle().Step()
	p.Edit("{snapshots: {basePath: shop/search}, image: {pullSecrets: [late]}}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSecretMissing)
	reports(p, running).Edit("{image: null}").Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonRestoring)
	object.Equal(t, reports(p, report.Report{Outcome: report.Done}).Run().ExpectReady().Status().RecoveredFrom, "nothing")
}

func TestAClusterThatHasYetToRecoverIsUpgradedWithNoSnapshot(t *testing.T) {
	p := reports(shop.Live(t), report.Report{Outcome: report.Failed, Message: "its version is too new"}).Create(shop.XR("{version: 3.3.0, " + recovers + "}")).Run()
	p.Steps.Reports["snapshot"] = running
	object.Equal(t, p.Edit("{version: 3.5.0}").Run().Status().Version, "3.5.0")
}
