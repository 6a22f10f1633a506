//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func (p *plane) record(t *testing.T, namespace, recording string) {
	t.Helper()
	status := &object.Object{Object: map[string]any{"status": standin.Recorded(recording).Object["status"]}}
	p.PatchStatus(t, clusterIn(namespace), string(object.Must(status.MarshalJSON())))
}

func (p *plane) testEachKind(t *testing.T) {
	for _, kind := range []string{v1alpha1.KindCluster, v1alpha1.KindClaim, v1alpha1.KindInstance} {
		namespace := strings.ToLower(kind)
		p.pause(namespace)
		o := p.create(t, kind, namespace, "{}")
		p.record(t, namespace, "cluster-starting")
		p.Expect(t, o, installing, v1alpha1.ReasonNodesStarting, "has no ready node")
		p.resume(namespace)
		p.ExpectReady(t, o)
		p.AwaitField(t, o, "status.binding", "{name: search-connection}")
		status := p.ExpectReady(t, o)
		status.Seal = ""
		object.Equal(t, status, fmt.Sprintf(`{ready: true, failed: false, phase: Ready, reason: Available, message: "OpenSearch 3.5.0 is green, with 3 nodes.",
			endpoint: "https://search.%s.svc.cluster.local:9200", credentialsSecret: search-admin-password, version: 3.5.0, availableNodes: 3, health: green,
			snapshotRepository: "", binding: {name: search-connection}}`, namespace))
	}
}

// expectLeft waits until a namespace holds exactly some objects.
func (p *plane) expectLeft(t *testing.T, namespace string, want ...string) {
	t.Helper()
	process.Eventually(t, func() error {
		var got []string
		for _, kind := range []compose.Kind{compose.Secret, upstream.VolumeClaimKind, upstream.ClusterKind, upstream.NetworkPolicyKind, usageKind} {
			for _, o := range p.List(kind, namespace) {
				got = append(got, o.GetName())
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			return fmt.Errorf("%s holds %q, want %q", namespace, got, want)
		}
		return nil
	})
}

var retained = []string{"data-search-nodes-0", "data-search-nodes-1", "data-search-nodes-2", "search-record"}

func (p *plane) testOwnedDelete(t *testing.T) {
	xr := composite(v1alpha1.KindCluster, "owned", "{lifecycle: null}")
	p.Apply(t, xr)
	p.ExpectReady(t, xr)

	lodger := object.Composite(v1alpha1.KindClaim, "owned/lodger", "{storage: {size: 1Gi}}")
	p.Apply(t, lodger)
	p.ExpectRefused(t, lodger, "whose deletion would take this cluster's volumes")
	p.Edit(t, xr, "{lifecycle: external-retain}")
	p.ExpectRefused(t, xr, "who owns the Namespace is fixed")

	p.mayDelete(object.Namespace("owned"))
	p.remove(t, xr, "owned")
	p.AwaitGone(t, object.Namespace("owned"))
}

func (p *plane) testExternalDelete(t *testing.T) {
	o := p.running(t, v1alpha1.KindInstance, "external", "{lifecycle: external-delete, networkPolicy: {enabled: true}, users: [{name: app, indices: [a]}]}")
	p.remove(t, o, "external")
	p.expectLeft(t, "external", retained...)
}

func (p *plane) testExternalRetain(t *testing.T) {
	claim := p.running(t, v1alpha1.KindClaim, "retain", "{version: 3.3.0}")
	password := standin.GeneratedPassword(p.Get(clusterIn("retain")))
	p.remove(t, claim, "retain")
	p.expectLeft(t, "retain", retained...)

	p.create(t, v1alpha1.KindClaim, "retain", "{version: 3.2.0}")
	p.ExpectRefused(t, claim, "cannot go down from 3.3.0")
	p.Edit(t, claim, "{version: null}")
	p.ExpectReady(t, claim, "OpenSearch 3.3.0")
	for _, name := range []string{"search-admin-password", "search-connection"} {
		object.Equal(t, object.Data(p.Await(t, object.Secret("retain/"+name)))["password"], password)
	}
}

func (p *plane) testRebuiltXR(t *testing.T) {
	xr := p.running(t, v1alpha1.KindCluster, "rebuilt", "{version: 3.3.0, users: [{name: app, indices: [a]}]}")
	state := func() []any {
		cluster := p.Get(clusterIn("rebuilt"))
		return []any{cluster.GetUID(), cluster.Object["spec"], object.Data(p.Get(object.Secret("rebuilt/search-app-connection")))}
	}
	before := state()
	// A restored backup has the objects, with no owner and no XR.
	p.Patch(t, xr, `metadata: {annotations: {crossplane.io/paused: "true"}}`)
	p.AwaitCondition(t, xr, "Synced", "False")
	p.BeginDelete(t, xr, client.PropagationPolicy("Orphan"))
	p.AwaitField(t, clusterIn("rebuilt"), "metadata.ownerReferences", "null")
	p.Patch(t, xr, "metadata: {annotations: null}")
	p.AwaitGone(t, xr)

	p.create(t, v1alpha1.KindCluster, "rebuilt", "{users: [{name: app, indices: [a]}]}")
	p.ExpectReady(t, xr, "OpenSearch 3.3.0")
	p.AwaitField(t, clusterIn("rebuilt"), "metadata.ownerReferences.0.uid", string(p.Get(xr).GetUID()))
	if diff := cmp.Diff(before, state()); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}
}

func (p *plane) protectionOf(kind string) func(*testing.T) {
	return func(t *testing.T) {
		namespace := "protected-" + strings.ToLower(kind)
		o := p.running(t, kind, namespace, "{profile: production}")
		p.ExpectUndeletable(t, o, "deletionProtection")
		p.ExpectUndeletable(t, object.Namespace(namespace), "in-use")
		if kind == v1alpha1.KindClaim {
			p.ExpectUndeletable(t, p.xrOf(t, o), "deletionProtection")
		}

		p.Edit(t, o, "{storage: {size: 1Gi}}")
		p.ExpectRefused(t, o, "cannot shrink")
		p.ExpectUndeletable(t, o, "deletionProtection")
		p.Edit(t, o, "{deletionProtection: false}")
		p.remove(t, o, namespace)
		p.mayDelete(object.Namespace(namespace))
		p.Delete(t, object.Namespace(namespace))
	}
}

func (p *plane) testPause(t *testing.T) {
	claim := p.running(t, v1alpha1.KindClaim, "paused", "{}")
	xr := p.xrOf(t, claim)

	// Pausing a claim stops its edits, and leaves its XR at work.
	p.Patch(t, claim, `{metadata: {annotations: {crossplane.io/paused: "true"}}, spec: {nodes: 4}}`)
	p.AwaitCondition(t, claim, "Synced", "False")
	p.pause("paused")
	p.PatchStatus(t, clusterIn("paused"), "status: {health: red}")
	p.Expect(t, xr, failed, v1alpha1.ReasonHealthRed)
	object.Equal(t, []any{object.At(p.Get(xr), "spec.nodes"), object.At(p.Get(claim), "status.phase")}, "[null, Ready]")

	// Pausing the XR stops the function, and leaves the operator at work.
	p.Patch(t, xr, `metadata: {annotations: {crossplane.io/paused: "true"}}`)
	p.AwaitCondition(t, xr, "Synced", "False")
	p.resume("paused")
	p.Edit(t, clusterIn("paused"), "{general: {version: 3.6.0}}")
	p.AwaitField(t, clusterIn("paused"), "status.version", "3.6.0")
	object.Equal(t, object.At(p.Get(xr), "status.reason"), "HealthRed")

	p.Patch(t, xr, "metadata: {annotations: {crossplane.io/paused: null}}")
	p.Patch(t, claim, "metadata: {annotations: {crossplane.io/paused: null}}")
	p.ExpectReady(t, claim, "OpenSearch 3.6.0 is green, with 4 nodes")
}

func (p *plane) testRestarts(t *testing.T) {
	claim := p.running(t, v1alpha1.KindClaim, "restarts", "{nodes: 6, users: [{name: app, indices: [a]}]}")
	secret := object.Secret("restarts/search-app-connection")
	before := object.Data(p.Get(secret))
	p.pause("restarts")
	p.Edit(t, claim, "{nodes: 3}")

	for i, victim := range []*process.Process{p.function, p.crossplane} {
		replicas := 5 - i
		p.AwaitField(t, clusterIn("restarts"), "spec.nodePools.0.replicas", fmt.Sprint(replicas))
		victim.Kill()
		set := kube.Ref(upstream.StatefulSetKind, "restarts/search-nodes")
		p.Edit(t, set, fmt.Sprintf("{replicas: %d}", replicas))
		p.PatchStatus(t, set, fmt.Sprintf("status: {observedGeneration: %d, replicas: %d, readyReplicas: %[2]d, updatedReplicas: %[2]d}", p.Get(set).GetGeneration(), replicas))
		if victim == p.function {
			// This is what deploy/health goes by.
			p.AwaitCondition(t, claim, v1alpha1.ConditionAvailable, "Unknown")
			down := p.Get(claim)
			object.Equal(t, []any{kube.Condition(down, v1alpha1.ConditionAvailable).Reason, kube.Condition(down, "Synced").Status}, `[FatalError, "True"]`)
		}
		victim.Start()
	}
	p.AwaitField(t, clusterIn("restarts"), "spec.nodePools.0.replicas", "3")
	p.resume("restarts")
	p.ExpectReady(t, claim, "with 3 nodes")
	if diff := cmp.Diff(before, object.Data(p.Get(secret))); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}
}
