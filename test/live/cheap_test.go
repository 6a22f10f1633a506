//go:build live

package live

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func (c *cluster) testLoneNode(t *testing.T) {
	admin := c.admin(t)
	admin.fill(t, "products", 100)
	// This makes an index of the plugin's own, with a replica.
	if strings.Contains(admin.expect(t, http.StatusOK, "GET", "/_cat/plugins", ""), "index-management") {
		admin.expect(t, http.StatusCreated, "PUT", "/_plugins/_ism/policies/idle", `{"policy": {"description": "", "default_state": "a", "states": [{"name": "a"}]}}`)
	}
	c.awaitGreen(t)
	c.awaitReady(t, "is green, with 1 node")
	t.Log(admin.expect(t, http.StatusOK, "GET", "/_cat/indices?expand_wildcards=all&h=index,health,rep", ""))
}

// testStop also makes an edit, which must wait for the start.
func (c *cluster) testStop(t *testing.T) {
	c.writer.tolerate(c.Patience)
	nodes, password, created, start := len(c.watcher.nodes().pods), c.admin(t).secret["password"], c.watcher.countPods(), time.Now()
	c.Edit(t, c.composite, "{stopped: true}")
	c.Expect(t, c.composite, v1alpha1.PhaseStopped, v1alpha1.ReasonStopped)
	t.Logf("The stop took %.0f s.", time.Since(start).Seconds())
	c.Eventually(t, func() error {
		for _, pod := range c.List(upstream.PodKind, c.namespace) {
			if pod.GetName() != "shell" && object.At(pod, "status.phase") != "Succeeded" {
				return fmt.Errorf("%s is still there", kube.Describe(pod))
			}
		}
		return nil
	})
	c.Edit(t, c.composite, "{users: [{name: late, access: read, indices: [writes]}]}")
	c.Eventually(t, func() error {
		return kube.Present(strings.Contains(fmt.Sprint(object.At(c.Get(c.composite), "status.warnings")), "wait until the cluster is started"), c.composite)
	})

	start = time.Now()
	c.watcher.expectChange()
	c.Edit(t, c.composite, "{stopped: false}")
	t.Logf("The start took %.0f s.", c.awaitReady(t).Sub(start).Seconds())
	c.login(t, "-late-connection").expect(t, http.StatusOK, "GET", "/writes/_count", "")
	// The operator makes the StatefulSet anew to start the pods together, and again when they are up.
	// Each time can cost one node a restart.
	counts := slices.Sorted(maps.Values(created()))
	if len(counts) != nodes || counts[max(0, nodes-2)] > 1 || counts[nodes-1] > 3 {
		t.Errorf("%d nodes took these pods: %v", nodes, created())
	}
	if c.admin(t).secret["password"] != password {
		t.Error("the password changed")
	}
}

func (c *cluster) testDeleteWithCluster(t *testing.T) {
	c.writer.tolerate(c.Patience)
	uid := c.Get(c.operated()).GetUID()
	c.disturb(t, func() {
		c.BeginDelete(t, c.operated())
		c.Eventually(t, func() error {
			again := c.Get(c.operated())
			return kube.Present(again != nil && again.GetUID() != uid, c.operated())
		})
	})
	c.audit(t)

	c.watcher.follow(nil)
	c.Delete(t, c.composite)
	c.AwaitGone(t, c.volume(0), object.Secret(c.id("-record")))
	object.Equal(t, len(c.List(upstream.VolumeClaimKind, c.namespace)), "0")
}
