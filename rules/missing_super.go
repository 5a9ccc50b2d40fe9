package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/rewrite/edit"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "missing-super", Category: lint.Core, Severity: diag.Error, Convention: true,
		Summary: "GetLifetimeReplicatedProps does not call its parent's",
		Details: `The parent's function registers every inherited property. Without the call, up to Unreal 5.5 none of them
replicates, Blueprint variables included. From 5.6 the engine registers them by itself but without their settings, so
owner-only data reaches every player and disabled properties come back.

It is a warning when the engine version is unknown, and when no player is known to be affected: no ancestor replicates
anything that changes and that clients read, or, from 5.6, anything with settings of its own.`,
		Silent: []string{
			"The parent is called by name, after the registrations, or from a helper.",
			"`DISABLE_ALL_CLASS_REPLICATED_PROPERTIES` covers the ancestors.",
			"The list of properties is passed to code that replint cannot follow.",
		},
		Bad: `
void ACrate::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	DOREPLIFETIME(ACrate, Loot);
}`,
		Good: `
void ACrate::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(ACrate, Loot);
}`,
		Fix: `Adds the call as the first statement. It is unsafe if the call is there in a comment, or if the function
registers an inherited property, which could then conflict with the parent's registration.`,
		Run: missingSuper,
	})
}

func missingSuper(p *lint.Pass) {
	for _, c := range p.Index.Classes() {
		lifetime := registration.Of(p.Program).Lifetime(c)
		if lifetime == nil || lifetime.Opaque || !c.IsObject() || disablesAncestors(c, lifetime) {
			continue
		}
		called := lifetime.ParentCall()
		if called != nil && called.Class == nil {
			continue
		}
		fields, ownerOnly := lostProperties(p, c, called)
		lost := fieldNames(fields)
		if called != nil && len(lost) == 0 {
			continue
		}
		fn := lifetime.Function
		f := diag.Finding{
			Severity: diag.Error, Span: fn.Span(), Symbol: fn.Symbol(),
			Message: c.Name + " does not call its parent's " + registration.LifetimeFunction + ": ",
			Help:    "call Super::" + registration.LifetimeFunction + " first",
		}
		if len(lost) == 0 {
			f.Message += "nothing is known to be lost today, but whatever an ancestor registers, now or later, is skipped"
		} else {
			unconditional := "inherited properties such as " + listOf(lost[:min(len(lost), 2)]) +
				" lose their conditions and notify and push settings"
			if len(ownerOnly) > 0 {
				unconditional = "inherited properties lose their conditions, so every player receives owner-only " + listOf(ownerOnly)
			}
			f.Message += byAutoRegistration(p, "clients never receive "+listOf(lost), unconditional)
		}
		certain, possible := inheritedStake(p, c, fields)
		if !p.Project.Engine.Known || !certain {
			f.Severity = diag.Warning
		}
		if len(lost) > 0 && !possible && p.Project.Engine.Known {
			f.Message += "; nothing that clients depend on is lost today"
		}
		if called == nil {
			f.Fix = addSuperCall(p, c, lifetime)
		} else {
			f.Related = []diag.Related{{Span: called.Span(), Message: "this call skips " + c.Parent.Name}}
		}
		p.Report(lint.About{Class: c, Function: fn}, f)
	}
}

func disablesAncestors(c *sym.Class, lifetime *registration.Lifetime) bool {
	return slices.ContainsFunc(lifetime.Steps, func(step registration.Registration) bool {
		switch {
		case step.Kind != registration.DisableAll:
			return false
		case step.Class == nil, step.Ancestors && step.Class.Derives(c.Parent):
			return true
		}
		return step.Class == c.Parent && c.Parent.Parent.EngineBase() != nil && c.Parent.Parent.Name == "UObject"
	})
}

// lostProperties lists what the ancestors register and the class then lacks, the project's own first.
func lostProperties(p *lint.Pass, c *sym.Class, called *registration.Registration) (lost []*sym.Field, ownerOnly []string) {
	for ancestor := range c.Parent.Lineage() {
		if called != nil && ancestor == called.Class {
			break
		}
		for _, f := range ancestor.Fields() {
			inherited := registration.Of(p.Program).Replication(c.Parent, f)
			if !inherited.Registered || inherited.Condition == reference.CondNever ||
				registration.Of(p.Program).Replication(c, f).Registered {
				continue
			}
			lost = append(lost, f)
			if !inherited.Condition.Sends(reference.Connection{Initial: true, Simulated: true}) &&
				inherited.Condition.Sends(reference.Connection{Owner: true}) {
				ownerOnly = append(ownerOnly, f.Name)
			}
		}
	}
	return lost, ownerOnly
}

// inheritedStake says whether players certainly, or possibly, notice that a class does not register some inherited properties.
func inheritedStake(p *lint.Pass, c *sym.Class, lost []*sym.Field) (certain, possible bool) {
	for _, field := range lost {
		at := stake{certain: true}
		switch params := registration.Of(p.Program).Replication(c.Parent, field).Params; {
		case p.Project.Settings.AutoRegistration.On:
			if params.Condition == reference.CondNone && !params.NotifyAlways && !params.Uncertain {
				continue
			}
			at.certain = !params.Uncertain
		case field.InProject():
			at = stakeIn(p, field)
		case field.Class.Name == "UActorComponent" && !isSwitchedInPlay(p, c):
			continue
		}
		certain, possible = certain || at.certain, possible || at.spared == "" || at.partial
	}
	return certain, possible
}

func isSwitchedInPlay(p *lint.Pass, component *sym.Class) bool {
	return slices.ContainsFunc(p.Program.Calls(reference.AboutUsage().ComponentSwitches...), func(n *ir.Instr) bool {
		return outsideConstructor(n) && n.Call.Class.Derives(component)
	})
}

func addSuperCall(p *lint.Pass, c *sym.Class, lifetime *registration.Lifetime) *diag.Fix {
	fn := lifetime.Function
	if len(fn.Params()) != 1 || fn.Params()[0].Name == "" || !c.Reflected() {
		return nil
	}
	call, ok := edit.Prepend(fn, fmt.Sprintf("Super::%s(%s);", registration.LifetimeFunction, fn.Params()[0].Name))
	if !ok {
		return nil
	}
	fix := &diag.Fix{Title: "call the parent's " + registration.LifetimeFunction, Edits: []diag.Edit{call}}
	commentedOut := slices.ContainsFunc(cppparse.Lex(cpp.FileOf(fn.File).Span(cpp.DefOf(fn).Body).Text()), func(t cppparse.Token) bool {
		return strings.Contains(t.Text, registration.LifetimeFunction) // in a comment, or in an arm that is not compiled
	})
	// The call would register for a second time what this class or a subclass has made up for.
	makesUp := func(at *sym.Class) bool {
		return registration.Of(p.Program).Lifetime(at) != nil &&
			slices.ContainsFunc(registration.Of(p.Program).Lifetime(at).Steps, func(step registration.Registration) bool {
				return step.Kind == registration.Register && (step.Field == nil || !step.Field.Class.Derives(c))
			})
	}
	if commentedOut || makesUp(c) || slices.ContainsFunc(c.Descendants(), makesUp) {
		fix.Safety = diag.Unsafe
	}
	return fix
}
