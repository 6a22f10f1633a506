//go:build live

package live

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

const (
	name = "search"
	// small fits several clusters on one host. privileged would change that host's kernel settings.
	small = "{storage: {size: 1Gi}, resources: {requests: {cpu: 50m, memory: 1Gi}}, podSecurity: baseline}"
)

var packagedComposition = object.New("apiextensions.crossplane.io/v1", "Composition", "xopensearchclusters."+v1alpha1.Group, "")

// cluster is one OpenSearch cluster, in a namespace of its own.
type cluster struct {
	*suite

	namespace string
	// composite is nil while the cluster has none.
	composite *object.Object
	watcher   *watcher
	writer    *writer
	shell     *shell
	// creation is how long it took to be Ready.
	creation time.Duration

	ctx     context.Context
	cleanUp func()
}

// newCluster creates nothing yet.
func (s *suite) newCluster(purpose string) *cluster {
	ctx, cancel := context.WithCancel(context.Background())
	c := &cluster{suite: s, namespace: s.namespace(purpose), ctx: ctx}
	c.cleanUp = sync.OnceFunc(func() {
		cancel()
		// The pods go at once. The rest waits for Crossplane, and holds up no scenario.
		s.removals.Go(func() {
			if c.composite != nil && !*keep {
				_ = s.API.Patch(context.Background(), c.composite.DeepCopy(), kube.MergePatch("spec: {deletionProtection: false}"))
				s.discard(c.composite)
			}
			s.discard(object.Namespace(c.namespace))
		})
	})
	s.t.Cleanup(c.remove)
	return c
}

// remove does nothing for a shared cluster that no scenario has asked for.
func (c *cluster) remove() {
	if c != nil {
		c.cleanUp()
	}
}

func (c *cluster) id(suffix string) string { return c.namespace + "/" + name + suffix }

func (c *cluster) operated() *object.Object { return kube.Ref(upstream.ClusterKind, c.id("")) }

func (c *cluster) manifest(kind, spec string) *object.Object {
	o := object.Composite(kind, c.id(""), small)
	if kind == v1alpha1.KindCluster {
		o = object.Patch(object.Composite(kind, c.namespace, small), fmt.Sprintf("spec: {name: %s, namespace: %s}", name, c.namespace))
	}
	return object.Patch(object.Patch(o, "spec: "+*more), "spec: "+spec)
}

// create waits for Ready, under the watcher, and then starts the writer.
func (c *cluster) create(t *testing.T, kind, spec string) {
	t.Helper()
	c.begin(t, kind, spec)
	c.expectCreatedOnce(t)
}

// begin is create for a scenario that is not about how a cluster starts.
func (c *cluster) begin(t *testing.T, kind, spec string) {
	t.Helper()
	c.composite, c.watcher = c.manifest(kind, spec), c.watch()
	c.watcher.follow(c.composite)
	start := time.Now()
	c.Apply(t, c.composite)
	// A network plugin takes a moment to admit a new pod, and Ready is held to at once.
	c.shell = c.startShell(t, c.namespace)
	c.creation = c.awaitReady(t).Sub(start)
	t.Logf("The %s was Ready after %.0f s.", kind, c.creation.Seconds())
	c.startWriter(t)
}

// shared creates a cluster for the first scenario that asks for it.
func shared(c **cluster, create func(*testing.T)) func(*testing.T) *cluster {
	return func(t *testing.T) *cluster {
		t.Helper()
		if *c == nil {
			create(t)
		}
		if (*c).writer == nil {
			t.Fatal("the shared cluster never came up")
		}
		return *c
	}
}

func (s *suite) sharedClaim(t *testing.T) *cluster {
	t.Helper()
	return shared(&s.claim, func(t *testing.T) {
		s.claim = s.newCluster("claim")
		s.Apply(t, object.Namespace(s.claim.namespace))
		s.claim.create(t, v1alpha1.KindClaim, "{"+users+"}")
	})(t)
}

// awaitReady returns when Ready was seen, and holds OpenSearch to it at once.
func (c *cluster) awaitReady(t *testing.T, parts ...string) time.Time {
	t.Helper()
	status, seen := c.ExpectReady(t, c.composite, parts...), time.Now()
	admin := c.admin(t)
	for _, admin.address = range c.watcher.nodes().addresses {
		if own := admin.json(t, "GET", "/_cluster/health?local=true", ""); object.At(own, "discovered_cluster_manager") != true {
			t.Errorf("the status says %q, but the node at %s has not joined", status.Message, admin.address)
		}
	}
	// The manager is the last to apply a join, some seconds after the new node.
	c.admin(t).expect(t, http.StatusOK, "GET", fmt.Sprintf("/_cluster/health?wait_for_nodes=%d&timeout=%s", status.AvailableNodes, maxLag), "")
	return seen
}

// disturb does something that must end Ready, and returns the time until it is back.
func (c *cluster) disturb(t *testing.T, act func(), parts ...string) time.Duration {
	t.Helper()
	start, lapses := time.Now(), c.watcher.expectChange()
	act()
	c.Eventually(t, func() error { return kube.Present(c.watcher.lapses() > lapses, c.composite) })
	return c.awaitReady(t, parts...).Sub(start)
}

func (c *cluster) change(t *testing.T, spec string, parts ...string) time.Duration {
	t.Helper()
	return c.disturb(t, func() { c.Edit(t, c.composite, spec) }, parts...)
}

// unrestarted returns a check that each node's pod is still the same.
func (c *cluster) unrestarted(t *testing.T) func() {
	t.Helper()
	return c.restartsAtMost(t, 0)
}

func (c *cluster) restartsAtMost(t *testing.T, nodes int) func() {
	t.Helper()
	before := c.watcher.nodes().pods
	return func() {
		t.Helper()
		after := c.watcher.nodes().pods
		maps.DeleteFunc(before, func(pod string, uid types.UID) bool { return after[pod] == uid })
		if len(before) > nodes {
			t.Errorf("these pods were restarted needlessly: %v", before)
		}
	}
}

// audit reports what the watcher and the writer have seen since the last one.
func (c *cluster) audit(t *testing.T) {
	t.Helper()
	c.watcher.audit(t)
	c.writer.audit(t)
}

// expectCreatedOnce is for a cluster that has just become Ready.
func (c *cluster) expectCreatedOnce(t *testing.T) {
	t.Helper()
	c.watcher.mutex.Lock()
	defer c.watcher.mutex.Unlock()
	// Production's Usages and budget make more events than the breaker allows, unless its nodes are slow to start.
	plain := object.Text(c.composite, "spec.profile") != "production"
	if w := c.watcher; w.lapsed > 0 || len(w.seen) != int(w.status.AvailableNodes) || w.throttled && plain {
		t.Errorf("Ready ended %d times, %d nodes took %d pods, and the circuit breaker opened: %t", w.lapsed, w.status.AvailableNodes, len(w.seen), w.throttled)
	}
}

func (c *cluster) testReady(t *testing.T) {
	status := c.ExpectReady(t, c.composite)
	admin := c.admin(t)
	about := admin.json(t, "GET", "/", "")
	object.Equal(t, []any{status.Endpoint, status.Version, status.AvailableNodes}, fmt.Sprintf("[%q, %q, 3]", admin.secret["uri"], strings.TrimSuffix(object.Text(about, "version.number"), "-SNAPSHOT")))
}
