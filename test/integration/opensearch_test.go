//go:build integration

// Package integration runs the function's output through real programs:
// crossplane render, OpenSearch and promtool.
package integration

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/sim"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

var versions = []string{"3.5.0", "2.19.1"}

// sharedDir is a directory that any user may write to. OpenSearch refuses to run as root.
func sharedDir(t *testing.T) string {
	t.Helper()
	dir := object.Must(os.MkdirTemp("", "opensearch"))
	object.Check(os.Chmod(dir, 0o777))
	t.Cleanup(func() { object.Check(os.RemoveAll(dir)) })
	return dir
}

const (
	host = "search.shop.svc.cluster.local"
	// secured is what the operator sets, but that the plugin loads its stock files by itself.
	secured = `
plugins.security.ssl.transport: {enforce_hostname_verification: false, pemcert_filepath: tls.crt, pemkey_filepath: tls.key, pemtrustedcas_filepath: ca.crt}
plugins.security.ssl.http.enabled: true
plugins.security.ssl.http.pemcert_filepath: http/tls.crt
plugins.security.ssl.http.pemkey_filepath: http/tls.key
plugins.security.ssl.certificates_hot_reload.enabled: true
plugins.security.ssl.http.pemtrustedcas_filepath: ca.crt
plugins.security.nodes_dn: [CN=node]
plugins.security.allow_default_init_securityindex: true
plugins.security.enable_snapshot_restore_privilege: true
plugins.security.check_snapshot_restore_write_privileges: true
plugins.security.restapi.roles_enabled: [all_access, security_rest_api_access]
plugins.security.system_indices.enabled: true
`
)

// asAdmin has the admin certificate, and so every right.
var asAdmin = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{
	RootCAs: standin.CA.Pool(), ServerName: host, Certificates: []tls.Certificate{standin.CA.Named("admin").TLS()}, MinVersion: tls.VersionTLS12,
}}}

// node is conda-forge's OpenSearch with the security plugin. It has no S3 plugin.
type node struct {
	*process.Process

	t                  *testing.T
	address, transport string
}

// startNode returns a cluster of one node that is ready.
func startNode(t *testing.T, version, config string, admins ...string) *node {
	t.Helper()
	n := newNode(t, version, config+"\ndiscovery.type: single-node", admins...)
	n.start()
	return n
}

// newNode's admins are the tests, the certificate that the operator generates, and any more subjects.
func newNode(t *testing.T, version, config string, admins ...string) *node {
	t.Helper()
	prefix, dir, port, transport := object.Path(".cache", "opensearch-"+version), sharedDir(t), process.Port(), process.Port()
	home := filepath.Dir(filepath.Dir(object.Must(filepath.EvalSymlinks(filepath.Join(prefix, "bin", "opensearch")))))
	// Links make the installation reachable for a user who cannot enter the checkout.
	security := object.Path(".cache", "security-"+version)
	for _, link := range [][2]string{{"home", home}, {"java", filepath.Join(prefix, "lib", "jvm")}, {"home/plugins/opensearch-security", security}} {
		name, source := link[0], link[1]
		object.Check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		if exec.CommandContext(t.Context(), "cp", "-RLl", source, filepath.Join(dir, name)).Run() != nil {
			object.Check(exec.CommandContext(t.Context(), "cp", "-RLT", source, filepath.Join(dir, name)).Run())
		}
	}
	object.Check(os.CopyFS(filepath.Join(dir, "config"), os.DirFS(filepath.Join(home, "config"))))
	object.Check(os.CopyFS(filepath.Join(dir, "config", "opensearch-security"), os.DirFS(filepath.Join(security, "config"))))
	writeCertificate(filepath.Join(dir, "config"), standin.CA.Named("node", host))
	writeCertificate(filepath.Join(dir, "config", "http"), standin.CA.Named("search", host))
	config += secured + fmt.Sprintf("network.host: 127.0.0.1\nhttp.port: %s\ntransport.port: %s\npath.data: %s/data\npath.logs: %[3]s/logs\n"+
		"cluster.routing.allocation.disk.threshold_enabled: false\nplugins.security.authcz.admin_dn: %s\n", port, transport, dir, asJSON(append(admins, "CN=admin", "CN=admin,OU=search")))
	object.Check(os.WriteFile(filepath.Join(dir, "config", "opensearch.yml"), []byte(config), 0o644))
	for _, name := range []string{"config", "home/plugins", "home/logs", "home/extensions"} {
		object.Check(os.MkdirAll(filepath.Join(dir, name), 0o777))
		object.Check(os.Chmod(filepath.Join(dir, name), 0o777))
	}

	n := &node{t: t, address: "127.0.0.1:" + port, transport: "127.0.0.1:" + transport, Process: &process.Process{
		Path: filepath.Join(dir, "home", "bin", "opensearch"), Log: filepath.Join(dir, "output"), Dir: dir,
		Env: []string{"OPENSEARCH_JAVA_HOME=" + dir + "/java", "OPENSEARCH_PATH_CONF=" + dir + "/config", "OPENSEARCH_JAVA_OPTS=-Xms512m -Xmx512m -XX:TieredStopAtLevel=1", "LD_LIBRARY_PATH=" + prefix + "/lib"},
	}}
	if os.Geteuid() == 0 {
		const nobody = 65534
		n.User = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	t.Cleanup(func() {
		if n.Kill(); t.Failed() {
			output, _ := os.ReadFile(n.Log)
			t.Logf("OpenSearch wrote:\n%s", output[max(0, len(output)-3000):])
		}
	})
	return n
}

// in returns the node for a subtest.
func (n *node) in(t *testing.T) *node {
	t.Helper()
	same := *n
	same.t = t
	return &same
}

func writeCertificate(dir string, identity *pki.Identity) {
	object.Check(os.MkdirAll(dir, 0o755))
	for name, text := range object.Data(identity.Secret("files")) {
		object.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}

func asJSON(value any) string { return string(object.Must(json.Marshal(value))) }

func (n *node) start() {
	n.t.Helper()
	n.Start()
	process.Eventually(n.t, n.started)
	n.do("GET", "/_cluster/health?wait_for_status=yellow&timeout=2m", "")
}

var probes = object.As[upstream.Probes](object.At(object.Read("testdata/golden/claim.yaml")[1], "spec.nodePools.0.probes"))

// started runs a pod's startup probe against the node.
func (n *node) started() error {
	command := probes.Startup.Command
	return exec.CommandContext(n.t.Context(), command[0], append(slices.Clone(command[1:]), "--connect-to", "::"+n.address)...).Run()
}

// ready runs its readiness probe, with a password for the admin.
func (n *node) ready(password string) error {
	dir, command := n.t.TempDir(), probes.Readiness.Command
	for name, text := range map[string]string{"username": "admin", "password": password} {
		object.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	script := strings.NewReplacer("/mnt/admin-credentials", dir, "localhost:9200", n.address).Replace(command[2])
	return exec.CommandContext(n.t.Context(), command[0], command[1], script).Run()
}

func (n *node) try(method, path, body string) (string, error) {
	req := object.Must(http.NewRequestWithContext(context.Background(), method, "https://"+n.address+path, strings.NewReader(body)))
	req.Header.Set("Content-Type", "application/json")
	rsp, err := asAdmin.Do(req)
	if err != nil {
		return "", err
	}
	defer func() { _ = rsp.Body.Close() }()
	answer, err := io.ReadAll(rsp.Body)
	if err == nil && rsp.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s", method, path, answer)
	}
	return string(answer), err
}

func (n *node) do(method, path, body string) string {
	n.t.Helper()
	answer, err := n.try(method, path, body)
	if err != nil {
		n.t.Fatal(err)
	}
	return answer
}

// statusAs is what a user gets for a GET.
func (n *node) statusAs(user, password, path string) int {
	req := object.Must(http.NewRequestWithContext(n.t.Context(), http.MethodGet, "https://"+n.address+path, nil))
	req.SetBasicAuth(user, password)
	rsp := object.Must((&http.Transport{TLSClientConfig: &tls.Config{RootCAs: standin.CA.Pool(), ServerName: host, MinVersion: tls.VersionTLS12}}).RoundTrip(req)) //nolint:bodyclose // The next line does.
	object.Check(rsp.Body.Close())
	return rsp.StatusCode
}

func (n *node) get(path string) *object.Object {
	n.t.Helper()
	o := &object.Object{}
	object.Check(json.Unmarshal([]byte(n.do("GET", path, "")), &o.Object))
	return o
}

const securityAPI = "/_plugins/_security/api/"

// upload does what the operator's security Job does to the users: it drops all but its own two.
func (n *node) upload(p *sim.Plane) {
	n.t.Helper()
	for name := range n.get(securityAPI + "internalusers").Object {
		if name != "admin" && name != "kibanaserver" {
			n.do("DELETE", securityAPI+"internalusers/"+name, "")
		}
	}
	password := object.Data(p.Get("Secret shop/search-admin-password"))["password"]
	n.do("PUT", securityAPI+"internalusers/admin", fmt.Sprintf(`{"password": %q, "backend_roles": ["admin"], "reserved": true}`, password))
}

// configure runs the step that a plane is about to, and lets the plane go on.
func (n *node) configure(p *sim.Plane) {
	n.t.Helper()
	stepJob(n.t, n, p, "configure").succeeds()
	p.Run()
}

// adopt makes a node that of a plane's new cluster.
func (n *node) adopt(p *sim.Plane) *sim.Plane {
	n.t.Helper()
	configure := stepJob(n.t, n, p, "configure")
	n.upload(p)
	configure.succeeds()
	return p.Run()
}
