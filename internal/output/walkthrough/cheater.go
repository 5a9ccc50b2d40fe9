package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/netmap"
)

// requests returns the steps of the Server RPCs that a client can send.
func (s *survey) requests() []*step {
	return slices.DeleteFunc(slices.Clone(s.steps), func(st *step) bool {
		return st.rpc == nil || st.rpc.Direction != sym.ToServer || replay.IsUnowned(st.class) || isUnrouted(s.p, st.class) ||
			!st.crosses && st.root.told == 0
	})
}

// cheatersCalls names every such RPC that the method leads to, and the state that its arguments get to.
func (s *survey) cheatersCalls() (calls names) {
	for _, st := range s.requests() {
		text := st.name
		if len(st.rpc.Declaration.Params()) > 0 {
			text += " with any arguments"
		}
		if s.described(st).Validation == netmap.CheckedValidation {
			text += " (its _Validate may refuse the call)"
		} else if decided := s.decidedBy(st); len(decided) > 0 {
			text += " (replint sees no check of them on the way to " + decided.few() + ")"
		}
		calls.add(text)
	}
	return calls
}

// decidedBy names the members, indexes, classes and damage that a Server RPC's arguments get to with no check.
func (s *survey) decidedBy(st *step) (targets names) {
	for _, argument := range s.described(st).Arguments {
		for _, reach := range argument.Reaches {
			if len(argument.Checks) == 0 && !slices.Contains([]netmap.ReachKind{netmap.ReachesRPC, netmap.ReachesCall, netmap.ReachesUnknown}, reach.Kind) {
				targets.add(reach.Target)
			}
		}
	}
	return targets
}

// adviseOnRequests names what to check in the method's own Server RPC, and in one that the server has a client send back.
func (a *adviser) adviseOnRequests() {
	for _, st := range a.requests() {
		described := a.described(st)
		if described.Validation == netmap.CheckedValidation || a.reports("rpc-unvalidated") {
			continue
		}
		var used names
		for i, argument := range described.Arguments {
			if len(argument.Reaches) > 0 && st.rpc.Declaration.Params()[i].Type.Name != "bool" { // an honest client sends either value
				used.add(argument.Name)
			}
		}
		isAnswer := slices.ContainsFunc(st.causes, func(d *deed) bool { return d.frame.step.rpc != nil && d.frame.step.rpc.Direction == sym.ToClient })
		if decided := a.decidedBy(st); isAnswer && len(decided) > 0 {
			a.checks.addf("If the server should decide %s, work that out there. It takes a client's word for it in %s.", decided.few(), st.name)
		} else if st.trigger == byCall && len(used) > 0 {
			a.checks.addf("If a modified client must not call %s at will, or with any %s, make sure that the server refuses such a call. "+
				"replint cannot tell whether any tests above are enough.", st.name, used.either())
		}
	}
}

// validation ends the heading of a Server RPC with what its validator does.
func (s *survey) validation(st *step) string {
	switch s.described(st).Validation {
	case netmap.TrivialValidation:
		return ", and its _Validate accepts every call"
	case netmap.CheckedValidation:
		return ", if its _Validate accepts the call. If not, the sender is disconnected, even an honest one" +
			validatorsTests(s.p.Body(st.class.Method(st.rpc.Declaration.ValidatorName())))
	}
	return ""
}

// validatorsTests quotes what a validator branches on and returns, or is "".
func validatorsTests(body *ir.Func) string {
	if body == nil {
		return ""
	}
	var tests names
	for _, n := range body.Instrs {
		isReturned := func(r *ir.Instr) bool {
			return r.Is(ir.OpReturn) && r.Span().Start <= n.Span().Start && n.Span().End <= r.Span().End
		}
		if e := (ir.Edge{If: n, Holds: !n.Negated}); n.Op == ir.OpIf && !testsLoop(e) && !slices.ContainsFunc(body.Instrs, isReturned) {
			if last := e.Other().To().Last(); last.Is(ir.OpReturn) && last.Arg(0).Constant() == "false" {
				e = e.Other()
			}
			tests.add("`" + replay.Test(e) + "`")
		} else if n.Op == ir.OpReturn && len(n.Args) > 0 && !n.Arg(0).Is(ir.OpConst) {
			tests.add("`" + strings.Join(strings.Fields(n.ArgSpan(0).Text()), " ") + "`")
		}
	}
	if len(tests) == 0 {
		return ""
	}
	return ". That goes by " + tests.String() + " (" + body.Function.Span().Brief() + ")"
}
