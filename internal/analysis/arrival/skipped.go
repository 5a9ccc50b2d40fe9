package arrival

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Skip is a test by which start-up code leaves out some work while one of the engine's actors is missing, for good.
type Skip struct {
	Test *ir.Instr
	Late reference.LateActor
}

// Skips returns the set-up that gives up and that nothing runs again: only start-up leads to it, it arranges nothing when the
// pointer is null, and its class does not listen for the actor's arrival.
func (a *Analysis) Skips() (skips []Skip) {
	startsUp := func(fn *sym.Function) bool { return slices.Contains(reference.Authority().StartUp, fn.Name) }
	once := a.p.OnlyFrom(startsUp, func(fn *sym.Function) bool { return a.machines.Start(fn).Outside })
	for _, late := range reference.Authority().LateActors {
		if len(late.Holders) == 0 {
			continue
		}
		functions := slices.DeleteFunc(a.p.MentionsInCpp(late.Name, "Get"+late.Name), func(fn *sym.Function) bool {
			return !fn.Class.Is(late.Holders...) || listens(fn.Class, late) || !once(fn)
		})
		for _, f := range a.p.Bodies(functions) {
			if i := slices.IndexFunc(f.Instrs, func(n *ir.Instr) bool { return a.givesUp(n, late) }); i >= 0 {
				skips = append(skips, Skip{f.Instrs[i], late})
			}
		}
	}
	return skips
}

func listens(c *sym.Class, late reference.LateActor) bool {
	return slices.ContainsFunc(append(c.Descendants(), c), func(at *sym.Class) bool { return at.Method(late.PresentIn) != nil })
}

func (a *Analysis) givesUp(test *ir.Instr, late reference.LateActor) bool {
	if !test.Is(ir.OpIf) || test.Assertion || test.InClosure() {
		return false
	}
	v := test.Args[0].Bare()
	pointer := Pointer(a.p, v)
	if own := v.Receiver().IsThis() || pointer.Member() != nil; !own || Name(pointer) != late.Name {
		return false
	}
	present, missing := ir.Edge{If: test, Holds: true}.To(), ir.Edge{If: test}.To()
	schedules := func(n *ir.Instr) bool { return n.Op == ir.OpClosure || n.Effect() == reference.Defers }
	works := func(n *ir.Instr) bool {
		stores := n.Op == ir.OpStore && n.Path.RootIs(ir.This)
		calls := n.Op == ir.OpCall && n.Call.Discarded && !Logs(n)
		return (stores || calls) && present.Dominates(n.Block) && a.machines.Passes(n)&reference.Clients != 0
	}
	return len(present.Preds) == 1 && present.Reaches(works, nil) && !missing.Reaches(schedules, nil)
}

// Logs reports whether a call only tells the developer something.
func Logs(n *ir.Instr) bool { return slices.Contains(reference.Authority().Logs, n.Called()) }
