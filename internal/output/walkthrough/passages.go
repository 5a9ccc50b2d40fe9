package walkthrough

import (
	"slices"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/reference"
)

var passageTexts = map[reference.Passage]string{
	reference.PassagePredicted: "Where a character's own player calls %s, it takes effect at once. The movement component tells the server, " +
		"and other players see the server's result.",
	reference.PassageView: "%s turns the view on the machine that calls it. A character's moves carry its player's view to the server.",
	reference.PassagePlacement: "%s changes the caller's own copy. The server's result also reaches clients where the actor or " +
		"component replicates its movement or attachment.",
	reference.PassageAttribute: "%s hands the new value to that client's ability system, which tells its listeners. " +
		"The server's does not depend on a notify.",
	reference.PassageAbilities: "The ability system decides where %s takes effect, and what of that it replicates.",
	reference.PassageTravel:    "If the server gets to %s, that takes it and every connected player to another level.",
	reference.PassageClientRPC: "The engine sends the server's %s to that controller's player alone.",
	reference.PassageSteering:  "%s directs an AI on the server. Players see only what it then does.",
	reference.PassageLocal:     "%s affects only the machines that call it.",
	reference.PassageCamera: "%s moves the camera of that controller's player alone. The engine passes the server's call on to " +
		"that client, which must have the target.",
	reference.PassageTearOff: "The server's %s ends that actor's replication. Clients that have it get a last update, and then keep it " +
		"as their own, with authority. Nothing later reaches them.",
	reference.PassageLeaving: "%s takes the machine that calls it to another level or address, and nobody along: a client leaves its " +
		"server, and a server drops its clients.",
}

// hasPassage reports whether the engine's facts say how a call's result travels. Another class may use the same name for something else.
func (s *survey) hasPassage(f *frame, n *ir.Instr) bool {
	class, about := f.receiverOf(n), reference.PassageClasses(n.Call.Name)
	mayBe := func(name string) bool {
		return class.Is(name) || !class.InProject() && s.p.Class(name, nil).Derives(class)
	}
	return reference.LookupPassage(n.Call.Name) != reference.PassageUnlisted &&
		(len(about) == 0 || !class.AncestryKnown() || slices.ContainsFunc(about, mayBe))
}

// passages says how what the engine is asked to do gets to other players.
func (s *survey) passages() (lines names) {
	for passage := reference.PassagePredicted; passage <= reference.PassageLeaving; passage++ {
		var calls names
		for _, d := range s.told(drivesEngine) {
			if reference.LookupPassage(d.name) == passage {
				calls.add(d.name)
			}
		}
		if len(calls) > 0 {
			lines.addf(passageTexts[passage], calls.either())
		}
	}
	var carried names
	for _, d := range s.leftToComponents() {
		if s.isUncarried(d) {
			lines.addf("The server's %s (%s) reaches clients only if %s replicates. No C++ in sight switches that on, so unless a Blueprint "+
				"does, a client has only what it sets itself.", d.name, d.instr.Span().Brief(), effect.Of(s.p).Subject(d.instr).Name)
		} else {
			carried.add(d.name)
		}
	}
	if len(carried) > 0 {
		lines.addf("The server's %s can reach clients only if that component is itself set to replicate.", carried.either())
	}
	var followed, own names
	for _, d := range s.told(changesMovement) {
		if st := d.frame.step; (st.isNotify() || st.isMulticast()) && d.on&reference.Clients != 0 && !s.needsHost(st) {
			followed.add(d.name + " in " + st.name)
		} else if !s.isHostsDoing(d) || d.on&reference.Clients != 0 {
			own.add(d.name)
		}
	}
	if len(followed) > 0 {
		lines.addf("A movement setting does not replicate by itself, but clients set %s.", followed)
	} else if len(own) > 0 {
		lines.add("A movement setting does not replicate: each machine has what it sets itself. The character's position does.")
	}
	return lines
}

// leftToComponents returns the changes that only the server makes, and that a component sends if it replicates.
func (s *survey) leftToComponents() []*deed {
	return slices.DeleteFunc(s.told(playsParticles, changesLook), func(d *deed) bool {
		return effect.Engine(d.instr).Carrier == reference.NoCarrier || d.on&reference.Servers == 0 || s.doers(d)&reference.Clients != 0
	})
}

// isUncarried reports whether no C++ has the component of such a change replicate.
func (s *survey) isUncarried(d *deed) bool {
	return effect.Engine(d.instr).Carrier == reference.ReplicatedComponent && !effect.Of(s.p).IsCarriedByComponent(d.instr)
}
