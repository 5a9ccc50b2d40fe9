package obligation

import (
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// PushStep returns the step that makes a property need marks in its class or a subclass, or nil. A property that is sent
// only at first is compared then, marked or not.
func (a *Analysis) PushStep(field *sym.Field) *registration.Registration {
	if field.Type().Class.MarksItself(a.p.Project.Settings.Iris.On) {
		return nil
	}
	for _, c := range append([]*sym.Class{field.Class}, field.Class.Descendants()...) {
		if r := registration.Of(a.p).Replication(c, field); needsMarks(r) {
			return r.Step
		}
	}
	return nil
}

func needsMarks(r registration.Replication) bool {
	return r.Push && !r.PushUncertain && r.Condition != reference.CondInitialOnly && r.Condition != reference.CondNever
}

// pushMarks returns the function for PushMarks. Whether a fast array needs them depends on the settings, so each choice of Iris
// has its own list.
func (a *Analysis) pushMarks() func() []*Obligation {
	marksOf := dataflow.Memo(func(field *sym.Field) []*Obligation {
		return slices.DeleteFunc(a.PushMarksOf(field), func(o *Obligation) bool {
			r := registration.Of(a.p).Replication(o.Instr.Function().Class, field)
			return o.Owner.IsThis() && r.Registered && !needsMarks(r)
		})
	})
	byIris := dataflow.Memo(func(bool) (all []*Obligation) {
		fields := slices.DeleteFunc(slices.Clone(a.p.AllReplicatedFields()), func(f *sym.Field) bool {
			return !a.access.Wants(f) || a.PushStep(f) == nil
		})
		a.access.Prepare(fields)
		for _, field := range fields {
			all = append(all, marksOf(field)...)
		}
		return all
	})
	return func() []*Obligation { return byIris(a.p.Project.Settings.Iris.On) }
}

// PushMarksOf returns the obligations that a property has if it is push-based, whether or not it is.
func (a *Analysis) PushMarksOf(field *sym.Field) (all []*Obligation) {
	changes := a.access.Changes(field)
	goalOf := func(p *ir.Path) (goal, bool) {
		property := p.In(field)
		return goal{need: PropertyMark, field: field, owner: property.Parent}, a.access.IsSent(p.Below(property))
	}
	for _, w := range changes.Writes {
		if g, sent := goalOf(w.Path); sent {
			all = append(all, &Obligation{Kind: diag.PushMark, Field: field, Owner: g.owner, Write: w, goal: g})
		}
	}
	for _, e := range changes.Escapes {
		if g, sent := goalOf(e.Path); sent {
			all = append(all, escaping(diag.PushMark, e, g))
		}
	}
	a.decide(all)
	for _, n := range a.access.UntypedWrites(field) {
		all = append(all, outOfSight(diag.PushMark, field, n, "a member of this name is changed on an object whose class is not known"))
	}
	return append(all, unread(diag.PushMark, field, changes)...)
}
