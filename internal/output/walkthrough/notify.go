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
	if clients := recipients(p, class, notify); clients != 0 {
		on &= reference.Servers | clients
	}
	for _, site := range p.Callers(notify).Sites {
		if site.Function() != notify {
			on |= machines.Of(p).Reach(site).Possible & machines.PresenceOf(class)
		}
	}
	return on
}

// notified returns the properties of a notify, also if it overrides one of the engine's.
func notified(fn *sym.Function) []*sym.Field {
	fields := fn.Notified()
	if len(fields) > 0 || !fn.IsNotify() {
		return fields
	}
	for at := range fn.Class.Lineage() {
		for _, field := range at.Fields() {
			if field.NotifyName() == fn.Name {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// recipients returns the clients that receive some property of a notify.
func recipients(p *program.Program, class *sym.Class, notify *sym.Function) (clients reference.Machines) {
	for _, field := range notified(notify) {
		clients |= audienceOf(describe(p, holding{class, field}))
	}
	return clients
}

// origins says when the method runs, if that bears on what is sent. For a notify, it says where its properties change.
func (s *survey) origins() (sentences names) {
	if usage.Of(s.p).OnlyInTeardown(s.fn) {
		sentences.add("It runs only while an object is torn down, so clients may lose that object before any change to it arrives.")
	}
	if s.isCalledOnlyByClients() {
		sentences.add("Each call in sight is made on a client, so it sends nothing, and that client alone runs step 1. " +
			"The rest of what follows needs a call by the server, and none is in sight.")
	}
	if s.isCalledOnlyByServer() {
		sentences.add("Each call in sight is made on the server, where it runs at once and sends nothing.")
	}
	sentences.add(s.controllersParts()...)
	sentences.add(s.ownSpawns()...)
	sentences.add(s.ownerNotes()...)
	for _, field := range notified(s.fn) {
		var writers names
		var seen []*sym.Function
		for _, w := range usage.Of(s.p).Writes(field) {
			if fn := w.Instr.Function(); !usage.Of(s.p).IsForwarded(field, w) && !slices.Contains(seen, fn) && s.who.Reach(w.Instr).Possible&reference.Servers != 0 {
				seen, writers = append(seen, fn), append(writers, fn.Declared().Name+" ("+w.Instr.Span().Brief()+")")
			}
		}
		d := &deed{holding: holding{s.class, field}}
		if to := audienceOf(s.sending(d)); to != 0 && to != reference.Clients {
			sentences.addf("%s is sent to %s, and not to the rest (%s).", field.Name, s.machinesText(to), s.whyWithheld(d))
		}
		switch {
		case goesOnlyToReplays(s.sending(d)):
			sentences.addf("%s goes only to replays (%s), so the engine calls the notify when one is played back, and never in a live game.",
				field.Name, s.sending(d).Condition)
		case audienceOf(s.sending(d)) == 0:
			sentences.addf("%s is never sent (%s), so the engine never calls the notify. What follows is what it would do.", field.Name, s.whyWithheld(d))
		case field.IsAttribute():
			sentences.addf("%s is an attribute, which gameplay effects change.", field.Name)
		case !field.InProject():
		case len(writers) > 0:
			sentences.addf("Code that a server may run changes %s in %s.", field.Name, writers)
		default:
			sentences.addf("replint finds no C++ that changes %s on the server in play. A Blueprint, or code that it cannot follow, may.", field.Name)
		}
	}
	return sentences
}

// controllersParts owns up to the components that are taken for a player controller's by their casts alone.
func (s *survey) controllersParts() (sentences names) {
	classes := []*sym.Class{s.class}
	for _, d := range s.told(setsReplicated, sends) {
		if !slices.Contains(classes, d.holder) {
			classes = append(classes, d.holder)
		}
	}
	for _, class := range classes {
		if cast := checklist.ControllerCast(s.p, class); cast != nil {
			sentences.addf("%s casts its actor to a player controller (%s), so the steps take it for part of one. No other player has that.",
				class.Name, cast.Span().Brief())
		}
	}
	return sentences
}

// doubtOwnNotify asks whether the object of a method that is a notify reaches clients.
func (a *adviser) doubtOwnNotify() {
	if a.steps[0].isNotify() && !a.outcome.Asked {
		a.weigh(checklist.Replicates(a.p, a.class), a.class)
		a.doubtCarrier(a.class)
	}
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
		return varying[field] || slices.ContainsFunc(s.skimmed, func(d *deed) bool { return d.kind == setsReplicated && d.name == field.Name })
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

// adviseOnUnusedNotifies speaks of a property that arrives with no notify, though its class has a method named like one.
func (a *adviser) adviseOnUnusedNotifies() {
	for _, d := range a.told(setsReplicated) {
		if a.receivers(d) == 0 || d.field.NotifyName() != "" || !d.field.InProject() {
			continue
		}
		if namesake := d.holder.Method("OnRep_" + d.name); namesake.HasBody() && !namesake.IsNotify() && !isEmpty(a.p.Body(namesake).Entry()) {
			a.checks.addf("If clients should run %s (%s) when %s arrives, declare that with ReplicatedUsing = %[1]s (%[4]s). It is only "+
				"Replicated, so the engine never calls the method.", namesake.Name, namesake.Span().Brief(), d.name, d.field.Span().Brief())
		}
	}
}
