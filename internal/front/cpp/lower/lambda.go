package lower

import (
	"slices"
	"strconv"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/assume"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/reference"
)

// mostCopies limits how often one function's stored lambdas are lowered. Lambdas that each call the next twice would
// otherwise double the function at each level.
const mostCopies = 200

// lambdaOf returns the lambda that an expression is or names, or nil.
func (l *lowerer) lambdaOf(e cppparse.Expr) *cppparse.Lambda {
	if lambda, ok := cppparse.Unparen(e).(*cppparse.Lambda); ok {
		return lambda
	}
	if declared := l.named(e); declared != nil {
		return l.local(declared).lambda
	}
	return nil
}

// callLambda inlines a direct call of a lambda.
func (l *lowerer) callLambda(lambda *cppparse.Lambda, e *cppparse.Call) operand {
	args := make([]operand, len(e.Args))
	for i, arg := range e.Args {
		args[i] = l.eval(arg)
	}
	result := l.inline(lambda, args)
	if l.handsOut(lambda) && result.Target() != nil {
		return operand{path: result.Target()}
	}
	return operand{value: result}
}

// handsOut reports whether a lambda returns storage that its caller can change.
func (l *lowerer) handsOut(lambda *cppparse.Lambda) bool {
	t := l.info.LambdaResult(lambda)
	return t.Ref && (!t.Const || t.Pointers > 0) || t.IsView()
}

// inline lowers a lambda's body here, and returns its result, or the address of what it hands out.
func (l *lowerer) inline(lambda *cppparse.Lambda, args []operand) *ir.Instr {
	scope, inner := l.Scope(), frame{exit: l.NewBlock(), result: &ir.Var{Param: -1}}
	l.Declare(inner.result, nil)
	l.lambdaBody(lambda, args, inner)
	l.start(lambda, inner.exit)
	result := l.Get(inner.result)
	l.EndScope(scope)
	return result
}

// closure lowers a lambda that runs later.
func (l *lowerer) closure(lambda *cppparse.Lambda) *ir.Instr {
	l.at(lambda)
	return l.Lambda(func() { l.lambdaBody(lambda, nil, frame{}) })
}

func (l *lowerer) lambdaBody(lambda *cppparse.Lambda, args []operand, inner frame) {
	for i := range l.locals {
		stored := &l.locals[i]
		if stored.lambda != lambda {
			continue
		}
		if stored.inlining {
			return // a recursive call does what the one in progress does
		}
		if l.copies++; l.copies > mostCopies {
			l.at(lambda)
			l.Unknown("lambdas are called more often than the limit of " + strconv.Itoa(mostCopies))
			return
		}
		stored.inlining = true
		defer func() { stored.inlining = false }()
	}
	outer, scope := l.frame, l.Scope()
	l.frame = inner
	l.frame.returnsRef = l.handsOut(lambda)
	for _, capture := range lambda.Captures {
		l.declare(capture)
	}
	for i, param := range l.info.LambdaParams(lambda) {
		if i >= len(args) {
			args = append(args, operand{value: l.opaque(lambda)})
		}
		l.bind(param, lambda, args[i])
	}
	l.statement(lambda.Body)
	l.frame = outer
	l.EndScope(scope)
}

// keepsCallback reports whether a function keeps the lambda that it is given, to run it later.
func keepsCallback(c *invocation, position int, lambda *cppparse.Lambda) bool {
	if c.Callee == nil {
		keeping := []reference.CallEffect{reference.Binds, reference.BindsOnce, reference.BindsInput, reference.Defers, reference.Adds}
		return slices.Contains(keeping, c.Effect)
	}
	if position >= len(c.Callee.Params()) {
		return false
	}
	// A lambda that edits what it is handed is a visitor, whatever the type that carries it.
	edits := slices.ContainsFunc(lambda.Params, func(p cppparse.Param) bool { return p.Type.Ref && !p.Type.Const })
	t := c.Callee.Params()[position].Type
	return t.OwnsCode() && !t.Const && !edits
}

// runCallback lowers a lambda that a call runs any number of times, as a loop after the call.
func (l *lowerer) runCallback(c *invocation, call *ir.Instr, position int) {
	lambda, container := l.lambdaOf(c.expr.Args[position]), visited(c)
	header, body, end := l.NewBlock(), l.NewBlock(), l.NewBlock()
	l.at(lambda)
	l.StartLoop(header, nil, container)
	mark := len(l.Emitted())
	round := l.Emit(ir.Instr{Op: ir.OpOut, Text: ir.Callback, Args: []*ir.Instr{call}})
	if again := l.If(round, body, end); container == nil && c.Callee == nil {
		again.Guess = assume.CallbackRunsAtOnce
	}
	l.TestLoop(header, mark)
	l.Start(body)
	args := make([]operand, len(lambda.Params))
	for i := range args {
		if container != nil && len(args) == 1 {
			args[i].path = container.Index(round)
			continue
		}
		which := []*ir.Instr{call, l.Const(strconv.Itoa(position)), l.Const(strconv.Itoa(i))}
		handed := l.Emit(ir.Instr{Op: ir.OpOut, Text: ir.Callback, Args: which})
		args[i] = operand{value: handed, path: l.Func.Result(handed)}
	}
	if result := l.inline(lambda, args); l.Live() {
		c.Predicate = result
		if l.handsOut(lambda) || l.info.LambdaResult(lambda).IsPointer() {
			l.opaque(lambda, result) // the callee is given the address
		}
	}
	l.Jump(header)
	l.start(lambda, end)
}

// visited returns the container whose elements an engine function hands to its callback, or nil.
func visited(c *invocation) *ir.Path {
	switch {
	case c.Callee != nil:
		return nil
	case c.holder.IsContainer():
		return c.Receiver
	case c.Scope == "Algo":
		return c.Ref(0)
	}
	return nil
}
