package flow

import (
	"slices"

	"github.com/replint/replint/internal/index"
	"github.com/replint/replint/reference"
)

// A notify's effect does not pile up if the way in which its property changes, or the rest of the class, prevents it.

// bindsToNewValue reports whether a notify binds to its own property's object, and that property is only ever given a
// new object or none. Each run then meets another object.
func (a *Analysis) bindsToNewValue(n *Node, notify *index.Function) bool {
	notified := notify.Notified()
	if n.Effect() != reference.Binds || len(notified) != 1 {
		return false
	}
	field, delegate := notified[0], n.Call.Receiver
	if getter := delegate.Root.Call; getter != nil {
		delegate = getter.Call.Receiver
	}
	if delegate.Member() != field || !field.Type().IsPointer() || field.Class.Replication(field).NotifyAlways ||
		field.Reflection().Has("BlueprintReadWrite") {
		return false
	}
	creates := false
	for _, w := range a.WritesTo(field) {
		if truth, known := w.Node.Value.Truth(); w.How == Assign && w.Inner == nil && known && !truth {
			continue
		}
		if creates = w.How == Assign && w.Inner == nil && a.makesObject(w.Node.Graph.Origin(w.Node.Value)); !creates {
			return false
		}
	}
	return creates
}

// followsFlag recognises "if (bShielded) make it, else take it away". A bool's notify runs for a change only, so the
// two arms take turns.
func followsFlag(effect Reached, notify *index.Function, all []Reached) bool {
	notified := notify.Notified()
	if len(notified) != 1 || notified[0].Class.Replication(notified[0]).NotifyAlways || !isFlag(notified[0]) {
		return false
	}
	armOf := func(r Reached) (holds, found bool) {
		for _, n := range append([]*Node{r.Node}, r.Path...) {
			for earlier := range n.Dominators() {
				if earlier.Kind == Arm && earlier.Test.Kind == TruthTest && earlier.Test.Subject.Place.Member() == notified[0] {
					return earlier.Holds, true
				}
			}
		}
		return false, false
	}
	n := effect.Node
	side, guarded := armOf(effect)
	return guarded && slices.ContainsFunc(all, func(other Reached) bool {
		m := other.Node
		if !undoes(m, n) && (m.Kind != Write || n.Kind != Write || !m.Place.Equal(n.Place)) {
			return false
		}
		otherSide, found := armOf(other)
		return found && otherSide != side
	})
}

func isFlag(field *index.Field) bool {
	return field.Type().Name == "bool" || field.Type().Name == "uint8" && field.Name[0] == 'b'
}

// isDrained recognises adding to a queue that the tick works off, such as snapshots to interpolate.
func (a *Analysis) isDrained(n *Node) bool {
	queue := n.Place.Member()
	return n.Kind == Write && n.How == Add && queue != nil && slices.ContainsFunc(a.WritesTo(queue), func(w FieldWrite) bool {
		ticks := func(site *Node) bool { return a.Start(site.Function()).Phase == reference.PhaseFrame }
		return (w.How == Remove || w.How == Reset) && (ticks(w.Node) || slices.ContainsFunc(a.Callers(w.Node.Function()).Sites, ticks))
	})
}
