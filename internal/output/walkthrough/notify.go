package walkthrough

import (
	"maps"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/reference"
)

// notifiedOn narrows the machines that run a notify to those which receive its properties, or call it. If no client receives
// them, the account is of what it would do.
func notifiedOn(p *program.Program, class *sym.Class, notify *sym.Function, on reference.Machines) reference.Machines {
	var clients reference.Machines
	for _, field := range notify.Notified() {
		clients |= audienceOf(describe(p, holding{class, field}))
	}
	if clients != 0 {
		on &= reference.Servers | clients
	}
	for _, site := range p.Callers(notify).Sites {
		if reach := machines.Of(p).Reach(site); !site.Function().IsNotify() {
			on |= reach.Proven | reach.Possible&reference.Servers
		}
	}
	return on
}

// origins says, for a notify, where its properties change and whether they are sent.
func (s *survey) origins() (sentences names) {
	for _, field := range s.fn.Notified() {
		var writers names
		var seen []*sym.Function
		for _, w := range usage.Of(s.p).Writes(field) {
			if fn := w.Instr.Function(); !fn.Generated() && !slices.Contains(seen, fn) && s.who.Reach(w.Instr).Possible&reference.Servers != 0 {
				seen, writers = append(seen, fn), append(writers, fn.Declared().Name+" ("+where(w.Instr.Span())+")")
			}
		}
		d := &deed{holding: holding{s.class, field}}
		if to := audienceOf(s.sending(d)); to != 0 && to != reference.Clients {
			sentences.addf("%s is sent only to %s (%s).", field.Name, s.machinesText(to), s.whyWithheld(d))
		}
		switch {
		case audienceOf(s.sending(d)) == 0:
			sentences.addf("%s is never sent (%s), so the engine never calls the notify. What follows is what it would do.", field.Name, s.whyWithheld(d))
		case field.IsAttribute():
			sentences.addf("%s is an attribute, which gameplay effects change.", field.Name)
		case len(writers) > 0:
			sentences.addf("The server can change %s in %s.", field.Name, writers)
		case field.InProject():
			sentences.addf("No C++ in sight changes %s on the server in play. Unless a Blueprint or unseen code does, the notify does not run.", field.Name)
		}
	}
	return sentences
}

// checkOwnNotify asks of a method that is a notify what checkHost asks of those that a method leads to.
func (a *adviser) checkOwnNotify() {
	first := a.steps[0]
	if !first.isNotify() || a.outcome.Asked {
		return
	}
	a.weigh(checklist.Replicates(a.p, a.class), a.class)
	a.doubtCarrier(a.class)
	shows := slices.ContainsFunc(first.deeds, a.mayShow)
	uncalled := len(a.p.Callers(a.fn).Sites) == 0 && !slices.ContainsFunc(a.fn.Notified(), (*sym.Field).IsAttribute)
	if shows && uncalled && a.standIn() == nil && a.present&reference.ListenHost != 0 && !a.reports("onrep-skipped-on-host") {
		a.unknowns.addf("Whether a listen host's player gets the same by another route. No C++ calls %s, so the host does not run it: "+
			"compare it with the code that changes the property, and call it there if something is missing.", first.name)
	}
}

// standIn returns a function that changes the property of the method, if that is a notify, and leads to all the calls that it shows.
func (s *survey) standIn() *sym.Function {
	shown := slices.DeleteFunc(slices.Clone(s.steps[0].deeds), func(d *deed) bool { return !s.mayShow(d) })
	for _, field := range s.fn.Notified() {
		for _, w := range usage.Of(s.p).Writes(field) {
			misses := func(d *deed) bool {
				same := func(n *ir.Instr) bool { return n == d.instr || n.Op == ir.OpCall && n.Called() == d.name }
				return !s.p.May(same, program.Targets)(w.Instr.Function())
			}
			if len(shown) > 0 && s.who.Reach(w.Instr).Possible&reference.ListenHost != 0 && !slices.ContainsFunc(shown, misses) {
				return w.Instr.Function()
			}
		}
	}
	return nil
}

// constantsSent returns the values of the properties that have a notify to themselves, and that the steps give nothing but constants.
func (s *survey) constantsSent() map[*sym.Field][]*ir.Instr {
	values, varying := map[*sym.Field][]*ir.Instr{}, map[*sym.Field]bool{}
	for _, d := range s.all(setsReplicated) {
		if d.constant() == "" || d.frame.step.trigger == byNotify {
			varying[d.field] = true
		} else if st := d.leadsTo; st != nil && st.trigger == byNotify && len(st.fields) == 1 {
			values[d.field] = append(values[d.field], d.frame.argument(d.instr.Stored()))
		}
	}
	maps.DeleteFunc(values, func(field *sym.Field, _ []*ir.Instr) bool {
		return varying[field] || slices.Contains(s.remote, "a change to "+field.Name)
	})
	return values
}

// arrivalRulesOut reports whether a test in a notify has the other outcome for each value that the method sends.
func (s *survey) arrivalRulesOut(f *frame, e ir.Edge) bool {
	if f.step.trigger != byNotify {
		return false
	}
	for at := f; at.call != nil; at = at.caller {
		if !at.call.Receiver().IsThis() {
			return false
		}
	}
	for field, values := range s.values {
		allows := func(value *ir.Instr) bool {
			return !ir.Given(func(v *ir.Instr) *ir.Instr {
				if v.Is(ir.OpLoad) && v.Path.LastField() == field && v.Path.Parent.IsThis() {
					return value
				}
				return nil
			}).RulesOut(e)
		}
		if slices.Contains(f.step.fields, field.Name) && !slices.ContainsFunc(values, allows) {
			return true
		}
	}
	return false
}
