package walkthrough

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

// audienceText is machinesText for a step. What is sent for a component gets only as far as its actor does.
func (s *survey) audienceText(st *step, on reference.Machines) string {
	if (st.isNotify() || st.isMulticast()) && on&reference.Clients == reference.Clients && s.isActorUnknown(st.class) {
		return s.machinesText(on) + " that has the component's actor"
	}
	return s.machinesText(on)
}

func (s *survey) heading(st *step) string {
	on, fields := s.audienceText(st, st.wanted), st.fields.either()
	if st.trigger == byCall && s.asked == reference.OtherClient {
		on = "one client that is not the owner"
	} else if s.needsHost(st) {
		on += " (" + s.hostsDoing() + ")"
	} else if st.addressee != "" {
		on = "the machine of the player that it is sent to"
	}
	switch {
	case st.trigger == byTimer && slices.ContainsFunc(st.causes, setsRepeatingTimer):
		return fmt.Sprintf("Later, and again until it is cancelled, %s runs on %s", st.name, on)
	case st.trigger == byDelegate && st.causes[0].kind == passesLambda:
		return fmt.Sprintf("Whenever %s calls it, at once or later, %s runs on %s", st.causes[0].instr.Closure.Taker.Called(), st.name, on)
	case st.trigger == byTimer:
		return fmt.Sprintf("Later, unless it is cancelled, %s runs on %s", st.name, on)
	case st.trigger == byDelegate:
		return fmt.Sprintf("If what holds it fires, %s runs on %s", st.name, on)
	case st.trigger == byListener && st.bindings[0].BoundRPC() != nil:
		return fmt.Sprintf("When these steps fire %s, the %s %s runs on %s, if the machine that fires it has bound that to the same object (at %s)",
			fields, rpcKinds[st.bindings[0].BoundRPC().Direction], st.name, on, st.bindingPlaces().list(3, "or"))
	case st.trigger == byListener:
		return fmt.Sprintf("When these steps fire %s, %s runs on %s, if it has been bound there to the same object (at %s)",
			fields, st.name, on, st.bindingPlaces().list(3, "or"))
	case st.callback != "":
		return fmt.Sprintf("If %s of %s arrives, %s runs on %s", callbacks[st.callback], fields, st.name, on)
	case st.isNotify() && s.isUnaskedMethod(st) && recipients(s.p, st.class, s.fn) != 0 && len(s.p.Callers(s.fn).Sites) > 0:
		return fmt.Sprintf("%s runs on %s when %s arrives, and on any machine that gets to a call of it%s", st.name,
			s.audienceText(st, recipients(s.p, st.class, s.fn)), fields, s.conditionProviso(st))
	case st.isNotify() && st.wanted&reference.Servers != 0:
		return fmt.Sprintf("%s runs on %s when code calls it", st.name, on)
	case st.isNotify():
		return fmt.Sprintf("When %s arrives%s, %s runs on %s%s", fields, s.notifyProviso(st), st.name, on, s.conditionProviso(st))
	case st.rpc != nil:
		return s.rpcHeading(st, on)
	case s.doubted == st.wanted && s.supposed:
		return fmt.Sprintf("Suppose that %s runs on %s%s", st.name, on, st.givens())
	case s.doubted != 0:
		return fmt.Sprintf("%s runs on whichever machine gets to a call of it%s. Tests of the machine allow %s, but other tests, "+
			"collision or assets may keep some out", st.name, st.givens(), on)
	case st.hasSeveralCallers():
		return fmt.Sprintf("%s runs on %s, each for itself when it gets to the call%s", st.name, on, st.givens())
	}
	return fmt.Sprintf("%s runs on %s%s", st.name, on, st.givens())
}

func (s *survey) rpcHeading(st *step, on string) string {
	heading := fmt.Sprintf("The %s %s runs on %s", rpcKinds[st.rpc.Direction], st.name, on+st.givens())
	if st.rpc.Direction == sym.ToServer && st.wanted&reference.Clients != 0 && s.asked == 0 {
		return fmt.Sprintf("The Server RPC %s runs on the server%s. A client runs it only by calling the _Implementation directly, which sends nothing",
			st.name, st.givens())
	}
	if st.rpc.Direction != sym.ToServer && st.wanted&reference.Clients == 0 {
		return heading + " alone: no client can receive it"
	}
	if s.mayStayOnServer(st) {
		heading += ", or on the server if no player owns the object"
	}
	if !st.rpc.Reliable && st.crosses && (st.isMulticast() || !replay.IsUnowned(st.class)) {
		heading += " (it is unreliable, so a call can be lost)"
	}
	if s.isUnaskedMethod(st) && isForClients(st.rpc) && s.clientsMayCall(st.rpc) {
		heading += ", if the server calls it. A client's call runs on that client alone, whoever owns the object"
		if places := s.clientsCalls(st.rpc); len(places) > 0 {
			heading += ", and replint sees no test of the machine that keeps clients from " + places.list(3, "or")
		}
	}
	if st.rpc.Direction == sym.ToServer && st.crosses && st.class.InProject() {
		heading += s.validation(st)
	}
	return heading
}

// isUnaskedMethod reports whether a step is the method itself, on machines that the user has not chosen.
func (s *survey) isUnaskedMethod(st *step) bool { return st.trigger == byCall && s.asked == 0 }

func isForClients(rpc *sym.RPC) bool {
	return rpc.Direction == sym.Multicast || rpc.Direction == sym.ToClient
}

// mayStayOnServer reports whether a step is a Client RPC of an object that is not known to have an owner.
func (s *survey) mayStayOnServer(st *step) bool {
	return st.rpc != nil && st.rpc.Direction == sym.ToClient && s.asked == 0 && st.class.InProject() && isOwnerInDoubt(checklist.Owned(s.p, st.class))
}

// setsRepeatingTimer goes by the only truth value of the call that is given a closure, or the delegate that holds it.
func setsRepeatingTimer(d *deed) bool {
	isTrue := func(arg *ir.Instr) bool { return d.frame.argument(arg).Constant() == "true" }
	repeats := func(set *ir.Instr) bool {
		return set.Called() == reference.AboutMachines().LoopingTimer && slices.ContainsFunc(set.Args, isTrue)
	}
	held := program.HeldIn(d.instr)
	return repeats(d.instr.Closure.Taker) || held != nil && d.instr.Reaches(func(n *ir.Instr) bool {
		return repeats(n) && slices.Contains(n.Call.Refs, held)
	}, nil)
}

func (st *step) isNotify() bool { return len(st.fields) > 0 && st.trigger != byListener }

// hasSeveralCallers reports whether a step is the method itself, and machines may run it independently of each other.
func (st *step) hasSeveralCallers() bool {
	players := st.wanted&^(reference.ListenHost|reference.OwningClient) == 0
	return st.trigger == byCall && st.rpc == nil && !st.isNotify() && st.wanted&reference.Clients != 0 && !players
}

func (s *survey) notifyProviso(st *step) string {
	if st.trigger == byCall || slices.ContainsFunc(s.all(setsReplicated), func(d *deed) bool { return d.leadsTo == st && s.sending(d).NotifyAlways }) {
		return ""
	}
	return " and differs from the client's own value"
}

// sometimes words the deliveries that depend on more than who owns the object.
var sometimes = map[netmap.Delivery]string{
	netmap.Initially: "only as the object first arrives", netmap.WithPhysics: "only while the actor replicates physics",
	netmap.IfAutonomous: "only if the actor is an autonomous proxy there", netmap.IfSimulated: "only if the actor is simulated there",
}

// conditionProviso says what else it takes for a notify's properties to be sent to the clients that may receive them.
func (s *survey) conditionProviso(st *step) (text string) {
	if fn := st.root.entry.Func.Function; fn.IsNotify() && len(notified(fn)) == 0 {
		return ". replint does not know which of them the engine sends that to"
	}
	for _, field := range notified(st.root.entry.Func.Function) {
		if !slices.Contains(st.fields, field.Name) {
			continue
		}
		sent := s.sendingOf(holding{st.class, field})
		switch owner, others := sometimes[sent.Audience.Owner], sometimes[sent.Audience.Others]; {
		case hasUnknownAudience(sent):
			text += ". The condition of " + field.Name + " is unknown, and may keep it from any or all of them"
		case others != "" && (owner == others || !sent.Audience.Owner.Receives()):
			text += fmt.Sprintf(". Under %s, %s is sent %s", sent.Condition, field.Name, others)
		case owner != "":
			text += fmt.Sprintf(". Under %s, the owning client is sent %s %s", sent.Condition, field.Name, owner)
		case others != "":
			text += fmt.Sprintf(". Under %s, the other clients are sent %s %s", sent.Condition, field.Name, others)
		}
		if active := s.whileActive(holding{st.class, field}); active != "" {
			text += ". " + field.Name + " is sent " + active
		}
	}
	return text
}
