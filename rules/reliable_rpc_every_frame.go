package rules

import (
	"github.com/replint/replint/internal/analysis/cadence"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "reliable-rpc-every-frame", Category: lint.Machines, Severity: diag.Warning, Lane: lint.CallsLane,
		Summary: "A reliable RPC is sent on every frame",
		Details: `Every reliable RPC is kept until the other side acknowledges it, and the ones behind a lost packet wait for it. Sent on
every frame, they pile up under loss or at a high frame rate: the player first sees lag, and is disconnected when the
buffer overflows.

This is a warning when nothing but machine tests and null tests stands between the call and a tick, an axis binding or a
Triggered binding that reads a stick or shares its handler with Completed. A test of a flag or an enumerator is no throttle
if it stays true for seconds, so that is a warning too. It is a note when other per-frame code may clear the flag, when
the class switches its tick on and off, for an anim notify's tick, and for other Triggered bindings, where the input asset decides whether they repeat.`,
		Silent: []string{
			"A timer, a comparison of numbers, or a state that the function or the RPC changes decides whether the call is made.",
			"A Blueprint's Triggered event is of an action that fires once for each press, by its own triggers or those of all its keys.",
			"The machine that makes the call runs the RPC itself, as the server does a Server RPC.",
		},
		Bad: `
UFUNCTION(Server, Reliable)
void ServerSetAim(FRotator Aim); // called from Tick`,
		Good: `
UFUNCTION(Server, Unreliable)
void ServerSetAim(FRotator Aim); // the next frame replaces a lost one`,
		Run: whenNetworked(reliableRPCEveryFrame),
	})
}

func reliableRPCEveryFrame(p *lint.Pass) {
	for _, rpc := range setting.Of(p.Program).AllRPCs() {
		if !rpc.Reliable {
			continue
		}
		senders := reference.Servers
		if rpc.Direction == sym.ToServer {
			senders = reference.OwningClient
		}
		for _, n := range wantedCalls(p, rpc) {
			repetition := cadence.Of(p.Program).Repeats(n, senders)
			// A host's own Client RPC never leaves the machine.
			toItself := rpc.Direction == sym.ToClient && repetition.Machines == reference.ListenHost
			if repetition.Rate == cadence.Throttled || toItself && !mayRun(p, n, reference.DedicatedServer) {
				continue
			}
			r := route{n, firstMachine(repetition.Machines), repetition.Path, repetition.Start}
			f := repeatedRPCFinding(rpc.Declaration.Name, repetition.Rate, r.fromInput())
			if relayed := reliableRelay(p, rpc); relayed != nil {
				name := relayed.RPC().Declaration.Name
				f.Help += "; " + name + ", which it sends in turn, is reliable too"
				f.Related = append(f.Related, diag.Related{Span: relayed.Span(), Message: "its body sends the reliable " + name})
			}
			r.report(p, nil, f)
		}
	}
}

// reliableRelay returns a call by which a Server RPC's body sends clients a reliable RPC, or nil.
func reliableRelay(p *lint.Pass, rpc *sym.RPC) *ir.Instr {
	if rpc.Direction != sym.ToServer {
		return nil
	}
	body := p.Program.Body(rpc.Declaration.Implementation(nil))
	if body == nil {
		return nil
	}
	for _, n := range body.Instrs {
		if sent := n.RPC(); sent != nil && sent.Reliable && sent.Direction != sym.ToServer {
			return n
		}
	}
	return nil
}

func repeatedRPCFinding(name string, rate cadence.Rate, fromInput bool) diag.Finding {
	f := diag.Finding{
		Severity: diag.Warning, Subject: name, Message: name + " is reliable and is sent on every frame",
		Help: "if its body does each frame's work, such as firing, first move that to a tick or timer where the body runs; " +
			"then send it only when the value changes, or replicate a property. If a lost call does no harm, make it unreliable instead",
	}
	switch rate {
	case cadence.EveryFrame:
		if fromInput {
			f.Message += " on which its input fires"
		}
	case cadence.WhileLasting:
		f.Message += " for as long as a state lasts or a button is held"
	case cadence.WhileHeld:
		f.Severity, f.Message = diag.Note, name+" is reliable and can be sent on every frame for as long as a condition holds"
		if fromInput {
			f.Message = name + " is reliable and can be sent on every frame, if its input repeats while it is held"
		}
	default:
	}
	f.Message += ": under packet loss the player lags, and is disconnected once the calls overflow the buffer"
	return f
}
