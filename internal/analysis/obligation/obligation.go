// Package obligation lists what must happen for each change to replicated state to reach clients, such as a dirty mark or a
// flush, and gives each obligation one verdict with a reason.
package obligation

import (
	"sync"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/assume"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/reference"
)

// Analysis answers for one program.
type Analysis struct {
	// PushMarks, FastArrayMarks and Flushes return the obligations of one mechanism, field by field.
	PushMarks, FastArrayMarks, Flushes func() []*Obligation

	p        *program.Program
	access   *access.Analysis
	machines *machines.Analysis
	world    dataflow.World

	markers    func(markerKey) *markers
	candidates func(*ir.Func) []*ir.Instr
	surveys    func(surveyKey) *survey
	postpones  func(postponedKey) bool
	flushesIn  func(*ir.Func) []*ir.Instr
	tickMarks  func(*sym.Field) ticking
	switches   func(*sym.Field) []*sym.Field
	growers    func(growerKey) []grower
	through    *dataflow.Solver[throughKey, through]
	leaks      *dataflow.Solver[leakKey, dataflow.Outcome]
	exposures  *dataflow.Solver[exposureKey, exposure]
	givens     map[string][]*ir.Instr
	traversals map[throughKey][]traversal // by a key without a goal

	propertyMarkers map[*sym.Field][]*ir.Instr
	unregistrations func() []*ir.Instr
}

// Of returns a program's analysis.
var Of = program.Analysis(func(p *program.Program) *Analysis {
	a := &Analysis{p: p, access: access.Of(p), machines: machines.Of(p), world: newWorld(p), givens: map[string][]*ir.Instr{}}
	a.traversals = map[throughKey][]traversal{}
	a.PushMarks, a.FastArrayMarks, a.Flushes = a.pushMarks(), a.fastArrayMarks(), sync.OnceValue(a.findFlushes)
	a.markers, a.candidates, a.surveys = dataflow.Memo(a.findMarkers), dataflow.Memo(findCandidates), dataflow.Memo(a.survey)
	a.postpones, a.growers, a.switches = dataflow.Memo(a.isPostponed), dataflow.Memo(a.findGrowers), dataflow.Memo(a.findSwitches)
	a.flushesIn, a.tickMarks = dataflow.Memo(a.findFlushesIn), dataflow.Memo(a.tickingOf)
	a.unregistrations = sync.OnceValue(func() []*ir.Instr { return a.callsOrUnknown(reference.CallNames(unregistering...)) })
	a.through = dataflow.NewSolverFunc(a.findThrough, sameThrough)
	a.leaks = dataflow.NewSolverFunc(a.findLeak, sameOutcome)
	a.exposures = dataflow.NewSolverFunc(a.findExposure, func(x, y exposure) bool { return x.rank() == y.rank() })
	return a
})

func sameOutcome(x, y dataflow.Outcome) bool {
	return x.Results == y.Results && x.Excuse.Level == y.Excuse.Level
}

// Obligation is what one write, or one escape of an address, needs.
type Obligation struct {
	Kind diag.ObligationKind
	// Field is the property, or the items of the fast array. Owner is the object or the serializer that has it.
	Field *sym.Field
	Owner *ir.Path
	access.Write
	// Escape is set in place of Write.How if the instruction only lets other code write.
	Escape *access.Escape
	Sleep  *Sleep // of a flush
	Decision

	goal goal
	// replacesKey is set for a write to a fast array's whole serializer.
	replacesKey bool
}

// Span returns the code that has the obligation.
func (o *Obligation) Span() source.Span {
	if o.Instr.Op == ir.OpReturn {
		return o.Instr.ArgSpan(0)
	}
	return o.Instr.Span()
}

// Decision is a verdict, and how it came about.
type Decision struct {
	Verdict diag.Verdict
	Reason  string
	// Guess is what an Assumed verdict rests on. A Violated one that has a guess is no error.
	Guess assume.Name

	// The rest describes the path that violates the obligation.
	Hedge   Hedge
	Exit    *ir.Instr        // the return by which it leaves the write's function before a later mark, or nil
	Builds  reference.Builds // in which it exists, if those are not all that hold the write
	callers *chain
}

// Hedge says why a path that violates an obligation may be rare or impossible in the game.
type Hedge uint8

// The hedges.
const (
	Unhedged    Hedge = iota
	CalleeMay         // it calls something that meets the obligation on some of its own paths
	LoopSkipped       // the obligation is met unless a later loop has nothing to do
	NullExit          // it is met unless the function returns because a pointer is null, which may never be so
	SameValue         // it is met unless a test of the old value skips it, so the assignment may change nothing
	Dropped           // the object is then taken out of a replicated list, so clients may have no more use for it
)

// LongestChain limits Callers, since a message shows only the nearest.
const LongestChain = 16

// Callers returns the calls that lead to the write without meeting the obligation either, nearest first.
func (d Decision) Callers() (calls []*ir.Instr) {
	for link := d.callers; link != nil && len(calls) < LongestChain; link = link.next {
		calls = append(calls, link.site)
	}
	return calls
}

// Certain reports whether the obligation is violated with nothing guessed or hedged.
func (d Decision) Certain() bool {
	return d.Verdict == diag.Violated && d.Guess == 0 && d.Hedge == Unhedged
}

// All returns every obligation of a write, as reports list them. An instruction has one of each kind for each property.
func (a *Analysis) All() (all []diag.Obligation) {
	type key struct {
		instr *ir.Instr
		kind  diag.ObligationKind
		field *sym.Field
	}
	listed := map[key]int{}
	for _, group := range [][]*Obligation{a.PushMarks(), a.FastArrayMarks(), a.Flushes()} {
		for _, o := range group {
			entry := diag.Obligation{
				Kind: o.Kind, Span: o.Span(), Symbol: o.Instr.Function().Symbol(), Property: o.Field.Symbol(),
				Verdict: o.Verdict, Reason: o.Reason,
			}
			if o.Verdict == diag.Assumed {
				entry.Assumption = o.Guess.String()
			}
			if at, repeated := listed[key{o.Instr, o.Kind, o.Field}]; !repeated {
				listed[key{o.Instr, o.Kind, o.Field}], all = len(all), append(all, entry)
			} else if entry.Verdict > all[at].Verdict {
				all[at] = entry
			}
		}
	}
	return all
}

func proven(reason string) Decision  { return Decision{Verdict: diag.Proven, Reason: reason} }
func unknown(reason string) Decision { return Decision{Verdict: diag.Unknown, Reason: reason} }

func assumed(guess assume.Name) Decision {
	return Decision{Verdict: diag.Assumed, Reason: "assuming that " + guess.Claim(), Guess: guess}
}

// outOfSight returns the obligation of an instruction that may or may not change a field.
func outOfSight(kind diag.ObligationKind, field *sym.Field, n *ir.Instr, reason string) *Obligation {
	return &Obligation{
		Kind: kind, Field: field, Write: access.Write{Instr: n}, Escape: &access.Escape{Instr: n, Kind: access.Passed}, Decision: unknown(reason),
	}
}

// unread returns an obligation for each function that may change a field and was not understood.
func unread(kind diag.ObligationKind, field *sym.Field, changes *access.Changes) (all []*Obligation) {
	for _, f := range changes.Unread {
		for _, n := range f.Instrs {
			if n.Op == ir.OpUnknown {
				all = append(all, outOfSight(kind, field, n, "code that names it was not understood: "+n.Text))
				break
			}
		}
	}
	return all
}
