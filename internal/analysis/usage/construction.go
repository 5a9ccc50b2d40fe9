package usage

import (
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// Construction returns a write with which the constructors of a field's class, or the object's methods that they call, give
// it a value on every machine. It returns nil if there is none.
func (a *Analysis) Construction(field *sym.Field) (write *ir.Instr) {
	for _, constructor := range field.Class.Constructors() {
		a.p.Walk(constructor, func(r program.Reached) bool {
			if n := r.Instr; write == nil && n.Op == ir.OpStore && n.Path.Member() == field {
				write = n
			}
			return r.Instr.Receiver().IsThis()
		})
	}
	return write
}

// OnlyInConstruction returns a summary: whether nothing but the constructors of a class, or of its subclasses, leads to a function.
func (a *Analysis) OnlyInConstruction(class *sym.Class) func(*sym.Function) bool {
	return a.constructions(class)
}

func (a *Analysis) summariseConstruction(class *sym.Class) func(*sym.Function) bool {
	return a.p.OnlyFrom(
		func(fn *sym.Function) bool { return fn.IsConstructor() && fn.Class.Derives(class) },
		func(fn *sym.Function) bool { return a.machines.Start(fn).Outside || len(a.p.Callers(fn).Sites) == 0 })
}
