package program

import (
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
)

// May returns a summary: whether a function, or one that next leads to from it at any depth, has an instruction that match
// accepts. Next is usually Targets or LeadsTo. Match sees OpUnknown like any other instruction.
func (p *Program) May(match func(*ir.Instr) bool, next func(*ir.Instr) []*sym.Function) func(*sym.Function) bool {
	var get func(*sym.Function) bool // a method value would be allocated at each use
	solver := dataflow.NewSolver(func(fn *sym.Function) bool {
		f := p.Body(fn)
		if f == nil {
			return false
		}
		return slices.ContainsFunc(f.Instrs, match) || slices.ContainsFunc(f.Instrs, func(n *ir.Instr) bool {
			return slices.ContainsFunc(next(n), get)
		})
	})
	get = solver.Get
	return get
}

// OnlyFrom returns a summary: whether a function is one that root accepts, or is called by nothing but such functions, at any
// depth. Open says which functions can also be entered from outside the project.
func (p *Program) OnlyFrom(root, open func(*sym.Function) bool) func(*sym.Function) bool {
	var otherwise *dataflow.Solver[*sym.Function, bool]
	otherwise = dataflow.NewSolver(func(fn *sym.Function) bool {
		if root(fn) || open(fn) {
			return !root(fn)
		}
		callers := p.Callers(fn)
		return callers.Hidden || len(callers.Sites) == 0 || slices.ContainsFunc(callers.Sites, func(site *ir.Instr) bool {
			return site.Op == ir.OpClosure || site.InClosure() || otherwise.Get(site.Function())
		})
	})
	return func(fn *sym.Function) bool { return !otherwise.Get(fn) }
}

// Reached is an instruction with the calls that lead to it.
type Reached struct {
	Instr *ir.Instr
	// Via is the nearest of the calls, or nil in the function where the walk began.
	Via *Reached
}

// Calls returns the calls that lead to the instruction, nearest first.
func (r Reached) Calls() (calls []*ir.Instr) {
	for at := r.Via; at != nil; at = at.Via {
		calls = append(calls, at.Instr)
	}
	return calls
}

// Start returns the instruction in the function where the walk began.
func (r Reached) Start() *ir.Instr {
	for r.Via != nil {
		r = *r.Via
	}
	return r.Instr
}

// Walk visits the instructions of a function in order, and those of each function that it calls, once, at any depth. A call is
// entered only if visit returns true for it. Use it where the order or the witness matters, and May otherwise.
func (p *Program) Walk(fn *sym.Function, visit func(Reached) bool) {
	p.walk(fn, nil, map[*sym.Function]bool{}, visit)
}

func (p *Program) walk(fn *sym.Function, via *Reached, seen map[*sym.Function]bool, visit func(Reached) bool) {
	f := p.Body(fn)
	if f == nil || seen[fn] {
		return
	}
	seen[fn] = true
	for _, n := range f.Instrs {
		if visit(Reached{n, via}) && n.Callee() != nil {
			for _, target := range Targets(n) {
				p.walk(target, &Reached{n, via}, seen, visit)
			}
		}
	}
}
