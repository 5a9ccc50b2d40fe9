package taint

import (
	"cmp"
	"slices"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// uses is the summary of a parameter: what it reaches, and the checks on the way.
type uses struct {
	sinks  []Sink
	checks []Check
}

func (u uses) equal(other uses) bool {
	exposure := func(sinks []Sink) (sum int) {
		for _, s := range sinks {
			sum += s.exposure()
		}
		return sum
	}
	return len(u.checks) == len(other.checks) && exposure(u.sinks) == exposure(other.sinks)
}

func (s Sink) exposure() int {
	switch {
	case s.Checked:
		return 1
	case !s.Chosen:
		return 2
	}
	return 3 + int(s.Change)
}

func (u *uses) addSink(s Sink) {
	i := slices.IndexFunc(u.sinks, func(old Sink) bool { return old.Kind == s.Kind && old.Target == s.Target && old.Part == s.Part })
	if i < 0 {
		u.sinks = append(u.sinks, s)
	} else if s.exposure() > u.sinks[i].exposure() {
		u.sinks[i] = s
	}
}

func (u *uses) addCheck(c Check) {
	if c.Instr != nil && !slices.ContainsFunc(u.checks, func(known Check) bool { return known.Instr == c.Instr }) {
		u.checks = append(u.checks, c)
	}
}

// collector gathers the uses of a traced parameter.
type collector struct {
	*trace
	uses
}

func (a *Analysis) findUses(param parameter) uses {
	c := &collector{trace: a.traced[param]}
	if c.trace == nil {
		c.trace = a.trace(param)
	}
	if !c.f.Understood() {
		return uses{sinks: []Sink{{Kind: Unknown, Target: param.fn.Name}}}
	}
	for _, n := range c.f.Instrs {
		c.indices(n)
		switch n.Op {
		case ir.OpStore:
			c.store(n)
		case ir.OpCall:
			c.call(n)
		default:
		}
	}
	if len(c.sinks) == 0 { // the argument only steers
		for _, test := range c.tests {
			c.addCheck(test)
		}
	}
	return c.uses
}

func (c *collector) onServer(n *ir.Instr) bool {
	return machines.Of(c.a.p).Passes(n)&reference.Servers != 0
}

// reach records a sink that a value gets to at an instruction: the sink's own, or the call that leads there.
func (c *collector) reach(at *ir.Instr, value flow, s Sink) {
	if value.control < limited || !c.onServer(at) {
		return
	}
	s.Part, s.Chosen = cmp.Or(value.part, s.Part), s.Chosen && value.control == chosen
	// The sum may be made in a copy of a struct, which is then stored whole.
	if onto := value.sum.onto; onto != nil && s.Member != nil && (onto == s.Member || onto.Class == s.Member.Type().Class) {
		s.Member, s.Change = onto, value.sum.change
	}
	if s.Change == Subtracts && c.testsSign(at) {
		s.Change = Spends
	}
	if test := c.guarding(at, s.Part); test != nil {
		s.Checked = true
		c.addCheck(Check{Instr: test})
	}
	if value.control == limited {
		s.Checked = true
		c.addCheck(Check{Instr: value.limit, Limits: !value.limit.Is(ir.OpIf)})
	}
	c.addSink(s)
}

func (c *collector) reachHere(n *ir.Instr, value flow, kind Kind, target string) {
	c.reach(n, value, Sink{Kind: kind, Instr: n, Target: target, Chosen: true})
}

func (t *trace) typeOf(path *ir.Path) sym.Type {
	switch {
	case path.Is(ir.Element):
		return t.typeOf(path.Parent).Element()
	case path.Is(ir.Deref):
		return t.typeOf(path.Parent).Pointee()
	case path.Is(ir.Result):
		return path.Value.Type()
	case path.Local() != nil:
		return path.Var.Type
	}
	return path.LastField().Type()
}

func (c *collector) indices(n *ir.Instr) {
	for _, path := range [...]*ir.Path{n.Path, n.Receiver()} {
		for step := path; step != nil; step = step.Parent {
			index := c.of(step.Value)
			if step.Kind != ir.Element || index.control < limited {
				continue
			}
			// An element that a method found or added is named by that call, which is no index.
			holder := step.Parent
			if step.Value.Receiver() != holder && step.Value.Path != holder && c.isIndexed(holder) {
				c.reach(n, index, Sink{Kind: Index, Instr: n, Target: holder.String(), Chosen: true, Grown: c.isGrown(holder, n)})
			}
		}
	}
	if holder := cmp.Or(n.Path, n.Receiver()); n.Call != nil && n.Callee() == nil && c.isIndexed(holder) && !c.typeOf(holder).IsKeyed() {
		for _, position := range reference.AboutTrust().Indexing.Arguments[n.Call.Name] {
			c.reachHere(n, c.of(n.Arg(position)), Index, holder.String())
		}
	}
}

// isGrown reports whether the argument decides an array's size before an instruction.
func (c *collector) isGrown(array *ir.Path, at *ir.Instr) bool {
	return slices.ContainsFunc(array.Stores(), func(n *ir.Instr) bool {
		resizes := n.Call != nil && slices.Contains(reference.AboutTrust().Indexing.Resizers, n.Call.Name)
		return resizes && n.ID < at.ID && c.of(n.Arg(0)).control >= limited
	})
}

func (c *collector) isIndexed(holder *ir.Path) bool {
	return c.typeOf(holder).IsContainer() || holder.LastField() != nil && holder.Field.CArray
}

func (c *collector) store(n *ir.Instr) {
	value := c.of(n.Args...)
	if n.Call != nil {
		value = c.of(n).atMost(computed)
	}
	if value.control < limited {
		value = c.chosenObject(n.Path, n)
	}
	if value.control < limited {
		return
	}
	path := c.a.p.Place(n.Path)
	if _, property := path.Property(); property != nil {
		c.reach(n, value, Sink{Kind: ReplicatedState, Instr: n, Target: property.Name, Field: property, Member: path.Part(), Chosen: true})
	} else if object := path.Object(); object.Local() == nil || object.Var.Type.Ref {
		c.reach(n, value, Sink{Kind: ServerState, Instr: n, Target: path.String(), Member: path.Part(), Chosen: true})
	}
}

// chosenObject returns how the argument decides which object holds some storage.
func (c *collector) chosenObject(path *ir.Path, at *ir.Instr) flow {
	return c.read(path.Object().Pointer(), at).atMost(computed)
}

func (c *collector) call(n *ir.Instr) {
	name, rpc := n.Call.Name, n.RPC()
	known := -1
	if position, deals := reference.AboutTrust().Damage.Arguments[name]; deals { // assume.DamageName
		known = position
		c.reachHere(n, c.of(n.Arg(known)), Damage, name)
	} else if creator, creates := reference.LookupCreator(name); creates && n.Effect() == reference.SpawnsActor {
		known = creator.Class
		c.reachHere(n, c.of(n.Arg(known)), SpawnedClass, name)
	}
	targets := program.Targets(n)
	if body := program.Remote(n); body != nil && rpc.Direction != sym.ToClient { // the server runs these itself
		targets = []*sym.Function{body}
	}
	acts := n.Call.Discarded && effect.Engine(n).Kind != reference.EffectDiagnostic && n.Effect() != reference.Asserts || known >= 0
	if acts {
		c.reachHere(n, c.chosenObject(n.Receiver(), n), Call, name)
	}
	for i, arg := range n.Args {
		value := c.of(arg)
		if value.control < limited {
			continue
		}
		if rpc != nil && rpc.Direction != sym.ToServer {
			c.reachHere(n, value, Relayed, name)
		} else if acts && i != known && len(targets) == 0 {
			c.reachHere(n, value, Call, name)
		}
		for _, target := range targets {
			c.enter(n, value, parameter{target, i})
		}
	}
}

func (c *collector) enter(call *ir.Instr, value flow, param parameter) {
	if !c.onServer(call) {
		return
	}
	inner := c.a.uses.Get(param)
	for _, s := range inner.sinks {
		s.Calls = append(slices.Clip(s.Calls), call)
		c.reach(call, value, s)
	}
	if len(inner.sinks) > 0 {
		for _, check := range inner.checks {
			c.addCheck(check)
		}
	}
}
