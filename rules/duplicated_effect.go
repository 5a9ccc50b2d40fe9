package rules

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/cadence"
	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "duplicated-effect", Category: lint.Machines, Severity: diag.Warning, Lane: lint.CallsLane,
		Summary: "One machine does the same work twice",
		Details: `A multicast runs on the server too, and on the client that asked for it. A sound or a particle effect that is also played
beside the call is played twice for the host, or for that client.

A Server RPC that the server calls is an ordinary call. If it is sent from code that the server and the owner both run, which
a multicast and an anim notify are, the server runs it twice for a remote player and once for the host. That is reported when
the RPC deals damage, spawns an actor or adds to a replicated property, and is a note if an enumerator selects what it does.`,
		Silent: []string{
			"The multicast skips the machine that has already played the effect.",
			"The two calls play different assets, or are on different branches.",
			"Only the host would notice, and the project has only dedicated servers.",
			"The Server RPC tests a member that it changes, and so ignores a repeat.",
			"The pawn is an AI's, so no client can send the RPC.",
		},
		Bad: `
void AGong::ServerStrike_Implementation()
{
	MulticastRing(); // which plays Tone
	UGameplayStatics::PlaySound2D(this, Tone);
}`,
		Good: `
void AGong::ServerStrike_Implementation()
{
	MulticastRing();
}`,
		Run: whenNetworked(duplicatedEffect),
	})
}

func duplicatedEffect(p *lint.Pass) {
	if !p.Program.WantsAny(func(n *ir.Instr) bool { return isPlayed(n) || n.RPC() != nil }) {
		return
	}
	reported := map[*ir.Instr]bool{}
	for _, rpc := range setting.Of(p.Program).RPCs() {
		for _, n := range wantedCalls(p, rpc) {
			if rpc.Direction == sym.Multicast && p.Project.Topology.HasListen() {
				checkPlayedBeside(p, n, reference.ListenHost, reported)
			} else if rpc.Direction == sym.ToServer {
				checkPlayedBeside(p, n, reference.OwningClient, reported)
			}
		}
		if rpc.Direction == sym.Multicast {
			checkSentByBoth(p, rpc.Declaration.Implementation(nil), reported)
		}
	}
	facts := reference.AboutAnimation()
	for _, class := range p.Program.Classes() {
		if class.InProject() && class.Is(facts.Classes...) {
			for _, name := range facts.Events {
				for _, event := range class.OwnOverloads(name) {
					checkSentByBoth(p, event, reported) // see assume.AnimationOnBothSides
				}
			}
		}
	}
}

// isPlayed reports whether an instruction starts a sound or a particle effect, which adds to any that is playing.
func isPlayed(n *ir.Instr) bool {
	known := effect.Engine(n)
	return known.Adds && known.Asset > 0
}

// checkPlayedBeside reports the effects beside an RPC that the RPC plays on the same machine again.
func checkPlayedBeside(p *lint.Pass, send *ir.Instr, machine reference.Machines, reported map[*ir.Instr]bool) {
	for _, n := range send.Func().Instrs {
		if !isPlayed(n) || reported[n] || !send.Receiver().IsThis() {
			continue
		}
		if !precedes(n, send) && !precedes(send, n) {
			continue
		}
		asset := effect.Of(p.Program).Subject(n)
		if asset == nil || !admitsAll(p, n, []*ir.Instr{send}, machine) || !mayRun(p, n, machine) {
			continue
		}
		again := playedAgain(p, send, asset, machine)
		if again == nil {
			continue
		}
		who := map[reference.Machines]string{reference.ListenHost: "the host", reference.OwningClient: "the player who asked"}[machine]
		reported[n] = true
		routeTo(p, n, machine).report(p, nil, diag.Finding{
			Severity: diag.Warning, Subject: asset.Name, Help: "play it only in the multicast, or have the multicast skip this machine",
			Message: asset.Name + " is played here and again through " + send.Called() + ": " + who + " gets it twice",
			Related: []diag.Related{{Span: again.Span(), Message: "played again here"}},
		})
	}
}

// playedAgain returns the effect with which a multicast that an RPC is, or sends, plays an asset on a machine, or nil.
func playedAgain(p *lint.Pass, send *ir.Instr, asset *sym.Field, machine reference.Machines) (again *ir.Instr) {
	runners := reference.ListenHost | reference.OwningClient | reference.OtherClient // any test of the player may be the one that skips
	relayed := send.RPC().Direction == sym.ToServer
	p.Program.Walk(program.Remote(send), func(at program.Reached) bool {
		n := at.Instr
		switch {
		case again != nil || n.InClosure() || n.Call == nil:
			return false
		case relayed && n.RPC() != nil && n.RPC().Direction == sym.Multicast && n.Receiver().IsThis():
			again = playedAgain(p, n, asset, machine)
		case !relayed && (!admitsAll(p, n, nil, runners) || isOptional(n)):
			return false
		case !relayed && isPlayed(n) && effect.Of(p.Program).Subject(n, append(at.Calls(), send)...) == asset:
			again = n
		}
		return n.Receiver().IsThis()
	})
	return again
}

// isOptional reports whether anything but the presence of objects decides if an instruction runs.
func isOptional(n *ir.Instr) bool {
	for edge := range n.Guards() {
		if !edge.If.Assertion && (!edge.Holds || !edge.If.Type().IsPointer()) {
			return true
		}
	}
	return false
}

// checkSentByBoth reports the Server RPCs that a function sends although the server runs it as well as the owner.
func checkSentByBoth(p *lint.Pass, start *sym.Function, reported map[*ir.Instr]bool) {
	const both = reference.DedicatedServer | reference.OwningClient
	p.Program.Walk(start, func(at program.Reached) bool {
		n := at.Instr
		if n.Callee() == nil || n.InClosure() || !admitsAll(p, n, nil, both) {
			return false
		}
		if n.RPC() != nil && n.RPC().Direction == sym.ToServer && !reported[n] && countsTwice(p, n) {
			reported[n] = true
			severity := diag.Warning
			if slices.ContainsFunc(n.Args, isMode) {
				severity = diag.Note
			}
			p.Report(lint.About{Instr: n, Calls: at.Calls()}, diag.Finding{
				Severity: severity, Subject: n.Called(), Help: "call it only with authority, or only where the pawn is locally controlled",
				Message: n.Called() + " is called from " + start.Symbol() + ", which the server and the owner both run: " +
					"for a remote player it takes effect twice",
			})
		}
		return true
	})
}

// isMode reports whether an argument is a constant enumerator, which may select work that can be repeated.
func isMode(arg *ir.Instr) bool {
	_, isNumber := arg.Number()
	return arg.Is(ir.OpConst) && !isNumber && !strings.Contains(arg.Text, `"`)
}

// countsTwice reports whether a player's client can send a Server RPC, and a second run of it adds to the first.
func countsTwice(p *lint.Pass, send *ir.Instr) bool {
	class, body := send.Call.Class, program.Remote(send)
	if !class.Is("APawn", "APlayerController", "APlayerState", "UActorComponent") || isSteeredByAI(p, class) {
		return false
	}
	return effect.Of(p.Program).Does(body).Has(effect.Cumulative) && !ignoresRepeats(p, p.Program.Body(body))
}

// ignoresRepeats reports whether a function tests a member that it changes, and that no tick puts back before the repeat arrives.
func ignoresRepeats(p *lint.Pass, f *ir.Func) bool {
	return slices.ContainsFunc(f.Instrs, func(store *ir.Instr) bool {
		member := store.Path.Member()
		if store.Op != ir.OpStore || member == nil || store.How == ir.Accumulate {
			return false
		}
		tests := func(n *ir.Instr) bool {
			return n.Op == ir.OpIf && n.Arg(0).DependsOn(func(v *ir.Instr) bool { return v.NamesField(member) })
		}
		inFrame := func(w access.Write) bool {
			return w.Instr.Func() != f && cadence.Of(p.Program).InFrame(w.Instr.Function())
		}
		return slices.ContainsFunc(f.Instrs, tests) && !slices.ContainsFunc(access.Of(p.Program).WritesTo(member), inFrame)
	})
}
