package machines

import (
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
)

// Whether a machine may run some code is much cheaper to ask than whether it is proven to. No guard needs proof, and the search
// of a function's callers ends once every machine is possible, which for one that a Blueprint can call is at once.

// MayRun returns the Possible of ReachAmong.
func (a *Analysis) MayRun(n *ir.Instr, machines Machines) (possible Machines) {
	for _, g := range [...]*group{a.servers, a.clients} {
		if g.among&machines != 0 {
			possible |= g.mayReach(n).Possible
		}
	}
	return possible & machines
}

// MayEnter returns the Possible of Enters, for some of the machines.
func (a *Analysis) MayEnter(fn *sym.Function, machines Machines) (possible Machines) {
	for _, g := range [...]*group{a.servers, a.clients} {
		if g.among&machines != 0 {
			possible |= g.possible.Get(fn).Possible
		}
	}
	return possible & machines
}

// ClientsInPlay reports whether a client can run an instruction other than to construct, load, edit or tear down an object.
func (a *Analysis) ClientsInPlay(n *ir.Instr) bool { return a.clients.mayReach(n).inPlay != 0 }

func (g *group) mayReach(n *ir.Instr) arrival {
	if g.Passes(n)&g.among == 0 {
		return arrival{}
	}
	return g.exact.through(g.possible.Get(n.Function()), n, n.Block.Closure)
}

// findPossible is what the exact solver finds for a function, with nothing proven.
func (g *group) findPossible(fn *sym.Function) arrival {
	start, present := g.Start(fn), g.Present(fn)&g.among
	if entering := start.admits(present, start.HasUnseenCallers()); entering.inPlay == present {
		return entering
	}
	entering, sites := g.exact.seed(fn)
	for i := 0; i < len(sites) && entering.inPlay != present; i++ {
		if g.Passes(sites[i])&g.among != 0 {
			entering = entering.join(g.exact.along(g.possible.Get(sites[i].Function()), sites[i], fn))
		}
	}
	entering.Proven = 0
	return entering
}
