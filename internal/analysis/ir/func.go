package ir

import (
	"iter"
	"slices"
	"sync"

	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/source"
)

// Func is the body of one function, with the lambdas in it. It does not change once it is built.
type Func struct {
	Function *sym.Function
	Origin   Origin
	Params   []*Var
	// Blocks is in source order, starting with the entry. Only the back edge of a loop leads to an earlier block.
	Blocks []*Block
	// Instrs holds the instructions of all the blocks, in order.
	Instrs []*Instr
	// Problem says why some of the body was not understood, or is empty. An OpUnknown stands for that code.
	Problem string
	// Enumerators says which of the project's enumerators a constant's spelling means, where it means only one.
	Enumerators map[string]*sym.Enumerator

	pathLock  sync.Mutex
	this      *Path
	roots     *Path             // the variables, globals and constants
	paths     map[pathKey]*Path // see mostSiblings
	constants map[string]*Instr
	namesOnce sync.Once
	nameKeys  []uint64 // sorted; see Naming
	namers    []*Instr // for each key

	storesOnce sync.Once
	stores     map[*Path][]*Instr
}

// Origin is a front end's record of where a function's instructions came from. See the methods of Instr.
type Origin interface {
	Span(*Instr) source.Span
	ArgSpan(*Instr, int) source.Span
	Type(*Instr) sym.Type
	ArgType(*Instr, int) sym.Type
}

// Entry returns the block in which the function starts.
func (f *Func) Entry() *Block { return f.Blocks[0] }

// Understood reports whether all of the body could be read. What could not is no evidence of anything.
func (f *Func) Understood() bool { return f.Problem == "" }

// Const returns the constant with a spelling.
func (f *Func) Const(text string) *Instr { return f.ConstIn("", text) }

// ConstIn is Const for a name that only its scope tells from others, as a gameplay tag's namespace does.
func (f *Func) ConstIn(scope, text string) *Instr {
	f.pathLock.Lock()
	defer f.pathLock.Unlock()
	key := sym.Qualify(scope, text)
	c := f.constants[key]
	if c == nil {
		c = &Instr{Op: OpConst, ID: -1, Text: text}
		if f.constants[key] = c; scope != "" {
			c.Names = []string{scope}
		}
	}
	return c
}

// SomeIndex is the constant that stands for an index which has no name in a function.
const SomeIndex = "?"

// Entering returns the value of a parameter on entry, or nil if the parameter is storage.
func (f *Func) Entering(param *Var) *Instr {
	for _, n := range f.Instrs {
		if n.Op != OpParam {
			break
		}
		if n.Path.Var == param {
			return n
		}
	}
	return nil
}

// Block is a run of instructions that control enters at the top. It ends in an OpIf with two successors, in an OpReturn with
// none, or in neither: it then goes on to its one successor, or has none because the program stops there.
type Block struct {
	Func         *Func
	Index        int
	Instrs       []*Instr
	Preds, Succs []*Block
	// Closure is the OpClosure of the innermost lambda that holds the block and runs later, or nil.
	Closure *Instr
	// Loop is the innermost loop that holds the block, or nil.
	Loop *Loop
	// Idom is the immediate dominator. For the entry of a lambda it is the block that makes the closure.
	Idom *Block

	guard       *Block // the nearest block among this and its dominators that only one edge of an OpIf leads to
	enter, exit int    // the block's interval in a walk of the dominator tree
	building    *buildState
	results     *Path // those that are its values as storage
}

// Last returns the block's last instruction, or nil.
func (b *Block) Last() *Instr {
	if len(b.Instrs) == 0 {
		return nil
	}
	return b.Instrs[len(b.Instrs)-1]
}

// Entry returns the block in which the function or the lambda that holds this one starts.
func (b *Block) Entry() *Block {
	if b.Closure != nil {
		return b.Closure.Closure.Entry
	}
	return b.Func.Blocks[0]
}

// Edge is one outcome of an OpIf.
type Edge struct {
	If    *Instr
	Holds bool
}

// Cond returns the value that is tested.
func (e Edge) Cond() *Instr { return e.If.Args[0] }

// To returns the block that the outcome leads to.
func (e Edge) To() *Block {
	if e.Holds {
		return e.If.Block.Succs[0]
	}
	return e.If.Block.Succs[1]
}

// Other returns the opposite outcome.
func (e Edge) Other() Edge { return Edge{e.If, !e.Holds} }

// LeavesLoop returns the loop that the outcome ends by its own test, as opposed to a break, or nil.
func (e Edge) LeavesLoop() *Loop {
	loop := e.If.Block.Loop
	if loop == nil || !slices.Contains(loop.Tests, e.If) || loop.Holds(e.To()) {
		return nil
	}
	return loop
}

// EdgeTo returns the outcome by which the block goes to its i-th successor, if it ends in an OpIf.
func (b *Block) EdgeTo(i int) (Edge, bool) {
	last := b.Last()
	return Edge{last, i == 0}, last.Is(OpIf)
}

// Loop is a range of blocks, from Header to the last that leads back to it.
type Loop struct {
	Header, Last *Block
	Parent       *Loop
	// Tests holds the branches of the loop's own condition.
	Tests []*Instr
	// Over is the container whose elements the loop visits one by one, if the front end knows of one.
	Over *Path
}

// Holds reports whether the block is in the loop, which may be nil.
func (l *Loop) Holds(b *Block) bool {
	if l == nil || b == nil {
		return false
	}
	return l.Header.Index <= b.Index && b.Index <= l.Last.Index && b.Closure == l.Header.Closure
}

// InLoop reports whether the instruction is in a loop.
func (n *Instr) InLoop() bool { return n.Block.Loop != nil }

// InClosure reports whether the instruction is in a lambda that runs after its function has returned.
func (n *Instr) InClosure() bool { return n.Block.Closure != nil }

// Reachable returns, by index, the blocks that can be reached from start without leaving a block that stop accepts, or
// taking an edge that closed accepts. Either may be nil. It does not enter closures.
func (f *Func) Reachable(start *Block, stop func(*Block) bool, closed func(Edge) bool) []bool {
	seen := make([]bool, len(f.Blocks))
	seen[start.Index] = true
	for pending := []*Block{start}; len(pending) > 0; {
		b := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; stop != nil && stop(b) {
			continue
		}
		for i, next := range b.Succs {
			if edge, branches := b.EdgeTo(i); !seen[next.Index] && (!branches || closed == nil || !closed(edge)) {
				seen[next.Index], pending = true, append(pending, next)
			}
		}
	}
	return seen
}

// Reaches reports whether some path from just after the instruction gets to one that goal accepts, without passing one that
// stop accepts first. Stop may be nil.
func (n *Instr) Reaches(goal, stop func(*Instr) bool) bool {
	return n.Block.search(n.ID-n.Block.Instrs[0].ID+1, goal, stop)
}

// Reaches is Instr.Reaches from the top of the block.
func (b *Block) Reaches(goal, stop func(*Instr) bool) bool { return b.search(0, goal, stop) }

func (b *Block) search(first int, goal, stop func(*Instr) bool) bool {
	seen := map[*Block]bool{}
blocks:
	for pending := []*Block{b}; len(pending) > 0; {
		at, skip := pending[len(pending)-1], first
		pending, first = pending[:len(pending)-1], 0
		for _, n := range at.Instrs[skip:] {
			if goal(n) {
				return true
			}
			if stop != nil && stop(n) {
				continue blocks
			}
		}
		for _, next := range at.Succs {
			if !seen[next] {
				seen[next], pending = true, append(pending, next)
			}
		}
	}
	return false
}

func isReturn(n *Instr) bool { return n.Op == OpReturn }

// AlwaysLeadsTo reports whether every path from the instruction passes one that match accepts before it returns.
func (n *Instr) AlwaysLeadsTo(match func(*Instr) bool) bool { return !n.Reaches(isReturn, match) }

// IsConditional reports whether some way through the function misses the instruction.
func (n *Instr) IsConditional() bool {
	return n.InClosure() || n.Op != OpReturn && n.Func().Entry().Reaches(isReturn, func(other *Instr) bool { return other == n })
}

// Returns yields the returns of the function or the lambda that starts at this block.
func (b *Block) Returns() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, at := range b.Func.Blocks[b.Index:] {
			if at.Closure == b.Closure && at.Last().Is(OpReturn) && !yield(at.Last()) {
				return
			}
		}
	}
}
