package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

// fault is one way in which a run ends wrong. The model decides that it does; the cause is read from the run afterwards.
type fault struct {
	text    string
	machine sim.Machine
	about   member     // zero if it is no one member's
	field   *sym.Field // of a replicated member
	call    string     // the RPC that goes astray
	cause
}

// FaultKind is the sort of thing that goes wrong in a run.
type FaultKind uint8

// The kinds. All but Structural can come of what a run leaves out: the callers, and the rest of the game.
const (
	Structural FaultKind = iota
	Unmarked
	Unflushed
	ClientsChange
	StrayCall // of an RPC, on a machine that cannot send it
	Repeated  // by a second run of a notify
	Unexplained
)

type cause struct {
	reason, repair string
	kind           FaultKind
}

var (
	unflushed    = cause{"dormant, and not flushed", "call FlushNetDormancy() before the write", Unflushed}
	flushedLate  = cause{"dormant, and flushed only after the edit", "call FlushNetDormancy() before the write", Unflushed}
	unmarkedItem = cause{
		"a change to the fast array is not marked", "call MarkItemDirty after an edit or an add, and MarkArrayDirty after a removal", Unmarked,
	}
)

var writtenOnClient = cause{
	"written on a client, from which nothing replicates",
	"make the change on the server, through a Server RPC, or, if only that client needs it, in a member that does not replicate", ClientsChange,
}

func (f fault) String() string {
	if f.reason == "" {
		return f.text
	}
	return f.text + " (" + f.reason + ")"
}

// unsent is what a machine holds of a property that has never reached it.
const unsent = "default"

func (s *stage) faults(joined bool) (found []fault) {
	if s.kind != deliverTwice {
		for _, d := range s.world.Divergences() {
			found = append(found, s.divergence(d))
		}
	}
	if len(found) == 0 && s.watchesLeaks && s.program.Project.Engine.Known {
		found = s.sentUnasked()
	}
	if found = append(found, s.lostCalls()...); s.watchesLocals() && joined {
		found = append(found, s.localFaults()...)
	}
	return found
}

func (s *stage) divergence(d sim.Divergence) fault {
	const longestValues = 80
	who, server := "the "+s.world.Name(d.Machine), s.world.Name(sim.Server)
	f := fault{text: who + " " + d.String(), machine: d.Machine}
	i := slices.IndexFunc(s.players, func(p *player) bool { return p.model == d.Object })
	if i < 0 {
		return f
	}
	p := s.players[i]
	if d.Kind != sim.Differs && d.Kind != sim.Leaked {
		if d.Kind == sim.Missing {
			f.cause = s.whyMissing(p)
		}
		return f
	}
	h, name := p.holding(property{name: d.Property}), s.nameOf(d.Object, d.Property)
	f.about, f.field, f.cause = member{d.Object, d.Property}, h.decl, s.whyStale(d.Machine, p, h)
	switch {
	case d.Kind == sim.Leaked:
		f.text, f.cause = fmt.Sprintf("%s was sent %s, which its registration keeps from it", who, name), s.whyUnregistered(p, h)
	case d.Has == unsent || s.keepsDefault(d.Machine, p, h): // which may or may not equal the server's value
		f.text = fmt.Sprintf("%s never receives %s, and keeps its default, the value that it starts with", who, name)
	case d.Want == unsent:
		f.text = fmt.Sprintf("%s has %s = %s, which the %s never hears of", who, name, d.Has, server)
	case len(d.Has)+len(d.Want) > longestValues:
		f.text = fmt.Sprintf("%s has a different value of %s from the %s", who, name, server)
	default:
		f.text = fmt.Sprintf("%s has %s = %s, but the %s has %s", who, name, d.Has, server, d.Want)
	}
	return f
}

// keepsDefault reports whether an array has never reached a client, nor been changed there. The model then holds it empty, though
// a constructor may have filled it.
func (s *stage) keepsDefault(m sim.Machine, p *player, h *holding) bool {
	about := member{p.model, h.name}
	if m == sim.Server || s.kind != changeState || !h.grows() || !p.model.Exists(m) {
		return false
	}
	return !slices.ContainsFunc(s.world.Events(), func(e sim.Event) bool {
		return e.Kind == sim.Received && e.Machine == m && memberOf(e) == about
	})
}

// replication returns how a property is registered. A stand-in has no settings.
func (s *stage) replication(p *player, h *holding) registration.Replication {
	if h.decl == nil || h.local || !p.class.Derives(h.decl.Class) {
		return registration.Replication{Registered: true}
	}
	r := registration.Of(s.program).Replication(p.class, h.decl)
	if r.Step != nil && !s.inBuild(r.Step) {
		return registration.Replication{}
	}
	return r
}

func (s *stage) isUnregistered(p *player, h *holding) bool {
	r := s.replication(p, h)
	return !r.Registered && !r.Uncertain
}

func (s *stage) whyUnregistered(p *player, h *holding) cause {
	if !s.isUnregistered(p, h) {
		return cause{}
	}
	for at := range p.class.Lineage() {
		if s.builds == 0 && at != h.decl.Class && registration.Of(s.program).Replication(at.Parent, h.decl).Registered {
			return cause{at.Name + " skips its parent's registrations", "call Super::" + registration.LifetimeFunction + " in " + at.Name, Structural}
		}
	}
	return cause{"not registered", fmt.Sprintf("add DOREPLIFETIME(%s, %s)", h.decl.Class.Name, h.name), Structural}
}

func (s *stage) whyStale(m sim.Machine, p *player, h *holding) cause {
	writers := s.writers[member{p.model, h.name}]
	flushed := slices.ContainsFunc(s.path.effects, func(e effect) bool {
		return e.kind == flushes && (e.object.key == p.key || !p.class.Is("AActor"))
	})
	switch byClient := slices.Contains(writers, m); {
	case byClient && s.serverFirst:
		return cause{"changed again after the server's value arrived", "change it on the server only", ClientsChange}
	case byClient && s.onJoining:
		return cause{"replaced after it had arrived", "set it only with authority", ClientsChange}
	case byClient && !slices.Contains(writers, sim.Server):
		return writtenOnClient
	case s.setup.NoAutoRegistration && s.isUnregistered(p, h):
		return s.whyUnregistered(p, h)
	case s.storesSubobject:
		return cause{"the object that it points to is not sent", "", Structural}
	case p.asleep && !flushed:
		return unflushed
	case p.asleep && h.kind == sim.FastArray && s.marks(h):
		return flushedLate
	case h.kind == sim.FastArray:
		return unmarkedItem
	case s.setup.PushModel && s.replication(p, h).Push:
		return cause{"push-based, and not marked dirty", fmt.Sprintf("mark %s dirty on this path", h.decl.Symbol()), Unmarked}
	case byClient:
		return cause{"the client changed its own copy", "make the change on the server only", ClientsChange}
	}
	return cause{kind: Unexplained}
}

func (s *stage) marks(h *holding) bool {
	return slices.ContainsFunc(s.path.effects, func(e effect) bool {
		return (e.kind == marksItem || e.kind == marksArray) && e.property == h.property
	})
}

func (s *stage) whyMissing(p *player) cause {
	listed := slices.ContainsFunc(s.path.effects, func(e effect) bool { return e.kind == listsSubobject && e.subobject.key == p.key })
	switch {
	case s.staysOnServer(p):
		return onlyOnServer(p)
	case p.holder == nil && s.asConstructed:
		return cause{"its replication is not switched on", "switch replication on in the constructor", Structural}
	case p.holder == nil:
		return cause{}
	case !listed && p.listed:
		return cause{"on no subobject list", "call AddReplicatedSubObject for it", Structural}
	case !setting.Of(s.program).MayUseSubobjectList(p.holder.class):
		return cause{setting.SubobjectListFlag + " is off", "set " + setting.SubobjectListFlag + " = true in the constructor", Structural}
	}
	return cause{}
}

func onlyOnServer(p *player) cause {
	return cause{p.class.Name + " exists only on the server",
		"move what clients need to an actor that they have, such as the game state", Structural}
}

// sentUnasked finds the properties that reached a client although the code gave them no registration, and so no condition.
func (s *stage) sentUnasked() (found []fault) {
	for _, p := range s.players {
		for _, h := range p.holdings {
			about := member{p.model, h.name}
			for _, e := range s.world.Events() {
				if e.Kind == sim.Received && memberOf(e) == about && s.isUnregistered(p, h) {
					text := fmt.Sprintf("the %s was sent %s, as every player is, with no condition", s.world.Name(e.Machine), h.name)
					found = append(found, fault{text: text, machine: e.Machine, about: about, field: h.decl, cause: s.whyUnregistered(p, h)})
				}
			}
		}
	}
	return found
}

// lostCalls finds the RPCs that were dropped, or that stayed on a machine which cannot send them.
func (s *stage) lostCalls() (found []fault) {
	for _, e := range s.world.Events() {
		if e.Kind == sim.Dropped {
			kind := StrayCall
			if slices.ContainsFunc(s.players, func(p *player) bool { return p.model == e.Object && s.hasNoOwner(p) }) {
				kind = Structural
			}
			found = append(found, fault{
				call:  e.Member,
				text:  fmt.Sprintf("%s never runs for that call: %s", e.Member, strings.TrimSuffix(e.Note, ".")),
				cause: cause{repair: "send it through an object that the player owns", kind: kind},
			})
		}
	}
	for _, call := range s.sent {
		name := call.rpc.Declaration.Name
		text := fmt.Sprintf("%s runs on the %s alone", name, s.world.Name(call.from))
		isGoal, direction := call.instr != nil && call.instr == s.goal(), call.rpc.Direction
		switch {
		case call.from == sim.Server && direction != sym.ToServer && s.staysOnServer(s.player(call.object)):
			found = append(found, fault{text: text, call: name, cause: onlyOnServer(s.player(call.object))})
		case call.from == sim.Server && direction == sym.ToClient && s.hasNoOwner(s.player(call.object)):
			found = append(found, fault{text: text, call: name,
				cause: cause{"no client owns the actor", "move it to the player's controller or pawn", Structural}})
		case call.from == sim.Server || direction == sym.ToServer || direction != sym.Multicast && !isGoal:
		case s.explores && s.serverAlsoSends(call):
			found = append(found, fault{
				text: fmt.Sprintf("%s runs twice on the %s", name, s.world.Name(call.from)), call: name,
				cause: cause{"its own call, and then the server's", "every machine gets to this call, so if the tests " +
					"before it pass on all of them in the game, call a plain function there", StrayCall},
			})
		case isGoal || s.explores && !s.serverMakesUpFor(call):
			found = append(found, fault{text: text, call: name, cause: cause{"only the server can send it", "call it from a Server RPC", StrayCall}})
		case s.explores:
			s.doubt(text + ". Others see it only if the server calls it too.")
		}
	}
	return found
}

// serverAlsoSends reports whether the server has run the statement with which a client calls a multicast, for the same cause.
func (s *stage) serverAlsoSends(call sentCall) bool {
	return s.path.machine&reference.Servers != 0 && slices.ContainsFunc(s.sent, func(other sentCall) bool {
		return other.from == sim.Server && other.instr == call.instr && other.object.key == call.object.key
	})
}

func (s *stage) serverMakesUpFor(call sentCall) bool {
	return s.machinesOf.Predicts(call.instr, nil) || s.machinesOf.Reach(call.instr).Proven&reference.DedicatedServer != 0
}

// localFaults compares what the first client and the late joiner have worked out for themselves.
func (s *stage) localFaults() (found []fault) {
	const first = sim.Server + 1
	last := sim.Machine(s.world.Machines() - 1)
	why := cause{"a multicast does not reach a player who joins later", "replicate it, and apply it in a notify", Structural}
	if s.kind == deliverTwice {
		why = cause{"it depends on how often the notify has run", "work it out from the property's value, or undo the earlier run first", Repeated}
	}
	for _, p := range s.players {
		for _, h := range p.holdings {
			if early, late := s.view(first, p, h), s.view(last, p, h); (h.local || s.kind == deliverTwice) && early != late {
				text := fmt.Sprintf("the %s has %s = %s, but the %s has %s", s.world.Name(first), h.name, early, s.world.Name(last), late)
				found = append(found, fault{text: text, machine: last, about: member{p.model, h.name}, cause: why})
			}
		}
	}
	return found
}
