package rules

import (
	"slices"
	"sync"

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
		Name: "rpc-implementation-called", Category: lint.Machines, Severity: diag.Warning,
		Summary: "An RPC's implementation is called directly, which skips the network",
		Details: `Calling X sends the RPC. Calling X_Implementation is an ordinary call that runs here and nowhere else, with no
validation.

This is a warning when a client runs a Server RPC's implementation that the server does not, and when the server alone
runs that of a multicast or of another player's Client RPC. It is a note when the server's callers are not known, and when
clients call the RPC for themselves somewhere else.`,
		Silent: []string{
			"An override calls its parent.",
			"The server runs a Server RPC's implementation, or a client that of a Client RPC or multicast.",
			"The same function also sends an RPC, so the direct call is the local half.",
			"The caller is a multicast or a notify, which every client runs for itself.",
			"The implementation only does what reaches clients anyway, such as writing a replicated property.",
			"No client has the object, as with a game mode, so the RPC would send nothing either.",
			"The server writes a property whose notify calls the same implementation.",
		},
		Bad: `
void AHero::OnJumpPressed()
{
	ServerJump_Implementation();
}`,
		Good: `
void AHero::OnJumpPressed()
{
	ServerJump();
}`,
		Run: whenNetworked(rpcImplementationCalled),
	})
}

func rpcImplementationCalled(p *lint.Pass) {
	for _, rpc := range setting.Of(p.Program).RPCs() {
		body := rpc.Declaration.Implementation(nil)
		if body == nil || rpc.Direction == sym.Remote {
			continue
		}
		// Every implementation spells its own name.
		callers := slices.DeleteFunc(p.Program.Mentions(body.Name), func(fn *sym.Function) bool { return fn.Name == body.Name })
		callsBody := func(n *ir.Instr) bool {
			return n.Callee() != nil && n.Call.Name == body.Name && n.Callee().Declared() == rpc.Declaration
		}
		leadsToBody := p.Program.May(callsBody, program.Targets)
		for _, f := range p.Program.Bodies(callers) {
			reachesClients := sync.OnceValue(func() bool { return sendsRPC(f, rpc) || writesNotified(f, leadsToBody) })
			for _, n := range f.Naming(body.Name) {
				if callsBody(n) && rpc.Direction == sym.ToServer {
					checkServerBodyCall(p, rpc, n)
				} else if callsBody(n) && !reachesClients() {
					checkClientBodyCall(p, rpc, n)
				}
			}
		}
	}
}

func checkServerBodyCall(p *lint.Pass, rpc *sym.RPC, n *ir.Instr) {
	r, proven := clientRoute(p, n)
	if (proven || mayBeClientsWidget(p, n)) && !r.predicts(p) && effectsAt(p, n) != 0 {
		const harm = "on a client it changes that player's copy, and the server and other players see nothing"
		reportDirectCall(p, rpc, r, harm, r.onPlayersSide(p))
	}
}

func checkClientBodyCall(p *lint.Pass, rpc *sym.RPC, n *ir.Instr) {
	reach := machines.Of(p.Program).Reach(n)
	if reach.Proven&reference.Clients != 0 || reach.Possible&reference.Servers == 0 || !guardsAdmit(p, n, reference.DedicatedServer) {
		return
	}
	r, missed := routeTo(p, n, reference.Servers), effect.Local
	if r.startsIn(sym.ToServer) {
		missed &^= effect.Movement // only the owner simulates with it, and the owner asked
	}
	if machines.Of(p.Program).Presence(n.Callee())&reference.Clients == 0 || !effectsAt(p, n).Has(missed) {
		return
	}
	certain := reach.Only(reference.Servers) && !clientsRunItThemselves(p, rpc, n)
	const harm = "on the server it runs there alone, and clients see nothing of it but what replicates"
	reportDirectCall(p, rpc, r, harm, certain)
}

// clientsRunItThemselves reports whether other players' machines call an RPC, and so run it locally: provably, or on their
// branch of the function that takes the server to the direct call.
func clientsRunItThemselves(p *lint.Pass, rpc *sym.RPC, direct *ir.Instr) bool {
	leadsThere := p.Program.May(func(n *ir.Instr) bool { return n == direct }, program.LeadsTo)
	return slices.ContainsFunc(rpcCalls(p, rpc), func(call *ir.Instr) bool {
		others := machines.Of(p.Program).ReachAmong(call, reference.OtherClient)
		return others.Proven != 0 || others.Possible != 0 && leadsThere(call.Function())
	})
}

func effectsAt(p *lint.Pass, n *ir.Instr) effect.Set { return effect.Of(p.Program).At(n) }

func reportDirectCall(p *lint.Pass, rpc *sym.RPC, r route, harm string, machineKnown bool) {
	f := diag.Finding{
		Severity: diag.Note, Subject: rpc.Declaration.Name, Help: "call " + rpc.Declaration.Name + " instead",
		Message: r.instr.Call.Name + " is called directly, so the RPC is not sent: " + harm,
	}
	if machineKnown {
		f.Severity = diag.Warning
	} else if rpc.Direction == sym.ToServer {
		f.Help = "if a client that owns the actor is asking the server, " + f.Help + "; if each machine is meant to run it for itself, leave it"
	}
	r.report(p, nil, f)
}

func sendsRPC(f *ir.Func, rpc *sym.RPC) bool {
	return slices.ContainsFunc(f.Naming(rpc.Declaration.Name), func(n *ir.Instr) bool { return n.RPC() != nil })
}

// writesNotified reports whether a function writes a property with a notify that match accepts.
func writesNotified(f *ir.Func, match func(notify *sym.Function) bool) bool {
	return slices.ContainsFunc(f.Instrs, func(n *ir.Instr) bool {
		_, property := n.Path.Property()
		return n.Op == ir.OpStore && property != nil && property.Notify() != nil && match(property.Notify())
	})
}
