package cluster_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
)

const here = "github.com/functionopensearch/function-opensearch/internal/cluster"

// eachSource visits the files of every package below this one, but for their tests.
func eachSource(t *testing.T, visit func(path string, file *ast.File)) {
	t.Helper()
	paths := slices.DeleteFunc(object.Must(filepath.Glob("*/*.go")), func(path string) bool { return strings.HasSuffix(path, "_test.go") })
	if len(paths) == 0 {
		t.Fatal("found no features")
	}
	for _, path := range paths {
		visit(path, object.Must(parser.ParseFile(token.NewFileSet(), path, nil, 0)))
	}
}

func TestFeaturesDoNotImportEachOther(t *testing.T) {
	eachSource(t, func(path string, file *ast.File) {
		for _, spec := range file.Imports {
			if below, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), here); ours && below != "/model" && below != "/step" {
				t.Errorf("%s imports %s; have Compose hand it what it needs", path, spec.Path.Value)
			}
		}
	})
}

func TestBuildersCannotLookUpOrRefuse(t *testing.T) {
	eachSource(t, func(path string, file *ast.File) {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Name.Name == "Build" {
				if signature := types.ExprString(function.Type); strings.Contains(signature, "compose.Request") || strings.Contains(signature, "compose.Report") {
					t.Errorf("Build in %s is %s; move that work to Check", path, signature)
				}
			}
		}
	})
}
