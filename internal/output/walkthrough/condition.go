package walkthrough

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
)

// condition is what leads to a statement within its frame.
type condition struct {
	tests     []test // in the order of the code
	otherwise bool   // it begins with the opposite of the condition before it, which tests leaves out
	repeats   string // see repetition
	more      bool   // there are tests that are not worded
	nearest   string // the place of one of those, if it is known
}

// test holds if any of some outcomes does.
type test struct {
	text string
	ways []ir.Edge
	// speaks is set for a test of the machine or a switch's case, which "otherwise" would say less than.
	speaks bool
	// granted is set for a precondition, and note is what the outline adds to the text.
	granted bool
	note    string
}

func (c condition) has(text string) bool {
	return slices.ContainsFunc(c.tests, func(t test) bool { return t.text == text })
}

// after words a condition that begins with the exact opposite of the one before it as "otherwise". Quoted, the two could be taken to
// run in turn, the second on what the first has changed.
func (c condition) after(previous condition) condition {
	if previous.more || previous.otherwise || previous.repeats != c.repeats || len(previous.tests) == 0 {
		return c
	}
	for count := 1; count <= len(c.tests); count++ {
		if start := c.tests[:count]; negates(start, previous.tests) || negates(previous.tests, start) {
			c.tests, c.otherwise = c.tests[count:], true
			break
		}
	}
	return c
}

// negates reports whether one test holds exactly when not all of some others do.
func negates(one, all []test) bool {
	return len(one) == 1 && !one[0].speaks && len(one[0].ways) == len(all) && !slices.ContainsFunc(all, func(t test) bool {
		return t.speaks || len(t.ways) != 1 || !slices.Contains(one[0].ways, t.ways[0].Other())
	})
}

func (c condition) String() string {
	var parts names
	parts.add(c.repeats)
	var texts names
	for _, t := range c.tests {
		texts.add(t.text + t.note)
	}
	switch tests := strings.Join(texts, " && "); {
	case tests != "" && c.more:
		parts.add("if " + tests + " && ...")
	case tests != "":
		parts.add("if " + tests)
	case c.more && c.nearest != "":
		parts.addf("on some paths (see the test at %s)", c.nearest)
	case c.more:
		parts.add("on some paths")
	}
	return strings.Join(parts, ", ")
}

// condition words all the tests of the machine that lead to an instruction, and the nearest few of the others.
func (s *survey) condition(f *frame, n *ir.Instr, beside []statement) condition {
	const mostOthers, mostCuts = 8, 3
	c, others, order := condition{repeats: repetition(n.Block)}, 0, map[string]int{}
	add := func(text string, ways ...ir.Edge) {
		if !c.has(text) {
			speaks := slices.ContainsFunc(ways, func(e ir.Edge) bool { return e.If.Case || s.testsMachine(f, e) })
			t := test{text: text, ways: ways, speaks: speaks}
			if len(ways) == 1 {
				t.granted, t.note = s.isPrecondition(f, ways[0], beside), s.absence(f, ways[0])
			}
			c.tests = append(c.tests, t)
		}
		order[text] = ways[len(ways)-1].If.ID
	}
	guards := slices.Collect(n.Guards())
	for _, e := range guards {
		switch text := s.testText(e); {
		case e.If.Block.Entry() != f.entry || !s.isWorthTelling(f, e, beside):
		case e.If.Assertion:
			add(text+" (asserted, not tested)", e)
		case c.has(s.testText(e.Other())): // what it tests may have changed in between
			add(text+" (at "+placeWithin(e.If)+")", e)
		case s.testsMachine(f, e):
			add(text, e)
		case testsToldCall(e, beside):
			add(text+callAbove, e)
		case s.isPrecondition(f, e, beside):
			add(text, e)
		case len(guards) > mostOthers && slices.ContainsFunc(guards, func(other ir.Edge) bool { return f.implies(other, e) }):
		case others == mostOthers:
			c.more = true
		default:
			add(text, e)
			others++
		}
	}
	cuts, shown := s.cuts(f, n), 0
	for i, e := range guards {
		switch isNearest := !slices.ContainsFunc(guards[:i], func(inner ir.Edge) bool { return inner.If.Case }); {
		case !isMissedCase(e):
		case isOutput(e):
			if outputs := outputsTo(e, n, guards); len(outputs) > 0 {
				add(s.eitherText(outputs), outputs...)
				cuts = slices.DeleteFunc(cuts, func(cut ir.Edge) bool { return inSameChain(e.If, cut.If) })
			}
		case isNearest:
			add("no earlier case matches", e)
		}
	}
	for _, cut := range slices.Backward(cuts) {
		ways := s.alternatives(f, n, cut, cuts)
		isTaken := func(way ir.Edge) bool {
			return f.rulesOut(way.Other()) || slices.ContainsFunc(guards, func(e ir.Edge) bool { return e.Holds == way.Holds && isUnchanged(way.Cond(), e.Cond()) }) ||
				slices.ContainsFunc(ways, func(other ir.Edge) bool { return s.testText(other) == s.testText(way.Other()) }) // two tests within one macro
		}
		if slices.ContainsFunc(ways, isTaken) {
			continue
		} else if shown++; shown > mostCuts {
			c.more = true
			break
		}
		ways = slices.DeleteFunc(s.withoutImplied(f, n, ways, cuts), f.rulesOut)
		var texts names
		for _, way := range ways {
			if !slices.ContainsFunc(ways, func(outer ir.Edge) bool { return isArgumentOf(way, outer) }) {
				texts.add(s.testText(way))
			}
		}
		switch {
		case len(texts) == 0 && isEarlierLoop(cut.If.Block.Loop, n):
			add("the loop at "+placeWithin(cut.If.Block.Loop.Tests[0])+" does not return", cut.Other())
		case len(texts) == 0:
			c.more, c.nearest = true, cmp.Or(c.nearest, placeWithin(cut.If))
		case len(texts) == 1:
			add(texts[0], ways...)
		case !slices.ContainsFunc(texts, c.has):
			add("("+strings.Join(texts, " || ")+")"+toldEarlier(ways, n, beside), ways...)
		}
	}
	slices.SortStableFunc(c.tests, func(a, b test) int { return order[a.text] - order[b.text] })
	return c
}

// withoutImplied shortens "(!A || B) && (!A || !B || C)" to "(!A || B) && (!A || C)".
func (s *survey) withoutImplied(f *frame, n *ir.Instr, ways, cuts []ir.Edge) []ir.Edge {
	return slices.DeleteFunc(slices.Clone(ways), func(way ir.Edge) bool {
		if !slices.Contains(cuts, way) {
			return false
		}
		earlier := s.alternatives(f, n, way, cuts)
		return len(earlier) > 0 && !slices.ContainsFunc(earlier, func(e ir.Edge) bool { return e != way.Other() && !slices.Contains(ways, e) })
	})
}

const callAbove = " (the call above)"

// testsToldCall reports whether a test spells a call that is a statement of the outline too.
func testsToldCall(e ir.Edge, beside []statement) bool {
	test := e.If.Span()
	return !e.Cond().Is(ir.OpBuild) && slices.ContainsFunc(beside, func(st statement) bool {
		call := st.instr.Span()
		return strings.HasSuffix(call.Text(), ")") && call.File == test.File && test.Start <= call.Start && call.End <= test.End
	})
}

func isEarlierLoop(loop *ir.Loop, n *ir.Instr) bool {
	return loop != nil && !loop.Holds(n.Block) && len(loop.Tests) > 0 && takerOf(loop) == nil
}

// isArgumentOf reports whether one test is spelt within the use of a macro that makes another.
func isArgumentOf(inner, outer ir.Edge) bool {
	in, out := inner.If.Span(), outer.If.Span()
	return in != out && in.File == out.File && out.Start <= in.Start && in.End <= out.End && macroUse().MatchString(out.Text())
}

// toldEarlier gives the line of a test that an earlier statement is told under too, so that it is not read as being made again.
func toldEarlier(ways []ir.Edge, n *ir.Instr, beside []statement) string {
	cut := ways[len(ways)-1]
	if slices.ContainsFunc(beside, func(st statement) bool {
		return st.instr.ID < n.ID && slices.ContainsFunc(slices.Collect(st.instr.Guards()), func(e ir.Edge) bool { return e.If == cut.If })
	}) {
		return " (as tested at " + placeWithin(cut.If) + ")"
	}
	return ""
}

// implies reports whether one outcome is that a value equals a constant, and another that it does not equal a different one.
func (f *frame) implies(equal, unequal ir.Edge) bool {
	a, b := equal.Cond(), unequal.Cond()
	if !equal.Holds || unequal.Holds || a.Operator != ir.Equal || b.Operator != ir.Equal || !isSameValue(a.Arg(0), b.Arg(0)) {
		return false
	}
	constant := f.argument(a.Arg(1))
	return constant.Is(ir.OpConst) && ir.Given(func(v *ir.Instr) *ir.Instr {
		if v == b.Arg(0) {
			return constant
		}
		return nil
	}).RulesOut(unequal.Other())
}

// cuts returns the outcomes that turn a path away from an instruction, apart from the opposites of its guards. An "or" has one, and so
// has a return under several tests.
func (s *survey) cuts(f *frame, n *ir.Instr) (cuts []ir.Edge) {
	leads, guards := leadingTo(n), slices.Collect(n.Guards())
	for _, b := range f.entry.Func.Blocks[:n.Block.Index] {
		for i, next := range b.Succs {
			switch e, branches := b.EdgeTo(i); {
			case !branches || !leads[b] || leads[next] || slices.Contains(guards, e.Other()) || testsLoop(e) || e.If.Assertion:
			case s.reached[e.If] != 0 && !f.rulesOut(e):
				cuts = append(cuts, e)
			}
		}
	}
	return cuts
}

// leadingTo returns the blocks from which an instruction is reached within one round of its loops.
func leadingTo(n *ir.Instr) map[*ir.Block]bool {
	leads := map[*ir.Block]bool{n.Block: true}
	for pending := []*ir.Block{n.Block}; len(pending) > 0; pending = pending[1:] {
		for _, from := range pending[0].Preds {
			nextRound := from.Index >= pending[0].Index && pending[0].Loop.Holds(n.Block)
			if !leads[from] && !nextRound {
				leads[from], pending = true, append(pending, from)
			}
		}
	}
	return leads
}

// alternatives returns the outcomes of which any one keeps a path from a cut, or is nil if the cut's own guards do not settle that.
func (s *survey) alternatives(f *frame, n *ir.Instr, cut ir.Edge, all []ir.Edge) []ir.Edge {
	const mostShown = 4
	shared := slices.Collect(n.Guards())
	loop := cut.If.Block.Loop
	if loop != nil && !loop.Holds(n.Block) || slices.ContainsFunc(s.cuts(f, cut.If), func(e ir.Edge) bool { return !slices.Contains(all, e) }) {
		return nil
	}
	ways := []ir.Edge{cut.Other()}
	for e := range cut.If.Guards() {
		switch {
		case slices.Contains(shared, e) || e.If.Assertion || testsLoop(e):
		case e.If.Case:
			return nil
		default:
			ways = append(ways, e.Other())
		}
	}
	if slices.Reverse(ways); len(ways) > mostShown || len(ways) == 1 {
		return nil
	}
	return ways
}

// isWorthTelling leaves out a test that is decided, that only steers a loop or a switch, or that is a mere precaution.
func (s *survey) isWorthTelling(f *frame, e ir.Edge, told []statement) bool {
	switch _, decided := ir.Given(f.constant).Truth(e.Cond()); {
	case isMissedCase(e):
		return false
	case e.If.Assertion:
		return f.on&^s.who.Admits(e) != 0
	case testsLoop(e):
		return false
	case s.testsMachine(f, e):
		return true
	case decided:
		return false
	}
	return !s.isPrecondition(f, e, told) || !s.isAlwaysSet(f, e.Cond())
}

func testsLoop(e ir.Edge) bool {
	loop := e.If.Block.Loop
	return loop != nil && slices.Contains(loop.Tests, e.If)
}
