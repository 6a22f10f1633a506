// Package schemas validates objects against their real schemas, with the API
// server's own libraries.
package schemas

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/object"
)

// Modules that hold CRDs.
const (
	Crossplane       = "github.com/crossplane/crossplane/v2@v2.4.3"
	helmController   = "github.com/fluxcd/helm-controller@v1.7.3"
	sourceController = "github.com/fluxcd/source-controller@v1.10.3"
	certManager      = "github.com/cert-manager/cert-manager@v1.21.3"
	prometheus       = "github.com/prometheus-operator/prometheus-operator@v0.92.1"
	gatewayAPI       = "sigs.k8s.io/gateway-api@v1.4.1"
	olm              = "github.com/operator-framework/api@v0.45.0"
)

var sources = map[string]struct{ module, glob string }{
	"helm.toolkit.fluxcd.io":      {helmController, "config/crd/bases/*_%s.yaml"},
	"source.toolkit.fluxcd.io":    {sourceController, "config/crd/bases/*_%s.yaml"},
	"cert-manager.io":             {certManager, "deploy/crds/cert-manager.io_%s.yaml"},
	"monitoring.coreos.com":       {prometheus, "example/prometheus-operator-crd/*_%s.yaml"},
	"gateway.networking.k8s.io":   {gatewayAPI, "config/crd/standard/*_%s.yaml"},
	"operators.coreos.com":        {olm, "crds/operators.coreos.com_%s.yaml"},
	"protection.crossplane.io":    {Crossplane, "cluster/crds/protection.crossplane.io_%s.yaml"},
	"apiextensions.crossplane.io": {Crossplane, "cluster/crds/apiextensions.crossplane.io_%s.yaml"},
	"pkg.crossplane.io":           {Crossplane, "cluster/crds/pkg.crossplane.io_%s.yaml"},
}

var downloads sync.Map

// Module downloads a module through the Go proxy, once, and returns its files.
func Module(module string) fs.FS {
	cached, _ := downloads.LoadOrStore(module, sync.OnceValue(func() fs.FS {
		download := exec.CommandContext(context.Background(), "go", "mod", "download", "-json", module)
		download.Dir = os.TempDir()
		// A module for a newer Go is an error here, but its archive arrives all the same.
		out, err := download.Output()
		var result struct{ Zip string }
		if json.Unmarshal(out, &result) != nil || result.Zip == "" {
			panic(fmt.Errorf("cannot download %s: %w\n%s", module, err, out))
		}
		return object.Must(fs.Sub(object.Must(zip.OpenReader(result.Zip)), module))
	}))
	files, _ := cached.(func() fs.FS)
	return files()
}

// Objects parses the files that match a pattern. There must be one.
func Objects(files fs.FS, pattern string) []*object.Object {
	var objects []*object.Object
	for _, file := range object.Must(fs.Glob(files, pattern)) {
		objects = append(objects, object.Must(manifest.Parse(object.Must(fs.ReadFile(files, file))))...)
	}
	if len(objects) == 0 {
		panic("no file matches " + pattern)
	}
	return objects
}

// OperatorCRDs is the directory of the OpenSearch operator's CRDs, or empty. A
// relative path starts at the top of the repository.
func OperatorCRDs() string {
	dir := os.Getenv("OPENSEARCH_CRDS")
	if dir == "" || filepath.IsAbs(dir) {
		return dir
	}
	return object.Path(dir)
}

// CRDs returns those of a group whose plural matches a pattern. It returns none
// for the operator's group when OPENSEARCH_CRDS is unset.
func CRDs(group, plural string) []*object.Object {
	switch source, known := sources[group]; {
	case known:
		return Objects(Module(source.module), fmt.Sprintf(source.glob, plural))
	case group != "opensearch.org":
		panic("no source for the CRDs of " + group)
	case OperatorCRDs() == "":
		return nil
	}
	return Objects(os.DirFS(OperatorCRDs()), group+"_"+plural+".yaml")
}
