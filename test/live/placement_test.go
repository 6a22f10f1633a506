//go:build live

package live

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

var gateway = flag.String("gateway", "", "namespace/name of a Gateway whose listener on port 443 takes routes for search.example.com from any namespace")

func (c *cluster) testHeapAndLabels(t *testing.T) {
	const team = "example.com/team"
	c.writer.tolerate(c.Patience)
	set, dashboards := kube.Ref(upstream.StatefulSetKind, c.id("-nodes")), kube.Ref(upstream.DeploymentKind, c.id("-dashboards"))
	expectTeam := func(want string) {
		t.Helper()
		for _, o := range append(c.List(upstream.PodKind, c.namespace), c.Get(c.volume(0)), c.Await(t, dashboards)) {
			// The operator never runs its security Job again for a label.
			if labels := o.GetLabels(); o.GetName() != "shell" && o.GetDeletionTimestamp() == nil && !strings.Contains(o.GetName(), "securityconfig") && (labels[team] != want || labels["example.com/service"] != "opensearch") {
				t.Errorf("%s has the labels %v", kube.Describe(o), labels)
			}
		}
	}
	expectTeam("shop")
	uid := c.Get(set).GetUID()
	t.Logf("The restart took %.0f s.", c.change(t, "{heap: 600Mi, podMetadata: {labels: {"+team+": books}}}").Seconds())
	expectTeam("books")
	object.Equal(t, strings.TrimSpace(c.admin(t).expect(t, http.StatusOK, "GET", "/_cat/nodes?h=heap.max", "")), "600mb")
	if c.Get(set).GetUID() != uid {
		t.Error("the StatefulSet was made anew")
	}
}

// testZones holds on any hosts: with two zones or more no shard has its two copies in one, and with none all are placed.
func (c *cluster) testZones(t *testing.T) {
	admin := c.admin(t)
	admin.expect(t, http.StatusOK, "PUT", "/spread", `{"settings": {"number_of_shards": 6, "number_of_replicas": 1}}`)
	c.awaitGreen(t)
	zoneOf, zones := map[string]string{}, map[string]bool{}
	for line := range strings.Lines(admin.expect(t, http.StatusOK, "GET", "/_cat/nodeattrs?h=attr,node,value", "")) {
		if fields := strings.Fields(line); fields[0] == "topology_zone" {
			zoneOf[fields[1]], zones[fields[2]] = fields[2], true
			if label := c.Get(kube.Ref(upstream.PodKind, c.namespace+"/"+fields[1])).GetLabels()["topology.kubernetes.io/zone"]; fields[2] != "zone-"+label {
				t.Errorf("%s is in zone %q, and says %q", fields[1], label, fields[2])
			}
		}
	}
	var copies []string
	for line := range strings.Lines(admin.expect(t, http.StatusOK, "GET", "/_cat/shards/spread?h=shard,node", "")) {
		copies = append(copies, strings.Fields(line)[0]+zoneOf[strings.Fields(line)[1]])
	}
	if slices.Sort(copies); len(zoneOf) != 3 || len(zones) > 1 && len(slices.Compact(copies)) != 12 {
		t.Errorf("the nodes are in %v, and the copies in %v", zoneOf, copies)
	}
	aware := admin.expect(t, http.StatusOK, "GET", "/_nodes/settings?filter_path=**.awareness.attributes", "")
	object.Equal(t, strings.Count(aware, "topology_zone"), "3")
}

func (c *cluster) testOnePerHost(t *testing.T) {
	const demand = "{placement: {onePerHost: true}}"
	if len(c.List(compose.Kind{APIVersion: "v1", Name: "Node"}, "")) > 1 {
		c.change(t, demand)
		hosts := map[string]bool{}
		for pod := range c.watcher.nodes().pods {
			hosts[object.Text(c.Get(kube.Ref(upstream.PodKind, c.namespace+"/"+pod)), "spec.nodeName")] = true
		}
		object.Equal(t, len(hosts), "3")
		return
	}
	defer c.unrestarted(t)()
	c.Edit(t, c.composite, demand)
	c.Expect(t, c.composite, v1alpha1.PhaseFailed, v1alpha1.ReasonPodUnschedulable, "anti-affinity", "No node has been restarted")
	c.Edit(t, c.composite, "{placement: null}")
	c.awaitReady(t)
}

// testGateway calls the Service as a Gateway is told to. With no -gateway, nothing accepts the route.
func (c *cluster) testGateway(t *testing.T) {
	if c.Get(object.New("apiextensions.k8s.io/v1", "CustomResourceDefinition", upstream.BackendTLSKind.CRD, "")) == nil {
		t.Skip("needs the CRDs of Gateway API 1.4 or later")
	}
	defer c.unrestarted(t)()
	namespace, parent := object.Split(*gateway)
	if *gateway == "" {
		namespace, parent = c.suite.namespace("gateway"), "absent"
		c.temporary(t, object.Namespace(namespace))
	}
	c.Edit(t, c.composite, fmt.Sprintf("{expose: {api: {type: Gateway, host: search.example.com, gateway: {name: %s, namespace: %s}}}}", parent, namespace))
	c.Await(t, kube.Ref(upstream.HTTPRouteKind, c.id("-external")))
	if *gateway == "" {
		c.Expect(t, c.composite, v1alpha1.PhaseInstalling, v1alpha1.ReasonWaitingForResource, "Gateway "+namespace+"/absent has yet to accept")
	} else {
		c.awaitReady(t)
	}
	policy, proxy := c.Get(kube.Ref(upstream.BackendTLSKind, c.id("-external"))), c.admin(t)
	ca := c.Await(t, kube.Ref(upstream.ConfigMapKind, c.namespace+"/"+object.Text(policy, "spec.validation.caCertificateRefs.0.name")))
	proxy.shell, proxy.address = c.startShell(t, namespace), c.watcher.nodes().addresses[0]
	defer c.discard(kube.Ref(upstream.PodKind, namespace+"/shell"))
	proxy.secret["ca.crt"], proxy.secret["uri"] = object.As[map[string]string](ca.Object["data"])["ca.crt"], "https://"+object.Text(policy, "spec.validation.hostname")
	c.Eventually(t, func() error {
		status, _, _ := proxy.try("GET", "/", "", 5*time.Second)
		return kube.Present(status == http.StatusOK, policy)
	})
	c.Edit(t, c.composite, "{expose: null}")
	c.AwaitGone(t, policy, ca)
	c.awaitReady(t)
}
