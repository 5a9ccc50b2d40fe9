package program

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Delegate is the part of the call graph that goes through one field which holds code: a delegate, or a stored function.
type Delegate struct {
	// Closures holds the lambdas and methods that are bound to the field or stored in it.
	Closures []*ir.Instr
	// Invocations holds the calls that run what the field holds.
	Invocations []*ir.Instr
	// Escapes is set if other code may invoke it: it is passed on, or named in code that was not understood.
	Escapes bool
	// Hidden is set if it may hold more than Closures: it escapes, or is given code that is spelt elsewhere, such as a parameter.
	Hidden bool
	// Unspelt holds the bindings that are given such code.
	Unspelt []*ir.Instr
}

// Delegate returns what is bound to one of the project's fields, and who runs it.
func (p *Program) Delegate(field *sym.Field) *Delegate {
	if p.delegates[field] != nil {
		return p.delegates[field]
	}
	d := &Delegate{}
	p.delegates[field] = d
	for _, f := range p.Bodies(p.MentionsMember(field.Class, field.Name)) {
		d.Escapes = d.Escapes || !f.Understood()
		for _, n := range f.Instrs {
			switch {
			case n.Op == ir.OpClosure && HeldIn(n).In(field) != nil:
				d.Closures = append(d.Closures, n)
			case Invoked(n) == field:
				d.Invocations = append(d.Invocations, n)
			case n.Op == ir.OpReturn && n.Path.LastField() == field:
				d.Escapes = true
			case n.Call != nil && slices.ContainsFunc(n.Call.Refs, func(ref *ir.Path) bool { return ref.LastField() == field }):
				d.Escapes = true
			}
			if boundBy(n).In(field) != nil {
				d.Unspelt = append(d.Unspelt, n)
			}
		}
	}
	d.Unspelt = slices.DeleteFunc(d.Unspelt, func(binding *ir.Instr) bool {
		return slices.ContainsFunc(d.Closures, func(closure *ir.Instr) bool {
			return (closure.Closure.Taker == binding || closure.Closure.Taker == binding.Arg(0)) && isInSight(closure)
		})
	})
	d.Hidden = d.Escapes || len(d.Unspelt) > 0
	return d
}

func isInSight(closure *ir.Instr) bool {
	return closure.Closure.Entry != nil || closure.Closure.Bound.Implementation(nil).HasBody()
}

// boundBy returns the storage that an instruction binds or fills, or nil.
func boundBy(n *ir.Instr) *ir.Path {
	switch {
	case n.Op == ir.OpStore && (n.How == ir.Assign || n.How == ir.Add || n.How == ir.AddUnique) && !n.Stored().IsZero():
		return n.Path
	case n.Effect() == reference.Binds || n.Effect() == reference.BindsOnce:
		return n.Receiver()
	}
	return nil
}

// Handed returns the closures that get into a field through the parameters of the functions that bind it.
func (p *Program) Handed(field *sym.Field) (closures []*ir.Instr) {
	seen := map[*ir.Var]bool{}
	var follow func(v *ir.Instr) bool
	follow = func(v *ir.Instr) bool {
		if v.Op == ir.OpClosure && !slices.Contains(p.Delegate(field).Closures, v) {
			closures = append(closures, v)
		}
		if param := v.Source().Local(); param != nil && param.Param >= 0 && !seen[param] {
			seen[param] = true
			for _, site := range p.Callers(v.Function()).Sites {
				site.Arg(param.Param).DependsOn(follow)
			}
		}
		return false
	}
	for _, binding := range p.Delegate(field).Unspelt {
		binding.Arg(len(binding.Args) - 1).DependsOn(follow)
	}
	return closures
}

// HandedTo returns the fields whose Handed has a closure.
func (p *Program) HandedTo(closure *ir.Instr) (fields []*sym.Field) {
	isClosure := func(v *ir.Instr) bool { return v == closure }
	isParam := func(v *ir.Instr) bool { local := v.Source().Local(); return local != nil && local.Param >= 0 }
	takes := func(n *ir.Instr, match func(*ir.Instr) bool) bool {
		return slices.ContainsFunc(n.Args, func(arg *ir.Instr) bool { return arg.DependsOn(match) })
	}
	for _, call := range closure.Func().Instrs[closure.ID:] {
		if call.Callee() == nil || !takes(call, isClosure) {
			continue
		}
		for _, target := range Targets(call) {
			p.Walk(target, func(r Reached) bool {
				field := boundBy(r.Instr).Part()
				if field.InProject() && takes(r.Instr, isParam) && !field.Type().IsScalar() && slices.Contains(p.Handed(field), closure) {
					fields = append(fields, field)
				}
				return r.Instr.Callee() != nil && takes(r.Instr, isParam)
			})
		}
	}
	return fields
}

// Invoked returns the field whose code an instruction runs, or nil.
func Invoked(n *ir.Instr) *sym.Field {
	if n.Effect() != reference.Invokes {
		return nil
	}
	holder := n.Receiver()
	for holder.Is(ir.Element) {
		holder = holder.Parent
	}
	return holder.LastField()
}

// HeldIn returns the delegate that a closure is bound to, or the storage that it is put in, or nil. It looks through a call
// that only wraps the closure, such as CreateLambda.
func HeldIn(closure *ir.Instr) *ir.Path {
	switch taker := closure.Closure.Taker; {
	case taker == nil:
		return nil
	case taker.Op == ir.OpStore:
		return taker.Path
	case taker.Effect() == reference.Binds || taker.Effect() == reference.BindsOnce:
		return taker.Receiver()
	case taker.Effect() != reference.Defers || taker.Call.Discarded:
		return nil
	default:
		for _, user := range taker.Func().Instrs[taker.ID:] {
			if user.Arg(0) == taker && user.Op == ir.OpStore {
				return user.Path
			} else if user.Arg(0) == taker && (user.Effect() == reference.Binds || user.Effect() == reference.BindsOnce) {
				return user.Receiver()
			}
		}
		return nil
	}
}

// Code returns the block in which a closure's code starts, or nil if it has no body in the project.
func (p *Program) Code(closure *ir.Instr) *ir.Block {
	if closure.Closure.Entry != nil {
		return closure.Closure.Entry
	}
	if f := p.Body(closure.Closure.Bound.Implementation(nil)); f != nil {
		return f.Entry()
	}
	return nil
}

// Listeners returns the functions whose code a delegate may run when an instruction invokes it. A lambda counts as the
// function that holds it.
func (p *Program) Listeners(n *ir.Instr) (listeners []*sym.Function) {
	event := Invoked(n)
	if !event.InProject() {
		return nil
	}
	for _, closure := range slices.Concat(p.Delegate(event).Closures, p.Handed(event)) {
		if code := p.Code(closure); code != nil {
			listeners = append(listeners, code.Func.Function)
		}
	}
	return listeners
}
