package dataflow

import (
	"github.com/replint/replint/internal/analysis/assume"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Query asks, for each of some changes in one function: is there a path on which it takes effect, is not taken back, and gets
// to the end without being stopped?
type Query struct {
	// Entry is where the function or the lambda starts, and Given the constants, if any, that its parameters are given.
	Entry *ir.Block
	Given func(param *ir.Var) *ir.Instr
	World World

	Changes map[*ir.Instr]Change
	// Step and Cross say what an instruction and the outcome of a branch do to a path. Each is asked once at most.
	Step  func(*ir.Instr) Step
	Cross func(ir.Edge) Step
	// AtOnce ends each change's paths at the change itself, so that only what comes before it counts.
	AtOnce      bool
	WantResults bool
	// Paths are sought in these builds and on these machines.
	Builds   reference.Builds
	Machines reference.Machines

	// The excuses for a path that exists only because the exploration is inexact: there were too many to keep apart, it turns
	// on a value that a loop computed, or it needs an amount that was clamped to be negative.
	TooManyPaths, LoopValue, NegativeAmount Excuse
}

// World answers what the exploration of one function needs to know about others.
type World interface {
	// Place and Source follow getters: see program.Program.
	Place(*ir.Path) *ir.Path
	Source(*ir.Instr) *ir.Path
	// MayWrite and MayRead report whether a call of one of the project's methods may use a field of its own object.
	MayWrite(call *ir.Instr, field *sym.Field) bool
	MayRead(call *ir.Instr, field *sym.Field) bool
}

// Change is a store, or a call that changes something.
type Change struct {
	Paths []*ir.Path // what may be changed; a call that changes something with no name here has none
	// For a call: what it may return when it has made the change, the flags that it must be given to make it, whether that
	// changes a length, and its own excuse.
	Results Results
	Flags   Flags
	Resizes bool
	Excuse  Excuse
}

// Step is what happens to a path. The zero Step lets it through.
type Step struct {
	Stops  bool // the path is of no more interest
	Undoes bool // the changes so far are of no more interest
	Excuse Excuse
	// Excludes holds the machines that cannot go this way. A path that excludes all of Query.Machines is impossible.
	Excludes reference.Machines
	// AfterChange limits the excuse to the paths on which a change has taken effect already.
	AfterChange bool
	// Results, unless it is empty, is what the call returns on the paths that go on.
	Results Results
}

// Results is a set of the truth values that a function may return.
type Results uint8

// The results.
const (
	Zero Results = 1 << iota
	NonZero
	AnyResult = Zero | NonZero
)

// Flags says which of a function's first parameters are certainly true, and which certainly false, with one bit for each.
type Flags struct{ True, False uint16 }

// Excuse is a reason not to take a path at face value. The zero Excuse is none.
type Excuse struct {
	Level Level
	Guess assume.Name
	Why   string
}

// Level says how much an excuse weighs.
type Level uint8

// The levels.
const (
	Unexcused Level = iota
	Hedged          // the path is real in the code, but may be rare or impossible in the game
	Unknown
	Assumed
)

// Or returns the excuse of a path that has both.
func (e Excuse) Or(other Excuse) Excuse {
	if other.Level > e.Level {
		return other
	}
	return e
}

// Outcome describes the paths that get to the end.
type Outcome struct {
	// Results is empty if there are none.
	Results Results
	Flags   Flags // on all of them
	// Excuse is that of the least excused path, which leaves by Exit, and exists in Builds.
	Excuse Excuse
	Exit   *ir.Instr
	Builds reference.Builds
}

// Escapes reports whether there is such a path.
func (o Outcome) Escapes() bool { return o.Results != 0 }

// Or returns the outcome of both sets of paths.
func (o Outcome) Or(other Outcome) Outcome {
	if !o.Escapes() || other.Escapes() && other.Excuse.Level < o.Excuse.Level {
		o, other = other, o
	}
	if !other.Escapes() {
		return o
	}
	o.Results, o.Flags = o.Results|other.Results, Flags{o.Flags.True & other.Flags.True, o.Flags.False & other.Flags.False}
	if other.Excuse.Level == o.Excuse.Level {
		o.Builds |= other.Builds
	}
	return o
}

// Answer is the result of a Query.
type Answer struct {
	Changes map[*ir.Instr]Outcome
	// Through is the outcome of all paths. It is complete only for a query with no changes.
	Through Outcome
}
