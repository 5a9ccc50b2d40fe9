package walkthrough

import (
	"cmp"
	"maps"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/reference"
)

// send follows an RPC to the machines that run its body.
func (s *survey) send(f *frame, n *ir.Instr, on reference.Machines) {
	rpc, class := cmp.Or(n.RPC(), n.BoundRPC()), f.receiverOf(n)
	d := s.note(f, n, on, sends, rpc.Declaration.Name)
	d.holder, d.unrouted = class, isUnrouted(s.p, class)
	if rpc.Direction == sym.ToServer && on&reference.Clients != 0 {
		d.spawned = s.clientsSpawn(class) != nil
	}
	forPlayer := f.step.wanted == reference.Players || s.who.Passes(n) == reference.Players
	d.selfAddressed = rpc.Direction == sym.ToClient && d.isOnOwnObject() && forPlayer
	body := s.p.Body(rpc.Declaration.Implementation(class))
	if body == nil {
		s.note(f, n, on, unread, "the body of "+d.name)
		return
	}
	there := d.destination()
	if rpc.Direction == sym.ToClient && there&reference.OwningClient != 0 && s.isForRemotePlayer(d) {
		there &^= reference.ListenHost
	}
	if s.isOwnersAlone(class) {
		there &^= reference.OtherClient
	}
	if there == 0 {
		if rpc.Direction != sym.ToServer && n.Op == ir.OpClosure {
			s.runLater(d, byTimer, body.Entry())
		} else if rpc.Direction != sym.ToServer {
			s.enter(f, n, body.Entry(), on)
		}
		return
	}
	crosses := there&^reference.Servers != 0 || d.on&reference.Clients != 0
	if crosses && (f.step.hops > mostHops+1 || f.step.trigger == byNotify) {
		s.unfollowed.add(d.name)
		return
	}
	d.leadsTo = s.stepFor(byRPC, body.Entry(), d, class, there)
	if d.leadsTo.crosses = d.leadsTo.crosses || crosses; !crosses {
		d.leadsTo.hops = min(d.leadsTo.hops, f.step.hops)
	}
	d.leadsTo.rpc, d.leadsTo.root.own = rpc, d.isOnOwnObject()
	s.handOver(d)
	if rpc.Direction == sym.ToClient && !d.isOnOwnObject() && crosses && d.leadsTo.trigger == byRPC {
		d.leadsTo.addressee = d.name
	}
}

// destination returns the machines that run an RPC because it is sent, or none if no caller can send it.
func (d *deed) destination() reference.Machines {
	servers, direction := d.on&reference.Servers, d.rpc().Direction
	switch {
	case d.selfAddressed:
		return 0
	case d.unrouted:
		return servers
	case direction == sym.ToServer && d.on&reference.Clients&^d.dropped() != 0:
		return reference.Servers
	case direction == sym.Remote && d.on&reference.Clients != 0:
		return reference.Servers | reference.OwningClient
	case direction == sym.ToServer || servers == 0:
		return servers
	case direction == sym.Multicast:
		return servers | reference.Clients&machines.PresenceOf(d.holder)
	case replay.IsUnowned(d.holder):
		return servers
	}
	return reference.OwningClient | servers&reference.ListenHost
}

// isUnrouted reports whether no RPC of a class crosses the network, because its instances are never sent.
func isUnrouted(p *program.Program, class *sym.Class) bool {
	return class.InProject() && checklist.Routes(p, class).Standing == checklist.Blocks
}

// dropped returns the clients whose call of a Server RPC goes nowhere.
func (d *deed) dropped() reference.Machines {
	switch {
	case d.rpc().Direction != sym.ToServer:
		return 0
	case d.unrouted || replay.IsUnowned(d.holder):
		return d.on & reference.Clients
	case d.isOnOwnObject():
		return d.on & reference.OtherClient
	}
	return 0
}

// needsOwnership reports whether clients other than the owner call a Server RPC on some other object, which they may not own.
func (d *deed) needsOwnership() bool {
	return d.rpc().Direction == sym.ToServer && d.on&reference.OtherClient != 0 && !d.frame.local && d.dropped() == 0 &&
		!d.holder.Is("APlayerController")
}

// mayBeOthers reports whether an RPC is called on another actor, of a kind that no player owns by nature.
func (d *deed) mayBeOthers() bool {
	return !d.isOnOwnObject() && d.holder.Is("AActor") && !d.holder.Is("APawn", "AController", "APlayerState")
}

func (d *deed) isOnOwnObject() bool { return d.frame.own && objectOf(d.instr).IsThis() }

// rpc returns the RPC that a deed calls, at once or by a timer, or nil.
func (d *deed) rpc() *sym.RPC { return cmp.Or(d.instr.RPC(), d.instr.BoundRPC()) }

// objectOf returns the receiver of a call, or the object that a closure binds its method to.
func objectOf(n *ir.Instr) *ir.Path {
	if n.Is(ir.OpClosure) {
		return n.BoundObject().Target()
	}
	return n.Receiver()
}

// leave follows a timer or a lambda. A method that is bound to an event has a story of its own.
func (s *survey) leave(f *frame, n *ir.Instr, on reference.Machines) {
	entry, why, kind := s.p.Code(n), byDelegate, binds
	if machines.Schedules(n) {
		why, kind = byTimer, schedules
	} else if n.Closure.Bound == nil && n.Closure.Taker.Callee() != nil {
		kind = passesLambda
	}
	hasStep := func(st *step) bool { return st.root.entry == entry && st.trigger == why }
	switch bound := n.Closure.Bound; {
	case n.Closure.Taker.Effect() == reference.Unbinds:
	case n.BoundRPC() != nil && why == byTimer:
		s.send(f, n, on)
	case bound != nil && (entry == nil || why == byDelegate):
		s.note(f, n, on, kind, bound.Name)
	case entry != nil && (f.step.isFar() || f.distance() > farthestAdvised) && !slices.ContainsFunc(s.steps, hasStep):
		name := "the lambda at " + n.Span().Brief()
		if bound != nil {
			name = bound.Name
		}
		if s.note(f, n, on, kind, name); why == byTimer {
			s.unfollowed.add(name)
		}
		s.skim(f, n, on)
	case entry != nil:
		s.runLater(s.note(f, n, on, kind, nameOf(entry)), why, entry)
	}
}

// runLater gives the code of a closure a step on the machines that make it.
func (s *survey) runLater(d *deed, why trigger, entry *ir.Block) {
	f, st := d.frame, s.stepFor(why, entry, d, entry.Func.Function.Class, d.on)
	if f.class.Derives(st.class) {
		st.class, st.root.class, st.root.own = f.class, f.class, f.own
	}
	d.leadsTo = st
}

// runners returns the machines that run a listener when some machines fire its delegate. An RPC is sent as by any call.
func (s *survey) runners(f *frame, binding *ir.Instr, firing reference.Machines) reference.Machines {
	rpc := binding.BoundRPC()
	if rpc == nil {
		return firing
	}
	call := &deed{instr: binding, frame: &frame{}, on: firing, holding: holding{holder: rpc.Declaration.Class}}
	if f.class.Derives(call.holder) {
		call.holder = f.class
	}
	if call.unrouted = isUnrouted(s.p, call.holder); rpc.Direction == sym.ToServer {
		return call.destination()
	}
	return call.destination() | firing&reference.Clients
}

// broadcast runs what the project's C++ binds to a delegate, on the machines that may have bound it.
func (s *survey) broadcast(f *frame, n *ir.Instr, on reference.Machines) {
	field := program.Invoked(n)
	if field == nil {
		if n.Call.Class.IsObject() || !n.Receiver().RootValue().Type().IsDelegate() && n.Receiver().RootValue().Is(ir.OpCall) {
			s.note(f, n, on, callsEngine, n.Call.Name) // an object's method of that name
		} else if variable := n.Receiver().Local(); variable != nil && variable.Param < 0 && len(variable.Stores) <= 1 && n.Call.Name != ir.Invoke {
			s.note(f, n, on, callsEngine, n.Call.Name) // what it holds is told where that is bound
		} else if n.Call.Name != ir.Invoke { // a lambda that a helper is given is told where it is made
			s.note(f, n, on, broadcasts, "a delegate in "+n.Function().Name)
		} else if f.depth == 0 && n.Call.Discarded {
			s.note(f, n, on, callsEngine, "a call through a pointer")
		}
		return
	}
	if n.Call.Name != ir.Invoke && field.InProject() && !n.Call.Discarded && !field.Type().IsDelegate() && len(s.p.Delegate(field).Closures) == 0 {
		s.note(f, n, on, callsEngine, n.Call.Name) // nothing shows that it is a delegate
		return
	}
	name := field.Name
	if !field.Class.IsObject() && f.class.IsObject() { // a record of one listener, whose name says little
		name = "an event of " + f.class.Name
	}
	d := s.note(f, n, on, broadcasts, name)
	if d.field = field; !field.InProject() {
		return
	}
	near, far := s.candidates(f, n, field)
	for _, made := range slices.Concat(near, far) {
		entry := s.p.Code(made)
		if entry == nil {
			continue
		}
		fn := entry.Func.Function
		eachHasOwn := s.who.Presence(fn)&reference.OtherClient == 0 || replay.IsUnowned(f.class)
		listener := &frame{local: eachHasOwn && !f.class.Derives(fn.Class) && !s.bindsOwnPlayer(made)}
		switch listening := s.runners(f, made, on&listener.widen(s.who.Reach(made).Possible&s.who.Presence(fn))); {
		case listening == 0:
		case f.step.isFar() && f.step.trigger != byNotify, slices.Contains(far, made):
			s.unfollowed.add(fn.Symbol())
			s.glimpse(f, listening, fn)
		default:
			st := s.stepFor(byListener, entry, d, fn.Class, listening)
			st.root.local = st.root.local || listener.local
			if st.trigger != byListener {
				continue
			}
			if !slices.Contains(st.bindings, made) {
				st.bindings = append(st.bindings, made)
			}
			if st.fields.add(field.Name); entry.Closure == nil {
				st.name = fn.Symbol()
			}
			if rpc := made.BoundRPC(); rpc != nil {
				st.name = rpc.Declaration.Symbol()
			}
		}
	}
}

// notify follows a change that the server makes to the clients that run its notify.
func (s *survey) notify(d *deed) {
	body := s.p.Body(d.field.Notify())
	if override := d.holder.Method(d.field.NotifyName()); override.HasBody() {
		body = s.p.Body(override)
	}
	if to := s.receivers(d); body != nil && to != 0 {
		d.leadsTo = s.stepFor(byNotify, body.Entry(), d, d.holder, to)
		d.leadsTo.fields.add(d.field.Name)
	}
	if array := d.field.Type().Class.FastArray(); array != nil && s.receivers(d) != 0 {
		for _, class := range []*sym.Class{d.field.Type().Class, array.Item()} {
			for _, name := range callbacksFor(d.instr, array) {
				if body := s.p.Body(class.Method(name)); body != nil {
					st := s.stepFor(byNotify, body.Entry(), d, class, s.receivers(d))
					st.fields.add(d.field.Name)
					st.name, st.callback = body.Function.Symbol(), name
				}
			}
		}
	}
}

// callbacks says what a client has received when it runs each callback of a fast array.
var callbacks = map[string]string{
	"PostReplicatedAdd": "a new item", "PostReplicatedChange": "a change to an item", "PreReplicatedRemove": "the removal of an item",
	"PostReplicatedReceive": "an update",
}

func callbacksFor(write *ir.Instr, array *sym.FastArray) []string {
	const always = "PostReplicatedReceive"
	adds := func(n *ir.Instr) bool { // on every path to the write
		guards := slices.Collect(write.Guards())
		return n.Op == ir.OpStore && n.How == ir.Add && n.Path.Is(ir.Field) && n.Path.Field == array.Items && n.Block.Loop == write.Block.Loop &&
			!slices.ContainsFunc(slices.Collect(n.Guards()), func(e ir.Edge) bool { return !slices.Contains(guards, e) })
	}
	switch whole := write.Path.LastField() == array.Items && write.Path.Is(ir.Field); {
	case !whole && slices.ContainsFunc(write.Func().Instrs[:write.ID], adds): // it fills the new item in
		return nil
	case !whole:
		return []string{"PostReplicatedChange", always}
	case write.How == ir.Add || write.How == ir.AddUnique:
		return []string{"PostReplicatedAdd", always}
	case write.How == ir.Remove || write.How == ir.Reset:
		return []string{"PreReplicatedRemove", always}
	}
	return slices.Sorted(maps.Keys(callbacks))
}
