package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lifecycle"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "onrep-before-begin-play", Category: lint.Notifies, Severity: diag.Warning,
		Summary: "A notify relies on BeginPlay having run",
		Details: `When a spawned actor reaches a client, its first notifies run before BeginPlay. That happens for every
property that has changed by then, so it is what a late joiner sees, or a player who comes into range. A notify that
dereferences a member which only BeginPlay sets uses a null pointer there. One that returns until play has begun,
or until such a member is set, loses the value, unless BeginPlay does the work instead.

This is a note for a property that only the owner receives, since the owner is usually there before it changes, and
for skipped work that may be a passing effect.`,
		Silent: []string{
			"The pointer or another of the object's members is tested, and the skipped work is made up for or is the local player's alone.",
			"A constructor, an earlier hook, the editor or a Blueprint can set the pointer too.",
			"`BeginPlay`, `PostNetInit` or a tick calls the notify, shares its work or reads the property.",
			"The class is a game state, whose inherited notify usually starts play first.",
			"The notify records that it was early, or does some of its work regardless.",
		},
		Bad: `
void ALamp::BeginPlay()
{
	Super::BeginPlay();
	Glow = Mesh->CreateDynamicMaterialInstance(0);
}

void ALamp::OnRep_Brightness()
{
	Glow->SetScalarParameterValue("Brightness", Brightness);
}`,
		Good: `
void ALamp::BeginPlay()
{
	Super::BeginPlay();
	Glow = Mesh->CreateDynamicMaterialInstance(0);
	OnRep_Brightness();
}

void ALamp::OnRep_Brightness()
{
	if (Glow)
	{
		Glow->SetScalarParameterValue("Brightness", Brightness);
	}
}`,
		Run: onRepBeforeBeginPlay,
	})
}

func onRepBeforeBeginPlay(p *lint.Pass) {
	reported, early := map[*ir.Instr]bool{}, newEarlyRun(p.Program)
	notifies := slices.DeleteFunc(p.Program.Notifies(), func(fn *sym.Function) bool {
		return !fn.Class.Is("AActor", "UActorComponent") || fn.Class.Is(reference.AroundNotifies().StartsPlay...)
	})
	if !p.Program.WantsOp(ir.OpUse) { // a lost notify is reported in the notify itself
		notifies = p.Program.Wanted(notifies)
	}
	for _, f := range p.Program.Bodies(notifies) {
		notify := f.Function
		for _, use := range early.nullUses(notify) {
			if !reported[use.Instr] {
				reported[use.Instr] = true
				reportEarlyUse(p, notify, use)
			}
		}
		if !slices.ContainsFunc(f.Instrs, func(n *ir.Instr) bool { return n.Op == ir.OpIf }) {
			continue // nothing in it can wait
		}
		if !p.Program.Wants(notify) {
			continue
		}
		work := lifecycle.Of(p.Program).Work(notify)
		if wait := early.wait(notify, work.Effects); wait != nil && !work.Partial && !early.catchesUp(notify, work.Effects) {
			reportLostNotify(p, notify, wait, work.Effects)
		}
	}
}

func earlyNotifySeverity(p *lint.Pass, notify *sym.Function) diag.Severity {
	if machines.Of(p.Program).Start(notify).Machines&reference.OtherClient == 0 {
		return diag.Note
	}
	return diag.Warning
}

func reportEarlyUse(p *lint.Pass, notify *sym.Function, use earlyUse) {
	name := use.field.Name
	f := diag.Finding{
		Severity: earlyNotifySeverity(p, notify), Subject: name,
		Message: fmt.Sprintf("%s can run before BeginPlay, which is what sets %s: ", notify.Name, name) +
			"a client that receives this actor late dereferences a null pointer here",
		Help:    fmt.Sprintf("set %s in PostInitializeComponents, or test it here and repeat the work in BeginPlay", name),
		Related: []diag.Related{{Span: use.set.Span(), Message: name + " is set here"}},
	}
	if use.Via != nil {
		f.Related = append(f.Related, diag.Related{Span: use.Start().Span(), Message: "reached from the notify here"})
	}
	p.Report(lint.About{Function: notify, Instr: use.Instr, Calls: use.Calls()}, f)
}

func reportLostNotify(p *lint.Pass, notify *sym.Function, wait *ir.Instr, effects []program.Reached) {
	f := diag.Finding{
		Severity: earlyNotifySeverity(p, notify), Subject: notify.Name,
		Message: notify.Name + " does nothing before BeginPlay, and BeginPlay does not make up for it: " +
			"a late joiner does not see its effect until the value changes again",
		Help: "call " + notify.Name + ", or the helper that does its work, from BeginPlay",
	}
	if !leavesState(p.Program, effects) {
		f.Severity = diag.Note
	}
	p.Report(lint.About{Function: notify, Instr: wait}, f)
}

// leavesState reports whether an effect lasts. Tuning something that is then played does not.
func leavesState(p *program.Program, effects []program.Reached) bool {
	played := map[*sym.Field]bool{}
	for _, effect := range effects {
		member := actedOn(p, effect.Instr).Member()
		if member != nil && slices.Contains(reference.AroundNotifies().Playback, effect.Instr.Called()) {
			played[member] = true
		}
	}
	return slices.ContainsFunc(effects, func(effect program.Reached) bool {
		n := effect.Instr
		return (n.Op == ir.OpStore || lifecycle.IsSetterCall(n)) && !played[actedOn(p, n).Member()]
	})
}
