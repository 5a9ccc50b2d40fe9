package lower

import (
	"slices"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// address lowers &X. A pointer to a member can be applied to any object later, so it is kept in an opaque value.
func (l *lowerer) address(e *cppparse.Unary) *ir.Instr {
	address := l.emit(e, ir.Instr{Op: ir.OpAddr, Path: l.storage(l.eval(e.X))})
	if name, ok := e.X.(*cppparse.Name); ok && name.Scope != "" && l.info.Field(name) != nil && !l.info.Field(name).Static {
		return l.opaque(e, address)
	}
	return address
}

func (l *lowerer) isCArray(e cppparse.Expr) bool {
	f := l.info.Field(cppparse.Unparen(e))
	return f != nil && f.CArray
}

// pointer is value for a place in which a C array stands for the address of its first element.
func (l *lowerer) pointer(e cppparse.Expr) *ir.Instr {
	if e == nil || !l.isCArray(e) {
		return l.value(e)
	}
	return l.emit(e, ir.Instr{Op: ir.OpAddr, Path: l.Index(l.storage(l.eval(e)), l.Const("0"))})
}

// construct lowers the list that initialises a value of a type.
func (l *lowerer) construct(list *cppparse.List, t sym.Type) *ir.Instr {
	var operands []*ir.Instr
	for i, item := range list.Items {
		if bindsReference(t, i) {
			operands = append(operands, l.referenceTo(item))
		} else {
			operands = append(operands, l.value(item))
		}
	}
	made := l.opaque(list, operands...)
	made.Form, made.Names, l.operands[list.ID()] = ir.Braced, list.Fields, operand{value: made}
	return made
}

// referenceTo returns the address of a member or of what a getter refers to, and the value of anything else.
func (l *lowerer) referenceTo(e cppparse.Expr) *ir.Instr {
	o := l.eval(e)
	if o.path.Is(ir.Field) || o.path.Is(ir.Element) || o.path.Is(ir.Result) && o.value.Callee() != nil {
		return l.emit(e, ir.Instr{Op: ir.OpAddr, Path: o.path})
	}
	return l.load(e, o)
}

// assigned returns the value on the right of an assignment. The initialiser of a writable reference member gives it an address.
func (l *lowerer) assigned(e *cppparse.Assign) *ir.Instr {
	t := l.info.TypeOf(e.Target)
	list, initialises := e.Value.(*cppparse.List)
	if !initialises || len(list.Items) != 1 || !t.Ref || t.Const || l.info.Field(e.Target) == nil || !l.Func.Function.IsConstructor() {
		return l.converted(e.Value, t)
	}
	return l.referenceTo(list.Items[0])
}

// bindsReference reports whether a new value of a type may refer to its i-th initialiser, and change it.
func bindsReference(t sym.Type, i int) bool {
	if t.Class == nil || t.Pointers > 0 {
		return t.Pointers == 0 && i == 0 && slices.Contains(reference.ReferringTypes(), t.Name)
	}
	writable := func(t sym.Type) bool { return t.Ref && !t.Const }
	constructors := t.Class.OwnOverloads(t.Class.Name)
	if fields := t.Class.Fields(); len(constructors) == 0 {
		return i < len(fields) && writable(fields[i].Type())
	}
	return slices.ContainsFunc(constructors, func(fn *sym.Function) bool { return i < len(fn.Params()) && writable(fn.Params()[i].Type) })
}
