package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// whenNetworked keeps a rule silent in a project that replicates nothing.
func whenNetworked(run func(*lint.Pass)) func(*lint.Pass) {
	return func(p *lint.Pass) {
		if setting.Of(p.Program).Networked() {
			run(p)
		}
	}
}

// route is how one machine comes to run an instruction.
type route struct {
	instr   *ir.Instr
	machine reference.Machines // none if no machine is proven
	calls   []*ir.Instr        // nearest first
	start   *sym.Function
}

var machineTitles = map[reference.Machines]string{
	reference.DedicatedServer: "the server", reference.ListenHost: "the host",
	reference.OwningClient: "a client", reference.OtherClient: "a client",
}

func firstMachine(among reference.Machines) reference.Machines { return among & -among }

// routeTo finds the route of the first of some machines that is proven to run an instruction.
func routeTo(p *lint.Pass, n *ir.Instr, among reference.Machines) route {
	who := machines.Of(p.Program)
	r := route{instr: n, machine: firstMachine(who.ReachAmong(n, among).Proven)}
	r.calls, r.start = who.PathTo(n, r.machine)
	return r
}

// clientRoute is routeTo for clients.
func clientRoute(p *lint.Pass, n *ir.Instr) (r route, proven bool) {
	r = routeTo(p, n, reference.Clients)
	return r, r.machine != 0
}

// certainRoute is routeTo for a route that alwaysRuns. It seeks no callers if the instruction's own guards rule that out.
func certainRoute(p *lint.Pass, n *ir.Instr, among reference.Machines) (r route, certain bool) {
	if !(route{instr: n}).alwaysRuns(p) {
		return route{}, false
	}
	r = routeTo(p, n, among)
	return r, r.machine != 0 && r.alwaysRuns(p)
}

func (r route) fromInput() bool {
	return len(r.calls) > 0 && machines.BindsInput(r.calls[len(r.calls)-1])
}

// fromPlayer reports whether the route starts with something that a player does.
func (r route) fromPlayer() bool { return r.fromInput() || r.start.Class.Is("UUserWidget") }

func (r route) startsIn(direction sym.Direction) bool {
	return r.start.RPC() != nil && r.start.RPC().Direction == direction && !r.fromInput()
}

// phase returns the part of its object's life in which the route starts.
func (r route) phase(p *lint.Pass) reference.Phase {
	return machines.Of(p.Program).Start(r.start).Phase
}

// path returns the instruction and the calls that lead to it.
func (r route) path() []*ir.Instr { return append([]*ir.Instr{r.instr}, r.calls...) }

// alwaysRuns reports whether only tests of the machine stand between the route's start and its end, and they admit any client.
func (r route) alwaysRuns(p *lint.Pass) bool {
	return r.testsOnlyMachine(p) && !slices.ContainsFunc(r.path(), func(step *ir.Instr) bool {
		return step.InClosure() || !guardsAdmit(p, step, reference.OtherClient)
	})
}

// testsOnlyMachine reports whether every test between the route's start and its end is one of the machine.
func (r route) testsOnlyMachine(p *lint.Pass) bool {
	who := machines.Of(p.Program)
	for _, step := range r.path() {
		for edge := range step.Guards() {
			if !edge.If.Assertion && !who.IsDirectTest(edge.Cond()) && edge.LeavesLoop() == nil {
				return false
			}
		}
	}
	return true
}

func (r route) predicts(p *lint.Pass) bool { return machines.Of(p.Program).Predicts(r.instr, r.calls) }

// report records a finding on the route's instruction, with the route as its call path.
func (r route) report(p *lint.Pass, field *sym.Field, f diag.Finding) {
	if r.machine != 0 {
		title := "how " + machineTitles[r.machine] + " gets here"
		f.Flows = append(f.Flows, diag.Flow{Kind: diag.CallPath, Title: title, Steps: r.steps(p)})
	}
	p.Report(lint.About{Field: field, Instr: r.instr, Calls: r.calls}, f)
}

func (r route) steps(p *lint.Pass) (steps []diag.Related) {
	if !r.fromInput() {
		reason := machines.Of(p.Program).Start(r.start).Reason
		steps = append(steps, diag.Related{Span: r.start.Span(), Message: r.start.Symbol() + " is " + reason})
	}
	reached := append([]*ir.Instr{r.instr}, r.calls...)
	for i, call := range slices.Backward(r.calls) {
		callee := reached[i].Function().Symbol()
		message := "calls " + callee
		if machines.BindsInput(call) {
			message = "the player's input runs " + callee
		} else if call.Op == ir.OpClosure {
			message = "arranges for " + callee + " to run later"
		}
		if call.Op == ir.OpClosure && call.Closure.Taker != nil {
			call = call.Closure.Taker
		}
		steps = append(steps, diag.Related{Span: call.Span(), Message: message})
	}
	return append(steps, diag.Related{Span: r.instr.Span(), Message: machineTitles[r.machine] + " runs this"})
}

// onPlayersSide reports whether only clients run the code, or a host in its role as a player.
func (r route) onPlayersSide(p *lint.Pass) bool {
	if r.machine&reference.Clients == 0 {
		return false
	}
	who := machines.Of(p.Program)
	if r.fromInput() {
		return who.ReachAmong(r.instr, reference.DedicatedServer).Proven == 0 // whoever else may call the handler, the binding is there
	}
	servers := who.MayRun(r.instr, reference.Servers)
	return servers == 0 || servers == reference.ListenHost && (r.fromPlayer() || r.startsIn(sym.ToClient))
}

// onlyOnServer reports whether no client can run an instruction, and returns the server's route to it.
func onlyOnServer(p *lint.Pass, n *ir.Instr) (route, bool) {
	if mayRun(p, n, reference.Clients) {
		return route{}, false
	}
	r := routeTo(p, n, reference.Servers)
	return r, r.machine != 0
}

func mayRun(p *lint.Pass, n *ir.Instr, among reference.Machines) bool {
	return machines.Of(p.Program).MayRun(n, among) != 0
}

// guardsAdmit reports whether any of some machines passes the tests before an instruction, whoever calls its function.
func guardsAdmit(p *lint.Pass, n *ir.Instr, among reference.Machines) bool {
	return machines.Of(p.Program).Passes(n)&among != 0
}

// mayBeClientsWidget reports whether an instruction is in a widget, which is always some player's, with nothing to keep
// clients out.
func mayBeClientsWidget(p *lint.Pass, n *ir.Instr) bool {
	return n.Function().Class.Is("UUserWidget") && mayRun(p, n, reference.Clients)
}

// engineCalls returns the calls of the engine's functions with one of the names.
func engineCalls(p *lint.Pass, names ...string) []*ir.Instr {
	return slices.DeleteFunc(p.Program.Calls(names...), func(n *ir.Instr) bool { return n.Callee() != nil })
}

// engineCallsInCpp is engineCalls for a rule that reports at the call, and not in Blueprints.
func engineCallsInCpp(p *lint.Pass, names ...string) []*ir.Instr {
	return slices.DeleteFunc(p.Program.CallsInCpp(names...), func(n *ir.Instr) bool { return n.Callee() != nil })
}

// rpcCalls returns the calls that send an RPC.
func rpcCalls(p *lint.Pass, rpc *sym.RPC) []*ir.Instr {
	return slices.DeleteFunc(slices.Clone(p.Program.Senders(rpc)), func(n *ir.Instr) bool { return n.RPC() == nil })
}

// wantedCalls is rpcCalls for a rule that reports in the sender. See [program.Program.Wants].
func wantedCalls(p *lint.Pass, rpc *sym.RPC) []*ir.Instr {
	if !p.Program.WantsMention(rpc.Declaration.Name) {
		return nil
	}
	return p.Program.WantedAt(rpcCalls(p, rpc))
}

// oncePerFunction remembers what has been reported in each function.
type oncePerFunction map[[2]string]bool

func (seen oncePerFunction) first(n *ir.Instr, subject string) bool {
	key := [2]string{n.Function().Symbol(), subject}
	repeated := seen[key]
	seen[key] = true
	return !repeated
}
