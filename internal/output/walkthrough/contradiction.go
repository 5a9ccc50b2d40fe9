package walkthrough

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/model/replay"
)

// isContradicted reports whether an earlier test on every way to a branch has settled that it cannot have an outcome.
func (f *frame) isContradicted(e ir.Edge) bool {
	for earlier := range e.If.Guards() {
		if earlier.If.Block.Entry() != e.If.Block.Entry() { // a lambda runs later
			continue
		}
		a, b := earlier.Cond(), e.Cond()
		if earlier.Holds != e.Holds && isUnchanged(a, b) && isSpeltAsOpposite(earlier, e) ||
			f.implies(earlier, e.Other()) && isUnchanged(a.Arg(0), b.Arg(0)) {
			return true
		}
	}
	return false
}

// isSpeltAsOpposite keeps apart tests that the IR gives one value: IsValid and a test for null, or an iterator and its element.
func isSpeltAsOpposite(a, b ir.Edge) bool { return replay.Test(a) == replay.Test(b.Other()) }

// isUnchanged reports whether a later value is certainly an earlier one. Two calls need not give the same answer.
func isUnchanged(a, b *ir.Instr) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Op != b.Op || a.Operator != b.Operator:
		return false
	case a.Op == ir.OpConst:
		return ir.SameConstant(a, b)
	case a.Op == ir.OpLoad:
		return a.Path == b.Path && (parameterOf(a) >= 0 || !mayChangeBetween(a, b))
	case a.Op == ir.OpBinary && (!isSpeltAlike(a, b, 0) || !isSpeltAlike(a, b, 1)):
		return false
	case a.Op == ir.OpUnary || a.Op == ir.OpBinary || spellsText(a) && a.Called() == b.Called():
		return slices.EqualFunc(a.Args, b.Args, isUnchanged)
	}
	return false
}

// isSpeltAlike tells apart two operands that are constants of one name in different scopes. The IR keeps no scope for the
// project's own enumerators.
func isSpeltAlike(a, b *ir.Instr, position int) bool {
	_, isNumber := a.Arg(position).Number()
	return !a.Arg(position).Is(ir.OpConst) || isNumber || a.ArgSpan(position).Text() == b.ArgSpan(position).Text()
}

func spellsText(v *ir.Instr) bool {
	return v.Is(ir.OpCall) && ir.Given(func(*ir.Instr) *ir.Instr { return nil }).Value(v).Is(ir.OpConst)
}

func mayChangeBetween(earlier, later *ir.Instr) bool {
	if earlier.ID > later.ID || earlier.Block.Loop != later.Block.Loop {
		return true
	}
	return slices.ContainsFunc(later.Func().Instrs[earlier.ID:later.ID], func(n *ir.Instr) bool {
		return mayChangeAnything(n) && !spellsText(n) &&
			n.Reaches(func(to *ir.Instr) bool { return to == later }, func(to *ir.Instr) bool { return to == earlier })
	})
}
