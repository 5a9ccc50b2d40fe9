package blueprint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/reference"
)

// The C++ that nodes are lowered to.
const (
	flushCall  = "FlushNetDormancy"
	markMacro  = "MARK_PROPERTY_DIRTY_FROM_NAME"
	bindCall   = "AddDynamic"
	invokeCall = "Broadcast"
	spawnCall  = "SpawnActorDeferred"

	spawnNode      = "K2Node_SpawnActorFromClass"
	timerTargetPin = "FunctionName"
)

// run lowers what a node does, and returns its outcome, or nil. A node of unknown class can only use what is wired to it.
func (l *lowerer) run(u use) *ir.Instr {
	switch n := u.node; {
	case n.Kind == asset.Sequence:
		return nil
	case n.Kind == asset.Call && isOperator(n):
		return l.operate(u, n.Member.Name)
	case n.Kind == asset.Call && reference.AboutBlueprints().Containers[n.Member.Name] != "":
		return l.changeContainer(u)
	case n.Kind == asset.Call || n.Kind == asset.ParentCall || n.Kind == asset.Async:
		return l.call(u)
	case n.Kind == asset.Set:
		l.set(u)
		return nil
	case n.Kind == asset.BindDelegate:
		return l.useDelegate(u, bindCall, reference.Binds)
	case n.Kind == asset.CallDelegate:
		return l.useDelegate(u, invokeCall, reference.Invokes)
	case n.Class == spawnNode:
		return l.spawn(u)
	}
	pins := dataInputs(u.node)
	values := l.inputs(pins, u.frame)
	l.at(u, resultPin(u.node), pins...)
	outcome := l.opaque(values...)
	l.writeInPlace(u, outcome)
	return outcome
}

func (l *lowerer) engineCall(name string, receiver *ir.Path) *ir.Instr {
	call := &ir.Call{Name: name, Receiver: receiver, Effect: reference.LookupCall(name).Effect}
	if receiver.IsThis() {
		call.Class = l.class.symbol
	}
	return l.Emit(ir.Instr{Op: ir.OpCall, Call: call})
}

// set is a Set node with what the compiler puts around it: a flush for an actor's replicated variable, a mark for any
// replicated variable, and the notify of one that a Blueprint declares.
func (l *lowerer) set(u use) {
	pin := u.node.In(u.node.Member.Name)
	if inputs := dataInputs(u.node); pin == nil && len(inputs) > 0 {
		pin = inputs[0]
	}
	value := l.input(pin, u.frame)
	path, class := l.variableOf(u)
	field, object := path.LastField(), path.Parent
	l.at(u, nil, pin)
	if field.Replicated() && class.Is("AActor") {
		flush := l.engineCall(flushCall, object)
		flush.Call.Class, flush.Call.Discarded, flush.Call.Implicit = class, true, true
	}
	l.Assign(path, value).Class = class
	if !field.Replicated() {
		return
	}
	l.mark(object, field)
	if notify := field.Notify(); notify != nil && field.InBlueprint() {
		call := &ir.Call{Name: notify.Name, Callee: notify, Class: class, Receiver: object, Discarded: true, Implicit: true}
		l.Emit(ir.Instr{Op: ir.OpCall, Call: call})
	}
}

func (l *lowerer) mark(object *ir.Path, field *sym.Field) {
	call := &ir.Call{Name: markMacro, Macro: reference.LookupMacro(markMacro), Class: field.Class, Property: field, Implicit: true}
	l.Emit(ir.Instr{Op: ir.OpMark, Path: object, Call: call})
}

func isCounter(n *asset.Node) bool {
	return n.Kind == asset.Macro && slices.Contains(reference.AboutBlueprints().Counters, n.Member.Name)
}

// writeInPlace lowers the nodes that change a variable without a Set node, for which the compiler adds nothing.
func (l *lowerer) writeInPlace(u use, outcome *ir.Instr) {
	var target *ir.Path
	how, value := ir.Modify, outcome
	switch n := u.node; {
	case isCounter(n):
		target, how = l.reference(n.In("Value"), u.frame), ir.Accumulate
	case n.Class == "K2Node_VariableSetRef" || n.Class == "K2Node_AssignmentStatement":
		target = l.reference(cmp.Or(n.In("Target"), n.In("Variable")), u.frame)
		how, value = ir.Assign, l.input(n.In("Value"), u.frame)
	case n.Class == "K2Node_SetFieldsInStruct":
		target = l.reference(n.In("StructRef"), u.frame)
	case n.Class == "K2Node_StructMemberSet":
		target, _ = l.variableOf(u)
	}
	if target != nil {
		l.at(u, nil)
		l.Emit(ir.Instr{Op: ir.OpStore, Path: target, How: how, Args: []*ir.Instr{value}})
	}
}

var containerStores = map[reference.CallEffect]ir.How{
	reference.Adds: ir.Add, reference.AddsUnique: ir.AddUnique, reference.Removes: ir.Remove, reference.Resets: ir.Reset,
	reference.Resizes: ir.Resize, reference.Reorders: ir.Reorder, reference.Modifies: ir.Modify,
}

func (l *lowerer) changeContainer(u use) *ir.Instr {
	pins := dataInputs(u.node)
	if len(pins) == 0 {
		return nil
	}
	container, args := l.reference(pins[0], u.frame), l.inputs(pins[1:], u.frame)
	if container == nil {
		args = append(args, l.input(pins[0], u.frame))
	}
	if l.at(u, resultPin(u.node), pins[1:]...); container == nil {
		return l.opaque(args...)
	}
	name := reference.AboutBlueprints().Containers[u.node.Member.Name]
	call := &ir.Call{Name: name, Receiver: container, Effect: reference.LookupCall(name).Effect, Discarded: true}
	return l.Emit(ir.Instr{Op: ir.OpStore, Path: container, How: cmp.Or(containerStores[call.Effect], ir.Modify), Call: call, Args: args})
}

func (l *lowerer) call(u use) *ir.Instr {
	n := u.node
	call := &ir.Call{Discarded: !isPure(n) && !branchesOnResult(n), Qualified: n.Kind == asset.ParentCall}
	switch target := n.In(selfPin); {
	case call.Qualified:
		call.Receiver, call.Class, call.Scope = l.Func.This(), l.class.symbol.Parent, "Super"
	case n.Kind == asset.Async || target != nil && strings.HasPrefix(target.DefaultObject.Name, "Default__"):
		if call.Class = l.front.classOf(n.Member.Owner); call.Class != nil {
			call.Scope = call.Class.Name
		}
	default:
		call.Receiver, call.Class = l.targetOf(u, selfPin)
	}
	pins := l.resolve(n, call)
	args := l.inputs(pins, u.frame)
	if call.Callee == nil && slices.Contains(timersByName, n.Member.Name) {
		args = append(args, l.closureNamed(u, "Object", asset.Member{Name: l.input(n.In(timerTargetPin), u.frame).Constant()}))
	}
	call.Refs = make([]*ir.Path, len(pins))
	for i, pin := range pins {
		if pin != nil && pin.Type.Reference && args[i].Is(ir.OpLoad) {
			call.Refs[i] = args[i].Path
		}
	}
	l.at(u, resultPin(n), pins...)
	made := l.Emit(ir.Instr{Op: ir.OpCall, Call: call, Args: args})
	if call.Callee == nil && !isPure(n) {
		l.writeArguments(n, made, pins)
	}
	if !isPure(n) {
		l.markArguments(n, call, pins)
	}
	return made
}

// markArguments lowers the marks that the compiler puts after a call, for the replicated variables that it may change.
func (l *lowerer) markArguments(n *asset.Node, call *ir.Call, pins []*asset.Pin) {
	for i, variable := range call.Refs {
		if field := variable.LastField(); field.Replicated() && !isConstParam(n, pins[i]) {
			l.mark(variable.Parent, field)
		}
	}
}

func isConstParam(n *asset.Node, pin *asset.Pin) bool {
	return pin.Type.Const || n.Member.Owner.Name == reference.AboutBlueprints().ArrayLibrary
}

// resolve names a call's function, and returns the pins of its arguments in the order of its parameters. Some may be nil.
func (l *lowerer) resolve(n *asset.Node, call *ir.Call) (pins []*asset.Pin) {
	callee := l.front.findMethod(call.Class, n.Member)
	if callee == nil {
		call.Name = cmp.Or(reference.AboutBlueprints().Functions[n.Member.Name], strings.TrimPrefix(n.Member.Name, "K2_"))
		if effect := reference.LookupCall(call.Name).Effect; containerStores[effect] == ir.Assign {
			call.Effect = effect // otherwise it is only named like a container's method
		}
		return dataInputs(n)
	}
	if body := call.Class.Method(bodyName(callee.Declared())); call.Qualified && body != nil {
		callee = body
	}
	if call.Name, call.Callee = callee.Name, callee; !callee.HasThis() {
		call.Receiver = nil
	}
	for _, param := range callee.Params() {
		pins = append(pins, n.In(param.Name))
	}
	// Unnamed or renamed parameters still have their values computed.
	return append(pins, slices.DeleteFunc(dataInputs(n), func(p *asset.Pin) bool { return slices.Contains(pins, p) || !isWired(p) })...)
}

// writeArguments lowers what the engine's function does to the variables that it is given by reference.
func (l *lowerer) writeArguments(n *asset.Node, call *ir.Instr, pins []*asset.Pin) {
	for i, pin := range pins {
		target := call.Call.Ref(i)
		// Set Array Elem declares its array const, as all array functions do.
		if element := call.Call.Name == "Array_Set" && i == 0; element {
			target = target.Index(call.Arg(1))
		} else if target != nil && isConstParam(n, pin) {
			continue
		}
		if target != nil {
			out := l.Emit(ir.Instr{Op: ir.OpOut, Args: []*ir.Instr{call}})
			l.Emit(ir.Instr{Op: ir.OpStore, How: ir.Modify, Path: target, Args: []*ir.Instr{out}})
		}
	}
}

func (l *lowerer) spawn(u use) *ir.Instr {
	n := u.node
	pins := []*asset.Pin{n.In("Class"), n.In("SpawnTransform"), n.In("Owner")}
	pins = append(pins, slices.DeleteFunc(dataInputs(n), func(p *asset.Pin) bool { return slices.Contains(pins, p) || !isWired(p) })...)
	args := l.inputs(pins, u.frame)
	l.at(u, resultPin(n), pins...)
	return l.Emit(ir.Instr{Op: ir.OpCall, Call: &ir.Call{Name: spawnCall, Effect: reference.SpawnsActor}, Args: args})
}

func (l *lowerer) useDelegate(u use, name string, effect reference.CallEffect) *ir.Instr {
	delegate, _ := l.variableOf(u)
	pins := dataInputs(u.node)
	args := l.inputs(pins, u.frame)
	l.at(u, nil, pins...)
	return l.Emit(ir.Instr{Op: ir.OpCall, Call: &ir.Call{Name: name, Receiver: delegate, Effect: effect, Discarded: true}, Args: args})
}

// closure returns the delegate of an event or of a Create Event node.
func (l *lowerer) closure(u use) *ir.Instr { return l.closureNamed(u, selfPin, u.node.Member) }

func (l *lowerer) closureNamed(u use, objectPin string, m asset.Member) *ir.Instr {
	var class *sym.Class
	if pin := u.node.In(objectPin); pin != nil && len(pin.Links) > 0 {
		class = l.input(pin, u.frame).Type().Object()
	}
	m.Name = strings.Trim(m.Name, `"`)
	l.at(u, nil)
	if bound := l.front.findMethod(cmp.Or(class, l.class.symbol), m); bound != nil {
		return l.Bind(bound)
	}
	return l.opaque()
}
