package walkthrough

import (
	"slices"
	"strconv"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// rulesOut reports whether a constant argument, or an earlier test, keeps a branch from having an outcome.
func (f *frame) rulesOut(e ir.Edge) bool {
	if holds, known := f.answers[questionOf(e.Cond())]; known {
		return holds != e.Holds
	}
	return ir.Given(f.constant).RulesOut(e) || f.isContradicted(e) || e.Holds && f.failsCast(e.Cond())
}

// failsCast reports whether a value casts a component's actor to a class that it cannot have.
func (f *frame) failsCast(v *ir.Instr) bool {
	if f.actor == nil || !v.Is(ir.OpConvert) || !v.Nullable {
		return false
	}
	to := v.Type().Object()
	return getsOwner(machines.Origin(v)) && to.Is("AActor") && !to.Related(f.actor)
}

// getsOwner reports whether a value is the owner of its function's object: for a component, its actor.
func getsOwner(v *ir.Instr) bool {
	return v.Called() == reference.Authority().Ownership.Getter && v.Receiver().IsThis()
}

// argument returns the constant that a parameter is given, also once it has been stored in a member, or else the value itself.
func (f *frame) argument(v *ir.Instr) *ir.Instr { return ir.Given(f.constant).Value(v) }

func (f *frame) constant(v *ir.Instr) *ir.Instr {
	if i := parameterOf(v); i >= 0 && i < len(f.constants) {
		return f.constants[i]
	} else if v.Is(ir.OpLoad) && v.Path.Is(ir.Field) && v.Path.Parent.IsThis() {
		member := f.members[v.Path.Field]
		if member.lasts || member.value != nil && !v.InLoop() && !v.InClosure() && !slices.ContainsFunc(v.Func().Instrs[:v.ID], mayChangeAnything) {
			return member.value
		}
	}
	return nil
}

// parameterOf returns the position of the parameter whose value on entry a value is, or -1.
func parameterOf(v *ir.Instr) int {
	if v.Is(ir.OpParam) {
		return v.Path.Var.Param
	} else if v.Is(ir.OpLoad) {
		if variable := v.Path.Local(); variable != nil && variable.Type.Ref && variable.Type.Const && len(variable.Stores) == 0 {
			return variable.Param
		}
	}
	return -1
}

// handOver gives the body of an RPC the constants that all its calls pass. A call that differs from an earlier one makes the survey stale.
func (s *survey) handOver(sent *deed) {
	body := sent.leadsTo.root
	if sent.leadsTo.trigger != byRPC {
		return
	}
	constants, _ := sent.frame.constantsOf(sent.instr)
	if earlier, seen := s.arguments[body.entry]; seen {
		for i, v := range earlier {
			if v != nil && (i >= len(constants) || !ir.SameConstant(v, constants[i])) {
				earlier[i], s.stale = nil, true
			}
		}
		constants = earlier
	}
	s.arguments[body.entry], body.constants = constants, constants
}

// givens words the constants that a step's parameters have, or is "".
func (st *step) givens() string {
	var list names
	for i, param := range st.root.entry.Func.Params {
		if i < len(st.root.constants) && st.root.constants[i] != nil && param.Name != "" {
			list.add(param.Name + " = " + st.root.constants[i].Constant())
		}
	}
	if len(list) == 0 {
		return ""
	}
	if st.trigger == byCall {
		return ", with " + list.String() + " as in every call in sight"
	}
	return ", here with " + list.String()
}

// setting is the constant that a member has when a helper starts.
type setting struct {
	value *ir.Instr
	lasts bool // nothing else that the caller leads to can change it
}

func mayChangeAnything(n *ir.Instr) bool {
	return n.Op == ir.OpCall || n.Op == ir.OpStore || n.Op == ir.OpUnknown
}

// membersAt returns the constants that a function has given members of an object before it calls a method of that object.
func (s *survey) membersAt(f *frame, call *ir.Instr) map[*sym.Field]setting {
	members := map[*sym.Field]setting{}
	if call.Receiver() == nil || call.InClosure() {
		return members
	}
	for _, store := range call.Func().Instrs[:call.ID] {
		if store.Op == ir.OpStore && store.How == ir.Assign && store.Path.Is(ir.Field) && store.Path.Parent == call.Receiver() &&
			store.Path.Field.InProject() && f.argument(store.Stored()).Is(ir.OpConst) && store.Dominates(call) {
			isFresh := store.Block == call.Block && !slices.ContainsFunc(call.Func().Instrs[store.ID+1:call.ID], mayChangeAnything)
			if lasts := s.isLastWord(store); lasts && call.Receiver().IsThis() || isFresh {
				members[store.Path.Field] = setting{f.argument(store.Stored()), lasts}
			}
		}
	}
	return members
}

func (s *survey) isLastWord(store *ir.Instr) bool {
	last, known := s.lastWords[store]
	if !known {
		mayChange := func(n *ir.Instr) bool {
			return n != store && (n.Op == ir.OpUnknown || n.Effect() == reference.Invokes || n.Op != ir.OpLoad && n.Path.In(store.Path.Field) != nil)
		}
		runs := func(n *ir.Instr) []*sym.Function {
			if rpc := n.RPC(); rpc != nil && rpc.Declaration.Implementation(n.Call.Class) != nil {
				return []*sym.Function{rpc.Declaration.Implementation(n.Call.Class)}
			}
			return program.Targets(n)
		}
		last = !s.p.May(mayChange, runs)(store.Function())
		s.lastWords[store] = last
	}
	return last
}

// constantsOf returns the arguments of a call that are constants, by position, and their spelling.
func (f *frame) constantsOf(call *ir.Instr) (constants []*ir.Instr, spelling string) {
	if call.Callee() == nil {
		return nil, ""
	}
	constants = make([]*ir.Instr, len(call.Args))
	for i, arg := range call.Args {
		if v := f.argument(arg); v.Is(ir.OpConst) {
			constants[i] = v
		} else if parameterOf(arg) >= 0 && arg.Type().Name == "bool" { // a test on the way may have settled it
			for e := range call.Guards() {
				if e.Cond() == arg {
					constants[i] = literal(strconv.FormatBool(e.Holds))
				}
			}
		}
	}
	params := call.Callee().Declared().Params()
	for _, param := range params[min(len(params), len(call.Args)):] {
		constants = append(constants, literal(param.Default))
	}
	return constants, spell(constants)
}

func spell(constants []*ir.Instr) (spelling string) {
	for _, v := range constants {
		spelling += v.Constant() + ","
	}
	return spelling
}

// literal returns a default argument that is a truth value, a number or null, and otherwise nil: a name may be a variable's.
func literal(text string) *ir.Instr {
	v := &ir.Instr{Op: ir.OpConst, Text: text}
	if _, known := v.Truth(); !known {
		return nil
	}
	return v
}

// callersConstants returns the constants that every call of the method passes, if all its calls are in sight.
func (s *survey) callersConstants() (shared []*ir.Instr) {
	callers := s.p.Callers(s.fn)
	if callers.Hidden || s.fn.RPC() != nil || s.fn.IsNotify() || s.who.Start(s.fn).Outside {
		return nil
	}
	for at, site := range callers.Sites {
		if site.Op != ir.OpCall || site.Call.Guessed {
			return nil
		}
		constants, _ := new(frame).constantsOf(site)
		if at == 0 {
			shared = constants
		}
		for i, v := range shared {
			if i >= len(constants) || !ir.SameConstant(v, constants[i]) || !isSpeltAlike(callers.Sites[0], site, i) {
				shared[i] = nil
			}
		}
	}
	return shared
}
