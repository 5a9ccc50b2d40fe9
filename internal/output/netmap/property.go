package netmap

import (
	"fmt"
	"strings"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/reference"
)

// DescribeProperty says how instances of c, which declares or inherits the replicated field, send it.
func DescribeProperty(a *program.Program, c *sym.Class, f *sym.Field) Property {
	return describeProperty(a, c, receiversOf(a, c), f)
}

func describeProperty(a *program.Program, c *sym.Class, to receivers, f *sym.Field) Property {
	replication := registration.Of(a).Replication(c, f)
	p := Property{
		Name: f.Name, DeclaredIn: f.Class.Name, Engine: !f.InProject(), Type: typeOf(f), Registered: replication.Registered,
		Notify: f.NotifyName(), NotifyAlways: replication.NotifyAlways && f.NotifyName() != "", Push: Polled,
		Blueprint: f.Reflection().Has("BlueprintReadWrite", "BlueprintSetter"), Writers: []Site{},
	}
	if !p.Engine {
		p.Location, p.Writers, p.Escapes = locate(a, f.Span()), writers(a, c, f), escapes(a, c, f)
	}
	if replication.Push {
		if p.Push = PushInactive; a.Project.Settings.PushModel() {
			p.Push = Pushed
		}
	} else if !pollingKnown(a, f, replication) {
		p.Push = PushUnknown
	}
	if !conditionKnown(a, f, replication) {
		p.Audience = to.narrow(Audience{Unknown, Unknown, Unknown, Unknown})
		p.Notes = []string{"its registration is computed, or is in code that replint cannot see"}
		if step := replication.Step; step != nil && step.Instr != nil {
			p.Notes[0] = fmt.Sprintf("the condition in %s (%s) is computed, or is not one of the engine's, and may admit no client",
				strings.TrimSuffix(strings.Join(strings.Fields(step.Span().Text()), " "), ";"), step.Span().Brief())
		} else if f.InBlueprint() {
			p.Notes[0] = "its condition, " + f.Reflection().Value("Replicated") + ", is not one of the engine's, and may admit no client"
		}
		return p
	}
	condition := replication.Condition
	if !replication.Registered && !a.Project.Settings.AutoRegistration.On {
		condition = reference.CondNever
	}
	p.Condition, p.Audience = condition.String(), to.audience(condition)
	p.Notes = append(registrationNotes(a, c, f, replication), to.notes(condition)...)
	return p
}

func typeOf(f *sym.Field) string {
	switch {
	case !f.InProject():
		return f.EngineType()
	case f.InBlueprint():
		return f.Type().String()
	case f.CArray:
		return cpp.FieldDecl(f).Type().String() + "[]"
	}
	return cpp.FieldDecl(f).Type().String()
}

// conditionKnown trusts a condition that is spelt out even if another setting is computed.
func conditionKnown(a *program.Program, f *sym.Field, r registration.Replication) bool {
	return !r.ConditionUncertain && isInSight(a, f, r)
}

// pollingKnown trusts a registration that is not push-based even if its condition is computed.
func pollingKnown(a *program.Program, f *sym.Field, r registration.Replication) bool {
	return !r.PushUncertain && isInSight(a, f, r)
}

func isInSight(a *program.Program, f *sym.Field, r registration.Replication) bool {
	return r.Registered || !f.InProject() || registration.Of(a).Lifetime(f.Class) != nil || f.Class.HasSources()
}

func registrationNotes(a *program.Program, c *sym.Class, f *sym.Field, r registration.Replication) []string {
	if r.Registered {
		if r.Step != nil && r.Step.Conditional {
			return []string{"it is registered under an if or #if, which is taken to hold"}
		}
		return nil
	}
	cause := "it is not registered"
	for at := range c.Lineage() {
		if at != f.Class && registration.Of(a).Replication(at.Parent, f).Registered {
			cause = fmt.Sprintf("%s skips its parent's %s", at.Name, registration.LifetimeFunction)
			break
		}
	}
	switch p := a.Project; {
	case !p.Settings.AutoRegistration.On:
		return []string{cause + ", so it is never sent"}
	case !p.Engine.Known:
		return []string{fmt.Sprintf("%s, so it is sent with no condition from %s, and never before that",
			cause, reference.AutoRegistrationSince())}
	}
	return []string{cause + ", so the engine sends it with no condition"}
}

// notes explains where a condition does not do what its name suggests for this class.
func (r receivers) notes(condition reference.Condition) []string {
	usual := receivers{role: autonomousProxy}.audience(condition)
	switch {
	case r.absent:
	case condition == reference.CondCustom:
		return []string{"it can be switched off at run time, for all receivers at once"}
	case condition == reference.CondDynamic:
		return []string{"it has no condition until one is set at run time"}
	case r.ownerOnly && r.kind != Actor && usual.Others.Receives():
		return []string{"the object itself is sent only to its owner"}
	case r.unowned && usual.Owner == Always && usual.Others != Always:
		return []string{"no client owns this class"}
	case !r.unowned && r.role == simulatedProxy && r.toOwner(condition) != usual.Owner:
		return []string{"this actor is a simulated proxy even for its owner"}
	}
	return nil
}

// writers leaves out constructors, which set defaults, and accessors, whose callers are listed instead.
func writers(a *program.Program, c *sym.Class, f *sym.Field) []Site {
	sites := []Site{}
	for _, w := range access.Of(a).WritesTo(f) {
		fn, own := w.Instr.Function(), w.Path.Member() == f
		if fn.Generated() || own && (fn.IsConstructor() || !c.Related(fn.Class)) {
			continue
		}
		if isSent(a, f, w.Path) {
			sites = append(sites, DescribeWrite(a, w))
		}
	}
	if f.Type().Class.Is("FGameplayAttributeData") {
		sites = append(sites, sitesOf(a, attributeSetters(a, c, f))...)
	}
	return inOrder(sites)
}

// attributeSetters returns the calls of the accessors that the ability system's macros define.
func attributeSetters(a *program.Program, c *sym.Class, f *sym.Field) (calls []*ir.Instr) {
	for _, n := range a.Calls("Set"+f.Name, "Init"+f.Name) {
		generated := n.Call.Callee == nil || n.Call.Callee.Generated()
		if generated && n.Call.Class.Derives(f.Class) && c.Related(n.Call.Class) && !n.Function().IsConstructor() {
			calls = append(calls, n)
		}
	}
	return calls
}
