package walkthrough

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/reference"
)

// A test for null can decide which machines do something, or that none does. So an outline leaves one out only where the pointer is
// set on every machine.

// isPrecondition reports whether an outcome is that a pointer is set, all that a frame does depends on it, and nothing shows
// machines to differ on it. A conclusion takes such a test for granted.
func (s *survey) isPrecondition(f *frame, e ir.Edge, told []statement) bool {
	if !e.FindsPointer() || s.testsMachine(f, e) || s.findsArrival(f, e) || s.findsOwnCopy(e) {
		return false
	}
	return !slices.ContainsFunc(told, func(st statement) bool {
		fetches := st.call != nil && st.instr.ID < e.If.ID && !st.instr.Call.Discarded
		return !fetches && !slices.Contains(slices.Collect(st.instr.Guards()), e)
	})
}

// isAlwaysSet reports whether a pointer is to the frame's object, its world, a component's actor, or a part that a constructor makes.
// A cast of any of those may fail.
func (s *survey) isAlwaysSet(f *frame, v *ir.Instr) bool {
	switch {
	case v == nil:
		return false
	case v.Op == ir.OpConvert:
		return !v.Nullable && s.isAlwaysSet(f, v.Arg(0))
	case v.Target().IsThis(), v.Type().Object().Is("UWorld"):
		return true
	case v.Op == ir.OpParam:
		return f.call.Callee() != nil && !v.InClosure() && s.isAlwaysSet(f.caller, f.call.Arg(v.Path.Var.Param))
	case getsOwner(v):
		return f.class.Is("UActorComponent")
	}
	part := s.p.Source(v).LastField()
	return part.InProject() && usage.Of(s.p).Construction(part) != nil
}

// absence says which of a frame's machines cannot find a pointer, if the step's heading and the row's restriction do not, or is "".
func (s *survey) absence(f *frame, e ir.Edge) string {
	class := e.Cond().Type().Object()
	if !e.FindsPointer() || !class.Is("AController") || s.testsMachine(f, e) {
		return ""
	}
	if f.on&reference.OtherClient == 0 || f.local || isFound(e.Cond(), 0) {
		return ""
	}
	return " (a client has no controller but its own)"
}

// findsArrival reports whether an outcome in a notify is that its property, or an element of that, is set.
func (s *survey) findsArrival(f *frame, e ir.Edge) bool {
	tested := s.p.Source(e.Cond())
	if tested.Is(ir.Element) {
		tested = tested.Parent
	}
	return e.Holds && f.step.isNotify() && tested.LastField() != nil && slices.Contains(f.step.fields, tested.Name)
}

// findsOwnCopy reports whether an outcome is that a member is set which each machine fills for itself in play, so some may lack it.
func (s *survey) findsOwnCopy(e ir.Edge) bool {
	field := s.fetchedFrom(e.Cond(), 0).Part()
	return field.InProject() && !field.Replicated() && len(usage.Of(s.p).Writes(field)) > 0
}

// fetchedFrom returns the storage that a pointer is read from or looked up in, also by a helper, or nil.
func (s *survey) fetchedFrom(pointer *ir.Instr, depth int) *ir.Path {
	const deepest = 3
	switch v := pointer.Bare(); {
	case v == nil || depth == deepest:
	case s.p.Source(v).Part() != nil:
		return s.p.Source(v)
	case v.Op == ir.OpAddr:
		return v.Path
	case v.Op == ir.OpCall && v.Callee() == nil && v.Receiver().LastField().Type().IsContainer():
		return v.Receiver()
	case s.p.Body(v.Callee()) != nil:
		for n := range s.p.Body(v.Callee()).Entry().Returns() {
			if path := s.fetchedFrom(n.Arg(0), depth+1); path != nil {
				return path
			}
		}
	}
	return nil
}
