package obligation

import (
	"maps"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
)

// through is the summary of a function for a goal: the ways through it that do not meet the goal.
type through struct {
	dataflow.Outcome
	tries bool // some way may
}

// takenToMeet reports whether every way through meets the goal, or is assumed to.
func (t through) takenToMeet() bool {
	return t.tries && (!t.Escapes() || t.Excuse.Level == dataflow.Assumed)
}

func sameThrough(x, y through) bool { return x.tries == y.tries && sameOutcome(x.Outcome, y.Outcome) }

type throughKey struct {
	entry *ir.Block
	goal  goal
	given string // a key of Analysis.givens
}

// givenBy returns a key for the constants that a call passes.
func (a *Analysis) givenBy(call *ir.Instr) string {
	given, texts := make([]*ir.Instr, len(call.Callee().Params())), make([]string, len(call.Callee().Params()))
	for i, param := range call.Callee().Params() {
		if arg := call.Arg(i); arg.Is(ir.OpConst) {
			given[i], texts[i] = arg, sym.Qualify(arg.Scope(), arg.Text)
		} else if arg == nil && param.Default != "" {
			given[i], texts[i] = call.Func().Const(param.Default), param.Default
		}
	}
	key := strings.TrimRight(strings.Join(texts, "\x00"), "\x00")
	a.givens[key] = given
	return key
}

func (a *Analysis) findThrough(key throughKey) through {
	s := a.survey(surveyKey{key.entry, key.goal})
	if len(s.tries) == 0 {
		return through{Outcome: dataflow.Outcome{Results: dataflow.AnyResult}}
	}
	tries := slices.ContainsFunc(s.tries, func(n *ir.Instr) bool { return !a.onlyRecurses(s, n) })
	if slices.ContainsFunc(s.tries, func(n *ir.Instr) bool { return n.Block == key.entry && s.steps[n].Stops }) {
		return through{tries: tries}
	}
	q, given := a.query(s, nil), a.givens[key.given]
	q.Given = func(param *ir.Var) *ir.Instr {
		if param.Param < len(given) {
			return given[param.Param]
		}
		return nil
	}
	return through{a.exploreThrough(q, s, key.given), tries}
}

// traversal is one exploration of all the ways through a function, with all that it was told.
type traversal struct {
	steps   map[*ir.Instr]dataflow.Step
	edges   []crossing
	outcome dataflow.Outcome
}

type crossing struct {
	edge ir.Edge
	step dataflow.Step
}

// exploreThrough reuses the answer for another goal to which the function does the same, as it often does to a class's properties.
func (a *Analysis) exploreThrough(q *dataflow.Query, s *survey, given string) dataflow.Outcome {
	key, cross := throughKey{entry: s.entry, given: given}, q.Cross
	differs := func(c crossing) bool { return cross(c.edge) != c.step }
	const mostKept = 8
	for _, earlier := range a.traversals[key] {
		if maps.Equal(earlier.steps, s.steps) && !slices.ContainsFunc(earlier.edges, differs) {
			return earlier.outcome
		}
	}
	made := traversal{steps: s.steps}
	q.Cross = func(edge ir.Edge) dataflow.Step {
		made.edges = append(made.edges, crossing{edge, cross(edge)})
		return made.edges[len(made.edges)-1].step
	}
	made.outcome = dataflow.Explore(q).Through
	if len(a.traversals[key]) < mostKept {
		a.traversals[key] = append(a.traversals[key], made)
	}
	return made.outcome
}

// onlyRecurses reports whether a call stops a path only because no way through its callee is known yet. A cycle of calls is no
// evidence that something in it meets the goal.
func (a *Analysis) onlyRecurses(s *survey, call *ir.Instr) bool {
	if !s.steps[call].Stops || call.Callee() == nil || a.directStep(call, s.goal) != passes {
		return false
	}
	return !slices.ContainsFunc(targetsOnServer(call), func(fn *sym.Function) bool { return a.throughCall(call, fn, s.goal).tries })
}
