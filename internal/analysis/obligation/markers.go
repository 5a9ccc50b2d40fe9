package obligation

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// markers is the functions from which something that meets a need can be reached, at any depth. No other callee need be read.
type markers struct {
	functions map[*sym.Function]bool
	names     map[string]bool
	delegates map[*sym.Field]bool
}

type markerKey struct {
	need  Need
	field *sym.Field
}

func (a *Analysis) markersOf(g goal) *markers {
	switch {
	case g.need == PropertyMark:
		return a.markers(markerKey{PropertyMark, g.field})
	case g.need.flushes():
		return a.markers(markerKey{need: Flush})
	}
	return a.markers(markerKey{need: AnyMark})
}

func (a *Analysis) findMarkers(key markerKey) *markers {
	m := &markers{map[*sym.Function]bool{}, map[string]bool{}, map[*sym.Field]bool{}}
	for pending := slices.Clone(a.directMarks(key)); len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		closure := n.Block.Closure
		if n.Op == ir.OpClosure {
			closure = n
		}
		for _, held := range a.holdersOf(closure) {
			if !m.delegates[held] {
				m.delegates[held], pending = true, append(pending, a.p.Delegate(held).Invocations...)
			}
		}
		fn := n.Function()
		if m.functions[fn] {
			continue
		}
		m.functions[fn], m.names[fn.Name], pending = true, true, append(pending, a.p.Callers(fn).Sites...)
		if rpc := fn.RPC(); rpc != nil {
			pending = append(pending, a.p.Senders(rpc)...)
		}
	}
	return m
}

// holdersOf is heldIn, but also follows a closure into the functions that bind what they are given.
func (a *Analysis) holdersOf(closure *ir.Instr) []*sym.Field {
	if closure == nil {
		return nil
	}
	if held := heldIn(closure); held != nil {
		return []*sym.Field{held}
	}
	return a.p.HandedTo(closure)
}

// heldIn returns the project's field that a closure, which may be nil, is bound to or stored in.
func heldIn(closure *ir.Instr) *sym.Field {
	if closure == nil {
		return nil
	}
	if field := program.HeldIn(closure).LastField(); field.InProject() {
		return field
	}
	return nil
}

// directMarks returns the instructions that may meet a need by themselves.
func (a *Analysis) directMarks(key markerKey) []*ir.Instr {
	switch key.need {
	case Flush:
		return a.callsOrUnknown(reference.CallNames(reference.Flushes, reference.SetsDormancy))
	case AnyMark:
		names := reference.CallNames(reference.MarksItem, reference.MarksArray)
		return append(a.callsOrUnknown(names), callsOrUnknownIn(a.editorUsers(), names)...)
	}
	if a.propertyMarkers == nil {
		names := reference.CallNames(reference.ForcesCompare)
		for _, f := range a.p.Config.DirtyFunctions() {
			names = append(names, f.Name[strings.LastIndexByte(f.Name, ':')+1:])
		}
		for _, macro := range reference.Macros() {
			if macro.Kind == reference.MacroMarkDirty || macro.Kind == reference.MacroAssignAndMark {
				names = append(names, macro.Name)
			}
		}
		a.propertyMarkers = map[*sym.Field][]*ir.Instr{}
		for _, n := range a.callsOrUnknown(names) {
			var property *sym.Field
			if n.Op == ir.OpMark {
				property = n.Call.Property
			}
			a.propertyMarkers[property] = append(a.propertyMarkers[property], n)
		}
	}
	marks := slices.Concat(a.propertyMarkers[key.field], a.propertyMarkers[nil])
	if !key.field.Class.Is("AActor") {
		marks = append(marks, a.unregistrations()...)
	}
	return marks
}

// editorUsers returns the functions that make an editor of a fast array or are handed one. They mark without spelling a mark.
func (a *Analysis) editorUsers() (users []*ir.Func) {
	for _, array := range a.p.FastArrays() {
		users = append(users, a.p.Mentioning(array.EditorNames()...)...)
	}
	isEditor := func(param *sym.Param) bool { return param.Type.EditedArray() != nil }
	for i := 0; i < len(users); i++ {
		for _, n := range users[i].Instrs {
			if n.Callee() == nil || !slices.ContainsFunc(n.Callee().Params(), isEditor) {
				continue
			}
			for _, f := range a.p.Bodies(program.Targets(n)) {
				if !slices.Contains(users, f) {
					users = append(users, f)
				}
			}
		}
	}
	return users
}

func (a *Analysis) callsOrUnknown(names []string) []*ir.Instr {
	return callsOrUnknownIn(a.p.Mentioning(names...), names)
}

func callsOrUnknownIn(bodies []*ir.Func, names []string) (found []*ir.Instr) {
	for _, f := range bodies {
		for _, n := range f.Instrs {
			if n.Op == ir.OpUnknown || slices.Contains(names, n.Called()) {
				found = append(found, n)
			}
		}
	}
	return found
}

// findCandidates returns the instructions of a function that could bear on some goal.
func findCandidates(f *ir.Func) (candidates []*ir.Instr) {
	for _, n := range f.Instrs {
		switch n.Op {
		case ir.OpUnknown, ir.OpMark, ir.OpClosure, ir.OpCall:
			candidates = append(candidates, n)
		case ir.OpStore:
			if n.How == ir.Remove || n.How == ir.Reset || setsNote(n) {
				candidates = append(candidates, n)
			}
		default:
		}
	}
	return candidates
}
