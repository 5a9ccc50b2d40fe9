package checklist

import (
	"slices"
	"strings"
	"unicode"

	"github.com/replint/replint/internal/analysis/dormancy"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

type rpcInquiry struct {
	*inquiry
	rpc *sym.RPC
}

// RPC goes down the list for a remote procedure, as instances of c have it.
func RPC(u *driver.Unit, c *sym.Class, rpc *sym.RPC) *List {
	declared, receiver := rpc.Declaration, "a client"
	about := func(f lint.Finding) bool {
		calls := f.Instr != nil && f.Instr.RPC() != nil && f.Instr.RPC().Declaration == declared
		return calls || f.Symbol == declared.Symbol() || f.Function != nil && f.Function.Declared() == declared
	}
	if rpc.Direction == sym.ToServer {
		receiver = "the server"
	}
	q := &rpcInquiry{newInquiry(u, c, "Why might "+receiver+" not receive "+c.Name+"::"+declared.Name+"?", about), rpc}
	if q.needsOwner = rpc.Direction != sym.Multicast; q.staysOff() {
		return q.ask(q.routed, q.implemented)
	}
	steps := []func() Step{q.routed, q.actorReplicates, q.spawned, q.sent, q.notMisdirected}
	switch rpc.Direction {
	case sym.Multicast:
		steps = append(steps, q.relevant, q.reachesLateJoiners)
	case sym.ToServer:
		steps = append(steps, q.owned, q.awake, q.accepted)
	default:
		steps = append(steps, q.owned, q.possessed)
	}
	return q.ask(append(steps, q.reliable, q.implemented)...)
}

// routed is replicates, but a component that both sides build under one name carries RPCs without.
func (q *rpcInquiry) routed() Step {
	s := q.replicates()
	if q.class.RunsRPCsInPlace() && s.Standing != Blocks {
		s.Question = "Can the object send RPCs?"
		return s.is(Blocks, replay.WhyInPlace(q.class)+", so each call runs on the machine that makes it",
			"override "+reference.Authority().Routing.String()+" to go through its actor, or move the RPC to that actor")
	}
	if q.standing.Kind == netmap.Component && s.Standing != Holds {
		s.Reason += ", so its RPCs work only if both sides create it under the same name"
		if s.Standing = Unclear; len(q.actors()) > 0 {
			s.Standing, s.Reason, s.Advice = Lacks, s.Reason+", as a constructor does here", ""
		}
	}
	return s
}

func (q *rpcInquiry) calls() []*ir.Instr {
	return slices.DeleteFunc(slices.Clone(q.p.Senders(q.rpc)), func(n *ir.Instr) bool {
		return n.RPC() != nil && n.Call.Class != nil && !q.class.Related(n.Call.Class)
	})
}

// sender returns the machines whose calls cross the network, and their name.
func (q *rpcInquiry) sender() (reference.Machines, string) {
	switch q.rpc.Direction {
	case sym.ToServer:
		return reference.OwningClient, "the owning client"
	case sym.Remote:
		return reference.Servers | reference.OwningClient, "the server or the owning client"
	}
	return reference.Servers, "the server"
}

func (q *rpcInquiry) reach(n *ir.Instr) machines.Reach {
	if machines.BindsInput(n) {
		const player = reference.ListenHost | reference.OwningClient
		return machines.Reach{Proven: player, Possible: player}
	}
	return machines.Of(q.p).Reach(n)
}

func (q *rpcInquiry) sent() Step {
	senders, name := q.sender()
	s, calls := Step{Question: "Does " + name + " call it?"}, q.calls()
	var proven, possible reference.Machines
	for _, n := range calls {
		proven, possible = proven|q.reach(n).Proven, possible|q.reach(n).Possible
		q.site(&s, n)
	}
	unseen := q.p.BlueprintsMayCall(q.rpc.Declaration) || q.p.Callers(q.rpc.Declaration).Hidden
	hostAlone := proven&senders == reference.ListenHost && proven&reference.Clients != 0
	idle := q.onlyFromIdleRPCs()
	switch {
	case len(calls) > 0 && !slices.ContainsFunc(calls, func(n *ir.Instr) bool { return !idle(n.Function()) }):
		return s.is(Unclear, "its calls are "+behindIdleRPC, "")
	case hostAlone && possible&reference.DedicatedServer == 0:
		return s.is(Breaks, "it is called on a player's own machine, so it is sent only when that player is the host",
			"call it from a Server RPC")
	case proven&senders != 0 && !hostAlone:
		return s.is(Holds, name+" runs at least one of its calls", "")
	case possible&senders != 0:
		return s.is(Unclear, "no caller in sight shows that "+name+" runs a call", "check where these are called from")
	case unseen:
		return s.is(Unclear, name+" runs no call in sight, but a Blueprint or other code may make one", "")
	case len(calls) == 0:
		return s.is(Blocks, "nothing calls it", "")
	case q.rpc.Direction == sym.ToServer && possible&reference.Clients == 0:
		return s.is(Lacks, "only the server calls it, so it runs there as an ordinary function", "")
	}
	return s.is(Blocks, name+" never calls it, and no other machine can send it", "call it from "+name)
}

const behindIdleRPC = "reached only from an RPC that nothing in sight calls"

// onlyFromIdleRPCs returns a test for code that runs only if someone makes a call which the game itself is not seen to make.
func (q *inquiry) onlyFromIdleRPCs() func(*sym.Function) bool {
	isIdle := func(fn *sym.Function) bool {
		if fn.RPC() == nil {
			return false
		}
		unseen := !fn.InBlueprint() && q.p.BlueprintsMayCall(fn) || q.p.Callers(fn.Declared()).Hidden
		return !unseen && len(q.p.SendersTo(fn))+len(q.p.Callers(fn).Sites) == 0
	}
	isOpen := func(fn *sym.Function) bool {
		start := machines.Of(q.p).Start(fn)
		return start.Machines != 0 || start.HasUnseenCallers()
	}
	return q.p.OnlyFrom(isIdle, isOpen)
}

func (q *rpcInquiry) notMisdirected() Step {
	s := Step{Question: "Can each caller send it?"}
	wrong, fate := reference.Clients, "a client can get to a call, which then runs on that client alone"
	if q.rpc.Direction == sym.ToServer || q.rpc.Direction == sym.Remote {
		wrong, fate = reference.OtherClient, "a client that does not own the actor can get to a call, which is then dropped"
	}
	_, name := q.sender()
	s = s.is(Holds, "no machine that cannot is known to call it", "")
	for _, n := range q.calls() {
		if reach := q.reach(n); reach.Proven&wrong == 0 {
			if reach.Possible&wrong != 0 && s.Standing == Holds {
				s = s.is(Varies, "it is not known whether a machine that cannot send it gets to a call", "")
			}
			continue
		}
		if q.site(&s, n); q.warning(n, "rpc-wrong-side") != nil {
			s = s.is(Breaks, fate, "call it from "+name)
		} else if s.Standing < Lacks {
			s = s.is(Lacks, fate+"; that does no harm where "+name+" makes the call too", "")
		}
	}
	if len(q.calls()) == 0 {
		return Step{}
	}
	return s
}

// possessed is asked only where a pawn calls its own Client RPC while the server sets it up.
func (q *rpcInquiry) possessed() Step {
	s, who := Step{Question: "Is the pawn possessed by the time of the call?"}, machines.Of(q.p)
	for _, n := range q.calls() {
		fn := n.Function()
		isOwnSetUp := fn.Class.Is("APawn") && fn.Class.Related(q.class) && who.Start(fn).Phase == reference.PhaseSetUp
		if isOwnSetUp && (n.RPC() == nil || n.Receiver().IsThis()) && q.reach(n).Proven&reference.Servers != 0 {
			q.site(&s, n)
		}
	}
	if len(s.Places) == 0 {
		return Step{}
	}
	return s.is(Unclear, "a pawn that is spawned in play is set up before it is possessed, and a call made then runs on the server",
		"if the player needs the server's call, make it in PossessedBy (Event Possessed in a Blueprint)")
}

func (q *rpcInquiry) reachesLateJoiners() Step {
	return Step{Question: "Does a player who joins later get it?"}.is(Lacks,
		"a multicast reaches only the clients that have the actor then", "keep lasting state in a replicated property")
}

func (q *rpcInquiry) awake() Step {
	s, sleep := Step{Question: "Is the actor awake?"}, dormancy.Of(q.p).Classes()[q.class]
	if sleep == nil {
		return s.is(Holds, "no code in sight leaves it dormant", "")
	}
	s.at(sleep.Setting, "")
	return s.is(Unclear, sleep.Actor.Name+" is made dormant, and a client cannot send an RPC on a dormant actor", "keep it awake")
}

func (q *rpcInquiry) accepted() Step {
	validator := q.class.Method(q.rpc.Declaration.ValidatorName())
	if validator == nil {
		return Step{}
	}
	s := Step{Question: "Does its validator accept the call?", Places: []diag.Related{{Span: validator.Span()}}}
	if netmap.DescribeRPC(q.p, q.class, q.rpc).Validation == netmap.TrivialValidation {
		return s.is(Holds, "it accepts everything", "")
	}
	return s.is(Varies, "if it returns false, the call is dropped and the client is disconnected", "")
}

func (q *rpcInquiry) reliable() Step {
	s := Step{Question: "Is it reliable?", Places: []diag.Related{{Span: q.rpc.Declaration.DeclSpan()}}}
	if q.class.RunsRPCsInPlace() {
		return Step{}
	}
	if q.rpc.Reliable {
		return s.is(Holds, "a lost call is sent again", "")
	}
	return s.is(Limits, "it is unreliable, so a call can be lost",
		"declare it Reliable if each call matters and it is not sent every frame")
}

func (q *rpcInquiry) implemented() Step {
	s, body := Step{Question: "Is its body in sight?"}, q.rpc.Declaration.Implementation(q.class)
	if !body.HasBody() {
		return s.is(Unclear, "no definition of "+q.rpc.Declaration.BodyName()+" was found", "")
	}
	s.Places = []diag.Related{{Span: body.Span()}}
	return s.is(Holds, SimulateCommand(q.class.Name, q.rpc.Declaration.Name)+" runs it", "")
}

// SimulateCommand returns the command line that runs a method. A Blueprint's names may hold spaces and the like.
func SimulateCommand(class, method string) string {
	name := class + "::" + method
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != ':' }) {
		name = `"` + name + `"`
	}
	return "replint simulate --call " + name
}
