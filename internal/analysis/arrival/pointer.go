package arrival

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Pointer returns where a pointer comes from: the storage that it was read from, or else the call that gave it.
func Pointer(p *program.Program, pointer *ir.Instr) *ir.Path {
	if source := p.Source(pointer); source != nil {
		return source
	}
	return p.Place(pointer.Target()).Pointer()
}

// Name is the same for a member and the engine's getter for it. An element has the name of its container.
func Name(pointer *ir.Path) string {
	switch {
	case pointer.Is(ir.Element):
		return Name(pointer.Parent)
	case pointer.Is(ir.Result):
		return strings.TrimPrefix(pointer.Value.Called(), "Get")
	case pointer.Is(ir.Field) || pointer.Is(ir.Variable):
		return pointer.Name
	}
	return ""
}

func lateActor(name string) (reference.LateActor, bool) {
	for _, late := range reference.Authority().LateActors {
		if late.Name == name {
			return late, true
		}
	}
	return reference.LateActor{}, false
}

// Exposed returns a test for the classes with a method that spells something which may be late: one of the engine's actors, or a
// replicated property that is more than a number. Late finds nothing in the others, whose functions need not be read.
func (a *Analysis) Exposed() func(*sym.Class) bool {
	var names []string
	for _, late := range reference.Authority().LateActors {
		names = append(names, late.Name, "Get"+late.Name)
	}
	for _, field := range slices.Concat(a.p.AllReplicatedFields(), a.p.EngineProperties()) {
		if t := field.Type(); t.IsPointer() || !t.IsScalar() {
			names = append(names, field.Name, "Get"+field.Name) // as Name has it
		}
	}
	slices.Sort(names)
	return a.p.FamiliesMentioning(slices.Compact(names)...)
}

// mayBeSent reports whether a path is stored in a replicated property of the function's object, or in something that a caller
// provides: a parameter, or the struct whose method this is.
func mayBeSent(path *ir.Path) bool {
	switch object := path.Object(); {
	case object.IsThis() && object.Func.Function.Class.IsObject():
		return path.Member().Replicated()
	case object.IsThis():
		return true
	default:
		return object.Local() != nil && object.Local().Param >= 0
	}
}

func typeOf(path *ir.Path) sym.Type {
	switch {
	case path.Is(ir.Element):
		return typeOf(path.Parent).Element()
	case path.Local() != nil:
		return path.Local().Type
	}
	return path.LastField().Type()
}

// Tested returns the pointer whose presence a condition asks for, or nil.
func Tested(p *program.Program, cond *ir.Instr) *ir.Path {
	path := p.Source(cond)
	if cond.Callee() == nil && reference.LookupCall(cond.Called()).Yields == reference.YieldsValidity {
		path = cmp.Or(p.Source(cond.Arg(0)), cond.Receiver())
	}
	if typeOf(path).Object() == nil {
		return nil
	}
	return path
}
