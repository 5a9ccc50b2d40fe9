package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

type effectKind uint8

const (
	narrates effectKind = iota // a call or a return that is only shown
	writes
	marksProperty
	marksItem
	marksArray
	forcesCompare
	flushes
	setsDormancy
	listsSubobject
	unlistsSubobject
	destroysSubobject
	tearsOffSubobject
	callsRPC
)

// effect is one thing that a path does to the model.
type effect struct {
	kind  effectKind
	instr *ir.Instr
	slot
	how   ir.How
	value string // of a write that no instruction makes or spells

	later bool // of a narration: time passes, and then value says what runs

	at      *place   // of a write
	changes []change // of a write
	derived bool     // of an assignment: the value is worked out from the one that it replaces
	removed *term    // of a removal: how many elements went

	marked    []string // of a mark without a property: the names that it covers; all if empty
	subobject object
	condition reference.Condition
	dormancy  sim.Dormancy
	rpc       *sym.RPC
	remote    []effect  // what the RPC does at the other end
	onOwner   *[]effect // what a multicast does on the owning client instead, if its body tests ownership
}

// object is an actor, component or subobject that a path touches.
type object struct {
	key   *place
	name  string
	class *sym.Class // as far as the code shows; may be nil
	fresh bool       // made on the path, so it has not replicated yet
	vague bool       // reached in such a way that it may be one of the others
}

// slot is a part of an object's state.
type slot struct {
	object   object
	property property
	element  *term // its index, as an identity; nil for the whole
	field    string
	inner    string // the fields below field, joined by dots
	unsent   bool   // the field is not replicated
	partial  bool   // only something inside the slot is meant
}

// property is a member as the model declares it.
type property struct {
	name  string
	decl  *sym.Field // nil for a stand-in
	kind  sim.PropertyKind
	local bool
}

func propertyOf(f *sym.Field) property {
	p := property{name: f.Name, decl: f}
	switch t := f.Type(); {
	case f.InProject() && f.CArray:
		p.kind = sim.StaticArray
	case t.Pointers > 0:
	case t.IsContainer():
		p.kind = sim.Array
	case t.Class.FastArray() != nil && t.Class.FastArray().IsDeltaSent(false):
		p.kind = sim.FastArray
	case t.Class.FastArray() != nil:
		p.kind = sim.FastArrayNoDelta
	}
	return p
}

func (p property) isArray() bool { return p.kind != sim.Single }
func (p property) grows() bool   { return p.isArray() && p.kind != sim.StaticArray }

func isItems(f *sym.Field) bool {
	array := f.Class.FastArray()
	return array != nil && array.Items == f
}

func objectAt(p *place, class *sym.Class) object {
	named := p.IsThis() || p.RootIs(ir.Variable) && len(p.Values()) == 0
	return object{key: p, name: p.String(), class: class, vague: !named, fresh: p.Pointer().Is(ir.Result) && creates(p.RootValue())}
}

func creates(n *ir.Instr) bool {
	return n != nil &&
		(n.Effect() == reference.CreatesObject || n.Effect() == reference.SpawnsActor || n.Effect() == reference.CreatesWidget)
}

// locate returns the replicated state that a place is stored in.
func (w *walk) locate(p *place) (s slot, ok bool) {
	owner, decl := p.Property()
	items := p.Find(isItems)
	var top *place
	switch {
	case decl != nil:
		s, top = slot{object: objectAt(owner, decl.Class), property: propertyOf(decl)}, p.Prefix(owner.Depth+1)
		if s.property.kind >= sim.FastArray && top != p {
			if top = items; items == nil {
				return s, false // the serializer's own members stay where they are
			}
		}
	case items != nil && !p.IsPrivateCopy():
		s, top = w.holderOf(items.Parent, items.Field.Class.FastArray()), items
	default:
		return s, false
	}
	s.narrow(p.Below(top), w.tuple(w.number(0)))
	return s, true
}

// holderOf finds a property for a fast array that the run reaches by itself, as in one of the array's own methods.
func (w *walk) holderOf(serializer *place, array *sym.FastArray) slot {
	s := slot{object: object{key: serializer.Select("holder", nil), name: "holder", vague: !serializer.IsThis()}}
	if holders := w.holders(array); len(holders) > 0 {
		s.object.class, s.property = holders[0].Class, propertyOf(holders[0])
		w.assumptions.add(fmt.Sprintf("This %s is the one in %s.", array.Class.Name, holders[0].Symbol()))
		return s
	}
	if s.property = (property{name: array.Items.Name, kind: sim.FastArray}); !array.IsDeltaSent(false) {
		s.property.kind = sim.FastArrayNoDelta
	}
	w.assumptions.add(fmt.Sprintf("Some replicated property holds this %s; none was found.", array.Class.Name))
	return s
}

// narrow follows steps into a property. Some stands for an element that they do not name.
func (s *slot) narrow(steps []*place, some *term) {
	if s.property.isArray() && len(steps) > 0 {
		if steps[0].Kind != ir.Element {
			s.element, s.partial = some, true
			return
		}
		s.element, steps = steps[0].Value, steps[1:]
	}
	if len(steps) > 0 && steps[0].Kind == ir.Field {
		f := steps[0].Field
		s.field, steps = steps[0].Name, steps[1:]
		s.unsent = f != nil && f.InProject() && !f.SentInStruct() && !f.Class.HasTrait("WithNetSerializer")
	}
	s.partial = len(steps) > 0
	var names []string
	for _, step := range steps {
		names = append(names, cmp.Or(step.Name, "element"))
	}
	s.inner = strings.Join(names, ".")
}

// nested returns a value as the slot's field holds it, naming the part that it was given to.
func (s slot) nested(value string) string {
	if s.inner == "" {
		return value
	}
	return "{" + s.inner + "=" + value + "}"
}

func (s slot) sameProperty(other slot) bool {
	return s.object.key == other.object.key && s.property == other.property
}

// onAnyReceiver returns all that an RPC does on the machines that it is sent to.
func (e effect) onAnyReceiver() []effect {
	if e.onOwner == nil {
		return e.remote
	}
	return slices.Concat(e.remote, *e.onOwner)
}

// signature is equal for paths that do the same to the model.
func signature(effects []effect) string {
	var text strings.Builder
	for _, e := range effects {
		if e.kind != narrates {
			fmt.Fprintf(&text, "%p %p %p(%s)", e.instr, e.object.key, e.element, signature(e.remote))
		}
		if e.onOwner != nil {
			fmt.Fprintf(&text, "[%s]", signature(*e.onOwner))
		}
	}
	return text.String()
}

// link aims marks at what the path wrote, where the code reaches an object or item in two ways that may be one.
func link(effects []effect, assumptions *notes) (linked []effect) {
	for _, e := range effects {
		if e.kind == marksProperty && e.property.name == "" {
			linked = append(linked, marksOfWritten(e, effects)...)
			continue
		}
		if e.kind == marksProperty || e.kind == marksItem || e.kind == marksArray {
			e.object = writtenObject(e, effects, assumptions)
		}
		if e.kind == marksItem {
			linked = append(linked, marksOfEdited(e, effects, assumptions)...)
		} else {
			linked = append(linked, e)
		}
	}
	return linked
}

func marksOfWritten(mark effect, effects []effect) (marks []effect) {
	for _, e := range effects {
		covered := e.kind == writes && !e.property.local && (len(mark.marked) == 0 || slices.Contains(mark.marked, e.property.name))
		if covered && !slices.ContainsFunc(marks, func(m effect) bool { return m.sameProperty(e.slot) }) {
			marks = append(marks, effect{kind: marksProperty, instr: mark.instr, slot: slot{object: e.object, property: e.property}})
		}
	}
	return marks
}

func writtenObject(mark effect, effects []effect, assumptions *notes) object {
	if slices.ContainsFunc(effects, func(e effect) bool { return e.kind == writes && e.sameProperty(mark.slot) }) {
		return mark.object
	}
	for _, e := range effects {
		if e.kind == writes && e.property == mark.property && (e.object.vague || mark.object.vague) {
			assumptions.add(fmt.Sprintf("The object marked at %s is the one that was changed.", mark.instr.Span().Brief()))
			return e.object
		}
	}
	return mark.object
}

func marksOfEdited(mark effect, effects []effect, assumptions *notes) (marks []effect) {
	for _, e := range effects {
		switch {
		case e.kind != writes || !e.sameProperty(mark.slot) || e.element == nil || e.removes():
		case e.element == mark.element:
			return []effect{mark}
		case isVague(mark.element) && !slices.ContainsFunc(marks, func(m effect) bool { return m.element == e.element }):
			marks = append(marks, effect{kind: marksItem, instr: mark.instr, slot: slot{object: e.object, property: e.property,
				element: e.element}})
		}
	}
	if len(marks) == 0 {
		return []effect{mark}
	}
	assumptions.add(fmt.Sprintf("The mark at %s reaches the items that were changed.", mark.instr.Span().Brief()))
	return marks
}

// text returns the value of a write as the model will hold it.
func (e effect) text() string {
	if e.value != "" || e.kind != writes {
		return e.value
	}
	return shown(e.instr)
}

func (e effect) resizes() bool {
	return e.kind == writes && e.property.grows() && e.field == "" && !e.partial
}

func (e effect) adds() bool {
	return e.resizes() && (e.how == ir.Add || e.how == ir.AddUnique)
}

func (e effect) removes() bool { return e.resizes() && e.how == ir.Remove }

// watchable returns the field whose changes are those of a property: the property itself, or the items of its fast array.
func watchable(f *sym.Field) *sym.Field {
	if array := f.Type().Class.FastArray(); array != nil && f.Type().Pointers == 0 {
		return array.Items
	}
	return f
}
