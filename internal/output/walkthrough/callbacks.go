package walkthrough

import "github.com/replint/replint/internal/analysis/ir"

// The IR lays out a lambda that a call may run as a loop after that call. The callee decides whether it runs, and where.

// takerOf returns the call whose lambda a loop stands for, or nil. The loop may be nil.
func takerOf(loop *ir.Loop) *ir.Instr {
	if loop == nil || loop.Over != nil || len(loop.Tests) == 0 {
		return nil
	}
	if round := loop.Tests[0].Arg(0); round.IsCallbackRound() {
		return round.Arg(0)
	}
	return nil
}

// repetition words the innermost loop around a block, or is "".
func repetition(b *ir.Block) string {
	if taker := takerOf(b.Loop); taker != nil {
		return "if and when " + taker.Called() + " runs its lambda"
	} else if b.Loop != nil {
		return "in a loop"
	}
	return ""
}
