package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "inherited-replication-conflict", Category: lint.Notifies, Severity: diag.Note,
		Summary: "A notify activates a component whose activation replicates already",
		Details: `Every replicated component sends its own bIsActive. When a notify also activates or deactivates it, and the
server switches it too, a client has two sources for one flag. Whichever is applied last wins, so a component that the
notify has just switched can be switched back.`,
		Silent: []string{
			"Nothing in C++ makes the component replicate.",
			"Its class disables `bIsActive`.",
			"The server is not seen to switch the component.",
		},
		Bad: `
void UShieldComponent::OnRep_Phase()
{
	SetActive(Phase == EShieldPhase::Raised);
}`,
		Good: `
void UShieldComponent::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DISABLE_REPLICATED_PRIVATE_PROPERTY(UActorComponent, bIsActive);
	DOREPLIFETIME(UShieldComponent, Phase);
}`,
		Run: inheritedReplicationConflict,
	})
}

// switchedComponent returns the own object or the member that a call activates or deactivates, or nil.
func switchedComponent(p *program.Program, n *ir.Instr) *ir.Path {
	if n.Op != ir.OpCall || !slices.Contains(reference.AroundNotifies().Activation, n.Call.Name) {
		return nil
	}
	if component := p.Place(n.Receiver()); n.Call.Class.Is("UActorComponent") && component.RootIs(ir.This) && !n.Call.Qualified {
		return component
	}
	return nil
}

func inheritedReplicationConflict(p *lint.Pass) {
	reported, maySwitch := map[*ir.Path]bool{}, p.Program.FamiliesMentioning(reference.AroundNotifies().Activation...)
	for _, notify := range p.Program.Notifies() {
		if notify.EngineNotify() != nil || !maySwitch(notify.Class) {
			continue
		}
		p.Program.Walk(notify, func(at program.Reached) bool {
			n := at.Instr
			if n.Call == nil || machines.Of(p.Program).Passes(n)&reference.Clients == 0 {
				return false
			}
			component := switchedComponent(p.Program, n)
			if component == nil || reported[component] {
				return n.Receiver().IsThis()
			}
			if sendsActivation(p.Program, notify.Class, n.Call.Class, component) && serverSwitches(p.Program, component) {
				reported[component] = true
				name := cmp.Or(strings.TrimPrefix(component.String(), "this"), "this component")
				p.Report(lint.About{Function: notify, Instr: n, Calls: at.Calls()}, diag.Finding{
					Severity: diag.Note, Subject: component.String(),
					Message: fmt.Sprintf("%s switches %s, whose own bIsActive replicates too: ", notify.Name, name) +
						"on a client, whichever is applied last wins",
					Help: "leave activation to the server, or disable bIsActive in the component's GetLifetimeReplicatedProps",
				})
			}
			return component.IsThis()
		})
	}
}

// sendsActivation reports whether a component of some class, which a method of holder names, is known to replicate bIsActive.
func sendsActivation(p *program.Program, holder, class *sym.Class, component *ir.Path) bool {
	active := class.Field("bIsActive")
	if active == nil {
		return false
	}
	if r := registration.Of(p).Replication(class, active); r.Condition == reference.CondNever || r.Uncertain {
		return false
	}
	by := setting.Of(p).Replicates(class).By
	on := by == setting.ByEngine || by == setting.ByConstructor || by == setting.ByAncestor || component.IsThis() && by > setting.ByEngine
	changes, _ := setting.Of(p).Changes(setting.ComponentReplicates)
	for _, change := range changes {
		if holder.Derives(change.Instr.Function().Class) && p.Place(change.Object).Alike(component) {
			on, _ = change.Value.Truth()
		}
	}
	return on
}

func serverSwitches(p *program.Program, component *ir.Path) bool {
	related := p.FamilyMentions(component.Func.Function.Class, reference.AroundNotifies().Activation...)
	return slices.ContainsFunc(p.Bodies(slices.DeleteFunc(related, (*sym.Function).IsConstructor)), func(f *ir.Func) bool {
		return slices.ContainsFunc(f.Instrs, func(n *ir.Instr) bool {
			return switchedComponent(p, n).Alike(component) && machines.Of(p).MayRun(n, reference.Servers) != 0
		})
	})
}
