package replay

import (
	"fmt"
	"maps"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

var objectEffects = map[reference.CallEffect]effectKind{
	reference.ForcesCompare: forcesCompare, reference.Flushes: flushes, reference.SetsDormancy: setsDormancy,
	reference.AddsSubobject: listsSubobject, reference.RemovesSubobject: unlistsSubobject,
	reference.DestroysSubobject: destroysSubobject, reference.TearsOffSubobject: tearsOffSubobject,
}

var dormancies = map[string]sim.Dormancy{"DORM_DormantAll": sim.DormantAll, "DORM_Initial": sim.DormantInitial}

// call performs a call. The waypoints beyond it, if any, lie in its callee.
func (w *walk) call(f *frame, n *ir.Instr, isWaypoint bool, beyond []*ir.Instr) {
	delete(f.returned, n)
	f.values[n.ID] = f.result(n)
	if marked, marks := w.foreignMark(n); marks {
		w.effects = append(w.effects, effect{kind: marksProperty, instr: n, marked: marked})
	}
	switch kind, onObject := objectEffects[n.Effect()]; {
	case onObject:
		w.objectEffect(f, n, kind)
	case n.Effect() == reference.MarksItem || n.Effect() == reference.MarksArray:
		w.markFastArray(f, n)
	case n.RPC() != nil:
		w.send(f, n, beyond)
	case len(beyond) > 0:
		w.effects = append(w.effects, effect{instr: n})
		w.enter(f, n, beyond[0].Func(), f.place(n.Receiver()), beyond)
	case n.Effect() == reference.Invokes:
		w.invoke(f, n)
	case len(n.DerivedCallees()) > 0:
		w.callDerived(f, n)
	case n.Callee() == nil:
		if w.bind(f, n); w.watchesLocals() {
			w.localEffect(f, n)
		}
	case w.explores && n.Callee().Reflection().Has("BlueprintImplementableEvent") && len(program.Targets(n)) == 0:
		w.doubt(fmt.Sprintf("The Blueprint event %s, called at %s, is left out.", n.Call.Name, n.Span().Brief()))
	default:
		if callee := w.dispatch(f, n); callee != nil && (isWaypoint || w.isWorthFollowing(f, n, callee)) {
			if isWaypoint {
				w.effects = append(w.effects, effect{instr: n})
			}
			w.doubtTarget(f, n, callee)
			w.enter(f, n, w.program.Body(callee), f.place(n.Receiver()), nil)
		}
	}
}

func (w *walk) objectEffect(f *frame, n *ir.Instr, kind effectKind) {
	e := effect{kind: kind, instr: n, slot: slot{object: objectAt(f.place(n.Receiver()), n.Call.Class)}}
	first := reference.SubobjectArgument(n.Call.Name)
	if first > 0 { // the actor's form names the component first
		e.object = f.objectIn(n, 0)
	}
	switch {
	case kind == setsDormancy:
		e.dormancy = dormancies[f.value(n.Arg(first)).Constant()]
	case kind >= listsSubobject:
		if e.subobject = f.objectIn(n, first); e.subobject.key == nil {
			return // a null pointer
		}
		e.condition, _ = reference.ParseCondition(f.value(n.Arg(first + 1)).Constant())
	}
	w.effects = append(w.effects, e)
}

// objectIn returns the object that an operand points to.
func (f *frame) objectIn(n *ir.Instr, i int) object {
	o := objectAt(f.value(n.Arg(i)).Target(), n.ArgType(i).Object())
	o.name = spell(n, i)
	return o
}

// dispatch returns the body that a call runs: the override of the class under test, or else the one that it names.
func (w *walk) dispatch(f *frame, n *ir.Instr) *sym.Function {
	targets := program.Targets(n)
	if len(targets) == 0 {
		return nil
	}
	chosen := targets[0]
	for _, target := range targets[1:] {
		if f.place(n.Receiver()).IsThis() && w.class.Derives(target.Class) && target.Class.Derives(chosen.Class) {
			chosen = target
		}
	}
	return chosen
}

// doubtTarget owns up to a body that is one of several which a call may run. The account of a method does that for its runs.
func (w *walk) doubtTarget(f *frame, n *ir.Instr, callee *sym.Function) {
	replaces := func(other *sym.Function) bool { return other.Class != callee.Class && w.relevance().matters(other) }
	switch {
	case w.explores:
	case n.Call.Guessed && w.relevance().matters(callee):
		w.doubt(fmt.Sprintf("The call of %s at %s runs the overload at %s, and not another.", n.Call.Name, n.Span().Brief(), callee.Span().Brief()))
	case !f.place(n.Receiver()).IsThis() && slices.ContainsFunc(program.Targets(n), replaces):
		w.doubt(fmt.Sprintf("The call at %s runs %s, and not an override.", n.Span().Brief(), callee.Symbol()))
	}
}

// callDerived runs the method that a template calls on the class which derives from it.
func (w *walk) callDerived(f *frame, n *ir.Instr) {
	self, class := f.place(n.Receiver()), w.class
	if !self.IsThis() {
		class = self.LastField().Type().Class
	}
	for _, callee := range n.DerivedCallees() {
		if class.Derives(callee.Class) {
			w.enter(f, n, w.program.Body(callee), self, nil)
			return
		}
	}
	w.doubt(fmt.Sprintf("The call of %s at %s, on an object of unknown class, does nothing.", n.Call.Name, n.Span().Brief()))
}

// isWorthFollowing reports whether a callee can bear on the run, or tell something for free.
func (w *walk) isWorthFollowing(f *frame, n *ir.Instr, callee *sym.Function) bool {
	if w.isGivenState(f, n) {
		return true
	}
	if w.watchesLocals() && !f.staysWithObject(n) {
		return false
	}
	result := callee.Result()
	handsOutPart := result.Writable() && !result.Object().IsObject()
	return handsOutPart || w.relevance().matters(callee) || !w.hasBranches(callee) || setsFlag(w.program.Body(callee))
}

// staysWithObject is the function of that name, once pointers are followed.
func (f *frame) staysWithObject(n *ir.Instr) bool {
	return f.place(n.Receiver()).RootIs(ir.This) || staysWithObject(n)
}

// isGivenState reports whether a call is handed replicated state, which it may change without naming it.
func (w *walk) isGivenState(f *frame, n *ir.Instr) bool {
	inState := func(p *place) bool {
		_, property := p.Property()
		return property != nil || p.Find(isItems) != nil
	}
	for i, param := range n.Callee().Params() {
		if param.Type.Writable() && (inState(f.place(n.Call.Ref(i))) || inState(f.value(n.Arg(i)).Target())) {
			return true
		}
	}
	return !n.Callee().Const && inState(f.place(n.Receiver()))
}

func (w *walk) enter(caller *frame, n *ir.Instr, body *ir.Func, self *place, waypoints []*ir.Instr) {
	switch name := body.Function.Symbol; {
	case !body.Understood():
		w.doubt(name() + ", which was not understood, is left out.")
		return
	case len(waypoints) == 0 && w.isActive(body.Entry()):
		if w.relevance().matters(body.Function) {
			w.doubt(fmt.Sprintf("The call of %s at %s, which is recursive, is left out.", name(), n.Span().Brief()))
		}
		return
	case n.Effect() == reference.Invokes && len(waypoints) > 0:
		self = self.Object() // the delegate's holder
	}
	callee := w.newFrame(caller.memory, body, self)
	callee.waypoints = waypoints
	callee.pass(caller, n, body.Params)
	exit := w.run(callee, body.Entry())
	if exit == nil {
		return
	}
	result := &left{value: callee.value(exit.Arg(0)), referent: callee.place(exit.Path), outs: callee.outs(n, body.Params)}
	if caller.returned[n] = result; result.value != nil {
		caller.values[n.ID] = result.value
	}
}

// remoteCall is an RPC as a call, a timer or a delegate sends it.
type remoteCall struct {
	rpc   *sym.RPC
	self  *place
	class *sym.Class
	body  *sym.Function // or nil
}

func (w *walk) send(f *frame, n *ir.Instr, beyond []*ir.Instr) {
	w.route(f, n, remoteCall{rpc: n.RPC(), self: f.place(n.Receiver()), class: n.Call.Class, body: program.Remote(n)}, beyond)
}

// route calls an RPC. The model delivers it; the walk prepares what its body does here and at the other end.
func (w *walk) route(f *frame, n *ir.Instr, call remoteCall, beyond []*ir.Instr) {
	rpc, onServer, self := call.rpc, w.machine&reference.Servers != 0, call.self
	at, target := len(w.effects), call.body
	w.effects = append(w.effects, effect{kind: callsRPC, instr: n, rpc: rpc, slot: slot{object: objectAt(self, call.class)}})
	if target == nil || len(beyond) == 0 && !w.relevance().matters(target) {
		return
	}
	body, destination := w.program.Body(target), w.destination(rpc)
	multicast := onServer && rpc.Direction == sym.Multicast
	runsHere := rpc.Direction == sym.Multicast || onServer == (rpc.Direction == sym.ToServer) && rpc.Direction != sym.Remote
	there := newMemory(w.terms, destination)
	if multicast {
		there = f.clone() // clients start from the server's state
	}
	if multicast && w.explores && w.serverTook == nil {
		w.serverTook = map[*ir.Instr]bool{}
		defer func() { w.serverTook = nil }()
	}
	if runsHere {
		w.enter(f, n, body, self, beyond)
	}
	if multicast {
		there.facts = f.facts.clone() // and its tests come out for them as they do for it
	}
	if (multicast || !runsHere) && !w.isActive(body.Entry()) && body.Understood() && !w.lost {
		w.receive(at, there, body, func(m *memory) *frame {
			callee := w.newFrame(m, body, self)
			callee.pass(f, n, body.Params)
			return callee
		})
	}
}

const testsAlike = "A multicast's tests come out on each client as they do on the server, apart from tests of the machine."

// broadcast runs the entry as the body of a multicast that the server has called.
func (w *walk) broadcast(f *frame) {
	there, made := f.clone(), maps.Clone(w.made)
	w.serverTook = map[*ir.Instr]bool{}
	w.effects = []effect{{kind: callsRPC, rpc: w.broadcasts, slot: slot{object: objectAt(w.this(), w.class)}}}
	if w.run(f, w.entry); w.lost {
		return
	}
	w.assumptions.add(testsAlike)
	there.facts = f.facts.clone()
	made, w.made = w.made, made // so that each call yields what it did on the server
	w.receive(0, there, w.entry.Func, func(m *memory) *frame { return w.newFrame(m, w.entry.Func, w.this()) })
	w.made = made
}

// receive works out what the RPC at an index of the effects does where it arrives. A multicast that tests ownership
// is walked again for the owning client.
func (w *walk) receive(at int, there *memory, body *ir.Func, frameIn func(*memory) *frame) {
	destination := w.destination(w.effects[at].rpc)
	if destination != reference.OtherClient {
		remote := w.elsewhere(frameIn(there), body, destination)
		w.effects[at].remote = remote
		return
	}
	there.await(w.effects[:at])
	owner, made, tests := there.clone(), maps.Clone(w.made), w.ownershipTests
	remote := w.elsewhere(frameIn(there), body, destination)
	w.effects[at].remote = remote
	switch {
	case w.lost || w.unowned || w.ownershipTests == tests:
	case w.serverControls:
		w.assumptions.add("The server controls the object itself, so every client fails a multicast's tests of ownership.")
	default:
		owner.facts = there.facts.clone() // other tests come out alike on all clients
		made, w.made = w.made, made
		onOwner := w.elsewhere(frameIn(owner), body, reference.OwningClient)
		w.effects[at].onOwner = &onOwner
		for n, count := range made {
			w.made[n] = max(w.made[n], count)
		}
	}
}

func (w *walk) destination(rpc *sym.RPC) reference.Machines {
	switch {
	case w.machine&reference.Servers == 0:
		return w.among(reference.Servers)[0]
	case rpc.Direction == sym.Multicast:
		return reference.OtherClient
	}
	return reference.OwningClient
}

// elsewhere returns what a function does on another machine.
func (w *walk) elsewhere(f *frame, body *ir.Func, destination reference.Machines) []effect {
	machine, effects, remote, active := w.machine, w.effects, w.remote, w.active
	defer func() { w.machine, w.effects, w.remote, w.active = machine, effects, remote, active }()
	// A function that forwards itself to another machine does not recurse. Only RPCs that send each other do.
	w.active = slices.DeleteFunc(slices.Clone(active), func(entry *ir.Block) bool { return entry.Func.Function.RPC() == nil })
	w.machine, w.effects, w.remote = destination, nil, true
	pending := len(w.deferred)
	w.run(f, body.Entry())
	return link(w.runTimers(f.memory, pending), &w.assumptions)
}
