package obligation

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/assume"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// Reconsider returns what the decisions on some obligations would be if they had another need.
func (a *Analysis) Reconsider(obligations []*Obligation, need Need) []Decision {
	copies := make([]*Obligation, len(obligations))
	for i, o := range obligations {
		copied := *o
		copied.goal.need, copies[i] = need, &copied
	}
	a.decide(copies)
	decisions := make([]Decision, len(copies))
	for i, o := range copies {
		decisions[i] = o.Decision
	}
	return decisions
}

// decide gives obligations their verdicts. Those with one goal in one function are explored together.
func (a *Analysis) decide(obligations []*Obligation) {
	obligations = a.inFocus(obligations)
	groups := map[surveyKey][]access.Write{}
	keyOf := func(o *Obligation) surveyKey { return surveyKey{o.Instr.Block.Entry(), o.goal} }
	for _, o := range obligations {
		groups[keyOf(o)] = append(groups[keyOf(o)], o.Write)
	}
	outcomes := dataflow.Memo(func(key surveyKey) map[*ir.Instr]dataflow.Outcome {
		return a.explore(key.entry, key.goal, a.changesOf(groups[key], key.goal))
	})
	for _, o := range obligations {
		if o.Decision = a.conclude(o, outcomes(keyOf(o))[o.Instr]); o.Escape != nil {
			o.Decision = a.concludeEscape(o)
		}
	}
}

// inFocus leaves undecided the obligations in functions that nobody has asked about.
func (a *Analysis) inFocus(obligations []*Obligation) (wanted []*Obligation) {
	for _, o := range obligations {
		if a.p.WantsAt(o.Instr) {
			wanted = append(wanted, o)
		} else {
			o.Decision = unknown("it is out of focus")
		}
	}
	return wanted
}

func (a *Analysis) conclude(o *Obligation, local dataflow.Outcome) Decision {
	done := o.goal.need.done()
	switch {
	case a.machines.Passes(o.Instr)&reference.Servers == 0:
		return proven(clientsOnly.because)
	case !local.Escapes():
		return proven(done + " on every path on which a server changes it")
	case a.forgetsDestroyed(o):
		return proven("the actor that it points to has been destroyed, which empties a weak pointer on clients too")
	}
	e := a.above(o.Instr, exposureKey{goal: o.goal, results: local.Results, flags: local.Flags, resizes: resizes(o.Write)})
	if !e.exposed && e.because == "" { // it is called only from itself
		e = exposed
	}
	switch excuse := local.Excuse.Or(e.excuse); {
	case !e.exposed:
		return proven(e.because)
	case excuse.Level == dataflow.Assumed:
		return assumed(excuse.Guess)
	case excuse.Level == dataflow.Unknown:
		return unknown("whether it is " + done + " is unknown: " + excuse.Why)
	case a.targetIsUncertain(o.Instr):
		return unknown("it is changed through a pointer that a lambda or a callee may aim at another object")
	case o.goal.need == PropertyMark && a.tickMarks(o.Field) == marksRegularly:
		return assumed(assume.TickRuns)
	case o.goal.need == PropertyMark && a.tickMarks(o.Field) == mayMark:
		return assumed(assume.TickNotices)
	default:
		d := Decision{Verdict: diag.Violated, Reason: "a server can change it without its being " + done, Guess: o.Store().Guess}
		d.Hedge = map[dataflow.Excuse]Hedge{calleeMay: CalleeMay, loopSkipped: LoopSkipped, objectDropped: Dropped}[excuse]
		d.Exit, d.callers = a.earlyExit(o, local.Exit), e.callers
		if local.Builds != reference.ServerBuilds && buildsOf(o.Instr)&^local.Builds != 0 {
			d.Builds = local.Builds
		}
		if d.Hedge == Unhedged {
			d.Hedge = a.hedgeOf(o, d.Exit)
		}
		return d
	}
}

// targetIsUncertain reports whether a store goes through a local pointer that is storage and is given several targets. Which
// of them it has at the store is not followed.
func (a *Analysis) targetIsUncertain(n *ir.Instr) bool {
	p := n.Path
	for p.RootValue().Receiver() != nil { // a getter's result
		p = p.RootValue().Receiver()
	}
	return n.Op == ir.OpStore && p.RootIs(ir.Variable) && len(a.p.Resolve(p)) > 1
}

// hedgeOf recognises the paths past a mark of which the code itself suggests that they are not taken, or change nothing.
func (a *Analysis) hedgeOf(o *Obligation, exit *ir.Instr) Hedge {
	if exit != nil {
		for guard := range exit.Guards() {
			if !guard.Holds && isPointerTest(guard) {
				return NullExit
			}
			break
		}
	}
	readsOld := func(v *ir.Instr) bool {
		return v.Op == ir.OpLoad && v.ID < o.Instr.ID && a.p.Place(v.Path).StoredIn(o.Path)
	}
	for _, mark := range a.surveys(surveyKey{o.Instr.Block.Entry(), o.goal}).tries {
		if o.How != ir.Assign || o.Path != o.Item() || mark.ID > o.Instr.ID {
			break
		}
		for guard := range mark.Guards() {
			if guard.Cond().DependsOn(readsOld) {
				return SameValue
			}
		}
	}
	return Unhedged
}

func isPointerTest(edge ir.Edge) bool {
	return edge.If.Type().IsPointer() || edge.Cond().Type().IsPointer()
}

// buildsOf returns the builds that can be a server and hold an instruction.
func buildsOf(n *ir.Instr) reference.Builds {
	builds := reference.ServerBuilds
	for guard := range n.Guards() {
		if cond := guard.Cond(); cond.Builds != 0 && guard.Holds {
			builds &= cond.Builds
		} else {
			builds &^= cond.Builds
		}
	}
	return builds
}

// earlyExit returns a return statement if it stands between a write and something that would have met its goal.
func (a *Analysis) earlyExit(o *Obligation, exit *ir.Instr) *ir.Instr {
	if !exit.Is(ir.OpReturn) || exit.Site == ir.NoSite || exit.ID < o.Instr.ID {
		return nil
	}
	if tries := a.surveys(surveyKey{o.Instr.Block.Entry(), o.goal}).tries; len(tries) == 0 || tries[len(tries)-1].ID < exit.ID {
		return nil
	}
	return exit
}

// concludeEscape adjusts the decision that an escape would get as a write. What is done with the address is out of sight.
func (a *Analysis) concludeEscape(o *Obligation) Decision {
	d, n := o.Decision, o.Instr
	unneeded := slices.Contains([]string{clientsOnly.because, notSentMore.because}, d.Reason)
	met := d.Verdict <= diag.Assumed
	switch kind := o.Escape.Kind; {
	case unneeded, met && slices.Contains([]access.EscapeKind{access.Returned, access.Called, access.Streamed}, kind):
		return d
	case kind == access.Kept && a.handleMarks(o):
		return proven("the handle that refers to it marks it when it goes out of scope")
	case kind == access.Kept:
		return unknown("its address is kept, so it can be changed from anywhere")
	case kind == access.Returned:
		return a.concludeHandOut(o)
	case kind == access.Streamed:
		return unknown("it is given to an archive, which writes it when loading")
	case met:
		return assumed(assume.AddressNotKept)
	case kind == access.Called:
		return unknown(n.Called() + ", whose body is out of sight, may change it")
	}
	return unknown("it is lent to " + n.Called() + ", whose body is out of sight")
}

func (a *Analysis) concludeHandOut(o *Obligation) Decision {
	fn := o.Instr.Function()
	callers, t := a.p.Callers(fn), o.Field.Type()
	isNumber := t.IsInteger() || t.Name == "float"
	switch inSight := t.Class != nil || t.IsContainer() || t.IsPointer() || isNumber; {
	case callers.Hidden:
		return unknown("it is handed out for writing, and some callers of " + fn.Symbol() + " are out of sight")
	case len(callers.Sites) > 0:
		return proven("what the callers of " + fn.Symbol() + " write is judged there")
	case fn.Reflection().Has("BlueprintCallable", "BlueprintPure") && fn.Result().Ref:
		return assumed(assume.BlueprintGetsCopy)
	case o.Kind == diag.PushMark && o.Verdict == diag.Violated && inSight &&
		len(a.surveys(surveyKey{o.Instr.Block.Entry(), o.goal}).tries) == 0:
		o.Guess, o.Reason = assume.HandedOutIsWritten, "it is handed out for writing without being marked"
		return o.Decision
	}
	return unknown("it is handed out for writing to code that is out of sight")
}

// escaping returns the obligation of an escape, before it is decided.
func escaping(kind diag.ObligationKind, e access.Escape, g goal) *Obligation {
	return &Obligation{Kind: kind, Field: g.field, Owner: g.owner,
		Write: access.Write{Instr: e.Instr, Path: e.Path, How: ir.Modify}, Escape: &e, goal: g}
}
