package obligation

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// Items returns the array of items that a fast array's obligation is about.
func (o *Obligation) Items() *ir.Path { return o.Path.In(o.Field) }

// Item returns the item that is changed, or nil if the array is changed as a whole.
func (o *Obligation) Item() *ir.Path { return o.Path.Prefix(o.Items().Depth + 1) }

// Adds reports whether the write adds items to a fast array.
func (o *Obligation) Adds() bool {
	return o.Item() == nil && (o.How == ir.Add || o.How == ir.AddUnique || o.How == ir.Accumulate)
}

// fastArrayMarks returns the function for FastArrayMarks. Which arrays need marks depends on the settings, which are not remembered.
func (a *Analysis) fastArrayMarks() func() []*Obligation {
	marksOf := dataflow.Memo(a.marksOf)
	return func() (all []*Obligation) {
		for _, array := range a.p.FastArrays() {
			if array.IsDeltaSent(a.p.Project.Settings.Iris.On) {
				all = append(all, marksOf(array)...)
			}
		}
		return all
	}
}

func (a *Analysis) marksOf(array *sym.FastArray) (all []*Obligation) {
	changes, holders := a.access.Changes(array.Items), array.Holders()
	add := func(o *Obligation) {
		o.Field, o.Owner = array.Items, o.Path.In(array.Items).Parent
		if a.mayBeSent(o, holders) && a.setGoal(o) {
			all = append(all, o)
		}
	}
	for _, w := range changes.Writes {
		add(&Obligation{Write: w})
	}
	for _, e := range changes.Escapes {
		add(escaping(diag.ArrayMark, e, goal{}))
	}
	for _, holder := range holders {
		for _, e := range a.access.Changes(holder).Escapes {
			if e.Kind == access.Passed && e.Path.Field == holder { // other uses of the serializer must name its items
				e.Path = e.Path.Select(array.Items.Name, array.Items)
				add(escaping(diag.ArrayMark, e, goal{}))
			}
		}
	}
	a.decide(all)
	for _, o := range all {
		if o.Verdict == diag.Proven || o.goal.need != ItemMark || o.Escape != nil || !a.p.WantsAt(o.Instr) {
			continue
		}
		if d, isNew := a.newness(o); isNew && d.Verdict < o.Verdict {
			o.Decision = d
		}
	}
	return append(all, unread(diag.ArrayMark, array.Items, changes)...)
}

// mayBeSent leaves out the struct's own copying, private copies, and arrays whose property is disabled in every class.
func (a *Analysis) mayBeSent(o *Obligation, holders []*sym.Field) bool {
	fn := o.Instr.Function()
	buildsArray := fn.Class.IsFastArray() && (fn.IsConstructor() || fn.Generated() || strings.HasPrefix(fn.Name, "operator"))
	if buildsArray || o.Owner.IsPrivateCopy() {
		return false
	}
	if o.Owner.LastField().Replicated() {
		holders = []*sym.Field{o.Owner.Field}
	}
	return len(holders) == 0 || slices.ContainsFunc(holders, func(f *sym.Field) bool {
		return slices.ContainsFunc(append([]*sym.Class{f.Class}, f.Class.Descendants()...), func(c *sym.Class) bool {
			return registration.Of(a.p).Replication(c, f).Condition != reference.CondNever
		})
	})
}

// setGoal says what a change to a fast array needs, and reports whether it needs anything.
func (a *Analysis) setGoal(o *Obligation) bool {
	item := o.Item()
	o.Kind, o.goal = diag.ItemMark, goal{need: AnyMark, field: o.Field, owner: o.Owner}
	switch {
	case item == nil:
		if o.goal.fromStart = o.Escape == nil && o.How != ir.Remove && o.How != ir.Reset; !o.Adds() {
			o.Kind = diag.ArrayMark
		}
		return o.How != ir.Reorder // the order is never sent
	case !item.Is(ir.Element):
		return false
	case item == o.Path && o.How == ir.Assign: // assigning resets the item's identity, so any mark sends it as a new one
		return true
	}
	o.goal.need, o.goal.item, o.goal.named = ItemMark, item, true
	member := o.Path.Prefix(item.Depth + 1)
	return member == nil || member.LastField().SentInStruct() && a.access.IsSent(o.Path.Below(item)) || a.sendsByHand(member)
}

// sendsByHand reports whether an item's own serializer sends a member that reflection would not.
func (a *Analysis) sendsByHand(member *ir.Path) bool {
	return member.Field.InProject() && member.Field.Class.HasTrait("WithNetSerializer") && a.access.IsSent([]*ir.Path{member})
}
