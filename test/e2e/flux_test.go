//go:build e2e

package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing/fstest"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
)

func (p *plane) startFlux() {
	var chart bytes.Buffer
	zipped := gzip.NewWriter(&chart)
	archive := tar.NewWriter(zipped)
	object.Check(archive.AddFS(os.DirFS("testdata")))
	object.Check(archive.Close())
	object.Check(zipped.Close())
	index := fmt.Sprintf("apiVersion: v1\nentries:\n  opensearch-operator:\n  - {apiVersion: v2, name: opensearch-operator, version: 3.0.14, urls: [chart.tgz], digest: %x}\n", sha256.Sum256(chart.Bytes()))
	repository := httptest.NewServer(http.FileServerFS(fstest.MapFS{"index.yaml": {Data: []byte(index)}, "chart.tgz": {Data: chart.Bytes()}}))
	p.t.Cleanup(repository.Close)
	p.charts = repository.URL

	// This proxy refuses everything, so that Flux reaches no public repository.
	proxy := httptest.NewServer(http.NotFoundHandler())
	p.t.Cleanup(proxy.Close)
	env := []string{"KUBECONFIG=" + p.path("admin.kubeconfig"), "HTTPS_PROXY=" + proxy.URL, "https_proxy=" + proxy.URL, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1"}
	storage := process.Address()
	object.Check(os.Mkdir(p.path("artifacts"), 0o700))
	p.run(built("source-controller"), env, "--storage-path", p.path("artifacts"), "--storage-addr", storage, "--storage-adv-addr", storage, "--metrics-addr=0", "--health-addr=0")
	p.run(built("helm-controller"), env, "--metrics-addr=0", "--health-addr=0")
}
