package walkthrough

import (
	"flag"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/testing/linttest"
	"github.com/replint/replint/reference"
	_ "github.com/replint/replint/rules"
)

var (
	projectFlag = flag.String("account-project", "", "also check the accounts of the project in this folder")
	methodsFlag = flag.Int("account-methods", 100, "about how many of its methods to check")
)

// TestAccountsAreComplete holds every method of the rules' fixtures and of the example game to two promises: no call is shown bare, and
// no replicated change or RPC that its calls can reach goes unsaid.
func TestAccountsAreComplete(t *testing.T) {
	checked := 0
	check := func(t *testing.T, opts driver.Options, most int) {
		_, units, err := driver.New(opts).Analyse(nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, u := range units {
			var methods []*sym.Function
			for _, class := range u.Program.Classes() {
				methods = append(methods, slices.DeleteFunc(slices.Clone(class.Methods()), func(fn *sym.Function) bool { return !fn.HasBody() })...)
			}
			for i := 0; i < len(methods); i += 1 + len(methods)/most {
				for _, on := range []reference.Machines{reference.Servers, reference.Clients} {
					if fn := methods[i]; u.Program.Body(fn).Understood() {
						s := newSurvey(u.Program, fn.Class, fn, on)
						s.tell()
						checkCalls(t, s)
						checked += checkTraffic(t, s)
					}
				}
			}
		}
	}
	rule, err := lint.Find("rpc-declaration") // any will do
	if err != nil {
		t.Fatal(err)
	}
	if *projectFlag != "" {
		check(t, driver.Options{Paths: []string{*projectFlag}, Rules: []*lint.Rule{rule}}, *methodsFlag)
		t.Logf("%d changes and RPCs", checked)
		return
	}
	const all = 1 << 20
	check(t, driver.Options{Paths: []string{"../../../testdata/example"}, Rules: []*lint.Rule{rule}}, all)
	fixtures, _ := filepath.Glob("../../../rules/testdata/*/*.txtar")
	for _, file := range fixtures {
		t.Run(filepath.Base(filepath.Dir(file))+"/"+filepath.Base(file), func(t *testing.T) {
			check(t, linttest.Load(t, file).Options(t, rule.Name), all)
		})
	}
	if checked < 1000 {
		t.Errorf("only %d changes and RPCs were checked", checked)
	}
}

// checkCalls wants each call that is shown to be opened, summed up, or free of anything that the survey has noted.
func checkCalls(t *testing.T, s *survey) {
	for _, f := range slices.Concat(slices.Collect(maps.Values(s.frames)), s.roots()) {
		for _, at := range s.statements(f, f.told) {
			if at.call == nil || at.call.open {
				continue
			}
			text, idle := s.callText(f, at.call, false), len(at.call.into.prospects()) == 0
			saysIdle := strings.Contains(text, "an empty body") || strings.Contains(text, "no networked effect")
			if idle != saysIdle || !idle && !strings.Contains(text, "only summed up: it may ") {
				t.Errorf("%s: %s", s.fn.Symbol(), text)
			}
		}
	}
}

// checkTraffic walks the calls of the steps that are told, by itself. It takes the survey's word only for which branches are ruled out,
// and for which bodies an object of a known class cannot run.
func checkTraffic(t *testing.T, s *survey) (checked int) {
	said, players := names{}, strings.Join(s.players(), " ")
	for _, k := range []kind{setsReplicated, sends} {
		for _, d := range s.told(k) {
			said.add(d.name)
			isListed := strings.Contains(players, d.name) || strings.Contains(players, " more")
			if crosses := k == setsReplicated || d.leadsTo != nil && d.leadsTo.crosses && d.leadsTo.trigger == byRPC; crosses && !isListed {
				t.Errorf("%s: what players see leaves out %s", s.fn.Symbol(), d.name)
			}
		}
		if said.add(s.leftOut(k)...); len(s.leftOut(k)) > 0 && !strings.Contains(players, s.leftOut(k).String()) {
			t.Errorf("%s: what players see does not own up to %s", s.fn.Symbol(), s.leftOut(k))
		}
	}
	entered := map[*sym.Function]bool{}
	for n := range s.reached {
		entered[n.Function()] = true
	}
	for _, st := range s.toldSteps() {
		s.p.Walk(st.root.entry.Func.Function, func(r program.Reached) bool {
			n, name := r.Instr, ""
			if entered[n.Function()] && s.reached[n] == 0 || r.Via != nil && !mayRun(s, r) {
				return false
			}
			if _, property := n.Path.Property(); n.Op == ir.OpStore && property != nil && n.Path.Find(s.isLeftOutOfStruct) == nil {
				name = property.Name
			} else if n.Op == ir.OpCall && n.RPC() != nil {
				name = n.RPC().Declaration.Name
			}
			if name != "" {
				if checked++; !slices.Contains(said, name) {
					t.Errorf("%s: nothing is said of %s at %s", s.fn.Symbol(), name, n.Span().Brief())
				}
			}
			return true
		})
	}
	return checked
}

// mayRun reports whether the machines of the last call that the survey has made pass the tests from there to an instruction, and whether
// an object of the method's class can run the bodies on the way.
func mayRun(s *survey, r program.Reached) bool {
	on := reference.AllMachines
	for at := &r; at != nil; at = at.Via {
		fn := at.Instr.Function()
		if s.reached[at.Instr] != 0 {
			return on&s.reached[at.Instr] != 0
		}
		on &= s.who.Passes(at.Instr) & s.who.Presence(fn)
		if via := at.Via; via != nil && via.Instr.Receiver().IsThis() && s.reached[via.Instr] != 0 && !isRunBy(s, via.Instr, fn) {
			return false
		}
	}
	return on != 0
}

func isRunBy(s *survey, call *ir.Instr, fn *sym.Function) bool {
	return slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(s.frames)), s.roots()), func(f *frame) bool {
		return f.entry.Func == call.Func() && (fn.Class.Derives(f.class) || f.class.Method(fn.Name) == fn || call.Call.Qualified)
	})
}
