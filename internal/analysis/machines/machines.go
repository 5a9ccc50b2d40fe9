// Package machines works out which kinds of machine run each instruction.
//
// Within a function, machine tests narrow the set that passes each block. Between functions, machines spread from where the
// engine starts them, along calls, timers and delegates. A machine is proven where a path leads there, and possible where a
// caller is unknown or a guard of unknown meaning may keep it out.
package machines

import (
	"sync"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Machines is a set of the kinds of machine in a networked game.
type Machines = reference.Machines

const all = reference.AllMachines

var eachMachine = [...]Machines{reference.DedicatedServer, reference.ListenHost, reference.OwningClient, reference.OtherClient}

// Analysis answers for one program.
type Analysis struct {
	p       *program.Program
	access  *access.Analysis
	setting *setting.Analysis
	common  *common

	starts     func(*sym.Function) Start
	fields     func(*sym.Field) *Field
	flags      func(*sym.Field) bool
	recording  *recording
	sends      func(*ir.Func) *serverSends
	narrowings *dataflow.Solver[subject, *narrowing]
	mirrored   *dataflow.Solver[*sym.Function, bool]
	playStarts *dataflow.Solver[*sym.Function, playStart]
	tells      *dataflow.Solver[*sym.Function, bool]
	flagBounds map[*sym.Field]outcomes

	servers, clients *group
	tickSwitches     map[*sym.Class]bool
}

// common is what the forks of a program work out only once.
type common struct {
	testers  func() map[*sym.Function]bool
	recorded sync.Map // *ir.Func to *recording
}

// Of returns a program's analysis.
var Of = program.Analysis(New)

// New returns an analysis that remembers nothing yet. Rules share one through Of.
func New(p *program.Program) *Analysis {
	a := &Analysis{p: p, access: access.Of(p), setting: setting.Of(p), flagBounds: map[*sym.Field]outcomes{}}
	a.starts, a.fields = dataflow.Memo(a.classify), dataflow.Memo(a.summariseField)
	a.flags, a.sends = dataflow.Memo(a.mayHoldTest), dataflow.Memo(a.findServerSends)
	a.common = program.Common(p, func() *common { return &common{testers: sync.OnceValue(a.findTesters)} })
	a.narrowings = dataflow.NewSolverFunc(a.narrow, (*narrowing).equal)
	a.mirrored, a.playStarts = dataflow.NewSolver(a.isMirrored), dataflow.NewSolver(a.findPlayStart)
	a.tells = dataflow.NewSolver(a.tellsServer)
	a.servers, a.clients = a.newGroup(reference.Servers), a.newGroup(reference.Clients)
	return a
}
