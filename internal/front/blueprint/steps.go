package blueprint

import (
	"cmp"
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

func (l *lowerer) emitSteps(order []*step) {
	end := l.NewBlock()
	for _, s := range order {
		s.block = l.NewBlock()
	}
	for _, s := range order {
		if s.isLoop {
			l.StartLoop(s.block, nil, nil)
		} else {
			l.Start(s.block)
		}
		clear(l.pure)
		l.emitStep(s, func(output *asset.Pin) *ir.Block {
			i := slices.IndexFunc(s.exits, func(e exit) bool { return e.pin == output })
			if i < 0 || s.exits[i].to == nil {
				return end
			}
			return s.exits[i].to.block
		})
	}
	l.Start(end)
}

// The engine's macros that test something.
const (
	switchHasAuthority = "Switch Has Authority"
	cosmeticTest       = "Can Execute Cosmetic Events"
	validityTest       = "IsValid"

	hasAuthority      = "HasAuthority"
	isDedicatedServer = "IsDedicatedServer"
	getOwner          = "GetOwner"
	isServer          = "IsServer"
)

// emitStep runs a node and branches to its exits, whose blocks blockOf gives.
func (l *lowerer) emitStep(s *step, blockOf func(*asset.Pin) *ir.Block) {
	u, n := s.use(), s.input.Node
	to := func(output string) *ir.Block { return blockOf(n.Out(output)) }
	isMacro := func(name string) bool { return n.Kind == asset.Macro && strings.EqualFold(n.Member.Name, name) }
	switch {
	case n.Kind == asset.FunctionResult:
		l.emitReturn(u)
	case n.Kind == asset.Branch:
		l.condition(u, n.In("Condition"), to(thenPin), to("else"))
	case isMacro(switchHasAuthority):
		l.If(l.authority(u), to("Authority"), to("Remote"))
	case isMacro(cosmeticTest):
		l.at(u, nil)
		l.If(l.engineCall(isDedicatedServer, nil), to(falsePin), to(truePin))
	case isMacro(validityTest):
		l.condition(u, n.In("InputObject"), to("Is Valid"), to("Is Not Valid"))
	case n.Kind == asset.Cast:
		l.If(l.remember(u, l.convert(u)), to(thenPin), to("CastFailed"))
	case n.Kind == asset.Get:
		l.If(l.remember(u, l.read(u)), to(thenPin), to("else"))
	case strings.HasPrefix(n.Class, "K2Node_Switch") && n.In("Selection") != nil:
		l.emitSwitch(s, blockOf)
	case branchesOnResult(n):
		l.skipWhereAbsorbed(u, to(falsePin))
		l.If(l.remember(u, l.run(u)), to(truePin), to(falsePin))
	default:
		l.skipWhereAbsorbed(u, to(thenPin))
		l.chooseExit(s, l.remember(u, l.run(u)), blockOf)
	}
}

// branchesOnResult recognises a call whose boolean result the editor shows as two outputs, as ExpandBoolAsExecs asks.
func branchesOnResult(n *asset.Node) bool {
	result := n.Out(returnPin)
	isExpanded := result != nil && result.Hidden && result.Type.Category == "bool"
	return n.Kind == asset.Call && isExpanded && n.Out(truePin) != nil && n.Out(falsePin) != nil
}

// skipWhereAbsorbed branches round a call of an authority-only function on a client, and of a cosmetic one on a dedicated
// server. The engine drops those when a graph makes them, though not when C++ does.
func (l *lowerer) skipWhereAbsorbed(u use, after *ir.Block) {
	n := u.node
	if n.Kind != asset.Call {
		return
	}
	class := l.front.classOf(n.Member.Owner)
	if n.Member.Self || n.Member.Owner.IsZero() {
		class = l.class.symbol
	}
	specifiers := l.front.findMethod(class, n.Member).Reflection()
	if !specifiers.Has(authorityOnly, cosmetic) || !class.Is(reference.AboutBlueprints().Absorbing...) {
		return
	}
	runs := l.NewBlock()
	if l.at(u, nil); specifiers.Has(authorityOnly) {
		l.If(l.engineCall(isServer, nil), runs, after)
	} else {
		l.If(l.engineCall(isDedicatedServer, nil), after, runs)
	}
	l.Start(runs)
}

func (l *lowerer) authority(u use) *ir.Instr {
	l.at(u, nil)
	actor := l.Func.This()
	if !l.class.symbol.Is("AActor") {
		actor = l.engineCall(getOwner, actor).Target()
	}
	return l.engineCall(hasAuthority, actor)
}

func (l *lowerer) emitSwitch(s *step, blockOf func(*asset.Pin) *ir.Block) {
	selection := s.input.Node.In("Selection")
	value := l.input(selection, s.frame)
	otherwise := cmp.Or(s.input.Node.Out(defaultPin), s.exits[len(s.exits)-1].pin)
	cases := slices.DeleteFunc(slices.Clone(s.exits), func(e exit) bool { return e.pin == otherwise })
	for i, e := range cases {
		l.atExit(s, e.pin, otherwise, i == len(cases)-1)
		next := l.NewBlock()
		l.Case(l.Apply(ir.Equal, value, l.literal(*selection.Type, e.pin.Name)), blockOf(e.pin), next)
		l.Start(next)
	}
	l.Jump(blockOf(otherwise))
}

// atExit says that the next branch is to one of a node's outputs, and which output is left after the last such branch.
func (l *lowerer) atExit(s *step, output, remaining *asset.Pin, isLast bool) {
	l.at(s.use(), nil)
	if l.sites[l.Site].exit = output; isLast {
		l.sites[l.Site].otherwise = remaining
	}
}

// chooseExit lets any exit follow, depending on what the node did.
func (l *lowerer) chooseExit(s *step, outcome *ir.Instr, blockOf func(*asset.Pin) *ir.Block) {
	last := len(s.exits) - 1
	for i, e := range s.exits[:last] {
		l.atExit(s, e.pin, s.exits[last].pin, i == last-1)
		next, mark := l.NewBlock(), len(l.Emitted())
		if slices.Contains(reference.AboutBlueprints().LoopBodies, e.pin.Name) {
			l.If(l.opaque(outcome), blockOf(e.pin), next)
			l.TestLoop(s.block, mark)
		} else {
			l.Case(l.opaque(outcome), blockOf(e.pin), next)
		}
		l.Start(next)
	}
	l.Jump(blockOf(s.exits[last].pin))
}

func (l *lowerer) emitReturn(u use) {
	var result *ir.Instr
	for _, pin := range dataInputs(u.node) {
		if value := l.input(pin, u.frame); result == nil || pin.Name == returnPin {
			result = value
		}
	}
	l.at(u, nil)
	l.Return(result, nil)
}

// condition branches on an input, split at AND, OR and NOT as it would be in C++.
func (l *lowerer) condition(u use, pin *asset.Pin, yes, no *ir.Block) {
	source, in := l.sourceOf(pin, u.frame)
	operator := ""
	if source != nil && source.Output && source.Node.Kind == asset.Call && l.hasRoom() {
		operator = source.Node.Member.Name
	}
	l.depth++
	defer func() { l.depth-- }()
	var operands []*asset.Pin
	if operator != "" {
		operands = dataInputs(source.Node)
	}
	switch {
	case operator == "Not_PreBool" && len(operands) == 1:
		l.condition(use{source.Node, in}, operands[0], no, yes)
	case operator == validityTest && len(operands) == 1:
		l.condition(use{source.Node, in}, operands[0], yes, no)
	case (operator == "BooleanAND" || operator == "BooleanOR") && len(operands) > 0:
		for _, operand := range operands[:len(operands)-1] {
			next := l.NewBlock()
			if operator == "BooleanAND" {
				l.condition(use{source.Node, in}, operand, next, no)
			} else {
				l.condition(use{source.Node, in}, operand, yes, next)
			}
			l.Start(next)
			clear(l.pure)
		}
		l.condition(use{source.Node, in}, operands[len(operands)-1], yes, no)
	default:
		value := l.input(pin, u.frame)
		l.at(u, nil)
		l.If(value, yes, no)
	}
}
