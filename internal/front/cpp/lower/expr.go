package lower

import (
	"strings"
	"unicode"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// operand is the result of an expression: a value, storage that has not been read, or both.
type operand struct {
	value *ir.Instr
	path  *ir.Path
	class *sym.Class // in which the last field of path was looked up
}

// load returns an operand's value.
func (l *lowerer) load(syntax cppparse.Node, o operand) *ir.Instr {
	if o.value != nil {
		return o.value
	}
	return l.emit(syntax, ir.Instr{Op: ir.OpLoad, Path: o.path, Class: o.class})
}

// storage returns where an operand is. A value is a temporary.
func (l *lowerer) storage(o operand) *ir.Path {
	if o.path != nil || o.value == nil {
		return o.path
	}
	return l.Func.Result(o.value)
}

// value lowers an expression that is read.
func (l *lowerer) value(e cppparse.Expr) *ir.Instr {
	if choice, ok := cppparse.Unparen(e).(*cppparse.Ternary); ok {
		v := l.choose(e, choice.Cond, func() *ir.Instr { return l.value(choice.Then) }, func() *ir.Instr { return l.value(choice.Else) })
		l.operands[e.ID()] = operand{value: v}
		return v
	}
	return l.load(e, l.eval(e))
}

// unbraced returns the one item of a list that only initialises a type with it, as in "Ammo(3)", and otherwise e.
func (l *lowerer) unbraced(e cppparse.Expr, t sym.Type) cppparse.Expr {
	list, ok := e.(*cppparse.List)
	if !ok || len(list.Items) != 1 || list.Type.Name != "" || list.Fields[0] != "" {
		return e
	}
	name, _ := list.Items[0].(*cppparse.Name)
	if isScalar(t) || t.Ref || t.Name == "" {
		return list.Items[0]
	}
	if t.Name == l.info.TypeOf(list.Items[0]).Name || name != nil && name.Scope == t.Name {
		return list.Items[0]
	}
	return e
}

// isScalar reports whether a type is a pointer or one of the language's numbers, whose names alone start in lower case.
func isScalar(t sym.Type) bool { return t.IsPointer() || t.Name != "" && t.Name[0] >= 'a' }

// converted is value for an expression that initialises something of a type.
func (l *lowerer) converted(e cppparse.Expr, t sym.Type) *ir.Instr {
	if list, ok := e.(*cppparse.List); ok && len(list.Items) == 0 && isScalar(t) {
		return l.Const("0")
	}
	if list, ok := l.unbraced(e, t).(*cppparse.List); ok {
		return l.construct(list, t)
	}
	if t.Pointers > 0 {
		return l.pointer(l.unbraced(e, t))
	}
	return l.value(l.unbraced(e, t))
}

// eval lowers an expression without reading the storage that it names.
func (l *lowerer) eval(e cppparse.Expr) operand {
	if e == nil {
		return operand{value: l.opaque(l.stmt)}
	}
	var o operand
	if tested, holds := l.truthOf(e); tested != nil {
		o.value = l.truthValue(e, tested, holds)
	} else {
		o = l.evalKind(e)
	}
	l.operands[e.ID()] = o
	return o
}

func (l *lowerer) evalKind(e cppparse.Expr) operand {
	switch e := e.(type) {
	case *cppparse.Name:
		return l.name(e)
	case *cppparse.This:
		return operand{value: l.emit(e, ir.Instr{Op: ir.OpAddr, Path: l.Func.This()})}
	case *cppparse.Literal:
		return operand{value: l.Const(e.Text)}
	case *cppparse.Paren:
		return l.eval(e.X)
	case *cppparse.Cast:
		if e.Type.Pointers > 0 {
			return operand{value: l.convert(e, l.value(e.X), e.Type.Name, false)}
		}
		return l.eval(e.X)
	case *cppparse.Member:
		return operand{path: l.object(e).Select(e.Name, l.info.Field(e)), class: l.info.Receiver(e)}
	case *cppparse.Index:
		return l.element(e)
	case *cppparse.Unary:
		return l.unary(e)
	case *cppparse.Binary:
		return l.binary(e)
	case *cppparse.Assign:
		return l.assign(e)
	case *cppparse.Ternary:
		address := func(arm cppparse.Expr) func() *ir.Instr {
			return func() *ir.Instr { return l.emit(arm, ir.Instr{Op: ir.OpAddr, Path: l.storage(l.eval(arm))}) }
		}
		return operand{path: l.choose(e, e.Cond, address(e.Then), address(e.Else)).Target()}
	case *cppparse.Call:
		return l.call(e)
	case *cppparse.Lambda:
		return operand{value: l.closure(e)}
	default:
		return operand{value: l.composite(e)}
	}
}

func (l *lowerer) composite(e cppparse.Expr) *ir.Instr {
	if list, ok := e.(*cppparse.List); ok {
		return l.construct(list, l.info.TypeOf(e))
	}
	var operands []*ir.Instr
	cppparse.Children(e, func(child cppparse.Node) { operands = append(operands, l.value(child.(cppparse.Expr))) })
	return l.opaque(e, operands...)
}

func (l *lowerer) convert(e cppparse.Expr, v *ir.Instr, typeName string, nullable bool) *ir.Instr {
	if v.Op == ir.OpConst {
		return v
	}
	return l.emit(e, ir.Instr{Op: ir.OpConvert, Args: []*ir.Instr{v}, Text: typeName, Nullable: nullable})
}

// object returns the object of a member access.
func (l *lowerer) object(e *cppparse.Member) *ir.Path {
	if e.Arrow {
		return l.dereference(e.X, e)
	}
	return l.storage(l.eval(e.X))
}

func (l *lowerer) dereference(pointer, syntax cppparse.Expr) *ir.Path {
	if l.info.TypeOf(pointer).HoldsPointee() {
		return l.storage(l.eval(pointer))
	}
	v := l.pointer(pointer)
	if v.Op != ir.OpAddr || v.Nullable {
		l.emit(syntax, ir.Instr{Op: ir.OpUse, Args: []*ir.Instr{v}})
	}
	return l.target(v)
}

func (l *lowerer) target(v *ir.Instr) *ir.Path {
	if target := v.Target(); target != nil {
		return target
	}
	return l.Func.Result(v).Deref()
}

func (l *lowerer) name(e *cppparse.Name) operand {
	if declared := l.info.Local(e); declared != nil {
		return l.readLocal(e, declared)
	}
	field, global, class := l.info.Field(e), l.info.Global(e), l.Func.Function.Class
	switch {
	case field != nil && !field.Static && class.Derives(field.Class):
		return operand{path: l.Func.This().Select(e.Name, field), class: l.info.Receiver(e)}
	case field != nil:
		return operand{path: l.Func.Global(field.Class.Name, nil).Select(e.Name, field)}
	case global != nil:
		return operand{path: l.Func.Global(e.Name, global)}
	}
	switch known := l.index.Enumerator(e, l.Func.Function); {
	case known != nil || isEnumerator(e.Name):
		return operand{value: l.enumerator("", e.Name, known)}
	case e.Scope != "":
		return operand{value: l.enumerator(e.Scope, e.Name, nil)}
	case class != nil && !isEngineGlobal(e.Name):
		return operand{path: l.Func.This().Select(e.Name, nil), class: class} // inherited from a class that is not known
	}
	return operand{path: l.Func.Global(e.Name, nil)}
}

// isEnumerator recognises names such as ROLE_Authority and INDEX_NONE. See assume.EngineNaming.
func isEnumerator(name string) bool {
	prefix, _, _ := strings.Cut(name, "_")
	return len(prefix) > 1 && !strings.ContainsFunc(prefix, unicode.IsLower)
}

// isEngineGlobal recognises names such as GEngine. See assume.EngineNaming.
func isEngineGlobal(name string) bool {
	return len(name) > 1 && name[0] == 'G' && name[1] >= 'A' && name[1] <= 'Z'
}

func (l *lowerer) element(e *cppparse.Index) operand {
	var container *ir.Path
	if f := l.info.Field(e.X); l.info.TypeOf(e.X).Pointers > 0 && (f == nil || !f.CArray) {
		if container = l.target(l.value(e.X)); container.Is(ir.Element) {
			container = container.Parent // a pointer into an array reaches its other elements too
		}
	} else {
		container = l.storage(l.eval(e.X))
	}
	index := l.value(e.Index)
	if operator := l.info.Callee(e); operator != nil {
		call := &ir.Call{Name: operator.Name, Callee: operator, Class: operator.Class, Receiver: container}
		return l.resultOf(l.emit(e, ir.Instr{Op: ir.OpCall, Call: call, Args: []*ir.Instr{index}}))
	}
	return operand{path: l.Index(container, index)}
}

func (l *lowerer) unary(e *cppparse.Unary) operand {
	switch e.Op {
	case "++", "--":
		return l.step(e)
	case "&":
		if _, named := e.X.(*cppparse.Name); named && l.info.Callee(e.X) != nil {
			l.at(e)
			return operand{value: l.Bind(l.info.Callee(e.X))}
		}
		return operand{value: l.address(e)}
	case "*":
		if t := l.info.TypeOf(e.X); t.IsText() {
			return operand{value: l.opaque(e, l.value(e.X))}
		} else if t.IteratesObjects() {
			return operand{value: l.value(e.X)}
		}
		return operand{path: l.dereference(e.X, e)}
	}
	v := l.value(e.X)
	_, isNumber := v.Number()
	switch {
	case e.Op == "-" && isNumber && v.Text[0] >= '0' && v.Text[0] <= '9':
		v = l.Const("-" + v.Text)
	case e.Op == "-":
		v = l.apply(e, ir.Negate, v)
	case e.Op == "~":
		v = l.apply(e, ir.Complement, v)
	case e.Op != "+":
		v = l.opaque(e, v)
	}
	return operand{value: v}
}

var operators = map[string]ir.Operator{
	"+": ir.Plus, "-": ir.Minus, "*": ir.Times, "/": ir.Divide, "%": ir.Remainder,
	"&": ir.And, "|": ir.Or, "^": ir.Xor, "<<": ir.ShiftLeft, ">>": ir.ShiftRight,
}

func (l *lowerer) binary(e *cppparse.Binary) operand {
	second := func() *ir.Instr { return l.value(e.Y) }
	switch e.Op {
	case "&&":
		return operand{value: l.choose(e, e.X, second, func() *ir.Instr { return l.Const("false") })}
	case "||":
		return operand{value: l.choose(e, e.X, func() *ir.Instr { return l.Const("true") }, second)}
	case ",":
		l.eval(e.X)
		return l.eval(e.Y)
	case "==", "!=", "<", ">", "<=", ">=":
		return operand{value: l.comparison(e)}
	}
	left := l.pointer(e.X)
	if operator, ok := operators[e.Op]; ok {
		return operand{value: l.apply(e, operator, left, second())}
	}
	return operand{value: l.opaque(e, left, second())}
}

func (l *lowerer) step(e *cppparse.Unary) operand {
	old, result := l.update(e, e.X, operators[e.Op[:1]], l.Const("1"))
	if e.Postfix {
		return operand{value: old}
	}
	return result
}

func (l *lowerer) assign(e *cppparse.Assign) operand {
	v := l.assigned(e)
	if parts := l.tied(e.Target); parts != nil {
		for _, part := range parts {
			l.update(e, part, 0, l.opaque(e, v))
		}
		return operand{value: v}
	}
	_, result := l.update(e, e.Target, operators[strings.TrimSuffix(e.Op, "=")], v)
	return result
}

// tied returns what an assignment to Tie(A, B) assigns, or nil for any other target.
func (l *lowerer) tied(target cppparse.Expr) []cppparse.Expr {
	call, ok := cppparse.Unparen(target).(*cppparse.Call)
	if !ok || l.info.Callee(call) != nil || reference.LookupCall(call.CalledName()).Yields != reference.YieldsReferences {
		return nil
	}
	return call.Args
}

// update assigns a value to a target, or with an operator combines the two. It returns the old value in that case.
func (l *lowerer) update(syntax, target cppparse.Expr, operator ir.Operator, v *ir.Instr) (old *ir.Instr, result operand) {
	variable := l.variable(target)
	if variable == nil || operator != 0 {
		result = l.eval(target)
	}
	if operator != 0 {
		old = l.load(target, result)
		v = l.apply(syntax, operator, old, v)
	}
	if variable != nil {
		l.Set(variable, v)
		return old, operand{value: v}
	}
	l.at(syntax)
	l.Assign(l.storage(result), v).Class = result.class
	return old, operand{value: v, path: result.path}
}
