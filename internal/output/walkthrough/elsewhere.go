package walkthrough

import (
	"cmp"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/reference"
)

// The steps prove what the server sends. What a player ends up with also depends on other code, which this file looks for.

// plainWay returns the calls, nearest first, by which clients get to a function from one that the engine runs there and that fits.
// Each call is plain and admitted, and no constant on the way keeps clients from the next, or from the goal if there is one.
func (s *survey) plainWay(to *sym.Function, goal *ir.Instr, fits func(start *sym.Function) bool, admits func(call *ir.Instr) bool) []*ir.Instr {
	const longest = 4
	seen := map[*sym.Function]bool{to: true}
	for queue := [][]*ir.Instr{nil}; len(queue) > 0 && len(queue[0]) < longest; queue = queue[1:] {
		callee := to
		if way := queue[0]; way != nil {
			callee = way[len(way)-1].Function()
		}
		for _, site := range s.p.Callers(callee).Sites {
			way, caller := append(slices.Clip(queue[0]), site), site.Function()
			if seen[caller] || site.InClosure() || !replay.IsPlainCall(site, callee) || !admits(site) || replay.StopsShort(way[0], way[1:]) {
				continue
			} else if s.who.Start(caller).Machines&reference.Clients != 0 && fits(caller) && (goal == nil || !replay.StopsShort(goal, way)) {
				return way
			}
			seen[caller], queue = true, append(queue, way)
		}
	}
	return nil
}

func (s *survey) letsClientsIn(n *ir.Instr) bool {
	return s.who.Reach(n).Possible&s.who.MeantFor(n.Block)&reference.Clients != 0
}

// takesClients is letsClientsIn where no other test stands in the way, unless it is for null.
func (s *survey) takesClients(n *ir.Instr) bool { return s.letsClientsIn(n) && !s.isBehindTest(n) }

func anyStart(*sym.Function) bool { return true }

// startingWrite returns an assignment that a client's BeginPlay makes to a deed's property, after the first values have arrived and
// whatever they are, or nil.
func (s *survey) startingWrite(d *deed) *ir.Instr {
	isStart := func(fn *sym.Function) bool {
		return fn.Name == reference.Authority().AfterFirstValues && (fn.Class.Related(d.holder) || fn.Class.Is("AActor") && d.holder.Is("UActorComponent"))
	}
	uses := usage.Of(s.p)
	for _, w := range uses.Writes(d.field) {
		n, fn := w.Instr, w.Instr.Function()
		isOwn := n.Is(ir.OpStore) && n.How == ir.Assign && !n.InClosure() && n.Path.RootIs(ir.This) && fn.Class.Related(d.holder)
		if !isOwn || uses.IsForwarded(d.field, w) || w.Path.Find(s.isLeftOutOfStruct) != nil {
			continue
		}
		byEveryClient := s.takesClients(n) && s.who.MeantFor(n.Block)&reference.OtherClient != 0
		if byEveryClient && (isStart(fn) || s.plainWay(fn, n, isStart, s.takesClients) != nil) {
			return n
		}
	}
	return nil
}

var unregisters = []reference.CallEffect{reference.RemovesSubobject, reference.DestroysSubobject, reference.TearsOffSubobject}

// ending returns a statement with which the server, in the same step, may stop replicating the object of a change or an RPC, or nil.
// A subobject is sent by whatever holds it, so letting go of one counts too.
func (s *survey) ending(of *deed) *ir.Instr { return s.endingAmong(of, false) }

// tearOff is ending for a call that tears the actor off. That still sends what has changed, but only to the clients that have the actor.
func (s *survey) tearOff(of *deed) *ir.Instr { return s.endingAmong(of, true) }

func (s *survey) endingAmong(of *deed, tearOffs bool) *ir.Instr {
	isPart := of.holder.IsObject() && !of.holder.Is("AActor")
	for _, d := range of.frame.step.deeds {
		n, ends := d.instr, false
		tears := d.kind == drivesEngine && reference.LookupPassage(d.name) == reference.PassageTearOff
		switch object := n.Receiver(); {
		case d.on&of.on&reference.Servers == 0, tears != tearOffs:
		case n.Is(ir.OpStore) && d.field != nil && isPart && !of.holder.Is("UActorComponent"):
			held := d.field.Type().Single().Object()
			ends = held.InProject() && of.holder.Derives(held) && (n.How == ir.Remove || n.How == ir.Reset) && s.maySendFrom(d.field)
		case slices.Contains(unregisters, n.Effect()):
			i := reference.SubobjectArgument(n.Called())
			ends = n.Arg(i).Target().IsThis() && d.frame.class.Related(of.holder) || of.isOn(n.Arg(i).Target()) && of.precedes(d)
		case n.Effect() != reference.Destroys && !tears:
		case object.IsThis():
			isSame := d.frame.class.Related(of.holder) && d.frame.own == (of.frame.own && of.isOn(object))
			ends = isSame || isPart && of.frame.actor.Derives(d.frame.class)
		default: // a pointer that is destroyed first goes on to hold another object
			isItsActor := of.frame.own && d.frame.own && object.RootValue().Called() == reference.Authority().Ownership.Getter
			ends = of.isOn(object) && of.precedes(d) || isPart && isItsActor
		}
		if ends && (of.precedes(d) || d.precedes(of)) {
			return n
		}
	}
	return nil
}

// maySendFrom reports whether a member may be the list from which its subobjects are sent, and no mere cache of them.
func (s *survey) maySendFrom(list *sym.Field) bool {
	sends := func(n *ir.Instr) bool {
		return n.Effect() == reference.SendsSubobject || n.Effect() == reference.AddsSubobject
	}
	return list.Replicated() || slices.ContainsFunc(access.Of(s.p).Uses(list), func(use *ir.Instr) bool {
		return slices.ContainsFunc(use.Func().Instrs, sends)
	})
}

// isOn reports whether a deed, or a call that leads to it, is about an object.
func (d *deed) isOn(object *ir.Path) bool {
	for _, n := range d.way {
		if on := cmp.Or(n.Receiver(), n.Path.Object()); on != nil && (on == object || on.IsThis() && object.IsThis()) {
			return true
		}
	}
	return false
}

// precedes reports whether one run of a step can do a deed and then another.
func (d *deed) precedes(next *deed) bool {
	for f, x := range d.way {
		for g, y := range next.way {
			if f == g {
				return x == y || x.Reaches(func(n *ir.Instr) bool { return n == y }, nil)
			}
		}
	}
	return false
}

// survival words what a change or a call depends on for its object to be replicated still, or is "".
func (s *survey) survival(d *deed) string {
	if n := s.ending(d); n != nil {
		return "not if the object stops replicating first, as it may at " + n.Span().Brief()
	} else if usage.Of(s.p).OnlyInTeardown(s.fn) {
		return "unless it loses the object first"
	} else if d.holder.IsObject() && !d.holder.Is("AActor", "UActorComponent") && !d.field.IsAttribute() {
		return "only while something replicates that " + d.holder.Name + " to it"
	}
	return ""
}
