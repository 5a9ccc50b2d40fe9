package effect

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// BeforeDestruction is the advice for an effect of which DestructionCanFollow holds. It does not say that any such path is taken.
const BeforeDestruction = "Wherever the code can go on to destroy the actor, call a reliable multicast first: an unreliable one, or a notify, would not arrive"

// DestroysItself reports whether an instruction destroys the object whose method it is in.
func DestroysItself(n *ir.Instr) bool {
	return n.Effect() == reference.Destroys && n.Receiver().IsThis()
}

func destroysItselfAtOnce(n *ir.Instr) bool { return DestroysItself(n) && !n.InClosure() }

// ownTargets returns the methods that a call runs at once on the caller's own object.
func ownTargets(call *ir.Instr) []*sym.Function {
	if call.Receiver().IsThis() && !call.InClosure() {
		return program.Targets(call)
	}
	return nil
}

// DestructionCanFollow reports whether some path leads from an instruction to the destruction of its function's actor: in that
// function, in the actor's helpers, or after the call in a caller. The tests on the path are not weighed.
func (a *Analysis) DestructionCanFollow(n *ir.Instr) bool {
	endsAfter := func(from *ir.Instr, isActor func(*ir.Path) bool) bool {
		return from.Reaches(func(next *ir.Instr) bool {
			return next.Receiver() != nil && isActor(next.Receiver()) &&
				(next.Effect() == reference.Destroys || slices.ContainsFunc(program.Targets(next), a.destroys))
		}, nil)
	}
	seen := map[*sym.Function]bool{}
	for queue := []*ir.Instr{n}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if endsAfter(at, (*ir.Path).IsThis) {
			return true
		}
		if at.InClosure() || seen[at.Function()] {
			continue
		}
		seen[at.Function()] = true
		for _, site := range a.p.Callers(at.Function()).Sites {
			switch actor := site.Receiver(); {
			case site.Op != ir.OpCall || actor == nil:
			case actor.IsThis():
				queue = append(queue, site)
			case endsAfter(site, func(other *ir.Path) bool { return a.p.Place(other) == a.p.Place(actor) }):
				return true
			}
		}
	}
	return false
}
