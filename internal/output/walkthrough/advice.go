package walkthrough

import (
	"cmp"
	"maps"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/reference"
)

// adviser draws the conclusions from a survey, the runs and the findings.
type adviser struct {
	*survey
	asOthers                   *survey // of the machines that nothing shows to run the method, or not to; nil if there are none
	outcome                    *replay.Outcome
	findings                   []lint.Finding
	repairs, remarks, unknowns names
	checks                     names
	reported                   []lint.Finding     // in the whole project
	repairedCalls              names              // the RPCs that repairs speak of
	runs                       []*replay.Timeline // one for each fault that stands
	wrong                      int                // how many paths have such a fault
	distant                    []lint.Finding
	owners                     []*sym.Class // whose ownership has been weighed
	parts                      names        // the components and subobjects whose actors are out of sight
	// What is set aside: sentences on lapses that callers mend, and the members of other faults.
	mended, setAside names
}

// onClients holds the rules whose findings are about a client's running a line.
var onClients = []string{"client-write", "client-spawn", "rpc-wrong-side", "duplicated-effect"}

// findings returns those with a place in the code that was followed, or about what it changes, the gravest first.
func (s *survey) findings(all []lint.Finding) []lint.Finding {
	spans := map[*source.File][]source.Span{}
	for n := range s.reached {
		spans[n.Span().File] = append(spans[n.Span().File], n.Span())
	}
	passed := func(at source.Span) bool {
		return slices.ContainsFunc(spans[at.File], func(span source.Span) bool { return span == at || span.Start <= at.Start && at.Start < span.End })
	}
	crossing := s.told(setsReplicated, sends)
	bears := func(f lint.Finding) bool {
		related := f.Severity >= diag.Warning && slices.ContainsFunc(f.Related, func(r diag.Related) bool { return passed(r.Span) })
		switch {
		case s.keepsFromRunning(f):
			return true
		case f.Instr != nil && slices.Contains(onClients, f.Rule):
			return s.reached[f.Instr]&reference.Clients != 0 || f.Function == s.fn || related
		case f.Rule == "rpc-unvalidated": // the line may also serve another RPC than the one at fault
			return passed(f.Span) && slices.ContainsFunc(s.steps, func(st *step) bool { return st.runs(startOf(f)) })
		case f.Instr != nil:
			return s.reached[f.Instr] != 0 || related
		case f.Rule == "push-model-off":
			return false
		case f.Function != nil:
			return related || passed(f.Span) || slices.ContainsFunc(s.steps, func(st *step) bool { return st.runs(f.Function) })
		}
		return related || slices.ContainsFunc(crossing, func(d *deed) bool { return d.isSubjectOf(f) })
	}
	found := slices.DeleteFunc(slices.Clone(all), func(f lint.Finding) bool { return f.Rule == diag.Unverified || !bears(f) })
	slices.SortStableFunc(found, func(a, b lint.Finding) int { return int(b.Severity) - int(a.Severity) })
	return found
}

// startOf returns the function in which the calls of a finding begin.
func startOf(f lint.Finding) *sym.Function {
	if len(f.Calls) > 0 {
		return f.Calls[len(f.Calls)-1].Function()
	}
	return f.Function
}

// keepsFromRunning reports whether a finding is about how the method comes to run: a call of its RPC, or its notify's property.
func (s *survey) keepsFromRunning(f lint.Finding) bool {
	if rpc := s.fn.RPC(); rpc != nil {
		called := f.Instr.RPC()
		if f.Rule == "rpc-implementation-called" {
			called = f.Instr.Callee().RPC()
		}
		return called != nil && called.Declaration == rpc.Declaration
	}
	return slices.Contains(s.fn.Notified(), f.Field) && (f.Severity >= diag.Warning || f.Rule == "onrep-skipped-on-host")
}

func (st *step) runs(fn *sym.Function) bool {
	return st.root.entry.Func.Function.Declared() == fn.Declared()
}

// isSubjectOf reports whether a finding on a declaration is about the deed's property, or else about its class.
func (d *deed) isSubjectOf(f lint.Finding) bool {
	if f.Field != nil {
		return f.Field == d.field
	}
	return f.Class != nil && f.Class == d.holder && slices.Contains([]string{"never-networked", "not-replicated", "missing-super"}, f.Rule)
}

// isReported reports whether a finding on a deed's line, or on a call that leads to it, speaks for it.
func (a *adviser) isReported(d *deed, rules ...string) bool {
	return slices.ContainsFunc(a.findings, func(f lint.Finding) bool {
		return slices.Contains(rules, f.Rule) && (f.Instr == d.instr || f.Field != nil && f.Field == d.field)
	})
}

func (a *adviser) reports(rules ...string) bool {
	return slices.ContainsFunc(a.findings, func(f lint.Finding) bool { return slices.Contains(rules, f.Rule) })
}

func (a *adviser) advise() {
	a.weighRuns()
	a.remark()
	a.adviseOnUnusedNotifies()
	a.adviseOnClientsCall()
	a.adviseOnRequests()
	a.adviseOnLostValues()
	a.adviseOnServersEffects()
	a.doubtOwnNotify()
	a.doubt()
	a.setApartDistant()
}

// setApartDistant keeps the findings at the far end of a chain of calls, or on a write of a notify's property, from passing for the method's own.
func (a *adviser) setApartDistant() {
	nearest, told := map[*sym.Function]int{}, map[*sym.Function]bool{}
	for _, f := range slices.Concat(slices.Collect(maps.Values(a.frames)), a.roots()) {
		told[f.entry.Func.Function] = told[f.entry.Func.Function] || f.told != 0
		distance := f.distance()
		if f.step.via != "" {
			distance += farthestAdvised
		}
		if known, seen := nearest[f.entry.Func.Function]; !seen || distance < known {
			nearest[f.entry.Func.Function] = distance
		}
	}
	a.findings = slices.DeleteFunc(a.findings, func(f lint.Finding) bool {
		shown := slices.ContainsFunc(a.runs, func(t *replay.Timeline) bool {
			return slices.ContainsFunc(t.Faults(), func(fault replay.Fault) bool { return fault.Concerns(f) })
		})
		isTold, followed := told[f.Function]
		aside := f.Severity < diag.Warning && followed && !isTold
		distant := aside || nearest[f.Function] > farthestAdvised && !shown
		if a.keepsFromRunning(f) {
			isElsewhere := f.Instr != nil && a.reached[f.Instr] == 0
			distant = a.fn.IsNotify() && f.Severity >= diag.Warning && isElsewhere
		}
		if distant && f.Severity >= diag.Warning {
			a.keepDistant(f)
		}
		return distant
	})
	slices.SortStableFunc(a.findings, func(x, y lint.Finding) int {
		return cmp.Or(int(y.Severity)-int(x.Severity), nearest[x.Function]-nearest[y.Function])
	})
}

func (s *survey) roots() (roots []*frame) {
	for _, st := range s.steps {
		roots = append(roots, st.root)
	}
	return roots
}

// adviseOnLostValues speaks of a value that a client's start overwrites, and of one that a lost RPC leaves inverted.
func (a *adviser) adviseOnLostValues() {
	var lost, places names
	for _, d := range a.told(setsReplicated, setsMember) {
		if st := d.frame.step; st.rpc != nil && st.crosses && !st.rpc.Reliable && flips(d.instr) {
			a.checks.addf("If %s must keep in step with the sender, make %s reliable, or have it pass the new value. It flips that (%s), so one "+
				"lost call leaves it inverted.", d.name, st.name, d.instr.Span().Brief())
		}
		if d.kind != setsReplicated || a.receivers(d)&reference.OtherClient == 0 || a.isReported(d, "client-write") {
			continue
		}
		n := a.startingWrite(d)
		changesLater := func(w access.Write) bool {
			return w.Instr.Function() != n.Function() && a.who.Reach(w.Instr).Possible&reference.Servers != 0
		}
		if n != nil && slices.ContainsFunc(usage.Of(a.p).Writes(d.field), changesLater) {
			lost.add(d.name)
			places.add(n.Span().Brief())
		}
	}
	if len(lost) > 0 {
		a.checks.addf("If a player who arrives after %s has changed should keep the server's value, have BeginPlay assign it (at %s) "+
			"only with authority. A client runs BeginPlay after the first values have arrived.", lost.either(), places)
	}
}

// adviseOnServersEffects keeps a rule's silence from clearing an effect that the steps give to no client.
func (a *adviser) adviseOnServersEffects() {
	var effects, last names
	for _, d := range a.told() {
		switch {
		case !a.isServersEffect(d) || a.isReported(d, "effect-on-server-only"):
		case effect.Of(a.p).DestructionCanFollow(d.instr):
			last.addf("%s (%s)", d.name, d.instr.Span().Brief())
		default:
			effects.addf("%s (%s)", d.name, d.instr.Span().Brief())
		}
	}
	if len(last) > 0 {
		a.checks.addf("If remote players should see or hear %s, and no other code gives them that, run it from a multicast. "+
			"In these steps only the server runs it. %s.", last.list(3, "or"), effect.BeforeDestruction)
	}
	if len(effects) > 0 {
		a.checks.addf("If remote players should see or hear %s, and no other code gives them that, run it from a multicast or a notify. "+
			"In these steps only the server runs it.", effects.list(3, "or"))
	}
}

// flips reports whether an instruction stores the opposite of what a place holds.
func flips(n *ir.Instr) bool {
	v := n.Stored()
	return n.Is(ir.OpStore) && v.Is(ir.OpUnary) && v.Operator == ir.Not && v.Arg(0).Source() == n.Path
}
