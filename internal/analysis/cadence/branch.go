package cadence

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// Within says how often an instruction runs if the function or the lambda that holds it runs on every frame.
func (a *Analysis) Within(n *ir.Instr) Rate { return a.blocks(n.Block).rate }

type blockRate struct {
	rate   Rate
	onMove bool // the block runs only while an axis is not zero
}

func (a *Analysis) rateBlock(b *ir.Block) blockRate {
	if b.Entry() == b {
		return blockRate{rate: EveryFrame}
	}
	found := a.blocks(b.Idom)
	if found.rate == Throttled {
		return found
	}
	if edge, branches := b.Idom.EdgeTo(slices.Index(b.Idom.Succs, b)); branches && len(b.Preds) == 1 {
		found.onMove = found.onMove || axisMoves(edge)
	}
	found.rate = min(found.rate, a.fromDominator(b))
	return found
}

// fromDominator says how often a block runs if its immediate dominator always does. A branch that decides whether it runs
// lowers the rate to what that kind of test allows.
func (a *Analysis) fromDominator(target *ir.Block) Rate {
	between, rates := []*ir.Block{target}, map[*ir.Block]Rate{target: EveryFrame}
	for i := 0; i < len(between); i++ {
		for _, pred := range between[i].Preds {
			if _, listed := rates[pred]; !listed && between[i] != target.Idom && pred.Index < between[i].Index {
				between, rates[pred] = append(between, pred), Throttled
			}
		}
	}
	slices.SortFunc(between, func(x, y *ir.Block) int { return y.Index - x.Index })
	for _, b := range between[1:] {
		if rates[b] = rates[b.Succs[0]]; len(b.Succs) == 1 {
			continue
		}
		if yes, no := rates[b], rates[b.Succs[1]]; yes != no {
			rates[b] = max(min(yes, no), min(max(yes, no), a.edgeRate(ir.Edge{If: b.Last(), Holds: yes > no})))
		}
	}
	return rates[target.Idom]
}

// edgeRate says how often a branch can have an outcome.
func (a *Analysis) edgeRate(edge ir.Edge) Rate {
	if edge.If.Assertion || edge.LeavesLoop() != nil || axisMoves(edge) || a.machines.IsDirectTest(edge.Cond()) {
		return EveryFrame
	}
	if test, _ := a.machines.Test(edge.Cond()); test.True&test.False == 0 {
		return EveryFrame // the machine alone decides
	}
	if s, isState := a.stateOf(edge); isState && s.field.Class.IsObject() {
		return a.stateRate(s, edge.If.Function())
	} else if isState && a.ends(s)(edge.If.Function()) { // a struct's member, whose other writers are not followed
		return Throttled
	}
	tested := machines.Origin(edge.Cond())
	switch t, source := edge.If.Type(), a.p.Source(tested); {
	case source != nil && a.changed(edge.If.Func())[source.String()]:
		return Throttled
	case t.IsPointer() && edge.Holds && isSteady(tested):
		return EveryFrame
	case source.Member() != nil && (t.Name == "bool" || t.Name == "uint8"):
		return WhileHeld
	}
	return Throttled
}

// isSteady reports whether a pointer is read from some state, as opposed to being given or searched for.
func isSteady(pointer *ir.Instr) bool {
	switch pointer.Op {
	case ir.OpLoad:
		return pointer.Path.Local() == nil
	case ir.OpAddr:
		return pointer.Path.Is(ir.Field)
	default:
		return pointer.Op == ir.OpCall && len(pointer.Args) == 0
	}
}

// changedIn returns the names of the members that a function writes, itself or in a multicast, which runs at once.
func changedIn(p *program.Program, f *ir.Func) map[string]bool {
	changed, bodies := map[string]bool{}, map[*ir.Func]bool{f: true}
	for _, n := range f.Instrs {
		if rpc := n.RPC(); rpc != nil && rpc.Direction == sym.Multicast && n.Receiver().IsThis() && program.Remote(n) != nil {
			bodies[p.Body(program.Remote(n))] = true
		}
	}
	for body := range bodies {
		for _, n := range body.Instrs {
			if n.Op == ir.OpStore && n.Path.Is(ir.Field) {
				changed[n.Path.String()] = true
			}
		}
	}
	return changed
}
