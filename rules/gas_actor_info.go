package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "gas-actor-info", Category: lint.Abilities, Severity: diag.Warning,
		Summary: "A player's ability system is initialised for the pawn on the server only",
		Details: `An ability system on the player state learns of its pawn and its controller from InitAbilityActorInfo, on each
machine. PossessedBy runs only on the server. On a client the engine makes the call itself when the component's owner or avatar
arrives, and looks for the controller at that moment. If the controller is not yet linked to the player state, it is missed, and
predicted abilities may not activate. The result depends on the order of arrival, and the host notices nothing.`,
		Silent: []string{
			"Code that a client can run initialises or refreshes the actor info, unless it does so for an unrelated class.",
			"An ability system whose owner is not a player state, such as an AI's.",
		},
		Bad: `
void AMage::PossessedBy(AController* NewController)
{
	Super::PossessedBy(NewController);
	AMageState* State = GetPlayerState<AMageState>();
	State->Abilities->InitAbilityActorInfo(State, this);
}`,
		Good: `
// As well as PossessedBy:
void AMage::OnRep_PlayerState()
{
	Super::OnRep_PlayerState();
	if (AMageState* State = GetPlayerState<AMageState>())
	{
		State->Abilities->InitAbilityActorInfo(State, this);
	}
}`,
		NoModel: "The model has no abilities to activate.",
		Run:     gasActorInfo,
	})
}

func gasActorInfo(p *lint.Pass) {
	names := reference.AboutUsage().ActorInfoCalls
	if slices.ContainsFunc(p.Program.Mentioning(names...), func(f *ir.Func) bool { return !f.Understood() }) {
		return
	}
	// An override that passes the call on to its parent initialises nothing by itself.
	calls := slices.DeleteFunc(p.Program.Calls(names...), func(n *ir.Instr) bool { return n.Call.Qualified })
	for _, n := range calls {
		pawn := n.ArgType(1).Object()
		if n.Called() != names[0] || !n.ArgType(0).Object().Is("APlayerState") || !pawn.Is("APawn") {
			continue
		}
		r, only := onlyOnServer(p, n)
		onClients := func(other *ir.Instr) bool { return mayInitialise(other, pawn) && mayRun(p, other, reference.Clients) }
		if only && !slices.ContainsFunc(calls, onClients) {
			r.report(p, nil, diag.Finding{
				Severity: diag.Warning,
				Message: "only the server tells the player's ability system about this pawn: a client's is set up when the pawn " +
					"arrives, and if its controller is linked later than that, predicted abilities may not activate",
				Help: "in the pawn's OnRep_PlayerState, if the player state is set, call " + names[0] + " on its ability system too, with " +
					"the player state and the pawn, and behind no test of authority",
			})
		}
	}
}

// mayInitialise reports whether a call may give an ability system a pawn of some class as its avatar.
func mayInitialise(call *ir.Instr, pawn *sym.Class) bool {
	avatar := call.ArgType(1).Object()
	if len(call.Args) < 2 || avatar == nil || !avatar.AncestryKnown() {
		return true
	}
	return avatar.Related(pawn)
}
