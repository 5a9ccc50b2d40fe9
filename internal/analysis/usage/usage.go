// Package usage says who would notice a defect: whether code runs in a networked game, who writes and who reads a member, and
// whether its value reaches clients by another route than replication.
//
// An answer that lets a rule lower a finding rests on evidence. What is out of sight may write, read and call anything.
package usage

import (
	"sync"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// Analysis answers for one program. Callers must not change the slices that it returns.
type Analysis struct {
	acts  *dataflow.Solver[*sym.Function, bool]
	joins func(*ir.Func) []int

	networkedParts func() map[part]bool

	p        *program.Program
	access   *access.Analysis
	machines *machines.Analysis

	outsideTests, outsideEnding *dataflow.Solver[*sym.Function, bool]
	writes                      func(*sym.Field) []access.Write
	reads                       func(*sym.Field) []*ir.Instr
	constructions               func(*sym.Class) func(*sym.Function) bool
}

// Of returns a program's analysis.
var Of = program.Analysis(func(p *program.Program) *Analysis {
	a := &Analysis{p: p, access: access.Of(p), machines: machines.Of(p)}
	a.outsideTests, a.outsideEnding = dataflow.NewSolver(a.runsOutsideTests), dataflow.NewSolver(a.runsOutsideTeardown)
	a.writes, a.reads = dataflow.Memo(a.findWrites), dataflow.Memo(a.findReads)
	a.acts, a.joins = dataflow.NewSolver(a.bodyActsOnClients), dataflow.Memo((*ir.Func).Joins)
	a.constructions = dataflow.Memo(a.summariseConstruction)
	a.networkedParts = sync.OnceValue(a.findNetworkedParts)
	return a
})
