package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

// doubt lists what the conclusions rest on, and replint cannot see.
func (a *adviser) doubt() {
	a.doubtCallers()
	a.doubtClientsReach()
	a.doubtObjects()
	if len(a.parts) > 0 {
		a.unknowns.addf("Which actors these are part of: %s. For a part of a player controller, \"every client\" is only its owner.", a.parts)
	}
	a.unknowns.add(a.outcome.Unknowns...)
	var unsettled names
	for _, c := range a.undecided {
		if c.frame.told != 0 {
			a.unknowns.add(c.sentence)
		} else {
			unsettled.add(c.name)
		}
	}
	if len(unsettled) > 0 {
		a.unknowns.addf("What the overrides or overloads of %s do, if the code that is not told calls them.", unsettled)
	}
	if first := a.steps[0]; len(a.overriders(first)) > 0 {
		a.unknowns.addf("What the overrides of %s do, in %s: simulate those.", first.name, a.overriders(first))
	}
	a.doubtSenders()
	a.doubtMarks()
	a.doubtPointers()
	a.doubtOwnCopies()
	tell := func(format string, k kind, applies func(*deed) bool) {
		var list names
		for _, d := range a.told(k) {
			if applies == nil || applies(d) {
				list.add(d.name)
			}
		}
		if len(list) > 0 {
			a.unknowns.addf(format, list)
		}
	}
	tell("What happens in %s, which replint cannot read.", unread, nil)
	tell("What Blueprints do in %s. It happens only on the machines that call it.", callsBlueprint, nil)
	tell("What Blueprints or other unseen code bind to %s. Only listeners on a machine that fires it run.", broadcasts, a.hasUnseenListeners)
	tell("What comes of %s, bound here to run on some event. Simulate that on its own.", binds, func(d *deed) bool {
		work := effect.Of(a.p).At(d.instr)
		return d.instr.Closure.Bound != nil && (work.Has(effect.Shared|effect.ToServer|effect.ToClients) || d.frame.depth <= 1 && work != 0)
	})
	tell("What runs in answer to %s, such as damage handlers or a new actor's BeginPlay.", changesShared, func(d *deed) bool {
		return effect.Engine(d.instr).Adds || d.instr.Effect() == reference.SpawnsActor
	})
	tell("What the abilities and effects behind %s do: they are not followed.", drivesEngine, func(d *deed) bool {
		return reference.LookupPassage(d.name) == reference.PassageAbilities
	})
	tell("What listens for changes of %s, through the ability system.", setsReplicated, func(d *deed) bool {
		return d.field.IsAttribute()
	})
	tell("What these do, on screen or over the network, as replint cannot follow them: %s.", callsEngine, nil)
	tell("What comes of setting %s: replint has no facts on that, or on whether it replicates.", setsUnknown, nil)
	a.unfollowed = slices.DeleteFunc(a.unfollowed, func(name string) bool {
		return slices.ContainsFunc(a.toldSteps(), func(st *step) bool { return st.name == name })
	})
	if len(a.unfollowed) > 0 {
		a.unknowns.addf("What these do, which may follow and have no step above: %s.", a.unfollowed)
	}
}

func (s *survey) hasUnseenListeners(d *deed) bool {
	if !d.field.InProject() || s.p.Delegate(d.field).Hidden || !d.field.Class.IsObject() {
		return true
	}
	return d.field.Reflection().Has("BlueprintAssignable") && (!s.p.AssetsInSight() || usage.Of(s.p).BlueprintMayName(d.field.Name))
}

// doubtPlayer says what would come of it if more machines ran a method that is only supposed to be a player's.
func (a *adviser) doubtPlayer() {
	if !a.outcome.Supposed {
		return
	}
	const both = reference.DedicatedServer | reference.OwningClient
	var requests names
	for _, d := range a.told(sends) {
		if d.frame.step.trigger == byCall && !d.spawned && !d.unrouted && d.instr.RPC().Direction == sym.ToServer && a.passing(d)&both == both {
			requests.add(d.name)
		}
	}
	text := "Which machines run " + a.steps[0].name + ": the steps only suppose that."
	if len(requests) > 0 && !replay.IsUnowned(a.class) {
		text += " If the server and a remote owner both do, the server runs " + requests.String() + " twice."
	}
	a.unknowns.add(text)
}

// doubtClientsReach names the leads in a method that clients may not run at all.
func (a *adviser) doubtClientsReach() {
	var seen, places names
	for _, d := range a.told(setsReplicated, sends) {
		if d.frame.step.trigger == byCall && d.on&a.doubted != 0 && a.isClientsOwn() && a.isClientsLead(d) && !slices.Contains(seen, d.name) {
			seen.add(d.name)
			places.add(d.name + " (" + where(d.instr.Span()) + ")")
		}
	}
	if len(places) > 0 {
		a.unknowns.addf("Whether a client ever gets as far as %s. If one does, its changes and multicasts stay on that client.", places.list(3, "or"))
	}
}

// passing returns the machines that the tests on the way to a deed let through, whether or not they run its step.
func (s *survey) passing(d *deed) reference.Machines {
	on := reference.AllMachines
	for _, n := range d.way {
		on &= s.meantFor(n.Block)
	}
	return on
}

// doubtObjects asks whether the objects that carry the changes and the calls are sent, and owned.
func (a *adviser) doubtObjects() {
	if rpc := a.fn.RPC(); rpc != nil {
		if a.weigh(checklist.Routes(a.p, a.class), a.class); rpc.Direction != sym.Multicast {
			a.doubtOwner(a.class)
		} else {
			a.doubtCarrier(a.class)
		}
	}
	for _, d := range a.told(setsReplicated, sends) {
		if !d.holder.InProject() {
			continue
		}
		if d.kind == setsReplicated {
			a.weigh(checklist.Replicates(a.p, d.holder), d.holder)
			if a.receivers(d)&reference.OtherClient != 0 {
				a.doubtCarrier(d.holder)
			}
			if sent := a.sending(d); sent.Audience.Others == netmap.Unknown {
				a.unknowns.addf("Who receives %s: %s.", d.name, strings.Join(sent.Notes, "; "))
			}
			continue
		}
		a.weigh(checklist.Routes(a.p, d.holder), d.holder)
		direction := d.instr.RPC().Direction
		if direction == sym.ToClient && d.on&reference.Servers != 0 || direction == sym.ToServer && d.on&reference.Clients != 0 {
			a.doubtOwner(d.holder)
		}
	}
}

func (a *adviser) doubtCarrier(class *sym.Class) {
	if _, known := checklist.Carriers(a.p, class); !known && class.IsObject() {
		a.parts.add(class.Name)
	}
}

func (a *adviser) doubtOwner(class *sym.Class) {
	if slices.ContainsFunc(a.owners, class.Derives) {
		return
	}
	a.owners = append(a.owners, class)
	switch owned := checklist.Owned(a.p, class); {
	case owned.Standing == checklist.Varies || owned.Standing == checklist.Unclear:
		a.unknowns.addf("Whether the player owns the %s (%s). If no player does, its Server RPCs are dropped, and its Client RPCs "+
			"run on the server.", class.Name, owned.Reason)
	case owned.Standing >= checklist.Breaks && class == a.class && a.fn.RPC() != nil && !a.reports("rpc-unowned"):
		a.remarks.addf("%s, so this RPC never crosses the network.", capital(owned.Reason))
		if a.fn.RPC().Direction == sym.ToServer {
			a.checks.addf("If a client is meant to call %s, move it to an actor which that client owns, such as its controller. "+
				"If only the server calls it, nothing is needed.", a.steps[0].name)
		}
	}
}

func (a *adviser) weigh(step checklist.Step, class *sym.Class) {
	switch {
	case step.Standing == checklist.Unclear:
		a.unknowns.addf("Whether %s replicates, which the steps take for granted (%s).", class.Name, netmap.DescribeStanding(a.p, class).Why)
	case step.Standing >= checklist.Breaks && a.wrong == 0 && !a.reports("never-networked", "not-replicated"):
		a.remarks.add(capital(step.Reason) + ".")
	}
}

// doubtSenders names the classes that override the function which sends an RPC, and so run code of their own around the call.
func (a *adviser) doubtSenders() {
	for _, d := range a.told(sends) {
		var classes names
		for _, class := range d.holder.Descendants() {
			if own := class.OwnMethod(d.name); !d.instr.Call.Qualified && own.HasBody() && !own.Generated() {
				classes.add(class.Name)
			}
		}
		if len(classes) > 0 {
			a.unknowns.addf("What runs around the sending of %s in %s, where the function that sends it is overridden.", d.name, classes)
		}
	}
}

// doubtMarks names the writes that need a mark, and that no run has made.
func (a *adviser) doubtMarks() {
	var unplayed names
	for _, d := range a.told(setsReplicated) {
		needsMark := a.sending(d).Push == netmap.Pushed || d.field.Type().Class.IsFastArray()
		if needsMark && isStore(d) && d.on&reference.Servers != 0 && !slices.Contains(a.outcome.Changed, d.name) {
			unplayed.add(d.name)
		}
	}
	if len(unplayed) > 0 {
		a.unknowns.addf("Whether each change to %s is marked dirty: no run made one. See replint coverage.", unplayed)
	}
}

// doubtPointers names the members that clients follow untested in an RPC, and that only code in play gives a value.
func (a *adviser) doubtPointers() {
	for _, st := range a.toldSteps() {
		if st.rpc == nil || st.wanted&reference.Clients == 0 {
			continue
		}
		var untested names
		for _, n := range st.root.entry.Func.Instrs {
			if n.Op != ir.OpUse || a.reached[n]&reference.Clients == 0 || !isUntestedMember(n) {
				continue
			}
			if field := n.Args[0].Source().LastField(); field.InProject() && len(usage.Of(a.p).Writes(field)) > 0 {
				untested.add(field.Name + " (" + where(n.Span()) + ")")
			}
		}
		if len(untested) > 0 {
			a.unknowns.addf("Whether each client has set %s by the time that %s uses it with no test for null.", untested, st.name)
		}
	}
}

// doubtOwnCopies names the members that a felt or networked statement waits for, and that no code in sight sets on some machine that gets there.
func (a *adviser) doubtOwnCopies() {
	for _, st := range a.toldSteps() {
		for _, d := range st.deeds {
			if d.kind.isFelt() || d.crosses() && d.isTold() {
				a.doubtAwaitedCopies(d)
			}
		}
	}
}

func (a *adviser) doubtAwaitedCopies(d *deed) {
	uses := usage.Of(a.p)
	for _, e := range d.guards {
		if !replay.FindsPointer(e) || !a.findsOwnCopy(e) {
			continue
		}
		tested := a.fetchedFrom(e.Cond(), 0)
		field := tested.Part()
		if tested.Member() != field || !field.Class.Is("AActor", "UActorComponent") || uses.Construction(field) != nil {
			continue // other objects are not known to exist on all those machines
		}
		if lacking := d.on &^ d.frame.widen(uses.WrittenOn(field).Possible); lacking != 0 {
			a.unknowns.addf("Whether %s is ever set on these, for %s: %s. It does not replicate, and no code in sight sets it "+
				"there, so what it guards may not happen there.", field.Name, d.frame.step.name, lacking)
		}
	}
}

// isUntestedMember reports whether a dereference is of a member that its function has neither tested nor set.
func isUntestedMember(use *ir.Instr) bool {
	pointer := use.Args[0].Source()
	if pointer.Member() == nil || !pointer.Is(ir.Field) || len(pointer.StoresBefore(use)) > 0 {
		return false
	}
	return !slices.ContainsFunc(slices.Collect(use.Guards()), func(e ir.Edge) bool {
		return e.If.Args[0].DependsOn(func(v *ir.Instr) bool { return v.Source() == pointer })
	})
}
