package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/reference"
)

// staysWrong reports whether a client that has lost the server's value is likely to show the wrong one for long.
func (w propertyWrite) staysWrong(p *lint.Pass, uses *propertyUses) bool {
	if !w.isReadAndLeft(p, uses) {
		return false
	}
	if w.holdsAmount() {
		return true
	}
	// A state that comes and goes is mostly at its starting value, so only one that is never put back counts.
	start := storedConstant(w.Write)
	return start != nil && !slices.ContainsFunc(uses.changesInPlay(w.field), func(change access.Write) bool {
		next := storedConstant(change)
		return next == nil || ir.SameConstant(next, start)
	})
}

// isReadAndLeft reports whether clients may read the property, and no tick or timer of the server soon changes it.
func (w propertyWrite) isReadAndLeft(p *lint.Pass, uses *propertyUses) bool {
	byTheClock := func(change access.Write) bool { return runsByTheClock(p, change.Instr) }
	return usage.Of(p.Program).ClientsMayRead(w.field) && !slices.ContainsFunc(uses.changesInPlay(w.field), byTheClock)
}

// holdsAmount reports whether the property is a number, a collection or a struct, rather than a flag, an enumerator or a pointer.
func (w propertyWrite) holdsAmount() bool {
	t := w.field.Type()
	return slices.Contains(wideNumbers, t.Name) && !isBitField(w.field) || t.IsContainer() || t.Class != nil && !t.IsPointer()
}

func storedConstant(w access.Write) *ir.Instr {
	if w.Inner != nil || w.How != ir.Assign || !w.Instr.Stored().Is(ir.OpConst) {
		return nil
	}
	return w.Instr.Stored()
}

// runsByTheClock reports whether a tick or a timer leads the server to an instruction.
func runsByTheClock(p *lint.Pass, n *ir.Instr) bool {
	r := routeTo(p, n, reference.Servers)
	isTimer := func(step *ir.Instr) bool { return step.Op == ir.OpClosure && machines.Schedules(step) }
	return r.machine != 0 && (r.phase(p) == reference.PhaseFrame || slices.ContainsFunc(r.calls, isTimer))
}
