package netmap

import (
	"cmp"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// Escape is a line that lets code which is not among a property's writers change it.
type Escape struct {
	Kind     EscapeKind `json:"kind"`
	Function string     `json:"function"`
	Location
}

// EscapeKind says how a property gets out of sight.
type EscapeKind string

// The kinds of escape.
const (
	Returned EscapeKind = "returned"
	Passed   EscapeKind = "passed"
	Kept     EscapeKind = "kept"
	Called   EscapeKind = "called"
	Unread   EscapeKind = "unread"
)

var escapeKinds = map[access.EscapeKind]EscapeKind{access.Returned: Returned,
	access.Passed: Passed, access.Streamed: Passed, access.Kept: Kept, access.Called: Called}

// Label words the escape as a clause about the property.
func (e Escape) Label() string {
	return map[EscapeKind]string{
		Returned: "its address is returned", Passed: "its address is passed to unseen code", Kept: "its address is kept",
		Called: "an unseen method is called on it", Unread: "it is named by code that was not understood",
	}[e.Kind]
}

func escapes(a *program.Program, c *sym.Class, f *sym.Field) (all []Escape) {
	changes := access.Of(a).Changes(f)
	for _, e := range changes.Escapes {
		if fn := e.Instr.Function(); !fn.Generated() && (e.Path.Member() != f || c.Related(fn.Class)) && isSent(a, f, e.Path) {
			all = append(all, Escape{escapeKinds[e.Kind], fn.Symbol(), locate(a, e.Instr.Span())})
		}
	}
	for _, body := range changes.Unread {
		all = append(all, Escape{Unread, body.Function.Symbol(), locate(a, body.Function.Span())})
	}
	slices.SortFunc(all, func(x, y Escape) int {
		return cmp.Or(cmp.Compare(x.File, y.File), x.Line-y.Line, cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Function, y.Function))
	})
	return slices.Compact(all)
}

// isSent is false for a part of a property that stays on its machine, such as a delegate that is not a UPROPERTY.
func isSent(a *program.Program, f *sym.Field, part *ir.Path) bool {
	whole := part.In(f)
	return whole == nil || access.Of(a).IsSent(part.Below(whole))
}
