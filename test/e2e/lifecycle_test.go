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
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

func (p *plane) record(t *testing.T, namespace, recording string) {
	t.Helper()
	status := &object.Object{Object: map[string]any{"status": standin.Recorded(recording).Object["status"]}}
	p.patchStatus(t, clusterIn(namespace), string(object.Must(status.MarshalJSON())))
}

func (p *plane) testEachKind(t *testing.T) {
	for _, kind := range []string{v1alpha1.KindCluster, v1alpha1.KindClaim, v1alpha1.KindInstance} {
		namespace := strings.ToLower(kind)
		p.pause(namespace)
		o := p.create(t, kind, namespace, "{}")
		p.record(t, namespace, "cluster-starting")
		p.expect(t, o, installing, v1alpha1.ReasonNodesStarting, "1 of 3 nodes")
		p.resume(namespace)
		p.expectReady(t, o)
		p.awaitField(t, o, "status.binding", "{name: search-connection}")
		object.Equal(t, p.expectReady(t, o), fmt.Sprintf(`{ready: true, failed: false, phase: Ready, reason: Available, message: "OpenSearch 3.2.0 is green, with 3 nodes.",
			endpoint: "https://search.%s.svc.cluster.local:9200", credentialsSecret: search-admin-password, version: 3.2.0, availableNodes: 3, health: green,
			snapshotRepository: "", binding: {name: search-connection}}`, namespace))
	}
}

// expectLeft waits until a namespace holds exactly some objects.
func (p *plane) expectLeft(t *testing.T, namespace string, want ...string) {
	t.Helper()
	process.Eventually(t, func() error {
		var got []string
		for _, kind := range append([]compose.Kind{compose.Secret, upstream.VolumeClaimKind, upstream.ClusterKind, upstream.NetworkPolicyKind, usageKind}, accessKinds...) {
			for _, o := range p.list(kind, namespace) {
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
	p.apply(t, xr)
	p.expectReady(t, xr)

	lodger := object.Composite(v1alpha1.KindClaim, "owned/lodger", "{storage: {size: 1Gi}}")
	p.apply(t, lodger)
	p.expectRefused(t, lodger, "whose deletion would take this cluster's volumes")
	p.edit(t, xr, "{lifecycle: external-retain}")
	p.expectRefused(t, xr, "who owns the Namespace is fixed")

	p.mayDelete(object.Namespace("owned"))
	p.remove(t, xr, "owned")
	p.awaitGone(t, object.Namespace("owned"))
}

func (p *plane) testExternalDelete(t *testing.T) {
	o := p.running(t, v1alpha1.KindInstance, "external", "{lifecycle: external-delete, networkPolicy: {enabled: true}, users: [{name: app, indices: [a]}]}")
	p.remove(t, o, "external")
	p.expectLeft(t, "external", retained...)
}

func (p *plane) testExternalRetain(t *testing.T) {
	claim := p.running(t, v1alpha1.KindClaim, "retain", "{version: 3.3.0}")
	password := standin.GeneratedPassword(p.get(clusterIn("retain")))
	p.remove(t, claim, "retain")
	p.expectLeft(t, "retain", retained...)

	p.create(t, v1alpha1.KindClaim, "retain", "{version: 3.2.0}")
	p.expectRefused(t, claim, "cannot go down from 3.3.0")
	p.edit(t, claim, "{version: null}")
	p.expectReady(t, claim, "OpenSearch 3.3.0")
	for _, name := range []string{"search-admin-password", "search-connection"} {
		object.Equal(t, object.Data(p.await(t, object.Secret("retain/"+name)))["password"], password)
	}
}

func (p *plane) testRebuiltXR(t *testing.T) {
	xr := p.running(t, v1alpha1.KindCluster, "rebuilt", "{version: 3.3.0, users: [{name: app, indices: [a]}]}")
	state := func() []any {
		cluster := p.get(clusterIn("rebuilt"))
		return []any{cluster.GetUID(), cluster.Object["spec"], object.Data(p.get(object.Secret("rebuilt/search-app-connection")))}
	}
	before := state()
	// A restored backup has the objects, with no owner and no XR.
	p.patch(t, xr, `metadata: {annotations: {crossplane.io/paused: "true"}}`)
	p.awaitCondition(t, xr, "Synced", "False")
	p.beginDelete(t, xr, client.PropagationPolicy("Orphan"))
	p.awaitField(t, clusterIn("rebuilt"), "metadata.ownerReferences", "null")
	p.patch(t, xr, "metadata: {annotations: null}")
	p.awaitGone(t, xr)

	p.create(t, v1alpha1.KindCluster, "rebuilt", "{users: [{name: app, indices: [a]}]}")
	p.expectReady(t, xr, "OpenSearch 3.3.0")
	p.awaitField(t, clusterIn("rebuilt"), "metadata.ownerReferences.0.uid", string(p.get(xr).GetUID()))
	if diff := cmp.Diff(before, state()); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}
}

func (p *plane) protectionOf(kind string) func(*testing.T) {
	return func(t *testing.T) {
		namespace := "protected-" + strings.ToLower(kind)
		o := p.running(t, kind, namespace, "{profile: production}")
		p.expectUndeletable(t, o, "deletionProtection")
		p.expectUndeletable(t, object.Namespace(namespace), "in-use")
		if kind == v1alpha1.KindClaim {
			p.expectUndeletable(t, p.xrOf(t, o), "deletionProtection")
		}

		p.edit(t, o, "{storage: {size: 1Gi}}")
		p.expectRefused(t, o, "cannot shrink")
		p.expectUndeletable(t, o, "deletionProtection")
		p.edit(t, o, "{deletionProtection: false}")
		p.remove(t, o, namespace)
		p.mayDelete(object.Namespace(namespace))
		p.delete(t, object.Namespace(namespace))
	}
}

func (p *plane) testPause(t *testing.T) {
	claim := p.running(t, v1alpha1.KindClaim, "paused", "{}")
	xr := p.xrOf(t, claim)

	// Pausing a claim stops its edits, and leaves its XR at work.
	p.patch(t, claim, `{metadata: {annotations: {crossplane.io/paused: "true"}}, spec: {nodes: 4}}`)
	p.awaitCondition(t, claim, "Synced", "False")
	p.pause("paused")
	p.record(t, "paused", "cluster-red")
	p.expect(t, xr, failed, v1alpha1.ReasonHealthRed)
	object.Equal(t, []any{object.At(p.get(xr), "spec.nodes"), object.At(p.get(claim), "status.phase")}, "[null, Ready]")

	// Pausing the XR stops the function, and leaves the operator at work.
	p.patch(t, xr, `metadata: {annotations: {crossplane.io/paused: "true"}}`)
	p.awaitCondition(t, xr, "Synced", "False")
	p.resume("paused")
	p.edit(t, clusterIn("paused"), "{general: {version: 3.3.0}}")
	p.awaitField(t, clusterIn("paused"), "status.version", "3.3.0")
	object.Equal(t, object.At(p.get(xr), "status.reason"), "HealthRed")

	p.patch(t, xr, "metadata: {annotations: {crossplane.io/paused: null}}")
	p.patch(t, claim, "metadata: {annotations: {crossplane.io/paused: null}}")
	p.expectReady(t, claim, "OpenSearch 3.3.0 is green, with 4 nodes")
}

func (p *plane) testRestarts(t *testing.T) {
	claim := p.running(t, v1alpha1.KindClaim, "restarts", "{nodes: 6, users: [{name: app, indices: [a]}]}")
	secret := object.Secret("restarts/search-app-connection")
	before := object.Data(p.get(secret))
	p.pause("restarts")
	p.edit(t, claim, "{nodes: 3}")

	for i, victim := range []*process.Process{p.function, p.crossplane} {
		replicas := 5 - i
		p.awaitField(t, clusterIn("restarts"), "spec.nodePools.0.replicas", fmt.Sprint(replicas))
		victim.Kill()
		p.patchStatus(t, clusterIn("restarts"), fmt.Sprintf("status: {availableNodes: %d}", replicas))
		victim.Start()
	}
	p.awaitField(t, clusterIn("restarts"), "spec.nodePools.0.replicas", "3")
	p.resume("restarts")
	p.expectReady(t, claim, "with 3 nodes")
	if diff := cmp.Diff(before, object.Data(p.get(secret))); diff != "" {
		t.Errorf("-before +after:\n%s", diff)
	}
}
