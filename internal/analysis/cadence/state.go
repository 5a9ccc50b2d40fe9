package cadence

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// state is a test of a member against a constant: a flag is set, or a mode is not some enumerator.
type state struct {
	field *sym.Field
	value string
	equal bool
}

// stateOf returns the state in which a branch has an outcome, if it tests one.
func (a *Analysis) stateOf(edge ir.Edge) (state, bool) {
	tested, s := machines.Origin(edge.Cond()), state{value: "false", equal: !edge.Holds}
	if tested.Operator == ir.Equal {
		member, constant := tested.Args[0], tested.Args[1]
		if member.Is(ir.OpConst) {
			member, constant = constant, member
		}
		tested, s.value, s.equal = member, constant.Constant(), edge.Holds
	}
	s.field = a.p.Source(tested).LastField()
	_, isNumber := (&ir.Instr{Op: ir.OpConst, Text: s.value}).Number()
	isFlag := slices.Contains([]string{"bool", "uint8"}, s.field.Type().Name) && (s.value == "true" || s.value == "false")
	isNamed := s.value != "" && !isNumber
	return s, s.field.InProject() && (isFlag || isNamed)
}

// endedBy reports whether an instruction may take the member out of the state.
func (s state) endedBy(n *ir.Instr) bool {
	if n.Op != ir.OpStore || n.Path.LastField() != s.field {
		return false
	}
	stored := n.Stored().Constant()
	return stored == "" || (stored == s.value) != s.equal
}

// stateRate says how often a function that runs on every frame can find a member in a state. See assume.StateLasts.
func (a *Analysis) stateRate(s state, tester *sym.Function) Rate {
	if a.ends(s)(tester) {
		return Throttled
	}
	changes := access.Of(a.p).Changes(s.field)
	endsSoon := func(w access.Write) bool { return s.endedBy(w.Store()) && a.InFrame(w.Instr.Function()) }
	if len(changes.Unread) > 0 || len(changes.Escapes) > 0 || slices.ContainsFunc(changes.Writes, endsSoon) {
		if s.value == "true" || s.value == "false" {
			return WhileHeld
		}
		return Throttled
	}
	return WhileLasting
}

// atOnce returns what an instruction runs without waiting for a timer or an event, here or at the other end of an RPC.
func atOnce(n *ir.Instr) []*sym.Function {
	if n.Op == ir.OpClosure {
		return nil
	}
	return program.LeadsTo(n)
}

// InFrame reports whether a tick may lead to a function, however seldom.
func (a *Analysis) InFrame(fn *sym.Function) bool { return a.inFrame.Get(fn) }

func (a *Analysis) isInFrame(fn *sym.Function) bool {
	if a.machines.Start(fn).Phase == reference.PhaseFrame {
		return true
	}
	return slices.ContainsFunc(a.p.Callers(fn).Sites, func(site *ir.Instr) bool {
		return site.Op != ir.OpClosure && !site.InClosure() && a.inFrame.Get(site.Function())
	})
}
