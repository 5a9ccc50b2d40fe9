package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/arrival"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// hostCannotAct reports a player's action that is a Server RPC for a client, and nothing at all for a host.
func hostCannotAct(p *lint.Pass) {
	who, seen := machines.Of(p.Program), oncePerFunction{}
	for _, rpc := range setting.Of(p.Program).RPCs() {
		if rpc.Direction != sym.ToServer {
			continue
		}
		for _, send := range wantedCalls(p, rpc) {
			if send.InClosure() || !keepsHostOut(p, send) || hostWorksIn(who, send.Func()) {
				continue
			}
			r := routeTo(p, send.Func().Instrs[0], reference.ListenHost)
			isAction := r.fromPlayer() || machines.IsAnimNotify(r.start.Class)
			if r.machine == 0 || !isAction || callersStandIn(p, r, send) || !seen.first(send, "") {
				continue
			}
			routeTo(p, send, reference.Clients).report(p, nil, diag.Finding{
				Severity: severityForHost(p), Subject: rpc.Declaration.Name,
				Help: "remove the test: with authority, a Server RPC runs at once",
				Message: rpc.Declaration.Name + " is called only without authority, and nothing is done in its place: " +
					"for the host of a listen server, or a player alone, nothing happens",
			})
		}
	}
}

// severityForHost is a note in a project that builds a dedicated server, and so may never have a host.
func severityForHost(p *lint.Pass) diag.Severity {
	if p.Project.Topology.HasDedicated() && p.Project.BuildsDedicatedServer() {
		return diag.Note
	}
	return diag.Warning
}

// hostWorksIn reports whether a host that runs a function may change anything there.
func hostWorksIn(who *machines.Analysis, f *ir.Func) bool {
	return slices.ContainsFunc(f.Instrs, func(n *ir.Instr) bool { return who.Passes(n)&reference.ListenHost != 0 && doesWork(n) })
}

// doesWork reports whether an instruction is there for its effect on the game.
func doesWork(n *ir.Instr) bool {
	switch n.Op {
	case ir.OpStore:
		return n.Path.Object().Local() == nil
	case ir.OpCall:
		mayChange := n.Callee() != nil && !n.Callee().Const && len(n.Args) > 0
		return n.Call.Discarded && !arrival.Logs(n) || mayChange
	default:
		return n.Op == ir.OpUnknown || n.Op == ir.OpClosure
	}
}

// callersStandIn reports whether the callers on a host's route do the work themselves, so that the RPC only tells the server.
func callersStandIn(p *lint.Pass, r route, send *ir.Instr) bool {
	body := p.Program.Body(program.Remote(send))
	if body == nil {
		return true
	}
	works := map[work]bool{}
	for _, n := range body.Instrs {
		if doesWork(n) {
			works[workOf(n)] = true
		}
	}
	delete(works, work{})
	return slices.ContainsFunc(r.calls, func(call *ir.Instr) bool {
		if machines.BindsInput(call) {
			return false
		}
		return len(send.Args) > 0 && hasWorkBeside(call) || slices.ContainsFunc(call.Func().Instrs, func(n *ir.Instr) bool {
			same := works[workOf(n)] || n.Callee() == send.Callee() || n.Callee() == body.Function
			alongside := n.Dominates(call) || call.Dominates(n) || !guardsAdmit(p, n, reference.Clients)
			return same && n != call && alongside && guardsAdmit(p, n, reference.ListenHost)
		})
	})
}

// work identifies a call of the project's function or a store to a member, whichever function it is in.
type work struct {
	callee   *sym.Function
	member   *sym.Field
	constant string
}

func workOf(n *ir.Instr) work {
	switch {
	case n.Callee() != nil:
		return work{callee: n.Callee(), constant: n.Arg(0).Constant()}
	case n.Op == ir.OpStore && n.Path.Member() != nil:
		return work{member: n.Path.Member()}
	}
	return work{}
}

func hasWorkBeside(call *ir.Instr) bool {
	return slices.ContainsFunc(call.Func().Instrs, func(n *ir.Instr) bool { return n != call && doesWork(n) })
}
