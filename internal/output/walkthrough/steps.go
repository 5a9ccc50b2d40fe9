package walkthrough

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

var phrases = map[kind]string{
	setsReplicated: "changes replicated %s", setsEngines: "changes the engine's replicated %s",
	unsorted: "runs %s", schedules: "has %s run later", changesShared: "calls %s",
	playsSound: "plays a sound (%s)", playsParticles: "changes a visual effect (%s)", playsAnimation: "plays an animation (%s)",
	changesLook: "changes how something looks (%s)", changesCollision: "changes collision (%s)",
	changesMovement: "changes a movement setting (%s)", changesInterface: "updates the interface (%s)",
	setsMember: "changes unreplicated %s", broadcasts: "fires %s", binds: "binds %s", callsBlueprint: "calls the Blueprint event %s",
	drivesEngine: "calls %s", callsKnown: "calls %s",
	passesLambda: "hands a helper %s",
	bypasses:     "calls %s directly, which sends nothing",
	staysLocal:   "calls %s, which is declared as an RPC but runs at once on the calling machine",
	marksDirty:   "marks %s dirty",
	unsettled:    "calls %s, for which replint cannot tell which body runs",
	callsEngine:  "uses %s", setsUnknown: "sets %s", unread: "runs %s, which replint cannot read",
}

// machinesText names some machines as a programmer would.
func (s *survey) machinesText(on reference.Machines) string {
	var parts []string
	switch servers := on & reference.Servers; servers {
	case 0:
	case s.present & reference.Servers:
		parts = append(parts, "the server")
	case reference.ListenHost:
		if on&reference.Clients == reference.OwningClient {
			return "the player's own machine (the owning client, or a listen host)"
		}
		parts = append(parts, "a listen host")
	default:
		parts = append(parts, "a dedicated server")
	}
	clients := map[reference.Machines]string{
		reference.Clients: "every client", reference.OwningClient: "the owning client", reference.OtherClient: "every client but the owner",
	}
	if text := clients[on&reference.Clients]; text != "" {
		parts = append(parts, text)
	}
	return prose(parts)
}

// tell outlines the nearest steps whose causes are told, and names the rest. It leaves out a timer, a lambda or a listener that does
// nothing worth telling.
func (s *survey) tell() (steps []Step) {
	const mostSteps = 8
	waiting := slices.SortedStableFunc(slices.Values(s.steps), func(a, b *step) int {
		return cmp.Or(strings.Compare(a.via, b.via), a.hops-b.hops, a.rank()-b.rank())
	})
	waiting = slices.DeleteFunc(waiting, func(st *step) bool {
		return len(st.root.prospects()) == 0 && (distances[st.trigger] > 1 || st.callback != "")
	})
	isDue := func(st *step) bool {
		return st.trigger == byCall || slices.ContainsFunc(st.causes, func(d *deed) bool {
			return d.isTold() && (st.trigger != byListener || s.evidenceFor(d, d.on).strength() != lead)
		})
	}
	for len(steps) < mostSteps {
		i := slices.IndexFunc(waiting, isDue)
		if i < 0 {
			break
		}
		st := waiting[i]
		heading := s.heading(st)
		if st.trigger == byCall && s.perhaps != 0 {
			heading += " (for " + s.perhapsCall() + ", see the last step)"
		}
		if st.trigger == byCall && s.untried != 0 && s.perhaps == 0 && !s.supposed {
			heading += " (and perhaps on other machines, which these steps leave out)"
		}
		if st.via != "" {
			heading += " (by way of " + st.via + ")"
		}
		if others := s.overriders(st); len(others) > 0 {
			heading += fmt.Sprintf(". This is %s's body, which is overridden in %s", st.root.entry.Func.Function.Class.Name, others.few())
		} else if s.title(st) != st.name {
			heading += ". This is " + st.class.Name + "'s body"
		}
		steps, waiting = append(steps, Step{heading, s.lines(st)}), slices.Delete(waiting, i, i+1)
	}
	for _, st := range waiting {
		s.unfollowed.add(st.name)
	}
	return steps
}

// rank puts what a client asks of the server before what comes of that, and timers and listeners last.
func (st *step) rank() int {
	if st.trigger == byCall || st.crosses && st.rpc != nil && st.rpc.Direction == sym.ToServer {
		return 0
	} else if st.trigger == byRPC || st.trigger == byNotify {
		return 1
	}
	return 2
}

var rpcKinds = map[sym.Direction]string{sym.ToServer: "Server RPC", sym.ToClient: "Client RPC", sym.Multicast: "multicast", sym.Remote: "RPC"}

// audienceText is machinesText for a step. What is sent for a component gets only as far as its actor does.
func (s *survey) audienceText(st *step, on reference.Machines) string {
	if (st.isNotify() || st.isMulticast()) && on&reference.Clients == reference.Clients && s.isActorUnknown(st.class) {
		return s.machinesText(on) + " that has the component's actor"
	}
	return s.machinesText(on)
}

func (s *survey) heading(st *step) string {
	on, fields := s.audienceText(st, st.wanted), st.fields.either()
	if st.trigger == byCall && s.asked == reference.OtherClient {
		on = "one client that is not the owner"
	} else if s.needsHost(st) {
		on += " (" + s.hostsDoing() + ")"
	} else if st.addressee != "" {
		on = "the machine of the player that it is sent to"
	}
	switch {
	case st.trigger == byTimer && slices.ContainsFunc(st.causes, setsRepeatingTimer):
		return fmt.Sprintf("Later, and again until it is cancelled, %s runs on %s", st.name, on)
	case st.trigger == byDelegate && st.causes[0].kind == passesLambda:
		return fmt.Sprintf("Whenever %s calls it, at once or later, %s runs on %s", st.causes[0].instr.Closure.Taker.Called(), st.name, on)
	case st.trigger == byTimer:
		return fmt.Sprintf("Later, unless it is cancelled, %s runs on %s", st.name, on)
	case st.trigger == byDelegate:
		return fmt.Sprintf("If what holds it fires, %s runs on %s", st.name, on)
	case st.trigger == byListener && st.bindings[0].BoundRPC() != nil:
		return fmt.Sprintf("When these steps fire %s, the %s %s runs on %s, if the machine that fires it has bound that to the same object (at %s)",
			fields, rpcKinds[st.bindings[0].BoundRPC().Direction], st.name, on, st.bindingPlaces().list(3, "or"))
	case st.trigger == byListener:
		return fmt.Sprintf("When these steps fire %s, %s runs on %s, if it has been bound there to the same object (at %s)",
			fields, st.name, on, st.bindingPlaces().list(3, "or"))
	case st.callback != "":
		return fmt.Sprintf("If %s of %s arrives, %s runs on %s", callbacks[st.callback], fields, st.name, on)
	case st.isNotify() && st.trigger == byCall && s.asked == 0 && recipients(s.p, st.class, s.fn) != 0 && len(s.p.Callers(s.fn).Sites) > 0:
		return fmt.Sprintf("%s runs on %s when %s arrives, and on any machine that gets to a call of it%s", st.name,
			s.audienceText(st, recipients(s.p, st.class, s.fn)), fields, s.conditionProviso(st))
	case st.isNotify() && st.wanted&reference.Servers != 0:
		return fmt.Sprintf("%s runs on %s when code calls it", st.name, on)
	case st.isNotify():
		return fmt.Sprintf("When %s arrives%s, %s runs on %s%s", fields, s.notifyProviso(st), st.name, on, s.conditionProviso(st))
	case st.rpc != nil:
		heading := fmt.Sprintf("The %s %s runs on %s", rpcKinds[st.rpc.Direction], st.name, on+st.givens())
		if st.rpc.Direction == sym.ToServer && st.wanted&reference.Clients != 0 && s.asked == 0 {
			return fmt.Sprintf("The Server RPC %s runs on the server%s. A client runs it only by calling the _Implementation directly, which sends nothing",
				st.name, st.givens())
		}
		if st.rpc.Direction != sym.ToServer && st.wanted&reference.Clients == 0 {
			return heading + " alone: no client can receive it"
		}
		if s.mayStayOnServer(st) {
			heading += ", or on the server if no player owns the object"
		}
		if !st.rpc.Reliable && st.crosses && (st.isMulticast() || !replay.IsUnowned(st.class)) {
			heading += " (it is unreliable, so a call can be lost)"
		}
		if st.trigger == byCall && (st.isMulticast() || st.rpc.Direction == sym.ToClient) && s.asked == 0 && s.clientsMayCall(st.rpc) {
			heading += ", if the server calls it. A client's call runs on that client alone, whoever owns the object"
			if places := s.clientsCalls(st.rpc); len(places) > 0 {
				heading += ", and replint sees no test of the machine that keeps clients from " + places.list(3, "or")
			}
		}
		if st.rpc.Direction == sym.ToServer && st.crosses && st.class.InProject() {
			heading += s.validation(st)
		}
		return heading
	case s.doubted == st.wanted && s.supposed:
		return fmt.Sprintf("Suppose that %s runs on %s%s", st.name, on, st.givens())
	case s.doubted != 0:
		return fmt.Sprintf("%s runs on whichever machine gets to a call of it%s. Tests of the machine allow %s, but other tests, "+
			"collision or assets may keep some out", st.name, st.givens(), on)
	case st.hasSeveralCallers():
		return fmt.Sprintf("%s runs on %s, each for itself when it gets to the call%s", st.name, on, st.givens())
	}
	return fmt.Sprintf("%s runs on %s%s", st.name, on, st.givens())
}

// mayStayOnServer reports whether a step is a Client RPC of an object that is not known to have an owner.
func (s *survey) mayStayOnServer(st *step) bool {
	return st.rpc != nil && st.rpc.Direction == sym.ToClient && s.asked == 0 && st.class.InProject() && isOwnerInDoubt(checklist.Owned(s.p, st.class))
}

// setsRepeatingTimer goes by the call's only truth value.
func setsRepeatingTimer(d *deed) bool {
	set := d.instr.Closure.Taker
	return set.Called() == reference.AboutMachines().LoopingTimer && slices.ContainsFunc(set.Args, func(arg *ir.Instr) bool { return d.frame.argument(arg).Constant() == "true" })
}

func (st *step) isNotify() bool { return len(st.fields) > 0 && st.trigger != byListener }

// hasSeveralCallers reports whether a step is the method itself, and machines may run it independently of each other.
func (st *step) hasSeveralCallers() bool {
	players := st.wanted&^(reference.ListenHost|reference.OwningClient) == 0
	return st.trigger == byCall && st.rpc == nil && !st.isNotify() && st.wanted&reference.Clients != 0 && !players
}

func (s *survey) notifyProviso(st *step) string {
	if st.trigger == byCall || slices.ContainsFunc(s.all(setsReplicated), func(d *deed) bool { return d.leadsTo == st && s.sending(d).NotifyAlways }) {
		return ""
	}
	return " and differs from the client's own value"
}

// sometimes words the deliveries that depend on more than who owns the object.
var sometimes = map[netmap.Delivery]string{
	netmap.Initially: "only as the object first arrives", netmap.WithPhysics: "only while the actor replicates physics",
	netmap.IfAutonomous: "only if the actor is an autonomous proxy there", netmap.IfSimulated: "only if the actor is simulated there",
}

// conditionProviso says what else it takes for a notify's properties to be sent to the clients that may receive them.
func (s *survey) conditionProviso(st *step) (text string) {
	if fn := st.root.entry.Func.Function; fn.IsNotify() && len(notified(fn)) == 0 {
		return ". replint does not know which of them the engine sends that to"
	}
	for _, field := range notified(st.root.entry.Func.Function) {
		if !slices.Contains(st.fields, field.Name) {
			continue
		}
		sent := s.sendingOf(holding{st.class, field})
		switch owner, others := sometimes[sent.Audience.Owner], sometimes[sent.Audience.Others]; {
		case hasUnknownAudience(sent):
			text += ". The condition of " + field.Name + " is unknown, and may keep it from any or all of them"
		case others != "" && (owner == others || !sent.Audience.Owner.Receives()):
			text += fmt.Sprintf(". Under %s, %s is sent %s", sent.Condition, field.Name, others)
		case owner != "":
			text += fmt.Sprintf(". Under %s, the owning client is sent %s %s", sent.Condition, field.Name, owner)
		case others != "":
			text += fmt.Sprintf(". Under %s, the other clients are sent %s %s", sent.Condition, field.Name, others)
		}
		if active := s.whileActive(holding{st.class, field}); active != "" {
			text += ". " + field.Name + " is sent " + active
		}
	}
	return text
}

// restriction words which of some machines get to a row. Where its tests also let in machines that are not among those, "only on"
// would be untrue of the code, so it names the ones that are kept out.
func (s *survey) restriction(r *row, among reference.Machines) string {
	on, n := r.on, r.statements[0].instr
	possible := s.who.Reach(n).Possible
	if s.mayStayOnServer(s.steps[0]) {
		possible |= reference.Servers
	}
	if possible&s.meantFor(n.Block)&s.present&^among != 0 {
		clients := strings.NewReplacer("every client but the owner", "the other clients", "every client", "clients", " and ", " or ")
		return "not on " + clients.Replace(s.machinesText(among&^on))
	}
	switch on {
	case reference.Clients:
		return "only on clients"
	case reference.Clients | reference.ListenHost:
		return "not on a dedicated server"
	}
	return "only on " + s.machinesText(on)
}

func (s *survey) lines(st *step) []Line {
	room := 18
	if st.hops > 1 || st.trigger == byNotify || st.trigger == byListener {
		room = 8
	}
	s.unfold(st, room)
	lines := s.outline(st.root, 0)
	if st.stops() {
		return append(lines, Line{Text: "never returns: an assertion stops the program, where those are compiled in"})
	} else if len(lines) == 0 {
		return []Line{{Text: s.idle(st)}}
	}
	return lines
}

func (st *step) stops() bool {
	for range st.root.entry.Returns() {
		return false
	}
	return true
}

func (d *deed) constant() string {
	n := d.instr
	if !n.Is(ir.OpStore) || n.How != ir.Assign || d.field == nil || n.Path.LastField() != d.field {
		return ""
	}
	if text := d.frame.argument(n.Stored()).Constant(); !strings.Contains(text, `"`) {
		return text[strings.LastIndexByte(text, ':')+1:]
	}
	return ""
}

// routing says what comes of calling an RPC on each of the machines that do.
func (s *survey) routing(sent *deed, on reference.Machines) string {
	d := *sent
	if d.on = on; d.instr.Op == ir.OpCall && len(d.instr.Args) > 0 {
		d.name = quoted(d.instr, d.name)
	}
	direction, clients := d.rpc().Direction, d.on&reference.Clients
	switch dropped := d.dropped(); {
	case d.unrouted:
		return "calls " + d.name + " (which sends nothing, as " + d.holder.Name + " does not replicate)"
	case d.selfAddressed && clients != d.on:
		return "calls " + d.name + " (which goes to the owning player: where that is the caller, it runs at once)"
	case d.spawned:
		return "calls " + d.name + " (on a client's own spawn it runs on that client; on the server's actor only the owner's call is sent)"
	case dropped != 0 && replay.IsUnowned(d.holder):
		return "calls " + d.name + " (a client's call is dropped, as no client owns the actor)"
	case dropped != 0:
		return "calls " + d.name + " (the call is dropped on a client that does not own the actor)"
	case d.needsOwnership():
		return "calls " + d.name + " (which a client can send only if it owns that object)"
	case direction == sym.ToServer && clients == 0:
		return "calls " + d.name + " (which runs there at once)"
	case direction == sym.ToServer && d.on&reference.DedicatedServer != 0:
		return "sends " + d.name + " (if the server gets here too, its own call runs at once)"
	case direction == sym.ToServer || direction == sym.Remote:
		return "sends " + d.name
	case clients == d.on:
		return "calls " + d.name + " (which runs on that client alone)"
	case clients != 0:
		return "calls " + d.name + " (the server sends it; a client's call runs on that client alone)"
	case direction == sym.ToClient && !d.isOnOwnObject() && d.holder != nil:
		return "sends " + d.name + " to the owner of that " + d.holder.Name
	}
	return "sends " + d.name
}

func (s *survey) toldSteps() []*step {
	return slices.DeleteFunc(slices.Clone(s.steps), func(st *step) bool { return st.root.told == 0 })
}

func (st *step) isMulticast() bool { return st.rpc != nil && st.rpc.Direction == sym.Multicast }
