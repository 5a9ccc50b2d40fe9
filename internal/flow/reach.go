package flow

import (
	"github.com/replint/replint/internal/index"
	"github.com/replint/replint/reference"
)

// Reach says which machines run a piece of code.
type Reach struct {
	// Proven machines get there from something that the engine is known to run on them.
	Proven Machines
	// Possible adds those that could get there from a caller that is not known, such as a Blueprint.
	Possible Machines
}

// Known reports whether every way to the code has been followed.
func (r Reach) Known() bool { return r.Proven == r.Possible }

func (r Reach) within(machines Machines) Reach {
	return Reach{r.Proven & machines, r.Possible & machines}
}

// functionReach is who enters a function, and for each proven machine the call that brings it, or nil for its Start.
type functionReach struct {
	Reach
	via [len(eachMachine)]*Node
}

// Reach returns the machines that run a node.
func (a *Analysis) Reach(n *Node) Reach { return a.Enters(n.Function()).within(a.Passes(n)) }

// Enters returns the machines that run a function.
func (a *Analysis) Enters(fn *index.Function) Reach {
	if a.reach[fn] == nil {
		a.solveReach(fn)
	}
	return a.reach[fn].Reach
}

// PathTo returns the calls that bring one proven machine to a node, nearest first, and the function they start from.
func (a *Analysis) PathTo(n *Node, machine Machines) (path []*Node, start *index.Function) {
	a.Enters(n.Function())
	start = n.Function()
	for i, candidate := range eachMachine {
		for candidate == machine && a.reach[start].via[i] != nil {
			site := a.reach[start].via[i]
			path, start = append(path, site), site.Function()
		}
	}
	return path, start
}

// solveReach gathers the unsolved functions that lead to fn and spreads machines through their calls. Each function
// gains a machine at most twice, so recursion costs nothing extra.
func (a *Analysis) solveReach(fn *index.Function) {
	type edge struct {
		site   *Node
		callee *index.Function
	}
	var pending []*index.Function
	calls := map[*index.Function][]edge{}
	a.reach[fn] = &functionReach{}
	for gathered := []*index.Function{fn}; len(gathered) > 0; gathered = gathered[1:] {
		callee := gathered[0]
		state := a.reach[callee]
		for _, site := range a.seed(callee, state) {
			caller := site.Function()
			if a.reach[caller] == nil {
				a.reach[caller], gathered = &functionReach{}, append(gathered, caller)
			}
			if calls[caller] == nil {
				pending = append(pending, caller)
			}
			calls[caller] = append(calls[caller], edge{site, callee})
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		caller := pending[0]
		for _, e := range calls[caller] {
			arriving := a.reach[caller].within(a.Passes(e.site) & a.Presence(e.callee))
			if a.reach[e.callee].gain(arriving, e.site) {
				pending = append(pending, e.callee)
			}
		}
	}
}

// seed gives a function the machines that enter it from outside, and returns the calls that may bring more.
func (a *Analysis) seed(fn *index.Function, state *functionReach) []*Node {
	start, present := a.Start(fn), a.Presence(fn)
	if state.Reach = (Reach{start.Machines, start.Machines}); start.Machines == present {
		return nil
	}
	callers := a.Callers(fn)
	if start.Machines == 0 && (start.Outside || callers.Hidden || len(callers.Sites) == 0) {
		if state.Possible = present; start.ForClients {
			state.Possible &^= reference.DedicatedServer
		}
	}
	return callers.Sites
}

func (r *functionReach) gain(arriving Reach, site *Node) (changed bool) {
	for i, machine := range eachMachine {
		if arriving.Proven&^r.Proven&machine != 0 {
			r.via[i] = site
		}
	}
	before := r.Reach
	r.Reach = Reach{r.Proven | arriving.Proven, r.Possible | arriving.Possible}
	return r.Reach != before
}
