// Package taint follows the arguments of a Server RPC, which a modified client can choose freely: what checks each of them, and
// what it reaches. It follows calls, results and multicasts to any depth, but not a member from one function to another.
package taint

import (
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// Analysis answers for one program.
type Analysis struct {
	p         *program.Program
	results   *dataflow.Solver[parameter, flow]
	uses      *dataflow.Solver[parameter, uses]
	traced    map[parameter]*trace // the last that a result was found from, which saw the final results of its calls
	mayReject func(*sym.Function) bool
}

// Of returns a program's analysis.
var Of = program.Analysis(func(p *program.Program) *Analysis {
	a := &Analysis{p: p, traced: map[parameter]*trace{}}
	a.results = dataflow.NewSolverFunc(a.findResult, func(x, y flow) bool { return x.control == y.control })
	a.uses = dataflow.NewSolverFunc(a.findUses, uses.equal)
	a.mayReject = p.May(returnsOtherThanTrue, func(n *ir.Instr) []*sym.Function {
		if n.Op != ir.OpReturn {
			return nil
		}
		return program.Targets(n.Arg(0))
	})
	return a
})

type parameter struct {
	fn       *sym.Function
	position int
}

// Validation says what an RPC's validator is worth.
type Validation uint8

// The kinds of validation.
const (
	NoValidation Validation = iota
	Trivial                 // it always returns true
	MayReject               // it can return something else, or is out of sight
)

// Kind is a kind of place that an argument reaches.
type Kind uint8

// The kinds, gravest first.
const (
	Index           Kind = iota // of an array, or a key that a map must have
	SpawnedClass                // the class of a new actor
	Damage                      // the amount
	ReplicatedState             // a property, or a part of one
	ServerState                 // any other member or global
	Relayed                     // an argument of a multicast or a Client RPC
	Call                        // an argument or the object of a function whose code is out of sight
	Unknown                     // code that is missing or was not understood
)

// Change is what an argument does to the state that it reaches.
type Change uint8

// The changes.
const (
	Replaces  Change = iota
	Spends           // it is subtracted after a test of its sign, and so only lessens the state
	Subtracts        // which a negative argument turns into a gain
	Adds
)

// Check is a test or a limit on an argument. See assume.TestSuffices.
type Check struct {
	Instr *ir.Instr
	// Limits is set if it bounds the value, as a clamp does, rather than testing it.
	Limits bool

	part string
}

// Sink is a place that an argument reaches.
type Sink struct {
	Kind  Kind
	Instr *ir.Instr // nil if the RPC's own code is missing
	// Calls lead to Instr from the RPC's implementation, nearest first.
	Calls []*ir.Instr
	// Target names the container, the member or the function. Field is the member, if it is known.
	Target string
	Field  *sym.Field
	// Part is the member of a struct argument that gets here, or "" for the whole or for several.
	Part string
	// Chosen is set if the client picks the very value. Otherwise it only has a say in it.
	Chosen bool
	// Checked is set if a check stands in the way.
	Checked bool
	// Member is the innermost field that is stored to, if the sink is state.
	Member *sym.Field
	Change Change
	// Grown is set for an index whose array has been resized by the argument, which makes room for small values only.
	Grown bool
}

// Argument is what becomes of one argument.
type Argument struct {
	Param  *sym.Param
	Checks []Check // the validator's come first
	// Sinks holds, for each kind, target and part, the first place among those that are least protected.
	Sinks []Sink
}

// Checked reports whether something checks the argument, and it reaches nothing that a check does not protect.
func (arg Argument) Checked() bool {
	return len(arg.Checks) > 0 && !slices.ContainsFunc(arg.Sinks, func(s Sink) bool { return !s.Checked })
}

// TypeAt returns the type of what reaches a sink: the argument, its member, or an element of either.
func (arg Argument) TypeAt(s Sink) sym.Type {
	t := arg.Param.Type.Single()
	if s.Part != "" {
		t = t.Class.Field(s.Part).Type().Single()
	}
	return t
}

// Validator returns the function that validates an RPC on instances of a class, or nil. The class may be nil.
func Validator(rpc *sym.RPC, class *sym.Class) *sym.Function {
	if !rpc.Validated {
		return nil
	}
	if !class.Derives(rpc.Declaration.Class) {
		class = rpc.Declaration.Class
	}
	return class.Method(rpc.Declaration.ValidatorName())
}

// Validation judges an RPC's validator on instances of a class, which may be nil.
func (a *Analysis) Validation(rpc *sym.RPC, class *sym.Class) Validation {
	switch validator := Validator(rpc, class); {
	case !rpc.Validated:
		return NoValidation
	case validator.HasBody() && !a.mayReject(validator):
		return Trivial
	}
	return MayReject
}

func returnsOtherThanTrue(n *ir.Instr) bool {
	if n.Op != ir.OpReturn || n.InClosure() {
		return n.Op == ir.OpUnknown
	}
	truth, _ := n.Arg(0).Truth()
	return !truth && len(program.Targets(n.Arg(0))) == 0
}

// Arguments says what becomes of each argument of an RPC on instances of a class, which may be nil.
func (a *Analysis) Arguments(rpc *sym.RPC, class *sym.Class) (arguments []Argument) {
	body, validator := rpc.Declaration.Implementation(class), Validator(rpc, class)
	for i, param := range rpc.Declaration.Params() {
		used := uses{sinks: []Sink{{Kind: Unknown, Target: rpc.Declaration.Name}}}
		if body.HasBody() {
			used = a.uses.Get(parameter{body, i})
		}
		arg := Argument{Param: param, Sinks: slices.Clone(used.sinks)}
		arg.Sinks = slices.DeleteFunc(arg.Sinks, func(s Sink) bool { return staysBehind(param.Type.Single().Class, s.Part) })
		switch f := a.p.Body(validator); {
		case a.Validation(rpc, class) != MayReject:
		case f == nil || !f.Understood():
			arg.Sinks = append(arg.Sinks, Sink{Kind: Unknown, Target: rpc.Declaration.ValidatorName()})
			for j := range arg.Sinks {
				arg.Sinks[j].Chosen = false
			}
		default:
			validation := a.trace(parameter{validator, i})
			arg.Checks = validation.verdicts()
			for j, sink := range arg.Sinks {
				if sink.Change == Subtracts && validation.asksSign() {
					arg.Sinks[j].Change = Spends
				}
			}
		}
		for j, sink := range arg.Sinks {
			arg.Sinks[j].Checked = sink.Checked || slices.ContainsFunc(arg.Checks, func(c Check) bool { return overlap(c.part, sink.Part) })
		}
		arg.Checks = append(arg.Checks, used.checks...)
		arguments = append(arguments, arg)
	}
	return arguments
}

// staysBehind reports whether the engine leaves a member out when it sends a struct, so that the server has its default value.
func staysBehind(class *sym.Class, member string) bool {
	return member != "" && class.IsReflectedStruct() && !class.SerialisesItself() && class.Field(member).UnsentInStruct()
}

func overlap(part, other string) bool { return part == "" || other == "" || part == other }
