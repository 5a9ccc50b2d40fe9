package blueprint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/asset"
)

const (
	selfPin   = "self"
	returnPin = "ReturnValue"
)

// dataInputs returns a node's arguments, without its target.
func dataInputs(n *asset.Node) (inputs []*asset.Pin) {
	for _, p := range n.Pins {
		carriesIn := !p.Output && !p.IsExec() && !p.Orphaned
		if carriesIn && p.Whole == nil && p.Name != selfPin {
			inputs = append(inputs, p)
		}
	}
	return inputs
}

// resultPin returns the output that is a node's value, or nil.
func resultPin(n *asset.Node) *asset.Pin {
	i := slices.IndexFunc(n.Pins, func(p *asset.Pin) bool { return p.Output && !p.IsExec() && p.Whole == nil })
	if i < 0 {
		return nil
	}
	return cmp.Or(n.Out(returnPin), n.Pins[i])
}

func isPure(n *asset.Node) bool { return !slices.ContainsFunc(n.Pins, (*asset.Pin).IsExec) }

// sourceOf follows an input back through knots and tunnels: to the output that feeds it, or to an input with a default.
func (l *lowerer) sourceOf(input *asset.Pin, in *frame) (*asset.Pin, *frame) {
	for range mostSteps {
		if input == nil || len(input.Links) == 0 {
			return input, in
		}
		output := input.Links[0]
		switch n := output.Node; {
		case output.Whole != nil:
			return output, in
		case n.Kind == asset.Knot:
			input = n.In("InputPin")
		case n.Kind == asset.Tunnel && in != nil:
			input, in = in.node.In(output.Name), in.frame
		case l.enter(use{n, in}) != nil:
			in = l.enter(use{n, in})
			input = in.tunnel(output.Name, false)
		default:
			return output, in
		}
	}
	return nil, in
}

func (l *lowerer) hasRoom() bool {
	return l.problem == "" && l.depth < deepestNesting && len(l.Emitted()) < mostInstructions
}

// opaque makes a value of which nothing is known but that it is computed from some others, which may be nil.
func (l *lowerer) opaque(operands ...*ir.Instr) *ir.Instr {
	return l.Emit(ir.Instr{Op: ir.OpMake, Args: slices.DeleteFunc(operands, func(v *ir.Instr) bool { return v == nil })})
}

func (l *lowerer) inputs(pins []*asset.Pin, in *frame) []*ir.Instr {
	values := make([]*ir.Instr, len(pins))
	for i, pin := range pins {
		values[i] = l.input(pin, in)
	}
	return values
}

// input returns the value that arrives at a pin, which may be nil.
func (l *lowerer) input(pin *asset.Pin, in *frame) *ir.Instr {
	source, in := l.sourceOf(pin, in)
	if !l.hasRoom() {
		return l.Unknown(cmp.Or(l.problem, "its wires are nested past the limit of "+strconv.Itoa(deepestNesting)))
	}
	l.depth++
	defer func() { l.depth-- }()
	switch {
	case source == nil:
		return l.opaque()
	case source.Output:
		return l.output(source, in)
	case len(source.Parts) > 0:
		parts := l.inputs(source.Parts, in)
		l.at(use{source.Node, in}, source)
		return l.opaque(parts...)
	case !source.DefaultObject.IsZero():
		return l.Const(source.DefaultObject.Name)
	}
	return l.literal(*source.Type, source.Default)
}

// literal spells a default as C++ would.
func (l *lowerer) literal(t asset.Type, text string) *ir.Instr {
	switch category := t.Category; {
	case t.Container != asset.Single:
		return l.opaque()
	case category == "bool":
		return l.Const(strconv.FormatBool(strings.EqualFold(text, "true")))
	case category == "object" || category == "interface" || category == "class":
		return l.Const("nullptr")
	case slices.Contains([]string{"byte", "enum", "int", "int64", "float", "real"}, category):
		return l.Const(cmp.Or(strings.TrimRight(text[strings.LastIndexByte(text, ':')+1:], "-"), "0"))
	}
	return l.Const(strconv.Quote(text))
}

// output returns the value of a pin. A pure node is evaluated now; any other gives what it gave when it ran.
func (l *lowerer) output(pin *asset.Pin, in *frame) *ir.Instr {
	u, n := use{pin.Node, in}, pin.Node
	if path := l.storageOf(pin, in); path != nil {
		l.at(u, pin)
		return l.Load(path)
	}
	var outcome *ir.Instr
	switch param := l.paramAt(pin); {
	case pin.Whole != nil:
		outcome = l.output(pin.Whole, in)
	case param != nil:
		return l.Get(param)
	case pin.Name == "OutputDelegate":
		return l.closure(u)
	case isPure(n):
		if l.pure[u] == nil {
			l.pure[u] = l.evaluate(u)
		}
		outcome = l.pure[u]
	case l.results[u] != nil:
		l.at(u, pin)
		outcome = l.Get(l.results[u])
	}
	if outcome != nil && (pin == resultPin(n) || n.Kind == asset.Cast) {
		return outcome
	}
	if l.at(u, pin); outcome.Is(ir.OpCall) && pin.Whole == nil {
		return l.Emit(ir.Instr{Op: ir.OpOut, Args: []*ir.Instr{outcome}})
	}
	return l.opaque(outcome)
}

// paramAt returns the parameter that an output of the function's entry, or of a Get node, stands for, or nil.
func (l *lowerer) paramAt(pin *asset.Pin) *ir.Var {
	isLocal := pin.Node.Kind == asset.Get && pin.Node.Member.Scope != ""
	if v := l.named[strings.ToLower(pin.Name)]; v != nil && v.Param >= 0 && (pin.Node == l.entry || isLocal) {
		return v
	}
	return nil
}

// remember keeps what a node gave, which may be nil, for the wires that lead from it.
func (l *lowerer) remember(u use, outcome *ir.Instr) *ir.Instr {
	switch {
	case outcome == nil || !slices.ContainsFunc(u.node.Pins, func(p *asset.Pin) bool { return p.Output && !p.IsExec() && isWired(p) }):
	case l.results[u] == nil:
		l.results[u] = &ir.Var{Param: -1}
		l.Declare(l.results[u], outcome)
	default:
		l.Set(l.results[u], outcome)
	}
	return outcome
}

func isWired(p *asset.Pin) bool { return len(p.Links)+len(p.Parts) > 0 }

// evaluate lowers a pure node.
func (l *lowerer) evaluate(u use) *ir.Instr {
	switch n := u.node; {
	case n.Kind == asset.Self:
		l.at(u, nil)
		return l.Emit(ir.Instr{Op: ir.OpAddr, Path: l.Func.This()})
	case n.Kind == asset.Cast:
		return l.convert(u)
	case n.Class == "K2Node_EnumEquality":
		return l.operate(u, "EqualEqual_")
	case n.Class == "K2Node_EnumInequality":
		return l.operate(u, "NotEqual_")
	}
	return l.run(u)
}

// operators are the prefixes of the engine's functions for them. A comparison may swap its operands, and negate.
var operators = map[string]struct {
	ir.Operator
	swapped, negated bool
}{
	"EqualEqual": {Operator: ir.Equal}, "NotEqual": {ir.Equal, false, true}, "Less": {Operator: ir.Less},
	"Greater": {ir.Less, true, false}, "LessEqual": {ir.Less, true, true}, "GreaterEqual": {ir.Less, false, true},
	"Add": {Operator: ir.Plus}, "Subtract": {Operator: ir.Minus}, "Multiply": {Operator: ir.Times}, "Divide": {Operator: ir.Divide},
	"Not": {Operator: ir.Not},
}

func isOperator(n *asset.Node) bool {
	prefix, _, typed := strings.Cut(n.Member.Name, "_")
	_, known := operators[prefix]
	return typed && known && strings.HasPrefix(n.Member.Owner.Name, "Kismet") && isPure(n)
}

func (l *lowerer) operate(u use, function string) *ir.Instr {
	prefix, _, _ := strings.Cut(function, "_")
	operator := operators[prefix]
	pins := slices.DeleteFunc(dataInputs(u.node), func(p *asset.Pin) bool { return p.Hidden && !isWired(p) })
	operands := l.inputs(pins, u.frame)
	l.at(u, resultPin(u.node), pins...)
	if unary := operator.Operator == ir.Not; unary && len(operands) != 1 || !unary && len(operands) != 2 {
		return l.opaque(operands...)
	}
	if operator.swapped {
		slices.Reverse(operands)
	}
	result := l.Apply(operator.Operator, operands...)
	if operator.negated {
		return l.Apply(ir.Not, result)
	}
	return result
}

func (l *lowerer) convert(u use) *ir.Instr {
	object := l.input(cmp.Or(u.node.In("Object"), u.node.In("Class")), u.frame)
	l.at(u, resultPin(u.node))
	name := l.typeOf(resultPin(u.node)).Pointee().Name
	return l.Emit(ir.Instr{Op: ir.OpConvert, Text: name, Nullable: true, Args: []*ir.Instr{object}})
}

// read loads the variable of a Get node.
func (l *lowerer) read(u use) *ir.Instr {
	path, class := l.variableOf(u)
	l.at(u, resultPin(u.node))
	return l.Emit(ir.Instr{Op: ir.OpLoad, Path: path, Class: class})
}

// reference returns the storage that an input is wired to, or nil if it is given a value.
func (l *lowerer) reference(input *asset.Pin, in *frame) *ir.Path {
	source, in := l.sourceOf(input, in)
	if source == nil || !source.Output || !l.hasRoom() {
		return nil
	}
	l.depth++
	defer func() { l.depth-- }()
	return l.storageOf(source, in)
}

// storageOf returns the variable, or the part of one, that an output is, or nil.
func (l *lowerer) storageOf(pin *asset.Pin, in *frame) *ir.Path {
	u, n := use{pin.Node, in}, pin.Node
	switch param := l.paramAt(pin); {
	case pin.Whole != nil:
		name := strings.TrimPrefix(pin.Name, pin.Whole.Name+"_")
		return l.storageOf(pin.Whole, in).Select(name, l.typeOf(pin.Whole).Class.Field(name))
	case param != nil && param.Type.Ref:
		return l.Func.Variable(param)
	case param != nil:
		return nil
	case n.Kind == asset.Get && isPure(n), n.Kind == asset.Set:
		path, _ := l.variableOf(u)
		return path
	case n.Class == "K2Node_TemporaryVariable":
		if l.temporaries[u] == nil {
			l.temporaries[u] = &ir.Var{Name: "Local", Type: l.typeOf(pin), Param: -1}
		}
		return l.Func.Variable(l.temporaries[u])
	case n.Class == "K2Node_GetArrayItem" && pin.Type.Reference:
		if array := l.reference(n.In("Array"), in); array != nil {
			return array.Index(l.input(n.In("Dimension 1"), in))
		}
	}
	return nil
}

// variableOf returns the variable that a node names, and the class of its object.
func (l *lowerer) variableOf(u use) (*ir.Path, *sym.Class) {
	member := u.node.Member
	if member.Scope != "" {
		name := strings.ToLower(member.Name)
		if v := l.named[name]; v == nil || v.Param >= 0 && !v.Type.Ref {
			l.named[name] = &ir.Var{Name: member.Name, Param: -1}
		}
		return l.Func.Variable(l.named[name]), nil
	}
	object, class := l.targetOf(u, selfPin)
	if field := l.front.findField(class, member); field != nil {
		return object.Select(field.Name, field), class
	}
	return object.Select(member.Name, nil), class
}

// targetOf returns the object on a pin, which is the running one unless the pin says otherwise, and its class.
func (l *lowerer) targetOf(u use, pinName string) (*ir.Path, *sym.Class) {
	pin, named := u.node.In(pinName), l.front.classOf(u.node.Member.Owner)
	if pin == nil || len(pin.Links) == 0 && pin.DefaultObject.IsZero() {
		if own := l.class.symbol; named == nil && !u.node.Member.Owner.IsNative() || u.node.Member.Self || own.Derives(named) {
			return l.Func.This(), own
		}
		return l.Func.This(), named
	}
	pointer := l.input(pin, u.frame)
	class := pointer.Type().Object()
	if pointer.Op == ir.OpConst {
		l.at(u, pin)
		pointer = l.opaque()
	}
	if class == nil || named != nil && !class.Derives(named) {
		class = named
	}
	return pointer.Target(), class
}
