//go:build live

package live

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
)

const admitted = "opensearch-live"

var suppliedCA = pki.NewCA("live")

// testProduction shares an instance on the oldest version, with a toleration and
// certificates of its own.
func (s *suite) testProduction(t *testing.T) {
	var production *cluster
	instance := shared(&production, func(t *testing.T) {
		production = s.newCluster("production")
		namespace := production.namespace
		server, admin := suppliedSecrets(suppliedCA, namespace)
		s.Apply(t, object.Namespace(namespace), server, admin, production.storeKeys())
		snapshots, egress := storeFields(t)
		production.create(t, v1alpha1.KindInstance, fmt.Sprintf(`{profile: production, version: 2.19.1, placement: {tolerations: [{key: dedicated, value: search, effect: NoSchedule}]},
			tls: {source: secret, secretName: server, adminSecretName: admin, adminDn: [CN=admin]},
			networkPolicy: {ingressNamespaceLabels: {%s: %q}, egressCidrs: %s, allowPluginDownloads: true}, snapshots: %s}`, admitted, s.run, egress, snapshots))
	})
	t.Run("instance", on(instance, (*cluster).testReady))
	t.Run("supplied-certificates", on(instance, (*cluster).testSuppliedCertificates))
	t.Run("network-policy", on(instance, (*cluster).testNetworkPolicy))
	t.Run("renewed-certificate", on(instance, (*cluster).testRenewedCertificate))
	t.Run("unreachable-store", on(instance, (*cluster).testUnreachableStore))
	t.Run("snapshot-and-restore", on(instance, (*cluster).testSnapshotAndRestore))
	t.Run("host-maintenance", on(instance, (*cluster).testHostMaintenance))
	t.Run("new-http-ca", on(instance, (*cluster).testNewHTTPCA))
	t.Run("upgrade", on(instance, (*cluster).testUpgrade))
	production.remove()
}

// storeFields lets the nodes out to a store that has an address for a name.
func storeFields(t *testing.T) (snapshots, egressCIDRs string) {
	t.Helper()
	if *store == "" {
		return "null", "null"
	}
	location, err := url.Parse(*store)
	if err != nil || strings.Trim(location.Path, "/") == "" {
		t.Fatalf("-store %q must be like https://s3.example.com/bucket", *store)
	}
	egressCIDRs = "null"
	if address := net.ParseIP(location.Hostname()).To4(); address != nil {
		egressCIDRs = fmt.Sprintf("[%s/32]", address)
	}
	return fmt.Sprintf("{bucket: %q, endpoint: '%s://%s', credentialsSecret: {name: s3}, schedule: '0 0 29 2 *'}", strings.Trim(location.Path, "/"), location.Scheme, location.Host), egressCIDRs
}

func (c *cluster) testSuppliedCertificates(t *testing.T) {
	admin := c.admin(t)
	if admin.secret["ca.crt"] != suppliedCA.PEM() {
		t.Error("the connection Secret does not have the supplied CA")
	}
	c.expectLogins(t, admin)
	admin.secret["ca.crt"] = pki.NewCA("other").PEM()
	if _, _, err := admin.try("GET", "/", "", time.Minute); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("a client that trusts another CA got %v", err)
	}
}

func (c *cluster) testNetworkPolicy(t *testing.T) {
	allowed, forbidden := object.Namespace(c.suite.namespace("allowed")), object.Namespace(c.suite.namespace("forbidden"))
	allowed.SetLabels(map[string]string{admitted: c.run})
	c.temporary(t, allowed, forbidden)
	friend, stranger := c.admin(t), c.admin(t)
	friend.shell, stranger.shell = c.startShell(t, allowed.GetName()), c.startShell(t, forbidden.GetName())
	// A network plugin takes a moment to learn of a new pod.
	c.Eventually(t, func() error {
		_, _, err := friend.try("GET", "/", "", 5*time.Second)
		return err
	})
	c.expectLogins(t, friend)
	for _, stranger.address = range append(c.watcher.nodes().addresses, "") {
		if status, _, err := stranger.try("GET", "/", "", 3*time.Second); err == nil || !strings.Contains(err.Error(), "curl: (7)") && !strings.Contains(err.Error(), "curl: (28)") {
			t.Errorf("from a forbidden namespace, %q gave %d, %v", stranger.address, status, err)
		}
	}
}

func (c *cluster) testRenewedCertificate(t *testing.T) {
	defer c.unrestarted(t)()
	admin := c.admin(t)
	c.Apply(t, suppliedCA.Named(name, name+"."+c.namespace+".svc.cluster.local", "renewed.example.com").Secret(c.namespace+"/server"))
	admin.secret["uri"] = "https://renewed.example.com"
	for _, admin.address = range c.watcher.nodes().addresses {
		c.Eventually(t, func() error {
			_, _, err := admin.try("GET", "/", "", 5*time.Second)
			return err
		})
	}
}

func (c *cluster) testUpgrade(t *testing.T) {
	// With no replica, it is red while its node restarts.
	admin := c.admin(t)
	admin.expect(t, http.StatusOK, "PUT", "/lone", `{"settings": {"number_of_replicas": 0}}`)
	admin.fill(t, "lone", 100)
	t.Logf("The upgrade took %.0f s.", c.change(t, "{version: 3.5.0}", "3.5.0").Seconds())
	object.Equal(t, strings.Fields(strings.ReplaceAll(admin.expect(t, http.StatusOK, "GET", "/_cat/nodes?h=version", ""), "-SNAPSHOT", "")), "[3.5.0, 3.5.0, 3.5.0]")
	admin.expectCount(t, "lone", 100)
	if *store != "" && !strings.Contains(admin.expect(t, http.StatusOK, "GET", "/_cat/snapshots/snapshots?h=id", ""), "before-3.5.0-") {
		t.Error("no snapshot was taken first")
	}
	c.watcher.mutex.Lock()
	defer c.watcher.mutex.Unlock()
	if history := strings.Join(c.watcher.history, "\n"); strings.Contains(history, " Failed, ") {
		t.Error("the phase was Failed on the way")
	}
}
