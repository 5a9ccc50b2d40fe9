package walkthrough

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

// players says what the network carries to and from each kind of player. What they see and hear is left to the steps: a list for each
// player could not be complete, and its gaps would read as things that the player misses.
func (s *survey) players() (lines names) {
	if s.isLoneMulticast() {
		return append(names{"Only the client that makes the call runs the body. No other machine gets the call."}, s.omissions()...)
	}
	if s.constructs {
		return names{"Each machine gives its own copy of the object these starting values. A property that replicates is sent only once it differs from them."}
	}
	if s.perhaps != 0 {
		lines.addf("This leaves out %s, which the last step tells.", s.perhapsCall())
	}
	lines.add(s.addressed())
	lines.add(s.clientsViews()...)
	lines.add(s.unknownAudiences())
	if changes := s.clientsChanges(s.isClientsLead); len(changes) > 0 {
		lines.addf("If a client gets to the change to %s, that stays in its own copy until it is next sent a value.", changes.either())
	}
	lines.add(s.unserved(), s.hostView())
	lines.add(s.passages()...)
	if view := s.joinerView(); view != "" && !usage.Of(s.p).OnlyInTeardown(s.fn) {
		lines.add("Another player who joins or comes into range later " + view + ".")
	}
	lines.add(s.pointers())
	if requests := s.cheatersCalls(); len(requests) > 0 {
		lines.addf("A cheater who owns the object can call, at any time, %s.", strings.Join(requests, "; and "))
	}
	return append(lines, s.omissions()...)
}

// clientsChanges names the replicated properties that the method, or a helper of it, can change on a client. A notify is left out:
// it mostly stores what has just arrived.
func (s *survey) clientsChanges(counts func(*deed) bool) (changed names) {
	for _, d := range s.told(setsReplicated) {
		st := d.frame.step
		if st.trigger == byCall && !st.isNotify() && d.frame.depth <= 1 && d.on&d.frame.told&audienceOf(s.sending(d)) != 0 && counts(d) {
			changed.add(d.name)
		}
	}
	return changed
}

// clientsViews has a sentence for each kind of client and grade of evidence.
func (s *survey) clientsViews() (lines names) {
	for i := range 2 * grades {
		g, b := i/2, &basis{survey: s, remote: i%2 == 1}
		if b.remote && g&ifClientCalls == 0 {
			continue
		}
		owner, others := b.view(reference.OwningClient, g), b.view(reference.OtherClient, g)
		for _, view := range s.compare(owner, others, g&ifClientCalls != 0 && (s.isClientsOwn() || !b.remote && s.doubted&reference.OtherClient != 0)) {
			lines.add(b.say(view + "."))
		}
	}
	return lines
}

// unserved names the clients that are sent nothing, or is "". It is silent of a notify, and where code that is left out is seen to
// use the network.
func (s *survey) unserved() string {
	if s.steps[0].isNotify() || len(s.leftOut(setsReplicated))+len(s.leftOut(sends))+len(s.leftOut(undeclared)) > 0 {
		return ""
	}
	left := reference.Clients
	for _, d := range s.all(setsReplicated, sends) {
		switch {
		case d.kind == setsReplicated && d.on&reference.Servers != 0: // its own sentence says who is never sent it
			return ""
		case d.kind == sends && d.destination()&reference.Clients != 0 && !d.isOnOwnObject():
			return ""
		case d.kind == sends:
			left &^= d.destination()
		}
	}
	if left == 0 {
		return ""
	}
	whom := map[reference.Machines]string{
		reference.Clients: "clients", reference.OwningClient: "the owning client", reference.OtherClient: "the other clients",
	}[left]
	text := "The statements above send " + whom + " none of the project's RPCs or properties."
	if rpc := s.steps[0].rpc; rpc != nil && rpc.Direction != sym.ToServer {
		text = "Beyond " + s.steps[0].name + " itself, t" + text[1:]
	}
	var unseen names
	for _, d := range s.told(callsEngine, unread, callsBlueprint, unsettled, changesShared, drivesEngine) {
		leadsOn := d.kind != drivesEngine || reference.LookupPassage(d.name) == reference.PassageAbilities
		if d.on&reference.DedicatedServer != 0 && leadsOn {
			unseen.add(d.name)
		}
	}
	if len(unseen) > 0 {
		text += " replint has not followed the server into " + unseen.list(3, "or") + ", so it cannot tell whether that sends any."
	} else if len(s.unfollowed)+len(s.undecided)+len(s.told(callsEngine, setsUnknown, unread, callsBlueprint, broadcasts)) > 0 {
		text += " Code that replint has not followed may."
	}
	return text
}

const neverSent = "is never sent "

// compare says what all clients get, and then what only some do.
func (s *survey) compare(owner, others names, ofCaller bool) (views names) {
	all, theOwner, theOthers := "every client", "the owning client", "every client but the owner"
	if ofCaller {
		all, theOwner, theOthers = "that client", "that client, if it is the owner,", "that client, if it is not the owner,"
	} else if s.asked == reference.OtherClient {
		theOthers = "any other client, where it is the one that runs this or is sent something,"
	}
	common := slices.DeleteFunc(slices.Clone(owner), func(part string) bool { return !slices.Contains(others, part) })
	if withheld, only := strings.CutPrefix(strings.Join(common, "; "), neverSent); only && len(common) == 1 && !ofCaller {
		views.add("no client is ever sent " + withheld)
	} else if len(common) > 0 {
		views.add(all + " " + strings.Join(common, "; "))
	}
	tell := func(who string, view names) {
		if view = slices.DeleteFunc(view, func(part string) bool { return slices.Contains(common, part) }); len(view) > 0 {
			views.add(who + " " + strings.Join(view, "; "))
		}
	}
	tell(theOwner, owner)
	tell(theOthers, others)
	return views
}

// isClientsOwn reports whether all that depends on a client's call of the method happens on that client.
func (s *survey) isClientsOwn() bool {
	return !s.supposed && s.steps[0].wanted&reference.DedicatedServer != 0 && !slices.ContainsFunc(s.told(sends), func(d *deed) bool {
		return d.rpc().Direction == sym.ToServer && d.on&reference.Servers == 0
	})
}

func (s *survey) isLoneMulticast() bool {
	return s.steps[0].isMulticast() && s.asked&reference.Clients != 0
}

// addressed names the Client RPCs that are sent by way of some other object, and so may go to anyone.
func (s *survey) addressed() string {
	var rpcs names
	for _, st := range s.steps {
		if st.addressee != "" && st.trigger == byRPC && slices.ContainsFunc(st.causes, (*deed).isTold) {
			rpcs.add(st.name)
		}
	}
	if len(rpcs) == 0 {
		return ""
	}
	return "The server's call of " + rpcs.either() + " goes only to the player who owns the object that it is called on."
}

// view says what one kind of client gets of the deeds that have some grade of evidence.
func (b *basis) view(client reference.Machines, g grade) names {
	s := b.survey
	byServer := func(d *deed) bool { return d.on&reference.Servers != 0 && b.restsAt(g, d, reference.Servers) }
	byItself := func(d *deed) bool { return !s.isClientsLead(d) && d.on&client != 0 && b.restsAt(g, d, client) }
	var received receipts
	var withheld, own, shared names
	gets, asks := b.rpcs(client, g)
	for _, d := range s.told(setsReplicated) {
		switch {
		case client == reference.OwningClient && s.isHostsOwn(d), d.on&reference.Servers == 0:
		case s.receivers(d)&client == 0 && g == 0: // however the code gets there
			withheld.add(d.name + " (" + s.whyWithheld(d) + ")")
		case deliveryTo(s.sending(d), client) == netmap.Unknown:
		case s.receivers(d)&client != 0 && byServer(d):
			received.add(s.property(d), s.provisos(d, client)...)
		}
		if byItself(d) {
			own.add(d.name)
		}
	}
	for _, d := range s.told(setsEngines) {
		if byItself(d) {
			own.add(d.name)
		}
		if byServer(d) {
			shared.add("change to " + d.name)
		}
	}
	for _, d := range s.told(changesShared) {
		if byServer(d) && s.isHostsDoing(d) {
			shared.add(d.name + " (" + s.hostsDoing() + ")")
		} else if byServer(d) {
			shared.add(d.name)
		}
	}
	var parts names
	tell := func(format string, list names) {
		if len(list) > 0 {
			parts.addf(format, list)
		}
	}
	if len(received) > 0 {
		parts.addf("is sent the server's %s", received)
	}
	if len(withheld) > 0 {
		parts.add(neverSent + withheld.either())
	}
	tell("is sent "+gets.number("the RPC", "the RPCs")+" %s", gets)
	tell("can send %s to the server", asks)
	tell("changes its own copy of %s where it runs that code itself", own)
	tell("sees the result of the server's %s only as far as the actors concerned replicate it", shared)
	return parts
}

// rpcs names those that one kind of client is sent, and those that it can send, at some grade of evidence.
func (b *basis) rpcs(client reference.Machines, g grade) (gets, asks names) {
	s := b.survey
	for _, d := range s.told(sends) {
		toServer := d.rpc().Direction == sym.ToServer
		switch asking := toServer && d.on&client&^d.dropped() != 0 && b.restsAt(g, d, client); {
		case asking && d.spawned:
			asks.add(d.name + " (only on an actor that the server has spawned, and that it owns)")
		case asking && (d.needsOwnership() || d.mayBeOthers() || client == reference.OtherClient && !d.frame.local):
			asks.add(d.name + " (if it owns that object)")
		case asking:
			asks.add(d.name)
		case toServer, d.destination()&client == 0:
		case d.leadsTo != nil && (d.leadsTo.addressee != "" || d.leadsTo.wanted&client == 0):
		case !b.restsAt(g, d, d.on):
		case !d.rpc().Reliable && s.ending(d) != nil:
			gets.add(d.name + " (" + s.survival(d) + ", since it is unreliable)")
		case s.isHostsDoing(d):
			gets.add(d.name + " (" + s.hostsDoing() + ")")
		case d.rpc().Direction == sym.ToClient && !d.isOnOwnObject():
			gets.add(d.name + " (if it owns that object)")
		default:
			gets.add(d.name)
		}
	}
	return gets, asks
}

// title names a step, with its class if another step has the same name.
func (s *survey) title(st *step) string {
	if st.class != nil && slices.ContainsFunc(s.steps, func(other *step) bool { return other.name == st.name && other.class != st.class }) {
		return st.class.Name + "::" + st.name
	}
	return st.name
}

// property is title for the property that a deed changes.
func (s *survey) property(d *deed) string {
	if slices.ContainsFunc(s.told(setsReplicated), func(other *deed) bool { return other.name == d.name && other.field != d.field }) {
		return d.field.Class.Name + "::" + d.name
	}
	return d.name
}

// joinerView says what the server sends a late joiner and what it does not, or is "".
func (s *survey) joinerView() string {
	var received receipts
	var missed, torn, parts names
	for _, d := range s.told(setsReplicated) {
		sent := s.sending(d)
		delivery := sent.Audience.LateJoiners
		if d.on&reference.Servers == 0 || !delivery.Receives() {
			continue
		}
		if n := s.tearOff(d); n != nil {
			torn.addf("that %s (%s)", cmp.Or(n.Call.Class, d.holder).Name, n.Span().Brief())
			continue
		}
		if received.add(s.property(d), s.survival(d), s.whileActive(d.holding)); replay.UnsentObject(s.p, d.field) == d.instr {
			received.add(s.property(d), "as null")
		}
		received.add(s.property(d), s.objectProvisos(d.holder)...)
		if sent.Condition == reference.CondCustom.String() && s.whileActive(d.holding) == "" || delivery != netmap.Always && delivery != netmap.Initially {
			received.add(s.property(d), "when "+sent.Condition+" allows")
		}
		if n := s.startingWrite(d); n != nil {
			received.add(s.property(d), "but on a spawned actor that client's BeginPlay runs next, and can overwrite it at "+n.Span().Brief())
		}
	}
	for _, st := range s.toldSteps() {
		if st.isMulticast() && st.wanted&reference.Clients != 0 {
			missed.add(st.name)
		}
	}
	if len(received) > 0 {
		parts.addf("is sent what the server then has in %s", received)
	}
	if len(torn) > 0 {
		parts.addf("is not sent %s at all, once the server has torn it off", torn.either())
	}
	for _, field := range notified(s.fn) {
		if s.sendingOf(holding{s.class, field}).Audience.LateJoiners.Receives() {
			parts.addf("runs %s if it is sent a value other than the one that it starts with", s.steps[0].name)
		}
	}
	if len(missed) > 0 {
		parts.addf("misses the earlier calls of %s", missed)
	}
	return strings.Join(parts, "; ")
}
