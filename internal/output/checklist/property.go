package checklist

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

type propertyInquiry struct {
	*inquiry
	field *sym.Field
	sent  netmap.Property
}

// Property goes down the list for a field, as instances of c have it.
func Property(u *driver.Unit, c *sym.Class, f *sym.Field) *List {
	about := func(found lint.Finding) bool {
		inNotify := found.Function != nil && found.Function == f.Notify()
		inArray := found.Field != nil && f.Type().Class.IsFastArray() && f.Type().Class.Derives(found.Field.Class)
		return found.Field == f || found.Symbol == f.Symbol() || inNotify || inArray
	}
	q := &propertyInquiry{inquiry: newInquiry(u, c, "Why might a client not see "+c.Name+"::"+f.Name+"?", about), field: f}
	switch {
	case !c.IsObject():
		return q.ask(q.sentInStruct, q.held)
	case !f.Replicated() && f.Property == nil:
		return q.ask(q.declared, q.replicates)
	}
	if q.sent = netmap.DescribeProperty(u.Program, c, f); q.staysOff() {
		return q.ask(q.replicates, q.registered) // the build still needs the second
	}
	return q.ask(q.replicates, q.actorReplicates, q.spawned, q.registered, q.admitted, q.active, q.ownedIfItMatters,
		q.writtenByServer, q.leftAloneByClients, q.marked, q.flushed, q.relevant, q.resolvable, q.notified, q.read)
}

func (q *propertyInquiry) declaration() []diag.Related {
	if !q.field.InProject() {
		return nil
	}
	return []diag.Related{{Span: q.field.Span()}}
}

func (q *propertyInquiry) declared() Step {
	s := Step{Question: "Is it declared Replicated?", Places: q.declaration()}
	for _, w := range usage.Of(q.p).Writes(q.field) {
		q.site(&s, w.Instr)
	}
	const advice = "if clients need the server's value, declare it UPROPERTY(Replicated) and register it with DOREPLIFETIME"
	if route := usage.Of(q.p).OtherRoute(q.field); route.Means != usage.NoMeans {
		return s.is(Limits, q.field.Name+" is not replicated: a client has it only once it has run "+route.Start.Symbol()+" itself", advice)
	}
	return s.is(Blocks, q.field.Name+" is not replicated, so each machine has only what it writes itself", advice)
}

func (q *propertyInquiry) sentInStruct() Step {
	s := Step{Question: "Is it sent with its struct?", Places: q.declaration()}
	switch {
	case q.class.SerialisesItself() && !q.class.IsFastArray():
		return s.is(Unclear, q.class.Name+" has a serializer of its own, which decides", "check that it reads and writes "+q.field.Name)
	case q.field.SentInStruct():
		return s.is(Holds, "it is a UPROPERTY", "")
	}
	return s.is(Blocks, q.field.Name+" is NotReplicated or no UPROPERTY, so it stays behind", "declare it a plain UPROPERTY()")
}

func (q *propertyInquiry) held() Step {
	s := Step{Question: "Does what holds the struct arrive?"}
	for _, holder := range q.p.ReplicatedFields() {
		t := holder.Type().Single().Class
		if array := t.FastArray(); t.Derives(q.class) || array != nil && array.Item().Derives(q.class) {
			s.Places = append(s.Places, diag.Related{Span: holder.Span(), Message: holder.Symbol()})
		}
	}
	if len(s.Places) == 0 {
		return s.is(Unclear, "no replicated property has this type, though another struct or an RPC may carry it", "")
	}
	return s.is(Unclear, "it travels in a property, which has a list of its own", "run replint explain "+s.Places[0].Message)
}

func (q *propertyInquiry) registered() Step {
	s, r := Step{Question: "Is it registered?", Places: q.declaration()}, registration.Of(q.p).Replication(q.class, q.field)
	if r.Step != nil {
		s.Places = []diag.Related{{Span: r.Step.Span()}}
	}
	advice := fmt.Sprintf("add DOREPLIFETIME(%s, %s) to %s", q.field.Class.Name, q.field.Name, registration.LifetimeFunction)
	if registration.Of(q.p).Replication(q.field.Class, q.field).Registered {
		advice = "call Super::" + registration.LifetimeFunction
	}
	if q.standing.Replicates == netmap.No && isConfined(q.class) { // registering it would not help
		advice = ""
	}
	lacking, notes := registration.Of(q.p).LackingBuilds(q.field), strings.Join(q.sent.Notes, "; ")
	unsent := !q.p.Project.Settings.AutoRegistration.On
	switch {
	case lacking != 0 && unsent:
		return s.is(Breaks, "it is not registered in "+lacking.String(), "register it in every build")
	case r.Registered && r.Step != nil && r.Step.Conditional:
		return s.is(Unclear, "it is registered only under an if or #if", "")
	case r.Registered && (r.Step == nil || r.Step.Class == nil):
		return s.is(Holds, "by "+q.field.Class.Name, "")
	case r.Registered:
		return s.is(Holds, "by "+r.Step.Class.Name, "")
	case q.sent.Condition == "" && q.field.InBlueprint():
		return s.is(Unclear, strings.Join(q.sent.Notes, "; "), "")
	case q.sent.Condition == "":
		return s.is(Unclear, notes, "")
	case registration.Of(q.p).LeftToSubclasses(q.field) && q.class == q.field.Class:
		return s.is(Unclear, "it is left to subclasses to register", "ask about the subclass: replint explain SUBCLASS::"+q.field.Name)
	case unsent:
		return s.is(Blocks, notes, advice)
	case !q.p.Project.Engine.Known:
		return s.is(Breaks, notes, advice)
	}
	return s.is(Lacks, notes, advice)
}

func (q *propertyInquiry) admitted() Step {
	s, r := Step{Question: "Does its condition admit every client?"}, registration.Of(q.p).Replication(q.class, q.field)
	if !r.Registered {
		return Step{}
	}
	if r.Step != nil {
		s.Places = []diag.Related{{Span: r.Step.Span()}}
	}
	const advice = "if that is not meant, register it with another condition"
	audience := q.sent.Audience
	reason := strings.Join(append([]string{fmt.Sprintf("%s sends it to: %s", q.sent.Condition, audience)}, q.sent.Notes...), "; ")
	switch {
	case q.sent.Condition == "":
		return s.is(Unclear, "its condition could not be worked out", "")
	case r.Condition == reference.CondNone:
		s.Places = nil
		return s.is(Holds, "it has no condition", "")
	case r.Condition == reference.CondCustom || r.Condition == reference.CondDynamic:
		return s.is(Unclear, reason, "")
	case q.standing.Replicates == netmap.No:
		return s.is(Varies, "it is "+q.sent.Condition+", which matters once the class replicates", "")
	case !audience.Owner.Receives() && !audience.Others.Receives():
		return s.is(Blocks, reason, advice)
	case audience.Others == netmap.Always && slices.Contains([]netmap.Delivery{netmap.Always, netmap.NoOwner}, audience.Owner):
		return s.is(Holds, reason, "")
	}
	return s.is(Limits, reason, advice)
}

func (q *propertyInquiry) active() Step {
	n := replay.ActiveOverride(q.p, q.class, q.field)
	if n == nil {
		return Step{}
	}
	s := Step{Question: "Is it switched on?", Places: []diag.Related{{Span: n.Span()}}}
	return s.is(Unclear, "it is sent "+replay.WhileActive(n), "check that on the server")
}

func (q *propertyInquiry) ownedIfItMatters() Step {
	if audience := q.sent.Audience; audience.Others.Receives() || !audience.Owner.Receives() {
		return Step{}
	}
	return q.owned()
}

// resolvable is asked of a pointer to one of the project's objects.
func (q *propertyInquiry) resolvable() Step {
	const question = "Do clients have what it points to?"
	for _, f := range q.Findings {
		if f.Rule == "subobject-not-registered" {
			s := Step{Question: question, Places: []diag.Related{{Span: f.Span}}, Moots: true}
			return s.is(Breaks, f.Message, "if clients need the object, "+f.Help+"; if they do not, stop replicating "+q.field.Name)
		}
	}
	target := q.field.Type().Referent()
	if !target.InProject() || !target.Is("AActor", "UActorComponent") {
		return Step{}
	}
	s := Step{Question: question, Places: []diag.Related{{Span: target.Span()}}}
	if standing := netmap.DescribeStanding(q.p, target); standing.Replicates != netmap.Yes {
		reason := target.Name + " may not replicate (" + standing.Why + "), so one that is created in play would arrive as null"
		return s.is(Unclear, reason, switchOn[standing.Kind])
	}
	return s.is(Varies, target.Name+" replicates, but the pointer is null until it has arrived, and where it is not relevant", "")
}

func (q *propertyInquiry) notified() Step {
	s, name, notify := Step{Question: "Does a notify run when it arrives?"}, q.field.NotifyName(), q.field.Notify()
	switch {
	case q.field.Type().Class.IsFastArray() && name == "":
		return Step{}
	case name == "":
		return s.is(Lacks, "it has none, so only code that reads it again sees a change", "")
	case notify == nil && q.field.InProject() && q.field.Class.AncestryKnown():
		s.Places = q.declaration()
		return s.is(Unclear, "no method named "+name+" was found", "")
	case notify != nil:
		s.Places = []diag.Related{{Span: notify.Span()}}
	}
	reason := name + " runs on a client whose value was different"
	if q.sent.NotifyAlways {
		reason = name + " runs on a client each time that it arrives"
	}
	if !q.field.InBlueprint() {
		reason += "; a listen host runs it only if the code calls it"
	}
	return s.is(Holds, reason, "")
}
