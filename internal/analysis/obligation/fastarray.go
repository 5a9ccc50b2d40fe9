package obligation

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/assume"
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
			if array.IsDeltaSent(a.p.Project.Settings.Iris.On) && a.wantsArray(array) {
				all = append(all, marksOf(array)...)
			}
		}
		return all
	}
}

func (a *Analysis) wantsArray(array *sym.FastArray) bool {
	return a.access.Wants(array.Items) || slices.ContainsFunc(array.Holders(), a.access.Wants)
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
		for _, w := range a.access.WritesTo(holder) {
			if replacesSerializer(w, holder) {
				w.Path = w.Path.Select(array.Items.Name, array.Items)
				add(&Obligation{Write: w, replacesKey: true})
			}
		}
		for _, e := range a.access.Changes(holder).Escapes {
			if (e.Kind == access.Passed || e.Kind == access.Streamed) && e.Path.Field == holder { // other uses of the serializer must name its items
				e.Path = e.Path.Select(array.Items.Name, array.Items)
				add(escaping(diag.ArrayMark, e, goal{}))
			}
		}
	}
	a.decide(all)
	for _, o := range all {
		if o.replacesKey && o.Verdict == diag.Violated {
			o.Decision = withKeyReplaced(o)
		}
		if o.Verdict == diag.Proven || o.goal.need != ItemMark || o.Escape != nil || !a.p.WantsAt(o.Instr) {
			continue
		}
		if d, isNew := a.newness(o); isNew && d.Verdict < o.Verdict {
			o.Decision = d
		}
	}
	return append(all, unread(diag.ArrayMark, array.Items, changes)...)
}

// replacesSerializer reports whether a write assigns or fills a fast array's property as a whole, after it has been constructed.
func replacesSerializer(w access.Write, holder *sym.Field) bool {
	return w.Path.Field == holder && w.Store().Call == nil && !w.Instr.Function().IsConstructor()
}

// withKeyReplaced decides an unmarked write to a whole serializer, which holds the key that a mark advances.
func withKeyReplaced(o *Obligation) Decision {
	if o.How == ir.Assign {
		return unknown("it is assigned as a whole with no mark, and is sent only if the key that comes with it differs")
	}
	o.Guess = assume.FillingKeepsKey
	return o.Decision
}

// handleMarks reports whether an item is kept in a member of a struct whose destructor always marks that member.
func (a *Analysis) handleMarks(o *Obligation) bool {
	kept, handle := o.Instr.Path, o.Instr.Function().Class
	if o.goal.need != ItemMark || !o.Instr.Function().IsConstructor() || kept.Member() == nil || handle.IsObject() {
		return false
	}
	destructor := a.p.Body(handle.OwnMethod("~" + handle.Name))
	return destructor != nil && slices.ContainsFunc(a.candidates(destructor), func(n *ir.Instr) bool {
		return n.Effect() == reference.MarksItem && n.Call.Ref(0).Member() == kept.Member() && !n.IsConditional()
	})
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
	o.Kind, o.goal = diag.ItemMark, goal{need: AnyMark, field: o.Field, owner: o.Owner, adds: o.Adds()}
	switch {
	case item == nil:
		if o.goal.fromStart = o.Escape == nil && mayGrow(o); !o.Adds() {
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

// mayGrow reports whether a write to the array as a whole may give it items that carry no key.
func mayGrow(o *Obligation) bool {
	return o.How != ir.Remove && o.How != ir.Reset && (!o.replacesKey || o.How != ir.Assign)
}

// sendsByHand reports whether an item's own serializer sends a member that reflection would not.
func (a *Analysis) sendsByHand(member *ir.Path) bool {
	return member.Field.InProject() && member.Field.Class.HasTrait("WithNetSerializer") && a.access.IsSent([]*ir.Path{member})
}
