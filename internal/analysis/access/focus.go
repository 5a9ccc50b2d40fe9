package access

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
)

// reach is what the functions in focus may change.
type reach struct {
	fields map[*sym.Field]bool
	// structs have a method called, which may be a generic base's and so change any field of an heir.
	structs []*sym.Class
}

// Wants reports whether a write or an escape of a field may lie in a function whose findings are wanted. It spares a search of
// the whole program for each of the other fields. See program.Focus.
func (a *Analysis) Wants(field *sym.Field) bool {
	if a.p.Focus == nil {
		return true
	}
	if a.inFocus == nil {
		a.inFocus = a.reachOf(a.p.WantedBodies())
	}
	return a.inFocus.fields[field] || field != nil && slices.ContainsFunc(a.inFocus.structs, field.Class.Derives)
}

func (a *Analysis) reachOf(bodies []*ir.Func) *reach {
	r := &reach{fields: map[*sym.Field]bool{}}
	for i := 0; i < len(bodies); i++ {
		f := bodies[i]
		for field := range a.touching(f) {
			r.fields[field] = true
		}
		for _, n := range f.Instrs {
			callee := n.Callee()
			if callee == nil {
				continue
			}
			// What a forwarder that a macro made writes is written by its callers.
			if callee.Generated() && callee.HasBody() && !slices.Contains(bodies, a.p.Body(callee)) {
				bodies = append(bodies, a.p.Body(callee))
			}
			if c := callee.Class; c.InProject() && !c.IsObject() && !slices.Contains(r.structs, c) {
				r.structs = append(r.structs, c)
			}
		}
	}
	return r
}
