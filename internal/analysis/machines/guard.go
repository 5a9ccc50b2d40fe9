package machines

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/assume"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// A guard that is no machine test excludes nobody. It withdraws proof from the machines that are not known to satisfy it: those
// that never set the member that it reads, or never pass the argument.

// claim is that control gets past the guards of a block, that a value has a truth, or that a field does.
type claim struct {
	block *ir.Block
	value *ir.Instr
	field *sym.Field
	truth bool
}

// prove returns the machines for which nothing puts a claim in doubt.
func (g *group) prove(c claim) Machines {
	switch {
	case c.field != nil:
		return g.proveField(c.field, c.truth)
	case c.value != nil:
		return g.proveValue(c.value, c.truth)
	}
	for edge := range c.block.Guards() {
		return g.proveEdge(edge)
	}
	return all
}

func (g *group) pastGuards(b *ir.Block) Machines { return g.proofs.Get(claim{block: b}) }

func (g *group) having(v *ir.Instr, truth bool) Machines {
	if constant, known := v.Truth(); known && constant != truth {
		return 0
	} else if v == nil || v.Op == ir.OpConst {
		return all
	}
	return g.proofs.Get(claim{value: v, truth: truth})
}

func (g *group) proveEdge(edge ir.Edge) Machines {
	before := g.pastGuards(edge.If.Block) & g.among
	if before == 0 || edge.Holds && edge.If.Guess == assume.CallbackRunsAtOnce {
		return 0
	}
	return before & g.having(edge.Cond(), edge.Holds)
}

func (g *group) proveValue(v *ir.Instr, truth bool) Machines {
	test, narrows := g.Test(v)
	switch v = Origin(v); {
	case v.Operator == ir.Not:
		return g.having(v.Args[0], !truth)
	case v.Op == ir.OpBuild && v.Builds == 0:
		return 0
	case g.IsDirectTest(v):
		if outcomes(test).of(truth)&reference.Servers == 0 && g.mayHaveOwnAuthority(v) {
			return 0
		}
		return outcomes(test).of(truth)
	case v.Op == ir.OpPhi:
		return g.provePhi(v, truth)
	case v.Operator == ir.Equal || v.Operator == ir.Less:
		return g.proveComparison(v, truth)
	case !narrows && hintsAtMachine(v):
		return 0
	case isPredicateCall(v):
		return g.returning(v, truth)
	}
	if param := parameterOf(v); param != nil && param.Type.Name == "bool" {
		return g.passing(v.Function(), param, func(arg *ir.Instr) bool {
			constant, known := arg.Truth()
			return !known || constant == truth
		})
	}
	return g.holding(v, truth)
}

// mayHaveOwnAuthority reports whether a value tests the authority of an actor that may not replicate. Such an actor has
// authority on whichever machine made it.
func (a *Analysis) mayHaveOwnAuthority(v *ir.Instr) bool {
	fn := v.Function()
	onClients := fn.Class.Is("AActor") && a.Presence(fn)&reference.Clients != 0
	return onClients && a.TestsOwnAuthority(v) && !a.setting.MeantToReplicate(fn.Class)
}

func (g *group) provePhi(phi *ir.Instr, truth bool) (machines Machines) {
	for i, arg := range phi.Args {
		pred := phi.Block.Preds[i]
		arriving := g.having(arg, truth) & g.PassesBlock(pred)
		if arriving != 0 && pred.Last().Is(ir.OpIf) {
			arriving &= g.proveEdge(ir.Edge{If: pred.Last(), Holds: pred.Succs[0] == phi.Block})
		} else if arriving != 0 {
			arriving &= g.pastGuards(pred)
		}
		machines |= arriving
	}
	return machines
}

// proveComparison goes by the fact that members start out zero or empty.
func (g *group) proveComparison(v *ir.Instr, truth bool) Machines {
	left, right := Origin(v.Args[0]), Origin(v.Args[1])
	withConstant := v.Operator == ir.Equal && right.Op == ir.OpConst
	switch param := parameterOf(left); {
	case hintsAtMachine(left) || hintsAtMachine(right):
		return 0
	case param != nil && withConstant:
		return g.passing(v.Function(), param, func(arg *ir.Instr) bool { return arg.Op != ir.OpConst || ir.SameConstant(arg, right) == truth })
	case param != nil:
		return all
	case v.Operator == ir.Equal:
		return g.holding(left, truth && withConstant)
	case truth:
		return g.holding(right, true)
	}
	return g.holding(left, !right.IsZero())
}

func parameterOf(v *ir.Instr) *ir.Var {
	if local := v.Source().Local(); local != nil && local.Param >= 0 {
		return local
	}
	return nil
}

var machineWords = []string{
	"Server", "Authorit", "Client", "Host", "Locally", "IsLocal", "NetMode", "Proxy", "Predict",
	"BotControlled", "IsABot", "PlayerControlled",
}

// hintsAtMachine is assume.MachineName.
func hintsAtMachine(v *ir.Instr) bool {
	name := nameOf(v)
	if strings.HasSuffix(name, `"`) || parameterOf(v) != nil {
		return false
	}
	return slices.ContainsFunc(machineWords, func(word string) bool { return strings.Contains(name, word) })
}

// passing returns the machines whose calls of a function may give a parameter a value that suits.
func (g *group) passing(fn *sym.Function, param *ir.Var, suits func(arg *ir.Instr) bool) (machines Machines) {
	if g.Start(fn).Machines != 0 {
		return all
	}
	for _, site := range g.p.Callers(fn).Sites {
		if site.Op == ir.OpClosure {
			return all
		}
		if arg := site.Arg(param.Param); arg != nil && suits(arg) {
			machines |= g.unguarded.at(site).Proven
		}
	}
	return machines
}

// returning returns the machines on which one of the project's predicates is known to give a result.
func (g *group) returning(call *ir.Instr, result bool) (machines Machines) {
	targets := program.Targets(call)
	if len(targets) == 0 {
		return all
	}
	for n := range g.p.Body(targets[0]).Entry().Returns() {
		if giving := g.having(n.Arg(0), result) & g.Passes(n); giving&^machines&g.among != 0 {
			machines |= giving & g.pastGuards(n.Block)
		}
	}
	return machines
}

// holding returns the machines on which the member behind a value is known to become set, or unset.
func (g *group) holding(v *ir.Instr, set bool) Machines {
	path := v.Source()
	if v.Called() != "" && v.Callee() == nil { // such as Queue.Num()
		path, set = v.Receiver(), set != slices.Contains(reference.AboutMachines().EmptinessTests, v.Called())
	} else if v.Op == ir.OpAddr && v.Nullable {
		path = v.Path
	} else if v.Callee() != nil && len(v.Args) == 0 {
		path = g.p.Source(v)
	}
	field := path.Find(func(f *sym.Field) bool { return f.Class.IsObject() }).LastField()
	if !IsLocalState(field) {
		return all
	}
	return g.proofs.Get(claim{field: field, truth: set})
}

func (g *group) proveField(field *sym.Field, set bool) Machines {
	if set == g.startsSet(field) {
		return all
	}
	if len(g.Field(field).Leaving(set)) == 0 && field.Type().Name != "bool" {
		return all // a constant, or something that the engine fills in
	}
	return g.unguarded.writing(field, set).Proven
}
