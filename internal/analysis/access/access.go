// Package access finds where a field is written, where it is read, and where its address goes out of sight.
package access

import (
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// Analysis answers for one program.
type Analysis struct {
	p         *program.Program
	fields    map[*sym.Field]*Changes
	users     map[string]*fieldUsers
	touching  func(*ir.Func) touches
	spelt     func(*ir.Func) []speltTouch
	mutations *dataflow.Solver[*sym.Function, []mutation]
	doubts    *dataflow.Solver[*sym.Function, []mutation]
	sent      func(*sym.Field) bool
	inFocus   *reach
}

// Of returns a program's analysis.
var Of = program.Analysis(func(p *program.Program) *Analysis {
	a := &Analysis{p: p, fields: map[*sym.Field]*Changes{}, users: map[string]*fieldUsers{}}
	a.touching, a.spelt = dataflow.Memo(a.findTouches), program.Shared(p, speltTouchesIn)
	a.mutations = dataflow.NewSolverFunc(a.findMutations, func(a, b []mutation) bool { return len(a) == len(b) })
	a.doubts = dataflow.NewSolverFunc(a.findDoubts, func(a, b []mutation) bool { return len(a) == len(b) })
	a.sent = dataflow.Memo(a.isSent)
	return a
})

// Write is a change to some storage: a store, or a call whose callee changes its receiver or an argument.
type Write struct {
	Instr *ir.Instr
	// Path is what is changed, with getters followed. An instruction that may change one of several has a Write for each.
	Path *ir.Path
	How  ir.How
	// Inner is the store inside the callee, or nil when Instr is the store itself.
	Inner *ir.Instr
}

// Store returns the instruction that makes the change.
func (w Write) Store() *ir.Instr {
	if w.Inner != nil {
		return w.Inner
	}
	return w.Instr
}

// Escape is a place from which some storage can be changed by code that the analysis does not follow.
type Escape struct {
	Instr *ir.Instr
	Path  *ir.Path
	Kind  EscapeKind
}

// EscapeKind says how storage escapes.
type EscapeKind uint8

// The kinds of escape.
const (
	// Returned is a reference or a pointer that allows writing. What the callers in sight do with it is among the writes.
	Returned EscapeKind = iota
	Passed              // to a function whose body is out of sight
	Kept                // in a field, a container or a global
	Called              // a method that is out of sight is called on it for its effect
	Streamed            // through an archive, which writes it there and then if it is loading
)

// Changes is everything that may change one field or a part of it. A write that a callee spells with the field's name
// belongs to that callee.
type Changes struct {
	Writes  []Write
	Escapes []Escape
	// Unread holds the functions that name the field and were not understood.
	Unread []*ir.Func

	searched []*ir.Func
}

// WritesTo returns the writes among the changes to a field.
func (a *Analysis) WritesTo(field *sym.Field) []Write { return a.Changes(field).Writes }

// Prepare lowers the functions that may change some fields together, which keeps all processors busy.
func (a *Analysis) Prepare(fields []*sym.Field) {
	var functions []*sym.Function
	listed := map[string]bool{}
	for _, field := range fields {
		users := a.usersOf(field.Name)
		if !listed[field.Name] {
			listed[field.Name], functions = true, append(functions, users.anyObject...)
		}
		functions = append(functions, users.ownObject[field.Class]...)
	}
	a.p.Bodies(functions)
}

// MayBeSet reports, without lowering anything, whether a function may write a field. It takes const methods at their word, so it can
// tell where to look for a write, and cannot prove that there is none.
func (a *Analysis) MayBeSet(field *sym.Field) bool {
	if field.Mutable || field.CArray || field.Type().HoldsPointee() || field.IsAttribute() {
		return true
	}
	users := a.usersOf(field.Name)
	return users.setByOthers || slices.ContainsFunc(append(field.Class.Descendants(), field.Class), func(c *sym.Class) bool {
		return users.setInClass[c]
	}) || len(a.p.GraphsChanging(field)) > 0
}

// Changes returns what may change a field, through aliases, getters, callbacks, mutating methods and out-arguments.
func (a *Analysis) Changes(field *sym.Field) *Changes {
	if a.fields[field] == nil {
		bodies := a.changing(field)
		if field.CArray || field.Type().HoldsPointee() { // what looks like the use of a pointer reaches into these
			bodies = a.p.Bodies(a.p.MentionsMember(field.Class, field.Name))
		}
		if field.IsAttribute() { // the ability system's macros define this setter
			bodies = append(bodies, a.p.Mentioning("Init"+field.Name)...)
		}
		if array := field.Class.FastArray(); array != nil && array.Items == field {
			bodies = slices.Concat(bodies, a.p.Mentioning(array.EditorNames()...))
			for _, holder := range array.Holders() { // through which the struct's operators are used
				bodies = slices.Concat(bodies, a.changing(holder), a.p.Mentioning(holder.Getters()...))
			}
		}
		a.fields[field] = a.ChangesIn(field, bodies)
	}
	return a.fields[field]
}

// ChangesIn is Changes for a search that starts from some bodies, rather than from those that name the field.
func (a *Analysis) ChangesIn(field *sym.Field, bodies []*ir.Func) *Changes {
	changes, seen, based := &Changes{}, map[*ir.Func]bool{}, map[*ir.Instr]bool{}
	bodies = slices.Clip(bodies)
	for i := 0; i < len(bodies); i++ {
		f := bodies[i]
		if seen[f] {
			continue
		}
		changes.searched = append(changes.searched, f)
		if seen[f] = true; !f.Understood() {
			changes.Unread = append(changes.Unread, f)
		}
		writes, handsOut := len(changes.Writes), false
		for _, n := range a.touching(f)[field] {
			handsOut = a.record(changes, field, n) || handsOut
		}
		if len(changes.Writes) > writes && isGenericBase(f, field) {
			changes.Writes = changes.Writes[:writes]
			a.recordThroughBase(changes, field, f.Function, based)
		}
		// The callers of a getter, of a visitor or of a forwarder that a macro made write the field without naming it.
		forwards := f.Function.Generated() && len(changes.Writes) > writes
		if !handsOut && !forwards {
			continue
		}
		for _, site := range a.p.Callers(f.Function).Sites {
			if bodies = append(bodies, site.Func()); forwards && site.Callee() == f.Function {
				a.recordCall(changes, field, site, func(m mutation) bool { return m.instr.Func() == f })
			}
		}
	}
	return changes
}

// fieldUsers holds the functions that may change the fields of one name.
type fieldUsers struct {
	anyObject []*sym.Function                // not read yet
	ownObject map[*sym.Class][]*sym.Function // they can only mean their own object's
	read      map[*sym.Class]bool            // of ownObject
	byField   map[*sym.Field][]*ir.Func
	unread    []*ir.Func
	untyped   []*ir.Instr // see UntypedWrites

	setByOthers bool                // anyObject had some
	setInClass  map[*sym.Class]bool // ownObject had one that is not const
}

func (a *Analysis) usersOf(name string) *fieldUsers {
	if a.users[name] == nil {
		anyObject, ownObject := a.p.MayChange(name)
		users := &fieldUsers{
			anyObject: anyObject, ownObject: ownObject, read: map[*sym.Class]bool{}, byField: map[*sym.Field][]*ir.Func{},
			setByOthers: len(anyObject) > 0, setInClass: map[*sym.Class]bool{},
		}
		for c, functions := range ownObject {
			users.setInClass[c] = slices.ContainsFunc(functions, func(fn *sym.Function) bool { return !fn.Const })
		}
		a.users[name] = users
	}
	return a.users[name]
}

// changing returns the functions that name a field other than just to read it. Those of one name are sorted out together,
// since hundreds of classes may each have a Health.
func (a *Analysis) changing(field *sym.Field) []*ir.Func {
	users := a.usersOf(field.Name)
	functions := users.anyObject
	users.anyObject = nil
	for _, c := range append(field.Class.Descendants(), field.Class) {
		if own := users.ownObject[c]; own != nil && !users.read[c] {
			functions, users.read[c] = append(functions, own...), true
		}
	}
	for _, f := range a.p.Bodies(functions) {
		if !f.Understood() {
			users.unread = append(users.unread, f)
		}
		for _, n := range f.Naming(field.Name) {
			if n.Op == ir.OpStore && isOnUntypedObject(n.Path, field.Name) {
				users.untyped = append(users.untyped, n)
			}
			n.EachField(func(used *sym.Field) {
				if known := users.byField[used]; used.Name == field.Name && (len(known) == 0 || known[len(known)-1] != f) {
					users.byField[used] = append(known, f)
				}
			})
		}
	}
	bodies := slices.Clip(users.byField[field])
	for _, f := range users.unread {
		if slices.Contains(a.p.MentionsMember(field.Class, field.Name), f.Function) {
			bodies = append(bodies, f)
		}
	}
	for _, f := range a.p.Bodies(a.p.GraphsChanging(field)) {
		if !f.Understood() || len(UsesIn(f, field)) > 0 {
			bodies = append(bodies, f)
		}
	}
	return bodies
}

// UntypedWrites returns the stores to a member with a field's name, through a pointer of unknown type. They may change the field.
func (a *Analysis) UntypedWrites(field *sym.Field) []*ir.Instr {
	a.Changes(field)
	return a.usersOf(field.Name).untyped
}

func isOnUntypedObject(path *ir.Path, member string) bool {
	for ; path.Is(ir.Field) || path.Is(ir.Element); path = path.Parent {
		if path.Field == nil && path.Name == member && path.Parent.Is(ir.Deref) {
			pointer := path.Parent.Parent
			return pointer.Is(ir.Result) && pointer.Value.Op == ir.OpCall && pointer.Value.Type().Name == ""
		}
	}
	return false
}

// Uses returns the instructions that name a field: they read it, write it, call a method on it or take its address. An engine
// macro that only names the property is among them.
func (a *Analysis) Uses(field *sym.Field) (uses []*ir.Instr) {
	for _, f := range a.p.Bodies(a.p.MentionsMember(field.Class, field.Name)) {
		uses = append(uses, UsesIn(f, field)...)
	}
	return uses
}

// UsesIn is Uses for one function.
func UsesIn(f *ir.Func, field *sym.Field) (uses []*ir.Instr) {
	for _, n := range f.Naming(field.Name) {
		if n.NamesField(field) {
			uses = append(uses, n)
		}
	}
	return uses
}

// Reads returns the uses of a field that depend on its content: all but macros, and stores that replace it or a part of it.
func (a *Analysis) Reads(field *sym.Field) []*ir.Instr {
	return slices.DeleteFunc(a.Uses(field), func(n *ir.Instr) bool {
		return n.Op == ir.OpStore && n.Path.In(field) != nil || n.Call != nil && n.Call.Property == field
	})
}

// IsSent reports whether the part of a replicated value that some steps lead to goes over the network.
func (a *Analysis) IsSent(steps []*ir.Path) bool {
	return !slices.ContainsFunc(steps, func(step *ir.Path) bool { return step.Field != nil && !a.sent(step.Field) })
}

func (a *Analysis) isSent(field *sym.Field) bool {
	serialise := field.Class.OwnMethod("NetSerialize")
	if !field.InProject() || !serialise.HasBody() || !field.Class.HasTrait("WithNetSerializer") {
		return !field.UnsentInStruct()
	}
	names := func(n *ir.Instr) bool { return n.Op == ir.OpUnknown || n.NamesField(field) }
	return a.p.May(names, func(n *ir.Instr) []*sym.Function {
		if n.Receiver().IsThis() || slices.ContainsFunc(n.Args, func(arg *ir.Instr) bool { return arg.Path.IsThis() }) {
			return program.Targets(n)
		}
		return nil
	})(serialise)
}
