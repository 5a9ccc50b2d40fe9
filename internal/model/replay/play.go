package replay

import (
	"slices"
	"strconv"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

// play performs effects on one machine, with a row for each statement.
func (s *stage) play(m sim.Machine, effects []effect) {
	const longestCode = 88
	var row *draft
	for _, e := range effects {
		var about member
		if e.kind >= writes && e.kind <= marksArray && (e.instr == nil || e.instr != s.goal()) {
			about = member{s.player(e.object).model, e.property.name}
		}
		switch {
		case e.later && !s.handling:
			s.start(true)
			s.settle()
			fallthrough
		case e.later:
			s.addRow("later").say(m, about, e.value)
			row = nil
		case e.instr != nil && e.instr.Call != nil && e.instr.Call.Implicit: // a graph does not show it
		case e.instr != nil:
			if row == nil || row.Span != e.instr.Span() {
				s.showEvents()
				row = s.addRow("")
				row.Span = e.instr.Span()
			}
			row.say(m, about, excerpt(e.instr.Code(), longestCode))
		case e.kind == writes:
			s.addRow("").say(m, about, "changes "+e.property.name)
		case e.kind == callsRPC:
			s.addRow("").say(m, about, "calls "+e.rpc.Declaration.Name)
		}
		s.check(s.perform(m, e))
	}
}

// onServer returns a client's effects as the server would have them, with every mark that their writes could need.
func (s *stage) onServer(effects []effect) (marked []effect) {
	for _, e := range effects {
		if e.instr != nil && s.machinesOf.Passes(e.instr)&reference.Servers == 0 {
			s.assumptions.add("The server makes the same change somewhere else.")
			e.value, e.instr = e.text(), nil
		}
		if marked = append(marked, e); e.kind != writes {
			continue
		}
		marked = append(marked, effect{kind: marksProperty, slot: slot{object: e.object, property: e.property}})
		if e.property.kind >= sim.FastArray {
			marked = append(marked, effect{kind: marksItem, slot: e.slot})
		}
	}
	return marked
}

func (s *stage) perform(m sim.Machine, e effect) error {
	switch {
	case e.kind == narrates:
		return nil
	case e.kind >= forcesCompare && e.kind <= setsDormancy:
		s.schedule(m, e)
		return nil
	}
	p := s.player(e.object)
	switch {
	case !p.model.Exists(m):
		return nil
	case e.kind == callsRPC:
		if s.explores && p.fresh && !p.started && p.holder == nil && e.rpc.Direction != sym.ToServer {
			s.assumptions.add(e.rpc.Declaration.Name + " is called before its actor is first sent. On the model, that call reaches no client.")
			s.open.add("Whether a client gets " + e.rpc.Declaration.Name + " when the server calls it before the actor is first sent.")
		}
		s.sent = append(s.sent, sentCall{e, m})
		return s.world.Call(m, p.model, e.rpc.Declaration.Name, sim.Text(strconv.Itoa(len(s.sent)-1)))
	case e.kind >= listsSubobject:
		return s.changeList(m, p, e)
	}
	a := &access{world: s.world, machine: m, holding: p.holding(e.property), whole: p.model.Property(e.property.name)}
	if about := (member{p.model, e.property.name}); e.kind == writes {
		s.writers[about] = append(s.writers[about], m)
	}
	e.value = e.text()
	if a.value = sim.Text(e.nested(e.value)); e.subobject.key != nil {
		a.value = sim.Ref(s.player(e.subobject).model)
	}
	if _, changed := a.current[m]; !changed {
		a.current[m] = slices.Clone(a.elements)
	}
	return a.perform(e)
}

// schedule applies a flush or the like to the object that it names. A call on any other, such as GetOwner(), is taken
// to reach them all.
func (s *stage) schedule(m sim.Machine, e effect) {
	named := slices.ContainsFunc(s.players, func(p *player) bool { return p.key == e.object.key })
	for _, p := range s.players {
		switch actor := p.model.Actor(); {
		case p.key != e.object.key && (named || !e.object.vague):
		case e.kind == flushes:
			s.world.ForceNetUpdate(m, actor)
		case e.kind == setsDormancy:
			s.world.SetDormancy(m, actor, e.dormancy)
		case m == sim.Server:
			s.world.ForcePropertyCompare(actor)
		}
	}
}

func (s *stage) changeList(m sim.Machine, holder *player, e effect) error {
	switch sub := s.player(e.subobject); {
	case m != sim.Server || sub.holder != holder:
		return nil
	case e.kind == listsSubobject:
		return s.list(holder, sub, e.condition, s.overrideSends(holder.class, e))
	case e.kind == unlistsSubobject:
		return s.world.RemoveSubobject(sub.model)
	case e.kind == destroysSubobject:
		return s.world.DestroyOnClients(sub.model)
	default:
		return s.world.TearOffOnClients(sub.model)
	}
}

// access is one machine's code at work on one property.
type access struct {
	*holding
	world   *sim.World
	machine sim.Machine
	whole   sim.Place
	value   sim.Value // what an assignment or an add stores
}

func (a *access) length() int {
	length, _ := a.world.Len(a.machine, a.whole) // an error means that there are no elements
	return length
}

// position finds an element by its identity. One that has gone stands for the last that there is.
func (a *access) position(element *term) int {
	if i := slices.Index(a.current[a.machine], element); i >= 0 && i < a.length() {
		return i
	}
	return a.length() - 1
}

func (a *access) perform(e effect) error {
	at := a.whole
	switch {
	case e.kind == marksArray, e.kind == marksItem && a.length() == 0:
		return a.world.MarkArrayDirty(a.machine, at)
	case e.kind == marksProperty && (e.element == nil || isVague(e.element)):
		return a.world.MarkDirty(a.machine, at)
	case e.kind == writes && a.grows() && (e.element == nil || e.adds() || e.removes()):
		return a.resize(e)
	case a.isArray() && a.length() == 0:
		return nil
	case a.isArray():
		at = at.Index(a.position(e.element))
	}
	switch {
	case e.kind == marksProperty:
		return a.world.MarkDirty(a.machine, at)
	case e.kind == marksItem:
		return a.world.MarkItemDirty(a.machine, at)
	case e.field != "":
		at = at.Field(e.field)
	case len(a.fields) > 0 && (e.partial || e.how != ir.Assign):
		at = at.Field(a.fields[0].Name)
	}
	if e.how == ir.Assign && !e.derived {
		return a.world.Write(a.machine, at, a.value)
	}
	old, err := a.world.View(a.machine, at)
	if err != nil {
		return err
	}
	return a.world.Write(a.machine, at, sim.Text(changed(old.String(), e)))
}

func changed(old string, e effect) string {
	switch {
	case e.derived:
		return "f(" + old + ")"
	case e.how == ir.Toggle && strings.HasPrefix(old, "!"):
		return old[1:]
	case e.how == ir.Toggle:
		return "!" + old
	case e.how == ir.Accumulate:
		return old + e.value
	case e.how == ir.Add:
		return old + "+" + e.value
	}
	return "changed"
}

func (a *access) resize(e effect) error {
	switch length := a.length(); {
	case e.how == ir.AddUnique && a.local && a.contains(e.value):
		return nil
	case e.how == ir.Add || e.how == ir.AddUnique || e.how == ir.Accumulate:
		return a.add(e)
	case e.how == ir.Reorder:
		if length < 2 {
			return nil
		}
		return a.world.Swap(a.machine, a.whole.Index(0), length-1)
	case e.how == ir.Remove || e.how == ir.Resize:
		if length == 0 {
			return nil
		}
		i := a.position(e.element)
		if i < len(a.current[a.machine]) {
			a.current[a.machine] = slices.Delete(a.current[a.machine], i, i+1)
		}
		return a.world.Remove(a.machine, a.whole.Index(i))
	}
	a.current[a.machine] = nil
	if err := a.world.Reset(a.machine, a.whole); err != nil || e.how == ir.Reset {
		return err
	}
	return a.add(e)
}

func (a *access) add(e effect) error {
	a.current[a.machine] = append(a.current[a.machine], e.element)
	_, err := a.world.Add(a.machine, a.whole, a.value)
	return err
}

func (a *access) contains(value string) bool {
	for i := range a.length() {
		if held, err := a.world.View(a.machine, a.whole.Index(i)); err == nil && held == sim.Text(value) {
			return true
		}
	}
	return false
}
