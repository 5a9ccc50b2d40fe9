package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lifecycle"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
)

// reportUnlikeSibling warns of the writes that leave out a notify which another write calls, and reports whether there are any.
func reportUnlikeSibling(p *lint.Pass, host *hostWrites, field *sym.Field, effects []program.Reached) (found bool) {
	notify, writes := field.Notify(), access.Of(p.Program).WritesTo(field)
	sibling := host.callAfterWrite(notify, writes)
	if sibling == nil {
		return false
	}
	seen, underCall := oncePerFunction{}, host.runsUnder(notify)
	for _, w := range writes {
		if underCall(w.Instr.Function()) || !host.isDuringPlay(w) || host.seenToSetUp(w.Instr.Function()) {
			continue
		}
		if missed := host.firstMissed(field, w, effects); missed != nil && seen.first(w.Instr, field.Name) {
			found = true
			p.Report(lint.About{Field: field, Instr: w.Instr}, diag.Finding{
				Severity: diag.Warning, Subject: field.Name, Fix: callNotify(notify, w),
				Message: fmt.Sprintf("%s calls %s after changing %s, but this write does not, ",
					sibling.Function().Name, notify.Name, field.Name) +
					"so a listen-server host misses what the other players see",
				Help: "call " + notify.Name + " after this write too",
				Related: []diag.Related{
					{Span: missed.Span(), Message: "only clients do this"},
					{Span: sibling.Span(), Message: "another write calls the notify"},
				},
			})
		}
	}
	return found
}

// callAfterWrite returns a call of a notify that the host can make after one of some writes, in the same function, or nil.
func (h *hostWrites) callAfterWrite(notify *sym.Function, writes []access.Write) *ir.Instr {
	for _, w := range writes {
		for _, call := range w.Instr.Func().Naming(notify.Name) {
			if call.Op == ir.OpCall && call.ID > w.Instr.ID && !h.isKeptOut(call) {
				return call
			}
		}
	}
	return nil
}

// runsUnder returns a summary: whether a function calls a notify, or runs on behalf of one that does, at any depth.
func (h *hostWrites) runsUnder(notify *sym.Function) func(*sym.Function) bool {
	var solver *dataflow.Solver[*sym.Function, bool]
	solver = dataflow.NewSolver(func(fn *sym.Function) bool {
		sites := h.p.Callers(fn).Sites
		if rpc := fn.RPC(); rpc != nil {
			sites = slices.Concat(sites, h.p.Senders(rpc))
		}
		return h.p.FunctionMentions(fn, notify.Name) || slices.ContainsFunc(sites, func(site *ir.Instr) bool {
			return site.Op == ir.OpCall && solver.Get(site.Function())
		})
	})
	return solver.Get
}

// isNoticed reports whether an instruction shows a player something, or raises an event that is known to have a listener.
func (h *hostWrites) isNoticed(n *ir.Instr) bool {
	if event := program.Invoked(n); event.InProject() {
		return len(h.p.Delegate(event).Closures)+len(h.p.Handed(event)) > 0
	}
	return effect.Of(h.p).At(n).Has(effect.Presentation | effect.Interface | effect.Event)
}

func (h *hostWrites) isOnWidget(n *ir.Instr) bool {
	return n.Call != nil && n.Call.Class.Is("UUserWidget") || effect.Of(h.p).At(n).Has(effect.Interface)
}

// firstMissed returns an effect of a notify that a player sees or hears, and that nothing around a write has, or nil.
func (h *hostWrites) firstMissed(field *sym.Field, w access.Write, effects []program.Reached) *ir.Instr {
	life := lifecycle.Of(h.p)
	for i, reached := range effects {
		if !h.isNoticed(reached.Instr) || h.firstVisible(effects[i:i+1], field, assignedTo(field, w)) == nil {
			continue
		}
		if slices.ContainsFunc(append(reached.Calls(), reached.Instr), func(n *ir.Instr) bool { return isForSomeValues(n, field) }) {
			continue
		}
		fn, standsIn := w.Instr.Function(), life.StandsIn(field.Notify(), effects[i:i+1])
		mayStandIn := life.MayDo(standsIn)
		// A widget is the sender's own. What shows in the world, the host would still miss when another player sends the RPC.
		if h.isOnWidget(reached.Instr) && h.sendersDo(fn, standsIn, mayStandIn) {
			continue
		}
		if !h.isCovered(fn, mayStandIn) {
			return reached.Instr
		}
	}
	return nil
}

// isForSomeValues reports whether an instruction stands behind a comparison of a property, which a given write may not pass.
// A test for true or for null is left to firstVisible.
func isForSomeValues(n *ir.Instr, field *sym.Field) bool {
	isValue := func(v *ir.Instr) bool { return v.Op == ir.OpParam || v.NamesField(field) }
	for guard := range n.Guards() {
		if guard.Cond().Operator != 0 && guard.Cond().DependsOn(isValue) {
			return true
		}
	}
	return false
}
