package access_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/access"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{users: [{name: admin, indices: [a]}]}":                      "spec.users[0].name: reserved",
		"{users: [{name: a, indices: [a]}, {name: a, indices: [b]}]}": "spec.users[1].name: used twice",
		"{users: [{name: a, indices: [.opendistro_security]}]}":       "spec.users[0].indices[0]: does not start with a dot",
	})
}

func TestRetainedVolumesRefuseAnotherPassword(t *testing.T) {
	p := shop.Running(t, "{}")
	old := standin.GeneratedPassword(p.Composed("cluster"))
	p.DeleteXR().Add(object.Secret("shop/mine", "username", "admin", "password", "new")).Create(shop.XR("{adminCredentialsSecret: {name: mine}}"))
	p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSecretInvalid, "retained volumes do not accept", "Secret shop/search-record").ExpectKeys("record")
	p.Add(object.Secret("shop/mine", "username", "admin", "password", old)).Run().ExpectReady()
}

func TestTheConnectionSecretHasTheBindingLayoutAndFollowsRotation(t *testing.T) {
	p := shop.Live(t).Add(object.Secret("shop/mine", "username", "admin", "password", "first")).Create(shop.Claim("{adminCredentialsSecret: {name: mine}}")).Run()
	want := map[string]string{
		"type": "opensearch", "host": "search.shop.svc.cluster.local", "port": "9200", "uri": "https://search.shop.svc.cluster.local:9200",
		"username": "admin", "password": "first", "ca.crt": standin.CA.PEM(),
	}
	check := func() {
		t.Helper()
		details := map[string]string{}
		for key, value := range p.Response.GetDesired().GetComposite().GetConnectionDetails() {
			details[key] = string(value)
		}
		if diff := cmp.Diff([]any{want, want}, []any{object.Data(p.Get("Secret shop/" + p.Status().Binding.Name)), details}); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
	check()

	next := pki.NewCA("next")
	p.Add(object.Secret("shop/mine", "username", "admin", "password", "second"), next.Named("search").Secret("shop/search-http-cert", "ca.crt", next.PEM()+next.Key())).Run()
	want["password"], want["ca.crt"] = "second", next.PEM()
	check()

	p.Delete("Secret shop/mine", "Secret shop/search-http-cert").Settle()
	check()
}

func TestAUsersPasswordIsGeneratedOnceOrSupplied(t *testing.T) {
	p := shop.Running(t, "{users: [{name: a, indices: [x]}, {name: b, indices: [x]}]}")
	password := func(user string) string { return object.Data(p.Composed("connection-" + user))["password"] }
	first := password("a")
	if len(first) != 32 || first == password("b") {
		t.Errorf("got passwords %q and %q", first, password("b"))
	}

	p.Edit("{users: [{name: b, indices: [x], passwordSecret: {name: mine, key: b}}, {name: a, indices: [z], access: manage}]}")
	p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSecretMissing, "spec.users[0].passwordSecret")
	p.Add(object.Secret("shop/mine", "b", "supplied")).Run().ExpectReady()
	object.Equal(t, []string{password("a"), password("b")}, "['"+first+"', supplied]")

	p.Edit("{users: []}").Run().ExpectKeys("cluster", "connection", "operator-usage", "record")
}

// configured lists the users that a Configure Job is given.
func configured(p *sim.Plane) (names []string) {
	for _, arg := range object.As[[]string](object.At(p.Job("configure"), "spec.template.spec.containers.0.args")) {
		if text, found := strings.CutPrefix(arg, "--user="); found {
			names = append(names, object.As[setup.User](object.Value(text)).Name)
		}
	}
	return names
}

func TestARefusedPasswordIsNamedAndNotGivenOut(t *testing.T) {
	p := shop.Live(t).Add(object.Secret("shop/mine", "password", "strong"))
	p.Create(shop.XR("{users: [{name: a, indices: [x], passwordSecret: {name: mine}}, {name: b, indices: [x]}]}")).Run().ExpectReady()
	p.Steps.Reports = map[string]report.Report{"configure": {Outcome: report.Failed, Message: "user search-a has a weak password", Written: true, Refused: []int{3}}}
	p.Add(object.Secret("shop/mine", "password", "weak")).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonConfigureFailed, "weak password")
	object.Equal(t, []any{p.Status().Users, object.Data(p.Composed("connection-a"))["password"], p.Jobs()}, `[[
		{name: a, secret: search-a-connection, ready: false, message: user search-a has a weak password}, {name: b, secret: search-b-connection, ready: true}], strong, [configure, watch]]`)

	p.Steps.Reports = nil
	p.Add(object.Secret("shop/mine", "password", "stronger")).Run().ExpectReady()
	object.Equal(t, object.Data(p.Composed("connection-a"))["password"], "stronger")
}

func TestARefusedFirstPasswordGivesWayToAGeneratedOne(t *testing.T) {
	p := shop.Live(t).Add(object.Secret("shop/mine", "password", "weak"))
	p.Steps.Reports = map[string]report.Report{"configure": {Outcome: report.Failed, Written: true, Refused: []int{3}}}
	object.Equal(t, p.Create(shop.XR("{users: [{name: a, indices: [x], passwordSecret: {name: mine}}]}")).Run().Composed("connection-a"), "null")
	p.Steps.Reports = nil
	object.Equal(t, len(object.Data(p.Edit("{users: [{name: a, indices: [x]}]}").Run().ExpectReady().Composed("connection-a"))["password"]), "32")
}

func TestAPasswordThatWasWrittenIsGivenOutWhateverElseFailed(t *testing.T) {
	p := shop.Live(t).Add(object.Secret("shop/mine", "password", "first")).Create(shop.XR("{users: [{name: a, indices: [x], passwordSecret: {name: mine}}]}")).Run()
	p.Steps.Reports = map[string]report.Report{"configure": {Outcome: report.Failed, Message: "user admin cannot log in", Written: true}}
	p.Add(object.Secret("shop/mine", "password", "second")).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonConfigureFailed)
	object.Equal(t, object.Data(p.Composed("connection-a"))["password"], "second")
}

func TestTheOperatorKeepsAUserOfTheFirstReleaseUntilConfigureHasIt(t *testing.T) {
	p := shop.Live(t)
	p.Steps.Reports = map[string]report.Report{"configure": {}}
	p.Create(shop.XR("{users: [{name: a, indices: [x]}]}")).Run()
	for key, kind := range map[string]string{"user-a": "OpensearchUser", "role-a": "OpensearchRole", "binding-a": "OpensearchUserRoleBinding"} {
		spec := map[string]string{"user-a": ", passwordFrom: {name: search-a-connection, key: password}", "binding-a": ", roles: [search-a], users: [search-a]"}[key]
		p.Observe(key, object.New("opensearch.org/v1", kind, "shop/search-a", "{metadata: {annotations: {%s: %q}}, spec: {opensearchCluster: {name: search}%s}}",
			compose.OwnerAnnotation, p.Composed("cluster").GetAnnotations()[compose.OwnerAnnotation], spec))
	}
	first := p.Run().Job("configure")
	p.ExpectKeys("binding-a", "cluster", first.GetName()[len("search-"):], "connection", "connection-a", "operator-usage", "record", "role-a", "user-a")
	if !strings.Contains(object.Text(first, "spec.template.spec.containers.0.args.3"), `"inherited":true`) {
		t.Error("Configure may not take the user over")
	}
	p.Steps.Reports = nil
	p.Run().ExpectReady().ExpectKeys("cluster", "connection", "connection-a", "operator-usage", "record")
}

func TestAPatternThatCouldChangeOpenSearchsOwnIndicesSparesThem(t *testing.T) {
	const spared = `/(?!\.(?!ds-)|security-auditlog-)`
	for pattern, want := range map[string]string{
		"orders*": "orders*", "security": "security", "security-events-*": "security-events-*",
		"*": spared + ".*/", "*-2026.01": spared + `.*-2026\.01/`, "sec*": spared + "sec.*/", "security-auditlog-1": spared + "security-auditlog-1/",
	} {
		want := object.Must(json.Marshal([]string{pattern, want}))
		users := []v1alpha1.User{{Name: "a", Access: v1alpha1.AccessWrite, Indices: []v1alpha1.IndexPattern{v1alpha1.IndexPattern(pattern)}}}
		role := access.Accounts(&model.Cluster{Spec: v1alpha1.ClusterSpec{Users: users}})[0].Role
		object.Equal(t, []string{role.Indices[0].Patterns[0], role.Indices[1].Patterns[0]}, string(want))
	}
}

func TestAHeldEditLeavesConnectionsAsTheyWork(t *testing.T) {
	p := shop.Running(t, "{users: [{name: a, indices: [x]}]}")
	state := func() []any {
		return []any{object.Data(p.Composed("connection")), object.Data(p.Composed("connection-a"))}
	}
	before := state()
	p.Add(pki.NewCA("next").Named("search").Secret("shop/server"), object.Secret("shop/mine", "username", "admin", "password", "next"))
	p.Edit("{adminCredentialsSecret: {name: mine}, "+shop.OwnTLS+"}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSecretMissing)
	if diff := cmp.Diff(before, state()); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}
}

func TestUsersAreWrittenOnlyOnceEveryNodeIsUpAndTheLoginsAreUploaded(t *testing.T) {
	p := shop.Starting(t, "{users: [{name: a, indices: [x]}]}")
	for p.Job("configure") == nil {
		p.Step()
	}
	object.Equal(t, []any{p.Status().AvailableNodes, object.At(p.Get("Job shop/search-securityconfig-update"), "status.active")}, "[3, 0]")
	p.Run().ExpectReady()
}

func TestAUserIsRemovedWhileANodeIsDownAndAllAreCheckedWhenItIsBack(t *testing.T) {
	p := shop.Running(t, "{users: [{name: a, indices: [x]}, {name: b, indices: [x]}]}")
	lastArg := func() any { return object.At(p.Job("configure"), "spec.template.spec.containers.0.args.5") }
	object.Patch(p.Get("StatefulSet shop/search-nodes"), "status: {readyReplicas: 2}")
	p.Edit("{users: [{name: b, indices: [x]}]}").Settle()
	object.Equal(t, []any{configured(p), lastArg()}, "[[step_drain, step_snapshot, step_watch, search-b], --thorough=false]")
	object.Patch(p.Work().Get("StatefulSet shop/search-nodes"), "status: {readyReplicas: 3}")
	p.Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonConfiguring)
	object.Equal(t, lastArg(), "--thorough=true")
}

func TestAnEditOfAUserIsNotReadyUntilOpenSearchHasIt(t *testing.T) {
	for _, users := range []string{"[]", "[{name: a, indices: [z]}]", "[{name: a, indices: [x], access: write}]"} {
		p := shop.Running(t, "{users: [{name: a, indices: [x]}]}")
		p.Watch = func() { p.Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonConfiguring) }
		p.Edit("users: " + users).Settle()
	}
}

func TestANewAdminPasswordIsGivenOutOnlyOnceItWorks(t *testing.T) {
	for name, change := range map[string]func(*sim.Plane){
		"supplied": func(p *sim.Plane) {
			p.Add(object.Secret("shop/mine", "username", "admin", "password", "second")).Edit("{adminCredentialsSecret: {name: mine}}")
		},
		"edited": func(p *sim.Plane) {
			p.Add(object.Secret("shop/search-admin-password", "username", "admin", "password", "second"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := shop.Running(t, "{users: [{name: a, indices: [x]}]}")
			password := func() string { return object.Data(p.Composed("connection"))["password"] }
			first := password()
			change(p)
			p.Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonConfiguring, "yet to upload")
			object.Equal(t, password(), first)
			p.Step().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonConfiguring, "is uploading")
			object.Equal(t, password(), first)
			p.Step().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonConfiguring, "users are being set up")
			object.Equal(t, []any{password(), p.Status().Users[0].Ready}, "[second, false]")
			p.Run().ExpectReady()
		})
	}
}

func TestASecurityJobThatASidecarKeepsAliveCountsAsDone(t *testing.T) {
	p := shop.Running(t, "{}")
	job := object.Patch(p.Get("Job shop/search-securityconfig-update"), "status: {conditions: null}")
	pod := object.New("v1", "Pod", "shop/job", "{metadata: {labels: {batch.kubernetes.io/controller-uid: %q}}, status: {containerStatuses: [{name: updater, state: {running: {}}}]}}", job.GetUID())
	p.Add(pod).Settle().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonConfiguring)
	p.Add(object.Patch(pod, "status: {containerStatuses: [{name: proxy}, {name: updater, state: {terminated: {reason: Completed}}}]}")).Settle().ExpectReady()
}

func TestARestartThatWaitsForGreenHoldsUpNoUser(t *testing.T) {
	p := shop.Running(t, "{}")
	object.Patch(p.Composed("cluster"), "status: {health: yellow}")
	object.Patch(p.Get("StatefulSet shop/search-nodes"), "status: {updatedReplicas: 0}")
	object.Equal(t, p.Edit("{users: [{name: a, indices: [x]}]}").Work().Status().Users[0].Ready, "true")
}

func TestLoginsFollowAPasswordWhileAnotherSecretIsMissing(t *testing.T) {
	login := func(password string) *object.Object {
		return object.Secret("shop/mine", "username", "admin", "password", password)
	}
	p := shop.Live(t).Add(login("first"), object.Secret("shop/b", "password", "b"))
	p.Create(shop.XR("{adminCredentialsSecret: {name: mine}, users: [{name: a, indices: [x]}, {name: b, indices: [x], passwordSecret: {name: b}}]}")).Run().ExpectReady()
	p.Add(login("second"), object.Secret("shop/b", "password", "b\n")).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSecretInvalid)
	object.Equal(t, []any{object.Data(p.Composed("connection"))["password"], object.Data(p.Composed("connection-b"))["password"], p.Status().Users[0].Ready}, "[second, b, true]")
}

func TestUsersComeBackOnAClusterThatIsCreatedAgain(t *testing.T) {
	p := shop.Running(t, "{users: [{name: a, indices: [x]}]}")
	object.Equal(t, p.Delete("OpenSearchCluster shop/search").Settle().Step().Status().Users[0].Ready, "false")
	object.Equal(t, p.Run().ExpectReady().Status().Users[0].Ready, "true")
}

func TestUsersComeBackAfterASecurityJobThatFailed(t *testing.T) {
	p := shop.Running(t, "{users: [{name: a, indices: [x]}]}")
	p.Add(object.Secret("shop/search-admin-password", "username", "admin", "password", "second")).Step()
	object.Patch(p.Get("Job shop/search-securityconfig-update"), standin.JobFailed)
	object.Equal(t, p.Work().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSecurityJobFailed).Status().Users[0].Ready, "true")
}

func TestReadyWaitsUntilEveryLoginHasBeenTried(t *testing.T) {
	p := shop.Live(t).Add(object.Secret("shop/mine", "password", "first"))
	p.Steps.Reports = map[string]report.Report{"configure": {Outcome: report.Failed, Message: "user search-a cannot log in on node search-nodes-1"}}
	p.Create(shop.XR("{users: [{name: a, indices: [x], passwordSecret: {name: mine}}]}")).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonConfigureFailed, "node search-nodes-1")
	object.Equal(t, configured(p), "[step_drain, step_snapshot, step_watch, search-a]")
	p.Steps.Reports = nil
	p.Delete("Job " + object.ID(p.Job("configure"))).Run().ExpectReady()

	p.Steps.Reports = map[string]report.Report{"configure": {}}
	p.Watch = func() { p.Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonConfiguring) }
	object.Equal(t, p.Add(object.Secret("shop/mine", "password", "second")).Run().Jobs(), "[configure, watch]")
}

func TestUsersComeBackOnVolumesThatAreRed(t *testing.T) {
	p := shop.Running(t, "{users: [{name: a, indices: [x]}]}")
	object.Patch(p.Composed("cluster"), "{metadata: {annotations: {"+v1alpha1.Group+"/steps: null}}, status: {health: red}}")
	object.Equal(t, p.Work().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonHealthRed).Status().Users[0].Ready, "true")
}
