package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/obligation"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

// holding is a property as one class sends it.
type holding struct {
	holder *sym.Class
	field  *sym.Field
}

func (s *survey) sending(d *deed) netmap.Property { return s.sendingOf(d.holding) }

func (s *survey) sendingOf(h holding) netmap.Property {
	sent, known := s.sent[h]
	if !known {
		sent = describe(s.p, h)
		s.sent[h] = sent
	}
	return sent
}

func (s *survey) isOwnersAlone(class *sym.Class) bool {
	if !class.InProject() {
		return false
	}
	ownerOnly, _ := checklist.Carriers(s.p, class)
	return ownerOnly
}

func (s *survey) isActorUnknown(class *sym.Class) bool {
	if !class.InProject() || !class.Is("UActorComponent") {
		return false
	}
	_, known := checklist.Carriers(s.p, class)
	return !known
}

// describe also takes in the actor that a component is part of.
func describe(p *program.Program, h holding) netmap.Property {
	sent := netmap.DescribeProperty(p, h.holder, h.field)
	if ownerOnly, _ := checklist.Carriers(p, h.holder); ownerOnly {
		sent.Audience.Others, sent.Audience.LateJoiners = netmap.Never, netmap.Never
	}
	return sent
}

// receivers returns the clients that a write is sent to, or may be.
func (s *survey) receivers(d *deed) reference.Machines {
	if d.on&reference.Servers == 0 {
		return 0
	}
	return audienceOf(s.sending(d))
}

func audienceOf(sent netmap.Property) (to reference.Machines) {
	gets := func(delivery netmap.Delivery) bool { return delivery.Receives() || delivery == netmap.Unknown }
	audience := sent.Audience
	if gets(audience.Others) {
		to |= reference.OtherClient
	}
	if gets(audience.Owner) || audience.Owner == netmap.NoOwner && to != 0 {
		to |= reference.OwningClient
	}
	return to
}

func goesOnlyToReplays(sent netmap.Property) bool {
	return audienceOf(sent) == 0 && sent.Condition == reference.CondReplayOnly.String() && sent.Audience.Replays != netmap.Never
}

// receipt is a property that arrives, and what that depends on.
type receipt struct {
	name     string
	provisos names
}

type receipts []receipt

// add keeps one receipt for each property, with the provisos of all its changes.
func (list *receipts) add(name string, provisos ...string) {
	i := slices.IndexFunc(*list, func(r receipt) bool { return r.name == name })
	if i < 0 {
		i, *list = len(*list), append(*list, receipt{name: name})
	}
	(*list)[i].provisos.add(provisos...)
}

// String gives shared provisos once, and otherwise the plain names last, so that a proviso is not read as that of the names before it.
func (list receipts) String() string {
	var all, qualified, plain names
	shared := len(list) > 1
	for _, r := range list {
		shared = shared && len(r.provisos) > 0 && slices.Equal(r.provisos, list[0].provisos)
		if all.add(r.name); len(r.provisos) == 0 {
			plain.add(r.name)
		} else {
			qualified.add(r.name + " (" + strings.Join(r.provisos, "; ") + ")")
		}
	}
	if shared {
		return all.String() + " (each " + strings.Join(list[0].provisos, "; ") + ")"
	}
	return append(qualified, plain...).String()
}

func deliveryTo(sent netmap.Property, client reference.Machines) netmap.Delivery {
	if client == reference.OwningClient && sent.Audience.Owner != netmap.NoOwner {
		return sent.Audience.Owner
	}
	return sent.Audience.Others
}

// unknownAudiences names the properties that the server changes and whose conditions are not understood, or is "".
func (s *survey) unknownAudiences() string {
	var properties names
	for _, d := range s.told(setsReplicated) {
		if sent := s.sending(d); s.receivers(d) != 0 && hasUnknownAudience(sent) {
			properties.add(s.property(d))
		}
	}
	if len(properties) == 0 {
		return ""
	}
	return "replint cannot tell which clients, if any, are sent the server's " + properties.either() + ": its condition is unknown."
}

func hasUnknownAudience(sent netmap.Property) bool {
	return sent.Audience.Owner == netmap.Unknown || sent.Audience.Others == netmap.Unknown
}

// provisos returns all that a change's arrival at a client depends on.
func (s *survey) provisos(d *deed, client reference.Machines) (list names) {
	sent := s.sending(d)
	delivery := deliveryTo(sent, client)
	if saidAlready := s.doubted&reference.Servers != 0 && s.untried&reference.DedicatedServer != 0; s.isHostsDoing(d) && !saidAlready {
		list.add(s.hostsDoing())
	}
	list.add(s.survival(d), s.whileActive(d.holding))
	switch {
	case delivery == netmap.Initially:
		list.add("only with the value that it has when the object first arrives")
	case delivery != netmap.Always:
		list.add("when " + sent.Condition + " allows")
	case sent.Condition == reference.CondCustom.String() && s.whileActive(d.holding) == "":
		list.add("while its COND_Custom is switched on")
	case !sent.Registered && !s.p.Project.Engine.Known:
		list.add("only from Unreal 5.6, as it is not registered")
	}
	switch {
	case delivery == netmap.Initially:
	case sent.Push == netmap.Pushed || d.field.Type().Class.IsFastArray():
		list.add("once it is marked dirty")
	case sent.Push == netmap.PushInactive && s.p.Project.Settings.PushModelInEditorOnly():
		list.add("in the editor, only once it is marked dirty")
	}
	if slices.ContainsFunc(obligation.Of(s.p).Flushes(), func(o *obligation.Obligation) bool { return o.Instr == d.instr && o.Verdict != diag.Proven }) {
		list.add("if its actor is dormant, only once that is flushed or woken")
	}
	list.add(s.objectProvisos(d.holder)...)
	if !slices.ContainsFunc(s.told(setsReplicated), func(other *deed) bool { return other.field == d.field && !other.frame.step.needsBinding() }) {
		list.add("if the listener is bound")
	}
	if replay.UnsentObject(s.p, d.field) == d.instr {
		list.add("as null, since nothing replicates the object")
	}
	return list
}

// objectProvisos returns what it takes for a client to have an object at all.
func (s *survey) objectProvisos(class *sym.Class) (list names) {
	if class.InProject() && netmap.DescribeStanding(s.p, class).Replicates == netmap.Maybe {
		list.add("if " + class.Name + " replicates")
	}
	if s.isActorUnknown(class) {
		list.add("if it has the actor")
	}
	return list
}

// whileActive words the active override of a property, or is "".
func (s *survey) whileActive(h holding) string {
	if n := replay.ActiveOverride(s.p, h.holder, h.field); n != nil {
		return replay.WhileActive(n)
	}
	return ""
}

func (s *survey) whyWithheld(d *deed) string {
	switch sent, standing := s.sending(d), netmap.DescribeStanding(s.p, d.holder); {
	case standing.Replicates == netmap.No:
		return d.holder.Name + " does not replicate"
	case !sent.Registered:
		return "not registered"
	case goesOnlyToReplays(sent):
		return sent.Condition + ": it goes only to replays"
	case s.isOwnersAlone(d.holder):
		return "only the owner has the " + d.holder.Name
	default:
		return sent.Condition
	}
}
