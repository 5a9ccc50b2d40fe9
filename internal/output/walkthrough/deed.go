package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// kind is what a deed does in the game.
type kind uint8

// Those up to changesShared cross the network or lead to another step. Those from playsSound to changesInterface are felt by a
// player, and last from changesLook to changesMovement.
const (
	setsReplicated kind = iota
	sends
	bypasses
	staysLocal // an RPC of a class that sends none
	schedules
	setsEngines // a replicated property that the engine declares
	changesShared
	playsSound
	playsParticles
	playsAnimation
	changesLook
	changesCollision
	changesMovement
	changesInterface
	setsMember
	unsorted // any other statement of a step's own, such as a write through a parameter
	broadcasts
	binds
	passesLambda
	callsBlueprint
	drivesEngine
	callsKnown
	marksDirty
	callsEngine
	setsUnknown // a member that replint has no facts on
	unsettled
	overridden
	unread
	undeclared // a use of a class whose header is missing
)

func (k kind) isFelt() bool { return k >= playsSound && k <= changesInterface }
func (k kind) lasts() bool  { return k >= changesLook && k <= changesMovement }

var engineKinds = map[reference.EffectKind]kind{
	reference.EffectSound: playsSound, reference.EffectParticles: playsParticles, reference.EffectAnimation: playsAnimation,
	reference.EffectMaterial: changesLook, reference.EffectMesh: changesLook, reference.EffectVisibility: changesLook,
	reference.EffectCollision: changesCollision, reference.EffectInterface: changesInterface,
	reference.EffectShared: changesShared, reference.EffectEnding: changesShared,
}

var replicationCalls = []reference.CallEffect{
	reference.Flushes, reference.SetsDormancy, reference.MarksItem, reference.MarksArray, reference.AddsSubobject, reference.RemovesSubobject,
}

// deed is one thing that some machines do.
type deed struct {
	kind  kind
	name  string
	instr *ir.Instr
	frame *frame
	on    reference.Machines
	holding
	leadsTo *step
	// Of an RPC: its object is never sent, or may be one that the calling client has spawned; its callers are its addressees.
	unrouted, spawned, selfAddressed bool
}

// way yields a deed's instruction, and then each call that leads to it, with the frame that it is in.
func (d *deed) way(yield func(*frame, *ir.Instr) bool) {
	for n, f := d.instr, d.frame; f != nil; n, f = f.call, f.caller {
		if !yield(f, n) {
			return
		}
	}
}

// guards yields the outcomes on the way to a deed.
func (d *deed) guards(yield func(*frame, ir.Edge) bool) {
	for f, n := range d.way {
		for e := range n.Guards() {
			if !yield(f, e) {
				return
			}
		}
	}
}

func (s *survey) note(f *frame, n *ir.Instr, on reference.Machines, k kind, name string) *deed {
	st := f.step
	i := slices.IndexFunc(st.deeds, func(d *deed) bool { return d.instr == n && d.frame == f && d.kind == k && d.name == name })
	if i < 0 {
		i, st.deeds = len(st.deeds), append(st.deeds, &deed{kind: k, name: name, instr: n, frame: f})
		f.deeds = append(f.deeds, st.deeds[i])
	}
	st.deeds[i].on |= on
	return st.deeds[i]
}

func (s *survey) perform(f *frame, n *ir.Instr, on reference.Machines) {
	switch {
	case n.Op == ir.OpUnknown:
		s.note(f, n, on, unread, "part of "+n.Function().Symbol())
	case n.Op == ir.OpClosure:
		s.leave(f, n, on)
	case n.Op == ir.OpStore:
		s.store(f, n, on)
	case n.Op == ir.OpMark && n.Call.Property != nil:
		s.note(f, n, on, marksDirty, n.Call.Property.Name)
	case n.Op != ir.OpCall:
	case n.RPC() != nil && f.receiverOf(n).RunsRPCsInPlace():
		s.note(f, n, on, staysLocal, n.RPC().Declaration.Name).holder = f.receiverOf(n)
		if body := s.p.Body(n.RPC().Declaration.Implementation(f.receiverOf(n))); body != nil {
			s.enter(f, n, body.Entry(), on)
		}
	case n.RPC() != nil:
		s.send(f, n, on)
	case n.Effect() == reference.Invokes:
		s.broadcast(f, n, on)
	case attributeSetBy(n) != nil:
		s.change(f, n, on, holding{f.receiverOf(n), attributeSetBy(n)})
	case n.Callee().Reflection().Has("BlueprintImplementableEvent", "BlueprintNativeEvent") &&
		!strings.HasSuffix(n.Call.Name, sym.ImplementationSuffix):
		if hasBody := s.call(f, n, on); !hasBody || n.Call.Discarded {
			s.note(f, n, on, callsBlueprint, n.Callee().Name)
		}
	case n.Callee().RPC() != nil && !n.Call.Qualified:
		s.note(f, n, on, bypasses, n.Callee().Name)
		s.call(f, n, on)
	case s.doubtReflectedOverrides(f, n, on):
		s.glimpse(f, on, program.Targets(n)...)
	case s.call(f, n, on):
	case callsInterface(n):
		s.callInterface(f, n, on)
	case n.Callee() == nil:
		s.callEngine(f, n, on)
		s.doubtNamesake(f, n, on)
	case !n.Callee().Const && (n.Call.Discarded || n.Callee().HasThis()):
		s.note(f, n, on, unread, "the body of "+n.Callee().Symbol())
	}
}

// attributeSetBy returns the attribute that a call changes through a setter which the ability system's macros define, or nil.
func attributeSetBy(n *ir.Instr) *sym.Field {
	name, isSetter := strings.CutPrefix(n.Call.Name, "Set")
	if !isSetter || n.Callee() != nil && !n.Callee().Generated() {
		return nil
	}
	if field := n.Call.Class.Field(name); field != nil && field.IsAttribute() {
		return field
	}
	return nil
}

func (s *survey) callEngine(f *frame, n *ir.Instr, on reference.Machines) {
	name := n.Call.Name
	k, listed := engineKinds[effect.Engine(n).Kind]
	onLocalValue := n.Receiver() != nil && n.Receiver().Object().Local() != nil && !n.Call.Class.IsObject()
	isTaken := func(d *deed) bool { return d.instr.Op == ir.OpClosure && d.instr.Closure.Taker == n }
	isLeftUntold := f.depth == 0 && n.Call.Discarded && !slices.ContainsFunc(f.deeds, isTaken)
	switch work := effect.Of(s.p).At(n); {
	case onLocalValue:
		if n.Receiver().Object().Local().Type.IsDelegate() && isLeftUntold { // it decides what the delegate runs
			s.note(f, n, on, unsorted, name)
		}
	case s.hasPassage(f, n):
		s.note(f, n, on, drivesEngine, name)
	case reference.LookupMacro(name) != nil && n.Call.Discarded:
		s.note(f, n, on, callsKnown, name)
	case name == strings.ToUpper(name): // another macro
	case name == n.Function().Name && n.Call.Qualified:
		if f.depth == 0 || n.Call.Discarded {
			s.note(f, n, on, callsKnown, "the engine's own "+name)
		}
	case slices.Contains(replicationCalls, n.Effect()):
		s.note(f, n, on, callsKnown, name)
	case n.Effect() == reference.SpawnsActor:
		s.note(f, n, on, changesShared, name)
	case listed:
		s.note(f, n, on, k, name)
	case work.Has(effect.Interface):
		s.note(f, n, on, changesInterface, name)
	case len(reference.LookupCall(name).Writes) > 0 && (f.depth > 0 || !n.Call.Discarded): // a query that answers through its arguments
	case n.Receiver() == nil && f.depth > 1 && !isGivenObject(n), name == ir.Invoke && !n.Receiver().LastField().Type().IsCode():
	case work.Has(effect.Unknown) && n.Effect() == reference.NoEffect && len(reference.LookupCall(name).Writes) == 0, n.Effect() == reference.Destroys:
		s.note(f, n, on, callsEngine, name)
	case isLeftUntold:
		s.note(f, n, on, unsorted, name)
	}
}

// isGivenObject reports whether a call is handed an object, without which a free function can do little to a game.
func isGivenObject(n *ir.Instr) bool {
	for i, arg := range n.Args {
		if n.ArgType(i).IsPointer() || arg.Is(ir.OpAddr) || arg.Is(ir.OpCall) && !n.ArgType(i).Class.InProject() {
			return true
		}
	}
	return n.Call.Class.IsObject()
}

func (s *survey) store(f *frame, n *ir.Instr, on reference.Machines) {
	if setting := effect.MovementSetting(n); setting != "" {
		s.note(f, n, on, changesMovement, setting)
		return
	} else if n.Path.Is(ir.Field) && !n.Path.Field.InProject() && slices.Contains(reference.AboutMovement().Turning, n.Path.Name) &&
		f.ownerOf(n).Is("APawn", "UCharacterMovementComponent") {
		s.note(f, n, on, changesMovement, n.Path.Name)
		return
	}
	for _, path := range s.p.Resolve(n.Path) {
		if h, unsent := s.holdingOf(f, path), s.unsentPart(f, path); h.field.Replicated() && unsent != nil {
			s.note(f, n, on, setsMember, unsent.Field.Name).holding = holding{unsent.Field.Class, unsent.Field}
		} else if h.field != nil {
			if n.Class.Derives(h.holder) {
				h.holder = n.Class
			}
			s.change(f, n, on, h)
		} else if member := path.Member(); member != nil && f.step.callback != "" && f.depth == 0 {
			s.note(f, n, on, setsMember, member.Name).holding = holding{member.Class, member}
		} else if path.Is(ir.Field) && path.Object().Local() == nil && (path.Field == nil || !path.RootIs(ir.This)) {
			s.note(f, n, on, setsUnknown, path.Name) // a member that is not known, or a global's
		} else if variable := path.Object().Local(); f.depth == 0 && (variable == nil || variable.Type.Ref) {
			s.note(f, n, on, unsorted, path.Name)
		}
	}
}

// ownerOf returns the class of the object whose member a store changes, or nil.
func (f *frame) ownerOf(store *ir.Instr) *sym.Class {
	if store.Path.Parent.IsThis() {
		return f.class
	}
	return store.Class
}

// unsentPart returns the member of a struct that keeps a place from being sent, also if a caller has passed the place in, or nil.
func (s *survey) unsentPart(f *frame, path *ir.Path) *ir.Path {
	if part := path.Find(s.isLeftOutOfStruct); part != nil || f.call.Callee() == nil {
		return part
	}
	if _, property := path.Property(); property == nil {
		if outer := s.p.Place(program.ToCaller(f.call, path)); outer != nil {
			return s.unsentPart(f.caller, outer)
		}
	}
	return nil
}

// isLeftOutOfStruct reports whether a field is a struct's, and is not sent with it.
func (s *survey) isLeftOutOfStruct(f *sym.Field) bool {
	return f.InProject() && !f.Class.IsObject() && !access.Of(s.p).IsSent([]*ir.Path{{Field: f}})
}

func (s *survey) change(f *frame, n *ir.Instr, on reference.Machines, h holding) {
	switch field := h.field; {
	case field.Replicated():
		d := s.note(f, n, on, setsReplicated, field.Name)
		d.holding = h
		s.notify(d)
	case field.InProject():
		s.note(f, n, on, setsMember, field.Name).holding = h
	case field.Property != nil:
		s.note(f, n, on, setsEngines, field.Name)
	default:
		s.note(f, n, on, setsUnknown, field.Name)
	}
}

// holdingOf returns the member of an object that a path is stored in. A struct's method or a reference parameter leaves that to
// the callers.
func (s *survey) holdingOf(f *frame, path *ir.Path) holding {
	at := path.Find(func(field *sym.Field) bool { return field.Class.IsObject() })
	if _, property := path.Property(); property != nil {
		at = path.In(property)
	}
	if field := at.LastField(); field != nil {
		if at.Parent.IsThis() && f.class.Derives(field.Class) {
			return holding{f.class, field}
		}
		return holding{field.Class, field}
	}
	object := path.Object()
	variable := object.Local()
	if variable != nil && !variable.Type.Ref {
		return holding{}
	}
	if f.call != nil && f.call.Callee() != nil {
		if outer := s.p.Place(program.ToCaller(f.call, path)); outer != nil {
			return s.holdingOf(f.caller, outer)
		}
	}
	items := path.Find(func(field *sym.Field) bool {
		return field.Class.IsFastArray() && field.Class.FastArray().Items == field
	})
	if items != nil {
		for _, holder := range items.Field.Class.FastArray().Holders() {
			return holding{holder.Class, holder}
		}
	}
	return holding{}
}

// isAudioEvent reports whether a sound is an audio plugin's event, whose work is set in that plugin's editor.
func isAudioEvent(d *deed) bool {
	known := effect.Engine(d.instr)
	return len(known.Plugin) > 0 && known.Adds
}
