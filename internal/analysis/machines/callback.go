package machines

import (
	"cmp"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
)

// callingBack returns the machines on which a call may run the lambdas that it is given: those that get to a use of one in
// its callee.
func (a *Analysis) callingBack(call *ir.Instr) (machines Machines) {
	for _, f := range a.p.Bodies(program.Targets(call)) {
		for i, arg := range call.Args {
			if mayBeLambda := arg.Op == ir.OpMake && len(arg.Args) == 0; mayBeLambda {
				machines |= a.usingParameter(f, i)
			}
		}
	}
	return cmp.Or(machines, all)
}

// usingParameter returns the machines that get to a use of a parameter, or all if no use is in sight.
func (a *Analysis) usingParameter(f *ir.Func, position int) (machines Machines) {
	w := a.narrowed(f)
	if w == nil || !f.Understood() || position >= len(f.Params) {
		return all
	}
	for _, n := range f.Instrs {
		if usesParameter(n, f.Params[position]) {
			machines |= w.passes[n.Block.Index]
		}
	}
	return cmp.Or(machines, all)
}

// usesParameter reports whether an instruction calls a parameter, or hands it on. To test it is no use.
func usesParameter(n *ir.Instr, param *ir.Var) bool {
	if n.Op != ir.OpCall && n.Op != ir.OpStore && n.Op != ir.OpReturn {
		return false
	}
	isParam := func(v *ir.Instr) bool { return v.Path.RootVar() == param }
	uses := func(arg *ir.Instr) bool { return arg.DependsOn(isParam) }
	return n.Receiver().RootVar() == param || uses(n.Receiver().RootValue()) || slices.ContainsFunc(n.Args, uses)
}
