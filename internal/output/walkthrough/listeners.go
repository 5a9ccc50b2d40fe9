package walkthrough

import "github.com/replint/replint/internal/analysis/ir"

// A listener is found by its delegate's declaration, so the object that it is bound to need not be the one that fires.

func (st *step) bindingProviso() string {
	switch {
	case st.trigger == byListener:
		return " [only where it is bound]"
	case st.via != "":
		return " [only where " + st.via + " is bound]"
	}
	return ""
}

// bindings says what the work of the listeners that are told depends on, or is "".
func (s *survey) bindings() string {
	var listeners names
	for _, st := range s.toldSteps() {
		if st.trigger == byListener && len(st.deeds) > 0 && st.bindings[0].BoundRPC() == nil { // an RPC runs elsewhere
			listeners.add(st.name)
		}
	}
	if len(listeners) == 0 {
		return ""
	}
	return "What comes of " + listeners.either() + " happens only on a machine that has bound it to the very object that fires the event. " +
		"That may be all of those named, only one, or none."
}

func (st *step) bindingPlaces() (places names) {
	for _, made := range st.bindings {
		places.add(where(made.Span()))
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
