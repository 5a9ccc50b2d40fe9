package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/reference"
)

// Where nothing shows whether some machines call the method, the steps leave them out, and one more tells their call.

// othersCall tells the method as those machines run it.
func (a *adviser) othersCall() Step {
	first := a.asOthers.steps[0]
	called := first.name
	if first.rpc != nil {
		called = a.fn.Name + " directly, and so sends nothing"
	}
	heading := "If " + a.perhapsText() + " calls " + called + ", which replint can neither prove nor rule out"
	isOwn := func(d *deed) bool {
		return d.frame.depth < farthestAdvised && !d.frame.isInRPC() &&
			!slices.ContainsFunc(a.steps[0].deeds, func(other *deed) bool { return other.instr == d.instr })
	}
	isSkipped := func(d *deed) bool { return a.asOthers.reached[d.instr] == 0 }
	var lines []Line
	switch {
	case slices.ContainsFunc(first.deeds, isOwn):
		heading, lines = heading+", it takes a branch of its own", a.asOthers.lines(first)
	case len(first.root.prospects()) == 0 && len(a.steps[0].deeds) > 0:
		lines = []Line{{Text: "it does none of step 1, as the tests keep it out"}}
	case slices.ContainsFunc(a.steps[0].deeds, isSkipped):
		lines = []Line{{Text: "it runs step 1 for itself, except what the tests keep to other machines"}}
	default:
		lines = []Line{{Text: "it runs step 1 for itself"}}
	}
	if strays, sent := a.othersTraffic(); len(strays)+len(sent) > 0 {
		lines = append(lines, Line{Text: "where it gets to them: " + strings.Join(slices.Concat(sent, strays), "; ")})
	}
	if doubled := a.doubledMulticasts(); len(doubled) > 0 {
		lines = append(lines, Line{Text: "if it and the server both get to the call of " + doubled.either() + ", for the same cause, that client runs it twice"})
	}
	return Step{heading, lines}
}

func (s *survey) perhapsCall() string {
	if s.fn.RPC() != nil {
		return "a direct call of its body by " + s.perhapsText()
	}
	return "a call by " + s.perhapsText()
}

func (s *survey) perhapsText() string {
	var kinds names
	if s.perhaps&reference.DedicatedServer != 0 {
		kinds.add("a dedicated server")
	} else if s.perhaps&reference.ListenHost != 0 {
		kinds.add("a listen host")
	}
	kinds.add(map[reference.Machines]string{
		reference.Clients: "a client", reference.OwningClient: "the owning client", reference.OtherClient: "a client that is not the owner",
	}[s.perhaps&reference.Clients])
	return kinds.either()
}

// othersDeeds returns the deeds of their call that are more than leads.
func (a *adviser) othersDeeds() []*deed {
	return slices.DeleteFunc(slices.Clone(a.asOthers.steps[0].deeds), func(d *deed) bool {
		return d.kind > sends || a.asOthers.evidenceFor(d, d.on).strength() == lead
	})
}

// othersTraffic words what becomes of the changes and the RPCs of their call: what goes nowhere, and what is sent.
func (a *adviser) othersTraffic() (strays, sent names) {
	var stays, alone, dropped, local, requests, changes, calls, served names
	for _, d := range a.othersDeeds() {
		onServer, onClient := d.on&reference.Servers != 0, d.on&reference.Clients != 0
		addIf := func(holds bool, list *names) {
			if holds {
				list.add(d.name)
			}
		}
		switch rpc := d.rpc(); {
		case d.kind == setsReplicated:
			addIf(onClient, &stays)
			addIf(onServer, &changes)
		case d.kind != sends || rpc == nil:
		case rpc.Direction != sym.ToServer:
			addIf(onClient, &alone)
			addIf(onServer, &calls)
		case a.clientsSpawn(d.holder) != nil:
			addIf(onClient, &local)
			addIf(onServer, &served)
		case replay.IsUnowned(d.holder) || d.isOnOwnObject() && d.on&reference.Clients == reference.OtherClient:
			addIf(onClient, &dropped)
			addIf(onServer, &served)
		default:
			addIf(onClient, &requests)
			addIf(onServer, &served)
		}
	}
	tell := func(to *names, format string, list names) {
		if len(list) > 0 {
			to.addf(format, list.either())
		}
	}
	tell(&sent, "the server's change to %s goes to the clients that receive that", changes)
	tell(&sent, "the server's call of %s runs where such an RPC is addressed", calls)
	tell(&sent, "the server's call of %s runs there at once", served)
	tell(&sent, "a client can send the server %s on an object that is its own, which this account does not follow", requests)
	tell(&strays, "a client's change to %s stays in its own copy", stays)
	tell(&strays, "a client's call of %s runs on that client alone", alone)
	tell(&strays, "a client's call of %s is dropped, as it does not own the actor", dropped)
	tell(&strays, "a client's call of %s runs on that client if it has spawned the actor, and otherwise needs ownership", local)
	return strays, sent
}

// doubledMulticasts returns the multicasts that a client's call runs for itself, and that the server's call sends it as well.
func (a *adviser) doubledMulticasts() (doubled names) {
	for _, d := range a.othersDeeds() {
		isMulticast := d.kind == sends && d.rpc() != nil && d.rpc().Direction == sym.Multicast
		if isMulticast && d.on&reference.Clients != 0 && a.reached[d.instr]&reference.Servers != 0 {
			doubled.add(d.name)
		}
	}
	return doubled
}

// isInRPC reports whether a frame is the body of an RPC that runs where it is called, or a helper of that.
func (f *frame) isInRPC() bool { return f.call != nil && (f.call.RPC() != nil || f.caller.isInRPC()) }

// doubtCallers says what there is to go by, where nothing shows whether clients run the method.
func (a *adviser) doubtCallers() {
	if a.asOthers == nil || a.outcome.On&reference.Clients != 0 {
		return
	} else if way := a.plainWay(a.fn, nil, anyStart, a.letsClientsIn); way != nil {
		var places names
		for _, call := range slices.Backward(way) {
			places.add(call.Span().Brief())
		}
		a.unknowns.addf("Whether a client gets as far as %s. Clients run %s, and replint sees no test of the machine before the %s at %s. "+
			"Another test may keep them out.", a.steps[0].name, way[len(way)-1].Function().Symbol(), places.number("call", "calls"), places)
	}
}

// adviseOnClientsCall is for a method that the server is not known to call, and that does not pass a client's call on to it.
func (a *adviser) adviseOnClientsCall() {
	if a.isCalledOnlyByClients() && !a.reports("rpc-wrong-side") {
		a.checks.addf("If other machines should run %s, have the server call it. If only the calling client should, make it a plain function.",
			a.steps[0].name)
	}
	a.adviseOnBarredRequest()
	if a.asOthers == nil || !a.outcome.Supposed || a.outcome.On&reference.Clients != 0 || a.fn.OverridesForeign() {
		return
	} else if start := a.clientsStart(a.fn); start != nil && a.who.Start(start).Machines&reference.Servers != 0 {
		return
	}
	if strays, sent := a.othersTraffic(); len(strays) > 0 && len(sent) == 0 && a.reachesClients() {
		a.checks.addf("If only a client calls %s, and other machines should see the result, have the server call it: through a Server RPC "+
			"on an actor which that client owns. This does not apply if the server calls it.", a.steps[0].name)
	}
	if doubled := a.doubledMulticasts(); len(doubled) > 0 {
		a.checks.addf("If the server and a client both call %s for one event, such as a hit on an actor that both have, and both get to "+
			"%s, call that only with authority.", a.steps[0].name, doubled.either())
	}
}

// adviseOnBarredRequest is for a method that only calls a Server RPC, and keeps clients from that.
func (a *adviser) adviseOnBarredRequest() {
	if a.perhaps&reference.OwningClient == 0 || !a.outcome.Supposed || a.reports("rpc-wrong-side", "client-write") {
		return
	}
	for _, d := range a.told(sends) {
		isWholeMethod := d.frame == a.steps[0].root && len(d.frame.deeds) == 1
		ownerCanSend := d.rpc().Direction == sym.ToServer && d.isOnOwnObject() && !replay.IsUnowned(d.holder)
		if isWholeMethod && ownerCanSend && a.who.Passes(d.instr)&reference.Clients == 0 && !a.clientsMayCall(d.rpc()) {
			a.checks.addf("If a player's own machine is meant to call %s, let it through to %s (%s). A test keeps clients from that call, and "+
				"none in sight sends the RPC. If only the server calls %[1]s, nothing is needed.", a.steps[0].name, d.name, d.instr.Span().Brief())
		}
	}
}

// reachesClients reports whether the server's call of the method sends clients anything.
func (s *survey) reachesClients() bool {
	return slices.ContainsFunc(s.all(setsReplicated, sends), func(d *deed) bool {
		if d.kind == sends {
			return d.destination()&reference.Clients != 0
		}
		return s.receivers(d) != 0
	})
}

// clientsMayRun reports whether the account has only the server do something that clients may well do for themselves.
func (a *adviser) clientsMayRun(d *deed) bool {
	if a.asOthers == nil || a.asOthers.reached[d.instr]&reference.Clients == 0 {
		return false
	}
	inOwnBranch := slices.ContainsFunc(a.asOthers.told(d.kind), func(other *deed) bool { return other.instr == d.instr })
	return inOwnBranch || d.frame.step.trigger == byCall && a.clientsStart(a.fn) != nil
}

// clientsStart returns the nearest function that the engine runs on clients, and whose calls may lead to another. It only
// holds claims back: plainWay finds a chain that can be told.
func (s *survey) clientsStart(fn *sym.Function) *sym.Function {
	const mostCallers = 200
	for caller := range s.p.Above(fn, mostCallers, s.letsClientsIn) {
		if s.who.Start(caller).Machines&reference.Clients != 0 {
			return caller
		}
	}
	return nil
}
