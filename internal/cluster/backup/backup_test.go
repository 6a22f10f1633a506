package backup_test

import (
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{snapshots: {bucket: backups}}":                                                    "spec.snapshots.credentialsSecret.name: is required",
		"{snapshots: {schedule: '@daily'}}":                                                 "spec.snapshots.bucket: is required",
		"{snapshots: {bucket: backups, credentialsSecret: {name: a.b}}}":                    "spec.snapshots.credentialsSecret.name: no dots",
		"{snapshots: {bucket: backups, credentialsSecret: {name: a}, schedule: nightly}}":   "spec.snapshots.schedule: five cron fields",
		"{snapshots: {bucket: backups, credentialsSecret: {name: a}, keep: 3}}":             "spec.snapshots.schedule: is needed for keep",
		"{snapshots: {bucket: backups, credentialsSecret: {name: a}, endpoint: s3.a.test}}": `spec.snapshots.endpoint: write it as "https://s3.a.test"`,
		"{restore: {credentialsSecret: {name: a}}}":                                         "spec.restore.bucket: is required",
	})
}

const portable = "shard_path_type: FIXED, server_side_encryption_type: bucket_default"

func TestAnEncryptionTypeIsGivenOnlyToVersionsThatKnowIt(t *testing.T) {
	p := shop.Offline(t).Create(shop.XR("{version: 3.0.0, " + shop.Snapshots + "}")).Reconcile()
	object.Equal(t, shop.At(p, "cluster", "spec.general.snapshotRepositories.0.settings.server_side_encryption_type"), "null")
}

func TestATeamCanTurnOffOnlyTheSnapshotsOfThePlatformsDefaults(t *testing.T) {
	const off = "{snapshots: {enabled: false}}"
	p := shop.Offline(t).WithInput("defaults: {"+shop.Scheduled+"}").Create(shop.Claim(off)).Reconcile().ExpectKeys("cluster", "record")
	object.Equal(t, []any{shop.At(p, "cluster", "spec.general.snapshotRepositories"), shop.At(p, "cluster", "spec.general.pluginsList"), p.Status().SnapshotRepository}, "[null, null, '']")
	object.Equal(t, p.Edit("{snapshots: null}").Reconcile().Composed("snapshot-schedule") != nil, "true")

	shop.Offline(t).WithInput("fixed: {" + shop.Scheduled + "}").Create(shop.Claim(off)).ExpectRefused("spec.snapshots.enabled: the platform fixes")
	shop.Offline(t).WithInput("defaults: " + off).Create(shop.Claim("{" + shop.Scheduled + "}")).ExpectRefused("spec.snapshots.enabled: would do nothing")
	shop.Offline(t).Create(shop.Claim("{snapshots: {recover: true}}")).ExpectRefused("spec.snapshots.bucket: is required")
}

func TestNodesTakeTheIAMRoleOfTheirServiceAccount(t *testing.T) {
	const role, token = "arn:aws:iam::111122223333:role/shop-search", "/usr/share/opensearch/config/aws-identity/token"
	account := object.New("v1", "ServiceAccount", "shop/nodes", "")
	p := shop.Live(t).Add(account).Create(shop.XR("{serviceAccountName: nodes, snapshots: {bucket: backups}}")).Run().ExpectReady()
	identity := func() any {
		settings := object.As[map[string]string](shop.At(p, "cluster", "spec.general.additionalConfig"))
		return []any{settings["s3.client.default.identity_token_file"], shop.Env(p), shop.At(p, "cluster", "spec.general.additionalVolumes")}
	}
	object.Equal(t, identity(), "['', null, null]")

	want := "[" + token + ", [{name: AWS_ROLE_ARN, value: '" + role + "'}, {name: AWS_WEB_IDENTITY_TOKEN_FILE, value: " + token + `}],
		[{name: aws-identity, path: /usr/share/opensearch/config/aws-identity, projected: {sources: [{serviceAccountToken: {audience: sts.amazonaws.com, path: token}}]}}]]`
	p.Add(object.Patch(account, "metadata: {annotations: {eks.amazonaws.com/role-arn: '"+role+"'}}")).Run().ExpectReady()
	object.Equal(t, identity(), want)
	p.Delete("ServiceAccount shop/nodes").Run().ExpectReady().ExpectWarning("ServiceAccount shop/nodes")
	object.Equal(t, identity(), want)
}

func TestAStoreThatCannotBeWrittenToIsAWarningUntilItCan(t *testing.T) {
	p := shop.Running(t, "{"+shop.Snapshots+"}")
	p.Steps.Sight.Store = "The specified bucket does not exist"
	p.Run().ExpectReady().ExpectWarning("written to bucket backups: The specified bucket does not exist")
	p.Steps.Sight.Store = "Access Denied"
	p.Edit("{snapshots: {bucket: other}}").Run().ExpectWarning("written to bucket other: Access Denied")
	object.Equal(t, p.Edit("{snapshots: {enabled: false}}").Run().ExpectReady().Status().Warnings, "null")
}

func TestRepositoriesAlwaysHaveARegionAndAnEndpoint(t *testing.T) {
	for fields, want := range map[string]string{
		"{}":                  `{endpoint: "https://s3.us-east-1.amazonaws.com", region: us-east-1, path_style_access: "false"`,
		"{region: eu-west-1}": `{endpoint: "https://s3.eu-west-1.amazonaws.com", region: eu-west-1, path_style_access: "false"`,
		"{endpoint: 'https://s3.ap-south-1.amazonaws.com'}": `{endpoint: "https://s3.ap-south-1.amazonaws.com", region: ap-south-1, path_style_access: "false"`,
		"{endpoint: 'http://minio:9000'}":                   `{endpoint: "http://minio:9000", region: us-east-1, path_style_access: "true"`,
	} {
		p := shop.Offline(t).Create(shop.XR("{" + shop.Snapshots + "}")).Edit("snapshots: " + fields).Reconcile()
		object.Equal(t, shop.At(p, "cluster", "spec.general.snapshotRepositories.0.settings"), want+", bucket: backups, base_path: shop/search, "+portable+"}")
	}
}

func TestARestoreWithItsOwnKeysGetsItsOwnClient(t *testing.T) {
	p := shop.Offline(t).Create(shop.XR("{" + shop.Snapshots + ", restore: {bucket: old, credentialsSecret: {name: old}}}")).Reconcile()
	object.Equal(t, shop.At(p, "cluster", "spec.general.keystore.1"), "{secret: {name: old}, keyMappings: {accessKey: s3.client.restore.access_key, secretKey: s3.client.restore.secret_key}}")
	object.Equal(t, shop.At(p, "cluster", "spec.general.snapshotRepositories.1.settings"), `{bucket: old, base_path: shop/search, client: restore,
		readonly: "true", endpoint: "https://s3.us-east-1.amazonaws.com", region: us-east-1, path_style_access: "false", `+portable+"}")

	first := shop.At(p, "cluster", "spec.general.snapshotRepositories.1.name")
	if shop.At(p.Edit("restore: {basePath: other}").Reconcile(), "cluster", "spec.general.snapshotRepositories.1.name") == first {
		t.Error("two locations share a repository's name")
	}
}

func TestTheScheduleShowsInStatus(t *testing.T) {
	p := shop.Running(t, "{"+shop.Scheduled+"}")
	object.Patch(p.Composed("snapshot-schedule"), "status: {lastScheduleTime: '2026-01-02T02:00:00Z', lastSuccessfulTime: '2026-01-02T02:05:00Z'}")
	object.Equal(t, []any{p.Settle().Status().LastSnapshotTime, p.Status().Warnings}, "['2026-01-02T02:05:00Z', null]")

	object.Patch(p.Composed("snapshot-schedule"), "status: {lastScheduleTime: '2026-01-03T02:00:00Z', active: [{name: job}]}")
	object.Equal(t, p.Settle().Status().Warnings, "null")
	object.Patch(p.Composed("snapshot-schedule"), "status: {active: null}")
	p.Add(object.New("v1", "Pod", "shop/job", `{metadata: {labels: {app.kubernetes.io/name: opensearch-snapshot, app.kubernetes.io/instance: search}},
		status: {containerStatuses: [{name: snapshot, state: {terminated: {message: '{"outcome": "failed", "message": "another cluster wrote here"}'}}}]}}`))
	p.Settle().ExpectReady().ExpectWarning("due at 2026-01-03T02:00:00Z failed: another cluster wrote here")
}

func TestAJobVerifiesANameThatASuppliedCertificateHas(t *testing.T) {
	p := shop.Live(t).Add(standin.CA.Named("search", "*.example.com").Secret("shop/server"), standin.CA.Named("admin").Secret("shop/admin"))
	p.Create(shop.XR("{" + shop.Scheduled + ", " + shop.OwnTLS + "}")).Run().ExpectReady()
	object.Equal(t, shop.At(p, "snapshot-schedule", "spec.jobTemplate.spec.template.spec.containers.0.env.1"), "{name: OPENSEARCH_HOST, value: search.example.com}")
}

func TestASnapshotThatHangsIsAWarning(t *testing.T) {
	p := shop.Running(t, "{"+shop.Scheduled+"}")
	for started, hangs := range map[string]bool{"2026-01-02T02:00:00Z": false, "2026-01-11T02:00:00Z": true} {
		object.Patch(p.Composed("snapshot-schedule"), "status: {active: [{name: a}], lastSuccessfulTime: '2026-01-01T02:05:00Z', lastScheduleTime: '"+started+"'}")
		if warnings := strings.Join(p.Run().ExpectReady().Status().Warnings, " "); strings.Contains(warnings, "due at 2026-01-02T02:00:00Z") != hangs {
			t.Errorf("with a run that started at %s, got %q", started, warnings)
		}
	}
}

func TestAnUpgradeWaitsForASnapshot(t *testing.T) {
	p := shop.Running(t, "{version: 3.3.0, "+shop.Snapshots+"}")
	p.Steps.Reports = map[string]report.Report{"snapshot": {}}
	p.Edit("{version: 3.5.0, snapshots: {repository: later}}").Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonSnapshotting)
	object.Equal(t, object.At(p.Job("snapshot"), "spec.template.spec.containers.0.args"), "[--repository=snapshots, --series=before-3.5.0]")
	p.Steps.Reports["snapshot"] = report.Report{Outcome: report.Failed, Message: "index orders: primary shard is not allocated"}
	p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSnapshotFailed, "index orders", "skipSnapshot")
	object.Equal(t, shop.At(p, "cluster", "spec.general.version"), "3.3.0")
	p.Edit("{skipSnapshot: true}").Run().Expect(v1alpha1.PhaseReady, v1alpha1.ReasonAvailable, "3.5.0")

	p.Edit("{skipSnapshot: null, settings: {a.b: c}}").Run().ExpectReady()
	p.Steps.Reports = nil
	p.Edit("{version: 3.6.0}").Run().Expect(v1alpha1.PhaseReady, v1alpha1.ReasonAvailable, "3.6.0")
	shop.Running(t, "{}").Edit("{version: 3.6.0, "+shop.Snapshots+"}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSnapshotFailed, "Set version back to 3.5.0")
}

func TestNoJobGetsASidecar(t *testing.T) {
	p := shop.Running(t, "{"+shop.Scheduled+"}")
	for key, path := range map[string]string{
		"cluster": "spec.security.config.updateJob.labels", "watch-1": "spec.template.metadata.labels", "snapshot-schedule": "spec.jobTemplate.spec.template.metadata.labels",
	} {
		object.Equal(t, object.As[map[string]string](shop.At(p, key, path))["sidecar.istio.io/inject"], "'false'")
	}
}

func TestAPlatformsBasePathIsAPrefix(t *testing.T) {
	for _, layer := range []string{"defaults", "fixed"} {
		p := shop.Offline(t).WithInput(layer + ": {snapshots: {basePath: prod}}").Create(shop.Claim("{" + shop.Snapshots + "}")).Reconcile()
		object.Equal(t, []any{shop.At(p, "cluster", "spec.general.snapshotRepositories.0.settings.base_path"), p.Status().Warnings}, "[prod/shop/search, null]")
		object.Equal(t, p.Edit("{restore: {basePath: prod/shop/earlier}}").Call().Problems(), "null")
		p.Edit("{restore: {basePath: prod/bank/search}}").ExpectRefused("spec.restore.basePath: is not under prod/shop/")
	}
}

func TestANamespaceThatIsNamedLikeThePrefixGainsNothing(t *testing.T) {
	shop.Offline(t).WithInput("defaults: {snapshots: {basePath: shop}}").Create(shop.Claim("{" + shop.Snapshots + ", restore: {basePath: shop/bank/search}}")).
		ExpectRefused("spec.restore.basePath: is not under shop/shop/")
}
