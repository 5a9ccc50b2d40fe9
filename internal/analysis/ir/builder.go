package ir

import (
	"slices"

	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Builder is how a front end makes a Func. It builds SSA form in one pass, as in Brandis and Mössenböck, "Single-Pass
// Generation of Static Single-Assignment Form for Structured Languages": it knows each variable's value as it goes, makes a
// phi where blocks join with different ones, and is told beforehand which variables a loop assigns.
//
// Blocks are placed in the order in which they are started. Code that cannot be reached may be emitted, and is dropped.
type Builder struct {
	Func *Func
	// Site is given to each instruction that is emitted.
	Site int32

	current   *Block
	closure   *Instr
	variables []*Var           // those in scope
	values    []*Instr         // of variables, by slot
	shared    bool             // an edge holds values, so it must be copied before it changes
	indices   map[*Path]*Instr // for each path that was read as an index and not written since, the load
	slab      []Instr
	emitted   []*Instr
}

// buildState is what a block needs only until its function is finished.
type buildState struct {
	incoming      [][]*Instr // the values of the variables on each edge
	firstIncoming [2][]*Instr
	carried       []*Var // of a loop's header: the variable of each phi
	started       bool
	live          bool
	first         int // in Builder.emitted
	tests         []*Instr
	over          *Path
}

// NewBuilder starts the entry block of a function. Size estimates how many instructions there will be.
func NewBuilder(fn *sym.Function, origin Origin, size int) *Builder {
	b := &Builder{
		Func: &Func{Function: fn, Origin: origin, constants: map[string]*Instr{}},
		slab: make([]Instr, size), emitted: make([]*Instr, 0, size*3/2),
	}
	b.place(b.NewBlock(), true)
	return b
}

// NewBlock returns a block that is not placed yet.
func (b *Builder) NewBlock() *Block {
	both := new(struct {
		block Block
		state buildState
		edges [4]*Block
	})
	both.block = Block{Func: b.Func, building: &both.state, Succs: both.edges[0:0:2], Preds: both.edges[2:2:4]}
	both.state.incoming = both.state.firstIncoming[:0]
	return &both.block
}

// Live reports whether control can be where the builder is.
func (b *Builder) Live() bool { return b.current != nil && b.current.building.live }

func (b *Builder) place(block *Block, live bool) {
	block.Closure, block.building.started, block.building.live, block.building.first = b.closure, true, live, len(b.emitted)
	b.Func.Blocks, b.current = append(b.Func.Blocks, block), block
}

func (b *Builder) allocate(n Instr) *Instr {
	if len(b.slab) == 0 {
		b.slab = make([]Instr, 4+len(b.emitted)/6)
	}
	made := &b.slab[0]
	*made, b.slab = n, b.slab[1:]
	return made
}

// Emit adds an instruction to the current block.
func (b *Builder) Emit(n Instr) *Instr {
	if b.current == nil {
		b.place(b.NewBlock(), false)
	}
	n.Block, n.Site, n.ID = b.current, b.Site, len(b.emitted)
	made := b.allocate(n)
	b.emitted = append(b.emitted, made)
	if made.Op == OpStore {
		delete(b.indices, made.Path)
	}
	if made.Op == OpStore || made.Op == OpCall {
		for _, arg := range made.Args {
			if arg.Is(OpClosure) {
				arg.Closure.Taker = made
			}
		}
	}
	return made
}

// Const returns the constant with a spelling.
func (b *Builder) Const(text string) *Instr { return b.Func.Const(text) }

// Load reads a path.
func (b *Builder) Load(p *Path) *Instr { return b.Emit(Instr{Op: OpLoad, Path: p}) }

// Unknown stands for code that the front end cannot read.
func (b *Builder) Unknown(why string, operands ...*Instr) *Instr {
	if b.Func.Problem == "" {
		b.Func.Problem = why
	}
	return b.Emit(Instr{Op: OpUnknown, Text: why, Args: operands})
}

// Apply emits an operator with one or two operands.
func (b *Builder) Apply(operator Operator, operands ...*Instr) *Instr {
	if len(operands) == 1 {
		return b.Emit(Instr{Op: OpUnary, Operator: operator, Args: operands})
	}
	return b.Emit(Instr{Op: OpBinary, Operator: operator, Args: operands})
}

// Assign stores a value, and works out from it whether the new content builds on the old.
func (b *Builder) Assign(p *Path, v *Instr) *Instr {
	return b.Emit(Instr{Op: OpStore, Path: p, Args: []*Instr{v}, How: derivation(v, p)})
}

func derivation(v *Instr, target *Path) How {
	reads := slices.ContainsFunc(v.Args, func(arg *Instr) bool { return arg.Is(OpLoad) && arg.Path == target })
	switch {
	case reads && (v.Op == OpUnary || v.Operator == Xor):
		return Toggle
	case reads && (v.Operator == And || v.Operator == Or):
		return Modify
	case reads && v.Operator >= Plus:
		return Accumulate
	case v.Op == OpCall && reference.LookupCall(v.Call.Name).Yields == reference.YieldsBounded:
		if slices.ContainsFunc(v.Args, func(arg *Instr) bool { return derivation(arg, target) == Accumulate }) {
			return Accumulate
		}
	}
	return Assign
}

// Index returns an element of a container. Reading the same storage twice for the index gives the same element.
func (b *Builder) Index(container *Path, index *Instr) *Path {
	if index.Op == OpLoad {
		if b.indices == nil {
			b.indices = map[*Path]*Instr{}
		}
		if earlier := b.indices[index.Path]; earlier != nil && earlier.Block.building.live {
			index = earlier
		}
		b.indices[index.Path] = index
	}
	return container.Index(index)
}

// Declare brings a variable that names values into scope.
func (b *Builder) Declare(v *Var, initial *Instr) {
	if b.shared {
		b.values, b.shared = slices.Clone(b.values), false
	}
	v.slot, b.variables, b.values = len(b.values), append(b.variables, v), append(b.values, initial)
}

// InScope reports whether a variable has been declared, and its scope has not ended.
func (b *Builder) InScope(v *Var) bool { return v.slot < len(b.variables) && b.variables[v.slot] == v }

// Set gives a variable in scope another value.
func (b *Builder) Set(v *Var, value *Instr) {
	if b.shared {
		b.values, b.shared = slices.Clone(b.values), false
	}
	b.values[v.slot] = value
}

// Get returns the value of a variable in scope.
func (b *Builder) Get(v *Var) *Instr {
	if b.values[v.slot] == nil { // a jump went past its declaration
		b.Set(v, b.Emit(Instr{Op: OpMake}))
	}
	return b.values[v.slot]
}

// Scope returns a mark for EndScope.
func (b *Builder) Scope() int { return len(b.variables) }

// EndScope forgets the variables that were declared since Scope gave the mark.
func (b *Builder) EndScope(mark int) { b.variables, b.values = b.variables[:mark], b.values[:mark] }

func (b *Builder) link(to *Block) {
	from, state := b.current, to.building
	from.Succs, to.Preds = append(from.Succs, to), append(to.Preds, from)
	if !state.started {
		state.incoming, b.shared = append(state.incoming, b.values), true
		return
	}
	for i, v := range state.carried {
		phi := b.emitted[state.first+i]
		value := phi
		if b.InScope(v) && b.values[v.slot] != nil {
			value = b.values[v.slot]
		}
		phi.Args = append(phi.Args, value)
	}
}

// Jump ends the current block. With a nil target the program stops there.
func (b *Builder) Jump(to *Block) {
	if b.Live() && to != nil {
		b.link(to)
	}
	b.current = nil
}

// If ends the current block with a branch, which it returns. There is none if the condition is constant.
func (b *Builder) If(cond *Instr, yes, no *Block) *Instr {
	negated := false
	for cond.Op == OpUnary && cond.Operator == Not {
		cond, yes, no, negated = cond.Args[0], no, yes, !negated
	}
	if truth, known := cond.Truth(); known || yes == no {
		if !truth {
			yes = no
		}
		b.Jump(yes)
		return nil
	}
	branch := b.Emit(Instr{Op: OpIf, Args: []*Instr{cond}, Negated: negated})
	if b.Live() {
		b.link(yes)
		b.link(no)
	}
	b.current = nil
	return branch
}

// Case is If for one of a chain of alternatives, of which next holds the rest.
func (b *Builder) Case(cond *Instr, match, next *Block) {
	if branch := b.If(cond, match, next); branch != nil {
		branch.Case = true
	}
}

// Return ends the current block. The value, and the path that a returned reference refers to, may be nil.
func (b *Builder) Return(value *Instr, referent *Path) {
	n := Instr{Op: OpReturn, Path: referent}
	if value != nil {
		n.Args = []*Instr{value}
	}
	b.Emit(n)
	b.current = nil
}

// Start places a block, into which the current one falls. Every edge to it must have been made, unless StartLoop is used.
func (b *Builder) Start(block *Block) {
	b.Jump(block)
	b.place(block, len(block.Preds) > 0)
	b.join(block, nil)
}

// StartLoop is Start for a block that later ones may jump back to. Carried lists the variables that they may have assigned.
// Over may be nil: see Loop.
func (b *Builder) StartLoop(header *Block, carried []*Var, over *Path) {
	b.Jump(header)
	b.place(header, len(header.Preds) > 0)
	header.building.carried, header.building.over = slices.Clone(carried), over
	b.indices = nil
	b.join(header, carried)
}

// StartLabel is StartLoop for the target of a goto, which may be reached from below alone.
func (b *Builder) StartLabel(label *Block) {
	b.StartLoop(label, b.variables, nil)
	label.building.live = true
}

// TestLoop records the branches that were emitted since a mark from Emitted as the condition of a loop.
func (b *Builder) TestLoop(header *Block, mark int) {
	for _, n := range b.emitted[mark:] {
		if n.Op == OpIf {
			header.building.tests = append(header.building.tests, n)
		}
	}
}

// Emitted returns the instructions so far.
func (b *Builder) Emitted() []*Instr { return b.emitted }

// join gives each variable its value at the top of a block: first the phis of a loop, which must come in order.
func (b *Builder) join(block *Block, carried []*Var) {
	incoming := block.building.incoming
	if len(incoming) == 1 && len(carried) == 0 && len(incoming[0]) >= len(b.values) {
		b.values, b.shared = incoming[0][:len(b.values)], true
		return
	}
	joined := make([]*Instr, len(b.values))
	phi := func(v *Var) *Instr {
		args := make([]*Instr, len(incoming))
		for i, values := range incoming {
			if args[i] = b.Const("undefined"); v.slot < len(values) && values[v.slot] != nil {
				args[i] = values[v.slot]
			}
		}
		return b.Emit(Instr{Op: OpPhi, Args: args, Text: v.Name})
	}
	for _, v := range carried {
		joined[v.slot] = phi(v)
	}
	for slot, v := range b.variables {
		missing := func(values []*Instr) bool { return slot >= len(values) || values[slot] == nil }
		switch {
		case joined[slot] != nil || len(incoming) == 0 || slices.ContainsFunc(incoming, missing):
		case slices.ContainsFunc(incoming, func(values []*Instr) bool { return values[slot] != incoming[0][slot] }):
			joined[slot] = phi(v)
		default:
			joined[slot] = incoming[0][slot]
		}
	}
	b.values, b.shared = joined, false
}

// Bind emits a closure of a method.
func (b *Builder) Bind(method *sym.Function) *Instr {
	return b.Emit(Instr{Op: OpClosure, Closure: &Closure{Bound: method}})
}

// Lambda emits a closure whose blocks body emits. Falling off its end returns.
func (b *Builder) Lambda(body func()) *Instr {
	closure := b.Emit(Instr{Op: OpClosure, Closure: &Closure{Entry: b.NewBlock()}})
	live, after, outer := b.Live(), b.NewBlock(), b.closure
	b.Jump(after)
	b.closure, b.shared = closure, true
	b.place(closure.Closure.Entry, live)
	scope := b.Scope()
	body()
	b.endBody()
	b.EndScope(scope)
	b.closure = outer
	b.Start(after)
	return closure
}

func (b *Builder) endBody() {
	if b.Live() {
		b.Site = NoSite
		b.Return(nil, nil)
	}
	b.current = nil
}

// NoSite is the Site of an instruction that no code spells, such as the return at the end of a body.
const NoSite = -1
