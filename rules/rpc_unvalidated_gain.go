package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/cadence"
	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/taint"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// gain is what a cheater wins by choosing a number that the server stores. It is zero if the code shows nothing, as for the
// direction in which a player looks.
type gain struct {
	harm     string
	evidence []diag.Related
	repeats  bool // each call adds to it
}

func firstGain(p *lint.Pass, rpc *sym.RPC, sinks []taint.Sink) (taint.Sink, gain) {
	for _, sink := range sinks {
		if found := gainAt(p, rpc, sink); found.harm != "" {
			return sink, found
		}
	}
	return taint.Sink{}, gain{}
}

const movesFreely = ": a modified client moves as it likes"

func gainAt(p *lint.Pass, rpc *sym.RPC, sink taint.Sink) gain {
	member := sink.Member
	switch setting := effect.MovementSetting(sink.Instr); {
	case setting != "":
		return gain{harm: "becomes " + setting + " on the server, unchecked" + movesFreely}
	case !member.InProject() || !slices.Contains(wideNumbers, member.Type().Single().Name) || sink.Change == taint.Spends:
		return gain{}
	}
	if applied := gainFromUse(p, member, sink.Instr); applied.harm != "" {
		return applied
	}
	var counted gain
	switch sink.Change {
	case taint.Adds:
		counted.harm = "is added to " + member.Name + " unchecked: a modified client adds as much as it likes"
		counted.repeats = true
	case taint.Subtracts:
		counted.harm = "is taken from " + member.Name + " unchecked: with a negative amount, a modified client adds as much as it likes"
		counted.repeats = true
	default:
		writes := usage.Of(p.Program).Writes(member)
		at := slices.IndexFunc(writes, func(w access.Write) bool { return keepsAccount(p, w) })
		if at < 0 {
			return gain{}
		}
		counted.harm = "replaces " + member.Name + " unchecked: a modified client chooses an amount that the server otherwise keeps"
		counted.evidence = []diag.Related{{Span: writes[at].Instr.Span(), Message: "the server keeps it here"}}
	}
	if isSelector(p, member) || isStreamed(p, rpc) {
		return gain{}
	}
	return counted
}

// gainFromUse looks for the server's use of what a store puts in a member, as a movement setting or as damage.
func gainFromUse(p *lint.Pass, member *sym.Field, store *ir.Instr) gain {
	for _, read := range usage.Of(p.Program).Reads(member) {
		if read.Op != ir.OpLoad || seesAnotherValue(read, store) {
			continue
		}
		isRead := func(v *ir.Instr) bool { return v == read }
		for _, n := range read.Func().Instrs[read.ID:] {
			harm := ""
			if setting := effect.MovementSetting(n); setting != "" && n.Stored().DependsOn(isRead) {
				harm = setting + movesFreely
			} else if position, deals := reference.AboutTrust().Damage.Arguments[n.Called()]; deals && n.Arg(position).DependsOn(isRead) {
				harm = "the amount given to " + n.Called() + ": a modified client chooses that amount"
			}
			if harm != "" && mayRun(p, n, reference.DedicatedServer) && !isTestedOrLimited(n, read) {
				return gain{harm: "decides " + member.Name + " unchecked, and so " + harm, evidence: []diag.Related{{Span: n.Span(), Message: "the server uses it here"}}}
			}
		}
	}
	return gain{}
}

// seesAnotherValue reports whether a read always follows an assignment of its function's own, which replaces what a store left.
func seesAnotherValue(read, store *ir.Instr) bool {
	return read.Func() != store.Func() && slices.ContainsFunc(read.Func().Instrs[:read.ID], func(n *ir.Instr) bool {
		replaces := n.Op == ir.OpStore && n.Path == read.Path && n.How == ir.Assign && !n.Stored().DependsOn(loadOf(read.Path))
		return replaces && n.Dominates(read)
	})
}

func loadOf(path *ir.Path) func(*ir.Instr) bool {
	return func(v *ir.Instr) bool { return v.Op == ir.OpLoad && v.Path == path }
}

// isTestedOrLimited reports whether a use of a member that has been read is given anything but arithmetic on it, or stands behind a
// test of it.
func isTestedOrLimited(use, read *ir.Instr) bool {
	isMember := loadOf(read.Path)
	for guard := range use.Guards() {
		if guard.Cond().DependsOn(isMember) {
			return true
		}
	}
	mayLimit := func(v *ir.Instr) bool { return (v.Op == ir.OpCall || v.Op == ir.OpPhi) && v.DependsOn(isMember) }
	return slices.ContainsFunc(use.Args, func(arg *ir.Instr) bool { return arg.DependsOn(mayLimit) })
}

// keepsAccount reports whether the server takes from a number, or adds a varying amount. To count up by a constant is as often
// to step through choices.
func keepsAccount(p *lint.Pass, w access.Write) bool {
	if w.How != ir.Accumulate || w.Inner != nil || !mayRun(p, w.Instr, reference.DedicatedServer) {
		return false
	}
	isOld := func(v *ir.Instr) bool { return v.Source() == w.Instr.Path }
	isConstant := func(v *ir.Instr) bool { return v.Is(ir.OpConst) }
	return w.Instr.Stored().DependsOn(func(v *ir.Instr) bool {
		varies := v.Operator == ir.Plus && !slices.ContainsFunc(v.Args, isConstant)
		return (varies || v.Operator == ir.Minus) && slices.ContainsFunc(v.Args, isOld)
	})
}

// isSelector reports whether a number picks an element, or wraps round, and so is a choice rather than an amount.
func isSelector(p *lint.Pass, member *sym.Field) bool {
	return slices.ContainsFunc(usage.Of(p.Program).Reads(member), func(read *ir.Instr) bool {
		isRead := func(v *ir.Instr) bool { return v == read }
		return slices.ContainsFunc(read.Func().Instrs[read.ID:], func(n *ir.Instr) bool {
			indexes := slices.ContainsFunc(slices.Concat(n.Path.Values(), n.Receiver().Values()), isRead)
			return indexes || n.Operator == ir.Remainder && n.Arg(0).DependsOn(isRead)
		})
	})
}

// isStreamed reports whether a client sends an RPC frame after frame, as it does with what its player steers.
func isStreamed(p *lint.Pass, rpc *sym.RPC) bool {
	return slices.ContainsFunc(rpcCalls(p, rpc), func(send *ir.Instr) bool {
		rates := cadence.Of(p.Program)
		return rates.InFrame(send.Function()) || rates.Repeats(send, reference.OwningClient).Rate >= cadence.WhileLasting
	})
}
