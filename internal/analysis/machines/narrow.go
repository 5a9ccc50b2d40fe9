package machines

import (
	"maps"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// outcomes is where a value can be true, and where it can be false.
type outcomes reference.MachineTest

var anyOutcome = outcomes{all, all}

func (o outcomes) of(truth bool) Machines {
	if truth {
		return o.True
	}
	return o.False
}

func (o outcomes) or(other outcomes) outcomes {
	return outcomes{o.True | other.True, o.False | other.False}
}

func (o outcomes) within(m Machines) outcomes { return outcomes{o.True & m, o.False & m} }

// subject is a function or a flag. Each may depend on the other.
type subject struct {
	f    *ir.Func
	flag *sym.Field
}

// narrowing is what machine tests say about a subject. Nil says nothing, which is where a recursive one starts from.
type narrowing struct {
	result   outcomes   // of a flag, or of a function that returns a bool or a pointer
	passes   []Machines // by block
	branches []outcomes // by block
	phis     map[*ir.Instr]outcomes
}

func (w *narrowing) equal(other *narrowing) bool {
	if w == nil || other == nil {
		return w == other
	}
	sameBlocks := slices.Equal(w.passes, other.passes) && slices.Equal(w.branches, other.branches)
	return sameBlocks && w.result == other.result && maps.Equal(w.phis, other.phis)
}

func (a *Analysis) narrowed(f *ir.Func) *narrowing { return a.narrowings.Get(subject{f: f}) }

func (a *Analysis) resultOf(s subject) outcomes {
	if w := a.narrowings.Get(s); w != nil {
		return w.result
	}
	return anyOutcome
}

// Passes returns the machines that can get to an instruction once they run its function.
func (a *Analysis) Passes(n *ir.Instr) Machines { return a.PassesBlock(n.Block) }

// PassesBlock is Passes for a block.
func (a *Analysis) PassesBlock(b *ir.Block) Machines { return a.narrowed(b.Func).passes[b.Index] }

// Admits returns the machines on which a branch can have an outcome.
func (a *Analysis) Admits(e ir.Edge) Machines {
	return a.narrowed(e.If.Func()).branches[e.If.Block.Index].of(e.Holds)
}

// Test returns where a value can be true and false, and whether that depends on the machine at all.
func (a *Analysis) Test(cond *ir.Instr) (reference.MachineTest, bool) {
	found := anyOutcome
	if cond != nil && cond.Block != nil {
		found = a.evaluate(cond, a.narrowed(cond.Func()))
	}
	return reference.MachineTest(found), found != anyOutcome
}

func (a *Analysis) narrow(s subject) *narrowing {
	outer := a.recording
	defer func() { a.recording = outer }()
	if a.recording = nil; s.flag != nil {
		return &narrowing{result: a.flagOutcomes(s.flag)}
	}
	return a.replayOrPropagate(s.f)
}

// propagate takes each machine through a function as a conditional constant. Whatever it needs from an analysis goes through ask.
func (a *Analysis) propagate(f *ir.Func) *narrowing {
	size := len(f.Blocks)
	w := &narrowing{passes: make([]Machines, size), branches: make([]outcomes, size), phis: map[*ir.Instr]outcomes{}}
	loops := slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return b.Loop != nil })
	for again := true; again; {
		again = false
		for _, b := range f.Blocks {
			again = a.narrowBlock(b, w) && loops || again
		}
	}
	w.result = a.returned(f, w)
	return w
}

func (a *Analysis) narrowBlock(b *ir.Block, w *narrowing) (changed bool) {
	passes := w.passes[b.Index]
	if b.Index == 0 {
		passes = all
	} else if b.Entry() == b {
		passes = w.passes[b.Closure.Block.Index]
	}
	for _, pred := range b.Preds {
		passes |= w.along(pred, b)
	}
	changed, w.passes[b.Index] = passes != w.passes[b.Index], passes
	for _, n := range b.Instrs {
		if n.Op != ir.OpPhi {
			break
		}
		joined := w.phis[n].or(a.join(n, w))
		changed, w.phis[n] = changed || joined != w.phis[n], joined
	}
	if b.Last().Is(ir.OpIf) {
		w.branches[b.Index] = a.branch(b.Last(), w)
	}
	return changed
}

// along returns the machines that go from a block to one of its successors.
func (w *narrowing) along(from, to *ir.Block) Machines {
	if !from.Last().Is(ir.OpIf) {
		return w.passes[from.Index]
	}
	return w.passes[from.Index] & w.branches[from.Index].of(from.Succs[0] == to)
}

// branch gives the null outcome in "Owner && !Owner->HasAuthority()" the machines of the outcome that it joins.
// See assume.FormalNullTest.
func (a *Analysis) branch(n *ir.Instr, w *narrowing) outcomes {
	found := a.evaluate(n.Args[0], w)
	if op := n.Args[0].Op; op != ir.OpCall && op != ir.OpBinary { // a variable's type may say more than that of its value
		found.True &= existsAs(n.Type(), n.Args[0])
	}
	next, null := n.Block.Succs[0], n.Block.Succs[1]
	if i := slices.Index(next.Succs, null); i >= 0 && next.Last().Is(ir.OpIf) && protectsUse(n) {
		found.False &= a.branch(next.Last(), w).of(i == 0)
	}
	return found
}

// protectsUse reports whether a branch tests a pointer that is then dereferenced at once.
func protectsUse(branch *ir.Instr) bool {
	next := branch.Block.Succs[0]
	return len(next.Preds) == 1 && next.Index > branch.Block.Index && slices.ContainsFunc(next.Instrs, func(n *ir.Instr) bool {
		return n.Op == ir.OpUse && n.Args[0].Target().Alike(branch.Args[0].Target())
	})
}

func (a *Analysis) join(phi *ir.Instr, w *narrowing) (joined outcomes) {
	for i, arg := range phi.Args {
		pred := phi.Block.Preds[i]
		arriving := w.along(pred, phi.Block)
		if truth, known := arg.Truth(); known && len(phi.Args) == 2 && isBypass(pred) {
			arriving &= w.bypassing(pred, a.evaluate(phi.Args[1-i], w).of(truth))
		}
		if arriving != 0 {
			joined = joined.or(a.evaluate(arg, w).within(arriving))
		}
	}
	return joined
}

// isBypass reports whether a block only carries the constant result of a condition that was cut short.
func isBypass(b *ir.Block) bool { return len(b.Instrs) == 0 && len(b.Preds) > 0 }

// bypassing is what branch does, for "Owner && Owner->HasAuthority()" as a value.
func (w *narrowing) bypassing(bypass *ir.Block, agreeing Machines) (machines Machines) {
	for _, pred := range bypass.Preds {
		arriving := w.along(pred, bypass)
		if pred.Last().Is(ir.OpIf) && pred.Succs[1] == bypass && protectsUse(pred.Last()) {
			arriving &= agreeing
		}
		machines |= arriving
	}
	return machines
}

// evaluate returns the outcomes of a value, given what is known of its function.
func (a *Analysis) evaluate(v *ir.Instr, w *narrowing) outcomes {
	if truth, known := v.Truth(); known && truth {
		return outcomes{True: all}
	} else if known {
		return outcomes{False: all}
	}
	if test, direct := a.directTest(v); direct {
		if a.TestsOwnAuthority(v) && (isInConstruction(v) || ask(a, (*Analysis).isEachMachinesOwn, v.Function().Class)) {
			return outcomes{withClients(test.True), withClients(test.False)}
		}
		return test
	}
	found := anyOutcome
	switch held := Origin(v); {
	case v.Operator == ir.Not:
		found = a.evaluate(v.Args[0], w)
		return outcomes{found.False, found.True}
	case v.Op == ir.OpConvert:
		found.True = a.evaluate(v.Args[0], w).True
	case held != v && held.Op != ir.OpConst:
		found = a.evaluate(held, w)
	case v.Op == ir.OpPhi && w != nil:
		absent := all &^ w.passes[v.Block.Index] // of which the phi says nothing
		found = w.phis[v].or(outcomes{absent, absent})
	case v.IsCallbackRound():
		found.True = ask(a, (*Analysis).callingBack, v.Args[0])
	case isPredicateCall(v):
		found = a.callOutcomes(v)
	case v.Callee() != nil && a.givesPointerByMachine(v.Callee()):
		found.True = a.callOutcomes(v).True // any machine may get null for other reasons
	case v.Op == ir.OpLoad && a.flags(v.Path.Field):
		found = ask(a, (*Analysis).resultOf, subject{flag: v.Path.Field})
	}
	if v.Op != ir.OpBinary {
		found.True &= ExistsOn(v)
	}
	return found
}

func isInConstruction(n *ir.Instr) bool { return n.Function().IsConstructor() && !n.InClosure() }

// isEachMachinesOwn reports whether an actor is made by whichever machine has it, as a HUD or a gameplay cue is.
func (a *Analysis) isEachMachinesOwn(class *sym.Class) bool {
	engine := class.EngineBase()
	return a.setting.NeverReplicates(class) || engine != nil && engine.Presence == reference.PresenceLocal && !a.setting.MeantToReplicate(class)
}

// withClients is for an actor that is being constructed or does not replicate, and so has authority on whichever machine made it.
func withClients(machines Machines) Machines {
	if machines&reference.Servers != 0 {
		return all
	}
	return machines
}

func isPredicateCall(v *ir.Instr) bool { return v.Callee() != nil && returnsBool(v.Callee()) }

func returnsBool(fn *sym.Function) bool { return fn.Result().Name == "bool" }

// givesPointerByMachine reports whether a function returns a pointer and has a machine test that may make it null.
func (a *Analysis) givesPointerByMachine(fn *sym.Function) bool {
	return !fn.InBlueprint() && fn.Result().IsPointer() && a.MentionsMachineTest(fn)
}

func (a *Analysis) callOutcomes(call *ir.Instr) (found outcomes) {
	targets := program.Targets(call)
	if len(targets) == 0 {
		return anyOutcome
	}
	for _, fn := range targets {
		mayGetFlag := returnsBool(fn) && fn.HasThis() && len(fn.Params()) == 0
		if !mayGetFlag && !a.MentionsMachineTest(fn) || fn.Reflection().Has("BlueprintNativeEvent") {
			return anyOutcome
		}
		if found = found.or(ask(a, (*Analysis).resultOf, subject{f: a.p.Body(fn)})); found == anyOutcome {
			break
		}
	}
	return found
}

// returned summarises a predicate, or where a pointer can be null. One that always gives the same constant is a placeholder, and says nothing about machines.
func (a *Analysis) returned(f *ir.Func, w *narrowing) (found outcomes) {
	if !returnsBool(f.Function) && !a.givesPointerByMachine(f.Function) || !f.Understood() {
		return anyOutcome
	}
	var spelt outcomes
	for n := range f.Entry().Returns() {
		if v := n.Arg(0); v != nil && (v.Op != ir.OpConst || !lacksWorld(n)) {
			value := a.evaluate(v, w)
			if found = found.or(value.within(w.passes[n.Block.Index])); v.Op != ir.OpConst {
				value = anyOutcome
			}
			spelt = spelt.or(value)
		}
	}
	if spelt != anyOutcome {
		return anyOutcome
	}
	return found
}

// lacksWorld reports whether an instruction runs only where there is no world, and so no game.
// See assume.FormalNullTest.
func lacksWorld(n *ir.Instr) bool {
	for guard := range n.Guards() {
		if findsNoWorld(guard) {
			return true
		}
	}
	return len(n.Block.Preds) > 0 && !slices.ContainsFunc(n.Block.Preds, func(pred *ir.Block) bool {
		return !pred.Last().Is(ir.OpIf) || !findsNoWorld(ir.Edge{If: pred.Last(), Holds: pred.Succs[0] == n.Block})
	})
}

func findsNoWorld(e ir.Edge) bool {
	tested := Origin(e.Cond())
	isOwn := tested.Receiver().IsThis() || tested.Called() == "" && tested.Source().Local() == nil
	return !e.Holds && isOwn && slices.Contains(reference.AboutMachines().Worlds, nameOf(tested))
}
