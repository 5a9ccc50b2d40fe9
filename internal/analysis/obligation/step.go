package obligation

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/assume"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/config"
	"github.com/replint/replint/reference"
)

var (
	passes = dataflow.Step{}
	meets  = dataflow.Step{Stops: true}
)

func guessing(guess assume.Name) dataflow.Step {
	return dataflow.Step{Excuse: dataflow.Excuse{Level: dataflow.Assumed, Guess: guess}}
}

func doubting(why string) dataflow.Step {
	return dataflow.Step{Excuse: dataflow.Excuse{Level: dataflow.Unknown, Why: why}}
}

// The excuses of the hedges.
var (
	calleeMay     = dataflow.Excuse{Level: dataflow.Hedged, Why: "a callee does so on some of its paths only"}
	loopSkipped   = dataflow.Excuse{Level: dataflow.Hedged, Why: "the loop that does so may have nothing to do"}
	objectDropped = dataflow.Excuse{Level: dataflow.Hedged, Why: "the object is then taken out of a replicated list"}
)

func meetsIf(relation sameness, guess assume.Name) dataflow.Step {
	return [...]dataflow.Step{differ: passes, maybe: guessing(guess), same: meets}[relation]
}

// step says what an instruction does for a goal.
func (a *Analysis) step(n *ir.Instr, g goal) dataflow.Step {
	switch {
	case n.Op == ir.OpUnknown:
		return doubting("code on the way was not understood: " + n.Text)
	case n.Op == ir.OpClosure:
		return a.closureStep(n, g)
	case a.dropsObject(n, g):
		return dataflow.Step{Excuse: objectDropped, AfterChange: true}
	case n.Op == ir.OpStore && g.need == ItemMark && (n.How == ir.Remove || n.How == ir.Reset):
		return a.removalStep(n, g)
	case n.Op == ir.OpStore:
		return a.noteStep(n, g)
	}
	if direct := a.directStep(n, g); direct != passes {
		return direct
	}
	if n.Callee() != nil {
		return a.calleeStep(n, g)
	}
	return a.unresolvedStep(n, g)
}

// directStep is step for the engine's own ways to meet a goal, and those that the configuration lists.
func (a *Analysis) directStep(n *ir.Instr, g goal) dataflow.Step {
	switch effect := n.Effect(); {
	case g.need == PropertyMark:
		return a.propertyStep(n, g)
	case g.need.flushes():
		return a.flushStep(n, g)
	case effect != reference.MarksItem && (effect != reference.MarksArray || g.need != AnyMark):
		return passes
	case a.flushIntervenes(n, g):
		return doubting("a flush between the mark and a later change may use the mark up")
	}
	serializer := n.Receiver()
	if array := n.Call.Class.FastArray(); array != nil && array.Items != g.field {
		return passes
	} else if array == nil && n.Call.Class.IsObject() && g.owner.Is(ir.Field) { // the holder's method, such as MarkAbilitySpecDirty
		serializer = serializer.Select(g.owner.Name, g.owner.Field)
	}
	relation := a.compare(serializer, g.owner)
	if g.need != ItemMark || relation == differ {
		return meetsIf(relation, assume.SameObject)
	}
	return meetsIf(a.compareItem(n, g), assume.SameItem)
}

func (a *Analysis) propertyStep(n *ir.Instr, g goal) dataflow.Step {
	configured := func(f config.DirtyFunction) bool {
		return n.Call.Matches(f.Name) && (len(f.Properties) == 0 || slices.Contains(f.Properties, g.field.Name))
	}
	switch {
	case n.Op == ir.OpMark && n.Call.Property == g.field:
		return meetsIf(a.compare(n.Path, g.owner), assume.SameObject)
	case n.Op == ir.OpMark && n.Call.Property == nil: // of a property that is chosen at run time
		return meetsIf(min(a.compare(n.Path, g.owner), maybe), assume.SameObject)
	case n.Effect() == reference.ForcesCompare:
		return meetsIf(a.compare(n.Receiver(), g.owner), assume.SameObject)
	case slices.Contains(unregistering, n.Effect()):
		return a.unregisterStep(n, g)
	case slices.ContainsFunc(a.p.Config.DirtyFunctions(), configured):
		return meets
	case IsForeignMark(n, g.field):
		return guessing(assume.MacroMarks)
	}
	return passes
}

// IsForeignMark is the guess assume.MacroMarks.
func IsForeignMark(n *ir.Instr, property *sym.Field) bool {
	name := n.Called()
	if n.Op != ir.OpCall || n.Callee() != nil || n.Call.Macro != nil || !n.NamesField(property) {
		return false
	}
	return name == strings.ToUpper(name) && (strings.Contains(name, "DIRTY") || strings.Contains(name, "MARK"))
}

func (a *Analysis) flushStep(n *ir.Instr, g goal) dataflow.Step {
	switch effect := n.Effect(); {
	case effect != reference.Flushes && effect != reference.SetsDormancy:
		return passes
	case g.field.Class.Is("AActor"):
		return meetsIf(a.compare(n.Receiver(), g.owner), assume.SameObject)
	case g.owner.RootIs(ir.This) && n.Function().Class.Is("AActor") && n.Receiver().RootIs(ir.Variable):
		return passes // an actor's own part does not belong to an actor that it is handed
	case g.owner.RootIs(ir.This) && (n.Receiver().IsThis() || isPresent(n.Receiver().RootValue())):
		return meets
	}
	return guessing(assume.SameObject)
}

// compareItem says whether MarkItemDirty is given the goal's item.
func (a *Analysis) compareItem(mark *ir.Instr, g goal) sameness {
	marked := a.p.Place(mark.Call.Ref(0))
	if marked == nil {
		marked = mark.Func().Result(mark.Arg(0)) // what an engine function returns a reference to
	}
	switch marked = a.p.Place(marked); {
	case marked.IsPrivateCopy():
		return differ
	case g.item == nil:
		return maybe
	case equivalent(marked, g.item), visitsAll(mark, marked) && marked.Parent == g.item.Parent:
		return same
	case !g.named || !marked.Is(ir.Element) || !g.item.Is(ir.Element):
		return maybe
	case isGiven(marked.Value) && isGiven(g.item.Value), marked.Value.Op == ir.OpStore && marked.Value.How == ir.Add:
		return differ
	}
	// A mark that has an edit of its own is there for that edit.
	storesMarked := func(n *ir.Instr) bool { return n.Op == ir.OpStore && n.Path.StoredIn(marked) }
	if slices.ContainsFunc(mark.Func().Naming(g.field.Name), storesMarked) {
		return differ
	}
	return maybe
}

// visitsAll reports whether an instruction runs for every element of a container, and the path is the element of that round.
func visitsAll(n *ir.Instr, element *ir.Path) bool {
	loop := n.Block.Loop
	isLoopsElement := loop != nil && element.Is(ir.Element) && element.Value.Block == loop.Header
	return isLoopsElement && n.Block.Dominates(loop.Last) && !canBreak(loop)
}

func canBreak(loop *ir.Loop) bool {
	return slices.ContainsFunc(loop.Header.Func.Blocks[loop.Header.Index:loop.Last.Index+1], func(b *ir.Block) bool {
		leaves := slices.ContainsFunc(b.Succs, func(next *ir.Block) bool { return !loop.Holds(next) })
		return loop.Holds(b) && (b.Last().Is(ir.OpReturn) || leaves && !slices.Contains(loop.Tests, b.Last()))
	})
}

// targetsOnServer returns the bodies that a server may run during a call.
func targetsOnServer(call *ir.Instr) []*sym.Function {
	targets := program.Targets(call)
	if rpc := call.RPC(); rpc != nil && rpc.Direction != sym.ToClient && program.Remote(call) != nil {
		targets = []*sym.Function{program.Remote(call)} // on the server it runs at once
	}
	if len(targets) > 0 && len(targets[0].Variants()) > 0 {
		builds := buildsOf(call)
		if slices.ContainsFunc(targets, func(fn *sym.Function) bool { return fn.InBuilds(builds) }) {
			targets = slices.DeleteFunc(targets, func(fn *sym.Function) bool { return !fn.InBuilds(builds) })
		}
	}
	return targets
}

// throughCall returns the summary of one of a call's targets.
func (a *Analysis) throughCall(call *ir.Instr, target *sym.Function, g goal) through {
	if !a.markersOf(g).functions[target] || a.isOtherInstance(call, target, g) {
		return through{Outcome: dataflow.Outcome{Results: dataflow.AnyResult}}
	}
	f := a.p.Body(target)
	return a.through.Get(throughKey{f.Entry(), a.inCallee(g, call, f), a.givenBy(call)})
}

// calleeStep is step for a call of one of the project's functions.
func (a *Analysis) calleeStep(call *ir.Instr, g goal) dataflow.Step {
	targets := targetsOnServer(call)
	if len(targets) == 0 {
		return a.bodilessStep(call, g)
	}
	var all dataflow.Outcome
	someMeet, someMay := false, false
	for _, target := range targets {
		summary := a.throughCall(call, target, g)
		all, someMay = all.Or(summary.Outcome), someMay || summary.tries
		someMeet = someMeet || summary.takenToMeet()
	}
	switch {
	case !all.Escapes():
		return meets
	case g.need == ItemMark && !someMeet && a.removesInCallee(call, targets[0], g):
		return dataflow.Step{Excuse: guessing(assume.ItemGoes).Excuse, AfterChange: true}
	case all.Excuse.Level >= dataflow.Unknown:
		return dataflow.Step{Excuse: all.Excuse}
	case someMeet && len(targets[0].Variants()) > 0:
		return doubting("only some builds' definitions of " + targets[0].Symbol() + " do so")
	case someMeet:
		return guessing(assume.OverrideMarks)
	case someMay:
		return dataflow.Step{Excuse: calleeMay, Results: all.Results}
	}
	return passes
}

// isOtherInstance recognises a method of the owner's class that is called on another object, and is not given the owner.
func (a *Analysis) isOtherInstance(call *ir.Instr, target *sym.Function, g goal) bool {
	ofOwnersClass := target.Class.Derives(g.field.Class) && (!g.need.flushes() || target.Class.Is("AActor"))
	return ofOwnersClass && call.Receiver() != nil && a.compare(call.Receiver(), g.owner) == differ &&
		a.p.ToCallee(call, g.owner, a.p.Body(target)) == nil
}

// bodilessStep is step for a function that the project declares, and does not define.
func (a *Analysis) bodilessStep(call *ir.Instr, g goal) dataflow.Step {
	callee := call.Callee()
	related := callee.Class.Related(g.field.Class)
	if callee.Const || callee.Reflection() != nil {
		return passes
	}
	if !related || callee.Class.HasSources() || a.compare(call.Receiver(), g.owner) == differ {
		return passes
	}
	return doubting("the body of " + callee.Symbol() + " is out of sight")
}

// unresolvedStep is step for a call that is not the project's as far as can be told. It matters only if it could lead to a mark.
func (a *Analysis) unresolvedStep(call *ir.Instr, g goal) dataflow.Step {
	if held := program.Invoked(call); held.InProject() && a.markersOf(g).delegates[held] {
		for _, closure := range slices.Concat(a.p.Delegate(held).Closures, a.p.Handed(held)) {
			code := a.p.Code(closure)
			if code != nil && a.through.Get(throughKey{entry: code, goal: acrossDelegate(g, call.Func(), code.Func)}).tries {
				return guessing(assume.DelegateBound)
			}
		}
	}
	onUnknownType := call.Op == ir.OpCall && call.Receiver() != nil && call.Call.Class == nil && !invokesDelegate(call)
	if onUnknownType && call.Call.Discarded && a.markersOf(g).names[call.Called()] {
		return doubting(call.Called() + " is called on an object of unknown type")
	}
	return passes
}

// invokesDelegate tells the broadcast of a member, whose type an engine macro declares, from a method that is spelt alike.
func invokesDelegate(call *ir.Instr) bool {
	held := program.Invoked(call)
	return held.InProject() && !held.Type().IsPointer()
}

// closureStep is step for code that a timer or a task runs later.
func (a *Analysis) closureStep(closure *ir.Instr, g goal) dataflow.Step {
	if g.need == FlushFirst || !machines.Schedules(closure) || !a.markersOf(g).functions[closure.Function()] {
		return passes
	}
	code := a.p.Code(closure)
	if code == nil {
		return passes
	}
	if closure.Closure.Bound != nil {
		g = acrossDelegate(g, closure.Func(), code.Func)
	}
	if a.through.Get(throughKey{entry: code, goal: g}).takenToMeet() {
		return guessing(assume.DelegateBound)
	}
	return passes
}
