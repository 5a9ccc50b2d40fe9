package replay_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/report"
	"github.com/replint/replint/internal/testing/linttest"
)

var corpus = flag.String("corpus", "", "also trace the findings of the projects that match this `pattern`")

func tracedRules() []*lint.Rule {
	return slices.DeleteFunc(lint.Rules(), func(r *lint.Rule) bool { return !replay.Supports(r.Name) })
}

// claims pairs what a message can say with what its run must then show.
var claims = []struct{ message, disagreement string }{
	{"sends it to every player", "was sent"},
	{"every player receives", "was sent"},
	{"only while the engine's auto-registration is on", "never receives"},
	{"clients never receive", "never receives|lacks|but the|different"},
	{"is written on a client", "written on a client"},
	{"replaces it on clients too", "the late joiner has"},
	{"applies it twice", "changed again"},
	{"without a dirty mark", "not marked"},
	{"runs for that player alone", "alone"},
	{"is dropped", "never runs"},
	{"the server drops it", "never runs"},
}

// contradiction says how a run is at odds with its finding or with itself, or is "".
func contradiction(f lint.Finding, run *replay.Timeline) string {
	ending := strings.Join(run.Disagreements, "\n")
	shows := func(words string) bool { return strings.Contains(ending, words) }
	message := f.Message
	if older, newer, both := strings.Cut(message, "; from "); both && shows("was sent") { // the version is unknown: the run shows one
		message = newer
	} else if both {
		message = older
	}
	for _, claim := range claims {
		if strings.Contains(message, claim.message) && !slices.ContainsFunc(strings.Split(claim.disagreement, "|"), shows) {
			return fmt.Sprintf("the finding says %q", claim.message)
		}
	}
	passesLine := slices.ContainsFunc(run.Rows, func(r replay.Row) bool { return f.Instr != nil && r.Span == f.Instr.Span() })
	switch {
	case run.Agree() || !slices.ContainsFunc(run.Rows, func(r replay.Row) bool { return r.Diverges }):
		return "no row goes wrong"
	case run.Latent != "" && f.Severity == diag.Error:
		return "an error is shown as latent"
	case f.Instr != nil && !passesLine:
		return "the run does not pass the finding's line"
	case f.Field.Replicated() && !shows(f.Field.Name) && !shows("lacks"):
		return "nothing goes wrong with " + f.Field.Name
	case shows("= default") || shows("has default"):
		return "a default is said to differ from a value"
	}
	for _, width := range []int{80, 120} {
		table, _, _ := strings.Cut(run.TableWithin(width), "\n\n")
		if slices.ContainsFunc(strings.Split(table, "\n"), func(line string) bool { return report.Width(line) > width }) {
			return fmt.Sprintf("the table is wider than %d", width)
		}
	}
	return ""
}

// trace runs the errors and warnings of a project, and counts those that have a trace.
func trace(t *testing.T, u *driver.Unit) (traced, all int) {
	for _, f := range u.Findings {
		if f.Severity < diag.Warning || !replay.Supports(f.Rule) {
			continue
		}
		all++
		place := fmt.Sprintf("%s:%d: %s", f.Span.File.Path, f.Span.From().Line, f.Rule)
		run, err := replay.Finding(u.Program, f, replay.PlainestRun)
		if err != nil {
			t.Logf("%s: no trace: %v", place, err)
			continue
		}
		traced++
		if odds := contradiction(f, run); odds != "" {
			t.Errorf("%s: %s\n%s\n%s", place, odds, f.Message, run.Table())
		}
	}
	return traced, all
}

func requireMost(t *testing.T, traced, all int) {
	if t.Logf("%d of %d errors and warnings have a trace", traced, all); all == 0 || traced*10 < all*9 {
		t.Error("that is under 90%")
	}
}

func TestNoTraceContradictsItsFinding(t *testing.T) {
	traced, all := 0, 0
	for _, rule := range tracedRules() {
		files, _ := filepath.Glob(filepath.Join("../../../rules/testdata", rule.Name, "*.txtar"))
		for _, file := range files {
			t.Run(rule.Name+"/"+filepath.Base(file), func(t *testing.T) {
				some, of := trace(t, linttest.Load(t, file).Analyse(t, rule.Name))
				traced, all = traced+some, all+of
			})
		}
	}
	requireMost(t, traced, all)
}

func TestCorpusHasTraces(t *testing.T) {
	if *corpus == "" {
		t.Skip("no -corpus was given")
	}
	roots, err := filepath.Glob(*corpus)
	if err != nil {
		t.Fatal(err)
	}
	traced, all := 0, 0
	for _, root := range roots {
		_, units, err := driver.New(driver.Options{Paths: []string{root}, Rules: tracedRules()}).Analyse(nil)
		if err != nil {
			t.Logf("%s: %v", root, err)
		}
		for _, u := range units {
			some, of := trace(t, u)
			traced, all = traced+some, all+of
		}
	}
	requireMost(t, traced, all)
}
