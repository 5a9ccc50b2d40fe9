package checklist

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/dormancy"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/obligation"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

// writes returns the code that changes the property in a game, without that of unrelated subclasses, or of parts that stay behind.
func (q *propertyInquiry) writes() (writes []access.Write) {
	constructs := usage.Of(q.p).OnlyInConstruction(q.field.Class)
	for _, w := range usage.Of(q.p).Writes(q.field) {
		if property := w.Path.In(q.field); property != nil && !access.Of(q.p).IsSent(w.Path.Below(property)) {
			continue
		}
		if fn := w.Instr.Function(); !usage.Of(q.p).IsForwarded(q.field, w) && (w.Path.Member() != q.field || q.class.Related(fn.Class) && !constructs(fn)) {
			writes = append(writes, w)
		}
	}
	return writes
}

// hiddenWriter names what may change the property besides its writes, or is "".
func (q *propertyInquiry) hiddenWriter() string {
	switch uses := usage.Of(q.p); {
	case !q.field.InProject():
		return "the engine"
	case q.field.IsAttribute():
		return "a gameplay effect"
	case uses.BlueprintMaySet(q.field) && len(q.p.Blueprints()) > 0:
		return "something else in an asset"
	case uses.BlueprintMaySet(q.field):
		return "a Blueprint"
	case uses.HiddenWrites(q.field):
		return "code that replint cannot follow"
	}
	return ""
}

// noCode names what was searched for writes.
func (q *propertyInquiry) noCode() string {
	if len(q.p.Blueprints()) > 0 {
		return "no C++ or graph in sight"
	}
	return "no C++ in sight"
}

func (q *propertyInquiry) writtenByServer() Step {
	s, writes, hidden := Step{Question: "Does the server write it?"}, q.writes(), q.hiddenWriter()
	var reach machines.Reach
	for _, w := range writes {
		at := machines.Of(q.p).ReachOfWrite(w)
		reach.Proven, reach.Possible = reach.Proven|at.Proven, reach.Possible|at.Possible
	}
	// Where the server may write it, a write that only clients run is no evidence of that.
	for _, w := range writes {
		at := machines.Of(q.p).ReachOfWrite(w)
		if reach.Possible&reference.DedicatedServer == 0 && reach.Proven&reference.Clients != 0 || !onlyClients(at) {
			q.writeSite(&s, w)
		}
	}
	q.namesakes(&s, reference.Servers)
	const advice = "change it on the server, through a Server RPC if a player asks for it"
	const ifWritten = "if something does, check that it happens on the server; if not, clients already have its default"
	byClients, idle := reach.Proven&reference.Clients != 0, q.onlyFromIdleRPCs()
	switch {
	case len(writes) > 0 && !slices.ContainsFunc(writes, func(w access.Write) bool { return !idle(w.Instr.Function()) }):
		return s.is(Unclear, "its writes are "+behindIdleRPC, "")
	case reach.Proven&reference.DedicatedServer != 0, reach.Proven&reference.ListenHost != 0 && !byClients:
		return s.is(Holds, "the server runs at least one of its writes", "")
	case reach.Possible&reference.DedicatedServer != 0:
		return s.is(Unclear, "no caller in sight shows that the server runs a write", "check that what calls these runs with authority")
	case hidden != "" && len(writes) == 0 && q.field.InProject() && usage.Of(q.p).Construction(q.field) != nil:
		return s.is(Unclear, q.noCode()+" writes it after construction, but "+hidden+" may", ifWritten)
	case hidden != "" && len(writes) == 0:
		return s.is(Unclear, q.noCode()+" writes it, but "+hidden+" may", ifWritten)
	case hidden != "" && reach.Possible&reference.ListenHost != 0:
		return s.is(Unclear, "a server gets to the writes in sight only as a listen host, but "+hidden+" may write it", advice)
	case hidden != "":
		return s.is(Unclear, "the server runs none of the writes in sight, but "+hidden+" may write it", advice)
	case byClients:
		return s.is(Blocks, "it is written only on a player's own machine, so nothing is sent unless that player is the host", advice)
	case len(writes) > 0:
		return s.is(Unclear, "nothing in sight runs its writes", "")
	case usage.Authored(q.field):
		return s.is(Limits, "nothing changes it in play, so every machine keeps the value from the editor", "")
	}
	return s.is(Blocks, "no code in sight changes it after construction, so there is nothing to send", advice)
}

func onlyClients(r machines.Reach) bool { return r.Possible != 0 && r.Possible&reference.Servers == 0 }

func (q *propertyInquiry) leftAloneByClients() Step {
	s := Step{Question: "Do clients leave it alone?"}
	var proven, possible []access.Write
	for _, w := range q.writes() {
		if reach := machines.Of(q.p).ReachOfWrite(w); reach.Proven&reference.Clients != 0 {
			proven = append(proven, w)
		} else if reach.Possible&reference.Clients != 0 {
			possible = append(possible, w)
		}
	}
	const reason = "a client writes it, which changes only that client's copy until the server's next change"
	warning := func(w access.Write) *lint.Finding { return q.warning(w.Instr, "client-write") }
	switch defects := slices.DeleteFunc(slices.Clone(proven), func(w access.Write) bool { return warning(w) == nil }); {
	case len(defects) > 0:
		proven, s = defects, s.is(Breaks, warning(defects[0]).Message, warning(defects[0]).Help)
	case len(proven) > 0:
		s = s.is(Lacks, reason, "unless it is prediction or repeats what the server does, write it only with authority")
	case len(possible) > 0:
		proven, s = possible, s.is(Varies, "replint cannot tell whether a client gets to these writes", "")
	case q.hiddenWriter() != "":
		s = s.is(Varies, q.noCode()+" writes it on a client, but "+q.hiddenWriter()+" may", "")
	default:
		s = s.is(Holds, "no client runs a write", "")
	}
	for _, w := range proven {
		q.writeSite(&s, w)
	}
	q.namesakes(&s, reference.Clients)
	return s
}

// namesakes adds the writes that a missing header keeps from being tied to the property, if some machines may run them.
func (q *propertyInquiry) namesakes(s *Step, among reference.Machines) {
	for _, n := range usage.Of(q.p).Namesakes(q.field) {
		if n.Op == ir.OpStore && machines.Of(q.p).ReachAmong(n, among).Possible != 0 {
			s.at(n, n.Function().Symbol()+" may write it too: the header of its class is missing")
		}
	}
}

// own keeps the obligations that concern the property, or the items of its fast array.
func (q *propertyInquiry) own(all []*obligation.Obligation) []*obligation.Obligation {
	array := q.field.Type().Class.FastArray()
	return slices.DeleteFunc(slices.Clone(all), func(o *obligation.Obligation) bool {
		if array == nil || o.Field != array.Items {
			return o.Field != q.field
		}
		_, holder := o.Path.Property()
		return holder != nil && holder != q.field
	})
}

func (q *propertyInquiry) marked() Step {
	s, obligations := Step{Question: "Is each write marked dirty?"}, obligation.Of(q.p)
	switch {
	case q.field.Type().Class.MarksItself(q.p.Project.Settings.Iris.On):
		return q.judge(s, q.own(obligations.FastArrayMarks()), "marked",
			"call MarkItemDirty after an edit or an add, and MarkArrayDirty after a removal")
	case q.sent.Push == netmap.PushUnknown:
		return s.is(Unclear, "it is not known whether it is push-based", "")
	case q.sent.Push == netmap.PushInactive && q.p.Project.Settings.PushModelInEditorOnly():
		s.Question = "Is each write marked dirty, as the editor needs? (A packaged game lacks push model.)"
	case q.field.InBlueprint() && q.p.Project.Settings.PushModelInEditorOnly():
		return s.is(Varies, "a packaged game lacks push model, and needs no mark; in the editor a Blueprint's variable is push-based, "+
			"and a change in place does not mark it", "")
	case q.sent.Push == netmap.PushInactive, q.field.InBlueprint() && q.sent.Push == netmap.Polled:
		return s.is(Holds, "no mark is needed while push model is off in this project", "")
	case q.sent.Push == netmap.Polled:
		return s.is(Holds, "no mark is needed, as it is not push-based", "")
	}
	advice := fmt.Sprintf("add MARK_PROPERTY_DIRTY_FROM_NAME(%s, %s, this) beside the write", q.field.Class.Name, q.field.Name)
	return q.judge(s, q.own(obligations.PushMarks()), "marked", advice)
}

func (q *propertyInquiry) flushed() Step {
	s, sleep := Step{Question: "Is it awake, or flushed for each write?"}, dormancy.Of(q.p).Classes()[q.class]
	if sleep == nil {
		return s.is(Holds, "no code in sight leaves it dormant", "")
	}
	s = q.judge(s, q.own(obligation.Of(q.p).Flushes()), "flushed", "call FlushNetDormancy() before the write")
	s.at(sleep.Setting, sleep.Actor.Name+" is made dormant")
	return s
}

// judge answers with the worst verdict, and the places that have it.
func (q *propertyInquiry) judge(s Step, obligations []*obligation.Obligation, done, advice string) Step {
	worst := diag.Proven
	for _, o := range obligations {
		worst = max(worst, o.Verdict)
	}
	for _, o := range obligations {
		if place := (diag.Related{Span: o.Span(), Message: o.Reason}); o.Verdict == worst && !slices.Contains(s.Places, place) {
			s.Places = append(s.Places, place)
		}
	}
	switch {
	case worst == diag.Violated:
		return s.is(Breaks, "a write to "+q.field.Name+" is not "+done+", so clients can keep the old value", advice)
	case worst == diag.Unknown:
		return s.is(Unclear, "it is not known whether each write is "+done, advice)
	case worst == diag.Assumed:
		return s.is(Varies, "each write is "+done+" only if an assumption holds", "")
	case len(obligations) == 0:
		return s.is(Holds, "no write in sight needs it", "")
	}
	return s.is(Holds, "each write in sight is "+done+", or need not be", "")
}

// read is asked only where the answer makes the rest matter less.
func (q *propertyInquiry) read() Step {
	if !q.field.InProject() || usage.Of(q.p).ClientsMayRead(q.field) {
		return Step{}
	}
	return Step{Question: "Does anything on a client read it?"}.is(Lacks,
		"no notify, C++ or Blueprint does, so no player can tell whether it arrives", "if only the server needs it, do not replicate it")
}
