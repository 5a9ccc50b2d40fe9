package replay

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/reference"
)

// The bounds of one walk.
const (
	mostRounds       = 2 // of a loop that can end, each time that it is entered
	mostForcedRounds = 8 // of one that cannot
	mostSteps        = 100000
)

// path is one way through the code.
type path struct {
	machine     reference.Machines
	choices     []bool // at each branch that could go either way, whether the second choice was taken
	effects     []effect
	again       []effect // what a second delivery of a notify does
	branches    []ir.Edge
	assumptions notes
	unknowns    notes // the assumptions without which the run could end otherwise
}

func (p *path) doubt(sentence string) {
	p.assumptions.add(sentence)
	p.unknowns.add(sentence)
}

// walk follows one path. Its first choices are given; after those it takes the first choice each time.
type walk struct {
	*experiment
	path
	given    []bool
	active   []*ir.Block // the entries of the calls in progress
	made     map[*ir.Instr]int
	closures map[*term]*closure
	deferred []*closure
	steps    int
	remote   bool // at the other end of an RPC, where what was learnt about the machine no longer holds
	lost     bool // the path cannot happen, or misses a waypoint
	bounded  bool

	singletons map[singleton]bool // whether each has been found

	ownershipTests int  // how many branches so far have told the owning client from the others
	serverControls bool // the server has passed such a test as the owner does, so no client can

	serverTook map[*ir.Instr]bool // in a broadcast: the outcome of each branch, for clients to follow where no fact decides
}

// run follows a frame from the entry of a function or a lambda, and returns the return that it left by, or nil.
func (w *walk) run(f *frame, entry *ir.Block) *ir.Instr {
	w.active = append(w.active, entry)
	defer func() { w.active = w.active[:len(w.active)-1] }()
	before := len(w.effects)
	for b, from := entry, (*ir.Block)(nil); b != nil && !w.lost; b, from = w.next(f, b), b {
		f.arrive(b, from)
		if w.steps += len(b.Instrs) + 1; f.rounds[b.Loop] > mostForcedRounds || w.steps > mostSteps {
			w.lost, w.bounded = true, true
		}
		for i := 0; i < len(b.Instrs) && !w.lost; i++ {
			w.step(f, b.Instrs[i])
		}
		if last := b.Last(); last.Is(ir.OpReturn) && !w.lost && len(f.waypoints) == 0 {
			if len(w.effects) > before && last.Site != ir.NoSite && w.relevance().lastAct(b.Func) > last.ID {
				w.effects = append(w.effects, effect{instr: last})
			}
			return last
		}
	}
	w.lost = true
	return nil
}

func (w *walk) step(f *frame, n *ir.Instr) {
	var beyond []*ir.Instr
	isWaypoint := len(f.waypoints) > 0 && f.waypoints[0] == n
	if isWaypoint {
		beyond, f.waypoints = f.waypoints[1:], nil
	}
	switch n.Op {
	case ir.OpPhi, ir.OpIf:
	case ir.OpStore:
		w.store(f, n)
	case ir.OpMark:
		w.markProperty(f, n)
	case ir.OpCall:
		w.call(f, n, isWaypoint, beyond)
	case ir.OpClosure:
		f.values[n.ID] = w.close(f, n)
	case ir.OpUse:
		pointer := f.value(n.Args[0])
		if f.learn(pointer, true); n.Args[0].Source() != nil {
			f.pointers[n.Args[0].Source()] = pointer
		}
	case ir.OpReturn:
		if isWaypoint {
			w.handOut(f, n)
		}
	default:
		f.values[n.ID] = f.compute(n)
	}
}

func (w *walk) next(f *frame, b *ir.Block) *ir.Block {
	switch {
	case w.lost || len(b.Succs) == 0:
		return nil
	case b.Last().Is(ir.OpIf):
		return w.branch(f, b.Last())
	}
	return b.Succs[0]
}

// leadsTo returns, by index, the blocks from which one can be reached.
func (c *code) leadsTo(goal *ir.Block) []bool {
	if c.approaches[goal] == nil {
		seen := make([]bool, len(goal.Func.Blocks))
		for pending := []*ir.Block{goal}; len(pending) > 0; pending = pending[1:] {
			if b := pending[0]; !seen[b.Index] {
				seen[b.Index], pending = true, append(pending, b.Preds...)
			}
		}
		c.approaches[goal] = seen
	}
	return c.approaches[goal]
}

func (w *walk) isActive(entry *ir.Block) bool { return slices.Contains(w.active, entry) }
