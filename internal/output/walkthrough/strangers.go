package walkthrough

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/reference"
)

// "The owning client" is that of the method's object. Any client may own a stranger: an actor that the method is given, or
// another pawn that a pawn points to.

// isStranger reports whether a value of a frame comes from such an actor.
func (f *frame) isStranger(v *ir.Instr) bool {
	return v != nil && v.DependsOn(func(v *ir.Instr) bool {
		return v.Op != ir.OpConst && (f.leadsToStranger(v.Path) || f.leadsToStranger(v.Receiver()))
	})
}

func (f *frame) leadsToStranger(path *ir.Path) bool {
	for at := path; at != nil && path.RootIs(ir.This) && f.class.Is("APawn"); at = at.Parent {
		if at.LastField().InProject() && at.Field.Type().Single().Object().Is("APawn") {
			return true
		}
	}
	switch variable := path.RootVar(); {
	case variable == nil || variable.Param < 0:
		return false
	case f.call != nil:
		return f.caller.isStranger(f.call.Arg(variable.Param))
	default:
		return f.class.Is("AActor", "UActorComponent") && variable.Type.Object().Is("AActor")
	}
}

// callsStranger reports whether a call is made on a stranger.
func (f *frame) callsStranger(call *ir.Instr) bool {
	object := call.Receiver()
	return f.stranger && object.RootIs(ir.This) || f.leadsToStranger(object) || f.isStranger(object.RootValue())
}

// picksByStranger reports whether the tests before a block tell clients apart by who owns a stranger.
func (s *survey) picksByStranger(f *frame, b *ir.Block) bool {
	return isOneKindOfClient(s.meantFor(b)) && slices.ContainsFunc(slices.Collect(b.Guards()), func(e ir.Edge) bool {
		return isOneKindOfClient(s.who.Admits(e)) && (f.stranger || f.isStranger(e.Cond()))
	}) && !slices.ContainsFunc(slices.Collect(b.Guards()), func(e ir.Edge) bool {
		return isOneKindOfClient(s.who.Admits(e)) && !f.stranger && !f.isStranger(e.Cond())
	})
}

func isOneKindOfClient(on reference.Machines) bool {
	return on&reference.Clients == reference.OwningClient || on&reference.Clients == reference.OtherClient
}

// admitted returns the machines that a frame's tests let into a block.
func (s *survey) admitted(f *frame, b *ir.Block) reference.Machines {
	if s.picksByStranger(f, b) {
		return s.meantFor(b) | reference.Clients
	}
	return f.widen(s.meantFor(b))
}

// strangersProviso qualifies a deed that only a stranger's owner gets to, or only the others. Otherwise it is "".
func (s *survey) strangersProviso(d *deed) string {
	for f, n := range d.way {
		if s.picksByStranger(f, n.Block) || f.stranger && isOneKindOfClient(s.who.Presence(n.Function())) {
			return " [for some players only, by who owns the other actor]"
		}
	}
	return ""
}
