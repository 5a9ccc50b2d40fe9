package lower

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/reference"
)

// invocation is a call that is being lowered.
type invocation struct {
	*ir.Call
	expr  *cppparse.Call
	known reference.Call // what the engine's function of that name does
	args  []*ir.Instr
	// before is the operand before the dot, and holder the type of the object. Both are zero for a call by name alone.
	before operand
	holder sym.Type
}

func (l *lowerer) call(e *cppparse.Call) operand {
	if lambda := l.lambdaOf(e.Fn); lambda != nil {
		return l.callLambda(lambda, e)
	}
	c := &invocation{Call: &ir.Call{Name: e.CalledName(), Callee: l.info.Callee(e), Class: l.info.Receiver(e), Guessed: l.info.Guessed(e)}, expr: e}
	if statement, ok := l.stmt.(*cppparse.ExprStmt); ok {
		c.Discarded = statement.X == cppparse.Expr(e)
	}
	if c.Macro = reference.LookupMacro(c.Name); c.Macro != nil {
		return l.macro(c)
	}
	if c.Callee != nil && c.Callee.Class != nil && reference.IsPluginEffect(c.Callee.Class.Name, c.Name) {
		c.Callee, c.Guessed = nil, false
	}
	if c.Callee == nil {
		c.known = reference.LookupCall(c.Name)
		c.Effect = c.known.Effect
	}
	l.receiver(c)
	if result, transparent := l.passThrough(c); transparent {
		return result
	}
	if result, edits := l.editorCall(c); edits {
		return result
	}
	callbacks := l.arguments(c)
	n := l.emit(e, l.classify(c))
	l.writeArguments(c, n)
	for _, position := range callbacks {
		l.runCallback(c, n, position)
	}
	return l.engineResult(c, n)
}

// receiver finds the call's object.
func (l *lowerer) receiver(c *invocation) {
	switch fn := cppparse.Unparen(c.expr.Fn).(type) {
	case *cppparse.Member:
		c.Scope, c.Qualified, c.TypeArg, c.holder = fn.Scope, fn.Scope != "", firstName(fn.TypeArgs), l.info.TypeOf(fn.X)
		if fn.Arrow {
			c.Receiver, c.holder = l.dereference(fn.X, fn), c.holder.Pointee()
		} else {
			c.before = l.eval(fn.X)
			c.Receiver = l.storage(c.before)
		}
	case *cppparse.Name:
		c.Scope, c.Qualified, c.TypeArg = fn.Scope, fn.Scope != "", firstName(fn.TypeArgs)
		if l.info.Local(fn) != nil {
			l.invokeStored(c, l.eval(fn))
			return
		}
		own := l.Func.Function
		isMethod := c.Callee != nil && c.Callee.HasThis() || c.Callee == nil && (c.Class != nil || fn.Scope == "Super")
		if own.HasThis() && isMethod && (fn.Scope == "" || fn.Scope == "Super" || own.Class.Derives(c.Class)) {
			c.Receiver = l.Func.This()
		}
	default:
		l.invokeStored(c, l.eval(fn))
		return
	}
	if field := c.Class.Field(c.Name); c.Callee == nil && field != nil && c.Receiver != nil {
		l.invokeStored(c, operand{path: c.Receiver.Select(c.Name, field)})
	}
}

func (l *lowerer) invokeStored(c *invocation, code operand) {
	c.Name, c.Class, c.Effect, c.known, c.Receiver = ir.Invoke, nil, reference.Invokes, reference.Call{}, code.value.Source()
	if c.Receiver == nil {
		c.Receiver = l.storage(code)
	}
}

func firstName(types []cppparse.Type) string {
	if len(types) == 0 {
		return ""
	}
	return types[0].Name
}

// passThrough lowers the calls that are only another spelling of their argument or receiver.
func (l *lowerer) passThrough(c *invocation) (result operand, transparent bool) {
	e := c.expr
	_, hasReceiver := e.Fn.(*cppparse.Member)
	switch yields := c.known.Yields; {
	case hasReceiver:
		isWrapper := c.holder.Name != "" && !c.holder.IsPointer()
		return c.before, yields == reference.YieldsPointer && len(e.Args) == 0 && c.before != operand{} && !isWrapper
	case len(e.Args) == 0 || c.Callee != nil:
		return operand{}, false
	case yields == reference.YieldsCast:
		return operand{value: l.convert(e, l.value(e.Args[0]), c.TypeArg, true)}, true
	case yields == reference.YieldsArgument && c.TypeArg != "" && l.info.TypeOf(e).IsPointer():
		return operand{value: l.convert(e, l.value(e.Args[0]), c.TypeArg, false)}, true
	case yields == reference.YieldsArgument, len(e.Args) == 1 && l.info.TypeOf(e).IsPointer() && l.info.TypeOf(e).Name == c.Name:
		return l.eval(e.Args[0]), true
	case yields == reference.YieldsMoved:
		result = l.eval(e.Args[0])
		if t := l.info.TypeOf(e.Args[0]); result.path.LastField() != nil && (t.IsContainer() || t.IsText()) {
			moved := l.load(e, result)
			l.emit(e, ir.Instr{Op: ir.OpStore, How: ir.Reset, Path: result.path})
			result = operand{value: moved}
		}
		return result, true
	}
	return operand{}, false
}

// arguments evaluates a call's arguments, and returns the positions of the lambdas that run during the call.
func (l *lowerer) arguments(c *invocation) (callbacks []int) {
	c.args = make([]*ir.Instr, len(c.expr.Args))
	for i, arg := range c.expr.Args {
		lambda := l.lambdaOf(arg)
		_, chooses := cppparse.Unparen(arg).(*cppparse.Ternary)
		switch {
		case lambda != nil && keepsCallback(c, i, lambda):
			c.args[i] = l.closure(lambda)
		case lambda != nil:
			c.args[i], callbacks = l.opaque(arg), append(callbacks, i)
		case c.Callee != nil && i < len(c.Callee.Params()) && c.Callee.Params()[i].Type.Pointers > 0 && l.isCArray(arg):
			c.args[i] = l.pointer(arg)
		case c.Callee == nil && l.info.TypeOf(c.expr).Name == c.Name && bindsReference(l.info.TypeOf(c.expr), i):
			c.args[i] = l.referenceTo(arg)
		case chooses && !l.isOutArgument(c.expr, i):
			c.args[i] = l.value(arg)
		default:
			o := l.eval(arg)
			if c.args[i] = l.load(arg, o); o.path != nil {
				c.Refs = append(slices.Grow(c.Refs, len(c.args)-len(c.Refs))[:i], o.path)
			}
		}
	}
	return callbacks
}

// writeArguments gives the variables that a call can change new values. What the project's own functions do to other storage
// is left to the analysis, which can read them.
func (l *lowerer) writeArguments(c *invocation, call *ir.Instr) {
	sortsItself := c.Effect == reference.Reorders && c.Receiver != nil && !c.Receiver.IsThis()
	for i, arg := range c.expr.Args {
		if _, isLiteral := arg.(*cppparse.Literal); isLiteral {
			continue
		}
		out := func() *ir.Instr { return l.Emit(ir.Instr{Op: ir.OpOut, Args: []*ir.Instr{call}}) }
		written := !sortsItself && l.isOutArgument(c.expr, i)
		if variable := l.variable(arg); variable != nil {
			if written || awaitsValue(variable, c.args[i]) && (mayTakeReference(c) || givesIndex(c, i)) {
				l.Set(variable, out())
			}
			continue
		}
		target := c.Ref(i)
		if c.args[i].Bare().Is(ir.OpAddr) {
			target = c.args[i].Target()
		}
		if written = written || givesIndex(c, i) && c.holder.IsContainer(); written && target != nil && (c.Callee == nil || target.Local() != nil && !target.Var.Type.Ref) {
			how := ir.Modify
			if c.Effect == reference.Reorders && len(c.known.Writes) == 1 {
				how = ir.Reorder
			}
			l.Emit(ir.Instr{Op: ir.OpStore, How: how, Path: target, Args: []*ir.Instr{out()}})
		}
	}
}

// awaitsValue reports whether a variable holds only what it was declared with, as one does that is to be filled in.
func awaitsValue(v *ir.Var, held *ir.Instr) bool {
	if v.Type.Const {
		return false
	}
	return held.IsZero() || held.Constant() == "INDEX_NONE" || held.Op == ir.OpMake && len(held.Args) == 0
}

// mayTakeReference reports whether nothing is known of a function's parameters. See assume.EngineNaming for macros.
func mayTakeReference(c *invocation) bool {
	known := c.Effect != reference.NoEffect || c.known.Yields != reference.YieldsOther
	return c.Callee == nil && !known && c.Name != strings.ToUpper(c.Name)
}

// givesIndex recognises the second argument of an array's search, as in Find(Item, Index).
func givesIndex(c *invocation, position int) bool {
	return position == 1 && c.Receiver != nil && c.known.Yields == reference.YieldsElementPointer
}

// engineResult returns the result of a call, which for a method of a container may be a part of it.
func (l *lowerer) engineResult(c *invocation, n *ir.Instr) operand {
	address := func(p *ir.Path) operand {
		return operand{value: l.emit(c.expr, ir.Instr{Op: ir.OpAddr, Path: p, Nullable: true})}
	}
	switch yields := c.known.Yields; {
	case c.Callee == nil && c.Ref(0) != nil && cpp.SearchesArgument(c.expr):
		return address(c.Ref(0).Index(n))
	case c.before == operand{} && c.holder.Name == "" || c.holder.Class.IsObject():
	case yields == reference.YieldsContent && len(c.args) == 0:
		return operand{path: c.Receiver}
	case yields == reference.YieldsContentPointer:
		return address(c.Receiver)
	case !c.holder.IsContainer():
	case yields == reference.YieldsElement, yields == reference.YieldsIndex && c.holder.IsMap():
		return operand{path: c.Receiver.Index(n)}
	case yields == reference.YieldsIterator, yields == reference.YieldsElementPointer && n.Type().IsPointer():
		return address(c.Receiver.Index(n))
	}
	return l.resultOf(n)
}

func (l *lowerer) resultOf(n *ir.Instr) operand {
	callee := n.Call.Callee
	if derived := n.DerivedCallees(); len(derived) > 0 {
		callee = derived[0]
	}
	if callee != nil && (callee.Result().Ref || callee.Result().IsView()) {
		return operand{value: n, path: l.Func.Result(n)}
	}
	return operand{value: n}
}

// macro lowers an engine macro, whose class and property arguments are names rather than expressions.
func (l *lowerer) macro(c *invocation) operand {
	own, object, propertyName := l.Func.Function, l.Func.This(), ""
	c.Class, c.Refs = nil, make([]*ir.Path, len(c.expr.Args))
	for i, arg := range c.expr.Args {
		role := reference.ArgOther
		if i < len(c.Macro.Args) {
			role = c.Macro.Args[i]
		}
		var v *ir.Instr
		switch name, _ := arg.(*cppparse.Name); {
		case role == reference.ArgClass && name != nil:
			v, c.Class = l.Const(name.Name), l.index.Resolve(cppparse.Type{Name: name.Name, Qualifier: name.Qualifier},
				own.Class, own.File).Class
		case role == reference.ArgProperty && name != nil:
			v, propertyName = l.Const(name.Name), name.Name
		case role == reference.ArgClass:
			v = l.opaque(arg)
		default:
			v = l.value(arg)
			c.Refs[i] = l.operands[arg.ID()].path
		}
		if c.args = append(c.args, v); role == reference.ArgObject {
			if object = l.target(v); c.Class == nil {
				c.Class = l.info.TypeOf(arg).Object()
			}
		}
	}
	if c.Property = c.Class.Field(propertyName); c.Property == nil {
		c.Property = own.Class.Field(propertyName)
	}
	n := ir.Instr{Op: ir.OpCall, Call: c.Call, Args: c.args, Path: object}
	if c.Macro.Kind == reference.MacroMarkDirty || c.Macro.Kind == reference.MacroAssignAndMark {
		n.Op = ir.OpMark
	}
	if value := c.Macro.Arg(reference.ArgValue); c.Macro.Kind == reference.MacroAssignAndMark && value < len(c.args) {
		l.at(c.expr)
		l.Assign(l.Func.This().Select(propertyName, c.Property), c.args[value])
	}
	return operand{value: l.emit(c.expr, n)}
}
