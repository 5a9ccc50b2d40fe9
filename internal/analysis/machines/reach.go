package machines

import (
	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Reach says which machines run a piece of code.
type Reach struct {
	// Proven machines get there from something that the engine is known to run on them.
	Proven Machines
	// Possible adds those that could get there from a caller that is not known, such as a Blueprint, or past a guard
	// that may keep them out.
	Possible Machines
}

// Known reports whether every way to the code has been followed.
func (r Reach) Known() bool { return r.Proven == r.Possible }

// Only reports whether some of the machines provably run the code, and no others can.
func (r Reach) Only(machines Machines) bool { return r.Proven != 0 && r.Possible&^machines == 0 }

func (r Reach) within(machines Machines) Reach { return r.and(Reach{machines, machines}) }

func (r Reach) and(other Reach) Reach {
	return Reach{r.Proven & other.Proven, r.Possible & other.Possible}
}

func (r Reach) or(other Reach) Reach {
	return Reach{r.Proven | other.Proven, r.Possible | other.Possible}
}

var (
	everywhere = Reach{reference.AllMachines, reference.AllMachines}
	unproven   = Reach{Possible: reference.AllMachines}
)

// Reach returns the machines that run an instruction.
func (a *Analysis) Reach(n *ir.Instr) Reach { return a.ReachAmong(n, all) }

// ReachAmong is Reach for some of the machines. Asking about clients alone, or servers alone, follows fewer calls.
func (a *Analysis) ReachAmong(n *ir.Instr, machines Machines) (reach Reach) {
	for _, g := range [...]*group{a.servers, a.clients} {
		if g.among&machines != 0 {
			reach = reach.or(g.exact.at(n).Reach)
		}
	}
	return reach.within(machines)
}

// ReachOfWrite is Reach for a change. One that a callee makes needs a machine to get to the store there too.
func (a *Analysis) ReachOfWrite(w access.Write) Reach {
	if w.Inner == nil {
		return a.Reach(w.Instr)
	}
	return a.Reach(w.Instr).and(a.Reach(w.Inner))
}

// Enters returns the machines that run a function.
func (a *Analysis) Enters(fn *sym.Function) Reach {
	return a.servers.exact.enters(fn).or(a.clients.exact.enters(fn).Reach)
}

// PathTo returns the calls and closures that bring one proven machine to an instruction, nearest first, and the function they
// start from. A path that starts with a player's input ends at the binding.
func (a *Analysis) PathTo(n *ir.Instr, machine Machines) (path []*ir.Instr, start *sym.Function) {
	exact := a.clients.exact
	if machine&reference.Servers != 0 {
		exact = a.servers.exact
	}
	start = n.Function()
	for i, candidate := range eachMachine {
		for candidate == machine && exact.enters(start).via[i] != nil {
			site := exact.enters(start).via[i]
			if path, start = append(path, site), site.Function(); BindsInput(site) {
				break
			}
		}
	}
	return path, start
}

// group follows either the servers or the clients. Whether a flag is set on a machine, or a delegate is invoked there, is
// itself a question of reach. The unguarded solver answers those questions without asking any, and the exact one builds on it,
// so neither has to be repeated.
type group struct {
	*Analysis
	among            Machines
	unguarded, exact *solver
	possible         *dataflow.Solver[*sym.Function, arrival]
	proofs           *dataflow.Solver[claim, Machines]
	invokers         func(*sym.Field) Reach
}

func (a *Analysis) newGroup(among Machines) *group {
	g := &group{Analysis: a, among: among}
	g.proofs, g.invokers = dataflow.NewSolver(g.prove), dataflow.Memo(g.findInvokers)
	g.possible = dataflow.NewSolver(g.findPossible)
	g.unguarded = &solver{a, among, map[*sym.Function]*functionReach{}, runByEngine, func(*ir.Block) Machines { return all }}
	g.exact = &solver{a, among, map[*sym.Function]*functionReach{}, g.runs, g.pastGuards}
	return g
}

// Clears returns the machines that the guards of an instruction, other than tests of the machine, leave proven.
func (a *Analysis) Clears(n *ir.Instr) Machines {
	return a.servers.pastGuards(n.Block)&reference.Servers | a.clients.pastGuards(n.Block)&reference.Clients
}
