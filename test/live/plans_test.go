//go:build live

package live

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

var revisionKind = compose.Kind{APIVersion: packagedComposition.GetAPIVersion(), Name: "CompositionRevision"}

// offer is the example's platform file, in a Composition of its own.
type offer struct {
	*suite

	composition, input *object.Object
}

// publish edits the input, and returns the name of the revision that has it.
func (o *offer) publish(t *testing.T, changes string) (name string) {
	t.Helper()
	step, _ := object.At(o.composition, "spec.pipeline.0").(map[string]any)
	step["input"] = object.Patch(o.input, changes).Object
	o.Apply(t, o.composition)
	o.Eventually(t, func() error {
		for _, revision := range o.List(revisionKind, "") {
			if revision.GetLabels()["crossplane.io/composition-name"] == o.composition.GetName() && object.At(revision, "spec.pipeline.0.input.revision") == o.input.Object["revision"] {
				name = revision.GetName()
			}
		}
		return kube.Present(name != "", o.composition)
	})
	return name
}

// claim is a cluster of the plan preview, which moves to a new revision only when it is told to.
func (o *offer) claim(c **cluster, purpose, spec string) func(*testing.T) *cluster {
	return shared(c, func(t *testing.T) {
		if o.composition == nil {
			o.composition = object.New(packagedComposition.GetAPIVersion(), packagedComposition.GetKind(), o.namespace("plans"), "")
			o.composition.Object["spec"], o.input = o.Await(t, packagedComposition).Object["spec"], object.Read("example/plans/platform.yaml")[0]
			o.t.Cleanup(func() {
				o.removals.Wait()
				o.discard(o.composition)
			})
			o.publish(t, "{defaults: {version: 2.19.1}, limits: {versions: null}, claims: {allow: [expose]}}")
		}
		*c = o.newCluster(purpose)
		o.Apply(t, object.Namespace((*c).namespace))
		(*c).begin(t, v1alpha1.KindClaim, fmt.Sprintf("{plan: preview, compositionRef: {name: %s}, compositionUpdatePolicy: Manual, %s}", o.composition.GetName(), spec))
	})
}

// testPlans has two lone nodes, of which the second grows.
func (s *suite) testPlans(t *testing.T) {
	var one, two *cluster
	o := &offer{suite: s}
	first := o.claim(&one, "first", "podMetadata: {labels: {example.com/team: shop}}, dashboards: {enabled: true, resources: {requests: {cpu: 10m, memory: 512Mi}}}")
	second := o.claim(&two, "second", "")
	t.Run("lone-node", on(first, (*cluster).testLoneNode))
	t.Run("heap-and-labels", on(first, (*cluster).testHeapAndLabels))
	t.Run("stop", on(first, (*cluster).testStop))
	t.Run("waves", func(t *testing.T) { o.testWaves(t, first(t), second(t)) })
	t.Run("delete-with-cluster", func(t *testing.T) { first(t).testDeleteWithCluster(t) })
	one.remove()

	grown := func(t *testing.T) *cluster {
		t.Helper()
		c := second(t)
		if len(c.watcher.nodes().pods) == 1 {
			c.testLargerPlan(t)
		}
		return c
	}
	t.Run("larger-plan", on(grown, (*cluster).testReady))
	t.Run("zones", on(grown, (*cluster).testZones))
	t.Run("one-per-host", on(grown, (*cluster).testOnePerHost))
	t.Run("gateway", on(grown, (*cluster).testGateway))
	t.Run("stop-three", on(grown, (*cluster).testStop))
	two.remove()
}

func (o *offer) testWaves(t *testing.T, first, second *cluster) {
	defer first.audit(t)
	defer second.audit(t)
	first.writer.tolerate(first.Patience)
	untouched, revision := second.unrestarted(t), o.publish(t, "{revision: next, defaults: {version: 3.5.0}}")
	wave := func(c *cluster) {
		c.writer.tolerate(c.Patience)
		t.Logf("The upgrade took %.0f s.", c.change(t, "{compositionRevisionRef: {name: "+revision+"}}", "3.5.0").Seconds())
		object.Equal(t, []any{object.At(c.Get(c.composite), "status.revision"), object.Text(c.admin(t).json(t, "GET", "/", ""), "version.number")[:5]}, "[next, 3.5.0]")
		c.awaitGreen(t)
	}
	wave(first)
	untouched()
	object.Equal(t, object.At(second.Get(second.composite), "status.revision"), `"1"`)
	wave(second)
}

func (c *cluster) testLargerPlan(t *testing.T) {
	t.Helper()
	c.writer.tolerate(time.Minute)
	c.admin(t).fill(t, "products", 100)
	c.awaitGreen(t)
	t.Logf("Growing took %.0f s.", c.change(t, "{plan: small}", "with 3 nodes").Seconds())
	c.awaitGreen(t)
	c.admin(t).expectCount(t, "products", 100)
	copies := c.admin(t).json(t, "GET", "/_cluster/health/products", "").Object["active_shards"]
	volume := c.Get(c.volume(0))
	object.Equal(t, []any{object.At(c.Get(c.composite), "status.plan"), copies, len(volume.GetOwnerReferences())}, "[small, 2, 0]")
	c.admin(t).expect(t, http.StatusOK, "DELETE", "/products", "")

	c.Edit(t, c.composite, "{plan: preview}")
	c.ExpectRefused(t, c.composite, "cannot go down from 3 to 1", "is changing from small to preview")
	c.Edit(t, c.composite, "{plan: small}")
	c.awaitReady(t)
}

func (c *cluster) volume(ordinal int) *object.Object {
	return kube.Ref(upstream.VolumeClaimKind, fmt.Sprintf("%s/data-%s-nodes-%d", c.namespace, name, ordinal))
}
