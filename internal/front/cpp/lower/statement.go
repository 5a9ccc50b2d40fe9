package lower

import (
	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

func (l *lowerer) statement(s cppparse.Stmt) {
	outer, scope := l.stmt, l.Scope()
	l.stmt = s
	switch s := s.(type) {
	case *cppparse.Block:
		for _, inner := range s.List {
			l.statement(inner)
		}
		if s.Braces {
			l.EndScope(scope)
		}
	case *cppparse.ExprStmt:
		l.discard(s.X)
	case *cppparse.Decl:
		l.declaration(s)
	case *cppparse.If:
		l.ifStatement(s)
		l.EndScope(scope)
	case *cppparse.Loop:
		l.loop(s)
		l.EndScope(scope)
	case *cppparse.RangeFor:
		l.rangeFor(s)
		l.EndScope(scope)
	case *cppparse.Switch:
		l.switchOn(s)
		l.EndScope(scope)
	case *cppparse.Case:
		if target := l.cases[s]; target != nil {
			delete(l.cases, s)
			l.start(s, target)
		}
	case *cppparse.Return:
		l.leave(s)
	case *cppparse.Jump:
		l.Jump(l.jumpTarget(s))
	case *cppparse.Label:
		if target := l.label(s.Name); !target.placed {
			target.placed = true
			l.at(s)
			l.StartLabel(target.block)
		}
	}
	l.stmt = outer
}

// scoped lowers the body of a branch or a loop, which is a scope with or without braces.
func (l *lowerer) scoped(s cppparse.Stmt) {
	scope := l.Scope()
	l.statement(s)
	l.EndScope(scope)
}

func (l *lowerer) ifStatement(s *cppparse.If) {
	l.statement(s.Init)
	then, end := l.NewBlock(), l.NewBlock()
	otherwise := end
	if s.Else != nil {
		otherwise = l.NewBlock()
	}
	if s.Cond != nil {
		l.condition(s.Cond, then, otherwise)
	} else {
		l.If(l.buildCondition(s), then, otherwise)
	}
	l.start(s, then)
	l.scoped(s.Then)
	if s.Else != nil {
		l.Jump(end)
		l.start(s, otherwise)
		l.scoped(s.Else)
	}
	l.start(s, end)
}

func (l *lowerer) buildCondition(s *cppparse.If) *ir.Instr {
	n := ir.Instr{Op: ir.OpBuild, Text: s.Directive}
	if s.BuildsKnown {
		if n.Builds = reference.Builds(s.Builds); n.Builds == 0 {
			return l.Const("false")
		}
	}
	return l.emit(s, n)
}

type label struct {
	block  *ir.Block
	placed bool
}

func (l *lowerer) jumpTarget(s *cppparse.Jump) *ir.Block {
	switch s.Keyword {
	case "break":
		return l.frame.breakTo
	case "continue":
		return l.frame.continueTo
	}
	return l.label(s.Label).block
}

func (l *lowerer) label(name string) *label {
	if l.frame.labels == nil {
		l.frame.labels = map[string]*label{}
	}
	if l.frame.labels[name] == nil {
		l.frame.labels[name] = &label{block: l.NewBlock()}
	}
	return l.frame.labels[name]
}

func (l *lowerer) body(s cppparse.Stmt, breakTo, continueTo *ir.Block) {
	outerBreak, outerContinue := l.frame.breakTo, l.frame.continueTo
	l.frame.breakTo, l.frame.continueTo = breakTo, continueTo
	l.scoped(s)
	l.frame.breakTo, l.frame.continueTo = outerBreak, outerContinue
}

func (l *lowerer) loop(s *cppparse.Loop) {
	header, body, step, end := l.NewBlock(), l.NewBlock(), l.NewBlock(), l.NewBlock()
	// In "while (T* X = Next())" the declaration is made anew for each round.
	_, declares := s.Init.(*cppparse.Decl)
	redeclares := declares && s.Cond != nil && s.Step == nil && s.Init.Range().Contains(int(s.Cond.Range().Start))
	if !redeclares {
		l.statement(s.Init)
	}
	l.startLoop(s, header)
	if redeclares {
		l.statement(s.Init)
	}
	test := func(again *ir.Block) {
		if s.Cond == nil {
			l.Jump(again)
			return
		}
		mark := len(l.Emitted())
		l.condition(s.Cond, again, end)
		l.TestLoop(header, mark)
	}
	if !s.BodyFirst {
		test(body)
	}
	l.start(s, body)
	l.body(s.Body, end, step)
	if l.start(s, step); s.Step != nil {
		l.discard(s.Step)
	}
	if s.BodyFirst {
		test(header)
	}
	l.Jump(header)
	l.start(s, end)
}

// startLoop lets an iterator that the loop steps stay with its container: its phi only says which element it is at.
func (l *lowerer) startLoop(s *cppparse.Loop, header *ir.Block) {
	carried := l.carriedBy(s.Init, s.Cond, s.Step, s.Body)
	var iterator *ir.Var
	var container *ir.Path
	for _, v := range carried {
		if at := l.Get(v); !v.Type.IsPointer() && at.Op == ir.OpAddr && at.Path.Is(ir.Element) {
			iterator, container = v, at.Path.Parent
		}
	}
	l.at(s)
	l.StartLoop(header, carried, container)
	if iterator != nil {
		l.Set(iterator, l.Emit(ir.Instr{Op: ir.OpAddr, Path: container.Index(l.Get(iterator)), Nullable: true}))
	}
}

// rangeFor lowers a range-for as the loop over indices that it stands for.
func (l *lowerer) rangeFor(s *cppparse.RangeFor) {
	container, t := l.storage(l.eval(s.Over)), l.info.TypeOf(s.Over)
	element := t.Element()
	if array := t.Class.FastArray(); array != nil && t.Pointers == 0 { // through the struct's own begin()
		container, element = container.Select(array.Items.Name, array.Items), array.Items.Type().Element()
	} else if t.IsMap() {
		element = sym.Type{}
	}
	header, body, step, end := l.NewBlock(), l.NewBlock(), l.NewBlock(), l.NewBlock()
	counter := &ir.Var{Param: -1}
	l.Declare(counter, l.Const("0"))
	l.at(s)
	l.StartLoop(header, append(l.carriedBy(s.Body), counter), container)
	index, mark := l.Get(counter), len(l.Emitted())
	length := l.Emit(ir.Instr{Op: ir.OpCall, Call: &ir.Call{Name: "Num", Receiver: container}})
	more := l.apply(s, ir.Less, index, length)
	l.at(s.Over)
	l.If(more, body, end)
	l.TestLoop(header, mark)
	l.start(s, body)
	scope := l.Scope()
	for _, v := range s.Vars {
		if v.Part {
			l.bindPart(v, container.Index(index), element)
		} else {
			l.bind(l.info.Declared(v), v, operand{path: container.Index(index)})
		}
	}
	l.body(s.Body, end, step)
	l.EndScope(scope)
	l.start(s, step)
	l.Set(counter, l.Apply(ir.Plus, index, l.Const("1")))
	l.Jump(header)
	l.start(s, end)
}

func (l *lowerer) switchOn(s *cppparse.Switch) {
	l.statement(s.Init)
	tag, end := l.value(s.Tag), l.NewBlock()
	if l.cases == nil {
		l.cases = map[*cppparse.Case]*ir.Block{}
	}
	fallback := end
	cppparse.Walk(s.Body, func(n cppparse.Node) bool {
		if arm, ok := n.(*cppparse.Case); ok {
			if l.cases[arm] = l.NewBlock(); arm.Value == nil {
				fallback = l.cases[arm]
			} else {
				next := l.NewBlock()
				l.Case(l.apply(arm.Value, ir.Equal, tag, l.value(arm.Value)), l.cases[arm], next)
				l.Start(next)
			}
		}
		_, nested := n.(*cppparse.Switch)
		_, isExpr := n.(cppparse.Expr)
		return !nested && !isExpr
	})
	l.Jump(fallback)
	l.body(s.Body, end, l.frame.continueTo)
	l.start(s, end)
}

func (l *lowerer) leave(s *cppparse.Return) {
	var value *ir.Instr
	var referent *ir.Path
	switch {
	case s.X == nil:
	case l.frame.returnsRef:
		result := l.eval(s.X)
		value, referent = l.load(s.X, result), l.storage(result)
	default:
		value = l.value(s.X)
	}
	l.at(s)
	if l.frame.exit == nil {
		l.Return(value, referent)
		return
	}
	if referent != nil {
		value = l.Emit(ir.Instr{Op: ir.OpAddr, Path: referent})
	}
	if value != nil {
		l.Set(l.frame.result, value)
	}
	l.Jump(l.frame.exit)
}

// discard lowers an expression whose value is not used.
func (l *lowerer) discard(e cppparse.Expr) {
	if name, alone := e.(*cppparse.Name); alone && l.named(e) == nil && isEnumerator(name.Name) {
		l.emit(e, ir.Instr{Op: ir.OpCall, Call: &ir.Call{Name: name.Name, Discarded: true}}) // a macro that is out of sight
		return
	}
	call, isCall := e.(*cppparse.Call)
	if !isCall || l.info.Callee(call) != nil {
		l.eval(e)
		return
	}
	switch effect := reference.LookupCall(call.CalledName()).Effect; {
	case effect == reference.Asserts && len(call.Args) > 0:
		l.assert(call)
	case effect == reference.Stops:
		l.Jump(nil)
	default:
		l.eval(e)
	}
}

// assert ends the paths on which an assertion fails. Even an ensure, which carries on, says that they are not meant to run.
func (l *lowerer) assert(call *cppparse.Call) {
	mark, fails, holds := len(l.Emitted()), l.NewBlock(), l.NewBlock()
	l.condition(call.Args[0], holds, fails)
	for _, n := range l.Emitted()[mark:] {
		n.Assertion = n.Op == ir.OpIf
		n.Fatal = n.Assertion && !reference.LookupCall(call.CalledName()).CarriesOn
	}
	l.start(call, fails)
	l.Jump(nil)
	l.Start(holds)
}
