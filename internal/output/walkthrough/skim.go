package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Code that no outline tells is still skimmed for what it may do on the network, so that the account can say what it leaves out.

// skim handles an instruction of remote code. Calls keep their frames, so that constants and tests of the machine still count.
func (s *survey) skim(f *frame, n *ir.Instr, on reference.Machines) {
	s.skimTraffic(f, n, on)
	if n.Op == ir.OpClosure && n.Closure.Entry != nil {
		s.glimpseLambda(f, n, on)
	} else if n.Op != ir.OpCall || !s.call(f, n, on) {
		s.glimpse(f, on, s.alsoRuns(n)...)
	}
}

// glimpseKey is a function, with the spelling of the constants that it is given.
type glimpseKey struct {
	fn        *sym.Function
	constants string
}

// glimpse skims some functions that a frame may lead to and does not enter, with all that they run on the same machine.
func (s *survey) glimpse(f *frame, on reference.Machines, functions ...*sym.Function) {
	type visit struct {
		glimpseKey
		given *frame
		on    reference.Machines
	}
	var queue []visit
	for _, fn := range functions {
		queue = append(queue, visit{glimpseKey{fn: fn}, &frame{}, on})
	}
	if f.glimpsed == nil {
		f.glimpsed = map[glimpseKey]reference.Machines{}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		body := s.p.Body(at.fn)
		if body == nil || at.on&^f.glimpsed[at.glimpseKey] == 0 {
			continue
		}
		f.glimpsed[at.glimpseKey] |= at.on
		open := body.Reachable(body.Entry(), nil, at.given.rulesOut)
		for _, n := range body.Instrs {
			passing := s.who.Passes(n)
			if passing&reference.Clients != 0 { // the owner that it tells apart may be another object's
				passing |= reference.Clients
			}
			given := at.given
			if n.InClosure() { // its parameters are its own
				given = &frame{}
			} else if !open[n.Block.Index] {
				continue
			}
			if passing &= at.on; passing != 0 {
				s.skimTraffic(f, n, passing)
				for _, next := range program.Targets(n) {
					constants, spelling := given.constantsOf(n)
					queue = append(queue, visit{glimpseKey{next, spelling}, &frame{constants: constants}, passing})
				}
				for _, next := range s.alsoRuns(n) {
					queue = append(queue, visit{glimpseKey{fn: next}, &frame{}, passing})
				}
			}
		}
	}
}

// glimpseLambda is glimpse for a lambda that is kept.
func (s *survey) glimpseLambda(f *frame, closure *ir.Instr, on reference.Machines) {
	for _, n := range closure.Func().Instrs {
		if n.Block.Closure == closure {
			if s.skimTraffic(f, n, on); n.Op == ir.OpClosure && n.Closure.Entry != nil {
				s.glimpseLambda(f, n, on)
			}
			s.glimpse(f, on, slices.Concat(program.Targets(n), s.alsoRuns(n))...)
		}
	}
}

// alsoRuns returns what an instruction may run on its own machine other than by a plain call: a timer's method, the listeners of a
// delegate, or the bodies of an interface's event.
func (s *survey) alsoRuns(n *ir.Instr) []*sym.Function {
	switch {
	case n.Op == ir.OpClosure && machines.Schedules(n) && n.BoundRPC() == nil:
		return program.LeadsTo(n)
	case n.RPC() != nil && n.Call.Class.RunsRPCsInPlace():
		return []*sym.Function{n.RPC().Declaration.Implementation(n.Call.Class)}
	case n.Effect() == reference.Invokes:
		return s.p.Listeners(n)
	case callsInterface(n):
		return s.interfaceBodies(n)
	}
	return nil
}

// skimTraffic notes the RPC that an instruction calls, or the replicated property that it changes.
func (s *survey) skimTraffic(f *frame, n *ir.Instr, on reference.Machines) {
	switch {
	case n.RPC() != nil && n.Call.Class.RunsRPCsInPlace():
	case n.RPC() != nil:
		s.mention(f, n, on, sends, n.RPC().Declaration.Name)
	case n.Op == ir.OpClosure && machines.Schedules(n) && n.BoundRPC() != nil:
		s.mention(f, n, on, sends, n.Closure.Bound.Declared().Name)
	case n.Op == ir.OpCall && attributeSetBy(n) != nil:
		s.mention(f, n, on, setsReplicated, attributeSetBy(n).Name)
	case n.Op == ir.OpUnknown:
		s.mention(f, n, on, unread, "part of "+n.Function().Symbol())
	case n.Op == ir.OpStore:
		for _, path := range s.p.Resolve(n.Path) {
			at := f
			if n.Func() != f.entry.Func { // its callers are not known
				at = &frame{}
			}
			if field := s.holdingOf(at, path).field; field.Replicated() && s.unsentPart(at, path) == nil {
				s.mention(f, n, on, setsReplicated, field.Name)
			}
		}
	}
	s.skimUndeclared(f, n, on)
}

// skimUndeclared notes a change or a call that may be networked, for all that can be told without the header of its class.
func (s *survey) skimUndeclared(f *frame, n *ir.Instr, on reference.Machines) {
	var class *sym.Class
	switch {
	case n.Op == ir.OpStore && n.Path.Object().Local() == nil:
		if class = n.Class; class == nil {
			class = n.Function().Class
		}
	case n.Op == ir.OpCall && n.Callee() == nil && n.Call.Discarded && n.Call.Name != strings.ToUpper(n.Call.Name):
		if class = n.Call.Class; class == nil {
			class = n.Function().Class
		}
	}
	for at := range class.Lineage() {
		if at.Undeclared && at.IsObject() && (n.Op != ir.OpStore || n.Path.Field == nil) {
			s.mention(f, n, on, undeclared, at.Name)
		}
	}
}

// mention notes something that only a summary names.
func (s *survey) mention(f *frame, n *ir.Instr, on reference.Machines, k kind, name string) {
	i := slices.IndexFunc(f.skimmed, func(d *deed) bool { return d.kind == k && d.name == name })
	if i < 0 {
		d := &deed{kind: k, name: name, instr: n, frame: f}
		i, f.skimmed, s.skimmed = len(f.skimmed), append(f.skimmed, d), append(s.skimmed, d)
	}
	f.skimmed[i].on |= on
}

// leftOut names the changes or the RPCs that the code may get to, and that no outline tells for the same side of the network.
func (s *survey) leftOut(k kind) (list names) {
	told := map[string]reference.Machines{}
	for _, d := range s.told(k) {
		if k == setsReplicated && d.on&reference.Servers == 0 && s.isClientsLead(d) {
			continue
		}
		for _, side := range []reference.Machines{reference.Servers, reference.Clients} {
			if d.on&side != 0 {
				told[d.name] |= side
			}
		}
	}
	for _, d := range slices.Concat(s.all(k), s.skimmed) {
		if d.kind == k && d.on&^told[d.name] != 0 {
			list.add(d.name)
		}
	}
	return list
}

// omissions says what the account of the players leaves out.
func (s *survey) omissions() (sentences names) {
	var may names
	if changes := s.leftOut(setsReplicated); len(changes) > 0 {
		may.addf("change replicated %s", changes)
	}
	if calls := s.leftOut(sends); len(calls) > 0 {
		may.addf("call %s %s", calls.number("the RPC", "the RPCs"), calls)
	}
	engines := s.leftOut(changesShared)
	for _, name := range s.leftOut(drivesEngine) {
		if passage := reference.LookupPassage(name); passage != reference.PassageLocal && passage != reference.PassageAttribute {
			engines.add(name)
		}
	}
	if len(engines) > 0 {
		may.addf("call %s", engines.few())
	}
	if len(may) > 0 {
		sentences.addf("Not counted above: code that is far off or only summed up may also %s. Its tests may rule that out.", strings.Join(may, ", and "))
	}
	if classes := s.leftOut(undeclared); len(classes) > 0 {
		sentences.addf("Not counted above: whatever the code changes or sends through %s. The header is missing, so replint cannot tell "+
			"which members replicate, or which calls are RPCs.", classes)
	}
	return sentences
}
