package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "rpc-wrong-side", Category: lint.Machines, Severity: diag.Warning,
		Summary: "An RPC is called from a machine that cannot send it",
		Details: `Only the server sends multicasts and Client RPCs; called on a client, they run on that client and nowhere else. Only the
owning client sends Server RPCs; from any other client they are dropped.

A multicast called from a player's input, a widget or a Client RPC, or under a test that only clients pass, is a warning,
as is a Server RPC that only clients other than the owner can reach.
A multicast called from a notify is a note, because each client then runs it for itself,
which may be all that is wanted. So is a Client RPC that a client calls on another player's object, and a call in
a widget's function whose callers are unknown, since only the host may get there, and a widget's multicast that does
no more than update widgets or broadcast an event.

A multicast reaches only the clients that have the actor. One that shows something in the world, from a player controller or
another actor that is relevant to its owner alone, is a note: the other players miss it.`,
		Silent: []string{
			"The server can run the call as well.",
			"The call shares a path with a Server RPC, so the local run is prediction.",
			"A client makes the call while it ends its own copy of the object, as in EndPlay.",
			"A client calls a Client RPC on its own object or on one that is no player's, which runs where it would have anyway.",
		},
		Bad: `
void AHero::OnWavePressed()
{
	MulticastWave();
}`,
		Good: `
void AHero::OnWavePressed()
{
	ServerWave(); // which calls MulticastWave
}`,
		Run: whenNetworked(rpcWrongSide),
	})
}

func rpcWrongSide(p *lint.Pass) {
	for _, rpc := range setting.Of(p.Program).AllRPCs() {
		for _, n := range wantedCalls(p, rpc) {
			if rpc.Direction == sym.ToServer {
				checkNonOwnerCall(p, rpc, n)
			} else if rpc.Direction != sym.Remote {
				checkClientCall(p, rpc, n)
				checkAudience(p, rpc, n)
			}
		}
	}
}

func checkClientCall(p *lint.Pass, rpc *sym.RPC, n *ir.Instr) {
	isPlayers := rpc.Declaration.Class.Is("APawn", "AController", "APlayerState", "UActorComponent")
	if rpc.Direction == sym.ToClient && (!isPlayers || !slices.ContainsFunc(p.Program.Resolve(n.Receiver()), isOtherObject)) {
		return
	}
	r, proven := clientRoute(p, n)
	inWidget := !proven && mayBeClientsWidget(p, n)
	if !inWidget && !r.onPlayersSide(p) || r.predicts(p) || r.phase(p) == reference.PhaseTearDown {
		return
	}
	called := rpc.Declaration.Name + " is a " + rpc.Direction.String() + " RPC but is called "
	f := diag.Finding{
		Severity: diag.Note, Subject: rpc.Declaration.Name, Help: "call it from the server, through a Server RPC if a player asks for it",
		Message: called + "on a client: it runs for that player alone, and the server and other players see nothing",
	}
	if !isPlayers {
		f.Help += "; declare that on an actor which the player owns, such as their pawn or controller"
	}
	if rpc.Direction == sym.Multicast && !inWidget && !r.fromPlayer() && machines.Of(p.Program).Reach(n).Proven&reference.Clients == reference.Clients {
		f.Help = "if each client is meant to do this for itself, call a plain function; otherwise " + f.Help
	}
	if inWidget {
		f.Message = called + "from a widget: for anyone but the host it runs for that player alone"
	} else if rpc.Direction == sym.Multicast && runsOnOneClient(p, r) && !refreshesOwnScreen(p, r) {
		f.Severity = diag.Warning
	}
	lacksInput := r.inputMayNeverArrive(p)
	switch {
	case f.Severity != diag.Warning || !r.throughBlueprint():
	case isAlsoRequested(p, rpc):
		f.Severity, f.Message = diag.Note, f.Message+" of this call"
		f.Help = "if the same input also sends the Server RPC that calls it, this is prediction and can stay; otherwise " + f.Help
	case lacksInput:
		f.Severity = diag.Note
	}
	if lacksInput {
		f.Help = "nothing in sight enables this actor's input, so first check that the event fires; if it does, " + f.Help
	}
	r.report(p, nil, f)
}

// refreshesOwnScreen reports whether a widget calls an RPC that does nothing but what one player's widgets need.
func refreshesOwnScreen(p *lint.Pass, r route) bool {
	return r.start.Class.Is("UUserWidget") && effect.Of(p.Program).Does(program.Remote(r.instr)).Only(effect.Interface|effect.Event)
}

// checkAudience reports a multicast that is meant for all to see, from an actor that only one client has.
func checkAudience(p *lint.Pass, rpc *sym.RPC, n *ir.Instr) {
	class := n.Function().Class
	if rpc.Direction != sym.Multicast || !n.Receiver().IsThis() || !class.Is("AActor") {
		return
	}
	ownersAlone := class.Is("APlayerController")
	if set := setting.Of(p.Program).Default(class, setting.OwnerOnly); set.Instr != nil {
		ownersAlone, _ = set.Value.Truth()
	}
	if !ownersAlone || !effect.Of(p.Program).Does(program.Remote(n)).Has(effect.Presentation) {
		return
	}
	// A server that goes through all the controllers reaches every player, so only one player's request counts.
	if r := routeTo(p, n, reference.Servers); r.machine != 0 && r.startsIn(sym.ToServer) {
		r.report(p, nil, diag.Finding{
			Severity: diag.Note, Subject: rpc.Declaration.Name,
			Message: rpc.Declaration.Name + " is a multicast but only its owner has this " + class.Name +
				": other players see and hear nothing",
			Help: "move it to the pawn or the game state, or make it a Client RPC if it is for this player alone",
		})
	}
}

// runsOnOneClient tells a route that one client takes from a notify, which each client runs for itself.
func runsOnOneClient(p *lint.Pass, r route) bool {
	eachForItself := r.start.IsNotify() || r.start.InBlueprint() && r.phase(p) == reference.PhaseFrame
	return r.fromPlayer() || r.startsIn(sym.ToClient) || !guardsAdmit(p, r.instr, reference.Servers) && !eachForItself
}

// isOtherObject reports whether an object comes from a parameter or a collection.
func isOtherObject(object *ir.Path) bool {
	return object.RootVar() != nil || slices.ContainsFunc(object.Below(nil), func(step *ir.Path) bool { return step.Is(ir.Element) })
}

func checkNonOwnerCall(p *lint.Pass, rpc *sym.RPC, n *ir.Instr) {
	// Whether a client owns an object is known only for the caller's own, and only from its own tests or its notify.
	who := machines.Of(p.Program)
	clients := who.Passes(n) & reference.Clients
	if who.Start(n.Function()).Machines == reference.OtherClient {
		clients &= reference.OtherClient
	}
	if !n.Receiver().IsThis() || clients != reference.OtherClient || mayRun(p, n, reference.Servers) {
		return
	}
	if r := routeTo(p, n, reference.OtherClient); r.machine != 0 {
		r.report(p, nil, diag.Finding{
			Severity: diag.Warning, Subject: rpc.Declaration.Name,
			Help: "send it from the owning client, or through an object that this client owns",
			Message: rpc.Declaration.Name + " is a Server RPC but only clients that do not own the actor get here: " +
				"the call is dropped, and nobody sees its effect",
		})
	}
}
