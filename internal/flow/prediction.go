package flow

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/index"
	"github.com/replint/replint/reference"
)

// Predicts reports whether a client that runs a node is deliberately ahead of the server: the node, or one of the calls
// that lead to it, shares a path with a Server RPC or lies in one of the engine's prediction systems.
func (a *Analysis) Predicts(n *Node, path []*Node) bool {
	return slices.ContainsFunc(append([]*Node{n}, path...), func(step *Node) bool {
		fn := step.Function()
		return !step.BindsInput() && (a.pairedWithServerRPC(step.Graph)[step.ID] || strings.Contains(fn.Name, "Predict") ||
			fn.Class.Is("UGameplayAbility", "UAbilityTask", "UCharacterMovementComponent", "FSavedMove_Character"))
	})
}

// pairedWithServerRPC marks the nodes before and after each Server RPC that a client sends, directly or in a helper.
func (a *Analysis) pairedWithServerRPC(g *Graph) []bool {
	state := a.machines()
	if state.paired[g] != nil {
		return state.paired[g]
	}
	var sends []*Node
	for _, n := range g.Nodes {
		if n.Kind != Invoke || n.Call.Callee == nil || a.Passes(n)&reference.Clients == 0 {
			continue
		}
		if rpc := n.Call.RPC(); rpc != nil && rpc.Direction == index.ToServer || slices.ContainsFunc(n.Call.Targets(), a.mentionsServerRPC) {
			sends = append(sends, n)
		}
	}
	paired := a.spread(g, sends, func(n *Node) []*Node { return slices.Collect(n.successors()) })
	for id, before := range a.spread(g, sends, func(n *Node) []*Node { return n.Prev }) {
		paired[id] = paired[id] || before
	}
	state.paired[g] = paired
	return paired
}

func (a *Analysis) spread(g *Graph, from []*Node, neighbours func(*Node) []*Node) []bool {
	seen := make([]bool, len(g.Nodes))
	for pending := slices.Clone(from); len(pending) > 0; pending = pending[1:] {
		if n := pending[0]; !seen[n.ID] && a.Passes(n)&reference.Clients != 0 {
			seen[n.ID], pending = true, append(pending, neighbours(n)...)
		}
	}
	return seen
}

func (a *Analysis) mentionsServerRPC(fn *index.Function) bool {
	state := a.machines()
	if state.senders == nil {
		state.senders = map[*index.Function]bool{}
		var names []string
		for _, rpc := range a.RPCs() {
			if rpc.Direction == index.ToServer {
				names = append(names, rpc.Declaration.Name)
			}
		}
		for _, sender := range a.Index.Mentions(names...) {
			state.senders[sender] = true
		}
	}
	return state.senders[fn]
}
