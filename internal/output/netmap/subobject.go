package netmap

import (
	"cmp"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// holding is code by which instances of holder take an object along.
type holding struct {
	Subobject
	holder, class *sym.Class
	// own is set if the holder's own list flag decides whether the code has any effect.
	own bool
}

func findHoldings(a *program.Program) (holdings []holding) {
	for _, n := range a.Calls("CreateDefaultSubobject", "CreateOptionalDefaultSubobject", "NewObject") {
		if h, ok := created(a, n); ok {
			holdings = append(holdings, h)
		}
	}
	return append(holdings, findSendings(a)...)
}

// findSendings returns the holdings that name an object to send.
func findSendings(a *program.Program) (holdings []holding) {
	for _, n := range a.Calls("AddReplicatedSubObject", "AddActorComponentReplicatedSubObject") {
		holdings = append(holdings, listed(a, n))
	}
	for _, fn := range a.Mentions("ReplicateSubobjects") {
		c := fn.Class
		if c == nil || fn.Name != "ReplicateSubobjects" {
			continue
		}
		for _, n := range setting.Of(a).LegacySends(c) {
			// A relative's override is listed with that relative. A helper struct's code counts for whoever calls it.
			if in := n.Function().Class; n.Call != nil && (in == c || !c.Related(in)) {
				h := holding{Subobject: Subobject{Via: InOverride}, holder: c, own: true}
				if condition, tested := setting.OwnerTest(n); tested {
					h.Condition = condition.String()
				}
				holdings = append(holdings, passed(a, n, 0, h))
			}
		}
	}
	return holdings
}

// created recognises a class that makes an attribute set, or a component that replicates, for itself.
func created(a *program.Program, n *ir.Instr) (holding, bool) {
	class, _ := setting.Created(n)
	h := holding{Subobject: Subobject{Via: AsComponent, Location: locate(a, n.Span())}, holder: n.Function().Class, class: class}
	if class == nil || n.Call.Name == "NewObject" && !n.Arg(0).Target().IsThis() {
		return h, false
	}
	h.Name, h.Class = class.Name, class.Name
	var field *sym.Field
	for _, write := range n.Func().Instrs[n.ID:] {
		if write.Op == ir.OpStore && write.Path.LastField() != nil && write.Stored().Bare() == n {
			field = write.Path.LastField()
			h.Name = field.Name
			break
		}
	}
	if class.Is("UAttributeSet") {
		h.Via = AsAttributeSet
		return h, true
	}
	return h, class.Is("UActorComponent") && componentReplicates(a, n, class, field)
}

func componentReplicates(a *program.Program, creation *ir.Instr, class *sym.Class, field *sym.Field) bool {
	by := setting.Of(a).Replicates(class).By
	on := by >= setting.ByEngine && by <= setting.ByItself
	changes, _ := setting.Of(a).Changes(setting.ComponentReplicates)
	for _, change := range changes {
		pointer := change.Object.Pointer()
		if pointer == nil {
			continue
		}
		truth, known := change.Value.Truth()
		switch {
		case setting.Creation(pointer, change.Instr) == creation:
			on = truth || !known
		case field != nil && pointer.LastField() == field && (truth || !known):
			return true
		}
	}
	return on
}

func listed(a *program.Program, n *ir.Instr) holding {
	h := holding{Subobject: Subobject{Via: InList, Condition: reference.CondNone.String()}, holder: n.Function().Class}
	if n.Call.Class != nil && n.Call.Class.Engine == nil {
		h.holder = n.Call.Class
	}
	object := 0
	if n.Call.Name == "AddActorComponentReplicatedSubObject" {
		object = 1
	} else {
		h.own = n.Call.Receiver.IsThis() || h.holder == n.Call.Class
	}
	if len(n.Args) > object+1 {
		h.Condition = unknown
		if condition, ok := reference.ParseCondition(n.Arg(object + 1).Constant()); ok {
			h.Condition = condition.String()
		}
	}
	return passed(a, n, object, h)
}

// passed completes a holding with the object that a call takes as an argument. It is named after the holder's member, or else
// its class: a local variable's name means nothing outside its function.
func passed(a *program.Program, n *ir.Instr, position int, h holding) holding {
	h.Location, h.Name = locate(a, n.Span()), unknown
	if position >= len(n.Args) {
		return h
	}
	t := n.ArgType(position)
	if t.IsContainer() {
		t = t.Element()
	}
	if h.class = t.Object(); h.class != nil {
		h.Name, h.Class = h.class.Name, h.class.Name
	}
	if member := n.Arg(position).Source(); member.Is(ir.Field) && member.Parent.IsThis() {
		h.Name = member.Name
	}
	return h
}

// sends reports whether the holding is known to get instances of a plain object's class to clients.
func (h holding) sends(a *program.Program, c *sym.Class) bool {
	ofProject := h.class != nil && h.class.Engine == nil
	return h.holder != nil && ofProject && c.Derives(h.class) && h.obstacle(a, h.holder) == ""
}

// senderOf returns the holder that is known to send a plain object, or nil. Of several, it is the one that names the nearest class.
func senderOf(a *program.Program, c *sym.Class, holdings []holding) *sym.Class {
	var nearest holding
	for _, h := range holdings {
		if h.sends(a, c) && (nearest.class == nil || h.class != nearest.class && h.class.Derives(nearest.class)) {
			nearest = h
		}
	}
	return nearest.holder
}

// listedForOwner reports whether all the code that may send a plain object keeps it from other clients.
func listedForOwner(a *program.Program, c *sym.Class) (found bool) {
	for _, h := range findSendings(a) {
		if h.class != nil && !c.Related(h.class) {
			continue
		}
		condition, known := reference.ParseCondition(h.Condition)
		if !known || condition.Sends(reference.Connection{Initial: true, Simulated: true, InGroup: true}) {
			return false
		}
		found = found || h.class != nil && h.class.Engine == nil && c.Derives(h.class)
	}
	return found
}

// obstacle says why the holding has no effect for instances of c, or is "".
func (h holding) obstacle(a *program.Program, c *sym.Class) string {
	settings := a.Project.Settings
	switch {
	case !h.own:
	case h.Via == InList && !settings.Iris.On && c.AncestryKnown() && !setting.Of(a).MayUseSubobjectList(c):
		return "not sent this way: " + setting.SubobjectListFlag + " is off"
	case h.Via == InOverride && settings.Iris.On:
		return "not sent this way: Iris uses only the registered list"
	case h.Via == InOverride && switchedOn(a, c, setting.SubobjectList, settings.SubobjectList.On) == Yes:
		return "not sent this way: " + setting.SubobjectListFlag + " is on"
	}
	return ""
}

func (b builder) subobjects(c *sym.Class) []Subobject {
	subobjects := []Subobject{}
	for _, h := range b.holdings {
		if h.holder != nil && c.Derives(h.holder) {
			h.Note = h.obstacle(b.a, c)
			subobjects = append(subobjects, h.Subobject)
		}
	}
	slices.SortStableFunc(subobjects, func(x, y Subobject) int {
		return cmp.Or(cmp.Compare(x.Via, y.Via), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Condition, y.Condition))
	})
	return slices.CompactFunc(subobjects, func(x, y Subobject) bool { x.Location = y.Location; return x == y })
}

func (s Subobject) key() string { return s.Name + " " + string(s.Via) }

// withPresentNames renames the sent objects of an earlier map, which may be named after local variables, as a later one names
// them. Several may then be one.
func withPresentNames(earlier, later []Subobject) (renamed []Subobject) {
	has := func(list []Subobject, s Subobject) bool {
		return slices.ContainsFunc(list, func(other Subobject) bool { return other.key() == s.key() })
	}
	for _, s := range earlier {
		if s.Via != InList && s.Via != InOverride || has(later, s) {
			renamed = append(renamed, s)
			continue
		}
		successors := slices.DeleteFunc(slices.Clone(later), func(now Subobject) bool {
			isMember := now.Name != cmp.Or(now.Class, unknown)
			return now.Via != s.Via || now.Class != s.Class || isMember && has(earlier, now)
		})
		if len(successors) > 0 {
			// The best is one with the same condition that nothing has been renamed to.
			alike := func(now Subobject) bool { return now.Condition == s.Condition }
			best := slices.IndexFunc(successors, func(now Subobject) bool { return alike(now) && !has(renamed, now) })
			if best < 0 {
				best = max(0, slices.IndexFunc(successors, alike))
			}
			s.Name = successors[best].Name
		}
		if !slices.ContainsFunc(renamed, func(other Subobject) bool { other.Location = s.Location; return other == s }) {
			renamed = append(renamed, s)
		}
	}
	return renamed
}
