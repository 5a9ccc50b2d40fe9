package walkthrough

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/reference"
)

// condition is what leads to a statement within its frame.
type condition struct {
	tests     []test // in the order of the code
	otherwise bool   // it begins with the opposite of the condition before it, which tests leaves out
	repeats   string // see repetition
	more      bool   // there are tests that are not worded
	nearest   int    // the line of one of those, or zero
}

// test holds if any of some outcomes does.
type test struct {
	text string
	ways []ir.Edge
	// speaks is set for a test of the machine or a switch's case, which "otherwise" would say less than.
	speaks bool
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
		texts.add(t.text)
	}
	switch tests := strings.Join(texts, " && "); {
	case tests != "" && c.more:
		parts.add("if " + tests + " && ...")
	case tests != "":
		parts.add("if " + tests)
	case c.more && c.nearest > 0:
		parts.addf("on some paths (see the test at line %d)", c.nearest)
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
			speaks := slices.ContainsFunc(ways, func(e ir.Edge) bool { return replay.IsCase(e) || s.testsMachine(f, e) })
			c.tests = append(c.tests, test{text, ways, speaks})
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
			add(fmt.Sprintf("%s (at line %d)", text, e.If.Span().From().Line), e)
		case s.testsMachine(f, e):
			add(text, e)
		case testsToldCall(e, beside):
			add(text+callAbove, e)
		case len(guards) > mostOthers && slices.ContainsFunc(guards, func(other ir.Edge) bool { return f.implies(other, e) }):
		case others == mostOthers:
			c.more = true
		default:
			add(text, e)
			others++
		}
	}
	if i := slices.IndexFunc(guards, replay.IsCase); i >= 0 && guards[i].Holds == guards[i].If.Negated {
		add("no earlier case matches", guards[i])
	}
	cuts, shown := s.cuts(f, n), 0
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
			add(fmt.Sprintf("the loop at line %d does not return", cut.If.Block.Loop.Tests[0].Span().From().Line), cut.Other())
		case len(texts) == 0:
			c.more, c.nearest = true, cmp.Or(c.nearest, cut.If.Span().From().Line)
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
	return in != out && in.File == out.File && out.Start <= in.Start && in.End <= out.End && macroUse.MatchString(out.Text())
}

// toldEarlier gives the line of a test that an earlier statement is told under too, so that it is not read as being made again.
func toldEarlier(ways []ir.Edge, n *ir.Instr, beside []statement) string {
	cut := ways[len(ways)-1]
	if slices.ContainsFunc(beside, func(st statement) bool {
		return st.instr.ID < n.ID && slices.ContainsFunc(slices.Collect(st.instr.Guards()), func(e ir.Edge) bool { return e.If == cut.If })
	}) {
		return fmt.Sprintf(" (as tested at line %d)", cut.If.Span().From().Line)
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

// testText words an outcome. It adds the line if its function has another test that reads the same, of a variable that has changed.
func (s *survey) testText(e ir.Edge) string {
	f := e.If.Func()
	if s.lookalikes[f] == nil {
		s.lookalikes[f] = s.findLookalikes(f)
	}
	text := strings.Replace(replay.Test(e), "case ", "the case is ", 1)
	if s.lookalikes[f][e.If] {
		text += fmt.Sprintf(" (at line %d)", e.If.Span().From().Line)
	}
	return text
}

// findLookalikes returns the branches whose test is spelt like another's, and is of other values.
func (s *survey) findLookalikes(f *ir.Func) map[*ir.Instr]bool {
	found, spelt := map[*ir.Instr]bool{}, map[string][]*ir.Instr{}
	for _, n := range f.Instrs {
		if e := (ir.Edge{If: n, Holds: true}); n.Op == ir.OpIf && !replay.IsCase(e) && !e.Cond().Is(ir.OpBuild) {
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
		return a.Span().Text() == b.Span().Text()
	}
	return slices.EqualFunc(a.Args, b.Args, isSameValue)
}

// cuts returns the outcomes that turn a path away from an instruction, apart from the opposites of its guards. An "or" has one, and so
// has a return under several tests.
func (s *survey) cuts(f *frame, n *ir.Instr) (cuts []ir.Edge) {
	leads := map[*ir.Block]bool{n.Block: true}
	for pending := []*ir.Block{n.Block}; len(pending) > 0; pending = pending[1:] {
		for _, from := range pending[0].Preds {
			nextRound := from.Index >= pending[0].Index && pending[0].Loop.Holds(n.Block)
			if !leads[from] && !nextRound {
				leads[from], pending = true, append(pending, from)
			}
		}
	}
	guards := slices.Collect(n.Guards())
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
		case replay.IsCase(e): // the labels that lead elsewhere are among these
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

// isWorthTelling leaves out a test for null, unless machines may differ on it, or something is told that does not depend on it.
func (s *survey) isWorthTelling(f *frame, e ir.Edge, told []statement) bool {
	_, decided := ir.Given(f.constant).Truth(e.Cond())
	decided = decided && !s.testsMachine(f, e)
	if replay.IsCase(e) && e.Holds == e.If.Negated {
		return false
	}
	matters := !replay.FindsPointer(e) || s.findsArrival(f, e) || s.findsOwnCopy(e)
	if !matters {
		matters = slices.ContainsFunc(told, func(st statement) bool {
			fetches := st.call != nil && st.instr.ID < e.If.ID && !st.instr.Call.Discarded
			return !fetches && !slices.Contains(slices.Collect(st.instr.Guards()), e)
		})
	}
	if e.If.Assertion {
		return f.on&^s.who.Admits(e) != 0
	}
	return !decided && !testsLoop(e) && (s.testsMachine(f, e) || matters)
}

// findsArrival reports whether an outcome in a notify is that its property, or an element of that, is set.
func (s *survey) findsArrival(f *frame, e ir.Edge) bool {
	tested := s.p.Source(e.Cond())
	if tested.Is(ir.Element) {
		tested = tested.Parent
	}
	return e.Holds && f.step.isNotify() && tested.LastField() != nil && slices.Contains(f.step.fields, tested.Name)
}

// findsOwnCopy reports whether an outcome is that a member is set which each machine fills for itself in play, so some may lack it.
func (s *survey) findsOwnCopy(e ir.Edge) bool {
	field := s.fetchedFrom(e.Cond(), 0).Part()
	return field.InProject() && !field.Replicated() && len(usage.Of(s.p).Writes(field)) > 0
}

// fetchedFrom returns the storage that a pointer is read from or looked up in, also by a helper, or nil.
func (s *survey) fetchedFrom(pointer *ir.Instr, depth int) *ir.Path {
	const deepest = 3
	switch v := pointer.Bare(); {
	case v == nil || depth == deepest:
	case s.p.Source(v).Part() != nil:
		return s.p.Source(v)
	case v.Op == ir.OpAddr:
		return v.Path
	case v.Op == ir.OpCall && v.Callee() == nil && v.Receiver().LastField().Type().IsContainer():
		return v.Receiver()
	case s.p.Body(v.Callee()) != nil:
		for n := range s.p.Body(v.Callee()).Entry().Returns() {
			if path := s.fetchedFrom(n.Arg(0), depth+1); path != nil {
				return path
			}
		}
	}
	return nil
}

// way yields a deed's instruction, and then each call that leads to it, with the frame that it is in.
func (d *deed) way(yield func(*frame, *ir.Instr) bool) {
	for n, f := d.instr, d.frame; f != nil; n, f = f.call, f.caller {
		if !yield(f, n) {
			return
		}
	}
}

// guards yields the outcomes on the way to a deed.
func (d *deed) guards(yield func(*frame, ir.Edge) bool) {
	for f, n := range d.way {
		for e := range n.Guards() {
			if !yield(f, e) {
				return
			}
		}
	}
}

func testsLoop(e ir.Edge) bool {
	loop := e.If.Block.Loop
	return loop != nil && slices.Contains(loop.Tests, e.If)
}

// testsMachine reports whether an outcome depends on the machine. Finding a pointer counts only where that keeps some machine out.
func (s *survey) testsMachine(f *frame, e ir.Edge) bool {
	if replay.FindsPointer(e) {
		return f.on&s.who.Passes(e.If)&^s.who.Admits(e) != 0
	}
	_, depends := s.who.Test(e.Cond())
	return s.who.IsDirectTest(e.Cond()) || depends && !e.Cond().Is(ir.OpConst)
}

// meantFor returns the machines for which the tests before a block are written. A helper that returns a test of the machine, or else
// a constant when a pointer is missing, stands for that test.
func (s *survey) meantFor(b *ir.Block) reference.Machines {
	on := s.who.PassesBlock(b)
	for e := range b.Guards() {
		if test, wraps := s.wrappedTest(machines.Origin(e.Cond())); wraps && e.Holds {
			on &= test.True
		} else if wraps {
			on &= test.False
		}
	}
	return on
}

func (s *survey) wrappedTest(call *ir.Instr) (test reference.MachineTest, wraps bool) {
	targets := program.Targets(call)
	if len(targets) != 1 || len(call.Args) > 0 || !s.who.MentionsMachineTest(targets[0]) {
		return test, false
	}
	for n := range s.p.Body(targets[0]).Entry().Returns() {
		switch v := n.Arg(0); {
		case v.Is(ir.OpConst):
		case v == nil || wraps || !s.who.IsDirectTest(v) || slices.ContainsFunc(slices.Collect(n.Guards()), testsMoreThanNull):
			return test, false
		default:
			test, wraps = s.who.Test(v)
		}
	}
	return test, wraps
}

func testsMoreThanNull(e ir.Edge) bool {
	tested := e.Cond().Source()
	enginesGlobal := tested != nil && tested.Depth == 0 && tested.Global == nil && tested.Local() == nil
	return !replay.FindsPointer(e) && (!e.Holds || !enginesGlobal)
}

// answersAt returns what the tests of the machine before a call, in this frame and its callers, have said about the callee's object.
func (s *survey) answersAt(f *frame, call *ir.Instr) (answers map[string]bool) {
	if !call.Receiver().IsThis() {
		return nil
	}
	answers = maps.Clone(f.answers)
	for e := range call.Guards() {
		if question := questionOf(e.Cond()); question != "" && s.who.IsDirectTest(e.Cond()) {
			if answers == nil {
				answers = map[string]bool{}
			}
			answers[question] = e.Holds
		}
	}
	return answers
}

// questionOf names a call of a method of the same object that takes no argument, or is "".
func questionOf(v *ir.Instr) string {
	if v.Is(ir.OpCall) && v.Receiver().IsThis() && len(v.Args) == 0 {
		return v.Call.Name
	}
	return ""
}
