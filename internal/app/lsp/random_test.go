package lsp

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/uri"

	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/config"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/internal/gate/policy"
	"github.com/replint/replint/internal/testing/linttest"
	"github.com/replint/replint/internal/testing/typist"
)

var (
	editSeed   = flag.Uint64("edit-seed", 1, "the seed of the random edits")
	editBursts = flag.Int("bursts", 40, "how many bursts of random edits to make")
)

// The edits of a burst do not wait for the server, so they meet it in a preview, in a whole analysis or at rest.
func TestRandomEditsEndInTheDiagnosticsOfAFreshCheck(t *testing.T) {
	game := linttest.New(t, typist.Game+"-- replint.toml --\nversion = 1\nmin-severity = \"note\"\n")
	e := startEditor(t, game.Dir)
	sources := slices.DeleteFunc(project.Inputs(game.Dir), func(path string) bool { return !project.IsSource(path) })
	ty := typist.New(t, *editSeed, slices.Sorted(slices.Values(sources)), func(path string) {
		e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": uri.File(path), "type": 2}}})
	})
	outcomes, elsewhere := map[string]bool{}, filepath.Join(t.TempDir(), "Other.Build.cs")
	for range *editBursts {
		var done []string
		for len(done) == 0 || ty.IntN(4) > 0 {
			done = append(done, ty.Edit())
			edited := e.follow(ty.Overlay)
			switch choice := ty.IntN(8); {
			case edited == "":
			case choice < 2:
				e.awaitDiagnostics(edited)
			case choice < 4: // an interruption that leaves the game as it is
				e.awaitDiagnostics(edited)
				e.openAs(elsewhere, e.uriOf(elsewhere), "")
				e.close(elsewhere)
			case choice == 4:
				e.tryFixAll(edited)
			}
		}
		want := freshDiagnostics(t, game.Dir, ty.Overlay)
		if diff := cmp.Diff(want, e.allDiagnostics()); diff != "" {
			t.Fatalf("after %s (-fresh +editor):\n%s", strings.Join(done, " and "), diff)
		}
		outcomes[strings.Join(want, "\n")] = true
	}
	if shown := e.messages(); len(shown) > 0 || len(outcomes) < *editBursts/4 {
		t.Errorf("the edits had %d different outcomes, and the server showed %q", len(outcomes), shown)
	}
}

// follow opens, changes and closes documents until they are those of an overlay. It returns one that it changed, if any.
func (e *editor) follow(overlay source.Overlay) (edited string) {
	for path := range e.buffers {
		if _, open := overlay[path]; !open {
			e.close(path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(overlay)) {
		if b, text := e.buffers[path], string(overlay[path]); b == nil {
			e.openAs(path, e.uriOf(path), text)
		} else if b.text != text {
			e.splice(path, 0, len(b.text), text)
			edited = path
		}
	}
	return edited
}

// tryFixAll has the server analyse text that the editor never gets. It may refuse, since the code is half-typed.
func (e *editor) tryFixAll(path string) {
	_, _ = e.conn.Call(e.t.Context(), "textDocument/codeAction", object{
		"textDocument": object{"uri": e.uriOf(path)}, "range": textRange{},
		"context": object{"diagnostics": []object{}, "only": []string{string(fixAllKind)}},
	}, nil)
}

func (e *editor) allDiagnostics() (lines []string) {
	e.settle()
	e.lock.Lock()
	defer e.lock.Unlock()
	for file, diagnostics := range e.diagnostics {
		for _, d := range diagnostics {
			lines = append(lines, fmt.Sprintln(file, d.Range, d.Severity, d.Code, d.Message))
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func freshDiagnostics(t *testing.T, dir string, overlay source.Overlay) (lines []string) {
	configs := &config.Finder{}
	result, err := driver.New(driver.Options{Paths: []string{dir}, Configs: configs, Adjust: editorChecks}).Check(overlay)
	if err == nil {
		err = (&policy.Gate{Configs: configs, FilterOf: policy.FilterOf}).Apply(result)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Findings {
		d := new(workspace).diagnostic(f)
		lines = append(lines, fmt.Sprintln(uri.File(f.Span.File.Path), d.Range, int(d.Severity), d.Code, d.Message))
	}
	return slices.Sorted(slices.Values(lines))
}
