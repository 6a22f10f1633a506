//go:build live

package live

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const (
	reader = "{name: reader, indices: [products]}"
	users  = "users: [" + reader + "]"
)

// expectLogins tries a user on each node, since one can miss a change.
func (c *cluster) expectLogins(t *testing.T, user login) {
	t.Helper()
	for _, user.address = range c.watcher.nodes().addresses {
		user.expect(t, http.StatusOK, "GET", "/", "")
	}
}

// testApplication needs our changes to the security plugin's stock configuration, on every node.
func (c *cluster) testApplication(t *testing.T) {
	app := c.login(t, "-reader-connection")
	c.admin(t).fill(t, "products", 100)
	for _, app.address = range c.watcher.nodes().addresses {
		app.expectCount(t, "_all", 100)
		app.expect(t, http.StatusForbidden, "PUT", "/products/_doc/new", "{}")
		app.expect(t, http.StatusForbidden, "PUT", "/search-reader/_doc/new", "{}")
		app.expect(t, http.StatusForbidden, "GET", "/writes/_count", "")
	}
}

var awkwardSettings = "{settings: " + string(object.Must(json.Marshal(standin.AwkwardSettings()))) + "}"

func (c *cluster) testSettings(t *testing.T) {
	if object.At(c.Get(c.composite), "spec.settings") == nil {
		c.change(t, awkwardSettings)
	}
	answer := c.admin(t).json(t, "GET", "/_nodes/_local/settings?flat_settings", "")
	for _, node := range object.As[map[string]struct{ Settings map[string]any }](answer.Object["nodes"]) {
		if diff := cmp.Diff(standin.AsRead(standin.AwkwardSettings(), node.Settings)); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
}

// testTakenRole leaves in OpenSearch what an earlier cluster may leave on its volumes.
func (c *cluster) testTakenRole(t *testing.T) {
	admin := c.admin(t)
	admin.fill(t, "products", 100)
	admin.expect(t, http.StatusCreated, "PUT", "/_plugins/_security/api/roles/search-heir", `{"index_permissions": [{"index_patterns": ["*"], "allowed_actions": ["read"]}]}`)
	admin.expect(t, http.StatusCreated, "PUT", "/_plugins/_security/api/rolesmapping/search-heir", `{"users": ["search-heir"]}`)
	c.change(t, "{users: ["+reader+", {name: heir, indices: [products]}]}")
	heir := c.login(t, "-heir-connection")
	heir.expectCount(t, "products", 100)
	heir.expect(t, http.StatusForbidden, "GET", "/writes/_count", "")
}

func (c *cluster) testAdminPassword(t *testing.T) {
	c.testNewAdminPassword(t)
	c.testApplication(t)
}

func (c *cluster) testNewAdminPassword(t *testing.T) {
	t.Helper()
	defer c.unrestarted(t)()
	old, password := c.admin(t), rand.Text()
	// The Job changes the password some seconds before it ends.
	c.writer.tolerate(30 * time.Second)
	c.Apply(t, object.Secret(c.namespace+"/own-admin", "username", "admin", "password", password))
	c.change(t, "{adminCredentialsSecret: {name: own-admin}}")
	if c.admin(t).secret["password"] != password {
		t.Error("the connection Secret does not have the new password")
	}
	c.expectLogins(t, c.admin(t))
	old.expect(t, http.StatusUnauthorized, "GET", "/", "")
}

func (c *cluster) kill(t *testing.T, labels client.MatchingLabels) {
	t.Helper()
	took := c.disturb(t, func() {
		object.Check(c.API.DeleteAllOf(t.Context(), &corev1.Pod{}, client.InNamespace(c.namespace), labels, client.GracePeriodSeconds(1)))
	})
	t.Logf("Ready again after %.0f s.", took.Seconds())
}

func (c *cluster) testOnePodKilled(t *testing.T) {
	c.kill(t, client.MatchingLabels{"statefulset.kubernetes.io/pod-name": name + "-nodes-1"})
}

func (c *cluster) testAllPodsKilled(t *testing.T) {
	c.writer.tolerate(c.Patience)
	c.kill(t, client.MatchingLabels{upstream.ClusterLabel: name})
}

func (c *cluster) logOf(pod string) string {
	text, _ := c.clientset.CoreV1().Pods(c.namespace).GetLogs(pod, &corev1.PodLogOptions{Timestamps: true}).DoRaw(c.ctx)
	return string(text)
}

func (c *cluster) testReattach(t *testing.T) {
	c.writer.tolerate(c.Patience)
	identity := func() any { return c.admin(t).json(t, "GET", "/", "").Object["cluster_uuid"] }
	before, password := identity(), c.admin(t).secret["password"]
	c.watcher.follow(nil)
	c.Delete(t, c.composite)
	c.AwaitGone(t, c.operated(), kube.Ref(upstream.PodKind, c.id("-nodes-0")), kube.Ref(upstream.PodKind, c.id("-nodes-1")), kube.Ref(upstream.PodKind, c.id("-nodes-2")))

	c.composite = c.manifest(v1alpha1.KindClaim, "{"+users+"}")
	c.watcher.follow(c.composite)
	c.Apply(t, c.composite)
	var bootstrap string
	c.Eventually(t, func() error {
		time.Sleep(2 * time.Second)
		if text := c.logOf(name + "-bootstrap-0"); len(text) > len(bootstrap) {
			bootstrap = text
		}
		return kube.Present(object.At(c.Get(c.operated()), "status.initialized") == true, c.operated())
	})
	if !strings.Contains(bootstrap, "initializ") || strings.Contains(bootstrap, "setting initial configuration") {
		t.Errorf("the bootstrap node formed a cluster of its own, or never ran:\n%s", bootstrap)
	}
	c.awaitReady(t)
	if identity() != before || c.admin(t).secret["password"] != password {
		t.Error("it came back as another cluster, or with another password")
	}
	c.testApplication(t)
}

func (c *cluster) grow(t *testing.T, spec string) {
	t.Helper()
	defer c.unrestarted(t)()
	c.change(t, spec, fmt.Sprintf("with %d nodes", c.watcher.nodes().ready+1))
}

func (c *cluster) testScaleUp(t *testing.T) { c.grow(t, "{nodes: 4}") }

func (c *cluster) testNewPool(t *testing.T) {
	c.grow(t, "{pools: [{name: hot, nodes: 1}]}")
	if n := c.watcher.nodes(); n.fault != "" || n.pods[name+"-hot-0"] == "" {
		t.Errorf("got pods %v: %s", n.pods, n.fault)
	}
}

func (c *cluster) testLargerDisk(t *testing.T) {
	volume := kube.Ref(upstream.VolumeClaimKind, c.id("-nodes-0"))
	volume.SetName("data-" + volume.GetName())
	class := c.Get(kube.Ref(upstream.StorageClassKind, object.Text(c.Await(t, volume), "spec.storageClassName")))
	if object.At(class, "allowVolumeExpansion") != true {
		t.Skip("needs a StorageClass that allows expansion")
	}
	// The operator makes the StatefulSet anew, and takes a node down before it puts the template right.
	defer c.restartsAtMost(t, 1)()
	set := kube.Ref(upstream.StatefulSetKind, c.id("-nodes"))
	c.watcher.expectChange()
	c.Edit(t, c.composite, "{storage: {size: 2Gi}}")
	c.AwaitField(t, volume, "spec.resources.requests.storage", "2Gi")
	c.AwaitField(t, set, "spec.volumeClaimTemplates.0.spec.resources.requests.storage", "2Gi")
	// The operator would restart a node within one of its passes, which are 30 seconds apart.
	time.Sleep(35 * time.Second)
	c.awaitReady(t)
}
