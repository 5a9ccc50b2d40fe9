package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/reference"
)

// checkClientWrites leaves alone a client that keeps step with the server, or runs ahead of it.
func (a *adviser) checkClientWrites() {
	var seen, alone, apart, twice, overridden names
	for _, d := range a.near(setsReplicated) {
		st := d.frame.step
		inStep := d.on&reference.Servers != 0 && (st.isMulticast() || usage.Of(a.p).RouteOf(d.instr).Means != usage.NoMeans)
		answered := slices.ContainsFunc(a.all(setsReplicated), func(other *deed) bool {
			return other.field == d.field && other.frame.step != st && other.on&reference.Servers != 0
		})
		told := slices.Contains(seen, d.name)
		if d.on&reference.Clients != 0 {
			seen.add(d.name)
		}
		switch place := d.name + " (" + where(d.instr.Span()) + ")"; {
		case d.on&reference.Clients == 0 || told || st.trigger == byListener || usage.Of(a.p).Unnoticed(d.instr) ||
			a.isReported(d, "client-write"):
		case st.isMulticast() && inStep && effect.Of(a.p).At(d.instr).Has(effect.Cumulative):
			twice.add(place)
		case st.trigger == byCall && d.field.Notify() == st.root.entry.Func.Function && d.on&reference.Servers == 0:
			overridden.add(place)
		case inStep || answered || st.isNotify() || usage.Of(a.p).RouteOf(d.instr).Means == usage.ByNotify:
		case a.who.Reach(d.instr).Proven&reference.DedicatedServer != 0 || d.on&reference.DedicatedServer != 0 || a.who.Predicts(d.instr, nil):
			apart.add(place)
		default:
			alone.add(place)
		}
	}
	if len(alone) > 0 {
		a.checks.addf("A client changes %s, and no step has the server make that change for it. That suits a local copy or a clean-up. "+
			"If the server and other players need the new value, make the change in a Server RPC.", alone)
	}
	if len(twice) > 0 {
		a.checks.addf("A multicast builds on the replicated %s on every machine. A client that receives the server's result first "+
			"applies the change twice: make it on the server only, and let it replicate.", twice)
	}
	if len(overridden) > 0 {
		a.checks.addf("The notify can itself write %s, on that client alone. That is harmless if it ends at the value that has "+
			"arrived, or restores what the player has predicted. Otherwise remove the write.", overridden)
	}
	for _, name := range a.overwrittenByClients() {
		isNamed := func(place string) bool { return strings.HasPrefix(place, name+" ") }
		isFound := func(f lint.Finding) bool { return f.Rule == "client-write" && f.Field != nil && f.Field.Name == name }
		if !slices.ContainsFunc(slices.Concat(alone, apart), isNamed) && !slices.ContainsFunc(a.findings, isFound) {
			apart.add(name)
		}
	}
	if len(apart) > 0 {
		a.checks.addf("Clients run this too, and their change to %s replaces what they have received, until the server next changes it. "+
			"That is right if each works out the value that the server has by then, even one that joins late. If not, make the change "+
			"only with authority.", apart)
	}
}

func (a *adviser) checkCalls() {
	var local names
	for _, d := range a.near(sends) {
		place := d.name + " (" + where(d.instr.Span()) + ")"
		if st := d.leadsTo; st != nil && st.crosses && !st.rpc.Reliable && st.rpc.Direction == sym.ToServer && d.frame.step.hops == 0 {
			a.checks.addf("%s is unreliable, so the server may never hear of a call. Unless it is sent again and again, declare it Reliable.", d.name)
		}
		switch direction := d.instr.RPC().Direction; {
		case a.isReported(d, "rpc-wrong-side", "rpc-unowned") || a.isRepaired(d):
		case d.dropped() != 0 && replay.IsUnowned(d.holder):
			a.repairs.addf("A client's call of %s is dropped: move it to the player's controller, pawn or player state.", place)
		case d.dropped() != 0 && d.on&reference.DedicatedServer != 0:
			a.checks.addf("The server and clients all get to the call of %s. The server's call runs, an owner's makes it run again, and the "+
				"engine drops the others' with a warning. Unless that is harmless, call it on one machine only.", place)
		case d.dropped() != 0 && d.frame.step.trigger != byNotify:
			a.checks.addf("Clients that do not own the actor can get to the call of %s, which the engine drops with a warning. "+
				"If the owner or the server calls it too, test for that machine first. If not, send it through the caller's own pawn.", place)
		case d.needsOwnership():
			a.checks.addf("Every client can get to the call of %s, and the engine drops it with a warning unless that client owns the "+
				"object. If it is not the caller's own, call it only on its owner's machine, or only with authority.", place)
		case direction == sym.Multicast && d.on&reference.Clients != 0:
			local.add(place)
		}
	}
	if len(local) > 0 {
		a.checks.addf("A client's call of the multicast %s runs on that client alone: twice there if the server calls it too, and "+
			"nowhere else if it does not. Call it only with authority, through a Server RPC if a player asks for it.", local)
	}
}

// checkSenders looks at who calls the method, if it is an RPC.
func (a *adviser) checkSenders() {
	rpc := a.fn.RPC()
	if rpc == nil || rpc.Direction == sym.Remote || rpc.Direction == sym.ToClient || a.outcome.Asked {
		return
	}
	var stray names
	for _, n := range a.p.Senders(rpc) {
		on := a.who.Reach(n).Proven
		if around := n.Function().RPC(); around != nil && around.Direction == sym.Multicast {
			on |= a.who.Passes(n) & a.who.Reach(n).Possible
		}
		cannotSend := reference.Clients
		if rpc.Direction == sym.ToServer {
			cannotSend = reference.OtherClient
		}
		known := n.Receiver().IsThis() || rpc.Direction != sym.ToServer // another object may be the caller's own
		if on&cannotSend != 0 && known && !slices.ContainsFunc(a.findings, func(f lint.Finding) bool { return f.Instr == n }) {
			stray.add(where(n.Span()))
		}
	}
	switch {
	case len(stray) == 0:
	case rpc.Direction == sym.ToServer:
		a.checks.addf("Clients that do not own the actor can get to its call at %s, which the engine then drops with a warning. "+
			"Call it only on the owner's machine, or only with authority.", stray)
	default:
		a.checks.addf("Clients can get to its call at %s. There it runs on that client alone, and a second time if the server sends it "+
			"too. Unless that is meant, call it only with authority.", stray)
	}
}

// isRepaired reports whether a repair already speaks of a call.
func (a *adviser) isRepaired(d *deed) bool {
	return slices.ContainsFunc(a.repairs, func(repair string) bool { return strings.Contains(repair, " "+d.name+" ") })
}

// checkServerOnly looks for what clients would need, and no code gives them.
func (a *adviser) checkServerOnly() {
	var unseen, perhaps, settings names
	for _, d := range a.near() {
		hostsOwn := d.on&a.present&reference.Servers != a.present&reference.Servers
		switch {
		case hostsOwn || a.clientsMayRun(d) || a.doers(d)&reference.Clients != 0 || a.isReported(d, "effect-on-server-only", "unpredicted-movement"):
		case d.kind == setsMember && d.frame.distance() < farthestAdvised && !a.isReported(d, "set-on-one-side"):
			a.checkServersMember(d)
		case d.kind == changesMovement:
			settings.add(d.name)
		case d.kind >= playsSound && d.kind <= changesLook && a.clientsMayMatch(d):
			perhaps.add(d.name)
		case d.kind >= playsSound && d.kind <= changesLook:
			unseen.add(d.name + " (" + where(d.instr.Span()) + ")")
		}
	}
	if len(a.readByClients) > 0 {
		a.checks.addf("This change to %s is made on the server alone, and clients read their own copy. Replicate any that they need, "+
			"as for a display, and that no other code keeps up to date there.", a.readByClients)
	}
	if len(perhaps) > 0 {
		a.unknowns.addf("Whether clients get the result of %s. Here only the server runs it, but other code or a replicated component "+
			"may give them the same. If not, apply it from a notify or a multicast.", perhaps)
	}
	if len(settings) > 0 {
		a.checks.addf("Here only the server changes %s, which does not replicate. That is enough for an AI. A player's client goes on "+
			"predicting with the old value and is corrected, unless other code changes it there too, such as a notify.", settings)
	}
	if len(unseen) > 0 {
		a.checks.addf("Only the server runs %s, which does not replicate by itself. If clients should have that too and no other "+
			"code gives it to them, apply it from a notify or a multicast.", unseen)
	}
}

func (a *adviser) clientsMayMatch(d *deed) bool {
	return effect.Engine(d.instr).Carrier != reference.NoCarrier ||
		slices.ContainsFunc(a.all(d.kind), func(other *deed) bool { return other.on&reference.Clients != 0 }) ||
		slices.ContainsFunc(effect.Of(a.p).Alike(d.instr), a.who.ClientsInPlay)
}

func (a *adviser) checkServersMember(d *deed) {
	uses := usage.Of(a.p)
	switch read, proven := uses.ClientRead(d.field); {
	case !proven:
	case uses.WrittenOn(d.field).Possible&reference.Clients == 0:
		a.checks.addf("Only the server changes %s, which does not replicate, yet clients read it (%s) and find its starting value. "+
			"If they need the server's, replicate it.", d.name, where(read.Span()))
	case slices.Contains(a.serversOwn(), d.name) && !slices.ContainsFunc(a.readByClients, func(told string) bool { return strings.HasPrefix(told, d.name+" ") }):
		a.readByClients.addf("%s (read at %s)", d.name, where(read.Span()))
	}
}

// checkLateJoiners looks for what a multicast leaves behind, and no notify restores.
func (a *adviser) checkLateJoiners() {
	var lasting, multicasts names
	for _, st := range a.steps {
		for _, d := range st.deeds {
			restored := slices.ContainsFunc(a.all(d.kind), func(other *deed) bool {
				return other.name == d.name && !other.frame.step.isMulticast() && other.on&reference.OtherClient != 0
			})
			if st.isMulticast() && d.lasts() && d.isNear() && d.on&reference.OtherClient != 0 && !restored && !a.isReported(d, "multicast-holds-state") {
				lasting.add(d.name)
				multicasts.add(st.name)
			}
		}
	}
	if len(lasting) > 0 {
		a.checks.addf("A player who joins or comes into range later misses what %s leaves behind (%s). If that outlasts the moment "+
			"and no other code restores it, keep it in a replicated property and apply it in the notify.", multicasts, lasting)
	}
}

func (d *deed) lasts() bool {
	return d.kind.lasts() || d.kind == setsMember && d.frame.depth == 0 && d.instr.How == ir.Assign && !d.field.Type().IsPointer()
}

// checkPlayerOnly looks for what a player's machine does to the shared world, in code that never tells the server.
func (a *adviser) checkPlayerOnly() {
	first := a.steps[0]
	tells := slices.ContainsFunc(a.all(sends, drivesEngine), func(d *deed) bool {
		return d.kind == sends || reference.LookupPassage(d.name) == reference.PassageAbilities
	})
	if tells || first.rpc != nil || first.isNotify() || first.wanted&^reference.ListenHost != reference.OwningClient {
		return
	}
	var private names
	for _, d := range a.near(playsAnimation, playsParticles, changesCollision, changesMovement, changesShared) {
		if d.on&reference.OwningClient != 0 && !a.isReported(d, "unpredicted-movement", "client-spawn", "authority-call-on-client") {
			private.add(d.name)
		}
	}
	if len(private) > 0 {
		a.checks.addf("On a client, %s takes effect for that player alone, and nothing here tells the server. That suits a single-player "+
			"game or private feedback. If others are to see it, go through a Server RPC and then a multicast or a replicated property.", private)
	}
}

// checkServersEvents looks for a delegate that announces a replicated change, and that no client fires.
func (a *adviser) checkServersEvents() {
	var unheard names
	for _, d := range a.near(broadcasts) {
		if d.on&reference.DedicatedServer == 0 || !d.field.Reflection().Has("BlueprintAssignable") || a.isReported(d, "effect-on-server-only") {
			continue
		}
		beside := slices.ContainsFunc(d.frame.step.deeds, func(w *deed) bool { return w.kind == setsReplicated && w.isNear() && w.sharesPath(d) })
		firings := a.p.Delegate(d.field).Invocations
		onClients := func(n *ir.Instr) bool {
			return (a.reached[n]|a.who.Reach(n).Proven)&reference.Clients != 0 || n != d.instr && a.who.Reach(n).Possible&reference.Clients != 0
		}
		if beside && !slices.ContainsFunc(firings, onClients) {
			unheard.add(d.name)
		}
	}
	if len(unheard) > 0 {
		a.checks.addf("The server fires %s beside a replicated change, and replint sees no client fire it. If something on a client "+
			"listens for it, such as a widget, fire it from the property's notify too.", unheard)
	}
}

// mayShow reports whether a deed of a notify is one that a listen host's player could miss.
func (s *survey) mayShow(d *deed) bool {
	switch own := d.frame.depth == 0; d.kind {
	case callsEngine:
		return own && !isStore(d)
	case drivesEngine:
		return own && reference.LookupPassage(d.name) != reference.PassageAttribute
	case setsMember:
		return own && usage.Of(s.p).WrittenOn(d.field).Proven&reference.Servers == 0
	default:
		return d.kind.isFelt() || d.kind == broadcasts || d.kind == callsBlueprint
	}
}

// checkHost looks for a notify that does something for a player, of which the server's own code does nothing.
func (a *adviser) checkHost() {
	var notifies, missed names
	for _, write := range a.near(setsReplicated) {
		if write.leadsTo == nil || write.leadsTo.trigger == byCall || write.frame.step.hops > 1 || a.present&reference.ListenHost == 0 || a.isReported(write, "onrep-skipped-on-host") {
			continue
		}
		shown := slices.DeleteFunc(slices.Clone(write.leadsTo.deeds), func(d *deed) bool {
			keepsHostOut := func(_ *frame, e ir.Edge) bool { return a.who.Admits(e)&reference.ListenHost == 0 }
			return !a.mayShow(d) || d.frame.depth > 1 || a.who.Passes(d.instr)&reference.ListenHost == 0 || d.hasGuard(keepsHostOut) ||
				write.instr.Stored().IsZero() && d.hasGuard(a.findsArrival)
		})
		if slices.ContainsFunc(shown, func(d *deed) bool { return a.doers(d)&reference.ListenHost != 0 }) {
			continue
		}
		for _, d := range shown {
			notifies.add(write.leadsTo.name)
			missed.add(d.name)
		}
	}
	if skipped := a.skippedByHost(); len(skipped) > 0 && !a.reports("host-excluded") {
		a.checks.addf("A multicast runs %s only without authority, so a listen host's player misses it. If the game has such hosts and no "+
			"caller makes up for it, test for a dedicated server instead.", skipped)
	}
	if len(missed) > 0 {
		a.checks.addf("This code does not run %s on a listen host, and so not its use of %s. If the game has such hosts, and their "+
			"player needs that and gets it nowhere else, call the notify after the change.", notifies, missed)
	}
}

// near returns the deeds of some kinds that are close enough to the method for advice on them to be advice on it.
func (s *survey) near(kinds ...kind) []*deed {
	return slices.DeleteFunc(s.all(kinds...), func(d *deed) bool { return !d.isNear() })
}

const farthestAdvised = 3

func (d *deed) isNear() bool { return d.frame.distance() <= farthestAdvised && d.frame.step.via == "" }

func (f *frame) distance() int { return f.step.hops + f.depth }
