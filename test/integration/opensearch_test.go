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
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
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

// node is conda-forge's OpenSearch, which has neither the S3 nor the security plugin.
type node struct {
	*process.Process

	t   *testing.T
	url string
}

func startNode(t *testing.T, version, config string) *node {
	t.Helper()
	prefix, dir, port := object.Path(".cache", "opensearch-"+version), sharedDir(t), process.Port()
	home := filepath.Dir(filepath.Dir(object.Must(filepath.EvalSymlinks(filepath.Join(prefix, "bin", "opensearch")))))
	// Links make the installation reachable for a user who cannot enter the checkout.
	for name, source := range map[string]string{"home": home, "java": filepath.Join(prefix, "lib", "jvm")} {
		if exec.CommandContext(t.Context(), "cp", "-RLl", source, filepath.Join(dir, name)).Run() != nil {
			object.Check(exec.CommandContext(t.Context(), "cp", "-RLT", source, filepath.Join(dir, name)).Run())
		}
	}
	object.Check(os.CopyFS(filepath.Join(dir, "config"), os.DirFS(filepath.Join(home, "config"))))
	config += fmt.Sprintf("\nnetwork.host: 127.0.0.1\nhttp.port: %s\ntransport.port: %s\ndiscovery.type: single-node\npath.data: %s/data\npath.logs: %[3]s/logs\n"+
		"cluster.routing.allocation.disk.threshold_enabled: false\n", port, process.Port(), dir)
	object.Check(os.WriteFile(filepath.Join(dir, "config", "opensearch.yml"), []byte(config), 0o644))
	for _, name := range []string{"config", "home/plugins", "home/logs", "home/extensions"} {
		object.Check(os.MkdirAll(filepath.Join(dir, name), 0o777))
		object.Check(os.Chmod(filepath.Join(dir, name), 0o777))
	}

	n := &node{t: t, url: "http://127.0.0.1:" + port, Process: &process.Process{
		Path: filepath.Join(dir, "home", "bin", "opensearch"), Log: filepath.Join(dir, "output"), Dir: dir,
		Env: []string{"OPENSEARCH_JAVA_HOME=" + dir + "/java", "OPENSEARCH_PATH_CONF=" + dir + "/config", "OPENSEARCH_JAVA_OPTS=-Xms512m -Xmx512m -XX:TieredStopAtLevel=1", "LD_LIBRARY_PATH=" + prefix + "/lib"},
	}}
	if os.Geteuid() == 0 {
		const nobody = 65534
		n.User = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	t.Cleanup(func() {
		if n.Kill(); t.Failed() {
			output := object.Must(os.ReadFile(n.Log))
			t.Logf("OpenSearch wrote:\n%s", output[max(0, len(output)-3000):])
		}
	})
	n.start()
	return n
}

func (n *node) start() {
	n.t.Helper()
	n.Start()
	process.Eventually(n.t, func() error {
		_, err := n.try("GET", "/_cluster/health?wait_for_status=yellow&timeout=5s", "")
		return err
	})
}

func (n *node) try(method, path, body string) (string, error) {
	req := object.Must(http.NewRequestWithContext(context.Background(), method, n.url+path, strings.NewReader(body)))
	req.Header.Set("Content-Type", "application/json")
	rsp, err := http.DefaultClient.Do(req)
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

func (n *node) get(path string) *object.Object {
	n.t.Helper()
	o := &object.Object{}
	object.Check(json.Unmarshal([]byte(n.do("GET", path, "")), &o.Object))
	return o
}

// front stands in for the security plugin: it serves TLS, and checks the login.
type front struct {
	address string
	// before runs ahead of each request, if it is set.
	before atomic.Pointer[func(*http.Request)]
}

func (n *node) front(host, password string) *front {
	f := &front{}
	proxy := httputil.NewSingleHostReverseProxy(object.Must(url.Parse(n.url)))
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password {
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
			return
		}
		if hook := f.before.Load(); hook != nil {
			(*hook)(r)
		}
		proxy.ServeHTTP(w, r)
	}))
	server.Config.ErrorLog = proxy.ErrorLog
	server.TLS = &tls.Config{Certificates: []tls.Certificate{standin.CA.Named("search", host).TLS()}, MinVersion: tls.VersionTLS12}
	server.StartTLS()
	n.t.Cleanup(server.Close)
	f.address = server.Listener.Addr().String()
	return f
}
