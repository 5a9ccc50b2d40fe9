package replay

import (
	"errors"
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/reference"
)

// setUps says, by rule, which experiment suits its findings.
var setUps = map[string]func(*experiment, lint.About){
	"push-unmarked":              (*experiment).runOnServer,
	"fastarray-unmarked-item":    (*experiment).runOnServer,
	"fastarray-unmarked-removal": (*experiment).runOnServer,
	"subobject-list-disabled":    (*experiment).runOnServer,
	"onrep-not-idempotent":       (*experiment).deliverNotify,
	"missing-registration":       (*experiment).changeField,
	"dormant-write":              (*experiment).runWhileDormant,
	"not-replicated":             (*experiment).changeOwn,
	"subobject-not-registered":   (*experiment).storeSubobject,
	"client-write":               (*experiment).runOnClient,
	"rpc-wrong-side":             (*experiment).callFromWrongSide,
	"rpc-unowned":                (*experiment).callUnowned,
	"multicast-holds-state":      (*experiment).multicast,
	"missing-super":              (*experiment).changeInherited,
}

// Supports reports whether Finding has an experiment for a rule's findings.
func Supports(rule string) bool { return setUps[rule] != nil }

// Choice says which of the runs that show a finding is wanted.
type Choice uint8

const (
	// FirstRun is the first that a shorter search finds. It is for output that has a run for every finding.
	FirstRun Choice = iota
	// PlainestRun is the one that supposes least, among a few dozen rival paths.
	PlainestRun
)

// Finding returns a run in which the code of a finding leaves the machines in disagreement. If the project's settings
// hide the defect, the run has the setting that exposes it. The error says in plain words why there is no such run.
// Like the analysis, it must be used from one goroutine at a time.
func Finding(p *program.Program, f lint.Finding, choice Choice) (*Timeline, error) {
	setUp := setUps[f.Rule]
	if setUp == nil {
		if rule, err := lint.Find(f.Rule); err == nil && rule.NoModel != "" {
			return nil, fmt.Errorf("the model does not cover %s. %s", f.Rule, excerpt(rule.NoModel, len(rule.NoModel)))
		}
		return nil, fmt.Errorf("the model does not run your own code for this rule, which replint explain %s describes", f.Rule)
	}
	if made := UnsentObject(p, f.Field); made != nil && f.Rule == "missing-registration" {
		return nil, fmt.Errorf("the object that %s is given at %s is never replicated, so clients get null for it, registered or not",
			f.Field.Name, made.Span().Brief())
	}
	if f.Rule == "missing-registration" && f.Field.InProject() && f.Field.Class.IsLocalToEachMachine() {
		return nil, fmt.Errorf("each machine makes its own %s, so nothing of it is sent, registered or not", f.Field.Class.Name)
	}
	if f.Build != nil {
		defer func(was *project.Project) { p.Project = was }(p.Project)
		p.Project = f.Build
	}
	if about, plain := f.About, codeOf(p).plainCalls(f); len(plain) < len(f.Calls) {
		x := &experiment{code: codeOf(p), terms: newTerms(), class: f.Class}
		about.Calls = plain
		if setUp(x, about); x.entry != nil {
			x.premises = append(x.premises, fmt.Sprintf("Something calls %s on the server, and does not mark the change either. "+
				"replint cannot tell which of its callers bring a real change.", x.entry.Func.Function.Symbol()))
			if t, err := x.search(choice); err == nil {
				return t, nil
			}
		}
	}
	for about := f.About; ; about.Calls = about.Calls[:len(about.Calls)/2] {
		x := &experiment{code: codeOf(p), terms: newTerms(), class: f.Class}
		if setUp(x, about); x.entry == nil && len(x.fields) == 0 {
			return nil, ErrNotCovered
		}
		if len(about.Calls) < len(f.Calls) {
			x.premises = append(x.premises, fmt.Sprintf("The callers of %s, which were too involved to run, do nothing about it.",
				x.entry.Func.Function.Symbol()))
		}
		// A whole chain of callers may have no path that a bounded walk can find. Part of it is then the next best.
		if t, err := x.search(choice); !errors.Is(err, errNoPath) || len(about.Calls) == 0 {
			return t, err
		}
	}
}

// UnsentObject returns a write by which the server alone points a property at a new object that nothing sends, or nil.
func UnsentObject(p *program.Program, f *sym.Field) *ir.Instr {
	if !f.InProject() || f.Type().Referent() == nil {
		return nil
	}
	subobjects, complete := setting.Of(p).Subobjects()
	for _, stored := range setting.Of(p).StoredCreations(f) {
		isSent := stored.Class.Is("AActor", "UActorComponent") ||
			slices.ContainsFunc(subobjects, func(sent setting.Subobject) bool { return sent.MayBe(stored.Class) })
		if complete && !isSent && machines.Of(p).MayRun(stored.Write, reference.Servers) != 0 &&
			usage.Of(p).RouteOf(stored.Write).Means == usage.NoMeans {
			return stored.Write
		}
	}
	return nil
}

// ErrNotCovered is the error for a finding that its rule's experiment does not suit.
var ErrNotCovered = errors.New("the model does not cover what this code does")

var errNoPath = errors.New("no feasible path to this line was found")

// search returns a run that ends in disagreement: the first, or for PlainestRun one of the next few if that supposes less.
func (x *experiment) search(choice Choice) (*Timeline, error) {
	const mostRivals, findingsPerBound = 32, 4
	if choice == FirstRun {
		x.sharers = findingsPerBound // or one line that no walk gets to costs more than the whole check
	}
	var best *Timeline
	tried, acted := 0, false
	for p := range x.paths() {
		if tried++; !x.takesEffect(p) {
			continue
		}
		acted = acted || signature(p.effects) != ""
		for _, e := range x.exposures() {
			t, err := x.perform(p, e)
			if err != nil && best == nil {
				return nil, fmt.Errorf("the model cannot run this code: %w", err)
			}
			if err == nil && !t.Agree() && (best == nil || e <= best.exposure && t.farFetched() < best.farFetched()) {
				if best == nil {
					x.spareWalks = mostRivals
				}
				best = t
				break
			}
		}
		if best != nil && (choice == FirstRun || best.farFetched() == 0) {
			break
		}
	}
	switch {
	case best != nil:
		return x.shortest(best).abridged(), nil
	case x.incomplete && !x.sliced:
		x.sliced, x.incomplete = true, false
		return x.search(choice)
	case tried == 0:
		return nil, errNoPath
	case !acted:
		return nil, ErrNotCovered
	case x.incomplete:
		return nil, errors.New("the machines agree on the paths that were tried, and there are too many to try them all")
	}
	return nil, errors.New("on the model, the machines agree on every path through this line")
}

// takesEffect reports whether the write under test changes anything on a path, whose own tests may say that it does not.
func (x *experiment) takesEffect(p *path) bool {
	goal := x.goal()
	if x.kind != runCode || x.sentAs != nil || !goal.Is(ir.OpStore) {
		return true
	}
	return slices.ContainsFunc(p.effects, func(e effect) bool {
		return e.instr == goal && (x.watched == nil || x.watches(e.property)) // a pointer may lead into one of several properties
	})
}

// exposures lists the project's settings, and then the changes to them that could matter.
func (x *experiment) exposures() []exposure {
	all, settings := []exposure{asConfigured}, x.program.Project.Settings
	if x.kind == runCode && !settings.PushModel() {
		all = append(all, pushModelOn)
	}
	if x.kind == changeState && settings.AutoRegistration.On && (!x.program.Project.Engine.Known || !x.watchesLeaks) {
		all = append(all, autoRegistrationOff)
	}
	return all
}

// shortest narrows a run that changes many properties to the first that goes wrong alone, and one with many writes to that of
// the line under test.
func (x *experiment) shortest(t *Timeline) *Timeline {
	const fewWrites = 8
	others := 0
	for _, e := range t.path.effects {
		if e.kind == writes && e.instr != x.goal() {
			others++
		}
	}
	isElsewhere := func(f fault) bool { return f.about.object != t.faults[0].about.object } // it may be the same object, by another pointer
	if (others > fewWrites || others > 0 && slices.ContainsFunc(t.faults, isElsewhere)) && x.kind == runCode {
		narrow := *x
		narrow.alone = true
		narrow.premises = append(slices.Clip(x.premises), fmt.Sprintf("The other writes on this path (%d) are left out.", others))
		if shorter, err := narrow.perform(&narrow.walk(t.path.machine, t.path.choices).path, t.exposure); err == nil && !shorter.Agree() {
			return shorter
		}
	}
	for _, f := range x.fields {
		narrow := *x
		narrow.fields = []*sym.Field{f}
		if shorter, err := narrow.perform(&narrow.walk(t.path.machine, nil).path, t.exposure); err == nil && !shorter.Agree() {
			return shorter
		}
	}
	return t
}

// Annotate adds to each finding the run that shows it, where there is one.
func Annotate(p *program.Program, findings []lint.Finding) {
	for i := range findings {
		if t, err := Finding(p, findings[i], FirstRun); err == nil {
			findings[i].Flows = append(findings[i].Flows, t.Flow(findings[i].Span))
		}
	}
}
