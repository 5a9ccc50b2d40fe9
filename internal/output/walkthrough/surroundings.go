package walkthrough

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/reference"
)

// The steps leave the method's callers out. These look at them only to hold a claim back, or for what holds of every one.

// hostsSubstitute returns a call like one of the method's that a host makes in a function that sends its RPC or changes its property.
func (s *survey) hostsSubstitute(call *ir.Instr) *ir.Instr {
	var causes []*ir.Instr
	if rpc := s.steps[0].rpc; rpc != nil {
		causes = slices.Clone(s.p.Senders(rpc))
	}
	for _, field := range s.fn.Notified() {
		for _, w := range usage.Of(s.p).Writes(field) {
			causes = append(causes, w.Instr)
		}
	}
	for _, cause := range causes {
		if cause.Function() == call.Callee() { // the notify repeats the function that made the change
			for _, site := range s.p.Callers(call.Callee()).Sites {
				if site.Op == ir.OpCall && s.reached[site] == 0 && s.who.Reach(site).Possible&reference.ListenHost != 0 {
					return site
				}
			}
		}
		for _, n := range cause.Func().Naming(call.Called()) {
			isAlike := n.Op == ir.OpCall && n.Call.Discarded && n.Callee() == call.Callee() && program.Invoked(n) == program.Invoked(call)
			if isAlike && s.reached[n] == 0 && s.who.Reach(n).Possible&reference.ListenHost != 0 {
				return n
			}
		}
	}
	return nil
}

// isCalledOnlyByClients reports whether the method is an RPC for the server to send, and tests keep the server from each of its calls.
func (s *survey) isCalledOnlyByClients() bool {
	rpc := s.steps[0].rpc
	return rpc != nil && isForClients(rpc) && s.asked == 0 && s.isCalledOnlyOn(rpc, reference.Clients)
}

// isCalledOnlyByServer reports whether the method is a Server RPC, and tests keep clients from each of its calls.
func (s *survey) isCalledOnlyByServer() bool {
	rpc := s.steps[0].rpc
	if rpc == nil || rpc.Direction != sym.ToServer {
		return false
	}
	return !s.p.BlueprintsMayCall(rpc.Declaration) && s.isCalledOnlyOn(rpc, reference.Servers)
}

func (s *survey) isCalledOnlyOn(rpc *sym.RPC, side reference.Machines) bool {
	calls := s.p.Senders(rpc)
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(n *ir.Instr) bool {
		on := s.who.Reach(n).Possible
		return on == 0 || on&^side != 0
	})
}

// clientsMayCall reports whether anything in sight lets a client call an RPC.
func (s *survey) clientsMayCall(rpc *sym.RPC) bool {
	return s.p.BlueprintsMayCall(rpc.Declaration) ||
		slices.ContainsFunc(s.p.Senders(rpc), func(n *ir.Instr) bool { return s.who.MayRun(n, reference.Clients) != 0 })
}

// clientsCalls places the calls of an RPC that code which the engine runs on clients may lead to.
func (s *survey) clientsCalls(rpc *sym.RPC) (places names) {
	for _, n := range s.p.Senders(rpc) {
		isBegun := s.who.Reach(n).Proven&reference.Clients != 0 || s.who.Start(n.Function()).Machines&reference.Clients != 0
		if s.who.MayRun(n, reference.Clients) != 0 && (isBegun || s.clientsStart(n.Function()) != nil) {
			places.add("the call at " + n.Span().Brief())
		}
	}
	return places
}
