//go:build live

package live

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

// testComposite shares a direct XR, which owns its Namespace.
func (s *suite) testComposite(t *testing.T) {
	var composite *cluster
	xr := shared(&composite, func(t *testing.T) {
		composite = s.newCluster("composite")
		composite.create(t, v1alpha1.KindCluster, "{}")
	})
	t.Run("composite", on(xr, (*cluster).testReady))
	composite.remove()
}

func (s *suite) testQuota(t *testing.T) {
	c := s.newCluster("quota")
	defer c.remove()
	c.composite = c.manifest(v1alpha1.KindClaim, "{resources: {limits: {cpu: null}}}")
	s.Apply(t, object.Namespace(c.namespace), object.New("v1", "ResourceQuota", c.namespace+"/team", "spec: {hard: {limits.cpu: 100m}}"), c.composite)
	s.Expect(t, c.composite, v1alpha1.PhaseFailed, v1alpha1.ReasonQuotaExceeded, "ResourceQuota "+c.namespace+"/team", "spec.resources.limits.cpu")
	s.Edit(t, c.composite, "{resources: {limits: {cpu: 1}}}")
	s.Expect(t, c.composite, v1alpha1.PhaseInstalling, v1alpha1.ReasonQuotaExceeded, "has no room", "limits.cpu")
}

const handWritten = `{general: {serviceName: search, version: 3.5.0, setVMMaxMapCount: false, additionalConfig: {node.store.allow_mmap: "false"}},
	initHelper: {image: "docker.io/library/busybox:1.37.0"}, security: {tls: {transport: {generate: true, perNode: true}, http: {generate: true}}},
	nodePools: [{component: nodes, replicas: 3, diskSize: 1Gi, roles: [cluster_manager, data, ingest], resources: {requests: {cpu: 50m, memory: 1Gi}}}]}`

func (s *suite) testAdoption(t *testing.T) {
	c := s.startPlain(t, "adopted", object.Value(handWritten))
	uid := s.Get(c.operated()).GetUID()
	c.composite = c.imported(t)
	c.watcher.follow(c.composite)
	s.Apply(t, c.composite)
	s.Await(t, object.Secret(c.id("-connection")))
	c.shell = c.startShell(t, c.namespace)
	c.startWriter(t)
	defer c.audit(t)
	c.awaitReady(t)

	defer c.unrestarted(t)()
	c.watcher.follow(nil)
	xr := object.New(v1alpha1.APIVersion, v1alpha1.KindCluster, object.Text(s.Get(c.composite), "spec.resourceRef.name"), "")
	s.HandBack(t, c.composite, xr, c.operated())
	if back := s.Get(c.operated()); back.GetUID() != uid || back.GetDeletionTimestamp() != nil {
		t.Error("the cluster did not outlive its claim")
	}
}

// testFunctionUpgrade gives the earlier release a Function and a Composition of
// its own, so that no other cluster is ever run by it.
func (s *suite) testFunctionUpgrade(t *testing.T) {
	if *previous == "" {
		t.Skip("needs an earlier release: set -previous")
	}
	own := s.namespace("previous")
	function := object.New("pkg.crossplane.io/v1", "Function", own, "spec: {package: %q}", *previous)
	composition := object.New(packagedComposition.GetAPIVersion(), packagedComposition.GetKind(), own, "")
	composition.Object["spec"] = s.Await(t, packagedComposition).Object["spec"]
	installed := composition.DeepCopy()
	step, _ := object.At(composition, "spec.pipeline.0").(map[string]any)
	step["functionRef"] = map[string]any{"name": own}
	s.temporary(t, function)
	s.AwaitCondition(t, function, "Healthy", "True")
	s.temporary(t, composition)

	c := s.newCluster("previous")
	defer c.remove()
	c.composite, c.watcher = c.manifest(v1alpha1.KindClaim, fmt.Sprintf("{version: 3.5.0, compositionRef: {name: %s}, %s}", own, users)), c.watch()
	s.Apply(t, object.Namespace(c.namespace), c.composite)
	s.ExpectReady(t, c.composite)
	c.awaitNodes(t)
	s.AwaitField(t, c.composite, "status.users.0.ready", "true")
	c.shell = c.startShell(t, c.namespace)
	c.startWriter(t)
	defer c.audit(t)
	uid, app, analyst := s.Get(c.operated()).GetUID(), c.login(t, "-reader-connection"), c.admin(t)
	const api = "/_plugins/_security/api/"
	password := rand.Text()
	analyst.expect(t, http.StatusCreated, "PUT", api+"roles/analysis", `{"index_permissions": [{"index_patterns": ["writes"], "allowed_actions": ["read"]}]}`)
	analyst.expect(t, http.StatusCreated, "PUT", api+"internalusers/analyst", `{"password": "`+password+`"}`)
	analyst.expect(t, http.StatusCreated, "PUT", api+"rolesmapping/analysis", `{"users": ["analyst"]}`)
	analyst.secret["username"], analyst.secret["password"] = "analyst", password
	c.admin(t).fill(t, "products", 100)

	s.ExpectReady(t, c.composite)
	c.watcher.follow(c.composite)
	s.Eventually(t, func() error { return kube.Present(c.watcher.saysReady(), c.composite) })
	c.disturb(t, func() {
		s.Apply(t, installed)
		// The user moves from the operator to the Configure step, with no gap.
		user := object.New("opensearch.org/v1", "OpensearchUser", c.id("-reader"), "")
		s.Eventually(t, func() error {
			if status, _, _ := app.try("GET", "/products/_count", "", 5*time.Second); status == http.StatusUnauthorized || status == http.StatusForbidden {
				t.Errorf("the application got %d", status)
			}
			return kube.Present(s.Get(user) == nil, c.composite)
		})
	})
	c.testApplication(t)
	analyst.expect(t, http.StatusOK, "GET", "/writes/_count", "")
	if s.Get(c.operated()).GetUID() != uid {
		t.Error("the cluster was replaced")
	}
}
