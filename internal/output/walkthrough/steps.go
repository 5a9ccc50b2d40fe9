package walkthrough

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

var phrases = map[kind]string{
	setsReplicated: "changes replicated %s", sends: "%s", schedules: "has %s run later", changesShared: "calls %s",
	playsSound: "plays a sound (%s)", playsParticles: "changes a visual effect (%s)", playsAnimation: "plays an animation (%s)",
	changesLook: "changes how something looks (%s)", changesCollision: "changes collision (%s)",
	changesMovement: "changes a movement setting (%s)", changesInterface: "updates the interface (%s)",
	setsMember: "changes unreplicated %s", broadcasts: "fires %s", binds: "binds %s", callsBlueprint: "calls the Blueprint event %s",
	drivesEngine: "calls %s", callsKnown: "calls %s",
	bypasses:    "calls %s directly, which sends nothing",
	marksDirty:  "marks %s dirty",
	unsettled:   "calls %s, for which replint cannot tell which body runs",
	callsEngine: "uses %s", unread: "runs %s, which replint cannot read",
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

// tell leaves out a timer, a lambda or a listener that does nothing worth telling.
func (s *survey) tell() (steps []Step) {
	const mostSteps = 7
	nearest := slices.SortedStableFunc(slices.Values(s.steps), func(a, b *step) int {
		return cmp.Or(strings.Compare(a.via, b.via), a.hops-b.hops, a.rank()-b.rank())
	})
	var rest names
	for _, st := range nearest {
		switch {
		case len(st.deeds) == 0 && (distances[st.trigger] > 1 || st.callback != ""):
		case len(steps) < mostSteps:
			heading := s.heading(st)
			if st.via != "" {
				heading += " (by way of " + st.via + ")"
			}
			steps = append(steps, Step{heading, s.lines(st)})
		default:
			rest.add(st.name)
		}
	}
	if len(rest) > 0 {
		steps = append(steps, Step{Heading: "These follow too, and count below: " + rest.String()})
	}
	return steps
}

// clientsBranch tells what only a client gets to in the method, where nothing shows whether one calls it.
func (s *survey) clientsBranch(asClient *survey) []Step {
	if asClient == nil {
		return nil
	}
	own := *asClient.steps[0]
	own.deeds = slices.DeleteFunc(slices.Clone(own.deeds), func(d *deed) bool { return s.reached[d.instr] != 0 || d.isDetail() })
	if len(own.deeds) == 0 {
		return nil
	}
	return []Step{{"If a client calls " + own.name + ", it takes a branch of its own, which the rest of this account leaves out", asClient.lines(&own)}}
}

// rank puts what a client asks of the server before what comes of that.
func (st *step) rank() int {
	if st.trigger == byCall || st.crosses && st.rpc != nil && st.rpc.Direction == sym.ToServer {
		return 0
	}
	return 1
}

var rpcKinds = map[sym.Direction]string{sym.ToServer: "Server RPC", sym.ToClient: "Client RPC", sym.Multicast: "multicast", sym.Remote: "RPC"}

func (s *survey) heading(st *step) string {
	on, fields := s.machinesText(st.wanted), strings.Join(st.fields, " or ")
	if st.trigger == byCall && s.asked == reference.OtherClient {
		on = "one client that is not the owner"
	} else if s.needsHost(st) {
		on += ", " + hostsDoing
	} else if st.addressee != "" {
		on = "the machine of the player that it is sent to"
	}
	switch {
	case st.trigger == byTimer:
		return fmt.Sprintf("Later, unless it is cancelled, %s runs on %s", st.name, on)
	case st.trigger == byDelegate:
		return fmt.Sprintf("If what holds it fires, %s runs on %s", st.name, on)
	case st.trigger == byListener:
		return fmt.Sprintf("%s runs on %s, wherever it is bound to that %s", st.name, on, fields)
	case st.callback != "":
		return fmt.Sprintf("If %s of %s arrives, %s runs on %s", callbacks[st.callback], fields, st.name, on)
	case st.isNotify() && st.wanted&reference.Servers != 0:
		return fmt.Sprintf("%s runs on %s: on a client when %s arrives, and on the server when code calls it", st.name, on, fields)
	case st.isNotify():
		return fmt.Sprintf("When %s arrives%s, %s runs on %s", fields, s.notifyProviso(st), st.name, on)
	case st.rpc != nil:
		heading := fmt.Sprintf("The %s %s runs on %s", rpcKinds[st.rpc.Direction], st.name, on)
		if st.rpc.Direction != sym.ToServer && st.wanted&reference.Clients == 0 {
			return heading + " alone: no client can receive it"
		}
		if !st.rpc.Reliable && st.crosses {
			heading += " (it is unreliable, so a call can be lost)"
		}
		if st.rpc.Direction == sym.ToServer && st.crosses && st.class.InProject() && netmap.DescribeRPC(s.p, st.class, st.rpc).Validated {
			heading += ", if its _Validate accepts the call (if not, the sender is disconnected)"
		}
		return heading
	case st.hasSeveralCallers():
		return fmt.Sprintf("%s runs on %s, each for itself when it gets to the call", st.name, on)
	}
	return fmt.Sprintf("%s runs on %s", st.name, on)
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

// group is the deeds that the same machines do under the same conditions.
type group struct {
	on        reference.Machines
	condition string
	deeds     []*deed
}

func (s *survey) restriction(on reference.Machines) string {
	switch on {
	case reference.Clients:
		return "only on clients"
	case reference.Clients | reference.ListenHost:
		return "not on a dedicated server"
	}
	return "only on " + s.machinesText(on)
}

// places names the first line of the group in each function.
func (g *group) places() (places names) {
	const mostShown = 3
	var seen []*sym.Function
	for _, d := range g.deeds {
		switch fn := d.instr.Function(); {
		case slices.Contains(seen, fn):
		case len(seen) == mostShown:
			places.add("...")
		case d.frame.depth == 0:
			seen, places = append(seen, fn), append(places, where(d.instr.Span()))
		default:
			seen, places = append(seen, fn), append(places, fn.Declared().Name+" at "+where(d.instr.Span()))
		}
	}
	return places
}

// details says which deeds get their conditions, from the most to none.
var details = []func(*deed) bool{
	func(d *deed) bool {
		return d.kind <= schedules || d.frame.depth == 0 || d.frame.depth == 1 && d.kind != setsMember && d.kind != callsEngine
	},
	func(d *deed) bool { return d.kind <= schedules || d.frame.depth == 0 },
	func(d *deed) bool { return d.kind <= sends || d.kind <= changesShared && d.frame.depth == 0 },
	func(d *deed) bool { return d.kind <= sends && d.frame.depth == 0 },
	func(*deed) bool { return false },
}

// lines tells a step in as much detail as stays short.
func (s *survey) lines(st *step) (lines []string) {
	const mostTests = 3
	mostLines := 10
	if st.hops > 1 || st.trigger == byNotify || st.trigger == byListener {
		mostLines = 5
	}
	told := slices.DeleteFunc(slices.Clone(st.deeds), (*deed).isDetail)
	if len(told) == 0 {
		told = st.deeds
	}
	var groups []*group
	for _, isDetailed := range details {
		groups = nil
		for _, d := range told {
			others := 0
			if isDetailed(d) {
				others = mostTests
			}
			condition := s.condition(d, others)
			i := slices.IndexFunc(groups, func(g *group) bool { return g.on == d.on && g.condition == condition })
			if i < 0 {
				i, groups = len(groups), append(groups, &group{on: d.on, condition: condition})
			}
			groups[i].deeds = append(groups[i].deeds, d)
		}
		if len(groups) <= mostLines {
			break
		}
	}
	for _, g := range groups {
		var lead names
		if g.on != st.wanted {
			lead.add(s.restriction(g.on))
		}
		line := s.describe(g.deeds)
		if lead.add(g.condition); len(lead) > 0 {
			line = strings.Join(lead, ", ") + ": " + line
		}
		lines = append(lines, line+" ["+g.places().String()+"]")
	}
	if st.stops() {
		return append(lines, "never returns: an assertion stops the program, where those are compiled in")
	}
	if len(lines) == 0 {
		for field := range s.values {
			if st.trigger == byNotify && slices.Contains(st.fields, field.Name) {
				return []string{"changes nothing for the value that is set here, as far as replint can see"}
			}
		}
		return []string{"changes nothing, and at most reads, logs or draws for debugging, as far as replint can see"}
	}
	return lines
}

func (st *step) stops() bool {
	for range st.root.entry.Returns() {
		return false
	}
	return true
}

// isDetail reports whether a deed is a helper's own business.
func (d *deed) isDetail() bool {
	caches := d.kind == setsMember && d.field.Type().IsPointer()
	remote := d.kind > schedules && d.frame.distance() > farthestAdvised+1
	return remote || d.kind == marksDirty && d.frame.depth > 1 || (d.kind == setsMember || d.kind == callsEngine) && d.frame.depth > 1 || caches && d.frame.depth+d.frame.step.hops > 0
}

func (s *survey) describe(deeds []*deed) string {
	var order names
	byPhrase := map[string]names{}
	for _, d := range deeds {
		phrase := phrases[d.kind]
		list := byPhrase[phrase]
		order.add(phrase)
		list.add(s.label(d, deeds))
		byPhrase[phrase] = list
	}
	var parts []string
	for _, phrase := range order {
		parts = append(parts, fmt.Sprintf(phrase, byPhrase[phrase]))
	}
	return strings.Join(parts, "; ")
}

// label names a deed, with the constant that it assigns unless others beside it store something else.
func (s *survey) label(d *deed, beside []*deed) string {
	if d.kind == sends {
		return s.routing(d)
	}
	if code := d.code(); code != "" && len(beside) <= mostQuoted {
		if !strings.Contains(code, d.name) {
			return d.name + " (`" + code + "`)"
		}
		return "`" + code + "`"
	}
	differs := func(other *deed) bool { return other.name == d.name && other.constant() != d.constant() }
	if d.constant() != "" && !slices.ContainsFunc(beside, differs) {
		return d.name + " (to " + d.constant() + ")"
	}
	return d.name
}

const mostQuoted = 10 // deeds on one line

// code returns the statement behind a deed, if it is a step's own, or else short, near and spells the deed's name.
func (d *deed) code() string {
	const longest = 72
	if d.kind == schedules || d.kind == binds || d.kind == unread || d.kind == marksDirty || d.frame.depth > 2 || d.frame.step.hops > 2 {
		return ""
	}
	text := strings.TrimSuffix(strings.Join(strings.Fields(d.instr.Span().Text()), " "), ";")
	own := d.frame.depth == 0 && d.frame.step.hops <= 1 && d.kind != callsKnown
	isStatement := strings.ContainsAny(text, "(=+-") // and not the arguments of a macro
	switch runes := []rune(text); {
	case !isStatement || !own && (len(runes) > longest || !strings.Contains(text, d.name) || d.frame.depth > 0 && d.constant() != ""):
		return ""
	case len(runes) > longest:
		return string(runes[:longest]) + "..."
	}
	return text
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
func (s *survey) routing(d *deed) string {
	direction, clients := d.instr.RPC().Direction, d.on&reference.Clients
	switch dropped := d.dropped(); {
	case dropped != 0 && replay.IsUnowned(d.holder):
		return "calls " + d.name + " (a client's call is dropped, as no client owns the actor)"
	case dropped != 0:
		return "calls " + d.name + " (the call is dropped on a client that does not own the actor)"
	case d.needsOwnership():
		return "calls " + d.name + " (which a client can send only if it owns that object)"
	case direction == sym.ToServer && clients == 0:
		return "calls " + d.name + " (which runs there at once)"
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
