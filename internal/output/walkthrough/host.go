package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/reference"
)

// hostView says how a listen host differs from a client in what it is sent, or is "".
func (s *survey) hostView() string {
	var parts, called names
	switch first := s.steps[0]; {
	case !first.isNotify() || s.fn.IsEnginesNotify():
	case first.wanted&reference.ListenHost == 0:
		parts.add("does not run the notify (what the server's other code does for it is left out here)")
	default:
		parts.add("runs the notify only where the code calls it")
	}
	if slices.ContainsFunc(s.told(setsReplicated), func(d *deed) bool { return d.on&reference.ListenHost != 0 }) {
		parts.add("is the server, so it has the server's changes at once")
	}
	for _, st := range s.toldSteps() {
		if st.trigger == byNotify && len(st.deeds) > 0 && s.runsOnHost(st) {
			called.add(st.name)
		}
	}
	if len(called) > 0 {
		parts.add("runs " + called.String() + " where the code calls that")
	}
	if skipped := s.skippedOnHost(); len(skipped) > 0 && !s.steps[0].isNotify() {
		parts.add("does not run " + skipped.either() + " in these steps")
	}
	if len(parts) == 0 || s.present&reference.ListenHost == 0 {
		return ""
	}
	return "A listen host " + strings.Join(parts, "; ") + "."
}

// skippedOnHost names the notifies whose work the steps do not show a listen host doing.
func (s *survey) skippedOnHost() (notifies names) {
	isWork := func(d *deed) bool { return reference.LookupPassage(d.name) != reference.PassageAttribute }
	for _, st := range s.toldSteps() {
		if s.hostSkips(st) && slices.ContainsFunc(st.deeds, isWork) && !s.runsOnHost(st) && !s.isMatchedOnHost(st) {
			notifies.add(st.name)
		}
	}
	return notifies
}

// hostSkips reports whether the game may have a listen host, and a step is a notify that the engine does not call there.
func (s *survey) hostSkips(st *step) bool {
	return s.present&reference.ListenHost != 0 && st.isNotify() && !st.root.entry.Func.Function.IsEnginesNotify()
}

// isForOwner reports whether a deed is in a player's own code, or behind a test of ownership.
func (s *survey) isForOwner(d *deed) bool {
	if d.frame.step.root.local || d.on&(reference.OtherClient|reference.DedicatedServer) != 0 {
		return false
	}
	for f, n := range d.way {
		if !f.local && s.who.Passes(n)&reference.Clients == reference.OwningClient {
			return true
		}
	}
	return d.frame.step.wanted&reference.Clients == reference.OwningClient
}

// isMatchedOnHost reports whether a listen host does each thing that a notify does, in other code.
func (s *survey) isMatchedOnHost(notify *step) bool {
	return !slices.ContainsFunc(notify.deeds, func(d *deed) bool {
		goesByName := slices.Contains([]kind{broadcasts, changesMovement, setsUnknown}, d.kind)
		return !goesByName && s.reached[d.instr]&reference.ListenHost == 0 || s.doers(d)&reference.ListenHost == 0
	})
}

func (s *survey) runsOnHost(st *step) bool {
	return slices.ContainsFunc(st.root.entry.Func.Instrs, func(n *ir.Instr) bool { return s.reached[n]&reference.ListenHost != 0 })
}

// isHostsDoing reports whether the server does something only as a player, so that nothing comes of another player's doing it.
func (s *survey) isHostsDoing(d *deed) bool {
	return !slices.ContainsFunc(slices.Concat(s.all(d.kind), s.skimmed), func(other *deed) bool {
		if other.kind != d.kind || other.name != d.name || other.on&reference.Servers == 0 {
			return false
		}
		st := other.frame.step
		asPlayer := st.trigger == byCall && st.wanted == reference.ListenHost|reference.OwningClient
		return other.on&reference.DedicatedServer != 0 || s.present&reference.DedicatedServer == 0 && !asPlayer
	})
}

// isHostsOwn reports whether the server changes a property that goes to the owner only when its own player is that owner.
func (s *survey) isHostsOwn(d *deed) bool {
	return d.field != nil && s.receivers(d)&reference.OwningClient != 0 && s.untried&reference.DedicatedServer == 0 && s.isHostsDoing(d) &&
		s.isForOwner(d) && d.frame.own && d.instr.Path.RootIs(ir.This)
}

// needsHost reports whether a multicast or a notify comes only of what a listen host does as a player.
func (s *survey) needsHost(st *step) bool {
	causes := slices.DeleteFunc(s.all(sends, setsReplicated), func(d *deed) bool { return d.leadsTo != st })
	return st.trigger != byCall && (st.isMulticast() || st.isNotify()) && len(causes) > 0 &&
		!slices.ContainsFunc(causes, func(d *deed) bool { return !s.isHostsDoing(d) })
}

// hostsDoing qualifies what the server does only as a player, unless a dedicated server may call the method too. It does not
// say "only": code that is not followed may do the same on any server.
func (s *survey) hostsDoing() string {
	if s.untried&reference.DedicatedServer != 0 {
		return "if the server itself calls " + s.steps[0].name
	}
	return "if a listen host runs this"
}

// isForRemotePlayer reports whether a test on the way to a call shows that its object's player sits at another machine.
func (s *survey) isForRemotePlayer(d *deed) bool {
	for _, n := range d.way {
		if replay.SkipsLocalPlayer(s.who, n) {
			return true
		} else if !n.Receiver().IsThis() {
			break
		}
	}
	return false
}

// unsetOnHost returns the changes that the notifies make to members which a host may read, and which nothing sets there in play.
// A pointer that stays null there is as often how the code tells a host from a client.
func (s *survey) unsetOnHost() (changes []*deed) {
	uses := usage.Of(s.p)
	for _, d := range s.told(setsMember) {
		isOwnMember := (d.frame.own || d.frame.depth == 0) && d.instr.Path.Object().IsThis()
		if st := d.frame.step; !s.hostSkips(st) || st.callback != "" || !isOwnMember {
			continue
		} else if d.field.Type().IsPointer() || s.doers(d)&reference.ListenHost != 0 {
			continue
		}
		if s.evidenceFor(d, reference.Clients).strength() != lead && uses.WrittenOn(d.field).Possible&reference.ListenHost == 0 && s.hostsRead(d.field) != nil {
			changes = append(changes, d)
		}
	}
	return changes
}

func (s *survey) hostsRead(field *sym.Field) *ir.Instr {
	for _, read := range usage.Of(s.p).Reads(field) {
		if s.who.Reach(read).Proven&reference.ListenHost != 0 {
			return read
		}
	}
	return nil
}

// remarkOnUnsetMembers speaks of what a host reads, and only a notify keeps up to date.
func (a *adviser) remarkOnUnsetMembers() {
	for _, d := range a.unsetOnHost() {
		notify := d.frame.step
		a.remarks.addf("%s sets %s, and no C++ in sight sets that on a listen host or in a standalone game. Those keep its starting value, and "+
			"can read it at %s.", notify.name, d.name, a.hostsRead(d.field).Span().Brief())
		if !a.reports("onrep-skipped-on-host") {
			a.checks.addf("If the game supports listen hosts or standalone play, and they need what %s sets, have the server call it after "+
				"changing %s, or set the same members there. A dedicated server's players need nothing.", notify.name, notify.fields.either())
		}
	}
}
