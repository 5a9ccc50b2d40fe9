package walkthrough

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// A listener is found by its delegate's declaration, so the object that it is bound to need not be the one that fires.

func (st *step) needsBinding() bool { return st.trigger == byListener || st.via != "" }

// candidates divides the bindings of a delegate that a call fires. One that holds a single listener, and that a class on the way to
// the call binds, is taken to hold that one (assume.NearBinding).
func (s *survey) candidates(f *frame, call *ir.Instr, field *sym.Field) (near, far []*ir.Instr) {
	all := s.p.Delegate(field).Closures
	for _, made := range all {
		if f.caller.passesThrough(made.Function().Class) {
			near = append(near, made)
		} else {
			far = append(far, made)
		}
	}
	if len(near) == 0 || f.own || !slices.Contains(reference.AboutMachines().SoleInvokers, call.Called()) {
		return all, nil
	}
	return near, far
}

// passesThrough reports whether a frame or one of its callers has an object of a class. The frame may be nil.
func (f *frame) passesThrough(class *sym.Class) bool {
	return f != nil && (f.class.Derives(class) || f.caller.passesThrough(class))
}

func (st *step) bindingPlaces() (places names) {
	for _, made := range st.bindings {
		places.add(made.Span().Brief())
	}
	return places
}

// bindsOwnPlayer reports whether a controller binds a closure to an event of its own player state.
func (s *survey) bindsOwnPlayer(made *ir.Instr) bool {
	holder := s.p.Place(made.Closure.Taker.Receiver()).Object()
	if pointer := holder.Pointer(); pointer.Is(ir.Field) {
		return made.Function().Class.Is("AController") && pointer.Parent.IsThis() && pointer.Name == "PlayerState"
	}
	getter := holder.RootValue()
	return made.Function().Class.Is("AController") && getter.Called() == "GetPlayerState" && getter.Receiver().IsThis()
}
