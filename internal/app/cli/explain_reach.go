package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/front/cpp/lower"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/internal/output/report"
	"github.com/replint/replint/reference"
)

// writeReach answers "who runs this?" for a line, or for the statement on it that a finding is about.
func writeReach(text *strings.Builder, u *driver.Unit, file *cpp.File, line int, findings []lint.Finding) {
	text.WriteString("Who runs this line?\n")
	say := indented(text)
	g, n, exact := instrOn(u, file, line)
	for _, f := range slices.Backward(findings) {
		if f.Instr != nil && f.Instr.Func() == g && f.Instr.Span().From().Line == line {
			n, exact = f.Instr, true
		}
	}
	switch {
	case g == nil:
		say("Nobody: it is not in the body of a function that is compiled.")
		return
	case !g.Understood():
		say("Unknown: %s was not understood (%s).", g.Function.Symbol(), g.Problem)
		return
	case g.Function.IsConstructor() && !n.InClosure():
		say("It is in a constructor, which each machine that has the object runs for itself.")
		return
	case !exact:
		say("It does nothing that replint follows. This is the answer for line %d, which leads to it.", n.Span().From().Line)
	}
	writeMachines(text, u, n)
}

func indented(text *strings.Builder) func(format string, args ...any) {
	return func(format string, args ...any) {
		fmt.Fprintf(text, "  %s\n", report.Sanitize(fmt.Sprintf(format, args...)))
	}
}

// writeMachines says which machines run an instruction, by which calls, and what keeps the others out.
func writeMachines(text *strings.Builder, u *driver.Unit, n *ir.Instr) {
	say, g := indented(text), n.Func()
	var absent reference.Machines
	if topology := u.Project.Topology; !topology.HasListen() {
		absent = reference.ListenHost
	} else if !topology.HasDedicated() {
		absent = reference.DedicatedServer
	}
	present, a := reference.AllMachines&^absent, machines.Of(u.Program)
	reach := a.Reach(n)
	routes := routesTo(a, n, reach.Proven&present)
	var shown reference.Machines
	for _, route := range routes {
		shown |= route.machines
		say("Runs on: %s", route.machines)
		for _, step := range route.steps {
			say("  %s", step)
		}
	}
	if slices.ContainsFunc(routes, func(r route) bool { return len(r.steps) > 2 }) {
		say("Each chain of calls is one example. Its tests, or an event that does not fire there, may stop it short of the line.")
	}
	writeObstacles(say, u.Program, n, shown)
	if rpc, uncalled := g.Function.RPC(), isUncalled(u.Program, g.Function); uncalled && rpc != nil && rpc.Direction == sym.ToServer &&
		!g.Function.Class.RunsRPCsInPlace() {
		say("No call of %s is in sight, but a modified client that owns the actor can send it.", g.Function.Declared().Name)
	} else if uncalled {
		say("No call of %s is in sight. Until something calls it, the line does not run.", g.Function.Declared().Name)
	}
	if unknown := reach.Possible &^ shown & present; unknown != 0 {
		say("May run on: %s (that depends on callers or tests that replint cannot follow, such as a Blueprint's)", unknown)
		if len(routes) == 0 {
			for _, use := range usesOn(u.Program, g.Function, unknown) {
				say("  %s", use)
			}
		}
	}
	if never := present &^ reach.Possible; never != 0 {
		say("Never runs on: %s", never)
		for e := range n.Guards() {
			if a.Admits(e)&never == 0 && a.MayEnter(g.Function, never) != 0 {
				say("  %s: this test keeps them out", location(e.If.Span()))
				break
			}
		}
		if never&reference.DedicatedServer != 0 && shown&reference.ListenHost != 0 && followsLocalControl(a, n) {
			say("That is for a player's pawn. One that an AI controls is locally controlled on any server.")
		}
		if class := g.Function.Class; never&reference.Clients != 0 && class.InProject() {
			if spawn := checklist.ClientsSpawn(u.Program, class); spawn != nil {
				say("That leaves out an actor which a client spawns for itself (%s), and so has authority over.", location(spawn.Span()))
			}
		}
	}
}

// writeObstacles names the settings of a class that may keep machines from code which its events would run there.
func writeObstacles(say func(string, ...any), p *program.Program, n *ir.Instr, shown reference.Machines) {
	class := n.Function().Class
	if !class.InProject() || !class.Is("AActor") {
		return
	}
	calls, start := machines.Of(p).PathTo(n, reference.OwningClient)
	if slices.ContainsFunc(calls, machines.BindsInput) && setting.Of(p).MayLackInput(start.Class) {
		say("Nothing in sight enables the input of %s. Until something does, that event never fires.", start.Class.Name)
	}
	if shown&reference.OtherClient != 0 && netmap.DescribeStanding(p, class).OwnerOnly {
		say("%s is relevant only to its owner. Another client runs this at most on a copy that it loads or spawns itself.", class.Name)
	}
}

// usesOn words the first few calls and bindings of a function that some machines may get to.
func usesOn(p *program.Program, fn *sym.Function, on reference.Machines) (uses []string) {
	const mostShown = 3
	for _, site := range p.Callers(fn).Sites {
		verb := "may call"
		if site.Op == ir.OpClosure && site.Closure.Taker.Effect() == reference.Unbinds {
			continue
		} else if site.Op == ir.OpClosure {
			verb = "binds"
		}
		if len(uses) < mostShown && machines.Of(p).MayRun(site, on) != 0 {
			uses = append(uses, fmt.Sprintf("%s: %s %s %s", location(site.Span()), replay.Surrounding(site), verb, fn.Declared().Name))
		}
	}
	return uses
}

// isUncalled reports whether neither the engine, a Blueprint nor any code in sight calls a function, or sends its RPC.
func isUncalled(p *program.Program, fn *sym.Function) bool {
	if callers := p.Callers(fn); len(callers.Sites) > 0 || callers.Hidden {
		return false
	}
	rpc := fn.RPC()
	if rpc == nil {
		return !machines.Of(p).Start(fn).Outside
	}
	return len(p.SendersTo(fn)) == 0 && !rpc.Declaration.Reflection().Has("BlueprintCallable", "Exec")
}

// instrOn returns the function around a line, and the instruction that stands for the line: its own first, or else the next
// in its block. Failing both, it is one of the statement around the line, and not exact.
func instrOn(u *driver.Unit, file *cpp.File, line int) (g *ir.Func, n *ir.Instr, exact bool) {
	span := file.Source.Line(line)
	start := span.End - len(strings.TrimLeft(span.Text(), " \t"))
	if g = u.Program.Body(u.Index.FunctionAt(file, start)); g == nil {
		g = u.Program.Body(u.Index.FunctionAt(file, span.Start+strings.LastIndexAny(span.Text(), ");}")))
	}
	if g == nil || !g.Understood() {
		return g, nil, false
	}
	first := func(from, to int) *ir.Instr {
		for _, n := range g.Instrs {
			if isSpelt(n) && from <= n.Span().Start && n.Span().Start < to {
				return n
			}
		}
		return nil
	}
	if n = first(span.Start, span.End); n != nil {
		return g, n, true
	}
	var around []source.Span
	cppparse.Walk(cpp.InfoOf(g.Function).Root, func(syntax cppparse.Node) bool {
		if _, isStatement := syntax.(cppparse.Stmt); isStatement && file.Span(syntax).Start <= start && start < file.Span(syntax).End {
			around = append(around, file.Span(syntax))
		}
		return true
	})
	for i, statement := range slices.Backward(around) {
		if n = first(start, statement.End); n != nil && i == len(around)-1 {
			return g, n, true
		}
		if n = first(statement.Start, statement.End); n != nil {
			return g, n, false
		}
	}
	return g, g.Instrs[0], true
}

// isSpelt reports whether an instruction stands for code of its own, rather than for the statement around it.
func isSpelt(n *ir.Instr) bool {
	_, hasCode := lower.CodeOf(n)
	return hasCode && n.Op != ir.OpPhi
}

// route is one way to a line, with the machines that take it.
type route struct {
	machines reference.Machines
	steps    []string
}

func routesTo(a *machines.Analysis, n *ir.Instr, proven reference.Machines) (routes []route) {
	for _, machine := range []reference.Machines{reference.DedicatedServer, reference.ListenHost,
		reference.OwningClient, reference.OtherClient} {
		if proven&machine == 0 {
			continue
		}
		calls, start := a.PathTo(n, machine)
		if replay.StopsShort(n, calls) {
			continue
		}
		steps := []string{location(start.Span()) + ": " + start.Symbol()}
		if reason := a.Start(start).Reason; reason != "" {
			steps[0] += " is " + reason
		}
		inCallees := append([]*ir.Instr{n}, calls...)
		for i, call := range slices.Backward(calls) {
			callee := inCallees[i].Function()
			if call.Op == ir.OpClosure && call.Closure.Bound != nil {
				steps = append(steps, location(call.Span())+": binds "+call.Closure.Bound.Name)
			} else if call.Call != nil && call.InClosure() {
				steps = append(steps, location(call.Span())+": "+replay.Surrounding(call)+" calls "+call.Call.Name)
			} else if call.Callee() != nil && call.RPC() == nil && !replay.IsPlainCall(call, callee) {
				steps = append(steps, location(call.Span())+": calls "+call.Call.Name+", which for some objects or arguments is "+callee.Symbol())
			} else if call.Call != nil {
				steps = append(steps, location(call.Span())+": calls "+call.Call.Name)
			}
		}
		if i := slices.IndexFunc(routes, func(r route) bool { return slices.Equal(r.steps, steps) }); i >= 0 {
			routes[i].machines |= machine
		} else {
			routes = append(routes, route{machine, steps})
		}
	}
	return routes
}

// followsLocalControl reports whether a line is kept to a pawn that its machine controls.
func followsLocalControl(a *machines.Analysis, n *ir.Instr) bool {
	calls, _ := a.PathTo(n, reference.ListenHost)
	return slices.ContainsFunc(append(calls, n), func(at *ir.Instr) bool {
		return slices.ContainsFunc(slices.Collect(at.Guards()), func(e ir.Edge) bool {
			return e.Holds && machines.Origin(e.Cond()).Called() == reference.Authority().Players.LocalPawn
		})
	})
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}
