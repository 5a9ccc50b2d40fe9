package machines

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/reference"
)

// MeantFor returns the machines for which the tests before a block are written. That can be fewer than PassesBlock, since a
// helper stands here for the test that it wraps. It serves explanations, and proves nothing.
func (a *Analysis) MeantFor(b *ir.Block) Machines {
	on := a.PassesBlock(b)
	for e := range b.Guards() {
		if test, wraps := a.WrappedTest(Origin(e.Cond())); wraps && e.Holds {
			on &= test.True
		} else if wraps {
			on &= test.False
		}
	}
	return on
}

// WrappedTest returns the machine test that a call stands for: its callee returns that test, or else a constant when a pointer
// is missing.
func (a *Analysis) WrappedTest(call *ir.Instr) (test reference.MachineTest, wraps bool) {
	targets := program.Targets(call)
	if len(targets) != 1 || len(call.Args) > 0 || !a.MentionsMachineTest(targets[0]) {
		return test, false
	}
	for n := range a.p.Body(targets[0]).Entry().Returns() {
		switch v := n.Arg(0); {
		case v.Is(ir.OpConst):
		case v == nil || wraps || !a.IsDirectTest(v) || slices.ContainsFunc(slices.Collect(n.Guards()), testsMoreThanNull):
			return test, false
		default:
			test, wraps = a.Test(v)
		}
	}
	return test, wraps
}

func testsMoreThanNull(e ir.Edge) bool {
	tested := e.Cond().Source()
	enginesGlobal := tested != nil && tested.Depth == 0 && tested.Global == nil && tested.Local() == nil
	return !e.FindsPointer() && (!e.Holds || !enginesGlobal)
}
