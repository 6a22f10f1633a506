//go:build live

package live

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func needStore(t *testing.T) {
	t.Helper()
	if *store == "" {
		t.Skip("needs a store: set -store")
	}
}

func (c *cluster) storeKeys() *object.Object {
	return object.Secret(c.namespace+"/s3", "accessKey", os.Getenv("AWS_ACCESS_KEY_ID"), "secretKey", os.Getenv("AWS_SECRET_ACCESS_KEY"))
}

// snapshot runs the schedule's Job now, until it has a condition.
func (c *cluster) snapshot(t *testing.T, condition string, env ...any) {
	t.Helper()
	job := kube.Ref(upstream.JobKind, c.id("-snapshot-"+strings.ToLower(rand.Text()[:5])))
	job.Object["spec"] = object.At(c.Await(t, kube.Ref(upstream.CronJobKind, c.id("-snapshot"))), "spec.jobTemplate.spec")
	container, _ := object.At(job, "spec.template.spec.containers.0").(map[string]any)
	container["env"] = append(object.As[[]any](container["env"]), env...)
	c.Apply(t, object.Patch(job, "spec: {backoffLimit: 0}"))
	c.AwaitCondition(t, job, condition, "True")
}

// testSnapshotAndRestore has a snapshot from after the deletion, which must not count as the latest.
func (c *cluster) testSnapshotAndRestore(t *testing.T) {
	needStore(t)
	defer c.unrestarted(t)()
	admin := c.admin(t)
	admin.fill(t, "orders", 1000)
	c.snapshot(t, "Complete")
	admin.expect(t, http.StatusOK, "DELETE", "/orders", "")
	c.snapshot(t, "Complete")
	c.change(t, "{restore: {indices: [orders]}}")
	admin.expectCount(t, "orders", 1000)

	c.Edit(t, c.composite, "{restore: null}")
	c.AwaitField(t, c.operated(), "spec.general.snapshotRepositories.1", "null")
	c.change(t, "{restore: {indices: [orders], prefix: old-}}")
	admin.expectCount(t, "old-orders", 1000)
}

func (c *cluster) testUnreachableStore(t *testing.T) {
	needStore(t)
	defer c.unrestarted(t)()
	endpoint, start := object.Text(c.Get(c.composite), "spec.snapshots.endpoint"), time.Now()
	c.Edit(t, c.composite, "{snapshots: {endpoint: 'https://store.invalid'}}")
	warnings := c.awaitWarning(t, "No snapshot can be written", true)
	if t.Logf("After %.0f s: %s", time.Since(start).Seconds(), warnings); !strings.Contains(warnings, "store.invalid") {
		t.Error("the warning does not have OpenSearch's reason")
	}
	c.Edit(t, c.composite, fmt.Sprintf("{snapshots: {endpoint: %q}}", endpoint))
	c.awaitWarning(t, "No snapshot can be written", false)
}

// testRecovery applies one spec in two namespaces, as a drill does in two Kubernetes clusters.
func (s *suite) testRecovery(t *testing.T) {
	needStore(t)
	first, second := s.newCluster("lost"), s.newCluster("recovered")
	defer first.remove()
	defer second.remove()
	snapshots, _ := storeFields(t)
	spec := fmt.Sprintf("{lifecycle: external-retain, users: [{name: app, indices: [orders, events], access: write}], snapshots: %s, recover: true, basePath: %s}}", strings.TrimSuffix(snapshots, "}"), first.namespace)

	s.Apply(t, object.Namespace(first.namespace), first.storeKeys())
	first.begin(t, v1alpha1.KindCluster, spec)
	admin := first.admin(t)
	admin.expect(t, http.StatusOK, "PUT", "/_index_template/events", `{"index_patterns": ["events"], "data_stream": {}}`)
	admin.expect(t, http.StatusCreated, "POST", "/events/_doc", `{"@timestamp": 1}`)
	admin.fill(t, "orders", 1000)
	admin.fill(t, ".kibana_1", 10)
	first.snapshot(t, "Complete")

	second.composite = second.manifest(v1alpha1.KindCluster, spec)
	s.Apply(t, object.Namespace(second.namespace), object.Secret(second.namespace+"/s3", "accessKey", "wrong", "secretKey", "wrong"), second.composite)
	t.Log(s.Expect(t, second.composite, v1alpha1.PhaseFailed, v1alpha1.ReasonRestoreFailed, "403").Message)
	t.Log(second.awaitWarning(t, "No snapshot can be written", true))
	if s.Get(object.Secret(second.id("-app-connection"))) != nil || s.Get(object.Secret(second.id("-connection"))) != nil {
		t.Error("a connection Secret came before the data")
	}
	s.Apply(t, second.storeKeys())
	s.ExpectReady(t, second.composite)
	second.shell = second.startShell(t, second.namespace)
	app := second.login(t, "-app-connection")
	app.expectCount(t, "orders", 1000)
	app.expect(t, http.StatusCreated, "POST", "/events/_doc?refresh", `{"@timestamp": 2}`)
	app.expectCount(t, "events", 2)
	second.admin(t).expectCount(t, ".kibana_1", 10)

	expectSnapshots := func(c *cluster, count int) {
		t.Helper()
		object.Equal(t, strings.Fields(c.admin(t).expect(t, http.StatusOK, "GET", "/_cat/snapshots/snapshots?h=status", "")), "["+strings.Repeat("SUCCESS, ", count)+"]")
	}
	second.snapshot(t, "Failed")
	first.snapshot(t, "Complete")
	expectSnapshots(first, 2)
	first.audit(t)

	first.remove()
	second.snapshot(t, "Complete", object.Value("{name: TAKE_OVER, value: 'true'}"))
	expectSnapshots(second, 3)
}
