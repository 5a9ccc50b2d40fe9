package walkthrough

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/obligation"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/model/replay"
)

// confirming names the rules that judge a kind of fault with the whole project in view.
var confirming = map[replay.FaultKind][]string{
	replay.Structural: {"missing-registration", "rpc-unowned", "rpc-wrong-side"}, replay.Unflushed: {"dormant-write"},
	replay.Unmarked:      {"push-unmarked", "fastarray-unmarked-item", "fastarray-unmarked-removal"},
	replay.ClientsChange: {"client-write"}, replay.StrayCall: {"rpc-wrong-side", "rpc-unowned"}, replay.Repeated: {"onrep-not-idempotent"},
}

func (a *adviser) warns(rules ...string) bool {
	return slices.ContainsFunc(a.findings, func(f lint.Finding) bool { return f.Severity >= diag.Warning && slices.Contains(rules, f.Rule) })
}

// weighRuns keeps the faults that still stand once the method's callers are taken in, which a run leaves out.
func (a *adviser) weighRuns() {
	a.runs, a.wrong = replay.Sift(a.outcome.Runs, a.stands)
	for _, t := range a.runs {
		for _, f := range t.Faults() {
			if !a.isWarnedOf(f) {
				a.repairs.add(f.Advice())
				a.repairedCalls.add(f.Call())
			}
		}
	}
	if t := a.outcome.Latent; t != nil {
		a.runs, _ = replay.Sift([]*replay.Timeline{t}, a.isWarnedOf)
	}
}

// gravest returns the severity of the gravest finding that confirms a fault, if any does.
func (a *adviser) gravest(f replay.Fault) (severity diag.Severity, confirmed bool) {
	i := slices.IndexFunc(a.findings, func(found lint.Finding) bool {
		return slices.Contains(confirming[f.Kind()], found.Rule) && f.Concerns(found)
	})
	if i < 0 {
		return severity, false
	}
	return a.findings[i].Severity, true
}

func (a *adviser) isWarnedOf(f replay.Fault) bool {
	severity, confirmed := a.gravest(f)
	return confirmed && severity >= diag.Warning
}

// stands reports whether a fault is a defect. If not, it notes why it is set aside.
func (a *adviser) stands(f replay.Fault) bool {
	switch _, confirmed := a.gravest(f); {
	case a.outcome.Asked || a.isWarnedOf(f):
		return true
	case confirmed && f.Name() != "":
		return false
	case f.Kind() == replay.Structural:
		isNear := slices.ContainsFunc(a.told(setsReplicated), func(d *deed) bool { return d.name == f.Name() })
		if !isNear && slices.Contains(a.leftOut(setsReplicated), f.Name()) {
			a.setApart(f)
		}
		// Only a rule can tell whether clients need an object that they lack.
		return isNear || f.Name() == "" && (f.Call() != "" || a.warns("never-networked", "not-replicated"))
	}
	switch f.Kind() {
	case replay.Unmarked, replay.Unflushed:
		a.excuseLapse(f)
	case replay.Unexplained:
		a.unknowns.addf("Whether %s ends up the same everywhere. On some path of the model it does not, for no cause that replint can name.", f.Name())
	default: // the account tells of a stray call or a client's change, and only the rule can tell whether a notify would repeat itself in the game
	}
	return false
}

// setApart speaks of a property that never arrives, and that only code which is not told changes.
func (a *adviser) setApart(f replay.Fault) {
	i := slices.IndexFunc(a.reported, func(found lint.Finding) bool {
		return found.Severity >= diag.Warning && slices.Contains(confirming[f.Kind()], found.Rule) && f.Concerns(found)
	})
	if i >= 0 {
		a.keepDistant(a.reported[i])
	} else if !slices.Contains(a.setAside, f.Name()) {
		a.unknowns.addf("Whether clients need %s, which code that is only summed up may change. %s", f.Name(), f.Advice())
	}
	a.setAside.add(f.Name())
}

func (a *adviser) keepDistant(f lint.Finding) {
	if !slices.ContainsFunc(a.distant, func(other lint.Finding) bool { return diag.Compare(f.Finding, other.Finding) == 0 }) {
		a.distant = append(a.distant, f)
	}
}

func (a *adviser) excuseLapse(f replay.Fault) {
	wanted := "marked"
	if f.Kind() == replay.Unflushed {
		wanted = "flushed"
	}
	switch decision := a.weakest(f); decision.Verdict {
	case diag.Violated:
		a.remarks.addf("On some path a change to %s is not %s here. Clients get it only once something else has it %[2]s.", f.Name(), wanted)
	case diag.Unknown:
		a.unknowns.addf("Whether each change to %s is %s. The model does not see it done, and the analysis of the callers cannot tell.", f.Name(), wanted)
	default:
		a.mended.addf("The model, which runs no caller, does not see %s %s on every path. The analysis of the whole project finds no defect "+
			"in that (%s: %s).",
			f.Name(), wanted, decision.Verdict, decision.Reason)
	}
}

// weakest returns the worst verdict on the marks or the flushes that a fault lacks, for the writes that the method gets to.
func (a *adviser) weakest(f replay.Fault) obligation.Decision {
	all := slices.Concat(obligation.Of(a.p).PushMarks(), obligation.Of(a.p).FastArrayMarks())
	if f.Kind() == replay.Unflushed {
		all = slices.Clone(obligation.Of(a.p).Flushes())
	}
	own := slices.DeleteFunc(all, func(o *obligation.Obligation) bool { return o.Field != f.Field() || a.reached[o.Instr] == 0 })
	if len(own) == 0 {
		return obligation.Decision{Verdict: diag.Unknown}
	}
	return slices.MaxFunc(own, func(x, y *obligation.Obligation) int { return int(x.Verdict) - int(y.Verdict) }).Decision
}

// summary says what came of the runs, or is empty if they had no value to follow.
func (a *adviser) summary() (sentences names) {
	if a.wrong+len(a.outcome.Changed) == 0 {
		return nil
	}
	result := "none shows a certain defect"
	if len(a.runs) == 0 && slices.ContainsFunc(a.findings, func(f lint.Finding) bool { return f.Severity >= diag.Warning }) {
		result = "none shows a certain defect, but these runs do not try what the findings below describe"
	} else if a.wrong > 0 {
		result = fmt.Sprintf("something goes wrong on %d", a.wrong)
	}
	sentences.addf("Paths with distinct effects: %d. Under the project's settings, %s.", len(a.outcome.Runs), result)
	sentences.add(a.mended...)
	return sentences
}
