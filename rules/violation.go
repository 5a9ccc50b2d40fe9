package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/obligation"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
)

// violated returns the obligations that are violated, one for each instruction and field: a call may change several members.
func violated(obligations []*obligation.Obligation) (found []*obligation.Obligation) {
	for _, o := range obligations {
		last := len(found) - 1
		if o.Verdict == diag.Violated && (last < 0 || found[last].Instr != o.Instr || found[last].Field != o.Field) {
			found = append(found, o)
		}
	}
	return found
}

func without[T any](all []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), drop)
}

// severityOf is an error unless the mark may well happen after all, or the write is only a guess.
func severityOf(d obligation.Decision) diag.Severity {
	if d.Certain() {
		return diag.Error
	}
	return diag.Warning
}

const unlessRepeated = "unless they work out the same value when they run this line"

// clientsRepeat is the guess assume.ClientsAgree. A write that builds on the old value would drift instead.
func clientsRepeat(p *lint.Pass, o *obligation.Obligation) bool {
	builds := slices.Contains([]ir.How{ir.Accumulate, ir.Toggle, ir.Add, ir.Remove}, o.How)
	return !builds && o.Escape == nil && machines.Of(p.Program).Mirrored(o.Instr)
}

// causeIn names a cause that lies in the function of an instruction.
func causeIn(n *ir.Instr, parts ...string) string {
	return strings.Join(append(parts, n.Span().File.Path, n.Function().ID()), "\n")
}

// reportViolation records a finding on a write, with the places by which it escapes its mark.
func reportViolation(p *lint.Pass, o *obligation.Obligation, d obligation.Decision, f diag.Finding) {
	var places []diag.Related
	if d.Exit != nil {
		places = append(places, diag.Related{Span: d.Exit.Span(), Message: "this return skips the mark"})
	}
	callers := d.Callers()
	if len(callers) > 0 {
		places = append(places, diag.Related{Span: callers[0].Span(), Message: "this caller does not mark it either"})
	}
	f.Span, f.Related = o.Span(), append(places, f.Related...)
	if o.Kind != diag.ItemMark || o.Item() != nil {
		f.Cause = causeIn(o.Instr, o.Field.Name, o.Owner.String(), o.Item().String())
	}
	switch {
	case d.Hedge == obligation.NullExit:
		f.Message += fmt.Sprintf(" (if a null pointer makes it return at line %d, before the mark)", d.Exit.Span().From().Line)
	case d.Hedge == obligation.SameValue:
		f.Severity = diag.Note
		f.Message += " (if the new item differs on the path that misses the earlier mark)"
	case d.Hedge == obligation.Dropped:
		f.Severity = diag.Note
		f.Message += " (if clients still use the object after it is removed from its list)"
	case d.Exit != nil:
		f.Message += fmt.Sprintf(" (if it returns at line %d, before the mark)", d.Exit.Span().From().Line)
	}
	if d.Builds != 0 {
		f.Message += " (the mark is missing in " + d.Builds.String() + ")"
	}
	if f.Severity > diag.Note {
		lowerIfTold(usage.Of(p.Program).ToldBy(o.Instr), &f)
	}
	p.Report(lint.About{Field: o.Field, Instr: o.Instr, Calls: callers}, f)
}

// lowerIfTold allows for an RPC, which may be nil, by which clients know the value already. Sending it too can start an echo.
func lowerIfTold(rpc *sym.RPC, f *diag.Finding) {
	if rpc == nil {
		return
	}
	f.Severity, f.Message = diag.Warning, f.Message+toldClauses[rpc.Direction]
	if rpc.Direction == sym.Multicast { // whose clients are seen to act on it, while a sender need not have kept the value
		f.Severity = diag.Note
	}
	f.Help = "if clients need the value sent as well, " + f.Help
	if f.Fix != nil {
		f.Fix.Safety = diag.Unsafe
		f.Fix.Title += "; the mark may be left out on purpose, so check what clients do when the value comes back"
	}
}

var toldClauses = map[sym.Direction]string{
	sym.Multicast: "; the multicast tells them of the change, which may be all that they need",
	sym.ToServer:  "; the owner sent the value, and no other client is seen to read it",
}
