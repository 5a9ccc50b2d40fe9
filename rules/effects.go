package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// changedBy names the component or the actor that an engine effect changes.
func changedBy(n *ir.Instr) string {
	if n.Receiver().IsThis() {
		return n.Function().Class.Name
	}
	return n.Receiver().String()
}

// isTrigger reports whether a call changes the collision of a shape. See assume.ShapeIsTrigger.
func isTrigger(n *ir.Instr) bool {
	isBody := n.Call.Class.Is("UCapsuleComponent") && !n.Receiver().Pointer().LastField().InProject()
	return effect.Engine(n).Kind == reference.EffectCollision && n.Call.Class.Is("UShapeComponent") && !isBody
}

// admitsAll reports whether each of some machines passes the tests before an instruction and the calls that lead to it.
func admitsAll(p *lint.Pass, n *ir.Instr, calls []*ir.Instr, among reference.Machines) bool {
	keepsOut := func(step *ir.Instr) bool { return machines.Of(p.Program).Passes(step)&among != among }
	return !keepsOut(n) && !slices.ContainsFunc(calls, keepsOut)
}

// precedes reports whether one run of a function can pass the first instruction and then the second.
func precedes(first, second *ir.Instr) bool {
	return first.ID < second.ID && first.Reaches(func(n *ir.Instr) bool { return n == second }, nil)
}

// isSteeredByAI reports whether a pawn's class, or one of its parents, hands it to an AI.
func isSteeredByAI(p *lint.Pass, class *sym.Class) bool {
	return slices.ContainsFunc(reference.AboutMovement().AISettings, func(name string) bool {
		return setting.Of(p.Program).Default(class, setting.Setting{Field: name}).Instr != nil
	})
}
