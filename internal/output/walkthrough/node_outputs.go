package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
)

// A Blueprint node with several outputs is a chain of cases, in which each output is guarded by missing the earlier ones. An
// outline names the outputs that lead to a statement instead.

func isMissedCase(e ir.Edge) bool { return e.If.Case && e.Holds == e.If.Negated }

func isOutput(e ir.Edge) bool { return e.If.Case && e.If.Func().Speller() != nil }

// inSameChain reports whether two branches choose between the outputs of one run of a node.
func inSameChain(a, b *ir.Instr) bool {
	if a.ID > b.ID {
		a, b = b, a
	}
	for a != nil && a != b {
		a = nextInChain(a)
	}
	return a != nil
}

func nextInChain(branch *ir.Instr) *ir.Instr {
	if next := (ir.Edge{If: branch}).To().Last(); branch.Case && next.Is(ir.OpIf) && next.Case && next.Span() == branch.Span() && next.ID > branch.ID {
		return next
	}
	return nil
}

// outputsTo returns the outputs, after a missed one, from which an instruction is reached. It is nil if another of the
// instruction's guards says more about that node.
func outputsTo(missed ir.Edge, n *ir.Instr, guards []ir.Edge) (outputs []ir.Edge) {
	if slices.ContainsFunc(guards, func(e ir.Edge) bool { return e.If.ID > missed.If.ID && inSameChain(missed.If, e.If) }) {
		return nil
	}
	for next := nextInChain(missed.If); next != nil; next = nextInChain(next) {
		outputs, missed = append(outputs, ir.Edge{If: next, Holds: true}), ir.Edge{If: next}
	}
	leads := leadingTo(n)
	return slices.DeleteFunc(append(outputs, missed), func(e ir.Edge) bool { return !leads[e.To()] })
}

// eitherText words that any one of some outcomes holds.
func (s *survey) eitherText(ways []ir.Edge) string {
	var texts names
	for _, way := range ways {
		texts.add(s.testText(way))
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return "(" + strings.Join(texts, " || ") + ")"
}
