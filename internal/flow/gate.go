package flow

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/index"
	"github.com/replint/replint/reference"
)

// A gate is what stands between a function's entry and a node apart from machine tests: guards on state that only some
// machines ever set, and the delegate or timer that a lambda waits for. A guard withdraws proof, and excludes nobody.

// graphGates holds, by node, what has been worked out along the chain of dominators.
type graphGates struct {
	lambda []*Node // the Defer of the innermost lambda that runs later
	proven []Machines
	done   []bool
}

func (a *Analysis) gatesOf(g *Graph) *graphGates {
	gates := a.machines().gates[g]
	if gates == nil {
		gates = &graphGates{make([]*Node, len(g.Nodes)), make([]Machines, len(g.Nodes)), make([]bool, len(g.Nodes))}
		for _, n := range g.Nodes {
			if above := n.dominator(); above != nil && above.Later == n {
				gates.lambda[n.ID] = above
			} else if above != nil {
				gates.lambda[n.ID] = gates.lambda[above.ID]
			}
		}
		a.machines().gates[g] = gates
	}
	return gates
}

func (n *Node) dominator() *Node {
	for nearest := range n.Dominators() {
		return nearest
	}
	return nil
}

// Deferral returns the Defer node of the innermost lambda around n that runs later, or nil.
func (a *Analysis) Deferral(n *Node) *Node { return a.gatesOf(n.Graph).lambda[n.ID] }

func (a *Analysis) afterHandovers(n *Node, handedOver bool, reach Reach, handover func(*Node) Reach) Reach {
	if !handedOver {
		n = a.Deferral(n)
	}
	for ; n != nil && reach.Possible != 0; n = a.Deferral(n) {
		reach = reach.and(handover(n))
	}
	return reach
}

func (a *Analysis) roughGate(n *Node, handedOver bool, passing Reach) Reach {
	return a.afterHandovers(n, handedOver, passing, engineHandover)
}

func (a *Analysis) gate(n *Node, handedOver bool, passing Reach) Reach {
	reach := a.afterHandovers(n, handedOver, passing, a.handover)
	if reach.Proven != 0 {
		reach.Proven &= a.pastGuards(n)
	}
	return reach
}

// pastGuards returns the machines that none of a node's guards puts in doubt. Each arm is judged once.
func (a *Analysis) pastGuards(n *Node) Machines {
	gates := a.gatesOf(n.Graph)
	var chain []*Node
	proven := reference.AllMachines
	for at := n; at != nil; at = at.dominator() {
		if gates.done[at.ID] {
			proven = gates.proven[at.ID]
			break
		}
		chain = append(chain, at)
	}
	for _, at := range slices.Backward(chain) {
		gates.done[at.ID] = true // a predicate that leads back here proves nothing
		if at.Kind == Arm && proven != 0 {
			proven &= a.pastGuard(at)
		}
		gates.proven[at.ID] = proven
	}
	return proven
}

func (a *Analysis) pastGuard(arm *Node) Machines {
	test, g := arm.Test, arm.Graph
	subject, other := g.Origin(test.Subject), g.Origin(test.Other)
	switch {
	case test.Kind == BuildTest:
		return 0
	case test.Kind == MachineTest:
		if !arm.Holds && a.hasOwnAuthority(arm) {
			return 0
		}
		return reference.AllMachines
	case a.testOutcomes(arm) != anyOutcome:
	case hintsAtMachine(subject) || hintsAtMachine(other):
		return 0
	}
	if local := subject.Place.Local(); local != nil && local.Param >= 0 {
		return a.passingArgument(arm, local)
	}
	if call := subject.Call(); test.Kind == TruthTest && call != nil && call.Call.Callee != nil && call.Call.Callee.Result().Name == "bool" {
		return a.returning(call.Call, arm.Holds)
	}
	// Members start out false, null, zero or empty, unless a constructor says otherwise.
	switch {
	case test.Kind != CompareTest:
		return a.holding(subject, arm.Holds)
	case test.Op == "==":
		return a.holding(subject, arm.Holds && other.Kind == Constant)
	case arm.Holds:
		return a.holding(other, true)
	}
	return a.holding(subject, !isZero(other))
}

func isZero(v Value) bool {
	truth, known := v.Truth()
	return known && !truth
}

var machineWords = []string{"Server", "Authorit", "Client", "Host", "Locally", "IsLocal", "NetMode", "Proxy", "Predict"}

// hintsAtMachine reports whether a value that is not understood is named like a machine test.
func hintsAtMachine(v Value) bool {
	name := v.Text
	switch {
	case v.Call() != nil:
		name = v.Call().Call.Name
	case len(v.Place.Steps) > 0:
		name = v.Place.Steps[len(v.Place.Steps)-1].Name
	case v.Place.Root.Kind == Global:
		name = v.Place.Root.Key
	}
	return !strings.HasPrefix(name, `"`) && slices.ContainsFunc(machineWords, func(word string) bool { return strings.Contains(name, word) })
}

// passingArgument returns the machines whose calls do not rule an arm out with a constant argument.
func (a *Analysis) passingArgument(arm *Node, param *index.Local) (machines Machines) {
	fn, test := arm.Function(), arm.Test
	decided := test.Kind == TruthTest && param.Type.Name == "bool" || test.Op == "==" && test.Other.Kind == Constant
	if !decided || a.Start(fn).Machines != 0 {
		return reference.AllMachines
	}
	for _, site := range a.Callers(fn).Sites {
		if site.Kind == Defer {
			return reference.AllMachines
		}
		arg := site.Call.Arg(param.Param)
		holds, known := arg.Truth()
		if test.Kind == CompareTest {
			holds, known = arg.Text == test.Other.Text, arg.Kind == Constant
		}
		if given := param.Param < len(site.Call.Args); given && (!known || holds == arm.Holds) {
			machines |= a.machines().rough.at(site).Proven
		}
	}
	return machines
}

// returning returns the machines on which a project's predicate is known to give a result.
func (a *Analysis) returning(call *Call, result bool) (machines Machines) {
	const longestPredicate = 600 // bytes
	targets := call.Targets()
	if len(targets) == 0 || targets[0].Def.Body.End-targets[0].Def.Body.Start > longestPredicate {
		return reference.AllMachines
	}
	for _, n := range a.Graph(targets[0]).Nodes {
		if truth, _ := n.Value.Truth(); n.Kind == Return && truth == result {
			machines |= a.pastGuards(n) & a.Passes(n)
		}
	}
	return machines
}

type setterKey struct {
	field *index.Field
	set   bool
}

// holding returns the machines on which the member behind a value is known to become set, or unset.
func (a *Analysis) holding(v Value, set bool) Machines {
	place := v.Place
	if call := place.Root.Call; call != nil && call.Call.Callee == nil {
		place = call.Call.Receiver // such as Queue.Num()
		set = set != (call.Call.Name == "IsEmpty" || call.Call.Name == "IsNone")
	}
	i, found := place.Find(func(f *index.Field) bool { return f.Class.IsObject() })
	if !found || !isLocalState(place.Steps[i].Field) {
		return reference.AllMachines
	}
	key, state := setterKey{place.Steps[i].Field, set}, a.machines()
	if _, known := state.setters[key]; !known {
		state.setters[key] = a.setting(key.field, set)
	}
	return state.setters[key]
}

// isLocalState reports whether only the project's code on the same machine gives a field its value.
func isLocalState(f *index.Field) bool {
	return f != nil && f.Decl != nil && !f.Replicated() &&
		!f.Reflection().Has("EditAnywhere", "EditDefaultsOnly", "EditInstanceOnly", "Config", "Instanced")
}

func (a *Analysis) setting(field *index.Field, set bool) (machines Machines) {
	if set == startsTrue(field) {
		return reference.AllMachines
	}
	written := false
	for _, w := range a.WritesTo(field) {
		truth, known := w.Node.Value.Truth()
		if w.How == Reset || w.How == Remove || w.How == Assign && w.Inner == nil && known && truth != set {
			continue
		}
		if written = true; w.Node.Function().IsConstructor() {
			return reference.AllMachines
		}
		machines |= a.machines().rough.at(w.Node).Proven
	}
	if !written && field.Type().Name != "bool" {
		return reference.AllMachines // a constant, or something that the engine fills in
	}
	return machines
}

// startsTrue reports whether a field's declaration sets it to true.
func startsTrue(field *index.Field) (found bool) {
	if field.Decl.Initialiser == nil || field.Type().Name != "bool" {
		return false
	}
	cppparse.Walk(field.Decl.Initialiser.Parse().Root, func(n cppparse.Node) bool {
		literal, ok := n.(*cppparse.Literal)
		found = found || ok && literal.Text == "true"
		return !found
	})
	return found
}
