package operator_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/operator"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

func bootstrap(t *testing.T) *sim.Plane {
	return sim.Live(t, sim.Of(operator.Bootstrap)).Create(object.Composite(v1alpha1.KindBootstrap, "shop", "{}"))
}

func TestABootstrapCreatesAnInstallationThatOutlivesIt(t *testing.T) {
	p := bootstrap(t).Settle().Expect(installing, v1alpha1.ReasonWaitingForInstallation)
	object.Patch(p.Composed("installation"), "status: {failed: true, phase: Failed, reason: ReleaseFailed, message: It broke., version: 3.0.1, warnings: [Mind it.]}")
	object.Equal(t, p.Settle().XR.Object["status"], "{ready: false, failed: true, phase: Failed, reason: ReleaseFailed, message: It broke., version: 3.0.1, warnings: [Mind it.]}")

	p.Edit("{installation: other}").ExpectRefused("spec.installation: cannot change")
	object.Equal(t, object.At(p.DeleteXR().Get("XOpenSearchOperator opensearch-operator"), "metadata.ownerReferences"),
		"[{apiVersion: v1, kind: Namespace, name: kube-system, uid: "+string(p.Get("Namespace kube-system").GetUID())+"}]")
}

func TestABootstrapOnlyMirrorsAnInstallationThatExists(t *testing.T) {
	p := bootstrap(t).Add(sim.Installation("platform", "{}")).ExpectRefused("spec.installation: set it to platform")
	p.Edit("{installation: platform}").Settle().ExpectReady().ExpectKeys()
}
