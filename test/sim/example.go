package sim

import (
	"os"
	"path/filepath"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// Examples lists the directories of example/.
func Examples() []string {
	var names []string
	for _, entry := range object.Must(os.ReadDir(object.Path("example"))) {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Example creates the composite of an example, with its input and the objects
// that it looks up.
func (p *Plane) Example(name string) *Plane {
	read := func(file string) []*object.Object {
		if _, err := os.Stat(object.Path("example", name, file)); err != nil {
			return nil
		}
		return object.Read(filepath.Join("example", name, file))
	}
	for _, composition := range read("composition.yaml") {
		input, _ := object.At(composition, "spec.pipeline.0.input").(map[string]any)
		p.Input = &object.Object{Object: input}
	}
	for _, input := range read("platform.yaml") {
		p.Input = input
	}
	return p.Add(read("required.yaml")...).Create(read("xr.yaml")[0])
}

// Production is the production example, Ready.
func Production(t object.T, function Function) *Plane {
	t.Helper()
	p := Live(t, function).Add(Installation("opensearch-operator", "{}"), object.Namespace("search-system"), object.New("cert-manager.io/v1", "ClusterIssuer", "platform-ca", ""))
	return p.Add(standin.ProductionSecrets("search-system")...).Example("production").Run().ExpectReady()
}
