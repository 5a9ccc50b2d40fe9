package walkthrough

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// The IR lays out a lambda that a call may run as a loop after that call. The callee decides whether it runs, and where.

// takerOf returns the call whose lambda a loop stands for, or nil. The loop may be nil.
func takerOf(loop *ir.Loop) *ir.Instr {
	if loop == nil || loop.Over != nil || len(loop.Tests) == 0 {
		return nil
	}
	if round := loop.Tests[0].Arg(0); round.Is(ir.OpOut) && round.Text == ir.Callback {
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

// takersAdmit returns the machines on which the helpers that are given the lambdas around a block can run those.
func (s *survey) takersAdmit(b *ir.Block) reference.Machines {
	on := reference.AllMachines
	for loop := b.Loop; loop != nil; loop = loop.Parent {
		if taker := takerOf(loop); taker != nil && len(program.Targets(taker)) == 1 {
			on &= s.usesCodeOn(program.Targets(taker)[0])
		}
	}
	return on
}

// usesCodeOn returns the machines on which a function runs, keeps or passes on a parameter that holds code.
func (s *survey) usesCodeOn(fn *sym.Function) reference.Machines {
	on, known := s.codeUsers[fn]
	if known {
		return on
	}
	s.codeUsers[fn] = reference.AllMachines
	body := s.p.Body(fn)
	if body == nil || !body.Understood() {
		return reference.AllMachines
	}
	isCode := func(path *ir.Path) bool {
		variable := path.RootVar()
		return variable != nil && variable.Param >= 0 && variable.Type.IsCode()
	}
	holdsCode := func(v *ir.Instr) bool { return v.DependsOn(func(v *ir.Instr) bool { return isCode(v.Path) }) }
	for _, n := range body.Instrs {
		if (n.Op == ir.OpCall || n.Op == ir.OpStore) && (isCode(n.Receiver()) || slices.ContainsFunc(n.Args, holdsCode)) {
			on |= s.meantFor(n.Block)
		}
	}
	if on&reference.Clients != 0 { // the owner that it tells apart may be another object's
		on |= reference.Clients
	} else if on == 0 {
		on = reference.AllMachines
	}
	s.codeUsers[fn] = on
	return on
}
