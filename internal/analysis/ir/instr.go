// Package ir is the form in which every analysis sees a function, whatever language it was written in.
//
// A Func is a control-flow graph of blocks in static single assignment form: each instruction defines at most one value,
// and a Phi joins the values that differ between a block's predecessors. Scalars and pointers in local variables are
// values. Everything else is memory, which Load and Store reach through interned access paths.
package ir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/replint/replint/internal/analysis/assume"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/reference"
)

// Op is what an instruction does.
type Op uint8

// The operations, each with its printed form.
const (
	// OpUnknown stands for code that was not understood, which may do anything. Text says why.
	//	t0 = unknown "brackets do not balance"
	OpUnknown Op = iota
	// OpConst is a literal, an enumerator or a name that a macro is given. It belongs to no block. Names may hold its Scope.
	//	nullptr
	OpConst
	// OpParam is what the parameter at Path holds on entry.
	//	t0 = param Count
	OpParam
	// OpPhi is Args[i] if control came from Block.Preds[i].
	//	t2 = phi [b0: t0, b1: t1]
	OpPhi
	// OpLoad reads Path.
	//	t1 = load this.Ammo
	OpLoad
	// OpAddr is a pointer to Path, or an iterator at it. With Nullable it is the result of a search.
	//	t1 = addr this.Slots[t0]
	OpAddr
	// OpUnary and OpBinary apply Operator to Args.
	//	t2 = t1 - 1
	OpUnary
	OpBinary
	// OpConvert is Args[0] as a pointer of the type that Text names. With Nullable it is null if the object is none.
	//	t1 = convert APawn t0
	OpConvert
	// OpMake builds a value from Args: a braced list, a variable with no initialiser, or any expression with no meaning of
	// its own here. Names holds the designators, if there are any.
	//	t1 = make {COND_None, t0}
	OpMake
	// OpOut is what the call Args[0] leaves in one of its arguments. With the Text Callback it is whether the call runs a
	// lambda once more, or, given the positions of the lambda and of one of its parameters, what it hands to it.
	//	t2 = out t1
	OpOut
	// OpBuild is a condition of the preprocessor, spelt Text. It holds in Builds, which is empty if that is unknown.
	//	t0 = build WITH_EDITOR
	OpBuild
	// OpClosure is code to run later: see Closure.
	//	t0 = closure b1
	OpClosure
	// OpCall calls a function or an engine macro: see Call.
	//	t1 = call this.Reload(t0)
	OpCall
	// OpStore changes Path as How says. Without a Call, Args holds the new value if it is known. With one, it is a method of
	// an engine container or struct, Args holds its arguments, and the instruction is also its result.
	//	store this.Ammo = t2
	//	t1 = store add this.Slots Add(t0)
	OpStore
	// OpUse dereferences the pointer Args[0].
	//	use t0
	OpUse
	// OpMark marks Call.Property of the object at Path dirty, or any of its properties if that is nil.
	//	mark this Ammo
	OpMark
	// OpIf ends a block, going to Succs[0] if Args[0] is true, not null or not zero, and otherwise to Succs[1].
	// Conditions are split at &&, || and !.
	//	if t0 b1 else b2
	OpIf
	// OpReturn ends a block, with the result in Args. If that is a reference or a view, Path is what it refers to.
	//	return t0
	OpReturn
)

// Operator is the operation of an OpUnary or OpBinary. Every comparison is Equal or Less, perhaps under Not.
type Operator uint8

// The operators.
const (
	Not Operator = iota + 1
	Negate
	Complement
	Equal
	Less
	Plus
	Minus
	Times
	Divide
	Remainder
	And
	Or
	Xor
	ShiftLeft
	ShiftRight
)

func (o Operator) String() string {
	return [...]string{"", "!", "-", "~", "==", "<", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"}[o]
}

// Form says what an OpMake stands for.
type Form uint8

// The forms.
const (
	Opaque        Form = iota // any expression with no meaning of its own here
	Braced                    // a list of initialisers, in braces or as a constructor's arguments
	Uninitialised             // a variable with no initialiser
	Static                    // the declaration of the static local at Path, of type Class, which holds Args[0] until something changes it
)

// How is the way in which a store changes its target.
type How uint8

// The kinds of store.
const (
	Assign     How = iota
	Accumulate     // the new value builds on the old: +=, ++, X = Min(X + 1, Y)
	Toggle
	Add
	AddUnique // or an add by key, which can be repeated
	Remove
	Reset
	Resize
	Reorder
	Modify // in some other way, or as an out-argument
)

func (h How) String() string {
	return [...]string{"assign", "accumulate", "toggle", "add", "add-unique", "remove", "reset", "resize", "reorder", "modify"}[h]
}

// Instr is an instruction, and the value that it defines. Its queries accept a nil Instr, which is a missing value.
type Instr struct {
	Op       Op
	Operator Operator
	How      How
	Form     Form
	Builds   reference.Builds
	// Guess is set if the front end took the code for this instruction only on an assumption.
	Guess assume.Name
	// Nullable is set for an OpAddr or OpConvert that may be null.
	Nullable bool
	// Assertion is set for an OpIf of which one outcome is not meant to happen, and leads nowhere.
	Assertion bool
	// Negated is set for an OpIf whose test, as the code at its Span spells it, holds when Args[0] does not.
	Negated bool
	// Fatal is set for an Assertion that stops the program when it fails.
	Fatal bool
	// Case is set for an OpIf that is one of a chain: the labels of a switch, or the outputs of a node.
	Case bool
	// Site locates the instruction for its Func's Origin.
	Site int32
	// ID is the position in Func.Instrs, or -1 for a constant.
	ID    int
	Block *Block
	Args  []*Instr
	Path  *Path
	Text  string
	Names []string
	// Class is the static class of the object whose field an OpStore or OpLoad names, if the code names one.
	Class   *sym.Class
	Call    *Call
	Closure *Closure
}

// Call describes a call. Its arguments are the instruction's Args.
type Call struct {
	Name    string
	Scope   string        // the qualifier, as in UGameplayStatics::GetPlayerPawn
	TypeArg string        // the name of the first template argument
	Callee  *sym.Function // nil unless the project declares it
	Class   *sym.Class    // where the name was looked up, or the class that a macro is given; may be nil
	// Receiver is the object, or the variable that holds the code to run. It is nil for a free or static function.
	Receiver *Path
	// Refs holds, for each argument that names storage, which. It may be shorter than the arguments.
	Refs []*Path
	// Qualified is set for Super::F() and the like, which no override intercepts.
	Qualified bool
	// Guessed is set if the arguments may fit another overload as well as they fit Callee.
	Guessed bool
	// Discarded is set if the call is a statement, and so is made for its effect.
	Discarded bool
	// Implicit is set for what a Blueprint's compiler adds to a Set node.
	Implicit bool
	// Effect is what an engine function does. The project's own have none.
	Effect   reference.CallEffect
	Macro    *reference.Macro
	Property *sym.Field // that a macro names
	// Predicate is what a lambda that runs during the call returns.
	Predicate *Instr
}

// Ref returns the storage that an argument names, or nil.
func (c *Call) Ref(i int) *Path {
	if c == nil || i < 0 || i >= len(c.Refs) {
		return nil
	}
	return c.Refs[i]
}

// Invoke is the Name of a call of a stored function, as in Visit(X).
const Invoke = "operator()"

// Callback is the Text of an OpOut about a lambda that runs during a call.
const Callback = "callback"

// IsCallbackRound reports whether a value is whether the call Args[0] runs a lambda once more. The value may be nil.
func (n *Instr) IsCallbackRound() bool { return n.Is(OpOut) && n.Text == Callback && len(n.Args) == 1 }

// Closure is a lambda whose blocks start at Entry, or the method Bound. A lambda's blocks belong to the function around it,
// and use its values and paths. Lambdas that run at once are no closures: they are lowered where they run.
type Closure struct {
	Entry *Block
	Bound *sym.Function
	// Taker is the call or the store that is given the closure, or nil.
	Taker *Instr
}

// Func returns the function that holds the instruction, which must be no constant.
func (n *Instr) Func() *Func { return n.Block.Func }

// Function returns the symbol of Func.
func (n *Instr) Function() *sym.Function { return n.Block.Func.Function }

// Span returns the code behind the instruction, which must be no constant.
func (n *Instr) Span() source.Span { return n.Func().Origin.Span(n) }

// ArgSpan returns the code behind an operand as this instruction spells it, or else the instruction's own.
func (n *Instr) ArgSpan(i int) source.Span { return n.Func().Origin.ArgSpan(n, i) }

// Type returns the static type of the value. For an OpIf or OpUse it is that of the operand, as it is spelt there.
func (n *Instr) Type() sym.Type {
	if n == nil || n.Block == nil {
		return sym.Type{}
	}
	return n.Func().Origin.Type(n)
}

// ArgType returns the static type of an argument of a call, or of the value that is stored or returned.
func (n *Instr) ArgType(i int) sym.Type { return n.Func().Origin.ArgType(n, i) }

// Is reports whether the instruction exists and has the operation.
func (n *Instr) Is(op Op) bool { return n != nil && n.Op == op }

// Arg returns an operand, or nil.
func (n *Instr) Arg(i int) *Instr {
	if n == nil || i < 0 || i >= len(n.Args) {
		return nil
	}
	return n.Args[i]
}

// Bare returns the value without its conversions.
func (n *Instr) Bare() *Instr {
	for n.Is(OpConvert) {
		n = n.Args[0]
	}
	return n
}

// Called returns the name of the function that the instruction calls, or "".
func (n *Instr) Called() string {
	if n == nil || n.Call == nil {
		return ""
	}
	return n.Call.Name
}

// Callee returns the project's function that the instruction calls, or nil.
func (n *Instr) Callee() *sym.Function {
	if n == nil || n.Call == nil {
		return nil
	}
	return n.Call.Callee
}

// IsQuery reports whether the instruction calls a const method of the project for its result. See assume.QueryChangesNothing.
func (n *Instr) IsQuery() bool { return n.Callee() != nil && n.Callee().Const && !n.Call.Discarded }

// Receiver returns the object that the instruction calls a method of, or nil.
func (n *Instr) Receiver() *Path {
	if n == nil || n.Call == nil {
		return nil
	}
	return n.Call.Receiver
}

// Effect returns what the engine function that the instruction calls does.
func (n *Instr) Effect() reference.CallEffect {
	if n == nil || n.Call == nil {
		return reference.NoEffect
	}
	return n.Call.Effect
}

// RPC returns the remote procedure that the instruction sends, or nil. A direct call of an implementation sends nothing.
func (n *Instr) RPC() *sym.RPC {
	if callee := n.Callee(); callee != nil {
		if rpc := callee.RPC(); rpc != nil && rpc.Declaration.Name == n.Call.Name {
			return rpc
		}
	}
	return nil
}

// BoundRPC returns the RPC that a closure calls when it fires, or nil. One that binds the _Implementation sends nothing.
func (n *Instr) BoundRPC() *sym.RPC {
	if n.Is(OpClosure) {
		if rpc := n.Closure.Bound.RPC(); rpc != nil && rpc.Declaration.Name == n.Closure.Bound.Name {
			return rpc
		}
	}
	return nil
}

// BoundObject returns the object that a closure binds its method to, which comes before it among its taker's arguments, or nil.
func (n *Instr) BoundObject() *Instr {
	if taker := n.Closure.Taker; taker != nil && n.Closure.Bound != nil {
		return taker.Arg(slices.Index(taker.Args, n) - 1)
	}
	return nil
}

// Stored returns the new value of the target of a store, or nil if that is unknown.
func (n *Instr) Stored() *Instr {
	if !n.Is(OpStore) || n.Call != nil {
		return nil
	}
	return n.Arg(0)
}

// Source returns the storage whose content the value is, or nil.
func (n *Instr) Source() *Path {
	if n = n.Bare(); n.Is(OpLoad) || n.Is(OpParam) {
		return n.Path
	}
	return nil
}

// Target returns what the value points to, or nil for a constant.
func (n *Instr) Target() *Path {
	switch n = n.Bare(); {
	case n == nil || n.Op == OpConst:
		return nil
	case n.Op == OpAddr:
		return n.Path
	case n.Op == OpLoad || n.Op == OpParam:
		return n.Path.Deref()
	}
	return n.Func().Result(n).Deref()
}

// Constant returns the spelling of a constant, or "".
func (n *Instr) Constant() string {
	if !n.Is(OpConst) {
		return ""
	}
	return n.Text
}

// Scope returns the scope that a constant was given, or "". See Func.ConstIn.
func (n *Instr) Scope() string {
	if !n.Is(OpConst) || len(n.Names) == 0 {
		return ""
	}
	return n.Names[0]
}

// Number returns the value of a constant that is a number, a truth value or null.
func (n *Instr) Number() (number float64, known bool) {
	switch text := n.Constant(); text {
	case "":
		return 0, false
	case "true":
		return 1, true
	case "false", "nullptr", "NULL":
		return 0, true
	case "INDEX_NONE":
		return -1, true
	default:
		if first := strings.TrimPrefix(text, "-")[0]; first != '.' && (first < '0' || first > '9') {
			return 0, false
		}
		if whole, err := strconv.ParseInt(strings.TrimRight(text, "uUlL"), 0, 64); err == nil {
			return float64(whole), true
		}
		number, err := strconv.ParseFloat(strings.TrimRight(text, "fFlL"), 64)
		return number, err == nil
	}
}

// Truth returns a constant as a condition.
func (n *Instr) Truth() (truth, known bool) {
	number, known := n.Number()
	return number != 0, known
}

// IsZero reports whether the value is the constant zero, false or null.
func (n *Instr) IsZero() bool {
	truth, known := n.Truth()
	return known && !truth
}

// DependsOn reports whether match accepts the value, or one from which it is computed: an operand, an index or a pointer in
// its path, or what the function stores in a local variable that it reads.
func (n *Instr) DependsOn(match func(*Instr) bool) bool {
	var seen instrSet
	read := make([]*Var, 0, 8)
	for pending := append(make([]*Instr, 0, 32), n); len(pending) > 0; {
		v := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; v == nil || !seen.add(v) {
			continue
		}
		if match(v) {
			return true
		}
		pending = append(pending, v.Args...)
		for _, p := range [...]*Path{v.Path, v.Receiver()} {
			pending = p.appendValues(pending)
			if variable := p.RootVar(); variable != nil && v.Op != OpParam && !slices.Contains(read, variable) {
				pending, read = append(pending, variable.Stores...), append(read, variable)
			}
		}
	}
	return false
}
