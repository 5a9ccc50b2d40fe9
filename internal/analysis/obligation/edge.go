package obligation

import (
	"slices"

	"github.com/replint/replint/internal/analysis/assume"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// cross says what taking the outcome of a branch does for a goal.
func (a *Analysis) cross(s *survey, edge ir.Edge, changes map[*ir.Instr]dataflow.Change) dataflow.Step {
	step := a.skipsRightly(s, edge, changes)
	step.Excludes = reference.AllMachines &^ a.machines.Admits(edge)
	return step
}

// skipsRightly recognises the outcomes that skip a mark because there is nothing to mark.
func (a *Analysis) skipsRightly(s *survey, edge ir.Edge, changes map[*ir.Instr]dataflow.Change) dataflow.Step {
	switch cond := edge.Cond(); {
	case len(s.tries) == 0:
		return passes
	case edge.LeavesLoop() != nil:
		return a.loopExit(s, edge.LeavesLoop(), changes)
	case cond.Op == ir.OpBuild && cond.Builds == 0 && s.guardedBy(edge.Other()):
		return doubting("it depends on #if " + cond.Text + ", whose value is unknown")
	case s.goal.need.flushes() && s.guardedBy(edge.Other()) && cond.DependsOn(readsDormancy):
		return guessing(assume.TestedAwake)
	case s.guardedBy(edge.Other()) && a.testsUnmodelledLength(cond, changes):
		return dataflow.Step{Excuse: doubting("it depends on the length that a callee leaves").Excuse, AfterChange: true}
	case edge.Holds && a.comparesWithEarlierAnswer(cond, changes):
		return guessing(assume.GetterShowsChange)
	case s.goal.need == PropertyMark && a.hasNoRecipient(edge, s.goal):
		return guessing(assume.OwnerStaysLocal)
	case !edge.Holds:
		return a.absent(s, edge)
	}
	return passes
}

// testsUnmodelledLength reports whether a condition asks a container that a callee has resized, to a length that is not followed.
func (a *Analysis) testsUnmodelledLength(cond *ir.Instr, changes map[*ir.Instr]dataflow.Change) bool {
	return len(changes) > 0 && cond.DependsOn(func(v *ir.Instr) bool {
		if v.Op != ir.OpCall || v.Receiver() == nil || v.Receiver().IsThis() || !v.Type().IsInteger() {
			return false
		}
		inside := func(p *ir.Path) bool { return p.StoredIn(a.p.Place(v.Receiver())) }
		for call, change := range changes {
			isEarlierCall := call.Op == ir.OpCall && call.ID < v.ID
			if isEarlierCall && change.Resizes && slices.ContainsFunc(change.Paths, inside) {
				return true
			}
		}
		return false
	})
}

// comparesWithEarlierAnswer recognises an equality between two answers of one getter, which reads all that the changes write.
func (a *Analysis) comparesWithEarlierAnswer(cond *ir.Instr, changes map[*ir.Instr]dataflow.Change) bool {
	if cond.Op != ir.OpBinary || cond.Operator != ir.Equal || len(changes) == 0 {
		return false
	}
	first, second := cond.Args[0].Bare(), cond.Args[1].Bare()
	if first.Callee() == nil || first.Callee() != second.Callee() || first.Receiver() == nil || !congruent(first, second) {
		return false
	}
	receiver := a.p.Place(first.Receiver())
	unread := func(p *ir.Path) bool {
		member := p.Prefix(receiver.Depth + 1).LastField()
		return !p.Within(receiver) || member != nil && !a.world.MayRead(first, member)
	}
	for n, change := range changes {
		if n.ID < min(first.ID, second.ID) || n.ID > max(first.ID, second.ID) || slices.ContainsFunc(change.Paths, unread) {
			return false
		}
	}
	return true
}

func readsDormancy(v *ir.Instr) bool {
	return v.Op == ir.OpLoad && v.Path.Name == setting.NetDormancy.Field
}

// guardedBy reports whether an outcome is the only way to something that may meet the goal.
func (s *survey) guardedBy(edge ir.Edge) bool {
	if s.guards == nil {
		s.guards = map[ir.Edge]bool{}
		for _, n := range s.tries {
			for guard := range n.Guards() {
				if s.guards[guard] {
					break
				}
				s.guards[guard] = true
			}
		}
	}
	return s.guards[edge]
}

// loopExit is cross for the end of a loop that holds a mark, and none of the changes.
func (a *Analysis) loopExit(s *survey, loop *ir.Loop, changes map[*ir.Instr]dataflow.Change) dataflow.Step {
	f := loop.Header.Func
	marks, adds, marksEach := false, false, false
	for _, b := range f.Blocks[loop.Header.Index : loop.Last.Index+1] {
		for _, n := range b.Instrs {
			if _, changed := changes[n]; changed {
				return passes
			}
			marks = marks || s.steps[n] != passes && !s.steps[n].AfterChange && !s.steps[n].Undoes
			marksEach = marksEach || s.steps[n].Stops && n.Effect() == reference.MarksItem && visitsAll(n, a.p.Place(n.Call.Ref(0)))
			adds = adds || n.Op == ir.OpStore && n.Path.Field == s.goal.field
		}
	}
	step := guessing(assume.SearchFinds)
	switch {
	case !marks:
		return passes
	case s.goal.adds && marksEach && !adds:
	case adds || s.goal.need != ItemMark:
		step.Excuse = loopSkipped
	}
	step.AfterChange = len(changes) > 0
	return step
}

// absent is cross for the outcome on which a value is null or false.
func (a *Analysis) absent(s *survey, edge ir.Edge) dataflow.Step {
	g, cond := s.goal, edge.Cond()
	target := a.p.Place(cond.Target())
	switch {
	case g.owner.Within(target) || g.item.Within(target):
		return meets // it was written through, so it is there
	case isPresent(cond):
		return meets
	case !s.guardedBy(edge.Other()):
		return passes
	case cond.Op == ir.OpCall && reference.LookupCall(cond.Called()).Yields == reference.YieldsIndexValidity:
		if container := a.p.Place(cond.Receiver()); g.item.Is(ir.Element) && g.item == container.Index(cond.Arg(0)) {
			return meets
		} else if container.In(g.field) != nil {
			return guessing(assume.SearchFinds)
		}
	case cond.Op != ir.OpLoad && slices.ContainsFunc(a.p.Resolve(cond.Target()), func(p *ir.Path) bool { return p.In(g.field) != nil }):
		return guessing(assume.SearchFinds)
	case a.marksThrough(s, target), edge.If.Type().IsPointer() && isPresentCall(cond.Bare()):
		return guessing(assume.HolderPresent)
	case g.need == PropertyMark && a.switchesOff(cond, g):
		return guessing(assume.InactiveUnsent)
	}
	return passes
}

// isPresent reports whether a value is never null or false for an object that replicates. An actor needs no owner for that.
func isPresent(v *ir.Instr) bool {
	return isPresentCall(v) && (!v.Call.Class.Is("AActor") || !v.Type().Object().Is("AActor"))
}

func isPresentCall(v *ir.Instr) bool {
	if !v.Is(ir.OpCall) {
		return false
	}
	return reference.LookupCall(v.Called()).Yields == reference.YieldsPresent && (v.Callee() == nil || v.Callee().OverridesForeign())
}

// marksThrough reports whether something that may meet the goal is done on, or with, what a pointer points to.
func (a *Analysis) marksThrough(s *survey, target *ir.Path) bool {
	if s.reached == nil {
		s.reached = map[*ir.Path]bool{}
		for _, n := range s.tries {
			paths := []*ir.Path{n.Path, n.Receiver()}
			for i, arg := range n.Args {
				if t := n.ArgType(i); t.Name == "" || t.IsPointer() { // a flag that is handed on points nowhere
					paths = append(paths, arg.Target())
				}
			}
			for len(paths) > 0 {
				p := a.p.Place(paths[0])
				for paths = paths[1:]; p != nil && !s.reached[p]; p = p.Parent {
					if s.reached[p] = true; p.Kind == ir.Result {
						paths = append(paths, p.Value.Receiver()) // as in Owner->GetBag()->Mark()
					}
				}
			}
		}
	}
	return target != nil && s.reached[target]
}

// switchesOff reports whether a value is the flag that the class's PreReplication gives to the property's active override.
func (a *Analysis) switchesOff(flag *ir.Instr, g goal) bool {
	field := flag.Source().LastField()
	return field != nil && slices.Contains(a.switches(g.field), field)
}

func (a *Analysis) findSwitches(property *sym.Field) (flags []*sym.Field) {
	for _, n := range a.access.Uses(property) {
		if n.Call != nil && n.Call.Macro != nil && n.Call.Macro.Kind == reference.MacroActiveOverride {
			flags = append(flags, n.Arg(n.Call.Macro.Arg(reference.ArgValue)).Source().LastField())
		}
	}
	return flags
}
