package walkthrough

import (
	"maps"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/reference"
)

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
