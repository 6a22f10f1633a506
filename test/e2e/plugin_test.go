//go:build e2e

package e2e

import (
	"os"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/plugin"
	"github.com/functionopensearch/function-opensearch/test/process"
)

func (p *plane) installPlugin(t *testing.T) plugin.Plugin {
	t.Helper()
	return plugin.Install(t).With("--kubeconfig", p.path("admin.kubeconfig"))
}

// asDeveloper has the role edit in one namespace, and nothing else.
func (p *plane) asDeveloper(t *testing.T, admin plugin.Plugin, o *object.Object) plugin.Plugin {
	t.Helper()
	developer := p.developerIn(t, o.GetNamespace())
	process.Eventually(t, func() error {
		return developer.Get(t.Context(), client.ObjectKeyFromObject(o), clusterIn(o.GetNamespace()))
	})
	return admin.With("--as", "developer")
}

func (p *plane) testPreview(t *testing.T) {
	admin := p.installPlugin(t)
	for namespace, kind := range map[string]string{"previewed": v1alpha1.KindClaim, "previewed-instance": v1alpha1.KindInstance} {
		const spec = "{profile: production, storage: {storageClassName: fixed}, users: [{name: app, indices: [a]}]}"
		o := p.running(t, kind, namespace, spec)
		edited := func(edit string) *object.Object { return object.Patch(composite(kind, namespace, spec), "spec: "+edit) }
		team := p.asDeveloper(t, admin, o)
		for _, user := range []plugin.Plugin{admin, team} {
			user.Preview(edited("{}")).Expect(t, 0, "search: no change\n")
			user.Preview(edited("{heap: 60%, nodes: 5}")).Expect(t, 0, "restarts 3 nodes, after a trial; adds 2 nodes\n")
			user.Preview(edited("{version: 3.1.0}")).Expect(t, 1, "cannot go down")
			user.Preview(edited("{adminCredentialsSecret: {name: login}}")).Expect(t, 0, ": waits\n", "Secret "+namespace+"/login")
			user.Preview(edited("{adminCredentialsSecret: {name: login}}"), object.Secret(namespace+"/login", "username", "admin", "password", "new")).Expect(t, 0, "applies at once")
			user.Preview(object.Composite(v1alpha1.KindClaim, namespace+"/second", "{name: search, storage: {size: 1Gi}}")).Expect(t, 1, "already exists")
		}
		object.Equal(t, admin.Preview(edited("{storage: {size: 20Gi}}")).Expect(t, 1, "allowVolumeExpansion").Err, "''")
		team.Preview(edited("{storage: {size: 20Gi}}")).Expect(t, 0, "grows 3 disks", "Not checked:", "StorageClass", "the platform's input")
		p.Edit(t, o, "{deletionProtection: false}")
		p.remove(t, o, namespace)
		admin.Preview(edited("{}")).Expect(t, 0, "on the volumes that were retained")
	}
}

// previewWave is for a fleet under the example's platform file, before its next revision is installed.
func (p *plane) previewWave(t *testing.T, claim *object.Object, changes string) {
	t.Helper()
	admin := p.installPlugin(t)
	team := p.asDeveloper(t, admin, claim)
	for _, user := range []plugin.Plugin{admin, team} {
		user.Preview(claim).Expect(t, 0, "planned/search: no change\n")
	}
	larger := object.Patch(claim.DeepCopy(), "spec: {resources: {requests: {cpu: 5}}}")
	admin.Preview(larger).Expect(t, 1, "limit of 4")
	team.Preview(larger).Expect(t, 0, "restarts 1 node", "the platform's input")

	object.Check(os.WriteFile(p.path("next.yaml"), object.Must(manifest.Format(object.Patch(object.Read("example/plans/platform.yaml")[0], changes))), 0o600))
	admin.Run(nil, "preview", "-n", "planned", "--input", p.path("next.yaml")).Expect(t, 0, "planned/search: restarts 1 node", "OpenSearchInstance planned/other: restarts 1 node", `"3.5.0" -> "3.5.1"`, "2 restarted.")
}
