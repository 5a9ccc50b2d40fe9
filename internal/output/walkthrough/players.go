package walkthrough

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

var sights = map[kind]string{
	playsSound: "a sound", playsParticles: "a visual effect started or stopped", playsAnimation: "an animation", changesLook: "a changed look",
	changesCollision: "changed collision", changesMovement: "changed movement", changesInterface: "an interface update",
}

const (
	nothingShown = "runs its part of the steps"
	leftOut      = "runs none of this, and the statements above send it none of the project's RPCs or properties"
	mayRunToo    = "is sent none of the project's RPCs or properties by the statements above, and runs the method only if it calls that itself"
	keptOut      = "runs the code, but does none of the things above"
)

// players says what reaches each kind of player.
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
	lines.add(s.addressed()...)
	lines.add(s.clientsViews()...)
	if s.present&reference.ListenHost != 0 {
		lines.add("A listen host " + s.hostView() + ".")
	}
	lines.add(s.otherRoutes(), s.bindings())
	if slices.ContainsFunc(s.told(), s.followsAnotherOwner) {
		lines.addf(`In another object's code, "owner" means that object's, who need not be the owner of the %s.`, s.class.Name)
	}
	if slices.ContainsFunc(s.told(), s.supposesPlayer) {
		lines.add("The steps take a pawn to be a player's. For one that an AI controls, IsLocallyControlled() is true on the server, and on no client.")
	}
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

// clientsViews has a sentence for each kind of client and grade of evidence, and then says who is left with nothing.
func (s *survey) clientsViews() (lines names) {
	var served reference.Machines
	for i := range 2 * grades {
		g, b := i/2, &basis{survey: s, remote: i%2 == 1}
		if b.remote && g&ifClientCalls == 0 {
			continue
		}
		owner, others := b.view(reference.OwningClient, g), b.view(reference.OtherClient, g)
		if len(owner) > 0 {
			served |= reference.OwningClient
		}
		if len(others) > 0 {
			served |= reference.OtherClient
		}
		for _, view := range s.compare(owner, others, g&ifClientCalls != 0 && (s.isClientsOwn() || !b.remote && s.doubted&reference.OtherClient != 0)) {
			lines.add(b.say(view + "."))
		}
	}
	var owner, others names
	if served&reference.OwningClient == 0 {
		owner.add(s.emptyView(reference.OwningClient))
	}
	if served&reference.OtherClient == 0 {
		others.add(s.emptyView(reference.OtherClient))
	}
	for _, view := range s.compare(owner, others, false) {
		lines.add(capital(view) + ".")
	}
	return lines
}

// compare says what all clients get, and then what only some do.
func (s *survey) compare(owner, others names, ofCaller bool) (views names) {
	all, theOwner, theOthers := "every client", "the owning client", "every client but the owner"
	if ofCaller {
		all, theOwner, theOthers = "that client", "that client, if it is the owner,", "that client, if it is not the owner,"
	} else if s.asked == reference.OtherClient {
		theOthers = "any other client, where it is the one that runs this or is sent something,"
	}
	common := slices.DeleteFunc(slices.Clone(owner), func(part string) bool { return !slices.Contains(others, part) })
	if len(common) > 0 {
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

// supposesPlayer reports whether a deed is behind a test of local control that a dedicated server gets to.
func (s *survey) supposesPlayer(d *deed) bool {
	for f, e := range d.guards {
		if machines.Origin(e.Cond()).Called() == "IsLocallyControlled" && f.on&reference.DedicatedServer != 0 {
			return true
		}
	}
	return false
}

// followsAnotherOwner reports whether a deed is kept to some clients by who owns an actor of another class than the method's.
func (s *survey) followsAnotherOwner(d *deed) bool {
	clients, class := d.on&reference.Clients, d.frame.class
	unrelated := class.IsObject() && !class.Related(s.class)
	return unrelated && clients != 0 && clients != d.frame.on&reference.Clients
}

// addressed says what a player gets of each Client RPC that is sent by way of some other object, and so may go to anyone.
func (s *survey) addressed() (lines names) {
	var plain names
	for _, st := range s.steps {
		if st.addressee == "" || st.trigger != byRPC || !slices.ContainsFunc(st.causes, (*deed).isTold) {
			continue
		}
		gainsOn := func(on reference.Machines) string {
			return s.gainsWithTests(on, func(d *deed) bool { return d.frame.step.addressee == st.addressee && d.on&on != 0 })
		}
		switch gains, hosts := gainsOn(reference.Clients), gainsOn(reference.ListenHost); {
		case gains == "":
			plain.add(st.name)
		case hosts == gains || s.present&reference.ListenHost == 0:
			lines.addf("Each player that %s is sent to %s.", st.name, gains)
		default:
			lines.addf("Each client that %s is sent to %s. A listen host's own player %s.", st.name, gains, cmp.Or(hosts, "does not"))
		}
	}
	if len(plain) > 0 {
		lines.addf("Each player that %s is sent to runs it.", plain.either())
	}
	return lines
}

// view says what one kind of client gets of the deeds that have some grade of evidence.
func (b *basis) view(client reference.Machines, g grade) names {
	s := b.survey
	byClient := func(d *deed) bool { return d.on&client != 0 && b.restsAt(g, d, client) }
	byServer := func(d *deed) bool { return d.on&reference.Servers != 0 && b.restsAt(g, d, reference.Servers) }
	byItself := func(d *deed) bool { return !s.isClientsLead(d) && byClient(d) }
	var received receipts
	var withheld, own, shared, itself, spawns, gets, asks names
	for _, d := range s.told(sends) {
		toServer := d.rpc().Direction == sym.ToServer
		switch asking := toServer && d.on&client&^d.dropped() != 0 && byClient(d); {
		case asking && d.spawned:
			asks.add(d.name + " (only on an actor that the server has spawned, and that it owns)")
		case asking && (d.needsOwnership() || d.mayBeOthers() || client == reference.OtherClient && !d.frame.local):
			asks.add(d.name + " (if it owns that object)")
		case asking:
			asks.add(d.name)
		case toServer || d.destination()&client == 0 || d.leadsTo != nil && (d.leadsTo.addressee != "" || d.leadsTo.wanted&client == 0):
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
	for _, d := range s.told(setsReplicated) {
		switch {
		case client == reference.OwningClient && s.isHostsOwn(d), d.on&reference.Servers == 0:
		case s.receivers(d)&client == 0 && g == 0: // however the code gets there
			withheld.add(d.name + " (" + s.whyWithheld(d) + ")")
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
		if byClient(d) && d.instr.Effect() == reference.SpawnsActor {
			spawns.add(d.frame.step.name + s.limits(d))
		} else if byItself(d) {
			itself.add(d.name)
		}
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
		parts.add("is never sent " + withheld.either())
	}
	tell("is sent "+gets.number("the RPC", "the RPCs")+" %s", gets)
	tell("can send %s to the server", asks)
	tell("changes its own copy of %s where it runs that code itself", own)
	tell("can run %s itself, on its own copy", itself)
	tell("can spawn an actor that it alone has (in %s)", spawns)
	parts.add(s.gains(func(d *deed) bool {
		_, lacking := s.awaited(d)
		hostOwns := client == reference.OwningClient && s.needsHost(d.frame.step) && slices.ContainsFunc(d.frame.step.causes, s.isHostsOwn)
		return d.frame.step.addressee == "" && !hostOwns && lacking&client == 0 && byClient(d)
	}))
	tell("sees the result of the server's %s only as far as the actors concerned replicate it", shared)
	return parts
}

// emptyView says what there is to say of a client that gets nothing, or is "".
func (s *survey) emptyView(client reference.Machines) string {
	switch runs := slices.ContainsFunc(s.toldSteps(), func(st *step) bool { return st.wanted&client != 0 && st.addressee == "" }); {
	case runs && s.doubted&client != 0 && !s.supposed:
		return "runs step 1 only if it gets to a call of that"
	case runs && s.keepsOut(client):
		return keptOut
	case runs:
		return nothingShown
	case len(s.addressed()) > 0:
		return ""
	case s.untried&client != 0:
		return mayRunToo
	case len(s.passages()) > 0 && len(s.leftOut(setsReplicated))+len(s.leftOut(sends)) == 0:
		return leftOut + " (but see below for what the engine's own calls do)"
	case len(s.unfollowed)+len(s.omissions())+len(s.undecided) > 0 || len(s.told(callsEngine, setsUnknown, unread, callsBlueprint, broadcasts)) > 0:
		return leftOut + " (code that replint has not followed may)"
	}
	return leftOut
}

// keepsOut reports whether the steps that a machine runs do something, and only on other machines.
func (s *survey) keepsOut(client reference.Machines) bool {
	var doers reference.Machines
	for _, st := range s.steps {
		if st.wanted&client != 0 {
			for _, at := range s.statements(st.root, st.wanted) {
				if at.call == nil || len(at.call.into.prospects()) == 0 {
					doers |= at.on
					continue
				}
				for _, d := range at.call.into.prospects() {
					doers |= at.on & d.on
				}
			}
		}
	}
	return doers != 0 && doers&client == 0
}

// gainsWithTests is gains, followed by the tests that those depend on.
func (s *survey) gainsWithTests(by reference.Machines, counts func(*deed) bool) string {
	all, certain := evidence{}, false
	gains := s.gains(func(d *deed) bool {
		if !counts(d) {
			return false
		}
		e := s.evidenceFor(d, by)
		all, certain = all.and(e), certain || len(e.tests) == 0
		return true
	})
	switch clause := all.testsClause(); {
	case clause == "":
		return gains
	case certain:
		return gains + ", some of it only " + clause
	default:
		return gains + ", " + clause
	}
}

// gains says what some deeds do for a player, or is "".
func (s *survey) gains(counts func(*deed) bool) string {
	var events, gains names
	sources := map[kind]names{}
	for _, d := range s.told() {
		switch list := sources[d.kind]; {
		case !d.kind.isFelt() && d.kind != callsBlueprint && (d.kind != broadcasts || !s.hasUnseenListeners(d)), !counts(d):
		case !d.kind.isFelt():
			events.add(d.name + s.limits(d))
		default:
			list.add(s.title(d.frame.step) + s.limits(d))
			sources[d.kind] = list
		}
	}
	for k := playsSound; k.isFelt(); k++ {
		if len(sources[k]) > 0 {
			gains.addf("%s (%s)", sights[k], sources[k])
		}
	}
	if len(events) > 0 {
		gains.addf("whatever Blueprints or unseen listeners make of %s", events)
	}
	if len(gains) == 0 {
		return ""
	}
	return "can get " + prose(gains)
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

// limits words what keeps a deed to some players, some calls or some values.
func (s *survey) limits(d *deed) string {
	st := d.frame.step
	text := st.bindingProviso() + s.strangersProviso(d)
	if s.needsHost(st) {
		text += " [" + s.hostsDoing() + "]"
	}
	arrived := func(v *ir.Instr) bool {
		_, property := v.Path.Property()
		return property != nil && slices.Contains(st.fields, property.Name)
	}
	for f, e := range d.guards {
		if st.trigger == byNotify && !testsLoop(e) && !s.arrivalRulesOut(f, e.Other()) && (st.callback != "" && f == st.root || !replay.FindsPointer(e) && e.Cond().DependsOn(arrived)) {
			return text + " [only for some values of " + st.fields.either() + ", which this call may never send]"
		}
	}
	return text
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
			torn.addf("that %s (%s)", cmp.Or(n.Call.Class, d.holder).Name, where(n.Span()))
			continue
		}
		if received.add(s.property(d), s.survival(d), s.whileActive(d.holding)); replay.UnsentObject(s.p, d.field) == d.instr {
			received.add(s.property(d), "as null")
		}
		if sent.Condition == reference.CondCustom.String() && s.whileActive(d.holding) == "" || delivery != netmap.Always && delivery != netmap.Initially {
			received.add(s.property(d), "when "+sent.Condition+" allows")
		}
		if n := s.startingWrite(d); n != nil {
			received.add(s.property(d), "but on a spawned actor that client's BeginPlay runs next, and can overwrite it at "+where(n.Span()))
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
	for _, field := range s.fn.Notified() {
		if s.sendingOf(holding{s.class, field}).Audience.LateJoiners.Receives() {
			parts.addf("runs %s if it is sent a value other than the one that it starts with", s.steps[0].name)
		}
	}
	if len(missed) > 0 {
		parts.addf("misses the earlier calls of %s", missed)
	}
	return strings.Join(parts, "; ")
}
