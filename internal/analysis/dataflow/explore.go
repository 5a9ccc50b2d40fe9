package dataflow

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
)

// MostStates is how many different states a block is explored with. Further ones are merged, and are excused as TooManyPaths.
const MostStates = 48

// A function of so many blocks that it would have more than stateBudget states in all gets fewer for each, down to fewestStates.
const stateBudget, fewestStates = 300 * MostStates, 6

// checkpointStep is how many instructions of one block lie between the places where states are merged.
const checkpointStep = 128

type explorer struct {
	*Query
	terms
	liveness
	f          *ir.Func
	slotCount  int
	loopStores map[*ir.Loop]map[*ir.Path]bool
	seen       [][]seenState              // by block
	waiting    [][]*state                 // likewise
	spare      []*state                   // no longer in use
	seenAfter  map[*ir.Instr]*[]seenState // at checkpoints
	excuses    []Excuse                   // numbers them for keyOf
	paths      []*ir.Path                 // likewise
	next       int                        // the first block at which a state may be waiting
	exits      []exit
	found      Outcome // of the exits so far, if the query has one change or none
	possible   Results // see possibleResults
	clock      int
	grew       bool
	sampling   bool
}

// effect is what the query says of an instruction, which many states pass.
type effect struct {
	known, changes bool
	step           Step
	targets        []*ir.Path // see explorer.targets
	read           *ir.Path   // see explorer.readBy
	readKnown      bool
	slot           *slot    // of its value
	atoms          *atom    // the last that it made
	edges          [2]*Step // of a branch: when it fails and when it holds
}

// seenState is what is kept of a state that has arrived at a block.
type seenState struct {
	key     stateKey
	follows *witness
}

type exit struct {
	follows *witness
	Outcome
}

// Explore answers a query by symbolic execution. Like Infer's Pulse it keeps a bounded set of states at each block, and like
// Das, Lerner and Seigle's ESP it merges those that cannot be told apart later, so the cost is linear in the function's size.
//
// Each change forks the path. One fork follows the change, and assumes that it changes something: a later test that says
// otherwise, or a store that restores the old value, then makes that fork impossible.
func Explore(q *Query) Answer {
	f := q.Entry.Func
	x := &explorer{
		Query: q, f: f,
		terms:      terms{memory: memoryFor(f), sums: map[string]*sum{}, symbols: map[*ir.Instr]float64{}, namesakes: map[string][]*ir.Instr{}},
		loopStores: map[*ir.Loop]map[*ir.Path]bool{}, seen: make([][]seenState, len(f.Blocks)), waiting: make([][]*state, len(f.Blocks)),
	}
	defer x.release()
	x.findLiveness()
	if answer, settled := x.sample(); settled {
		return answer
	}
	return x.search()
}

func (x *explorer) search() Answer {
	x.seenAfter, x.exits, x.found = map[*ir.Instr]*[]seenState{}, nil, Outcome{}
	for i := range x.f.Blocks {
		x.seen[i], x.waiting[i] = x.seen[i][:0], x.waiting[i][:0]
	}
	var running []*state
	for x.arrive(&state{builds: x.Builds}, x.Entry); x.next < len(x.f.Blocks); {
		b := x.f.Blocks[x.next]
		running = append(running[:0], x.waiting[b.Index]...)
		x.waiting[b.Index], x.next = x.waiting[b.Index][:0], x.next+1
		for _, s := range running {
			x.run(s, b, 0)
		}
		if x.found.Escapes() && x.isWorst(x.found) {
			break
		}
	}
	return x.answer()
}

func (x *explorer) arrive(s *state, b *ir.Block) {
	if s.follows == nil && !x.beforeChange[b.Index] || x.sampling && !x.joinsSample(s, b) {
		x.discard(s)
		return
	}
	x.prune(s, x.starts[b.Index]+1)
	if x.isNew(s, &x.seen[b.Index]) {
		x.waiting[b.Index], x.next = append(x.waiting[b.Index], s), min(x.next, b.Index)
	}
}

// isNew records a state among those that have come to one place, or merges it with an equal one and discards it.
func (x *explorer) isNew(s *state, here *[]seenState) bool {
	key, seen := x.keyOf(s), *here
	same := func(other seenState) bool { return other.key == key }
	known := slices.IndexFunc(seen, same)
	most := min(MostStates, max(fewestStates, stateBudget/len(x.f.Blocks)))
	if known < 0 && (len(seen) >= most || len(s.facts)+len(s.bindings) > 2*most) {
		// Flags are what most often decides a mark, so they are the last to go.
		s.bindings = slices.DeleteFunc(s.bindings, func(known binding) bool { return known.term.sum != nil || len(seen) >= 2*most })
		s.facts, s.changed, s.justAdded, s.builds, s.excuse = s.facts[:0], nil, false, x.Builds, s.excuse.Or(x.TooManyPaths)
		key = x.keyOf(s)
		known = slices.IndexFunc(seen, same)
	}
	alone := len(x.Changes) == 1 // so that every witness is of the same change
	if known >= 0 {
		if s.follows != nil && !alone {
			seen[known].follows.merged = append(seen[known].follows.merged, s.follows)
		}
		x.discard(s)
		return false
	}
	if s.follows != nil && !alone {
		s.follows = &witness{merged: []*witness{s.follows}}
	}
	*here = append(seen, seenState{key, s.follows})
	return true
}

// passesCheckpoint does inside a long block what arrive does between blocks. Each change would otherwise be followed to the
// block's end by itself.
func (x *explorer) passesCheckpoint(s *state, after *ir.Instr) bool {
	if x.seenAfter[after] == nil {
		x.seenAfter[after] = new([]seenState)
	}
	x.prune(s, after.ID+2)
	return x.isNew(s, x.seenAfter[after])
}

func (x *explorer) effectOf(n *ir.Instr) *effect {
	e := &x.effects[n.ID]
	if !e.known {
		e.known, e.step = true, x.Step(n)
	}
	return e
}

func (x *explorer) stepOver(edge ir.Edge) Step {
	known := &x.effects[edge.If.ID].edges[int(boolean(edge.Holds).constant)]
	if *known == nil {
		*known = new(x.Cross(edge))
	}
	return **known
}

// run takes a state through a block, from its first-th instruction on. The caller must not use the state again.
func (x *explorer) run(s *state, b *ir.Block, first int) {
	for i, n := range b.Instrs[first:] {
		e := x.effectOf(n)
		if e.changes && s.follows == nil {
			if fork := x.clone(s); x.follow(fork, n, x.Changes[n]) {
				x.afterChange(fork, n, first+i)
			}
		}
		if !x.take(s, e.step) || !x.execute(s, n) || !x.returned(s, n, e.step.Results) {
			x.discard(s)
			return
		}
		if n.Op == ir.OpReturn {
			x.leave(s, n)
		}
		// A long block is pruned as it goes, as it would be at its end.
		if len(s.bindings) > 2*MostStates {
			x.prune(s, n.ID+2)
		}
		if done := first + i + 1; done%checkpointStep == 0 && done < len(b.Instrs) && !x.passesCheckpoint(s, n) {
			return
		}
	}
	for i, next := range b.Succs {
		onward := s
		if i+1 < len(b.Succs) {
			onward = x.clone(s)
		}
		if edge, branches := b.EdgeTo(i); !branches || x.cross(onward, edge) {
			x.enter(onward, b, next)
		} else {
			x.discard(onward)
		}
	}
	if len(b.Succs) == 0 {
		x.discard(s)
	}
}

func (x *explorer) afterChange(s *state, change *ir.Instr, position int) {
	if x.AtOnce || change.Op == ir.OpReturn {
		x.addExit(s, AnyResult, change)
	} else {
		x.run(s, change.Block, position+1)
	}
}

func (x *explorer) take(s *state, step Step) bool {
	if s.follows != nil || !step.AfterChange {
		s.excuse = s.excuse.Or(step.Excuse)
	}
	if s.excluded |= step.Excludes & x.Machines; s.excluded != 0 && s.excluded == x.Machines {
		return false
	}
	return !step.Stops && (!step.Undoes || s.follows == nil)
}

// returned assumes that a call has one of some results.
func (x *explorer) returned(s *state, call *ir.Instr, results Results) bool {
	if results != Zero && results != NonZero || x.lastUse[call.ID] == 0 {
		return true
	}
	return x.assume(s, x.value(s, call), results == NonZero)
}

func (x *explorer) cross(s *state, edge ir.Edge) bool {
	cond := edge.Cond()
	if cond.Op == ir.OpBuild && cond.Builds != 0 {
		if edge.Holds {
			s.builds &= cond.Builds
		} else {
			s.builds &^= cond.Builds
		}
		return s.builds != 0 && x.take(s, x.stepOver(edge))
	}
	t := x.value(s, cond)
	_, decided := x.truth(s, t)
	inexact := t.any(func(a *atom) bool { return a.widened != nil && a.name == "" })
	loop := edge.If.Block.Loop
	ownTest := loop != nil && slices.Contains(loop.Tests, edge.If)
	// What a loop waits for may be done by code that is not followed, so every loop can end.
	if t.any(func(a *atom) bool { return a.widened != nil && a.name != "" }) && edge.LeavesLoop() != nil {
		if before := x.clone(s); !x.assume(s, t, edge.Holds) {
			*s = *before
		}
	} else if !x.assume(s, t, edge.Holds) {
		return false
	}
	if !decided && s.follows != nil {
		if inexact && !ownTest {
			s.excuse = s.excuse.Or(x.LoopValue)
		} else if x.needsNegativeAmount(s, t) {
			s.excuse = s.excuse.Or(x.NegativeAmount)
		}
	}
	return x.take(s, x.stepOver(edge))
}

func (x *explorer) needsNegativeAmount(s *state, cond term) bool {
	return cond.any(func(a *atom) bool { return a.bounded && x.bounds(s, x.of(a)).within(below(0)) })
}

// enter takes a state along an edge, giving each phi its value.
func (x *explorer) enter(s *state, from, to *ir.Block) {
	var joined []binding
	for _, n := range to.Instrs {
		if n.Op != ir.OpPhi {
			break
		}
		if x.lastUse[n.ID] > 0 {
			joined = append(joined, binding{x.valueSlot(n), x.value(s, n.Args[slices.Index(to.Preds, from)])})
		}
	}
	for _, b := range joined {
		s.set(b.slot, b.term)
	}
	if to.Index <= from.Index {
		x.widen(s, to.Loop)
	}
	x.arrive(s, to)
}

func (x *explorer) leave(s *state, n *ir.Instr) {
	results := AnyResult
	if x.WantResults && len(n.Args) > 0 {
		if t := x.value(s, n.Args[0]); !t.isSymbolic() {
			if truth, known := x.truth(s, t); known && truth {
				results = NonZero
			} else if known {
				results = Zero
			}
		}
	}
	x.addExit(s, results, n)
}

func (x *explorer) addExit(s *state, results Results, by *ir.Instr) {
	outcome := Outcome{results, x.flagsOn(s), s.excuse, by, s.builds}
	x.exits = append(x.exits, exit{s.follows, outcome})
	if len(x.Changes) == 0 || len(x.Changes) == 1 && s.follows != nil {
		x.found = x.found.Or(outcome)
	}
}

func (x *explorer) flagsOn(s *state) (flags Flags) {
	for _, param := range x.flags {
		if truth, known := x.truth(s, x.value(s, param)); known && truth {
			flags.True |= 1 << param.Path.Var.Param
		} else if known {
			flags.False |= 1 << param.Path.Var.Param
		}
	}
	return flags
}

func (x *explorer) answer() Answer {
	answer := Answer{Changes: map[*ir.Instr]Outcome{}}
	slices.SortStableFunc(x.exits, func(a, b exit) int { return int(a.Excuse.Level) - int(b.Excuse.Level) })
	for _, e := range x.exits {
		if e.follows == nil {
			answer.Through = answer.Through.Or(e.Outcome)
			continue
		}
		for pending := []*witness{e.follows}; len(pending) > 0; {
			w := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; w.outcome.Or(e.Outcome) == w.outcome {
				continue
			}
			w.outcome, pending = w.outcome.Or(e.Outcome), append(pending, w.merged...)
			if w.change != nil {
				answer.Changes[w.change] = answer.Changes[w.change].Or(e.Outcome)
			}
		}
	}
	return answer
}
