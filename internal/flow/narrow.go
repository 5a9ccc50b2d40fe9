package flow

import (
	"github.com/replint/replint/internal/index"
	"github.com/replint/replint/reference"
)

// Machines is a set of the kinds of machine in a networked game.
type Machines = reference.Machines

var eachMachine = [...]Machines{reference.DedicatedServer, reference.ListenHost, reference.OwningClient, reference.OtherClient}

// Passes returns the machines that can get to the node once they run its function.
func (a *Analysis) Passes(n *Node) Machines { return a.narrow(n.Graph)[n.ID] }

func (a *Analysis) narrow(g *Graph) []Machines {
	if known := a.narrowed[g]; known != nil {
		return known
	}
	passes := make([]Machines, len(g.Nodes))
	arms := make([]Machines, len(g.Nodes))
	groups := []Machines{reference.AllMachines}
	for _, n := range g.Nodes {
		if arms[n.ID] = reference.AllMachines; n.Kind == Arm {
			if arms[n.ID] = a.armMachines(n); arms[n.ID] != reference.AllMachines {
				groups = eachMachine[:]
			}
		}
	}
	for _, machine := range groups {
		blocked := func(n *Node) bool { return arms[n.ID]&machine == 0 }
		for id, state := range g.forward(blocked, func(_ *Node, reached bool) bool { return reached }) {
			if n := g.Nodes[id]; n.after(state).possible() && !blocked(n) {
				passes[id] |= machine
			}
		}
	}
	a.narrowed[g] = passes
	return passes
}

// armMachines returns the machines on which an arm can be taken.
func (a *Analysis) armMachines(arm *Node) Machines {
	outcomes := predicate{arm.Test.True, arm.Test.False}
	if arm.Test.Kind != MachineTest {
		call := arm.Test.Subject.Call()
		if arm.Test.Kind != TruthTest || call == nil || call.Call.Callee == nil || call.Call.Callee.Result().Name != "bool" {
			return reference.AllMachines
		}
		targets := call.Call.Targets()
		if len(targets) == 0 {
			return reference.AllMachines
		}
		for _, target := range targets {
			p := a.predicateOf(target)
			outcomes = predicate{outcomes.holds | p.holds, outcomes.fails | p.fails}
		}
	}
	if arm.Holds {
		return outcomes.holds
	}
	return outcomes.fails
}

// predicate is where a function that returns bool can return each value.
type predicate struct {
	holds, fails Machines
}

func (a *Analysis) predicateOf(fn *index.Function) predicate {
	if known := a.predicates[fn]; known != nil {
		return *known
	}
	p := &predicate{reference.AllMachines, reference.AllMachines}
	a.predicates[fn] = p
	if !a.mayTestMachine(fn) {
		return *p
	}
	g := a.Graph(fn)
	var found predicate
	for _, n := range g.Nodes {
		if truth, _ := n.Value.Truth(); n.Kind == Return && truth {
			found.holds |= a.narrow(g)[n.ID]
		} else if n.Kind == Return {
			found.fails |= a.narrow(g)[n.ID]
		}
	}
	// A Blueprint may override an event, and a constant says nothing about machines.
	if found.holds != 0 && found.fails != 0 && !fn.Reflection().Has("BlueprintNativeEvent") || found.holds != 0 && found.holds != reference.AllMachines {
		*p = found
	}
	return *p
}

// mayTestMachine reports, by names alone, whether a function's result can depend on the machine.
func (a *Analysis) mayTestMachine(fn *index.Function) bool {
	if a.machineTesters == nil {
		a.machineTesters = map[*index.Function]bool{}
		names := append(append(reference.MachineTestNames(), roleNames...), netModes.values...)
		for _, name := range a.config.AuthorityTests() {
			names = append(names, unqualified(name))
		}
		const deepestPredicate = 3
		for range deepestPredicate {
			layer := a.Index.Mentions(names...)
			names = nil
			for _, other := range layer {
				if !a.machineTesters[other] && other.Result().Name == "bool" {
					a.machineTesters[other], names = true, append(names, other.Declared().Name)
				}
			}
		}
	}
	return a.machineTesters[fn]
}
