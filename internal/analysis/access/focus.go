package access

import (
	"slices"

	"github.com/replint/replint/internal/analysis/sym"
)

// Wants reports whether a write or an escape of a field may lie in a function whose findings are wanted. It spares a search of
// the whole program for each of the other fields. See program.Focus.
func (a *Analysis) Wants(field *sym.Field) bool {
	if a.p.Focus == nil {
		return true
	}
	if a.inFocus == nil {
		a.inFocus = a.touchedInFocus()
	}
	return a.inFocus[field]
}

func (a *Analysis) touchedInFocus() map[*sym.Field]bool {
	touched, functions := map[*sym.Field]bool{}, a.p.AllWanted()
	a.p.Bodies(functions)
	for i := 0; i < len(functions); i++ {
		f := a.p.Body(functions[i])
		if f == nil {
			continue
		}
		for field := range a.touching(f) {
			touched[field] = true
		}
		// What a forwarder that a macro made writes is written by its callers.
		for _, n := range f.Instrs {
			if callee := n.Callee(); callee != nil && callee.Generated() && !slices.Contains(functions, callee) {
				functions = append(functions, callee)
			}
		}
	}
	return touched
}
