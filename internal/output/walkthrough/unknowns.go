package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

// doubt lists what the conclusions rest on, and replint cannot see.
func (a *adviser) doubt() {
	a.doubtCallers()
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
	for _, d := range a.all() {
		if d.frame.step.root.told == 0 || !d.kind.isFelt() && (!d.crosses() || !d.isTold()) {
			continue
		} else if field, lacking := a.awaited(d); lacking != 0 {
			a.unknowns.addf("Whether %s is ever set on these, for %s: %s. It does not replicate, and no code in sight sets it "+
				"there, so what it guards may not happen there.", field.Name, d.frame.step.name, lacking)
		}
	}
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
	tell("What Blueprints do in %s. It happens only on the machines that call it.", callsBlueprint, func(d *deed) bool { return !entersGraph(d) })
	if !a.p.AssetsInSight() {
		tell("What other Blueprints, which are out of sight, do in %s.", callsBlueprint, entersGraph)
	}
	tell("What Blueprints or other unseen code bind to %s. Only listeners on a machine that fires it run.", broadcasts, a.hasUnseenListeners)
	for _, d := range a.told(broadcasts) {
		if places := a.unreadBindings(d); len(places) > 0 {
			a.unknowns.addf("What the listener does that is bound at %s, and may hear %s. replint cannot follow it, so it has no step.",
				places.either(), d.name)
		}
	}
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

// entersGraph reports whether a call of an event is followed into a Blueprint.
func entersGraph(d *deed) bool {
	return slices.ContainsFunc(d.frame.calls, func(e *entrance) bool { return e.instr == d.instr && e.into.entry.Func.Function.InBlueprint() })
}

// unreadBindings places the bindings of a delegate whose code is out of sight.
func (s *survey) unreadBindings(d *deed) (places names) {
	if d.field.InProject() {
		for _, binding := range s.p.Delegate(d.field).Unspelt {
			places.add(binding.Span().Brief())
		}
		for _, n := range usage.Of(s.p).Namesakes(d.field) {
			if n.Effect() == reference.Binds || n.Effect() == reference.BindsOnce {
				places.add(n.Span().Brief())
			}
		}
	}
	return places
}

func (s *survey) hasUnseenListeners(d *deed) bool {
	if !d.field.InProject() || s.p.Delegate(d.field).Hidden || !d.field.Class.IsObject() {
		return true
	}
	return d.field.Reflection().Has("BlueprintAssignable") && (!s.p.AssetsInSight() || usage.Of(s.p).BlueprintMayName(d.field.Name))
}

// doubtObjects asks whether the objects that carry the changes and the calls are sent, and owned.
func (a *adviser) doubtObjects() {
	if rpc := a.steps[0].rpc; rpc != nil {
		if a.weigh(checklist.Routes(a.p, a.class), a.class); rpc.Direction == sym.Multicast {
			a.doubtCarrier(a.class)
		} else if !a.isCalledOnlyByServer() {
			a.doubtOwner(a.class)
		}
	}
	if a.fn.RPC() != nil && a.class.RunsRPCsInPlace() {
		a.adviseOnRouting(a.class)
	}
	for _, d := range a.told(staysLocal) {
		if d.rpc().Direction != sym.ToServer || d.on&reference.Clients != 0 {
			a.adviseOnRouting(d.holder)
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
		direction := d.rpc().Direction
		if direction == sym.ToClient && d.on&reference.Servers != 0 || direction == sym.ToServer && d.on&reference.Clients != 0 {
			a.doubtOwner(d.holder)
		}
	}
}

func (a *adviser) adviseOnRouting(class *sym.Class) {
	if class.IsPlainObject() && !a.reports("never-networked") {
		a.checks.addf("If the RPCs of %s are meant to cross the network, override %s to go through "+
			"its actor. Until then they are ordinary calls, which other code may rely on.", class.Name, reference.Authority().Routing)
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
	case isOwnerInDoubt(owned):
		a.unknowns.addf("Whether the player owns the %s (%s). If no player does, a client's call of its Server RPCs is dropped, and its "+
			"Client RPCs run on the server. The server's own call of a Server RPC needs no owner.", class.Name, owned.Reason)
	case owned.Standing >= checklist.Breaks && class == a.class && a.steps[0].rpc != nil && !a.reports("rpc-unowned"):
		a.remarks.addf("%s, so this RPC never crosses the network.", capital(owned.Reason))
		if a.steps[0].rpc.Direction == sym.ToServer {
			a.checks.addf("If a client is meant to call %s, move it to an actor which that client owns, such as its controller. "+
				"If only the server calls it, nothing is needed.", a.steps[0].name)
		}
	}
}

func isOwnerInDoubt(owned checklist.Step) bool {
	return owned.Standing == checklist.Varies || owned.Standing == checklist.Unclear
}

func (a *adviser) weigh(step checklist.Step, class *sym.Class) {
	switch {
	case step.Standing == checklist.Unclear:
		a.unknowns.addf("Whether %s replicates, which the steps take for granted (%s).", class.Name, netmap.DescribeStanding(a.p, class).Why)
	case step.Standing >= checklist.Breaks && a.wrong == 0 && !a.reports("never-networked", "not-replicated"):
		a.remarks.add(capital(step.Reason) + ".")
	}
}

// awaited returns a member that a deed waits for, and the machines that get there on which no code in sight sets it.
func (s *survey) awaited(d *deed) (*sym.Field, reference.Machines) {
	uses := usage.Of(s.p)
	for _, e := range d.guards {
		if !e.FindsPointer() || !s.findsOwnCopy(e) {
			continue
		}
		tested := s.fetchedFrom(e.Cond(), 0)
		field := tested.Part()
		if tested.Member() != field || !field.Class.Is("AActor", "UActorComponent") || uses.Construction(field) != nil {
			continue // other objects are not known to exist on all those machines
		}
		if lacking := d.on &^ d.frame.widen(uses.WrittenOn(field).Possible); lacking != 0 {
			return field, lacking
		}
	}
	return nil, 0
}
