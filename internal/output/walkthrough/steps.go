package walkthrough

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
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

// restriction words which of some machines get to a row. Where its tests also let in machines that are not among those, "only on"
// would be untrue of the code, so it names the ones that are kept out.
func (s *survey) restriction(r *row, among reference.Machines) string {
	on, n := r.on, r.statements[0].instr
	possible := s.who.Reach(n).Possible
	if s.mayStayOnServer(s.steps[0]) {
		possible |= reference.Servers
	}
	if possible&s.who.MeantFor(n.Block)&s.present&^among != 0 {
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
