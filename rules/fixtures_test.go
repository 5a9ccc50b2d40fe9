package rules_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/rewrite/repair"
	"github.com/replint/replint/internal/testing/linttest"
)

var update = flag.Bool("update", false, "rewrite the .fixed files in fixtures, and the rule pages")

// A comment such as
//
//	// want warning safe "old Ammo"
//
// expects one finding that starts on its line, with that severity, that fix (safe, unsafe or none, if stated) and
// that text in its message. A line may hold several.
var wantComment = regexp.MustCompile(`want (error|warning|note)(?: (safe|unsafe|manual))?(?: "([^"]*)")?`)

type expectation struct {
	place, severity, safety, text string
}

func (want expectation) matches(f diag.Finding) bool {
	return want.place == placeOf(f.Span.File.Path, f.Span.From().Line) && want.severity == f.Severity.String() &&
		(want.safety == "" || want.safety == safetyOf(f)) && strings.Contains(f.Message, want.text)
}

func placeOf(path string, line int) string { return fmt.Sprintf("%s:%d", filepath.Base(path), line) }

func safetyOf(f diag.Finding) string {
	if f.Fix == nil {
		return "manual"
	}
	return f.Fix.Safety.String()
}

func expectations(archive *txtar.Archive) (wants []expectation) {
	for _, file := range archive.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			if at := strings.Index(line, "// want "); at >= 0 && !strings.HasSuffix(file.Name, linttest.FixedSuffix) {
				for _, m := range wantComment.FindAllStringSubmatch(line[at:], -1) {
					wants = append(wants, expectation{placeOf(file.Name, i+1), m[1], m[2], m[3]})
				}
			}
		}
	}
	return wants
}

// TestFixtures runs each rule on testdata/RULE/*.txtar, with the further rules that an "also:" option names.
func TestFixtures(t *testing.T) {
	for _, rule := range lint.Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			files, _ := filepath.Glob(filepath.Join("testdata", rule.Name, "*.txtar"))
			var fires, silent, fixes bool
			for _, file := range files {
				t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
					findings := checkFixture(t, rule, file)
					fires, silent = fires || len(findings) > 0, silent || len(findings) == 0
					fixes = fixes || slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Fix != nil })
				})
			}
			if filtered := strings.Count(flag.Lookup("test.run").Value.String(), "/") > 1; !filtered &&
				(!fires || !silent || fixes != (rule.Fix != "")) {
				t.Errorf("has a firing fixture: %t; a silent one: %t; offers a fix: %t; documents one: %t",
					fires, silent, fixes, rule.Fix != "")
			}
		})
	}
}

func checkFixture(t *testing.T, rule *lint.Rule, file string) []lint.Finding {
	fixture := linttest.Load(t, file)
	rules := append(strings.Fields(fixture.Option("also")), rule.Name)
	unit := fixture.Analyse(t, rules...)
	findings := unit.Findings
	checkFocus(t, rule, unit)
	wants := expectations(fixture.Archive)
	for _, f := range findings {
		if f.Severity > rule.Severity && f.Rule == rule.Name || f.Help == "" {
			t.Errorf("%q has no help, or is more severe than its rule declares", f.Message)
		}
		if i := slices.IndexFunc(wants, func(want expectation) bool { return want.matches(f.Finding) }); i >= 0 {
			wants = slices.Delete(wants, i, i+1)
		} else {
			t.Errorf("unexpected at %s: %s %s %q", placeOf(f.Span.File.Path, f.Span.From().Line),
				f.Severity, safetyOf(f.Finding), f.Message)
		}
	}
	for _, want := range wants {
		t.Errorf("missing at %s: %s %s %q", want.place, want.severity, want.safety, want.text)
	}
	checkFixes(t, fixture, fixture.Options(t, rules...), file)
	return findings
}

// checkFixes applies every fix and compares each file with its .fixed twin, or with itself if it has none.
func checkFixes(t *testing.T, fixture *linttest.Fixture, opts driver.Options, file string) {
	opts.Reuse = true
	d := driver.New(opts)
	check := func(overlay source.Overlay) (*diag.Result, error) { return d.Verify(overlay) }
	outcome, err := repair.Run(t.Context(), check, repair.Options{Unsafe: true, WorkDir: fixture.Dir})
	if err != nil {
		t.Fatal(err)
	}
	for _, abandoned := range outcome.Abandoned {
		t.Errorf("the fix of %q was abandoned: %s", abandoned.Finding.Message, abandoned.Reason)
	}
	actual := &txtar.Archive{Comment: fixture.Archive.Comment}
	for _, original := range fixture.Archive.Files {
		if strings.HasSuffix(original.Name, linttest.FixedSuffix) {
			continue
		}
		fixed, err := os.ReadFile(fixture.Path(original.Name))
		if err != nil {
			t.Fatal(err)
		}
		if actual.Files = append(actual.Files, original); string(fixed) != string(original.Data) {
			actual.Files = append(actual.Files, txtar.File{Name: original.Name + linttest.FixedSuffix, Data: fixed})
		}
	}
	compareGolden(t, file, string(txtar.Format(actual)))
}

func compareGolden(t *testing.T, file, actual string) {
	t.Helper()
	stored, _ := os.ReadFile(file) // a missing file differs
	switch diff := cmp.Diff(string(stored), actual); {
	case diff == "":
	case *update:
		if err := os.WriteFile(file, []byte(actual), 0o666); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s is out of date; run go test ./rules -update and review the change (-stored +actual):\n%s", file, diff)
	}
}
