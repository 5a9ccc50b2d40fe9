package obligation_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/obligation"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/testing/linttest"
)

// game checks a project that holds the prelude and one class.
func game(t testing.TB, program string) *driver.Unit {
	t.Helper()
	prelude, err := os.ReadFile("testdata/prelude.h")
	if err != nil {
		t.Fatal(err)
	}
	inside, outside, _ := strings.Cut(program, "// outside\n")
	return linttest.New(t, "-- DefaultEngine.ini --\n[SystemSettings]\nNet.IsPushModelEnabled=1\n-- Base.h --\n"+string(prelude)+
		"-- Game.cpp --\nUCLASS() class AGame : public ABase { GENERATED_BODY() public: "+inside+"};\n"+outside).Analyse(t)
}

func eachProgram(t *testing.T, test func(t *testing.T, program string)) {
	archive, err := txtar.ParseFile("testdata/programs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) { test(t, string(file.Data)) })
	}
}

var wantedVerdicts = regexp.MustCompile(`// ((?:proven|violated|assumed|unknown|nothing|\|)+)$`)

func TestVerdicts(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		worst := map[int]diag.Obligation{}
		for _, o := range obligation.Of(game(t, program).Program).All() {
			line := o.Span.From().Line
			if known, ok := worst[line]; !ok ||
				known.Verdict != diag.Violated && (o.Verdict > known.Verdict || o.Verdict == diag.Violated) {
				worst[line] = o
			}
		}
		for i, line := range strings.Split(program, "\n") {
			got := "nothing"
			if o, ok := worst[i+1]; ok {
				got = o.Verdict.String()
			}
			want := wantedVerdicts.FindStringSubmatch(line)
			if want == nil && got == "violated" || want != nil && !slices.Contains(strings.Split(want[1], "|"), got) {
				t.Errorf("%s\ngot %s: %s", line, got, worst[i+1].Reason)
			}
		}
	})
}

// checkMentionFilter compares the changes that are found from a function's text with those found by lowering everything.
func checkMentionFilter(t testing.TB, u *driver.Unit) {
	a, bodies := access.Of(u.Program), u.Program.Bodies(u.Index.FunctionsIn(func(*cpp.File) bool { return true }))
	for _, field := range u.Program.ReplicatedFields() {
		filtered, full := a.Changes(field), a.ChangesIn(field, bodies)
		for _, w := range full.Writes {
			if !slices.Contains(filtered.Writes, w) {
				t.Errorf("the write of %s in %s is dropped: %s", field.Symbol(), w.Instr.Function().ID(), w.Instr.Span().Text())
			}
		}
		for _, e := range full.Escapes {
			if !slices.Contains(filtered.Escapes, e) {
				t.Errorf("the escape of %s in %s is dropped: %s", field.Symbol(), e.Instr.Function().ID(), e.Instr.Span().Text())
			}
		}
	}
}

func TestMentionFilterDropsNoChange(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) { checkMentionFilter(t, game(t, program)) })
}

// BenchmarkMentionFilter makes the same comparison for the projects under REPLINT_BENCH_DIR.
func BenchmarkMentionFilter(b *testing.B) {
	if os.Getenv("REPLINT_BENCH_DIR") == "" {
		b.Skip("REPLINT_BENCH_DIR is not set")
	}
	for b.Loop() {
		_, units, err := driver.New(driver.Options{Paths: []string{os.Getenv("REPLINT_BENCH_DIR")}}).Analyse(nil)
		if err != nil {
			b.Fatal(err)
		}
		for _, u := range units {
			checkMentionFilter(b, u)
		}
	}
}
