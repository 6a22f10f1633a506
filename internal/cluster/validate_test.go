package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{node: 3}":         `spec.node: did you mean "nodes"`,
		"{profile: prod}":   `spec.profile: write it as "production"`,
		"{namespace: null}": "spec.namespace: is required",
		"{name: 1st}":       "spec.name: starts with a letter",
	})
}

func TestOneAnswerListsEveryCause(t *testing.T) {
	shop.Offline(t).WithInput("{limit: {}}").Create(shop.XR("{version: 3.2, nodes: 0, storage: {size: 20GB}, tls: {source: secret, adminSecretName: a, adminDn: [CN=a]}}")).
		ExpectRefused(`input.limit: did you mean "limits"`, "spec.nodes", "spec.storage.size", "spec.version", "spec.tls.secretName")
}

func TestANameThatCannotNameAClusterAsksForOne(t *testing.T) {
	longest := strings.Repeat("a", 41)
	shop.Offline(t).Create(object.Composite(v1alpha1.KindClaim, "shop/"+longest+"a", "storage: {size: 1Gi}")).ExpectRefused("spec.name: at most 41")
	shop.Offline(t).Create(object.Composite(v1alpha1.KindClaim, "shop/"+longest, "storage: {size: 1Gi}")).Reconcile().ExpectKeys("cluster", "record")
}

func TestInputPastALimitIsRefusedByName(t *testing.T) {
	list := func(n int, item string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
		}
		return strings.Join(items, ", ")
	}
	for cause, spec := range map[string]string{
		"spec.users: has 5000 items; the limit is 100":                 "{users: [" + list(5000, "{name: u#, indices: [a]}") + "]}",
		"spec.settings: has 513 entries; the limit is 512":             "{settings: {" + list(513, "node.attr.a#: b") + "}}",
		"spec.settings[a.b]: has 100000 characters; the limit is 4096": "{settings: {a.b: " + strings.Repeat("x", 100000) + "}}",
		"spec: the limit is 128 KiB":                                   "{settings: {" + list(40, "node.attr.a#: "+strings.Repeat("x", 4000)) + "}}",
	} {
		shop.Offline(t).Create(shop.XR(spec)).ExpectRefused(cause)
	}
}

func TestAClusterThatEtcdWouldRefuseIsRefusedFirst(t *testing.T) {
	var env, pools []string
	for i := range 30 {
		env, pools = append(env, fmt.Sprintf("{name: A%d, value: %s}", i, strings.Repeat("x", 4000))), append(pools, fmt.Sprintf("{name: p%d, nodes: 1}", i))
	}
	p := shop.Offline(t).Create(shop.XR("{env: ["+strings.Join(env, ", ")+"]}")).Reconcile().ExpectKeys("cluster", "record")
	p.Edit("{pools: [" + strings.Join(pools[:12], ", ") + "]}").ExpectRefused("spec: the limit is 1024 KiB")
}
