package program

import (
	"iter"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Callers is how a function comes to run, as far as the project shows.
type Callers struct {
	// Sites holds the calls that may run the function on the same machine, and the closures that bind it.
	Sites []*ir.Instr
	// Hidden is set if there may be others: its name is too common to follow, is called on an object of unknown type, or is in
	// code that was not understood.
	Hidden bool
}

// CommonName is how many functions may spell a name before its calls are followed only within its class's family.
const CommonName = 250

// Callers returns who calls a function, directly or through a method that it overrides. Calls of an RPC are not calls of its
// implementation, which runs elsewhere; see Senders.
func (p *Program) Callers(fn *sym.Function) *Callers {
	known, ok := p.callers.Load(fn)
	if !ok {
		names := []string{fn.Name}
		if declared := fn.Declared(); declared.Name != fn.Name && fn.RPC() == nil {
			names = append(names, declared.Name, sym.InterfacePrefix+declared.Name)
		}
		if fn.IsDestructor() {
			names = append(names, fn.Name[1:]) // a scope guard's use spells only its class
		}
		known, _ = p.callers.LoadOrStore(fn, p.findCallers(fn, names))
	}
	return known.(*Callers)
}

// Senders returns the calls and bindings of an RPC.
func (p *Program) Senders(rpc *sym.RPC) []*ir.Instr { return p.Callers(rpc.Declaration).Sites }

// SendersTo is Senders for one of an RPC's bodies: it leaves out the calls on objects that cannot be of that body's class.
func (p *Program) SendersTo(body *sym.Function) []*ir.Instr {
	return slices.DeleteFunc(slices.Clone(p.Senders(body.RPC())), func(n *ir.Instr) bool {
		return n.Call != nil && n.Call.Class.IsObject() && n.Call.Class.Derives(body.Declared().Class) && !body.Class.Related(n.Call.Class)
	})
}

func (p *Program) findCallers(fn *sym.Function, names []string) *Callers {
	switch {
	case fn.Class != nil && p.MentionedMoreThan(CommonName, names...):
		callers := p.sitesIn(fn, names, p.FamilyMentions(fn.Class, names...))
		callers.Hidden = callers.Hidden || fn.Access == sym.Public
		return callers
	case len(names) == 1:
		return p.sitesIn(fn, names, p.MentionsMember(fn.Root().Class, fn.Name))
	}
	return p.sitesIn(fn, names, p.Mentions(names...))
}

// FamilyCallers is Callers among the methods of the function's class and its relatives, which is much cheaper for a name
// that is spelt all over a project.
func (p *Program) FamilyCallers(fn *sym.Function) *Callers {
	return p.sitesIn(fn, []string{fn.Name}, p.FamilyMentions(fn.Class, fn.Name))
}

func (p *Program) sitesIn(fn *sym.Function, names []string, candidates []*sym.Function) *Callers {
	callers := &Callers{}
	for _, f := range p.Bodies(candidates) {
		callers.Hidden = callers.Hidden || !f.Understood() && f.Function != fn
		for _, name := range names {
			for _, n := range f.Naming(name) {
				runs, hidden := mayRun(n, fn)
				if callers.Hidden = callers.Hidden || hidden; runs {
					callers.Sites = append(callers.Sites, n)
				}
			}
		}
	}
	return callers
}

// mayRun says whether a call or a closure that is spelt with one of a function's names runs it, or cannot be told.
func mayRun(n *ir.Instr, fn *sym.Function) (runs, hidden bool) {
	switch call := n.Call; {
	case n.Op == ir.OpClosure:
		return dispatches(n.Closure.Bound, fn, false), false
	case call == nil:
		return false, false
	case call.Callee != nil:
		related := call.Class == nil || fn.Class.Related(call.Class)
		mayBeMixedIn := call.Class != nil && call.Class != fn.Class && !call.Class.IsObject()
		return (related || mayBeMixedIn) && dispatches(call.Callee, fn, call.Qualified), false
	case call.Name == sym.InterfacePrefix+fn.Declared().Name:
		return true, false
	case len(n.DerivedCallees()) > 0:
		return slices.Contains(n.DerivedCallees(), fn), false
	default:
		return false, call.Class == nil && call.Effect == reference.NoEffect && call.Receiver != nil && fn.Class != nil
	}
}

// dispatches reports whether calling callee can run fn.
func dispatches(callee, fn *sym.Function, qualified bool) bool {
	if callee == fn || callee.Name != fn.Name && callee == fn.Declared() || slices.Contains(fn.Variants(), callee) {
		return true
	}
	for base := fn.Overridden(); base != nil && !qualified && fn.IsVirtual(); base = base.Overridden() {
		if base == callee {
			return true
		}
	}
	return false
}

// Targets returns the project's bodies that a call may run on this machine: the callee's first, and then those of its
// variants in other builds and of its overrides. An RPC has none, nor has any other instruction.
func Targets(n *ir.Instr) []*sym.Function {
	callee := n.Callee()
	if callee == nil || callee.RPC() != nil && callee.Declared() == callee {
		return nil
	}
	body := callee.Implementation(n.Call.Class)
	if body == nil {
		return nil
	}
	targets := append([]*sym.Function{body}, body.Variants()...)
	if !n.Call.Qualified {
		targets = append(targets, slices.DeleteFunc(body.Overrides(), func(other *sym.Function) bool {
			return n.Call.Class != nil && !other.Class.Derives(n.Call.Class)
		})...)
	}
	return slices.DeleteFunc(targets, func(fn *sym.Function) bool { return !fn.HasBody() })
}

// Remote returns the body that an RPC which the instruction sends runs at its destination, or nil.
func Remote(n *ir.Instr) *sym.Function {
	if rpc := n.RPC(); rpc != nil {
		if body := rpc.Declaration.Implementation(n.Call.Class); body.HasBody() {
			return body
		}
	}
	return nil
}

// LeadsTo returns every function that an instruction may cause to run, now or later, here or elsewhere: a call's targets, an
// RPC's body, or the method that a closure binds.
func LeadsTo(n *ir.Instr) []*sym.Function {
	switch {
	case n.Op == ir.OpClosure && n.Closure.Bound != nil:
		if body := n.Closure.Bound.Implementation(nil); body.HasBody() {
			return []*sym.Function{body}
		}
		return nil
	case Remote(n) != nil:
		return []*sym.Function{Remote(n)}
	}
	return Targets(n)
}

// Above returns the functions that lead to one by calls which follow accepts, nearest first, and no more than most.
func (p *Program) Above(fn *sym.Function, most int, follow func(call *ir.Instr) bool) iter.Seq[*sym.Function] {
	return func(yield func(*sym.Function) bool) {
		queue := []*sym.Function{fn}
		for i := 0; i < len(queue); i++ {
			for _, site := range p.Callers(queue[i]).Sites {
				if site.Op != ir.OpCall || slices.Contains(queue, site.Function()) || !follow(site) {
					continue
				}
				if queue = append(queue, site.Function()); !yield(site.Function()) || len(queue) > most {
					return
				}
			}
		}
	}
}
