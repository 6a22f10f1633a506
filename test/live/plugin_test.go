//go:build live

package live

import (
	"maps"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/plugin"
)

// team has the built-in role edit, in the cluster's namespace only.
func (c *cluster) team(t *testing.T) plugin.Plugin {
	t.Helper()
	c.Apply(t, object.New("rbac.authorization.k8s.io/v1", "RoleBinding", c.namespace+"/team",
		"{roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}, subjects: [{kind: User, name: %s}]}", c.namespace))
	return c.plugin.With("--as", c.namespace, "--namespace", c.namespace)
}

// testPreview holds a preview to what the edit then does.
func (c *cluster) testPreview(t *testing.T) {
	edited := func(spec string) *object.Object {
		o := c.composite.DeepCopy()
		o.Object["spec"] = c.Get(c.composite).Object["spec"]
		return object.Patch(o, "spec: "+spec)
	}
	const edit = "{env: [{name: TZ, value: UTC}]}"
	for _, p := range []plugin.Plugin{c.plugin, c.team(t)} {
		object.Equal(t, p.Preview(edited("{}")).Expect(t, 0).Out, `"`+c.id("")+`: no change\n"`)
		p.Preview(edited("{nodes: 4}")).Expect(t, 0, ": adds 1 node\n")
		p.Preview(edited("{version: 3.1.0}")).Expect(t, 1, "refused", "cannot go down")
		p.Preview(edited("{adminCredentialsSecret: {name: absent}}")).Expect(t, 0, ": waits", "absent")
		t.Log(p.Preview(edited(edit)).Expect(t, 0, ": restarts 3 nodes, after a trial\n"))
	}
	before := c.watcher.nodes().pods
	c.change(t, edit)
	after := c.watcher.nodes().pods
	if maps.DeleteFunc(before, func(pod string, uid types.UID) bool { return after[pod] == uid }); len(before) != 3 {
		t.Errorf("the edit restarted %v", before)
	}
	c.team(t).Preview(edited("{}")).Expect(t, 0, ": no change\n")
}

func (c *cluster) testRequest(t *testing.T) {
	request := func(args ...string) plugin.Result {
		return c.team(t).Run(nil, append([]string{"request", name}, args...)...)
	}
	request("GET", "/_cluster/health").Expect(t, 0, `"number_of_nodes" : 3`)
	request("PUT", "/notes/_doc/1?refresh", "--data", `{"text": "two words"}`).Expect(t, 0, `"created"`)
	request("GET", `/notes/_count?q=text:"two words"`, "--pod", name+"-nodes-2").Expect(t, 0, `"count" : 1`)
	request("GET", "/notes/_count", "--login", "reader").Expect(t, 1, "403")
	request("GET", "/", "--server-name", "other.example.com").Expect(t, 2, "certificate is valid for")
	request("DELETE", "/notes").Expect(t, 0)
}

// imported is the claim that the plugin writes for a cluster that no claim made.
func (c *cluster) imported(t *testing.T) *object.Object {
	t.Helper()
	claim := c.plugin.Run(nil, "import", name, "--namespace", c.namespace).Expect(t, 0).Out
	t.Log(claim)
	objects := object.Must(manifest.Parse([]byte(claim)))
	c.plugin.Preview(objects...).Expect(t, 0, "adopts the cluster; restarts 3 nodes")
	return objects[0]
}
