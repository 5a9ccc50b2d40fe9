package rules

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/obligation"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/rewrite/edit"
	"github.com/replint/replint/reference"
)

// fastArrayWrites returns the obligations of one kind that writes to fast arrays have.
func fastArrayWrites(p *lint.Pass, kind diag.ObligationKind) []*obligation.Obligation {
	return without(obligation.Of(p.Program).FastArrayMarks(), func(o *obligation.Obligation) bool {
		return o.Kind != kind || o.Escape != nil
	})
}

// reportFastArray lowers an error to a warning if no replicated property is seen to hold the array, or if it is a fast array
// only under Iris, which is not seen to be on.
func reportFastArray(p *lint.Pass, o *obligation.Obligation, f diag.Finding) {
	f.Subject, f.Severity = o.Field.Symbol(), min(f.Severity, severityOf(o.Decision))
	array := o.Field.Class.FastArray()
	if !array.HasTrait() && !p.Project.Settings.Iris.On {
		f.Severity, f.Message = min(f.Severity, diag.Warning), f.Message+" (under Iris, which the struct's base is made for)"
	}
	if holders := array.Holders(); len(holders) == 0 {
		f.Severity = min(f.Severity, diag.Warning)
	} else if holder := holders[max(0, slices.Index(holders, o.Owner.LastField()))]; holder.InProject() {
		f.Related = append(f.Related, diag.Related{Span: holder.Span(), Message: "replicated as a fast array here"})
	}
	reportViolation(p, o, o.Decision, f)
}

// addArrayMark returns the fix that calls a method of the serializer after a write, or nil.
func addArrayMark(p *lint.Pass, o *obligation.Obligation, call string) *diag.Fix {
	s, ok := spellerAfter(p, o.Instr)
	onConstThis := o.Owner.RootIs(ir.This) && o.Instr.Function().Const
	if !ok || !hasOneTarget(p, o) || onConstThis || !o.Field.InProject() {
		return nil
	}
	receiver := ""
	if o.Owner.IsThis() {
		ok = s.SeesThis()
	} else if receiver, ok = s.Path(o.Owner); ok {
		receiver += "."
	} else if o.Owner.Is(ir.Deref) {
		receiver, ok = s.Pointer(o.Owner)
		receiver += "->"
	}
	edits, placed := edit.After(s.Info, s.Stmt, receiver+call+";")
	if !ok || !placed {
		return nil
	}
	name, _, _ := strings.Cut(call, "(")
	return &diag.Fix{Title: "call " + name, Edits: edits}
}

// itemName returns C++ for the item that was edited or added, if the statement gives it a name.
func itemName(p *lint.Pass, o *obligation.Obligation) (string, bool) {
	s, ok := spellerAfter(p, o.Instr)
	switch {
	case !ok:
		return "", false
	case o.Item() == nil:
		if decl, ok := s.Stmt.(*cppparse.Decl); ok && len(decl.Vars) == 1 {
			if v := decl.Vars[0]; v.Init == s.Syntax && v.Type.Ref && !v.Type.Const {
				return v.Name, true
			}
		}
		items, ok := s.Path(o.Path)
		return items + ".Last()", ok && o.Inner == nil && reference.LookupCall(o.Instr.Called()).Appends
	}
	if e := s.Expr(o.Item()); e != nil {
		return s.File.Span(e).Text(), !s.Info.TypeOf(e).Const
	}
	if e := s.PointerExpr(o.Item()); e != nil {
		return "*" + s.File.Span(e).Text(), !s.Info.TypeOf(e).Const
	}
	return "", false
}
