package replay

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/reference"
)

// frame is one call in progress. It turns the paths and values of its function into the places and terms of the run.
type frame struct {
	*memory
	walk *walk
	self *place

	values     []*term             // by ID
	references map[*ir.Var]*place  // what a reference parameter stands for
	returned   map[*ir.Instr]*left // by call that was followed
	// pointers holds, for the path of a pointer, the value that was read from it or used last. A path names the target of a
	// pointer by where the pointer is stored, even in the hands of a copy that has outlived that content.
	pointers  map[*ir.Path]*term
	rounds    map[*ir.Loop]int // how often each has gone back to its top since it was entered
	waypoints []*ir.Instr      // still to be passed, the first of them in this function
}

// left is what a call leaves for its caller.
type left struct {
	value    *term
	referent *place
	outs     []*term // for the caller's variables that it was lent, in order
}

func (w *walk) newFrame(m *memory, f *ir.Func, self *place) *frame {
	if self == nil {
		self = m.space.Global(f.Function.Name, nil)
	}
	return &frame{
		memory: m, walk: w, self: self, values: make([]*term, len(f.Instrs)),
		references: map[*ir.Var]*place{}, returned: map[*ir.Instr]*left{}, pointers: map[*ir.Path]*term{}, rounds: map[*ir.Loop]int{},
	}
}

// place returns where a path leads at this moment.
func (f *frame) place(p *ir.Path) *place {
	if root := p.RootValue(); root != nil && root.Op != ir.OpPhi && f.returned[root] == nil {
		p = f.walk.program.Place(p) // handed over by code that the walk has not run
	}
	return f.follow(p)
}

func (f *frame) follow(p *ir.Path) *place {
	if p == nil {
		return nil
	}
	switch p.Kind {
	case ir.This:
		return f.self
	case ir.Global:
		return f.space.Global(p.Name, p.Global)
	case ir.Variable:
		if referent := f.references[p.Var]; referent != nil {
			return referent
		}
		return f.space.Variable(p.Var)
	case ir.Result:
		if result := f.returned[p.Value]; result != nil && result.referent != nil {
			return result.referent
		}
		return f.space.Result(f.value(p.Value))
	case ir.Field:
		return f.follow(p.Parent).Select(p.Name, p.Field)
	case ir.Element:
		container := f.follow(p.Parent)
		return container.Index(f.element(container, f.value(p.Value)))
	default:
		pointer := f.pointers[p.Parent]
		if pointer == nil {
			pointer = f.read(f.follow(p.Parent))
		}
		if target := pointer.Target(); target != nil {
			return target
		}
		return f.follow(p.Parent).Deref()
	}
}

// element returns the identity of an element: its index, unless that is the last one of a container that has just grown.
func (f *frame) element(container *place, index *term) *term {
	if added := f.grown[container]; added != nil && index == f.lastIndex(container) {
		return added
	}
	return index
}

func (f *frame) lastIndex(container *place) *term {
	return f.apply(ir.Minus, f.length(f.shape(container)), f.number(1))
}

// value returns the term of an instruction. One that has not run, as for a lambda that is run by itself, is worked out now.
func (f *frame) value(n *ir.Instr) *term {
	switch {
	case n == nil:
		return nil
	case n.Op == ir.OpConst:
		return f.space.ConstIn(n.Scope(), n.Text)
	case f.values[n.ID] == nil:
		f.values[n.ID] = f.compute(n)
	}
	return f.values[n.ID]
}

func (f *frame) operands(n *ir.Instr) []*term {
	values := make([]*term, len(n.Args))
	for i, arg := range n.Args {
		values[i] = f.value(arg)
	}
	return values
}

// compute returns the value of an instruction, without its effects.
func (f *frame) compute(n *ir.Instr) *term {
	switch n.Op {
	case ir.OpParam, ir.OpLoad:
		v := f.read(f.place(n.Path))
		f.pointers[n.Path] = v
		return v
	case ir.OpAddr:
		return f.address(f.place(n.Path), n.Nullable)
	case ir.OpUnary, ir.OpBinary:
		return f.apply(n.Operator, f.value(n.Arg(0)), f.value(n.Arg(1)))
	case ir.OpConvert:
		if !n.Nullable {
			return f.value(n.Args[0])
		}
		return f.intern(termKey{op: ir.OpConvert, a: f.value(n.Args[0]), text: n.Text, nullable: true})
	case ir.OpBuild:
		return f.intern(termKey{op: ir.OpBuild, text: n.Text})
	case ir.OpCall:
		return f.result(n)
	case ir.OpOut:
		if result := f.returned[n.Args[0]]; result != nil && n.Text == "" && len(result.outs) > 0 {
			v := result.outs[0]
			result.outs = result.outs[1:]
			return v
		}
	default:
	}
	return f.fresh(n)
}

// fresh returns a value like no other, which remembers what kind of instruction made it.
func (f *frame) fresh(n *ir.Instr) *term {
	f.walk.made[n]++
	v := f.intern(termKey{op: ir.OpUnknown, b: n, serial: f.walk.made[n]})
	if v.Args, v.How, v.Call = nil, n.How, n.Call; n.Op == ir.OpStore || n.Op == ir.OpClosure {
		v.Op = n.Op
	}
	return v
}

// result names what a call returns after what that is computed from, so that asking again gets the same answer.
func (f *frame) result(n *ir.Instr) *term {
	if n.Effect() != reference.NoEffect {
		return f.fresh(n)
	}
	receiver, args := f.place(n.Receiver()), f.operands(n)
	if v := f.engineResult(n, receiver, args); v != nil {
		return v
	}
	v := f.intern(termKey{op: ir.OpCall, text: n.Call.Scope + " " + n.Call.Name + " " + n.Call.TypeArg, a: f.read(receiver),
		b: f.tuple(args...)})
	if v.Call == nil {
		v.Call = &ir.Call{Name: n.Call.Name, Callee: n.Call.Callee, Receiver: receiver}
	}
	return v
}

// engineResult returns the result of an engine function whose meaning the walk knows, or nil.
func (f *frame) engineResult(n *ir.Instr, receiver *place, args []*term) *term {
	yields := reference.LookupCall(n.Call.Name).Yields
	switch {
	case n.Callee() != nil:
	case yields == reference.YieldsEquality && n.Call.Scope != "" && len(args) > 1:
		return f.apply(ir.Equal, args[0], args[1])
	case receiver == nil:
	case yields == reference.YieldsEquality && len(args) > 0:
		return f.apply(ir.Equal, f.read(receiver), args[0])
	case yields == reference.YieldsLength:
		return f.length(f.shape(receiver))
	case yields == reference.YieldsEmptiness:
		return f.not(f.length(f.shape(receiver)))
	case yields == reference.YieldsIndexValidity && len(args) == 1:
		return f.query(yields, f.shape(receiver), f.element(receiver, args[0]))
	case yields == reference.YieldsElement && len(args) == 0:
		return f.lastIndex(receiver)
	case yields == reference.YieldsMembership && (f.grown[receiver] != nil || len(f.walk.listeners(f, n)) > 0):
		return f.space.Const("true") // it finds what the path has added or bound
	}
	return nil
}

// arrive gives the phis of a block their values, all at once, and counts the rounds of a loop.
func (f *frame) arrive(b, from *ir.Block) {
	edge, loop := slices.Index(b.Preds, from), b.Loop
	if loop != nil && loop.Header == b {
		if f.rounds[loop]++; from == nil || from.Index < b.Index {
			f.rounds[loop] = 0
		}
	}
	var values []*term
	for _, n := range b.Instrs {
		if n.Op != ir.OpPhi || edge < 0 {
			break
		}
		v := f.value(n.Args[edge])
		if isCounter(n) {
			v = f.counter(v, f.rounds[loop])
		}
		values = append(values, v)
	}
	for i, v := range values {
		f.values[b.Instrs[i].ID] = v
	}
}

// isCounter reports whether a phi is stepped by its loop, and compared in the loop's condition.
func isCounter(phi *ir.Instr) bool {
	loop := phi.Block.Loop
	steps := func(v *ir.Instr) bool { return opposites[v.Operator] != 0 && v.Arg(0) == phi }
	tests := func(branch *ir.Instr) bool { return slices.Contains(branch.Args[0].Args, phi) }
	return loop != nil && loop.Header == phi.Block && slices.ContainsFunc(phi.Args, steps) && slices.ContainsFunc(loop.Tests, tests)
}

// pass gives the frame's parameters the arguments of a call.
func (f *frame) pass(caller *frame, call *ir.Instr, params []*ir.Var) {
	for i, param := range params {
		v := caller.value(call.Arg(i))
		switch {
		case call.Call != nil && call.Call.Ref(i) != nil && f.memory == caller.memory && (param.Type.Ref || param.Type.IsView()):
			f.references[param] = caller.place(call.Call.Ref(i))
		case v == nil:
			f.write(f.space.Variable(param), f.fresh(call))
		default:
			f.write(f.space.Variable(param), v)
		}
	}
}

// outs returns what a callee leaves in those of its caller's own variables that it can change.
func (f *frame) outs(call *ir.Instr, params []*ir.Var) (values []*term) {
	for i, param := range params[:min(len(params), len(call.Args))] {
		lent := call.Call.Ref(i)
		if param.Type.Ref && !param.Type.Const && (lent == nil || lent.Local() != nil && !lent.Var.Type.Ref) {
			at := f.references[param]
			if at == nil {
				at = f.space.Variable(param)
			}
			values = append(values, f.read(at))
		}
	}
	return values
}
