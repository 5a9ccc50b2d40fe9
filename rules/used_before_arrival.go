package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/arrival"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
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
runs with that pointer null, and again once the actor is there. So it is when a notify that other players run goes straight to
another replicated pointer, which the server sets in play: whoever joins late gets both values at once. The other cases are notes, because a project may have its
own way of ordering things:

- A pointer is dereferenced in start-up code or behind a test of some state, or is the result of a search in a replicated array.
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
	if pointer := use.Property(); pointer.InProject() && pointer.NotifyName() == "" {
		f.Help = "test the pointer, and give " + pointer.Name + " a notify that does the work again"
	}
	if use.Nested() && slices.Contains(start.Notified(), use.Property()) {
		f.Severity, f.Help = diag.Warning, "test the pointer: the notify runs again when the actor arrives"
		f.Message = use.Property().Name + " can reach a client before an actor that it points to: " +
			start.Name + " then finds the pointer null, and that client crashes"
	} else if meetsNewcomer(p, r, use) {
		f.Severity = diag.Warning
		f.Message = "a player who joins late or comes into range can run " + start.Name + " before the actor in " + use.Name +
			" has arrived: the pointer is then null, and that client crashes"
	}
	r.report(p, nil, f)
}

// meetsNewcomer reports whether another player's client, on getting an actor's first values, runs a notify through to its use of
// a pointer to an actor that was spawned in play. Nothing that the server does orders those two.
func meetsNewcomer(p *lint.Pass, r route, use arrival.Use) bool {
	pointer, uses := use.Property(), usage.Of(p.Program)
	if !r.start.IsNotify() || use.Search || pointer == nil || usage.Authored(pointer) || len(uses.Writes(pointer)) == 0 {
		return false
	}
	who := machines.Of(p.Program)
	if who.Start(r.start).Machines&reference.OtherClient == 0 {
		return false
	}
	// An object that is there before the first values are, or the one that the notify is about, keeps nobody out.
	isThere := func(v *ir.Instr) bool {
		field := arrival.Tested(p.Program, v).Member()
		return field != nil && (slices.Contains(r.start.Notified(), field) || uses.IsSetBeforeFirstValues(field))
	}
	for _, step := range r.path() {
		for edge := range step.Guards() {
			if !who.IsDirectTest(edge.Cond()) && (!edge.Holds || !isThere(edge.Cond())) {
				return false
			}
		}
		if !guardsAdmit(p, step, reference.OtherClient) {
			return false
		}
	}
	return true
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
