package taint

import (
	"cmp"
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// control is how far an argument decides a value.
type control uint8

const (
	none     control = iota
	presence         // only by being null or not, or by its sign
	selects          // it is compared, or picks among the server's own values
	limited
	computed // through a function that may or may not limit it
	chosen
)

// flow is what a value owes to an argument.
type flow struct {
	control control
	part    string
	limit   *ir.Instr // what makes it limited
	sum     sum
}

// sum says that the argument has been added to the value of a field, or taken from it.
type sum struct {
	onto   *sym.Field
	change Change
}

func (f flow) join(other flow) flow {
	if other.control > f.control {
		f, other = other, f
	}
	if other.control != none && other.part != f.part {
		f.part = ""
	}
	if other.control == f.control {
		f.sum = cmp.Or(f.sum, other.sum)
	}
	return f
}

func (f flow) atMost(most control) flow {
	f.control = min(f.control, most)
	return f
}

func (f flow) limitedBy(n *ir.Instr) flow {
	if f.control > limited {
		f.control, f.limit = limited, n
	}
	return f
}

// trace is the flow of one parameter through its function.
type trace struct {
	a      *Analysis
	f      *ir.Func
	param  *ir.Var
	values []flow
	// changes holds, for each object, the instructions that have changed it since the argument got there.
	changes map[*ir.Path][]change
	tests   []Check
	// onward gives the blocks that can follow one, and inRound those that can without another round of a loop.
	onward, inRound func(*ir.Block) []bool
}

type change struct {
	instr *ir.Instr
	path  *ir.Path
}

func (a *Analysis) trace(param parameter) *trace {
	t := &trace{a: a, f: a.p.Body(param.fn)}
	if t.values = make([]flow, len(t.f.Instrs)); param.position >= len(t.f.Params) {
		return t
	}
	t.param = t.f.Params[param.position]
	for grew := true; grew; {
		grew, t.tests, t.changes = false, nil, map[*ir.Path][]change{t.f.Variable(t.param): nil}
		for _, n := range t.f.Instrs {
			now := t.values[n.ID].join(t.evaluate(n))
			grew, t.values[n.ID] = grew || now != t.values[n.ID] && n.InLoop(), now
			t.record(n)
		}
	}
	return t
}

func (t *trace) of(values ...*ir.Instr) (all flow) {
	for _, v := range values {
		if v != nil && v.Op != ir.OpConst {
			all = all.join(t.values[v.ID])
		}
	}
	return all
}

func (t *trace) record(n *ir.Instr) {
	switch value := t.values[n.ID]; {
	case n.Op == ir.OpIf && value.control >= selects && !t.countsRounds(n):
		t.tests = append(t.tests, Check{Instr: n, part: value.part})
	case n.Op == ir.OpStore:
		if known, tracked := t.changes[n.Path.Object()]; tracked || value.control != none {
			t.changes[n.Path.Object()] = append(known, change{n, n.Path})
		}
	case n.Callee() != nil:
		for i, param := range n.Callee().Params() {
			ref := n.Call.Ref(i)
			if known, tracked := t.changes[ref.Object()]; tracked && param.Type.Ref && !param.Type.Const {
				t.changes[ref.Object()] = append(known, change{n, ref})
			}
		}
	}
}

// countsRounds reports whether a test only compares a loop's own counter with the argument, which rejects nothing.
func (t *trace) countsRounds(test *ir.Instr) bool {
	loop := test.Block.Loop
	if loop == nil || !slices.Contains(loop.Tests, test) {
		return false
	}
	isCounter := func(v *ir.Instr) bool { return v.Is(ir.OpPhi) && v.Block == loop.Header && t.of(v).control <= selects }
	return loop.Over != nil || slices.ContainsFunc(test.Arg(0).Args, isCounter)
}

func (t *trace) evaluate(n *ir.Instr) flow {
	operands := t.of(n.Args...)
	switch n.Op {
	case ir.OpParam:
		if n.Path.Var == t.param {
			return flow{control: chosen}
		}
	case ir.OpLoad, ir.OpAddr:
		return t.read(n.Path, n)
	case ir.OpPhi:
		return t.merge(n)
	case ir.OpUnary, ir.OpBinary:
		return t.operate(n)
	case ir.OpIf:
		return t.asCondition(n.Arg(0))
	case ir.OpCall:
		return t.result(n)
	case ir.OpOut:
		return t.of(n.Arg(0).Args...).join(operands).atMost(computed)
	case ir.OpStore:
		if n.Call != nil && slices.Contains(reference.AboutTrust().Values.Limits, n.Call.Name) {
			return t.read(n.Path, n).limitedBy(n)
		}
		if n.How == ir.Remove || n.How == ir.Reorder {
			return operands.atMost(selects)
		}
	default:
	}
	return operands
}

// isItself reports whether a value is the argument or a part of it, with no arithmetic done.
func (t *trace) isItself(v *ir.Instr) bool {
	return t.of(v).control == chosen && v.Bare().Operator == 0
}

func (t *trace) asCondition(v *ir.Instr) flow {
	if t.isItself(v) {
		return t.of(v).atMost(presence)
	}
	return t.of(v).atMost(selects)
}

func (t *trace) operate(n *ir.Instr) flow {
	switch operands := t.of(n.Args...); n.Operator {
	case ir.Not:
		return t.asCondition(n.Arg(0))
	case ir.Equal, ir.Less:
		for i, arg := range n.Args {
			if number, known := arg.Number(); known && (number == 0 || number == -1) {
				return t.asCondition(n.Arg(1 - i))
			}
		}
		return operands.atMost(selects)
	case ir.Remainder, ir.And:
		return operands.limitedBy(n)
	case ir.Plus, ir.Minus:
		if operands.control == chosen && operands.sum.onto == nil {
			operands.sum = t.sumIn(n)
		}
		return operands
	default:
		return operands
	}
}

func (t *trace) sumIn(n *ir.Instr) sum {
	for i, arg := range n.Args {
		switch field := t.a.p.Source(arg).Part(); {
		case field == nil || t.of(arg).control >= limited:
		case n.Operator == ir.Plus:
			return sum{field, Adds}
		case i == 0:
			return sum{field, Subtracts}
		}
	}
	return sum{}
}

// testsSign reports whether the argument is compared with zero on every way to an instruction.
func (t *trace) testsSign(n *ir.Instr) bool {
	for guard := range n.Guards() {
		if guard.Cond().DependsOn(t.isSignTest) {
			return true
		}
	}
	return false
}

func (t *trace) isSignTest(v *ir.Instr) bool {
	return v.Operator == ir.Less && t.of(v).control == presence && t.of(v.Args...).sum.onto == nil
}

// merge joins the operands of a phi. If a test of the argument picks among them, the test may be what replaces a bad value.
func (t *trace) merge(phi *ir.Instr) flow {
	all := t.of(phi.Args...)
	for _, test := range slices.Backward(t.tests) {
		if test.Instr.Block.Index < phi.Block.Idom.Index {
			break
		}
		if slices.ContainsFunc(phi.Args, func(v *ir.Instr) bool { return t.of(v).control < chosen }) {
			return all.limitedBy(test.Instr).join(flow{control: selects, part: test.part})
		}
	}
	return all
}

// read returns what some storage owes to the argument when an instruction reads it.
func (t *trace) read(path *ir.Path, at *ir.Instr) flow {
	if path == nil {
		return flow{}
	}
	object := path.Object()
	held, replaced := t.written(path, at)
	switch {
	case replaced:
	case object.Is(ir.Deref) && object == path:
		held = held.join(t.read(object.Parent, at))
	case object.Is(ir.Deref):
		held = held.join(t.read(object.Parent, at).atMost(selects))
	case object.Is(ir.Result):
		held = held.join(t.of(object.Value))
	case object.Local() == t.param:
		held = held.join(flow{control: chosen, part: partOf(path)})
	}
	if test := t.correction(path); test != nil {
		held = held.limitedBy(test)
	}
	for step := path; step != object; step = step.Parent {
		held = held.join(t.of(step.Value).atMost(selects))
	}
	return held
}

// partOf returns the first member that a path selects.
func partOf(path *ir.Path) (name string) {
	for ; path != nil; path = path.Parent {
		if path.Kind == ir.Field {
			name = path.Name
		}
	}
	return name
}

// written returns what the function has put in some storage, and whether that certainly replaces what it held on entry.
func (t *trace) written(path *ir.Path, at *ir.Instr) (held flow, replaced bool) {
	for _, c := range slices.Backward(t.changes[path.Object()]) {
		covers := path.Within(c.path)
		if !covers && !c.path.Within(path) && !inSameContainer(path, c.path) {
			continue
		}
		value := t.of(c.instr)
		if c.instr.Op == ir.OpCall {
			value = t.of(c.instr.Args...).atMost(computed)
		}
		if covers && value.part == "" && c.instr.Stored().Source() == t.f.Variable(t.param) {
			value.part = partOf(path.Rebase(c.path, t.f.Variable(t.param), nil))
		}
		overwrites := c.instr.Stored() != nil || c.instr.Op == ir.OpCall || value.limit == c.instr
		if held = held.join(value); covers && overwrites && c.instr.Dominates(at) {
			return held, true
		}
	}
	return held, false
}

func inSameContainer(path, other *ir.Path) bool { return path.Is(ir.Element) && path.Alike(other) }

// correction returns a test of the argument under which some storage has been given a value that the client does not choose.
func (t *trace) correction(path *ir.Path) *ir.Instr {
	for _, c := range t.changes[path.Object()] {
		if c.path != path || t.of(c.instr).control == chosen {
			continue
		}
		for guard := range c.instr.Guards() {
			if t.of(guard.If).control >= selects {
				return guard.If
			}
		}
	}
	return nil
}

func (t *trace) result(call *ir.Instr) (all flow) {
	receiver, facts := t.read(call.Receiver(), call), reference.AboutTrust().Values
	if receiver.control == none && t.of(call.Args...).control == none && t.of(call.Call.Predicate).control == none {
		return flow{}
	}
	if targets := program.Targets(call); len(targets) > 0 {
		for i, arg := range call.Args {
			for _, target := range targets {
				if given := t.of(arg); given.control != none {
					returned := t.a.results.Get(parameter{target, i})
					all = all.join(flow{min(given.control, returned.control), given.part, cmp.Or(returned.limit, given.limit), given.sum})
				}
			}
		}
		return all.join(receiver.atMost(selects))
	}
	all = t.of(call.Args...).join(t.of(call.Call.Predicate).atMost(selects))
	switch name := call.Call.Name; {
	case slices.Contains(facts.Limits, name):
		return all.join(receiver).limitedBy(call)
	case slices.Contains(facts.Carries, name):
		return all.join(receiver)
	case slices.Contains(facts.Presence, name) && all.join(receiver).control == chosen:
		return all.join(receiver).atMost(presence)
	case call.Receiver().Is(ir.Deref) || t.typeOf(call.Receiver()).IsContainer():
		return all.join(receiver).atMost(selects)
	}
	return all.join(receiver).atMost(computed)
}

// findResult returns what a function's result owes to a parameter.
func (a *Analysis) findResult(param parameter) (all flow) {
	t := a.trace(param)
	if a.traced[param] = t; !t.f.Understood() {
		return flow{control: computed}
	}
	var replacing *ir.Instr
	for ret := range t.f.Entry().Returns() {
		value := t.of(ret)
		if test := t.guarding(ret, value.part); test != nil {
			replacing = test
		}
		all = all.join(value)
	}
	if replacing != nil && t.someReturnIsNotChosen() {
		all = all.limitedBy(replacing)
	}
	if len(t.tests) > 0 {
		all = all.join(flow{control: selects})
	}
	return all
}

func (t *trace) someReturnIsNotChosen() bool {
	return slices.ContainsFunc(slices.Collect(t.f.Entry().Returns()), func(ret *ir.Instr) bool { return t.of(ret).control < chosen })
}

// verdicts returns the tests of the argument that a validator makes or returns. One that only returns false lets nothing through.
func (t *trace) verdicts() []Check {
	checks, returns := t.tests, slices.Collect(t.f.Entry().Returns())
	mayAccept := slices.ContainsFunc(returns, func(ret *ir.Instr) bool { return !ret.Arg(0).IsZero() })
	for _, ret := range returns {
		if value := t.asCondition(ret.Arg(0)); value.control >= selects || !mayAccept {
			checks = append(checks, Check{Instr: ret, part: value.part})
		}
	}
	return checks
}

// asksSign reports whether a validator compares the argument with zero.
func (t *trace) asksSign() bool { return slices.ContainsFunc(t.f.Instrs, t.isSignTest) }

// guarding returns a test of some part of the argument that comes before an instruction and can keep it from running, or nil.
func (t *trace) guarding(n *ir.Instr, part string) *ir.Instr {
	if t.onward == nil && len(t.tests) > 0 {
		endsRound := func(b *ir.Block) bool { return b.Loop != nil && b.Loop.Last == b && len(b.Succs) == 1 }
		t.onward = dataflow.Memo(func(from *ir.Block) []bool { return t.f.Reachable(from, nil, nil) })
		t.inRound = dataflow.Memo(func(from *ir.Block) []bool { return t.f.Reachable(from, endsRound, nil) })
	}
	for _, test := range t.tests {
		if test.Instr.ID >= n.ID || !overlap(test.part, part) {
			continue
		}
		at := n.Block
		for at.Closure != nil && at.Closure != test.Instr.Block.Closure {
			at = at.Closure.Block
		}
		avoids := func(next *ir.Block) bool { return !t.inRound(next)[at.Index] }
		if from := test.Instr.Block; t.onward(from)[at.Index] && slices.ContainsFunc(from.Succs, avoids) {
			return test.Instr
		}
	}
	return nil
}
