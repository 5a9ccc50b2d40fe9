package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

func (w *walk) store(f *frame, n *ir.Instr) {
	at, result := f.place(n.Path), f.fresh(n)
	f.values[n.ID] = result
	e := effect{kind: writes, instr: n, how: n.How}
	var element *term
	switch {
	case n.Call == nil:
	case isAdded(result):
		element, f.grown[at] = result, result
	case n.How == ir.Remove:
		element, e.removed = f.removedElement(n, at), result
		fallthrough
	default:
		delete(f.grown, at)
	}
	content := f.value(n.Stored())
	if n.How == ir.Assign {
		content = f.value(n.Arg(0))
	}
	if content == nil {
		content = f.tuple(result)
	}
	if n.How == ir.Reset || isAdded(result) {
		f.learn(f.length(content), n.How != ir.Reset)
	}
	w.write(f, e, at, content, element)
}

// handOut changes what the line under test returns a reference or a pointer to.
func (w *walk) handOut(f *frame, n *ir.Instr) {
	at := f.place(n.Path)
	if at == nil {
		at = f.value(n.Arg(0)).Target()
	}
	if at != nil {
		w.assumptions.add("The caller changes " + at.String() + " through the reference.")
		w.write(f, effect{kind: writes, instr: n, how: ir.Modify}, at, f.fresh(n), nil)
	}
}

// write changes a place, and completes the effect if the model holds it. Element is the one added or removed, or nil.
func (w *walk) write(f *frame, e effect, at *place, content, element *term) {
	e.at, e.changes = at, f.write(at, content)
	for step := at; step != nil; step = step.Parent {
		if step.Is(ir.Element) {
			f.learn(f.query(reference.YieldsIndexValidity, f.shape(step.Parent), step.Value), true)
		}
	}
	var tracked bool
	if e.slot, tracked = w.locate(at); !tracked {
		e.slot, tracked = w.localState(at, e.how)
	}
	if !tracked {
		return
	}
	if e.property.local && w.kind == deliverTwice {
		switch old := e.changes[0].before; {
		case e.how == ir.Accumulate && subtractsParameter(content, old):
			e.how = ir.Assign // Total += New - Old comes to the same however often it runs
		case e.how == ir.Assign && e.instr != w.goal() && content.DependsOn(func(v *term) bool { return v == old }):
			if content != old {
				w.assumptions.add(fmt.Sprintf("%s, which works out %s from itself, leaves it as it is.", e.instr.Span().Brief(), at))
			}
			return
		}
	}
	if e.element == nil && e.property.grows() && !e.partial {
		e.element = element
	} else if e.element != nil && e.how != ir.Assign && e.field == "" {
		e.partial = true
	}
	if e.how == ir.Assign && e.instr.How == ir.Assign {
		e.value = shortConstant(content)
		e.derived = w.serverFirst && content.Op != ir.OpConst && content.DependsOn(func(v *term) bool { return v == e.changes[0].before })
	}
	if w.storesSubobject && e.instr == w.goal() {
		e.subobject = f.objectIn(e.instr, storedOperand(e.instr))
	}
	w.effects = append(w.effects, e)
}

// storedOperand returns the position of the object among the operands of a store, which may also be given a key or an index.
func storedOperand(n *ir.Instr) int {
	for i := len(n.Args) - 1; i > 0; i-- {
		if n.ArgType(i).Object().IsObject() {
			return i
		}
	}
	return 0
}

// removedElement returns the identity of the element that a container's method removes, or nil if it is unknown.
func (f *frame) removedElement(n *ir.Instr, container *place) *term {
	if named := f.place(n.Call.Ref(0)); named != container && named.StoredIn(container) {
		return named.Prefix(container.Depth + 1).Value
	}
	if strings.HasPrefix(n.Call.Name, "RemoveAt") && len(n.Args) > 0 {
		return f.element(container, f.value(n.Args[0]))
	}
	if len(n.Args) == 0 {
		return f.grown[container]
	}
	return nil
}

// shown returns the value of a write as the model will hold it. For an accumulation that is what follows the old value.
func shown(n *ir.Instr) string {
	v := n.Stored()
	switch {
	case n.Op != ir.OpStore:
	case n.How == ir.Accumulate && v.Is(ir.OpBinary) && v.Site == n.Site && v.Args[1].Op == ir.OpConst:
		return v.Operator.String() + v.Args[1].Text
	case n.How == ir.Accumulate && v.Is(ir.OpBinary) && v.Site == n.Site:
		return v.Operator.String() + shortOperand(n)
	case n.How == ir.Accumulate:
		return "+change"
	case n.How == ir.Assign || n.How == ir.Add || n.How == ir.AddUnique:
		return shortOperand(n)
	}
	return "changed"
}

// shortConstant returns a constant without its scope, or "" for another value or a long one.
func shortConstant(v *term) string {
	const longestShown = 28
	if text := v.Constant(); len(text[strings.LastIndexByte(text, ':')+1:]) <= longestShown && !strings.Contains(text, `"`) {
		return text[strings.LastIndexByte(text, ':')+1:]
	}
	return ""
}

func shortOperand(n *ir.Instr) string {
	const longestShown = 20
	if operand := spell(n, 0); len(operand) <= longestShown && !isMarked(n) {
		return operand
	}
	return "new"
}

// isMarked reports whether a store is the first half of a macro that assigns and marks, whose first operand is a class.
func isMarked(store *ir.Instr) bool {
	rest := store.Func().Instrs[store.ID+1:]
	return len(rest) > 0 && rest[0].Op == ir.OpMark && rest[0].Site == store.Site && !rest[0].Call.Implicit
}

// spell returns an operand as the code has it.
func spell(n *ir.Instr, i int) string {
	const longestValue = 48
	if code := n.ArgCode(i); code != "" {
		return excerpt(code, longestValue)
	}
	return "new"
}

// subtractsParameter reports whether a value takes an argument of the run away, on the way from an older value.
func subtractsParameter(v, old *term) bool {
	isParameter := func(part *term) bool { return part.Path.RootVar() != nil && part.Path.RootVar().Param >= 0 }
	subtracts := func(part *term) bool { return part.Operator == ir.Minus && part.Args[1].DependsOn(isParameter) }
	return subtracts(v) || slices.ContainsFunc(v.Args, func(operand *term) bool { return operand != old && operand.DependsOn(subtracts) })
}

// localState returns the slot for a member that each machine keeps to itself, if the experiment watches those.
func (w *walk) localState(p *place, how ir.How) (slot, bool) {
	if !w.watchesLocals() || !isOwnState(p) {
		return slot{}, false
	}
	kind := sim.Single
	if how >= ir.Add && how <= ir.Resize || p.LastField().Type().IsContainer() {
		kind = sim.Array
	}
	return w.localSlot(p.String(), kind), true
}

// isOwnState reports whether a path leads from the object, or from a part of it such as GetCharacterMovement().
func isOwnState(p *ir.Path) bool {
	return (p.RootIs(ir.This) || p.RootValue().Receiver().IsThis() && !creates(p.RootValue())) && p.Depth > 0
}

func (x *experiment) localSlot(name string, kind sim.PropertyKind) slot {
	return slot{object: objectAt(x.this(), nil), property: property{name: name, kind: kind, local: true}}
}

// localEffect counts a binding, an actor or a widget as an element of a list that each machine keeps to itself.
func (w *walk) localEffect(f *frame, n *ir.Instr) {
	const made = "objects made"
	receiver := f.place(n.Receiver())
	name, how, value := "bindings of "+receiver.String(), ir.Add, "handler"
	switch n.Effect() {
	case reference.Binds:
		if creates(receiver.RootValue()) {
			return // each run binds to an object of its own
		}
	case reference.BindsOnce:
		how = ir.AddUnique
	case reference.Unbinds:
		how = ir.Reset
	case reference.SpawnsActor:
		name, value = made, "actor"
	case reference.CreatesWidget:
		name, value = made, "widget"
	case reference.Destroys:
		name, how = made, ir.Remove
	default:
		return
	}
	w.effects = append(w.effects, effect{kind: writes, instr: n, slot: w.localSlot(name, sim.Array), how: how, value: value})
}
