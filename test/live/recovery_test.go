//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func (c *cluster) testHeldEdit(t *testing.T) {
	defer c.unrestarted(t)()
	generation := c.Get(c.operated()).GetGeneration()
	c.Edit(t, c.composite, "{users: [], heap: 600Mi, dashboardCredentialsSecret: {name: typo}}")
	c.Expect(t, c.composite, v1alpha1.PhaseFailed, v1alpha1.ReasonSecretMissing, "typo")
	c.expectLogins(t, c.login(t, "-reader-connection"))
	c.Edit(t, c.composite, "{"+users+", heap: null, dashboardCredentialsSecret: null}")
	if c.awaitReady(t); c.Get(c.operated()).GetGeneration() != generation {
		t.Error("the OpenSearchCluster was changed")
	}
}

func (c *cluster) testDeletedByHand(t *testing.T) {
	c.writer.tolerate(c.Patience)
	identity := func() any { return c.admin(t).json(t, "GET", "/", "").Object["cluster_uuid"] }
	before, password, deleted := identity(), c.admin(t).secret["password"], c.Get(c.operated())
	c.disturb(t, func() { c.BeginDelete(t, deleted) })
	if again := c.Get(c.operated()); identity() != before || c.admin(t).secret["password"] != password || again.GetUID() == deleted.GetUID() {
		t.Error("it came back as another cluster, or with another password, or never went")
	}
	c.expectLogins(t, c.login(t, "-reader-connection"))
}

// testPoolAgain uses a pool with no shards, which has nothing for an alpha operator to lose.
func (c *cluster) testPoolAgain(t *testing.T) {
	others := object.As[[]any](object.At(c.Get(c.composite), "spec.pools"))
	pools := func(more ...any) string {
		return fmt.Sprintf("{pools: %s}", object.Must(json.Marshal(append(append([]any{}, others...), more...))))
	}
	front := func(nodes int, size string) any {
		return object.Value(fmt.Sprintf("{name: front, roles: [], nodes: %d, storage: {size: %s}}", nodes, size))
	}
	volume := kube.Ref(upstream.VolumeClaimKind, c.namespace+"/data-"+name+"-front-0")
	c.grow(t, pools(front(1, "2Gi")))
	c.change(t, pools(front(0, "2Gi")))
	c.Edit(t, c.composite, pools(front(1, "1Gi")))
	c.ExpectRefused(t, c.composite, "or delete them")
	c.watcher.expectChange()
	c.Delete(t, volume)
	c.AwaitField(t, volume, "spec.resources.requests.storage", "1Gi")
	c.awaitReady(t)
}
