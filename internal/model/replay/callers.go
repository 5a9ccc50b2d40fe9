package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// apparent returns the machines that a method's callers are written for, though no path proves that they run: those that run a hook
// which leads to it past no guard in doubt, and those that a caller's tests single out. Plausible adds those that
// only a guard in doubt may stop.
func (x *experiment) apparent(fn *sym.Function) (on, plausible reference.Machines) {
	type route struct {
		fn              *sym.Function
		tested, cleared reference.Machines
	}
	const mostRoutes = 400
	who, queue := x.machinesOf, []route{{fn, reference.AllMachines, reference.AllMachines}}
	for i := 0; i < min(len(queue), mostRoutes); i++ {
		at := queue[i]
		if start := who.Start(at.fn); start.Machines != 0 {
			if i > 0 {
				on, plausible = on|start.Machines&at.tested&at.cleared, plausible|start.Machines&at.tested
			}
			continue
		}
		for _, site := range x.program.Callers(at.fn).Sites {
			if site.Op == ir.OpClosure && !machines.Schedules(site) || site.InClosure() {
				continue
			}
			next := route{site.Function(), at.tested & who.Passes(site) & who.Presence(site.Function()), at.cleared & who.Clears(site)}
			if forClients := next.tested&reference.Servers == 0 || next.tested == playersOwn; forClients {
				on |= next.tested & who.Reach(site).Possible
			} else if next.tested&reference.Clients == 0 {
				servers := next.tested & who.Reach(site).Possible
				on, plausible = on|servers&next.cleared, plausible|servers
			} else if !slices.Contains(queue, next) {
				queue = append(queue, next)
			}
		}
	}
	return on, on | plausible
}

// onlyConstructs reports whether every call of a method is a constructor's, on the object that it makes.
func (x *experiment) onlyConstructs(fn *sym.Function) bool {
	callers := x.program.Callers(fn)
	inPlay := func(site *ir.Instr) bool {
		return site.Op != ir.OpCall || site.InClosure() || !site.Function().IsConstructor() || !site.Receiver().IsThis()
	}
	open := callers.Hidden || x.program.BlueprintsMayCall(fn.Declared()) || x.machinesOf.Start(fn).Machines != 0 || fn.IsNotify()
	return !open && fn.Class.IsObject() && len(callers.Sites) > 0 && !slices.ContainsFunc(callers.Sites, inPlay)
}

// callers returns a sentence, with a space before it, on how a method comes to run.
func (x *experiment) callers(fn *sym.Function) string {
	const mostShown = 3
	sites := slices.DeleteFunc(slices.Clone(x.program.Callers(fn).Sites), func(site *ir.Instr) bool {
		return site.Op == ir.OpClosure && site.Closure.Taker.Effect() == reference.Unbinds
	})
	if fn.RPC() != nil {
		sites = slices.Concat(x.program.SendersTo(fn), sites)
	}
	var called, bypassed, bound, ways notes
	for _, site := range sites[:min(len(sites), mostShown)] {
		use := fmt.Sprintf("%s (%s%s)", Surrounding(site), site.Span().Brief(), x.sideOf(site))
		if site.Op == ir.OpCall && site.RPC() == nil && !IsPlainCall(site, fn) {
			use += " for some objects or arguments"
		} else if body := program.Remote(site); site.Op == ir.OpCall && body != nil && body != fn && body.Class.Derives(fn.Class) {
			use += " if " + body.Class.Name + "'s override passes it on"
		} else if site.Op == ir.OpCall && site.RPC() != nil && body != fn && fn.Class != fn.Declared().Class {
			use += " for some objects"
		}
		if site.Op == ir.OpClosure {
			bound.add(use)
		} else if fn.RPC() != nil && site.RPC() == nil && site.Called() != fn.Declared().Name {
			bypassed.add(use)
		} else {
			called.add(use)
		}
	}
	if len(called) > 0 {
		ways.add("called in " + strings.Join(called, ", "))
	}
	if len(bypassed) > 0 {
		ways.add("run as a plain function in " + strings.Join(bypassed, ", "))
	}
	if len(bound) > 0 {
		ways.add("bound in " + strings.Join(bound, ", "))
	}
	if more := len(sites) - mostShown; more == 1 {
		ways.add("used in one more place")
	} else if more > 1 {
		ways.add(fmt.Sprintf("used in %d more places", more))
	}
	start := x.machinesOf.Start(fn)
	if x.program.BlueprintsMayCall(fn.Declared()) {
		ways.add("open to Blueprints")
	} else if start.Machines != 0 && start.Reason != "" && fn.RPC() == nil && !fn.IsNotify() {
		ways.add(start.Reason)
	}
	switch {
	case len(ways) > 0:
		return " It is " + strings.Join(ways, ", and ") + ". What callers do before and after it is left out."
	case start.Outside && fn.RPC() == nil || x.program.Callers(fn).Hidden:
		return " The engine or code that is out of sight may call it, and replint does not know when."
	}
	return " replint finds no call of it in the project's C++."
}

// Surrounding names the code that an instruction is part of. A lambda runs at another time than the function that spells it.
func Surrounding(n *ir.Instr) string {
	switch name := n.Function().Declared().Name; {
	case !n.InClosure():
		return name
	case machines.Schedules(n.Block.Closure):
		return "a lambda that " + name + " has run later"
	default:
		return "a lambda that " + name + " makes"
	}
}

// sideOf returns a clause on the one side of the network that can get to a use of a method, or "". It lists no machines: a test
// that replint does not understand may keep some of those out.
func (x *experiment) sideOf(site *ir.Instr) string {
	switch reach := x.machinesOf.Reach(site); {
	case site.Op == ir.OpClosure || reach.Possible == 0:
	case reach.Possible&reference.Clients == 0:
		return ", only on the server"
	case reach.Possible&reference.Servers == 0:
		return ", only on a client"
	}
	return ""
}

// IsPlainCall reports whether a call is known to run a function: it names that body, or is made on the caller's own object. Any other
// gets there only for some objects or overloads, which need not be those that this caller has.
func IsPlainCall(site *ir.Instr, fn *sym.Function) bool {
	if site.Op != ir.OpCall || site.Call.Guessed {
		return false
	}
	return site.Callee() != nil && site.Callee().Declared() == fn.Declared() || site.Receiver().IsThis()
}

// StopsShort reports whether the constants that a chain of calls passes, nearest first, keep it from an instruction.
func StopsShort(n *ir.Instr, calls []*ir.Instr) bool {
	return len(calls) > 0 && (ir.Along(calls).Excludes(n) || StopsShort(calls[0], calls[1:]))
}
