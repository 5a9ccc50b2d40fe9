package blueprint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/front/asset"
)

// Wires can share a node any number of times, so a value is spelt only this many nodes deep.
const deepestSpelt = 4

const elided = "..."

func (o *origin) Spell(n *ir.Instr) string {
	if n == nil || n.Call != nil && n.Call.Implicit {
		return ""
	}
	return o.spell(n, deepestSpelt)
}

func (o *origin) SpellOutcome(e ir.Edge) string {
	at, cond := o.siteOf(e.If), e.Cond()
	switch {
	case at.exit != nil && e.Holds:
		return o.spellExit(cond, at.exit)
	case at.otherwise != nil:
		return o.spellExit(cond, at.otherwise)
	case at.exit != nil:
		return "!(" + o.spellExit(cond, at.exit) + ")"
	case testsValidity(at.node):
		return not(!e.Holds) + validityTest + "(" + o.spell(cond, deepestSpelt) + ")"
	}
	return o.spellTruth(cond, e.Holds, deepestSpelt)
}

// spellExit words that a node goes on by one of its outputs.
func (o *origin) spellExit(cond *ir.Instr, output *asset.Pin) string {
	switch n, isSwitch := output.Node, cond.Operator == ir.Equal; {
	case isSwitch && output.Name == defaultPin:
		return o.spellOperand(cond.Args[0], deepestSpelt) + " matches no case"
	case isSwitch:
		return o.spellOperand(cond.Args[0], deepestSpelt) + " == " + output.Name
	case output.Name == thenPin && isLatent(n):
		return titleOf(n) + " completes"
	case output.Name == thenPin && n.Kind == asset.Async:
		return titleOf(n) + " has started"
	default:
		return titleOf(n) + " runs its pin " + strconv.Quote(output.Name)
	}
}

func testsValidity(n *asset.Node) bool {
	return n.Kind == asset.Get || strings.EqualFold(n.Member.Name, validityTest)
}

func not(negated bool) string {
	if negated {
		return "!"
	}
	return ""
}

// spellTruth words a condition, or its opposite.
func (o *origin) spellTruth(v *ir.Instr, holds bool, depth int) string {
	switch v.Operator {
	case ir.Not:
		return o.spellTruth(v.Args[0], !holds, depth)
	case ir.Equal, ir.Less:
		return o.spellComparison(v, holds, depth)
	default:
		if holds {
			return o.spell(v, depth)
		}
		return "!" + o.spellOperand(v, depth)
	}
}

// spellComparison puts a constant on the right, where the IR may have had to swap it away.
func (o *origin) spellComparison(v *ir.Instr, holds bool, depth int) string {
	left, right, signs := v.Args[0], v.Args[1], [...]string{"<", ">="}
	if left.Is(ir.OpConst) {
		left, right, signs = right, left, [...]string{">", "<="}
	}
	if v.Operator == ir.Equal {
		signs = [...]string{"==", "!="}
	}
	sign := signs[0]
	if !holds {
		sign = signs[1]
	}
	return o.spellOperand(left, depth-1) + " " + sign + " " + o.spellOperand(right, depth-1)
}

func (o *origin) spellOperand(v *ir.Instr, depth int) string {
	isCompound := v.Is(ir.OpBinary) || v.Is(ir.OpUnary) && v.Args[0].Is(ir.OpBinary)
	if isCompound && depth > 0 {
		return "(" + o.spell(v, depth) + ")"
	}
	return o.spell(v, depth)
}

func (o *origin) spell(v *ir.Instr, depth int) string {
	switch {
	case v.Is(ir.OpConst):
		return spellConstant(v.Text)
	case v.Is(ir.OpLoad) || v.Is(ir.OpParam) || v.Is(ir.OpAddr):
		return o.spellPath(v.Path, depth)
	case v == nil || depth <= 0:
		return elided
	case v.Operator == ir.Not || v.Operator == ir.Equal || v.Operator == ir.Less:
		return o.spellTruth(v, true, depth)
	case v.Op == ir.OpBinary:
		return o.spellOperand(v.Args[0], depth-1) + " " + v.Operator.String() + " " + o.spellOperand(v.Args[1], depth-1)
	case v.Op == ir.OpConvert:
		return "Cast<" + cmp.Or(v.Text, elided) + ">(" + o.spell(v.Args[0], depth-1) + ")"
	case v.Op == ir.OpClosure:
		return v.Closure.Bound.Name
	case v.Call != nil:
		return o.spellMember(v.Receiver(), v.Call.Name, depth-1) + o.spellArguments(v, depth)
	case v.Op == ir.OpStore && (v.How == ir.Assign || o.isSet(v)):
		return o.spellPath(v.Path, depth) + " = " + o.spell(v.Arg(0), depth)
	}
	return o.spellNode(v, depth)
}

func (o *origin) isSet(v *ir.Instr) bool {
	node := o.siteOf(v).node
	return node != nil && node.Kind == asset.Set
}

// spellNode words what the IR has no meaning for by its node, and by the output that it comes from.
func (o *origin) spellNode(v *ir.Instr, depth int) string {
	at := o.siteOf(v)
	switch {
	case at.node == nil || v.Op == ir.OpPhi:
		return elided
	case v.Op == ir.OpStore:
		return titleOf(at.node) + "(" + o.spellPath(v.Path, depth) + ")"
	case at.value != nil && !at.value.Output: // a struct that is put together on a split pin
		return at.value.Name
	case at.value == nil || at.value.Name == returnPin:
		return titleOf(at.node) + o.spellArguments(v, depth)
	case len(v.Args) == 1 && v.Args[0].Call != nil && o.siteOf(v.Args[0]).node == at.node:
		return o.spell(v.Args[0], depth) + "." + at.value.Name
	}
	return titleOf(at.node) + "." + at.value.Name
}

// spellArguments leaves out the pins that the editor hides, such as a world context.
func (o *origin) spellArguments(v *ir.Instr, depth int) string {
	var spelt []string
	pins := o.siteOf(v).operands
	for i, arg := range v.Args {
		switch {
		case i >= len(pins) || pins[i] == nil || pins[i].Hidden:
		case !isWired(pins[i]) && (!arg.Is(ir.OpConst) || pins[i].Type.Category == "struct"):
			spelt = append(spelt, elided)
		default:
			spelt = append(spelt, o.spell(arg, depth-1))
		}
	}
	return "(" + strings.Join(slices.CompactFunc(spelt, func(a, b string) bool { return a == elided && b == elided }), ", ") + ")"
}

func (o *origin) spellPath(p *ir.Path, depth int) string {
	switch p.Kind {
	case ir.This:
		return selfPin
	case ir.Result:
		return o.spellOperand(p.Value, depth-1)
	case ir.Deref:
		return o.spellPath(p.Parent, depth)
	case ir.Element:
		return o.spellPath(p.Parent, depth) + "[" + o.spell(p.Value, depth-1) + "]"
	default:
		return o.spellMember(p.Parent, p.Name, depth)
	}
}

func (o *origin) spellMember(object *ir.Path, name string, depth int) string {
	if object == nil || object.IsThis() {
		return name
	}
	return o.spellPath(object, depth) + "." + name
}

// spellConstant shows a value as the editor does: None for no object, and a number without the zeros that it is stored with.
func spellConstant(text string) string {
	if text == "nullptr" {
		return "None"
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return text
}
