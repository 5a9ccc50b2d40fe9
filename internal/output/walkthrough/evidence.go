package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/reference"
)

// The survey follows all paths at once, and knows no data, assets or collision. So a conclusion is only as strong as the way to
// its deed. This file measures that way, and words what a sentence must then say of it.

// strength is how far a conclusion can be trusted.
type strength uint8

const (
	lead        strength = iota // too much stands in the way to conclude anything: the deed is at most named
	conditional                 // the sentence carries its condition
	fact
)

// mostCalls is the distance from the method at which a deed behind a test still bears a conclusion.
const mostCalls = 2

// evidence is what stands between the method and a deed.
type evidence struct {
	unsure reference.Machines // that would have to run the method, and are not known to
	tests  []hurdle           // in the order in which they are met
	calls  int                // with RPCs, notifies, timers and listeners
	hazy   bool               // the way was only skimmed
}

// hurdle is a test that replint cannot evaluate. Its text is "" if no phrase says all of it.
type hurdle struct{ text, place string }

func (e evidence) strength() strength {
	switch tested := len(e.tests) > 0; {
	case e.hazy, tested && (e.calls > mostCalls || e.unsure&reference.Clients != 0):
		return lead
	case tested || e.unsure != 0:
		return conditional
	}
	return fact
}

// grade orders evidence from the strongest. Deeds of one grade can share a sentence.
type grade uint8

const (
	behindTests grade = 1 << iota
	ifServerCalls
	ifClientCalls
	grades
)

func (e evidence) grade() (g grade) {
	if len(e.tests) > 0 {
		g |= behindTests
	}
	if e.unsure&reference.Clients != 0 {
		g |= ifClientCalls
	} else if e.unsure != 0 {
		g |= ifServerCalls
	}
	return g
}

// and returns the evidence for a sentence that rests on two deeds.
func (e evidence) and(other evidence) evidence {
	e.unsure, e.calls, e.hazy = e.unsure|other.unsure, max(e.calls, other.calls), e.hazy || other.hazy
	for _, h := range other.tests {
		if !slices.Contains(e.tests, h) {
			e.tests = append(slices.Clip(e.tests), h)
		}
	}
	return e
}

// testsClause words the tests, or is "". Several may belong to different deeds, so only the steps can give them.
func (e evidence) testsClause() string {
	switch {
	case len(e.tests) == 0:
		return ""
	case len(e.tests) == 1 && e.tests[0].text != "":
		return "if " + e.tests[0].text + " (" + e.tests[0].place + ")"
	}
	return "as far as the tests in the steps allow"
}

// qualify makes a sentence of a conclusion, with what it depends on.
func (s *survey) qualify(e evidence, conclusion string) string {
	var clauses names
	if e.unsure&reference.Clients != 0 && e.unsure&reference.Servers != 0 {
		clauses.add("if its own player's machine calls " + s.steps[0].name)
	} else if e.unsure&reference.Clients != 0 {
		clauses.add("if a client gets to a call of " + s.steps[0].name)
	} else if e.unsure != 0 {
		clauses.add("if the server calls " + s.steps[0].name)
	}
	if clauses.add(e.testsClause()); len(clauses) > 0 {
		conclusion = strings.Join(clauses, ", and ") + ", " + conclusion
	}
	return capital(conclusion)
}

// evidenceFor measures the best way by which some machines come to do a deed.
func (s *survey) evidenceFor(d *deed, by reference.Machines) evidence {
	if slices.Contains(d.frame.skimmed, d) {
		return evidence{hazy: true}
	}
	within := evidence{calls: d.frame.depth}
	for f, n := range d.way {
		within = evidence{tests: s.hurdles(f, n)}.and(within)
	}
	before := s.evidenceForStep(d.frame.step, by&d.on)
	within.calls += before.calls
	return before.and(within)
}

type stepOn struct {
	step *step
	on   reference.Machines
}

func (s *survey) evidenceForStep(st *step, on reference.Machines) evidence {
	switch {
	case st.trigger != byCall:
	case on&^s.doubted != 0:
		return evidence{}
	case on&reference.DedicatedServer != 0:
		return evidence{unsure: on & reference.Servers}
	default:
		return evidence{unsure: on}
	}
	best, known := s.ways[stepOn{st, on}]
	if known {
		return best
	}
	best = evidence{hazy: true}
	s.ways[stepOn{st, on}] = best // a step that leads to itself adds nothing
	for _, cause := range st.causes {
		by := on
		if st.trigger == byRPC && !isForClients(st.rpc) {
			by = cause.on
		} else if st.trigger == byRPC || st.trigger == byNotify {
			by = reference.Servers
		}
		if by&cause.on == 0 {
			continue
		}
		if e := s.evidenceFor(cause, by); best.hazy || !e.hazy && e.grade() < best.grade() {
			best = e
			best.calls++
		}
	}
	s.ways[stepOn{st, on}] = best
	return best
}

type statementIn struct {
	frame *frame
	instr *ir.Instr
}

// hurdles returns the tests that an outline gives for an instruction, apart from preconditions and those that ask only about the machine.
func (s *survey) hurdles(f *frame, n *ir.Instr) []hurdle {
	const longestQuoted = 80
	list, known := s.tested[statementIn{f, n}]
	if known {
		return list
	}
	c := s.condition(f, n, s.statements(f, f.on))
	for _, t := range c.tests {
		if t.granted && t.note == "" {
			continue
		}
		isOpen := func(e ir.Edge) bool {
			return !s.asksOnlyMachine(f, e) && (len(t.ways) == 1 || !e.Other().FindsPointer())
		}
		if len(t.ways) > 1 && !t.speaks || slices.ContainsFunc(t.ways, isOpen) {
			h := hurdle{place: t.ways[0].If.Span().Brief()}
			if len(t.text) <= longestQuoted && !c.more {
				h.text = strings.TrimSuffix(t.text, callAbove)
			}
			if first := t.ways[0]; h.text != "" && first.FindsPointer() && h.text == first.Cond().Code() { // the bare pointer
				h.text += " is set"
			}
			list = append(list, h)
		}
	}
	if taker := takerOf(n.Block.Loop); taker != nil {
		list = append(list, hurdle{taker.Called() + " runs its lambda", taker.Span().Brief()})
	} else if loop := n.Block.Loop; loop != nil && len(loop.Tests) > 0 {
		list = append(list, hurdle{"the loop runs", loop.Tests[0].Span().Brief()})
	}
	if class := s.soleOverrides[n]; class != nil && !f.receiverOf(n).Derives(class) {
		list = append(list, hurdle{"the object is of class " + class.Name, n.Span().Brief()})
	}
	if c.more && len(list) == 0 {
		list = []hurdle{{place: n.Span().Brief()}}
	}
	s.tested[statementIn{f, n}] = list
	return list
}

func (s *survey) asksOnlyMachine(f *frame, e ir.Edge) bool {
	_, wraps := s.who.WrappedTest(e.Cond().Bare())
	either := s.who.Admits(e) & s.who.Admits(e.Other()) & f.on & reference.Clients // such as the role of an actor that need not be a pawn
	if wraps || s.who.IsDirectTest(e.Cond()) && either == 0 {
		return true
	}
	return e.FindsPointer() && s.testsMachine(f, e) && !s.findsOwnCopy(e)
}

// doubtedCallers returns the machines of the first step that are not known to run the method. Where only one side can, the call
// itself is the question's premise. Where both can, a machine counts only if the engine is known to bring it there.
func (s *survey) doubtedCallers(outcome *replay.Outcome) reference.Machines {
	switch on := s.steps[0].wanted; {
	case outcome.Asked || outcome.Constructs || s.steps[0].rpc != nil || s.fn.IsNotify():
		return 0
	case outcome.Supposed || on&reference.DedicatedServer != 0 && on&reference.Clients != 0:
		return on &^ s.engineRuns(s.fn, mostCalls)
	}
	return 0
}

// engineRuns returns the machines on which the engine runs a function, or a near caller that only tests of the machine or for null
// can keep from calling it.
func (s *survey) engineRuns(fn *sym.Function, calls int) reference.Machines {
	if slices.Contains(reference.AboutMachines().PlayEvents, fn.Name) { // collision settings decide where those fire
		return 0
	}
	on := s.who.Start(fn).Machines
	for _, site := range s.p.Callers(fn).Sites {
		if calls > 0 && replay.IsPlainCall(site, fn) && !site.InClosure() && !s.isBehindTest(site) {
			on |= s.engineRuns(site.Function(), calls-1) & s.who.Passes(site) & s.who.Clears(site)
		}
	}
	return on
}

// isBehindTest reports whether an instruction depends on a test that is neither of the machine nor for null.
func (s *survey) isBehindTest(n *ir.Instr) bool {
	return slices.ContainsFunc(slices.Collect(n.Guards()), func(e ir.Edge) bool {
		return !s.who.IsDirectTest(e.Cond()) && !e.FindsPointer()
	})
}

// isClientsLead reports whether it is no more than a lead that clients do something.
func (s *survey) isClientsLead(d *deed) bool {
	return d.on&reference.Clients != 0 && s.evidenceFor(d, reference.Clients).strength() == lead
}

// basis gathers the evidence for one sentence.
type basis struct {
	*survey
	evidence evidence
	remote   bool // of what depends on a client's call, it takes what happens on other machines too, and else the rest
}

// rests takes a deed in, unless it is only a lead.
func (b *basis) rests(d *deed, by reference.Machines) bool {
	e := b.evidenceFor(d, by)
	if e.strength() != lead {
		b.evidence = b.evidence.and(e)
	}
	return e.strength() != lead
}

// restsAt takes a deed in if it has some grade, and no deed that says the same has a better one. What a client may not
// even start on is left out if it is only a lead.
func (b *basis) restsAt(g grade, d *deed, by reference.Machines) bool {
	isBetter := func(other *deed) bool {
		return other.name == d.name && other.on&by != 0 && b.evidenceFor(other, by).grade() < g
	}
	e := b.evidenceFor(d, by)
	if g&ifClientCalls != 0 {
		isRemote := by&reference.Servers != 0 || !d.frame.step.isCallersOwn()
		if b.remote != isRemote || e.strength() == lead && b.isClientsOwn() {
			return false
		}
	}
	if e.grade() != g || slices.ContainsFunc(b.told(d.kind), isBetter) {
		return false
	}
	b.evidence = b.evidence.and(e)
	return true
}

// isCallersOwn reports whether a step runs only on a machine that has called the method.
func (st *step) isCallersOwn() bool {
	return st.trigger == byCall || distances[st.trigger] > 1 && !slices.ContainsFunc(st.causes, func(d *deed) bool { return d.frame.step.trigger != byCall })
}

func (b *basis) say(conclusion string) string { return b.qualify(b.evidence, conclusion) }
