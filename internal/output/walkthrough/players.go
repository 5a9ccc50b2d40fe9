package walkthrough

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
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
	owner, others := s.view(reference.OwningClient), s.view(reference.OtherClient)
	var common names
	for _, part := range owner {
		if slices.Contains(others, part) {
			common.add(part)
		}
	}
	if s.perhaps != 0 {
		lines.addf("This leaves out %s, which the last step tells.", s.perhapsCall())
	}
	addressed, lead := s.addressed(), ""
	if lines.add(addressed...); len(addressed) > 0 {
		lead = "Besides that, "
	}
	if len(common) > 0 {
		lines.add(capital(lead + "every client " + strings.Join(common, "; ") + "."))
		lead = "Besides that, "
	}
	tell := func(who string, view names) {
		if view = slices.DeleteFunc(view, func(part string) bool { return slices.Contains(common, part) }); len(view) > 0 {
			lines.add(capital(lead + who + " " + strings.Join(view, "; ") + "."))
		}
	}
	tell("the owning client", owner)
	if s.asked == reference.OtherClient {
		tell("any other client, where it is the one that runs this or is sent something,", others)
	} else {
		tell("every other client", others)
	}
	if s.present&reference.ListenHost != 0 {
		lines.add("A listen host " + s.hostView() + ".")
	}
	lines.add(s.bindings())
	if slices.ContainsFunc(s.told(), s.followsAnotherOwner) {
		lines.addf(`In another object's code, "owner" means that object's, who need not be the owner of the %s.`, s.class.Name)
	}
	if slices.ContainsFunc(s.told(), s.supposesPlayer) {
		lines.add("The steps take a pawn to be a player's. For one that an AI controls, IsLocallyControlled() is true on the server, and on no client.")
	}
	lines.add(s.passages()...)
	if !usage.Of(s.p).OnlyInTeardown(s.fn) {
		lines.add("Another player who joins or comes into range later " + s.joinerView() + ".")
	}
	lines.add(s.pointers())
	if trusted := s.trustedArguments(); len(trusted) > 0 {
		lines.addf("A cheater who owns the object can choose %s.", strings.Join(trusted, "; and "))
	}
	return append(lines, s.omissions()...)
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
			return s.gains(func(d *deed) bool { return d.frame.step.addressee == st.addressee && d.on&on != 0 })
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

// view says what one kind of client gets.
func (s *survey) view(client reference.Machines) names {
	var received receipts
	var withheld, own, shared, itself, spawns, gets, asks names
	for _, d := range s.told(sends) {
		switch toServer := d.instr.RPC().Direction == sym.ToServer; {
		case toServer && d.on&client&^d.dropped() != 0 && d.spawned:
			asks.add(d.name + " (only on an actor that the server has spawned, and that it owns)")
		case toServer && d.on&client&^d.dropped() != 0 && client == reference.OtherClient && !d.frame.local:
			asks.add(d.name + " (if it owns that object)")
		case toServer && d.on&client&^d.dropped() != 0:
			asks.add(d.name)
		case toServer || d.destination()&client == 0 || d.leadsTo != nil && (d.leadsTo.addressee != "" || d.leadsTo.wanted&client == 0):
		case s.isHostsDoing(d):
			gets.add(d.name + " (" + s.hostsDoing() + ")")
		case d.instr.RPC().Direction == sym.ToClient && !d.isOnOwnObject():
			gets.add(d.name + " (if it owns that object)")
		default:
			gets.add(d.name)
		}
	}
	for _, d := range s.told(setsReplicated) {
		switch {
		case client == reference.OwningClient && s.isHostsOwn(d):
		case s.receivers(d)&client != 0:
			received.add(d.name, s.provisos(d, client)...)
		case d.on&reference.Servers != 0:
			withheld.add(d.name + " (" + s.whyWithheld(d) + ")")
		}
		if d.on&client != 0 {
			own.add(d.name)
		}
	}
	for _, d := range s.told(setsEngines) {
		if d.on&client != 0 {
			own.add(d.name)
		}
		if d.on&reference.Servers != 0 {
			shared.add("change to " + d.name)
		}
	}
	for _, d := range s.told(changesShared) {
		if d.on&client != 0 && d.instr.Effect() != reference.SpawnsActor {
			itself.add(d.name)
		}
		if d.on&reference.Servers != 0 && s.isHostsDoing(d) {
			shared.add(d.name + " (" + s.hostsDoing() + ")")
		} else if d.on&reference.Servers != 0 {
			shared.add(d.name)
		}
		if d.on&client != 0 && d.instr.Effect() == reference.SpawnsActor {
			spawns.add(d.frame.step.name)
		}
	}
	var parts names
	tell := func(format string, list names) {
		if len(list) > 0 {
			parts.addf(format, list)
		}
	}
	if len(received) > 0 {
		parts.addf("receives %s", received)
	}
	if len(withheld) > 0 {
		parts.add("does not receive " + withheld.either())
	}
	tell("is sent "+gets.number("the RPC", "the RPCs")+" %s", gets)
	tell("can send %s to the server", asks)
	tell("changes its own copy of %s where it runs that code itself", own)
	tell("can run %s itself, on its own copy", itself)
	tell("can spawn an actor that it alone has (in %s)", spawns)
	parts.add(s.felt(client), s.untoldSights(client))
	tell("sees the result of the server's %s only as far as the actors concerned replicate it", shared)
	switch runs := slices.ContainsFunc(s.toldSteps(), func(st *step) bool { return st.wanted&client != 0 && st.addressee == "" }); {
	case len(parts) > 0:
	case runs && s.keepsOut(client):
		parts.add(keptOut)
	case runs:
		parts.add(nothingShown)
	case s.untried&client != 0:
		parts.add(mayRunToo)
	case len(s.addressed()) > 0:
	case len(s.passages()) > 0:
		parts.add(leftOut + " (but see below for what the engine's own calls do)")
	case len(s.unfollowed)+len(s.omissions())+len(s.undecided) > 0 || len(s.told(callsEngine, setsUnknown, unread, callsBlueprint, broadcasts)) > 0:
		parts.add(leftOut + " (code that replint has not followed may)")
	default:
		parts.add(leftOut)
	}
	return parts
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

// felt says what the steps that a machine runs do for its player, or is "".
func (s *survey) felt(machine reference.Machines) string {
	return s.gains(func(d *deed) bool { return d.on&machine != 0 && d.frame.step.addressee == "" })
}

func (s *survey) gains(counts func(*deed) bool) string {
	var events, gains names
	sources := map[kind]names{}
	for _, d := range s.told() {
		switch list := sources[d.kind]; {
		case !counts(d):
		case d.kind == callsBlueprint || d.kind == broadcasts && s.hasUnseenListeners(d):
			events.add(d.name + d.frame.step.bindingProviso() + s.strangersProviso(d))
		case d.kind.isFelt():
			if st := d.frame.step; s.needsHost(st) {
				list.add(st.name + " [" + s.hostsDoing() + "]")
			} else {
				list.add(st.name + st.bindingProviso() + s.strangersProviso(d))
			}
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

func (s *survey) joinerView() string {
	var received receipts
	var notifies, missed, parts names
	for _, d := range s.told(setsReplicated) {
		if delivery := s.sending(d).Audience.LateJoiners; d.on&reference.Servers != 0 && delivery == netmap.Unknown {
			received.add(d.name, "if its registration allows")
		} else if s.isDestroyedAfter(d) && delivery.Receives() {
			received.add(d.name, "if the object is still there")
		} else if d.on&reference.Servers != 0 && delivery.Receives() {
			if sent := s.sending(d); sent.Condition == reference.CondCustom.String() || delivery != netmap.Always && delivery != netmap.Initially {
				received.add(d.name, "when "+sent.Condition+" allows")
			}
			if received.add(d.name); d.leadsTo != nil && !s.isHostsDoing(d) {
				notifies.add(d.leadsTo.name)
			}
		}
	}
	for _, st := range s.toldSteps() {
		if st.isMulticast() && st.wanted&reference.Clients != 0 {
			missed.add(st.name)
		}
	}
	for _, field := range s.fn.Notified() {
		if s.sendingOf(holding{s.class, field}).Audience.LateJoiners.Receives() {
			notifies.add(s.steps[0].name)
		}
	}
	if len(received) > 0 {
		parts.addf("receives the server's current %s", received)
	}
	if len(notifies) > 0 {
		parts.addf("runs %s, unless the value is the default", notifies)
	}
	if len(missed) > 0 {
		parts.addf("misses the earlier calls of %s", missed)
	}
	if slices.ContainsFunc(s.told(setsEngines, changesShared), func(d *deed) bool { return d.on&reference.Servers != 0 }) {
		parts.add("gets the replicated actors as the server has left them")
	}
	if first := s.steps[0]; first.wanted&reference.OtherClient != 0 && s.who.Start(s.fn).Machines&reference.OtherClient != 0 && first.hasSeveralCallers() {
		parts.addf("runs %s for itself whenever the engine calls it there", first.name)
	}
	if len(parts) == 0 {
		return "gets no property of the project's from the statements above"
	}
	return strings.Join(parts, "; ")
}
