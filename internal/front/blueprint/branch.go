package blueprint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/reference"
)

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
