package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/reference"
)

// remark notes where the steps treat machines differently and no rule objects. Each remark is a fact about the steps alone. None gives
// advice: whether the difference is meant, or made up for elsewhere, is what the rules could not show.
func (a *adviser) remark() {
	if a.constructs {
		return
	}
	a.remarkOnSenders()
	const clients, servers = reference.Clients, reference.Servers
	for _, r := range []struct {
		format  string // lists the places at %s, or as alternatives at %or
		by      reference.Machines
		applies func(*deed) bool
		rules   []string // that would have said it
	}{
		{"the engine drops a client's call of %or, as no client owns the actor.", clients, isNeverSent, strayRules},
		{"the engine drops the call of %or on a client that gets to it and does not own the object.", clients, mayBeDropped, strayRules},
		{"a client that gets to the call of %or runs it for itself and sends nothing. A call by the server runs it there again.",
			clients, func(d *deed) bool { return isLocalMulticast(d) && !a.isCalledByBoth(d) }, strayRules},
		{"the server and clients can each call %or. " + runsTwice, clients, a.isCalledByBoth, strayRules},
		{"the server runs %s. In these steps no client does, and the engine does not repeat it there.",
			servers, a.isUnmatchedEffect, []string{"effect-on-server-only"}},
		{"only clients run %s, so a listen host's player does not get that from here.", clients, a.skipsHost, []string{"host-excluded"}},
		{"the server fires %s. In these steps no client does, so any listeners on clients are not called from here.",
			servers, a.isServersEvent, []string{"effect-on-server-only"}},
		{"a client changes %s on its own machine. In these steps the server does not make the same change for that player.",
			clients, a.isClientsSetting, nil},
		{"a player who joins or comes into range later does not get an earlier multicast, and so misses what that does with %s.",
			clients, a.isLeftByMulticast, []string{"multicast-holds-state"}},
	} {
		var places, seen names
		b := &basis{survey: a.survey}
		for _, d := range a.told() {
			if r.applies(d) && !a.isSpokenFor(d, r.rules) && !slices.Contains(seen, d.name) && b.rests(d, r.by) {
				seen.add(d.name)
				places.add(d.name + " (" + d.instr.Span().Brief() + ")")
			}
		}
		if len(places) > 0 {
			a.remarks.add(b.say(strings.NewReplacer("%s", places.String(), "%or", places.either()).Replace(r.format)))
		}
	}
	a.remarkOnUnsetMembers()
	var repeated, places names
	for _, d := range a.told(sends) {
		if a.isCalledByBoth(d) && d.frame.step.isMulticast() && !a.isSpokenFor(d, repeatRules) && a.evidenceFor(d, clients).strength() != lead {
			repeated.add(d.name)
			places.add(d.instr.Span().Brief())
		}
	}
	if len(repeated) > 0 {
		a.adviseOnRepeat(repeated.list(3, "or"), places)
	}
}

// isSpokenFor reports whether a finding of some rules, or a run's fault, already tells of a deed.
func (a *adviser) isSpokenFor(d *deed, rules []string) bool {
	return a.isReported(d, rules...) || d.kind == sends && slices.Contains(a.repairedCalls, d.name)
}

var (
	strayRules  = []string{"rpc-wrong-side", "rpc-unowned"}
	repeatRules = []string{"rpc-wrong-side", "duplicated-effect"}
)

func isRouted(d *deed) bool { return d.kind == sends && !d.spawned && !d.unrouted }

func isNeverSent(d *deed) bool { return isRouted(d) && d.dropped() != 0 && replay.IsUnowned(d.holder) }

func mayBeDropped(d *deed) bool {
	return isRouted(d) && !isNeverSent(d) && (d.dropped() != 0 || d.needsOwnership())
}

func isLocalMulticast(d *deed) bool {
	return d.kind == sends && d.rpc().Direction == sym.Multicast && d.on&d.frame.told&reference.Clients != 0
}

const runsTwice = "Where both get to the call, that client runs the multicast twice: once for itself, and once when the server's call arrives."

// isCalledByBoth reports whether any server calls a multicast from the same code as a client does.
func (s *survey) isCalledByBoth(d *deed) bool {
	return isLocalMulticast(d) && d.on&reference.Servers != 0 && (d.on&reference.DedicatedServer != 0 || d.frame.step.isMulticast())
}

func (a *adviser) adviseOnRepeat(multicast string, places names) {
	a.checks.addf("If the server and clients all get to the call at %s, and each should run %s once, let only the server make that call. Or, if "+
		"it changes nothing that replicates and gives the same result everywhere, move its body to a plain function and call that there.", places.list(3, "or"), multicast)
}

// isServersOwn reports whether any server does something, and no client does, in the steps or by calling the method itself.
func (a *adviser) isServersOwn(d *deed) bool {
	return d.on == a.present&reference.Servers && !a.clientsMayRun(d)
}

// isServersAlone is isServersOwn where no step has a client do the like.
func (a *adviser) isServersAlone(d *deed) bool {
	return a.isServersOwn(d) && a.doers(d)&reference.Clients == 0
}

// isServersEffect reports whether the steps have only the server make a sound or a change of look that the engine does not send.
func (a *adviser) isServersEffect(d *deed) bool {
	if d.kind < playsSound || d.kind > changesLook || effect.Engine(d.instr).Carrier != reference.NoCarrier {
		return false
	}
	if asset := effect.Of(a.p).Asset(d.instr); asset != nil { // another asset on clients does not make up for this one
		return a.isServersOwn(d) && !slices.ContainsFunc(access.Of(a.p).Reads(asset), func(n *ir.Instr) bool { return a.reached[n]&reference.Clients != 0 })
	}
	return a.isServersAlone(d)
}

// isUnmatchedEffect is isServersEffect where no other code in sight has clients do the like.
func (a *adviser) isUnmatchedEffect(d *deed) bool {
	if !a.isServersEffect(d) {
		return false
	} else if asset := effect.Of(a.p).Asset(d.instr); asset != nil {
		return !slices.ContainsFunc(access.Of(a.p).Reads(asset), a.who.ClientsInPlay)
	}
	return !slices.ContainsFunc(effect.Of(a.p).Alike(d.instr), a.who.ClientsInPlay)
}

// isClientsSetting reports whether a client changes how its character moves, as it asks the server for something or is told to,
// and the server's part of that does not do the like.
func (a *adviser) isClientsSetting(d *deed) bool {
	st := d.frame.step
	if d.kind != changesMovement || d.on&reference.OwningClient == 0 || slices.ContainsFunc(a.findings, func(f lint.Finding) bool { return f.Instr == d.instr }) {
		return false
	}
	var served []*step
	if st.trigger == byCall && st.rpc == nil && !st.isNotify() {
		served = slices.DeleteFunc(a.requests(), func(request *step) bool { return !request.crosses })
	} else if st.trigger == byRPC && st.rpc.Direction == sym.ToClient {
		served = []*step{st.causes[0].frame.step}
	}
	mayRepeat := func(other *deed) bool {
		isSame := other.kind == changesMovement && other.name == d.name
		return other.frame.step != st && (isSame ||
			other.on&reference.Servers != 0 && slices.Contains([]kind{callsBlueprint, unsettled, overridden, unread, broadcasts}, other.kind))
	}
	return len(served) > 0 && !slices.ContainsFunc(slices.Concat(a.all(), a.skimmed), mayRepeat) &&
		!slices.ContainsFunc(served, func(other *step) bool { return other.root.cutShort })
}

func (a *adviser) skipsHost(d *deed) bool {
	st := d.frame.step
	return d.kind.isFelt() && st.isMulticast() && st.wanted&reference.ListenHost != 0 && d.on&reference.Clients == reference.Clients &&
		a.doers(d)&reference.ListenHost == 0 && a.hostsSubstitute(d.instr) == nil
}

func (a *adviser) isServersEvent(d *deed) bool {
	if d.kind != broadcasts || d.field == nil || !isOnClientsToo(d.field.Class) || !a.isServersAlone(d) {
		return false
	}
	isWidgets := func(st *step) bool {
		return st.trigger == byListener && st.class.Is("UWidget") && slices.Contains(st.causes, d)
	}
	if !d.field.Reflection().Has("BlueprintAssignable") && !slices.ContainsFunc(a.steps, isWidgets) {
		return false
	}
	return !slices.ContainsFunc(a.p.Delegate(d.field).Invocations, func(n *ir.Instr) bool {
		return a.who.Reach(n).Proven&reference.Clients != 0 || n != d.instr && a.who.MayRun(n, reference.Clients) != 0
	})
}

func isOnClientsToo(class *sym.Class) bool {
	return machines.PresenceOf(class)&reference.Clients != 0 && class.Is("AActor", "UActorComponent")
}

func (a *adviser) isLeftByMulticast(d *deed) bool {
	lasts := d.kind.lasts() || d.kind == setsMember && d.frame.depth == 0 && d.instr.How == ir.Assign && !d.field.Type().IsPointer()
	if !lasts || !d.frame.step.isMulticast() || d.on&reference.OtherClient == 0 {
		return false
	}
	return !slices.ContainsFunc(a.all(d.kind), func(other *deed) bool {
		return other.name == d.name && !other.frame.step.isMulticast() && other.on&reference.OtherClient != 0
	})
}

// remarkOnSenders looks for calls of the method, if it is a multicast, in code that the server and clients all run.
func (a *adviser) remarkOnSenders() {
	if !a.steps[0].isMulticast() || a.outcome.Asked || a.reports(repeatRules...) {
		return
	}
	var nested, shared names
	hasBothSides := func(on reference.Machines) bool { return on&reference.Clients != 0 && on&reference.Servers != 0 }
	for _, n := range a.p.SendersTo(a.fn) {
		switch around, on := n.Function().RPC(), a.who.Passes(n)&a.who.Reach(n).Possible; {
		case around != nil && around.Direction == sym.Multicast && hasBothSides(on):
			nested.add(n.Span().Brief())
		case on&reference.DedicatedServer != 0 && !n.InClosure() && hasBothSides(on&a.engineRuns(n.Function(), mostCalls)):
			shared.add(n.Span().Brief())
		}
	}
	if len(nested) > 0 {
		a.remarks.addf("It is called at %s from inside another multicast, which the server and clients all run. %s", nested, runsTwice)
	}
	if len(shared) > 0 {
		a.remarks.addf("It is called at %s from code that the engine runs on the server and on clients. %s", shared, runsTwice)
	}
	if places := slices.Concat(nested, shared); len(places) > 0 {
		a.adviseOnRepeat(a.steps[0].name, places)
	}
}
