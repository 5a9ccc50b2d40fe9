package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/arrival"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "used-before-arrival", Category: lint.Machines, Severity: diag.Warning, Lane: lint.CallsLane,
		Summary: "Client start-up code relies on something that may not have arrived",
		Details: `Actors reach a client one by one, in no fixed order. In BeginPlay or a notify, the player state, the game state or an
actor that a replicated pointer refers to may still be missing, and the pointer is then null. The crash depends on timing,
so it tends to appear only on real networks and for late joiners.

It is a warning when a notify dereferences an actor pointer inside the struct or array that has just arrived: the notify
runs with that pointer null, and again once the actor is there. The other cases are notes, because a project may have its
own way of ordering things:

- Another pointer, or the result of a search in another replicated array, is dereferenced.
- Set-up is skipped while the player state is missing, and nothing runs it again.`,
		Silent: []string{
			"The pointer is tested first, here or in a caller on the way.",
			"The notify is that of the pointer itself.",
			"The game state in `BeginPlay`, which a client does not run before the game state is there.",
			"Skipped set-up sets a timer, has other callers, or is in a class that overrides `OnRep_PlayerState`.",
		},
		Bad: `
void AHero::BeginPlay()
{
	Super::BeginPlay();
	ShowName(GetPlayerState()->GetPlayerName());
}`,
		Good: `
void AHero::OnRep_PlayerState()
{
	Super::OnRep_PlayerState();
	if (const APlayerState* State = GetPlayerState())
	{
		ShowName(State->GetPlayerName());
	}
}`,
		NoModel: "The model does not dereference pointers, and has no player state or game state.",
		Run: func(p *lint.Pass) {
			whenNetworked(usedBeforeArrival)(p)
			setUpGivesUp(p)
		},
	})
}

func usedBeforeArrival(p *lint.Pass) {
	if !p.Program.WantsOp(ir.OpUse) {
		return
	}
	starts := p.Program.Notifies()
	for _, c := range p.Program.Classes() {
		if !c.Is("APawn", "APlayerController") && !slices.ContainsFunc(c.Fields(), (*sym.Field).Replicated) {
			continue
		}
		for _, name := range reference.Authority().StartUp {
			if fn := c.OwnMethod(name); fn != nil {
				starts = append(starts, fn)
			}
		}
	}
	seen, exposed := oncePerFunction{}, arrival.Of(p.Program).Exposed()
	starts = slices.DeleteFunc(starts, func(fn *sym.Function) bool { return !exposed(fn.Class) })
	for _, f := range p.Program.Bodies(starts) {
		for _, use := range arrival.Of(p.Program).Late(f.Function) {
			reportLateUse(p, f.Function, use, seen)
		}
	}
}

func reportLateUse(p *lint.Pass, start *sym.Function, use arrival.Use, seen oncePerFunction) {
	who, r := machines.Of(p.Program), route{instr: use.Instr, calls: use.Calls, start: start}
	clients := who.Start(start).Machines & reference.Clients
	for _, step := range r.path() {
		clients &= who.ReachAmong(step, reference.Clients).Proven
	}
	if r.machine = firstMachine(clients); r.machine == 0 || !seen.first(r.instr, use.Name) {
		return
	}
	f := diag.Finding{
		Severity: diag.Note, Subject: use.Name, Help: "test the pointer, and do the work again from its notify",
		Message: use.Name + " may not have reached a client when " + start.Name + " runs there: if it then gets to this line, it crashes",
	}
	if use.Nested() && slices.Contains(start.Notified(), use.Property()) {
		f.Severity, f.Help = diag.Warning, "test the pointer: the notify runs again when the actor arrives"
		f.Message = use.Property().Name + " can reach a client before an actor that it points to: " +
			start.Name + " then finds the pointer null, and that client crashes"
	}
	r.report(p, nil, f)
}

func setUpGivesUp(p *lint.Pass) {
	for _, skip := range arrival.Of(p.Program).Skips() {
		networked := setting.Of(p.Program).Networked() || machines.Of(p.Program).MentionsMachineTest(skip.Test.Function())
		if r, proven := clientRoute(p, skip.Test); proven && networked {
			r.report(p, nil, diag.Finding{
				Severity: diag.Note, Subject: skip.Late.Name, Help: "run it again from " + skip.Late.PresentIn,
				Message: skip.Late.Name + " may not have reached a client when " + r.start.Name + " runs there: " +
					"this set-up is then skipped, and nothing runs it again",
			})
		}
	}
}
