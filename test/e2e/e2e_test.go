//go:build e2e

package e2e

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

const (
	installing = v1alpha1.PhaseInstalling
	failed     = v1alpha1.PhaseFailed
)

type scenario struct {
	name string
	run  func(*testing.T)
}

func together(scenarios ...scenario) func(*testing.T) {
	return func(t *testing.T) {
		for _, s := range scenarios {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				s.run(t)
			})
		}
	}
}

// TestControlPlane is one story, from an empty plane to an uninstalled operator.
func TestControlPlane(t *testing.T) {
	// These tests make a week's edits in seconds, which Crossplane would throttle.
	// TestFleet runs with its real circuit breaker.
	p := start(t, "--circuit-breaker-burst=100000")
	for _, stage := range []scenario{
		{"packages", p.testPackages},
		{"install", p.testInstall},
		{"clusters", together(
			scenario{"each kind", p.testEachKind},
			scenario{"production", p.testProduction},
			scenario{"owned-delete", p.testOwnedDelete},
			scenario{"external-delete", p.testExternalDelete},
			scenario{"external-retain", p.testExternalRetain},
			scenario{"rebuilt XR", p.testRebuiltXR},
			scenario{"protected claim", p.protectionOf(v1alpha1.KindClaim)},
			scenario{"protected instance", p.protectionOf(v1alpha1.KindInstance)},
			scenario{"protected XR", p.protectionOf(v1alpha1.KindCluster)},
			scenario{"unsafe edits", p.testUnsafeEdits},
			scenario{"no takeover", p.testNoTakeover},
			scenario{"race", p.testRace},
			scenario{"namespaces", p.testNamespaces},
			scenario{"claim binding", p.testClaimBinding},
			scenario{"platform edit", p.testPlatformEdit},
			scenario{"prerequisites", p.testPrerequisites},
			scenario{"stuck", p.testStuck},
			scenario{"steps", p.testSteps},
			scenario{"disposable", p.testDisposable},
			scenario{"quota", p.testQuota},
			scenario{"pools", p.testPools},
			scenario{"expose", p.testExpose},
			scenario{"adopt", p.testAdopt},
			scenario{"preview", p.testPreview},
			scenario{"pause", p.testPause},
			scenario{"application", p.testApplication},
			scenario{"backup", p.testBackup},
		)},
		{"restarts", p.testRestarts},
		{"enforcement", p.testEnforcement},
		{"uninstall", p.testUninstall},
		{"olm", p.testOLM},
	} {
		if !t.Run(stage.name, stage.run) {
			return
		}
	}
}

// composite is called search, with 10Gi. An XR is named after its namespace.
func composite(kind, namespace, spec string) *object.Object {
	o := object.Composite(kind, namespace+"/search", "{storage: {size: 10Gi}}")
	if kind == v1alpha1.KindCluster {
		o = object.Composite(kind, namespace, "{name: search, namespace: "+namespace+", lifecycle: external-retain, storage: {size: 10Gi}}")
	}
	return object.Patch(o, "spec: "+spec)
}

func clusterIn(namespace string) *object.Object {
	return kube.Ref(upstream.ClusterKind, namespace+"/search")
}

// create makes a namespace, and a composite for it.
func (p *plane) create(t *testing.T, kind, namespace, spec string) *object.Object {
	t.Helper()
	o := composite(kind, namespace, spec)
	p.Apply(t, object.Namespace(namespace), o)
	return o
}

func (p *plane) running(t *testing.T, kind, namespace, spec string) *object.Object {
	t.Helper()
	o := p.create(t, kind, namespace, spec)
	p.ExpectReady(t, o)
	return o
}

// remove deletes a composite, and waits for its cluster to go.
func (p *plane) remove(t *testing.T, o *object.Object, namespace string) {
	t.Helper()
	p.mayDelete(clusterIn(namespace))
	p.Delete(t, o)
	p.AwaitGone(t, clusterIn(namespace))
}

func (p *plane) xrOf(t *testing.T, claim *object.Object) *object.Object {
	t.Helper()
	return object.New(v1alpha1.APIVersion, v1alpha1.KindCluster, object.Text(p.Await(t, claim), "spec.resourceRef.name"), "")
}
