package flow

import "slices"

// postponesMark recognises "bGoldDirty = true" and "Pending.Add(Slot)": a note of the change in a member, on which
// another method marks and then clears the note.
func (a *Analysis) postponesMark(n *Node, duty Duty) bool {
	note := n.Place.Member()
	if n.Kind != Write || note == nil || note == duty.Field || note.Replicated() || len(n.Place.Steps) > 1 || duty.Kind.flushes() {
		return false
	}
	if truth, _ := n.Value.Truth(); n.How != Add && n.How != AddUnique && (n.How != Assign || !truth) {
		return false
	}
	anyOwner := Duty{Kind: duty.Kind, Field: duty.Field}
	for _, fn := range note.Class.FamilyMentions(note.Name) {
		if fn == n.Function() || !a.markers(duty)[fn] {
			continue
		}
		nodes := a.Graph(fn).Nodes
		clears := func(m *Node) bool {
			truth, known := m.Value.Truth()
			return m.Kind == Write && m.Place.Member() == note && (m.How == Reset || m.How == Remove || m.How == Assign && known && !truth)
		}
		marks := func(m *Node) bool {
			return m.Call != nil && m.Kind != Defer && a.isDirectMark(m, anyOwner) && dependsOn(m, n.Place)
		}
		if slices.ContainsFunc(nodes, clears) && slices.ContainsFunc(nodes, marks) {
			return true
		}
	}
	return false
}

// dependsOn reports whether a test of the place, or a loop over it, guards the node.
func dependsOn(n *Node, p Place) bool {
	for earlier := range n.Dominators() {
		if earlier.Kind != Arm {
			continue
		}
		for _, v := range []Value{earlier.Test.Subject, earlier.Test.Other} {
			if v.Place.Equal(p) || v.Call() != nil && v.Call().Call.Receiver.Equal(p) {
				return true
			}
		}
	}
	return false
}
