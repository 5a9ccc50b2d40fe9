package usage

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/reference"
)

// Writes returns the writes to a field in a game: all but those of its own constructors and teardown, and of tests.
func (a *Analysis) Writes(field *sym.Field) []access.Write { return a.writes(field) }

func (a *Analysis) findWrites(field *sym.Field) []access.Write {
	return slices.DeleteFunc(slices.Clone(a.access.WritesTo(field)), func(w access.Write) bool {
		return Constructs(w) || a.Unnoticed(w.Instr)
	})
}

// Constructs reports whether a write is made by a constructor, which every machine runs alike.
func Constructs(w access.Write) bool {
	return w.Instr.Function().IsConstructor() && !w.Instr.InClosure()
}

// IsForwarded reports whether a write is in a function that a macro defines, and is better told by the calls of that, which Writes lists
// too. An attribute has such accessors whether or not the game uses them.
func (a *Analysis) IsForwarded(field *sym.Field, w access.Write) bool {
	fn := w.Instr.Function()
	return fn.Generated() && (field.IsAttribute() || len(a.p.Callers(fn).Sites) > 0)
}

// HiddenWrites reports whether a field may change in ways that Writes does not list: its address escapes, code that names it
// was not understood or lacks its header, or a Blueprint may set it.
func (a *Analysis) HiddenWrites(field *sym.Field) bool {
	changes := a.access.Changes(field)
	return !field.InProject() || len(changes.Escapes)+len(changes.Unread) > 0 || a.BlueprintMaySet(field) ||
		slices.ContainsFunc(a.Namesakes(field), func(n *ir.Instr) bool { return n.Op == ir.OpStore })
}

// Namesakes returns the uses of a member with a field's name, on an object whose class is unknown because the header of the
// code's own class is missing. They may be uses of the field.
func (a *Analysis) Namesakes(field *sym.Field) (uses []*ir.Instr) {
	isNamesake := func(path *ir.Path) bool {
		for ; path != nil; path = path.Parent {
			if path.Is(ir.Field) && path.Field == nil && path.Name == field.Name && !path.Parent.IsThis() {
				return true
			}
		}
		return false
	}
	for _, fn := range a.p.MentionsMember(field.Class, field.Name) {
		if fn.Class == nil || !fn.Class.Undeclared || a.p.Body(fn) == nil {
			continue
		}
		for _, n := range a.p.Body(fn).Naming(field.Name) {
			if isNamesake(n.Path) || isNamesake(n.Receiver()) {
				uses = append(uses, n)
			}
		}
	}
	return uses
}

// NeverChanges reports whether a field keeps, on every machine, the value that its class or its level gives it.
func (a *Analysis) NeverChanges(field *sym.Field) bool {
	return len(a.Writes(field)) == 0 && !field.IsAttribute() && !a.HiddenWrites(field)
}

// IsSetBeforeFirstValues reports whether a client's object is given a field while it is built, before any replicated value.
func (a *Analysis) IsSetBeforeFirstValues(field *sym.Field) bool {
	return slices.ContainsFunc(a.access.WritesTo(field), func(w access.Write) bool {
		fn := w.Instr.Function()
		early := fn.IsConstructor() || a.machines.Start(fn).Phase == reference.PhaseSetUp && a.machines.Start(fn).Machines&reference.OtherClient != 0 &&
			fn.Name != reference.Authority().AfterFirstValues
		return early && !w.Instr.InClosure() && !w.Instr.Stored().IsZero() && a.machines.Passes(w.Instr)&reference.OtherClient != 0
	})
}

// WrittenOn returns the machines that write a field in a game. Hidden writes make every machine possible.
func (a *Analysis) WrittenOn(field *sym.Field) (reach machines.Reach) {
	for _, w := range a.Writes(field) {
		reach = either(reach, a.machines.Reach(w.Instr))
	}
	if a.HiddenWrites(field) {
		reach.Possible = reference.AllMachines
	}
	return reach
}

// ServerWrite returns a write of a field that a server may run in play, or nil, and whether one is proven to.
func (a *Analysis) ServerWrite(field *sym.Field) (write *ir.Instr, proven bool) {
	constructs := a.OnlyInConstruction(field.Class)
	for _, w := range a.Writes(field) {
		switch reach := a.machines.Reach(w.Instr); {
		case !w.Instr.InClosure() && constructs(w.Instr.Function()):
		case reach.Proven&reference.Servers != 0:
			return w.Instr, true
		case reach.Possible&reference.Servers != 0 && write == nil:
			write = w.Instr
		}
	}
	return write, false
}

// Reads returns the instructions in a game that depend on a field's content.
func (a *Analysis) Reads(field *sym.Field) []*ir.Instr { return a.reads(field) }

func (a *Analysis) findReads(field *sym.Field) []*ir.Instr {
	return slices.DeleteFunc(a.access.Reads(field), func(n *ir.Instr) bool {
		return n.Op == ir.OpMark || n.Function().IsConstructor() && !n.InClosure() || a.OnlyInTests(n.Function())
	})
}

// HiddenReads reports whether a field may be read in ways that Reads does not list.
func (a *Analysis) HiddenReads(field *sym.Field) bool {
	if !field.InProject() || field.IsAttribute() || a.BlueprintMayRead(field) || a.isLookedUp(field) ||
		slices.ContainsFunc(a.Namesakes(field), func(n *ir.Instr) bool { return n.Op != ir.OpStore }) {
		return true
	}
	return slices.ContainsFunc(a.p.Bodies(a.p.MentionsMember(field.Class, field.Name)), func(f *ir.Func) bool { return !f.Understood() })
}

// ReadOn returns the machines that read a field in a game. Hidden reads make every machine possible.
func (a *Analysis) ReadOn(field *sym.Field) (reach machines.Reach) {
	for _, read := range a.Reads(field) {
		reach = either(reach, a.machines.Reach(read))
	}
	if a.HiddenReads(field) {
		reach.Possible = reference.AllMachines
	}
	return reach
}

// ClientRead returns a read of a field that can matter on a client, a proven one if there is any, or nil.
func (a *Analysis) ClientRead(field *sym.Field) (read *ir.Instr, proven bool) {
	for _, n := range a.Reads(field) {
		switch reach := a.machines.ReachAmong(n, reference.Clients); {
		case reach.Possible == 0 || a.isIdleRead(n):
		case reach.Proven != 0:
			return n, true
		case read == nil:
			read = n
		}
	}
	return read, false
}

// OnSiblings reports whether two instructions use a field of their own objects, which cannot be one object.
func OnSiblings(field *sym.Field, a, b *ir.Instr) bool {
	isOwn := func(n *ir.Instr) bool {
		return n != nil && (n.Path.Member() == field || n.Receiver().Member() == field)
	}
	return isOwn(a) && isOwn(b) && !a.Function().Class.Related(b.Function().Class)
}

// ClientsMayRead reports whether anything on a client can depend on a field: a notify, C++ or a Blueprint.
func (a *Analysis) ClientsMayRead(field *sym.Field) bool {
	if field.NotifyName() != "" || field.Type().Class.IsFastArray() {
		return true
	}
	read, _ := a.ClientRead(field)
	return read != nil || a.HiddenReads(field)
}

// Authored reports whether the editor or a settings file can give a field a value, which every machine then starts with.
func Authored(field *sym.Field) bool {
	return field.Reflection().Has(reference.AboutMachines().AuthoredSpecifiers...)
}

// BlueprintMaySet reports whether a field is open to Blueprints for writing, unless all were read and none names it.
func (a *Analysis) BlueprintMaySet(field *sym.Field) bool {
	return field.Reflection().Has(reference.AboutUsage().WritableSpecifiers...) && a.BlueprintMayName(field.Name)
}

// BlueprintMayRead is BlueprintMaySet for reading.
func (a *Analysis) BlueprintMayRead(field *sym.Field) bool {
	return field.Reflection().Has(reference.AboutUsage().ReadableSpecifiers...) && a.BlueprintMayName(field.Name)
}

// BlueprintMayName reports whether a Blueprint has an identifier, or some could not be read. It reads the assets on first use.
func (a *Analysis) BlueprintMayName(identifier string) bool {
	library := a.p.Project.Blueprints()
	return library.Census().Presence != asset.Whole || len(library.Naming(identifier)) > 0
}

// IgnoresParameter reports whether a function and all its overrides are in sight, and none of them uses a parameter.
func (a *Analysis) IgnoresParameter(fn *sym.Function, position int) bool {
	return fn != nil && !slices.ContainsFunc(append(fn.Overrides(), fn), func(body *sym.Function) bool {
		f := a.p.Body(body)
		return f == nil || !f.Understood() || position >= len(f.Params) || usesVariable(f, f.Params[position])
	})
}

func usesVariable(f *ir.Func, v *ir.Var) bool {
	entering := f.Entering(v)
	names := func(p *ir.Path) bool { return p.RootVar() == v }
	return slices.ContainsFunc(f.Instrs, func(n *ir.Instr) bool {
		if n.Call != nil && (names(n.Call.Receiver) || slices.ContainsFunc(n.Call.Refs, names)) {
			return true
		}
		return n != entering && names(n.Path) || entering != nil && slices.Contains(n.Args, entering)
	})
}

func either(a, b machines.Reach) machines.Reach {
	return machines.Reach{Proven: a.Proven | b.Proven, Possible: a.Possible | b.Possible}
}
