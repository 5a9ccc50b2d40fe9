package replay

import (
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// interest is what an experiment looks at.
type interest struct {
	watched  *sym.Field // nil for all replicated state
	locals   bool
	explores bool
}

// relevance tells the code that bears on an interest from the rest, which a walk need not follow.
type relevance struct {
	*code
	interest
	// matters is a summary: whether a function acts, or leads to one that does.
	matters func(*sym.Function) bool
	// lastAct returns the ID of the last instruction of a function that acts, or -1.
	lastAct func(*ir.Func) int
	// decides reports whether the outcome of a branch can change what acts.
	decides func(*ir.Instr) bool
}

func (x *experiment) relevance() *relevance { return x.relevanceTo(x.watched) }

func (x *experiment) relevanceTo(watched *sym.Field) *relevance {
	key := interest{watched, x.watchesLocals(), x.explores}
	if x.relevances[key] == nil {
		r := &relevance{code: x.code, interest: key}
		r.matters, r.lastAct, r.decides = x.program.May(r.acts, r.leadsOn), dataflow.Memo(r.findLastAct), dataflow.Memo(r.isDeciding)
		x.relevances[key] = r
	}
	return x.relevances[key]
}

// isDeciding looks at the code between a branch and the place where its sides meet again.
func (r *relevance) isDeciding(branch *ir.Instr) bool {
	f := branch.Func()
	join := r.joins(f)[branch.Block.Index]
	between := f.Reachable(branch.Block, func(b *ir.Block) bool { return b.Index == join }, nil)
	choosesConstant := func(n *ir.Instr) bool {
		return n.Op == ir.OpPhi && slices.ContainsFunc(n.Args, func(v *ir.Instr) bool { return v.Is(ir.OpConst) })
	}
	bears := func(n *ir.Instr) bool {
		answers := n.Op == ir.OpReturn && len(n.Args) > 0
		return answers || r.acts(n) || slices.ContainsFunc(r.leadsOn(n), r.matters) || n.Op == ir.OpClosure && r.closureMatters(n)
	}
	return slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool {
		if b.Index == join {
			return slices.ContainsFunc(b.Instrs, choosesConstant)
		}
		return b != branch.Block && between[b.Index] && slices.ContainsFunc(b.Instrs, bears)
	})
}

// acts reports whether an instruction itself may do something that the model can show.
func (r *relevance) acts(n *ir.Instr) bool {
	switch n.Op {
	case ir.OpUnknown:
		return r.watched == nil || r.program.FunctionMentions(n.Function(), r.watched.Name)
	case ir.OpMark:
		return r.watched == nil || n.Call.Property == nil || n.Call.Property == r.watched
	case ir.OpStore:
		return r.locals && isOwnState(n.Path) || slices.ContainsFunc(r.program.Resolve(n.Path), r.isWatched)
	case ir.OpCall:
		return r.callActs(n)
	default:
		return false
	}
}

func (r *relevance) callActs(n *ir.Instr) bool {
	effect := n.Effect()
	switch _, marks := r.foreignMark(n); {
	case marks, effect >= reference.MarksItem && effect <= reference.TearsOffSubobject:
		return true
	case n.RPC() != nil:
		return r.watched == nil
	case n.Callee() != nil:
		return r.lendsWatched(n)
	}
	return r.locals && effect >= reference.Binds && effect <= reference.Destroys
}

// lendsWatched reports whether a call lets its callee change what is watched without naming it.
func (r *relevance) lendsWatched(n *ir.Instr) bool {
	for i, param := range n.Callee().Params() {
		if param.Type.Writable() && (r.isWatched(n.Call.Ref(i)) || r.isWatched(n.Arg(i).Target())) {
			return true
		}
	}
	return !n.Callee().Const && r.isWatched(n.Receiver())
}

func (r *relevance) isWatched(p *ir.Path) bool {
	if r.watched != nil {
		return p.In(r.watched) != nil
	}
	_, property := p.Property()
	return property != nil || p.Find(isItems) != nil
}

// leadsOn returns the functions that a walk would follow an instruction into.
func (r *relevance) leadsOn(n *ir.Instr) (functions []*sym.Function) {
	switch {
	case r.explores && !r.locals && machines.Schedules(n):
		return program.LeadsTo(n)
	case n.Op != ir.OpCall || r.locals && !staysWithObject(n):
		return nil
	case n.Effect() != reference.Invokes || r.locals:
		return program.LeadsTo(n)
	}
	for _, made := range r.listenersOf(program.Invoked(n)) {
		if entry := r.program.Code(made); entry != nil {
			functions = append(functions, entry.Func.Function)
		}
	}
	return functions
}

// staysWithObject reports whether a callee is given the caller's object or a part of it, and so can change its members.
func staysWithObject(call *ir.Instr) bool {
	isOwn := func(p *ir.Path) bool { return p.Object().IsThis() }
	return isOwn(call.Receiver()) || slices.ContainsFunc(call.Call.Refs, isOwn) ||
		slices.ContainsFunc(call.Args, func(arg *ir.Instr) bool { return isOwn(arg.Target()) })
}

func (r *relevance) closureMatters(made *ir.Instr) bool {
	if bound := made.Closure.Bound; bound != nil {
		return made.BoundRPC() != nil && r.watched == nil || r.matters(bound.Implementation(nil))
	}
	return made.Closure.Entry.Reaches(func(n *ir.Instr) bool { return r.acts(n) || slices.ContainsFunc(r.leadsOn(n), r.matters) }, nil)
}

func (r *relevance) findLastAct(f *ir.Func) int {
	for _, n := range slices.Backward(f.Instrs) {
		if r.acts(n) {
			return n.ID
		}
	}
	return -1
}

// setsFlag reports whether a function gives a member a truth value, which its caller may go on to test.
func setsFlag(f *ir.Func) bool {
	return slices.ContainsFunc(f.Instrs, func(n *ir.Instr) bool {
		stored := n.Stored().Constant()
		return (stored == "true" || stored == "false") && n.Path.Member() != nil
	})
}
