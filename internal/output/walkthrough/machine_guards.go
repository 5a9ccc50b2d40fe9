package walkthrough

import (
	"maps"

	"github.com/replint/replint/internal/analysis/ir"
)

// testsMachine reports whether an outcome depends on the machine. Finding a pointer counts only where that keeps some machine out.
func (s *survey) testsMachine(f *frame, e ir.Edge) bool {
	if e.FindsPointer() {
		return f.on&s.who.Passes(e.If)&^s.who.Admits(e) != 0
	}
	_, depends := s.who.Test(e.Cond())
	return s.who.IsDirectTest(e.Cond()) || depends && !e.Cond().Is(ir.OpConst)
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
