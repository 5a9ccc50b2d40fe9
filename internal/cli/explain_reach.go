package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/replint/replint/internal/flow"
	"github.com/replint/replint/internal/index"
	"github.com/replint/replint/internal/report"
	"github.com/replint/replint/reference"
)

// writeReach answers "who runs this?" for a line.
func writeReach(text *strings.Builder, a *flow.Analysis, file *index.File, line int) {
	text.WriteString("Who runs this line?\n")
	say := func(format string, args ...any) {
		fmt.Fprintf(text, "  %s\n", report.Sanitize(fmt.Sprintf(format, args...)))
	}
	g, n := nodeOn(a, file, line)
	switch {
	case g == nil:
		say("Nobody: it is not in the body of a function that is compiled.")
		return
	case !g.Understood():
		say("Unknown: %s was not understood (%s).", g.Function.Symbol(), g.Info.Problem.Reason)
		return
	}
	var machines flow.Machines
	if topology := a.Index.Project.Topology; !topology.HasListen() {
		machines = reference.ListenHost
	} else if !topology.HasDedicated() {
		machines = reference.DedicatedServer
	}
	machines = reference.AllMachines &^ machines
	reach := a.Reach(n)
	for _, route := range routesTo(a, n, reach.Proven&machines) {
		say("Runs on: %s", route.machines)
		for _, step := range route.steps {
			say("  %s", step)
		}
	}
	if unknown := reach.Possible &^ reach.Proven & machines; unknown != 0 {
		say("May run on: %s (that depends on callers that replint cannot see, such as Blueprints)", unknown)
	}
	if never := machines &^ reach.Possible; never != 0 {
		say("Never runs on: %s", never)
	}
}

// nodeOn returns the function around a line, and the first effect that the line has or leads to.
func nodeOn(a *flow.Analysis, file *index.File, line int) (*flow.Graph, *flow.Node) {
	span := file.Source.Line(line)
	fn := a.Index.FunctionAt(file, span.End-len(strings.TrimLeft(span.Text(), " \t")))
	if fn == nil {
		fn = a.Index.FunctionAt(file, span.Start+strings.LastIndexAny(span.Text(), ");}"))
	}
	g := a.Graph(fn)
	if g == nil {
		return nil, nil
	}
	// A line with no effect of its own runs wherever the innermost statement around it does.
	best := g.Nodes[0]
	for _, n := range g.Nodes {
		switch {
		case n.Kind == flow.Arm || n.Stmt == nil:
		case n.Syntax != nil && n.Span().From().Line == line:
			return g, n
		default:
			around := file.Span(n.Stmt)
			if around.Start <= span.End && span.Start < around.End && (best.Stmt == nil || around.Start > file.Span(best.Stmt).Start) {
				best = n
			}
		}
	}
	return g, best
}

// route is one way to a line, with the machines that take it.
type route struct {
	machines flow.Machines
	steps    []string
}

func routesTo(a *flow.Analysis, n *flow.Node, proven flow.Machines) (routes []route) {
	for _, machine := range []flow.Machines{reference.DedicatedServer, reference.ListenHost, reference.OwningClient, reference.OtherClient} {
		if proven&machine == 0 {
			continue
		}
		calls, start := a.PathTo(n, machine)
		steps := []string{location(start.Span()) + ": " + start.Symbol()}
		if reason := a.Start(start).Reason; reason != "" {
			steps[0] += " is " + reason
		}
		for _, call := range slices.Backward(calls) {
			if call.Kind == flow.Defer && call.Bound != nil {
				steps = append(steps, location(call.Span())+": binds "+call.Bound.Name)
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

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}
