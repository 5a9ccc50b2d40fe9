package replay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

const playersOwn = reference.ListenHost | reference.OwningClient

// chooseMachines settles who runs the method. It returns the clients that run it as well as the server.
func (x *experiment) chooseMachines(o *Outcome, on reference.Machines) (alongside reference.Machines) {
	fn := x.entry.Func.Function
	reach, present := x.machinesOf.Enters(fn), x.machinesOf.Presence(fn)
	remoteOnly := isKeptFromHost(x.program, fn)
	if remoteOnly {
		present &^= reference.ListenHost
	}
	proven, possible := reach.Proven&present, reach.Possible&present
	apparent, plausible := x.apparent(fn)
	if apparent &= possible; possible != 0 && possible&reference.Clients == 0 && proven == 0 && x.machinesOf.Start(fn).Machines == 0 {
		apparent = possible
	}
	if proven != 0 || x.machinesOf.Start(fn).Machines == 0 && (apparent&reference.Servers != 0 || apparent == possible) {
		proven |= apparent
	}
	switch {
	case on != 0:
		x.machines, o.On, o.Where = []reference.Machines{on}, on, asAsked(fn, on, reach.Possible)
		return 0
	case x.onlyConstructs(fn):
		o.On, o.Constructs = present, true
		o.Where = "Only constructors call it, so each machine that has the object runs it for itself." + x.callers(fn)
		return 0
	case fn.RPC() != nil && fn.Class.RunsRPCsInPlace():
		for _, n := range x.program.SendersTo(fn) {
			o.On |= x.machinesOf.Reach(n).Possible
		}
		if o.On == 0 || x.program.BlueprintsMayCall(fn.Declared()) {
			o.On = reference.AllMachines
		}
		o.Where = "It is declared as an RPC, but no call of it is sent, as " + WhyInPlace(fn.Class) + ". It runs on whichever machine calls it." + x.callers(fn)
		x.machines = x.among(cmp.Or(o.On&reference.Servers, o.On))
		return 0
	case fn.IsNotify():
		x.deliverNotify(lint.About{})
		o.On = proven | present&reference.Clients
		o.Where = "It is a notify, so clients run it when the property arrives. A listen host runs it only if the code calls it."
		if fn.IsEnginesNotify() {
			o.Where = "It overrides a notify of the engine's, so clients run it when the property arrives. The engine calls some of those on the server too."
		}
		if len(x.program.Callers(fn).Sites) > 0 {
			o.Where += x.callers(fn)
		}
		return possible & reference.Clients
	case len(x.among(proven)) > 0:
		o.On = proven
		if proven&reference.OtherClient != 0 { // the owner that a caller tells apart may be another object's
			o.On |= possible & reference.OwningClient
		}
		if proven&reference.OtherClient != 0 && possible&reference.Servers == reference.Servers { // nothing about it is a client's own
			o.On |= possible
		} else if proven&reference.Clients == 0 && x.forwards(fn) {
			o.On |= possible & reference.OwningClient
		} else if x.tellsOwner(fn) {
			o.On |= possible & reference.Servers
		}
		if o.Possible, o.Where = possible, "It can run on: "+o.On.String()+"."; o.On != proven {
			o.Where = "It may run on: " + o.On.String() + "."
		}
		if fn.RPC() != nil {
			o.Where = "Once it is sent, i" + o.Where[1:]
		}
		if mayLackPlayer(fn) && o.On&reference.DedicatedServer == 0 {
			o.Where += " For an object that no player owns, such as an AI's, it runs on the server, even a dedicated one."
		}
		if fn.RPC() == nil && o.On&^x.machinesOf.Start(fn).Machines != 0 && len(x.program.Callers(fn).Sites) > 0 {
			o.Where += " That goes by where its callers run. It does not weigh tests of the game's state, or where events fire."
		}
		if possible&^o.On != 0 {
			o.Where += " replint cannot rule out: " + (possible &^ o.On).String() + "."
		}
	default:
		var guess string
		o.On, guess = x.guessMachines(fn, possible)
		o.Where, o.Supposed, o.Possible = "The code in sight does not prove who runs it. "+guess, true, possible
		if apparent&^o.On != 0 {
			o.On, o.Where = o.On|apparent, o.Where+" A caller also runs it on: "+apparent.String()+"."
		}
	}
	if remoteOnly {
		o.Where += " Each of its calls stands behind a test that leaves out a listen host's own player."
	}
	if o.Where += x.callers(fn); o.On&reference.Clients == 0 {
		o.Perhaps = possible & reference.Clients
	} else if o.Perhaps = possible &^ o.On; !o.Supposed {
		o.Perhaps &= plausible
	}
	x.hostOwns = o.On == playersOwn
	if x.machines = x.among(o.On); o.On&reference.DedicatedServer == 0 {
		return 0
	}
	x.machines = x.among(reference.Servers)
	return o.On & reference.Clients
}

// mayLackPlayer reports whether a method is a Client RPC of an object that need not be a player's.
func mayLackPlayer(fn *sym.Function) bool {
	return fn.RPC() != nil && fn.RPC().Direction == sym.ToClient && !fn.Class.Is("APlayerController")
}

// forwards reports whether a method has a branch in which a client, and no server, calls a Server RPC.
func (x *experiment) forwards(fn *sym.Function) bool {
	return !x.unowned && slices.ContainsFunc(x.program.Body(fn).Instrs, func(n *ir.Instr) bool {
		passes := x.machinesOf.Passes(n)
		return n.RPC() != nil && n.RPC().Direction == sym.ToServer && passes&reference.OwningClient != 0 && passes&reference.DedicatedServer == 0
	})
}

// tellsOwner reports whether a method has a branch in which a server, and no client, calls a Client RPC. That is written for a
// remote player.
func (x *experiment) tellsOwner(fn *sym.Function) bool {
	return slices.ContainsFunc(x.program.Body(fn).Instrs, func(n *ir.Instr) bool {
		return n.RPC() != nil && n.RPC().Direction == sym.ToClient && x.machinesOf.Passes(n) == reference.Servers
	})
}

// isForOwnPlayer reports whether the method changes replicated properties, and only behind a test for its own player.
func (x *experiment) isForOwnPlayer() bool {
	var passing reference.Machines
	for _, n := range x.entry.Func.Instrs {
		if _, property := n.Path.Property(); n.Op == ir.OpStore && property != nil {
			passing |= x.machinesOf.Passes(n)
		}
	}
	return passing == playersOwn
}

func asAsked(fn *sym.Function, on, possible reference.Machines) string {
	switch rpc := fn.RPC(); {
	case rpc != nil && rpc.Direction == sym.Multicast && on&reference.Servers != 0:
		return fmt.Sprintf("The %s calls the multicast, as asked, so every machine that receives it runs its body.", on)
	case rpc != nil && rpc.Direction == sym.Multicast:
		return fmt.Sprintf("The %s calls the multicast, as asked, so it alone runs the body. Leave out --on to have the server call it.", on)
	case possible&on == 0:
		return fmt.Sprintf("It is run on the %s, as asked. No code in sight runs it there.", on)
	}
	return fmt.Sprintf("It is run on the %s, as asked.", on)
}

// guessMachines goes by what a method is written for, where its callers do not tell.
func (x *experiment) guessMachines(fn *sym.Function, possible reference.Machines) (reference.Machines, string) {
	present, start := x.machinesOf.Presence(fn), x.machinesOf.Start(fn)
	if on := start.Machines & present; len(x.among(on)) > 0 {
		return on, "Where the engine calls it at all, it does so on: " + on.String() + "."
	}
	if start.Phase == reference.PhaseTearDown {
		return present, "It is part of ending an object, so what follows supposes that each machine does, for its own copy."
	}
	if start.ForClients || x.isForOwnPlayer() || present&reference.DedicatedServer == 0 || possible != 0 && possible&reference.Servers == 0 {
		return reference.OwningClient | present&reference.ListenHost, "It is a player's code, so what follows supposes that their machine does."
	}
	if fn.Class.Is("UGameplayAbility") && possible&reference.OwningClient != 0 {
		return reference.Servers | reference.OwningClient, "It is an ability's code, so what follows supposes that the server does, " +
			"and the owning client too, as for a predicted ability."
	}
	instrs := x.entry.Func.Instrs
	i := slices.IndexFunc(instrs, func(n *ir.Instr) bool {
		return n.RPC() != nil && n.RPC().Direction == sym.ToServer && x.machinesOf.Passes(n)&present&reference.OwningClient != 0
	})
	switch {
	case i < 0 || x.unowned || possible != 0 && possible&reference.OwningClient == 0:
		return reference.Servers, "What follows supposes that the server does."
	case x.machinesOf.Passes(instrs[i])&reference.DedicatedServer == 0:
		return reference.Servers | reference.OwningClient, "It is written for both the server and the owning client, so each is tried."
	}
	return playersOwn, "It calls a Server RPC, so what follows supposes that the owning player's machine does."
}

// SkipsLocalPlayer reports whether a call stands behind a test that its object's player is not at this machine.
func SkipsLocalPlayer(who *machines.Analysis, call *ir.Instr) bool {
	for e := range call.Guards() {
		test := machines.Origin(e.Cond())
		if test.Receiver() != nil && test.Receiver() == call.Receiver() && test.Callee() == nil && who.Admits(e.Other()) == reference.Players {
			return true
		}
	}
	return false
}

// isKeptFromHost reports whether a method is a Client RPC that no call sends to a listen host's own player.
func isKeptFromHost(p *program.Program, fn *sym.Function) bool {
	rpc, who := fn.RPC(), machines.Of(p)
	if rpc == nil || rpc.Direction != sym.ToClient || rpc.Declaration.Reflection().Has("BlueprintCallable") || !p.Project.Topology.HasListen() {
		return false
	}
	mayReachHost := func(n *ir.Instr) bool {
		return who.Passes(n)&reference.ListenHost != 0 && (n.RPC() == nil || !SkipsLocalPlayer(who, n))
	}
	calls := slices.Concat(p.Senders(rpc), p.Callers(rpc.Declaration).Sites, p.Callers(fn).Sites)
	return len(calls) > 0 && !p.Callers(rpc.Declaration).Hidden && !slices.ContainsFunc(calls, mayReachHost)
}
