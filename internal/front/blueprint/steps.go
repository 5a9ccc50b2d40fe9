package blueprint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/reference"
)

// Wires may form any graph, and a wire that ends goes back to the last Sequence or loop. So control is first laid out as
// steps, each of which knows what follows the end of its wire. They are then emitted in reverse postorder.

const (
	thenPin    = "then"
	defaultPin = "Default"
	truePin    = "True"
	falsePin   = "False"
)

type stepKey struct {
	input *asset.Pin
	frame *frame
	// resume is where control goes when the wire ends; nil returns.
	resume *step
	// output is which of a Sequence's outputs is due.
	output int
}

// step is one run of a node.
type step struct {
	stepKey
	exits []exit
	block *ir.Block

	planned, open, isLoop bool
}

func (s *step) use() use { return use{s.input.Node, s.frame} }

// exit is a way on from a step. The pin is nil where no output runs, and the step where the function returns.
type exit struct {
	pin *asset.Pin
	to  *step
}

func execOutputs(n *asset.Node) (outputs []*asset.Pin) {
	for _, p := range n.Pins {
		if p.Output && p.IsExec() {
			outputs = append(outputs, p)
		}
	}
	return outputs
}

func (l *lowerer) stepAt(key stepKey) *step {
	if l.steps[key] == nil {
		l.steps[key] = &step{stepKey: key}
	}
	return l.steps[key]
}

// follow returns the step that an output leads to, through knots, tunnels and disabled nodes.
func (l *lowerer) follow(output *asset.Pin, in *frame, resume *step) *step {
	for range mostSteps {
		if output == nil || len(output.Links) == 0 {
			return resume
		}
		input := output.Links[0]
		switch n := input.Node; {
		case n.Kind == asset.Knot:
			output = n.Out("OutputPin")
		case n.Disabled:
			output = n.Out(thenPin)
		case n.Kind == asset.Tunnel && in != nil:
			output, in = in.node.Out(input.Name), in.frame
		case l.enter(use{n, in}) != nil:
			in = l.enter(use{n, in})
			output = in.tunnel(input.Name, true)
		default:
			return l.stepAt(stepKey{input: input, frame: in, resume: resume})
		}
	}
	return resume // a ring of knots runs nothing
}

// enter returns the frame of a macro or collapsed graph, or nil if the node has no body in sight.
func (l *lowerer) enter(u use) *frame {
	if u.node.Kind != asset.Macro && u.node.Kind != asset.Collapsed {
		return nil
	}
	if known, ok := l.frames[u]; ok {
		return known
	}
	body, err := l.front.library.Body(u.node)
	entered := &frame{use: u, body: body}
	if u.frame != nil {
		entered.depth = u.frame.depth + 1
	}
	switch {
	case err != nil:
		l.problem, entered = l.front.describe(err), nil
	case entered.depth > deepestNesting || len(l.frames) > mostSteps:
		l.problem, entered = "its macros expand past the limit of "+strconv.Itoa(mostSteps)+" nodes", nil
	case body == nil:
		entered = nil
	}
	l.frames[u] = entered
	return entered
}

// tunnel returns the pin inside the frame that stands for one of its node's, or nil.
func (f *frame) tunnel(name string, output bool) *asset.Pin {
	for _, n := range f.body.Nodes {
		if n.Kind == asset.Tunnel && output && n.Out(name) != nil {
			return n.Out(name)
		} else if n.Kind == asset.Tunnel && !output && n.In(name) != nil {
			return n.In(name)
		}
	}
	return nil
}

// plan returns the steps that the first leads to, in reverse postorder.
func (l *lowerer) plan(first *step) (order []*step) {
	var visit func(s *step)
	visit = func(s *step) {
		if len(l.steps) > mostSteps {
			l.problem = "it runs more than the limit of " + strconv.Itoa(mostSteps) + " nodes"
		}
		if s == nil || l.problem != "" {
			return
		}
		if s.isLoop = s.isLoop || s.open; s.planned {
			return
		}
		s.planned, s.open, s.exits = true, true, l.exitsOf(s)
		for _, e := range slices.Backward(s.exits) {
			visit(e.to)
		}
		s.open, order = false, append(order, s)
	}
	visit(first)
	slices.Reverse(order)
	return order
}

func (l *lowerer) exitsOf(s *step) (exits []exit) {
	n, facts := s.input.Node, reference.AboutBlueprints()
	outputs := execOutputs(n)
	by := func(output *asset.Pin, resume *step) exit { return exit{output, l.follow(output, s.frame, resume)} }
	loopBody := slices.IndexFunc(outputs, func(p *asset.Pin) bool { return slices.Contains(facts.LoopBodies, p.Name) })
	switch {
	case n.Kind == asset.FunctionResult:
		return nil
	case len(outputs) == 0 || n.Kind == asset.Macro && slices.Contains(facts.PassiveInputs, s.input.Name):
		return []exit{{to: s.resume}}
	case n.Kind == asset.Sequence:
		return []exit{by(outputs[s.output], l.afterOutput(s, len(outputs)))}
	case n.Kind == asset.Macro && loopBody >= 0:
		return []exit{by(outputs[loopBody], s), by(n.Out(facts.LoopEnd), s.resume)}
	}
	for _, output := range outputs {
		exits = append(exits, by(output, s.resume))
	}
	if mayRunNoOutput(n) {
		exits = append(exits, exit{to: s.resume})
	}
	return exits
}

// afterOutput returns where a Sequence goes on once the wire of an output ends. A wire that leads back into the Sequence
// would pile up places to go on from without end, so the second round stands for all later ones.
func (l *lowerer) afterOutput(s *step, outputs int) *step {
	for pending := s.resume; pending != nil; pending = pending.resume {
		if pending.input == s.input && pending.frame == s.frame {
			return s.resume
		}
	}
	if s.output+1 == outputs {
		return s.resume
	}
	next := s.stepKey
	next.output++
	return l.stepAt(next)
}

// mayRunNoOutput recognises nodes that wait or filter, such as Delay, timelines and Do Once. What they run later still runs on
// the same machine, and is lowered as a branch that may not be taken.
func mayRunNoOutput(n *asset.Node) bool {
	switch n.Kind {
	case asset.Call:
		return isLatent(n)
	case asset.TimelineNode:
		return true
	case asset.Macro:
		return len(execOutputs(n)) == 1 && !isCounter(n) || strings.EqualFold(n.Member.Name, "MultiGate")
	default:
		return false
	}
}

func isLatent(n *asset.Node) bool { return n.In("LatentInfo") != nil }
