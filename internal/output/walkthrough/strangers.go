package walkthrough

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/reference"
)

// "The owning client" is that of the method's object. Any client may own a stranger: an actor that the method is given,
// another pawn that a pawn points to, or one that is found in the world or in a list.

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

// isFound reports whether a value is of an object that the code has looked up, and did not reach from its own or from a parameter.
func isFound(v *ir.Instr, depth int) bool {
	const deepest = 8
	switch v = machines.Origin(v); {
	case v == nil || depth == deepest:
		return false
	case v.Op == ir.OpCall && v.Receiver() != nil:
		return v.Call.Class.Is("UWorld", "UGameInstance", "UEngine") || isFoundAt(v.Receiver(), depth+1) ||
			v.Callee() == nil && v.Receiver().LastField().Type().IsContainer()
	case v.Op == ir.OpCall && v.Call.Class.Is("UGameplayStatics"):
		return true
	case v.Path != nil:
		return isFoundAt(v.Path, depth+1)
	}
	return slices.ContainsFunc(v.Args, func(arg *ir.Instr) bool { return isFound(arg, depth+1) })
}

func isFoundAt(path *ir.Path, depth int) bool {
	for at := path; at != nil; at = at.Parent {
		if at.Is(ir.Element) {
			return true
		}
	}
	if variable := path.RootVar(); variable != nil { // such as an iterator or a hit
		return variable.Param < 0
	}
	return isFound(path.RootValue(), depth)
}

// isLocalPlayers reports whether a call is made on a player controller that has been looked up. See assume.FoundController.
func isLocalPlayers(call *ir.Instr) bool {
	if !call.Is(ir.OpCall) || !isFoundAt(call.Receiver(), 0) {
		return false
	}
	root := call.Receiver().RootValue()
	return call.Call.Class.Is("APlayerController") || call.Called() == reference.Authority().Players.LocalController ||
		root != nil && root.DependsOn(func(v *ir.Instr) bool { return v.Is(ir.OpCall) && v.Type().Object().Is("APlayerController") })
}

// callsStranger reports whether a call is made on a stranger.
func (f *frame) callsStranger(call *ir.Instr) bool {
	object := call.Receiver()
	return f.stranger && object.RootIs(ir.This) || f.leadsToStranger(object) || f.isStranger(object.RootValue()) ||
		call.Call.Class.Is("AActor", "UActorComponent") && isFoundAt(object, 0) && !isLocalPlayers(call)
}

// ownerTests returns the outcomes before a block that tell the clients apart, if none of them is about the frame's own object.
func (s *survey) ownerTests(f *frame, b *ir.Block) (tests []ir.Edge) {
	if !isOneKindOfClient(s.who.MeantFor(b)) {
		return nil
	}
	for e := range b.Guards() {
		if !isOneKindOfClient(s.who.Admits(e)) {
			continue
		}
		if !f.stranger && !f.isStranger(e.Cond()) && !isFound(e.Cond(), 0) {
			return nil
		}
		tests = append(tests, e)
	}
	return tests
}

// picksByStranger reports whether the tests before a block tell clients apart by who owns a stranger.
func (s *survey) picksByStranger(f *frame, b *ir.Block) bool {
	return slices.ContainsFunc(s.ownerTests(f, b), func(e ir.Edge) bool { return !isLocalPlayers(machines.Origin(e.Cond())) })
}

func isOneKindOfClient(on reference.Machines) bool {
	return on&reference.Clients == reference.OwningClient || on&reference.Clients == reference.OtherClient
}

// admitted returns the machines that a frame's tests let into a block.
func (s *survey) admitted(f *frame, b *ir.Block) reference.Machines {
	if s.picksByStranger(f, b) || len(s.ownerTests(f, b)) > 0 && s.who.MeantFor(b)&reference.OwningClient != 0 {
		return s.who.MeantFor(b) | reference.Clients
	}
	return f.widen(s.who.MeantFor(b))
}

// isForStrangers reports whether only a stranger's owner gets to a statement of a frame, or only the others.
func (s *survey) isForStrangers(f *frame, n *ir.Instr) bool {
	isNews := f.stranger && !f.caller.stranger && !s.picksByStranger(f.caller, f.call.Block)
	return s.picksByStranger(f, n.Block) || isNews && isOneKindOfClient(s.who.Presence(n.Function()))
}

// ownerNotes says what the steps mean by an owner, where that may not be what a reader takes it for.
func (s *survey) ownerNotes() (sentences names) {
	if slices.ContainsFunc(s.told(), s.followsAnotherOwner) {
		sentences.addf(`In another object's code, "owner" means that object's, who need not be the owner of the %s.`, s.class.Name)
	}
	if slices.ContainsFunc(s.told(), s.supposesPlayer) {
		sentences.addf("The steps take a pawn to be a player's. For one that an AI controls, %s() is true on the server, and on no client.",
			reference.Authority().Players.LocalPawn)
	}
	return sentences
}

// supposesPlayer reports whether a deed is behind a test of local control that a dedicated server gets to. See assume.PlayersPawn.
func (s *survey) supposesPlayer(d *deed) bool {
	for f, e := range d.guards {
		if machines.Origin(e.Cond()).Called() == reference.Authority().Players.LocalPawn && f.on&reference.DedicatedServer != 0 {
			return true
		}
	}
	return false
}

// followsAnotherOwner reports whether a deed is kept to some clients by who owns an actor of another class than the method's.
func (s *survey) followsAnotherOwner(d *deed) bool {
	clients, class := d.on&reference.Clients, d.frame.class
	unrelated := class.IsObject() && !class.Related(s.class)
	return unrelated && clients != 0 && clients != d.frame.on&reference.Clients
}
