package walkthrough

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// verdict claims only what is known: that no rule objects.
func (a *adviser) verdict() string {
	if len(a.repairs) > 0 || slices.ContainsFunc(a.findings, func(f lint.Finding) bool { return f.Severity >= diag.Warning }) {
		return ""
	}
	scope, lead := "the code above", "Nothing that replint checks for"
	if len(a.distant) > 0 {
		scope = "the method's own code or its near helpers"
	}
	if len(a.checks) > 0 {
		lead = "Nothing, unless an \"If\" below applies"
	}
	text := lead + ": no rule warns of " + scope + ". The rules check registration, marks, notifies, ownership and who calls what. " +
		"They do not judge " + strings.Join(a.unjudged(), "; nor ") + "."
	if len(a.findings) > 0 {
		text += " The notes below are not known to be defects: check each before you act on it."
	}
	return text
}

// unjudged names what the account shows and only the game's author can judge.
func (a *adviser) unjudged() names {
	open := names{"whether the game needs what is told above"}
	if len(a.remarks) > 0 {
		open[0] = "whether the differences between machines above are meant"
	}
	if changed := a.changedUnasked(); len(changed) > 0 {
		open.addf("whether a client that gets here should change %s for itself (if not, test for authority first)", changed.list(3, "or"))
	}
	if skipped := a.skippedOnHost(); len(skipped) > 0 {
		open.addf("whether the server or a listen host needs the work of %s (if it does, and does not do it elsewhere, have it do the "+
			"same after the change)", skipped.list(3, "or"))
	}
	var parts names
	for _, d := range a.leftToComponents() {
		if a.isUncarried(d) && !a.isReported(d, "effect-on-server-only") {
			parts.add(effect.Of(a.p).Subject(d.instr).Name)
		}
	}
	if len(parts) > 0 {
		open.addf("whether clients get the change to %s some other way (if they need it and do not, make it in a notify too)", parts.either())
	}
	if len(a.requests()) > 0 {
		open.add("what a cheater gains")
	}
	if len(a.unknowns) > 0 {
		open.add("what is unknown")
	}
	if untold := a.untried &^ a.perhaps; untold != 0 {
		open.add("a call on another machine (" + untold.String() + "), which --on can try")
	}
	return open
}

// changedUnasked names what clients may change in code that the engine runs on the server too, and that asks the server for nothing.
func (a *adviser) changedUnasked() names {
	isShared := func(start *sym.Function) bool {
		hook := a.who.Start(start) // each machine tears its own copy down
		return start.RPC() == nil && hook.Machines&reference.DedicatedServer != 0 && hook.Phase != reference.PhaseTearDown
	}
	s := cmp.Or(a.asOthers, a.survey)
	asks := slices.ContainsFunc(s.all(sends), func(d *deed) bool { return d.rpc().Direction == sym.ToServer })
	if asks || a.plainWay(a.fn, nil, isShared, a.letsClientsIn) == nil {
		return nil
	}
	if s == a.survey {
		return s.clientsChanges(func(d *deed) bool { return !a.isReported(d, "client-write") })
	}
	var changed names
	for _, d := range a.othersDeeds() {
		if d.kind == setsReplicated && d.on&reference.Clients != 0 && !a.isReported(d, "client-write") {
			changed.add(d.name)
		}
	}
	return changed
}
