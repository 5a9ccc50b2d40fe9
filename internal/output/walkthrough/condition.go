package walkthrough

import (
	"maps"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/reference"
)

// condition words the tests that lead to a deed within its step: all those of the machine, and the nearest few of the others.
func (s *survey) condition(d *deed, mostOthers int) string {
	var tests names
	repeats, more, others, shared := false, false, 0, false
	for n, f := d.instr, d.frame; f != nil && !shared; n, f = f.call, f.caller {
		guards := slices.Collect(n.Guards())
		for _, e := range guards {
			text := strings.Replace(replay.Test(e), "case ", "the case is ", 1)
			switch {
			case e.If.Block.Entry() != f.entry || !s.isWorthTelling(f, e) || slices.Contains(tests, text):
			case slices.Contains(tests, replay.Test(e.Other())): // what it tests has changed in between
				more = true
			case s.testsMachine(f, e):
				tests.add(text)
			case others == mostOthers:
				more = true
			default:
				tests, others = append(tests, text), others+1
			}
		}
		repeats, shared = repeats || n.InLoop(), f.shared
		more = more || shared || isDefaultCase(guards) || hasAlternatives(n, f.entry, guards)
	}
	slices.Reverse(tests)
	var parts names
	if repeats && mostOthers > 0 {
		parts.add("in a loop")
	} else if repeats {
		more = true
	}
	switch {
	case len(tests) > 0 && more:
		parts.add("if " + strings.Join(tests, " && ") + " && ...")
	case len(tests) > 0:
		parts.add("if " + strings.Join(tests, " && "))
	case more:
		parts.add("on some paths")
	}
	return parts.String()
}

func (s *survey) isWorthTelling(f *frame, e ir.Edge) bool {
	_, decided := ir.Given(f.constant).Truth(e.Cond())
	decided = decided && !s.testsMachine(f, e)
	if replay.IsCase(e) && e.Holds == e.If.Negated {
		return false
	}
	matters := !replay.FindsPointer(e) || f.actsOn(e.Other()) || s.findsArrival(f, e)
	return !decided && !testsLoop(e) && (s.testsMachine(f, e) || !e.If.Assertion && matters)
}

// findsArrival reports whether an outcome in a notify is that its property, or an element of that, is set.
func (s *survey) findsArrival(f *frame, e ir.Edge) bool {
	tested := s.p.Source(e.Cond())
	if tested.Is(ir.Element) {
		tested = tested.Parent
	}
	return e.Holds && f.step.isNotify() && tested.LastField() != nil && slices.Contains(f.step.fields, tested.Name)
}

// hasGuard reports whether an outcome on the way to a deed matches.
func (d *deed) hasGuard(matches func(*frame, ir.Edge) bool) bool {
	for n, f := d.instr, d.frame; f != nil; n, f = f.call, f.caller {
		for e := range n.Guards() {
			if matches(f, e) {
				return true
			}
		}
	}
	return false
}

func testsLoop(e ir.Edge) bool {
	loop := e.If.Block.Loop
	return loop != nil && slices.Contains(loop.Tests, e.If)
}

// testsMachine reports whether an outcome depends on the machine. Finding a pointer counts only where that keeps some machine out.
func (s *survey) testsMachine(f *frame, e ir.Edge) bool {
	if replay.FindsPointer(e) {
		return f.on&s.who.Passes(e.If)&^s.who.Admits(e) != 0
	}
	_, depends := s.who.Test(e.Cond())
	return s.who.IsDirectTest(e.Cond()) || depends && !e.Cond().Is(ir.OpConst)
}

// meantFor returns the machines for which the tests before a block are written. A helper that returns a test of the machine, or else
// a constant when a pointer is missing, stands for that test.
func (s *survey) meantFor(b *ir.Block) reference.Machines {
	on := s.who.PassesBlock(b)
	for e := range b.Guards() {
		if test, wraps := s.wrappedTest(machines.Origin(e.Cond())); wraps && e.Holds {
			on &= test.True
		} else if wraps {
			on &= test.False
		}
	}
	return on
}

func (s *survey) wrappedTest(call *ir.Instr) (test reference.MachineTest, wraps bool) {
	targets := program.Targets(call)
	if len(targets) != 1 || len(call.Args) > 0 || !s.who.MentionsMachineTest(targets[0]) {
		return test, false
	}
	for n := range s.p.Body(targets[0]).Entry().Returns() {
		switch v := n.Arg(0); {
		case v.Is(ir.OpConst):
		case v == nil || wraps || !s.who.IsDirectTest(v) || slices.ContainsFunc(slices.Collect(n.Guards()), testsMoreThanNull):
			return test, false
		default:
			test, wraps = s.who.Test(v)
		}
	}
	return test, wraps
}

func testsMoreThanNull(e ir.Edge) bool {
	tested := e.Cond().Source()
	enginesGlobal := tested != nil && tested.Depth == 0 && tested.Global == nil && tested.Local() == nil
	return !replay.FindsPointer(e) && (!e.Holds || !enginesGlobal)
}

// answersAt returns what the tests of the machine before a call, in this frame and its callers, have said about the callee's object.
func (s *survey) answersAt(f *frame, call *ir.Instr) (answers map[string]bool) {
	if !call.Receiver().IsThis() {
		return nil
	}
	answers = maps.Clone(f.answers)
	for e := range call.Guards() {
		if question := questionOf(e.Cond()); question != "" && s.who.IsDirectTest(e.Cond()) {
			if answers == nil {
				answers = map[string]bool{}
			}
			answers[question] = e.Holds
		}
	}
	return answers
}

// questionOf names a call of a method of the same object that takes no argument, or is "".
func questionOf(v *ir.Instr) string {
	if v.Is(ir.OpCall) && v.Receiver().IsThis() && len(v.Args) == 0 {
		return v.Call.Name
	}
	return ""
}

// sharesPath reports whether one run of a step can do both of two deeds.
func (d *deed) sharesPath(other *deed) bool {
	for a, f := d.instr, d.frame; f != nil; a, f = f.call, f.caller {
		for b, g := other.instr, other.frame; g != nil; b, g = g.call, g.caller {
			if f == g {
				return a == b || a.Reaches(func(n *ir.Instr) bool { return n == b }, nil) || b.Reaches(func(n *ir.Instr) bool { return n == a }, nil)
			}
		}
	}
	return false
}

// actsOn reports whether something that is told happens only after an outcome. The survey must be complete.
func (f *frame) actsOn(e ir.Edge) bool {
	st := f.step
	if st.acted == nil {
		st.acted = map[branching]bool{}
		for _, d := range st.deeds {
			for n, at := d.instr, d.frame; at != nil && !d.isDetail() && d.kind != callsEngine; n, at = at.call, at.caller {
				for guard := range n.Guards() {
					st.acted[branching{at, guard}] = true
				}
			}
		}
	}
	return st.acted[branching{f, e}]
}

// branching is an outcome of a test in one frame.
type branching struct {
	frame *frame
	edge  ir.Edge
}

func isDefaultCase(guards []ir.Edge) bool {
	i := slices.IndexFunc(guards, replay.IsCase)
	return i >= 0 && guards[i].Holds == guards[i].If.Negated
}

// hasAlternatives reports whether a path can pass all the guards of an instruction and still miss it, as with an "or", or a
// return from a loop before it.
func hasAlternatives(n *ir.Instr, entry *ir.Block, guards []ir.Edge) bool {
	body := entry.Func
	closed := func(e ir.Edge) bool { return slices.Contains(guards, e.Other()) && !testsLoop(e) }
	open := body.Reachable(entry, func(b *ir.Block) bool { return b == n.Block }, closed)
	return slices.ContainsFunc(body.Blocks, func(b *ir.Block) bool { return open[b.Index] && b != n.Block && b.Last().Is(ir.OpReturn) })
}
