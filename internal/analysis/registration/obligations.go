package registration

import (
	"slices"

	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// Obligations returns one obligation for each replicated property of an object.
func (a *Analysis) Obligations() (all []diag.Obligation) {
	for _, field := range a.p.ReplicatedFields() {
		if !field.Class.IsObject() {
			continue
		}
		o := diag.Obligation{Kind: diag.Registration, Span: field.Span(), Symbol: field.Symbol(), Property: field.Symbol()}
		o.Verdict, o.Reason = a.judge(field.Class, field)
		if !a.Handles(field.Class, field) && o.Verdict == diag.Violated && a.LeftToSubclasses(field) {
			o.Verdict, o.Reason = a.judgeSubclasses(field)
		}
		all = append(all, o)
	}
	return all
}

// Handles reports whether a class registers or disables a property, or may.
func (a *Analysis) Handles(c *sym.Class, field *sym.Field) bool {
	r := a.Replication(c, field)
	return r.Registered || r.Uncertain
}

// LeftToSubclasses reports whether some subclass handles a property.
func (a *Analysis) LeftToSubclasses(field *sym.Field) bool {
	return slices.ContainsFunc(field.Class.Descendants(), func(c *sym.Class) bool { return a.Handles(c, field) })
}

// LackingBuilds returns the builds that have a property and can be a server, but in which its class does not register it
// although it does in others.
func (a *Analysis) LackingBuilds(field *sym.Field) reference.Builds {
	lifetime := a.Lifetime(field.Class)
	if lifetime == nil || lifetime.Opaque {
		return 0
	}
	var registering reference.Builds
	for _, step := range lifetime.byField[field] {
		registering |= step.Builds
	}
	lacking := reference.ServerBuilds &^ registering
	if registering == 0 || lacking == 0 {
		return 0
	}
	var defining reference.Builds
	for _, fn := range append([]*sym.Function{lifetime.Function}, lifetime.Function.Variants()...) {
		defining |= a.p.BuildsAt(fn.File, fn.Span())
	}
	return lacking & defining & a.p.BuildsAt(field.Class.File, field.Span())
}

func (a *Analysis) judge(c *sym.Class, field *sym.Field) (diag.Verdict, string) {
	switch r := a.Replication(c, field); {
	case c == field.Class && a.LackingBuilds(field) != 0:
		return diag.Violated, c.Name + " does not register it in " + a.LackingBuilds(field).String()
	case r.Uncertain && r.Registered:
		return diag.Unknown, c.Name + " registers it with settings that could not be evaluated"
	case r.Uncertain:
		return diag.Unknown, c.Name + " may register it in code that could not be followed"
	case a.mayBeLeftOut(field, r.Step):
		return diag.Unknown, c.Name + " registers it under a condition that could not be evaluated"
	case r.Step != nil && (r.Step.Kind == Disable || r.Step.Kind == DisableAll):
		return diag.Proven, c.Name + " disables it on purpose"
	case r.Registered:
		return diag.Proven, c.Name + " registers it"
	case a.Lifetime(c) == nil && !c.HasSources():
		return diag.Unknown, "the source of " + c.Name + " is missing or was not understood"
	}
	return diag.Violated, c.Name + " never registers it"
}

// mayBeLeftOut reports whether the only step for a property that every build has depends on something unknown.
func (a *Analysis) mayBeLeftOut(field *sym.Field, step *Registration) bool {
	lifetime := a.Lifetime(field.Class)
	if step == nil || step.Guard == nil || step.Guard.OnlyBuild || lifetime == nil {
		return false
	}
	return len(lifetime.byField[field]) == 1 && lifetime.byField[field][0] == step && !field.Origin.Conditional()
}

// judgeSubclasses gives a property that is left to subclasses the worst verdict among those with none of their own.
func (a *Analysis) judgeSubclasses(field *sym.Field) (diag.Verdict, string) {
	worst, why := diag.Proven, "every subclass registers it"
	for _, c := range field.Class.Descendants() {
		if len(c.Children) > 0 {
			continue
		}
		if verdict, reason := a.judge(c, field); verdict > worst {
			worst, why = verdict, reason
		}
	}
	return worst, why
}

// NeverSent reports whether a property is sure to stay unregistered: no class registers it, and the engine does not either.
func (a *Analysis) NeverSent(field *sym.Field) bool {
	if a.p.Project.Settings.AutoRegistration.On || !field.InProject() || field.InBlueprint() || !field.Class.IsObject() {
		return false
	}
	verdict, _ := a.judge(field.Class, field)
	return verdict == diag.Violated && !a.Handles(field.Class, field) && !a.LeftToSubclasses(field)
}
