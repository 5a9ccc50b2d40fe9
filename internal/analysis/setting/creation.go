package setting

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Creates reports whether the instruction is a call with which the engine makes an object, an actor or a widget.
func Creates(n *ir.Instr) bool {
	effect := n.Effect()
	return effect == reference.CreatesObject || effect == reference.SpawnsActor || effect == reference.CreatesWidget
}

// Created returns the class that a call such as NewObject makes, and whether it cannot be a subclass. The call may be nil.
func Created(call *ir.Instr) (class *sym.Class, exact bool) {
	if call.Called() == "" {
		return nil, false
	}
	creator, _ := reference.LookupCreator(call.Called())
	class, exact = call.Type().Object(), !creator.Copies
	given := call.Arg(creator.Class).Bare()
	if given == nil {
		return class, exact
	}
	switch t := call.ArgType(creator.Class); {
	case given.Called() == "StaticClass" && given.Call.Class != nil:
		return given.Call.Class, true
	case t.Name == "TSubclassOf" && len(t.Args) > 0 && (class == nil || t.Args[0].Class.Derives(class)):
		return t.Args[0].Class, false
	default:
		return class, t.Name == "FName" // the overload that takes no class
	}
}

// Creation returns the call that made the object which a pointer holds at an instruction, if it is in the same function,
// or nil. The pointer may be nil.
func Creation(pointer *ir.Path, at *ir.Instr) *ir.Instr {
	if held := heldAt(pointer, at); len(held) == 1 {
		return CreationOf(held[0])
	}
	return nil
}

// CreationOf is Creation for a value, which may be null instead.
func CreationOf(pointer *ir.Instr) (made *ir.Instr) {
	seen := map[*ir.Instr]bool{}
	for pending := []*ir.Instr{pointer}; len(pending) > 0; pending = pending[1:] {
		v := pending[0].Bare()
		if seen[v] || v.IsZero() {
			continue
		}
		switch seen[v] = true; {
		case Creates(v) && made == nil:
			made = v
		case len(copiedFrom(v)) == 0:
			return nil
		}
		pending = append(pending, copiedFrom(v)...)
	}
	return made
}

// copiedFrom returns the values of the same function of which this is one, or nothing if they are not all known.
func copiedFrom(v *ir.Instr) []*ir.Instr {
	switch {
	case v.Is(ir.OpPhi), v.Is(ir.OpConvert):
		return v.Args
	case v.Is(ir.OpLoad):
		return heldAt(v.Path, v)
	}
	return nil
}

// heldAt returns what the function's own stores may have left in a pointer at an instruction, other than null, or nothing if
// some path stores nothing. A nil among them is an unknown value.
func heldAt(pointer *ir.Path, at *ir.Instr) (held []*ir.Instr) {
	if pointer.Is(ir.Result) {
		return []*ir.Instr{pointer.Value}
	}
	earlier := pointer.StoresBefore(at)
	first := len(earlier) - 1
	for first >= 0 && !at.Follows(earlier[first]) {
		first--
	}
	if first < 0 {
		return nil
	}
	var loop *ir.Loop // the outermost that can come round to the instruction without passing that store again
	for outer := at.Block.Loop; outer != nil && !outer.Holds(earlier[first].Block); outer = outer.Parent {
		loop = outer
	}
	for _, store := range pointer.Stores()[first:] {
		if store.ID >= at.ID && !loop.Holds(store.Block) {
			break
		}
		if !store.Stored().IsZero() {
			held = append(held, store.Stored())
		}
	}
	return held
}

// origins is the set of places that a pointer may come from. Null comes from none.
type origins uint8

const (
	fromCreation origins = 1 << iota
	fromElsewhere
)

// IsNew reports whether a pointer, unless it is null, always leads to an object that the code has just made: it is a creation,
// a copy or a phi of such pointers, or the result of a project function that returns only those.
func (a *Analysis) IsNew(pointer *ir.Instr) bool { return a.origins.Get(pointer) == fromCreation }

// InNewObject reports whether, at an instruction, a path is stored in an object that IsNew.
func (a *Analysis) InNewObject(path *ir.Path, at *ir.Instr) bool {
	return a.joinOrigins(heldAt(path.Object().Pointer(), at)) == fromCreation
}

func (a *Analysis) findOrigins(v *ir.Instr) (all origins) {
	switch {
	case v.IsZero():
		return 0
	case Creates(v):
		return fromCreation
	case v.Callee() == nil:
		return a.joinOrigins(copiedFrom(v))
	}
	targets := program.Targets(v)
	if len(targets) == 0 {
		return fromElsewhere
	}
	for _, target := range targets {
		f := a.p.Body(target)
		if f == nil || !f.Understood() {
			return fromElsewhere
		}
		for n := range f.Entry().Returns() {
			all |= a.origins.Get(n.Arg(0))
		}
	}
	return all
}

func (a *Analysis) joinOrigins(values []*ir.Instr) (all origins) {
	if len(values) == 0 {
		return fromElsewhere
	}
	for _, v := range values {
		all |= a.origins.Get(v)
	}
	return all
}

// CreatorsMentioning is Program.Mentioning, limited to the functions that may create an object or an actor.
func (a *Analysis) CreatorsMentioning(identifiers ...string) []*ir.Func {
	return a.creatorsAmong(a.p.Mentions(identifiers...))
}

func (a *Analysis) creatorsAmong(functions []*sym.Function) []*ir.Func {
	creators := a.creators()
	return a.p.Bodies(slices.DeleteFunc(slices.Clone(functions), func(fn *sym.Function) bool {
		if fn.InBlueprint() {
			return !a.p.FunctionMentions(fn, creatingCalls()...)
		}
		return !creators[fn]
	}))
}

func creatingCalls() []string {
	return reference.CallNames(reference.CreatesObject, reference.SpawnsActor)
}

// findCreators leaves out Blueprints, to decode only those that a question leads to.
func (a *Analysis) findCreators() map[*sym.Function]bool {
	creators := map[*sym.Function]bool{}
	for _, fn := range a.p.MentionsInCpp(creatingCalls()...) {
		creators[fn] = true
	}
	return creators
}

// Stored is an object that a function creates and puts in a field.
type Stored struct {
	Write, Creation *ir.Instr
	Class           *sym.Class // nil if unknown
}

// StoredCreations returns the objects that are created at run time and put in a pointer field, or an array of them.
func (a *Analysis) StoredCreations(field *sym.Field) (stored []Stored) {
	for _, f := range a.creatorsAmong(a.p.MentionsMember(field.Class, field.Name)) {
		if f.Function.IsConstructor() {
			continue
		}
		for _, n := range f.Naming(field.Name) {
			if n.Op != ir.OpStore || n.Path.In(field) == nil || !slices.Contains([]ir.How{ir.Assign, ir.Add, ir.AddUnique}, n.How) {
				continue
			}
			if made := CreationOf(n.Arg(0)); made != nil {
				class, _ := Created(made)
				stored = append(stored, Stored{n, made, class})
			}
		}
	}
	return stored
}

// Creations returns the calls that create an object of a class or a subclass, where the function names the class.
func (a *Analysis) Creations(c *sym.Class) (creations []*ir.Instr) {
	for _, f := range a.CreatorsMentioning(familyNames(c)...) {
		for _, n := range f.Instrs {
			if !Creates(n) {
				continue
			}
			if class, _ := Created(n); class.Derives(c) {
				creations = append(creations, n)
			}
		}
	}
	return creations
}
