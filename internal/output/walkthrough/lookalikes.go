package walkthrough

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/model/replay"
)

// testText words an outcome. It adds the line if its function has another test that reads the same, of a variable that has changed.
func (s *survey) testText(e ir.Edge) string {
	f := e.If.Func()
	if s.lookalikes[f] == nil {
		s.lookalikes[f] = s.findLookalikes(f)
	}
	text := replay.Test(e)
	if e.If.Case && f.Speller() == nil {
		text = strings.Replace(text, "case ", "the case is ", 1)
	}
	if s.lookalikes[f][e.If] {
		text += " (at " + placeWithin(e.If) + ")"
	}
	return text
}

// placeWithin says where in its function an instruction is: by its line, or in a graph by its node, counted among those with one title.
func placeWithin(n *ir.Instr) string {
	node := n.Span().Node()
	if node == nil {
		return fmt.Sprintf("line %d", n.Span().From().Line)
	}
	var namesakes []*source.Node
	for _, other := range n.Func().Instrs {
		if at := other.Span().Node(); at.Title == node.Title && !slices.Contains(namesakes, at) {
			namesakes = append(namesakes, at)
		}
	}
	if len(namesakes) == 1 {
		return "the " + node.Title + " node"
	}
	return fmt.Sprintf("%s node %d", node.Title, slices.Index(namesakes, node)+1)
}

// findLookalikes returns the branches whose test is spelt like another's, and is of other values.
func (s *survey) findLookalikes(f *ir.Func) map[*ir.Instr]bool {
	found, spelt := map[*ir.Instr]bool{}, map[string][]*ir.Instr{}
	for _, n := range f.Instrs {
		if e := (ir.Edge{If: n, Holds: true}); n.Op == ir.OpIf && !n.Case && !e.Cond().Is(ir.OpBuild) {
			text := min(replay.Test(e), replay.Test(e.Other()))
			for _, other := range spelt[text] {
				if !isSameValue(e.Cond(), ir.Edge{If: other, Holds: true}.Cond()) || s.changesBetween(other, n) {
					found[n], found[other] = true, true
				}
			}
			spelt[text] = append(spelt[text], n)
		}
	}
	return found
}

// changesBetween reports whether a member that a branch tests may be changed on the way to it from an earlier one.
func (s *survey) changesBetween(earlier, branch *ir.Instr) bool {
	var tested []*sym.Field
	branch.Args[0].DependsOn(func(v *ir.Instr) bool {
		if v.ID > earlier.ID {
			v.EachField(func(field *sym.Field) { tested = append(tested, field) })
			tested = append(tested, s.p.Source(v).LastField())
		}
		return false
	})
	return slices.ContainsFunc(branch.Func().Instrs[earlier.ID:branch.ID], func(n *ir.Instr) bool {
		changes := func(field *sym.Field) bool {
			return field != nil && (stores(n, field) || slices.ContainsFunc(program.Targets(n), s.mayStore(field)))
		}
		return slices.ContainsFunc(tested, changes) && n.Reaches(func(to *ir.Instr) bool { return to == branch }, nil)
	})
}

func stores(n *ir.Instr, field *sym.Field) bool { return n.Op == ir.OpStore && n.Path.Part() == field }

// isSameValue reports whether two values come of the same code, once locals are replaced by what they were given.
func isSameValue(a, b *ir.Instr) bool {
	switch a, b = a.Bare(), b.Bare(); {
	case a == b:
		return true
	case a == nil || b == nil || a.Op != b.Op || a.Op == ir.OpPhi || a.Op == ir.OpOut:
		return false
	case a.Op == ir.OpConst:
		return ir.SameConstant(a, b)
	case a.Op == ir.OpCall || len(a.Args) == 0:
		return a.Code() == b.Code()
	}
	return slices.EqualFunc(a.Args, b.Args, isSameValue)
}
