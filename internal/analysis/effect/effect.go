// Package effect works out what code does in the game, and so whether a machine that does not run it misses anything.
package effect

import (
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Set is the kinds of work that some code may do.
type Set uint16

// The kinds of work.
const (
	Presentation Set = 1 << iota // what players see and hear of the world
	Interface                    // one player's widgets and input mode
	Collision
	Movement   // a setting that a character's movement is simulated with
	LocalState // memory that outlasts the call and does not replicate
	Event      // runs whatever is bound to a delegate
	Shared     // reaches clients by itself when the server does it
	ToServer   // sends a Server RPC
	ToClients  // sends a multicast or a Client RPC
	Cumulative // shared work that counts double if it is done twice
	Unknown    // code that is out of sight or was not understood, or an engine call that the reference does not list
)

// Local is the work that a client misses unless it runs the code itself.
const Local = Presentation | Interface | Collision | Movement | LocalState | Event | Unknown

// Has reports whether the set holds any of some kinds.
func (s Set) Has(kinds Set) bool { return s&kinds != 0 }

// Only reports whether the set holds nothing but some kinds.
func (s Set) Only(kinds Set) bool { return s&^kinds == 0 }

// Analysis answers for one program.
type Analysis struct {
	p        *program.Program
	does     *dataflow.Solver[*sym.Function, Set]
	destroys func(*sym.Function) bool
}

// Of returns a program's analysis.
var Of = program.Analysis(func(p *program.Program) *Analysis {
	a := &Analysis{p: p, destroys: p.May(destroysItselfAtOnce, ownTargets)}
	a.does = dataflow.NewSolver(a.summarise)
	return a
})

// Does returns what a function may do on the machine that runs it, itself or through what it calls or binds, at any depth.
// A function without a body, or nil, does Unknown.
func (a *Analysis) Does(fn *sym.Function) Set { return a.does.Get(fn) }

func (a *Analysis) summarise(fn *sym.Function) (work Set) {
	f := a.p.Body(fn)
	if f == nil {
		return Unknown
	}
	for _, n := range f.Instrs {
		work |= a.At(n)
	}
	return work
}

// At is Does for one instruction.
func (a *Analysis) At(n *ir.Instr) (work Set) {
	switch rpc := n.RPC(); {
	case n.Op == ir.OpUnknown:
		return Unknown
	case n.Op == ir.OpStore:
		return a.ofStore(n)
	case rpc != nil && rpc.Direction == sym.ToServer:
		return ToServer
	case rpc != nil:
		return ToClients
	case n.Op == ir.OpCall && n.Callee() == nil:
		return ofEngineCall(n)
	}
	targets := program.LeadsTo(n)
	if callee := n.Callee(); callee != nil && (len(targets) == 0 && n.Call.Discarded || callee.Reflection().Has("BlueprintNativeEvent")) {
		work = Unknown
	}
	for _, target := range targets {
		work |= a.does.Get(target)
	}
	return work
}

func (a *Analysis) ofStore(n *ir.Instr) (work Set) {
	if MovementSetting(n) != "" {
		return Movement
	}
	for _, path := range a.p.Resolve(n.Path) {
		_, property := path.Property()
		variable := path.Object().Local()
		switch {
		case property != nil && slices.Contains([]ir.How{ir.Accumulate, ir.Toggle, ir.Add}, n.How):
			work |= Shared | Cumulative
		case property != nil:
			work |= Shared
		case variable == nil || variable.Type.Ref:
			work |= LocalState
		}
	}
	return work
}

func ofEngineCall(n *ir.Instr) Set {
	switch known := Engine(n); known.Kind {
	case reference.EffectUnlisted:
	case reference.EffectCollision:
		return Collision
	case reference.EffectInterface:
		return Interface
	case reference.EffectShared, reference.EffectEnding:
		if known.Adds {
			return Shared | Cumulative
		}
		return Shared
	case reference.EffectInput, reference.EffectDiagnostic:
		return 0
	default:
		return Presentation
	}
	switch call := reference.LookupCall(n.Call.Name); {
	case call.Effect == reference.Invokes:
		return Event
	case !n.Call.Discarded || call.ReadsOnly || call.Effect == reference.Asserts || call.Effect == reference.Defers:
		return 0
	case n.Call.Class.Is("UWidget"):
		return Interface
	}
	return Unknown
}

// Engine returns what the engine function that an instruction calls does in the game, or the zero GameEffect.
func Engine(n *ir.Instr) reference.GameEffect {
	if !n.Is(ir.OpCall) || n.Callee() != nil {
		return reference.GameEffect{}
	}
	known := reference.LookupGameEffect(n.Call.Name)
	if len(known.On) > 0 && !n.Call.Class.Is(known.On...) && !slices.Contains(known.On, n.Call.Scope) {
		return reference.GameEffect{}
	}
	return known
}

// MovementSetting returns the name of the engine's movement setting that an instruction changes, or "".
func MovementSetting(n *ir.Instr) string {
	if !n.Is(ir.OpStore) || !n.Path.Is(ir.Field) || n.Path.Field.InProject() || !n.Class.Is("UCharacterMovementComponent") {
		return ""
	}
	if !slices.Contains(reference.AboutMovement().Settings, n.Path.Name) {
		return ""
	}
	return n.Path.Name
}

// Subject returns the member that holds what an engine effect plays, or else the one that points to what it changes. It follows
// arguments back through the calls that lead to the effect, nearest first. It is nil if there is no such member in sight.
func (a *Analysis) Subject(n *ir.Instr, calls ...*ir.Instr) *sym.Field {
	path := a.p.Place(n.Receiver()).Pointer()
	if position := Engine(n).Asset; position > 0 {
		path = a.p.Source(n.Arg(position - 1))
	}
	for _, call := range calls {
		if param := path.Local(); param != nil && param.Param >= 0 {
			path = a.p.Source(call.Arg(param.Param))
		}
	}
	for path.Is(ir.Element) {
		path = path.Parent
	}
	return path.LastField()
}

// Asset returns the member that holds what an engine effect plays or shows, or nil.
func (a *Analysis) Asset(n *ir.Instr) *sym.Field {
	if Engine(n).Asset == 0 {
		return nil
	}
	return a.Subject(n)
}

// Alike returns the engine effects of one kind that may have the same Subject as this one, itself included. Where either has
// none, they are alike if they are in related classes.
func (a *Analysis) Alike(n *ir.Instr) (alike []*ir.Instr) {
	kind, subject := Engine(n).Kind, a.Subject(n)
	functions := a.p.FamilyMentions(n.Function().Class, reference.GameEffectNames(kind)...)
	if subject != nil {
		functions = append(functions, a.p.MentionsMember(subject.Class, subject.Name)...)
	}
	for _, f := range a.p.Bodies(functions) {
		for _, other := range f.Instrs {
			if Engine(other).Kind == kind && (subject == nil || a.Subject(other) == nil || a.Subject(other) == subject) {
				alike = append(alike, other)
			}
		}
	}
	return alike
}
