package lower

import (
	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/reference"
)

// condition lowers e as branches that lead to yes or no.
func (l *lowerer) condition(e cppparse.Expr, yes, no *ir.Block) {
	e = cppparse.Unparen(e)
	if tested, holds := l.truthOf(e); tested != nil {
		if !holds {
			yes, no = no, yes
		}
		l.condition(tested, yes, no)
		return
	}
	if both, ok := e.(*cppparse.Binary); ok && (both.Op == "&&" || both.Op == "||") {
		second := l.NewBlock()
		if both.Op == "&&" {
			l.condition(both.X, second, no)
		} else {
			l.condition(both.X, yes, second)
		}
		l.start(e, second)
		l.condition(both.Y, yes, no)
		return
	}
	v := l.value(e)
	l.at(e)
	l.If(v, yes, no)
}

// truthOf recognises the forms that only ask whether another expression is true, not null or not zero: !X, X != nullptr,
// IsValid(X), ensure(X) and the like. It returns that expression, and its truth when e holds.
func (l *lowerer) truthOf(e cppparse.Expr) (tested cppparse.Expr, holds bool) {
	switch e := e.(type) {
	case *cppparse.Unary:
		if e.Op == "!" {
			return e.X, false
		}
	case *cppparse.Binary:
		if e.Op != "==" && e.Op != "!=" {
			break
		}
		for _, sides := range [...][2]cppparse.Expr{{e.X, e.Y}, {e.Y, e.X}} {
			if literal, ok := cppparse.Unparen(sides[1]).(*cppparse.Literal); ok {
				switch literal.Text {
				case "true":
					return sides[0], e.Op == "=="
				case "false", "nullptr", "0":
					return sides[0], e.Op == "!="
				}
			}
		}
	case *cppparse.Call:
		return l.testedBy(e), true
	}
	return nil, false
}

func (l *lowerer) testedBy(e *cppparse.Call) cppparse.Expr {
	member, hasReceiver := e.Fn.(*cppparse.Member)
	if l.info.Callee(e) != nil || hasReceiver == (len(e.Args) > 0) {
		return nil
	}
	switch yields := reference.LookupCall(e.CalledName()).Yields; {
	case !hasReceiver && (yields == reference.YieldsValidity || yields == reference.YieldsTruth):
		return e.Args[0]
	case hasReceiver && yields == reference.YieldsValidity:
		return member.X
	}
	return nil
}

// truthValue is the value of a form that truthOf recognises.
func (l *lowerer) truthValue(e, tested cppparse.Expr, holds bool) *ir.Instr {
	v := l.value(tested)
	if truth, known := v.Truth(); known {
		return l.boolean(truth == holds)
	}
	if v = l.apply(e, ir.Not, v); holds {
		v = l.Apply(ir.Not, v)
	}
	return v
}

func (l *lowerer) boolean(truth bool) *ir.Instr {
	if truth {
		return l.Const("true")
	}
	return l.Const("false")
}

// choose is the value of one of two alternatives.
func (l *lowerer) choose(syntax, cond cppparse.Expr, then, otherwise func() *ir.Instr) *ir.Instr {
	yes, no, end := l.NewBlock(), l.NewBlock(), l.NewBlock()
	scope, result := l.Scope(), &ir.Var{Param: -1}
	l.Declare(result, nil)
	l.condition(cond, yes, no)
	l.start(syntax, yes)
	l.Set(result, then())
	l.Jump(end)
	l.start(syntax, no)
	l.Set(result, otherwise())
	l.start(syntax, end)
	v := l.Get(result)
	l.EndScope(scope)
	return v
}

// comparison reduces the six comparisons to == and <. A constant stands on the right of ==.
func (l *lowerer) comparison(e *cppparse.Binary) *ir.Instr {
	left := l.value(e.X)
	right := l.value(e.Y)
	operator := ir.Less
	if e.Op == "==" || e.Op == "!=" {
		operator = ir.Equal
	}
	if e.Op == ">" || e.Op == "<=" || operator == ir.Equal && left.Op == ir.OpConst {
		left, right = right, left
	}
	v := l.apply(e, operator, left, right)
	if e.Op == "!=" || e.Op == "<=" || e.Op == ">=" {
		v = l.Apply(ir.Not, v)
	}
	return v
}
