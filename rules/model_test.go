package rules_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/model/scenario"
	"github.com/replint/replint/internal/testing/linttest"
)

// TestModel holds each rule to the behavioural model. A rule needs a pair or a scenario in its testdata folder, or a
// reason why it has neither. A core rule needs a pair or a reason.
func TestModel(t *testing.T) {
	for _, rule := range lint.Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			pairs, _ := filepath.Glob(filepath.Join("testdata", rule.Name, "*.pair"))
			scenarios, _ := filepath.Glob(filepath.Join("testdata", rule.Name, "*.scenario"))
			switch {
			case rule.NoModel != "" || len(pairs) > 0:
			case rule.Category == lint.Core:
				t.Error("a core rule needs a .pair that the model runs from its C++")
			case len(scenarios) == 0:
				t.Error("add a .pair or a .scenario that shows the consequence, or give a NoModel reason")
			}
			for _, file := range pairs {
				t.Run(filepath.Base(file), func(t *testing.T) { checkPair(t, rule, file) })
			}
			for _, file := range scenarios {
				t.Run(filepath.Base(file), func(t *testing.T) { checkScenario(t, file) })
			}
		})
	}
}

// A pair is a fixture that is broken without these lines. Its "call" option names the method to run.
var repairLine = regexp.MustCompile(`(?m)^.*// repair\r?\n`)

func checkPair(t *testing.T, rule *lint.Rule, file string) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for archive, broken := range map[string]bool{string(text): false, repairLine.ReplaceAllString(string(text), ""): true} {
		fixture := linttest.New(t, archive)
		u := fixture.Analyse(t, rule.Name)
		className, method, _ := strings.Cut(fixture.Option("call"), "::")
		class := u.Index.Class(className, nil)
		outcome, err := replay.Call(u.Program, class, class.Method(method))
		if err != nil {
			t.Fatal(err)
		}
		if len(outcome.Runs) == 0 || outcome.Agree() == broken || len(u.Findings) > 0 != broken {
			t.Errorf("broken: %t; runs: %d; the machines agree: %t; findings: %d", broken,
				len(outcome.Runs), outcome.Agree(), len(u.Findings))
		}
		for _, f := range u.Findings {
			if _, err := replay.Finding(u.Program, f, replay.FirstRun); err != nil {
				t.Error(err)
			}
		}
	}
	if !repairLine.Match(text) {
		t.Error("no line is a repair")
	}
}

func checkScenario(t *testing.T, file string) {
	text, err := source.Overlay(nil).Read(file)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := scenario.Run(text)
	if err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`(?m)^(expect|\|) `).MatchString(text.Text) {
		t.Error("the scenario expects nothing")
	}
	for _, failure := range outcome.Failures {
		t.Errorf("%s:%d: %s", file, failure.Line, failure.Cause)
	}
}

// TestTraces runs every error and warning in the fixtures on the model, and again with its fix, if its rule has an
// experiment. An experiment may decline a case, unless it is a core rule's.
func TestTraces(t *testing.T) {
	for _, rule := range slices.DeleteFunc(lint.Rules(), func(r *lint.Rule) bool { return !replay.Supports(r.Name) }) {
		files, _ := filepath.Glob(filepath.Join("testdata", rule.Name, "*.txtar"))
		for _, file := range files {
			t.Run(rule.Name+"/"+filepath.Base(file), func(t *testing.T) {
				t.Parallel()
				fixture := linttest.Load(t, file)
				if reason := fixture.Option("no-model"); reason != "" {
					t.Skip(reason)
				}
				u := fixture.Analyse(t, rule.Name)
				for _, f := range u.Findings {
					if f.Severity >= diag.Warning {
						checkTrace(t, rule, fixture, u, f)
					}
				}
			})
		}
	}
}

func checkTrace(t *testing.T, rule *lint.Rule, fixture *linttest.Fixture, u *driver.Unit, f lint.Finding) {
	place := placeOf(f.Span.File.Path, f.Span.From().Line)
	run, err := replay.Finding(u.Program, f, replay.FirstRun)
	if err != nil {
		if rule.Category == lint.Core || !errors.Is(err, replay.ErrNotCovered) {
			t.Errorf("%s: %v", place, err)
		}
		return
	}
	if run.Latent != "" && f.Severity == diag.Error && f.Rule == "push-unmarked" {
		t.Errorf("%s is an error, but goes wrong only with %s", place, run.Latent)
	}
	if f.Fix == nil {
		return
	}
	fixed, err := run.WithFixes(append(run.OtherFixes(f, u.Findings), f.Fix), func(overlay source.Overlay) (*program.Program, error) {
		_, units, err := driver.New(fixture.Options(t)).Analyse(overlay)
		if err != nil {
			return nil, err
		}
		return units[0].Program, nil
	})
	if err != nil {
		t.Errorf("%s, fixed: %v", place, err)
	} else if !fixed.Agree() && rule.Category == lint.Core { // other rules' fixtures need not be right in every other way
		t.Errorf("%s, fixed:\n%s", place, fixed.Table())
	}
}
