package access

import (
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// isGenericBase reports whether a function belongs to a base of a field's struct, and so reaches the field without knowing it,
// as a template does that wraps the array of whatever derives from it.
func isGenericBase(f *ir.Func, field *sym.Field) bool {
	base := f.Function.Class
	return base != field.Class && !base.IsObject() && field.Class.Derives(base) && len(UsesIn(f, field)) == 0
}

// recordThroughBase gives the writes of a generic base's method to the calls that are made on the field's own struct, as if the
// base were one of the engine's containers.
func (a *Analysis) recordThroughBase(changes *Changes, field *sym.Field, method *sym.Function, seen map[*ir.Instr]bool) {
	inBase := func(m mutation) bool { return isGenericBase(m.instr.Func(), field) }
	for _, site := range a.p.Callers(method).Sites {
		if seen[site] || site.Op != ir.OpCall {
			continue
		}
		seen[site] = true
		switch class := program.ReceiverClass(site); {
		case site.Receiver().IsThis() && isGenericBase(site.Func(), field):
			a.recordThroughBase(changes, field, site.Function(), seen)
		case class.Derives(field.Class):
			a.recordCall(changes, field, site, inBase)
		case field.Class.Derives(class) && site.Receiver() != nil:
			changes.Escapes = append(changes.Escapes, Escape{site, site.Receiver().Select(field.Name, field), Called})
		}
	}
}
