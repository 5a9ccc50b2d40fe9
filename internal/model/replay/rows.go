package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

// member is one property of one object on the stage.
type member struct {
	object *sim.Object
	name   string
}

// memberOf returns the property that an event is about, or about a part of.
func memberOf(e sim.Event) member {
	if end := strings.IndexAny(e.Member, "[."); end >= 0 {
		return member{e.Object, e.Member[:end]}
	}
	return member{e.Object, e.Member}
}

// draft is a row before it is known which members matter.
type draft struct {
	Row
	entries []entry
}

// entry is a line of a cell. One that is about no member is always shown.
type entry struct {
	machine sim.Machine
	about   member
	text    string
	same    bool // it gives a value that every machine has
}

func (d *draft) say(m sim.Machine, about member, text string) {
	d.entries = append(d.entries, entry{machine: m, about: about, text: text})
}

func (s *stage) addRow(label string) *draft {
	s.rows = append(s.rows, &draft{Row: Row{Label: label}})
	return s.rows[len(s.rows)-1]
}

// showEvents gives a row to what the model has done since the last one.
func (s *stage) showEvents() {
	var row *draft
	events := s.world.Events()[s.shown:]
	for _, e := range events {
		text, about := s.describe(e), member{}
		if text == "" {
			continue
		}
		if row == nil {
			row = s.addRow("network")
		}
		if e.Kind == sim.Received && s.kind != deliverTwice {
			about = memberOf(e)
		}
		if times := executions(events, e); times > 1 {
			text += fmt.Sprintf(" %d times", times) // a cell shows equal lines once
		}
		row.say(e.Machine, about, text)
	}
	s.shown = len(s.world.Events())
}

// executions counts how often the RPC of an event runs on its machine.
func executions(events []sim.Event, of sim.Event) (times int) {
	if of.Kind != sim.Executed {
		return 0
	}
	for _, e := range events {
		if e.Kind == of.Kind && e.Machine == of.Machine && e.Member == of.Member {
			times++
		}
	}
	return times
}

func (s *stage) describe(e sim.Event) string {
	switch e.Kind {
	case sim.Joined:
		return "joins"
	case sim.Received:
		return "receives " + memberOf(e).name
	case sim.Notified:
		return "runs " + s.entry.Func.Function.Name
	case sim.Executed:
		return "runs " + e.Member
	case sim.Dropped:
		return "drops " + e.Member + ": " + e.Note
	case sim.Warned, sim.Destroyed, sim.TornOff, sim.Disconnected:
		return e.String()
	}
	return ""
}

// showState gives a row to what each machine holds.
func (s *stage) showState(label string) {
	row, faults := s.addRow(label), s.faults(label == "in the end")
	row.Diverges = label != "before" && len(faults) > 0
	for m := range sim.Machine(s.world.Machines()) {
		for _, p := range s.players {
			switch {
			case p.fresh && label == "before" && !p.key.IsThis():
				continue // the path has yet to make it
			case !p.model.Exists(m) && (p.holder != nil || len(p.holdings) > 0):
				row.say(m, member{}, "has no "+p.model.Name())
				continue
			case p.holder != nil:
				row.say(m, member{}, "has "+p.model.Name())
			}
			for _, h := range p.holdings {
				about, excuse := member{p.model, h.name}, ""
				if !slices.ContainsFunc(faults, func(f fault) bool { return f.about == about && f.machine == m }) {
					excuse = s.excuse(m, p, h)
				}
				text := s.nameOf(p.model, h.name) + stateText(s.view(m, p, h), excuse)
				if !h.local || m != sim.Server || s.kind != deliverTwice {
					row.entries = append(row.entries, entry{m, about, text, s.isSameEverywhere(p, h)})
				}
			}
		}
	}
}

// stateText gives no value for a property that a condition withholds and the run has not filled: the client's own code may have.
func stateText(value, excuse string) string {
	if excuse != "" && (value == unsent || value == "[]") {
		return " is not sent" + excuse
	}
	return " = " + value + excuse
}

func (s *stage) isSameEverywhere(p *player, h *holding) bool {
	last := sim.Machine(s.world.Machines() - 1)
	for m := range last {
		if (m != sim.Server || s.kind != deliverTwice) && s.view(m, p, h) != s.view(last, p, h) {
			return false
		}
	}
	return true
}

var conditionWords = map[reference.Condition]string{
	reference.CondOwnerOnly: "owner only", reference.CondSkipOwner: "skips the owner", reference.CondInitialOnly: "initial only",
	reference.CondNever: "disabled", reference.CondReplayOnly: "replays only",
}

// excuse says, after a value that is not the server's, which condition means it to be so.
func (s *stage) excuse(m sim.Machine, p *player, h *holding) string {
	condition := s.replication(p, h).Condition
	owns := m == s.owner
	to := reference.Connection{Owner: owns, Simulated: !owns || !p.class.Is("APawn", "APlayerController", "UActorComponent")}
	if condition.Sends(to) || s.view(m, p, h) == s.view(sim.Server, p, h) {
		return ""
	}
	s.withheld.add(fmt.Sprintf("the %s does not get the server's %s, which is %s", s.world.Name(m), h.name, condition))
	return " (" + cmp.Or(conditionWords[condition], condition.String()) + ")"
}

func (s *stage) view(m sim.Machine, p *player, h *holding) string {
	if s.keepsDefault(m, p, h) {
		return unsent
	}
	value, _ := s.world.View(m, p.model.Property(h.name)) // null where the object is absent
	return value.String()
}

// nameOf names a property, with its object if another object on the stage has one of that name.
func (s *stage) nameOf(o *sim.Object, property string) string {
	named := func(h *holding) bool { return h.name == property }
	if slices.ContainsFunc(s.players, func(p *player) bool { return p.model != o && slices.ContainsFunc(p.holdings, named) }) {
		return o.Name() + "'s " + property
	}
	return property
}

// timeline finishes a run. If some members end up wrong, it shows only those, and the branches that bear on them.
func (s *stage) timeline(runner sim.Machine, faults []fault, e exposure) *Timeline {
	t := &Timeline{
		Title: s.title(s.world.Name(runner)), Latent: e.String(), Withheld: s.withheld,
		Assumptions: slices.Concat(s.premises, s.path.assumptions, s.assumptions), Unknowns: slices.Concat(s.unproven, s.path.unknowns, s.unknowns),
		experiment: s.experiment, path: s.path, exposure: e, faults: faults, open: s.open,
	}
	if len(s.players) > 0 && !slices.ContainsFunc(s.players, func(p *player) bool { return !s.staysOnServer(p) }) {
		t.Assumptions = slices.DeleteFunc(t.Assumptions, func(premise string) bool { return premise == alreadyReplicated })
	}
	var disagreements, repairs notes
	wrong := map[member]bool{}
	for _, f := range faults {
		if disagreements.add(f.String()); f.repair != "" {
			repairs.add(f.repair)
		}
		if f.about.object != nil {
			wrong[f.about] = true
		}
	}
	t.Assumptions = append(t.Assumptions, s.overrides()...)
	t.Disagreements, t.Repairs = disagreements, repairs
	for m := range sim.Machine(s.world.Machines()) {
		t.Machines = append(t.Machines, s.world.Name(m))
	}
	const fewMembers = 2
	diverged, members := t.Agree(), 0
	for _, p := range s.players {
		members += len(p.holdings)
	}
	for _, d := range s.rows {
		row := d.finish(len(t.Machines), wrong, members > fewMembers)
		if row.Diverges = row.Diverges && !diverged; row.Diverges || strings.Join(row.Cells, "") != "" {
			diverged, t.Rows = diverged || row.Diverges, append(t.Rows, row)
		}
	}
	deciding := s.deciding(faults)
	t.earlier = max(0, len(deciding)-mostBranches)
	shown := deciding[t.earlier:]
	for i, taken := range shown {
		branch := describeBranch(taken)
		if slices.ContainsFunc(shown[:i], func(e ir.Edge) bool { return e.If != taken.If && Test(e.Other()) == branch.Message }) {
			branch.Message += " (of another value than above)"
		}
		t.Path = append(t.Path, branch)
	}
	return t
}

// finish keeps the entries about what is wrong. If nothing is, a brief row leaves out the values that all machines share.
func (d *draft) finish(machines int, wrong map[member]bool, brief bool) Row {
	cells, row := make([]notes, machines), d.Row
	for _, e := range d.entries {
		if e.about.object == nil || wrong[e.about] || len(wrong) == 0 && (!brief || !e.same) {
			cells[e.machine].add(e.text)
		}
	}
	empty := !slices.ContainsFunc(cells, func(lines notes) bool { return len(lines) > 0 })
	alike := empty && len(wrong) == 0 && d.Label == "settled"
	for _, e := range d.entries {
		if alike {
			cells[e.machine].add("same values")
		}
	}
	for _, lines := range cells {
		row.Cells = append(row.Cells, strings.Join(joinReceipts(lines), "\n"))
	}
	return row
}

// joinReceipts puts the properties that arrive one after another on one line.
func joinReceipts(lines []string) (joined []string) {
	const verb = "receives "
	for _, line := range lines {
		if last := len(joined) - 1; last >= 0 && strings.HasPrefix(line, verb) && strings.HasPrefix(joined[last], verb) {
			joined[last] += ", " + line[len(verb):]
		} else {
			joined = append(joined, line)
		}
	}
	return joined
}

// deciding returns the branches of the path that bear on what went wrong, or else on anything that the run watches.
func (s *stage) deciding(faults []fault) (edges []ir.Edge) {
	var interests []*relevance
	for _, f := range faults {
		if f.field == nil {
			interests = append(interests, s.relevance())
		} else {
			interests = append(interests, s.relevanceTo(watchable(f.field)))
		}
	}
	if len(faults) == 0 {
		interests = append(interests, s.relevance())
	}
	for _, e := range s.path.branches {
		if !slices.Contains(edges, e) && slices.ContainsFunc(interests, func(r *relevance) bool { return r.decides(e.If) }) {
			edges = append(edges, e)
		}
	}
	return edges
}
