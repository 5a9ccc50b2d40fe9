package rules

import (
	"fmt"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "subobject-not-registered", Category: lint.Setup, Severity: diag.Warning,
		Summary: "A new object is stored in a replicated property, but is never replicated itself",
		Details: `A replicated pointer sends only a reference. An object made with NewObject exists on clients only if an
actor or component passes it to AddReplicatedSubObject, or to ReplicateSubobject in a ReplicateSubobjects override.
Otherwise the pointer is null on every client.

It is a note when the project replicates objects whose class cannot be told, when only the server reads the property, and in
a plugin on its own, whose host may register the object. So is an actor that sends no subobjects, but keeps one that another
actor sends: a client has it only while that other actor is relevant and still sends it.`,
		Silent: []string{
			"The holder, or code that may act for it, registers or sends objects of that class.",
			"Clients run the code that makes the object, and so have their own.",
			"Default subobjects, objects with stable names, components, and what the ability system replicates.",
		},
		Bad: `Quest = NewObject<UQuest>(this);`,
		Good: `
Quest = NewObject<UQuest>(this);
AddReplicatedSubObject(Quest);`,
		Run: subobjectNotRegistered,
	})
}

func subobjectNotRegistered(p *lint.Pass) {
	subobjects, complete := setting.Of(p.Program).Subobjects()
	if !complete {
		return
	}
	for _, v := range p.Program.Carried() {
		declared := v.Type.Referent()
		if v.Property == nil || !declared.Is("UObject") || declared.EngineBase().Networkable || v.Carrier().LocalKind() != nil {
			continue
		}
		checkHolder(p, v, subobjects)
		for _, stored := range setting.Of(p.Program).StoredCreations(v.Field) {
			if !needsCarrier(stored.Class) || stored.Write.Path.IsPrivateCopy() && v.Field == v.Property {
				continue
			}
			if machines.Of(p.Program).MayRun(stored.Write, reference.Servers) == 0 {
				continue
			}
			if usage.Of(p.Program).RouteOf(stored.Write).Means != usage.NoMeans {
				continue
			}
			if severity := unsentSeverity(p, stored, v, subobjects); severity != 0 {
				p.Report(lint.About{Class: v.Carrier(), Field: v.Property, Instr: stored.Write}, diag.Finding{
					Severity: severity, Subject: v.Name,
					Message: fmt.Sprintf("this %s is never replicated as a subobject, so %s is null on clients", stored.Class.Name, v.Name),
					Help:    "pass it to AddReplicatedSubObject on an actor or component that sets " + setting.SubobjectListFlag,
					Related: []diag.Related{{Span: v.Span(), Message: "this sends only a reference"}},
				})
			}
		}
	}
}

// checkHolder notes an actor's property that is given an object which only other actors send.
func checkHolder(p *lint.Pass, v sym.Carried, subobjects []setting.Subobject) {
	holder, held := v.Carrier(), v.Type.Referent()
	if v.Field != v.Property || !holder.Is("AActor") || !held.InProject() || !needsCarrier(held) {
		return
	}
	var elsewhere *ir.Instr
	for _, sent := range subobjects {
		switch {
		case !sent.MayBe(held):
		case maySendFor(sent, holder):
			return
		case !sent.Vague():
			elsewhere = sent.Instr
		}
	}
	if elsewhere == nil {
		return
	}
	for _, w := range usage.Of(p.Program).Writes(v.Field) {
		if w.How == ir.Reset || w.How == ir.Remove || w.Store().Stored().IsZero() || !mayRun(p, w.Instr, reference.Servers) {
			continue
		}
		p.Report(lint.About{Class: holder, Field: v.Property, Instr: w.Instr}, diag.Finding{
			Severity: diag.Note, Subject: v.Name,
			Message: fmt.Sprintf("%s sends no %s as a subobject, so %s is null on a client that has not had the object from %s",
				holder.Name, held.Name, v.Name, elsewhere.Function().Class.Name),
			Help:    "give " + holder.Name + " an object of its own and pass it to AddReplicatedSubObject, or replicate the data instead",
			Related: []diag.Related{{Span: elsewhere.Span(), Message: "only this actor sends it"}},
		})
		return
	}
}

// maySendFor reports whether a call may send a subobject with an actor of some class. A component may be on any actor.
func maySendFor(sent setting.Subobject, actor *sym.Class) bool {
	sender := sent.Instr.Function().Class
	if !sender.Is("AActor") || sent.Listed() && !sent.Instr.Receiver().IsThis() {
		return true
	}
	return sender.Related(actor)
}

func onlyServerReads(p *lint.Pass, field *sym.Field) bool {
	return len(usage.Of(p.Program).Reads(field)) > 0 && !usage.Of(p.Program).ClientsMayRead(field)
}

// unsentSeverity returns how sure it is that nothing replicates an object, or 0 if something probably does.
func unsentSeverity(p *lint.Pass, stored setting.Stored, v sym.Carried, subobjects []setting.Subobject) diag.Severity {
	severity, holder := diag.Warning, v.Carrier()
	if !p.Project.IsGame() || onlyServerReads(p, v.Field) {
		severity = diag.Note
	}
	for _, subobject := range subobjects {
		switch in := subobject.Instr.Function().Class; {
		case !subobject.MayBe(stored.Class):
		case !subobject.Vague() || in.Related(holder):
			return 0
		default:
			severity = diag.Note
		}
	}
	return severity
}
