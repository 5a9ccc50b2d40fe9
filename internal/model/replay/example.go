package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// A run is one example, and readers take it for what does happen. This file picks the one that supposes least, and says what that is.

// Suppositions says that a run is an example, and on what it rests.
func (t *Timeline) Suppositions() string {
	var supposed []string
	if len(t.Path) > 0 {
		supposed = append(supposed, "that the tests listed below it, which replint cannot evaluate, come out that way")
	}
	if slices.ContainsFunc(t.path.branches, t.experiment.readsReplicated) && len(t.Path) > 0 && t.path.machine&reference.Clients != 0 {
		supposed = append(supposed, "that other replicated state which they read is still as before")
	}
	if t.experiment.kind == changeState || slices.ContainsFunc(t.path.effects, func(e effect) bool { return e.kind == writes }) {
		supposed = append(supposed, "that each write really changes the value")
	}
	const example = "This is one example, and not a record of what the game does."
	if last := len(supposed) - 1; last > 0 {
		supposed[last] = "and " + supposed[last]
	} else if last < 0 {
		return example
	}
	return example + " It supposes " + strings.Join(supposed, ", ") + "."
}

// readsReplicated reports whether a test may depend on a replicated property other than the one that is watched.
func (x *experiment) readsReplicated(e ir.Edge) bool {
	return e.Cond().DependsOn(func(v *ir.Instr) bool {
		return namesReplicated(v, x.watched) || slices.ContainsFunc(program.Targets(v), replicatedNamesOf(x.program).except(x.watched))
	})
}

func namesReplicated(n *ir.Instr, except *sym.Field) (found bool) {
	n.EachField(func(f *sym.Field) { found = found || f.Replicated() && f != except })
	return found
}

// replicatedNames has namesReplicated for a function and what it calls.
type replicatedNames struct {
	except func(*sym.Field) func(*sym.Function) bool
}

var replicatedNamesOf = program.Analysis(func(p *program.Program) *replicatedNames {
	return &replicatedNames{dataflow.Memo(func(except *sym.Field) func(*sym.Function) bool {
		return p.May(func(n *ir.Instr) bool { return namesReplicated(n, except) }, program.Targets)
	})}
})

// doubtArrivals owns up to the tests that the server's other changes can turn, where those arrive before the client runs the code.
func (s *stage) doubtArrivals() {
	for _, e := range s.path.branches {
		if s.serverFirst && s.relevance().decides(e.If) && s.readsReplicated(e) {
			s.doubt(fmt.Sprintf("%s (%s) still holds on the client. It reads other replicated state, which can arrive together with the "+
				"value. If that turns the test, the client takes another branch, and any harm is done there.", Test(e), e.If.Span().Brief()))
		}
	}
}

// farFetched ranks a run by what it supposes. A helper that returns at once counts for most: it often means that nothing has changed,
// or that its caller goes on with null.
func (t *Timeline) farFetched() int {
	if len(t.Path) == 0 {
		return 0
	}
	rank := len(t.path.branches)
	for _, e := range t.path.branches {
		onRoute := slices.ContainsFunc(t.experiment.waypoints, func(n *ir.Instr) bool { return n.Func() == e.If.Func() })
		isShown := slices.ContainsFunc(t.Path, func(branch diag.Related) bool { return branch.Span == e.If.Span() })
		if isShown && !onRoute && givesUp(e.To()) {
			rank += mostBranches
		}
	}
	return rank
}

// givesUp reports whether a block does no more than return nothing, or null.
func givesUp(b *ir.Block) bool {
	last := b.Last()
	return last.Is(ir.OpReturn) && (len(last.Args) == 0 || last.Arg(0).Constant() == "nullptr") &&
		!slices.ContainsFunc(b.Instrs, func(n *ir.Instr) bool { return n != last && n.Op != ir.OpConst })
}

// plainCalls returns the nearest callers of a server's write, up to one that gets to its call only past a test that replint cannot
// evaluate. That route may never bring a real change, and the write lacks its mark without it.
func (c *code) plainCalls(f lint.Finding) []*ir.Instr {
	isOpen := func(e ir.Edge) bool {
		return !e.If.Assertion && !e.FindsPointer() && !c.machinesOf.IsDirectTest(e.Cond())
	}
	first := slices.IndexFunc(f.Calls, func(n *ir.Instr) bool { return slices.ContainsFunc(slices.Collect(n.Guards()), isOpen) })
	if first < 0 || !slices.Contains([]string{"push-unmarked", "fastarray-unmarked-item", "fastarray-unmarked-removal"}, f.Rule) {
		return f.Calls
	}
	// The run needs a caller that decides the machine, or that the fix changes.
	isNeeded := func(n *ir.Instr) bool {
		isEdited := func(e diag.Edit) bool {
			follows := func(last *ir.Instr) bool {
				return last.Span().File == e.Span.File && last.Span().To().Line+1 >= e.Span.From().Line
			}
			return e.Span.Start > n.Function().Span().Start && slices.ContainsFunc(n.Func().Instrs, follows)
		}
		return c.machinesOf.Reach(n).Possible&reference.DedicatedServer == 0 || f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, isEdited)
	}
	if slices.ContainsFunc(f.Calls[first:], isNeeded) {
		return f.Calls
	}
	return f.Calls[:first]
}
