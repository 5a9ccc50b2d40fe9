// Package layout_test holds the code to the boundaries that docs/architecture.md describes.
package layout_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/replint/replint/"

// layers lists the packages bottom first. One may import only those on earlier lines.
var layers = []string{
	"reference cppparse fixes sarif internal/base/source internal/base/parallel internal/base/gcpace " +
		"internal/base/hugepages internal/base/lazy internal/base/slab internal/base/suggest internal/testing/gengame",
	"internal/testing/testenv internal/testing/e2e internal/model/differential internal/front/config/configtest",
	"internal/analysis/assume internal/base/diag internal/model/sim internal/front/asset",
	"internal/front/config internal/gate/baseline internal/gate/vcs internal/gate/suppress internal/output/report " +
		"internal/rewrite/repair internal/model/scenario internal/front/asset/assettest",
	"internal/front/project",
	"internal/analysis/sym",
	"internal/front/cpp internal/analysis/ir",
	"internal/analysis/dataflow internal/front/cpp/lower internal/front/blueprint",
	"internal/analysis/program",
	"internal/analysis/access internal/analysis/iris internal/analysis/constant",
	"internal/analysis/registration",
	"internal/analysis/setting",
	"internal/analysis/machines",
	"internal/analysis/usage",
	"internal/analysis/effect",
	"internal/analysis/arrival internal/analysis/cadence internal/analysis/dormancy",
	"internal/analysis/taint internal/analysis/lifecycle",
	"internal/analysis/obligation",
	"internal/rewrite/edit",
	"internal/analysis/lint internal/rewrite/migrate",
	"rules internal/gate/policy",
	"internal/app/driver",
	"internal/testing/linttest internal/testing/typist internal/model/replay",
	"internal/output/netmap",
	"internal/output/checklist",
	"internal/app/lsp internal/output/walkthrough internal/output/mappage internal/rewrite/convert",
	"internal/app/cli",
	"cmd/replint tools/gengame tools/difffindings",
}

// banned lists what a package must not import, although the layers would allow it.
var banned = map[string][]string{
	"rules":                 {"os", "io/fs", "internal/model/sim", "internal/output/report"},
	"internal/analysis/sym": {"os", "cppparse", "internal/base/diag"},
	"internal/front/cpp":    {"os", "internal/base/diag"},
	"internal/model/sim":    {"time", "sync", "os"},
	"internal/app/driver":   {"internal/output/report", "log"},
	"internal/model/replay": {"rules"},
}

// isLanguageNeutral reports whether a package is the IR, a solver, an analysis or the model. The rule contract is none of these.
func isLanguageNeutral(pkg string) bool {
	return strings.HasPrefix(pkg, "internal/model/") || strings.HasPrefix(pkg, "internal/analysis/") && pkg != "internal/analysis/lint"
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(line string) bool { return slices.Contains(strings.Fields(line), pkg) })
}

// eachFile parses the module's Go files other than tests.
func eachFile(t *testing.T, visit func(pkg string, file *ast.File)) {
	err := filepath.WalkDir("../../..", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") ||
			strings.Contains(name, "testdata") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(path.Dir(strings.TrimPrefix(filepath.ToSlash(name), "../../../")), file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsFlowOneWay(t *testing.T) {
	eachFile(t, func(pkg string, file *ast.File) {
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, spec := range file.Imports {
			imported, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if imported == "cppparse" || strings.HasPrefix(imported, "internal/front/cpp") {
				if isLanguageNeutral(pkg) {
					t.Errorf("%s must not see C++, but imports %s", pkg, imported)
				}
			}
			upwards := own && layerOf(imported) >= layerOf(pkg)
			if upwards || slices.Contains(banned[pkg], imported) || strings.Contains(imported, "tree-sitter") && pkg != "cppparse" {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	})
}

// Symbols serve every front end, so the C++ parser must not reach them through another package either.
func TestSymbolsDoNotDependOnTheParser(t *testing.T) {
	imports := map[string][]string{}
	eachFile(t, func(pkg string, file *ast.File) {
		for _, spec := range file.Imports {
			if imported, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); own {
				imports[pkg] = append(imports[pkg], imported)
			}
		}
	})
	reached := []string{"internal/analysis/sym"}
	for i := 0; i < len(reached); i++ {
		for _, imported := range imports[reached[i]] {
			if imported == "cppparse" {
				t.Errorf("sym depends on cppparse through %s", reached[i])
			} else if !slices.Contains(reached, imported) {
				reached = append(reached, imported)
			}
		}
	}
}

// The other public packages are in the bottom layer, so they cannot mention an internal type.
func TestRulesExportsOnlyItsCatalogue(t *testing.T) {
	var exported []string
	eachFile(t, func(pkg string, file *ast.File) {
		if pkg != "rules" || !ast.FileExports(file) {
			return
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				exported = append(exported, decl.Name.Name)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if named, ok := spec.(*ast.TypeSpec); ok {
						exported = append(exported, named.Name.Name)
					} else if values, ok := spec.(*ast.ValueSpec); ok {
						exported = append(exported, values.Names[0].Name)
					}
				}
			}
		}
	})
	if !slices.Equal(exported, []string{"Description", "All"}) {
		t.Errorf("package rules exports %v", exported)
	}
}
