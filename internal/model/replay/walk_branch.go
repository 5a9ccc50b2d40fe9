package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/reference"
)

// branch takes one outcome of a test, and returns where it leads. It returns nil if the path can take neither.
func (w *walk) branch(f *frame, n *ir.Instr) *ir.Block {
	cond, loop := f.value(n.Args[0]), n.Block.Loop
	open := slices.DeleteFunc([]ir.Edge{{If: n, Holds: true}, {If: n}}, func(e ir.Edge) bool { return !w.canTake(f, e) })
	holds, known := f.truth(cond)
	known = known && (!w.remote || len(open) > 1)
	sought, isSingleton := w.singletonOf(n)
	if found, tested := w.singletons[sought]; tested && !known {
		holds, known = found, true
	}
	if len(open) > 1 && !known {
		holds, known = w.presume(f, n, cond)
	}
	leaves := func(e ir.Edge) bool { return !loop.Holds(e.To()) }
	testsLoop := loop != nil && slices.Contains(loop.Tests, n)
	if exit := slices.IndexFunc(open, leaves); exit >= 0 && f.rounds[loop] >= mostRounds && (testsLoop || !known) {
		if known && holds != open[exit].Holds {
			w.assumptions.add(fmt.Sprintf("The loop at %s ends after %d rounds.", n.Span().Brief(), mostRounds))
		}
		return open[exit].To()
	}
	isServer := w.machine&reference.Servers != 0
	if onServer, tested := w.serverTook[n]; tested && !isServer && !known && !testsLoop && len(open) > 1 {
		w.assumptions.add(testsAlike)
		holds, known = onServer, true
	}
	if known {
		open = slices.DeleteFunc(open, func(e ir.Edge) bool { return e.Holds != holds })
	}
	if len(open) == 0 {
		return nil
	}
	if testsLoop && leaves(open[0]) != (f.rounds[loop] > 0) {
		slices.Reverse(open) // one round comes first
	}
	taken := open[0]
	if w.sliced && len(open) > 1 && !testsLoop && !w.relevance().decides(n) {
		return taken.To() // either way would do, so nothing is learnt
	}
	if len(open) > 1 && w.choose() {
		taken = open[1]
	}
	if w.serverTook != nil && isServer {
		w.serverTook[n] = taken.Holds
	}
	if isSingleton {
		if w.singletons == nil {
			w.singletons = map[singleton]bool{}
		}
		w.singletons[sought] = taken.Holds
	}
	w.noteOwnership(taken)
	f.learn(cond, taken.Holds)
	if f.builds &= buildsTaking(taken); !known && !testsLoop && w.isWorthTelling(taken, len(open) > 1) {
		w.branches = append(w.branches, taken)
	}
	return taken.To()
}

// singleton is an object of which a machine has one at most, so that all lookups of it on a path come out alike.
type singleton struct {
	machine reference.Machines
	class   *sym.Class
}

// singletonOf returns the one that a branch tests for, if the engine is asked for it.
func (w *walk) singletonOf(branch *ir.Instr) (singleton, bool) {
	tested := branch.Args[0]
	class, lookup := tested.Type().Object(), machines.Origin(tested)
	if !lookup.Is(ir.OpCall) || lookup.Callee() != nil || !class.Is("AGameStateBase", "AGameModeBase", "UGameInstance") {
		return singleton{}, false
	}
	return singleton{w.machine, class}, true
}

func (w *walk) noteOwnership(taken ir.Edge) {
	clients := w.machinesOf.Admits(taken) & reference.Clients
	otherwise := w.machinesOf.Admits(ir.Edge{If: taken.If, Holds: !taken.Holds}) & reference.Clients
	if clients == reference.OtherClient || otherwise == reference.OwningClient {
		w.ownershipTests++
	}
	if clients == reference.OwningClient && w.machine&reference.Servers != 0 {
		w.serverControls = true
	}
}

// canTake reports whether an outcome suits the machine, the build and the waypoints, and does not stop the program.
func (w *walk) canTake(f *frame, e ir.Edge) bool {
	to, admitted := e.To(), w.machinesOf.Admits(e)
	if servers := admitted & reference.Servers; servers != 0 && servers != reference.Servers {
		w.tellsServersApart = true
	}
	stops := len(to.Succs) == 0 && !to.Last().Is(ir.OpReturn)
	astray := len(f.waypoints) > 0 && !w.leadsTo(f.waypoints[0].Block)[to.Index]
	return !stops && !astray && admitted&w.machine != 0 && f.builds&buildsTaking(e) != 0
}

func buildsTaking(e ir.Edge) reference.Builds {
	switch builds := e.Cond().Builds; {
	case builds == 0:
		return reference.AllBuilds
	case e.Holds:
		return builds
	default:
		return ^builds
	}
}

// presume adds to presumes that a loop goes round if it is over a replicated array, which the run never starts empty, and
// that a call runs the lambda which it is given.
func (w *walk) presume(f *frame, n *ir.Instr, cond *term) (holds, presumed bool) {
	loop := n.Block.Loop
	if loop == nil || f.rounds[loop] > 0 || slices.Index(loop.Tests, n) != 0 {
		return presumes(cond)
	}
	over := loop.Over
	if over == nil && n.Args[0].Is(ir.OpOut) {
		return true, true
	}
	if over == nil && (isCount(cond) || cond.Operator == ir.Not && isCount(cond.Args[0])) {
		n.Args[0].DependsOn(func(v *ir.Instr) bool {
			if reference.LookupCall(v.Called()).Yields == reference.YieldsLength {
				over = v.Receiver()
			}
			return over != nil
		})
	}
	s, tracked := w.locate(f.place(over))
	return loop.Holds(n.Block.Succs[0]), tracked && s.property.isArray() && s.element == nil
}

func (w *walk) choose() bool {
	second := len(w.choices) < len(w.given) && w.given[len(w.choices)]
	w.choices = append(w.choices, second)
	return second
}

// isWorthTelling leaves out a test of the machine only if the machine that runs it had no choice.
func (w *walk) isWorthTelling(e ir.Edge, chosen bool) bool {
	_, testsMachine := w.machinesOf.Test(e.Cond())
	return (chosen || !testsMachine) && !e.If.Assertion && !e.FindsPointer()
}

func describeBranch(e ir.Edge) diag.Related { return diag.Related{Span: e.If.Span(), Message: Test(e)} }

var scopes = lazy.Regexp(`\w+::`)

// Test returns what holds after a test has come out one way, spelt as the code would spell it.
func Test(e ir.Edge) string {
	const longestTest = 96
	if speller := e.If.Func().Speller(); speller != nil {
		return excerpt(speller.SpellOutcome(e), longestTest)
	}
	span, holds := e.If.Span(), e.Holds != e.If.Negated
	span = withValidity(span)
	text := excerpt(span.Text(), len(span.Text()))
	if len(text) > longestTest {
		text = excerpt(scopes().ReplaceAllString(text, ""), longestTest)
	}
	switch hasOperator := strings.ContainsAny(strings.ReplaceAll(text, "->", ""), "=<>&|+*?"); {
	case e.Cond().Is(ir.OpBuild):
		return fmt.Sprintf("`%s` is %t in this build", excerpt(e.Cond().Text, longestTest), holds)
	case e.If.Case && holds:
		return "case " + text
	case e.If.Case:
		return "not case " + text
	case holds:
		return text
	case strings.Count(text, "=") == 1 && strings.Count(text, "!=") == 1 && !strings.ContainsAny(text, "&|?"):
		return strings.Replace(text, "!=", "==", 1)
	case strings.Count(text, "=") == 2 && strings.Count(text, "==") == 1 && !strings.ContainsAny(text, "&|?!"):
		return strings.Replace(text, "==", "!=", 1)
	case hasOperator:
		return "!(" + text + ")"
	case strings.HasPrefix(text, "!"):
		return text[1:]
	}
	return "!" + text
}

// withValidity takes in an IsValid around a test. The IR reads that as a test for null, but the two can differ.
func withValidity(span source.Span) source.Span {
	const function, method = "IsValid(", ".IsValid()"
	before := source.Span{File: span.File, Start: max(0, span.Start-len(function)), End: span.Start}.Text()
	after := source.Span{File: span.File, Start: span.End, End: max(span.End, span.File.Line(span.To().Line).End)}.Text()
	if before == function && strings.HasPrefix(after, ")") {
		span.Start, span.End = span.Start-len(function), span.End+1
	} else if strings.HasPrefix(after, method) {
		span.End += len(method)
	}
	return span
}
